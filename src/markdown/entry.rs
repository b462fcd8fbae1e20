//! One item of the log: `- DATE — **tag** — statement. Why: reason.`
//!
//! Parsing is lenient, so that no entry is overlooked. Each deviation from the format is
//! recorded as a [`EntryFault`], for the lint and the checks to report.

use std::fmt;

use jiff::civil::Date;

use super::Document;
use super::fields::{
    DASHES, EntryFault, is_tag_char, is_valid_tag, kebab_case, normalize_tag, read_date,
    split_date, split_separator, split_tag,
};
use super::trailer::{self, Trailer};
use crate::base::finding::Edit;
use crate::base::text::{Span, clip, covers, has_any_word, one_line, span_of};

/// The most characters that a new entry may have after its tag.
pub const BODY_LIMIT: usize = 500;
/// After a strike, text with one of these words only explains the strike.
const STRIKE_REMARKS: [&str; 8] =
    ["supersed", "revers", "revert", "replaced", "graduated", "merged", "obsolete", "see "];

#[derive(Clone, Debug)]
pub struct Entry {
    /// Whole lines, with the last line ending.
    pub span: Span,
    /// The first line after the bullet.
    pub head: Span,
    pub date: Option<Date>,
    /// The date as written, which in Historic may be a month or a quarter.
    pub date_text: String,
    /// In lower case, without trailing punctuation or a note in brackets.
    pub tag: Option<String>,
    /// The text after the tag, on one line.
    pub body: String,
    pub is_struck: bool,
    pub is_historic: bool,
    pub supersedes: Vec<Reference>,
    pub faults: Vec<EntryFault>,
    /// Characters in the body, not counting its links.
    pub length: usize,
    /// What is between the bold marks.
    written_tag: String,
    /// Whether a dash or a colon separates the tag from the body.
    has_tag_separator: bool,
}

/// An entry named by its date and tag.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub date: Date,
    pub tag: String,
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.date, self.tag)
    }
}

impl Reference {
    /// Reads `DATE TAG` from the start of `text`, and returns the rest too.
    pub fn parse(text: &str) -> Option<(Self, &str)> {
        let is_gap = |c: char| c.is_whitespace() || DASHES.contains(&c) || "*`".contains(c);
        let (date, rest) = text.trim_start_matches(is_gap).split_at_checked(10)?;
        let rest = rest.trim_start_matches(is_gap);
        let tag = rest.split(|c| !is_tag_char(c)).next()?.trim_end_matches('.');
        let reference = Self { date: date.parse().ok()?, tag: tag.to_lowercase() };
        (!tag.is_empty()).then(|| (reference, rest[tag.len()..].trim_start_matches(['*', '`'])))
    }
}

impl Entry {
    /// `None` for a placeholder, and for an undated bullet unless `is_strict`.
    pub fn parse(doc: &Document, span: Span, is_historic: bool, is_strict: bool) -> Option<Self> {
        let raw = doc.slice(&span);
        let head = doc.span_of(after_bullet(doc.line(span.start).trim_start())?.trim_end());
        let whole = one_line(&doc.text()[head.start..span.end]);
        let plain = without_strikes(&whole);
        let (date_text, rest) = split_date(&plain);
        if date_text.is_empty() && (!is_strict || is_placeholder(&plain)) {
            return None;
        }
        let (first_dash, rest) = split_separator(rest);
        // In `**Never** deploy on Friday` the bold word opens the sentence.
        let (written_tag, rest) = match split_tag(rest) {
            (Some(word), after)
                if word.starts_with(char::is_uppercase)
                    && !word.ends_with([':', '.'])
                    && after.trim_start().starts_with(char::is_lowercase) =>
            {
                (None, rest)
            }
            split => split,
        };
        let (second_dash, body) =
            if written_tag.is_some() { split_separator(rest) } else { (" — ", rest) };

        let mut faults = Vec::new();
        let date = read_date(date_text, is_historic, &mut faults);
        let tag = written_tag.map(normalize_tag).filter(|tag| !tag.is_empty());
        match (written_tag, &tag) {
            (Some(written), Some(_)) if !is_valid_tag(written) => {
                faults.push(EntryFault::TagSpelling(written.to_owned()))
            }
            (_, None) => faults.push(EntryFault::NoTag),
            _ => {}
        }
        let (supersedes, length) = read_links(body, &mut faults);
        if body.is_empty() {
            faults.push(EntryFault::EmptyBody);
        }
        let has_odd_space = doc.slice(&head).chars().take(14).any(|c| c == '\u{a0}');
        let dashes_fit = (date_text.is_empty() || first_dash == " — ")
            && (body.is_empty() || second_dash == " — ");
        if !raw.starts_with("- ") || !dashes_fit || has_odd_space {
            faults.push(EntryFault::Punctuation);
        }
        Some(Self {
            is_struck: is_struck(&whole, plain.len() - body.len()),
            date_text: date_text.trim_matches(['*', '`']).to_owned(),
            body: body_with_strikes(&whole, body),
            written_tag: written_tag.unwrap_or_default().to_owned(),
            has_tag_separator: !second_dash.trim().is_empty()
                || written_tag.is_some_and(|tag| tag.ends_with([':', '.'])),
            span,
            head,
            date,
            tag,
            is_historic,
            supersedes,
            faults,
            length,
        })
    }

    /// Parses a text that is one list item.
    pub fn from_text(text: &str) -> Option<Self> {
        Self::parse(&Document::parse(text), 0..text.len(), false, true)
    }

    /// `DATE TAG`, as a `Supersedes:` link would name it.
    pub fn label(&self) -> String {
        match (&self.tag, self.date_text.as_str()) {
            (Some(tag), date) => format!("{date} {tag}").trim().to_owned(),
            (None, "") => clip(&self.body, 40),
            (None, date) => date.to_owned(),
        }
    }

    /// Its date, or the end of the month or quarter that it gives in place of one.
    pub fn last_day(&self) -> Option<Date> {
        let period = || {
            let (year, rest) = self.date_text.split_once('-')?;
            let month = match rest.strip_prefix(['Q', 'q']) {
                Some(quarter) => quarter.parse::<i8>().ok()?.checked_mul(3)?,
                None => rest.trim_end_matches(['X', 'x']).trim_end_matches('-').parse().ok()?,
            };
            Some(Date::new(year.parse().ok()?, month, 1).ok()?.last_of_month())
        };
        self.date.or_else(period)
    }

    pub fn reference(&self) -> Option<Reference> {
        Some(Reference { date: self.date?, tag: self.tag.clone()? })
    }

    /// The date as YYYY-MM-DD, or as written if it cannot be read.
    pub fn normalized_date(&self) -> String {
        self.date.map_or_else(|| self.date_text.clone(), |date| date.to_string())
    }

    /// Identifies the entry regardless of its punctuation, wrapping and strikes.
    pub fn key(&self) -> String {
        let tag = self.tag.as_deref().unwrap_or_default();
        format!("{}\0{tag}\0{}", self.normalized_date(), without_strikes(&self.body))
    }

    /// Whether it records that earlier entries became a rule.
    pub fn is_graduation(&self) -> bool {
        self.body.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("graduated"))
    }

    pub fn has_reason(&self) -> bool {
        has_any_word(&self.body.to_lowercase(), &["why", "because", "reason"])
            || self.is_graduation()
    }

    /// Characters after the date, which is what `mega_entry_chars` limits.
    pub fn full_length(&self) -> usize {
        let tag =
            self.tag.as_ref().map_or(0, |tag| tag.chars().count() + "**** — ".chars().count());
        tag + self.body.chars().count()
    }

    /// Describes the faults that `counts` accepts. A date after `latest` is a fault too.
    pub fn problems(&self, latest: Date, counts: impl Fn(&EntryFault) -> bool) -> Option<String> {
        let future = self.date.filter(|date| *date > latest).map(EntryFault::FutureDate);
        // When the date is missing, the tag may be there but not where the parser looks.
        let is_side_effect = |fault: &EntryFault| {
            *fault == EntryFault::NoTag && self.date_text.is_empty() && self.body.contains("**")
        };
        let faults = self
            .faults
            .iter()
            .chain(&future)
            .filter(|fault| counts(fault) && !is_side_effect(fault));
        let problems: Vec<String> = faults.map(EntryFault::to_string).collect();
        (!problems.is_empty()).then(|| problems.join("; "))
    }

    /// The entry in the standard form, when only its spelling or punctuation is at fault.
    pub fn corrected(&self) -> Option<String> {
        self.in_standard_form(&self.body)
    }

    /// The same for an entry of one line, with its body byte for byte.
    pub fn corrected_in_place(&self, doc: &Document) -> Option<String> {
        let (head, length) = (doc.slice(&self.head), self.body.replace(' ', "").chars().count());
        let mut visible = head.char_indices().rev().filter(|(_, c)| !c.is_whitespace());
        let body = &head[visible.nth(length.checked_sub(1)?)?.0..];
        if one_line(body) == self.body { self.in_standard_form(body) } else { None }
    }

    /// Whether the bold words are certainly a tag, so that correcting them changes no meaning.
    pub fn is_correction_certain(&self) -> bool {
        let is_plain = |c: char| is_tag_char(c) || " /:".contains(c);
        self.has_tag_separator && self.written_tag.chars().all(is_plain)
    }

    fn in_standard_form(&self, body: &str) -> Option<String> {
        let is_cosmetic = |fault: &EntryFault| {
            matches!(
                fault,
                EntryFault::DateSpelling(_) | EntryFault::TagSpelling(_) | EntryFault::Punctuation
            )
        };
        let tag = kebab_case(self.tag.as_ref()?);
        let has_more_tags = body.starts_with([',', '/', '&', '+']) && body.contains("**");
        // As a tag, the first word of `**NEVER** Push to main` would leave the opposite rule.
        let is_emphasis = !self.has_tag_separator && !self.written_tag.contains(char::is_lowercase);
        if !self.faults.iter().all(is_cosmetic) || tag.is_empty() || has_more_tags || is_emphasis {
            return None;
        }
        let note = match self.written_tag.rsplit_once('(') {
            Some((_, note)) if note.contains(')') => format!("({note} "),
            _ => String::new(),
        };
        Some(format!("- {} — **{tag}** — {note}{body}", self.date?))
    }

    fn first_paragraph<'a>(&self, doc: &'a Document) -> &'a str {
        let block =
            doc.outline.block_at(self.head.start).filter(|block| block.span.end <= self.span.end);
        &doc.text()[self.head.start..block.map_or(self.head.end, |block| block.span.end)]
    }

    /// Whether it is struck, and no statement that may still hold follows the strike.
    pub fn is_obsolete(&self, doc: &Document) -> bool {
        let pieces: Vec<&str> = self.first_paragraph(doc).split("~~").collect();
        let [_, struck, .., tail] = pieces[..] else { return self.is_struck };
        let tail = tail.to_lowercase();
        let is_remark = tail.split_whitespace().count() < 3
            || STRIKE_REMARKS.iter().any(|word| tail.contains(word));
        self.is_struck && (is_remark || !struck.ends_with('.'))
    }

    /// The edits that strike the entry's first paragraph through.
    pub fn strike(&self, doc: &Document) -> Vec<Edit> {
        let mut end = self.head.start + self.first_paragraph(doc).len();
        if let Some(Trailer::Rule(at)) = trailer::find(doc, &self.span) {
            end = end.min(doc.text()[..at].trim_end().len());
        }
        // Strikes do not nest, so around a partial one only the date is struck.
        let has_strike = doc.text()[self.head.start..end].contains("~~");
        let first_word = doc.slice(&self.head).split_whitespace().next().unwrap_or_default();
        let end = if has_strike { self.head.start + first_word.len() } else { end };
        vec![Edit::insert(self.head.start, "~~"), Edit::insert(end, "~~")]
    }
}

/// The line left in the log for an archive: `- 2026-Q1 — **archived** — 14 entries → PATH.`
#[derive(Debug)]
pub struct Teaser {
    pub span: Span,
    pub quarter: String,
    pub count: Span,
}

impl Teaser {
    pub(super) fn parse(doc: &Document, span: &Span) -> Option<Self> {
        let line = after_bullet(doc.line(span.start).trim_start())?;
        let (quarter, rest) = line.split_at_checked(7)?;
        let is_quarter =
            matches!(quarter.as_bytes(), [b'1' | b'2', _, _, _, b'-', b'Q' | b'q', b'1'..=b'4']);
        let rest = split_separator(rest).1;
        let (tag, rest) = split_tag(rest);
        let counted = split_separator(rest).1;
        let (number, rest) = counted.split_once(' ')?;
        let noun = rest.split([' ', '.']).next()?;
        let is_teaser = is_quarter
            && number.parse::<usize>().is_ok()
            && ["entry", "entries"].iter().any(|word| word.eq_ignore_ascii_case(noun))
            && tag.unwrap_or(rest).to_lowercase().contains("archived")
            && !covers(&doc.outline.struck, doc.span_of(line).start);
        let count = doc.span_of(number).start..doc.span_of(noun).end;
        is_teaser.then(|| Self { span: span.clone(), quarter: quarter.to_uppercase(), count })
    }
}

/// The text after a list marker.
pub(super) fn after_bullet(line: &str) -> Option<&str> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = match digits {
        0 => line.strip_prefix(['-', '*', '+', '•', '–', '—', '·', '◦', '▪'])?,
        1..=3 => line[digits..].strip_prefix(['.', ')'])?,
        _ => return None,
    };
    rest.starts_with([' ', '\t', '\u{a0}']).then(|| rest.trim_start())
}

/// Whether a nested bullet is an entry indented by mistake, not a detail of the one above.
pub(super) fn opens_like_entry(text: &str) -> bool {
    let (date, rest) = split_date(text);
    let (separator, rest) = split_separator(rest);
    date.len() == 10 && (separator.contains('—') || split_tag(rest).0.is_some())
}

fn is_placeholder(text: &str) -> bool {
    let text = text.trim_start_matches(['(', '_', '*', '`']).to_lowercase();
    ["yyyy", "none", "no entries", "nothing yet", "<!--"]
        .iter()
        .any(|start| text.starts_with(start))
        || text.is_empty()
}

fn without_strikes(text: &str) -> String {
    text.replace("~~", "")
}

/// Whether a strike opens before the body, or covers all of it.
fn is_struck(whole: &str, body_start: usize) -> bool {
    let Some(open) = whole.find("~~") else { return false };
    let Some(length) = whole[open + 2..].find("~~") else { return false };
    let after = &whole[open + length + 4..];
    open < body_start || (open == body_start && !after.contains(char::is_alphanumeric))
}

/// The body with its own strikes, unless a strike reaches into it from the date or tag.
fn body_with_strikes(whole: &str, plain_body: &str) -> String {
    let head = without_strikes(whole).len() - plain_body.len();
    let is_clean_head = whole.find("~~").is_some_and(|open| open >= head);
    if is_clean_head { &whole[head..] } else { plain_body }.to_owned()
}

/// The `Supersedes:` links, and the length of the body without them.
fn read_links(body: &str, faults: &mut Vec<EntryFault>) -> (Vec<Reference>, usize) {
    const KEYWORD: &str = "supersedes:";
    let (mut links, mut prose, mut rest) = (Vec::new(), String::new(), body);
    let lower = body.to_ascii_lowercase();
    let mut in_code = false;
    while let Some(at) = lower[span_of(body, rest).start..].find(KEYWORD) {
        prose.push_str(&rest[..at]);
        in_code ^= rest[..at].matches('`').count() % 2 == 1;
        rest = &rest[at + KEYWORD.len()..];
        if in_code {
            prose.push_str(KEYWORD);
            continue;
        }
        let known = links.len();
        while let Some((link, after)) =
            Reference::parse(rest.trim_start_matches([',', ';']).trim_start_matches(" and"))
        {
            links.push(link);
            rest = after;
        }
        rest = rest.strip_prefix('.').unwrap_or(rest);
        if links.len() == known && !faults.contains(&EntryFault::BrokenLink) {
            faults.push(EntryFault::BrokenLink);
        }
    }
    (links, (prose + rest).trim().chars().count())
}
