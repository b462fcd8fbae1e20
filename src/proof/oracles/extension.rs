//! The oracle for the name of a skill, a slash command, a subagent or an MCP server.
//!
//! Such a name may come from a plugin or from the user's own setup, so it is a fault only if the
//! project had it and lost it.

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::Extension;
use crate::project::agents::AGENTS;
use crate::project::agents::claude::skills::SKILL_FILE;
use crate::project::agents::claude::{listing, provided};
use crate::proof::probe::{DefinitionProbe, declared_name};
use crate::repo::ecosystems::formats::json_file;
use crate::repo::{Fate, Files, Known};

const SERVERS: &str = ".mcp.json";
const SETTINGS: &str = ".claude/settings.json";

pub struct ExtensionOracle<'a> {
    pub site: Site<'a>,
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

impl ExtensionOracle<'_> {
    /// Without the `plugin:` or `folder:` before it.
    fn short_name(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or(self.name)
    }

    /// With the files in which the project would define it.
    fn probe(&self) -> DefinitionProbe {
        let (name, mut places) = (self.name, Vec::new());
        let plugin = self.site.file.role.plugin.as_deref();
        for base in [self.site.file.home(), ""] {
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
        DefinitionProbe { kind: self.kind, name: name.to_owned(), paths: places }
    }

    /// Whether a file in some other place has the name: in a folder, a plugin or an alias.
    fn is_defined_elsewhere(&self, now: &dyn Files) -> Known<bool> {
        if self.kind == Extension::Server {
            for path in now.ending_with(SERVERS)? {
                let servers = json_file(now, &path)?;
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
    fn new_name(&self, change: &Break, old: &str) -> Known<Option<String>> {
        if self.kind == Extension::Server {
            let [before, now] = [json_file(change.before, old)?, json_file(self.site.now, old)?]
                .map(|mut it| it["mcpServers"].take());
            let mut servers = now.as_object().into_iter().flatten();
            let same = servers
                .find(|(name, setup)| **setup == before[self.name] && before.get(name).is_none());
            return Ok(same.map(|(name, _)| name.clone()));
        }
        let new = if self.site.now.has(old)? {
            old.to_owned()
        } else if let Fate::Moved(new) = change.fate(old, false)? {
            new
        } else {
            return Ok(None);
        };
        if self.kind == Extension::Subagent {
            return declared_name(self.site.now, &new);
        }
        let in_commands =
            new.split_once("commands/").and_then(|(_, rest)| rest.strip_suffix(".md"));
        let loads = AGENTS
            .iter()
            .any(|agent| paths::parents(&new).any(|dir| paths::name(dir) == agent.extensions_dir));
        let name = in_commands
            .map(|rest| rest.replace('/', ":"))
            .or(name_by_place(self.kind, &new).map(str::to_owned));
        Ok(if loads || self.site.file.role.plugin.is_some() { name } else { None })
    }
}

impl Oracle for ExtensionOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let is_typed = self.site.written().starts_with('/');
        let is_built_in =
            if is_typed { listing::is_built_in_command } else { listing::is_built_in };
        if self.kind == Extension::Skill && is_built_in(self.name) {
            return Ok(Resolution::Holds);
        }
        self.site.test(Probe::Definition(self.probe()))
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let Some(change) = change.filter(|change| !change.precedes_text) else { return Ok(None) };
        let Some(old) = self.probe().find(change.before)?.map(str::to_owned) else {
            return Ok(None);
        };
        if self.is_defined_elsewhere(self.site.now)?
            || provided::by_user(self.site.repo, self.short_name())
        {
            return Ok(None);
        }
        let noun = match self.kind {
            Extension::Skill if paths::name(&old) == SKILL_FILE => "skill",
            Extension::Skill => "command",
            Extension::Subagent => "subagent",
            Extension::Server => "MCP server",
        };
        let (written, when) = (self.site.written(), &change.when);
        let subject = format!("the {noun} {}", quote(written));
        if let Some(new) = self.new_name(change, &old)?.filter(|new| new != self.name) {
            let message = format!("{subject} was renamed to {} {when}", quote(&new));
            let is_plain = new.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
            let span = self.site.claim.span.end - self.name.len()..self.site.claim.span.end;
            let edit = is_plain.then(|| Edit::replace(span, new));
            let diagnostic = Diagnostic::new("missing-skill", message).shown_by(&old);
            return Ok(Some(Diagnostic { has_moved: true, edit, ..diagnostic }));
        }
        // A project that takes up a plugin often drops its own copy of what the plugin brings.
        let plugins = |files| json_file(files, SETTINGS).map(|mut it| it["enabledPlugins"].take());
        let has_new_plugin = match (plugins(change.before), plugins(self.site.now)) {
            (Ok(old), Ok(new)) => new.is_object() && old != new,
            _ => false,
        };
        let message = format!("{subject} was removed {when}; remove or rewrite this");
        let diagnostic = Diagnostic::new("missing-skill", message).shown_by(&old);
        Ok(Some(
            diagnostic.doubted_if(has_new_plugin, "a plugin that was enabled since may have it"),
        ))
    }
}
