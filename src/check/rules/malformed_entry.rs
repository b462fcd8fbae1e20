use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Fix, Severity};

pub const CHECK: Check = Check {
    id: "malformed-entry",
    severity: Severity::Warning,
    about: "A log entry with a bad date, no tag, or other punctuation than the format's",
    subject: Subject::Text,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for (file, log) in facts.logs() {
        for entry in log.live() {
            let Some(problems) = entry.problems(facts.repo.env.latest_date(), |_| true) else {
                continue;
            };
            let line = file.doc.line(entry.span.start);
            // Only a one-line entry at the margin is rewritten: joining lines could change a meaning.
            let is_one_line = file.doc.slice(&entry.span).trim_end() == line.trim_end()
                && !line.starts_with([' ', '\t']);
            let span = file.doc.span_of(line.trim_end());
            let message = format!("malformed entry: {problems}");
            let finding = out.add(file, span.clone(), message).about(entry.label());
            if is_one_line
                && let Some(corrected) = entry.corrected_in_place(&file.doc)
                && corrected != line.trim_end()
            {
                let fix = Fix::edit(Edit::replace(span, corrected));
                finding.offer(fix, entry.is_correction_certain());
            }
        }
    }
}
