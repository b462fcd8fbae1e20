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
    assert!(context.contains("59 more like it"), "{context}");
    let files: Vec<String> = (0..30).map(|n| format!("src/part{n}.rs")).collect();
    let text: String = files.iter().map(|file| format!("- See `{file}`.\n")).collect();
    let project = Sandbox::citing(&text, &files.iter().map(String::as_str).collect::<Vec<_>>());
    for file in &files[..20] {
        project.remove(file).commit();
    }
    let context = project.start_session().context();
    assert!(context.chars().count() <= 2000 && context.lines().last().unwrap().contains("more;"));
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

#[test]
fn the_person_gets_one_line_when_the_errors_or_the_budget_have_changed() {
    let project = Sandbox::citing("See `src/a.rs` and `src/b.rs`.\n", &["src/a.rs", "src/b.rs"]);
    let line = || {
        let run = project.start_session();
        (!run.stdout.is_empty()).then(|| run.json()["systemMessage"].as_str().map(str::to_owned))?
    };
    assert_eq!(line(), None);
    project.rename("src/a.rs", "lib/a.rs").commit();
    let first = line().unwrap();
    assert!(
        first.contains("1 error (run `evolve-md check`; `--fix` corrects 1)")
            && !first.contains('\n')
    );
    assert_eq!(line(), None);
    project.start_session().says("missing-path");

    let grown = |lines| format!("{}{}", project.read("CLAUDE.md"), "Be brief.\n".repeat(lines));
    project.write("CLAUDE.md", grown(3000));
    assert!(line().unwrap().contains("over budget (run `/evolving-claude-md:compact`)"));
    project.write("CLAUDE.md", grown(10));
    assert_eq!(line(), None);

    project.write("CLAUDE.md", "Be brief.\n");
    assert_eq!(line(), None);
    project.write("CLAUDE.md", "See `src/a.rs`.\n");
    assert!(line().is_some());
}

#[test]
fn findings_with_one_cause_are_one_item_and_leave_room_for_the_rest() {
    let docs: Vec<String> = (1..=9).map(|n| format!("docs/the-guide-to-part-{n}.md")).collect();
    let imports: String = docs.iter().map(|doc| format!("@{doc}\n")).collect();
    let text = format!("{imports}\nRead [this](gone.md).\n\n<<<<<<< HEAD\n");
    let files = docs.iter().map(|doc| (doc.as_str(), "Text.\n"));
    let project = Sandbox::with(&files.chain([(".claude/CLAUDE.md", &*text)]).collect::<Vec<_>>());
    let context = project.start_session().context();
    assert_eq!(context.matches("[dead-import]").count(), 1, "{context}");
    assert!(context.contains("8 more like it: .claude/CLAUDE.md:2 "), "{context}");
    assert!(
        context.contains("[broken-link]") && context.contains("[conflict-markers]"),
        "{context}"
    );
}

#[test]
fn findings_of_different_commits_are_each_told_in_full() {
    let files = ["src/a.rs", "src/b.rs", "src/c.rs", "src/d.rs"];
    let project = Sandbox::citing("See `src/a.rs`, `src/b.rs` and `src/c.rs`.\n", &files);
    for file in &files[..3] {
        project.remove(file).commit();
    }
    assert_eq!(project.start_session().context().matches("[missing-path]").count(), 3);
}
