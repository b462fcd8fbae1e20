use serde_json::json;

use crate::support::*;

const PROJECT: &str = ".claude/evolving-claude-md/config.json";

fn three_entries() -> Sandbox {
    Sandbox::with_log(&many_entries(3, "2026-06-10"))
}

#[test]
fn the_project_overrides_the_user_key_by_key() {
    let project = three_entries();
    project.write(
        "~/.claude/evolving-claude-md/config.json",
        r#"{"entries_warn": "2", "mega_entry_chars": 5}"#,
    );
    assert_eq!(project.found("log-size").len(), 1);
    project.configure(json!({"entries_warn": 3}));
    assert_eq!((project.found("log-size").len(), project.found("oversized-entry").len()), (0, 3));
    project.var("CLAUDE_CONFIG_DIR", project.path("elsewhere")).is_clean();
}

#[test]
fn every_key_of_the_python_plugin_is_known() {
    let config = json!({
        "file_warn_kb": 25, "file_recommend_kb": 40.5, "lines_warn": 200, "lines_recommend": "300",
        "entries_warn": 25, "entries_recommend": 35, "mega_entry_chars": 800, "topic_cluster": 3,
        "layout_min_dirs": 5, "coverage": 0, "nested": true, "adoption_check": null,
        "empty_log_commits": 20, "empty_log_docs_ratio": 5, "docs_recurrence": "", "layout_drift": 1,
        "drift_min_files": 3, "capture_prompt": "session-end", "commit_mining": false,
        "changelog_mirror": true, "changelog_mirror_pct": 40, "lane_spool": "branch",
        "load_evidence": true, "load_min_sessions": 5, "supersede_check": true, "recent_days": 14,
        "merge_cluster": 4,
    });
    three_entries().configure(config).is_clean();
}

#[test]
fn a_bad_value_falls_back_alone_and_is_reported() {
    let project = three_entries();
    let config = r#"{"entries_recommend": null, "file_recommend_kb": "40kb", "coverage": "false",
        "topic_cluster": 0, "entries_wran": 1, "disabled_checks": ["nope"], "entries_warn": 2}"#;
    project.write(PROJECT, format!("\u{feff}{config}"));
    assert_eq!(
        project.found("config"),
        [
            "entries_recommend",
            "file_recommend_kb",
            "coverage",
            "topic_cluster",
            "entries_wran",
            "nope"
        ]
    );
    project.run("check").says("did you mean `entries_warn`").says("log-size");
}

#[test]
fn broken_json_is_reported() {
    for broken in ["{", "[]"] {
        assert_eq!(three_entries().write(PROJECT, broken).found("config"), [PROJECT]);
    }
}

#[test]
fn a_worktree_inherits_an_ignored_config() {
    let main = three_entries();
    main.configure(json!({"entries_warn": 2}));
    assert_eq!(main.worktree("side").found("log-size").len(), 1);
}
