use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Evidence, Severity};
use crate::base::paths;
use crate::base::text::quote;
use crate::project::links;
use crate::repo::{Fate, Known, Moves, Unknown, When};

pub const CHECK: Check = Check {
    id: "dangling-symlink",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "Instructions, a rule, a skill, a command or a subagent that is a link to nothing",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    let repo = facts.repo;
    for link in links::find(facts.project) {
        let path = repo.absolute(&link);
        let (None, Some(target)) = (repo.real_path(&path), repo.link_target(&path)) else {
            continue;
        };
        let lead = format!("this link loads nothing: {}", quote(&repo.display(&target)));
        let Some(target) = repo.relative(&target) else {
            let message = format!("{lead} is not on this machine; correct or remove the link");
            out.add_file(&link, message).rated(Severity::Warning);
            continue;
        };
        match loss(facts, &link, &target) {
            Ok((what, evidence)) => {
                out.add_file(&link, format!("{lead} {what}")).proved_by(evidence);
            }
            Err(Unknown::Unseen(_)) => {
                let message = format!("{lead} is not installed or checked out here");
                out.add_file(&link, message).hint();
            }
            Err(unknown) => out.skip(unknown.to_string()),
        }
    }
}

/// What became of the target, and the cure.
fn loss(facts: &Facts, link: &str, target: &str) -> Known<(String, Option<Evidence>)> {
    let history = facts.history();
    if history.files(When::Now).has(target)? {
        return Ok(("leads nowhere either; correct or remove the link".to_owned(), None));
    }
    let Some(removal) = history.removals_of(target)?.into_iter().next() else {
        return Ok(("does not exist; correct or remove the link".to_owned(), None));
    };
    let evidence = history.evidence(removal.change);
    let what = match Moves::default().fate(&history, target, removal.is_dir, removal.change)? {
        Fate::Moved(new) | Fate::PartlyMoved(new) => {
            let new = paths::relative(paths::parent(link), &new);
            format!("was moved {}; point the link at {}", evidence.when(), quote(&new))
        }
        _ => format!("was deleted {}; remove the link", evidence.when()),
    };
    Ok((what, Some(evidence)))
}
