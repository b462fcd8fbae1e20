//! `@path` imports, found by the client's rules.

use super::{BlockKind, Document};
use crate::base::text::{Span, covers};

#[derive(Debug)]
pub struct Import {
    /// The text after the `@`, up to the next unescaped space.
    pub span: Span,
    /// The path, unescaped and without its `#fragment`.
    pub path: String,
    /// In a list item the client also reads inside code spans, which authors do not intend.
    pub is_accidental: bool,
}

/// What the client drops from the end of an import that names no file.
pub const FORGIVEN_PUNCTUATION: [char; 8] = ['.', ',', ';', ':', '!', '?', ')', ']'];

pub const QUOTES: [char; 2] = ['"', '\''];

pub fn find(doc: &Document) -> Vec<Import> {
    let outline = &doc.outline;
    let run_at = |spans: &[Span], at: usize| {
        let after = spans.partition_point(|span| span.start <= at);
        spans[..after].last().filter(|span| span.contains(&at)).cloned()
    };
    let mut imports = Vec::new();
    for at in memchr::memchr_iter(b'@', doc.text().as_bytes()) {
        if doc.text()[..at].ends_with('\\') {
            continue;
        }
        let after_space = doc.text()[..at].ends_with(char::is_whitespace);
        let (end, is_accidental) = if let Some(run) = run_at(&outline.prose, at) {
            (Some(run.end).filter(|_| after_space || run.start == at), false)
        } else if let Some(block) = outline.block_at(at) {
            (Some(block.span.end).filter(|_| after_space && block.kind == BlockKind::Item), true)
        } else {
            // Text that follows a top-level comment on its line is read as well.
            let line = doc.full_line(at);
            let follows_comment =
                covers(&outline.hidden, line.start) && !covers(&outline.hidden, at);
            (Some(line.end).filter(|_| after_space && follows_comment), false)
        };
        let Some(end) = end else { continue };
        let written = token(&doc.text()[at + 1..end]);
        let path = written.split('#').next().unwrap_or_default().replace("\\ ", " ");
        let opens_a_path = |c: char| c.is_ascii_alphanumeric() || "._-/".contains(c);
        if path.starts_with("~/") || (path.starts_with(opens_a_path) && path != "/") {
            imports.push(Import { span: doc.span_of(written), path, is_accidental });
        }
    }
    imports
}

/// Each `@"path"` in prose, with its quotes. The client reads that form in a prompt, but not here.
pub fn quoted(doc: &Document) -> Vec<Span> {
    let mut found = Vec::new();
    for run in doc.outline.prose.iter().map(|run| doc.slice(run)) {
        for (at, _) in run.match_indices('@') {
            let starts_a_word = at == 0 || run[..at].ends_with(char::is_whitespace);
            let rest = &run[at + 1..];
            if starts_a_word
                && rest.starts_with(QUOTES)
                && let Some(length) = rest[1..].find(['"', '\'', '\n'])
                && rest[1 + length..].starts_with(&rest[..1])
            {
                found.push(doc.span_of(&rest[..length + 2]));
            }
        }
    }
    found
}

fn token(text: &str) -> &str {
    let ends_here = |&(at, c): &(usize, char)| match c {
        '\\' => !text[at + 1..].starts_with(' '),
        ' ' => !text[..at].ends_with('\\'),
        _ => c.is_whitespace(),
    };
    &text[..text.char_indices().find(ends_here).map_or(text.len(), |(at, _)| at)]
}
