use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Severity};
use crate::base::text::quote;
use crate::project::agents::claude::events;
use crate::project::wiring::is_a_plugins;

pub const CHECK: Check = Check {
    id: "unknown-event",
    severity: Severity::Error,
    about: "Hooks under an event that Claude Code does not have",
    subject: Subject::Claims,
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for agent_file in facts.wiring() {
        let file = &agent_file.source;
        let Some(wiring) = file.wiring() else { continue };
        let json = wiring.parse(file.doc.text());
        let members = || wiring.hook_tables(&json).iter().flat_map(|table| table.members());
        for (event, groups) in members() {
            // Anything but a list is a comment, or a server that happens to be called `hooks`.
            let has_hooks = groups.items().iter().any(|group| !group.members().is_empty());
            if !has_hooks || events::is_known(&event.value) {
                continue;
            }
            let name = quote(&event.value);
            let finding = match events::correct_spelling(&event.value) {
                // A plugin for several agents spells an event once for each.
                Some(correct)
                    if is_a_plugins(facts.project, file)
                        && members().any(|(it, groups)| {
                            it.value == correct && !groups.items().is_empty()
                        }) =>
                {
                    continue;
                }
                Some(correct) => {
                    let message =
                        format!("{name} is no event, so its hooks never run; write `{correct}`");
                    out.add(file, event.span(), message)
                        .suggest(Edit::replace(event.span(), correct))
                }
                None => {
                    let message = format!(
                        "Claude Code {} has no event {name}; unless a newer one does, its hooks never run",
                        events::CLIENT_VERSION
                    );
                    out.add(file, event.span(), message).rated(Severity::Advice)
                }
            };
            finding.without_excerpt().is_for_others = agent_file.is_for_others;
        }
    }
}
