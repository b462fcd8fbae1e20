//! The oracle for an `@` import.

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::claims::paths::has_placeholder;
use crate::markdown::imports::{FORGIVEN_PUNCTUATION, QUOTES};
use crate::proof::probe::PathProbe;
use crate::repo::{Fate, Files, Known, Unknown};

/// The doubt about an import of code, all of which would load in every session.
const POINTER: &str = "it may only point at code, as `@src/a.rs:12` does";
/// Bytes after the `@` within which a name with spaces has to end.
const NAME_LIMIT: usize = 256;

pub struct ImportOracle<'a> {
    pub site: Site<'a>,
    pub written: &'a str,
}

impl ImportOracle<'_> {
    fn path(&self) -> &str {
        self.written.trim_end_matches(FORGIVEN_PUNCTUATION)
    }

    /// The file that it names, from the root.
    fn target(&self) -> Known<String> {
        match paths::join(self.site.file.dir(), self.path()) {
            Some(target) if !self.path().starts_with('~') => Ok(target),
            _ => Err(Unknown::Unseen(self.path().to_owned())),
        }
    }

    fn diagnostic(&self, cause: &str) -> Diagnostic {
        let message = format!("{} loads nothing: {cause}", quote(&format!("@{}", self.written)));
        Diagnostic::new("dead-import", message).in_closed_set()
    }

    fn respelled(&self, target: &str) -> String {
        paths::relative(self.site.file.dir(), target).replace(' ', "\\ ")
    }

    fn pointing_at(&self, target: &str) -> Edit {
        let start = self.site.claim.span.start;
        Edit::replace(start..start + self.path().replace(' ', "\\ ").len(), self.respelled(target))
    }

    /// The name of a file that is there, in quotes or with spaces that are not escaped.
    fn with_spaces(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let (doc, span) = (&self.site.file.doc, &self.site.claim.span);
        let rest = &doc.text()[span.start..doc.span_of(doc.line(span.start)).end];
        let rest = &rest[..rest.floor_char_boundary(NAME_LIMIT)];
        let ends = rest.match_indices(' ').map(|(at, _)| at).chain([rest.len()]);
        for end in ends.filter(|end| *end >= span.len()) {
            // Emphasis may close right after the name.
            let closes = |c| FORGIVEN_PUNCTUATION.contains(&c) || c == '*';
            let written = rest[..end].split('#').next().unwrap_or("").trim_end_matches(closes);
            let path = written.trim_matches(QUOTES).replace("%20", " ").replace("\\ ", " ");
            let Some(target) = paths::join(self.site.file.dir(), &path) else { continue };
            // Most of these are only words, so one that git would ignore proves nothing.
            if path == self.path() || is_file(now, &target) != Ok(true) {
                continue;
            }
            let fixed = self.respelled(&target);
            let cause = if written.starts_with(QUOTES) {
                "an import takes no quotes"
            } else {
                "a space in an import needs a backslash before it"
            };
            let message = format!(
                "{} loads nothing: {cause}; write {}",
                quote(&format!("@{written}")),
                quote(&format!("@{fixed}"))
            );
            let diagnostic = Diagnostic {
                edit: Some(Edit::replace(doc.span_of(written), fixed)),
                fixes_syntax: true,
                ..Diagnostic::new("dead-import", message).in_closed_set().shown_by(&target)
            };
            return Ok(Some(diagnostic.doubted_if(!is_markdown(&target), POINTER)));
        }
        Ok(None)
    }

    /// A file's name with other characters stuck to it.
    fn with_a_tail(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let written = self.site.file.doc.slice(&self.site.claim.span);
        let breaks =
            written.match_indices(|c: char| !c.is_ascii_alphanumeric() && !"._-/\\".contains(c));
        for (path, tail) in breaks.take(8).map(|(at, _)| written.split_at(at)) {
            let Some(target) = paths::join(self.site.file.dir(), path) else { continue };
            if !is_file(now, &target)? {
                continue;
            }
            let cause =
                format!("{} is read as part of the name; put a space before it", quote(tail));
            if !is_markdown(path) {
                return Ok(Some(Diagnostic { doubt: Some(POINTER), ..self.diagnostic(&cause) }));
            }
            let edit = Some(Edit::replace(self.site.claim.span.clone(), format!("{path} {tail}")));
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
        for dir in from_root.into_iter().chain(paths::parents(self.site.file.dir())) {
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

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let path = self.path();
        if let Some(diagnostic) = self.with_spaces(now)? {
            return Ok(Some(diagnostic));
        }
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

impl Oracle for ImportOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let (now, target) = (self.site.now, self.target()?);
        // The part before a space may be a directory, or be ignored.
        if is_file(now, &target) != Ok(true) && self.with_spaces(now)?.is_some() {
            return Ok(Resolution::Fails(Probe::Path(PathProbe::default())));
        }
        let probe = Probe::Path(PathProbe::exactly(vec![target]));
        let is_absolute = self.path().starts_with('/');
        let holds = !is_absolute && probe.holds(now, self.site.parsed)?;
        // Without a dot it is a person or a package, such as `@types/node`.
        let needs_history = !is_absolute && self.path().contains('.');
        Ok(match (holds, needs_history) {
            (true, _) => Resolution::Holds,
            (false, true) => Resolution::Fails(probe),
            (false, false) => Resolution::Fails(Probe::Path(PathProbe::default())),
        })
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let Some(change) = change else { return self.never_held(self.site.now) };
        if change.precedes_text && self.misdirected(self.site.now)?.is_some() {
            return Ok(None);
        }
        let fate = change.fate(&self.target()?, false)?;
        let diagnostic = self.diagnostic(&format!("the file {}", change.describe(&fate)));
        let Fate::Moved(new) = &fate else { return Ok(Some(diagnostic)) };
        let edit = Some(self.pointing_at(new));
        Ok(Some(Diagnostic { has_moved: true, edit, ..diagnostic.shown_by(new) }))
    }
}

fn is_file(files: &dyn Files, path: &str) -> Known<bool> {
    Ok(files.kind(path)?.is_some_and(|kind| kind != Kind::Dir))
}

fn is_markdown(path: &str) -> bool {
    paths::extension(path).eq_ignore_ascii_case("md")
}
