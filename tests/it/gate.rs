//! `check --since` and the `severity` setting: what stops a change, and what does not.

use serde_json::json;

use crate::support::*;

const OLD_FAULT: &str = "See [the plan](docs/nope.md).\n";

fn long_text(word: &str, lines: usize) -> String {
    (0..lines).map(|n| format!("- {word} {n} is about errors.\n")).collect()
}

fn new_since_head(project: &Sandbox) -> Vec<String> {
    texts(project.report("--since HEAD")["findings"].as_array().unwrap())
}

#[test]
fn an_old_fault_follows_its_renamed_file() {
    let project = Sandbox::citing(&format!("{OLD_FAULT}\n{}", long_text("Rule", 1200)), &[]);
    project.rename("CLAUDE.md", "AGENTS.md");
    assert_eq!(new_since_head(&project), NONE);
    project.run("check --since HEAD AGENTS.md").exits(0).says("no findings");
    project.write("CLAUDE.md", "@AGENTS.md\n");
    assert_eq!(new_since_head(&project), NONE);
    project.run("diff HEAD").omits("broken-link");

    project.write("AGENTS.md", project.read("AGENTS.md") + &long_text("Note", 120));
    assert_eq!(of_check(&project.report("--since HEAD"), "size-growth").len(), 1);
}

#[test]
fn an_old_fault_follows_its_text_and_answers_for_one_only() {
    let project = Sandbox::citing(&format!("Use tabs.\n\n{OLD_FAULT}"), &["docs/a.md"]);
    project.write("CLAUDE.md", "Use tabs.\n").write("docs/CLAUDE.md", "See [the plan](nope.md).\n");
    assert_eq!(new_since_head(&project), NONE);
    project.run("check --since HEAD docs").exits(0);
    project.write("CLAUDE.md", format!("Use tabs.\n\n{OLD_FAULT}"));
    assert_eq!(new_since_head(&project), ["nope.md"]);
}

#[test]
fn a_link_that_its_move_broke_is_new() {
    let project = Sandbox::citing("See [it](docs/a.md).\n", &["docs/a.md"]);
    project.rename("CLAUDE.md", "web/CLAUDE.md").write("web/CLAUDE.md", "See [it](../a.md).\n");
    assert_eq!(new_since_head(&project), ["../a.md"]);
}

#[test]
fn a_fault_of_a_whole_file_follows_only_that_file() {
    let skill = |text: &str| format!("---\ndescription: {text}\n---\n{text} bread.\n");
    let project = Sandbox::with(&[(".claude/skills/bake.md", &skill("Bakes"))]);
    project.rename(".claude/skills/bake.md", ".claude/skills/roast.md");
    assert_eq!(new_since_head(&project), NONE);
    project.write(".claude/skills/roast.md", skill("Roasts"));
    assert_eq!(new_since_head(&project), [".claude/skills/roast.md"]);
}

#[test]
fn a_file_that_git_ignores_stops_only_the_change_that_breaks_it() {
    let project = Sandbox::with(&[(".gitignore", "*.local.md"), ("a/a.ts", "a"), ("a/b.ts", "b")]);
    project.write("CLAUDE.local.md", format!("{OLD_FAULT}\nSee `a/a.ts` and `a/b.ts`.\n"));
    project.remove("a/a.ts").commit();
    assert_eq!(new_since_head(&project), NONE);
    assert_eq!(texts(&of_check(&project.report("--since HEAD~1"), "missing-path")), ["a/a.ts"]);
    assert_eq!(new_since_head(project.remove("a/b.ts")), ["a/b.ts"]);
}

#[test]
fn a_submodules_fault_stops_only_the_change_that_updates_it() {
    let secret = format!("Use {}.\n", fake_token());
    let (kit, project) = (Sandbox::with(&[("SKILL.md", &secret)]), Sandbox::citing("Hello.", &[]));
    let (source, dir) = (kit.root.display(), ".claude/skills/kit");
    project.git(&format!("-c protocol.file.allow=always submodule add -q '{source}' {dir}"));
    project.run("check --since HEAD").exits(1).says("secret");
    project.commit();
    project.run("check").exits(1).says("secret");
    project.run("check --since HEAD").exits(0);
    project.at(dir).write("SKILL.md", format!("{secret}More.\n")).commit();
    project.run("check --since HEAD").exits(1).says("secret");
}

#[test]
fn a_team_can_be_only_warned_of_growth() {
    let project = Sandbox::citing(&long_text("Rule", 1200), &[]);
    project.write("CLAUDE.md", long_text("Rule", 1320)).run("check --since HEAD").exits(1);
    project.configure(json!({"severity": {"size-growth": "warning"}}));
    project.run("check --since HEAD").exits(0).says("warning[size-growth]");
}

#[test]
fn a_raised_check_fails_the_run_and_gains_neither_hints_nor_fixes() {
    let text = "See `ui/a.ts`. It loads `web/ui/never.ts`.\n";
    let project = Sandbox::citing(text, &["web/ui/a.ts"]);
    project.rename("web/ui/a.ts", "web/ui/b.ts").run("check").exits(0);
    project.configure(json!({"severity": {"Missing-Path": "Error"}}));
    project.run("check --fix").exits(1).omits("Fixed");
    let findings = of_check(&project.report("--hints"), "missing-path");
    assert_eq!(Vec::from_iter(findings.iter().map(|it| &it["severity"])), ["error", "advice"]);
}

#[test]
fn severities_are_merged_by_check_and_a_bad_one_costs_no_other() {
    let project = Sandbox::citing(OLD_FAULT, &[]);
    let own = json!({"severity": {"broken-link": "advice"}});
    project.write("~/.claude/evolving-claude-md/config.json", own.to_string());
    project.configure(json!({"severity": {"secret": "off", "nope": "error", "config": "error"}}));
    assert_eq!(project.errors(), ["secret", "nope"]);
    assert_eq!(project.findings("broken-link")[0]["severity"], "advice");
    project.configure(json!({"severity": "warning"})).run("check").says("must be an object");
}
