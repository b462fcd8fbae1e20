use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::{count, quote};

pub const CHECK: Check = Check {
    id: "graduation",
    severity: Severity::Warning,
    about: "A topic that has settled and could become one standing rule",
    subject: Subject::Text,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for (file, log) in facts.logs() {
        let settled = facts.repo.env.days_ago(facts.config.recent_days);
        for (tag, entries) in log.settled_topics(facts.config.topic_cluster, settled) {
            let message = format!(
                "{} has {} and no new one for {}; make it one rule under Conventions or Gotchas, and strike them",
                quote(tag),
                count(entries.len(), "live entry"),
                count(facts.config.recent_days as usize, "day"),
            );
            out.add(file, entries[0].head.clone(), message).about(tag);
        }
    }
}
