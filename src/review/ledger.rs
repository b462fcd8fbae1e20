//! The statements of some files, each with the verdict that stands for it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::record::{self, Judgement, Record};
use super::watch::{Lapse, Watch};
use crate::claims::statements::{self, Statement};
use crate::project::{Reading, Source};
use crate::repo::{History, Moves, Repo, Unknown};
use crate::text::Span;

pub struct Reviewed {
    /// The same for as long as the words are.
    pub id: String,
    pub reading: Reading,
    pub statement: Statement,
    pub wording: String,
    pub standing: Standing,
    /// The verdict behind its standing.
    pub(super) record: Option<Record>,
}

pub enum Standing {
    Unreviewed,
    /// With the reason given.
    Judged(Judgement, String),
    Lapsed(Lapse),
    /// There is a verdict, but its evidence cannot be looked at.
    Unwatched(Unknown),
}

#[derive(Default)]
pub struct Ledger {
    pub statements: Vec<Reviewed>,
    /// The files of the verdicts that a newer one replaces, or whose words are in none of the files.
    pub unused: Vec<String>,
    pub problems: Vec<String>,
}

impl Reviewed {
    pub fn file(&self) -> &Source {
        &self.reading.source
    }
}

impl Ledger {
    /// For the checks, which have nothing to say where nothing was ever reviewed.
    pub fn if_any(repo: &Repo, files: &[Reading]) -> Self {
        let (records, problems) = record::read_all(repo);
        let ledger =
            if records.is_empty() { Self::default() } else { Self::with(repo, files, &records) };
        Self { problems, ..ledger }
    }

    pub fn of(repo: &Repo, files: &[Reading]) -> Self {
        let (records, problems) = record::read_all(repo);
        Self { problems, ..Self::with(repo, files, &records) }
    }

    fn with(repo: &Repo, files: &[Reading], records: &[Record]) -> Self {
        let mut statements = identified(files);
        let places: HashSet<(String, String)> =
            statements.iter().map(|it| (it.wording.clone(), it.file().home().to_owned())).collect();
        let mut by_wording: HashMap<String, Vec<&Record>> = HashMap::new();
        for record in records {
            by_wording.entry(statements::wording(&record.statement)).or_default().push(record);
        }
        let history = History::new(repo);
        let (watch, mut used) =
            (Watch { history: &history, moves: Moves::default() }, HashSet::new());
        for one in &mut statements {
            // The same words may be true of one package and false of another. They follow a move.
            let applies = |record: &&&Record| {
                record.home == one.file().home()
                    || !places.contains(&(one.wording.clone(), record.home.clone()))
            };
            let Some(record) =
                by_wording.get(&one.wording).and_then(|all| all.iter().rfind(applies))
            else {
                continue;
            };
            used.insert(&record.path);
            one.record = Some((*record).clone());
            one.standing = match watch.lapse(record) {
                Ok(None) => Standing::Judged(record.verdict, record.reason.clone()),
                Ok(Some(lapse)) => Standing::Lapsed(lapse),
                Err(unknown) => Standing::Unwatched(unknown),
            };
        }
        history.save();
        let unused = records.iter().map(|record| &record.path).filter(|path| !used.contains(path));
        Self { unused: unused.cloned().collect(), statements, problems: Vec::new() }
    }

    /// Whether a reader has found that the words at a place claim nothing.
    pub fn dismisses(&self, file: &Rc<Source>, span: &Span) -> bool {
        self.statements.iter().any(|one| {
            matches!(one.standing, Standing::Judged(Judgement::NoClaim, _))
                && Rc::ptr_eq(&one.reading.source, file)
                && one.statement.span.contains(&span.start)
        })
    }
}

/// The same words in the instructions of another directory get a number after their id.
fn identified(files: &[Reading]) -> Vec<Reviewed> {
    let mut homes: HashMap<String, Vec<&str>> = HashMap::new();
    let mut all = Vec::new();
    for reading in files {
        let (doc, home) = (&reading.source.doc, reading.source.home());
        for statement in statements::find(doc) {
            let wording = statements::wording(doc.slice(&statement.span));
            let mut id = record::fingerprint(&wording);
            let known = homes.entry(id.clone()).or_default();
            if !known.contains(&home) {
                known.push(home);
            }
            if known[0] != home {
                id = format!("{id}-{:.4}", record::fingerprint(home));
            }
            all.push(Reviewed {
                id,
                reading: reading.clone(),
                statement,
                wording,
                standing: Standing::Unreviewed,
                record: None,
            });
        }
    }
    all
}
