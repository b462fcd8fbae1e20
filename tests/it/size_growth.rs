use serde_json::{Value, json};

use crate::support::*;

fn rules(word: &str, kilobytes: usize) -> String {
    (0..kilobytes * 64).map(|n| format!("{word} {n:09}.\n")).collect()
}

fn growth(project: &Sandbox) -> Vec<Value> {
    of_check(&project.report("--since HEAD"), "size-growth")
}

#[test]
fn a_fix_passes_unless_the_tolerance_is_zero() {
    let project =
        Sandbox::citing(&format!("See `src/a.ts`.\n\n{}", rules("Rule", 42)), &["src/a.ts"]);
    project.rename("src/a.ts", "src/deeper/a.ts").commit();
    project.run("check --fix").says("Fixed");
    assert!(growth(&project).is_empty());
    project.configure(json!({"growth_tolerance_bytes": 0}));
    assert_eq!(growth(&project).len(), 1);
}

#[test]
fn a_file_that_grows_is_reported_once() {
    let project = Sandbox::citing(&rules("Rule", 42), &[]);
    project.write("CLAUDE.md", rules("Rule", 43));
    assert_eq!(growth(&project).len(), 1);
    project.write("CLAUDE.md", rules("Rule", 41));
    assert!(growth(&project).is_empty());
}

#[test]
fn an_import_counts_though_its_file_is_unchanged() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "@a.md\n"),
        ("a.md", &rules("Rule", 22)),
        ("b.md", &rules("Note", 22)),
    ]);
    project.write("CLAUDE.md", "@a.md\n\n@b.md\n");
    assert_eq!(growth(&project)[0]["file"], "b.md");
    project.run("check --since HEAD").exits(1).says("which `CLAUDE.md` imports");
}

#[test]
fn a_rule_counts_only_if_it_loads_at_launch_for_everyone() {
    let project = Sandbox::with(&[("CLAUDE.md", &rules("Rule", 22)), (".gitignore", "*.local.md")]);
    let (rule, notes) = (".claude/rules/a.md", rules("Note", 22));
    project.write("CLAUDE.local.md", &notes).write("~/.claude/CLAUDE.md", &notes);
    project.write(rule, format!("---\npaths: \"*.rs\"\n---\n{notes}"));
    assert!(growth(&project).is_empty());
    project.write(rule, rules("Note", 10));
    assert!(growth(&project).is_empty());
    project.write(rule, &notes);
    assert_eq!(growth(&project)[0]["file"], rule);
}

#[test]
fn text_that_moves_between_launch_files_is_no_growth() {
    let (kept, moved) = (rules("Rule", 22), rules("Note", 22));
    let project = Sandbox::citing(&format!("{kept}{moved}"), &[]);
    project.write("CLAUDE.md", kept).write(".claude/rules/a.md", moved);
    assert!(growth(&project).is_empty());
}
