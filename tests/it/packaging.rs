use serde_json::Value;

use crate::support::*;

fn shipped(path: &str) -> String {
    std::fs::read_to_string(source_root().join(path)).unwrap()
}

#[test]
fn generated_files_are_current() {
    for (path, command) in [("hooks/hooks.json", "hooks --plugin")] {
        assert_eq!(shipped(path), Sandbox::plain().run(command).stdout, "run `make generated`");
    }
}

#[test]
fn the_manifests_carry_the_crates_version() {
    for path in [".claude-plugin/plugin.json"] {
        let manifest: Value = serde_json::from_str(&shipped(path)).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"), "{path}");
    }
}
