use super::{Check, Facts, Findings, Subject};
use crate::claims::Origin;
use crate::finding::Severity;

pub const CHECK: Check = Check {
    id: "missing-path",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A cited file or directory that was moved or deleted",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for verdict in facts.verdicts(CHECK.id).iter() {
        let path = verdict.claim().path();
        let is_layout = path.is_some_and(|path| path.is_dir || path.origin == Origin::Diagram);
        let skips_layout = !facts.config.layout_drift
            || verdict.file.doc.suppressions().covers_file("unmentioned-dir");
        if !(is_layout && skips_layout) {
            out.add_verdict(verdict);
        }
    }
}
