use serde_json::json;

use crate::support::*;

fn bloated() -> Sandbox {
    Sandbox::with_log(&many_entries(40, &days_ago(1)))
}

#[test]
fn a_healthy_project_gets_nothing_and_gains_no_file() {
    let project = Sandbox::with(&[("CLAUDE.md", "Be brief.\n")]);
    project.start_session().is_silent();
    project.hook("audit", "PostCompact", json!({})).is_silent();
    assert_eq!(project.git("status --porcelain --ignored"), "");
}

#[test]
fn findings_arrive_on_every_start_and_compaction_gets_one_plain_line() {
    let project = bloated();
    for source in ["startup", "resume", "clear", "compact"] {
        assert!(
            project
                .hook("audit", "SessionStart", json!({"source": source}))
                .context()
                .contains("40 entries")
        );
    }
    let summary = project
        .hook("audit", "PostCompact", json!({"trigger": "manual"}))
        .says("1 warning")
        .omits("{");
    assert_eq!(summary.stdout.lines().count(), 1);
}

#[test]
fn the_project_is_found_from_a_subdirectory() {
    let project = bloated();
    project
        .write("src/a.rs", "")
        .at("src")
        .var("CLAUDE_PROJECT_DIR", project.path("src"))
        .start_session()
        .says("40 entries");
}

#[test]
fn without_a_log_advice_and_warnings_are_said_once_until_they_change() {
    let project = Sandbox::with(&[("CLAUDE.md", "## Gotchas\n- a\n- b\n- c\n")]);
    project.start_session().says("unadopted");
    project.start_session().is_silent();
    project.write("CLAUDE.md", format!("## Gotchas\n- a\n- b\n- c\n\n{}", "x".repeat(30_000)));
    project.start_session().says("file-size").omits("unadopted");
    project.start_session().is_silent();
}

#[test]
fn context_is_bounded_with_the_worst_first() {
    let items = format!(
        "{}\n<<<<<<< HEAD\n",
        format!("- {} — untagged \u{1b}[2J\n", days_ago(1)).repeat(60)
    );
    let context = Sandbox::with_log(&items).start_session().context();
    assert!(context.chars().count() <= 2000 && !context.contains('\u{1b}'));
    assert!(context.lines().nth(1).unwrap().contains("conflict-markers"));
    assert!(context.lines().last().unwrap().contains("more;"));
}

#[test]
fn the_cache_never_hides_a_change() {
    let project = Sandbox::with_log("");
    // Files younger than a clock tick are never cached.
    let settle = || std::thread::sleep(std::time::Duration::from_millis(40));
    let changes = [
        ("deep/er/CLAUDE.md", "<<<<<<< a\n", "deep/er"),
        (".claude/evolving-claude-md/config.json", "{", "config"),
        ("CLAUDE.md", ">>>>>>> b\n", "CLAUDE.md:1"),
    ];
    for (path, content, sign) in changes {
        settle();
        project.start_session();
        project.write(path, content).start_session().says(sign);
    }
}
