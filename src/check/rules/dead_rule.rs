use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Fix, Severity};
use crate::base::paths;
use crate::base::text::{count, list, quote};
use crate::markdown::frontmatter::{self, Frontmatter};
use crate::project::agents::PEERS;
use crate::project::agents::claude::rules;
use crate::project::globs::{self, may_match};
use crate::project::{Reason, Source};
use crate::repo::{Known, Repo};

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
        let Reason::Rule { base, globs } = &file.reason else { continue };
        let Some(base) = facts.repo.relative(base) else { continue };
        let written = written_globs(file.source.doc.text());
        let rule = Rule {
            source: &file.source,
            base: &base,
            key: "paths",
            written,
            globs,
            is_a_peers: false,
        };
        report(facts, &rule, out);
    }
    for source in facts.agent_files().iter().map(|file| &file.source) {
        let Some(peer) = PEERS.iter().find(|peer| peer.has_rule(&source.name)) else { continue };
        let written = peer.globs(source.doc.text());
        // How these agents match is not known exactly, so the widest reading counts.
        let expanded = written.iter().flat_map(|list| rules::expand(list));
        let globs: Vec<String> =
            expanded.map(|it| it.trim_start_matches("./").to_owned()).collect();
        let (base, key) = (source.home(), peer.globs_key);
        if !globs.is_empty() && !source.role.is_installed {
            report(
                facts,
                &Rule { source, base, key, written, globs: &globs, is_a_peers: true },
                out,
            );
        }
    }
}

struct Rule<'a> {
    source: &'a Source,
    /// The directory that its globs start from.
    base: &'a str,
    /// The key in its frontmatter, and that key's values.
    key: &'a str,
    written: Vec<String>,
    globs: &'a [String],
    is_a_peers: bool,
}

fn report(facts: &Facts, rule: &Rule, out: &mut Findings) {
    let is_dead = !may_match(facts.repo, rule.base, rule.globs);
    match report_emptied(facts, rule, is_dead, out) {
        Ok(false) if is_dead => report_unmatched(facts, rule, out),
        Ok(_) => {}
        Err(unknown) => out.skip(unknown.to_string()),
    }
}

/// Reports the globs that a change has left without files, and says whether there were any.
fn report_emptied(facts: &Facts, rule: &Rule, is_dead: bool, out: &mut Findings) -> Known<bool> {
    let (history, doc) = (facts.history(), &rule.source.doc);
    let entry = frontmatter::entry(doc.text(), rule.key).unwrap_or_default();
    let mut has_reported = false;
    for written in rule.written.iter().flat_map(|list| rules::split_commas(list)) {
        let glob = if rule.is_a_peers { written.trim_start_matches("./") } else { written };
        let expanded = rules::expand(glob);
        if expanded.is_empty()
            || glob.starts_with('!')
            || may_match(facts.repo, rule.base, &expanded)
        {
            continue;
        }
        let Some(emptied) = globs::emptied(&history, rule.source, rule.base, glob)? else {
            continue;
        };
        let is_uncovered = |path: &&str| {
            !paths::below(rule.base, path)
                .is_some_and(|it| rules::Matcher::new(rule.globs).matches(it))
        };
        let evidence = history.evidence(emptied.change);
        let when = evidence.when();
        let what = match emptied.new_path.as_deref().filter(is_uncovered) {
            Some(new) => format!(
                "its files moved {when}, as to {}, so this rule no longer loads for them",
                quote(new)
            ),
            None if is_dead => format!("the last went {when}, so this rule never loads"),
            None => continue,
        };
        let cure = match &emptied.new_glob {
            Some(new) => format!("write {}", quote(new)),
            None => "correct the glob or remove the rule".to_owned(),
        };
        let is_edge = |c: char| c.is_whitespace() || "\"',[]".contains(c);
        let whole = entry.match_indices(glob).find(|(at, _)| {
            let (before, after) = (&entry[..*at], &entry[at + glob.len()..]);
            before.trim_end_matches("./").ends_with(is_edge) && after.starts_with(is_edge)
        });
        let span = whole.map_or(0..0, |(_, glob)| doc.span_of(glob));
        let message = format!("no file matches {}: {what}; {cure}", quote(glob));
        let finding = out.add(rule.source, span.clone(), message).about(glob);
        finding.proved_by(Some(evidence)).is_for_others = rule.is_a_peers;
        if let (Some(new), Some(_)) = (emptied.new_glob, whole) {
            finding.suggest(Edit::replace(span, new));
        }
        has_reported = true;
    }
    Ok(has_reported)
}

/// Reports a rule that has not matched any file while it had these globs.
fn report_unmatched(facts: &Facts, rule: &Rule, out: &mut Findings) {
    let (doc, written) = (&rule.source.doc, &rule.written);
    let line = frontmatter::entry(doc.text(), rule.key).and_then(|entry| entry.lines().next());
    let fixed =
        if rule.is_a_peers { None } else { fix(facts.repo, rule.base, rule.source, written) };
    let cure = match fixed {
        Some(_) => format!(
            "a glob cannot start with `./`, and commas separate several; fixed, it loads {} with those files",
            count(doc.visible_text().len(), "byte")
        ),
        None => "correct the globs or remove the rule".to_owned(),
    };
    let message = format!("no file matches {}, so this rule never loads; {cure}", list(written, 4));
    let span = line.map_or(0..0, |line| doc.span_of(line));
    let finding = out.add(rule.source, span, message).about(written.join(", "));
    if let Some(edit) = fixed {
        finding.offer(Fix::edit(edit), !written.iter().any(|list| would_widen(list)));
    }
    // Such rules are often copied in whole sets, for files that the project may never have.
    if rule.is_a_peers {
        finding.hint().is_for_others = true;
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
