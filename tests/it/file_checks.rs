use crate::support::*;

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
fn a_file_in_another_encoding_is_still_checked_and_named() {
    let project = Sandbox::with(&[]);
    project.write(
        "CLAUDE.md",
        [b"caf\xe9\n", log(&many_entries(40, "2026-06-10")).as_bytes()].concat(),
    );
    assert_eq!(project.found("log-size").len(), 1);
    project.run("check").says("`CLAUDE.md` is not UTF-8");
}
