//! What became of a cited path: the evidence behind every check of paths, scripts and links.

use serde_json::Value;

use super::citation::said_before;
use crate::document::claims::{Origin, PathClaim, Stance};
use crate::paths;
use crate::project::Source;
use crate::repo::{GENERATED_DIRS, PathIndex, Removal, Repo};
use crate::store::Kind;
use crate::text::has_any_word;

/// Imports leave these out.
const IMPLIED_EXTENSIONS: &[&str] =
    &["ts", "tsx", "js", "jsx", "py", "rs", "rb", "go", "java", "md", "mdx"];

/// What was once in these was someone else's, and proves nothing about a bare name.
const FOREIGN_DIRS: &[&str] =
    &["fixtures", "testdata", "examples", "example", "templates", "third_party"];

const CONTAINING: &[&str] = &["contains", "holds", "has", "stores", "includes", "with"];

#[derive(Debug)]
pub enum Verdict {
    /// It exists; where, if only one path can be meant.
    Present(Option<String>),
    /// Ignored, outside the project or in a submodule: nothing can be said.
    Unknowable,
    /// It exists as this path, in other letter case.
    OtherCase(String),
    Gone {
        path: String,
        removal: Removal,
    },
    /// Missing, with no proof that it was ever meant to be here.
    Unproved,
}

pub struct Locator<'a> {
    repo: &'a Repo,
    file: &'a Source,
    claim: &'a PathClaim,
    /// The paths from the root that the claim may stand for, likeliest first.
    pub exact: Vec<String>,
    /// What any path that it stands for ends in.
    tail: String,
}

impl<'a> Locator<'a> {
    pub fn new(repo: &'a Repo, file: &'a Source, claim: &'a PathClaim) -> Self {
        let mut exact = Vec::new();
        let own_dirs = [file.dir(), file.home()].into_iter().chain(paths::parents(file.home()));
        for dir in own_dirs.filter(|dir| dir.is_empty() || !claim.path.starts_with('/')) {
            for within in [claim.within.as_str(), ""] {
                let path = paths::join(dir, &paths::child(within, &claim.path));
                exact.extend(path.filter(|path| !exact.contains(path)));
            }
        }
        let segments =
            claim.path.split('/').skip_while(|segment| ["", ".", ".."].contains(segment));
        Self { repo, file, claim, exact, tail: segments.collect::<Vec<_>>().join("/") }
    }

    pub fn verdict(&self) -> Verdict {
        let tree = self.repo.tree();
        if let Some(path) = self.exact.iter().find(|path| self.is_present(path)) {
            return Verdict::Present(tree.has(path).then(|| path.clone()));
        }
        if self.exact.is_empty()
            || tree.gap.is_some()
            || self.exact.iter().any(|path| self.is_unknowable(path))
        {
            return Verdict::Unknowable;
        }
        let is_loose = self.claim.origin != Origin::Link;
        let matches: Vec<&str> =
            self.loose(&tree.index).filter(|_| is_loose).map(|(path, _)| path.as_str()).collect();
        if let Some(gone) =
            self.removed_in_place(&matches).or_else(|| self.removed_nearby(&matches))
        {
            let is_something_else = self.is_exported_module() || self.follows_an_unknowable_dir();
            return if is_something_else { Verdict::Unknowable } else { gone };
        }
        if !matches.is_empty() {
            return Verdict::Present((matches.len() == 1).then(|| matches[0].to_owned()));
        }
        if is_loose && tree.ignored.iter().any(|(path, _)| paths::ends_with(path, &self.tail)) {
            return Verdict::Unknowable;
        }
        self.other_case().map_or(Verdict::Unproved, Verdict::OtherCase)
    }

    fn is_present(&self, path: &str) -> bool {
        let tree = self.repo.tree();
        let is_module = || {
            paths::extension(path).is_empty()
                && !self.claim.is_dir
                && IMPLIED_EXTENSIONS
                    .iter()
                    .any(|extension| tree.has(&format!("{path}.{extension}")))
        };
        tree.has(path)
            || is_module()
            || path.contains('*')
                && tree.index.named_like(path).any(|(other, _)| ends_like(other, path))
    }

    fn is_unknowable(&self, path: &str) -> bool {
        self.repo.tree().is_opaque(path)
            || self.repo.is_ignored(path, true)
            || self.repo.is_ignored(path, false)
    }

    /// Whether it is an import such as `auth/test`, which a package of the workspace exports.
    fn is_exported_module(&self) -> bool {
        let Some((package, module)) = self.claim.path.split_once('/') else { return false };
        let exports = |manifest: &str| {
            let fields: Value = serde_json::from_str(&self.repo.text(manifest)?).ok()?;
            Some(fields["name"] == package && !fields["exports"][format!("./{module}")].is_null())
        };
        let tail = paths::child(package, "package.json");
        self.repo.tree().index.ending_with(&tail).any(|(path, _)| exports(path) == Some(true))
    }

    /// In "`cache/` holds `plan.json`", a bare name is as unknowable as its directory.
    fn follows_an_unknowable_dir(&self) -> bool {
        let (doc, at) = (&self.file.doc, self.claim.span.start);
        let line = doc.full_line(at).start;
        let holds_from = |start: usize| has_any_word(&doc.text()[start..at], CONTAINING);
        if self.claim.is_nested() || !holds_from(line) {
            return false;
        }
        let is_before = |dir: &&PathClaim| line <= dir.span.start && dir.span.end <= at;
        let dirs = doc.claims().paths.iter().filter(|other| other.is_dir).filter(is_before);
        dirs.max_by_key(|dir| dir.span.end).is_some_and(|dir| {
            holds_from(dir.span.end)
                && self.is_unknowable(&paths::child(self.file.home(), &dir.path))
        })
    }

    /// The paths of an index that end in the cited one.
    fn loose<'i, T>(&self, index: &'i PathIndex<T>) -> impl Iterator<Item = &'i (String, T)> {
        let with_extension = IMPLIED_EXTENSIONS
            .iter()
            .filter(|_| paths::extension(&self.tail).is_empty() && !self.claim.is_dir);
        let tails = with_extension
            .map(|extension| format!("{}.{extension}", self.tail))
            .chain([self.tail.clone()]);
        tails.flat_map(move |tail| {
            index.named_like(&tail).filter(move |(path, _)| ends_like(path, &tail))
        })
    }

    fn was_cited_before(&self, removal: Removal) -> bool {
        said_before(self.repo, self.file, self.file.doc.slice(&self.claim.span), removal.at)
    }

    /// Whether the words alone make it a path of this project, so that it need only have existed.
    fn speaks_for_itself(&self, is_exact: bool) -> bool {
        let has_shape = self.claim.is_nested()
            || is_exact
                && (self.claim.is_dir
                    || !self.repo.is_tracked(&self.file.name) && !self.claim.is_bare_word());
        matches!(self.claim.origin, Origin::Link)
            || has_shape && self.claim.stance == Stance::Asserts
    }

    /// The very path was removed. A namesake elsewhere may be that file, moved.
    fn removed_in_place(&self, matches: &[&str]) -> Option<Verdict> {
        let removals = &self.repo.history().removals;
        let of = |exact: &'_ String| {
            removals.named_like(exact).find(|(path, _)| {
                path.matches('/').count() == exact.matches('/').count() && ends_like(path, exact)
            })
        };
        let is_meant = |exact: &&String| {
            self.claim.is_nested() || paths::below(self.file.home(), exact).is_some()
        };
        let (path, removal) = self
            .exact
            .iter()
            .filter(is_meant)
            .filter_map(of)
            .min_by_key(|(_, removal)| removal.at)?;
        let is_proved = if matches.is_empty() {
            self.fits(*removal) && (self.speaks_for_itself(true) || self.was_cited_before(*removal))
        } else {
            // A line written or reworded since then may mean the namesake.
            let line = self.file.doc.line(self.claim.span.start).trim();
            // In running text, a name without a directory says nothing of where the file is.
            let is_a_place = self.claim.is_nested()
                || removal.at == 0
                || self.claim.origin != Origin::Prose
                    && self.repo.fate(path, *removal).successor().is_some();
            is_a_place
                && !self.claim.is_bare_word()
                && !self.names_a_parent_of(matches)
                && said_before(self.repo, self.file, line, removal.at)
        };
        is_proved.then(|| Verdict::Gone { path: path.clone(), removal: *removal })
    }

    /// A path that ends in the cited one was removed, and none is left where the file governs.
    fn removed_nearby(&self, matches: &[&str]) -> Option<Verdict> {
        let is_own = |path: &str| paths::below(self.file.home(), path).is_some();
        let is_anchored = self.claim.origin == Origin::Link || self.claim.path.starts_with('/');
        // "client/server" has a path's shape by chance.
        let is_a_phrase = self.claim.origin == Origin::Prose
            && !self.claim.is_dir
            && paths::extension(&self.tail).is_empty();
        if is_anchored
            || is_a_phrase
            || self.claim.is_bare_word()
            || matches.iter().any(|path| is_own(path))
        {
            return None;
        }
        let is_foreign = |path: &str| {
            let mut above = path.split('/').rev().skip(self.tail.split('/').count());
            above.any(|dir| {
                GENERATED_DIRS.contains(&dir)
                    || FOREIGN_DIRS.contains(&dir) && !self.claim.is_nested()
            })
        };
        let mut removed: Vec<&(String, Removal)> = self
            .loose(&self.repo.history().removals)
            .filter(|(path, removal)| {
                self.fits(*removal) && !is_foreign(path) && (matches.is_empty() || is_own(path))
            })
            .collect();
        removed.sort_by_key(|(path, removal)| (!is_own(path), removal.at));
        let (path, removal) = removed.first()?;
        let is_proved =
            matches.is_empty() && self.speaks_for_itself(false) || self.was_cited_before(*removal);
        (is_proved && !self.is_unknowable(path))
            .then(|| Verdict::Gone { path: path.clone(), removal: *removal })
    }

    /// Whether what was removed is the kind of thing that is cited.
    fn fits(&self, removal: Removal) -> bool {
        let is_distinctive = || match removal.is_dir {
            _ if self.claim.origin != Origin::Code => true,
            true => {
                self.tail.contains(['-', '_'])
                    && self
                        .file
                        .doc
                        .claims()
                        .paths
                        .iter()
                        .any(|other| other.is_dir && other.path == self.claim.path)
            }
            false => self.tail.starts_with(char::is_uppercase),
        };
        (removal.is_dir || !self.claim.is_dir) && (!self.claim.is_bare_word() || is_distinctive())
    }

    /// Whether the text around the claim names the directory that one of the matches is in.
    fn names_a_parent_of(&self, matches: &[&str]) -> bool {
        let (doc, at) = (&self.file.doc, self.claim.span.start);
        let block = doc.outline.block_at(at);
        let lead_in = block.and_then(|block| doc.outline.blocks.get(block.lead_in?));
        let blocks = block.into_iter().chain(lead_in).map(|block| &block.span);
        let context: Vec<&str> = blocks
            .chain(doc.outline.headings_over(at).map(|heading| &heading.span))
            .map(|span| doc.slice(span))
            .collect();
        let parents = matches.iter().take(20).filter_map(|path| path.strip_suffix(&self.tail));
        parents
            .map(|dir| format!("{}/", paths::name(dir.trim_end_matches('/'))))
            .any(|dir| context.iter().any(|text| text.contains(&dir)))
    }

    fn other_case(&self) -> Option<String> {
        let is_a_name = self.claim.origin == Origin::Prose
            && (!self.claim.is_nested() || paths::extension(&self.tail).is_empty());
        if is_a_name || self.claim.is_bare_word() {
            return None;
        }
        let index = &self.repo.tree().index;
        let twins = |exact: &'_ String| {
            let lower = exact.to_lowercase();
            index.named_like(exact).filter(move |(path, kind)| {
                path.to_lowercase() == lower && (*kind == Kind::Dir || !self.claim.is_dir)
            })
        };
        let mut found = self.exact.iter().flat_map(twins);
        found.next().filter(|_| found.next().is_none()).map(|(path, _)| path.clone())
    }

    /// How to cite `new` where `old` was cited, if that can be done by replacing the span.
    pub fn respell(&self, old: &str, new: &str) -> Option<String> {
        let written = self.file.doc.slice(&self.claim.span);
        let depth = self.tail.split('/').count();
        let base = paths::parents(old).nth(depth - 1)?;
        let mut path = match self.claim.origin {
            _ if written.contains(['*', '\\'])
                || paths::extension(old).is_empty() != paths::extension(&self.tail).is_empty() =>
            {
                return None;
            }
            Origin::Diagram => paths::below(
                paths::parents(old).nth(written.trim_matches('/').split('/').count() - 1)?,
                new,
            )?
            .to_owned(),
            _ if written.starts_with('/') => format!("/{new}"),
            _ if written.starts_with("../") => paths::relative(self.file.dir(), new),
            Origin::Link | Origin::Script | Origin::Argument => paths::relative(base, new),
            _ => paths::below(base, new).unwrap_or(new).to_owned(),
        };
        if written.starts_with("./") && !path.starts_with("../") {
            path.insert_str(0, "./");
        }
        path.extend(self.claim.is_dir.then_some('/'));
        let path = if self.claim.origin == Origin::Link { path.replace(' ', "%20") } else { path };
        let is_safe = |c: char| {
            c.is_alphanumeric()
                || "/._-+@%".contains(c)
                || written.contains(c)
                || c == ' ' && self.claim.origin == Origin::Code
        };
        path.chars().all(is_safe).then_some(path)
    }
}

/// Whether `path` ends in the segments of `tail`, where `*` stands for any one.
fn ends_like(path: &str, tail: &str) -> bool {
    let mut segments = path.rsplit('/');
    tail.rsplit('/')
        .all(|wanted| segments.next().is_some_and(|segment| wanted == "*" || wanted == segment))
}
