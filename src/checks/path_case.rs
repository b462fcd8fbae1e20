use super::locate::Verdict;
use super::{Check, Facts, Findings, Subject};
use crate::finding::Evidence;
use crate::finding::Severity;
use crate::text::quote;

pub const CHECK: Check = Check {
    id: "path-case",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A cited path whose letter case differs from the file's",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for cited in facts.cited(|_| true) {
        let Verdict::OtherCase(path) = &cited.verdict else { continue };
        let message = format!(
            "{} is spelled {}; only some systems take one for the other",
            cited.written(),
            quote(path)
        );
        let finding = out
            .add(&cited.file, cited.claim().span.clone(), message)
            .proved_by(Some(Evidence::in_file(path)));
        if let Some(respelled) =
            cited.locator(facts.repo).respell(path, path).filter(|new| *new != finding.text)
        {
            finding.replace_with(respelled);
        }
    }
}
