//! Finds text that left one file and arrived in another.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde::Serialize;
use similar::{DiffOp, DiffTag, TextDiff};

use super::ChangedFile;
use crate::base::paths;
use crate::markdown::link_path;

/// After this long, `similar` falls back to a coarser diff.
pub const DIFF_TIMEOUT: Duration = Duration::from_secs(2);
/// Text with fewer letters and digits can repeat by chance.
const MIN_LENGTH: usize = 6;
/// The most destinations to try for a line that was added in many places.
const MAX_CANDIDATES: usize = 32;

#[derive(Serialize)]
pub struct MovedText<'a> {
    pub from: LineRange<'a>,
    pub to: LineRange<'a>,
    pub first_line: &'a str,
}

#[derive(Serialize)]
pub struct LineRange<'a> {
    pub file: &'a str,
    pub line: usize,
    pub end_line: usize,
}

/// A non-blank line that was added or removed.
struct ChangedLine<'a> {
    file: usize,
    index: usize,
    /// Only blank lines lie between it and the one before it in the list.
    follows: bool,
    text: &'a str,
    /// As written, and with its links spelled from the root.
    keys: [String; 2],
    is_taken: bool,
}

pub fn line_diff(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_slices(old, new);
    diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).copied().collect()
}

/// Finds the moves, and records their lines in each file's `moved`.
pub fn find<'a>(files: &mut [ChangedFile<'a>]) -> Vec<MovedText<'a>> {
    let texts: Vec<[Vec<&'a str>; 2]> =
        files.iter().map(|file| file.texts.map(|text| text.lines().collect())).collect();
    let differences = |[old, new]: &[Vec<&str>; 2]| {
        let ops = line_diff(old, new);
        [DiffOp::old_range, DiffOp::new_range].map(|side| ops.iter().flat_map(side).collect())
    };
    let differing: Vec<[Vec<usize>; 2]> = texts.iter().map(differences).collect();
    let [mut removed, mut added] = [0, 1].map(|side| {
        let of_file = |at: usize| lines(at, files[at].file, &texts[at][side], &differing[at][side]);
        (0..files.len()).flat_map(of_file).collect::<Vec<_>>()
    });
    let mut moves = Vec::new();
    for (starts, length) in runs(&mut removed, &mut added) {
        let [from, to] = [(0, &removed), (1, &added)].map(|(side, lines)| {
            let (first, last) = (&lines[starts[side]], &lines[starts[side] + length - 1]);
            let (text, differing) = (&texts[first.file][side], &differing[first.file][side]);
            // The blank lines around a run count as moved too.
            let is_blank = |line: &&&str| line.trim().is_empty();
            let start = first.index - text[..first.index].iter().rev().take_while(is_blank).count();
            let end = last.index + text[last.index + 1..].iter().take_while(is_blank).count();
            let file = &mut files[first.file];
            file.moved[side].extend((start..=end).filter(|at| differing.binary_search(at).is_ok()));
            LineRange { file: file.file, line: first.index + 1, end_line: last.index + 1 }
        });
        moves.push(MovedText { from, to, first_line: removed[starts[0]].text });
    }
    moves
}

fn lines<'a>(
    file: usize,
    name: &str,
    text: &[&'a str],
    differing: &[usize],
) -> Vec<ChangedLine<'a>> {
    let mut lines: Vec<ChangedLine> = Vec::new();
    for &index in differing.iter().filter(|at| !text[**at].trim().is_empty()) {
        let above = text[..index].iter().rposition(|line| !line.trim().is_empty());
        let follows = lines.last().is_some_and(|last| Some(last.index) == above);
        let keys = keys(text[index], paths::parent(name));
        lines.push(ChangedLine { file, index, follows, text: text[index], keys, is_taken: false });
    }
    lines
}

/// The forms in which a line is compared, since a move may change heading levels and link paths.
fn keys(line: &str, dir: &str) -> [String; 2] {
    let written = match line.trim_start_matches('#') {
        title if title.len() < line.len() && title.starts_with(' ') => format!("#{title}"),
        _ => line.to_owned(),
    };
    let from_root = |(index, piece): (usize, &str)| {
        let target = piece.split([')', ' ']).next().filter(|_| index > 0);
        let path = target.and_then(link_path).filter(|path| !path.is_empty());
        path.and_then(|path| Some(paths::join(dir, path)? + &piece[path.len()..]))
            .unwrap_or_else(|| piece.to_owned())
    };
    let rooted = written.split("](").enumerate().map(from_root).collect::<Vec<_>>().join("](");
    [written, rooted]
}

/// Matches runs of removed lines with added ones. Returns each run's start in both lists, and its length.
fn runs(removed: &mut [ChangedLine], added: &mut [ChangedLine]) -> Vec<([usize; 2], usize)> {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, line) in added.iter().enumerate() {
        let [written, rooted] = &line.keys;
        for key in [written].into_iter().chain((rooted != written).then_some(rooted)) {
            places.entry(key.clone()).or_default().push(at);
        }
    }
    let (mut runs, mut routes) = (Vec::new(), HashSet::new());
    // The second pass matches lone headings and fences, but only between files that the first linked.
    for is_second_pass in [false, true] {
        for from in 0..removed.len() {
            let source = removed[from].file;
            let candidates = removed[from].keys.iter().filter_map(|key| places.get(key)).flatten();
            let longest = candidates
                .filter(|to| !added[**to].is_taken && added[**to].file != source)
                .filter(|to| !is_second_pass || routes.contains(&(source, added[**to].file)))
                .take(if removed[from].is_taken { 0 } else { MAX_CANDIDATES })
                .map(|&to| (to, shared_length(&removed[from..], &added[to..])))
                .min_by_key(|(_, length)| std::cmp::Reverse(*length));
            let Some((to, length)) = longest.filter(|(_, length)| *length > 0) else { continue };
            let run = &removed[from..from + length];
            // A lone `---` is as likely to open the new file's frontmatter.
            if is_distinctive(run) || is_second_pass && run.iter().any(|line| line.text != "---") {
                routes.insert((source, added[to].file));
                removed[from..from + length].iter_mut().for_each(|line| line.is_taken = true);
                added[to..to + length].iter_mut().for_each(|line| line.is_taken = true);
                runs.push(([from, to], length));
            }
        }
    }
    runs.sort_unstable();
    runs
}

fn shared_length(old: &[ChangedLine], new: &[ChangedLine]) -> usize {
    let goes_on = |(at, (old, new)): &(usize, (&ChangedLine, &ChangedLine))| {
        (*at == 0 || old.follows && new.follows)
            && !(old.is_taken || new.is_taken)
            && old.keys.iter().zip(&new.keys).any(|(old, new)| old == new)
    };
    old.iter().zip(new).enumerate().take_while(goes_on).count()
}

fn is_distinctive(run: &[ChangedLine]) -> bool {
    let body = run.iter().filter(|line| !line.text.trim_start().starts_with("```"));
    let body = body.filter(|line| !line.keys[0].starts_with("# "));
    body.flat_map(|line| line.text.chars()).filter(|c| c.is_alphanumeric()).count() >= MIN_LENGTH
}
