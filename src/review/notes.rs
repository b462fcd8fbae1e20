//! Collects notes on waiting statements: failed claims, definitions, and files to read.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::leads::{self, WordMatches};
use super::ledger::{ReviewStatus, Reviewed};
use super::queue::{Notes, Waiting};
use super::rewording::TREE_LINES;
use crate::base::paths;
use crate::base::text::{Span, clip, covers, is_word_char, list, quote};
use crate::markdown::claims::{Claim, ClaimKind, Stance};
use crate::markdown::{Document, secrets};
use crate::project::Source;
use crate::proof::{ClaimResult, Level, Locator, Proof, Prover};
use crate::repo::{History, Repo, Unknown, When};

const LEAD_LIMIT: usize = 3;
const DEFINITION_LIMIT: usize = 2;
/// A word that is in more files than this gives no lead.
const COMMON: usize = 12;
/// Characters that are shown.
const RECIPE_LIMIT: usize = 200;
const DECLARATION_LIMIT: usize = 100;

/// Fills in the notes of each statement. Adds to `problems` what could not be searched.
pub fn annotate(repo: &Repo, waiting: &mut [Waiting], problems: &mut Vec<String>) {
    let (history, prover) = (History::new(repo), Prover::new(repo, true));
    let extensions: HashSet<&str> = repo.tree().files_below("").map(paths::extension).collect();
    let mut all: Vec<Notes> =
        waiting.iter().map(|one| on_claims(&history, &prover, &extensions, one)).collect();
    let names: Vec<Vec<&str>> = waiting.iter().map(|one| names_in(one)).collect();
    match NameSearch::search(&history, names.iter().flatten().copied()) {
        Ok(found) => all.iter_mut().zip(&names).for_each(|(notes, own)| found.note(notes, own)),
        Err(why) => problems.push(why.to_string()),
    }
    for (mut notes, one) in all.into_iter().zip(waiting) {
        let mut seen = HashSet::from([String::new(), one.statement.file().name.clone()]);
        notes.leads.retain(|path| seen.insert(path.clone()));
        notes.leads.truncate(LEAD_LIMIT);
        one.notes = notes;
    }
}

fn on_claims(
    history: &History,
    prover: &Prover,
    extensions: &HashSet<&str>,
    one: &Waiting,
) -> Notes {
    let (mut notes, now) = (Notes::default(), history.files(When::Now));
    if let Some(cause) = &one.cause {
        notes.doubts.push(cause.why.clone());
        notes.leads.push(cause.path.clone());
    }
    if let ReviewStatus::Stale(stale) = &one.statement.status
        && !notes.doubts.contains(&stale.why())
    {
        notes.doubts.push(stale.why());
        notes.leads.extend(stale.evidence.path.clone());
    }
    let (mut missing, mut unseen) = (Vec::new(), Vec::new());
    for result in &one.results {
        let claim = result.claim();
        let written = result.file.doc.slice(&claim.span);
        let is_notable = is_notable(claim, extensions);
        match (&result.diagnostic, &result.proof) {
            (Some(diagnostic), _) if result.decision.level > Level::Nothing => {
                // Drop a generic remedy, which would only bias the reader.
                let parts = diagnostic.message.rsplit_once("; ").filter(|it| !it.1.contains('`'));
                notes.doubts.push(parts.map_or(&*diagnostic.message, |it| it.0).to_owned());
                notes.leads.extend(diagnostic.path.clone());
            }
            (_, Proof::NeverHeld(_) | Proof::WentStale(_)) if is_notable => missing.push(written),
            (_, Proof::Unknown(Unknown::Unseen(_))) if is_notable => unseen.push(written),
            _ => {}
        }
        if let Some(recipe) = prover.recipe(result) {
            let body = clip(&secrets::masked(&recipe.body), RECIPE_LIMIT);
            notes.facts.push(format!("{} in {}: {body}", quote(written), recipe.manifest));
            notes.leads.push(recipe.manifest);
        }
        if let Some(cited) = claim.path()
            && let Ok(Some(path)) = Locator::new(&result.file, cited).only_file(&*now)
        {
            notes.leads.push(path);
        }
    }
    if !missing.is_empty() {
        notes.doubts.push(format!("not found: {}", list(missing, 8)));
    }
    notes.repeats = repeats(&one.statement);
    if !unseen.is_empty() {
        notes.facts.push(format!("git ignores or lacks: {}", list(unseen, 8)));
    }
    notes
}

/// The same words may mean something else in another place, and one verdict counts for all.
fn repeats(one: &Reviewed) -> Option<String> {
    let place = |file: &Source, offset| {
        if file.name != one.file().name {
            return file.name.clone();
        }
        let heading = file.doc.outline.headings_over(offset).next().map(|it| it.title.as_str());
        branch(&file.doc, offset).or(heading).unwrap_or_default().to_owned()
    };
    let own = place(one.file(), one.span().start);
    let others = one.repeats.iter().map(|(file, start)| place(file, *start));
    let others: BTreeSet<String> = others.filter(|other| *other != own).collect();
    let note = format!("also said in {}; a replacement is made in each", list(&others, 6));
    (!others.is_empty()).then_some(note)
}

/// The first word of the line that a line of a tree or a diagram hangs from.
fn branch(doc: &Document, offset: usize) -> Option<&str> {
    const LINE_LIMIT: usize = 500;
    let is_margin = |c: char| c.is_whitespace() || TREE_LINES.contains(&c);
    let depth = |line: &str| line.chars().take_while(|c| is_margin(*c)).count();
    let (fence, own) = (doc.outline.fence_at(offset)?, doc.full_line(offset));
    let above = doc.text().get(fence.body.start..own.start)?.lines().rev().take(LINE_LIMIT);
    let mut outer = above.filter(|line| depth(line) < depth(doc.slice(&own)));
    outer.find_map(|line| line.split(is_margin).find(|word| !word.is_empty()))
}

/// Whether to note that it is missing. Any word in code is tried as a path, and most are not paths.
fn is_notable(claim: &Claim, extensions: &HashSet<&str>) -> bool {
    let least = match &claim.kind {
        ClaimKind::Path(cited) => {
            let extension = paths::extension(&cited.path);
            let is_file = !extension.is_empty() && extensions.contains(extension);
            if cited.path.contains(' ') || !(cited.is_dir || is_file) {
                return false;
            }
            if cited.is_nested() { Stance::Example } else { Stance::Hedged }
        }
        ClaimKind::Task(task) if task.is_explicit => Stance::Example,
        ClaimKind::Glob(_) => Stance::Hedged,
        _ => return false,
    };
    claim.stance >= least
}

/// Where the code has some names.
struct NameSearch<'a> {
    holders: HashMap<String, WordMatches<'a>>,
    file_names: HashSet<&'a str>,
}

impl<'a> NameSearch<'a> {
    fn search<'n>(
        history: &History<'a>,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<Self, Unknown> {
        // Prose writes `PyO3` for the package `pyo3`.
        let both: HashSet<String> =
            names.flat_map(|it| [it.to_owned(), it.to_lowercase()]).collect();
        let wanted: Vec<&str> = both.iter().map(String::as_str).collect();
        let files = history.repo.tree().index.items().iter().map(|(path, _)| paths::name(path));
        let holders = leads::holders(history, &wanted, "")?;
        Ok(Self { holders, file_names: files.flat_map(|name| [name, paths::stem(name)]).collect() })
    }

    fn note(&self, notes: &mut Notes, names: &[&str]) {
        let is_absent = |name: &&&str| {
            !self.holders.contains_key(**name)
                && !self.holders.contains_key(&name.to_lowercase())
                && !self.file_names.contains(**name)
        };
        let is_told = |name: &&&str| notes.doubts.iter().any(|doubt| doubt.contains(**name));
        let absent: Vec<&&str> = names.iter().filter(is_absent).filter(|it| !is_told(it)).collect();
        if !absent.is_empty() {
            notes.doubts.push(format!("nowhere in the code: {}", list(absent, 8)));
        }
        let mut found: Vec<(&str, &WordMatches)> =
            names.iter().filter_map(|name| Some((*name, self.holders.get(*name)?))).collect();
        found.sort_by_key(|(_, holders)| holders.count);
        let declarations =
            found.iter().filter_map(|(name, holders)| match &holders.declarations[..] {
                // A plain word such as `config` is declared somewhere by chance.
                [_] if name.chars().all(char::is_lowercase) => None,
                [only] if only.text.trim_end_matches(',') != *name => Some(only),
                _ => None,
            });
        for declaration in declarations.take(DEFINITION_LIMIT) {
            let text = secrets::masked(declaration.text.trim_end_matches([' ', '{']));
            let text = clip(&text, DECLARATION_LIMIT);
            notes.facts.push(format!("{}:{}: {text}", declaration.path, declaration.line));
        }
        let rare = found.iter().filter(|(_, holders)| holders.count <= COMMON);
        notes.leads.extend(rare.flat_map(|(_, it)| &it.paths).map(|path| (*path).to_owned()));
    }
}

/// The words that would be in the code if the statement is about it: those in code, and compounds.
fn names_in(one: &Waiting) -> Vec<&str> {
    const LIMIT: usize = 48;
    let (doc, span) = (&one.statement.file().doc, &one.statement.span());
    // The words of a path or a task that exists need not be in the code.
    let held = one.results.iter().filter(|it| it.proof == Proof::Holds).map(ClaimResult::claim);
    let held = held.filter(|claim| matches!(claim.kind, ClaimKind::Task(_) | ClaimKind::Path(_)));
    let held: Vec<Span> = held.map(|claim| claim.span.clone()).collect();
    let is_break = |c: char| !is_word_char(c) && c != '-';
    let words = doc.slice(span).split(is_break).map(|it| it.trim_matches('-'));
    let is_name = |word: &&str| {
        let is_code = covers(&doc.outline.code, doc.span_of(word).start);
        let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        let has_hump = word.as_bytes().windows(2).any(is_hump);
        let before = &doc.text()[..doc.span_of(word).start];
        let (is_flag, is_anchor) = (before.ends_with(" --"), before.ends_with(".md#"));
        // `cmd_*` and `<feature-name>` stand for other names.
        let after = &doc.text()[doc.span_of(word).end..];
        let is_pattern = word.ends_with('_')
            || after.starts_with(['>', '{', '}'])
            || is_code && after.starts_with(['*', '<']) && !has_hump;
        !is_pattern
            && !is_anchor
            && !covers(&held, before.len())
            && word.len() >= 4
            && word.starts_with(char::is_alphabetic)
            && (is_code || has_hump || is_flag || word.contains('_'))
    };
    let mut seen = HashSet::new();
    words.filter(is_name).filter(|word| seen.insert(*word)).take(LIMIT).collect()
}
