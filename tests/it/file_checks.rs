use serde_json::json;

use crate::support::*;

fn filler(kilobytes: usize) -> String {
    (0..kilobytes * 64).map(|n| format!("Rule {n:09}.\n")).collect()
}

#[test]
fn every_file_that_can_load_is_weighed() {
    let names = ["CLAUDE.local.md", ".claude/rules/r.md", "a/b/c/CLAUDE.md"];
    for name in names {
        let project = Sandbox::with(&[
            (".gitignore", "CLAUDE.local.md\n"),
            (name, &filler(30)),
            ("README.md", &filler(30)),
        ]);
        assert_eq!(project.found("file-size"), [name]);
        assert_eq!(project.configure(json!({"nested": false})).found("file-size"), NONE);
    }
}

#[test]
fn line_endings_do_not_count_toward_the_size() {
    let project = Sandbox::with(&[("CLAUDE.md", &filler(25).replace('\n', "\r\n"))]);
    assert_eq!(project.found("file-size"), NONE);
    assert_eq!(project.write("CLAUDE.md", filler(25) + "x").found("file-size"), ["CLAUDE.md"]);
}

#[test]
fn conflict_markers_are_errors_outside_fences() {
    let conflict = "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> topic\n";
    assert_eq!(Sandbox::with_log(conflict).found("conflict-markers"), ["<<<<<<< HEAD"]);
    Sandbox::with(&[("CLAUDE.md", &format!("Title\n=======\n\n```\n{conflict}```\n"))]).is_clean();
}

#[test]
fn a_secret_is_reported_and_never_repeated() {
    let token = fake_token();
    let project = Sandbox::with_log(&format!("* 2026-06-10 — **ci** — use {token}\n"));
    assert_eq!(project.found("secret"), ["ghp_…"]);
    for command in ["check", "check --format json"] {
        project.run(command).exits(1).omits(&token[..10]);
    }
    project.start_session().says("GitHub token").omits(&token[..10]);
    assert!(project.findings("malformed-entry")[0]["fix"].is_null());
}

#[test]
fn placeholders_and_ignored_files_hold_no_secret() {
    let examples = format!(
        "ghp_{} AKIAIOSFODNN7EXAMPLE npm_config_{}\n-----BEGIN PRIVATE KEY-----\n...\n",
        "x".repeat(36),
        "registry_".repeat(5)
    );
    Sandbox::with(&[
        ("CLAUDE.md", &examples),
        (".gitignore", "*.local.md\n"),
        ("CLAUDE.local.md", &fake_token()),
    ])
    .is_clean();
}

#[test]
fn home_paths_name_a_person() {
    assert_eq!(
        Sandbox::with(&[("CLAUDE.md", "Data is in /home/sam/data.\n")]).found("home-path"),
        ["/home/sam"]
    );
    Sandbox::with(&[
        ("CLAUDE.md", "~/x, /home/user/x, /Users/<name>/x, app/home/page/x\n"),
        ("CLAUDE.local.md", "/home/sam/x"),
    ])
    .is_clean();
}

#[test]
fn a_file_in_another_encoding_is_still_checked_and_named() {
    let project = Sandbox::with(&[]);
    project.write(
        "CLAUDE.md",
        [b"caf\xe9\n", log(&many_entries(40, "2026-06-10")).as_bytes()].concat(),
    );
    assert_eq!(project.found("log-size").len(), 1);
    project.run("check").says("`CLAUDE.md` is not UTF-8");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_named_and_costs_no_finding() {
    let project = Sandbox::with_log(&many_entries(40, "2026-06-10"));
    project
        .link("a/CLAUDE.md", "gone.md")
        .run("check")
        .says("log-size")
        .says("a/CLAUDE.md is a link to nothing");
}

#[test]
fn checks_switch_off_by_config_file_or_line() {
    let (bad, worse) = ("- 2026-06-01 — one", "- 2026-06-02 — two\n");
    let found = |items: String| Sandbox::with_log(&items).found("malformed-entry");
    assert_eq!(
        found(format!("{bad} <!-- audit-skip-line: malformed-entry -->\n{worse}")),
        ["2026-06-02"]
    );
    assert_eq!(
        found(format!("<!-- audit-skip-next-line: malformed-entry -->\n{bad}\n{worse}")),
        ["2026-06-02"]
    );
    assert_eq!(found(format!("{worse}\n<!-- AUDIT-SKIP: layout, Malformed-Entry -->\n")), NONE);
    assert_eq!(found(format!("{worse}\n`<!-- audit-skip: malformed-entry -->`\n")).len(), 1);
    Sandbox::with_log(worse).configure(json!({"disabled_checks": ["malformed-entry"]})).is_clean();
    Sandbox::with_log(worse).configure(json!({"exclude": ["/CLAUDE.md"]})).is_clean();
}
