//! Code spans that name something in the code.

use super::claim::{Claim, ClaimKind};
use crate::document::Document;
use crate::paths;
use crate::text::is_word_char;

/// `code` is a slice of the document: `Name`, `a::b_c()`, `Type.method(x)` or `--a-flag`.
pub(super) fn read(doc: &Document, code: &str) -> Vec<Claim> {
    let claim = |name: &str| Claim::new(doc.span_of(name), ClaimKind::Symbol(name.to_owned()));
    if code.starts_with("--") {
        let flag = code.split([' ', '=']).next().unwrap_or_default();
        let is_flag = flag.len() > 4 && flag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        return is_flag.then(|| claim(flag)).into_iter().collect();
    }
    let (path, is_call) = code.split_once('(').map_or((code, false), |(path, _)| (path, true));
    let is_file = !is_call
        && paths::extension(path).chars().all(|c| c.is_ascii_lowercase())
        && path.contains('.');
    if is_file || !path.chars().all(|c| is_word_char(c) || ":.#".contains(c)) {
        return Vec::new();
    }
    let names = path
        .split([':', '.', '#'])
        .filter(|name| name.len() > 3 && !name.starts_with(|c: char| c.is_ascii_digit()));
    names.filter(|name| has_two_words(name) || is_call && path.ends_with(name)).map(claim).collect()
}

/// A single word could be anything.
fn has_two_words(name: &str) -> bool {
    let has_hump = name
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    (has_hump || name.trim_matches('_').contains('_')) && !name.ends_with('_')
}
