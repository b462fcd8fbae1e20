//! A tool call that has just ended: what it named, and how it went.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Session, transcript};
use crate::base::paths;
use crate::project::agents::{self, ToolAction};
use crate::repo::expand_braces;

/// Words of a command that are looked for on the disk.
const WORD_LIMIT: usize = 300;
const DIR_LIMIT: usize = 4;

pub struct Call<'a> {
    pub action: ToolAction<'a>,
    /// Every project path that the call may name, relative to the root. They need not exist.
    pub paths: Vec<String>,
    id: &'a str,
    pub input: &'a Value,
    pub response: &'a Value,
    error: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallStatus {
    Succeeded,
    Failed,
    /// It was stopped, or is still running.
    Unknown,
}

impl<'a> Call<'a> {
    /// `error` is the client's text, if it says that the call failed.
    pub fn new(
        session: &Session,
        id: &'a str,
        input: &'a Value,
        response: &'a Value,
        error: Option<&'a str>,
    ) -> Self {
        let (env, cwd) = (session.env, &session.working_dir);
        let action = agents::action(env, cwd, input);
        let named: Vec<PathBuf> = match &action {
            ToolAction::Edit(paths) => paths.clone(),
            ToolAction::Read(path) => vec![path.clone()],
            ToolAction::Command(command) => named_in(session, command),
            ToolAction::Call(_) | ToolAction::Other => Vec::new(),
        };
        let inside = named.iter().filter_map(|path| paths::inside(&session.layout().root, path));
        let is_own = |path: &String| !path.is_empty() && path.split('/').all(|part| part != ".git");
        let paths: BTreeSet<String> = inside.filter(is_own).collect();
        Self { action, paths: paths.into_iter().collect(), id, input, response, error }
    }

    /// Empty unless it is a command, and the client has not said that it failed.
    pub fn successful_command(&self) -> &str {
        match self.action {
            ToolAction::Command(command) if self.error.is_none() => command,
            _ => "",
        }
    }

    /// What the tool printed, where the client gives that as one text.
    pub fn output(&self) -> &str {
        self.error.or(self.response.as_str()).unwrap_or("")
    }

    pub fn outcome(&self, session: &Session) -> CallStatus {
        if !matches!(self.action, ToolAction::Command(_)) {
            return if self.error.is_some() { CallStatus::Failed } else { CallStatus::Succeeded };
        }
        let status = if let Some(error) = self.error {
            let code = error.strip_prefix("Exit code ").and_then(|it| it.split_whitespace().next());
            code.and_then(|code| code.parse().ok())
        } else if agents::current(session.env).hooks.events.contains(&"PostToolUseFailure") {
            let is_unfinished = self.input["run_in_background"] == true
                || self.response["backgroundTaskId"].is_string()
                || self.response["interrupted"] == true;
            (!is_unfinished).then_some(0)
        } else {
            session.transcript.and_then(|path| transcript::exit_code(path, self.id))
        };
        match status {
            Some(0) => CallStatus::Succeeded,
            // 124 is a timeout, and from 128 up a signal.
            Some(1..=123 | 126 | 127 | 254 | 255) => CallStatus::Failed,
            _ => CallStatus::Unknown,
        }
    }
}

/// No shell parser is used, so that a path in an inline script is found too.
fn named_in(session: &Session, command: &str) -> Vec<PathBuf> {
    let is_break = |c: char| c.is_whitespace() || "\"'`;&|<>()=,".contains(c);
    let bare: Vec<&str> =
        command.split(is_break).filter(|it| !it.is_empty()).take(WORD_LIMIT).collect();
    // A quoted name may hold spaces and brackets.
    let quoted = shlex::Shlex::new(command).take(WORD_LIMIT).filter(|it| it.contains(is_break));
    let mut words: BTreeSet<String> =
        bare.iter().map(|it| (*it).to_owned()).chain(quoted).collect();
    // As in `git mv src/{old,new}.rs`.
    let braced = command.split_whitespace().take(WORD_LIMIT).filter(|it| it.contains('{'));
    words.extend(braced.flat_map(expand_braces).take(WORD_LIMIT));

    let cwd = &session.working_dir;
    let mut dirs = vec![cwd.clone()];
    let entered = bare.windows(2).filter(|it| matches!(it[0], "cd" | "pushd" | "-C"));
    dirs.extend(entered.take(DIR_LIMIT).map(|it| directory(session, cwd, it[1])));
    dirs.dedup();
    let mut found = Vec::new();
    for word in words.iter().filter(|word| !word.starts_with('-') && !word.contains('\n')) {
        if Path::new(word).is_absolute() {
            found.push(session.env.locate(Path::new(word)));
        } else {
            found.extend(dirs.iter().map(|dir| paths::normalize(&dir.join(word))));
        }
    }
    found
}

/// Where `cd` led. The client's working directory may have followed it already.
pub fn directory(session: &Session, from: &Path, to: &str) -> PathBuf {
    let joined = session.env.locate(&from.join(to));
    if !joined.is_dir() && from.ends_with(paths::normalize(Path::new(to))) {
        from.to_owned()
    } else {
        joined
    }
}
