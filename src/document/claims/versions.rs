//! Numbers that go stale: "React 18", "**Version:** 1.2.0", "the latest migration is `V27`".

use super::Stance;
use crate::document::Document;
use crate::text::{Span, find_word, has_any_word, is_word_char};

#[derive(Clone, Debug)]
pub struct VersionClaim {
    /// The digits and dots.
    pub span: Span,
    pub parts: Vec<u64>,
    /// Up to three words before it, nearest last, in lower case.
    pub subject: Vec<String>,
    /// That word is capitalised or in code, as a product's name is.
    pub is_named: bool,
    /// `3.9+` or `>= 3.9`.
    pub is_minimum: bool,
    pub stance: Stance,
}

/// Bytes of a line that are read before a number.
const REACH: usize = 100;

/// They follow a number that is one of several, a bound, or no version at all.
const QUALIFIERS: &[&str] = &[
    "/",
    "-",
    "–",
    "→",
    "->",
    "to ",
    "and ",
    "or ",
    "through ",
    "%",
    "times",
    "introduced",
    "added",
    "changed",
    "broke",
    "has ",
    "had ",
];

/// After one of these, a version is not simply the one in use.
const ASIDES: &[&str] = &["that", "who", "when", "still", "plan", "plans", "planning", "want"];

/// After a name in code, they give what that thing asks for, which the project need not use.
const DEMANDS: &[&str] =
    &["depend on", "depends on", "require", "requires", "need", "needs", "supports", "bundles"];

/// A version that something was seen with stays true of that occasion.
const OCCASIONS: &[&str] = &[
    "verified",
    "confirmed",
    "observed",
    "reproduced",
    "measured",
    "tested",
    "seen",
    "bug",
    "fails",
    "crashes",
    "breaks",
    "incompatible",
    "conflicts",
];

/// Between "latest" and a number, they narrow it to part of the series.
const NARROWERS: &[&str] =
    &["that", "which", "to", "on", "with", "before", "applied", "deployed", "released", "touching"];

fn line_before(doc: &Document, at: usize) -> &str {
    let start = doc.full_line(at).start.max(at.saturating_sub(REACH));
    (start..=at).find_map(|start| doc.text().get(start..at)).unwrap_or_default()
}

pub(super) fn find(doc: &Document) -> Vec<VersionClaim> {
    let is_part = |c: char| is_word_char(c) || c == '.';
    let runs = doc.outline.prose.iter().chain(&doc.outline.code);
    let tokens = runs.flat_map(|run| doc.slice(run).split(move |c| !is_part(c)));
    tokens
        .filter_map(|token| read(doc, token.trim_end_matches('.').trim_start_matches('v')))
        .collect()
}

fn read(doc: &Document, token: &str) -> Option<VersionClaim> {
    let number = token.trim_end_matches(".x");
    let parts: Vec<u64> = number.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let span = doc.span_of(number);
    let before = line_before(doc, span.start).to_lowercase();
    let after = doc.text()[doc.span_of(token).end..].trim_start_matches(['`', '*', ' ']);
    let is_open = after.starts_with('+') && !doc.text()[span.end..].starts_with(' ')
        || ["or later", "or newer", "or higher", "or above", "and above", "and up"]
            .iter()
            .any(|words| after.starts_with(words));
    let is_listed =
        after.strip_prefix(", ").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_dash = after.starts_with("- ") || after.starts_with("– ");
    let is_pair = ["and ", "or "].iter().any(|word| {
        after.strip_prefix(word).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    });
    let is_qualified =
        QUALIFIERS.iter().any(|word| after.starts_with(word)) && !is_open && !is_dash && !is_pair;
    let head =
        before.trim_end_matches('v').trim_end_matches(|c: char| " \t*`:|(@^~=>≥：".contains(c));
    if is_listed || is_qualified || parts.len() > 4 || !head.ends_with(char::is_alphanumeric) {
        return None;
    }
    if is_not_the_projects(head) {
        return None;
    }
    let words = head
        .rsplit(|c: char| c.is_whitespace() || "*`|([,:".contains(c))
        .filter(|word| !word.is_empty());
    let mut subject: Vec<String> = words.take(3).map(str::to_owned).collect();
    subject.reverse();
    let is_dated = has_any_word(
        &subject.join(" "),
        &["since", "until", "before", "after", "from", "to", "in", "as of", "under"],
    );
    let noun = after.split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or_default();
    let is_a_count = parts.len() == 1 && noun.len() > 3 && noun.ends_with('s');
    let is_aside = has_any_word(head.rsplit(['.', ';', ':', '|']).next().unwrap_or(head), ASIDES)
        || ["style", "era", "syntax", "compatibility", "next"].contains(&noun);
    Some(VersionClaim {
        parts,
        subject,
        is_named: line_before(doc, span.start)
            .split_whitespace()
            .last()
            .is_some_and(|word| word.contains(|c: char| c.is_uppercase() || "`@".contains(c)))
            || before.ends_with('v'),
        span,
        is_minimum: is_open
            || before[head.len()..].contains(['>', '≥'])
            || has_any_word(head, &["minimum", "msrv", "at least"]),
        stance: if is_dated || is_a_count || is_aside { Stance::Doubtful } else { Stance::Asserts },
    })
}

/// Whether the words before a version make it another package's, or that of one occasion.
fn is_not_the_projects(head: &str) -> bool {
    let clause = head.rsplit([';', '|', '—']).next().unwrap_or(head);
    let sentence = clause.rsplit(". ").next().unwrap_or(clause);
    let mut demands = DEMANDS.iter().flat_map(|verb| find_word(sentence, verb));
    let mut occasions = OCCASIONS.iter().flat_map(|cue| find_word(sentence, cue));
    // "Tested with Vitest 3" names the test runner in use.
    let is_an_occasion = |words: &str| {
        has_any_word(words, &["against", "on", "with", "in"]) && !words.starts_with("tested with")
    };
    demands.any(|at| sentence[..at].trim_end_matches([' ', '*']).ends_with('`'))
        || occasions.any(|at| is_an_occasion(&sentence[at..]))
}

/// The newest, or the next, of a numbered series of files.
#[derive(Clone, Debug)]
pub struct SequenceClaim {
    pub span: Span,
    /// What stands before the number in each file's name.
    pub prefix: String,
    pub digits: String,
    pub is_next: bool,
}

impl SequenceClaim {
    pub(super) fn read(doc: &Document, span: &Span) -> Option<Self> {
        let name = crate::paths::name(doc.slice(span));
        let (prefix, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let (digits, tail) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let is_version = tail
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let before = line_before(doc, span.start).to_lowercase();
        // A cue belongs to the first name that follows it.
        let clause = before.trim_end_matches('`').rsplit([';', ',', '.']).next()?;
        let is_series =
            has_any_word(&before, &["migration", "migrations", "adr", "rfc", "schema", "number"]);
        let is_next = has_any_word(clause, &["next"]) && (is_series || !prefix.is_empty());
        let is_latest = has_any_word(clause, &["latest", "newest", "highest", "most recent"])
            || is_series && has_any_word(clause, &["current", "currently", "last"]);
        let cues = ["next", "latest", "newest", "highest", "recent", "current", "last"];
        let cue = cues.iter().filter_map(|cue| clause.rfind(cue)).max().unwrap_or(0);
        if has_any_word(&clause[cue..], NARROWERS) && !is_next {
            return None;
        }
        let has_shape = !prefix.contains(' ')
            && !is_version
            && digits.len() < 19
            && (!prefix.is_empty() || digits.len() > 2);
        (has_shape && (is_next || is_latest)).then(|| Self {
            span: span.clone(),
            prefix: prefix.to_owned(),
            digits: digits.to_owned(),
            is_next,
        })
    }
}
