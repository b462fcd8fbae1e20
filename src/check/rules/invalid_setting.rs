use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Finding, Severity};
use crate::base::text::Span;
use crate::markdown::frontmatter::{self, Frontmatter};
use crate::project::AgentFile;
use crate::project::agents::claude::wiring_file::WiringFormat;
use crate::project::agents::claude::{events, schema};

pub const CHECK: Check = Check {
    id: "invalid-setting",
    severity: Severity::Error,
    about: "A setting or a hook that Claude Code rejects, often with its whole file",
    subject: Subject::Claims,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for file in facts.wiring() {
        let (doc, Some(wiring)) = (&file.source.doc, file.source.wiring()) else { continue };
        if let Some(entry) = frontmatter::entry(doc.text(), "hooks")
            && let Some(cause) = why_ignored(wiring.format, doc.text())
        {
            let key = doc.span_of(&entry[.."hooks".len()]);
            report(file, key, format!("these hooks never run: {cause}"), out);
            continue;
        }
        for fault in schema::faults(wiring, &wiring.parse(doc.text())) {
            let loss = match wiring.format {
                _ if !fault.drops_file => "skips this hook",
                WiringFormat::Settings => "ignores this whole file",
                WiringFormat::Manifest | WiringFormat::PluginHooks => "does not load this plugin",
                _ => "runs none of this file's hooks",
            };
            let mut client = "Claude Code".to_owned();
            if fault.is_of_this_version {
                client += &format!(" {}", events::CLIENT_VERSION);
            }
            let finding =
                report(file, fault.span, format!("{client} {loss}: {}", fault.problem), out);
            if fault.is_of_this_version {
                finding.rated(Severity::Warning);
            }
        }
    }
}

/// Why the client reads none of the hooks in a file's frontmatter.
fn why_ignored(format: WiringFormat, text: &str) -> Option<String> {
    if format == WiringFormat::PluginCommandOrSubagent {
        let cause = "Claude Code ignores them in a plugin's commands and subagents";
        return Some(format!("{cause}; move them to its `hooks/hooks.json`"));
    }
    let error = Frontmatter::read(text).err()?;
    Some(format!("the frontmatter is not valid YAML ({error}); put each command in single quotes"))
}

fn report<'a>(
    file: &AgentFile,
    span: Span,
    message: String,
    out: &'a mut Findings,
) -> &'a mut Finding {
    let finding = out.add(&file.source, span, message).without_excerpt();
    finding.is_for_others = file.is_for_others;
    finding
}
