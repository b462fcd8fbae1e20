//! Whether one of some paths exists.

use crate::base::paths;
use crate::base::store::Kind;
use crate::repo::{DirKind, Files, Known};

/// Imports leave these out.
const IMPLIED_EXTENSIONS: &[&str] =
    &["ts", "tsx", "js", "jsx", "py", "rs", "rb", "go", "java", "md", "mdx"];

#[derive(Clone, Debug, Default, Hash)]
pub struct PathProbe {
    /// From the root, likeliest first. A `*` stands for one directory.
    pub paths: Vec<String>,
    /// Other paths that will do.
    pub tail: Option<Tail>,
    /// A path may also have one of the extensions that imports leave out.
    pub implies_extension: bool,
    /// A path of this kind does not count.
    pub excluded: Option<Kind>,
    /// The words may be no path at all, so they are dated only if history removed such a path.
    pub is_guess: bool,
}

/// The paths that end in some segments.
#[derive(Clone, Debug, Hash)]
pub struct Tail {
    pub segments: String,
    /// The directory that the citing file gives instructions for.
    pub home: String,
    pub may_leave_home: bool,
}

impl PathProbe {
    pub fn exactly(paths: Vec<String>) -> Self {
        Self { paths, ..Self::default() }
    }

    /// Whether no path at all would do.
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.tail.is_none()
    }

    /// The last segments that a path may have.
    pub fn names(&self) -> Vec<String> {
        let cited = self.paths.iter().chain(self.tail.as_ref().map(|tail| &tail.segments));
        let mut names: Vec<&str> = cited.map(|path| paths::name(path)).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().flat_map(|name| with_extensions(name, self.implies_extension)).collect()
    }

    /// The path, and the same without an implied extension.
    fn spellings<'p>(&self, path: &'p str) -> impl Iterator<Item = &'p str> {
        let extension = paths::extension(path);
        let is_implied = self.implies_extension && IMPLIED_EXTENSIONS.contains(&extension);
        [path].into_iter().chain(is_implied.then(|| &path[..path.len() - extension.len() - 1]))
    }

    /// Whether it is one of `paths`, and needs no search.
    pub fn is_exact(&self, path: &str) -> bool {
        self.spellings(path).any(|path| self.paths.iter().any(|exact| is_like(path, exact)))
    }

    pub fn matches(&self, path: &str) -> bool {
        let has_tail = |tail: &Tail| self.spellings(path).any(|path| tail.matches(path));
        self.is_exact(path) || self.tail.as_ref().is_some_and(has_tail)
    }

    /// The paths that exist, likeliest first. If none does, one that cannot be seen is an error.
    pub fn find(&self, files: &dyn Files) -> Known<Vec<(String, Kind)>> {
        let (mut found, mut unseen) = (Vec::new(), None);
        for path in &self.paths {
            match files.kind(path) {
                Ok(kind) => found.extend(kind.map(|kind| (path.clone(), kind))),
                Err(why) => unseen = Some(why),
            }
        }
        let has_wildcard = self.paths.iter().any(|path| path.contains('*'));
        if self.tail.is_some() || self.implies_extension || has_wildcard {
            let is_other =
                |path: &str| self.matches(path) && !self.paths.iter().any(|it| it == path);
            for name in self.names() {
                found.extend(files.find(&name, &is_other)?);
            }
        }
        found.retain(|(_, kind)| Some(*kind) != self.excluded);
        found.sort_by_key(|(path, _)| (!self.is_exact(path), !self.is_at_home(path)));
        match unseen {
            Some(why) if found.is_empty() => Err(why),
            _ => Ok(found),
        }
    }

    /// Whether a path is in the directory that the citing file gives instructions for.
    pub fn is_at_home(&self, path: &str) -> bool {
        self.tail.as_ref().is_none_or(|tail| paths::below(&tail.home, path).is_some())
    }
}

impl Tail {
    fn matches(&self, path: &str) -> bool {
        ends_like(path, &self.segments)
            && (self.may_leave_home || paths::below(&self.home, path).is_some())
            && !self.matches_by_chance(path)
    }

    /// Whether a directory above the tail holds other projects' files, or samples.
    fn matches_by_chance(&self, path: &str) -> bool {
        let length = self.segments.split('/').count();
        path.split('/').rev().skip(length).map(DirKind::of).any(|kind| {
            let is_sample = matches!(kind, DirKind::Examples | DirKind::Templates);
            kind.is_generated() || kind.is_foreign() || is_sample && length == 1
        })
    }
}

/// The path as it is written and, if `implies_extension`, with each that may have been left out.
pub fn with_extensions(path: &str, implies_extension: bool) -> Vec<String> {
    let mut forms = vec![path.to_owned()];
    if implies_extension {
        forms.extend(IMPLIED_EXTENSIONS.iter().map(|extension| [path, ".", extension].concat()));
    }
    forms
}

/// Whether `path` ends in the segments of `tail`, where `*` stands for any one.
pub fn ends_like(path: &str, tail: &str) -> bool {
    let mut segments = path.rsplit('/');
    tail.rsplit('/')
        .all(|wanted| segments.next().is_some_and(|segment| wanted == "*" || wanted == segment))
}

pub fn is_like(path: &str, pattern: &str) -> bool {
    ends_like(path, pattern) && path.matches('/').count() == pattern.matches('/').count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repo::MemoryFiles;

    fn ending_in(segments: &str, home: &str, may_leave_home: bool) -> PathProbe {
        let tail = Tail { segments: segments.into(), home: home.into(), may_leave_home };
        PathProbe { tail: Some(tail), ..PathProbe::default() }
    }

    #[test]
    fn a_tail_matches_whole_segments_outside_foreign_directories() {
        let probe = ending_in("api/cart.ts", "web", true);
        assert!(probe.matches("server/api/cart.ts") && probe.matches("examples/api/cart.ts"));
        assert!(!probe.matches("web/openapi/cart.ts") && !probe.matches("vendor/x/api/cart.ts"));
        assert!(!ending_in("cart.ts", "", true).matches("examples/cart.ts"));
        assert!(!ending_in("api/cart.ts", "web", false).matches("server/api/cart.ts"));
    }

    #[test]
    fn exact_paths_come_first_and_then_those_at_home() {
        let files =
            MemoryFiles::of(&[("a/cart.ts", ""), ("web/b/cart.ts", ""), ("web/cart.ts", "")]);
        let paths = vec!["web/cart".to_owned()];
        let probe = PathProbe { paths, implies_extension: true, ..ending_in("cart", "web", true) };
        let found: Vec<String> = probe.find(&files).unwrap().into_iter().map(|it| it.0).collect();
        assert_eq!(found, ["web/cart.ts", "web/b/cart.ts", "a/cart.ts"]);
    }
}
