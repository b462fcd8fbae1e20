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
fn extensions_and_other_agents_files_are_checked_and_fixed() {
    for file in [
        SKILL,
        ".agents/skills/draw/SKILL.md",
        ".claude/commands/git/ship.md",
        "ui/.claude/commands/ship.md",
        ".cursorrules",
        ".cursor/rules/go.mdc",
        ".github/copilot-instructions.md",
        ".github/instructions/go.instructions.md",
        "ui/GEMINI.md",
        ".windsurf/rules/go.md",
        ".clinerules",
        ".clinerules/go.md",
    ] {
        let project = after_a_move(&[(file, CITING)]);
        assert_eq!(reported(&project, ""), [format!("{file} error")]);
        project.run("check --fix").exits(0);
        assert!(project.read(file).contains("lib/shapes.go"), "{file}");
    }
}

#[test]
fn files_that_no_agent_is_given_are_left_alone_unless_included() {
    let files = ["README.md", "notes/a.md", "examples/a/.cursorrules", "src/commands/a.md"];
    let project = after_a_move(&files.map(|file| (file, CITING)));
    assert_eq!(reported(&project, ""), NONE);
    project.configure(json!({"include": ["notes/"]}));
    assert_eq!(reported(&project, ""), ["notes/a.md error"]);
}

#[test]
fn a_skill_brings_the_files_that_it_refers_to() {
    let project = after_a_move(&[
        (SKILL, "See `references/a.md`."),
        (".claude/skills/draw/references/a.md", "See [b](b.md)."),
        (".claude/skills/draw/references/b.md", CITING),
        (".claude/skills/draw/references/unused.md", CITING),
    ]);
    assert_eq!(reported(&project, ""), [".claude/skills/draw/references/b.md error"]);
}

#[test]
fn a_skill_that_git_ignores_is_checked_against_the_work_tree() {
    let project = Sandbox::with(&[(".gitignore", ".claude/\n"), ("geo/shapes.go", "x")]);
    project.write(SKILL, CITING).remove("geo");
    assert_eq!(reported(&project, ""), [format!("{SKILL} error")]);
}

#[test]
fn a_document_one_hop_away_gets_a_warning_unless_it_is_a_record() {
    let project = after_a_move(&[
        ("CLAUDE.md", "Read [it](docs/geo.md), `CHANGELOG.md` and `docs/plans/a.md`."),
        ("docs/geo.md", &format!("{CITING}\nSee [more](more.md).")),
        ("docs/more.md", CITING),
        ("docs/plans/a.md", CITING),
        ("CHANGELOG.md", CITING),
    ]);
    assert_eq!(reported(&project, ""), ["docs/geo.md warning"]);
    assert_eq!(reported(&project, "docs/geo.md"), ["docs/geo.md error"]);
    project.run("check --fix").exits(0);
    assert!(!project.read("docs/geo.md").contains("lib/shapes.go"));
}

#[test]
fn a_skill_may_have_been_written_for_another_project() {
    let text = "Run `npm run lint` on `src/` and `tsconfig.json`. See [the API](docs/api.md).";
    for (file, errors) in [(SKILL, 0), ("CLAUDE.md", 4)] {
        let project = Sandbox::with(&[
            (file, text),
            ("package.json", "{}"),
            ("src/a.ts", "a"),
            ("tsconfig.json", "1"),
        ]);
        project.remove("src").remove("tsconfig.json").commit();
        assert_eq!(project.errors().len(), errors, "{file}");
    }
}

#[test]
fn a_skill_or_a_plugin_has_to_ship_the_files_that_it_names() {
    let text = "Read `references/a.md` and [b](b.md). Run `${CLAUDE_PLUGIN_ROOT}/bin/c.sh` and \
        `${CLAUDE_SKILL_DIR}/d.py`. Edit `scripts/e.sh` and `${CLAUDE_PROJECT_DIR}/f.md`. Save it to `references/g.md`.";
    let project =
        Sandbox::with(&[("p/.claude-plugin/plugin.json", "{}"), ("p/skills/s/SKILL.md", text)]);
    assert_eq!(project.errors(), ["b.md", "bin/c.sh", "d.py"]);
    assert_eq!(project.warnings(), ["references/a.md"]);
    for file in ["skills/s/references/a.md", "skills/s/b.md", "bin/c.sh", "skills/s/d.py"] {
        project.write(&format!("p/{file}"), "x");
    }
    assert_eq!(project.reported(), NONE);
}

#[test]
fn a_directory_is_checked_for_what_is_in_it() {
    let project = after_a_move(&[("CLAUDE.md", CITING), (SKILL, CITING), ("docs/a.md", CITING)]);
    assert_eq!(reported(&project, ".claude/skills"), [format!("{SKILL} error")]);
    assert_eq!(reported(&project, "docs"), ["docs/a.md error"]);
    assert_eq!(reported(&project, ".").len(), 2);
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
