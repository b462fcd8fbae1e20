use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::markdown::json;
use crate::project::Source;
use crate::project::agents::claude::wiring::{WiringFormat, format_of};
use crate::project::wiring::is_a_plugins;

pub const CHECK: Check = Check {
    id: "invalid-json",
    severity: Severity::Error,
    about: "Settings, hooks or MCP servers in a file that Claude Code cannot parse",
    subject: Subject::Claims,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for agent_file in facts.wiring() {
        let file = &agent_file.source;
        let is_settings = matches!(format_of(&file.name), Some((WiringFormat::Settings, _)));
        if is_settings && is_utf16(file) {
            out.skip(format!("{} is UTF-16; save it as UTF-8 to have it checked", file.name));
        } else if let Some((offset, fault)) = fault(file, is_a_plugins(facts.project, &file.name)) {
            let message = format!("Claude Code ignores this whole file: {fault}");
            let finding = out.add(file, offset..offset, message).about(&file.name);
            finding.without_excerpt().is_for_others = agent_file.is_for_others;
        }
    }
}

fn is_utf16(file: &Source) -> bool {
    file.doc.text().starts_with("\u{fffd}\u{fffd}") && file.doc.text().contains('\0')
}

/// The client accepts a BOM or an empty file in a project, but not in a plugin.
fn fault(file: &Source, is_a_plugins: bool) -> Option<(usize, String)> {
    let text = file.doc.text();
    let body = text.trim_start_matches('\u{feff}');
    if is_utf16(file) {
        return Some((0, "it is UTF-16; save it as UTF-8".to_owned()));
    }
    if is_a_plugins && body.len() < text.len() {
        let fault = "a plugin's file cannot start with a byte order mark; save it without one";
        return Some((text.len() - body.len(), fault.to_owned()));
    }
    if !is_a_plugins && body.trim().is_empty() {
        return None;
    }
    let error = json::syntax_error(text)?;
    Some((error.offset, format!("it is not valid JSON here ({}); fix it", error.cause)))
}
