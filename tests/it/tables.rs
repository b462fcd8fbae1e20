use serde_json::json;

use crate::support::*;

const OWN: &str = "~/.claude/CLAUDE.md";
const MINE: &str = "<!-- USER INSTRUCTIONS START -->\nMine.\n<!-- USER INSTRUCTIONS END -->\n";

fn block(name: &str, body: &str) -> String {
    format!("<!-- {name} START -->\n{body}<!-- {name} END -->\n\n")
}

fn marked() -> String {
    ["MCP_TABLE", "SKILLS_TABLE", "SKILL_LOADING_TABLE"].map(|name| block(name, "")).concat() + MINE
}

fn skill(fields: &str) -> String {
    format!("---\n{fields}\n---\nBody.\n")
}

fn install(machine: &Sandbox, mcp: &[&str], skills: &[&str]) -> String {
    machine.write(
        "~/.claude/installed.json",
        json!({"mcp": mcp, "skills": skills, "external_plugins": ["x@y"]}).to_string(),
    );
    machine.run("tables").exits(0);
    machine.read(OWN)
}

#[test]
fn installing_and_removing_change_the_rows() {
    let machine = Sandbox::plain();
    machine.write(OWN, marked()).write_all(&[
        (
            "~/.claude/skills/standards-python/SKILL.md",
            &skill("description: Python\ntype: context"),
        ),
        (
            "~/.claude/skills/slides/SKILL.md",
            &skill("description: >\n  Make\n  slides\ntype: command\nfile_extensions: [\".md\"]"),
        ),
        (
            "~/.claude/custom/skills/house/SKILL.md",
            &skill("description: House style\ntype: context\nfile_extensions: [\".a\",\".b\"]"),
        ),
        ("~/.claude/custom/mcp/wiki.json", r#"{"description": "Our wiki"}"#),
    ]);
    insta::assert_snapshot!(install(
        &machine,
        &["pdf", "custom:wiki"],
        &["standards-python", "slides", "house", "custom:house", "custom:bare"]
    ));
    machine.run("tables --check").exits(0);
    let empty = [
        ("MCP_TABLE", "MCP servers"),
        ("SKILLS_TABLE", "skills"),
        ("SKILL_LOADING_TABLE", "context skills"),
    ];
    assert_eq!(
        install(&machine, &[], &[]),
        empty.map(|(name, what)| block(name, &format!("> No {what} installed.\n"))).concat() + MINE
    );
}

#[test]
fn what_only_the_file_holds_is_kept() {
    let table = |rows: &str| {
        block(
            "MCP_TABLE",
            &format!("| Server | Description |\n|--------|-------------|\n{rows}\n> A note.\n"),
        )
        .replace('\n', "\r\n")
    };
    let machine = Sandbox::plain();
    machine.write(OWN, table("| `pdf` | Read *or* write | print |\n| `old` | Gone |\n"));
    assert_eq!(install(&machine, &["pdf"], &[]), table("| `pdf` | Read *or* write \\| print |\n"));
}

#[test]
fn an_invalid_record_or_unbalanced_markers_change_nothing() {
    let machine = Sandbox::plain();
    machine
        .write(OWN, marked())
        .write("~/.claude/installed.json", "{")
        .run("tables")
        .exits(2)
        .says("installed.json");
    assert_eq!(machine.read(OWN), marked());
    for text in [
        marked().replacen("<!-- MCP_TABLE END -->\n", "", 1),
        marked().replacen("<!-- MCP_TABLE START -->\n", "", 1),
        block("MCP_TABLE", MINE),
    ] {
        machine.write("CLAUDE.md", &text).run("tables").exits(2).says("CLAUDE.md:1");
        assert_eq!((machine.read("CLAUDE.md"), machine.found("stale-table").len()), (text, 1));
    }
}

#[test]
fn without_a_record_the_client_is_the_source_and_settings_stay_private() {
    let machine = Sandbox::plain();
    let server = json!({"command": "PRIVATE", "args": ["PRIVATE"], "env": {"K": "PRIVATE"}, "headers": {"K": "PRIVATE"}});
    machine
        .write(OWN, marked())
        .write("~/.claude.json", json!({"mcpServers": {"wiki": server}}).to_string());
    machine
        .write("~/.claude/skills/mine/SKILL.md", skill("description: Mine"))
        .run("tables --check")
        .exits(1)
        .omits("PRIVATE");
    machine.run("tables").exits(0);
    let text = machine.read(OWN);
    assert!(
        text.contains("| `wiki` |  |")
            && text.contains("| `mine` |  | Mine |")
            && !text.contains("PRIVATE"),
        "{text}"
    );
}

#[test]
fn a_project_lists_only_what_it_ships() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "# P\n"),
        (".gitignore", "private/\n"),
        (".mcp.json", r#"{"mcpServers": {"db": {}}}"#),
    ]);
    for path in ["~/.claude/skills/user", ".claude/skills/private", ".claude/skills/team"] {
        project.write(&format!("{path}/SKILL.md"), skill("description: A skill"));
    }
    project.run("tables").exits(2).says("--init");
    project.run("tables --init").exits(0);
    project.run("tables --init").exits(0).says("up to date");
    let text = project.read("CLAUDE.md");
    assert!(
        text.contains("`db`")
            && text.contains("`team`")
            && !text.contains("`user`")
            && !text.contains("`private`")
    );
    assert_eq!(project.found("stale-table"), NONE);

    project
        .rename(".claude/skills/team", ".claude/skills/crew")
        .run("check")
        .says("lacks `crew` and still lists `team`");
    project.run("check --fix").exits(0);
    assert_eq!(project.read("CLAUDE.md"), text.replace("`team`", "`crew`"));
}

#[test]
fn markup_in_a_description_stays_text() {
    let hostile = skill(
        "description: \"a | b <script>x</script> <!-- SKILLS_TABLE END --> @a.md [l](u) `c`\\n# H\"",
    );
    let project =
        Sandbox::with(&[("CLAUDE.md", &marked()), (".claude/skills/s/SKILL.md", &hostile)]);
    project.run("tables").exits(0);
    let row = r"| a \| b &lt;script&gt;x&lt;/script&gt; &lt;!-- SKILLS_TABLE END --&gt; \@a.md \[l\](u) \`c\` # H |";
    assert!(project.read("CLAUDE.md").contains(row), "{}", project.read("CLAUDE.md"));
    project.run("tables --check").exits(0);
}

#[test]
fn markers_in_code_are_examples() {
    let project =
        Sandbox::citing(&format!("```\n{}```\n`<!-- MCP_TABLE START -->`\n", marked()), &[]);
    assert_eq!(project.found("stale-table"), NONE);
}

#[test]
fn columns_that_someone_added_are_kept() {
    let table = "| Name | Description | Owner |\n|-|-|-|\n| `a` | Does a | docs team |\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", &block("SKILLS_TABLE", table)),
        (".claude/skills/a/SKILL.md", &skill("name: a")),
        (".claude/skills/b/SKILL.md", &skill("description: Does b")),
    ]);
    project.run("tables").exits(0);
    let text = project.read("CLAUDE.md");
    assert!(text.contains("| Skill | Type | Description | Owner |\n"), "{text}");
    assert!(text.contains("| `a` |  | Does a | docs team |\n| `b` |  | Does b |  |\n"), "{text}");
    project.run("tables --check").exits(0);
}

#[test]
fn init_adds_only_tables_with_rows_and_says_their_cost() {
    let project = Sandbox::with(&[("CLAUDE.md", "# P\n")]);
    project.run("tables --init").exits(0).says("gets no table").omits("token");
    project.run("tables --init new.md").exits(0);
    assert!(!project.has("new.md"));
    project.write(".claude/skills/draw/SKILL.md", skill("description: Draws"));
    project.run("tables --init --check").exits(1).says("would cost about");
    assert_eq!(project.read("CLAUDE.md"), "# P\n");

    let tokens = || project.run("context --json").json()["total"]["tokens"].as_u64().unwrap();
    let (before, run) = (tokens(), project.run("tables --init"));
    run.exits(0).says(&format!("will cost about {} tokens", tokens() - before));
    assert_eq!(project.read("CLAUDE.md").matches("START").count(), 1);

    project.write(".mcp.json", r#"{"mcpServers": {"db": {}}}"#);
    project.run("tables").exits(0).says("up to date").omits("token");
    project.run("tables --init").exits(0).says("will cost");
    assert_eq!(project.read("CLAUDE.md").matches("START").count(), 2);
}
