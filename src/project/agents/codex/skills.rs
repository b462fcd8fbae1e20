//! Which skills Codex skips. It is stricter about frontmatter than Claude Code is.

use serde_json::Value;

use crate::markdown::yaml;

/// Where it looks for skills, at any depth.
pub const DIRS: [&str; 2] = [".agents/skills", ".codex/skills"];
/// In characters.
const NAME_LIMIT: usize = 64;

/// Why Codex skips a skill with this `SKILL.md`, and how to fix it.
pub fn skip_reason(text: &str) -> Option<String> {
    if text.starts_with('\u{feff}') {
        return Some("it starts with a byte order mark; save it without one".to_owned());
    }
    let mut lines = text.lines();
    if lines.next().map(str::trim) != Some("---") {
        return Some("it has to start with `---`, and frontmatter with a `description`".to_owned());
    }
    let Some(length) = lines.clone().position(|line| line.trim() == "---") else {
        return Some("its frontmatter is never closed; end it with `---`".to_owned());
    };
    let lines: Vec<&str> = lines.take(length).collect();
    let repaired = || lines.iter().map(|line| quote_value(line) + "\n").collect::<String>();
    let front =
        yaml::load(&lines.join("\n")).or_else(|error| yaml::load(&repaired()).or(Err(error)));
    match front {
        Ok(front) => field_fault(&front, &lines),
        // Its parser lets a quoted value or a list go on in the first column, and ours does not.
        Err(error) if error.starts_with("invalid indentation") => None,
        Err(error) => Some(format!(
            "its frontmatter is not valid YAML ({error}); indent with spaces, and put values in single quotes"
        )),
    }
}

fn field_fault(front: &Value, lines: &[&str]) -> Option<String> {
    for key in ["name", "description", "metadata"] {
        let is_key = |line: &&&str| line.strip_prefix(key).is_some_and(|it| it.starts_with(':'));
        if lines.iter().filter(is_key).count() > 1 {
            return Some(format!("its frontmatter has `{key}` twice; keep one"));
        }
    }
    let (name, metadata) = (&front["name"], &front["metadata"]);
    for (key, value) in [
        ("name", name),
        ("description", &front["description"]),
        ("short-description", &metadata["short-description"]),
    ] {
        if value.is_array() || value.is_object() {
            return Some(format!("`{key}` has to be text; put it in quotes"));
        }
    }
    if front["description"].as_str().is_none_or(|text| text.trim().is_empty()) {
        Some("its frontmatter needs a `description`".to_owned())
    } else if name.as_str().is_some_and(|name| name.trim().chars().count() > NAME_LIMIT) {
        Some(format!("its `name` is over {NAME_LIMIT} characters; shorten it"))
    } else if !metadata.is_null() && !metadata.is_object() {
        Some("`metadata` has to hold keys and values".to_owned())
    } else {
        None
    }
}

/// Codex tries again with quotes around the values that are plainly prose.
fn quote_value(line: &str) -> String {
    let Some((key, value)) = line.split_once(": ") else { return line.to_owned() };
    let value = value.trim();
    let is_prose = value.contains(": ") && !value.starts_with(['"', '\'', '|', '>'])
        || value.starts_with(['[', '{', '@', '`']) && yaml::load(line).is_err();
    if is_prose { format!("{key}: '{}'", value.replace('\'', "''")) } else { line.to_owned() }
}
