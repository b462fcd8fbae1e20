//! Codex.

mod config;
pub mod patch;
pub mod skills;

use super::tool_call::COMMAND_KEYS;
use super::{Addition, Agent, Handler, Hooks, InstructionLocation, Proposal, ToolCall};
use crate::base::store::INSTRUCTION_LIMIT;

pub const AGENT: Agent = Agent {
    id: "codex",
    user_places: &[],
    places: &[
        InstructionLocation::Shared("AGENTS.override.md"),
        InstructionLocation::Shared("AGENTS.md"),
    ],
    takes_first_only: true,
    configured_names: Some(config::fallback_names),
    fallbacks: &[],
    reads_above_root: false,
    // Its settings can name more files.
    is_exhaustive: false,
    extensions_dir: ".agents",
    new_file: "AGENTS.md",
    file_limit: INSTRUCTION_LIMIT,
    launch_limit: Some(config::launch_limit),
    imports: None,
    has_atlas: false,
    edit_tools: &["apply_patch"],
    shell_tools: &["Bash", "exec_command", "shell_command"],
    loading_tools: &[],
    reading_tools: &[],
    edits_through_shell: true,
    replay: replay_call,
    additions,
    hooks: Hooks {
        events: &[
            "SessionStart",
            "PostCompact",
            "UserPromptSubmit",
            "PreToolUse",
            "PostToolUse",
            "Stop",
        ],
        has_filters: false,
        prints_raw_after_compaction: false,
        root_variable: "PLUGIN_ROOT",
        handler: Handler::Shell,
    },
};

fn patches<'a>(call: &'a ToolCall) -> Vec<patch::FilePatch<'a>> {
    let input = call.input.as_str().or(call.string(COMMAND_KEYS));
    patch::parse(input.unwrap_or_default())
}

fn additions(call: &ToolCall, _response: &serde_json::Value) -> Vec<Addition> {
    let addition = |file: &patch::FilePatch| {
        call.addition(&file.destination(), &file.lines_marked('+'), &file.lines_marked('-'))
    };
    patches(call).iter().filter_map(addition).collect()
}

fn replay_call(call: &ToolCall) -> Vec<Proposal> {
    let propose = |file: &patch::FilePatch| {
        call.propose(&file.source(), &file.destination(), |before| file.apply(before))
    };
    patches(call).iter().filter_map(propose).collect()
}
