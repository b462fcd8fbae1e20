//! Commands beyond a name in `package.json` or a Makefile.

use crate::support::*;

fn running(script: &str, files: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::with(files);
    project.write("CLAUDE.md", format!("```sh\n{script}\n```\n")).commit();
    project
}

#[test]
fn a_closed_set_speaks_against_a_name_that_it_lacks() {
    let pyproject = "[project.optional-dependencies]\na_b = []\n[dependency-groups]\ndev = []\n";
    let taskfile = "x: &x {}\ntasks:\n  a: *x\n  b: {aliases: [c]}\nincludes: {db: ./db}\n";
    let pom = "<project><modules><module>core</module></modules></project>";
    let angular = r#"{"projects": {"a": {"architect": {"build": {}}}}}"#;
    let compose = "services:\n  db: {}\n";
    for (file, text, fine, dead) in [
        ("Taskfile.yml", taskfile, "task a; task c; task db:up; task -g e", "task e"),
        ("mise.toml", "[tasks.a]\nalias = 'b'\n", "mise run a; mise run b", "mise run c"),
        ("deno.jsonc", "// a\n{\"tasks\": {\"a\": \"b\",}}", "deno task a", "deno task c"),
        ("angular.json", angular, "ng build; ng generate c", "ng lint"),
        (
            "composer.json",
            r#"{"scripts": {"a": ["b"]}}"#,
            "composer a; composer c",
            "composer run c",
        ),
        ("pom.xml", pom, "mvn -pl core -Pci test", "mvn -pl web"),
        ("compose.yaml", compose, "docker compose exec db psql", "docker compose up -d web"),
        ("a.yml", compose, "docker compose -f a.yml logs -f db", "docker compose -f a.yml up web"),
        ("pyproject.toml", pyproject, "pip install '.[a-b]'; uv run c", "uv sync --extra dev"),
        ("pyproject.toml", pyproject, "uv sync --group dev", "poetry install --with docs"),
        ("package.json", r#"{"packageManager": "pnpm@9"}"#, "pnpm i; npm i -g a", "npm ci"),
    ] {
        assert_eq!(running(&format!("{fine}\n{dead}"), &[(file, text)]).errors(), [dead]);
    }
}

#[test]
fn an_open_set_speaks_only_of_what_it_lost() {
    let pom = "<project><profiles><profile><id>ci</id></profile></profiles></project>";
    let rakefile = "namespace :shop do\n  task seed: :environment do\n  end\nend\n";
    let (script, aliases) =
        ("[project.scripts]\nseed = 'a:b'\n", "defp aliases do\n[\n\"a.b\": []\n]\nend");
    // Where the manifest is a program, reading it may miss the task.
    for (file, before, after, lost, foreign, severity) in [
        ("build.gradle", "task smoke {}", "", "gradle smoke", "gradle shadowJar", "warning"),
        ("Rakefile", rakefile, "", "rake shop:seed", "rake routes", "warning"),
        ("mix.exs", aliases, "", "mix a.b", "mix credo", "warning"),
        ("a.py", "def test_a(): 1", "", "pytest a.py::test_a", "pytest a.py::test_b", "warning"),
        ("pom.xml", pom, "<project/>", "mvn -Pci", "mvn -Prelease", "error"),
        ("pyproject.toml", script, "[project]\n", "uv run seed", "uv run ruff", "error"),
    ] {
        let project = running(&format!("{lost}\n{foreign}"), &[(file, before)]);
        assert_eq!(project.reported(), NONE);
        project.write(file, after).commit();
        assert_eq!(project.reported(), [lost]);
        assert_eq!(project.findings("dead-command")[0]["severity"], severity, "{lost}");
    }
}

#[test]
fn an_extension_that_is_not_read_opens_a_set() {
    let merges = r#"{"extra": {"merge-plugin": {}}}"#;
    for (manifest, extension, command) in [
        (
            ("compose.yaml", "services:\n  a: {}"),
            (".env", "COMPOSE_FILE=b.yml"),
            "docker compose up db",
        ),
        (("composer.json", "{}"), ("composer.json", merges), "composer run seed"),
        (("package.json", "{}"), ("web/package.yaml", "scripts: {}"), "pnpm run seed"),
    ] {
        let project = running(command, &[manifest]);
        assert_eq!(project.errors(), [command]);
        project.write_all(&[extension]).commit();
        assert_eq!(project.reported(), NONE, "{command}");
        assert_eq!(project.hinted("dead-command"), [command]);
    }
}

#[test]
fn what_the_real_tool_accepts_is_not_reported() {
    let pom = "<project><modules><module>web</module></modules></project>";
    let package = r#"{"scripts": {"build": "x"}}"#;
    for (command, files) in [
        ("cd web && deno task build", [("deno.json", "{}"), ("web/package.json", package)]),
        ("task run:api", [("Taskfile.yml", "tasks:\n  go:*: {aliases: ['run:*']}"), ("a", "")]),
        ("mvn -pl -web validate", [("pom.xml", pom), ("a", "")]),
    ] {
        assert_eq!(running(command, &files).hinted("dead-command"), NONE, "{command}");
    }
    let project = running("mise run build", &[("mise.toml", "[tasks.build]\nrun = 'x'")]);
    assert_eq!(project.remove("mise.toml").errors(), ["mise run build"]);
    assert_eq!(project.write("mise-tasks/build", "#!/bin/sh").hinted("dead-command"), NONE);
}

#[test]
fn a_choice_of_package_managers_is_no_fault() {
    let files = [("package.json", r#"{"packageManager": "pnpm@9"}"#)];
    assert_eq!(running("pnpm install\n# or\nnpm install", &files).reported(), NONE);
}

#[test]
fn an_input_must_exist_unless_it_is_made_or_is_the_readers() {
    let script = "cp .env.example .env\ncp a.txt b.txt\npip install -r dev.txt\n\
        pip freeze > all.txt\npip install -r all.txt\nserve --config site.yml\n\
        cd elsewhere && cp b.example b";
    assert_eq!(running(script, &[]).errors(), [".env.example", "dev.txt"]);
}

#[test]
fn a_recipe_fails_without_a_file_that_was_removed() {
    let makefile = "up:\n\t@echo\n\t@docker compose -f a.yml up\ndown:\n\t-sh b.sh\n\
        \tsh b.sh || true\n\tsh never.sh\n";
    let files = [("Makefile", makefile), ("a.yml", "a"), ("b.sh", "b")];
    let project = running("make up\nmake down", &files);
    project.remove("a.yml").remove("b.sh").commit();
    assert_eq!(project.warnings(), ["make up"]);
}

#[test]
fn a_script_that_only_names_its_successor_is_dead() {
    let package =
        r#"{"scripts": {"a": "echo Removed, use c", "b": "echo Deprecated, use c && c"}}"#;
    assert_eq!(
        running("npm run a\nnpm run b", &[("package.json", package)]).hinted("dead-command"),
        ["npm run a"]
    );
}

#[test]
fn a_script_may_have_gone_before_the_line_came() {
    let project = running("", &[("package.json", r#"{"scripts": {"lint": "a", "tsc": "tsc"}}"#)]);
    project.write("package.json", "{}").commit();
    project.write("CLAUDE.md", "Run `pnpm lint`, `pnpm tsc` and `pnpm other`.").commit();
    assert_eq!(project.errors(), ["pnpm lint"]);
}

#[test]
fn the_projects_own_program_loses_a_subcommand_or_a_flag() {
    let cli = "p.command('reindex');\np.command('sync').option('--dry-run').option('--fast');";
    let files = [("package.json", r#"{"bin": {"shop": "cli.js"}}"#), ("cli.js", cli)];
    let project =
        running("shop reindex\nshop sync --fast\nshop never --dry-run\nother reindex", &files);
    project.write("cli.js", "p.command('sync').flags({dryRun})").commit();
    assert_eq!(project.warnings(), ["shop reindex", "shop sync --fast"]);
}

#[test]
fn playwright_needs_its_directory_of_tests() {
    let files = [("playwright.config.js", "{\n  testDir: './e2e',\n}"), ("e2e/a.js", "a")];
    let project = running("npx playwright test\nnpx playwright test -c other", &files);
    assert_eq!(project.reported(), NONE);
    project.git("rm -r e2e");
    assert_eq!(project.warnings(), ["playwright test"]);
}

#[test]
fn a_notice_may_be_printed_by_node() {
    let package = r#"{"scripts": {"a": "node -e \"console.warn('Removed. Use \\\"b\\\".')\""}}"#;
    assert_eq!(
        running("npm run a", &[("package.json", package)]).hinted("dead-command"),
        ["npm run a"]
    );
}

#[test]
fn coverage_needs_its_provider() {
    let package = r#"{"scripts": {"cover": "vitest run --coverage", "unit": "vitest run"}}"#;
    let project = running("npm run cover\nnpm run unit", &[("package.json", package)]);
    assert_eq!(project.hinted("dead-command"), ["npm run cover"]);
    project
        .write("web/package.json", r#"{"devDependencies": {"@vitest/coverage-v8": "3"}}"#)
        .commit();
    assert!(project.hinted("dead-command").is_empty());
}

#[test]
fn a_shipped_plugins_commands_are_for_another_project() {
    let skill = "---\ndescription: Lint\n---\nRun `npm run lint`.\n";
    let project = Sandbox::with(&[
        ("package.json", r#"{"scripts": {"lint": "eslint"}}"#),
        ("plugin/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
        ("plugin/skills/lint/SKILL.md", skill),
        (".claude/skills/lint/SKILL.md", skill),
    ]);
    project.write("package.json", r#"{"scripts": {}}"#).commit();
    let files = project.findings("dead-command").into_iter().map(|it| it["file"].clone());
    assert_eq!(Vec::from_iter(files), [".claude/skills/lint/SKILL.md"]);
}
