use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Fix, Severity};
use crate::base::text::{count, list};
use crate::markdown::frontmatter::{self, Frontmatter};
use crate::project::agents::claude::rules;
use crate::project::globs::may_match;
use crate::project::{Reason, Source};
use crate::repo::Repo;

pub const CHECK: Check = Check {
    id: "dead-rule",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "A rule whose globs match no file",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    if facts.repo.tree().gap.is_some() {
        return;
    }
    for file in facts.project.files() {
        let (Reason::Rule { base, globs }, doc) = (&file.reason, &file.source.doc) else {
            continue;
        };
        let Some(base) = facts.repo.relative(base) else { continue };
        if may_match(facts.repo, &base, globs) {
            continue;
        }
        let Some((yaml, _)) = frontmatter::split(doc.text()) else { continue };
        let line = yaml.lines().find(|line| line.starts_with("paths")).unwrap_or(yaml);
        let written = written_globs(doc.text());
        let fixed = fix(facts.repo, &base, &file.source, &written);
        let cure = match fixed {
            Some(_) => format!(
                "a glob cannot start with `./`, and commas separate several; fixed, it loads {} with those files",
                count(doc.visible_text().len(), "byte")
            ),
            None => "correct the globs or remove the rule".to_owned(),
        };
        let message =
            format!("no file matches {}, so this rule never loads; {cure}", list(&written, 4));
        let finding = out.add(&file.source, doc.span_of(line), message).about(written.join(", "));
        if let Some(edit) = fixed {
            finding.offer(Fix::edit(edit), !written.iter().any(|list| would_widen(list)));
        }
    }
}

/// Without its `./`, a lone name matches at every depth.
fn would_widen(list: &str) -> bool {
    let mut after_dots = list.split(',').flat_map(|glob| glob.split("./").skip(1));
    after_dots.any(|rest| !rest.trim_end_matches(['/', ' ']).contains('/'))
}

fn written_globs(text: &str) -> Vec<String> {
    Frontmatter::read(text).map(|front| front.strings("paths")).unwrap_or_default()
}

/// The edit that respells the globs, if they then match a file and still scope the rule.
fn fix(repo: &Repo, base: &str, source: &Source, written: &[String]) -> Option<Edit> {
    let (yaml, _) = frontmatter::split(source.doc.text())?;
    let wanted: Vec<String> = written.iter().map(|list| respell(repo, base, list)).collect();
    let mut in_paths = false;
    let fix_line = |line: &str| {
        if line.starts_with(char::is_alphabetic) {
            in_paths = line.starts_with("paths");
        }
        let changes = if in_paths { wanted.as_slice() } else { &[] };
        written.iter().zip(changes).fold(line.to_owned(), |line, (old, new)| line.replace(old, new))
    };
    let respelled: String = yaml.split_inclusive('\n').map(fix_line).collect();
    let head = format!("---\n{respelled}---\n");
    let globs = rules::globs(&head);
    let is_fixed =
        written_globs(&head) == wanted && !globs.is_empty() && may_match(repo, base, &globs);
    is_fixed.then(|| Edit::replace(source.doc.span_of(yaml), respelled))
}

fn respell(repo: &Repo, base: &str, list: &str) -> String {
    let without_dot = |glob: &str| match glob.split_once("./") {
        Some((lead, rest)) if matches!(lead.trim(), "" | "!") => format!("{lead}{rest}"),
        _ => glob.to_owned(),
    };
    let matches = |glob: &String| may_match(repo, base, &rules::expand(glob));
    let whole = list.split(',').map(without_dot).collect::<Vec<_>>().join(",");
    let words: Vec<String> =
        list.split_whitespace().map(|word| without_dot(word.trim_end_matches(','))).collect();
    // A space is part of a name, unless what is on each side of it matches by itself.
    if !matches(&whole) && words.iter().all(matches) { words.join(", ") } else { whole }
}
