//! Fixes and suggestions as code actions.

use serde_json::{Value, json};

use super::buffer::Buffer;
use super::uri;
use crate::base::finding::{Action, Finding, Fix};
use crate::base::text::{Span, quote};

const QUICK_FIX: &str = "quickfix";
const FIX_ALL: &str = "source.fixAll.evolve-md";
pub const KINDS: [&str; 2] = [QUICK_FIX, FIX_ALL];

/// Which kinds of edit the editor supports.
#[derive(Clone, Copy, Default)]
pub struct EditSupport {
    checks_versions: bool,
    renames_files: bool,
}

impl EditSupport {
    pub fn of(capabilities: &Value) -> Self {
        let edits = &capabilities["workspace"]["workspaceEdit"];
        let operations = edits["resourceOperations"].as_array();
        Self {
            checks_versions: edits["documentChanges"] == true,
            renames_files: operations.is_some_and(|all| all.contains(&json!("rename"))),
        }
    }
}

/// The answer to `textDocument/codeAction`.
pub fn code_actions(buffer: &Buffer, params: &Value, support: EditSupport) -> Vec<Value> {
    let line = |end: &str| params["range"][end]["line"].as_u64().unwrap_or(0) as usize;
    let is_selected =
        |it: &&Finding| (line("start")..=line("end")).contains(&buffer.line_of(it.span.start));
    let mut actions = Vec::new();
    for finding in buffer.findings.iter().filter(is_selected) {
        for (fix, is_safe) in [(&finding.fix, true), (&finding.suggestion, false)] {
            let Some(fix) = fix else { continue };
            let Some(edit) = edit_for(buffer, fix, support) else { continue };
            actions.push(json!({
                "title": format!("{}: {}", if is_safe { "Fix" } else { "Suggestion" }, describe(fix)),
                "kind": QUICK_FIX,
                "isPreferred": is_safe,
                "diagnostics": [buffer.diagnostic(finding)],
                "edit": edit,
            }));
        }
    }
    let only = params["context"]["only"].as_array();
    let safe = replacements(buffer.findings.iter().filter_map(|finding| finding.fix.as_ref()));
    // Unless the editor asks for it, offer "fix all" only next to a fix, and if it fixes more.
    if !safe.is_empty() && (only.is_some() || safe.len() > 1 && !actions.is_empty()) {
        let edit = text_edit(buffer, &safe, support);
        let title = "Apply every safe fix in this file";
        actions.push(json!({"title": title, "kind": FIX_ALL, "edit": edit}));
    }
    if let Some(kinds) = only {
        let is_asked =
            |kind: &str| kinds.iter().filter_map(Value::as_str).any(|it| kind.starts_with(it));
        actions.retain(|action| action["kind"].as_str().is_some_and(is_asked));
    }
    actions
}

fn describe(fix: &Fix) -> String {
    match &fix.action {
        Action::RenameFile => format!("rename the file to {}", quote(&fix.replacement)),
        _ if fix.replacement.is_empty() => "delete it".to_owned(),
        _ => format!("write {}", quote(&fix.replacement)),
    }
}

fn edit_for(buffer: &Buffer, fix: &Fix, support: EditSupport) -> Option<Value> {
    if fix.action != Action::RenameFile {
        return Some(text_edit(buffer, &replacements([fix].into_iter()), support));
    }
    // Leave a private file to `check --fix`, which also makes git ignore the new name.
    if !support.renames_files || buffer.is_private {
        return None;
    }
    let new_uri = uri::from_path(&buffer.root.join(&fix.replacement));
    Some(json!({"documentChanges": [{"kind": "rename", "oldUri": buffer.uri, "newUri": new_uri}]}))
}

/// In order. One that overlaps an earlier one is left out.
fn replacements<'a>(fixes: impl Iterator<Item = &'a Fix>) -> Vec<(&'a Span, &'a str)> {
    let of_fix = |fix: &'a Fix| fix.spans().iter().map(|span| (span, fix.replacement.as_str()));
    let mut all: Vec<_> = fixes.flat_map(of_fix).collect();
    all.sort_by_key(|(span, _)| (span.start, span.end));
    all.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    all
}

fn text_edit(buffer: &Buffer, replacements: &[(&Span, &str)], support: EditSupport) -> Value {
    let edit = |(span, text): &(&Span, &str)| json!({"range": buffer.range(span), "newText": text});
    let edits: Value = replacements.iter().map(edit).collect();
    if support.checks_versions {
        let document = json!({"uri": buffer.uri, "version": buffer.version});
        json!({"documentChanges": [{"textDocument": document, "edits": edits}]})
    } else {
        json!({"changes": {&buffer.uri: edits}})
    }
}
