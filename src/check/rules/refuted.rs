use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::clip;
use crate::review::correction;

pub const CHECK: Check = Check {
    id: "refuted",
    severity: Severity::Warning,
    subject: Subject::Claims,
    about: "A statement that a review found to be false, and that is still there",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for one in &facts.ledger().statements {
        let Some((reason, _)) = one.refutation() else { continue };
        let (reason, edit) = (clip(reason, 240).replace('"', "'"), correction::edit(one));
        let remedy = match edit {
            Some(_) => "`evolve-md review --apply` corrects it",
            None => "reword or remove it",
        };
        let message = format!("a review found this false, saying \"{reason}\"; {remedy}");
        let finding = out.add(one.file(), one.span(), message).about(&one.wording);
        finding.is_for_others = one.agent_file.is_for_others;
        if let Some(edit) = edit {
            finding.suggest(edit);
        }
    }
}
