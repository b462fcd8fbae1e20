use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::paths;
use crate::base::text::quote;
use crate::project::stray_skills::{self, Slip};

pub const CHECK: Check = Check {
    id: "misplaced-skill",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "A skill whose file has a name or a place at which Claude Code does not look",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.project.agent().is_exhaustive {
        return;
    }
    for skill in stray_skills::find(facts.project) {
        let (name, right) = (&skill.source.name, quote(&skill.right_path));
        let cause = match skill.slip {
            Slip::Flat => format!("a skill needs a folder of its own; move it to {right}"),
            Slip::Misnamed if name.eq_ignore_ascii_case(&skill.right_path) => {
                format!("letter case counts on this disk; rename it to {right}")
            }
            Slip::Misnamed => format!("Claude Code reads only `SKILL.md`; rename it to {right}"),
            Slip::TooDeep => format!(
                "Claude Code looks only one folder deep; move it, with the rest of {}, to {right}",
                quote(&format!("{}/", paths::name(paths::parent(name))))
            ),
        };
        let finding = out.add_whole(&skill.source, format!("this skill never loads: {cause}"));
        if skill.is_doubtful {
            finding.hint();
        }
    }
}
