use super::{Check, Facts, Findings, Subject};
use crate::agents::claude::rules;
use crate::document::frontmatter::{self, Frontmatter};
use crate::finding::Edit;
use crate::finding::Severity;
use crate::project::Reason;
use crate::text::quote;

pub const CHECK: Check = Check {
    id: "unscoped-rule",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "A rule that is meant for some files and loads in every session",
    run,
};

/// What other tools call `paths`, and slips for it, in lower case.
const SCOPE_KEYS: [&str; 7] = ["paths", "globs", "glob", "path", "applyto", "applies_to", "files"];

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
            Ok(_) if key != "paths" => format!("the client reads `paths`, not {}", quote(key)),
            Ok(_) if text.len() < whole.len() => {
                "frontmatter counts only on the first line".to_owned()
            }
            Ok(front) if front.strings("paths").is_empty() => "its `paths` is empty".to_owned(),
            // `**` says what it means.
            Ok(_) => continue,
        };
        let head = &text[..text.len() - body.len()];
        let mended: String = head
            .split_inclusive('\n')
            .map(|line| mend(&line.replace('\u{a0}', " "), key))
            .collect();
        let is_scoped = !rules::globs(&mended).is_empty();
        if !is_scoped && key != "paths" && front.is_ok() {
            continue;
        }
        let finding = out.add(
            source,
            doc.span_of(key),
            format!("this rule loads in every session, because {cause}"),
        );
        if is_scoped && source.secrets.is_empty() {
            // The fences are left out of the edit where they can be, so that the fix reads well.
            let rewritten = frontmatter::split(&mended).filter(|_| text.len() == whole.len());
            finding.fix_by(match rewritten {
                Some((new, _)) => Edit::replace(doc.span_of(yaml), new),
                None => Edit::replace(doc.span_of(whole).start..doc.span_of(head).end, &mended),
            });
        }
    }
}

/// Gives the key its right name, and quotes a glob that starts with `*`.
fn mend(line: &str, key: &str) -> String {
    match (
        line.strip_prefix(key).filter(|rest| rest.starts_with(':')),
        line.trim().strip_prefix("- ").map(str::trim),
    ) {
        (Some(rest), _) => match rest[1..].trim() {
            value if value.starts_with(['*', '{']) => {
                format!("paths{}", rest.replacen(value, &format!("\"{value}\""), 1))
            }
            _ => format!("paths{rest}"),
        },
        (_, Some(item)) if item.starts_with(['*', '{']) => {
            line.replacen(item, &format!("\"{item}\""), 1)
        }
        _ => line.to_owned(),
    }
}
