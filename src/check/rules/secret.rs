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
    for agent_file in
        facts.agent_files().iter().filter(|it| !it.is_linked && !it.source.secrets.is_empty())
    {
        let file = &agent_file.source;
        if facts.repo.keeps_private(&file.path) {
            continue;
        }
        for secret in &file.secrets {
            if secret.is_a_guess() {
                let message = "this may be a password; if it is a real one, change it, and name an environment variable instead";
                out.add(file, secret.span.clone(), message)
                    .about("password")
                    .hint()
                    .is_for_others = agent_file.is_for_others;
                continue;
            }
            let message = format!(
                "this is {}; revoke it, and name an environment variable instead",
                secret.kind
            );
            out.add(file, secret.span.clone(), message)
                .about(secret.hint(file.doc.text()))
                .is_for_others = agent_file.is_for_others;
        }
    }
}
