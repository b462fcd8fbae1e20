//! Everything that an agent reads besides its instruction files.

use serde_json::json;

use crate::support::*;

const CITING: &str = "Read `geo/shapes.go`.\n";
const SKILL: &str = ".claude/skills/draw/SKILL.md";

/// A project in which these files cite a path that has since moved.
fn after_a_move(files: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::with(&[("CLAUDE.md", "Hello.\n"), ("geo/shapes.go", "package geo\n")]);
    project.write_all(files).commit();
    project.rename("geo/shapes.go", "lib/shapes.go").commit();
    project
}

/// `file severity` for each finding about a path.
fn reported(project: &Sandbox, arguments: &str) -> Vec<String> {
    let findings = of_check(&project.report(arguments), "missing-path");
    findings
        .iter()
        .map(|it| format!("{} {}", it["file"], it["severity"]).replace('"', ""))
        .collect()
}

#[test]
fn a_file_is_checked_in_its_own_repository() {
    let project = after_a_move(&[("CLAUDE.md", CITING)]);
    assert_eq!(reported(&project.at(".."), "project/CLAUDE.md"), ["CLAUDE.md error"]);
    project.at("..").git("init -q");
    assert_eq!(reported(&project.at(".."), "project/CLAUDE.md"), ["CLAUDE.md error"]);
}

#[test]
fn the_model_hears_only_of_files_that_it_reads() {
    let project =
        Sandbox::with(&[(SKILL, CITING), (".cursorrules", CITING), ("geo/shapes.go", "x")]);
    let before = project.git("rev-parse HEAD");
    project.start_session();
    project.remove("geo");
    project.hook("audit", "PostToolUse", json!({})).says("SKILL.md").omits(".cursorrules");
    project.hook("audit", "Stop", json!({})).says("systemMessage").says(".cursorrules");
    project.start_session().omits(".cursorrules");
    project.ran(&format!("cat {SKILL} .cursorrules")).says("SKILL.md").omits(".cursorrules");
    assert_eq!(reported(&project, &format!("--since {before}")).len(), 2);
}
