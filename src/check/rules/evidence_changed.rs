use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::repo::Unknown;
use crate::review::ReviewStatus;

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
        match &one.status {
            ReviewStatus::Stale(stale) => {
                let message = format!(
                    "the evidence for this has changed: {}; review it again",
                    stale.message
                );
                let finding = out.add(one.file(), one.span(), message);
                finding.proved_by(Some(stale.evidence.clone())).about(&one.wording);
                finding.is_falsehood = true;
                finding.is_for_others = one.agent_file.is_for_others;
            }
            ReviewStatus::Unverifiable(Unknown::Vague(_)) => {}
            ReviewStatus::Unverifiable(why) => out.skip(why.to_string()),
            ReviewStatus::Unreviewed | ReviewStatus::Judged(_) => {}
        }
    }
}
