//! The oracle for a link to a heading.

use super::{Break, Diagnostic, Locator, Oracle, Probe, Resolution, Site};
use crate::base::paths;
use crate::base::text::quote;
use crate::proof::probe::has_anchor;
use crate::repo::{Known, Unknown};

pub struct AnchorOracle<'a> {
    pub site: Site<'a>,
    pub locator: Locator<'a>,
    pub anchor: &'a str,
}

impl AnchorOracle<'_> {
    /// Whether the file exists is another claim.
    fn target(&self) -> Known<String> {
        let path = self.locator.only_file(self.site.now)?;
        let path = path.filter(|path| paths::extension(path) == "md");
        path.ok_or(Unknown::Vague("the target is no Markdown file"))
    }
}

impl Oracle for AnchorOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let (path, Site { file, parsed, .. }) = (self.target()?, self.site);
        let probe = Probe::Anchor(path.clone(), self.anchor.to_owned());
        if path != file.name {
            self.site.test(probe)
        } else if has_anchor(&*parsed.own_anchors(&path, &file.doc)?, self.anchor) {
            Ok(Resolution::Holds)
        } else {
            Ok(Resolution::Fails(probe))
        }
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let (path, heading) = (self.target()?, quote(&format!("#{}", self.anchor)));
        let since = change.map_or(String::new(), |change| format!(", which went {}", change.when));
        let message =
            format!("{} has no heading {heading}{since}; link to one that it has", quote(&path));
        let diagnostic = Diagnostic::new("broken-link", message).in_closed_set().shown_by(&path);
        Ok(Some(Diagnostic { is_intrinsic: true, ..diagnostic }))
    }
}
