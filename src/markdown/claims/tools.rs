//! Libraries and tools that the text names: well-known ones anywhere, and any in a list of them.

use super::claim::{Claim, ClaimKind, Stance, ToolClaim};
use super::cues::Role;
use super::shell::Programs;
use super::stance::Stances;
use super::tokens::Piece;
use crate::base::text::Span;
use crate::markdown::{BlockKind, Document};

/// A longer line is dated by the name alone.
const LINE_LIMIT: usize = 400;
/// Tokens in which the label of a list item ends.
const LABEL_LIMIT: usize = 4;
const LAUNCHERS: [&str; 5] = ["npx ", "bunx ", "pnpm exec ", "uv run ", "poetry run "];

pub(super) fn find(prose: &Stances, programs: &Programs) -> Vec<Claim> {
    let doc = prose.doc;
    let mut claims = Vec::new();
    for run in &doc.outline.prose {
        let is_listed = is_in_a_stack(prose, run.start);
        let words = words(doc.slice(run));
        if is_listed {
            claims.extend(names(doc, words).iter().filter_map(|name| claim(prose, name, true)));
        } else {
            let known = words.filter(|word| (programs.is_tool)(word));
            claims.extend(known.filter_map(|word| claim(prose, &doc.span_of(word), false)));
        }
    }
    for span in doc.outline.code.iter().filter(|span| is_a_package(doc.slice(span))) {
        if is_in_a_stack(prose, span.start) {
            claims.extend(claim(prose, span, true));
        }
    }
    claims.extend(doc.outline.code.iter().filter_map(|span| launched(prose, span, programs)));
    claims
}

/// The tool in `npx prettier`.
fn launched(prose: &Stances, code: &Span, programs: &Programs) -> Option<Claim> {
    let command = prose.doc.slice(code);
    let rest = LAUNCHERS.iter().find_map(|launcher| command.strip_prefix(launcher))?;
    let program = rest.split(' ').next()?;
    let (first, others) = program.split_at_checked(1)?;
    let is_known = (programs.is_tool)(&(first.to_uppercase() + others));
    claim(prose, &prose.doc.span_of(program), false).filter(|_| is_known)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.'’".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty())
}

fn is_a_package(code: &str) -> bool {
    let is_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_@/".contains(c);
    code.len() > 2 && code.chars().all(is_part) && code.contains('/') == code.starts_with('@')
}

/// Runs of capitalised words, and words that are joined as a package's name is.
fn names<'a>(doc: &Document, words: impl Iterator<Item = &'a str>) -> Vec<Span> {
    let is_capitalised = |word: &str| word.starts_with(|c: char| c.is_ascii_uppercase());
    let mut names: Vec<Span> = Vec::new();
    for word in words.filter(|word| is_capitalised(word) || word.contains(['-', '_'])) {
        let span = doc.span_of(word);
        match names.last_mut() {
            Some(last) if is_capitalised(word) && &doc.text()[last.end..span.start] == " " => {
                last.end = span.end;
            }
            _ if word.starts_with(|c: char| c.is_ascii_alphabetic()) => names.push(span),
            _ => {}
        }
    }
    // An acronym is a standard, which outlives the package that implemented it.
    names.retain(|name| doc.slice(name).contains(|c: char| c.is_ascii_lowercase()));
    names
}

/// Whether this is in an item under a heading such as "Tech stack", or after such a label.
fn is_in_a_stack(prose: &Stances, at: usize) -> bool {
    let Some(block) = prose.doc.outline.block_at(at) else { return false };
    if !matches!(block.kind, BlockKind::Item | BlockKind::Row) {
        return false;
    }
    if prose.titles_over(at).take(2).any(|title| title.has(&title.all(), Role::Stack)) {
        return true;
    }
    let has_a_label = prose.doc.slice(&block.span).bytes().take(40).any(|byte| byte == b':');
    has_a_label
        && prose.passage_at(at).is_some_and(|item| {
            let colon = (0..LABEL_LIMIT).find(|at| item.is(*at, &Piece::Colon));
            colon.is_some_and(|colon| item.ends_in(&(0..colon), Role::Stack))
        })
}

fn claim(prose: &Stances, span: &Span, is_listed: bool) -> Option<Claim> {
    let doc = prose.doc;
    let name = doc.slice(span);
    if name.contains(['\'', '’']) {
        return None;
    }
    let passage = prose.passage_at(span.start)?;
    let tool = ToolClaim { name: name.to_owned(), is_listed };
    let mut claim = Claim::new(span.clone(), ClaimKind::Tool(tool));
    // In running text the same name may since have been put to another use.
    let line = doc.line(span.start).trim();
    if !is_listed && line.len() < LINE_LIMIT {
        claim.words = doc.span_of(line);
    }
    let (before, after) = passage.around(span);
    let sentence = before.start..after.end;
    let foreign = passage
        .last(sentence, Role::Comparison)
        .or_else(|| passage.last(before, Role::Owner))
        .or_else(|| passage.last(after.take(1), Role::Manner));
    if let Some(at) = foreign {
        claim.lower(Stance::Example, passage.cue(at));
    }
    Some(claim)
}
