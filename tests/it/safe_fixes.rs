//! Which edits `--fix` applies, and which are only suggested.

use serde_json::{Value, json};

use crate::support::*;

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
fn a_rename_is_marked_as_one() {
    let project = Sandbox::with(&[("CLAUDE.markdown", "Use tabs.\n")]);
    assert_eq!(
        suggested(&project, "never-loads"),
        json!({"replacement": "CLAUDE.md", "rename": true})
    );
    project.run("check").says("suggestion: rename the file");
    project.rename("CLAUDE.markdown", ".claude.local.md");
    assert_eq!(project.findings("never-loads")[0]["fix"]["rename"], true);
}

#[test]
fn a_hint_is_never_fixed() {
    let project = Sandbox::citing("# App\n", &["claude.txt", ".claude/rules/LICENSE.txt"]);
    project.run("check --hints --fix").says("claude.txt").omits("Fixed");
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
