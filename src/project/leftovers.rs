//! What the Python plugin leaves behind, which would go on running beside this one.

use super::Project;

const SCRIPTS: [&str; 4] =
    ["audit-claude-md.py", "lint-claude-md.py", "capture-triggers.py", "record-loads.py"];
const OLD_PLUGIN: &str = "evolving-claude-md@alexmskills";

impl Project {
    /// Each as a sentence that says what to remove.
    pub fn leftovers(&self) -> Vec<String> {
        let mut found = Vec::new();
        for (path, settings) in &self.loader.settings.layers {
            let (file, hooks) = (self.repo().display(path), settings["hooks"].to_string());
            let scripts: Vec<&str> =
                SCRIPTS.into_iter().filter(|script| hooks.contains(script)).collect();
            if !scripts.is_empty() {
                found.push(format!(
                    "{file} still runs the Python plugin's {}; remove those hooks.",
                    scripts.join(", ")
                ));
            }
            if settings["enabledPlugins"][OLD_PLUGIN] == true {
                found.push(format!("{file} still enables the Python plugin; run `claude plugin uninstall {OLD_PLUGIN}`."));
            }
        }
        found
    }
}
