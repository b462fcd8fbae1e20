use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::{kilobytes, list};
use crate::project::cutoff::{self, Cutoff};

pub const CHECK: Check = Check {
    id: "truncated-launch",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "Instructions that lie past the point at which Codex stops reading",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let Some(Cutoff { source, offset, limit }) = cutoff::find(facts.project) else { return };
    // A limit of zero switches instructions off on purpose.
    if limit == 0 || facts.project.excludes(&source.name) {
        return;
    }
    let doc = &source.doc;
    let mut lost = format!("{} of this file", kilobytes(doc.text().len() - offset));
    let from_here = facts.project.launch().iter().skip_while(|it| it.source.path != source.path);
    let later: Vec<&str> = from_here.skip(1).map(|file| file.source.name.as_str()).collect();
    if !later.is_empty() {
        lost += &format!(" and all of {}", list(later, 3));
    }
    let message = format!(
        "Codex stops reading here, after {} of instructions, and loses {lost}; shorten them, or raise `project_doc_max_bytes` in its config.toml",
        kilobytes(limit)
    );
    out.add(&source, offset..doc.full_line(offset).end, message).about(&source.name);
}
