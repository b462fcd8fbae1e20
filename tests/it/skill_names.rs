use crate::support::*;

const TEXT: &str = "Use the `draw` skill, then the `tester` agent, `/git:ship` and `mcp__db__query`.\n\n\
    The `brainstorming` skill and `/review` come from elsewhere.\n";

fn project() -> Sandbox {
    Sandbox::with(&[
        ("CLAUDE.md", TEXT),
        (".claude/skills/draw/SKILL.md", "---\ndescription: Draws\n---\nDraw."),
        (".claude/agents/tester.md", "---\nname: tester\ndescription: Tests\n---\nTest."),
        (".claude/commands/git/ship.md", "Ship."),
        (".claude/commands/review.md", "Review."),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#),
    ])
}

#[test]
fn only_a_name_that_the_project_had_and_lost_is_a_fault() {
    let project = project();
    assert_eq!(project.found("missing-skill"), NONE);
    let commit = project.remove(".claude").remove(".mcp.json").commit();
    let findings = project.findings("missing-skill");
    assert_eq!(texts(&findings), ["draw", "tester", "/git:ship", "db"]);
    assert!(findings.iter().all(|finding| finding["evidence"]["commit"] == commit));
}

#[test]
fn a_renamed_one_is_fixed() {
    let project = project();
    project.rename(".claude/skills/draw", ".claude/skills/paint");
    project.rename(".claude/commands/git/ship.md", ".claude/commands/land.md");
    project.write(".claude/agents/tester.md", "---\nname: prover\ndescription: Tests\n---\nTest.");
    project.write(".mcp.json", r#"{"mcpServers": {"sql": {"command": "db"}}}"#).commit();
    project.run("check --fix").exits(0);
    let fixed = "Use the `paint` skill, then the `prover` agent, `/land` and `mcp__db__query`.";
    assert_eq!(project.read("CLAUDE.md").lines().next(), Some(fixed));
    // Each user may have a server of the old name.
    assert_eq!(project.findings("missing-skill")[0]["suggestion"]["replacement"], "sql");
}

#[test]
fn one_that_went_to_a_plugin_or_to_the_user_is_not_lost() {
    for (path, text) in [
        ("~/.claude/skills/draw/SKILL.md", "Draw."),
        ("plugins/art/skills/draw/SKILL.md", "Draw it."),
        (".claude/settings.json", r#"{"enabledPlugins": {"art@market": true}}"#),
    ] {
        let project = project();
        assert_eq!(project.remove(".claude/skills").found("missing-skill"), ["draw"]);
        assert_eq!(project.write(path, text).found("missing-skill"), NONE, "{path}");
    }
}
