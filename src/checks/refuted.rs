use super::{Check, Facts, Findings, Subject};
use crate::finding::Severity;
use crate::review::{Judgement, Standing};
use crate::text::clip;

pub const CHECK: Check = Check {
    id: "refuted",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A statement that a review found to be false, and that is still there",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for one in &facts.ledger().statements {
        if let Standing::Judged(Judgement::False, reason) = &one.standing {
            let reason = clip(reason, 240).replace('"', "'");
            let message =
                format!("a review found this false, saying \"{reason}\"; reword or remove it");
            let finding =
                out.add(one.file(), one.statement.span.clone(), message).about(&one.wording);
            finding.is_for_others = one.reading.is_for_others;
        }
    }
}
