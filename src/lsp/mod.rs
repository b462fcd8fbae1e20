//! The editor's front door: a language server that checks unsaved text.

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
use actions::Abilities;
use workspace::Workspace;

/// How often the disk is looked at. Few editors report changes to files that they do not have open.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// In a large project the looks are spread out, to take one part in so many of the time.
const LOOK_SHARE: u32 = 50;

struct Server {
    workspace: Workspace,
    abilities: Abilities,
    next_look: Instant,
    is_shut_down: bool,
}

/// Serves until the editor leaves. Returns whether it asked for a shutdown first.
pub fn serve(env: &Env) -> Result<bool> {
    let inbox = read_in_background();
    let mut server = Server {
        workspace: Workspace::new(env),
        abilities: Abilities::default(),
        next_look: Instant::now() + LOOK_EVERY,
        is_shut_down: false,
    };
    loop {
        let first =
            match inbox.recv_timeout(server.next_look.saturating_duration_since(Instant::now())) {
                Ok(message) => Some(message),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return Ok(server.is_shut_down),
            };
        // All that was typed during the last check is checked once.
        for message in first.into_iter().chain(inbox.try_iter()) {
            match message {
                Ok(Message::Notification(note)) if note.method == "exit" => {
                    return Ok(server.is_shut_down);
                }
                Ok(Message::Notification(note)) => server.note(&note),
                Ok(Message::Request(request)) => server.answer(request)?,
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
            let is_lost = read.as_ref().is_err_and(|error| error.kind() != ErrorKind::InvalidData);
            if is_lost || sender.send(read).is_err() {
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

impl Server {
    fn note(&mut self, note: &Notification) {
        let document = &note.params["textDocument"];
        let (uri, version) = (document["uri"].as_str().unwrap_or_default(), &document["version"]);
        let last_change = note.params["contentChanges"].as_array().and_then(|all| all.last());
        match (note.method.as_str(), last_change.unwrap_or(document)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.workspace.edit(uri, version.as_i64(), text);
            }
            ("textDocument/didClose", _) => self.workspace.close(uri),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {
                self.next_look = Instant::now();
            }
            _ => {}
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let result = match method.as_str() {
            "initialize" => {
                self.abilities = Abilities::of(&params["capabilities"]);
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
                json!(
                    buffer
                        .map(|it| actions::offered(it, &params, self.abilities))
                        .unwrap_or_default()
                )
            }
            _ => {
                let code = ErrorCode::MethodNotFound as i32;
                return send(Response::new_err(
                    id,
                    code,
                    format!("evolve-md has no method {method}"),
                ));
            }
        };
        send(Response::new_ok(id, result))
    }

    fn publish(&mut self) -> Result<()> {
        let began = Instant::now();
        if began >= self.next_look {
            self.workspace.forget_what_changed();
            self.next_look = Instant::now() + LOOK_EVERY.max(began.elapsed() * LOOK_SHARE);
        }
        while let Some(diagnostics) = self.workspace.next_diagnostics() {
            notify("textDocument/publishDiagnostics", diagnostics)?;
        }
        Ok(())
    }
}
