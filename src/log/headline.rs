//! Derives a tag and a short summary from the words of a note.

use std::collections::HashSet;

use crate::base::text::{clip, covers, markdown_text, terms};
use crate::markdown::Document;

/// The length to aim for, in characters, and the most that a summary may have to finish a sentence.
const TARGET_LENGTH: usize = 200;
const MAX_LENGTH: usize = 300;
const MAX_TAG_WORDS: usize = 4;
const MAX_TAG_WORD_LENGTH: usize = 16;
/// Words that say how strong a rule is, not what it is about.
const EMPHATIC: &[&str] = &[
    "all",
    "always",
    "avoid",
    "cannot",
    "doesn",
    "don",
    "every",
    "important",
    "isn",
    "never",
    "no",
    "not",
    "note",
    "only",
    "prefer",
    "won",
];
const ABBREVIATIONS: &[&str] = &["cf.", "e.g.", "etc.", "i.e.", "vs."];

/// The first two distinctive words, or more if that tag is taken. Notes that shared
/// a tag would count as one topic, and `Supersedes:` could not tell them apart.
pub(super) fn tag(text: &str, taken: &HashSet<String>) -> String {
    let text = text.to_lowercase();
    let is_distinctive = |word: &&str| {
        word.chars().count() > 1 && !EMPHATIC.contains(word) && !terms(word).is_empty()
    };
    let words =
        text.split(|c: char| !c.is_alphanumeric()).filter(is_distinctive).take(MAX_TAG_WORDS);
    let mut words: Vec<String> =
        words.map(|word| word.chars().take(MAX_TAG_WORD_LENGTH).collect()).collect();
    if words.is_empty() {
        words.push("note".to_owned());
    }
    let least = words.len().min(2);
    let longer = (least..=words.len()).map(|length| words[..length].join("-"));
    let numbered = (2..).map(|number| format!("{}-{number}", words[..least].join("-")));
    longer.chain(numbered).find(|tag| !taken.contains(tag)).unwrap_or_default()
}

/// The first sentences of a one-line paragraph. Never cuts inside code, a link or emphasis.
pub(super) fn summary(paragraph: &str) -> String {
    if paragraph.chars().count() <= TARGET_LENGTH {
        return paragraph.to_owned();
    }
    let outline = Document::parse(paragraph).outline;
    let is_whole = |head: &&str| {
        let at = head.len();
        let is_closed = |mark| {
            let marks = head.match_indices(mark).filter(|(at, _)| !covers(&outline.code, *at));
            marks.count() % 2 == 0
        };
        let is_between =
            head.ends_with('。') || at == paragraph.len() || paragraph[at..].starts_with(' ');
        is_between
            && ["`", "**", "~~"].into_iter().all(is_closed)
            && !covers(&outline.code, at)
            && !outline.links.iter().any(|link| link.span.contains(&at))
    };
    let ends = paragraph.char_indices().take(MAX_LENGTH).map(|(at, c)| at + c.len_utf8());
    let heads: Vec<&str> = ends.map(|end| &paragraph[..end]).filter(is_whole).collect();
    let is_short = |head: &&&str| head.chars().count() <= TARGET_LENGTH;
    let sentences: Vec<&str> = heads.iter().copied().filter(|head| ends_sentence(head)).collect();
    if let Some(head) = sentences.iter().rfind(is_short).or(sentences.first()) {
        return (*head).to_owned();
    }
    match heads.iter().rfind(is_short) {
        Some(head) => format!("{head} …"),
        None => markdown_text(&clip(paragraph, TARGET_LENGTH)),
    }
}

fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(['*', '_', ')', '"', '”']);
    let word = text.rsplit([' ', '(']).next().unwrap_or_default().to_lowercase();
    text.ends_with(['.', '!', '?', '。']) && !ABBREVIATIONS.contains(&word.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_grows_until_it_is_free() {
        let mut taken = HashSet::new();
        for expected in ["mock-database", "mock-database-tests", "mock-database-2"] {
            assert_eq!(tag("**Never** mock the database in tests.", &taken), expected);
            taken.insert(expected.to_owned());
        }
        assert_eq!(tag("?", &taken), "note");
    }

    #[test]
    fn a_summary_ends_where_a_sentence_does() {
        let more = "word ".repeat(70);
        for (text, expected) in [
            (format!("One. Two, e.g. {more}end."), "One."),
            (format!("**Bold. Still bold.** Run `a. {more}`."), "**Bold. Still bold.**"),
            (format!("See [this. {more}](a.md)"), "See …"),
            (format!("用甲。{}", "乙".repeat(400)), "用甲。"),
        ] {
            assert_eq!(summary(&text), expected);
        }
    }
}
