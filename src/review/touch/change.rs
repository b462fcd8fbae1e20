//! What a change does to one file's words. Nothing here does I/O, or knows any file's format.

use std::collections::{HashMap, HashSet};

use super::terms::{self, Term};
use crate::base::paths;
use crate::repo::{FileDiff, is_generated, is_prose};

/// A longer line was written by a program.
const LINE_LIMIT: usize = 1000;
const COMMENT_MARKS: &[&str] = &["# ", "//", "/*", "* ", "<!--"];

pub struct CodeLine<'a> {
    pub number: usize,
    /// Without its indentation.
    pub text: &'a str,
    /// The number and text of the line that opens its block, by indentation.
    pub parent: Option<(usize, &'a str)>,
}

/// Each line with text, and the line that opens its block.
fn outline(text: &str) -> Vec<CodeLine<'_>> {
    let (mut lines, mut open) = (Vec::new(), Vec::<(usize, (usize, &str))>::new());
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        let indent = line.len() - line.trim_start().len();
        if line.trim().len() > LINE_LIMIT {
            continue;
        }
        // A bracket alone, such as the `) {` after a long list of parameters, opens no new block.
        for text in entries(line).map(str::trim).filter(|it| it.contains(char::is_alphanumeric)) {
            open.truncate(open.partition_point(|(outer, _)| *outer < indent));
            lines.push(CodeLine { number, text, parent: open.last().map(|(_, line)| *line) });
            open.push((indent, (number, text)));
        }
    }
    lines
}

/// A line cut before each quoted key but the first, since a manifest may be written on one line.
fn entries(line: &str) -> impl Iterator<Item = &str> {
    let keys = line.match_indices("\":").filter_map(|(end, _)| line[..end].rfind('"'));
    let mut start = 0;
    keys.skip(1).chain([line.len()]).map(move |end| &line[std::mem::replace(&mut start, end)..end])
}

/// The removed lines and the added ones. A line that only moved or was indented is neither.
pub fn changed_lines(diff: &FileDiff) -> [Vec<CodeLine<'_>>; 2] {
    let [mut old, mut new]: [Vec<CodeLine>; 2] =
        [&diff.old, &diff.new].map(|text| outline(text.as_deref().unwrap_or("")));
    let is_same = |(a, b): &(&CodeLine, &CodeLine)| a.text == b.text;
    let head = old.iter().zip(&new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    for side in [&mut old, &mut new] {
        side.truncate(side.len() - tail);
        side.drain(..head);
    }
    let mut surplus: HashMap<&str, isize> = HashMap::new();
    old.iter().for_each(|line| *surplus.entry(line.text).or_default() += 1);
    new.iter().for_each(|line| *surplus.entry(line.text).or_default() -= 1);
    for (side, sign) in [(&mut old, 1), (&mut new, -1)] {
        side.retain(|line| {
            let count = surplus.entry(line.text).or_default();
            let is_changed = count.signum() == sign;
            if is_changed {
                *count -= sign;
            }
            is_changed
        });
    }
    [old, new]
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "_-:.@/".contains(c)
}

/// The name that a line defines or calls: `test` in `"test": "jest"`, `pay` in `fn pay(to: User)`.
pub fn subject(line: &str) -> Option<&str> {
    if let Some((key, _)) = line.strip_prefix('"').and_then(|rest| rest.split_once("\":")) {
        return Some(key);
    }
    let head = line.split(['(', '=', '{']).next()?;
    let label = head.split_once(": ").map(|(label, _)| label).or(head.strip_suffix(':'));
    if label.is_none() && head.len() == line.len() {
        return None;
    }
    let mut names = label.unwrap_or(head).split(|c| !is_name_char(c)).filter(|it| !it.is_empty());
    // A recipe's parameters follow its name, and a declaration's keywords come before it.
    if label == line.strip_suffix(':') && label.is_some() {
        names.next()
    } else {
        names.next_back()
    }
}

/// The lines of a text that define a name, with the blocks that they open.
pub fn definition<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let mut inside = HashSet::new();
    let belongs = |line: &CodeLine| {
        let is_inside = subject(line.text) == Some(name)
            || line.parent.is_some_and(|(number, _)| inside.contains(&number));
        is_inside && inside.insert(line.number)
    };
    let lines = outline(text).into_iter().filter(belongs);
    lines.map(|line| line.text.trim_end_matches([',', '}', ' '])).collect()
}

/// What became of one term in a file.
#[derive(Clone, Copy, Default)]
pub struct TermChange {
    /// How many more times the file had it before. Negative if it has more now.
    pub lost: i32,
    pub was_there: bool,
    pub is_there: bool,
    /// It is on a changed line that is no comment.
    pub is_in_code: bool,
    /// It is on a changed line, on the line that opens that one's block, or in the file's path.
    pub is_near: bool,
}

pub struct WordDiff<'a> {
    pub diff: &'a FileDiff,
    pub is_added: bool,
    pub is_deleted: bool,
    pub is_prose: bool,
    pub changed_lines: usize,
    /// Only the terms that some statement has.
    pub terms: HashMap<Term, TermChange>,
    /// The names whose defining line or block has changed.
    pub redefined: HashSet<&'a str>,
}

impl<'a> WordDiff<'a> {
    /// `None` if the file has the same words as before, as it does after a formatter.
    pub fn of(diff: &'a FileDiff, is_wanted: impl Fn(Term) -> bool) -> Option<Self> {
        let sides = if is_generated(&diff.path) { Default::default() } else { changed_lines(diff) };
        let mut change = Self {
            diff,
            is_added: diff.old.is_none(),
            is_deleted: diff.new.is_none(),
            is_prose: is_prose(&diff.path),
            changed_lines: sides[0].len() + sides[1].len(),
            terms: HashMap::new(),
            redefined: HashSet::new(),
        };
        // Sums of the words' hashes, which are zero where both sides have the same words.
        let (mut whole, mut by_subject) = (0, HashMap::<&str, i64>::new());
        let mut near = HashSet::from([&diff.path[..]]);
        for (lines, sign) in sides.iter().zip([1, -1]) {
            for line in lines {
                let sum = change.count(line.text, sign, &is_wanted);
                let parent = line.parent.map(|(_, text)| text);
                for name in [Some(line.text), parent].into_iter().flatten().filter_map(subject) {
                    *by_subject.entry(name).or_default() += sum;
                }
                whole += sum;
                near.extend(parent);
            }
        }
        if change.is_deleted {
            // Commands and modules are called by the name of their file.
            change.count(paths::stem(&diff.path), 1, &is_wanted);
            change.count(diff.moved_to.as_deref().map_or("", paths::stem), -1, &is_wanted);
        } else if whole == 0 {
            return None;
        }
        if !change.is_added && !change.is_deleted {
            let altered = by_subject.into_iter().filter(|(_, sum)| *sum != 0);
            change.redefined = altered.map(|(name, _)| name).collect();
        }
        for term in near.into_iter().flat_map(terms::of).filter(|term| is_wanted(*term)) {
            change.terms.entry(term).or_default().is_near = true;
        }
        Some(change)
    }

    /// Counts the terms of a removed line, for a `sign` of 1, or of an added one, for -1.
    fn count(&mut self, line: &str, sign: i32, is_wanted: impl Fn(Term) -> bool) -> i64 {
        let is_comment = !self.is_prose && COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
        let mut sum = 0;
        terms::each(line, |found| {
            if !found.is_pair {
                sum += i64::from(sign) * i64::from(found.term);
            }
            if is_wanted(found.term) {
                let term = self.terms.entry(found.term).or_default();
                term.lost += sign;
                term.is_near = true;
                term.is_in_code |= !is_comment;
            }
        });
        sum
    }

    /// Reads the rest of the file, which is worth it only if some statement may be touched.
    pub fn read_whole(&mut self, is_wanted: impl Fn(Term) -> bool) {
        let diff = self.diff;
        let text = diff.new.as_deref().filter(|_| !is_generated(&diff.path)).unwrap_or("");
        let mut now: HashMap<Term, i32> = HashMap::new();
        for line in text.lines().filter(|line| line.trim().len() <= LINE_LIMIT) {
            terms::each(line, |found| {
                if is_wanted(found.term) {
                    *now.entry(found.term).or_default() += 1;
                }
            });
        }
        now.keys().for_each(|term| _ = self.terms.entry(*term).or_default());
        for (term, change) in &mut self.terms {
            let count = now.get(term).copied().unwrap_or(0);
            (change.is_there, change.was_there) = (count > 0, count + change.lost > 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(old: &str, new: &str) -> FileDiff {
        let (old, new) = (Some(old.to_owned()), Some(new.to_owned()));
        FileDiff { path: "a".to_owned(), old, new, ..FileDiff::default() }
    }

    #[test]
    fn a_line_that_moved_or_got_another_ending_is_not_changed() {
        let diff = diff("\u{feff}a\r\nb\r\nc\r\nc\r\nd\r\n", "c\n  b\na\ne\nd\n");
        let shown = changed_lines(&diff).map(|it| Vec::from_iter(it.iter().map(|line| line.text)));
        assert_eq!(shown, [["c"], ["e"]]);
    }

    #[test]
    fn a_line_is_about_the_name_that_it_defines() {
        for (line, name) in [
            (r#""test:unit": "jest","#, Some("test:unit")),
            ("test: build", Some("test")),
            ("deploy target:", Some("deploy")),
            ("export const TRIAL_DAYS: number = 14;", Some("TRIAL_DAYS")),
            ("pub fn pay(to: User) {", Some("pay")),
            ("go test ./...", None),
        ] {
            assert_eq!(subject(line), name, "{line}");
        }
    }

    #[test]
    fn only_a_definition_with_other_words_is_redefined() {
        let redefined = |old, new| {
            let diff = diff(old, new);
            let change = WordDiff::of(&diff, |_| true)?;
            Some(Vec::from_iter(change.redefined.into_iter().map(str::to_owned)))
        };
        assert_eq!(redefined("aa:\n\tx1\nbb:\n\tx2", "aa:\n\tx1\nbb:\n\tx3").unwrap(), ["bb"]);
        assert_eq!(redefined("aa: x1", "aa: x1,\nbb: x2").unwrap(), ["bb"]);
        assert_eq!(
            redefined(r#"{"s":{"aa":"x1","bb":"x2"}}"#, r#"{"s":{"aa":"x1","bb":"x3"}}"#).unwrap(),
            ["bb"]
        );
        assert_eq!(redefined("f(aa, bb) { x1 }", "f(\n  aa,\n  bb,\n) {\n  x1;\n}"), None);
    }
}
