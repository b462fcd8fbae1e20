use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::count;
use crate::markdown::Log;
use crate::project::Source;

pub const CHECK: Check = Check {
    id: "log-size",
    severity: Severity::Warning,
    about: "The log has too many entries or lines, or entries long past their time",
    subject: Subject::Text,
    run,
};

/// Entries a little past `recent_days` are normal between compactions, so allow a year.
const OVERDUE_DAYS: u32 = 365;

const REMEDY: &str = "`/evolving-claude-md:compact` drafts the cuts";

fn run(facts: &Facts, out: &mut Findings) {
    for (file, log) in facts.logs() {
        recent(facts, file, log, out);
        historic(facts, file, log, out);
        overdue(facts, file, log, out);
    }
}

fn recent(facts: &Facts, file: &Source, log: &Log, out: &mut Findings) {
    let config = facts.config;
    let entries = log.entries.iter().filter(|entry| !entry.is_historic).count();
    let parts = log.parts.iter().filter(|part| !part.is_historic);
    let lines: usize = parts.map(|part| file.doc.slice(&part.body).lines().count()).sum();
    let (most_entries, most_lines, advice) =
        if entries > config.entries_recommend || lines > config.lines_recommend {
            (config.entries_recommend, config.lines_recommend, "compaction is recommended")
        } else if entries > config.entries_warn || lines > config.lines_warn {
            (config.entries_warn, config.lines_warn, "consider compacting it")
        } else {
            return;
        };
    let limit = if entries > most_entries {
        count(most_entries, "entry")
    } else {
        count(most_lines, "line")
    };
    let size = format!("{} on {}", count(entries, "entry"), count(lines, "line"));
    let subject = if log.parts.iter().any(|part| part.is_historic) { "Recent" } else { "the log" };
    let message = format!("{subject} has {size}, over its budget of {limit}; {advice}: {REMEDY}");
    out.add(file, log.heading(), message);
}

fn historic(facts: &Facts, file: &Source, log: &Log, out: &mut Findings) {
    let (entries, limit) =
        (log.entries.iter().filter(|entry| entry.is_historic).count(), facts.config.entries_warn);
    if let Some(part) = log.parts.iter().find(|part| part.is_historic && entries > limit) {
        let message = format!(
            "Historic has {entries} entries, over its budget of {limit}, and loads on every turn; {REMEDY}"
        );
        out.add(file, part.heading.clone(), message);
    }
}

fn overdue(facts: &Facts, file: &Source, log: &Log, out: &mut Findings) {
    let cutoff = facts.repo.env.days_ago(OVERDUE_DAYS.max(facts.config.recent_days));
    let recent = log.entries.iter().filter(|entry| !entry.is_historic);
    let old: Vec<_> = recent.filter(|entry| entry.date.is_some_and(|date| date < cutoff)).collect();
    if let Some(oldest) = old.iter().min_by_key(|entry| entry.date) {
        let message = format!(
            "Recent holds {} more than a year old, the oldest from {}; {REMEDY}",
            count(old.len(), "entry"),
            oldest.date_text
        );
        out.add(file, oldest.head.clone(), message).about(oldest.label());
    }
}
