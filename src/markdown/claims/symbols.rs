//! Code spans that name something in the code.

use super::claim::{Claim, ClaimKind, SymbolClaim};
use crate::base::paths;
use crate::base::text::is_word_char;
use crate::markdown::Document;

/// `code` is a slice of the document: `Name`, `a::b_c()`, `Type.method(x)` or `--a-flag`.
pub(super) fn read(doc: &Document, code: &str) -> Vec<Claim> {
    let claim = |name: &str, is_bare_call| {
        let symbol = SymbolClaim { name: name.to_owned(), is_bare_call };
        Claim::new(doc.span_of(name), ClaimKind::Symbol(symbol))
    };
    if let Some(name) = variable(code).or_else(|| flag(code)) {
        return vec![claim(name, false)];
    }
    let code = code.trim_start_matches("await ").trim_start_matches("new ");
    // A module's path may be written as the directory that it is.
    let code = code.strip_suffix('/').filter(|path| path.contains("::")).unwrap_or(code);
    let (path, is_call) = code.split_once('(').map_or((code, false), |(path, _)| (path, true));
    let has_extension =
        path.contains('.') && paths::extension(path).chars().all(|c| c.is_ascii_lowercase());
    let is_plain = path.replace("->", ".").chars().all(|c| is_word_char(c) || ":.#$".contains(c));
    if has_extension && !is_call || !is_plain {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for name in path.split(|c| !is_word_char(c)) {
        let is_bare_call = is_call && name == path;
        let is_name = name.len() > 3 && !name.starts_with(|c: char| c.is_ascii_digit());
        if is_name && (has_two_words(name) || is_bare_call) {
            claims.push(claim(name, is_bare_call));
        }
    }
    claims
}

fn flag(code: &str) -> Option<&str> {
    let flag = code.split([' ', '=']).next()?;
    let is_plain = flag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    (flag.starts_with("--") && flag.len() > 4 && is_plain).then_some(flag)
}

/// The variable in `A_B=1` or `$A_B`.
fn variable(code: &str) -> Option<&str> {
    let name = match code.strip_prefix('$') {
        Some(rest) => rest.trim_matches(['{', '}']),
        None => code.split_once('=')?.0,
    };
    let is_upper = name.chars().all(|c| is_word_char(c) && !c.is_ascii_lowercase());
    (is_upper && has_two_words(name)).then_some(name)
}

/// A single word could be anything.
fn has_two_words(name: &str) -> bool {
    let has_hump = name
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    (has_hump || name.trim_matches('_').contains('_')) && !name.ends_with('_')
}
