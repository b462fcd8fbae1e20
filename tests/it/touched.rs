//! `review --since`: the statements that a change may have made false.

use serde_json::{Value, json};

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a str)];

fn statements(project: &Sandbox, since: &str) -> Vec<Value> {
    let listed = project.run(&format!("review --json --since {since}")).exits(0).json();
    assert_eq!(listed["skipped"], json!([]));
    listed["statements"].as_array().unwrap().clone()
}

fn listed(project: &Sandbox, since: &str) -> Vec<String> {
    texts(&statements(project, since))
}

fn changed(instructions: &str, before: Files, after: Files) -> Sandbox {
    let project = Sandbox::with(&[&[("CLAUDE.md", instructions)], before].concat());
    project.write_all(after).commit();
    project
}

/// The file has to have a statement, so that silence is not for want of one.
#[track_caller]
fn why(instructions: &str, path: &str, before: &str, after: &str) -> Option<String> {
    let project = changed(instructions, &[(path, before)], &[(path, after)]);
    let coverage = &project.run("review --json").json()["coverage"];
    assert!(coverage.as_object().unwrap().values().any(|count| count != 0), "{coverage}");
    statements(&project, "HEAD~1").pop().map(|it| it["why"].as_str().unwrap().to_owned())
}

fn sponsor() -> Sandbox {
    Sandbox::with(&[
        ("CLAUDE.md", "Sync is only for users with `isSponsor`.\n\nCarts expire in 30 days.\n"),
        ("access.ts", "export function allowed(u) {\n  return u.isSponsor;\n}\n"),
    ])
}

const WITH_PLAN: &str = "export function allowed(u) {\n  return u.hasPlan;\n}\n";
const SYNC: [&str; 1] = ["Sync is only for users with `isSponsor`."];

#[test]
fn a_word_that_leaves_a_file_touches_the_lines_that_have_it() {
    for (text, path, before, after, word) in [
        (
            "The shop is served on port 4310.",
            "dev.sh",
            "vite --port 4310",
            "vite --port 4400",
            "4310",
        ),
        (
            "```\nupload → rank_sources\n```",
            "flow.py",
            "def rank_sources(): 1",
            "def a(): 1",
            "rank_sources",
        ),
        (
            "The panel shows the session tree.",
            "panel.tsx",
            "<SessionTree />",
            "<Log />",
            "session tree",
        ),
        ("We are on Laravel v12.", "deps.txt", "laravel ^12.4", "laravel ^13.0", "Laravel v12"),
        (
            "## `sendPayout`\n\nIt runs after each game.",
            "win.ts",
            "sendPayout();",
            "pay();",
            "sendPayout",
        ),
        ("任务图保存为快照。", "graph.rs", "save(\"快照\")", "save(\"数据库\")", "快照"),
    ] {
        let expected = format!("`{word}` was taken out of `{path}`");
        assert_eq!(why(text, path, before, after), Some(expected));
    }
}

#[test]
fn a_definition_that_a_line_names_touches_it_with_no_word_in_common() {
    let recipes = |step| format!("check:\n\tgo vet\n{step}fmt:\n\tgofmt -w .\n");
    let (before, after) = (recipes(""), recipes("\tdocker compose up\n"));
    let because = why("`make check` works offline.", "Makefile", &before, &after);
    assert_eq!(because.unwrap(), "`check` has changed in `Makefile`");
    assert_eq!(why("`make fmt` works offline.", "Makefile", &before, &after), None);

    let text = "A trial lasts `TRIAL_DAYS`, which is two weeks.";
    assert!(why(text, "plans.ts", "const TRIAL_DAYS = 14;", "const TRIAL_DAYS = 30;").is_some());
}

#[test]
fn something_added_touches_only_a_line_that_denies_it() {
    assert!(why("We do not use Redis.", "deps.txt", "flask\n", "flask\nredis\n").is_some());
    let (before, after) = ("{\n\"dev\": \"vite\"}", "{\n\"test\": \"vitest\",\n\"dev\": \"vite\"}");
    assert!(
        why("There is no test script in `package.json`.", "package.json", before, after).is_some()
    );
    assert_eq!(
        why("There is a test script in `package.json`.", "package.json", before, after),
        None
    );
}

#[test]
fn a_document_touches_only_the_lines_that_name_it() {
    let (before, after) = ("## Branch habits\n\nRebase.\n\n## Tags\n", "## Tags\n");
    assert!(why("See \"Branch habits\" in `docs/git.md`.", "docs/git.md", before, after).is_some());
    assert_eq!(why("Branch habits are strict.", "docs/git.md", before, after), None);
}

#[test]
fn a_change_that_keeps_a_lines_words_touches_nothing() {
    let text = "Each game ends with `sendPayout()`, in `pay.ts`.";
    let code = "export function sendPayout(a,b) { return 1 }\nconst total = 1\n";
    for after in [
        "export function sendPayout(\n  a,\n  b,\n) {\n  return 1;\n}\nconst total = 1;\n",
        "\u{feff}export function sendPayout(a,b) { return 1 }\r\nconst total = 1\r\n",
        "const sum = 2\nexport function sendPayout(a,b) { return 1 }\n",
    ] {
        assert_eq!(why(text, "pay.ts", code, after), None, "{after}");
    }
    assert_eq!(why(text, "yarn.lock", "sendPayout", "other"), None);
    assert!(why(text, "src/port/out/Pay.java", "sendPayout()", "other()").is_some());
    assert_eq!(why(text, "dist/pay.js", "sendPayout()", "other()"), None);
}

#[test]
fn a_word_that_most_files_have_touches_nothing() {
    let others: Vec<String> = (0..40).map(|n| format!("src/part{n}.ts")).collect();
    let listed_among = |other: &str| {
        let mut files: Vec<_> = others.iter().map(|path| (path.as_str(), other)).collect();
        files.push(("a.ts", "logger(1)"));
        listed(&changed("Errors go to the `logger`.", &files, &[("a.ts", "")]), "HEAD~1").len()
    };
    assert_eq!((listed_among("logger(2)"), listed_among("other(2)")), (0, 1));
}

#[test]
fn a_deleted_file_directory_or_glob_comes_first() {
    let text = "Totals come from `sumItems`.\n\nSpecs are in `e2e/`.\n\n`*_decorators.go` are generated.\n\nEach package has an `index.ts`.\n";
    let files = ["e2e/a.js", "x_decorators.go", "a/index.ts", "b/index.ts"];
    let project = Sandbox::citing(text, &files);
    project.write("cart.ts", "sumItems()").commit();
    project.remove("e2e").remove("x_decorators.go").write("cart.ts", "").remove("a");
    let why: Vec<Value> = statements(&project, "HEAD").iter().map(|it| it["why"].clone()).collect();
    assert_eq!(why[..2], ["`e2e` was deleted", "`x_decorators.go` was deleted"]);
    assert!(why.contains(&json!("`sumItems` was taken out of `cart.ts`")), "{why:?}");
    assert!(!why.contains(&json!("`a/index.ts` was deleted")), "another is left");
}

#[test]
fn a_moved_file_loses_only_its_name_and_the_words_that_changed() {
    let text = "Winning calls `sendPayout()`.\n\nLosing calls `sendRegrets()`.\n\nSee `pay.ts`.\n";
    let project =
        Sandbox::with(&[("CLAUDE.md", text), ("pay.ts", "sendPayout()\nlog()\nsendRegrets()\n")]);
    project.remove("pay.ts").write("billing.ts", "sendPayout()\nlog()\n");
    let why: Vec<Value> = statements(&project, "HEAD").iter().map(|it| it["why"].clone()).collect();
    assert_eq!(
        why,
        ["`pay.ts` was moved to `billing.ts`", "`sendRegrets` was taken out of `billing.ts`"]
    );
}

#[test]
fn a_line_that_is_switched_off_is_not_listed() {
    let text = "The port is 4310. <!-- audit-skip-line: all -->";
    let project = changed(text, &[("dev.sh", "port 4310")], &[("dev.sh", "port 4400")]);
    assert_eq!(listed(&project, "HEAD~1"), NONE);
    assert!(why("The port is 4310.", "dev.sh", "port 4310", "port 4400").is_some());
}

#[test]
fn each_comes_with_the_lines_that_bear_on_it() {
    let project = sponsor();
    project.write("access.ts", WITH_PLAN);
    let line =
        |kind, line, text| json!({"path": "access.ts", "kind": kind, "line": line, "text": text});
    assert_eq!(
        statements(&project, "HEAD")[0]["changes"],
        json!([
            line("context", 1, "export function allowed(u) {"),
            line("removed", 2, "return u.isSponsor;"),
            line("added", 2, "return u.hasPlan;"),
        ])
    );
    project
        .run("review --since HEAD")
        .says("2 - return u.isSponsor;")
        .says("2 + return u.hasPlan;");
}

#[test]
fn a_changed_line_shows_no_credential_and_no_control_character() {
    let old = format!("deployToken = \"{}\" \u{1b}[2J", fake_token());
    let project = changed("CI signs in with `deployToken`.", &[("ci.py", &old)], &[("ci.py", "")]);
    for flag in ["", "--json"] {
        let run = project.run(&format!("review --since HEAD~1 {flag}")).says("deployToken = ");
        run.omits(&fake_token()).omits("\u{1b}").omits("\\u001b");
    }
}

#[test]
fn a_line_that_the_change_wrote_is_not_listed() {
    let project = sponsor();
    project
        .write("access.ts", WITH_PLAN)
        .write("CLAUDE.md", "`hasPlan` has replaced `isSponsor`.\n");
    assert_eq!(listed(&project, "HEAD"), NONE);
    project.write("CLAUDE.md", "- Sync is **only** for\r\n  users with `isSponsor`.\r\n");
    assert_eq!(listed(&project, "HEAD"), SYNC, "rewrapping is not writing");
}

#[test]
fn a_file_that_git_ignores_is_listed_too() {
    let project = sponsor();
    project.rename("CLAUDE.md", "CLAUDE.local.md").write(".gitignore", "*.local.md").commit();
    assert_eq!(listed(project.write("access.ts", WITH_PLAN), "HEAD"), SYNC);
}

#[test]
fn a_verdict_settles_a_statement_until_the_next_change() {
    let project = sponsor();
    let judge = |verdict: &str| {
        let id = &statements(&project, "base")[0]["id"];
        let evidence = json!([{"path": "access.ts", "quote": "function allowed(u)"}]);
        let verdicts = json!({"verdicts": [{"id": id, "verdict": verdict, "evidence": evidence}]});
        project.pipe("review --record --since base", &verdicts.to_string()).exits(0);
    };
    project.git("tag base");
    project.write("access.ts", WITH_PLAN);
    judge("holds");
    assert_eq!(listed(&project, "base"), NONE);
    project.commit();
    project.git("clone -q . ../clone");
    assert_eq!(listed(&project.at("../clone"), "base"), NONE);

    project.write("access.ts", WITH_PLAN.replace("hasPlan", "hasTier")).commit();
    assert_eq!(listed(&project, "base"), SYNC);
    project.write("access.ts", "");
    assert!(statements(&project, "HEAD")[0]["why"].as_str().unwrap().starts_with("its evidence"));
}

#[test]
fn check_gives_only_their_count_and_passes() {
    let project = sponsor();
    project.run("check --since HEAD").exits(0).omits("touch");
    project.write("plan.ts", "isSponsor").commit();
    project.write("access.ts", WITH_PLAN);
    let note = "The changes touch 1 statement; `evolve-md review --since HEAD` lists it.";
    for format in ["text", "short", "github"] {
        let run = project.run(&format!("check --since HEAD --fail-on warning --format {format}"));
        run.exits(0).says(note).omits("Sync");
    }
    assert_eq!(project.report("--since HEAD")["touched"], 1);
}

#[test]
fn it_needs_a_commit_but_no_readable_index() {
    Sandbox::plain().run("review --since HEAD").exits(2).says("--since needs git");
    let project = sponsor();
    project.run("review --since nowhere").exits(2).says("`nowhere` names no commit");
    project.run("review --since main..HEAD").exits(2).says("not a range");
    project.git("update-index --split-index");
    assert_eq!(listed(&project, "HEAD"), NONE);
    assert_eq!(listed(project.write("access.ts", WITH_PLAN), "HEAD"), SYNC);
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_deleted() {
    let project = Sandbox::citing("See `web/a.ts`.\n", &["web/a.ts", "api/b.ts"]);
    project.git("sparse-checkout set api");
    assert!(!project.has("web/a.ts"));
    assert_eq!(listed(&project, "HEAD"), NONE);
}
