//! Whether a project keeps a log, decided without git or globs, so that the hook which records
//! loads does not link them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::env::Env;
use crate::base::store::{INSTRUCTION_LIMIT, read_bounded};
use crate::markdown::{Document, imports};
use crate::project::agents::{InstructionLocation, claude};
use crate::repo::Layout;

// Separate constants, since using `AGENT` at run time would link all of its functions.
const PLACES: &[InstructionLocation] = claude::AGENT.places;
const FALLBACKS: &[&str] = claude::AGENT.fallbacks;

/// Looks in the shared files from the start up to the root, in `loaded`, and in what those import.
pub fn keeps_a_log(env: &Env, layout: &Layout, loaded: &[String]) -> bool {
    let shared = PLACES.iter().filter_map(|place| match place {
        InstructionLocation::Shared(name) => Some(name),
        InstructionLocation::Local(_) | InstructionLocation::Rules(_) => None,
    });
    let names = shared.chain(FALLBACKS);
    let dirs = layout.start.ancestors().take_while(|dir| dir.starts_with(&layout.root));
    let mut files: Vec<PathBuf> =
        dirs.flat_map(|dir| names.clone().map(|name| dir.join(name))).collect();
    let is_local = |path: &&Path| {
        PLACES
            .iter()
            .any(|it| matches!(it, InstructionLocation::Local(name) if path.ends_with(name)))
    };
    let named = loaded.iter().map(Path::new).filter(|path| !is_local(path));
    files.extend(named.chain(env.instructions_file.as_deref()).map(|path| layout.start.join(path)));

    let mut seen = HashSet::new();
    for _ in 0..=claude::IMPORTS.hops {
        for path in std::mem::take(&mut files) {
            let Ok(real) = crate::base::env::canonical(&path) else { continue };
            if !real.starts_with(&layout.root) || !seen.insert(real.clone()) {
                continue;
            }
            let Ok(bytes) = read_bounded(&real, INSTRUCTION_LIMIT) else { continue };
            let doc = Document::parse(String::from_utf8_lossy(&bytes));
            if doc.log().is_some() {
                return true;
            }
            for import in imports::find(&doc) {
                let bare = import.path.trim_end_matches(imports::FORGIVEN_PUNCTUATION);
                files.extend(real.parent().map(|dir| dir.join(bare)));
            }
        }
    }
    false
}
