//! The manual's entry for each check, embedded in the executable.

use once_cell::sync::Lazy;

/// The file has CRLF line endings if the source was copied without `.gitattributes`.
static CHECKS_PAGE: Lazy<String> =
    Lazy::new(|| include_str!("../../docs/checks.md").replace("\r\n", "\n"));

/// The text under a check's heading, as Markdown.
pub fn entry(id: &str) -> Option<&'static str> {
    let (_, rest) = CHECKS_PAGE.split_once(&format!("\n### `{id}`\n"))?;
    let (mut length, mut is_fenced) = (0, false);
    for line in rest.split_inclusive('\n') {
        is_fenced ^= line.starts_with("```");
        if !is_fenced && line.starts_with("##") {
            break;
        }
        length += line.len();
    }
    Some(rest[..length].trim())
}
