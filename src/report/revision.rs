//! Two revisions of the instructions, for a reviewer.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use serde_json::json;
use similar::{ChangeTag, DiffTag, TextDiff};

use super::json::Finding;
use super::model;
use super::screen::Paint;
use crate::revision::{Changed, Revision, grade};
use crate::text::{kilobytes, printable};

/// From this length, a line that is partly changed shows only the words around each change.
const LONG_LINE: usize = 100;
const WORDS_AROUND: usize = 5;
/// Past this, a coarser diff is shown.
const PATIENCE: Duration = Duration::from_secs(2);

const REMOVED: Paint = Paint(AnsiColor::Red.on_default());
const ADDED: Paint = Paint(AnsiColor::Green.on_default());
const BOLD: Paint = Paint(Style::new().bold());

pub fn text(old: &Revision, new: &Revision) -> String {
    let mut out = format!(
        "{} → {}: grade {} → {}\n",
        old.label,
        new.label,
        grade(&old.report),
        grade(&new.report)
    );
    let changes = old.changes_to(new);
    if changes.is_empty() {
        out += "No instruction file changed.\n";
    }
    for changed in &changes {
        let ([added, removed], [before, after]) = (line_counts(changed), changed.bytes);
        let growth = after as isize - before as isize;
        out += &format!(
            "\n{BOLD}{}{BOLD:#}: {added} added, {removed} removed; {} → {} ({growth:+} bytes)\n{}",
            printable(changed.file),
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

pub fn json(old: &Revision, new: &Revision) -> String {
    let side = |side: &Revision| json!({"revision": side.label, "grade": grade(&side.report)});
    let file = |changed: &Changed| {
        let ([added, removed], [before, after]) = (line_counts(changed), changed.bytes);
        json!({"file": changed.file, "added": added, "removed": removed, "bytes_before": before, "bytes_after": after})
    };
    let files: Vec<_> = old.changes_to(new).iter().map(file).collect();
    let [gained, resolved] = [new.findings_not_in(old), old.findings_not_in(new)]
        .map(|findings| findings.into_iter().map(Finding::from).collect::<Vec<_>>());
    format!(
        "{:#}\n",
        json!({"version": 1, "before": side(old), "after": side(new), "files": files, "gained": gained, "resolved": resolved})
    )
}

fn line_counts(changed: &Changed) -> [usize; 2] {
    let diff =
        TextDiff::configure().timeout(PATIENCE).diff_lines(changed.texts[0], changed.texts[1]);
    [ChangeTag::Insert, ChangeTag::Delete]
        .map(|tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count())
}

fn lines(changed: &Changed) -> String {
    let [old, new] = changed.texts.map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let whole = |style: Paint, sign, lines: &[&str], at: usize| {
        format!("{:>5} {style}{sign} {}{style:#}\n", at + 1, printable(lines[at]))
    };
    let mut out = String::new();
    for op in diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal) {
        let mut added = op.new_range();
        for at in op.old_range() {
            // A line's new form is near, if lines were also inserted beside it.
            match added.clone().take(4).find_map(|other| Some((other, words(old[at], new[other])?)))
            {
                Some((other, words)) => {
                    out.extend((added.start..other).map(|at| whole(ADDED, '+', &new, at)));
                    out += &format!("{:>5} ~ {words}\n", other + 1);
                    added.start = other + 1;
                }
                None => out += &whole(REMOVED, '-', &old, at),
            }
        }
        out.extend(added.map(|at| whole(ADDED, '+', &new, at)));
    }
    out
}

/// The changes inside a long line; `None` when the two are short, or different lines.
fn words(old: &str, new: &str) -> Option<String> {
    if old.len().max(new.len()) < LONG_LINE {
        return None;
    }
    let [old, new] = [old, new].map(|line| line.split_whitespace().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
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
