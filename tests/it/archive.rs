use crate::support::*;

const NEW: &str = "- 2026-06-10 — **new** — stays. Why: it is recent.\n";
const OLD: &str = "- 2026-01-10 — **old** — moves. Why: it has aged.\n";
const TEASER: &str =
    "- 2026-Q1 — **archived** — 1 entry → docs/decisions/2026-Q1.md. Topics: old.\n";
const Q1: &str = "docs/decisions/2026-Q1.md";
const ARCHIVE: &str = "archive --cutoff 2026-03-31 --apply";

fn archived(text: &str) -> Sandbox {
    let project = Sandbox::with(&[("CLAUDE.md", text)]);
    project.run(ARCHIVE).exits(0);
    project
}

#[test]
fn without_apply_nothing_is_written() {
    let project = Sandbox::with_log(OLD);
    project.run("archive --cutoff 2026-03-31").exits(0).says("Would move 1 entry");
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn only_the_entry_and_its_teaser_change() {
    let fenced = format!("```md\n{HEADING}{}```\n\nProse.\n\n", entry("2026-01-01", "eg", "x"));
    let marker =
        "<!-- MCP_TABLE START -->\n| a |\n<!-- MCP_TABLE END -->\n<!-- audit-skip: layout -->\n";
    let surroundings = [
        (format!("{HEADING}> Never log secrets.\n\n- undated rule\n{NEW}"), String::new()),
        (format!("{HEADING}{NEW}"), "\n## Security\nA rule.\n".to_owned()),
        (HEADING.to_owned(), "## Security\n- 2026-01-02 — **x** — not in the log.\n".to_owned()),
        (format!("{HEADING}{NEW}- 2026-06-01 - **hy** - z\n  detail\n"), String::new()),
        (
            "See `### Decisions & Learnings`.\n## Build\nmake\n## Decisions & Learnings\n"
                .to_owned(),
            String::new(),
        ),
        (format!("{fenced}{HEADING}"), String::new()),
        (HEADING.to_owned(), format!("\n```\n{}```\n", entry("2026-01-01", "eg", "x"))),
        (HEADING.to_owned(), format!("\n{marker}")),
        (HEADING.to_owned(), marker.to_owned()),
        (format!("{HEADING}### Historic\n"), String::new()),
        (format!("\u{feff}{HEADING}"), String::new()),
    ];
    for (before, after) in surroundings {
        let project = archived(&format!("{before}{OLD}{after}"));
        assert_eq!(project.read("CLAUDE.md"), format!("{before}{TEASER}{after}"));
        assert!(project.read(Q1).ends_with(&format!("\n\n{OLD}")), "{}", project.read(Q1));
    }
}

#[test]
fn a_recent_entry_with_another_bullet_stays() {
    let recent = "* 2026-06-01 — **s** — recent\n";
    let project = archived(&log(&format!("{OLD}{recent}")));
    assert_eq!(project.read("CLAUDE.md"), log(&format!("{recent}{TEASER}")));
}

#[test]
fn the_whole_list_item_moves_however_it_is_written() {
    for item in [
        "- 2026-01-10 - **old** - z\n  detail\n",
        "- 2026-01-10 — **old** — one\n\n  Two.\n  - three\n",
    ] {
        let project = archived(&log(&format!("{NEW}{item}")));
        assert_eq!(project.read("CLAUDE.md"), log(&format!("{NEW}{TEASER}")));
        assert!(project.read(Q1).ends_with(item));
    }
}

#[test]
fn historic_entries_move_too() {
    let project = archived(&log(&format!("{NEW}\n### Historic\n\n{OLD}")));
    assert!(project.read(Q1).contains(OLD) && !project.read("CLAUDE.md").contains(OLD));
    assert!(project.read("CLAUDE.md").contains("### Historic"));
}

#[test]
fn each_quarter_has_one_teaser_with_the_true_count() {
    let later = [entry("2026-04-02", "c", "z"), entry("2026-03-01", "b", "y")].concat();
    let project = Sandbox::with_log(&format!("{NEW}{later}{OLD}"));
    project.run("archive --cutoff 2026-01-31 --apply").exits(0);
    project.write("CLAUDE.md", project.read("CLAUDE.md").replace("1 entry", "7 entries"));
    project.run(ARCHIVE).exits(0);
    project.run("archive --cutoff 2026-05-01 --apply").exits(0);
    let teasers = TEASER.replace("Q1", "Q2").replace("old", "c")
        + &TEASER.replace("1 entry", "2 entries").replace("old", "b, old");
    assert_eq!(project.read("CLAUDE.md"), log(&format!("{NEW}{teasers}")));
}

#[test]
fn a_teaser_names_its_commonest_topics_and_keeps_a_persons_words() {
    let tags = ["a", "b", "c", "d", "e", "f", "z", "z", "src/x.rs"];
    let items = tags.map(|tag| entry("2026-02-01", tag, "x")).concat();
    let topics = ". Topics: z, a, b, c, d, e and 2 more.";
    let teaser = |ending: &str| TEASER.replace(". Topics: old.", ending);
    for (before, after) in [
        (".", topics),
        ("", topics),
        (". Topics: old and 3 more.", topics),
        (". Topics: old, how we deploy.", ". Topics: old, how we deploy."),
        (". Read it first.", ". Read it first."),
    ] {
        let project = Sandbox::with_log(&format!("{items}{}", teaser(before)));
        project.write(Q1, OLD).run(ARCHIVE).exits(0);
        assert_eq!(project.read("CLAUDE.md"), log(&teaser(after).replace("1 entry", "10 entries")));
    }
}

#[test]
fn line_endings_are_kept() {
    let project = archived(&log(&format!("{NEW}{OLD}")).replace('\n', "\r\n"));
    assert_eq!(project.read("CLAUDE.md"), log(&format!("{NEW}{TEASER}")).replace('\n', "\r\n"));
}

#[cfg(unix)]
#[test]
fn links_modes_and_neighbours_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let project = Sandbox::with(&[("AGENTS.md", &log(OLD)), ("AGENTS.md.tmp", "mine")]);
    project.link("CLAUDE.md", "AGENTS.md");
    std::fs::set_permissions(project.path("AGENTS.md"), PermissionsExt::from_mode(0o600)).unwrap();
    project.run(ARCHIVE).exits(0);
    assert!(project.path("CLAUDE.md").is_symlink());
    assert_eq!(
        (project.read("AGENTS.md"), project.read("AGENTS.md.tmp")),
        (log(TEASER), "mine".into())
    );
    assert_eq!(project.path("AGENTS.md").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn an_archive_directory_that_leads_outside_is_refused() {
    let project = Sandbox::with_log(OLD);
    project.link("docs", "../home").run(ARCHIVE).exits(2).says("outside the project");
    assert!(project.read("CLAUDE.md") == log(OLD) && !project.has("~/decisions"));
}

#[test]
fn an_archive_without_a_final_newline_gains_one() {
    let project = Sandbox::with_log(OLD);
    project.write(Q1, "hand note").run(ARCHIVE).exits(0);
    assert_eq!(project.read(Q1), format!("hand note\n\n{OLD}"));
}

#[test]
fn an_impossible_date_is_named_and_left() {
    let odd = entry("2026-02-30", "odd", "x");
    let project = Sandbox::with_log(&format!("{odd}{OLD}"));
    project.run("compact").exits(0);
    project.run(ARCHIVE).exits(0).says("CLAUDE.md:5 stays");
    assert_eq!(project.read("CLAUDE.md"), log(&format!("{odd}{TEASER}")));
}

#[test]
fn relative_links_still_work() {
    let linked =
        entry("2026-01-10", "a", "see [n](docs/n.md#x), [w](https://example.com/a) and [r]");
    let project = archived(&log(&format!("{linked}\n[r]: src/r.rs\n")));
    let archive = project.read(Q1);
    assert!(archive.contains("[n](../n.md#x), [w](https://example.com/a)"), "{archive}");
    assert!(archive.contains("[r]: ../../src/r.rs"), "{archive}");
}

#[test]
fn refusals_change_nothing() {
    let conflicted = log(&format!("<<<<<<< HEAD\n{OLD}=======\n{NEW}>>>>>>> other\n"));
    let latin = [log(OLD).as_bytes(), b"caf\xe9\n"].concat();
    for (bytes, command, cause) in [
        (conflicted.as_bytes(), ARCHIVE, "merge conflict"),
        (conflicted.as_bytes(), "compact --apply", "merge conflict"),
        (conflicted.as_bytes(), "note a b", "merge conflict"),
        (&latin, ARCHIVE, "not UTF-8"),
        (log(OLD).as_bytes(), "archive --cutoff 2062-03-31 --apply", "in the future"),
    ] {
        let project = Sandbox::plain();
        project.write("CLAUDE.md", bytes).run(command).exits(2).says(cause);
        assert_eq!(std::fs::read(project.path("CLAUDE.md")).unwrap(), bytes);
        assert!(!project.has("docs"));
    }
}

#[test]
fn the_locale_does_not_matter() {
    let project = Sandbox::with_log(&entry("2026-01-10", "a", "缓存")).var("LC_ALL", "C");
    project.run(ARCHIVE).exits(0);
    assert!(project.read(Q1).contains("缓存"));
}

/// A limit on file size fails a write as a full disk does. Each file in turn is padded past it.
#[cfg(unix)]
#[test]
fn whichever_write_fails_nothing_is_lost_and_a_rerun_finishes() {
    let entries = [
        entry("2025-11-01", "a", "x"),
        entry("2026-01-10", "b", "y"),
        entry("2026-04-02", "c", "z"),
    ];
    let files = ["docs/decisions/2025-Q4.md", Q1, "docs/decisions/2026-Q2.md", "CLAUDE.md"];
    let command = format!("--today {TODAY} archive --cutoff 2026-05-01 --apply");
    for (failing, signal) in files.iter().flat_map(|file| [(file, "trap \"\" XFSZ;"), (file, "")]) {
        let project = Sandbox::with_log(&entries.concat());
        let text = |file: &str| if project.has(file) { project.read(file) } else { String::new() };
        project.write(failing, format!("{}\n\n{}", "padding ".repeat(2000), text(failing)));
        // With no room for state either, the first write to fail is the padded file's.
        project.write("~/.claude/evolving-claude-md", "");
        let program = built_dir().join("evolve-md");
        let limited = format!("-c '{signal} ulimit -f 8; exec {} {command}'", program.display());
        assert_ne!(project.spawn("sh", &limited, "").status, 0, "{failing}");
        assert!(entries.iter().all(|entry| project.read("CLAUDE.md").contains(entry)));

        project.spawn(&program, &command, "").exits(0);
        let everything = files.map(text).concat();
        assert!(entries.iter().all(|entry| everything.matches(entry).count() == 1), "{everything}");
        assert_eq!(project.read("CLAUDE.md").matches("1 entry →").count(), 3);
    }
}

#[test]
fn a_rule_below_an_entry_stays_and_joins_no_other() {
    let new = entry("2026-06-14", "ci", "pin the image");
    for rule in ["NEVER migrate production.\n", "See @rules.md too.\n", "@rules.md\n"] {
        let project = Sandbox::with_log(&format!("{new}{OLD}{rule}"));
        project.write("rules.md", "A rule.\n").run(ARCHIVE).exits(0).says("Moved 1 entry");
        assert!(project.read("CLAUDE.md").contains(rule) && project.read(Q1).ends_with(OLD));
        project.run("compact --verify").exits(0);
        project.run("context").says(if rule.contains('@') { "rules.md" } else { "CLAUDE.md" });
        project.run(&format!("archive --cutoff {TODAY} --apply")).exits(0);
        assert!(project.read("CLAUDE.md").contains(rule));
    }
}

#[test]
fn an_entry_stays_if_it_imports_a_file_or_may_end_in_a_rule() {
    for (item, cause) in [
        (format!("{OLD}  @rules.md\n"), "stop loading"),
        (entry("2026-01-05", "db", "Follow @rules.md here"), "stop loading"),
        ("- 2026-01-05 — **db** — Use SQLite\nNEVER migrate.\n".to_owned(), "may be a rule"),
    ] {
        let project = Sandbox::with_log(&item);
        project.write("rules.md", "A rule.\n").run(ARCHIVE).exits(0).says(cause);
        assert_eq!(project.read("CLAUDE.md"), log(&item));
    }
}

#[test]
fn a_wrapped_entry_and_a_mere_mention_move_whole() {
    let item = "- 2026-01-05 — **db** — Pin @types/node and\nSQLite. Why: it\nbroke.\n";
    let project = Sandbox::with_log(item);
    project.run(ARCHIVE).exits(0).omits("stays");
    assert!(project.read(Q1).ends_with(item));
}
