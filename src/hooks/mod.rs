//! Runs a hook. Whatever happens, it exits 0 and prints at most one reply.

pub mod audit;
pub mod capture;
mod debug_log;
pub mod doctor;
pub mod lint;
mod payload;
pub mod record_loads;
mod reply;
pub mod session;
pub mod wiring;

use std::io::{Read, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use payload::Payload;
pub use reply::Reply;

use crate::base::env::{Deadline, Env};
use crate::base::store::{PAYLOAD_LIMIT, parse_json};
use crate::hooks::session::briefing::CUT_SHORT;
use crate::project::agents::AGENT_IDS;

/// Work stops here, which leaves time to save progress and reply within two seconds.
const TIME_BUDGET: Duration = Duration::from_millis(1600);
/// The process ends here, even inside a call that never looks at the deadline. Every write is
/// atomic, so that loses nothing but the result.
const TIME_LIMIT: Duration = Duration::from_millis(2200);
/// Held by whichever thread gives the hook's one reply.
static REPLYING: Mutex<()> = Mutex::new(());

/// Runs a hook on the payload from stdin.
pub fn serve(hook: fn(&Env, &Payload) -> Option<Reply>) {
    if std::env::args_os().any(|argument| argument == "--version") {
        let _ = writeln!(std::io::stdout(), env!("CARGO_PKG_VERSION"));
        return;
    }
    // The message could quote a file, so only the place is recorded.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map_or(("?", 0), |place| (place.file(), place.line()));
        log::error!("{}:{}: panic", place.0, place.1);
        std::process::exit(0);
    }));
    let Ok(mut env) = Env::from_process() else { return };
    env.deadline = Deadline::after(TIME_BUDGET, Instant::now());
    let is_named = |id| std::env::args_os().any(|argument| argument == *format!("--{id}"));
    if let Some(id) = AGENT_IDS.into_iter().find(|id| is_named(*id)) {
        env.agent = Some(id.to_owned());
        // Only Claude Code sets it, and another agent may have been started from there.
        env.project_dir = None;
    }
    debug_log::start(&env);
    let Some(payload) = read_payload() else { return };
    let event = payload.event.clone();
    let watchdog = std::thread::Builder::new().stack_size(1 << 17).spawn(move || {
        std::thread::sleep(TIME_LIMIT);
        log::warn!("stopped at the time limit");
        let reply = (event == "SessionStart").then(|| Reply::Context(CUT_SHORT.to_owned()));
        finish(reply, &event)
    });
    if let Err(error) = watchdog {
        log::warn!("watchdog: {:?}", error.kind());
    }
    finish(hook(&env, &payload), &payload.event)
}

fn finish(reply: Option<Reply>, event: &str) -> ! {
    let _only_one = REPLYING.lock();
    if let Some(reply) = reply {
        let _ = writeln!(std::io::stdout(), "{}", reply.render(event));
    }
    std::process::exit(0)
}

fn read_payload() -> Option<Payload> {
    let (mut stdin, mut bytes) = (std::io::stdin().lock(), Vec::with_capacity(1 << 15));
    let read = (&mut stdin).take(PAYLOAD_LIMIT + 1).read_to_end(&mut bytes);
    read.inspect_err(|error| log::warn!("stdin: {:?}", error.kind())).ok()?;
    if bytes.len() as u64 > PAYLOAD_LIMIT {
        log::warn!("stdin: larger than 32 MiB");
        // A closed pipe would show as a hook error in the client.
        let _ = std::io::copy(&mut stdin.take(8 * PAYLOAD_LIMIT), &mut std::io::sink());
        return None;
    }
    let parsed = parse_json::<Payload>(&bytes);
    let payload = parsed
        .inspect_err(|error| log::warn!("stdin:{}: {:?} error", error.line(), error.classify()))
        .ok();
    payload.filter(|payload| !payload.event.is_empty() || !payload.tool_name.is_empty())
}
