use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Fix, Severity};
use crate::base::text::kilobytes;
use crate::project::Source;
use crate::project::cost::Weight;
use crate::project::unloaded::{self, Meant};

pub const CHECK: Check = Check {
    id: "never-loads",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "A file of instructions that Claude Code will never read",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.project.agent().is_exhaustive {
        return;
    }
    let files = unloaded::find(facts.project).into_iter();
    for file in files.filter(|file| !file.is_intended && !facts.project.excludes(&file.name)) {
        let source = facts.project.loader.source(&facts.repo.absolute(&file.name));
        let source = source.filter(|source| source.name == file.name);
        let size = source.as_ref().map_or(0, |source| visible_size(source));
        let mut message = format!("this file never loads: {}", file.cause);
        if file.new_name.is_some() {
            message += &format!(", which loads {} more", kilobytes(size));
        } else if file.meant == Meant::MaybeForOthers {
            message += ", unless it is only for other agents";
        }
        let finding = match source {
            Some(source) => out.add_whole(&source, message),
            None => out.add_file(&file.name, message),
        };
        if file.meant == Meant::Perhaps {
            finding.hint();
        } else if file.meant == Meant::MaybeForOthers {
            finding.rated(Severity::Warning);
        }
        if let Some(name) = file.new_name {
            let is_safe = file.meant == Meant::Surely && size <= room_at_launch(facts);
            finding.offer(Fix::rename(name), is_safe);
        }
    }
}

fn visible_size(source: &Source) -> usize {
    Weight::of(&source.doc.visible_text()).bytes
}

fn room_at_launch(facts: &Facts) -> usize {
    let own = facts.project.launch().iter().filter(|file| facts.project.owns(file));
    facts.config.file_ceiling().saturating_sub(own.map(|file| visible_size(&file.source)).sum())
}
