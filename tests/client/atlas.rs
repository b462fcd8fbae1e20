//! The atlas and `context` against the client's own lists of skills and subagents.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{Transcript, isolated};
use crate::model::bash;
use crate::support::skills::{skill, subagent};
use crate::support::*;

const SKILLS_LEAD: &str = "for use with the Skill tool:\n\n";

/// The paragraph that the model was sent after these words.
fn sent_after(session: &Transcript, lead: &str) -> String {
    let messages = session.requests[0]["messages"].as_array().unwrap();
    let blocks = messages.iter().flat_map(|message| match &message["content"] {
        Value::Array(blocks) => blocks.iter().map(|block| &block["text"]).collect(),
        text => vec![text],
    });
    let text = blocks.filter_map(Value::as_str).find_map(|text| text.split_once(lead));
    text.expect("a listing").1.split("\n\n").next().unwrap().to_owned() + "\n"
}

/// The lines of the listing that the model was sent.
pub fn listing(session: &Transcript) -> Vec<String> {
    let list = sent_after(session, SKILLS_LEAD);
    list.lines().filter_map(|line| Some(line.strip_prefix("- ")?.to_owned())).collect()
}

pub fn assert_same_skills(project: &Sandbox, listing: &[String]) {
    let listed: BTreeSet<&str> = listing
        .iter()
        .filter_map(|line| line.split(' ').next())
        .map(|id| id.trim_end_matches(':'))
        .collect();
    let graph = project.graph();
    let enabled = graph["nodes"].as_array().unwrap().iter().filter(|node| node["enabled"] == true);
    let ours: BTreeSet<&str> =
        enabled.filter_map(|node| node["id"].as_str()?.split('@').next()).collect();
    assert_eq!(ours, listed);
}

fn market(project: &Sandbox) {
    let plugins =
        ["kit", "tools", "asleep"].map(|name| json!({"name": name, "source": format!("./{name}")}));
    let catalogue = json!({"name": "market", "owner": {"name": "test"}, "plugins": plugins});
    project.write_all(&[
        ("~/market/.claude-plugin/marketplace.json", &catalogue.to_string()),
        ("~/market/kit/.claude-plugin/plugin.json", r#"{"name": "kit", "skills": ["./extra"]}"#),
        (
            "~/market/kit/skills/pdf/SKILL.md",
            "---\nname: alias\ndescription: Read PDFs\nwhen_to_use: Given a form\n---\n",
        ),
        (
            "~/market/kit/skills/manual/SKILL.md",
            "---\ndescription: By hand\ndisable-model-invocation: true\n---\n",
        ),
        ("~/market/kit/skills/blank/SKILL.md", "No frontmatter.\n"),
        ("~/market/kit/skills/old/deep/SKILL.md", &skill("Too deep to load", "")),
        ("~/market/kit/extra/charts/SKILL.md", &skill("Draw charts", "")),
        ("~/market/tools/.claude-plugin/plugin.json", r#"{"name": "tools"}"#),
        ("~/market/tools/commands/git/sync.md", &skill("Synchronize branches", "")),
        ("~/market/tools/workflows/b.js", r#"export const meta={name:"scan",description:"Scan"};"#),
        ("~/market/asleep/.claude-plugin/plugin.json", r#"{"name": "asleep"}"#),
        ("~/market/asleep/skills/sheets/SKILL.md", &skill("Edit spreadsheets and formulas", "")),
    ]);
    let market = project.path("~/market").display().to_string();
    project.claude(&["plugin", "marketplace", "add", &market]).exits(0);
    for name in ["kit", "tools", "asleep"] {
        project.claude(&["plugin", "install", &format!("{name}@market")]).exits(0);
    }
    project.claude(&["plugin", "disable", "asleep@market"]).exits(0);
}

#[test]
fn the_enabled_skills_are_those_that_the_client_lists() {
    isolated(|| {
        let project = Sandbox::with(&[
            (".claude/skills/deploy/SKILL.md", &skill("The project's", "")),
            (".claude/skills/init/SKILL.md", &skill("Hides a built-in", "")),
            (".claude/skills/muted/SKILL.md", &skill("Switched off", "")),
            (".claude/skills/later/SKILL.md", "---\ndescription: For SQL\npaths: \"*.sql\"\n---\n"),
            (".claude/commands/ship.md", "Ship it.\n"),
            (
                ".claude/workflows/a.js",
                "export const meta = {name: 'sweep', description: 'Sweep'}\n",
            ),
            (".claude/settings.json", r#"{"skillOverrides": {"muted": "off", "loop": "off"}}"#),
        ]);
        project.write("~/.claude/skills/deploy/SKILL.md", skill("The user's", ""));
        project.write(
            "~/.claude/workflows/c.js",
            "export const meta = {name: 'mine', description: 'Mine'}\n",
        );
        market(&project);
        let listing = listing(&project.install().session(&["hello"], vec![]));
        assert!(
            listing.iter().any(|line| line.ends_with("Read PDFs - Given a form")),
            "{listing:#?}"
        );
        assert_same_skills(&project, &listing);
    });
}

#[test]
fn context_weighs_the_listings_as_the_client_sends_them() {
    isolated(|| {
        let agent = |front: &str| format!("---\n{front}\n---\nBody\n");
        let project = Sandbox::with(&[
            (".claude/skills/a/SKILL.md", &agent("name: alias\ndescription: Aliased")),
            (".claude/skills/b/SKILL.md", &skill(&"long ".repeat(400), "")),
            (".claude/commands/c.md", "# No description\n"),
            (".claude/agents/a.md", &agent("name: a\ndescription: A\ntools: Read Bash(git *)")),
            (".claude/agents/b.md", &agent("name: b\ndescription: B\ndisallowedTools: [Edit]")),
            (".claude/agents/deep/c.md", &agent("name: both\ndescription: One\\nTwo")),
            (".claude/agents/d.md", &agent("name: undescribed")),
            (".claude/agents/e.md", &subagent("Explore", "")),
            (".claude/agents/f.md", &subagent("banned", "")),
            (".claude/settings.json", r#"{"permissions": {"deny": ["Agent(banned)"]}}"#),
        ]);
        project.write_all(&[
            ("~/.claude/agents/both.md", &subagent("both", "")),
            ("~/.claude/agents/mine.md", &subagent("mine", "")),
            ("~/market/kit/agents/bare.md", "No frontmatter.\n"),
            ("~/market/kit/agents/deep/file.md", &subagent("named", "")),
            ("~/market/asleep/agents/off.md", &subagent("off", "")),
        ]);
        market(&project);
        let session = project.session(&["hello"], vec![]);
        let launch_cost = project.run("context --json").json();
        let subagents = sent_after(&session, "for the Agent tool:\n");
        assert_eq!(
            launch_cost["subagents"]["characters"],
            subagents.chars().count(),
            "{subagents}"
        );
        let skills = listing(&session);
        for entry in launch_cost["skills"]["entries"].as_array().unwrap() {
            let name = entry["name"].as_str().unwrap();
            let is_its = |line: &&String| {
                line.strip_prefix(name).is_some_and(|rest| rest.starts_with([':', ' ']))
            };
            let line = skills.iter().find(is_its).unwrap();
            assert_eq!(entry["bytes"], "- \n".len() + line.len(), "{line}");
        }
        let sent = sent_after(&session, SKILLS_LEAD).chars().count() as u64;
        assert!(
            sent.abs_diff(launch_cost["skills"]["characters"].as_u64().unwrap()) < 200,
            "{sent}"
        );
    });
}

#[test]
fn a_session_hears_of_dormant_skills_and_finds_one_without_a_prompt() {
    isolated(|| {
        let project = Sandbox::with(&[("README.md", "")]);
        market(&project);
        project.run("atlas build").exits(0);
        project.run("atlas config --add-searchable asleep").exits(0);
        let script = vec![bash("evolve-md atlas search 'fix a spreadsheet formula'")];
        let session =
            project.install().session(&["/evolving-claude-md:skill-search a formula"], script);
        assert!(session.sent(0).contains("Skill library: 1 dormant skill"));
        assert!(session.last_sent().contains("asleep:sheets [searchable]"));
        assert_eq!(session.prompts, [] as [Value; 0]);
    });
}

#[test]
fn the_atlas_command_runs_although_something_dangles() {
    isolated(|| {
        let project = Sandbox::with(&[(
            ".claude/skills/a/SKILL.md",
            &skill("A", "Read [the guide](guide.md)."),
        )]);
        let script = vec![bash("evolve-md atlas build"), bash("evolve-md atlas render")];
        let session = project.install().session(&["/evolving-claude-md:atlas"], script);
        assert!(session.last_sent().contains("has no `guide.md`"));
        assert!(project.has(".claude/skill-atlas/atlas.html"));
        assert_eq!(session.prompts, [] as [Value; 0]);
    });
}
