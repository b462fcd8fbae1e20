use crate::support::*;

const NOTE: &str = "note db 'use WAL' --why 'it broke once'";

fn noted() -> String {
    entry(TODAY, "db", "use WAL")
}

#[test]
fn init_adds_the_log_once_and_names_what_could_move_in() {
    let own = "# P\n\n## Gotchas\n\n- one\n- two\n- three\n";
    let project = Sandbox::with(&[("CLAUDE.md", own)]);
    project.run("init").exits(0).says("`Gotchas` has 3 bullets");
    let adopted = project.read("CLAUDE.md");
    assert!(adopted.starts_with(own) && adopted.ends_with(HEADING));
    project.run("init").exits(0).says("already has the log");
    assert_eq!(project.read("CLAUDE.md"), adopted);
    project.run(NOTE).exits(0);
    project.is_clean();
}

#[test]
fn init_never_switches_off_an_agents_file() {
    let project = Sandbox::with(&[("AGENTS.md", "# P\n"), ("src/a.rs", "")]);
    project.at("src").run("init").exits(0);
    assert!(project.read("AGENTS.md").contains(HEADING));
    assert_eq!(project.git("status --porcelain"), "M AGENTS.md");
}

#[test]
fn init_names_the_python_plugins_hooks() {
    let hook = r#"{"hooks": {"SessionStart": [{"hooks": [{"command": "python3 .claude/skills/evolving-claude-md/audit-claude-md.py"}]}]}}"#;
    Sandbox::with(&[(".claude/settings.json", hook)])
        .run("init")
        .exits(0)
        .says("audit-claude-md.py");
}

#[test]
fn a_note_follows_the_logs_own_order() {
    let (early, late) = (entry("2026-06-01", "a", "x"), entry("2026-06-02", "b", "y"));
    for (before, after) in [
        (String::new(), noted()),
        (format!("{late}{early}"), format!("{}{late}{early}", noted())),
        (format!("{early}{late}"), format!("{early}{late}{}", noted())),
    ] {
        let project = Sandbox::with_log(&before);
        project.run(NOTE).exits(0);
        assert_eq!(project.read("CLAUDE.md").trim_end(), log(&after).trim_end());
    }
}

#[test]
fn superseding_strikes_the_old_entry() {
    let project = Sandbox::with_log(&entry("2026-06-01", "db", "use a journal"));
    project.run(&format!("{NOTE} --supersedes '2026-06-02 db'")).exits(1).says("no entry");
    project.run(&format!("{NOTE} --supersedes '2026-06-01 db'")).exits(0);
    let text = project.read("CLAUDE.md");
    assert!(
        text.contains("Supersedes: 2026-06-01 db") && text.contains("- ~~2026-06-01"),
        "{text}"
    );
    assert_eq!(project.found("supersedes"), NONE);
}

#[test]
fn a_bad_note_is_refused() {
    let project = Sandbox::with_log(&noted());
    for note in [
        NOTE.to_owned(),
        "note db ''".into(),
        format!("note db {}", "x".repeat(900)),
        format!("note db {}", fake_token()),
    ] {
        project.run(&note).exits(1).says("refused").omits(&fake_token());
    }
    assert_eq!(project.read("CLAUDE.md"), log(&noted()));
    Sandbox::with(&[("CLAUDE.md", "# P\n")]).run(NOTE).exits(2).says("evolve-md init");
}

#[test]
fn a_note_stays_text() {
    let project = Sandbox::with(&[("CLAUDE.md", &log("")), ("a.md", "")]);
    project.run("note db 'see @a.md <!-- x\n## Heading'").exits(0);
    assert!(project.read("CLAUDE.md").contains("— see \\@a.md \\<!-- x ## Heading.\n"));
}

#[test]
fn a_local_note_is_ignored_by_git_and_hides_nothing() {
    let project = Sandbox::with(&[("AGENTS.md", &log(""))]);
    project.run(&format!("{NOTE} --local")).exits(0);
    let local = project.read("CLAUDE.local.md");
    assert!(local.starts_with("@AGENTS.md\n") && local.contains(&noted()), "{local}");
    assert_eq!(project.git("status --porcelain"), "?? .gitignore");
}

#[test]
fn twenty_notes_at_once_lose_nothing() {
    let project = &Sandbox::with_log("");
    std::thread::scope(|scope| {
        for n in 0..20 {
            scope.spawn(move || project.run(&format!("note topic-{n} 'lesson {n}'")).exits(0));
        }
    });
    let text = project.read("CLAUDE.md");
    assert!((0..20).all(|n| text.matches(&format!("lesson {n}.")).count() == 1), "{text}");
}
