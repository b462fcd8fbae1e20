//! The coding agents: what each reads, and how its tools edit a file. One file describes each.

mod action;
pub mod claude;
mod cline;
pub mod codex;
mod copilot;
mod cursor;
mod description;
mod gemini;
mod tool_call;
mod windsurf;

pub use action::{Action, action};
pub use description::{Agent, Handler, Hooks, Imports, Peer, Place};
pub use tool_call::{Addition, Proposal, ToolCall};

use crate::base::env::Env;

pub const AGENTS: &[&Agent] = &[&claude::AGENT, &codex::AGENT];

/// Apart from `AGENTS`, so that a hook which needs only these links no agent's code.
pub const AGENT_IDS: [&str; AGENTS.len()] = [claude::AGENT.id, codex::AGENT.id];

pub const PEERS: &[&Peer] =
    &[&cline::PEER, &copilot::PEER, &cursor::PEER, &gemini::PEER, &windsurf::PEER];

/// Whether a directory of this name holds some agent's files for the directory above it.
pub fn is_config_dir(name: &str) -> bool {
    let is_first = |path: &&str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
    name.starts_with('.')
        && (AGENTS.iter().any(|agent| agent.extensions_dir == name)
            || PEERS.iter().any(|peer| {
                peer.rule_dirs.contains(&name)
                    || peer.files.iter().chain(peer.rule_dirs).any(is_first)
            }))
}

/// The agent whose loading rules apply.
pub fn current(env: &Env) -> &'static Agent {
    let named = AGENTS.iter().find(|agent| env.agent.as_deref() == Some(agent.id));
    named.copied().unwrap_or(&claude::AGENT)
}

/// Whether some agent would load a file by its name and place alone.
pub fn is_instruction_name(path: &str) -> bool {
    AGENTS.iter().any(|agent| agent.reads(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instruction_names_come_from_every_agent() {
        for path in
            ["CLAUDE.md", "a/CLAUDE.local.md", "AGENTS.override.md", "a/.claude/rules/b/c.md"]
        {
            assert!(is_instruction_name(path), "{path}");
        }
        for path in ["MY-CLAUDE.md", "claude.md", ".claude/rules/a.txt", "rules/a.md"] {
            assert!(!is_instruction_name(path), "{path}");
        }
    }
}
