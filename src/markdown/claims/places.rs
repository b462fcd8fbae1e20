//! The names that stand beside a `file:line`, and so are said to be there.

use super::claim::{Claim, ClaimKind, PlaceClaim};
use super::symbols::{has_two_words, identifiers};
use crate::base::text::Span;
use crate::markdown::Document;

const NAME_LIMIT: usize = 24;

/// A claim for each cited line that has names beside it. `claims` are in the order of the text.
pub(super) fn find(doc: &Document, claims: &[Claim]) -> Vec<Claim> {
    let cited: Vec<&Claim> =
        claims.iter().filter(|claim| matches!(claim.kind, ClaimKind::Line(..))).collect();
    let place = |(index, claim): (usize, &&Claim)| {
        let ClaimKind::Line(path, from) = &claim.kind else { return None };
        let line = doc.full_line(claim.span.start);
        let shares_line = |other: Option<usize>| {
            other.and_then(|at| cited.get(at)).is_some_and(|it| line.contains(&it.span.start))
        };
        // With several, there is no telling which name belongs to which.
        if shares_line(index.checked_sub(1)) || shares_line(Some(index + 1)) {
            return None;
        }
        let written = doc.slice(&claim.words);
        let numbers = written[written.find([':', '#'])?..].split(|c: char| !c.is_ascii_digit());
        let to = numbers.filter_map(|number| number.parse().ok()).max()?;
        let mut names = in_code_spans(doc, &line);
        if names.is_empty() {
            names = below(doc, &line);
        }
        names.truncate(NAME_LIMIT);
        let names: Vec<String> = names.into_iter().map(str::to_owned).collect();
        let place = PlaceClaim { path: path.clone(), from: *from, to, names };
        let is_named = !place.names.is_empty();
        let (span, kind) = (claim.words.clone(), ClaimKind::Place(place));
        is_named.then(|| Claim { span, kind, ..(*claim).clone() })
    };
    cited.iter().enumerate().filter_map(place).collect()
}

fn in_code_spans<'a>(doc: &'a Document, within: &Span) -> Vec<&'a str> {
    let all = &doc.outline.code;
    let spans = all[all.partition_point(|span| span.start < within.start)..].iter();
    let codes = spans.take_while(|span| span.start < within.end).map(|span| doc.slice(span));
    let is_path = |code: &str| {
        code.contains('/') && !code.contains(' ')
            || code.split_once(':').is_some_and(|(_, rest)| rest.starts_with(char::is_numeric))
    };
    codes.filter(|code| !is_path(code)).flat_map(telling_names).collect()
}

fn telling_names(code: &str) -> impl Iterator<Item = &str> {
    identifiers(code).filter(move |name| {
        let is_call = code[crate::base::text::span_of(code, name).end..].starts_with('(');
        name.len() > 3 && (has_two_words(name) || is_call)
    })
}

/// The names in the fence or the list that a line introduces.
fn below<'a>(doc: &'a Document, line: &Span) -> Vec<&'a str> {
    let outline = &doc.outline;
    let Some(index) = outline.block_index_at(line.end.saturating_sub(3)) else { return Vec::new() };
    if outline.blocks[index].span.end > line.end {
        return Vec::new();
    }
    let fence = outline.fences.get(outline.fences.partition_point(|it| it.span.start < line.end));
    if let Some(fence) = fence.filter(|fence| fence.lead_in == Some(index)) {
        return telling_names(doc.slice(&fence.body)).collect();
    }
    let items = outline.blocks[index + 1..].iter().take_while(|it| it.lead_in == Some(index));
    items.flat_map(|item| in_code_spans(doc, &item.span)).collect()
}
