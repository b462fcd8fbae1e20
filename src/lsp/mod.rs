//! A language server that checks the editor's unsaved text.

mod actions;
mod buffer;
mod uri;
mod workspace;

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::base::env::Env;
use actions::EditSupport;
use workspace::Workspace;

/// How often to poll the disk. Few editors report changes to files that they do not have open.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// In a large project, wait this many times as long as the last poll took.
const POLL_BACKOFF: u32 = 50;

struct LanguageServer {
    workspace: Workspace,
    support: EditSupport,
    next_poll: Instant,
    is_shut_down: bool,
}

/// Serves until the editor exits. Returns whether it asked for a shutdown first.
pub fn serve(env: &Env) -> Result<bool> {
    let inbox = read_in_background();
    let mut server = LanguageServer {
        workspace: Workspace::new(env),
        support: EditSupport::default(),
        next_poll: Instant::now() + POLL_INTERVAL,
        is_shut_down: false,
    };
    loop {
        let timeout = server.next_poll.saturating_duration_since(Instant::now());
        let first = match inbox.recv_timeout(timeout) {
            Ok(message) => Some(message),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return Ok(server.is_shut_down),
        };
        // Drain the queue first, so that all the edits made during the last check cost one check.
        for message in first.into_iter().chain(inbox.try_iter()) {
            match message {
                Ok(Message::Notification(note)) if note.method == "exit" => {
                    return Ok(server.is_shut_down);
                }
                Ok(Message::Notification(note)) => server.on_notification(&note),
                Ok(Message::Request(request)) => server.on_request(request)?,
                Ok(Message::Response(_)) => {}
                Err(_) => {
                    let message = "evolve-md skipped a message that is not JSON in UTF-8; if a file has another encoding, save it as UTF-8";
                    notify("window/showMessage", json!({"type": 2, "message": message}))?;
                }
            }
        }
        server.publish()?;
    }
}

/// A message that cannot be decoded arrives as an error, and the next one is read as usual.
fn read_in_background() -> Receiver<io::Result<Message>> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(read) = Message::read(&mut stdin).transpose() {
            let is_closed =
                read.as_ref().is_err_and(|error| error.kind() != ErrorKind::InvalidData);
            if is_closed || sender.send(read).is_err() {
                break;
            }
        }
    });
    inbox
}

fn send(message: impl Into<Message>) -> Result<()> {
    message.into().write(&mut io::stdout().lock()).context("cannot write to the editor")
}

fn notify(method: &str, params: Value) -> Result<()> {
    send(Notification::new(method.to_owned(), params))
}

impl LanguageServer {
    fn on_notification(&mut self, note: &Notification) {
        let document = &note.params["textDocument"];
        let (uri, version) = (document["uri"].as_str().unwrap_or_default(), &document["version"]);
        let last_change = note.params["contentChanges"].as_array().and_then(|all| all.last());
        match (note.method.as_str(), last_change.unwrap_or(document)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.workspace.edit(uri, version.as_i64(), text);
            }
            ("textDocument/didClose", _) => self.workspace.close(uri),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {
                self.next_poll = Instant::now();
            }
            _ => {}
        }
    }

    fn on_request(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let result = match method.as_str() {
            "initialize" => {
                self.support = EditSupport::of(&params["capabilities"]);
                json!({
                    "serverInfo": {"name": "evolve-md", "version": env!("CARGO_PKG_VERSION")},
                    "capabilities": {
                        // Each change brings the whole text.
                        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
                        "codeActionProvider": {"codeActionKinds": actions::KINDS},
                    },
                })
            }
            "shutdown" => {
                self.is_shut_down = true;
                Value::Null
            }
            "textDocument/codeAction" => {
                // An edit must fit the text as it is now.
                self.publish()?;
                let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
                let buffer = self.workspace.buffer(uri);
                let actions = buffer.map(|it| actions::code_actions(it, &params, self.support));
                json!(actions.unwrap_or_default())
            }
            _ => {
                let message = format!("evolve-md has no method {method}");
                return send(Response::new_err(id, ErrorCode::MethodNotFound as i32, message));
            }
        };
        send(Response::new_ok(id, result))
    }

    fn publish(&mut self) -> Result<()> {
        let began = Instant::now();
        if began >= self.next_poll {
            self.workspace.drop_changed_projects();
            self.next_poll = Instant::now() + POLL_INTERVAL.max(began.elapsed() * POLL_BACKOFF);
        }
        while let Some(diagnostics) = self.workspace.next_diagnostics() {
            notify("textDocument/publishDiagnostics", diagnostics)?;
        }
        Ok(())
    }
}
