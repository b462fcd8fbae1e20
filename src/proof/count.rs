//! Whether a count or a size that matched its path is still near.

use globset::GlobBuilder;

use super::locate::Locator;
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::claims::{CountClaim, Unit};
use crate::repo::{Files, Known, Unknown, When};

/// Entries of a directory that are walked.
const ENTRY_LIMIT: usize = 600;
/// How a line that declares one test begins.
const TEST_OPENERS: &str = "def test_|async def test_|func Test|#[test]|#[tokio::test|@Test|[Fact]|\
    [Test]|it(|test(|it '|it \"|test \"|test '|public function test";

pub struct CountOracle<'a> {
    pub locator: Locator<'a>,
    pub count: &'a CountClaim,
}

impl CountOracle<'_> {
    /// The path, and its measure in each way that the words may mean, always in the same order.
    fn measure(&self, files: &dyn Files) -> Known<(String, Vec<u64>)> {
        let missing = Unknown::Vague("there is no one such path to measure");
        let path = self.locator.only_file(files)?.ok_or(missing)?;
        let measures = match files.kind(&path)? {
            Some(Kind::Dir) => self.of_directory(files, &path)?,
            _ => self.of_files(files, &[&path])?,
        };
        Ok((path, measures.into_iter().map(|measure| measure as u64).collect()))
    }

    fn of_files(&self, files: &dyn Files, paths: &[&str]) -> Known<Vec<usize>> {
        let (mut lines, mut bytes, mut tests) = (0, 0, 0);
        for path in paths {
            let Some(text) = files.text(path)? else { continue };
            lines += text.lines().count();
            bytes += text.len();
            if !matches!(self.count.unit, Unit::Lines | Unit::Kilobytes) {
                tests += text.lines().filter(|line| declares_a_test(line)).count();
            }
        }
        match self.count.unit {
            Unit::Lines => Ok(vec![lines]),
            Unit::Kilobytes => Ok(vec![(bytes + 500) / 1000, (bytes + 512) / 1024]),
            Unit::Tests | Unit::Things if tests > 0 => Ok(vec![tests]),
            _ => Err(Unknown::Vague("a file has no such measure")),
        }
    }

    fn of_directory(&self, files: &dyn Files, dir: &str) -> Known<Vec<usize>> {
        let mut entries = walk(files, dir)?;
        if let Some(pattern) = &self.count.pattern {
            let glob = GlobBuilder::new(pattern).literal_separator(true).build();
            let glob = glob.map_err(|_| Unknown::Vague("that is no glob"))?.compile_matcher();
            entries.retain(|(path, _)| glob.is_match(paths::below(dir, path).unwrap_or(path)));
        }
        let of_kind = |is_dir: bool| -> Vec<&str> {
            let wanted = entries.iter().filter(|(_, kind)| (*kind == Kind::Dir) == is_dir);
            wanted.map(|(path, _)| path.as_str()).collect()
        };
        let (all, dirs) = (of_kind(false), of_kind(true));
        let direct = |paths: &[&str]| paths.iter().filter(|it| paths::parent(it) == dir).count();
        let members: Vec<&str> = all.iter().copied().filter(|path| !is_boilerplate(path)).collect();
        let mut by_entries = vec![direct(&all), all.len(), direct(&members), members.len()];
        match self.count.unit {
            Unit::Files => Ok(by_entries),
            Unit::Directories => Ok(vec![direct(&dirs), dirs.len()]),
            Unit::Things => {
                let holds_tests = dir.contains("test") || dir.contains("spec");
                let tests = if holds_tests { self.of_files(files, &all)? } else { Vec::new() };
                by_entries.push(direct(&dirs));
                by_entries.extend(tests);
                Ok(by_entries)
            }
            _ => self.of_files(files, &all),
        }
    }

    /// Whether a measure is within a share of the number, in percent.
    fn is_within(&self, measure: u64, percent: u64) -> bool {
        let number = self.count.number;
        measure.abs_diff(number).saturating_mul(100) <= number.saturating_mul(percent)
    }

    fn is_a_size(&self) -> bool {
        matches!(self.count.unit, Unit::Lines | Unit::Kilobytes)
    }

    /// Whether the number can have been read off this measure.
    fn matches(&self, measure: u64) -> bool {
        let is_loose = self.is_a_size() || self.count.is_rough && self.count.unit != Unit::Things;
        self.is_within(measure, if is_loose { 5 } else { 0 })
    }

    fn is_near(&self, measure: u64) -> bool {
        let percent = if self.count.is_rough || self.is_a_size() { 25 } else { 10 };
        measure.abs_diff(self.count.number) < 2 || self.is_within(measure, percent)
    }
}

impl Oracle for CountOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let (_, measures) = self.measure(files)?;
        let fits = match files.when() {
            When::Now => measures.iter().any(|measure| self.is_near(*measure)),
            When::At(_) => measures.iter().any(|measure| self.matches(*measure)),
        };
        Ok(if fits { Fit::Holds } else { Fit::Fails })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let ((was, then), (path, now)) = (self.measure(change.before)?, self.measure(change.now)?);
        let meant = then.into_iter().zip(now).find(|(then, _)| self.matches(*then));
        let Some((_, measure)) = meant.filter(|_| was == path) else { return Ok(None) };
        let unit = match self.count.unit {
            Unit::Files => " files",
            Unit::Directories => " directories",
            Unit::Tests => " tests",
            Unit::Lines => " lines",
            Unit::Kilobytes => " KB",
            Unit::Things => "",
        };
        let shown = self.count.pattern.as_ref().map_or(path.clone(), |it| paths::child(&path, it));
        let message = format!(
            "{} has {measure}{unit} now, and this says {}; drop the number, which will rot again",
            quote(&shown),
            self.count.number
        );
        Ok(Some(Diagnostic::new("stale-number", message).shown_by(&path)))
    }

    /// A number that never matched counts something else.
    fn never_held(&self, _now: &dyn Files) -> Known<Option<Diagnostic>> {
        Ok(None)
    }
}

/// All that is below a directory, but for hidden and ignored entries.
fn walk(files: &dyn Files, dir: &str) -> Known<Vec<(String, Kind)>> {
    let (mut entries, mut pending) = (Vec::new(), vec![dir.to_owned()]);
    while let Some(dir) = pending.pop() {
        for (path, kind) in files.children(&dir)?.iter() {
            if paths::name(path).starts_with('.') || paths::name(path) == "__pycache__" {
                continue;
            }
            if *kind == Kind::Dir {
                pending.push(path.clone());
            }
            entries.push((path.clone(), *kind));
        }
        if entries.len() > ENTRY_LIMIT {
            return Err(Unknown::Vague("the directory is too large to measure"));
        }
    }
    Ok(entries)
}

/// A file that people leave out when they count.
fn is_boilerplate(path: &str) -> bool {
    matches!(paths::stem(path), "index" | "mod" | "__init__" | "README" | "CLAUDE" | "AGENTS")
        || [".test.", ".spec.", "_test."].iter().any(|mark| path.contains(mark))
}

fn declares_a_test(line: &str) -> bool {
    static OPENERS: once_cell::sync::Lazy<Vec<&str>> =
        once_cell::sync::Lazy::new(|| TEST_OPENERS.split('|').collect());
    let line = line.trim_start();
    OPENERS.iter().any(|opener| line.starts_with(opener))
}
