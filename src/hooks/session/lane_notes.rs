//! Shows a lane's pending notes to its sessions, since the spool does not load.

use crate::base::text::{clip, quote};
use crate::log::fold::Pending;
use crate::project::Project;

/// Characters for all the notes, and for one. The rest of the context is for findings.
const LIMIT: usize = 800;
const NOTE_LIMIT: usize = 350;

/// The newest notes that fit, quoted.
pub fn text(project: &Project) -> Option<String> {
    let file = project.loader.source(&project.lane_spool()?)?;
    let mut notes = Pending::all_in(&file);
    notes.retain(|note| note.entry().is_some_and(|entry| !entry.is_struck));
    let (mut quotes, mut shown) = (String::new(), 0);
    for note in notes.iter().rev() {
        let text = note.text();
        let words = text.split_once(' ').map_or(&*text, |(_bullet, words)| words);
        let line = format!("\n  `{}`", clip(words, NOTE_LIMIT).replace('`', "'"));
        if quotes.chars().count() + line.chars().count() > LIMIT {
            break;
        }
        quotes += &line;
        shown += 1;
    }
    if shown < notes.len() {
        quotes += &format!("\n  … and {} more in that file.", notes.len() - shown);
    }
    (shown > 0).then(|| {
        format!(
            "evolving-claude-md: earlier work on this branch left these notes in {}, newest first. They are not in the log yet.{quotes}",
            quote(&file.name)
        )
    })
}
