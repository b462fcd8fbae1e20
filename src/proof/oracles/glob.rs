//! The oracle for a pattern such as `svc/*Job.js`. It may match below any directory, since the
//! text may be about one.

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::proof::probe::matches_anywhere;
use crate::repo::{Files, Known, Unknown};

/// Directories of the pattern's name that are checked for ignored files.
const DIR_LIMIT: usize = 20;

pub struct GlobOracle<'a> {
    pub site: Site<'a>,
    pub pattern: &'a str,
}

impl GlobOracle<'_> {
    /// The directory before the first wildcard.
    fn dir(&self) -> &str {
        paths::parent(self.pattern.split('*').next().unwrap_or("")).trim_start_matches("./")
    }

    /// Fails where git ignores such files, since they then come and go.
    fn require_visible(&self) -> Known<()> {
        let Site { file, now, repo, .. } = self.site;
        let sample = self.pattern.trim_start_matches("./").replace("**/", "").replace('*', "x");
        now.kind(&paths::child(file.home(), &sample))?;
        let dirs = now.ending_with(self.dir())?;
        if !self.dir().is_empty() && dirs.is_empty() {
            return Err(Unknown::Vague("whether its directory exists is another claim"));
        }
        for dir in dirs.iter().take(DIR_LIMIT) {
            now.kind(&format!("{dir}{}", &sample[self.dir().len()..]))?;
        }
        let mut ignored = repo.tree().ignored.items().iter();
        match ignored.find(|(it, kind)| *kind == Kind::File && matches_anywhere(self.pattern, it)) {
            Some((path, _)) => Err(Unknown::Unseen(path.clone())),
            None => Ok(()),
        }
    }

    /// The pattern with another extension, under which files do match.
    fn other_extension(&self) -> Known<Option<String>> {
        let Some((stem, _)) = self.pattern.rsplit_once('.').filter(|_| !self.dir().is_empty())
        else {
            return Ok(None);
        };
        let any = format!("{stem}.*");
        let is_match = |path: &str| path.contains(self.dir()) && matches_anywhere(&any, path);
        let found = self.site.now.matching(&is_match)?;
        let extension = found.first().map(|path| paths::extension(path));
        let is_agreed =
            found.len() > 1 && found.iter().all(|path| Some(paths::extension(path)) == extension);
        Ok(extension.filter(|_| is_agreed).map(|extension| format!("{stem}.{extension}")))
    }

    /// `files` are the last that had the pattern's directory.
    fn diagnostic(&self, files: &dyn Files, why: &str) -> Known<Diagnostic> {
        let mut is_anchored = false;
        for base in [self.site.file.dir(), self.site.file.home(), ""] {
            is_anchored |= !self.dir().is_empty() && files.has(&paths::child(base, self.dir()))?;
        }
        let message = format!("no file matches {}{why}", quote(self.pattern));
        Ok(Diagnostic::new("missing-path", message)
            .inferred_if(!is_anchored, "a pattern that is matched in any directory"))
    }
}

impl Oracle for GlobOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let resolution = self.site.test(Probe::Glob(self.pattern.to_owned()))?;
        if matches!(resolution, Resolution::Fails(_)) {
            self.require_visible()?;
        }
        Ok(resolution)
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let advice = self.other_extension()?.map(|other| format!("files match {}", quote(&other)));
        let Some(change) = change else {
            return advice.map(|it| self.diagnostic(self.site.now, &format!("; {it}"))).transpose();
        };
        let (is_unplaced, may_be_foreign) = (self.dir().is_empty(), self.site.may_be_foreign);
        if change.precedes_text && (is_unplaced || may_be_foreign) {
            return Ok(None);
        }
        let advice = advice.as_deref().unwrap_or("correct or remove this");
        let why = format!(": the last went {}; {advice}", change.when);
        let doubt = "it may be a rule for naming files in any project";
        let diagnostic = self.diagnostic(change.before, &why)?;
        Ok(Some(diagnostic.doubted_if(is_unplaced && may_be_foreign, doubt)))
    }
}
