//! Text that the maintainer does not keep: installed skills, generated blocks and dated reports.

use serde_json::json;

use crate::support::*;

const LINE: &str = "Start from `web/kit/slider.tsx`.\n";
const SKILL: &str = ".claude/skills/kitgen/SKILL.md";

/// A project with these files, after the file that `LINE` cites has moved.
fn after_a_move(files: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::with(&[files, &[("web/kit/slider.tsx", "x")]].concat());
    project.rename("web/kit/slider.tsx", "web/kit/range.tsx").commit();
    project
}

#[test]
fn a_skill_in_a_lockfile_is_checked_only_for_safety() {
    let entry =
        |name: &str, kind: &str| json!({"skills": {name: {"sourceType": kind}}}).to_string();
    for (lockfile, text, is_installed) in [
        ("skills-lock.json", entry("kitgen", "github"), true),
        ("skills-lock.json", format!("\u{feff}{}\r\n", entry("kitgen", "github")), true),
        ("boost.json", json!({"skills": ["kitgen"]}).to_string(), true),
        ("skills-lock.json", entry("kitgen", "local"), false),
        ("skills-lock.json", entry("other", "github"), false),
    ] {
        let project = after_a_move(&[(SKILL, LINE), (lockfile, &text)]);
        assert_eq!(project.hinted("missing-path").is_empty(), is_installed, "{text}");
        project.write(SKILL, format!("{LINE}\nLog in with {}.\n", fake_token()));
        assert_eq!(project.found("secret").len(), 1);
    }
}

#[test]
fn a_broken_lockfile_is_named_and_no_skill_beside_it_is_edited() {
    let project = after_a_move(&[(SKILL, LINE), ("skills-lock.json", "{,}")]);
    project.run("check --fix").exits(0).says("cannot read `skills-lock.json`").omits("Fixed");
}

#[test]
fn installing_a_large_skill_passes_the_gate() {
    let project = Sandbox::citing("Hello.", &[]);
    let text = "Keep each part small.\n\n".repeat(1200);
    project.write(SKILL, "Read AGENTS.md.").write(".claude/skills/kitgen/AGENTS.md", &text);
    project.run("check --since HEAD").exits(0).says("no findings");
    project.write(SKILL, &text).write("CLAUDE.md", format!("@{SKILL}\n"));
    project.run("check --since HEAD").exits(1).says("size-growth");
    project.write("skills-lock.json", r#"{"skills": {"kitgen": {}}}"#);
    project.run("check --since HEAD").exits(0).says("no findings");
}

#[test]
fn growth_in_a_tools_block_is_a_warning() {
    let rules = |count| {
        format!(
            "<!-- kit:start -->\n\n## Kit\n\n{}\n<!-- kit:end -->\n",
            "Be brief. ".repeat(count)
        )
    };
    let project = Sandbox::citing(&rules(3000), &[]);
    project.write("CLAUDE.md", rules(3300));
    project.run("check --since HEAD").exits(0).says("warning[size-growth]");
}

#[test]
fn a_skill_in_a_submodule_is_installed_too() {
    let modules =
        |dir: &str| format!("[submodule \"kit\"]\r\n\tpath = {dir}\r\n\turl = ../kit\r\n");
    let text = format!("{LINE}\nSee [more](references/more.md).\n");
    let project = after_a_move(&[(SKILL, &text), (".gitmodules", &modules(".claude/skills/kit"))]);
    assert_eq!(project.errors().len(), 2);
    project.write(".gitmodules", modules(".claude/skills/kitgen"));
    assert_eq!(project.reported(), NONE);
    project.run(&format!("explain {SKILL}:1")).says("installed from elsewhere");
}

#[test]
fn a_fault_in_a_tools_block_is_a_warning_without_a_fix() {
    let text = format!("{LINE}\n<!-- kit:start -->\n\n{LINE}\n<!-- kit:end -->\n\n{LINE}");
    let project = after_a_move(&[("CLAUDE.md", &text)]);
    let findings = project.findings("missing-path");
    let seen: Vec<_> = findings.iter().map(|it| json!([it["line"], it["severity"]])).collect();
    assert_eq!(seen, [json!([1, "error"]), json!([9, "error"]), json!([5, "warning"])]);
    project.run("check --fix").exits(0).says("regenerate it");
    assert_eq!(project.read("CLAUDE.md").matches("slider").count(), 1);
}

#[test]
fn a_credential_in_a_tools_block_is_still_an_error() {
    let text = format!("<!-- kit:start -->\n\nUse {}.\n\n<!-- kit:end -->\n", fake_token());
    assert_eq!(Sandbox::citing(&text, &[]).findings("secret")[0]["severity"], "error");
}

#[test]
fn a_dated_report_speaks_of_the_past() {
    for (head, reports) in [("Generated 2025-03-02", 0), ("Last updated 2025-03-02", 1)] {
        let report = format!("# Health check\n\n> {head}\n\n{LINE}");
        let project =
            after_a_move(&[("CLAUDE.md", "See `docs/health.md`."), ("docs/health.md", &report)]);
        assert_eq!(project.hinted("missing-path").len(), reports, "{head}");
    }
}

#[test]
fn a_linked_document_is_fixed_only_when_it_is_named() {
    let project = after_a_move(&[("CLAUDE.md", "See `docs/kit.md`."), ("docs/kit.md", LINE)]);
    project.run("check --fix").exits(0).says("suggestion").omits("Fixed");
    project.run("check --fix docs/kit.md").exits(0).says("Fixed");
}

#[test]
fn an_agents_file_beside_claudes_is_a_warning_and_is_still_checked() {
    let project = after_a_move(&[("CLAUDE.md", "Use tabs."), ("AGENTS.md", LINE)]);
    assert_eq!(project.warnings(), ["AGENTS.md"]);
    assert_eq!(project.errors(), ["web/kit/slider.tsx"]);
}
