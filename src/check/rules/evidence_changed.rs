use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::repo::Unknown;
use crate::review::Standing;

pub const CHECK: Check = Check {
    id: "evidence-changed",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A reviewed statement whose evidence is gone",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let ledger = facts.ledger();
    ledger.problems.iter().for_each(|problem| out.skip(problem));
    for one in &ledger.statements {
        match &one.standing {
            Standing::Lapsed(lapse) => {
                let message = format!(
                    "the evidence for this has changed: {}; review it again",
                    lapse.message
                );
                let finding = out.add(one.file(), one.span(), message);
                finding.proved_by(Some(lapse.evidence.clone())).about(&one.wording);
                finding.is_falsehood = true;
                finding.is_for_others = one.agent_file.is_for_others;
            }
            Standing::Unwatched(Unknown::Vague(_)) => {}
            Standing::Unwatched(why) => out.skip(why.to_string()),
            Standing::Unreviewed | Standing::Judged(_) => {}
        }
    }
}
