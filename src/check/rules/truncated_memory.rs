use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::count;
use crate::project::agents::claude::{MEMORY_LINES, MEMORY_UNITS};
use crate::project::memory;

pub const CHECK: Check = Check {
    id: "truncated-memory",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "Auto memory whose index is longer than Claude Code loads",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let Some(memory) = memory::find(facts.project) else { return };
    let (doc, cut) = (&memory.source.doc, memory.loaded.end);
    let lost = doc.text()[cut..].trim_end().lines().count();
    if lost == 0 {
        return;
    }
    let message = format!(
        "auto memory is cut here, and loses {}: Claude Code loads {MEMORY_LINES} lines or {MEMORY_UNITS} characters of it; move detail into files beside it",
        count(lost, "line")
    );
    let finding = out.add(&memory.source, cut..doc.full_line(cut).end, message);
    // The client already tells the model, so only the user needs to be told.
    finding.about(&memory.source.name).is_for_others = true;
}
