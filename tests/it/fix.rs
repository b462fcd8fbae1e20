use crate::support::*;

#[test]
fn a_chain_of_renames_is_followed_and_nothing_else_changes() {
    let text = "\u{feff}# P\r\n\r\nSee `src/db.rs:1`, `./src/web/` and `docs/FAQ.md`.  \r\n";
    let project =
        Sandbox::citing(text, &["src/db.rs", "src/web/a.rs", "src/web/b.rs", "docs/FAQ.md"]);
    project.rename("src/db.rs", "src/sql.rs").rename("src/web", "web").commit();
    // Where the disk ignores letter case, git notices this one only if it is told.
    project.git("mv docs/FAQ.md docs/faq.md");
    project.commit();
    project.rename("src/sql.rs", "src/store/sql.rs");

    project
        .run("check --diff")
        .exits(1)
        .says("-See `src/db.rs:1`")
        .says("+See `src/store/sql.rs:1`");
    assert_eq!(project.read("CLAUDE.md"), text);
    project.run("check --fix").exits(0).says("Fixed CLAUDE.md");
    let fixed = "\u{feff}# P\r\n\r\nSee `src/store/sql.rs:1`, `./web/` and `docs/faq.md`.  \r\n";
    assert_eq!(project.read("CLAUDE.md"), fixed);
    project.run("check --fix").exits(0).omits("Fixed");
}

#[test]
fn a_file_edited_as_it_moved_is_recognised() {
    let body: String = (0..20).map(|n| format!("line {n}\n")).collect();
    let project = Sandbox::with(&[("CLAUDE.md", "See `src/a.rs`.\n"), ("src/a.rs", &body)]);
    project.remove("src").write("lib/b.rs", body + "more\n").write("lib/c.rs", "other\n").commit();
    assert_eq!(project.findings("missing-path")[0]["fix"]["replacement"], "lib/b.rs");
}

#[test]
fn two_equal_candidates_get_no_fix() {
    let project = Sandbox::citing("See `src/a.rs`.\n", &["src/a.rs"]);
    project.remove("src").write("x/b.rs", "src/a.rs").write("y/c.rs", "src/a.rs").commit();
    assert!(project.findings("missing-path")[0]["fix"].is_null());
}

#[test]
fn a_new_name_that_would_break_out_of_its_span_gets_no_fix() {
    let project = Sandbox::citing("See `src/a.rs`.\n", &["src/a.rs"]);
    assert!(
        project.rename("src/a.rs", "src/`$(x)`.rs").findings("missing-path")[0]["fix"].is_null()
    );
}

#[test]
fn a_masked_credential_survives_a_fix_beside_it() {
    let project = Sandbox::citing(&format!("See `a/b.rs`. {}\n", fake_token()), &["a/b.rs"]);
    project.rename("a/b.rs", "a/c.rs").run("check --diff").omits(&fake_token());
    project.run("check --fix").exits(1);
    assert_eq!(project.read("CLAUDE.md"), format!("See `a/c.rs`. {}\n", fake_token()));
}

#[test]
fn a_file_that_is_not_utf8_is_never_rewritten() {
    let project = Sandbox::citing("", &["a/b.rs"]);
    project.write("CLAUDE.md", b"caf\xe9: `a/b.rs`\n").commit();
    project.rename("a/b.rs", "a/c.rs").run("check --fix").exits(2).says("not UTF-8");
}

#[test]
fn fixing_an_entry_keeps_its_meaning() {
    let emphatic = "- 2026-06-06 - **Never** deploy on Friday\n";
    let project =
        Sandbox::with_log(&format!("- 2026-06-10 **db**: -1 means unlimited\n{emphatic}"));
    project.run("check --fix");
    let fixed = format!("- 2026-06-10 — **db** — -1 means unlimited\n{emphatic}");
    assert_eq!(project.read("CLAUDE.md"), log(&fixed));
}
