//! A project as the Python plugin left it works with no edit.

use serde_json::json;

use crate::support::*;

const LOG: &str = "# Shop\n\n<!-- audit-skip: commands, layout -->\n\n### Decisions & Learnings (Recent — last 14 days)\n\n\
- ~~2026-02-01~~ — **db** — Use Postgres. Why: habit.\n\
- 2026-06-10 — **db** — Use SQLite. Why: one file. Supersedes: 2026-01-05 db.\n\
- 2026-Q1 — **archived** — 1 entries → docs/decisions/2026-Q1.md.\n";
const ARCHIVE: &str =
    "# Decisions archive — 2026-Q1\n\n- 2026-01-05 — **db** — Use MySQL. Why: it was there.\n";

#[test]
fn its_config_log_archive_spool_and_loads_all_carry_over() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", LOG),
        ("Cargo.toml", ""),
        ("docs/decisions/2026-Q1.md", ARCHIVE),
        (".claude/evolving-claude-md/incoming/feat-API-v2.md", "* Retries need a key\n"),
        (
            ".claude/evolving-claude-md/config.json",
            r#"{"entries_warn": 1, "capture_prompt": "session-end", "nested": 0}"#,
        ),
    ]);
    let load = format!(
        "{{\"ts\": \"2026-06-01T08:00:00Z\", \"session\": \"old\", \"reason\": \"\", \"files\": [{}]}}\n",
        json!(project.path("CLAUDE.md"))
    );
    project.write(".claude/evolving-claude-md/loads.jsonl", &load);

    let report = project.report("");
    let checks: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|finding| &finding["check"]).collect();
    assert_eq!(checks, ["log-size", "pending-lanes"]);
    project.run("init").exits(0);
    assert_eq!(project.read("CLAUDE.md"), LOG);
    project.run("fold").exits(0).says("Retries need a key");

    project.hook(
        "record-loads",
        "InstructionsLoaded",
        json!({"file_path": project.path("CLAUDE.md")}),
    );
    let loads = project.read(".claude/evolving-claude-md/loads.jsonl");
    assert!(loads.starts_with(&load) && loads.lines().count() == 2);

    project.run("compact --apply").exits(0);
    project.run("compact --verify").exits(0);
    let archive = project.read("docs/decisions/2026-Q1.md");
    assert!(archive.starts_with(ARCHIVE) && archive.contains("Use Postgres."));
    assert!(project.read("CLAUDE.md").contains("2 entries → docs/decisions/2026-Q1.md"));
}
