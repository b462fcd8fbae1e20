use serde_json::json;

use crate::support::*;

const OLD: &str = "- 2026-01-10 — **ci** — use WAL. Why: locks.\n";

fn add(line: &str) -> Run {
    Sandbox::with_log(OLD).lint_edit("CLAUDE.md", OLD, &format!("{OLD}{line}\n"))
}

fn edit(items: &str, old: &str, new: &str) -> Run {
    Sandbox::with_log(items).lint_edit("CLAUDE.md", old, new)
}

#[test]
fn good_entries_pass_in_silence() {
    let lines = [
        "- 2026-06-01 — **2fa** — on. Why: audit.".to_owned(),
        "- 2026-06-01 — **v1.2** — v2 supersedes the old endpoint. Why: x.".to_owned(),
        "- 2026-06-01 — **数据库** —\n  wrapped. Why: x.".to_owned(),
        format!("- 2026-06-01 — **db** — Why: {}  ", "x".repeat(495)),
        format!("- 2026-06-01 — **db** — Why: {} Supersedes: 2026-01-10 ci.", "x".repeat(495)),
        "\n```\n- 2026-06-01 — example\n```\n\n<!--\n- 2026-06-01 — draft\n-->".to_owned(),
        "\n## Milestones\n- 2026-09-01 — beta freeze".to_owned(),
        "\n**Before you commit**\n\n- Run the tests".to_owned(),
        "\n---\n\nHouse rules.\n\n- Run the tests".to_owned(),
    ];
    lines.iter().for_each(|line| add(line).is_silent());
}

#[test]
fn bad_entries_are_denied_with_the_real_problem() {
    let long = format!("- 2026-06-01 — **db** — {}", "x".repeat(501));
    let wrapped = format!("- 2026-06-01 — **db** — short\n  {}", "x\u{2028}".repeat(400));
    let cases = [
        ("- **db** — x", "does not start with a date"),
        ("- yesterday — **db** — x", "does not start with a date"),
        ("- 2026-02-30 — **db** — x", "not a real date"),
        ("- 2026-13-45 — **db** — x", "not a real date"),
        ("- 2199-01-01 — **db** — x", "in the future"),
        ("- 2026-06-01 — x", "no **topic-tag**"),
        ("  - 2026-06-01 — x", "no **topic-tag**"),
        ("- 2026-06-01 — **db** — ", "says nothing"),
        ("- 2026-06-01 — **db** — x. Supersedes: the old one", "`Supersedes:`"),
        (OLD, "already has this entry"),
        (&long, "501 characters"),
        (&wrapped, "the limit is 500"),
    ];
    for (line, problem) in cases {
        add(line).denies(problem).says("Tags in use: `ci`").omits("Write:");
    }
}

#[test]
fn a_mechanical_fault_comes_with_the_corrected_line() {
    let lines = [
        "- 2026-6-1 — **db** — x",
        "- 2026/06/01 — **db** — x",
        "- **2026-06-01** — **db** — x",
        "- ２０２６-06-01 — **db** — x",
        "- 2026-06-01 - **db** - x",
        "- 2026-06-01: **db** – x",
        "- 2026-06-01\u{a0}— **db** — x",
        "* 2026-06-01 — **DB** — x",
    ];
    for line in lines {
        add(line).denies("Write: - 2026-06-01 — **db** — x\\n");
    }
}

#[test]
fn the_resulting_entry_is_judged_not_the_fragment() {
    edit(OLD, "use WAL", &"x".repeat(900)).denies("the limit is 500");
    edit(OLD, "**ci** — ", "").denies("no **topic-tag**");
    edit(OLD, "**ci**", "**build**").is_silent();
    let crlf = Sandbox::with(&[("CLAUDE.md", &log(OLD).replace('\n', "\r\n"))]);
    crlf.lint_edit("CLAUDE.md", "locks.\n", "locks.\n- bad\n").denies("date");
}

#[test]
fn old_entries_may_be_struck_shortened_and_left_alone() {
    let legacy = format!("- 2026-06-01 — {}\n", "x".repeat(900));
    edit(&legacy, "2026-06-01", "~~2026-06-01~~").is_silent();
    edit(&legacy, &"x".repeat(900), &"x".repeat(600)).is_silent();
    edit(&legacy, &"x".repeat(900), &"x".repeat(901)).denies("901 characters");
    edit(OLD, "**ci** — use WAL. Why: locks.", "~~**ci** — use WAL. Why: locks.~~").is_silent();
    edit(OLD, "**ci**", "~~**ci**~~").is_silent();
    Sandbox::with_log(&legacy)
        .lint_write("CLAUDE.md", &log(&legacy).replace("Project", "Title"))
        .is_silent();
}

#[test]
fn a_legacy_entry_may_move_in_two_edits() {
    let legacy = "- 2026-01-02 — legacy\n";
    let project = Sandbox::plain();
    project.write("CLAUDE.md", log(&format!("{legacy}\n### Historic\n")));
    project
        .lint_edit("CLAUDE.md", "### Historic\n", &format!("### Historic\n{legacy}"))
        .is_silent();
    assert!(project.lint_edit("CLAUDE.md", legacy, "").context().contains("half of a move"));
    project.write("CLAUDE.md", log("\n### Historic\n"));
    project
        .lint_edit("CLAUDE.md", "### Historic\n", &format!("### Historic\n{legacy}"))
        .is_silent();

    let committed = Sandbox::with_log(legacy);
    committed.write("CLAUDE.md", log("")).lint_write("CLAUDE.md", &log(legacy)).is_silent();
}

#[test]
fn only_a_log_in_an_instruction_file_is_linted() {
    let project = Sandbox::with(&[("CLAUDE.md", "@docs/log.md\n"), ("docs/log.md", &log(""))]);
    project.lint_write("tests/fixtures/CLAUDE.md", "- 2026-06-01 — x\n").is_silent();
    project.lint_write("~/.claude/CLAUDE.md", "- 2026-06-01 — x\n").is_silent();
    project.lint_write("docs/other.md", &log("- bad\n")).is_silent();
    project.lint_write("docs/log.md", &log("- bad\n")).denies("date");
}

#[cfg(unix)]
#[test]
fn the_target_of_a_link_is_linted() {
    let project = Sandbox::with(&[("GUIDE.md", &log(""))]);
    project.link("CLAUDE.md", "GUIDE.md").lint_write("GUIDE.md", &log("- bad\n")).denies("date");
}

#[test]
fn several_edits_in_one_call_are_replayed_in_order() {
    let project = Sandbox::with_log(OLD);
    let edits = json!([{"old_string": "WAL", "new_string": "X"}, {"old_string": "**ci** — use X", "new_string": "y"}]);
    let input = json!({"file_path": project.path("CLAUDE.md"), "edits": edits});
    project
        .hook("lint", "PreToolUse", json!({"tool_name": "MultiEdit", "tool_input": input}))
        .denies("topic-tag");
}

#[test]
fn lesser_faults_get_a_note_and_no_decision() {
    assert!(add("- 2026-06-01 — **db** — x").context().contains("Why:"));
    assert!(add("- 2026-06-01 — **a--b-** — x. Why: y").context().contains("hyphens"));
    assert!(add("- 2026-06-01 — **db** — in /home/sam/x. Why: y").context().contains("/home/sam"));
    let project = Sandbox::with_log(OLD);
    assert!(project.lint_write("CLAUDE.md", "# Project\n").context().contains("2026-01-10 ci"));
    project
        .write("docs/decisions/2026-Q1.md", OLD)
        .lint_write("CLAUDE.md", "# Project\n")
        .is_silent();
}

#[test]
fn a_new_credential_is_denied_unless_git_ignores_the_file() {
    let token = fake_token();
    let project = Sandbox::with(&[(".gitignore", "CLAUDE.local.md\n")]);
    project
        .lint_write(".claude/rules/deploy.md", &token)
        .denies("GitHub token")
        .omits(&token[..10]);
    project.lint_write("CLAUDE.local.md", &token).is_silent();
    project.lint_write("notes.md", &token).is_silent();
    project
        .write("CLAUDE.md", &token)
        .lint_write("CLAUDE.md", &format!("# Title\n{token}"))
        .is_silent();
}

#[test]
fn a_denial_gives_the_way_out() {
    add("- Run the linter").denies("under a heading outside the log");
    add("- 2026-06-01 — **C++** — use RAII. Why: leaks.").denies("**cpp**");
    add("- 2026-06-01 — **db**, **ci** — two tags. Why: x.").denies("dash").omits("Write:");
}
