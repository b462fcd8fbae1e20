//! The oracle for a pattern such as `svc/*Job.js`: does any file match it?

use globset::{GlobBuilder, GlobMatcher};
use once_cell::unsync::OnceCell;

use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::project::Source;
use crate::repo::{Change, Files, History, Known, Unknown, When};

pub struct GlobOracle<'a> {
    history: &'a History<'a>,
    file: &'a Source,
    pattern: &'a str,
    is_foreign: bool,
    matcher: OnceCell<GlobMatcher>,
}

/// It matches below any directory, since the text may be about one.
fn compile(pattern: &str) -> Known<GlobMatcher> {
    let anywhere = format!("**/{}", pattern.trim_start_matches("./").trim_start_matches("**/"));
    let glob = GlobBuilder::new(&anywhere).literal_separator(true).build();
    Ok(glob.map_err(|_| Unknown::Vague("it is no valid pattern"))?.compile_matcher())
}

impl<'a> GlobOracle<'a> {
    pub fn new(
        history: &'a History<'a>,
        file: &'a Source,
        pattern: &'a str,
        is_foreign: bool,
    ) -> Self {
        Self { history, file, pattern, is_foreign, matcher: OnceCell::new() }
    }

    /// What follows the last wildcard.
    fn ending(&self) -> &str {
        self.pattern.rsplit('*').next().unwrap_or("")
    }

    /// The directory before the first wildcard.
    fn dir(&self) -> &str {
        paths::parent(self.pattern.split('*').next().unwrap_or("")).trim_start_matches("./")
    }

    fn matches(&self, path: &str) -> bool {
        path.ends_with(self.ending())
            && self
                .matcher
                .get_or_try_init(|| compile(self.pattern))
                .is_ok_and(|it| it.is_match(path))
    }

    /// Where git ignores such files, they come and go.
    fn rule_out_the_unseen(&self, now: &dyn Files) -> Known<()> {
        compile(self.pattern)?;
        let sample = self.pattern.trim_start_matches("./").replace("**/", "").replace('*', "x");
        now.kind(&paths::child(self.file.home(), &sample))?;
        let mut dirs = now.ending_with(self.dir())?;
        if !self.dir().is_empty() && dirs.is_empty() {
            return Err(Unknown::Vague("whether its directory exists is another claim"));
        }
        dirs.truncate(20);
        for dir in dirs {
            now.kind(&format!("{dir}{}", &sample[self.dir().len()..]))?;
        }
        let ignored = self.history.repo.tree().ignored.items();
        match ignored.iter().find(|(path, kind)| *kind == Kind::File && self.matches(path)) {
            Some((path, _)) => Err(Unknown::Unseen(path.clone())),
            None => Ok(()),
        }
    }

    /// Another extension under which files do match.
    fn other_extension(&self, now: &dyn Files) -> Known<Option<String>> {
        let Some((stem, _)) = self.pattern.rsplit_once('.').filter(|_| !self.dir().is_empty())
        else {
            return Ok(None);
        };
        let any = compile(&format!("{stem}.*"))?;
        let found = now.matching(&|path| path.contains(self.dir()) && any.is_match(path))?;
        let extension = found.first().map(|path| paths::extension(path));
        let is_agreed =
            found.len() > 1 && found.iter().all(|path| Some(paths::extension(path)) == extension);
        Ok(extension.filter(|_| is_agreed).map(|extension| format!("{stem}.{extension}")))
    }

    /// `files` are those in which the pattern's directory was last there.
    fn diagnostic(&self, files: &dyn Files, why: &str) -> Known<Diagnostic> {
        let mut is_anchored = false;
        for base in [self.file.dir(), self.file.home(), ""] {
            is_anchored |= !self.dir().is_empty() && files.has(&paths::child(base, self.dir()))?;
        }
        let message = format!("no file matches {}{why}", quote(self.pattern));
        Ok(Diagnostic::new("missing-path", message)
            .inferred_if(!is_anchored, "a pattern that is matched in any directory"))
    }
}

impl Oracle for GlobOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        if !files.matching(&|path| self.matches(path))?.is_empty() {
            return Ok(Fit::Holds);
        }
        if files.when() == When::Now {
            self.rule_out_the_unseen(files)?;
        }
        Ok(Fit::Fails)
    }

    fn may_have_held(&self, _now: Fit) -> Known<bool> {
        Ok(self.last_loss(true)?.is_some())
    }

    fn last_loss(&self, _is_dated: bool) -> Known<Option<Change>> {
        let mut removals = self.history.removals()?.items().iter();
        Ok(removals.find(|(path, it)| !it.is_dir && self.matches(path)).map(|(_, it)| it.change))
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let advice = match self.other_extension(change.now)? {
            Some(other) => format!("files match {}", quote(&other)),
            None => "correct or remove this".to_owned(),
        };
        let why = format!(": the last went {}; {advice}", change.when);
        let is_generic = self.dir().is_empty() && self.is_foreign;
        let diagnostic = self.diagnostic(change.before, &why)?;
        Ok(Some(
            diagnostic.doubted_if(is_generic, "it may be a rule for naming files in any project"),
        ))
    }

    fn lost_earlier(&self, change: &Break) -> Known<Option<Diagnostic>> {
        if self.dir().is_empty() || self.is_foreign { Ok(None) } else { self.went_stale(change) }
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let Some(other) = self.other_extension(now)? else { return Ok(None) };
        self.diagnostic(now, &format!("; files match {}", quote(&other))).map(Some)
    }
}
