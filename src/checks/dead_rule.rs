use super::{Check, Facts, Findings, Subject};
use crate::agents::claude::rules::{self, Matcher};
use crate::document::frontmatter;
use crate::finding::Edit;
use crate::finding::Severity;
use crate::paths;
use crate::project::Reason;
use crate::text::list;

pub const CHECK: Check = Check {
    id: "dead-rule",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "A rule whose globs match no file",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for file in facts.project.files().iter().filter(|_| facts.repo.tree().gap.is_none()) {
        let (Reason::Rule { base, globs }, doc) = (&file.reason, &file.source.doc) else {
            continue;
        };
        let Some(base) = facts.repo.relative(base).filter(|base| !may_match(facts, base, globs))
        else {
            continue;
        };
        let Some((yaml, _)) = frontmatter::split(doc.text()) else { continue };
        let line = yaml.lines().find(|line| line.starts_with("paths")).unwrap_or(yaml);
        let written = frontmatter::Frontmatter::read(doc.text())
            .map(|front| front.strings("paths"))
            .unwrap_or_default();
        let respelled =
            written.iter().fold(yaml.to_owned(), |yaml, glob| yaml.replace(glob, &respell(glob)));
        let new_globs = rules::globs(&format!("---\n{respelled}---\n"));
        let is_mended = !new_globs.is_empty() && may_match(facts, &base, &new_globs);
        let cure = if is_mended {
            "a glob cannot start with `./`, and commas separate several"
        } else {
            "correct the globs or remove the rule"
        };
        let message =
            format!("no file matches {}, so this rule never loads; {cure}", list(&written, 4));
        let finding = out.add(&file.source, doc.span_of(line), message).about(written.join(", "));
        if is_mended && file.source.secrets.is_empty() {
            finding.fix_by(Edit::replace(doc.span_of(yaml), respelled));
        }
    }
}

fn respell(globs: &str) -> String {
    let each =
        globs.split_whitespace().map(|glob| glob.trim_start_matches("./").trim_end_matches(','));
    each.collect::<Vec<_>>().join(", ")
}

/// Files that git ignores come and go, so a glob for them may match on another day.
fn may_match(facts: &Facts, base: &str, globs: &[String]) -> bool {
    let (tree, matcher) = (facts.repo.tree(), Matcher::new(globs));
    let mut files =
        tree.files_below(base).chain(tree.ignored.iter().map(|(path, _)| path.as_str()));
    let is_unknowable = |glob: &String| {
        let sample = paths::child(base, &glob.replace("**/", "").replace('*', "x"));
        !glob.starts_with("./")
            && (facts.repo.is_ignored(&sample, true) || tree.is_opaque(&paths::child(&sample, "x")))
    };
    files.any(|path| paths::below(base, path).is_some_and(|path| matcher.matches(path)))
        || globs.iter().any(is_unknowable)
}
