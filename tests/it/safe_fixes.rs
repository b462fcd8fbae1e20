//! Which edits `--fix` applies, and which are only suggested.

use serde_json::{Value, json};

use crate::support::*;

const RULE: &str = ".claude/rules/a.md";
const LOOSE: &str = "- 2026-06-01 - **db** - Use WAL. Why: x.\n";

fn fixed(project: &Sandbox, file: &str) -> String {
    project.run("check --fix");
    project.read(file)
}

/// The suggestion of a check's first finding, after making sure that `--fix` leaves it.
#[track_caller]
fn suggested(project: &Sandbox, check: &str) -> Value {
    let finding = project.findings(check).remove(0);
    project.commit();
    project.run("check --fix").omits("Fixed");
    assert_eq!((project.git("status --porcelain").as_str(), &finding["fix"]), ("", &Value::Null));
    finding["suggestion"].clone()
}

fn range(start: [usize; 2], end: [usize; 2]) -> Value {
    json!({"start": {"line": start[0], "column": start[1]}, "end": {"line": end[0], "column": end[1]}})
}

#[test]
fn a_name_that_may_be_no_slip_is_only_suggested() {
    for (name, right) in [
        ("claude-local.md", "CLAUDE.local.md"),
        ("CLAUDE.markdown", "CLAUDE.md"),
        (".claude/rules/a.mdc", RULE),
    ] {
        let project = Sandbox::with(&[(name, "Use tabs.\n")]);
        assert_eq!(
            suggested(&project, "never-loads"),
            json!({"replacement": right, "rename": true})
        );
        project.run("check").says("suggestion: rename the file").says("loads 0.1 KB more");
    }
}

#[test]
fn plain_text_is_at_most_a_hint() {
    let names = ["claude.txt", ".claude/rules/LICENSE.txt"];
    let project = Sandbox::citing("# App\n", &names);
    assert_eq!(project.found("never-loads"), NONE);
    assert_eq!(project.hinted("never-loads"), names);
    project.run("check --hints --fix").omits("Fixed");
}

#[test]
fn a_rename_stays_within_the_launch_budget() {
    let project = Sandbox::with(&[(".claude.local.md", &"word ".repeat(400))]);
    assert_eq!(project.findings("never-loads")[0]["fix"]["rename"], true);
    project.configure(json!({"file_warn_kb": 1, "file_recommend_kb": 1}));
    assert_eq!(suggested(&project, "never-loads")["replacement"], "CLAUDE.local.md");
}

#[test]
fn a_rename_switches_off_no_other_file() {
    for agents in ["AGENTS.md", "web/AGENTS.md"] {
        let project =
            Sandbox::with(&[(".claude/.claude.md", "Use tabs.\n"), (agents, "Run tests.\n")]);
        assert_eq!(suggested(&project, "never-loads"), Value::Null);
    }
}

#[test]
fn of_two_slips_for_one_name_neither_is_lost() {
    let project = Sandbox::with(&[(".claude.local.md", "One.\n"), ("claude.md.local", "Two.\n")]);
    project.run("check --fix").exits(1).says("move its text");
    assert_eq!(
        [project.read("CLAUDE.local.md"), project.read("claude.md.local")],
        ["One.\n", "Two.\n"]
    );
}

#[test]
fn an_entry_keeps_its_words() {
    let project = Sandbox::with_log("* 2026/06/01 - **Build System**: Indent with `a    b`.\n");
    assert_eq!(
        fixed(&project, "CLAUDE.md"),
        log("- 2026-06-01 — **build-system** — Indent with `a    b`.\n")
    );
    for (written, suggestion) in [
        ("**db (MySQL only)** - Use WAL.", Some("**db** — (MySQL only) Use WAL.")),
        ("**C++** - Use RAII.", Some("**cpp** — Use RAII.")),
        ("**db** use WAL.", Some("**db** — use WAL.")),
        ("**NEVER** Push to main.", None),
    ] {
        let project = Sandbox::with_log(&format!("- 2026-06-01 - {written}\n"));
        let expected = suggestion.map(|rest| format!("- 2026-06-01 — {rest}"));
        assert_eq!(suggested(&project, "malformed-entry")["replacement"], json!(expected));
    }
}

fn with_rule(front: &str) -> Sandbox {
    Sandbox::with(&[
        (RULE, &format!("---\n{front}\n---\nRule.\n")),
        ("src/a.ts", ""),
        ("My Docs/a.md", ""),
        ("b.ts", ""),
    ])
}

#[test]
fn a_glob_keeps_its_meaning() {
    for (written, expected) in [
        (
            "paths:\n  - \"./src/**\"\n  - \"./My Docs/**\"",
            "paths:\n  - \"src/**\"\n  - \"My Docs/**\"",
        ),
        ("about: ./src/**\npaths: ./src/**", "about: ./src/**\npaths: src/**"),
        ("paths: src/** b.ts", "paths: src/**, b.ts"),
        ("paths:\n  - **/*.ts # only TS", "paths:\n  - \"**/*.ts\" # only TS"),
        ("globs: src/**\nby:\n  - {a: b}", "paths: src/**\nby:\n  - {a: b}"),
    ] {
        assert_eq!(fixed(&with_rule(written), RULE), format!("---\n{expected}\n---\nRule.\n"));
    }
}

#[test]
fn a_glob_that_would_reach_further_or_nowhere_is_only_suggested() {
    for (front, check, suggestion) in [
        ("paths: ./b.ts", "dead-rule", Some("paths: b.ts\n")),
        ("paths: old src/**", "dead-rule", None),
        ("globs: gone/**", "unscoped-rule", Some("paths: gone/**\n")),
        ("path: src/a.ts", "unscoped-rule", Some("paths: src/a.ts\n")),
    ] {
        assert_eq!(
            suggested(&with_rule(front), check)["replacement"],
            json!(suggestion),
            "{front}"
        );
    }
}

fn with_table(body: &str) -> Sandbox {
    Sandbox::with(&[
        ("CLAUDE.md", &format!("<!-- SKILLS_TABLE START -->\n{body}<!-- SKILLS_TABLE END -->\n")),
        (".claude/skills/a/SKILL.md", "---\nname: a\ndescription: Does a\n---\nx\n"),
    ])
}

#[test]
fn a_table_of_ones_own_is_kept() {
    let own = "| Team | Room |\n|---|---|\n| Payments | 4 |\n";
    for body in [own.to_owned(), format!("{own}\n| Skill | Type | Description |\n|---|---|---|\n")]
    {
        let text = fixed(&with_table(&body), "CLAUDE.md");
        assert!(
            text.contains(own)
                && text.matches("| Skill |").count() == 1
                && text.contains("| `a` |"),
            "{text}"
        );
    }
}

#[test]
fn a_row_with_a_cell_of_ones_own_is_not_fixed_away() {
    let table = |owner| {
        format!(
            "| Skill | Type | Description | Owner |\n|---|---|---|---|\n| `gone` | | x | {owner} |\n"
        )
    };
    assert!(!fixed(&with_table(&table("")), "CLAUDE.md").contains("gone"));
    assert!(suggested(&with_table(&table("Ana")), "stale-table").is_object());
}

#[test]
fn deleting_copies_is_suggested_with_a_range_for_each() {
    let line = "- Run the whole suite first.\n";
    let project = Sandbox::citing(&format!("{line}{line}- Other.\n{line}"), &[]);
    assert_eq!(
        suggested(&project, "duplicate-text"),
        json!({"replacement": "", "range": range([2, 1], [3, 1]), "more_ranges": [range([4, 1], [5, 1])]})
    );
}

#[test]
fn a_range_counts_characters() {
    let project = Sandbox::citing("\u{feff}→ See: `a/b.rs`\r\n", &["a/b.rs"]);
    project.rename("a/b.rs", "a/c.rs").commit();
    assert_eq!(project.findings("missing-path")[0]["fix"]["range"], range([1, 9], [1, 15]));
}

#[test]
fn a_generated_file_is_never_fixed() {
    let under = |top: &str| Sandbox::citing(&format!("{top}\n\n{}", log(LOOSE)), &[]);
    let generated = under("<!-- Generated by rulegen. Do not edit. -->");
    assert!(suggested(&generated, "malformed-entry").is_object());
    generated.run("check").says("change its source");
    under("Do not edit generated files.").run("check --fix").says("Fixed CLAUDE.md");
}

#[test]
fn a_file_in_conflict_is_never_fixed() {
    let project =
        Sandbox::citing(&format!("<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n\n{}", log(LOOSE)), &[]);
    assert!(suggested(&project, "malformed-entry").is_object());
}
