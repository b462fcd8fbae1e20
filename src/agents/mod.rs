//! The coding agents: what each reads, and how its tools edit a file. One file describes each.

pub mod claude;
pub mod codex;
mod description;
mod tool_call;

pub use description::{Agent, Handler, Hooks, Imports, Place};
pub use tool_call::{Proposal, ToolCall};

use crate::env::Env;

pub const AGENTS: &[&Agent] = &[&claude::AGENT, &codex::AGENT];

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
