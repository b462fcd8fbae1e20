use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "secret",
    severity: Severity::Error,
    about: "A credential in a file that git does not ignore",
    subject: Subject::Safety,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for agent_file in facts.agent_files().iter().filter(|it| !it.is_linked) {
        let file = &agent_file.source;
        if file.secrets.is_empty() || facts.repo.keeps_private(&file.path) {
            continue;
        }
        for secret in &file.secrets {
            let span = secret.span.clone();
            let finding = if secret.is_guess() {
                let message = "this may be a password; if it is a real one, change it, and name an environment variable instead";
                out.add(file, span, message).about("password").hint()
            } else {
                let kind = secret.kind;
                let message =
                    format!("this is {kind}; revoke it, and name an environment variable instead");
                out.add(file, span, message).about(secret.hint(file.doc.text()))
            };
            finding.is_for_others = agent_file.is_for_others;
        }
    }
}
