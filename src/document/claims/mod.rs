//! What a document says about the repository, and how firmly it says it.

mod cues;
mod diagram;
mod paths;
mod shell;
mod stance;
mod symbols;
mod tasks;
mod versions;

pub use paths::{Origin, PathClaim, has_placeholder};
pub use stance::{Stance, Stances};
pub use symbols::SymbolClaim;
pub use tasks::{Runner, TaskClaim};
pub use versions::{SequenceClaim, VersionClaim};

use super::{Document, Fence};
use crate::text::Span;
use shell::Shell;

const SHELLS: &[&str] =
    &["bash", "sh", "shell", "zsh", "console", "fish", "shell-session", "powershell", "pwsh"];
const PLAIN: &[&str] = &["", "text", "txt", "plain", "plaintext", "tree"];

#[derive(Debug, Default)]
pub struct Claims {
    pub paths: Vec<PathClaim>,
    pub tasks: Vec<TaskClaim>,
    pub symbols: Vec<SymbolClaim>,
    pub versions: Vec<VersionClaim>,
    pub sequences: Vec<SequenceClaim>,
}

impl Claims {
    pub(super) fn read(doc: &Document) -> Self {
        let mut claims = Self::default();
        doc.outline.code.iter().for_each(|span| claims.code_span(doc, span));
        doc.outline.fences.iter().for_each(|fence| claims.fence(doc, fence));
        claims.paths.extend(doc.outline.links.iter().filter_map(|link| PathClaim::link(doc, link)));
        let words = doc.outline.prose.iter().flat_map(|run| paths::words(doc.slice(run)));
        let words = words.filter(|word| !paths::is_either_or(doc, word));
        claims.paths.extend(words.filter_map(|word| PathClaim::read(doc, word, Origin::Prose)));
        claims.versions = versions::find(doc);

        let stances = Stances::new(doc);
        let holds = |span: &Span, own: &mut Stance| {
            *own = stances.at(span).min(*own);
            *own != Stance::Silent
        };
        claims.paths.retain_mut(|claim| holds(&claim.span, &mut claim.stance));
        claims.tasks.retain_mut(|claim| holds(&claim.span, &mut claim.stance));
        claims.symbols.retain_mut(|claim| holds(&claim.span, &mut claim.stance));
        claims.versions.retain_mut(|claim| holds(&claim.span, &mut claim.stance));
        claims.sequences.retain(|claim| holds(&claim.span, &mut Stance::Asserts));
        claims
    }

    fn code_span(&mut self, doc: &Document, span: &Span) {
        let code = doc.slice(span);
        if shell::is_command(code) {
            return Shell::new(doc, self).read(code);
        }
        self.paths.extend(PathClaim::read(doc, code, Origin::Code));
        self.symbols.extend(SymbolClaim::read(doc, code));
        self.sequences.extend(SequenceClaim::read(doc, span));
    }

    fn fence(&mut self, doc: &Document, fence: &Fence) {
        let (body, language) = (doc.slice(&fence.body), fence.language.as_str());
        let is_shell = SHELLS.contains(&language);
        if !is_shell && !PLAIN.contains(&language) {
            return;
        }
        if diagram::is_diagram(body) {
            self.paths.extend(diagram::read(doc, body));
        } else if is_shell || body.lines().any(shell::is_command) {
            Shell::new(doc, self).read(body);
        }
    }
}
