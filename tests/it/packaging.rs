use pulldown_cmark::{Event, Tag};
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
    let wheel = concat!("\"evolve-md==", env!("CARGO_PKG_VERSION"), "\"");
    assert!(shipped("pyproject.toml").contains(wheel), "pre-commit must get {wheel}");
}

/// Each handler of a hooks file, with its event and its matcher.
fn handlers(path: &str) -> Vec<(String, Value, Value)> {
    let file: Value = serde_json::from_str(&shipped(path)).unwrap();
    let mut found = Vec::new();
    for (event, groups) in file["hooks"].as_object().unwrap() {
        for group in groups.as_array().unwrap() {
            for handler in group["hooks"].as_array().unwrap() {
                found.push((event.clone(), group["matcher"].clone(), handler.clone()));
            }
        }
    }
    found
}

#[test]
fn only_the_hook_that_starts_the_build_needs_a_shell() {
    for (event, _, handler) in handlers("hooks/hooks.json") {
        if event == "SessionStart" {
            assert!(handler["args"].is_null() && handler["shell"] == "bash", "{handler}");
        } else {
            // With no ending, it is the script on Unix and `hook.exe` on Windows.
            assert_eq!(handler["command"], "${CLAUDE_PLUGIN_ROOT}/scripts/hook");
            assert!(handler["args"].is_array(), "{handler}");
        }
    }
}

#[test]
fn a_command_in_either_shell_starts_one_process() {
    let all = handlers("hooks/hooks.json");
    for event in ["PostToolUse", "PostToolUseFailure"] {
        let own: Vec<_> = all.iter().filter(|(other, ..)| other == event).collect();
        let [(_, matcher, handler)] = own[..] else { panic!("{own:?}") };
        assert!(
            matcher.to_string().contains("Bash|PowerShell") && handler["if"].is_null(),
            "{event}"
        );
    }
}

#[test]
fn codex_has_a_powershell_line_for_every_hook() {
    for (_, _, handler) in handlers("hooks/codex.json") {
        let (_, words) = handler["command"].as_str().unwrap().split_once("\" ").unwrap();
        let expected = format!("& \"$env:PLUGIN_ROOT/scripts/hook.exe\" {words}");
        assert_eq!(handler["commandWindows"], expected);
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

/// The targets of a text's links, but for those that lead anywhere by themselves.
fn relative_links(text: &str) -> Vec<String> {
    let links = pulldown_cmark::Parser::new(text).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    links.filter(|url| !url.starts_with("https://")).map(|url| url.to_string()).collect()
}

#[test]
fn help_in_sarif_has_no_link_that_needs_the_manual_beside_it() {
    let sarif = Sandbox::citing("Hello.\n", &[]).run("check --format sarif").json();
    for rule in sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        let help = rule["help"]["markdown"].as_str().unwrap();
        assert_eq!(relative_links(help), NONE, "{}", rule["id"]);
    }
}

#[cfg(unix)]
#[test]
fn the_readme_of_a_package_has_no_relative_link() {
    let readme = |project: &Sandbox| {
        let output = project.command(source_root().join("scripts/readme")).output().unwrap();
        Run::from(output).exits(0).stdout
    };
    assert_eq!(relative_links(&readme(&Sandbox::plain())), NONE);

    let in_workflow = Sandbox::plain()
        .var("GITHUB_SERVER_URL", "https://example.com")
        .var("GITHUB_REPOSITORY", "a/b")
        .var("GITHUB_SHA", "4f2a9c1");
    let text = readme(&in_workflow);
    assert_eq!(relative_links(&text), NONE);
    for target in relative_links(&shipped("README.md")) {
        let kind = if target.ends_with(".png") { "raw" } else { "blob" };
        assert!(text.contains(&format!("(https://example.com/a/b/{kind}/4f2a9c1/{target})")));
    }
}
