//! The oracle for the name of a skill, a slash command, a subagent or an MCP server.
//!
//! Such a name may come from a plugin or from the user's own setup, so it is a fault only if the
//! project had it and lost it.

use serde_json::Value;

use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::{Claim, Extension};
use crate::markdown::frontmatter::Frontmatter;
use crate::project::Source;
use crate::project::agents::AGENTS;
use crate::project::agents::claude::skills::SKILL_FILE;
use crate::project::agents::claude::{listing, provided};
use crate::repo::{Change, Fate, Files, History, Known, Moves, Unknown, When};

const SERVERS: &str = ".mcp.json";
const SETTINGS: &str = ".claude/settings.json";

pub struct ExtensionOracle<'a> {
    pub history: &'a History<'a>,
    pub moves: &'a Moves,
    pub file: &'a Source,
    pub claim: &'a Claim,
    pub kind: Extension,
    pub name: &'a str,
}

/// The name that a file defines by its place: its skill's directory, or its own stem.
fn name_by_place(kind: Extension, path: &str) -> Option<&str> {
    let is_in = |folder| paths::parents(path).any(|dir| paths::name(dir) == folder);
    match kind {
        Extension::Skill if paths::name(path) == SKILL_FILE => {
            Some(paths::name(paths::parent(path)))
        }
        Extension::Skill if is_in("commands") => paths::name(path).strip_suffix(".md"),
        Extension::Subagent if is_in("agents") => paths::name(path).strip_suffix(".md"),
        _ => None,
    }
}

fn declared_name(files: &dyn Files, path: &str) -> Known<Option<String>> {
    let Some(text) = files.text(path)? else { return Ok(None) };
    let broken =
        |why| Unknown::Unreadable(path.to_owned(), format!("has broken frontmatter ({why})"));
    Ok(Frontmatter::read(&text).map_err(broken)?.string("name"))
}

fn json(files: &dyn Files, path: &str) -> Known<Value> {
    let Some(text) = files.text(path)? else { return Ok(Value::Null) };
    serde_json::from_str(&text)
        .map_err(|error| Unknown::Unreadable(path.to_owned(), format!("does not parse ({error})")))
}

impl ExtensionOracle<'_> {
    /// Without the `plugin:` or `folder:` before it.
    fn short_name(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or(self.name)
    }

    /// Where the project would define it.
    fn places(&self) -> Vec<String> {
        let (name, mut places) = (self.name, Vec::new());
        let plugin = self.file.role.plugin.as_deref();
        for base in [self.file.home(), ""] {
            let dirs = AGENTS.iter().map(|agent| paths::child(base, agent.extensions_dir));
            for dir in dirs.chain(plugin.map(str::to_owned)) {
                let within = |path: String| paths::child(&dir, &path);
                match self.kind {
                    Extension::Skill => places.extend([
                        within(format!("skills/{name}/{SKILL_FILE}")),
                        within(format!("commands/{}.md", name.replace(':', "/"))),
                    ]),
                    Extension::Subagent => places.push(within(format!("agents/{name}.md"))),
                    Extension::Server => places.push(paths::child(base, SERVERS)),
                }
            }
        }
        places.dedup();
        places
    }

    /// The file that defines it. One place that cannot be seen makes its absence unknown.
    fn definition(&self, files: &dyn Files) -> Known<Option<String>> {
        let mut absence = Ok(None);
        for path in self.places() {
            let defines = match self.kind {
                Extension::Skill => files.has(&path),
                // A subagent is called by the name in its frontmatter.
                Extension::Subagent => {
                    declared_name(files, &path).map(|name| name.as_deref() == Some(self.name))
                }
                Extension::Server => {
                    json(files, &path).map(|it| it["mcpServers"].get(self.name).is_some())
                }
            };
            match defines {
                Ok(true) => return Ok(Some(path)),
                Ok(false) => {}
                Err(why) => absence = Err(why),
            }
        }
        absence
    }

    /// Whether a file in some other place answers to the name: in a folder, a plugin or an alias.
    fn is_defined_elsewhere(&self, now: &dyn Files) -> Known<bool> {
        if self.kind == Extension::Server {
            for path in now.ending_with(SERVERS)? {
                let servers = json(now, &path)?;
                if servers.get("mcpServers").unwrap_or(&servers).get(self.name).is_some() {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let name = self.short_name();
        for kind in [Extension::Skill, Extension::Subagent] {
            for path in now.matching(&|path| name_by_place(kind, path).is_some())? {
                let declared = declared_name(now, &path).unwrap_or(None);
                let is_by_place = name_by_place(kind, &path) == Some(name)
                    && (kind == Extension::Skill || declared.is_none());
                if is_by_place || declared.as_deref() == Some(name) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// What it is called today, if it was only renamed.
    fn heir(&self, change: &Break, old: &str) -> Known<Option<String>> {
        if self.kind == Extension::Server {
            let [before, now] = [json(change.before, old)?, json(change.now, old)?]
                .map(|mut it| it["mcpServers"].take());
            let mut servers = now.as_object().into_iter().flatten();
            let same = servers
                .find(|(name, setup)| **setup == before[self.name] && before.get(name).is_none());
            return Ok(same.map(|(name, _)| name.clone()));
        }
        let new = match change.change() {
            _ if change.now.has(old)? => old.to_owned(),
            Some(step) => match self.moves.fate(self.history, old, false, step)? {
                Fate::Moved(new) => new,
                _ => return Ok(None),
            },
            None => return Ok(None),
        };
        if self.kind == Extension::Subagent {
            return declared_name(change.now, &new);
        }
        let in_commands =
            new.split_once("commands/").and_then(|(_, rest)| rest.strip_suffix(".md"));
        let loads = AGENTS
            .iter()
            .any(|agent| paths::parents(&new).any(|dir| paths::name(dir) == agent.extensions_dir));
        let name = in_commands
            .map(|rest| rest.replace('/', ":"))
            .or(name_by_place(self.kind, &new).map(str::to_owned));
        Ok(if loads || self.file.role.plugin.is_some() { name } else { None })
    }
}

impl Oracle for ExtensionOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let is_typed = self.file.doc.slice(&self.claim.span).starts_with('/');
        let is_built_in =
            if is_typed { listing::is_built_in_command } else { listing::is_built_in };
        if files.when() == When::Now && self.kind == Extension::Skill && is_built_in(self.name) {
            return Ok(Fit::Holds);
        }
        Ok(if self.definition(files)?.is_some() { Fit::Holds } else { Fit::Fails })
    }

    fn may_have_held(&self, _now: Fit) -> Known<bool> {
        Ok(match self.kind {
            Extension::Skill => self.last_loss(true)?.is_some(),
            Extension::Subagent | Extension::Server => {
                let tree = self.history.repo.tree();
                self.last_loss(true)?.is_some() || self.places().iter().any(|path| tree.has(path))
            }
        })
    }

    fn last_loss(&self, _is_dated: bool) -> Known<Option<Change>> {
        let (removals, places) = (self.history.removals()?, self.places());
        let losses = places.iter().flat_map(|path| removals.of(path));
        Ok(losses.min_by_key(|removal| removal.age).map(|removal| removal.change))
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let Some(old) = self.definition(change.before)? else { return Ok(None) };
        if self.is_defined_elsewhere(change.now)?
            || provided::by_user(self.history.repo, self.short_name())
        {
            return Ok(None);
        }
        let noun = match self.kind {
            Extension::Skill if paths::name(&old) == SKILL_FILE => "skill",
            Extension::Skill => "command",
            Extension::Subagent => "subagent",
            Extension::Server => "MCP server",
        };
        let (written, when) = (self.file.doc.slice(&self.claim.span), change.when);
        let subject = format!("the {noun} {}", quote(written));
        if let Some(new) = self.heir(change, &old)?.filter(|new| new != self.name) {
            let message = format!("{subject} was renamed to {} {when}", quote(&new));
            let is_plain = new.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
            let span = self.claim.span.end - self.name.len()..self.claim.span.end;
            let edit = is_plain.then(|| Edit::replace(span, new));
            let diagnostic = Diagnostic::new("missing-skill", message).shown_by(&old);
            return Ok(Some(Diagnostic { has_moved: true, edit, ..diagnostic }));
        }
        // A project that takes up a plugin often drops its own copy of what the plugin brings.
        let plugins = |files| json(files, SETTINGS).map(|mut it| it["enabledPlugins"].take());
        let has_new_plugin = matches!((plugins(change.before), plugins(change.now)), (Ok(old), Ok(new)) if new.is_object() && old != new);
        let message = format!("{subject} was removed {when}; remove or rewrite this");
        let diagnostic = Diagnostic::new("missing-skill", message).shown_by(&old);
        Ok(Some(
            diagnostic.doubted_if(has_new_plugin, "a plugin that was enabled since may have it"),
        ))
    }

    fn never_held(&self, _now: &dyn Files) -> Known<Option<Diagnostic>> {
        Ok(None)
    }
}
