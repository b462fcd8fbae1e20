//! Subagents on the map.

use serde_json::{Value, json};

use crate::support::skills::{ATLAS, skill, subagent};
use crate::support::*;

/// Some fields of each item of a list, joined by spaces.
fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let row = |item: &Value| {
        keys.iter().map(|key| item[*key].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_users_the_projects_and_the_plugins_are_found() {
    let project = Sandbox::plain();
    project.write("~/.claude/agents/a.md", subagent("critic", ""));
    project.write(".claude/agents/deep/b.md", subagent("critic", ""));
    project.write(".claude/agents/c.md", subagent("banned", ""));
    project.write(".claude/agents/README.md", "No frontmatter.\n");
    project.write(".claude/settings.json", r#"{"permissions": {"deny": ["Agent(banned)"]}}"#);
    project.plugin("kit", true, &[("agents/bare.md", ""), ("agents/a/b.md", &subagent("c", ""))]);
    project.plugin("asleep", false, &[("agents/d.md", "")]);
    assert_eq!(
        rows(&project.graph()["subagents"], &["id", "standing"]),
        [
            "agent/asleep:d plugin-disabled",
            "agent/banned denied",
            "agent/critic@project listed",
            "agent/critic@user shadowed",
            "agent/kit:a:c listed",
            "agent/kit:bare listed",
        ]
    );
}

#[test]
fn edges_lead_to_and_from_skills() {
    for (front, body, reply, expected) in [
        ("", "Start the `critic` agent.", "", &["draw agent/critic"][..]),
        ("agent: critic\n", "", "", &["draw agent/critic"]),
        ("", "", "Then run /draw.", &["agent/critic draw"]),
        ("", "Be your own critic, and open /critic.", "Now draw it.", &[]),
        ("", "Set the mode to `critic`.", "You are the `critic` agent.", &[]),
    ] {
        let project = Sandbox::plain();
        let file = format!("---\ndescription: Draw\n{front}---\n{body}\n");
        project.write(".claude/skills/draw/SKILL.md", file);
        project.write(".claude/agents/critic.md", subagent("critic", reply));
        let graph = project.graph();
        assert_eq!(rows(&graph["subagent_edges"], &["source", "target"]), expected, "{body}");
        assert_eq!(graph["edges"], json!([]));
    }
}

#[test]
fn what_a_disabled_plugin_holds_is_a_defect_in_both_directions() {
    let project = Sandbox::plain();
    project.plugin("asleep", false, &[("agents/judge.md", ""), ("commands/sum.md", "")]);
    project.write(".claude/commands/go.md", "Start the asleep:judge agent.\n");
    project.write(".claude/agents/a.md", "---\nname: a\ndescription: A\nskills:\n  - sum\n---\n");
    let build = project.run("atlas build").exits(1).says("2 subagents");
    build
        .says("`go` names `agent/asleep:judge`, but its plugin is disabled")
        .says("`asleep:sum`, but its plugin is disabled\n  --> .claude/agents/a.md:4");
}

#[test]
fn they_stay_out_of_what_is_about_skills() {
    let project = Sandbox::plain();
    project.write(".claude/skills/draw/SKILL.md", skill("Draw", ""));
    project.write(".claude/agents/a.md", subagent("critic", ""));
    let graph = project.graph();
    assert!(!graph["nodes"].to_string().contains("critic"));
    assert_eq!([&graph["stats"]["skills"], &graph["stats"]["subagents"]], [14, 1]);
    assert!(!project.read(&format!("{ATLAS}/catalog/uncategorized.md")).contains("critic"));
    project.run("atlas status --full").omits("critic");
    project.run("atlas search critic").omits("critic");
}
