//! Renders findings as short context for the model.

use std::fmt::Display;

use crate::base::finding::Finding;
use crate::base::text::{clip, quote};
use crate::review::touch::Touch;

/// Characters that one hook may add to the model's context.
pub const CONTEXT_LIMIT: usize = 2000;

/// As many lines as fit in `limit` characters after the opening, and how many did.
pub fn digest(opening: &str, lines: &[impl Display], limit: usize) -> (String, usize) {
    const ROOM_FOR_THE_REST: usize = 60;
    let (mut text, mut shown) = (opening.to_owned(), 0);
    for line in lines {
        let line = format!("\n- {line}");
        if text.chars().count() + line.chars().count() + ROOM_FOR_THE_REST > limit {
            break;
        }
        text += &line;
        shown += 1;
    }
    if shown < lines.len() {
        text += &format!("\n… and {} more; `evolve-md check` lists them all.", lines.len() - shown);
    }
    (text, shown)
}

pub fn line(finding: &Finding) -> String {
    let (severity, check) = (finding.severity.name(), &finding.check);
    format!("{} {severity} [{check}] {}", place(finding), clip(&finding.message, 400))
}

/// A finding in few words, to follow another that has the same cause.
pub fn mention(finding: &Finding) -> String {
    if finding.is_whole_file {
        return place(finding);
    }
    format!("{} {}", place(finding), quote(&clip(&finding.text, 50)))
}

/// A statement that a change touches, and why.
pub fn touched(touch: &Touch) -> String {
    const TEXT_LIMIT: usize = 80;
    let (line, text) = touch.passage(TEXT_LIMIT);
    let place = place_of(&touch.statement.file, line);
    format!("{place} {} ({})", quote(&text), clip(&touch.describe(), 120))
}

fn place(finding: &Finding) -> String {
    file_name(&finding.file) + &finding.line_suffix()
}

pub fn place_of(file: &str, line: usize) -> String {
    format!("{}:{line}", file_name(file))
}

/// A file's name is repository text too; an unusual one could pass for prose.
fn file_name(name: &str) -> String {
    let is_plain =
        name.len() < 120 && name.chars().all(|c| c.is_alphanumeric() || "/._-~".contains(c));
    if is_plain { name.to_owned() } else { quote(name) }
}

/// Cuts a message of several lines to the limit.
pub fn bounded(text: &str) -> String {
    match text.char_indices().nth(CONTEXT_LIMIT - 1) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
