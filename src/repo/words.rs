//! Finds many names in a text at once.

use aho_corasick::AhoCorasick;

use super::files::{Known, Unknown};
use crate::text::is_word_char;

pub fn finder(names: &[impl AsRef<[u8]>]) -> Known<AhoCorasick> {
    // A table is twice as fast, and small enough for any real file's names.
    let kind = (names.len() < 1000).then_some(aho_corasick::AhoCorasickKind::DFA);
    AhoCorasick::builder()
        .kind(kind)
        .build(names)
        .map_err(|_| Unknown::Vague("too many names to search for"))
}

/// For long texts that are searched for in a few small files, where building a table does not pay.
pub fn sparse_finder(texts: &[&str]) -> Known<AhoCorasick> {
    let kind = Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA);
    AhoCorasick::builder()
        .kind(kind)
        .build(texts)
        .map_err(|_| Unknown::Vague("too much to search for"))
}

/// Each name's index and place, where it is not part of a longer word.
pub fn whole_words<'a>(
    finder: &'a AhoCorasick,
    text: &'a [u8],
) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> + 'a {
    let joins = |at: Option<usize>| {
        at.and_then(|at| text.get(at)).is_some_and(|&byte| is_word_char(byte.into()))
    };
    finder
        .find_overlapping_iter(text)
        .filter(move |hit| !joins(hit.start().checked_sub(1)) && !joins(Some(hit.end())))
        .map(|hit| (hit.pattern().as_usize(), hit.range()))
}
