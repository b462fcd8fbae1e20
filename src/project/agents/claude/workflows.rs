//! Workflow scripts, which the client lists to the model among the skills.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let string = r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`"#;
    Regex::new(&format!(r#"\b(name|description|whenToUse)["']?\s*:\s*({string})"#))
        .expect("the pattern is valid")
});

/// The name in a script's `meta`, and the rest of it as a skill's frontmatter.
pub(super) fn meta(script: &str) -> Option<(String, String)> {
    let (_, literal) = script.split_once("export const meta")?;
    let field = |wanted: &str| {
        let (_, [_, quoted]) = FIELD
            .captures_iter(literal)
            .map(|found| found.extract())
            .find(|(_, [key, _])| *key == wanted)?;
        Some(quoted[1..quoted.len() - 1].replace("\\n", " ").replace('\\', ""))
    };
    let (description, when_to_use) =
        (field("description")?, field("whenToUse").unwrap_or_default());
    let front = format!(
        "---\ndescription: {}\nwhen_to_use: {}\n---\n",
        json!(description),
        json!(when_to_use)
    );
    Some((field("name")?, front))
}
