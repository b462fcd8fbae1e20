//! Skills, subagents, links and text that the agent does not load.

use crate::support::*;

const SKILL: &str = "---\nname: bake\ndescription: Bakes\n---\nKnead.\n";

fn skills(files: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::citing("Hello.\n", &[]);
    files
        .iter()
        .for_each(|(name, text)| _ = project.write(&format!(".claude/skills/{name}"), text));
    project
}

fn subagent(name: &str, text: &str) -> Sandbox {
    Sandbox::with(&[("CLAUDE.md", "Hello.\n"), (&format!(".claude/agents/{name}"), text)])
}

#[test]
fn a_skill_out_of_place_is_told_where_it_belongs() {
    for name in ["bake.md", "SKILL.md", "bake/bake.md", "bake/SKILLS.md", "food/bake/SKILL.md"] {
        let project = skills(&[(name, SKILL)]);
        assert_eq!(project.found("misplaced-skill"), [format!(".claude/skills/{name}")]);
        project.run("check --fix").exits(1).says("`.claude/skills/bake/SKILL.md`");
        assert_eq!(project.read(&format!(".claude/skills/{name}")), SKILL);
    }
}

#[test]
fn a_plain_document_among_skills_is_a_hint_until_it_is_called_for() {
    let project = skills(&[("bake.md", "# Baking\n")]);
    assert_eq!(project.found("misplaced-skill"), NONE);
    assert_eq!(project.hinted("misplaced-skill").len(), 1);
    project.write("CLAUDE.md", "Use the `bake` skill.\n");
    assert_eq!(project.found("misplaced-skill").len(), 1);
}

#[test]
fn helpers_copies_and_plugins_are_not_misplaced_skills() {
    let layouts: [&[(&str, &str)]; 6] = [
        &[("README.md", SKILL), ("skill-template.md", SKILL), ("_shared/a/SKILL.md", SKILL)],
        &[("a/SKILL.md", SKILL), ("a/a.md", SKILL), ("a/b/SKILL.md", SKILL)],
        &[("bake/SKILL.md", SKILL), ("bake.md", SKILL), ("food/bake/SKILL.md", SKILL)],
        &[("p/.claude-plugin/plugin.json", "{}"), ("p/skills/bake/SKILL.md", SKILL)],
        &[("archive/bake/SKILL.md", SKILL), ("bake/SKILL.md.off", SKILL)],
        &[("a/SKILL.md", "Follow `../bake.md`.\n"), ("bake.md", SKILL)],
    ];
    for layout in layouts {
        assert_eq!(skills(layout).hinted("misplaced-skill"), NONE, "{layout:?}");
    }
    let project = skills(&[("food/bake/SKILL.md", SKILL)]);
    project.write("CLAUDE.md", "Read `.claude/skills/food/bake/SKILL.md` first.\n");
    assert_eq!(project.hinted("misplaced-skill"), NONE);
}

#[test]
fn a_subagent_is_told_what_it_lacks() {
    for (text, cure) in [
        ("---\ndescription: Reads\n---\nx", "add `name: reader`"),
        ("---\nname: reader\n---\nx", "needs a `description`"),
        ("You are a careful reader.\n", "no frontmatter"),
        ("\n---\nname: reader\ndescription: Reads\n---\nx", "only on the first line"),
        ("---\nname: reader\ndescription: Reads\n", "never closed"),
        ("---\nname: reader\ndescription: Reads\n\n<example>\nuser: a\n---\n", "not valid YAML"),
    ] {
        subagent("reader.md", text).run("check").exits(1).says("broken-subagent").says(cure);
    }
}

#[test]
fn working_subagents_and_their_notes_are_left_alone() {
    for (name, text) in [
        ("a.md", "---\nname: a\ndescription: Use: when asked\n---\nx"),
        ("README.md", "You are welcome to add one.\n"),
        ("agent-template.md", "---\nname:\n---\n"),
        ("checklist.md", "# Checklist\n\n- Test.\n"),
        ("reader/notes.md", "You are to check these.\n"),
    ] {
        assert_eq!(subagent(name, text).found("broken-subagent"), NONE, "{name}");
    }
    let project = subagent("reader.md", "You are a reader.\n");
    project.write("CLAUDE.md", "Take on the role in `.claude/agents/reader.md`.\n");
    assert_eq!(project.found("broken-subagent"), NONE);
    let plugin = [(".claude-plugin/plugin.json", "{}"), ("agents/a.md", "You are a reader.\n")];
    assert_eq!(Sandbox::with(&plugin).found("broken-subagent"), NONE);
}

#[cfg(unix)]
#[test]
fn a_link_checked_out_as_text_is_never_edited() {
    let project = Sandbox::with(&[("AGENTS.md", "Use tabs.\n")]);
    project.link("CLAUDE.md", "AGENTS.md").commit();
    assert_eq!(project.found("text-symlink"), NONE);
    project.remove("CLAUDE.md").git("-c core.symlinks=false checkout CLAUDE.md");
    project.run("check --fix").exits(1).says("core.symlinks").omits("@AGENTS.md");
    assert_eq!(project.read("CLAUDE.md"), "AGENTS.md");
}

#[test]
fn a_link_committed_as_text_is_reported() {
    let project = Sandbox::with(&[
        ("AGENTS.md", "Use tabs.\n"),
        ("CLAUDE.md", "AGENTS.md"),
        (".agents/skills/bake/SKILL.md", SKILL),
        (".claude/skills", "../.agents/skills"),
    ]);
    assert_eq!(project.found("text-symlink"), ["AGENTS.md", "../.agents/skills"]);
    project.remove(".claude/skills").run("check").says("write `@AGENTS.md`");
    for text in ["@AGENTS.md", "See AGENTS.md", "TODO.md", "."] {
        assert_eq!(project.write("CLAUDE.md", text).found("text-symlink"), NONE, "{text}");
    }
}

#[test]
fn a_fence_is_reported_where_it_swallows_an_import() {
    let found = |text: &str| Sandbox::citing(text, &["a.md"]).found("open-fence");
    for text in [
        "```sh\nls\n\n@a.md\n",
        "```md\n```sh\nls\n```\n```\n\n@a.md\n",
        "```sh\nls\n\n@a.md\n\n```sh\npwd\n```\n",
    ] {
        assert_eq!(found(text), ["@a.md"], "{text}");
    }
    for text in [
        "```sh\nls\n```\n\n@a.md\n",
        "```\n@a.md\n```\n",
        "```md\n@a.md\n",
        "```md\n@a.md\n\n```sh\nls\n```\n",
        "```java\n@Test\n",
        "@a.md\n\n```sh\nls\n\n@a.md\n",
        "Text.\n\n    @a.md\n",
    ] {
        assert_eq!(found(text), NONE, "{text}");
    }
}

#[test]
fn an_import_of_a_type_that_the_client_ignores_is_dead() {
    let files = ["db.prisma", "a.rs", "Makefile", "logo.png", "app.d/x", "main.zig"];
    let found = |text: &str| Sandbox::citing(text, &files).found("dead-import");
    assert_eq!(found("@db.prisma\n"), ["db.prisma"]);
    assert_eq!(found("@a.rs @Makefile @logo.png @app.d @main.zig:12 `@db.prisma`\n"), NONE);
}

#[test]
fn tabs_and_repeated_keys_still_scope_a_rule() {
    for front in ["paths:\n\t- \"src/**\"", "paths:\n  - lib\npaths:\n  - src"] {
        let rule = format!("---\n{front}\n---\nRule.\n");
        let project = Sandbox::with(&[(".claude/rules/a.md", &rule), ("src/a.rs", "")]);
        assert_eq!([project.found("unscoped-rule"), project.found("dead-rule")], [NONE, NONE]);
    }
}

#[test]
fn memory_is_reported_at_the_line_where_it_is_cut() {
    let project = Sandbox::citing("Hello.\n", &[]);
    let file = project.memory_file();
    assert_eq!(project.write(&file, "- note\n".repeat(200)).found("truncated-memory"), NONE);
    let text = "- note\n".repeat(205);
    let found = project.write(&file, &text).worktree("other").findings("truncated-memory");
    assert!(found[0]["line"] == 201 && found[0]["severity"] == "warning", "{found:?}");
    project.run("check --fix").exits(0);
    assert_eq!(project.read(&file), text);
    assert_eq!(project.var("SKILL_CLIENT", "codex").found("truncated-memory"), NONE);
    project.write("~/.claude/settings.json", r#"{"autoMemoryEnabled": false}"#);
    assert_eq!(project.found("truncated-memory"), NONE);
}

#[test]
fn codex_has_one_budget_for_all_its_files() {
    let kilobytes = |count| ("x".repeat(1023) + "\n").repeat(count);
    let project = Sandbox::with(&[("AGENTS.md", &kilobytes(30)), ("api/AGENTS.md", &kilobytes(5))]);
    assert_eq!(project.at("api").found("truncated-launch"), NONE);
    let codex = project.var("SKILL_CLIENT", "codex");
    assert_eq!(codex.found("truncated-launch"), NONE);
    let found = codex.at("api").findings("truncated-launch");
    assert!(found[0]["file"] == "api/AGENTS.md" && found[0]["line"] == 3, "{found:?}");
    project.write("~/.codex/config.toml", "project_doc_max_bytes = 1024\n");
    codex.at("api").run("check").says("all of `api/AGENTS.md`");
    project.write(".codex/config.toml", "project_doc_max_bytes = 65536\n");
    assert_eq!(codex.at("api").found("truncated-launch"), NONE);
}
