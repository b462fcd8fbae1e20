//! Which of the files that a change added is one that it removed. A rename is claimed only when
//! one candidate stands out. Nothing here does I/O.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::files::Known;
use crate::base::paths;

/// Git's own threshold for a rename.
const LEAST_SIMILARITY: f64 = 0.5;
/// With less of the old file than this, the new one may be one part of a split.
const WHOLE_SHARE: f64 = 0.75;
/// With this much of the old file that the new one lacks, another is a second part.
const PART_SHARE: f64 = 0.1;
/// By how much the best candidate has to lead.
const LEAD: f64 = 0.1;
/// Added files that are read in search of an edited copy.
const CANDIDATE_LIMIT: usize = 200;
/// How many of a directory's files are followed to find where it went.
const FOLLOWED_FILES: usize = 15;
/// A file with one of these endings is a backup, and is not where the file went.
const BACKUP_ENDINGS: [&str; 7] = [".orig", ".bak", ".backup", ".old", ".disabled", ".tmp", "~"];

/// The files that one change removed and added. Equal contents have equal ids.
pub(super) struct RenameCandidates<Id> {
    removed: BTreeMap<String, Id>,
    removed_names: HashSet<String>,
    /// Sorted by content, so that copies are found without a scan.
    added: Vec<(String, Id)>,
}

/// Where something went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Successor<'a> {
    pub path: &'a str,
    /// False if a good part of it went somewhere else, or nowhere.
    pub is_whole: bool,
}

/// Reads the text of a removed or an added file.
pub(super) type Read<'a, Id> = &'a dyn Fn(&str, Id) -> Known<Rc<str>>;

impl<Id: Copy + Ord> RenameCandidates<Id> {
    pub fn new(removed: BTreeMap<String, Id>, mut added: Vec<(String, Id)>) -> Self {
        added.retain(|(path, _)| !BACKUP_ENDINGS.iter().any(|ending| path.ends_with(ending)));
        added.sort_by_key(|(_, id)| *id);
        let removed_names = removed.keys().map(|path| paths::name(path).to_owned()).collect();
        Self { removed, removed_names, added }
    }

    fn copies_of(&self, id: Id) -> &[(String, Id)] {
        let rest = &self.added[self.added.partition_point(|(_, other)| *other < id)..];
        &rest[..rest.partition_point(|(_, other)| *other == id)]
    }

    pub fn moved_file(&self, path: &str, read: Read<Id>) -> Known<Option<Successor<'_>>> {
        let Some(new) = self.successor(path, true, read)? else { return Ok(None) };
        Ok(Some(Successor { path: new, is_whole: !self.is_split(path, new, read)? }))
    }

    /// Whether `new` is only one of the things that `old` became.
    fn is_split(&self, old: &str, new: &str, read: Read<Id>) -> Known<bool> {
        let others = || self.added.iter().filter(|(path, _)| path != new);
        // `db/tables.ts` became `db/tables/`, whose index now stands for it.
        let folder = paths::child(paths::parent(old), paths::stem(old));
        let is_in_folder = |path: &str| paths::below(&folder, path).is_some();
        if is_in_folder(new) && others().any(|(path, _)| is_in_folder(path)) {
            return Ok(true);
        }
        let old_id = self.removed[old];
        if self.copies_of(old_id).iter().any(|(path, _)| path == new) {
            return Ok(false);
        }
        let Some(&(_, new_id)) = self.added.iter().find(|(path, _)| path == new) else {
            return Ok(true);
        };
        let (old_text, new_text) = (read(old, old_id)?, read(new, new_id)?);
        let (all, kept) = (distinct_lines(&old_text), distinct_lines(&new_text));
        let lost: HashSet<&str> = all.difference(&kept).copied().collect();
        let share = |part: usize| part as f64 / bytes(all.iter()).max(1) as f64;
        if share(bytes(lost.iter())) > 1.0 - WHOLE_SHARE {
            return Ok(true);
        }
        if share(bytes(lost.iter())) < PART_SHARE {
            return Ok(false);
        }
        let is_new = |path: &str| is_same_kind(old, path) && !self.has_removed_namesake(path);
        for (path, id) in others().filter(|(path, _)| is_new(path)).take(CANDIDATE_LIMIT) {
            let text = read(path, *id)?;
            if share(bytes(lost.intersection(&distinct_lines(&text)))) >= PART_SHARE {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// If so, an added file has most likely moved there, and is not new.
    fn has_removed_namesake(&self, added: &str) -> bool {
        self.removed_names.contains(paths::name(added))
    }

    fn successor(&self, path: &str, may_rename: bool, read: Read<Id>) -> Known<Option<&str>> {
        let Some(&id) = self.removed.get(path) else { return Ok(None) };
        let text = read(path, id)?;
        // All empty files have the same id, so it identifies none.
        let may_rename = may_rename && !text.trim().is_empty();
        let is_eligible = |new: &str| may_rename || shared_tail(path, new) > 0;
        let copies = self.copies_of(id).iter().filter(|(new, _)| is_eligible(new));
        let mut scored: Vec<(f64, &str)> =
            copies.map(|(new, _)| (shared_tail(path, new) as f64, new.as_str())).collect();
        if scored.is_empty() {
            let others = self.added.iter();
            let mut candidates: Vec<_> =
                others.filter(|(new, _)| is_eligible(new) && is_same_kind(path, new)).collect();
            candidates.sort_by_key(|(new, _)| (std::cmp::Reverse(shared_tail(path, new)), new));
            let lines = distinct_lines(&text);
            for (new, id) in candidates.into_iter().take(CANDIDATE_LIMIT) {
                let score = similarity(&lines, &distinct_lines(&read(new, *id)?));
                if score >= LEAST_SIMILARITY {
                    scored.push((score + shared_tail(path, new) as f64, new));
                }
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(&(score, best)) = scored.first() else { return Ok(None) };
        let stands_out = scored.get(1).is_none_or(|(next, _)| score - next > LEAD);
        // If several identical files were removed, match only the one with the same name.
        let has_twin = || self.removed.iter().any(|(other, twin)| *twin == id && other != path);
        Ok((stands_out && (shared_tail(path, best) > 0 || !has_twin())).then_some(best))
    }

    /// Where most of a directory's files went under their own names.
    pub fn moved_dir(&self, dir: &str, read: Read<Id>) -> Known<Option<Successor<'_>>> {
        let prefix = paths::child(dir, "");
        let from_prefix = self.removed.range(prefix.clone()..).map(|(path, _)| path);
        let files: Vec<&String> =
            from_prefix.take_while(|path| path.starts_with(&prefix)).collect();
        let voters: Vec<_> =
            files.iter().step_by(files.len().div_ceil(FOLLOWED_FILES).max(1)).collect();
        let mut votes: HashMap<&str, usize> = HashMap::default();
        for file in &voters {
            let new = self.successor(file, false, read)?;
            if let Some(new_dir) = new.and_then(|new| new.strip_suffix(&file[dir.len()..])) {
                *votes.entry(new_dir).or_default() += 1;
            }
        }
        let Some((new_dir, _)) = votes.into_iter().find(|(_, votes)| votes * 2 > voters.len())
        else {
            return Ok(None);
        };
        let is_whole = self.all_went_to(new_dir, dir, &files, read)?;
        Ok(Some(Successor { path: new_dir, is_whole }))
    }

    /// Whether nearly all of a directory's files are in `new_dir`, and none is anywhere else.
    fn all_went_to(
        &self,
        new_dir: &str,
        dir: &str,
        files: &[&String],
        read: Read<Id>,
    ) -> Known<bool> {
        let arrived = self.added.iter().filter_map(|(path, _)| paths::below(new_dir, path));
        let arrived: HashSet<&str> = arrived.collect();
        let is_missing = |file: &&&String| !arrived.contains(&file[dir.len() + 1..]);
        let missing: Vec<&&String> = files.iter().filter(is_missing).collect();
        if missing.len() > FOLLOWED_FILES
            || missing.len() as f64 > files.len() as f64 * (1.0 - WHOLE_SHARE)
        {
            return Ok(false);
        }
        for file in missing {
            let new = self.successor(file, true, read)?;
            if new.is_some_and(|new| paths::below(new_dir, new).is_none()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// How many trailing segments two paths share.
fn shared_tail(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

/// Whether a text still has at least half of an older one.
pub(super) fn keeps_most_of(old: &str, new: &str) -> bool {
    let (old, new) = (distinct_lines(old), distinct_lines(new));
    bytes(old.intersection(&new)) * 2 >= bytes(old.iter())
}

pub(super) fn is_same_kind(old: &str, new: &str) -> bool {
    paths::extension(old) == paths::extension(new) || paths::stem(old) == paths::stem(new)
}

fn distinct_lines(text: &str) -> HashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// The share of the larger text's bytes that lies in lines which both have.
fn similarity(a: &HashSet<&str>, b: &HashSet<&str>) -> f64 {
    let larger = bytes(a.iter()).max(bytes(b.iter())).max(1);
    bytes(a.intersection(b)) as f64 / larger as f64
}

fn bytes<'a>(lines: impl Iterator<Item = &'a &'a str>) -> usize {
    lines.map(|line| line.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    type Listing = &'static [(&'static str, &'static str)];

    /// A text is its own id.
    fn candidates(removed: Listing, added: Listing) -> RenameCandidates<&'static str> {
        let own = |(path, text): &(&str, &'static str)| ((*path).to_owned(), *text);
        RenameCandidates::new(removed.iter().map(own).collect(), added.iter().map(own).collect())
    }

    fn moved(removed: Listing, added: Listing) -> Option<String> {
        let candidates = candidates(removed, added);
        candidates
            .moved_file(removed[0].0, &|_, text| Ok(text.into()))
            .unwrap()
            .map(|it| it.path.to_owned())
    }

    #[test]
    fn a_copy_or_a_near_copy_is_the_file() {
        assert_eq!(moved(&[("a.rs", "x")], &[("b.rs", "x"), ("c.rs", "y")]).unwrap(), "b.rs");
        assert_eq!(moved(&[("a.rs", "one\ntwo")], &[("b.rs", "one\ntwo\n3")]).unwrap(), "b.rs");
        assert_eq!(moved(&[("a.rs", "one\ntwo")], &[("b.rs", "one\nthree\nfour")]), None);
    }

    #[test]
    fn of_equal_candidates_only_a_namesake_wins() {
        assert_eq!(moved(&[("a.rs", "x")], &[("p/b.rs", "x"), ("q/c.rs", "x")]), None);
        assert_eq!(moved(&[("a.rs", "x")], &[("p/b.rs", "x"), ("q/a.rs", "x")]).unwrap(), "q/a.rs");
    }

    #[test]
    fn twins_and_empty_files_move_only_under_their_own_name() {
        assert_eq!(moved(&[("a.rs", "x"), ("b.rs", "x")], &[("c.rs", "x")]), None);
        assert_eq!(moved(&[("a.py", "")], &[("b.py", "")]), None);
        assert_eq!(moved(&[("a.py", "")], &[("p/a.py", "")]).unwrap(), "p/a.py");
    }

    fn is_whole(path: &str, removed: Listing, added: Listing) -> bool {
        let (candidates, read): (_, Read<&str>) =
            (candidates(removed, added), &|_, it| Ok(it.into()));
        let is_file = removed.iter().any(|(old, _)| *old == path);
        let new = if is_file {
            candidates.moved_file(path, read)
        } else {
            candidates.moved_dir(path, read)
        };
        new.unwrap().unwrap().is_whole
    }

    #[test]
    fn the_larger_part_of_a_split_file_is_not_the_whole() {
        let old: Listing = &[("a.sh", "1\n2\n3\n4\n5")];
        assert!(is_whole("a.sh", old, &[("f/x.sh", "1\n2\n3\n4\n6"), ("f/y.sh", "7")]));
        assert!(!is_whole("a.sh", old, &[("f/a.sh", "1\n2\n3")]));
        assert!(!is_whole("a.sh", old, &[("f/a.sh", "1\n2\n3\n4"), ("f/y.sh", "5")]));
    }

    #[test]
    fn a_file_that_became_a_folder_is_split_if_the_folder_has_more() {
        let old: Listing = &[("db.ts", "1")];
        assert!(is_whole("db.ts", old, &[("db/index.ts", "1")]));
        assert!(!is_whole("db.ts", old, &[("db/base.ts", "1"), ("db/index.ts", "2")]));
    }

    #[test]
    fn a_directory_is_split_if_any_file_went_elsewhere() {
        let old: Listing = &[("d/a", "1"), ("d/b", "2"), ("d/c", "3"), ("d/m", "4")];
        assert!(is_whole("d", old, &[("e/a", "1"), ("e/b", "2"), ("e/c", "3")]));
        assert!(is_whole("d", old, &[("e/a", "1"), ("e/b", "2"), ("e/c", "3"), ("e/n", "4")]));
        assert!(!is_whole("d", old, &[("e/a", "1"), ("e/b", "2"), ("e/c", "3"), ("f/n", "4")]));
        assert!(!is_whole("d", &old[..3], &[("e/a", "1"), ("e/b", "2")]));
    }

    #[test]
    fn a_backup_is_no_successor() {
        assert_eq!(moved(&[("a.rs", "x")], &[("a.rs.orig", "x")]), None);
        assert_eq!(moved(&[("a.rs", "x")], &[("a.rs.in", "x")]).unwrap(), "a.rs.in");
    }

    #[test]
    fn a_directory_goes_where_most_of_its_files_go() {
        let old: Listing = &[("d/a", "1"), ("d/b", "2"), ("d/c", "3")];
        let went = |added| {
            let candidates = candidates(old, added);
            candidates
                .moved_dir("d", &|_, text| Ok(text.into()))
                .unwrap()
                .map(|it| it.path.to_owned())
        };
        assert_eq!(went(&[("e/a", "1"), ("e/b", "2"), ("f/c", "3")]).unwrap(), "e");
        assert_eq!(went(&[("e/a", "1"), ("f/b", "2")]), None);
    }
}
