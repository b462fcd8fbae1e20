use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::quote;
use crate::markdown::claims::{ClaimKind, Need};
use crate::project::agents::claude::wiring::HOOK;
use crate::proof::{ClaimResult, Diagnostic};

pub const CHECK: Check = Check {
    id: "dead-script",
    severity: Severity::Error,
    about: "A hook's, a status line's or an MCP server's script that is gone or cannot be run",
    subject: Subject::Claims,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.wiring_results(CHECK.id).iter() {
        match by_relative_path(facts, result) {
            Some(diagnostic) => out.add_wiring_result(&result.revised(diagnostic)),
            None => out.add_wiring_result(result),
        };
    }
}

/// A hook runs in the session's current directory, which follows the shell's `cd`.
fn by_relative_path(facts: &Facts, result: &ClaimResult) -> Option<Diagnostic> {
    let ClaimKind::Wiring(wiring) = &result.claim().kind else { return None };
    let is_relative = wiring.user == HOOK && wiring.need == Need::Script && wiring.base.is_none();
    if !is_relative || !facts.repo.tree().has(&wiring.path) {
        return None;
    }
    let (cause, variable) = if result.file.wiring()?.is_a_projects() {
        ("is not found once a session has changed directory", "CLAUDE_PROJECT_DIR")
    } else {
        ("is looked for in the project that the plugin runs in", "CLAUDE_PLUGIN_ROOT")
    };
    let message = format!(
        "the hook's script {} {cause}; start its path with `\"${variable}\"/`",
        quote(&wiring.path)
    );
    let doubt = Some("it works while the session stays in this directory");
    Some(Diagnostic { doubt, ..Diagnostic::new(CHECK.id, message) })
}
