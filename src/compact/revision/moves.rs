//! Finds text that left one file and arrived in another.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde::Serialize;
use similar::{DiffOp, DiffTag, TextDiff};

use super::Changed;
use crate::base::paths;
use crate::markdown::link_path;

/// After this long, `similar` falls back to a coarser diff.
pub const PATIENCE: Duration = Duration::from_secs(2);
/// Text with fewer letters and digits can repeat by chance.
const SHORTEST: usize = 6;
/// The most destinations to try for a line that was added in many places.
const MOST_CANDIDATES: usize = 32;

#[derive(Serialize)]
pub struct Move<'a> {
    pub from: Place<'a>,
    pub to: Place<'a>,
    pub first_line: &'a str,
}

#[derive(Serialize)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
    pub end_line: usize,
}

/// A non-blank line that was added or removed.
struct Line<'a> {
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
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(old, new);
    diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).copied().collect()
}

/// Finds the moves, and records their lines in each file's `moved`.
pub fn find<'a>(files: &mut [Changed<'a>]) -> Vec<Move<'a>> {
    let texts: Vec<[Vec<&'a str>; 2]> =
        files.iter().map(|file| file.texts.map(|text| text.lines().collect())).collect();
    let differences = |[old, new]: &[Vec<&str>; 2]| {
        let ops = line_diff(old, new);
        [DiffOp::old_range, DiffOp::new_range].map(|side| ops.iter().flat_map(side).collect())
    };
    let differing: Vec<[Vec<usize>; 2]> = texts.iter().map(differences).collect();
    let [mut gone, mut come] = [0, 1].map(|side| {
        let of_file = |at: usize| lines(at, files[at].file, &texts[at][side], &differing[at][side]);
        (0..files.len()).flat_map(of_file).collect::<Vec<_>>()
    });
    let mut moves = Vec::new();
    for (starts, length) in runs(&mut gone, &mut come) {
        let [from, to] = [(0, &gone), (1, &come)].map(|(side, lines)| {
            let (first, last) = (&lines[starts[side]], &lines[starts[side] + length - 1]);
            let (text, differing) = (&texts[first.file][side], &differing[first.file][side]);
            // The blank lines around a run count as moved too.
            let is_blank = |line: &&&str| line.trim().is_empty();
            let start = first.index - text[..first.index].iter().rev().take_while(is_blank).count();
            let end = last.index + text[last.index + 1..].iter().take_while(is_blank).count();
            let file = &mut files[first.file];
            file.moved[side].extend((start..=end).filter(|at| differing.binary_search(at).is_ok()));
            Place { file: file.file, line: first.index + 1, end_line: last.index + 1 }
        });
        moves.push(Move { from, to, first_line: gone[starts[0]].text });
    }
    moves
}

fn lines<'a>(file: usize, name: &str, text: &[&'a str], differing: &[usize]) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    for &index in differing.iter().filter(|at| !text[**at].trim().is_empty()) {
        let above = text[..index].iter().rposition(|line| !line.trim().is_empty());
        let follows = lines.last().is_some_and(|last| Some(last.index) == above);
        let keys = keys(text[index], paths::parent(name));
        lines.push(Line { file, index, follows, text: text[index], keys, is_taken: false });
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
fn runs(gone: &mut [Line], come: &mut [Line]) -> Vec<([usize; 2], usize)> {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, line) in come.iter().enumerate() {
        let [written, rooted] = &line.keys;
        for key in [written].into_iter().chain((rooted != written).then_some(rooted)) {
            places.entry(key.clone()).or_default().push(at);
        }
    }
    let (mut runs, mut routes) = (Vec::new(), HashSet::new());
    // The second pass matches lone headings and fences, but only between files that the first linked.
    for takes_scraps in [false, true] {
        for from in 0..gone.len() {
            let source = gone[from].file;
            let candidates = gone[from].keys.iter().filter_map(|key| places.get(key)).flatten();
            let longest = candidates
                .filter(|to| !come[**to].is_taken && come[**to].file != source)
                .filter(|to| !takes_scraps || routes.contains(&(source, come[**to].file)))
                .take(if gone[from].is_taken { 0 } else { MOST_CANDIDATES })
                .map(|&to| (to, shared_length(&gone[from..], &come[to..])))
                .min_by_key(|(_, length)| std::cmp::Reverse(*length));
            let Some((to, length)) = longest.filter(|(_, length)| *length > 0) else { continue };
            let run = &gone[from..from + length];
            // A lone `---` is as likely to open the new file's frontmatter.
            if is_distinctive(run) || takes_scraps && run.iter().any(|line| line.text != "---") {
                routes.insert((source, come[to].file));
                gone[from..from + length].iter_mut().for_each(|line| line.is_taken = true);
                come[to..to + length].iter_mut().for_each(|line| line.is_taken = true);
                runs.push(([from, to], length));
            }
        }
    }
    runs.sort_unstable();
    runs
}

fn shared_length(old: &[Line], new: &[Line]) -> usize {
    let goes_on = |(at, (old, new)): &(usize, (&Line, &Line))| {
        (*at == 0 || old.follows && new.follows)
            && !(old.is_taken || new.is_taken)
            && old.keys.iter().zip(&new.keys).any(|(old, new)| old == new)
    };
    old.iter().zip(new).enumerate().take_while(goes_on).count()
}

fn is_distinctive(run: &[Line]) -> bool {
    let body = run.iter().filter(|line| !line.text.trim_start().starts_with("```"));
    let body = body.filter(|line| !line.keys[0].starts_with("# "));
    body.flat_map(|line| line.text.chars()).filter(|c| c.is_alphanumeric()).count() >= SHORTEST
}
