//! The oracle for a line number after a path.

use super::locate::{Locator, check_for};
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::text::quote;
use crate::repo::{Files, Known, Unknown};

pub struct LineOracle<'a> {
    pub locator: Locator<'a>,
    pub line: usize,
}

impl LineOracle<'_> {
    /// The file and its number of lines. Whether it exists is another claim.
    fn measure(&self, files: &dyn Files) -> Known<(String, usize)> {
        let missing = || Unknown::Vague("there is no such file to count the lines of");
        let path = self.locator.only_file(files)?.ok_or_else(missing)?;
        let length = files.text(&path)?.ok_or_else(missing)?.lines().count();
        Ok((path, length))
    }
}

impl Oracle for LineOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let (_, length) = self.measure(files)?;
        Ok(if self.line > length + 1 { Fit::Fails } else { Fit::Holds })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.never_held(change.now)
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let (path, length) = self.measure(now)?;
        let message = format!(
            "line {} of {} is cited, but it ends at line {length}; cite a name instead",
            self.line,
            quote(&path)
        );
        let check = check_for(self.locator.cited.origin);
        Ok(Some(Diagnostic::new(check, message).shown_by(&path)))
    }
}
