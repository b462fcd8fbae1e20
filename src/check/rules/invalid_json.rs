use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::markdown::json;
use crate::project::Source;
use crate::project::agents::claude::wiring_file::WiringFormat;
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
        let Some(wiring) = file.wiring().filter(|it| it.is_json()) else { continue };
        let is_strict =
            is_a_plugins(facts.project, file) && wiring.format != WiringFormat::Manifest;
        if wiring.format == WiringFormat::Settings && is_utf16(file) {
            out.skip(format!("{} is UTF-16; save it as UTF-8 to have it checked", file.name));
        } else if let Some((offset, fault)) = fault(file, is_strict) {
            let message = format!("Claude Code ignores this whole file: {fault}");
            let finding = out.add(file, offset..offset, message).about(&file.name);
            finding.without_excerpt().is_for_others = agent_file.is_for_others;
        }
    }
}

fn is_utf16(file: &Source) -> bool {
    file.doc.text().starts_with("\u{fffd}\u{fffd}") && file.doc.text().contains('\0')
}

/// The client is strict with a plugin's hooks and servers: it accepts no BOM and no empty file.
fn fault(file: &Source, is_strict: bool) -> Option<(usize, String)> {
    let text = file.doc.text();
    let body = text.trim_start_matches('\u{feff}');
    if is_utf16(file) {
        return Some((0, "it is UTF-16; save it as UTF-8".to_owned()));
    }
    if is_strict && body.len() < text.len() {
        let fault = "a plugin's file cannot start with a byte order mark; save it without one";
        return Some((text.len() - body.len(), fault.to_owned()));
    }
    if !is_strict && body.trim().is_empty() {
        return None;
    }
    let error = json::syntax_error(text)?;
    Some((error.offset, format!("it is not valid JSON here ({}); fix it", error.cause)))
}
