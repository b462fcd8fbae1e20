use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "path-case",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A cited path whose letter case differs from the file's",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    // The claims of `missing-path` are the ones that find a path in other letter case.
    for check in ["missing-path", "broken-link", "dead-command"] {
        for result in facts.results(check).iter() {
            out.add_result(result);
        }
    }
}
