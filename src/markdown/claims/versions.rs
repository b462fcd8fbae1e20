//! Version numbers: "React 18", "**Version:** 1.2.0".

use super::claim::{Claim, ClaimKind, Stance, VersionClaim};
use super::cues::Role;
use super::passage::{Passage, Run};
use super::stance::Stances;
use super::tokens::Piece;
use crate::base::text::{Span, is_word_char};
use crate::markdown::{BlockKind, Document};

/// Bytes of a line that are read before a number.
const REACH: usize = 100;
/// A bare "Version:" is the project's own only this near the top of the file.
const HEAD_LINES: usize = 12;
/// Versions on each side of one that it may be compared with.
const NEIGHBOURS: usize = 4;

pub(super) fn find(prose: &Stances) -> Vec<Claim> {
    let doc = prose.doc;
    let runs = doc.outline.prose.iter().chain(&doc.outline.code);
    let tokens = runs.flat_map(|run| doc.slice(run).split(|c| !is_word_char(c) && c != '.'));
    let mut claims: Vec<Claim> = tokens
        .filter_map(|token| read(prose, token.trim_end_matches('.').trim_start_matches('v')))
        .collect();
    claims.sort_by_key(|claim| claim.span.start);
    note_alternatives(doc, &mut claims);
    claims
}

fn read(prose: &Stances, token: &str) -> Option<Claim> {
    let doc = prose.doc;
    let number = token.trim_end_matches(".x");
    let parts: Vec<u64> = number.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let span = doc.span_of(number);
    let line_start = doc.full_line(span.start).start;
    let from = doc.text().ceil_char_boundary(line_start.max(span.start.saturating_sub(REACH)));
    let before = &doc.text()[from..span.start];
    let head =
        before.trim_end_matches(['v', 'V']).trim_end_matches(|c| " \t*`:|(@^~=>≥：".contains(c));
    let head = listed_package(doc, head, &span).unwrap_or(head);
    // Nobody calls a release "0": "ESLint 0" counts errors.
    if parts.len() > 4 || token == "0" || !head.ends_with(char::is_alphanumeric) {
        return None;
    }
    let passage = prose.passage_at(span.start)?;
    let (earlier, later) = passage.around(&span);
    let after = &doc.text()[doc.span_of(token).end..];
    let is_open = after.trim_start_matches(['`', '*']).starts_with('+')
        || passage.starts(later.start, Role::OrLater);
    if !is_open && is_one_of_several(passage, &later, after) {
        return None;
    }

    let words = head.rsplit(|c: char| c.is_whitespace() || "*`|([,:".contains(c));
    // A list's bullet or number is no part of a name.
    let block_start = doc.outline.block_at(span.start)?.span.start;
    let is_word = |word: &&str| !word.is_empty() && doc.span_of(word).start >= block_start;
    let words: Vec<&str> = words.filter(is_word).take(3).collect();
    let last_word = before.split_whitespace().next_back().unwrap_or(before);
    let version = VersionClaim {
        subject: words.iter().rev().map(|word| word.to_lowercase()).collect(),
        is_named: last_word.contains(|c: char| c.is_uppercase() || "`@".contains(c))
            || before.ends_with('v'),
        is_minimum: is_open
            || before[head.len()..].contains(['>', '≥'])
            || passage.has(&earlier, Role::Minimum),
        is_own: is_own(doc, &span, &words, passage, &earlier),
        may_be_own: is_bare(&words) && !dates_the_document(doc, &span),
        may_date_a_feature: may_date_a_feature(prose, &span, before, passage, &earlier),
        is_decision: doc.log().is_some_and(|log| log.entry_at(span.start).is_some())
            || passage.has(&(earlier.start..later.end), Role::Decision),
        alternatives: Vec::new(),
        parts,
    };
    let lowering = lowering(passage, &earlier, &later, &version);
    let mut claim = Claim::new(span.clone(), ClaimKind::Version(version));
    claim.words = doc.span_of(words.first()?).start..span.end;
    let name = doc.span_of(words.last()?).start..doc.span_of(head).end;
    if !is_whole_item(doc, &name, &doc.span_of(token)) {
        claim.infer("a number in prose");
    }
    if let Some((stance, at)) = lowering {
        claim.lower(stance, passage.cue(at));
    }
    Some(claim)
}

/// Whether a list item or a table's row has no words but a name and a number.
fn is_whole_item(doc: &Document, name: &Span, number: &Span) -> bool {
    let Some(block) = doc.outline.block_at(number.start) else { return false };
    let has_words = |text: Option<&str>| text.is_some_and(|it| it.contains(char::is_alphanumeric));
    matches!(block.kind, BlockKind::Item | BlockKind::Row)
        && !has_words(doc.text().get(block.span.start..name.start))
        && !has_words(doc.text().get(number.end..block.span.end))
}

/// The name in a line that is only `laravel/scout (SCOUT) - v10`.
fn listed_package<'a>(doc: &Document, head: &'a str, span: &Span) -> Option<&'a str> {
    let name = head.strip_suffix(" -")?.split(" (").next()?;
    let is_alone = matches!(name.split_whitespace().collect::<Vec<_>>()[..], ["-" | "*", _]);
    let is_last = doc.line(span.start).trim_end().ends_with(doc.slice(span));
    let is_a_version = doc.text()[..span.start].ends_with('v') || doc.slice(span).contains('.');
    (is_alone && is_last && is_a_version).then_some(name)
}

/// "18/19", "18, 19", "18 to 20", "18 or 19", "3 times": no one version is stated.
fn is_one_of_several(passage: &Passage, later: &Run, after: &str) -> bool {
    let after = after.trim_start_matches(['`', '*', ' ']);
    let is_dash = after.starts_with("- ") || after.starts_with("– ");
    let is_joined = after.starts_with(['/', '-', '–', '→', '%']) && !is_dash;
    let second = passage.tokens.get(later.start + 1).and_then(|token| token.word());
    let is_listed = second.is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
        && (passage.is(later.start, &Piece::Comma)
            || passage.starts(later.start, Role::Conjunction));
    is_joined || is_listed || !later.is_empty() && passage.starts(later.start, Role::Range)
}

/// The cues that bear on versions alone.
fn lowering(
    passage: &Passage,
    earlier: &Run,
    later: &Run,
    version: &VersionClaim,
) -> Option<(Stance, usize)> {
    let clause = passage.after_last(earlier.clone(), &Piece::ClauseEnd);
    let next = later.clone().next();
    let next_is = |role| next.filter(|at| passage.starts(*at, role));
    if let Some(at) = next_is(Role::Event) {
        return Some((Stance::Past, at));
    }
    let is_anothers_demand = |at: &usize| {
        *at > 0 && passage.starts(*at, Role::Demand) && passage.is(at - 1, &Piece::Code)
    };
    let foreign = passage.last(clause.clone(), Role::Occasion);
    let foreign = foreign.or_else(|| passage.last(clause.clone(), Role::Owner));
    if let Some(at) = foreign.or_else(|| clause.clone().find(is_anothers_demand)) {
        return Some((Stance::Example, at));
    }
    let noun = next.and_then(|at| passage.tokens[at].word()).unwrap_or("");
    let is_a_count = version.parts.len() == 1 && noun.len() > 3 && noun.ends_with('s');
    let nearest = clause.start.max(clause.end.saturating_sub(3))..clause.end;
    let hedge = passage
        .last(nearest, Role::Dating)
        .or_else(|| passage.last(passage.after_last(clause, &Piece::Colon), Role::Aside))
        .or_else(|| next_is(Role::Manner))
        .or(if is_a_count { next } else { None });
    hedge.map(|at| (Stance::Hedged, at))
}

/// `words` are those before the number, nearest first.
fn is_own(doc: &Document, span: &Span, words: &[&str], passage: &Passage, earlier: &Run) -> bool {
    if is_bare(words) && doc.line_number(span.start) <= HEAD_LINES {
        return !dates_the_document(doc, span);
    }
    passage.ends_in(earlier, Role::OwnVersion)
}

fn is_bare(words: &[&str]) -> bool {
    matches!(words, [word] | [word, ">"] if word.eq_ignore_ascii_case("version"))
}

/// Beside a date of last change, a version is that of the document.
fn dates_the_document(doc: &Document, span: &Span) -> bool {
    let line = doc.near(span, REACH).to_lowercase();
    line.contains("updated") || line.contains("document")
}

fn may_date_a_feature(
    prose: &Stances,
    span: &Span,
    before: &str,
    passage: &Passage,
    earlier: &Run,
) -> bool {
    let is_aside = before.rfind('(') > before.rfind(')');
    let mut headings = prose.doc.outline.headings_over(span.start);
    if !is_aside && !headings.any(|heading| heading.span.contains(&span.start)) {
        return false;
    }
    let has = |title: &Passage, role| title.has(&title.all(), role);
    let nearest = prose.titles_over(span.start).next();
    let is_setup = passage.has(earlier, Role::Setup)
        || prose.titles_over(span.start).any(|title| has(title, Role::Setup));
    !is_setup || nearest.is_some_and(|title| has(title, Role::FeatureHeading))
}

/// A line that gives two versions of one thing compares them.
fn note_alternatives(doc: &Document, claims: &mut [Claim]) {
    let describe = |claim: &Claim| match &claim.kind {
        ClaimKind::Version(version) if !version.is_minimum => Some((
            doc.line_number(claim.span.start),
            version.subject.last().cloned(),
            version.parts.clone(),
        )),
        _ => None,
    };
    let all: Vec<_> = claims.iter().map(describe).collect();
    for (index, claim) in claims.iter_mut().enumerate() {
        let line = doc.line_number(claim.span.start);
        let ClaimKind::Version(version) = &mut claim.kind else { continue };
        let near = &all[index.saturating_sub(NEIGHBOURS)..all.len().min(index + NEIGHBOURS + 1)];
        for (other_line, subject, parts) in near.iter().flatten() {
            let is_same_thing = *other_line == line && subject.as_ref() == version.subject.last();
            if is_same_thing && *parts != version.parts {
                version.alternatives.push(parts.clone());
            }
        }
    }
}
