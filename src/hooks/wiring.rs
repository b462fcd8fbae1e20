//! Which hook runs on which event. Every hooks file is generated here, from an agent's description.

use std::path::Path;

use serde_json::{Value, json};

use crate::hooks::session::reviewer::REVIEWER;
use crate::project::agents::{Agent, Handler};

/// One hook on one event.
struct Registration {
    event: &'static str,
    hook: &'static str,
    /// The tools or subagents to match. Empty for events that have neither.
    tools: Vec<&'static str>,
    /// Each becomes a handler of its own, because the client's `if` has no alternation.
    filters: Vec<String>,
}

fn registrations(agent: &Agent) -> Vec<Registration> {
    let (edit, shell) = (agent.edit_tools, agent.shell_tools);
    let both = [edit, shell].concat();
    let wire = |event, hook, tools: &[&'static str], patterns: &[String]| {
        let filters = |pattern| tools.iter().map(move |tool| format!("{tool}({pattern})"));
        let patterns = if agent.hooks.has_filters { patterns } else { &[] };
        let filters = patterns.iter().flat_map(filters).collect();
        Registration { event, hook, tools: tools.to_vec(), filters }
    };
    let editing = if agent.edits_through_shell { &both } else { edit };
    let mut registrations = vec![
        wire("SessionStart", "audit", &[], &[]),
        wire("PostCompact", "audit", &[], &[]),
        wire("InstructionsLoaded", "record-loads", &[], &[]),
        wire("UserPromptSubmit", "audit", &[], &[]),
        wire("UserPromptExpansion", "audit", &[], &[]),
        wire("SubagentStart", "audit", &[], &[]),
        wire("PreToolUse", "lint", editing, &["**/*.md".to_owned()]),
        // One call starts one process, which finds out by itself that it has nothing to do.
        wire("PostToolUse", "audit", &[&both, agent.loading_tools].concat(), &[]),
        wire("PostToolUseFailure", "audit", &[shell, agent.reading_tools].concat(), &[]),
        wire("Stop", "audit", &[], &[]),
        wire("Stop", "capture", &[], &[]),
    ];
    if agent.hooks.events.contains(&"SubagentStop") {
        // These hand the reviewer its brief and keep its answer. No `if` can name a subagent.
        registrations.push(wire("PreToolUse", "audit", &["Agent"], &[]));
        registrations.push(wire("SubagentStop", "audit", &[REVIEWER], &[]));
    }
    registrations.retain(|wire| agent.hooks.events.contains(&wire.event));
    registrations
}

/// Seconds after which the client gives up on a hook. Ours stop by themselves at two.
const TIMEOUT: u32 = 10;

/// How a handler reaches its executable.
pub enum Route<'a> {
    /// Through the launcher, which finds this platform's executable or builds it. Asked to start
    /// `scripts/hook` without a shell, Windows starts the `hook.exe` beside it.
    Launcher,
    /// Straight to the executables in a directory.
    Direct(&'a Path),
}

pub fn settings(agent: &Agent, route: &Route) -> Value {
    let mut events = json!({});
    for wire in registrations(agent) {
        let handler = handler(agent, route, &wire);
        let filtered = wire.filters.iter().map(|filter| {
            let mut handler = handler.clone();
            handler["if"] = json!(filter);
            handler
        });
        let handlers: Vec<Value> =
            if wire.filters.is_empty() { vec![handler] } else { filtered.collect() };
        let group = if wire.tools.is_empty() {
            json!({"hooks": handlers})
        } else {
            json!({"matcher": wire.tools.join("|"), "hooks": handlers})
        };
        match events[wire.event].as_array_mut() {
            Some(groups) => groups.push(group),
            None => events[wire.event] = json!([group]),
        }
    }
    json!({"hooks": events})
}

fn handler(agent: &Agent, route: &Route, wire: &Registration) -> Value {
    let root = agent.hooks.root_variable;
    let is_launcher = matches!(route, Route::Launcher);
    let starts_build = is_launcher && wire.event == "SessionStart";
    let (program, mut args) = match route {
        Route::Launcher => (format!("${{{root}}}/scripts/hook"), vec![wire.hook]),
        Route::Direct(dir) => {
            let name = format!("evolve-md-{}{}", wire.hook, std::env::consts::EXE_SUFFIX);
            (dir.join(name).to_string_lossy().into_owned(), Vec::new())
        }
    };
    if starts_build {
        args.push("--session-start");
    }
    let words = args.join(" ");
    match agent.hooks.handler {
        // A source install has no `hook.exe` yet, and on Windows only Git Bash can run the script
        // that builds it.
        Handler::Exec if starts_build => {
            let command = format!("\"{program}\" {words}");
            json!({"type": "command", "command": command, "shell": "bash", "timeout": TIMEOUT})
        }
        Handler::Exec => {
            json!({"type": "command", "command": program, "args": args, "timeout": TIMEOUT})
        }
        Handler::Shell => {
            let words = format!("{words} --{}", agent.id);
            let on_windows =
                if is_launcher { format!("$env:{root}/scripts/hook.exe") } else { program.clone() };
            json!({
                "type": "command",
                "command": format!("\"{program}\" {words}"),
                // PowerShell takes a quoted path for text, unless `&` calls it.
                "commandWindows": format!("& \"{on_windows}\" {words}"),
                "timeout": TIMEOUT,
            })
        }
    }
}
