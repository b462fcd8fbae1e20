use super::{Check, Facts, Findings, Subject};
use crate::document::imports::{self, FORGIVEN_PUNCTUATION, Import};
use crate::finding::Severity;
use crate::finding::{Edit, Evidence};
use crate::paths;
use crate::project::{IMPORT_HOPS, Loaded, Source, is_importable};
use crate::repo::Fate;
use crate::store::Kind;
use crate::text::{covers, has_any_word, quote};

pub const CHECK: Check = Check {
    id: "dead-import",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "An @ import that loads nothing",
    run,
};

/// A line with one of these shows how an import is written.
const EXAMPLE_WORDS: &[&str] =
    &["e.g", "example", "such as", "syntax", "path/to", "foo", "your", "filename"];

fn run(facts: &Facts, out: &mut Findings) {
    let loadable = || facts.project.loadable().iter().filter(|file| !file.is_hidden());
    let is_checked =
        |file: &&Loaded| facts.files().iter().any(|checked| checked.path == file.source.path);
    for file in loadable().filter(is_checked).filter(|_| facts.project.agent().imports.is_some()) {
        let source = &file.source;
        let is_meant = |import: &Import| {
            !import.is_accidental && !covers(&source.doc.outline.struck, import.span.start)
        };
        for import in imports::find(&source.doc).into_iter().filter(is_meant) {
            let Some(target) = facts.project.loader.resolve_import(source, &import.path) else {
                Dead { facts, source, import }.explain(out);
                continue;
            };
            let real =
                facts.repo.real_path(&target).filter(|real| real.starts_with(facts.repo.root()));
            if file.hops == IMPORT_HOPS
                && real.is_some_and(|real| loadable().all(|other| other.source.path != real))
            {
                let message = format!(
                    "{} is five imports deep, and the client stops at four; import it from higher up",
                    quote(&import.path)
                );
                out.add(source, import.span, message);
            } else if facts.project.loader.import_path(source, &import.path) != Some(target) {
                forgiven_punctuation(source, &import, out);
            }
        }
    }
}

fn forgiven_punctuation(source: &Source, import: &Import, out: &mut Findings) {
    let written = source.doc.slice(&import.span);
    let (path, tail) = written.split_at(written.trim_end_matches(FORGIVEN_PUNCTUATION).len());
    let message = format!(
        "older clients read {} as part of the name, and load nothing; put a space before it",
        quote(tail)
    );
    let finding = out
        .add(source, import.span.clone(), message)
        .rated(Severity::Warning)
        .replace_with(format!("{path} {tail}"));
    // Imports that end a sentence are everywhere, and a space there reads badly.
    if tail == "." {
        finding.hint();
    }
}

/// An import that names no file that loads.
struct Dead<'a> {
    facts: &'a Facts<'a>,
    source: &'a Source,
    import: Import,
}

impl Dead<'_> {
    fn explain(&self, out: &mut Findings) {
        let (repo, path) = (self.facts.repo, self.path());
        let Some(own) = paths::join(self.source.dir(), path).filter(|_| !path.starts_with('~'))
        else {
            return;
        };
        match repo.kind(&repo.absolute(&own)) {
            Some(Kind::File)
                if !is_importable(own.as_ref()) && paths::extension(&own).starts_with("md") =>
            {
                self.add(
                    out,
                    "the client does not import files of this type; give it the extension `.md`"
                        .to_owned(),
                );
            }
            Some(_) => {}
            None if self.has_a_tail(out)
                || repo.is_ignored(&own, false)
                || repo.tree().is_opaque(&own)
                || repo.tree().has(&own) => {}
            None if path.contains('.') => self
                .is_elsewhere(&own, out)
                .or_else(|| self.was_removed(&own, out))
                .unwrap_or_else(|| self.never_existed(out)),
            None => {}
        }
    }

    fn path(&self) -> &str {
        self.import.path.trim_end_matches(FORGIVEN_PUNCTUATION)
    }

    fn add<'o>(&self, out: &'o mut Findings, cause: String) -> &'o mut crate::finding::Finding {
        out.add(
            self.source,
            self.import.span.clone(),
            format!("{} loads nothing: {cause}", quote(&format!("@{}", self.import.path))),
        )
    }

    /// Reports a file's name with other characters stuck to it.
    fn has_a_tail(&self, out: &mut Findings) -> bool {
        let written = self.source.doc.slice(&self.import.span);
        let breaks = written
            .char_indices()
            .filter(|(_, c)| !c.is_ascii_alphanumeric() && !"._-/\\".contains(*c));
        let mut splits = breaks.take(8).map(|(at, _)| written.split_at(at));
        let Some((path, tail)) = splits.find(|(path, _)| {
            self.facts.project.loader.resolve_import(self.source, path).is_some()
        }) else {
            return false;
        };
        let finding = self.add(
            out,
            format!("{} is read as part of the name; put a space before it", quote(tail)),
        );
        // `@src/a.rs:12` points at code, and nobody wants all of it in every session.
        if is_markdown(path) {
            finding.replace_with(format!("{path} {tail}"))
        } else {
            finding.hint()
        };
        true
    }

    fn is_elsewhere(&self, own: &str, out: &mut Findings) -> Option<()> {
        let tree = self.facts.repo.tree();
        let is_file = |path: &String| tree.kind(path).is_some_and(|kind| kind != Kind::Dir);
        let other_case = tree
            .index
            .named_like(own)
            .map(|(path, _)| path)
            .find(|path| path.eq_ignore_ascii_case(own));
        let other_base = || {
            paths::parents(self.source.dir())
                .filter_map(|dir| paths::join(dir, self.path().trim_start_matches('/')))
                .find(is_file)
        };
        let from_root = || Some(self.path().strip_prefix('/')?.to_owned()).filter(is_file);
        let (target, why) = match other_case {
            Some(target) => (target.clone(), "letter case counts"),
            None => (
                from_root().or_else(other_base)?,
                "an import starts from the directory of the file that holds it",
            ),
        };
        let finding = self
            .add(out, format!("{why}; write {}", quote(&format!("@{}", self.respelled(&target)))));
        finding.proved_by(Some(Evidence::in_file(&target)));
        if is_markdown(&target) {
            finding.fix_by(self.pointing_at(&target));
        }
        Some(())
    }

    fn was_removed(&self, own: &str, out: &mut Findings) -> Option<()> {
        let repo = self.facts.repo;
        let removal = repo.history().of(own).next()?;
        let (evidence, fate) = (repo.evidence(removal.at), repo.fate(own, removal));
        let cause = match &fate {
            Fate::Moved(new) => {
                format!("the file was moved {}, and is now at {}", evidence.when(), quote(new))
            }
            Fate::Deleted => format!("the file was deleted {}", evidence.when()),
            Fate::DeletedLater(_, last) => format!(
                "the file was moved {}, then deleted {}",
                evidence.when(),
                repo.evidence(last.at).when()
            ),
        };
        let finding = self.add(out, cause).proved_by(Some(evidence));
        if let Some(new) = fate.successor() {
            finding.fix_by(self.pointing_at(new));
        }
        Some(())
    }

    /// With no history to show it, only a Markdown name outside an example is surely an import.
    fn never_existed(&self, out: &mut Findings) {
        let line = self.source.doc.line(self.import.span.start).to_lowercase();
        let is_pattern =
            self.path().contains(['*', '<', '{', '[', '$']) || self.path().starts_with('/');
        if is_markdown(self.path())
            && !is_pattern
            && !has_any_word(&line, EXAMPLE_WORDS)
            && self.facts.repo.tree().gap.is_none()
        {
            self.add(out, "there is no such file".to_owned());
        }
    }

    fn respelled(&self, target: &str) -> String {
        paths::relative(self.source.dir(), target).replace(' ', "\\ ")
    }

    fn pointing_at(&self, target: &str) -> Edit {
        let start = self.import.span.start;
        Edit::replace(start..start + self.path().replace(' ', "\\ ").len(), self.respelled(target))
    }
}

fn is_markdown(path: &str) -> bool {
    paths::extension(path).eq_ignore_ascii_case("md")
}
