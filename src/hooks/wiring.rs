//! Which hook runs on which event. Every hooks file is generated from this one table.

use std::path::Path;

use serde_json::{Value, json};

/// One hook on one event.
struct Wire {
    event: &'static str,
    /// Which tools; `None` for events that have none.
    tools: Option<&'static str>,
    hook: &'static str,
    /// Each becomes a handler of its own, because the client's `if` has no alternation.
    filters: &'static [&'static str],
}

const WIRES: &[Wire] = &[
    Wire { event: "SessionStart", tools: None, hook: "audit", filters: &[] },
    Wire { event: "PostCompact", tools: None, hook: "audit", filters: &[] },
    Wire { event: "InstructionsLoaded", tools: None, hook: "record-loads", filters: &[] },
    Wire {
        event: "PreToolUse",
        tools: Some("Write|Edit"),
        hook: "lint",
        filters: &["Write(**/*.md)", "Edit(**/*.md)"],
    },
    Wire { event: "PostToolUse", tools: Some("Bash"), hook: "audit", filters: RESTRUCTURING },
    Wire {
        event: "PostToolUseFailure",
        tools: Some("Bash"),
        hook: "audit",
        filters: RESTRUCTURING,
    },
    Wire {
        event: "PostToolUse",
        tools: Some("Write|Edit"),
        hook: "audit",
        filters: MANIFEST_EDITS,
    },
    Wire { event: "Stop", tools: None, hook: "audit", filters: &[] },
    // No filter can see a commit that a script or an alias makes.
    Wire { event: "PostToolUse", tools: Some("Bash"), hook: "capture", filters: &[] },
    Wire { event: "PostToolUseFailure", tools: Some("Bash"), hook: "capture", filters: &[] },
    Wire { event: "Stop", tools: None, hook: "capture", filters: &[] },
];

/// Commands that move, remove or commit. What these miss is found at Stop.
const RESTRUCTURING: &[&str] = &["Bash(*mv *)", "Bash(*rm *)", "Bash(*commit*)"];

const MANIFEST_EDITS: &[&str] = &[
    "Edit(**/package.json)",
    "Write(**/package.json)",
    "Edit(**/*.toml)",
    "Write(**/*.toml)",
    "Edit(**/*akefile)",
    "Write(**/*akefile)",
    "Edit(**/*ustfile)",
    "Write(**/*ustfile)",
    "Edit(**/go.mod)",
    "Edit(**/pom.xml)",
    "Edit(**/gradle.properties)",
];

/// Seconds after which the client gives up on a hook. Ours stop by themselves at two.
const TIMEOUT: u32 = 10;

/// How a handler reaches its executable.
pub enum Route<'a> {
    /// Through the launcher, which finds this platform's executable or builds it.
    Launcher,
    /// Straight to the executables in a directory.
    Direct(&'a Path),
}

pub fn settings(route: &Route) -> Value {
    let mut events = json!({});
    for wire in WIRES {
        let (command, args) = match route {
            Route::Launcher => {
                let start = (wire.event == "SessionStart").then_some("--session-start");
                (
                    "${CLAUDE_PLUGIN_ROOT}/scripts/hook".to_owned(),
                    [wire.hook].into_iter().chain(start).collect(),
                )
            }
            Route::Direct(dir) => {
                let name = format!("evolve-md-{}{}", wire.hook, std::env::consts::EXE_SUFFIX);
                (dir.join(name).to_string_lossy().into_owned(), Vec::new())
            }
        };
        let handler =
            json!({"type": "command", "command": command, "args": args, "timeout": TIMEOUT});
        let filtered = wire.filters.iter().map(|filter| {
            let mut handler = handler.clone();
            handler["if"] = json!(filter);
            handler
        });
        let handlers: Vec<Value> =
            if wire.filters.is_empty() { vec![handler] } else { filtered.collect() };
        add_group(&mut events, wire.event, wire.tools, handlers);
    }
    json!({"hooks": events})
}

/// Codex has no filters and no load events, and runs a handler through the shell.
pub fn codex_settings() -> Value {
    const SHELL: &str = "Bash|exec_command|shell_command";
    let wires = [
        ("SessionStart", None, "audit --session-start"),
        ("PostCompact", None, "audit"),
        ("PreToolUse", Some(format!("apply_patch|{SHELL}")), "lint"),
        ("PostToolUse", Some(format!("apply_patch|{SHELL}")), "audit"),
        ("PostToolUse", Some(SHELL.to_owned()), "capture"),
        ("Stop", None, "capture"),
    ];
    let mut events = json!({});
    for (event, tools, hook) in wires {
        let command = format!("\"${{PLUGIN_ROOT}}/scripts/hook\" {hook} --codex");
        let handler = json!({"type": "command", "command": command, "timeout": TIMEOUT});
        add_group(&mut events, event, tools.as_deref(), vec![handler]);
    }
    json!({"hooks": events})
}

fn add_group(events: &mut Value, event: &str, tools: Option<&str>, handlers: Vec<Value>) {
    let group = match tools {
        Some(tools) => json!({"matcher": tools, "hooks": handlers}),
        None => json!({"hooks": handlers}),
    };
    match events[event].as_array_mut() {
        Some(groups) => groups.push(group),
        None => events[event] = json!([group]),
    }
}
