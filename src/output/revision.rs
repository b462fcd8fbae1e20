//! Renders the comparison of two revisions as text or JSON.

use anstyle::{AnsiColor, Style};
use serde_json::json;
use similar::{ChangeTag, DiffTag, TextDiff};

use super::json::JsonFinding;
use super::model;
use super::screen::Paint;
use crate::base::text::{clip, kilobytes, printable};
use crate::compact::revision::moves::{DIFF_TIMEOUT, LineRange, MovedText, line_diff};
use crate::compact::revision::{ChangedFile, Comparison, Revision, grade};

/// From this length, a line that is partly changed shows only the words around each change.
const LONG_LINE: usize = 100;
const WORDS_AROUND: usize = 5;

const REMOVED: Paint = Paint(AnsiColor::Red.on_default());
const ADDED: Paint = Paint(AnsiColor::Green.on_default());
const BOLD: Paint = Paint(Style::new().bold());

pub fn text(comparison: &Comparison) -> String {
    let Comparison { old, new, .. } = comparison;
    let (old_grade, new_grade) = (grade(&old.report), grade(&new.report));
    let mut out = format!("{} → {}: grade {old_grade} → {new_grade}\n", old.label, new.label);
    out += &format!(
        "Loaded at launch: {} → {}, about {} → {} tokens\n",
        kilobytes(old.launch.bytes),
        kilobytes(new.launch.bytes),
        old.launch.tokens,
        new.launch.tokens
    );
    let (changes, moves) = comparison.changes();
    if changes.is_empty() {
        out += "No instruction file changed.\n";
    }
    if !moves.is_empty() {
        out += &format!("\n{BOLD}Moved{BOLD:#}\n");
        out.extend(moves.iter().map(one_move));
    }
    for changed in &changes {
        let [before, after] = changed.texts.map(str::len);
        let sign = if after < before { '-' } else { '+' };
        let growth = kilobytes(after.abs_diff(before));
        out += &format!(
            "\n{BOLD}{}{BOLD:#}: {}; {} → {} ({sign}{growth})\n{}",
            printable(changed.file),
            tally(changed),
            kilobytes(before),
            kilobytes(after),
            lines(changed)
        );
    }
    for (title, findings) in
        [("gained", new.findings_not_in(old)), ("resolved", old.findings_not_in(new))]
    {
        if !findings.is_empty() {
            out += &format!("\n{BOLD}Findings {title}{BOLD:#}\n");
            out.extend(findings.iter().map(|finding| model::line(finding) + "\n"));
        }
    }
    out
}

fn one_move(moved: &MovedText) -> String {
    let place = |LineRange { file, line, end_line }: &LineRange| {
        let end = if end_line > line { format!("-{end_line}") } else { String::new() };
        format!("{}:{line}{end}", printable(file))
    };
    format!("  {} → {}  {}\n", place(&moved.from), place(&moved.to), clip(moved.first_line, 50))
}

fn tally(changed: &ChangedFile) -> String {
    let ([added, removed], [left, came]) = (line_counts(changed), moved_counts(changed));
    let mut out =
        format!("{} added, {} removed", added.saturating_sub(came), removed.saturating_sub(left));
    let moved = [(came, "in"), (left, "out")].into_iter().filter(|(lines, _)| *lines > 0);
    out.extend(moved.map(|(lines, way)| format!(", {lines} moved {way}")));
    out
}

pub fn json(comparison: &Comparison) -> String {
    let Comparison { old, new, .. } = comparison;
    let side = |side: &Revision| json!({"revision": side.label, "grade": grade(&side.report), "launch": side.launch});
    let file = |changed: &ChangedFile| {
        let ([added, removed], [before, after]) =
            (line_counts(changed), changed.texts.map(str::len));
        let [left, came] = moved_counts(changed);
        json!({"file": changed.file, "added": added, "removed": removed, "moved_in": came, "moved_out": left, "bytes_before": before, "bytes_after": after})
    };
    let (changes, moves) = comparison.changes();
    let files: Vec<_> = changes.iter().filter(|it| it.is_instructions).map(file).collect();
    let [gained, resolved] = [new.findings_not_in(old), old.findings_not_in(new)]
        .map(|findings| findings.into_iter().map(JsonFinding::from).collect::<Vec<_>>());
    format!(
        "{:#}\n",
        json!({"version": 1, "before": side(old), "after": side(new), "files": files, "moves": moves, "gained": gained, "resolved": resolved})
    )
}

fn moved_counts(changed: &ChangedFile) -> [usize; 2] {
    changed.moved.each_ref().map(|lines| lines.len())
}

fn line_counts(changed: &ChangedFile) -> [usize; 2] {
    let diff =
        TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(changed.texts[0], changed.texts[1]);
    [ChangeTag::Insert, ChangeTag::Delete]
        .map(|tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count())
}

fn lines(changed: &ChangedFile) -> String {
    let [old, new] = changed.texts.map(|text| text.lines().collect::<Vec<_>>());
    let [left, came] = &changed.moved;
    let whole = |style: Paint, sign, lines: &[&str], at: usize| {
        format!("{:>5} {style}{sign} {}{style:#}\n", at + 1, printable(lines[at]))
    };
    let mut out = String::new();
    for op in line_diff(&old, &new) {
        let added: Vec<usize> = op.new_range().filter(|at| !came.contains(at)).collect();
        let mut added = added.as_slice();
        for at in op.old_range().filter(|at| !left.contains(at)) {
            // Lines may have been inserted before this line's new version, so look a few ahead.
            let mut near = added.iter().take(4).enumerate();
            match near.find_map(|(index, other)| Some((index, words(old[at], new[*other])?))) {
                Some((index, words)) => {
                    out.extend(added[..index].iter().map(|at| whole(ADDED, '+', &new, *at)));
                    out += &format!("{:>5} ~ {words}\n", added[index] + 1);
                    added = &added[index + 1..];
                }
                None => out += &whole(REMOVED, '-', &old, at),
            }
        }
        out.extend(added.iter().map(|at| whole(ADDED, '+', &new, *at)));
    }
    out
}

/// A word diff of a long line; `None` if both lines are short or they have little in common.
fn words(old: &str, new: &str) -> Option<String> {
    if old.len().max(new.len()) < LONG_LINE {
        return None;
    }
    let [old, new] = [old, new].map(|line| line.split_whitespace().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_slices(&old, &new);
    let (show, last) =
        (|words: &[&str]| printable(&words.join(" ")), diff.ops().len().checked_sub(1)?);
    let mut parts = Vec::new();
    for (index, op) in diff.ops().iter().enumerate() {
        let (was, is) = (&old[op.old_range()], &new[op.new_range()]);
        if op.tag() != DiffTag::Equal {
            parts.extend(
                (!was.is_empty()).then(|| format!("{REMOVED}[-{}-]{REMOVED:#}", show(was))),
            );
            parts.extend((!is.is_empty()).then(|| format!("{ADDED}{{+{}+}}{ADDED:#}", show(is))));
            continue;
        }
        let [head, tail] = [index > 0, index < last]
            .map(|is_beside_change| usize::from(is_beside_change) * WORDS_AROUND);
        let is_long = is.len() > head + tail + 1;
        parts.push(if is_long {
            show(&[&is[..head], &["…"], &is[is.len() - tail..]].concat())
        } else {
            show(is)
        });
    }
    (diff.ratio() >= 0.5).then(|| parts.join(" "))
}
