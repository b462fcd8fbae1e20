//! Claude Code.

pub mod events;
pub mod listing;
pub mod mcp;
pub mod plugins;
pub mod provided;
pub mod replay;
pub mod rules;
pub mod schema;
pub mod settings;
pub mod skills;
pub mod subagents;
pub mod wiring;
pub mod wiring_file;
mod workflows;

use serde::Deserialize;

use super::{Addition, Agent, Handler, Hooks, Imports, InstructionLocation, Proposal, ToolCall};
use crate::base::store::INSTRUCTION_LIMIT;
use replay::Replacement;

pub const AGENT: Agent = Agent {
    id: "claude",
    user_places: &[InstructionLocation::Shared("CLAUDE.md"), InstructionLocation::Rules("rules")],
    places: &[
        InstructionLocation::Shared("CLAUDE.md"),
        InstructionLocation::Shared(".claude/CLAUDE.md"),
        InstructionLocation::Rules(".claude/rules"),
        InstructionLocation::Local("CLAUDE.local.md"),
    ],
    takes_first_only: false,
    configured_names: None,
    fallbacks: &["AGENTS.md", ".claude/AGENTS.md"],
    reads_above_root: true,
    is_exhaustive: true,
    extensions_dir: ".claude",
    new_file: "CLAUDE.md",
    file_limit: INSTRUCTION_LIMIT,
    launch_limit: None,
    imports: Some(IMPORTS),
    has_atlas: true,
    edit_tools: &["Write", "Edit"],
    shell_tools: &["Bash", "PowerShell"],
    loading_tools: &["Read", "Skill", "Agent"],
    reading_tools: &["Read", "Grep", "Glob"],
    edits_through_shell: false,
    replay: replay_call,
    additions,
    hooks: Hooks {
        events: &[
            "SessionStart",
            "PostCompact",
            "InstructionsLoaded",
            "UserPromptSubmit",
            "UserPromptExpansion",
            "SubagentStart",
            "SubagentStop",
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

/// How much of the auto memory's index loads, in lines and in UTF-16 units.
pub const MEMORY_LINES: usize = 200;
pub const MEMORY_UNITS: usize = 25_000;

pub const IMPORTS: Imports = Imports {
    hops: 4,
    extensions: &[
        "adoc",
        "asciidoc",
        "astro",
        "bash",
        "bat",
        "c",
        "cc",
        "cfg",
        "cjs",
        "clj",
        "cljc",
        "cljs",
        "cmake",
        "cmd",
        "conf",
        "config",
        "cpp",
        "cs",
        "css",
        "csv",
        "cts",
        "cxx",
        "dart",
        "diff",
        "edn",
        "ejs",
        "elm",
        "env",
        "erb",
        "erl",
        "ex",
        "exs",
        "f",
        "f90",
        "f95",
        "fish",
        "for",
        "go",
        "gql",
        "gradle",
        "graphql",
        "h",
        "hbs",
        "hpp",
        "hrl",
        "hs",
        "htm",
        "html",
        "hxx",
        "ini",
        "jade",
        "java",
        "js",
        "json",
        "jsx",
        "kt",
        "kts",
        "latex",
        "less",
        "lhs",
        "lock",
        "log",
        "lua",
        "make",
        "makefile",
        "md",
        "mjs",
        "ml",
        "mli",
        "mts",
        "org",
        "patch",
        "php",
        "pl",
        "pm",
        "properties",
        "proto",
        "ps1",
        "pug",
        "py",
        "pyi",
        "pyw",
        "r",
        "rake",
        "rb",
        "rs",
        "rst",
        "sass",
        "sbt",
        "scala",
        "scss",
        "sh",
        "sql",
        "svelte",
        "swift",
        "tex",
        "text",
        "toml",
        "ts",
        "tsx",
        "txt",
        "vue",
        "xml",
        "yaml",
        "yml",
        "zsh",
    ],
};

fn additions(call: &ToolCall, response: &serde_json::Value) -> Vec<Addition> {
    let (Some(path), Some(added)) =
        (call.string(&["file_path", "filePath"]), call.string(&["content", "new_string"]))
    else {
        return Vec::new();
    };
    let removed = call.string(&["old_string"]).or(response["originalFile"].as_str());
    Vec::from_iter(call.addition(path, added, removed.unwrap_or("")))
}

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
