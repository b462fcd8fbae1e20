//! Whether a path has so many files, directories, tests, lines or kilobytes.

use crate::base::paths;
use crate::base::store::Kind;
use crate::markdown::claims::Unit;
use crate::repo::{Files, Known, Unknown, expand_braces, glob_matches};

/// Entries of a directory that are walked.
const ENTRY_LIMIT: usize = 600;
/// How a line that declares one test begins.
const TEST_OPENERS: &[&str] = &[
    "def test_",
    "async def test_",
    "func Test",
    "#[test]",
    "#[tokio::test",
    "@Test",
    "[Fact]",
    "[Test]",
    "it(",
    "test(",
    "it '",
    "it \"",
    "test \"",
    "test '",
    "public function test",
];

#[derive(Clone, Debug, Hash)]
pub struct CountProbe {
    pub path: String,
    /// A glob for what is counted, from that directory.
    pub pattern: Option<String>,
    pub number: u64,
    pub unit: Unit,
    pub is_rough: bool,
}

impl CountProbe {
    pub fn holds(&self, files: &dyn Files) -> Known<bool> {
        Ok(self.measure(files)?.into_iter().any(|measure| self.matches(measure)))
    }

    /// The path's measure in each way that the words may mean, always in the same order.
    pub fn measure(&self, files: &dyn Files) -> Known<Vec<u64>> {
        let measures = match files.kind(&self.path)? {
            Some(Kind::Dir) => self.of_directory(files, &self.path)?,
            Some(_) => self.of_files(files, &[&self.path])?,
            None => return Err(Unknown::Vague("there is no such path to measure")),
        };
        Ok(measures.into_iter().map(|measure| measure as u64).collect())
    }

    fn of_files(&self, files: &dyn Files, paths: &[&str]) -> Known<Vec<usize>> {
        let (mut lines, mut bytes, mut tests) = (0, 0, 0);
        for path in paths {
            let Some(text) = files.text(path)? else { continue };
            lines += text.lines().count();
            bytes += text.len();
            if !matches!(self.unit, Unit::Lines | Unit::Kilobytes) {
                tests += text.lines().filter(|line| declares_a_test(line)).count();
            }
        }
        match self.unit {
            Unit::Lines => Ok(vec![lines]),
            Unit::Kilobytes => Ok(vec![(bytes + 500) / 1000, (bytes + 512) / 1024]),
            Unit::Tests | Unit::Things if tests > 0 => Ok(vec![tests]),
            _ => Err(Unknown::Vague("a file has no such measure")),
        }
    }

    fn of_directory(&self, files: &dyn Files, dir: &str) -> Known<Vec<usize>> {
        let mut entries = walk(files, dir)?;
        if let Some(pattern) = &self.pattern {
            let globs = expand_braces(pattern);
            entries.retain(|(path, _)| {
                let inside = paths::below(dir, path).unwrap_or(path);
                globs.iter().any(|glob| glob_matches(glob, inside))
            });
        }
        let of_kind = |is_dir: bool| -> Vec<&str> {
            let wanted = entries.iter().filter(|(_, kind)| (*kind == Kind::Dir) == is_dir);
            wanted.map(|(path, _)| path.as_str()).collect()
        };
        let (all, dirs) = (of_kind(false), of_kind(true));
        let direct = |paths: &[&str]| paths.iter().filter(|it| paths::parent(it) == dir).count();
        let members: Vec<&str> = all.iter().copied().filter(|path| !is_boilerplate(path)).collect();
        let mut by_entries = vec![direct(&all), all.len(), direct(&members), members.len()];
        match self.unit {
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
        let number = self.number;
        measure.abs_diff(number).saturating_mul(100) <= number.saturating_mul(percent)
    }

    fn is_a_size(&self) -> bool {
        matches!(self.unit, Unit::Lines | Unit::Kilobytes)
    }

    /// Whether the number can have been read off this measure.
    pub fn matches(&self, measure: u64) -> bool {
        let is_loose = self.is_a_size() || self.is_rough && self.unit != Unit::Things;
        self.is_within(measure, if is_loose { 5 } else { 0 })
    }

    pub fn is_near(&self, measure: u64) -> bool {
        let percent = if self.is_rough || self.is_a_size() { 25 } else { 10 };
        measure.abs_diff(self.number) < 2 || self.is_within(measure, percent)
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
    let line = line.trim_start();
    TEST_OPENERS.iter().any(|opener| line.starts_with(opener))
}
