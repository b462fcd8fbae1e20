//! Finds every claim of a document, and gives each its stance.

use super::claim::{Claim, ClaimKind, Cue, Origin, Stance};
use super::cues::Role;
use super::sentence::CitationKind;
use super::shell::{self, Programs};
use super::stance::Stances;
use super::{
    bases, counts, diagram, extensions, paths, placeholders, sequences, symbols, versions,
};
use crate::base::text::Span;
use crate::markdown::{Document, Fence, imports};

const SHELLS: &[&str] =
    &["bash", "sh", "shell", "zsh", "console", "fish", "shell-session", "powershell", "pwsh"];
const PLAIN: &[&str] = &["", "text", "txt", "plain", "plaintext", "tree"];
/// The directories of one line that a command on it may be meant to run in.
const NAMED_DIR_LIMIT: usize = 8;

/// In the order of the text.
pub fn read(doc: &Document, programs: &Programs) -> Vec<Claim> {
    let prose = Stances::new(doc);
    let outline = &doc.outline;
    let mut claims = versions::find(&prose);
    claims.extend(outline.code.iter().flat_map(|span| code_span(&prose, span, programs)));
    claims.extend(outline.fences.iter().flat_map(|it| fence(doc, it, programs)));
    claims.extend(outline.links.iter().flat_map(|link| paths::link(doc, link)));
    for word in outline.prose.iter().flat_map(|run| words(doc.slice(run))) {
        claims.extend(extensions::in_prose(&prose, word));
        if word.contains(['/', '.']) && !is_either_or(&prose, word) {
            claims.extend(path_and_line(doc, word, Origin::Prose));
        }
    }
    claims.extend(paths::after_variables(doc));
    for import in imports::find(doc).into_iter().filter(|import| !import.is_accidental) {
        claims.push(Claim::new(import.span, ClaimKind::Import(import.path)));
    }
    for span in imports::quoted(doc) {
        claims.push(Claim::new(span.clone(), ClaimKind::Import(doc.slice(&span).to_owned())));
    }
    claims.extend(counts::find(&prose, &claims));
    claims.sort_by_key(|claim| claim.span.start);
    for claim in &mut claims {
        take_stance(&prose, claim);
    }
    bases::apply(&prose, &mut claims);
    placeholders::mark_folders(&mut claims);
    note_directories(&prose, &mut claims);
    claims
}

fn take_stance(prose: &Stances, claim: &mut Claim) {
    let cited = match &claim.kind {
        ClaimKind::Task(_)
        | ClaimKind::Extension(..)
        | ClaimKind::Anchor(..)
        | ClaimKind::Import(_) => CitationKind::Action,
        ClaimKind::Path(path) if matches!(path.origin, Origin::Link | Origin::Script) => {
            CitationKind::Action
        }
        ClaimKind::Path(path) if path.origin == Origin::Input => CitationKind::Action,
        _ => CitationKind::Thing,
    };
    // The client follows an import whatever is said about it. Only an example is not meant.
    let is_import = matches!(claim.kind, ClaimKind::Import(_));
    claim.may_be_misread = !is_import && prose.may_misread(claim.span.start);
    let Some((stance, cue)) = prose.judge(&claim.span, cited) else { return };
    if !is_import || stance == Stance::Example || cue == Cue::Form("struck through") {
        claim.lower(stance, cue);
    }
}

fn path_and_line(doc: &Document, token: &str, origin: Origin) -> Vec<Claim> {
    let Some(path) = paths::read(doc, token, origin) else { return Vec::new() };
    let line = paths::cited_line(token, &path);
    [path].into_iter().chain(line).collect()
}

fn code_span(prose: &Stances, span: &Span, programs: &Programs) -> Vec<Claim> {
    let (doc, code) = (prose.doc, prose.doc.slice(span));
    if shell::is_command(code, programs) {
        return shell::read(doc, code, programs);
    }
    let mut claims = path_and_line(doc, code, Origin::Code);
    claims.extend(symbols::read(doc, code));
    claims.extend(extensions::in_code(prose, span));
    claims.extend(paths::glob(doc, code));
    claims.extend(sequences::read(prose, span));
    claims
}

fn fence(doc: &Document, fence: &Fence, programs: &Programs) -> Vec<Claim> {
    let (body, language) = (doc.slice(&fence.body), fence.language.as_str());
    let is_shell = SHELLS.contains(&language);
    if !is_shell && !PLAIN.contains(&language) {
        Vec::new()
    } else if diagram::is_diagram(body) {
        diagram::read(doc, body)
    } else if is_shell {
        shell::read(doc, body, programs)
    } else if body.lines().any(|line| shell::is_command(line, programs)) {
        let mut claims = shell::read(doc, body, programs);
        for claim in &mut claims {
            if !shell::is_command(doc.line(claim.span.start), programs) {
                claim.infer("a line that may be sample output");
            }
        }
        claims
    } else {
        Vec::new()
    }
}

/// The words of running text that may be paths or names, without the punctuation around them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| c.is_whitespace() || "(),;\"'“”‘’，。：；（）、".contains(c));
    parts
        .map(|word| word.trim_end_matches(['.', ':', '!', '?']))
        .filter(|word| word.contains(['/', '.', '-', '_']))
}

/// In prose, `docs/planning` means "docs or planning" unless the words around it make it a place.
fn is_either_or(prose: &Stances, word: &str) -> bool {
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    if !word.split_once('/').is_some_and(|(left, right)| is_plain(left) && is_plain(right)) {
        return false;
    }
    let span = prose.doc.span_of(word);
    let Some(passage) = prose.passage_at(span.start) else { return true };
    let (before, after) = passage.around(&span);
    !passage.ends_in(&before, Role::Place) && !passage.starts(after.start, Role::Folder)
}

/// Tells commands and bare names which directories are cited near them.
fn note_directories(prose: &Stances, claims: &mut [Claim]) {
    let doc = prose.doc;
    let directory = |claim: &Claim| {
        let path = claim.path().filter(|it| it.is_dir || it.is_nested())?;
        Some((claim.span.clone(), path.path.trim_start_matches("./").to_owned()))
    };
    let dirs: Vec<(Span, String)> = claims.iter().filter_map(directory).collect();
    let within = |span: Span| {
        let rest = &dirs[dirs.partition_point(|(dir, _)| dir.start < span.start)..];
        &rest[..rest.partition_point(|(dir, _)| dir.start < span.end)]
    };
    for claim in claims {
        let (at, line) = (claim.span.start, doc.full_line(claim.span.start));
        match &mut claim.kind {
            ClaimKind::Task(task) => {
                let lead_in = doc.outline.lead_in_at(at).map(|block| block.span.clone());
                let near = [line].into_iter().chain(lead_in).flat_map(within);
                task.named_dirs = near.take(NAMED_DIR_LIMIT).map(|(_, dir)| dir.clone()).collect();
                if task.named_dirs.iter().any(|dir| dir.starts_with("../")) {
                    claim.lower(Stance::Hedged, Cue::Form("beside a directory further up"));
                }
            }
            ClaimKind::Path(path) if !path.is_nested() => {
                if let Some((span, dir)) = within(line.start..at).last()
                    && let Some(passage) = prose.passage_at(at)
                {
                    let between = passage.around(span).1.start..passage.around(&claim.span).0.end;
                    let is_near = between.len() < 30;
                    if is_near && passage.has(&between, Role::Containing) {
                        path.container = Some(dir.clone());
                    }
                }
            }
            ClaimKind::Path(path) => {
                if let Some(passage) = prose.passage_at(at) {
                    let (before, _) = passage.around(&claim.span);
                    path.is_pointed_at = passage.ends_in(&before, Role::Pointer);
                    path.is_used =
                        passage.has(&before, Role::Using) || passage.first_word(before).is_none();
                }
            }
            _ => {}
        }
    }
}
