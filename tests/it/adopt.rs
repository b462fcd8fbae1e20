use crate::support::*;

const LIST: &str = "# Project\n\n## Gotchas\n\n- Retries need a key.\n- **Never** mock\n  the database.\n- Pin Node.\n";

fn plain(text: &str) -> Sandbox {
    let project = Sandbox::plain();
    project.write("CLAUDE.md", text);
    project
}

/// The lines of the log.
fn entries(project: &Sandbox) -> Vec<String> {
    let text = project.read("CLAUDE.md");
    text.split_once("last 14 days)").unwrap().1.trim().lines().map(str::to_owned).collect()
}

#[test]
fn each_bullet_is_dated_by_the_commit_that_brought_its_words() {
    let project = Sandbox::with(&[]);
    let commit = |day| project.var("GIT_COMMITTER_DATE", format!("{day}T12:00:00Z")).commit();
    project.write("AGENTS.md", "## Gotchas\n* **Never** mock the database.\n* Retries are safe.\n");
    commit("2026-01-05");
    project.remove("AGENTS.md").write("CLAUDE.md", LIST.replace("- Pin Node.\n", ""));
    commit("2026-03-04");
    project.write("CLAUDE.md", format!("{LIST}- 2026-02-01: Use WAL.\n"));
    project.run("init --adopt").exits(0).says("Added 4 entries");
    assert_eq!(
        entries(&project),
        [
            "- 2026-06-15 — **pin-node** — Pin Node.",
            "- 2026-03-04 — **retries-need** — Retries need a key.",
            "- 2026-02-01 — **wal** — Use WAL.",
            "- 2026-01-05 — **mock-database** — **Never** mock the database.",
        ]
    );
    project.is_clean();
    project.run("compact --verify").exits(0);
    project.run("init --adopt").exits(0).says("no hand-kept list");
}

#[test]
fn a_long_bullet_links_to_its_full_text_and_all_can_be_undone() {
    let long = format!("- Builds are slow. {}\n  - See [how](how.md).\n", "And so on. ".repeat(60));
    let before = format!("{LIST}{long}");
    let project = Sandbox::with(&[("CLAUDE.md", &before), ("how.md", "How.\n")]);
    let full = "docs/decisions/2026-06-15-builds-slow.md";
    project.run("init --adopt --diff").exits(0).says(&format!("+++ b/{full}"));
    assert_eq!(project.git("status --porcelain"), "");

    project.run("init --adopt").exits(0).says("1 long one");
    let after = project.read("CLAUDE.md");
    assert!(after.contains(&format!("so on. [Full text]({full})\n")), "{after}");
    assert!(project.read(full).ends_with(&long.replace("how.md", "../../how.md")));
    project.is_clean();
    project.run("compact --verify").exits(0);
    project.run("compact --undo").exits(0);
    assert_eq!(project.git("status --porcelain"), "");
    project.lint_write("CLAUDE.md", &after).omits("deny");
}

#[test]
fn what_a_list_is_about_goes_with_each_entry() {
    let project = plain(
        "## Lessons\nNever do this:\n- Push to main.\n\n### On Windows\n1. Quote paths.\n2. Use CRLF.\n",
    );
    project.run("init --adopt").exits(0);
    assert_eq!(
        entries(&project),
        [
            "- 2026-06-15 — **push-main** — Never do this: Push to main.",
            "- 2026-06-15 — **quote-paths** — On Windows: Quote paths.",
            "- 2026-06-15 — **crlf** — On Windows: Use CRLF.",
        ]
    );
}

#[test]
fn a_bullet_that_would_change_its_meaning_stays() {
    let stays = format!(
        "- Read @x.md first.\n- Key {}\n- ~~Old.~~\n- Run:\n```sh\nls\n```\n\n### Why X\nWe chose X.\n\n- It is fast.\n",
        fake_token()
    );
    let project = plain(&format!("{LIST}{stays}"));
    project.write("x.md", "x");
    project.run("init --adopt").exits(0).says("Added 3").says("imports").omits(&fake_token());
    assert!(project.read("CLAUDE.md").contains(&stays));
}

#[test]
fn the_way_a_list_is_typed_makes_no_difference() {
    let adopted = |text: &str| {
        let project = plain(text);
        project.run("init --adopt").exits(0);
        entries(&project)
    };
    let typed = format!("\u{feff}{}", LIST.replace("- ", "\n• ").replace("Gotchas", "GOTCHAS"));
    assert_eq!(adopted(typed.replace('\n', "\r\n").trim_end()), adopted(LIST));
}

#[test]
fn only_a_list_of_lessons_or_a_named_one_is_adopted() {
    let text = LIST.replace("Gotchas", "Traps");
    let project = plain(&text);
    project.run("init --adopt").exits(0).says("no hand-kept list");
    project.run("init --adopt Snares").exits(2).says("`Snares`");
    assert_eq!(project.read("CLAUDE.md"), text);
    project.run("init --adopt traps").exits(0).says("Added 3");
}

#[test]
fn a_list_under_the_logs_own_title_becomes_the_log() {
    let project = plain(&LIST.replace("Gotchas", "Decisions and learnings"));
    project.run("init --adopt").exits(0).says("Added 3");
    project.run("note a b").exits(0);
    assert!(!project.read("CLAUDE.md").contains("are now in"));
}

#[test]
fn the_full_text_of_a_private_list_is_not_shared() {
    let text = format!("{LIST}- Acme\n  - is the buyer\n");
    let project = Sandbox::with(&[(".gitignore", "CLAUDE.md\n"), ("CLAUDE.md", &text)]);
    project.run("init --adopt").exits(2).says("--change-visibility");
    assert!(!project.has("docs") && project.read("CLAUDE.md") == text);
}

#[test]
fn a_heading_above_the_section_and_a_future_date_are_kept() {
    let text = "# App\n\n## Windows\n\n### Gotchas\n\n- Skip the symlink tests.\n- Use cmd.\n- 2031-01-01: the key expires.\n";
    let project = Sandbox::with(&[("CLAUDE.md", text)]);
    project.run("init --adopt").exits(0).says("in the future");
    let file = project.read("CLAUDE.md");
    assert!(
        file.contains("— Windows: Skip the symlink tests.")
            && file.contains("\n- 2031-01-01: the key"),
        "{file}"
    );
}
