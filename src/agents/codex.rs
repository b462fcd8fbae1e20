//! Codex.

pub mod patch;

use std::path::Path;

use serde::Deserialize;

use super::{Addition, Agent, Handler, Hooks, Place, Proposal, ToolCall};
use crate::repo::Repo;
use crate::store::{CONFIG_LIMIT, INSTRUCTION_LIMIT};

const DEFAULT_LAUNCH_LIMIT: usize = 32 * 1024;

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
    file_limit: INSTRUCTION_LIMIT,
    launch_limit: Some(launch_limit),
    imports: None,
    has_atlas: false,
    edit_tools: &["apply_patch"],
    shell_tools: &["Bash", "exec_command", "shell_command"],
    edits_through_shell: true,
    replay: replay_call,
    additions,
    hooks: Hooks {
        events: &["SessionStart", "PostCompact", "PreToolUse", "PostToolUse", "Stop"],
        has_filters: false,
        prints_raw_after_compaction: false,
        root_variable: "PLUGIN_ROOT",
        handler: Handler::Shell,
    },
};

#[derive(Deserialize)]
struct Config {
    project_doc_max_bytes: Option<usize>,
}

/// A project's own config counts only once the user trusts it, so here it can only raise the limit.
fn launch_limit(repo: &Repo) -> usize {
    let set_in = |dir: &Path| {
        let bytes = repo.read(&dir.join("config.toml"), CONFIG_LIMIT).ok()?;
        toml::from_str::<Config>(&String::from_utf8_lossy(&bytes)).ok()?.project_doc_max_bytes
    };
    let users = repo.env.codex_home.as_deref().and_then(set_in).unwrap_or(DEFAULT_LAUNCH_LIMIT);
    let dirs = repo.layout.start.ancestors().take_while(|dir| dir.starts_with(repo.root()));
    dirs.filter_map(|dir| set_in(&dir.join(".codex"))).fold(users, usize::max)
}

fn patches<'a>(call: &'a ToolCall) -> Vec<patch::FilePatch<'a>> {
    let input = call.input.as_str().or(call.string(&["command", "cmd", "input", "patch"]));
    patch::parse(input.unwrap_or_default())
}

fn additions(call: &ToolCall, _response: &serde_json::Value) -> Vec<Addition> {
    let addition = |file: &patch::FilePatch| {
        call.addition(file.moved_to.unwrap_or(file.path), &file.marked('+'), &file.marked('-'))
    };
    patches(call).iter().filter_map(addition).collect()
}

fn replay_call(call: &ToolCall) -> Vec<Proposal> {
    let propose = |file: &patch::FilePatch| {
        call.propose(file.path, file.moved_to.unwrap_or(file.path), |before| file.apply(before))
    };
    patches(call).iter().filter_map(propose).collect()
}
