//! The names that a fenced example takes from the project.

use std::collections::HashSet;

use super::claim::{Claim, ClaimKind, Cue, Stance, SymbolClaim};
use super::cues::Role;
use super::stance::Stances;
use super::symbols::{self, has_two_words, identifiers};
use crate::markdown::Fence;

const LANGUAGES: &[&str] = &[
    "rust",
    "rs",
    "go",
    "golang",
    "python",
    "py",
    "typescript",
    "ts",
    "tsx",
    "javascript",
    "js",
    "jsx",
    "java",
    "kotlin",
    "kt",
    "csharp",
    "cs",
    "c#",
    "ruby",
    "rb",
    "php",
    "dart",
    "swift",
    "elixir",
    "ex",
    "scala",
    "vue",
    "svelte",
];
const ENVIRONMENTS: &[&str] = &["bash", "sh", "shell", "zsh", "env", "dotenv"];
const DECLARERS: &[&str] = &[
    "class",
    "def",
    "defp",
    "defmodule",
    "fn",
    "fun",
    "func",
    "function",
    "struct",
    "enum",
    "trait",
    "interface",
    "type",
    "record",
    "module",
    "object",
    "protocol",
    "const",
    "let",
    "var",
    "val",
    "mut",
    "as",
    "void",
    "infer",
];

pub(super) fn read(prose: &Stances, fence: &Fence) -> Vec<Claim> {
    let (doc, language) = (prose.doc, fence.language.as_str());
    let body = doc.slice(&fence.body);
    if ENVIRONMENTS.contains(&language) {
        let lines = body.lines().map(|line| line.trim_start().trim_start_matches("export "));
        // A script that reads its own variable needs nobody else to.
        let set = lines.filter_map(symbols::variable).filter(|it| body.matches(it).count() == 1);
        let claim = |name: &str| {
            let symbol = SymbolClaim { is_in_example: true, ..SymbolClaim::bare(name) };
            Claim::new(doc.span_of(name), ClaimKind::Symbol(symbol))
        };
        return set.map(claim).collect();
    }
    if !LANGUAGES.contains(&language) {
        return Vec::new();
    }
    let own = declared_by(body);
    let (mut claims, mut seen, mut warning) = (Vec::new(), HashSet::new(), None);
    for line in body.lines() {
        let (code, comment) = split_comment(line);
        let against = warns(prose, comment);
        if code.trim().is_empty() && against.is_some() {
            warning.clone_from(&against);
        } else if line.trim().is_empty() {
            warning = None;
        }
        for (head, name, tail) in words_of(code) {
            let symbol = symbols::in_context(head, name, tail);
            let is_own = |name: &str| own.contains(name) || is_placeholder(name);
            let is_type = name.starts_with(char::is_uppercase);
            let is_reference = symbol.is_call || is_type || line.contains("import ");
            let is_distinctive = symbol.has_type_for_owner()
                || is_reference && (has_two_words(name) || symbol.owner.is_some());
            if !is_distinctive || is_own(name) || symbol.owner.as_deref().is_some_and(is_own) {
                continue;
            }
            if seen.insert(symbol.written()) {
                let symbol = SymbolClaim { is_in_example: true, ..symbol };
                let mut claim = Claim::new(doc.span_of(name), ClaimKind::Symbol(symbol));
                if let Some(cue) = against.as_ref().or(warning.as_ref()) {
                    claim.lower(Stance::Negated, cue.clone());
                }
                claims.push(claim);
            }
        }
    }
    claims
}

/// The cue of a comment such as "Bad:" or "Old way".
fn warns(prose: &Stances, comment: &str) -> Option<Cue> {
    if comment.is_empty() {
        return None;
    }
    if comment.contains(['❌', '✗', '🚫']) {
        return Some(Cue::Form("crossed out"));
    }
    let comment = prose.read(&prose.doc.span_of(comment));
    let mut roles = [Role::Past, Role::NegativeHeading, Role::Bad].into_iter();
    Some(comment.cue(roles.find_map(|role| comment.last(comment.all(), role))?))
}

fn split_comment(line: &str) -> (&str, &str) {
    if line.trim_start().starts_with("* ") {
        return line.split_at(0);
    }
    let marks = ["//", "/*", "# "].into_iter().filter_map(|mark| line.find(mark));
    line.split_at(marks.min().unwrap_or(line.len()))
}

/// The identifiers outside strings, each with the code before and after it.
fn words_of(code: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let code = &code[..code.floor_char_boundary(400)];
    identifiers(code).filter_map(move |name| {
        let span = crate::base::text::span_of(code, name);
        let head = &code[..span.start];
        let is_quoted = ['"', '\'', '`'].iter().any(|mark| head.matches(*mark).count() % 2 == 1);
        (!is_quoted).then(|| (head, name, &code[span.end..]))
    })
}

/// What the example itself brings into being.
fn declared_by(body: &str) -> HashSet<&str> {
    let words = body.lines().flat_map(|line| words_of(split_comment(line).0));
    let declared = words.filter(|(head, _, tail)| {
        let (head, tail) = (head.trim(), tail.trim());
        let last = head.rsplit(' ').next().unwrap_or_default();
        let is_assigned = tail.starts_with("= ") || tail.starts_with(":=");
        let has_body = tail.starts_with('(')
            && tail.ends_with('{')
            && !tail.contains("=>")
            && !head.contains('=')
            && !["if", "for", "while", "match"].iter().any(|word| head.starts_with(word));
        let is_method = has_body || head.starts_with("func (") && tail.starts_with('(');
        DECLARERS.contains(&last) && !head.starts_with("import")
            || !head.ends_with(['.', ':', '>']) && (is_assigned || is_method)
    });
    declared.map(|(_, name, _)| name).collect()
}

fn is_placeholder(name: &str) -> bool {
    let rest = ["My", "my", "Your", "your", "Foo", "foo", "Some", "some", "Example", "example"]
        .iter()
        .find_map(|start| name.strip_prefix(start));
    rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}
