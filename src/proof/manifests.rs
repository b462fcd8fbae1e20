//! The project's manifests, each found and parsed once for each moment.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use crate::base::paths;
use crate::repo::ecosystems::{self, Pin, Runner, Sharing, Tasks};
use crate::repo::{Files, Known, Unknown, When};

/// Directories of other projects' files, or of a test's input.
const FOREIGN_DIRS: [&str; 6] =
    ["testdata", "test-data", "test_data", "node_modules", "vendor", "third_party"];

type Cache<K, V> = RefCell<HashMap<K, Known<V>>>;

/// It serves one project, in one state of the present.
#[derive(Default)]
pub struct Manifests {
    /// By runner, or `None` for the files that state versions.
    listings: Cache<(When, Option<&'static str>), Rc<[String]>>,
    tasks: Cache<(When, &'static str, String), Option<Rc<Tasks>>>,
    pins: Cache<(When, Search), Rc<PinIndex>>,
}

/// Listing the files of a past moment walks all of history, which today's paths mostly spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Search {
    TodaysPaths,
    Everywhere,
}

/// Every version that is stated at one moment.
#[derive(Default)]
pub(super) struct PinIndex {
    /// By `ecosystems::key`.
    pub by_name: HashMap<String, Vec<Pin>>,
    pub unread: Vec<(String, Unknown)>,
}

fn cached<K: Eq + Hash, V: Clone>(
    cache: &Cache<K, V>,
    key: K,
    compute: impl FnOnce() -> Known<V>,
) -> Known<V> {
    if let Some(known) = cache.borrow().get(&key) {
        return known.clone();
    }
    let known = compute();
    cache.borrow_mut().insert(key, known.clone());
    known
}

/// Whether a manifest is a test's input or a vendored copy, to a file that governs `home`.
pub(super) fn is_foreign(manifest: &str, home: &str) -> bool {
    let is_foreign = |name: &str| name.contains("fixture") || FOREIGN_DIRS.contains(&name);
    let holds_home = |dir: &str| dir == home || paths::below(dir, home).is_some();
    paths::parents(manifest).any(|dir| is_foreign(paths::name(dir)) && !holds_home(dir))
}

impl Manifests {
    /// The paths at which a runner's manifests may be, the shallowest first.
    pub(super) fn of(
        &self,
        files: &dyn Files,
        runner: &Runner,
        search: Search,
    ) -> Known<Rc<[String]>> {
        self.listing(files, Some(runner.id), search, || {
            let mut found = Vec::new();
            for name in runner.manifests {
                let named = files.named(name)?.into_iter().map(|(path, _)| path);
                found.extend(named.filter(|path| paths::name(path) == *name));
            }
            Ok(found)
        })
    }

    fn listing(
        &self,
        files: &dyn Files,
        id: Option<&'static str>,
        search: Search,
        list: impl FnOnce() -> Known<Vec<String>>,
    ) -> Known<Rc<[String]>> {
        if search == Search::TodaysPaths
            && let Some(today) = self.listings.borrow().get(&(When::Now, id))
        {
            return today.clone();
        }
        cached(&self.listings, (files.when(), id), || {
            let mut found = list()?;
            found.sort_by_key(|path| path.matches('/').count());
            Ok(found.into())
        })
    }

    /// `None` when there is no such manifest.
    pub(super) fn tasks(
        &self,
        files: &dyn Files,
        runner: &Runner,
        path: &str,
    ) -> Known<Option<Rc<Tasks>>> {
        cached(&self.tasks, (files.when(), runner.id, path.to_owned()), || {
            Ok(runner.tasks(files, path)?.map(Rc::new))
        })
    }

    pub(super) fn pins(&self, files: &dyn Files, search: Search) -> Known<Rc<PinIndex>> {
        cached(&self.pins, (files.when(), search), || {
            let mut index = PinIndex::default();
            let list = || files.matching(&ecosystems::holds_pins);
            for path in self.listing(files, None, search, list)?.iter() {
                match ecosystems::pins(files, path) {
                    Ok(pins) => {
                        for pin in pins {
                            index.by_name.entry(ecosystems::key(&pin.name)).or_default().push(pin);
                        }
                    }
                    Err(Unknown::OutOfTime) => return Err(Unknown::OutOfTime),
                    Err(why) => index.unread.push((path.clone(), why)),
                }
            }
            // A reference to a catalog adds nothing to the catalog's own entry.
            for pins in index.by_name.values_mut() {
                if pins.iter().any(|pin| pin.sharing == Sharing::Offers) {
                    pins.retain(|pin| pin.sharing != Sharing::Takes);
                }
            }
            Ok(Rc::new(index))
        })
    }
}

/// What the oracles' tests share.
#[cfg(test)]
pub(super) mod testing {
    use super::*;
    use crate::base::store::Kind;
    use crate::project::Source;
    use crate::proof::{Break, Diagnostic, Oracle};
    use crate::repo::{CommitId, MemoryFiles};

    pub type Listing<'a> = &'a [(&'a str, &'a str)];

    /// The text of a file that is there but cannot be seen, as in a submodule.
    pub const UNSEEN: &str = "unseen";

    pub struct Moment(MemoryFiles, When);

    pub fn now(files: Listing) -> Moment {
        Moment(MemoryFiles::of(files), When::Now)
    }

    pub fn past(files: Listing) -> Moment {
        Moment(MemoryFiles::of(files), When::At(CommitId::from_str(&"1".repeat(40)).unwrap()))
    }

    pub fn source(name: &str, text: &str) -> Source {
        Source::new(name.into(), name.to_owned(), text.as_bytes().to_vec().into())
    }

    /// The account of a claim whose fit drops from `before` to `after`, which is the present.
    pub fn broken_by(oracle: &dyn Oracle, before: Listing, after: Listing) -> Option<Diagnostic> {
        let (before, after) = (past(before), now(after));
        assert!(oracle.ask(&after).unwrap() < oracle.ask(&before).unwrap());
        let change = Break { before: &before, after: &after, now: &after, when: "in 1111111" };
        oracle.went_stale(&change).unwrap()
    }

    impl Files for Moment {
        fn when(&self) -> When {
            self.1
        }

        fn kind(&self, path: &str) -> Known<Option<Kind>> {
            self.text(path)?;
            self.0.kind(path)
        }

        fn text(&self, path: &str) -> Known<Option<Rc<str>>> {
            match self.0.text(path)? {
                Some(text) if &*text == UNSEEN => Err(Unknown::Unseen(path.to_owned())),
                text => Ok(text),
            }
        }

        fn children(&self, dir: &str) -> Known<crate::repo::Listing> {
            self.0.children(dir)
        }

        fn named(&self, name: &str) -> Known<Vec<(String, Kind)>> {
            self.0.named(name)
        }

        fn matching(&self, is_wanted: &dyn Fn(&str) -> bool) -> Known<Vec<String>> {
            self.0.matching(is_wanted)
        }
    }
}
