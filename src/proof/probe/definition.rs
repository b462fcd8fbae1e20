//! Whether one of some files defines a skill, a subagent or an MCP server.

use crate::markdown::claims::Extension;
use crate::markdown::frontmatter::Frontmatter;
use crate::repo::ecosystems::formats::json_file;
use crate::repo::{Files, Known, Unknown};

#[derive(Clone, Debug, Hash)]
pub struct DefinitionProbe {
    pub kind: Extension,
    pub name: String,
    pub paths: Vec<String>,
}

impl DefinitionProbe {
    /// The file that defines it. If none does, one that cannot be read is an error.
    pub fn find(&self, files: &dyn Files) -> Known<Option<&str>> {
        let mut absence = Ok(None);
        for path in &self.paths {
            match self.is_in(files, path) {
                Ok(true) => return Ok(Some(path)),
                Ok(false) => {}
                Err(why) => absence = Err(why),
            }
        }
        absence
    }

    fn is_in(&self, files: &dyn Files, path: &str) -> Known<bool> {
        match self.kind {
            Extension::Skill => files.has(path),
            // A subagent is called by the name in its frontmatter.
            Extension::Subagent => Ok(declared_name(files, path)?.as_ref() == Some(&self.name)),
            Extension::Server => {
                Ok(json_file(files, path)?["mcpServers"].get(&self.name).is_some())
            }
        }
    }
}

/// The `name` in a file's frontmatter.
pub fn declared_name(files: &dyn Files, path: &str) -> Known<Option<String>> {
    let Some(text) = files.text(path)? else { return Ok(None) };
    let broken =
        |why| Unknown::Unreadable(path.to_owned(), format!("has broken frontmatter ({why})"));
    Ok(Frontmatter::read(&text).map_err(broken)?.string("name"))
}
