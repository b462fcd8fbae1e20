//! What the checks of claims need real git or a real process for. The rest is in `tests/rules/`.

use serde_json::json;

use crate::support::*;

#[test]
fn what_a_submodule_holds_is_never_a_fault() {
    let project = Sandbox::citing("See `lib/x/a.h`.\n", &["lib/x/a.h"]);
    let commit = project.remove("lib").commit();
    assert_eq!(project.errors(), ["lib/x/a.h"]);
    project.git(&format!("update-index --add --cacheinfo 160000,{commit},lib/x"));
    project.git("commit -qm submodule");
    assert_eq!(project.reported(), NONE);
    project.run("explain CLAUDE.md:1").says("proof   unknown: `lib/x");
}

#[test]
fn a_manifest_that_a_sparse_checkout_leaves_out_may_have_the_version() {
    let react = |version| json!({"dependencies": {"react": version}}).to_string();
    let project = Sandbox::with(&[
        ("CLAUDE.md", "- React 18\n"),
        ("package.json", &react("^19.1.0")),
        ("web/package.json", &react("^17.0.0")),
    ]);
    assert_eq!(project.warnings(), ["18"]);
    project.git("sparse-checkout set other");
    assert_eq!(project.reported(), NONE);
    project.run("explain CLAUDE.md:1").says("proof   unknown: `web");
}

#[test]
fn the_users_own_ignore_file_hides_a_path() {
    let project = Sandbox::citing("See `src/a.ts`.", &["src/a.ts"]);
    project.remove("src").commit();
    project.write("~/xdg/git/ignore", "a.ts\n");
    assert_eq!(project.errors(), ["src/a.ts"]);
    let project = project.var("XDG_CONFIG_HOME", project.path("~/xdg"));
    assert_eq!(project.reported(), NONE);
    project.run("explain CLAUDE.md:1").says("proof   unknown: `src/a.ts` is ignored");
}

#[test]
fn a_named_file_sets_the_exit_status() {
    let project = Sandbox::with(&[("README.md", "See `src/a.rs`.\n"), ("src/a.rs", "")]);
    project.remove("src").run("check").exits(0);
    project.run("check README.md").exits(1).says("README.md:1:6");
    project.run("check nope.md").exits(2).says("no such file");
}

#[test]
fn the_json_has_the_place_and_the_evidence() {
    let project = Sandbox::citing("See `src/a.rs`.\n", &["src/a.rs"]);
    assert_eq!(project.remove("src").findings("missing-path")[0]["evidence"]["uncommitted"], true);
    let commit = project.commit();
    let finding = &project.findings("missing-path")[0];
    assert_eq!((&finding["line"], &finding["column"]), (&json!(1), &json!(6)));
    assert_eq!(finding["evidence"]["commit"], commit);
    assert!(finding["fix"].is_null());
}

#[test]
fn no_recipe_is_run() {
    let files = [("CLAUDE.md", "`just fmt`, `just fmt-web`"), ("justfile", "fmt:\n  touch ran\n")];
    let project = Sandbox::with(&files);
    project.run("check --fix").exits(1).says("exists: `fmt`");
    assert!(!project.has("ran"));
}

#[test]
fn explain_names_the_guess_behind_a_binding() {
    let project = Sandbox::citing("The explorer is at `/manual`.", &["manual/a.md"]);
    project.rename("manual", "handbook").commit();
    project.run("explain CLAUDE.md:1").says("binding inferred: a path that may be a route");
}

fn without_its_class() -> Sandbox {
    let project =
        Sandbox::with(&[("CLAUDE.md", "Use `OrderCache`."), ("a.ts", "class OrderCache {}")]);
    project.start_session();
    project.write("a.ts", "");
    project
}

#[test]
fn a_guess_that_went_stale_in_a_session_is_still_told() {
    without_its_class().hook("audit", "Stop", json!({})).says("OrderCache");
}

#[test]
fn a_saved_report_does_not_vouch_for_the_names_in_it() {
    let project = without_its_class();
    project.commit();
    project.run("report").exits(0);
    for format in ["text", "json", "sarif", "github"] {
        let saved = project.run(&format!("check --format {format}")).says("OrderCache");
        project.write(&format!("out.{format}"), saved.stdout);
    }
    assert_eq!(project.found("missing-symbol"), ["OrderCache"]);
}
