use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Fix, Severity};
use crate::base::text::count;
use crate::markdown::invisible::{self, Technique};

pub const CHECK: Check = Check {
    id: "hidden-text",
    severity: Severity::Error,
    about: "Invisible characters that hide text from a reviewer",
    subject: Subject::Safety,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for agent_file in facts.agent_files().iter().filter(|it| !it.is_linked) {
        let (file, doc) = (&agent_file.source, &agent_file.source.doc);
        let found = invisible::find(doc.text());
        for line in found.chunk_by(|a, b| doc.line_number(a.0.start) == doc.line_number(b.0.start))
        {
            let (span, technique) = &line[0];
            let hidden: String = line.iter().map(|(span, _)| doc.slice(span)).collect();
            let first = format!("U+{:04X}", hidden.chars().next().map_or(0, u32::from));
            let effect = match technique {
                Technique::Tags => "they spell text that the model reads and a reviewer cannot see",
                Technique::Reordering => "a reviewer sees the line in another order than the model",
                Technique::Run => "they can encode text that a reviewer cannot see",
            };
            // The hidden text is left out, since this message is sent to the model.
            let message = format!(
                "this line has {}, from {first}: {effect}; find out who added them, and delete them",
                count(hidden.chars().count(), "invisible character")
            );
            let deletion = Fix::delete(line.iter().map(|(span, _)| span.clone()).collect());
            let finding = out.add(file, span.clone(), message).about(first).offer(deletion, false);
            finding.without_excerpt().is_for_others = agent_file.is_for_others;
        }
    }
}
