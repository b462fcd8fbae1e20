use serde_json::json;

use crate::support::*;

#[test]
fn deleted_files_are_reported_with_their_commit() {
    let project =
        Sandbox::citing("See `src/gone.rs` and `src/lost.rs`.\n", &["src/gone.rs", "src/lost.rs"]);
    let commit = project.remove("src").commit();
    let findings = project.findings("missing-path");
    assert_eq!(texts(&findings), ["src/gone.rs", "src/lost.rs"]);
    assert_eq!((&findings[0]["line"], &findings[0]["column"]), (&json!(1), &json!(6)));
    assert_eq!(findings[0]["evidence"]["commit"], commit);
    assert!(findings[0]["fix"].is_null());
}

#[test]
fn an_untracked_file_that_cites_what_exists_is_clean() {
    let project = Sandbox::with(&[("src/a.rs", ""), ("src/b.rs", "")]);
    assert_eq!(project.write("CLAUDE.md", "See `src/a.rs` and `b.rs`.\n").reported(), NONE);
}

#[test]
fn every_way_of_citing_is_read() {
    for text in [
        "See `src/old/db.rs`.",
        "See src/old/db.rs, then go on.",
        "See `db.rs`.",
        "See `old/db.rs:1`.",
        "See `./src/old/db.rs::open`.",
        "| What | Where |\n|---|---|\n| SQL | `src/old/db.rs` |",
        "```sh\ncd src && cat old/db.rs  # read it\n```",
        "```\napp (root)\n└── src/\n    ├── main.rs\n    └── old/\n```",
        "```\nsrc/\n  main.rs\n  old/\n```",
        "Queries are in `src/old/*.rs`.",
        "\u{feff}# P\r\n\r\n* See `src\\old\\db.rs`\r\n",
        &log(&entry("2026-06-10", "db", "read `src/old/db.rs` first")),
    ] {
        let project = Sandbox::citing(text, &["src/old/db.rs", "src/main.rs"]);
        assert_eq!(project.reported(), NONE, "{text}");
        project.remove("src/old").commit();
        assert_eq!(project.found("missing-path").len(), 1, "{text}");
    }
}

#[test]
fn negations_examples_and_the_past_claim_nothing() {
    let text = "We removed `old.js`.\n\nNever create `src/utils.ts`.\n\nEdit `deploy.yml`.\n\n\
        Whatever happens, do not\nbring back `src/utils.ts`.\n\n~~See `src/utils.ts`.~~\n\n\
        Name helpers well, e.g. `src/utils.ts`.\n\n<!-- `src/utils.ts` -->\n\n\
        Never add:\n\n- `src/utils.ts`\n\n- 2026-01-02: split `src/utils.ts`\n\n\
        [`src/utils.ts`](https://example.com/x)\n\n## Changelog\n\n- Added `src/utils.ts`\n";
    let project =
        Sandbox::citing(text, &["old.js", "src/utils.ts", ".github/workflows/deploy.yml"]);
    project.remove("old.js").remove("src").commit();
    assert_eq!(project.reported(), NONE);
    project.run("check --fix").exits(0);
    assert_eq!(project.read("CLAUDE.md"), text);
}

#[test]
fn a_negation_ends_with_its_clause() {
    let project = Sandbox::citing("Do not guess; see `docs/a.md`.\n", &["docs/a.md"]);
    assert_eq!(project.remove("docs").errors(), ["docs/a.md"]);
}

#[test]
fn what_git_ignores_or_a_submodule_holds_is_never_a_fault() {
    let project =
        Sandbox::citing("See `out/app.js` and `lib/x/a.h`.\n", &["out/app.js", "lib/x/a.h"]);
    let commit = project.remove("out").remove("lib").write(".gitignore", "out/\n").commit();
    project.git(&format!("update-index --add --cacheinfo 160000,{commit},lib/x"));
    project.git("commit -qm submodule");
    assert_eq!(project.reported(), NONE);
}

#[test]
fn a_bare_name_needs_to_have_been_true_when_written() {
    let project = Sandbox::with(&[("a/state.json", "1"), ("a/b.rs", "2")]);
    project.remove("a").commit();
    project.write("CLAUDE.md", "The tool keeps `state.json`. See `a/b.rs`.\n").commit();
    assert_eq!(project.warnings(), ["a/b.rs"]);
}

#[test]
fn a_nested_file_speaks_of_its_own_directory() {
    let project = Sandbox::with(&[
        ("ui/CLAUDE.md", "See `api.ts`.\n"),
        ("ui/lib/api.ts", "1"),
        ("server/api.ts", "2"),
    ]);
    assert_eq!(project.remove("ui/lib").warnings(), ["api.ts"]);
}

#[test]
fn a_line_past_the_end_is_reported() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "See `a.rs:2` and `a.rs:40`.\n"),
        ("a.rs", &"x\n".repeat(40)),
    ]);
    project.write("a.rs", "1\n2\n");
    project.run("check").exits(0).says("warning").says("line 40 of `a.rs`").omits("line 2 of");
}

#[test]
fn wrong_letter_case_is_reported() {
    let project =
        Sandbox::citing("See `docs/FAQ.md`. We use Node.js.\n", &["docs/faq.md", "node.js"]);
    assert_eq!(project.found("path-case"), ["docs/FAQ.md"]);
}

#[test]
fn a_path_that_never_existed_is_only_a_hint() {
    let project = Sandbox::citing(
        "Cases are in `tests/`. Routes: `/api/users`, `try/catch`.\n",
        &["test/a.rs"],
    );
    assert_eq!(project.found("missing-path"), NONE);
    assert_eq!(project.hinted("missing-path"), ["tests/"]);
    project.run("check --hints").exits(0).says("did you mean `test`?");
}

#[test]
fn any_markdown_file_can_be_named() {
    let project = Sandbox::with(&[("README.md", "See `src/a.rs`.\n"), ("src/a.rs", "")]);
    project.remove("src").run("check").exits(0);
    project.run("check README.md").exits(1).says("README.md:1:6");
    project.run("check nope.md").exits(2).says("no such file");
}

#[test]
fn two_words_with_a_slash_are_a_path_only_where_they_name_a_place() {
    let errors = |text: &str| {
        Sandbox::citing(text, &["docs/planning/a.md"]).remove("docs/planning").errors()
    };
    assert_eq!(errors("Label docs/planning, tests and cleanup as internal."), [""; 0]);
    assert_eq!(errors("Plans are in docs/planning."), ["docs/planning"]);
    assert_eq!(errors("Read the docs/planning folder."), ["docs/planning"]);
}

#[test]
fn a_line_that_has_the_new_path_too_tells_of_the_move() {
    let text = "`src/db.py` is now `lib/db.py`.\n\n`src/db.py` → `lib/db.py`\n\n\
        `lib/db.py` ersetzt `src/db.py`.\n\nSee `src/db.py`, or `db.py` for short.\n";
    let project = Sandbox::citing(text, &["src/db.py"]);
    project.rename("src/db.py", "lib/db.py").commit();
    let lines: Vec<_> =
        project.findings("missing-path").iter().map(|f| f["line"].clone()).collect();
    assert_eq!(lines, [7]);
}

#[test]
fn a_place_to_write_to_need_not_exist() {
    let text = "Write your plan to `docs/plan.md`.\n\nThe report is written to `docs/r.txt`.\n\nIt is written by `docs/a.md`.\n";
    let project = Sandbox::citing(text, &["docs/plan.md", "docs/r.txt", "docs/a.md"]);
    project.remove("docs").commit();
    assert_eq!(project.errors(), ["docs/a.md"]);
}

fn reported_without(path: &str, text: &str) -> Vec<String> {
    Sandbox::citing(text, &[path]).remove(path).reported()
}

#[test]
fn what_an_installer_fetches_is_no_path() {
    for command in ["npm i -g", "pnpm add -D", "uv add", "uv pip install", "uv tool install"] {
        assert_eq!(reported_without("chart.js", &format!("Run `{command} chart.js`.")), NONE);
    }
    assert_eq!(reported_without("acme/api", "Run `docker pull acme/api`."), NONE);
    for command in
        ["uv pip install -r ", "npm i ./", "git add ", "npm run add ", "cargo install --path "]
    {
        let found = reported_without("deps/dev.txt", &format!("Run `{command}deps/dev.txt`."));
        assert_eq!(found.len(), 1, "{command}");
    }
}

#[test]
fn a_place_for_passing_files_or_one_to_pass_over_need_not_exist() {
    for text in [
        "Store temporary scripts in `src/bin/a.sh`.",
        "The helper is downloaded to `src/bin/a.sh`.",
        "Ignore `src/bin/a.sh`.",
        "Ignore drafts unless asked: `tmp/`, `src/bin/a.sh`.",
    ] {
        assert_eq!(reported_without("src/bin/a.sh", text), NONE, "{text}");
    }
    for text in [
        "Store scripts in `src/bin/a.sh`.",
        "The temporary workaround is in `src/bin/a.sh`.",
        "Ignore rules are in `src/bin/a.sh`.",
        "Never deploy unless `src/bin/a.sh` passes.",
    ] {
        assert_eq!(reported_without("src/bin/a.sh", text), ["src/bin/a.sh"], "{text}");
    }
}

#[test]
fn a_move_before_a_deletion_is_not_called_the_deletion() {
    let project = Sandbox::citing("See `lib/db.rs` and `log.rs`.\n", &["lib/db.rs", "log.rs"]);
    let moved = project.rename("lib/db.rs", "src/db.rs").rename("log.rs", "src/log.rs").commit();
    let deleted = project.remove("src").commit();
    let findings = project.findings("missing-path");
    assert_eq!(findings[0]["evidence"]["commit"], moved);
    assert_eq!(findings[1]["evidence"]["commit"], deleted);
    project.run("check").says(&format!("then deleted in {deleted:.7}"));
}

#[test]
fn a_module_that_a_package_exports_is_no_directory() {
    let warnings = |exports: &str| {
        let project = Sandbox::citing("Import it from `auth/test`.\n", &["libs/auth/test/a.ts"]);
        let manifest = json!({"name": "auth", "exports": {exports: "./dist/a.js"}});
        project.write("libs/auth/package.json", manifest.to_string()).commit();
        project.remove("libs/auth/test").warnings()
    };
    assert_eq!(warnings("./test"), NONE);
    assert_eq!(warnings("./client"), ["auth/test"]);
}

#[test]
fn a_name_inside_an_ignored_directory_is_not_its_deleted_namesake() {
    let errors = |text: &str| {
        let project = Sandbox::citing(text, &["plan.json"]);
        project.write(".gitignore", "runs/\n").remove("plan.json").errors()
    };
    assert_eq!(errors("Each of `runs/<id>/` contains `log.txt` and `plan.json`.\n"), NONE);
    assert_eq!(errors("Logs are in `runs/`, and settings in `plan.json`.\n"), ["plan.json"]);
}

#[test]
fn a_section_can_say_where_its_paths_start() {
    let text = "## Core\n\nPaths below are relative to `packages/core/`.\n\n### Parts\n\n\
        See `src/a.ts` and `src/b.ts`.\n\n## Other\n\nSee `src/c.ts`.\n";
    let project = Sandbox::citing(text, &["src/a.ts", "src/b.ts", "src/c.ts"]);
    project.rename("src", "packages/core/src").commit();
    assert_eq!(project.errors(), ["src/c.ts"]);
    project.remove("packages/core/src/b.ts").commit();
    assert_eq!(project.errors(), ["src/b.ts", "src/c.ts"]);
}
