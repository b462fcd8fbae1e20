//! Matches the statements of some files with their stored verdicts.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::record::{self, Header, Judgement, StoredVerdict, VerdictGroup};
use super::selection::Selection;
use super::watch::{EvidenceChecker, StaleEvidence};
use crate::base::paths;
use crate::base::store::fingerprint;
use crate::base::text::Span;
use crate::markdown::claims::statements::{self, Statement};
use crate::project::{AgentFile, Source};
use crate::repo::{History, Repo, Unknown};

#[derive(Clone)]
pub struct Reviewed {
    /// The same for as long as the words are, and the directory that they are for.
    pub id: String,
    pub agent_file: AgentFile,
    pub statement: Statement,
    pub wording: String,
    /// Its number among its file's reviewable statements. A repeat has the number of the first.
    pub(super) number: Option<usize>,
    /// Each file and offset that has this id, if there is more than one.
    pub(super) repeats: Rc<[(Rc<Source>, usize)]>,
    /// The user has named its file, and so wants it corrected whichever file was judged.
    pub is_named: bool,
    pub status: ReviewStatus,
    /// The verdict that gives it its status.
    pub(super) record: Option<StoredVerdict>,
}

#[derive(Clone)]
pub enum ReviewStatus {
    Unreviewed,
    Judged(Judgement),
    Stale(StaleEvidence),
    /// There is a verdict, but its evidence cannot be looked at.
    Unverifiable(Unknown),
}

pub struct Ledger {
    pub statements: Vec<Reviewed>,
    pub problems: Vec<String>,
}

impl Reviewed {
    pub fn file(&self) -> &Source {
        &self.agent_file.source
    }

    pub fn shares_file_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.agent_file.source, &other.agent_file.source)
    }

    pub fn span(&self) -> Span {
        self.statement.span.clone()
    }

    pub fn line(&self) -> usize {
        self.file().doc.line_number(self.statement.span.start)
    }

    /// If a verdict stands that it is false: the reason, and the replacement if one was given.
    pub fn refutation(&self) -> Option<(&str, Option<&str>)> {
        let entry = self.record.as_ref()?.entry.as_ref()?;
        matches!(self.status, ReviewStatus::Judged(Judgement::False))
            .then_some((&entry.reason, entry.replacement.as_deref()))
    }
}

impl Ledger {
    /// Like `of`, but lists no statements if no verdict is stored.
    pub fn if_any(repo: &Repo, files: &[AgentFile]) -> Self {
        let (groups, problems) = record::read_all(repo);
        let files = if groups.is_empty() { &[] } else { files };
        Self { problems, ..Self::with(repo, files, &groups) }
    }

    pub fn of(repo: &Repo, files: &[AgentFile]) -> Self {
        let (groups, problems) = record::read_all(repo);
        Self { problems, ..Self::with(repo, files, &groups) }
    }

    /// `groups` are oldest first.
    pub(super) fn with(repo: &Repo, files: &[AgentFile], groups: &[VerdictGroup]) -> Self {
        let mut statements: Vec<Reviewed> = files.iter().flat_map(statements_of).collect();
        link_repeats(&mut statements);
        let places: HashSet<(String, String)> =
            statements.iter().map(|it| (it.wording.clone(), it.file().home().to_owned())).collect();
        let mut records: HashMap<String, Vec<StoredVerdict>> = HashMap::new();
        for (key, record) in groups.iter().flat_map(VerdictGroup::records) {
            records.entry(key).or_default().push(record);
        }
        let history = History::new(repo);
        let checker = EvidenceChecker::new(&history);
        let (mut reviewed, mut checksums) = (HashMap::new(), HashMap::new());
        for one in &mut statements {
            let Some(all) = records.get(&fingerprint(&one.wording)) else { continue };
            let mut is_current = |record: &&StoredVerdict| {
                let wanted = record.entry.as_ref().and_then(|entry| entry.while_file_is.as_ref());
                wanted.filter(|_| record.verdict == Judgement::False).is_none_or(|wanted| {
                    let checksum = checksums.entry(one.file().name.clone());
                    wanted == checksum.or_insert_with(|| record::checksum(one.file().doc.text()))
                })
            };
            let all: Vec<&StoredVerdict> = all.iter().filter(|record| is_current(record)).collect();
            // The same words may be true of one package and false of another, so a verdict applies
            // in another directory only if the statement has moved there.
            let is_own = |record: &&StoredVerdict| record.header.home == one.file().home();
            let has_moved = |record: &&StoredVerdict| {
                let Header { file, home, .. } = &*record.header;
                // The file that was reviewed need not be among those in view.
                let there = reviewed.entry(file.clone()).or_insert_with(|| wordings_in(repo, file));
                !there.contains(&one.wording)
                    && !places.contains(&(one.wording.clone(), home.clone()))
            };
            let Some(record) =
                all.iter().copied().rfind(is_own).or_else(|| all.into_iter().rfind(has_moved))
            else {
                continue;
            };
            one.status = match checker.find_stale(record) {
                Ok(None) => ReviewStatus::Judged(record.verdict),
                Ok(Some(stale)) => ReviewStatus::Stale(stale),
                Err(unknown) => ReviewStatus::Unverifiable(unknown),
            };
            one.record = Some(record.clone());
        }
        history.save();
        Self { statements, problems: Vec::new() }
    }

    /// Whether a reader has found that the words at a place claim nothing.
    pub fn dismisses(&self, file: &Rc<Source>, span: &Span) -> bool {
        self.statements.iter().any(|one| {
            matches!(one.status, ReviewStatus::Judged(Judgement::NoClaim))
                && Rc::ptr_eq(&one.agent_file.source, file)
                && one.statement.span.contains(&span.start)
        })
    }
}

fn wordings_in(repo: &Repo, file: &str) -> HashSet<String> {
    let text = paths::join("", file).and_then(|file| repo.text(&file));
    statements::wordings(&text.unwrap_or_default())
}

fn statements_of(agent_file: &AgentFile) -> Vec<Reviewed> {
    let file = &*agent_file.source;
    let (selection, mut numbers) = (Selection::of(file), HashMap::new());
    let reviewed = |statement: Statement| {
        let wording = statements::wording(file.doc.slice(&statement.span));
        let id = match file.home() {
            "" => fingerprint(&wording),
            home => fingerprint(&format!("{home}\n{wording}")),
        };
        let next = numbers.len() + 1;
        let is_included = selection.includes(&statement, &wording);
        Reviewed {
            number: is_included.then(|| *numbers.entry(id.clone()).or_insert(next)),
            id,
            agent_file: agent_file.clone(),
            statement,
            wording,
            repeats: Rc::default(),
            is_named: false,
            status: ReviewStatus::Unreviewed,
            record: None,
        }
    };
    statements::find(&file.doc).into_iter().map(reviewed).collect()
}

fn link_repeats(statements: &mut [Reviewed]) {
    let mut places: HashMap<String, Vec<(Rc<Source>, usize)>> = HashMap::new();
    for one in statements.iter() {
        let place = (Rc::clone(&one.agent_file.source), one.statement.span.start);
        places.entry(one.id.clone()).or_default().push(place);
    }
    let repeated = places.into_iter().filter(|(_, own)| own.len() > 1);
    let repeated: HashMap<String, Rc<[_]>> = repeated.map(|(id, own)| (id, own.into())).collect();
    for one in statements {
        one.repeats = repeated.get(&one.id).cloned().unwrap_or_default();
    }
}
