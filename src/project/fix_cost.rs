//! What a finding's edit would bring into the launch.

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::{IMPORT_HOPS, Project, Source};
use crate::base::finding::{Action, Finding, apply_edits};
use crate::markdown::{Document, imports};

/// The files that do not load at launch, and would once the fix or the suggestion is taken.
pub fn newly_loaded(project: &Project, finding: &Finding) -> Vec<Rc<Source>> {
    let (launch, loader) = (project.launch(), &project.loader);
    let fix = finding.fix.as_ref().or(finding.suggestion.as_ref());
    let file = launch.iter().find(|it| it.source.name == finding.file && it.hops < IMPORT_HOPS);
    let (Some(Action::Edit(edit)), Some(file)) = (fix.map(|fix| &fix.action), file) else {
        return Vec::new();
    };
    let fixed = Document::parse(apply_edits(file.source.doc.text(), vec![edit.clone()]));
    let mut seen: HashSet<PathBuf> = launch.iter().map(|it| it.source.path.clone()).collect();
    let old: HashSet<String> =
        imports::find(&file.source.doc).into_iter().map(|import| import.path).collect();
    imports::find(&fixed)
        .iter()
        .filter(|import| !old.contains(&import.path))
        .filter_map(|import| loader.resolve_import(&file.source, &import.path))
        .flat_map(|target| loader.with_imports(&target))
        .filter(|source| seen.insert(source.path.clone()))
        .collect()
}
