use crate::support::*;

#[test]
fn an_undefined_recipe_is_reported_with_those_that_exist() {
    let justfile = "alias f := fmt\nset shell := [\"sh\"]\nfmt:\n  touch ran\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", "```sh\njust f\njust fmt-web  # format\n```\n"),
        ("justfile", justfile),
    ]);
    let findings = project.findings("dead-command");
    assert_eq!(texts(&findings), ["just fmt-web"]);
    assert!(findings[0]["line"] == 3 && findings[0]["fix"].is_null());
    project.run("check --fix").exits(1).says("exists: `fmt`");
    assert!(!project.has("ran"));
}

#[test]
fn scripts_follow_directories_and_workspace_flags() {
    let text = "`npm run dev`, `cd ui && npm run check`, `pnpm --filter ui check`, `npm run check`, `pnpm i`,\n\
        `pnpm vitest`, `bun test`, `npm run <name>`, `npm run x --if-present`.\n\n\
        `yarn run db:seed`, `cd ui && npm run dev`, `pnpm --filter @app/ui run lint`\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", text),
        ("package.json", r#"{"scripts": {"dev": "a"}}"#),
        ("ui/package.json", r#"{"name": "@app/ui", "scripts": {"check": "b"}}"#),
    ]);
    assert_eq!(
        project.errors(),
        ["yarn run db:seed", "npm run dev", "pnpm --filter @app/ui run lint"]
    );
}

#[test]
fn a_renamed_script_is_named_with_its_commit() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Run `pnpm seed`.\n"),
        ("package.json", r#"{"scripts": {"seed": "a"}}"#),
    ]);
    project.commit();
    let commit = project.write("package.json", r#"{"scripts": {"db": "a"}}"#).commit();
    project.commit();
    project.run("check").exits(1).says(&format!("renamed to `db` in {commit:.7}"));
}

#[test]
fn make_follows_includes_variables_and_patterns() {
    let text = "`make lint docs`, `make test-unit V=1`, `make -j 4 app`, `make -C go vet`, `make sure it runs`, `make dev`\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", text),
        (
            "Makefile",
            "NAME := app\ninclude mk/a.mk\n-include local.mk\nlint $(NAME): x\n\techo dev:\ntest-%:\n",
        ),
        ("mk/a.mk", "docs:\n"),
        ("go/Makefile", "vet:\n"),
    ]);
    assert_eq!(project.errors(), ["make dev"]);
    assert_eq!(project.write("mk/a.mk", "$(eval $(call rules))\n").reported(), NONE);
}

#[test]
fn cargo_packages_binaries_and_aliases_are_checked() {
    let text = "`cargo test -p app`, `cargo run --bin tool`, `cargo nextest run`, `cargo run -- -p x`,\n\
        `cargo test -p gone`, `cargo run --bin lost`, `cargo xt`\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", text),
        ("Cargo.toml", "[package]\nname = \"app\"\n"),
        ("src/bin/tool.rs", ""),
        (".cargo/config.toml", "[alias]\nxt = \"run -p xtask --\"\n"),
    ]);
    assert_eq!(project.errors(), ["cargo test -p gone", "cargo run --bin lost", "cargo xt"]);
}

#[test]
fn scripts_run_by_path_have_to_exist() {
    let project = Sandbox::citing(
        "```sh\n./bin/a.sh\nbash bin/b.sh\n./bin/c.sh\n./other.sh\n```\n",
        &["bin/a.sh", "bin/b.sh"],
    );
    assert_eq!(project.remove("bin/b.sh").found("dead-command"), ["bin/b.sh", "./bin/c.sh"]);
}

#[test]
fn without_a_readable_manifest_nothing_is_judged() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "`npm run a`, `make b`, `just c`\n"), ("package.json", "{")]);
    assert_eq!(project.reported(), NONE);
}

#[test]
fn a_manifest_that_does_not_parse_is_named_as_skipped() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Run `npm run gone`, on React 18.2.\n"),
        ("package.json", r#"{"scripts": {"dev": "a",}}"#),
        ("tests/broken/package.json", "{"),
    ]);
    let report = project.report("");
    let skipped = report["skipped"].as_array().unwrap().iter();
    let named = skipped.filter(|skip| skip["reason"].as_str().unwrap().contains("does not parse"));
    let checks: Vec<_> = named.map(|skip| skip["check"].as_str().unwrap()).collect();
    assert_eq!(checks, ["dead-command", "version-mismatch"]);
    project.run("check").exits(0).says("`package.json` does not parse (trailing comma");
    project.write("package.json", "{}").run("check").omits("does not parse");
}

#[test]
fn placeholders_dependencies_and_other_projects_are_no_dead_commands() {
    let text = "`cargo test -p my-crate`, `pnpm run script-name`, `cargo doc -p hyper`, `cargo test -p gone`.\n\n\
        Generated projects are started with `npm run serve`. Inside the container, run `npm run up`.\n\n\
        The site (../site) has `npm run docs`.\n\n```sh\nssh prod\nnpm run restart\n```\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", text),
        ("package.json", "{}"),
        ("Cargo.toml", "[package]\nname = \"a\"\n[dependencies]\nhyper = \"1\"\n"),
    ]);
    assert_eq!(project.errors(), ["cargo test -p gone"]);
}

#[test]
fn a_workspace_member_that_is_gone_is_named_with_its_commit() {
    let text = "`pnpm --filter web dev`, `yarn workspace @app/api dev`, `pnpm -F cli dev`,\n\
        `pnpm -F docs dev`, `pnpm -F never dev`, `pnpm -F './apps/*' dev`\n";
    let member = |name: &str| format!(r#"{{"name": "@app/{name}", "scripts": {{"dev": "a"}}}}"#);
    let project = Sandbox::with(&[("package.json", &member("root"))]);
    for name in ["web", "api", "cli", "docs"] {
        project.write(&format!("apps/{name}/package.json"), member(name));
    }
    project.write("CLAUDE.md", text).commit();
    project.remove("apps/web").write("apps/api/package.json", member("server"));
    project.remove("apps/cli").write("tools/cli/package.json", member("cli"));
    let commit = project.write("apps/docs/package.json", "{,}").commit();
    assert_eq!(project.errors(), ["pnpm --filter web dev", "yarn workspace @app/api dev"]);
    let run = project.run("check").says(&format!("`web` was removed in {commit:.7}"));
    run.says("`@app/api` was renamed to `@app/server`");
}

#[test]
fn a_script_that_moved_is_fine_where_the_text_sends_the_reader_after_it() {
    let warnings = |lead_in: &str| {
        let (text, manifest) = ("```sh\nnpm run seed\n```\n", r#"{"scripts": {"seed": "a"}}"#);
        let project = Sandbox::with(&[("CLAUDE.md", text), ("package.json", manifest)]);
        project.write("package.json", "{}").write("apps/db/package.json", manifest);
        project.write("CLAUDE.md", format!("{lead_in}\n\n{text}")).warnings()
    };
    assert_eq!(warnings("Run this from `apps/db/`:"), NONE);
    assert_eq!(warnings("Run this:"), ["npm run seed"]);
}
