//! The oracle for a link to a heading.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::locate::Locator;
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::{Document, anchor_key};
use crate::repo::{Files, Known, Unknown, When};

/// The anchors of each file that has been read.
pub type Anchors = RefCell<HashMap<(When, String), Rc<HashSet<String>>>>;

pub struct AnchorOracle<'a> {
    pub locator: Locator<'a>,
    pub anchor: &'a str,
    pub known: &'a Anchors,
}

impl AnchorOracle<'_> {
    /// Whether the file exists is another claim.
    fn target(&self, files: &dyn Files) -> Known<String> {
        let path = self.locator.only_file(files)?.filter(|path| paths::extension(path) == "md");
        path.ok_or(Unknown::Vague("the target is no Markdown file"))
    }

    fn anchors(&self, files: &dyn Files) -> Known<Rc<HashSet<String>>> {
        let key = (files.when(), self.target(files)?);
        if let Some(anchors) = self.known.borrow().get(&key) {
            return Ok(Rc::clone(anchors));
        }
        let own = self.locator.file;
        let anchors = Rc::new(if key.0 == When::Now && key.1 == own.name {
            anchors_of(&own.doc)
        } else {
            let text = files.text(&key.1)?.ok_or(Unknown::Vague("the target is no file"))?;
            anchors_of(&Document::parse(&*text))
        });
        self.known.borrow_mut().insert(key, Rc::clone(&anchors));
        Ok(anchors)
    }

    fn diagnostic(&self, now: &dyn Files, since: &str) -> Known<Option<Diagnostic>> {
        let path = self.target(now)?;
        let heading = quote(&format!("#{}", self.anchor));
        let message =
            format!("{} has no heading {heading}{since}; link to one that it has", quote(&path));
        let diagnostic = Diagnostic::new("broken-link", message).in_closed_set().shown_by(&path);
        Ok(Some(Diagnostic { is_intrinsic: true, ..diagnostic }))
    }
}

impl Oracle for AnchorOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let anchors = self.anchors(files)?;
        // GitHub numbers the second heading of a name.
        let forms = [self.anchor, self.anchor.trim_end_matches(|c: char| c.is_ascii_digit())];
        let is_there = forms.iter().any(|form| anchors.contains(&anchor_key(form)));
        Ok(if is_there { Fit::Holds } else { Fit::Fails })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.diagnostic(change.now, &format!(", which went {}", change.when))
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        self.diagnostic(now, "")
    }
}

fn anchors_of(doc: &Document) -> HashSet<String> {
    let headings = doc.outline.headings.iter().map(|heading| heading.title.as_str());
    let lines = doc.lines().filter(|line| line.contains("# ") || line.contains("<h"));
    let values = ["id=", "name=", "{#"].iter().flat_map(|opener| doc.text().split(opener).skip(1));
    let explicit = values.filter_map(|rest| match rest.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => rest.split(|c: char| c.is_whitespace() || "}>".contains(c)).next(),
    });
    let untagged = lines.map(|line| line.split(['<', '>']).step_by(2).collect::<String>());
    headings
        .chain(explicit)
        .chain(["", "top", "readme"])
        .map(anchor_key)
        .chain(untagged.map(|line| anchor_key(&line)))
        .collect()
}
