use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Fix, Severity};
use crate::base::text::quote;
use crate::markdown::frontmatter::{self, Frontmatter};
use crate::project::Reason;
use crate::project::agents::claude::rules;
use crate::project::globs::may_match;

pub const CHECK: Check = Check {
    id: "unscoped-rule",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "A rule that is meant for some files and loads in every session",
    run,
};

/// What other tools call `paths`, and misspellings of it, in lower case.
const SCOPE_KEYS: [&str; 7] = ["paths", "globs", "glob", "path", "applyto", "applies_to", "files"];
/// These may as well say where the rule came from, or what it is about.
const VAGUE_KEYS: [&str; 2] = ["path", "files"];

fn run(facts: &Facts, out: &mut Findings) {
    let rules = facts
        .project
        .files()
        .iter()
        .filter(|file| file.hops == 0 && file.source.name.contains(".claude/rules/"));
    for file in rules.filter(|file| !matches!(file.reason, Reason::Rule { .. })) {
        let (source, doc) = (&file.source, &file.source.doc);
        let whole = doc.text().trim_start_matches('\u{feff}');
        let text = whole.trim_start();
        let Some((yaml, body)) = frontmatter::split(text) else { continue };
        let is_scope = |key: &&str| SCOPE_KEYS.contains(&key.to_lowercase().as_str());
        let keys = || yaml.lines().filter_map(|line| Some(line.split_once(':')?.0));
        let Some(key) = keys().find(|key| *key == "paths").or_else(|| keys().find(is_scope)) else {
            continue;
        };
        let front = Frontmatter::read(text);
        let cause = match &front {
            Ok(front) if front.is_true("alwaysApply") => continue,
            _ if yaml.contains('\u{a0}') => "its frontmatter has a non-breaking space".to_owned(),
            Err(error) => format!("its frontmatter is not valid YAML ({error})"),
            Ok(_) if key != "paths" => format!("Claude Code reads `paths`, not {}", quote(key)),
            Ok(_) if text.len() < whole.len() => {
                "frontmatter counts only on the first line".to_owned()
            }
            Ok(front) if front.strings("paths").is_empty() => "its `paths` is empty".to_owned(),
            // `**` is meant to match every file.
            Ok(_) => continue,
        };
        let head = &text[..text.len() - body.len()];
        let fixed = fix(head, key);
        let globs = rules::globs(&fixed);
        let is_scoped = !globs.is_empty();
        if !is_scoped && key != "paths" && front.is_ok() {
            continue;
        }
        let finding = out.add(
            source,
            doc.span_of(key),
            format!("this rule loads in every session, because {cause}; fix its frontmatter"),
        );
        if is_scoped && source.secrets.is_empty() {
            // The fences are left out of the edit where they can be, so that the fix reads well.
            let edit = match frontmatter::split(&fixed) {
                Some((new, _)) if text.len() == whole.len() => {
                    Edit::replace(doc.span_of(yaml), new)
                }
                _ => Edit::replace(doc.span_of(whole).start..doc.span_of(head).end, &fixed),
            };
            // With globs that match nothing, a rule that loads today would never load again.
            let is_safe = !VAGUE_KEYS.contains(&key.to_lowercase().as_str())
                && may_match(facts.repo, source.home(), &globs);
            finding.offer(Fix::edit(edit), is_safe);
        }
    }
}

/// Gives the key its right name, and quotes those of its globs that YAML would misread.
fn fix(head: &str, key: &str) -> String {
    let mut in_scope = false;
    let fix_line = |line: &str| {
        let line = line.replace('\u{a0}', " ");
        if let Some(value) = line.strip_prefix(key).and_then(|rest| rest.strip_prefix(':')) {
            in_scope = true;
            return format!("paths:{}", quote_glob(value));
        }
        in_scope &= !line.starts_with(char::is_alphabetic);
        match line.split_once("- ") {
            Some((indent, item)) if in_scope && indent.trim().is_empty() => {
                format!("{indent}- {}", quote_glob(item))
            }
            _ => line,
        }
    };
    head.split_inclusive('\n').map(fix_line).collect()
}

/// The space and any comment around the glob stay outside the quotes.
fn quote_glob(value: &str) -> String {
    let comment = [" #", "\t#"].iter().filter_map(|mark| value.find(mark)).min();
    let glob = value[..comment.unwrap_or(value.len())].trim();
    if !glob.starts_with(['*', '{']) {
        return value.to_owned();
    }
    // A JSON string is a YAML string too.
    value.replacen(glob, &serde_json::Value::from(glob).to_string(), 1)
}
