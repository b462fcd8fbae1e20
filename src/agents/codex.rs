//! Codex.

pub mod patch;

use super::{Agent, Handler, Hooks, Place, Proposal, ToolCall};
use crate::store::INSTRUCTION_LIMIT;

pub const AGENT: Agent = Agent {
    id: "codex",
    user_places: &[],
    places: &[
        Place::Shared("AGENTS.override.md"),
        Place::Shared("AGENTS.md"),
        // Read where users name it as a fallback.
        Place::Shared("CLAUDE.md"),
    ],
    takes_first_only: true,
    fallbacks: &[],
    reads_above_root: false,
    // Its settings can name more files.
    is_exhaustive: false,
    extensions_dir: ".agents",
    new_file: "AGENTS.md",
    // Its own limit is a setting, and cuts a file short rather than skipping it.
    file_limit: INSTRUCTION_LIMIT,
    imports: None,
    has_atlas: false,
    edit_tools: &["apply_patch"],
    shell_tools: &["Bash", "exec_command", "shell_command"],
    edits_through_shell: true,
    replay: replay_call,
    hooks: Hooks {
        events: &["SessionStart", "PostCompact", "PreToolUse", "PostToolUse", "Stop"],
        has_filters: false,
        prints_raw_after_compaction: false,
        root_variable: "PLUGIN_ROOT",
        handler: Handler::Shell,
    },
};

fn replay_call(call: &ToolCall) -> Vec<Proposal> {
    let input = call.input.as_str().or(call.string(&["command", "cmd", "input", "patch"]));
    let propose = |file: &patch::FilePatch| {
        call.propose(file.path, file.moved_to.unwrap_or(file.path), |before| file.apply(before))
    };
    patch::parse(input.unwrap_or_default()).iter().filter_map(propose).collect()
}
