use crate::support::*;

const A: &str = ".claude/evolving-claude-md/incoming/a.md";
const B: &str = ".claude/evolving-claude-md/incoming/b.md";

/// The id that `fold` shows beside some words.
fn id(project: &Sandbox, words: &str) -> String {
    let shown = project.run("fold").exits(0).stdout;
    let line = shown.lines().find(|line| line.contains(words)).unwrap();
    line[1..line.find(']').unwrap()].to_owned()
}

#[test]
fn an_accepted_note_keeps_its_date_and_words_and_the_others_stay() {
    let [new, old] = ["2026-06-10", "2026-06-01"].map(|date| entry(date, "ci", date));
    let wanted = "- 2026-06-05 — **db** — Use WAL.\n  Why: locks.\n";
    let other = entry("2026-06-06", "ui", "No modals");
    let project = Sandbox::with_log(&format!("{new}{old}"));
    project.write(A, format!("{wanted}{other}"));
    let (first, second) = (id(&project, "WAL"), id(&project, "modals"));
    project.run(&format!("fold --accept {first}")).exits(0).says("1 note still pending");
    assert_eq!(project.read("CLAUDE.md"), log(&format!("{new}{wanted}{old}")));
    assert_eq!(project.read(A), other);
    project.run("fold --remove").exits(0).says("No modals");
    project.write(B, other.replace('\n', "\r\n"));
    assert_eq!(id(&project, "modals"), second);
}

#[test]
fn an_unknown_id_changes_nothing() {
    let (project, note) = (Sandbox::with_log(""), entry("2026-06-05", "db", "Use WAL"));
    project.write(A, &note);
    project.run(&format!("fold --accept {} 0000", id(&project, "WAL"))).exits(2).says("`0000`");
    project.run("fold --accept all --remove").exits(2);
    assert_eq!((project.read("CLAUDE.md"), project.read(A)), (log(""), note));
}

#[test]
fn all_strikes_what_is_superseded_and_adds_nothing_twice() {
    let (old, twin) = (entry("2026-05-01", "db", "Postgres"), entry("2026-06-02", "ci", "Cache"));
    let new = "- 2026-06-05 — **db** — SQLite. Why: speed. Supersedes: 2026-05-01 db\n";
    let project = Sandbox::with_log(&old);
    project.write(A, format!("{new}{twin}")).write(B, format!("{twin}{old}"));
    project.run("fold --accept all").exits(0).says("No lane has pending notes");
    let struck = format!("- ~~{}~~\n", old[2..].trim_end());
    assert_eq!(project.read("CLAUDE.md"), log(&format!("{new}{twin}{struck}")));
    assert!(!project.has(A) && !project.has(B));
    project.is_clean();
}

#[test]
fn what_note_would_refuse_stays_pending() {
    let bad = [
        entry("2026-06-01", "key", &fake_token()),
        entry("2026-06-01", "long", &"word ".repeat(120)),
        entry("2999-01-01", "future", "Not yet"),
        entry("2026-06-01", "link", "New. Supersedes: 2020-01-01 none"),
    ]
    .concat();
    let project = Sandbox::with(&[("CLAUDE.md", &log("")), ("x.md", "x")]);
    project.write(A, bad.clone() + &entry("2026-06-02", "md", r"See @x.md <!-- and \<!-- too"));
    project.run("fold --accept all").exits(1).says("4 notes still pending").omits(&fake_token());
    assert_eq!(project.read(A), bad);
    let escaped = entry("2026-06-02", "md", r"See \@x.md \<!-- and \<!-- too");
    assert_eq!(project.read("CLAUDE.md"), log(&escaped) + "\n");
}

#[test]
fn a_note_typed_by_hand_gets_what_it_lacks() {
    let project = Sandbox::with_log("").var("GIT_COMMITTER_DATE", "2026-03-04T12:00:00Z");
    let typed = "\u{feff}* Retries need a key\r\n\r\n• 2026/6/5 - **DB**: Use WAL\r\n- 2026-06-01: Pin Node";
    project.write(A, typed).commit();
    project.run("fold --accept all").exits(0);
    let entries = "- 2026-06-05 — **db** — Use WAL\n- 2026-06-01 — **pin-node** — Pin Node\n\
        - 2026-03-04 — **retries-need** — Retries need a key\n";
    assert_eq!(project.read("CLAUDE.md"), log(entries) + "\n");
    assert!(!project.has(A));
}

#[test]
fn a_private_note_is_shared_only_on_request() {
    let project = Sandbox::with(&[("CLAUDE.md", &log("")), (".gitignore", "a.md\n")]);
    project.write(A, entry("2026-06-01", "deal", "Acme")).write(B, entry("2026-06-01", "b", "B"));
    project.run("fold --accept all").exits(2).says("--change-visibility");
    assert_eq!(project.read("CLAUDE.md"), log(""));
    project.run("fold --accept all --change-visibility").exits(0).says("Acme");
}

#[test]
fn a_lane_accepts_nothing() {
    let lane = Sandbox::with_log("").worktree("a");
    lane.run("note db SQLite").exits(0);
    lane.run("fold --accept all").exits(2).says("default branch");
    assert!(lane.has(A));
}
