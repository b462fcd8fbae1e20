use serde_json::Value;

use crate::support::*;

fn shipped(path: &str) -> String {
    std::fs::read_to_string(source_root().join(path)).unwrap()
}

#[test]
fn generated_files_are_current() {
    for (path, command) in [
        ("hooks/hooks.json", "hooks --plugin"),
        ("hooks/codex.json", "hooks --codex"),
        ("config.schema.json", "schema"),
    ] {
        assert_eq!(shipped(path), Sandbox::plain().run(command).stdout, "run `make generated`");
    }
}

#[test]
fn the_manifests_carry_the_crates_version() {
    for path in [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"] {
        let manifest: Value = serde_json::from_str(&shipped(path)).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"), "{path}");
    }
}

#[test]
fn our_own_descriptions_cost_a_session_little() {
    let project = Sandbox::plain();
    let installed = serde_json::json!({"plugins": {"us@here": [{"installPath": source_root()}]}});
    project.write("~/.claude/plugins/installed_plugins.json", installed.to_string());
    let graph = project.graph();
    let ours = graph["nodes"].as_array().unwrap().iter().filter(|node| node["scope"] == "plugin");
    let sizes: Vec<usize> =
        ours.map(|node| node["description"].as_str().unwrap().chars().count()).collect();
    assert!(sizes.len() == 5 && sizes.iter().sum::<usize>() < 1000, "{sizes:?}");
    assert_eq!(
        (&graph["stats"]["broken_refs"], &graph["stats"]["dangling"]),
        (&0.into(), &0.into())
    );
}
