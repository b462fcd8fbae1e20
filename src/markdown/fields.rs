//! Parses the date, the dashes and the tag at the start of an entry, in all their spellings.

use std::fmt;

use jiff::civil::Date;

use crate::base::text::{quote, span_of};

pub(super) const DASHES: [char; 6] = ['—', '–', '-', '―', '−', '‒'];

/// How an entry deviates from the format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryFault {
    NoDate,
    ImpossibleDate(String),
    DateSpelling(String),
    FutureDate(Date),
    NoTag,
    TagSpelling(String),
    EmptyBody,
    BrokenLink,
    /// Another bullet, an indent, or another dash: readable, but not the format.
    Punctuation,
}

impl fmt::Display for EntryFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoDate => write!(f, "it does not start with a date as YYYY-MM-DD"),
            Self::ImpossibleDate(date) => write!(f, "{} is not a real date", quote(date)),
            Self::DateSpelling(date) => {
                write!(f, "the date {} is not plain YYYY-MM-DD", quote(date))
            }
            Self::FutureDate(date) => write!(f, "{date} is in the future"),
            Self::NoTag => write!(f, "it has no **topic-tag** after the date"),
            Self::TagSpelling(tag) => {
                write!(f, "the tag {} is not lower-case words joined by hyphens", quote(tag))
            }
            Self::EmptyBody => write!(f, "it says nothing after the tag"),
            Self::BrokenLink => write!(f, "`Supersedes:` is not followed by a date and a tag"),
            Self::Punctuation => write!(
                f,
                "it needs `- ` at the margin and ` — ` (an em dash) after the date and the tag"
            ),
        }
    }
}

fn digit(c: char) -> Option<u32> {
    c.to_digit(10).or_else(|| ('０'..='９').contains(&c).then(|| c as u32 - '０' as u32))
}

/// Splits off a leading date in any spelling. The first part is empty if there is none.
pub(super) fn split_date(text: &str) -> (&str, &str) {
    let bare = text.trim_start_matches(['*', '`', '[']);
    let is_date_char = |c: char| digit(c).is_some() || "-/.–年月日XxQq".contains(c);
    let date = bare
        .split(|c| !is_date_char(c))
        .next()
        .unwrap_or_default()
        .trim_end_matches(['-', '.', '–']);
    let runs: Vec<usize> =
        date.split(|c| digit(c).is_none()).map(|run| run.chars().count()).collect();
    if runs.len() >= 2 && (runs[0] == 4 || runs.get(2) == Some(&4)) {
        let after = &bare[date.len()..];
        let rest =
            if bare.len() < text.len() { after.trim_start_matches(['*', '`', ']']) } else { after };
        return text.split_at(span_of(text, rest).start);
    }
    ("", text)
}

pub(super) fn read_date(
    written: &str,
    is_historic: bool,
    faults: &mut Vec<EntryFault>,
) -> Option<Date> {
    let runs = written.split(|c| digit(c).is_none()).filter(|run| !run.is_empty());
    let numbers: Vec<u32> = runs
        .map(|run| {
            run.chars().filter_map(digit).fold(0u32, |n, d| n.saturating_mul(10).saturating_add(d))
        })
        .collect();
    let date = match numbers[..] {
        [year @ 1901..=2199, month @ 1..=12, day @ 1..=31] => {
            Date::new(year as i16, month as i8, day as i8).ok()
        }
        _ => None,
    };
    match (date, &numbers[..]) {
        (Some(date), _) if date.to_string() == written => {}
        (_, []) => faults.push(EntryFault::NoDate),
        (None, [_, _]) if is_historic => {}
        (None, [year, _, _]) if *year >= 1000 => {
            faults.push(EntryFault::ImpossibleDate(written.to_owned()))
        }
        // Day and month cannot be told apart in 01/02/2026, so `date` stays empty.
        _ => faults.push(EntryFault::DateSpelling(written.to_owned())),
    }
    date
}

pub(super) fn split_separator(text: &str) -> (&str, &str) {
    let marked = text.trim_start();
    let is_spaced = marked.len() < text.len();
    let is_signed = marked.starts_with("--") || is_spaced && marked.starts_with(['-', '−']);
    let rest = match marked.trim_start_matches(|c| DASHES.contains(&c) || c == ':' || c == '：') {
        // The hyphens belong to a word such as `--force`, `-v` or `-1`.
        rest if is_signed && rest.starts_with(char::is_alphanumeric) => marked,
        rest => rest,
    };
    text.split_at(text.len() - rest.trim_start().len())
}

pub(super) fn split_tag(text: &str) -> (Option<&str>, &str) {
    let bold = |mark| text.strip_prefix(mark)?.split_once(mark);
    bold("**").or_else(|| bold("__")).map_or((None, text), |(tag, rest)| (Some(tag), rest))
}

pub(super) fn is_tag_char(c: char) -> bool {
    c.is_alphanumeric() || "-._".contains(c)
}

/// Digits, dots and scripts without case are fine: `2fa`, `v1.2`, `数据库`.
pub(super) fn is_valid_tag(tag: &str) -> bool {
    tag.starts_with(char::is_alphanumeric)
        && tag.chars().all(|c| is_tag_char(c) && c != '_' && !c.is_uppercase())
}

pub(super) fn kebab_case(tag: &str) -> String {
    let tag = tag.replace("++", "pp").replace("c#", "csharp").replace("f#", "fsharp");
    let words =
        tag.split(|c: char| !c.is_alphanumeric() && c != '.').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").trim_matches('.').to_owned()
}

/// The form in which two tags are the same topic.
pub fn normalize_tag(written: &str) -> String {
    let tag = written.trim().trim_end_matches(['.', ',', ':', ';', '!', '?']);
    let tag = match tag.rsplit_once('(') {
        Some((name, _)) if tag.ends_with(')') => name,
        _ => tag,
    };
    tag.trim().to_lowercase()
}
