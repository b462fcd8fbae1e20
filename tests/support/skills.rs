//! Skills and plugins, laid out as the client installs them.

use serde_json::{Value, json};

use super::Sandbox;

pub const ATLAS: &str = ".claude/skill-atlas";

pub fn skill(description: &str, body: &str) -> String {
    format!("---\ndescription: {}\n---\n{body}\n", json!(description))
}

pub fn subagent(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Does a job\n---\n{body}\n")
}

impl Sandbox {
    /// Installs `name@market` with these files.
    pub fn plugin(&self, name: &str, is_enabled: bool, files: &[(&str, &str)]) -> &Self {
        let (dir, key) =
            (format!("~/.claude/plugins/cache/market/{name}/1.0"), format!("{name}@market"));
        self.write(&format!("{dir}/.claude-plugin/plugin.json"), json!({"name": name}).to_string());
        for (path, text) in files {
            self.write(&format!("{dir}/{path}"), text);
        }
        let record = json!([{"scope": "user", "installPath": self.path(&dir), "version": "1.0"}]);
        self.set("~/.claude/plugins/installed_plugins.json", "plugins", &key, record);
        self.set("~/.claude/settings.json", "enabledPlugins", &key, json!(is_enabled))
    }

    fn set(&self, file: &str, table: &str, key: &str, value: Value) -> &Self {
        let mut json = if self.has(file) { self.json(file) } else { json!({}) };
        json[table][key] = value;
        self.write(file, json.to_string())
    }

    #[track_caller]
    pub fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    /// Builds the atlas and reads its graph.
    pub fn graph(&self) -> Value {
        let build = self.run("atlas build");
        assert!(build.status < 2, "{}", build.stderr);
        self.json(&format!("{ATLAS}/graph.json"))
    }
}
