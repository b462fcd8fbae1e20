//! Claude Code.

pub mod events;
pub mod listing;
pub mod mcp;
pub mod plugins;
pub mod provided;
pub mod replay;
pub mod rules;
pub mod settings;
pub mod skills;
pub mod wiring;
mod workflows;

use serde::Deserialize;

use super::{Agent, Handler, Hooks, Imports, Place, Proposal, ToolCall};
use crate::store::INSTRUCTION_LIMIT;
use replay::Replacement;

pub const AGENT: Agent = Agent {
    id: "claude",
    user_places: &[Place::Shared("CLAUDE.md"), Place::Rules("rules")],
    places: &[
        Place::Shared("CLAUDE.md"),
        Place::Shared(".claude/CLAUDE.md"),
        Place::Rules(".claude/rules"),
        Place::Local("CLAUDE.local.md"),
    ],
    takes_first_only: false,
    fallbacks: &["AGENTS.md", ".claude/AGENTS.md"],
    reads_above_root: true,
    is_exhaustive: true,
    extensions_dir: ".claude",
    new_file: "CLAUDE.md",
    file_limit: INSTRUCTION_LIMIT,
    imports: Some(IMPORTS),
    has_atlas: true,
    edit_tools: &["Write", "Edit"],
    shell_tools: &["Bash"],
    edits_through_shell: false,
    replay: replay_call,
    hooks: Hooks {
        events: &[
            "SessionStart",
            "PostCompact",
            "InstructionsLoaded",
            "PreToolUse",
            "PostToolUse",
            "PostToolUseFailure",
            "Stop",
        ],
        has_filters: true,
        prints_raw_after_compaction: true,
        root_variable: "CLAUDE_PLUGIN_ROOT",
        handler: Handler::Exec,
    },
};

pub const IMPORTS: Imports = Imports {
    hops: 4,
    // Those that the client was seen to skip, and binary formats.
    skipped_extensions: &[
        "mdc", "mdx", "svg", "pdf", "png", "jpg", "jpeg", "gif", "webp", "ico", "zip", "gz",
        "docx", "xlsx",
    ],
};

/// A Write has `content`, an Edit is one replacement, and a MultiEdit has a list of them.
fn replay_call(call: &ToolCall) -> Vec<Proposal> {
    let Some(path) = call.string(&["file_path", "filePath"]) else { return Vec::new() };
    let edit = |before: &str| {
        if let Some(content) = call.string(&["content"]) {
            return Some(content.replace("\r\n", "\n"));
        }
        let edits =
            call.input["edits"].as_array().map_or(std::slice::from_ref(call.input), Vec::as_slice);
        edits.iter().try_fold(before.to_owned(), |text, edit| {
            Replacement::deserialize(edit).ok()?.apply(&text)
        })
    };
    Vec::from_iter(call.propose(path, path, edit))
}
