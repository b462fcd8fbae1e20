use crate::support::*;

const RECENT: &str = "2026-06-10";

#[test]
fn the_log_is_found_from_a_subdirectory_with_or_without_git() {
    let bloated = log(&many_entries(40, RECENT));
    let files =
        [("docs/log.md", &*bloated), ("CLAUDE.md", "See @docs/log.md.\n"), ("src/a.rs", "")];
    assert_eq!(Sandbox::with(&files).at("src").found("log-size").len(), 1);
    assert_eq!(Sandbox::plain().write_all(&files).at("src").found("log-size").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_reported_once_under_its_real_name() {
    let project = Sandbox::with(&[("AGENTS.md", &log(&many_entries(40, RECENT)))]);
    let findings = project.link("CLAUDE.md", "AGENTS.md").findings("log-size");
    assert_eq!((findings.len(), &findings[0]["file"]), (1, &"AGENTS.md".into()));
}
