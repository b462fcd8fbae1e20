use serde_json::json;

use crate::support::*;

const RECENT: &str = "2026-06-10";

fn size_message(text: &str) -> String {
    let findings = Sandbox::with(&[("CLAUDE.md", text)]).findings("log-size");
    findings.iter().map(|finding| finding["message"].as_str().unwrap()).collect()
}

#[test]
fn log_size_has_two_levels() {
    assert_eq!(size_message(&log(&many_entries(25, RECENT))), "");
    assert!(size_message(&log(&many_entries(26, RECENT))).contains("consider"));
    assert!(size_message(&log(&many_entries(35, RECENT))).contains("consider"));
    assert!(size_message(&log(&many_entries(36, RECENT))).contains("recommended"));
    assert!(size_message(&log(&"\n".repeat(201))).contains("200 lines"));
}

#[test]
fn entries_count_however_the_file_is_saved_or_typed() {
    let clean = log(&many_entries(40, RECENT));
    let forms = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{}", clean.replace("# Project\n\n", "")),
        clean.replace('—', "-"),
        clean.replace('—', "–"),
        clean.replace(' ', "\u{a0}"),
        clean.replace("# ", "#\u{3000}"),
        clean.replace("\n- ", "\n* "),
        clean.replace("\n- ", "\n• "),
        clean.replace("\n- ", "\n\n  - "),
        clean.replace(" Why", "\n  Why"),
        clean.replace(" Why", "\nWhy"),
        clean.replace("lesson", "教训"),
        clean.replace("### Decisions & Learnings", "## DECISIONS AND LEARNINGS"),
        clean.replace(HEADING, "## 📓 Decisions &amp; learnings\n\n### Recent\n"),
        format!(
            "Use `### Decisions & Learnings`.\n\n```\n{HEADING}- 2020-01-01 — x\n```\n\n{clean}"
        ),
        format!("{clean}\n```\n{0}```\n\n<!--\n{0}-->\n\n## Next\n{0}", many_entries(3, RECENT)),
    ];
    for form in forms {
        assert!(size_message(&form).contains("has 40 entries"), "{form}");
    }
}

#[test]
fn the_log_is_found_wherever_it_loads_from() {
    let bloated = log(&many_entries(40, RECENT));
    let layouts: [&[(&str, &str)]; 4] = [
        &[(".claude/CLAUDE.md", &bloated)],
        &[("AGENTS.md", &bloated)],
        &[("AGENTS.md", &bloated), ("CLAUDE.md", "@AGENTS.md\n")],
        &[("docs/log.md", &bloated), ("CLAUDE.md", "See @docs/log.md.\n"), ("src/a.rs", "")],
    ];
    for files in layouts {
        let findings = Sandbox::with(files).findings("log-size");
        assert_eq!((findings.len(), &findings[0]["file"]), (1, &json!(files[0].0)));
    }
    assert_eq!(Sandbox::with(layouts[3]).at("src").found("log-size").len(), 1);
    assert_eq!(Sandbox::plain().write_all(layouts[3]).at("src").found("log-size").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_reported_once_under_its_real_name() {
    let project = Sandbox::with(&[("AGENTS.md", &log(&many_entries(40, RECENT)))]);
    let findings = project.link("CLAUDE.md", "AGENTS.md").findings("log-size");
    assert_eq!((findings.len(), &findings[0]["file"]), (1, &json!("AGENTS.md")));
}

#[test]
fn the_log_ends_at_the_next_heading() {
    Sandbox::with_log(&format!(
        "{}## Build\n{}",
        entry(RECENT, "db", "x"),
        "- a rule\n".repeat(210)
    ))
    .is_clean();
}

#[test]
fn neglected_parts_are_reported() {
    assert!(size_message(&log(&entry("2019-03-01", "db", "x"))).contains("2019-03-01"));
    let historic = format!(
        "\n### Historic\n\nFree prose.\n- a note\n- 2019-05-XX — **db** — y\n{}",
        many_entries(39, "2019-01-01")
    );
    assert!(size_message(&log(&historic)).contains("Historic has 40 entries"));
    assert_eq!(Sandbox::with_log(&historic).found("malformed-entry"), NONE);
}

#[test]
fn oversized_entries_are_measured_in_characters() {
    let project = Sandbox::with_log(
        &(entry(RECENT, "a", &"字".repeat(760)) + &entry(RECENT, "b", &"字".repeat(800))),
    );
    let findings = project.findings("oversized-entry");
    assert_eq!(texts(&findings), ["2026-06-10 b"]);
    assert!(
        findings[0]["message"].as_str().unwrap().contains("over its budget of 800"),
        "{findings:?}"
    );
}

#[test]
fn malformed_entries_name_the_fault_and_offer_what_is_certain() {
    let items = "- 2026-02-30 — **a** — x\n- 2026-06-01 — untagged\n* 2026/6/2: **Big Tag** - y\n- ~~2026-06-01 — old~~\n";
    let findings = Sandbox::with_log(items).findings("malformed-entry");
    let fixes: Vec<_> =
        findings.iter().map(|finding| finding["fix"]["replacement"].as_str()).collect();
    assert_eq!(fixes, [None, None, Some("- 2026-06-02 — **big-tag** — y")]);
    assert!(findings[0]["message"].as_str().unwrap().contains("not a real date"));
}

#[test]
fn a_log_in_someone_elses_format_is_left_alone() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "## Decisions & learnings\n\n- 2026-06-01: chose SQLite\n")]);
    assert_eq!(project.found("malformed-entry"), NONE);
}

#[test]
fn a_topic_graduates_only_when_live_and_settled() {
    let three = |date: &str| ["x", "y", "z"].map(|text| entry(date, "db", text)).concat();
    assert_eq!(Sandbox::with_log(&three("2026-06-01")).found("graduation"), ["db"]);
    let graduated = "- 2026-05-20 — **db** — graduated → see Conventions § Data\n";
    for items in [
        three("2026-06-02"),
        three("2026-05-01").replace("2026-05-01", "~~2026-05-01~~"),
        three("2026-05-01") + graduated,
    ] {
        assert_eq!(Sandbox::with_log(&items).found("graduation"), NONE, "{items}");
    }
}

#[test]
fn supersedes_links_are_followed() {
    let newer = "- 2026-06-10 — **db** — y. Supersedes: 2026-01-01 db, 2026-01-02 ci.\n";
    let both = entry("2026-01-01", "db", "x") + &entry("2026-01-02", "ci", "x");
    assert_eq!(
        Sandbox::with_log(&format!("{newer}{both}")).found("supersedes"),
        ["2026-01-01 db", "2026-01-02 ci"]
    );

    let project = Sandbox::with_log(&format!(
        "{newer}\n### Historic\n- 2026-01-01 — **db** — ~~x~~\n{}",
        entry("2026-01-01", "db", "other")
    ));
    assert_eq!(project.found("supersedes"), ["2026-01-02 ci"]);
    assert_eq!(project.write("docs/decisions/2026-Q1.md", both).found("supersedes"), NONE);
}

#[test]
fn a_mirror_needs_whole_release_versions() {
    let items: String = (0..10).map(|n| entry(RECENT, &format!("t{n}"), "shipped 1.2.3")).collect();
    let project = Sandbox::with_log(&items);
    assert_eq!(project.write("CHANGELOG.md", "## 11.2.30\n").found("changelog-mirror"), NONE);
    assert_eq!(project.write("CHANGELOG.md", "## [v1.2.3]\n").found("changelog-mirror").len(), 1);
}
