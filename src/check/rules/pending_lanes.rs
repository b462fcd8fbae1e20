use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::count;

pub const CHECK: Check = Check {
    id: "pending-lanes",
    severity: Severity::Warning,
    subject: Subject::Project,
    about: "Lessons from lanes that wait to be folded into the log",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let spools = facts.project.spools();
    let waiting: Vec<_> = spools.iter().filter(|spool| !spool.is_blank()).collect();
    let Some(first) = waiting.first() else { return };
    let is_default =
        facts.repo.git().map_or(true, |git| git.branch() == Some(git.default_branch()));
    if is_default && facts.project.lane_spool().is_none() {
        let items = waiting.iter().map(|spool| spool.doc.all_items().len().max(1));
        let message = format!(
            "{} from {} not yet in the log; `evolve-md fold` shows them",
            count(items.sum(), "note"),
            count(waiting.len(), "lane")
        );
        out.add_whole(first, message);
    }
}
