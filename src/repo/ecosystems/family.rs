//! The description of one family of tools.

use super::pins::PinFile;
use super::runner::Runner;
use crate::markdown::Document;
use crate::markdown::claims::Claim;
use crate::markdown::claims::shell::Command;

pub struct Family {
    /// A line that starts with one of these is a command, and is given to `read`.
    pub programs: &'static [&'static str],
    /// Programs whose first argument is a script.
    pub interpreters: &'static [&'static str],
    /// Programs that fetch packages or images by name.
    pub installers: &'static [&'static str],
    /// Words that stand before the real program.
    pub wrappers: &'static [&'static [&'static str]],
    /// The tasks that a command needs. A command with an unknown flag makes no claim.
    pub read: fn(&Document, &Command) -> Vec<Claim>,
    pub runners: &'static [Runner],
    pub pin_files: &'static [PinFile],
    /// What people call a thing and what its manifest does, both in lower-case letters.
    pub aliases: &'static [(&'static str, &'static str)],
    /// Globs for the names of its manifests. An edit to one starts an audit.
    pub watched: &'static [&'static str],
}

impl Family {
    pub const EMPTY: Self = Self {
        programs: &[],
        interpreters: &[],
        installers: &[],
        wrappers: &[],
        read: |_, _| Vec::new(),
        runners: &[],
        pin_files: &[],
        aliases: &[],
        watched: &[],
    };

    /// The tasks of one plain command, as `runner:name`, then `@dir`, `#package` and `?` if the
    /// name may also be an executable.
    #[cfg(test)]
    pub fn tasks_of(&self, line: &str) -> String {
        let doc = Document::parse(line);
        let words: Vec<&str> = doc.text().split_whitespace().collect();
        let command =
            Command { program: words[0], arguments: &words[1..], dir: "", is_placed: false };
        let show = |claim: Claim| {
            let crate::markdown::claims::ClaimKind::Task(task) = claim.kind else {
                panic!("{claim:?}")
            };
            let dir = if task.is_placed { format!("@{}", task.dir) } else { String::new() };
            let package = task.package.map(|name| format!("#{name}")).unwrap_or_default();
            let doubt = if task.is_explicit { "" } else { "?" };
            format!("{}:{}{dir}{package}{doubt}", task.runner, task.name)
        };
        (self.read)(&doc, &command).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }
}
