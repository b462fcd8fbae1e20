//! A cited path with its verdict, and the findings that several checks make of one.

use std::rc::Rc;

use super::locate::{Locator, Verdict};
use super::{Facts, Findings};
use crate::document::claims::{Origin, PathClaim, Stance};
use crate::finding::Evidence;
use crate::paths;
use crate::project::Source;
use crate::repo::{Fate, Removal, Repo};
use crate::text::quote;

pub struct Cited {
    pub file: Rc<Source>,
    index: usize,
    pub verdict: Verdict,
}

impl Cited {
    pub fn all(repo: &Repo, files: &[Rc<Source>]) -> Vec<Self> {
        let of_file = |file: &Rc<Source>| {
            let judge = |(index, claim): (usize, &PathClaim)| {
                let verdict = match claim.path.is_empty() {
                    true => Verdict::Present(Some(file.name.clone())),
                    false => Locator::new(repo, file, claim).verdict(),
                };
                Self { file: Rc::clone(file), index, verdict }
            };
            let claims = file.doc.claims().paths.iter().enumerate();
            claims.take_while(|_| !repo.env.deadline.passed()).map(judge).collect::<Vec<_>>()
        };
        files.iter().flat_map(of_file).collect()
    }

    pub fn claim(&self) -> &PathClaim {
        &self.file.doc.claims().paths[self.index]
    }

    pub fn written(&self) -> String {
        quote(self.file.doc.slice(&self.claim().span))
    }

    pub fn locator<'a>(&'a self, repo: &'a Repo) -> Locator<'a> {
        Locator::new(repo, &self.file, self.claim())
    }

    /// Reports what history proves, and says so if there is too little of it.
    pub fn report_proved(&self, facts: &Facts, out: &mut Findings) {
        match &self.verdict {
            Verdict::Gone { path, removal } => self.report_gone(facts.repo, path, *removal, out),
            Verdict::Present(Some(path)) => self.report_short_file(facts.repo, path, out),
            Verdict::Unproved
                if !self.claim().is_bare_word() && self.claim().origin != Origin::Prose =>
            {
                out.skip_without_history()
            }
            _ => {}
        }
    }

    fn report_gone(&self, repo: &Repo, path: &str, removal: Removal, out: &mut Findings) {
        let fate = repo.fate(path, removal);
        // Words that still fitted the path after its moves became false only with the deletion.
        if let Fate::DeletedLater(last_path, last) = &fate
            && self.claim().origin != Origin::Link
            && paths::ends_with(last_path, &self.claim().path)
        {
            return self.report_gone(repo, last_path, *last, out);
        }
        let new = fate.successor();
        if new.is_some_and(|new| self.is_beside(path, new)) {
            return;
        }
        let evidence = Evidence { path: new.map(str::to_owned), ..repo.evidence(removal.at) };
        let (written, when) = (self.written(), evidence.when());
        let is_whole = self.file.doc.slice(&self.claim().span).trim_matches(['.', '/'])
            == path.trim_start_matches('.');
        let subject = if is_whole { written } else { format!("{written} ({})", quote(path)) };
        let message = match &fate {
            Fate::Moved(new) => format!("{subject} was moved {when}; it is now at {}", quote(new)),
            Fate::Deleted => format!("{subject} was deleted {when}; remove or rewrite this"),
            Fate::DeletedLater(_, last) => format!(
                "{subject} was moved {when}, then deleted {}; remove or rewrite this",
                repo.evidence(last.at).when()
            ),
        };
        let finding =
            out.add(&self.file, self.claim().span.clone(), message).proved_by(Some(evidence));
        if let Some(replacement) = new.and_then(|new| self.locator(repo).respell(path, new)) {
            finding.replace_with(replacement);
        }
    }

    /// Whether the line also has the new path, and so tells of the move.
    fn is_beside(&self, old: &str, new: &str) -> bool {
        let line = self.file.doc.line(self.claim().span.start);
        let mut words = line.split(|c: char| c.is_whitespace() || "`*()[],;|→".contains(c));
        words.any(|word| {
            let word = word.trim_end_matches(['.', ':', '/']).trim_start_matches("./");
            let is_path = word.contains(['/', '.']);
            is_path && (word == new || paths::ends_with(new, word) && !paths::ends_with(old, word))
        })
    }

    fn report_short_file(&self, repo: &Repo, path: &str, out: &mut Findings) {
        let Some(line) = self.claim().line.filter(|_| self.claim().stance == Stance::Asserts)
        else {
            return;
        };
        if let Some(length) =
            repo.text(path).map(|text| text.lines().count()).filter(|length| line > length + 1)
        {
            let message = format!(
                "line {line} of {} is cited, but it ends at line {length}; cite a name instead",
                quote(path)
            );
            out.add(&self.file, self.claim().span.clone(), message)
                .proved_by(Some(Evidence::in_file(path)));
        }
    }

    /// The directory that the path would be in, if the project has it.
    pub fn home_dir(&self, repo: &Repo) -> Option<String> {
        let exact = self.locator(repo).exact;
        exact
            .iter()
            .map(|path| paths::parent(path))
            .find(|dir| repo.tree().has(dir))
            .map(str::to_owned)
    }

    /// An existing path that a missing one may be a slip for.
    pub fn near_twin(&self, repo: &Repo) -> Option<String> {
        let (tree, claim) = (repo.tree(), self.claim());
        let name = paths::name(&claim.path);
        let likeness = |path: &str| strsim::normalized_damerau_levenshtein(paths::name(path), name);
        let dir = self.home_dir(repo);
        let siblings = dir.iter().flat_map(|dir| tree.children(dir)).map(|(path, _)| path);
        let closest = siblings
            .filter(|path| likeness(path) >= 0.75)
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let mut namesakes =
            tree.index.ending_with(name).filter(|_| claim.is_nested() && name.contains('.'));
        let only = namesakes.next().filter(|_| namesakes.next().is_none());
        only.map(|(path, _)| path).or(closest).cloned()
    }
}
