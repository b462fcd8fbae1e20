use super::{Check, Facts, Findings, Subject};
use crate::base::finding::{Edit, Severity};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::project::{Source, intent};
use crate::repo::Repo;

pub const CHECK: Check = Check {
    id: "text-symlink",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "A symbolic link that has become a file with only its target's name in it",
    run,
};

const PATH_LIMIT: usize = 1024;

fn run(facts: &Facts, out: &mut Findings) {
    let project = facts.project;
    for agent_file in project.agent_files().iter().filter(|agent_file| !agent_file.is_linked) {
        let source = &*agent_file.source;
        let Some(target) = target(facts.repo, source) else { continue };
        let loaded = project.files().iter().find(|file| file.source.path == source.path);
        let is_for_others = agent_file.is_for_others || loaded.is_some_and(|file| file.is_hidden());
        let can_import = loaded.is_some()
            && !is_for_others
            && project.loader.resolve_import(source, target).is_some();
        report(facts, source, target, can_import, is_for_others, out);
    }
    for path in files_for_folders(facts) {
        if let Some(source) = project.loader.source(&facts.repo.absolute(&path))
            && let Some(target) = target(facts.repo, &source)
        {
            report(facts, &source, target, false, false, out);
        }
    }
}

/// The small files that stand where the agent looks for a folder.
fn files_for_folders(facts: &Facts) -> Vec<String> {
    let repo = facts.repo;
    let mut found = Vec::new();
    for dir in intent::extension_dirs(facts.project) {
        let skills = paths::child(dir, "skills");
        let listed = repo.list(&repo.absolute(&skills));
        let files = listed.iter().filter(|(_, kind)| *kind == Kind::File);
        found.extend(files.map(|(name, _)| paths::child(&skills, name)));
        found.extend(["skills", "commands", "agents", "rules"].map(|name| paths::child(dir, name)));
        found.push(dir.to_owned());
    }
    found.retain(|path| {
        repo.kind(&repo.absolute(path)) == Some(Kind::File)
            && repo.size(path).is_some_and(|size| size <= PATH_LIMIT)
            && !facts.project.excludes(path)
    });
    found
}

/// The file's whole text, if that is the path from it to something else that exists.
fn target<'a>(repo: &Repo, source: &'a Source) -> Option<&'a str> {
    let text = source.doc.text().trim_end();
    if text.len() > PATH_LIMIT || !text.contains(['.', '/']) || text.contains('\n') {
        return None;
    }
    let path = paths::join(source.dir(), text)?;
    let is_other = path != source.name && paths::below(&path, &source.name).is_none();
    (is_other && repo.kind(&repo.absolute(&path)).is_some()).then_some(text)
}

fn report(
    facts: &Facts,
    source: &Source,
    target: &str,
    can_import: bool,
    is_for_others: bool,
    out: &mut Findings,
) {
    let (span, name) = (source.doc.span_of(target), quote(target));
    let finding = if is_link_in_git(facts.repo, source) {
        // An edit here would be committed as the link's new target.
        let message = format!(
            "git checked this link out as text, so {name} does not load through it; run `git config core.symlinks true`, then delete the file and check it out again"
        );
        out.add(source, span, message)
    } else if can_import {
        let import = format!("@{}", target.replace(' ', "\\ "));
        let message = format!(
            "this file holds only the name {name}, which loads nothing; write {}, or make it a symbolic link",
            quote(&import)
        );
        out.add(source, span.clone(), message).suggest(Edit::replace(span, import))
    } else {
        let message = format!(
            "this file holds only the name {name}, which loads nothing; make it a symbolic link"
        );
        out.add(source, span, message)
    };
    finding.is_for_others = is_for_others;
    // Git stores a link with no line ending. With one, a person may have typed it as a pointer.
    if is_for_others || source.doc.text().ends_with('\n') {
        finding.rated(Severity::Warning);
    }
}

fn is_link_in_git(repo: &Repo, source: &Source) -> bool {
    repo.head().is_some_and(|head| repo.at(head).tree().kind(&source.name) == Some(Kind::Link))
}
