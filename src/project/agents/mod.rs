//! The coding agents: which files each one reads, and how its tools edit a file.

mod action;
pub mod claude;
pub mod codex;
mod description;
mod peers;
mod tool_call;

pub use action::{ToolAction, action};
pub use description::{Agent, Handler, Hooks, Imports, InstructionLocation};
pub use peers::PEERS;
pub use tool_call::{Addition, Proposal, ToolCall};

use crate::base::env::Env;

pub const AGENTS: &[&Agent] = &[&claude::AGENT, &codex::AGENT];

/// Separate from `AGENTS`, so that a hook that needs only the ids links no agent's code.
pub const AGENT_IDS: [&str; AGENTS.len()] = [claude::AGENT.id, codex::AGENT.id];

/// Whether this names an agent's config directory, such as `.claude` or `.cursor`.
pub fn is_config_dir(name: &str) -> bool {
    let is_inside = |path: &&str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
    name.starts_with('.')
        && (AGENTS.iter().any(|agent| agent.extensions_dir == name)
            || PEERS.iter().any(|peer| {
                peer.rule_dirs.contains(&name)
                    || peer.files.iter().chain(peer.rule_dirs).any(is_inside)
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
