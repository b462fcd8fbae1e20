//! The events that a hook can run on.

/// The client that the list was taken from. Later ones add to it.
pub const CLIENT_VERSION: &str = "2.1.358";

/// As `claude doctor` lists them.
const EVENTS: &str = "PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification \
    UserPromptSubmit UserPromptExpansion SessionStart SessionEnd Stop StopFailure Interrupt \
    SubagentStart SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch \
    PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted Elicitation \
    ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged \
    FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand";

/// Hooks on these can refuse a tool call. One that is malformed makes the client drop its whole
/// file, so that no permission there applies without its guard.
pub const GUARDS: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

pub fn is_known(name: &str) -> bool {
    all().any(|event| event == name)
}

pub fn all() -> impl Iterator<Item = &'static str> {
    EVENTS.split(' ')
}

/// The event that `name` misspells: they differ only in case, separators and one letter.
pub fn correct_spelling(name: &str) -> Option<&'static str> {
    let letters = name.replace(['_', '-', ' '], "").to_lowercase();
    all().find(|event| {
        letters.len().abs_diff(event.len()) <= 1
            && strsim::osa_distance(&letters, &event.to_lowercase()) <= 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_miss_is_corrected() {
        for typo in ["PreTooluse", "pre_tool_use", "PreToolUsed", "PreTolUse", "PerToolUse"] {
            assert_eq!(correct_spelling(typo), Some("PreToolUse"), "{typo}");
        }
        for other in ["PreCommit", "SessionPause", "PreToolBatch", ""] {
            assert_eq!(correct_spelling(other), None, "{other}");
        }
        assert!(all().all(|event| correct_spelling(event) == Some(event)));
    }
}
