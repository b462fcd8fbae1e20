//! Claude Code's auto memory: the index that it keeps for a project and loads at launch.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Project, Source};
use crate::base::text::{Span, covers};
use crate::markdown::Document;
use crate::project::agents::claude::{self, MEMORY_LINES, MEMORY_UNITS};

pub struct Memory {
    pub source: Rc<Source>,
    /// The part that loads. It runs to the end of the file unless a limit cuts it.
    pub loaded: Span,
}

pub fn find(project: &Project) -> Option<Memory> {
    let is_off = project.loader.settings.get(&["autoMemoryEnabled"]).is_some_and(|on| on == false);
    if project.agent().id != claude::AGENT.id || is_off || project.env().auto_memory_off {
        return None;
    }
    let source = project.loader.source(&directory(project)?.join("MEMORY.md"))?;
    if source.is_blank() {
        return None;
    }
    let end = cut(&source.doc).unwrap_or(source.doc.text().len());
    Some(Memory { source, loaded: 0..end })
}

fn directory(project: &Project) -> Option<PathBuf> {
    let (repo, settings) = (project.repo(), &project.loader.settings);
    let chosen = settings.get(&["autoMemoryDirectory"]).and_then(|dir| dir.as_str());
    if let Some(dir) = chosen.filter(|dir| dir.starts_with("~/") || Path::new(dir).is_absolute()) {
        return Some(repo.located(dir));
    }
    // All the worktrees and subdirectories of a repository share one memory.
    let layout = &repo.layout;
    let own = if layout.git_dir.is_some() { &layout.root } else { &layout.start };
    let owner = layout.main_checkout().unwrap_or(own).to_string_lossy();
    let name: String = (owner.encode_utf16())
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).unwrap_or(b'-'))
        .map(char::from)
        .collect();
    Some(repo.env.config_dir.as_ref()?.join("projects").join(name).join("memory"))
}

/// Where the client stops. It strips and trims the text first, and keeps whole lines if it can.
fn cut(doc: &Document) -> Option<usize> {
    let is_shown = |(at, _): &(usize, char)| !covers(&doc.outline.hidden, *at);
    let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
    let shown = || doc.text().char_indices().filter(is_shown);
    let (last, _) = shown().rfind(|(_, c)| !is_space(*c))?;
    let (mut lines, mut units, mut line_start) = (0, 0, None);
    for (at, c) in shown().skip_while(|(_, c)| is_space(*c)).take_while(|(at, _)| *at <= last) {
        if c == '\n' {
            lines += 1;
            line_start = Some(at + 1);
        }
        units += c.len_utf16();
        if lines == MEMORY_LINES || units > MEMORY_UNITS {
            return Some(line_start.unwrap_or(at));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_lost_line(text: &str) -> Option<usize> {
        let doc = Document::parse(text);
        cut(&doc).map(|at| doc.line_number(at))
    }

    #[test]
    fn only_what_the_model_would_see_counts() {
        let full = "- note\n".repeat(200);
        assert_eq!(first_lost_line(&format!("\n\n{full}\n\n")), None);
        assert_eq!(first_lost_line(&format!("{full}- more\n")), Some(201));
        assert_eq!(first_lost_line(&format!("---\na: b\n---\n{full}- more\n")), Some(204));
    }

    #[test]
    fn size_is_in_characters() {
        assert_eq!(first_lost_line(&("é".repeat(199) + "\n").repeat(125)), None);
        assert_eq!(first_lost_line(&("é".repeat(199) + "\n").repeat(126)), Some(126));
        assert_eq!(cut(&Document::parse("x".repeat(30_000))), Some(25_000));
    }
}
