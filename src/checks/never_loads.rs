use super::{Check, Facts, Findings, Subject};
use crate::env::Agent;
use crate::finding::Severity;
use crate::project::unloaded;

pub const CHECK: Check = Check {
    id: "never-loads",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "A file of instructions that the client will never read",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    if facts.repo.env.agent == Agent::Codex {
        return;
    }
    let files = unloaded::find(facts.project).into_iter();
    for file in files.filter(|file| !file.is_intended && !facts.project.excludes(&file.name)) {
        let message = format!("this file never loads: {}", file.cause);
        let finding = match facts
            .project
            .loader
            .source(&facts.repo.absolute(&file.name))
            .filter(|source| source.name == file.name)
        {
            Some(source) => out.add_whole(&source, message),
            None => out.add_file(&file.name, message),
        };
        if let Some(name) = file.new_name {
            finding.rename_to(name);
        }
    }
}
