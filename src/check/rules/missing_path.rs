use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::markdown::claims::Origin;

pub const CHECK: Check = Check {
    id: "missing-path",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A cited file or directory that was moved or deleted",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for result in facts.results(CHECK.id).iter() {
        let path = result.claim().path();
        let is_layout = path.is_some_and(|path| path.is_dir || path.origin == Origin::Diagram);
        let skips_layout = !facts.config.layout_drift
            || result.file.doc.suppressions().covers_file("unmentioned-dir");
        if !(is_layout && skips_layout) {
            out.add_result(result);
        }
    }
}
