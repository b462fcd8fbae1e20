//! Manifests and Markdown files, each found and parsed once for each commit.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use crate::base::paths;
use crate::markdown::{Document, anchor_key};
use crate::repo::ecosystems::{self, Pin, Runner, Sharing, Tasks};
use crate::repo::{Files, Known, Unknown, When};

type Answers<K, V> = RefCell<HashMap<K, Known<V>>>;

/// It serves one project, in one state of the work tree.
#[derive(Default)]
pub struct Parsed {
    /// By runner, or `None` for the files that state versions.
    listings: Answers<(When, Option<&'static str>), Rc<[String]>>,
    tasks: Answers<(When, &'static str, String), Option<Rc<Tasks>>>,
    /// By the address of one of the listings.
    pins: Answers<(When, *const [String]), Rc<PinIndex>>,
    anchors: Answers<(When, String), Rc<HashSet<String>>>,
}

/// Every version that some manifests state.
#[derive(Default)]
pub struct PinIndex {
    /// By `ecosystems::key`.
    pub by_name: HashMap<String, Vec<Pin>>,
    pub unread: Vec<(String, Unknown)>,
}

fn memoized<K: Eq + Hash, V: Clone>(
    memo: &Answers<K, V>,
    key: K,
    compute: impl FnOnce() -> Known<V>,
) -> Known<V> {
    if let Some(known) = memo.borrow().get(&key) {
        return known.clone();
    }
    let known = compute();
    memo.borrow_mut().insert(key, known.clone());
    known
}

fn shallowest_first(mut paths: Vec<String>) -> Rc<[String]> {
    paths.sort_by_key(|path| path.matches('/').count());
    paths.into()
}

impl Parsed {
    /// The paths of a runner's manifests, the shallowest first.
    pub fn manifests(&self, files: &dyn Files, runner: &Runner) -> Known<Rc<[String]>> {
        memoized(&self.listings, (files.when(), Some(runner.id)), || {
            let mut found = Vec::new();
            for name in runner.manifests {
                let named = files.find(name, &|path| paths::name(path) == *name)?;
                found.extend(named.into_iter().map(|(path, _)| path));
            }
            Ok(shallowest_first(found))
        })
    }

    /// The paths of the files that state versions, the shallowest first.
    pub fn pin_files(&self, files: &dyn Files) -> Known<Rc<[String]>> {
        let list = || files.matching(&ecosystems::holds_pins).map(shallowest_first);
        memoized(&self.listings, (files.when(), None), list)
    }

    /// `None` when there is no such manifest.
    pub fn tasks(
        &self,
        files: &dyn Files,
        runner: &Runner,
        path: &str,
    ) -> Known<Option<Rc<Tasks>>> {
        memoized(&self.tasks, (files.when(), runner.id, path.to_owned()), || {
            Ok(runner.tasks(files, path)?.map(Rc::new))
        })
    }

    /// `manifests` comes from [`Self::pin_files`], for these files or for others.
    pub fn pins(&self, files: &dyn Files, manifests: &Rc<[String]>) -> Known<Rc<PinIndex>> {
        memoized(&self.pins, (files.when(), Rc::as_ptr(manifests)), || {
            let mut index = PinIndex::default();
            for path in manifests.iter() {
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

    pub fn anchors(&self, files: &dyn Files, path: &str) -> Known<Rc<HashSet<String>>> {
        memoized(&self.anchors, (files.when(), path.to_owned()), || {
            let text = files.text(path)?.ok_or(Unknown::Vague("the target is no file"))?;
            Ok(Rc::new(anchors_of(&Document::parse(&*text))))
        })
    }

    /// The same for a file that is parsed already, and that git may ignore.
    pub fn own_anchors(&self, path: &str, doc: &Document) -> Known<Rc<HashSet<String>>> {
        memoized(&self.anchors, (When::Now, path.to_owned()), || Ok(Rc::new(anchors_of(doc))))
    }
}

pub fn has_anchor(anchors: &HashSet<String>, anchor: &str) -> bool {
    // GitHub numbers the second heading of a name.
    let forms = [anchor, anchor.trim_end_matches(|c: char| c.is_ascii_digit())];
    forms.iter().any(|form| anchors.contains(&anchor_key(form)))
}

fn anchors_of(doc: &Document) -> HashSet<String> {
    let headings = doc.outline.headings.iter().map(|heading| heading.title.as_str());
    let lines = doc.lines().filter(|line| line.contains("# ") || line.contains("<h"));
    let values = ["id=", "name=", "{#"].iter().flat_map(|opener| doc.text().split(opener).skip(1));
    let explicit = values.filter_map(|rest| match rest.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => rest.split(|c: char| c.is_whitespace() || "}>".contains(c)).next(),
    });
    let untagged = lines.map(|line| line.split(['<', '>']).step_by(2).collect::<String>());
    headings
        .chain(explicit)
        .chain(["", "top", "readme"])
        .map(anchor_key)
        .chain(untagged.map(|line| anchor_key(&line)))
        .collect()
}
