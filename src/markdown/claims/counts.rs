//! Counts and sizes beside a path: "`routes/` has 3 files", "`app.js` (~900 lines)".

use super::claim::{Claim, ClaimKind, CountClaim, Origin, PathClaim, Unit};
use super::cues::Role;
use super::passage::Passage;
use super::paths;
use super::stance::Stances;
use super::tokens::Piece;
use crate::base::text::Span;
use crate::markdown::Document;

/// A longer line is not read.
const LINE_LIMIT: usize = 600;
/// A smaller number of unnamed things matches a directory by chance.
const FEW: u64 = 5;

struct CitedPath {
    span: Span,
    path: PathClaim,
    pattern: Option<String>,
}

/// `claims` are the document's others, among which are its paths.
pub(super) fn find(prose: &Stances, claims: &[Claim]) -> Vec<Claim> {
    let doc = prose.doc;
    let globs: Vec<CitedPath> =
        doc.outline.code.iter().filter_map(|span| glob(doc, span)).collect();
    let is_in_a_glob = |at| {
        let next = globs.get(globs.partition_point(|glob| glob.span.end <= at));
        next.is_some_and(|glob| glob.span.start <= at)
    };
    let plain = claims.iter().filter(|claim| !is_in_a_glob(claim.span.start)).filter_map(|claim| {
        let path = claim.path().filter(|path| path.origin != Origin::Script)?;
        Some(CitedPath { span: claim.span.clone(), path: path.clone(), pattern: None })
    });
    let mut cited: Vec<CitedPath> = plain.collect();
    cited.extend(globs);
    cited.sort_by_key(|it| it.span.start);

    let mut counts = Vec::new();
    let line_of = |it: &CitedPath| doc.line_number(it.span.start);
    for on_line in cited.chunk_by(|a, b| line_of(a) == line_of(b)) {
        let line = doc.line(on_line[0].span.start);
        if line.len() < LINE_LIMIT && line.contains(|c: char| c.is_ascii_digit()) {
            let passage = prose.read(&doc.span_of(line));
            counts.extend(passage.all().filter_map(|at| read(doc, &passage, at, on_line)));
        }
    }
    counts
}

fn glob(doc: &Document, span: &Span) -> Option<CitedPath> {
    let code = doc.slice(span);
    let (dir, pattern) = code.split_at(code[..code.find('*')?].rfind('/')? + 1);
    let path = paths::read(doc, dir, Origin::Code)?.path()?.clone();
    Some(CitedPath { span: span.clone(), path, pattern: Some(pattern.to_owned()) })
}

fn read(doc: &Document, passage: &Passage, at: usize, cited: &[CitedPath]) -> Option<Claim> {
    let token = &passage.tokens[at];
    token.word().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
    let (before, rest) = doc.text().split_at(token.span.start);
    let length = rest.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(rest.len());
    let digits = rest[..length].trim_end_matches(',');
    let number: u64 = digits.replace(',', "").parse().ok()?;
    let after = &rest[digits.len()..];
    let is_alone = before.ends_with([' ', '(', '~', '≈', '*', '|', '（'])
        && !before.trim_end().ends_with(['<', '>', '≤', '≥', '='])
        && !after.starts_with(['+', '-', '–', '%', '.', '/']);
    let earlier = at.saturating_sub(3)..at;
    if !is_alone || number < 2 || passage.has(&earlier, Role::Bound) {
        return None;
    }

    let mut span = doc.span_of(digits);
    let next = passage.around(&span).1.start;
    let is_bare = before.ends_with('(') && after.starts_with(')');
    let (unit, last) = match after.trim_start().get(..2) {
        Some("KB" | "kB" | "kb") => (Unit::Kilobytes, next.min(at + 1)),
        _ if is_bare => (Unit::Things, at),
        _ if after.starts_with(|c: char| c.is_ascii_alphabetic()) => return None,
        _ => unit(passage, next)?,
    };
    if unit == Unit::Things && number < FEW || passage.starts(last + 1, Role::OrMore) {
        return None;
    }
    if unit != Unit::Kilobytes {
        span.end = span.end.max(passage.tokens[last].span.end);
    }
    let of = subject(passage, &span, cited)?;
    let is_rough = before.ends_with(['~', '≈']) || passage.has(&earlier, Role::Roughly);
    let mut count =
        CountClaim { of: of.path.clone(), pattern: of.pattern.clone(), number, unit, is_rough };
    // A later path on the line may be given from the directory that opens it.
    if cited[0].path.is_dir && cited[0].span != of.span && count.of.within.is_empty() {
        count.of.within.clone_from(&cited[0].path.path);
    }
    let mut claim = Claim::new(span.clone(), ClaimKind::Count(count));
    // Date the claim by the number and the path together.
    let line = doc.span_of(doc.line(span.start).trim());
    let stop = doc.text()[span.end..line.end].find(|c: char| !c.is_ascii_alphanumeric());
    let end = stop.map_or(line.end, |length| span.end + length);
    claim.words = of.span.start.min(span.start)..of.span.end.max(end);
    Some(claim)
}

/// What the words after a number count, and the position of the last of them.
fn unit(passage: &Passage, next: usize) -> Option<(Unit, usize)> {
    let units = [
        (Role::CountedFiles, Unit::Files),
        (Role::CountedDirectories, Unit::Directories),
        (Role::CountedTests, Unit::Tests),
        (Role::CountedLines, Unit::Lines),
    ];
    for at in next..next + 3 {
        let word = passage.tokens.get(at)?.word()?;
        if let Some((_, unit)) = units.iter().find(|(role, _)| passage.starts(at, *role)) {
            return Some((*unit, at));
        }
        if word.len() > 3 && word.ends_with('s') {
            return Some((Unit::Things, at));
        }
    }
    None
}

/// The path in "3 files in `routes/`", or else the last before the number in its sentence.
fn subject<'a>(passage: &Passage, span: &Span, cited: &'a [CitedPath]) -> Option<&'a CitedPath> {
    let after = passage.around(span).1;
    let (earlier, later) = cited.split_at(cited.partition_point(|it| it.span.start < span.start));
    if passage.starts(after.start, Role::Place) && passage.is(after.start + 1, &Piece::Code) {
        let code = &passage.tokens[after.start + 1].span;
        return later.first().filter(|it| code.contains(&it.span.start));
    }
    let nearest = earlier.last().filter(|it| it.span.end <= span.start)?;
    let between = passage.around(&nearest.span).1.start..after.start;
    let is_apart = between.clone().any(|at| passage.is(at, &Piece::SentenceEnd));
    (!is_apart).then_some(nearest)
}
