//! Which files a cited path may mean.

use unicode_normalization::UnicodeNormalization;

use super::probe::{ends_like, is_like, with_extensions};
use crate::base::paths;
use crate::base::store::Kind;
use crate::markdown::claims::{Base, Origin, PathClaim};
use crate::project::Source;
use crate::repo::{Files, Known, Unknown};

pub struct Locator<'a> {
    pub file: &'a Source,
    pub cited: &'a PathClaim,
    /// The paths from the root that it may stand for, likeliest first.
    pub exact: Vec<String>,
    /// What any path that it stands for ends in.
    pub tail: String,
}

impl<'a> Locator<'a> {
    pub fn new(file: &'a Source, cited: &'a PathClaim) -> Self {
        // macOS stores an accent apart from its letter, and keyboards type them as one.
        let mut spellings = vec![cited.path.clone()];
        if !cited.path.is_ascii() {
            spellings.extend([cited.path.nfc().collect(), cited.path.nfd().collect()]);
        }
        let mut exact = Vec::new();
        let (skill, home) = (file.role.skill.as_deref(), file.home());
        let own_dirs: Vec<&str> = match cited.base {
            Some(Base::Skill) => Vec::from_iter(skill),
            Some(Base::Plugin) => Vec::from_iter(file.role.plugin.as_deref()),
            // In a plugin it is the project of whoever installs that.
            Some(Base::Project) if file.role.plugin.is_some() => Vec::new(),
            Some(Base::Project) => vec![home, ""],
            None => [file.dir()]
                .into_iter()
                .chain(skill)
                .chain([home])
                .chain(paths::parents(home))
                .collect(),
        };
        for dir in own_dirs.into_iter().filter(|dir| dir.is_empty() || !cited.path.starts_with('/'))
        {
            for within in [cited.within.as_str(), ""] {
                for spelling in &spellings {
                    let path = paths::join(dir, &paths::child(within, spelling));
                    exact.extend(path.filter(|path| !exact.contains(path)));
                }
            }
        }
        let segments = cited.path.split('/').skip_while(|it| ["", ".", ".."].contains(it));
        Self { file, cited, exact, tail: segments.collect::<Vec<_>>().join("/") }
    }

    /// Whether an extension may have been left out, as in an import.
    pub fn implies_extension(&self) -> bool {
        paths::extension(&self.tail).is_empty() && !self.cited.is_dir
    }

    fn forms(&self) -> Vec<String> {
        with_extensions(&self.tail, self.implies_extension())
    }

    /// The very path, if it exists. One candidate that cannot be seen makes its absence unknown.
    pub fn in_place(&self, files: &dyn Files) -> Known<Option<(String, Kind)>> {
        if self.exact.is_empty() {
            return Err(Unknown::Unseen(self.cited.path.clone()));
        }
        let mut absence = Ok(None);
        for path in &self.exact {
            match files.kind(path) {
                Ok(Some(kind)) => return Ok(Some((path.clone(), kind))),
                Ok(None) => {}
                // Where git ignores `.claude/`, its files still speak of the project around it.
                Err(Unknown::Unseen(_)) if self.is_beside_unseen_file(path, files) => {}
                Err(Unknown::Unseen(path)) => absence = Err(Unknown::Unseen(path)),
                Err(unknown) => return Err(unknown),
            }
        }
        let is_patterned = self.tail.contains('*');
        for form in self.forms().iter().skip(usize::from(!is_patterned)) {
            let implied = &form[self.tail.len()..];
            let is_meant = |path: &str| {
                let path = path.strip_suffix(implied).unwrap_or("");
                self.exact.iter().any(|exact| is_like(path, exact))
            };
            if let Some(found) = files.find(paths::name(form), &is_meant)?.into_iter().next() {
                return Ok(Some(found));
            }
        }
        absence
    }

    /// Whether something opens the path as it is written: a link, a command or the client.
    pub fn must_exist(&self) -> bool {
        matches!(self.cited.origin, Origin::Link | Origin::Script | Origin::Input)
            || self.cited.base.is_some()
    }

    /// Whether a candidate is in the citing file's own directory, which cannot be seen.
    pub fn is_beside_unseen_file(&self, path: &str, files: &dyn Files) -> bool {
        let own = self.file.role.skill.as_deref().unwrap_or(self.file.dir());
        own != self.file.home() && paths::below(own, path).is_some() && files.kind(own).is_err()
    }

    /// The paths anywhere that end in the cited one. A link means one place only.
    pub fn elsewhere(&self, files: &dyn Files) -> Known<Vec<(String, Kind)>> {
        let mut found = Vec::new();
        if self.cited.origin != Origin::Link && self.cited.base.is_none() {
            for form in self.forms() {
                found.extend(files.find(paths::name(&form), &|path| ends_like(path, &form))?);
            }
        }
        Ok(found)
    }

    /// The one file that is meant, if it exists.
    pub fn only_file(&self, files: &dyn Files) -> Known<Option<String>> {
        if self.cited.path.is_empty() {
            return Ok(Some(self.file.name.clone()));
        }
        let found = match self.in_place(files)? {
            Some(found) => vec![found],
            None => self.elsewhere(files)?,
        };
        match found.as_slice() {
            [] => Ok(None),
            [(path, _)] => Ok(Some(path.clone())),
            _ => Err(Unknown::Vague("several files have that name")),
        }
    }

    /// Whether a path is in the directory that the citing file gives instructions for.
    pub fn is_governed(&self, path: &str) -> bool {
        paths::below(self.file.home(), path).is_some()
    }

    /// The one path that differs from the cited one in letter case alone.
    pub fn in_other_case(&self, files: &dyn Files) -> Known<Option<String>> {
        let is_a_name = self.cited.origin == Origin::Prose
            && (!self.cited.is_nested() || paths::extension(&self.tail).is_empty());
        if is_a_name || self.cited.is_bare_word() {
            return Ok(None);
        }
        let exact: Vec<String> = self.exact.iter().map(|path| path.to_lowercase()).collect();
        let mut twins = files.named(paths::name(&self.tail))?;
        twins.retain(|(path, kind)| {
            exact.contains(&path.to_lowercase()) && (*kind == Kind::Dir || !self.cited.is_dir)
        });
        Ok(if twins.len() == 1 { twins.pop().map(|(path, _)| path) } else { None })
    }

    /// The directory that the path would be in, if the project has it.
    pub fn home_dir(&self, files: &dyn Files) -> Known<Option<&str>> {
        for dir in self.exact.iter().map(|path| paths::parent(path)) {
            if files.has(dir)? {
                return Ok(Some(dir));
            }
        }
        Ok(None)
    }

    /// An existing path that a missing one may be a slip for.
    pub fn near_twin(&self, files: &dyn Files) -> Known<Option<String>> {
        /// Siblings that are compared, on each side of where the name would sort.
        const REACH: usize = 30;
        let name = paths::name(&self.cited.path);
        if self.cited.is_nested()
            && name.contains('.')
            && let [only] = files.ending_with(name)?.as_slice()
        {
            return Ok(Some(only.clone()));
        }
        let Some(dir) = self.home_dir(files)? else { return Ok(None) };
        let siblings = files.children(dir)?;
        let middle = siblings.partition_point(|(path, _)| paths::name(path) < name);
        let near = siblings[middle.saturating_sub(REACH)..].iter().take(2 * REACH);
        let likeness = |path: &str| {
            let other = paths::name(path);
            1.0 - strsim::osa_distance(other, name) as f64 / other.len().max(name.len()) as f64
        };
        let scored =
            near.map(|(path, _)| (likeness(path), path)).filter(|(score, _)| *score >= 0.75);
        Ok(scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, path)| path.clone()))
    }

    /// How to cite `new` in place of `written`, which cited `old`.
    pub fn respell(&self, written: &str, old: &str, new: &str) -> Option<String> {
        let keeps_its_form =
            paths::extension(old).is_empty() == paths::extension(&self.tail).is_empty();
        if written.contains(['*', '\\']) || !keeps_its_form {
            return None;
        }
        let origin = self.cited.origin;
        let base_of = |part: &str| paths::parents(old).nth(part.split('/').count() - 1);
        let base = base_of(&self.tail)?;
        let mut path = match origin {
            Origin::Diagram => paths::below(base_of(written.trim_matches('/'))?, new)?.to_owned(),
            _ if written.starts_with('/') => format!("/{new}"),
            _ if written.starts_with("../") => paths::relative(self.file.dir(), new),
            Origin::Link | Origin::Script | Origin::Argument | Origin::Input => {
                paths::relative(base, new)
            }
            _ if self.cited.base.is_some() => paths::below(base, new)?.to_owned(),
            _ => paths::below(base, new).unwrap_or(new).to_owned(),
        };
        if written.starts_with("./") && !path.starts_with("../") {
            path.insert_str(0, "./");
        }
        if self.cited.is_dir {
            path.push('/');
        }
        if origin == Origin::Link {
            path = path.replace(' ', "%20");
        }
        let is_safe = |c: char| {
            c.is_alphanumeric()
                || "/._-+@%".contains(c)
                || written.contains(c)
                || c == ' ' && origin == Origin::Code
        };
        (path.chars().all(is_safe) && path != written).then_some(path)
    }
}

/// The check that reports a path which is missing.
pub fn check_for(origin: Origin) -> &'static str {
    match origin {
        Origin::Link => "broken-link",
        Origin::Script | Origin::Input => "dead-command",
        _ => "missing-path",
    }
}
