//! Parses a reader's answer. Nothing here does I/O.
//!
//! One form is a single JSON object with a list of `verdicts`. The other is what a brief asks for:
//! one verdict on each line, and then the brief's end mark.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ledger::Reviewed;
use super::record::Citation;
use super::since::Checkout;
use crate::base::store::fingerprint;

/// Characters of an id that a brief shows.
pub const SHORT_ID: usize = 6;
const FORM: &str = r#"the input has to be the answer to a brief, or {"verdicts": [{"id", "verdict", "reason", "evidence"}]}"#;

#[derive(Deserialize)]
pub struct SubmittedVerdict {
    pub id: String,
    pub verdict: String,
    pub reason: Option<String>,
    pub evidence: Option<Vec<Citation>>,
    pub replacement: Option<String>,
    /// The part of the statement that the replacement is for, if not all of it.
    pub old: Option<String>,
}

#[derive(Deserialize)]
struct VerdictList {
    verdicts: Vec<SubmittedVerdict>,
}

#[derive(Default)]
pub struct Answer {
    pub verdicts: Vec<SubmittedVerdict>,
    /// For each file, which of its statements the reader was shown.
    pub ends: Vec<(String, String)>,
    /// The state of the code that it was shown.
    pub checkout: Option<String>,
    /// It has the single-object form, which is accepted or rejected as a whole.
    pub is_atomic: bool,
    /// The number and text of each line that starts an object which is not a valid verdict.
    pub damaged: Vec<(usize, String)>,
    /// The short form of what may be an id, in those lines and in any prose.
    pub mentioned: HashSet<String>,
}

impl Answer {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let key = text.trim_start().strip_prefix('{').map(str::trim_start);
        let is_list = key.is_some_and(|key| key.starts_with("\"verdicts\""))
            || serde_json::from_str::<Value>(text).is_ok_and(|it| it.get("verdicts").is_some());
        let answer = Self::from_lines(text);
        if is_list && answer.ends.is_empty() {
            let list: VerdictList = serde_json::from_str(text).context(FORM)?;
            return Ok(Self { verdicts: list.verdicts, is_atomic: true, ..Self::default() });
        }
        ensure!(
            !answer.verdicts.is_empty() || !answer.ends.is_empty(),
            "no verdict and no end mark was found; {FORM}"
        );
        Ok(answer)
    }

    /// A model may put prose or a fence around the objects, or spread one over several lines.
    pub fn from_lines(text: &str) -> Self {
        let (mut answer, mut rest, mut number) = (Self::default(), text, 1);
        while !rest.is_empty() {
            let line = rest.split_inclusive('\n').next().unwrap_or(rest);
            let start =
                line.len() - line.trim_start_matches([' ', '\t', '`', '[', ',', '-', '*']).len();
            let is_object = line[start..].starts_with('{');
            let mut objects = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
            let is_taken =
                is_object && objects.next().is_some_and(|it| it.is_ok_and(|it| answer.take(it)));
            let length = if is_taken { start + objects.byte_offset() } else { line.len() };
            if !is_taken {
                answer.damaged.extend(is_object.then(|| (number, line.to_lowercase())));
                let words = line.split(|c: char| !c.is_ascii_hexdigit());
                let ids = words.filter_map(|it| it.get(..SHORT_ID));
                answer.mentioned.extend(ids.map(str::to_lowercase));
            }
            number += rest[..length].matches('\n').count();
            rest = &rest[length..];
        }
        answer
    }

    /// Whether the object is a verdict, a list of them or an end mark.
    fn take(&mut self, object: Value) -> bool {
        let ends = BTreeMap::<String, String>::deserialize(&object["end"]).ok();
        let verdicts = match VerdictList::deserialize(&object) {
            Ok(list) => list.verdicts,
            Err(_) if object.get("id").is_none() && object.get("verdicts").is_none() => Vec::new(),
            Err(_) => match SubmittedVerdict::deserialize(&object) {
                Ok(one) => vec![one],
                Err(_) => return false,
            },
        };
        let is_understood = ends.is_some() || !verdicts.is_empty();
        self.verdicts.extend(verdicts);
        self.checkout = object["at"].as_str().map(str::to_owned).or(self.checkout.take());
        self.ends.extend(ends.into_iter().flatten());
        is_understood
    }
}

/// The last line of a brief, such as `{"end":{"CLAUDE.md":"1-40,42 9f3a2b"},"at":"4f2a9c1b7e e3b0"}`.
/// It lists the statements by number, with a checksum of their ids, so no state is kept in between.
pub fn end_mark<'a>(statements: impl Iterator<Item = &'a Reviewed>, checkout: &Checkout) -> String {
    let mut by_file: BTreeMap<&str, BTreeMap<usize, &str>> = BTreeMap::new();
    for one in statements {
        by_file.entry(&one.file().name).or_default().extend(one.number.map(|it| (it, &*one.id)));
    }
    let describe = |ids: &BTreeMap<usize, &str>| {
        let numbers: Vec<usize> = ids.keys().copied().collect();
        let range = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let ranges: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect();
        format!("{} {}", ranges.join(","), checksum(ids.values().copied()))
    };
    let ends: BTreeMap<&str, String> =
        by_file.iter().map(|(file, ids)| (*file, describe(ids))).collect();
    match checkout.mark() {
        Some(mark) => json!({"end": ends, "at": mark}).to_string(),
        None => json!({"end": ends}).to_string(),
    }
}

/// The indices of the statements that an end mark lists. `None` if the file's statements have
/// changed.
pub(super) fn listed(mark: &str, statements: &[Reviewed]) -> Option<Vec<usize>> {
    let (ranges, sum) = mark.trim().rsplit_once(' ')?;
    let mut numbers = BTreeSet::new();
    for range in ranges.split(',').take(statements.len()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last): (usize, usize) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        // Ranges that overlap would take quadratic time.
        if last > statements.len() || numbers.last().is_some_and(|end| first <= *end) {
            return None;
        }
        numbers.extend(first..=last);
    }
    let is_listed = |at: &usize| statements[*at].number.is_some_and(|it| numbers.remove(&it));
    let found: Vec<usize> = (0..statements.len()).filter(is_listed).collect();
    (checksum(found.iter().map(|at| &*statements[*at].id)) == sum).then_some(found)
}

fn checksum<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    format!("{:.6}", fingerprint(&String::from_iter(ids)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_are_found_among_prose_and_fences() {
        let answer = Answer::from_lines(
            "I doubt 3f9a1c.\r\n```json\n{\"id\":\"a\",\n \"verdict\":\"false\"},\n\
             {\"id\":\"80d2e6\",\"verdict\n`{\"end\":{\"A.md\":\"1 0\"}}`\n```",
        );
        assert_eq!(Vec::from_iter(answer.verdicts.iter().map(|it| &*it.id)), ["a"]);
        assert_eq!((answer.ends.len(), answer.damaged.len(), answer.damaged[0].0), (1, 1, 5));
        assert_eq!(answer.mentioned, HashSet::from(["3f9a1c".into(), "80d2e6".into()]));
    }

    #[test]
    fn a_list_that_is_cut_short_is_not_read_by_line() {
        assert!(
            Answer::parse("{\"verdicts\": [\n{\"id\":\"a\",\"verdict\":\"unknown\"},").is_err()
        );
        assert!(Answer::parse("All is well.").is_err());
    }
}
