//! The oracle for a line number after a path.

use super::{Break, Diagnostic, Locator, Oracle, Probe, Resolution, Site};
use crate::base::text::quote;
use crate::proof::locate::check_for;
use crate::proof::probe::line_count;
use crate::repo::{Known, Unknown};

pub struct LineOracle<'a> {
    pub site: Site<'a>,
    pub locator: Locator<'a>,
    pub line: usize,
}

impl LineOracle<'_> {
    /// Whether the file exists is another claim.
    fn target(&self) -> Known<String> {
        let missing = Unknown::Vague("there is no such file to count the lines of");
        self.locator.only_file(self.site.now)?.ok_or(missing)
    }
}

impl Oracle for LineOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        self.site.test(Probe::Line(self.target()?, self.line))
    }

    fn diagnose(&self, _change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let path = self.target()?;
        let message = format!(
            "line {} of {} is cited, but it ends at line {}; cite a name instead",
            self.line,
            quote(&path),
            line_count(self.site.now, &path)?
        );
        Ok(Some(Diagnostic::new(check_for(self.locator.cited.origin), message).shown_by(&path)))
    }
}
