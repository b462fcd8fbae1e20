//! The oracle for an `@` import: does it name a file?

use super::oracle::{Break, Diagnostic, Fit, Oracle};
use super::path::tell;
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::claims::{Claim, paths::has_placeholder};
use crate::markdown::imports::FORGIVEN_PUNCTUATION;
use crate::project::Source;
use crate::repo::{Change, Fate, Files, History, Known, Moves, Unknown};

/// Nobody wants all of a source file in every session.
const POINTER: &str = "it may only point at code, as `@src/a.rs:12` does";

pub struct ImportOracle<'a> {
    pub history: &'a History<'a>,
    pub moves: &'a Moves,
    pub file: &'a Source,
    pub claim: &'a Claim,
    pub written: &'a str,
}

impl ImportOracle<'_> {
    fn path(&self) -> &str {
        self.written.trim_end_matches(FORGIVEN_PUNCTUATION)
    }

    /// The file that it names, from the root.
    fn target(&self) -> Known<String> {
        match paths::join(self.file.dir(), self.path()) {
            Some(target) if !self.path().starts_with('~') => Ok(target),
            _ => Err(Unknown::Unseen(self.path().to_owned())),
        }
    }

    fn diagnostic(&self, cause: &str) -> Diagnostic {
        let message = format!("{} loads nothing: {cause}", quote(&format!("@{}", self.written)));
        Diagnostic::new("dead-import", message).in_closed_set()
    }

    fn respelled(&self, target: &str) -> String {
        paths::relative(self.file.dir(), target).replace(' ', "\\ ")
    }

    fn pointing_at(&self, target: &str) -> Edit {
        let start = self.claim.span.start;
        Edit::replace(start..start + self.path().replace(' ', "\\ ").len(), self.respelled(target))
    }

    /// A file's name with other characters stuck to it.
    fn with_a_tail(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let written = self.file.doc.slice(&self.claim.span);
        let breaks =
            written.match_indices(|c: char| !c.is_ascii_alphanumeric() && !"._-/\\".contains(c));
        for (path, tail) in breaks.take(8).map(|(at, _)| written.split_at(at)) {
            let Some(target) = paths::join(self.file.dir(), path) else { continue };
            if !is_file(now, &target)? {
                continue;
            }
            let cause =
                format!("{} is read as part of the name; put a space before it", quote(tail));
            if !is_markdown(path) {
                return Ok(Some(Diagnostic { doubt: Some(POINTER), ..self.diagnostic(&cause) }));
            }
            let edit = Some(Edit::replace(self.claim.span.clone(), format!("{path} {tail}")));
            let diagnostic = self.diagnostic(&cause).shown_by(&target);
            return Ok(Some(Diagnostic { edit, fixes_syntax: true, ..diagnostic }));
        }
        Ok(None)
    }

    /// The file is there, in other letter case or from another directory.
    fn misdirected(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let own = self.target()?;
        let mut namesakes = now.named(paths::name(&own))?.into_iter().map(|(path, _)| path);
        let mut found = namesakes
            .find(|path| path.eq_ignore_ascii_case(&own))
            .map(|path| (path, "letter case counts"));
        let from_root = self.path().starts_with('/').then_some("");
        for dir in from_root.into_iter().chain(paths::parents(self.file.dir())) {
            if let (None, Some(path)) = (&found, paths::join(dir, self.path()))
                && is_file(now, &path)?
            {
                found =
                    Some((path, "an import starts from the directory of the file that holds it"));
            }
        }
        let Some((target, why)) = found else { return Ok(None) };
        let cause = format!("{why}; write {}", quote(&format!("@{}", self.respelled(&target))));
        let diagnostic = self.diagnostic(&cause).shown_by(&target);
        let edit = Some(self.pointing_at(&target));
        let diagnostic = Diagnostic { edit, fixes_syntax: true, ..diagnostic };
        Ok(Some(diagnostic.doubted_if(!is_markdown(&target), POINTER)))
    }
}

impl Oracle for ImportOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let target = self.target()?;
        let is_absolute = self.path().starts_with('/');
        Ok(if !is_absolute && files.has(&target)? { Fit::Holds } else { Fit::Fails })
    }

    /// Without a dot it is a person or a package, such as `@types/node`.
    fn may_have_held(&self, _now: Fit) -> Known<bool> {
        Ok(self.path().contains('.'))
    }

    fn last_loss(&self, _is_dated: bool) -> Known<Option<Change>> {
        Ok(self.history.removals()?.of(&self.target()?).next().map(|removal| removal.change))
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let Some(step) = change.change() else { return Ok(None) };
        let fate = self.moves.fate(self.history, &self.target()?, false, step)?;
        let cause = format!("the file {}", tell(self.history, &fate, change.when));
        let diagnostic = self.diagnostic(&cause);
        Ok(Some(match &fate {
            Fate::Moved(new) => Diagnostic {
                has_moved: true,
                edit: Some(self.pointing_at(new)),
                ..diagnostic.shown_by(new)
            },
            _ => diagnostic,
        }))
    }

    fn lost_earlier(&self, change: &Break) -> Known<Option<Diagnostic>> {
        match self.misdirected(change.now)? {
            Some(_) => Ok(None),
            None => self.went_stale(change),
        }
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let path = self.path();
        if let Some(diagnostic) = self.with_a_tail(now)? {
            return Ok(Some(diagnostic));
        }
        if path.contains('.')
            && let Some(diagnostic) = self.misdirected(now)?
        {
            return Ok(Some(diagnostic));
        }
        // With no history to show it, only a Markdown name is surely an import.
        let is_pattern = path.contains(['*', '<', '{', '[', '$']) || has_placeholder(path);
        let is_meant = is_markdown(path) && !is_pattern && !path.starts_with('/');
        Ok(is_meant.then(|| self.diagnostic("there is no such file; correct or remove the import")))
    }
}

fn is_file(files: &dyn Files, path: &str) -> Known<bool> {
    Ok(files.kind(path)?.is_some_and(|kind| kind != Kind::Dir))
}

fn is_markdown(path: &str) -> bool {
    paths::extension(path).eq_ignore_ascii_case("md")
}
