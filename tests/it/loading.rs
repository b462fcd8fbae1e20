use serde_json::json;

use crate::support::*;

const RULE: &str = ".claude/rules/api.md";

fn fixed(project: &Sandbox, file: &str) -> String {
    project.run("check --fix");
    project.read(file)
}

#[test]
fn an_import_whose_file_loads_all_the_same_is_a_hint() {
    let project = Sandbox::citing("Background: @a.md, @b.md\n", &["a.md", "b.md"]);
    project.write(".claude/rules/edits.md", "Edit in small steps.\n");
    project.write(".claude/rules/style.md", "More in @.claude/rules/edits.md\n");
    assert_eq!(project.reported(), NONE);
    assert_eq!(project.hinted("dead-import"), ["a.md,", ".claude/rules/edits.md"]);
    project.write(".claude/rules/edits.md", "---\npaths: a.md\n---\nEdit in small steps.\n");
    assert_eq!(project.errors(), [".claude/rules/edits.md"]);
}

#[test]
fn punctuation_on_an_import_is_separated() {
    for tail in ["'s", "。"] {
        let project = Sandbox::citing(
            &format!("Steps are in @docs/flow.md{tail} read them.\n"),
            &["docs/flow.md"],
        );
        assert_eq!(project.findings("dead-import")[0]["severity"], "error");
        assert_eq!(
            fixed(&project, "CLAUDE.md"),
            format!("Steps are in @docs/flow.md {tail} read them.\n")
        );
        assert_eq!(project.found("dead-import"), NONE);
    }
}

#[test]
fn an_import_from_the_wrong_directory_or_to_a_moved_file_is_mended() {
    let project = Sandbox::with(&[
        (".claude/CLAUDE.md", "@docs/a.md\n@../old.md#top\n"),
        ("docs/a.md", "A"),
        ("old.md", "Old"),
    ]);
    project.rename("old.md", "docs/new name.md").commit();
    assert_eq!(project.errors(), ["docs/a.md", "../old.md#top"]);
    assert_eq!(fixed(&project, ".claude/CLAUDE.md"), "@../docs/a.md\n@../docs/new\\ name.md#top\n");
}

#[test]
fn imports_that_cannot_load_are_errors() {
    let project = Sandbox::citing(
        "@1.md\n\nSee @docs/none.md for more.\n\n@style.mdc\n",
        &["5.md", "style.mdc"],
    );
    (1..5).for_each(|n| _ = project.write(&format!("{n}.md"), format!("@{}.md\n", n + 1)));
    assert_eq!(project.found("dead-import"), ["5.md", "docs/none.md", "style.mdc"]);
}

#[test]
fn other_at_signs_are_not_dead_imports() {
    let text = "Ask @octo, use @types/node and @Test.\n\nSee @docs/a.md.\n\n`@gone.md` and me@x.md\n\n@~/mine.md @local.md @docs\n\nFor example @some.md\n";
    let project = Sandbox::citing(text, &["docs/a.md"]);
    assert_eq!(project.write(".gitignore", "local.md\n").found("dead-import"), NONE);
}

#[test]
fn a_misnamed_file_is_renamed() {
    for (wrong, right) in [
        (".claude.local.md", "CLAUDE.local.md"),
        (".claude/CLAUDE.local.md", "CLAUDE.local.md"),
        (".claude.md", "CLAUDE.md"),
    ] {
        let project = Sandbox::with(&[(wrong, "Use tabs.\n")]);
        assert_eq!(project.findings("never-loads")[0]["fix"]["replacement"], right);
        assert!(fixed(&project, right) == "Use tabs.\n" && !project.has(wrong));
    }
}

#[test]
fn a_rename_overwrites_nothing_and_exposes_nothing() {
    let project = Sandbox::with(&[(".gitignore", ".claude.local.md\n")]);
    project.write(".claude.local.md", "Mine.\n").run("check --fix").exits(0);
    assert_eq!(project.git("status --porcelain"), "M .gitignore");
    project.write(".claude.local.md", "More.\n").run("check --fix").exits(1).says("move its text");
    assert_eq!(project.read("CLAUDE.local.md"), "Mine.\n");
}

#[test]
fn a_file_past_the_clients_limit_never_loads() {
    let project = Sandbox::plain();
    project.write("CLAUDE.md", "x".repeat((4 << 20) + 1));
    assert_eq!(project.found("never-loads"), ["CLAUDE.md"]);
}

#[test]
fn a_hidden_agents_file_is_reported_unless_that_is_intended() {
    let hidden = |name: &str, text: &str, agents: &str| {
        Sandbox::with(&[(name, text), ("AGENTS.md", agents)]).found("never-loads").len()
    };
    assert_eq!(hidden("CLAUDE.md", "Use tabs.\n", "Run the tests.\n"), 1);
    assert_eq!(hidden("CLAUDE.local.md", "Use tabs.\n", "Run the tests.\n"), 1);
    assert_eq!(hidden("CLAUDE.md", "@AGENTS.md\n", "Run the tests.\n"), 0);
    assert_eq!(hidden("CLAUDE.md", "Read AGENTS.md first.\n", "Run the tests.\n"), 0);
    assert_eq!(hidden("CLAUDE.md", "Use tabs.\n", "See CLAUDE.md.\n"), 0);
    assert_eq!(hidden("CLAUDE.md", "# C\nUse tabs.\n", "# A\r\nUse tabs.\r\n"), 0);
}

#[test]
fn pages_imports_and_samples_are_not_misnamed_files() {
    let files =
        ["docs/claude.md", "docs/agents.md", ".claude.local.md", "tests/fixtures/.claude.local.md"];
    assert_eq!(Sandbox::citing("@.claude.local.md\n", &files).found("never-loads"), NONE);
}

fn with_rule(front: &str) -> Sandbox {
    Sandbox::with(&[(RULE, &format!("{front}Rule.\n")), ("src/a.rs", ""), (".gitignore", "gen/\n")])
}

#[test]
fn a_rule_that_loads_always_by_accident_is_scoped() {
    let right = "---\npaths:\n  - \"**/*.rs\"\n---\n";
    for front in [
        right.replace("paths", "globs"),
        right.replace('"', ""),
        format!("\n{right}"),
        right.replace(' ', "\u{a0}"),
    ] {
        let project = with_rule(&front);
        assert_eq!(project.found("unscoped-rule").len(), 1, "{front}");
        assert_eq!(project.run("context --json").json()["launch"][0]["file"], RULE);
        assert_eq!(fixed(&project, RULE), format!("{right}Rule.\n"));
    }
    for front in [
        "",
        right,
        "---\ndescription: x\n---\n",
        "---\nglobs: src\nalwaysApply: true\n---\n",
        "---\npaths: \"**\"\n---\n",
    ] {
        assert_eq!(with_rule(front).found("unscoped-rule"), NONE, "{front}");
    }
}

#[test]
fn a_rule_that_matches_nothing_is_dead() {
    let scoped = |globs: &str| with_rule(&format!("---\npaths: {globs}\n---\n"));
    assert_eq!(scoped("[\"api/**\"]").found("dead-rule"), ["api/**"]);
    assert!(fixed(&scoped("./src/**/*.rs"), RULE).contains("paths: src/**/*.rs\n"));
    for globs in ["src/**", "\"*.{RS,ts}\"", "api/**, src", "gen/**/*.ts"] {
        assert_eq!(scoped(globs).found("dead-rule"), NONE, "{globs}");
    }
}

#[test]
fn a_section_appended_three_times_is_one_finding() {
    let once = "# P\n\nText.\n\n# Sandbox\nNo network.\n";
    let project = Sandbox::citing(
        &format!("{once}\n# Sandbox\nNo network.\n\n# Sandbox\nNo network.\n"),
        &[],
    );
    assert_eq!(project.found("duplicate-text").len(), 1);
    project.run("check").says("3 times").says("suggestion: delete it");
}

#[test]
fn text_is_a_duplicate_only_where_it_adds_nothing() {
    let line = "- Run the whole suite before you push.\n";
    let count = |text: String| Sandbox::citing(&text, &[]).found("duplicate-text").len();
    assert_eq!(count(format!("{line}- Other.\n{line}")), 1);
    assert_eq!(count(format!("## Web\n### Tests\n{line}## Api\n### Tests\n{line}")), 0);
    assert_eq!(count("1. Run the whole suite.\n2. Fix.\n3. Run the whole suite.\n".to_owned()), 0);
    assert_eq!(
        Sandbox::with(&[("CLAUDE.md", line), (RULE, line)]).found("duplicate-text"),
        ["CLAUDE.md"]
    );
    assert_eq!(
        Sandbox::with(&[("CLAUDE.md", line), ("AGENTS.md", line)]).found("duplicate-text"),
        NONE
    );
}

#[test]
fn the_launch_total_has_a_budget() {
    let project = Sandbox::with(&[("CLAUDE.md", &"a".repeat(900)), (RULE, &"b".repeat(800))]);
    assert_eq!(project.found("file-size"), NONE);
    project.configure(json!({"file_warn_kb": 1, "file_recommend_kb": 1.5}));
    assert_eq!(project.found("file-size"), ["launch total"]);
}

#[test]
fn a_field_that_recurs_in_a_list_of_records_is_no_duplicate() {
    let record =
        |name: &str| format!("- Tool: `mcp__some_server__spawn_an_agent`\n- Name: {name}\n");
    assert_eq!(
        Sandbox::citing(&(record("a") + &record("b")), &[]).found("duplicate-text"),
        [""; 0]
    );
}
