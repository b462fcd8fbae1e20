//! The names of skills, slash commands, subagents and MCP servers.

use super::claim::{Claim, ClaimKind, Extension};
use super::cues::Role;
use super::stance::Stances;
use crate::base::text::Span;
use crate::markdown::Document;

const NOUNS: [(Role, Extension); 3] = [
    (Role::SkillNoun, Extension::Skill),
    (Role::AgentNoun, Extension::Subagent),
    (Role::ServerNoun, Extension::Server),
];

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_:".contains(c)
}

fn is_name(word: &str) -> bool {
    word.len() > 1
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(is_name_char)
}

/// `name` is a slice of the document, and `written` is that with any mark before it.
fn claim(doc: &Document, written: &str, name: &str, kind: Extension) -> Claim {
    Claim::new(doc.span_of(written), ClaimKind::Extension(kind, name.to_owned()))
}

/// `/ship`, `@agent-tester` or `mcp__db__query`, which say by their shape what they are.
pub(super) fn marked(doc: &Document, word: &str) -> Option<Claim> {
    if let Some(name) = word.strip_prefix('/').filter(|name| is_name(name)) {
        return Some(claim(doc, word, name, Extension::Skill));
    }
    if let Some(name) = word.strip_prefix("@agent-").filter(|name| is_name(name)) {
        return Some(claim(doc, word, name, Extension::Subagent));
    }
    let server = word.strip_prefix("mcp__")?.split("__").next()?;
    let words = doc.span_of(word);
    is_name(server).then(|| Claim { words, ..claim(doc, server, server, Extension::Server) })
}

/// `span` is the content of a code span.
pub(super) fn in_code(prose: &Stances, span: &Span) -> Option<Claim> {
    let (doc, code) = (prose.doc, prose.doc.slice(span));
    if let Some(claim) = marked(doc, code.split(' ').next()?) {
        return Some(claim);
    }
    if !is_name(code) {
        return None;
    }
    let kind = beside(prose, span).or_else(|| listed(prose, span))?;
    Some(claim(doc, code, code, kind))
}

/// A word of running text. Only a noun right beside it makes it a name: "the test-runner agent".
pub(super) fn in_prose(prose: &Stances, word: &str) -> Option<Claim> {
    if let Some(claim) = marked(prose.doc, word) {
        return Some(claim);
    }
    if !word.contains('-') || !is_name(word) {
        return None;
    }
    Some(claim(prose.doc, word, word, beside(prose, &prose.doc.span_of(word))?))
}

fn beside(prose: &Stances, span: &Span) -> Option<Extension> {
    let passage = prose.passage_at(span.start)?;
    let (before, after) = passage.around(span);
    let is_beside = |role| {
        !after.is_empty() && passage.starts(after.start, role) || passage.ends_in(&before, role)
    };
    NOUNS.into_iter().find(|(role, _)| is_beside(*role)).map(|(_, kind)| kind)
}

/// The first thing in a row or an item, under a heading or a table's head such as "Skills".
fn listed(prose: &Stances, span: &Span) -> Option<Extension> {
    let passage = prose.passage_at(span.start)?;
    if passage.first_word(passage.around(span).0).is_some() {
        return None;
    }
    let lead_in =
        prose.doc.outline.lead_in_at(span.start).and_then(|it| prose.passage_at(it.span.start));
    let mut labels = lead_in.into_iter().chain(prose.titles_over(span.start).take(1));
    labels.find_map(|label| {
        NOUNS.into_iter().find(|(role, _)| label.has(&label.all(), *role)).map(|(_, kind)| kind)
    })
}
