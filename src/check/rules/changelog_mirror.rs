use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;

pub const CHECK: Check = Check {
    id: "changelog-mirror",
    severity: Severity::Advice,
    about: "A log that mostly repeats the changelog's releases",
    subject: Subject::Project,
    run,
};

/// With fewer entries, a percentage means little.
const MIN_ENTRIES: usize = 10;

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.config.changelog_mirror {
        return;
    }
    for (file, log) in facts.logs() {
        let total = log.live().count();
        if total < MIN_ENTRIES {
            continue;
        }
        let Some(changelog) = facts.project.changelog() else { continue };
        let mirrored = log.mirrored(&changelog.doc).len();
        let percent = mirrored * 100 / total;
        if mirrored > 0 && percent as f64 >= facts.config.changelog_mirror_pct {
            let message = format!(
                "{mirrored} of {total} entries ({percent}%) name a release that CHANGELOG.md records; keep only what each one taught"
            );
            out.add(file, log.heading(), message);
        }
    }
}
