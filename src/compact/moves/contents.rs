//! Finds what each part of a file contains: prohibitions, commands, orders, citations and imports.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::imports::{self, ProjectImport};
use super::mentions::{self, SectionMention};
use crate::base::text::Span;
use crate::markdown::claims::{ClaimKind, Mood, Stance, Stances, statements};
use crate::project::{OpenFile, Owner, Project, Source};
use crate::proof::Locator;
use crate::repo::{History, Unknown, When, glob_matches};

const SHELLS: [&str; 6] = ["bash", "sh", "shell", "zsh", "console", "powershell"];
/// A command with one of these in it may be one that every session needs.
const BUILDS: [&str; 8] = ["build", "test", "lint", "check", "fmt", "format", "spec", "unit"];
/// The most files that are taken from one cited glob.
const GLOB_LIMIT: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Prohibition,
    /// One of the project's tasks, or another command that builds or tests.
    BuildCommand,
    Command,
    Order,
    Requirement,
    /// There are no cue words for its language.
    UnknownLanguage,
    /// Another tool writes it, and would write it back.
    Generated,
    /// It cites a name that several files have.
    Ambiguous,
}

pub struct Contents {
    /// With credentials masked.
    pub source: Rc<Source>,
    /// These lists are sorted by their first field, which is a line, from 0.
    features: Vec<(usize, (Feature, Span))>,
    /// Paths from the root. A directory ends in a slash.
    cited: Vec<(usize, String)>,
    imports: Vec<(usize, ProjectImport)>,
    /// The documents that the imports load, directly or not.
    imported: Vec<(usize, Imported)>,
    mentions: Vec<(usize, SectionMention)>,
}

pub struct Imported {
    pub source: Rc<Source>,
    pub features: Vec<(Feature, Span)>,
}

fn within<'a, T>(
    all: &'a [(usize, T)],
    lines: &Range<usize>,
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    let from = |line| all.partition_point(|(at, _)| *at < line);
    all[from(lines.start)..from(lines.end)].iter().map(|(_, item)| item)
}

impl Contents {
    pub fn of(project: &Project, file: &OpenFile) -> Result<Self> {
        let source = match project.loader.source(&file.change.path) {
            Some(source) if source.was_read_from(file.doc.text()) => source,
            _ => bail!("cannot read {}", file.name),
        };
        ensure!(
            file.doc.text().contains('\n') || !file.doc.text().contains('\r'),
            "{} ends its lines with carriage returns alone; save it with LF or CRLF",
            file.name
        );
        let line = |span: &Span| source.doc.line_number(span.start) - 1;
        let (cited, ambiguous) = citations(project, &source);
        let imports: Vec<(usize, ProjectImport)> =
            imports::find(project, file).into_iter().map(|it| (line(&it.span), it)).collect();
        let mut imported = Vec::new();
        for (line, import) in &imports {
            let loaded = project.loader.with_imports(&import.source.path).into_iter();
            for own in loaded.filter(|it| it.is_markdown() && it.path != source.path) {
                imported.push((*line, Imported { features: features(&own), source: own }));
            }
        }
        let mut features = features(&source);
        features.extend(ambiguous.into_iter().map(|span| (Feature::Ambiguous, span)));
        features.sort_by_key(|(feature, span)| (span.start, *feature));
        Ok(Self {
            features: features.into_iter().map(|feature| (line(&feature.1), feature)).collect(),
            cited: cited.into_iter().map(|(span, path)| (line(&span), path)).collect(),
            imports,
            imported,
            mentions: mentions::find(project, &source),
            source,
        })
    }

    pub fn features(
        &self,
        lines: &Range<usize>,
    ) -> impl Iterator<Item = &(Feature, Span)> + use<'_> {
        within(&self.features, lines)
    }

    pub fn has(&self, lines: &Range<usize>, wanted: &[Feature]) -> bool {
        self.features(lines).any(|(feature, _)| wanted.contains(feature))
    }

    pub fn cited(&self, lines: &Range<usize>) -> impl Iterator<Item = &String> + use<'_> {
        within(&self.cited, lines)
    }

    /// The name of each imported file, and the bytes that it loads.
    pub fn imports(&self, lines: &Range<usize>) -> impl Iterator<Item = (&str, usize)> + use<'_> {
        within(&self.imports, lines).map(|import| (import.source.name.as_str(), import.size))
    }

    pub fn imported(&self, lines: &Range<usize>) -> impl Iterator<Item = &Imported> + use<'_> {
        within(&self.imported, lines)
    }

    /// Where other files refer to the headings among these lines.
    pub fn mentions(
        &self,
        lines: &Range<usize>,
    ) -> impl Iterator<Item = &SectionMention> + use<'_> {
        within(&self.mentions, lines)
    }
}

fn features(source: &Source) -> Vec<(Feature, Span)> {
    let (doc, stances, mut features) = (&source.doc, Stances::new(&source.doc), Vec::new());
    let tasks = source
        .claims()
        .iter()
        .filter(|it| matches!(it.kind, ClaimKind::Task(_)) && it.stance > Stance::Void);
    let tasks: Vec<usize> = tasks.map(|claim| claim.span.start).collect();
    for statement in statements::with_void(doc, &stances) {
        let span = statement.span;
        // An item below "Never:" has no cue of its own.
        let label = doc.parents(span.start).next().filter(|it| doc.is_label(it));
        let is_forbidden = label.is_some_and(|it| stances.is_bare_prohibition(&it.span));
        let mood = match stances.mood(&span) {
            _ if is_forbidden => Some(Feature::Prohibition),
            Mood::Prohibition => Some(Feature::Prohibition),
            Mood::Unread => Some(Feature::UnknownLanguage),
            Mood::Duty => Some(Feature::Requirement),
            Mood::Order => Some(Feature::Order),
            Mood::Description => None,
        };
        let has_task = tasks
            .get(tasks.partition_point(|at| *at < span.start))
            .is_some_and(|at| *at < span.end);
        let fence = doc.outline.fence_at(span.start);
        let commands: Vec<&str> = match fence {
            Some(fence) if SHELLS.contains(&fence.language.as_str()) => vec![doc.slice(&span)],
            Some(fence) if fence.language.is_empty() => {
                doc.slice(&span).lines().filter(|it| is_command(it) && builds(it)).collect()
            }
            Some(_) => Vec::new(),
            None => {
                let code = &doc.outline.code;
                let own = code[code.partition_point(|it| it.start < span.start)..].iter();
                own.take_while(|it| it.start < span.end)
                    .map(|it| doc.slice(it))
                    .filter(|it| is_command(it))
                    .collect()
            }
        };
        let command = if has_task || commands.iter().any(|command| builds(command)) {
            Some(Feature::BuildCommand)
        } else {
            (fence.is_some() && !commands.is_empty()).then_some(Feature::Command)
        };
        let is_generated =
            matches!(source.owner_at(span.start), Owner::Generator | Owner::MarkedBlock);
        let own = [mood, command, is_generated.then_some(Feature::Generated)];
        features.extend(own.into_iter().flatten().map(|feature| (feature, span.clone())));
    }
    features
}

/// Matches the ends of words, so that `pytest` and `phpunit` count and `checkout` does not.
fn builds(command: &str) -> bool {
    let mut words = command.split(|c: char| !c.is_alphabetic());
    words.any(|word| BUILDS.iter().any(|end| word.trim_end_matches('s').ends_with(end)))
}

/// Whether code looks like a program's name with arguments.
fn is_command(code: &str) -> bool {
    let command = code.split('#').next().unwrap_or(code).trim_start_matches("$ ").trim_end();
    let mut words = command.split(' ').skip_while(|word| word.contains('='));
    let is_program = |word: &str| {
        !word.is_empty()
            && !word.ends_with('/')
            && word
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "./_-".contains(c))
    };
    words.next().is_some_and(is_program)
        && words.next().is_some_and(|word| !word.is_empty() && word != "=")
}

/// The cited files and directories that exist, and the spans of the names that match several.
fn citations(project: &Project, source: &Source) -> (Vec<(Span, String)>, Vec<Span>) {
    let (history, tree) = (History::new(project.repo()), project.repo().tree());
    let (now, mut cited, mut ambiguous) = (history.files(When::Now), Vec::new(), Vec::new());
    for claim in source.claims().iter().filter(|claim| claim.stance > Stance::Void) {
        let found: Vec<String> = match &claim.kind {
            ClaimKind::Path(path) if !path.is_bare_word() => {
                match Locator::new(source, path).only_file(&*now) {
                    Ok(found) => Vec::from_iter(found),
                    Err(Unknown::Unseen(_)) => continue,
                    Err(_) => {
                        ambiguous.push(claim.span.clone());
                        continue;
                    }
                }
            }
            ClaimKind::Glob(glob) => {
                let glob = format!("**/{glob}");
                let files = tree.files_below("").filter(|path| glob_matches(&glob, path));
                files.take(GLOB_LIMIT).map(str::to_owned).collect()
            }
            _ => continue,
        };
        for path in found.into_iter().filter(|path| !path.is_empty() && *path != source.name) {
            let slash = if tree.below(&path).is_empty() { "" } else { "/" };
            cited.push((claim.span.clone(), path + slash));
        }
    }
    cited.sort_by_key(|(span, _)| span.start);
    (cited, ambiguous)
}
