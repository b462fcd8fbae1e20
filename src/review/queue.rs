//! The statements that wait for a reader, likeliest false first.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::leads::{self, Holders};
use super::ledger::{Ledger, Reviewed, Standing};
use super::record::Judgement;
use super::touch::DiffLine;
use crate::claims::{ClaimKind, Stance};
use crate::project::{Project, Reading};
use crate::proof::{Level, Locator, Proof, Prover, Verdict, Wordings};
use crate::repo::{CommitId, Files, History, Known, When};
use crate::text::{is_word_char, quote, similar_pairs};

/// With so many words, a statement says more of a thing than its name.
const DESCRIPTION_WORDS: usize = 7;
const LEAD_LIMIT: usize = 3;
/// A word in more files than this leads nowhere in particular.
const COMMON: usize = 12;
/// The share of their terms that two statements have in common if they are about one thing.
const SAME_SUBJECT: f64 = 0.6;

/// How much is known about the statements of fact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// By the program alone.
    pub proved: usize,
    /// By a reader, with evidence that still stands.
    pub confirmed: usize,
    /// By either.
    pub refuted: usize,
    /// A reader could not tell.
    pub undecided: usize,
    pub unreviewed: usize,
}

impl std::ops::AddAssign for Coverage {
    fn add_assign(&mut self, other: Self) {
        self.proved += other.proved;
        self.confirmed += other.confirmed;
        self.refuted += other.refuted;
        self.undecided += other.undecided;
        self.unreviewed += other.unreviewed;
    }
}

pub struct Waiting {
    pub statement: Reviewed,
    /// The strongest reason first.
    pub why: Vec<String>,
    pub leads: Vec<Lead>,
    /// Where a change has touched it, the lines of its first lead that bear on it.
    pub changes: Vec<DiffLine>,
    doubt: u32,
}

pub struct Lead {
    pub path: String,
    /// The newest commit that has changed it since the statement was written.
    pub changed_in: Option<CommitId>,
}

pub struct Queue {
    pub waiting: Vec<Waiting>,
    pub coverage: Coverage,
    pub problems: Vec<String>,
}

impl Waiting {
    fn new(statement: Reviewed) -> Self {
        Self { statement, why: Vec::new(), leads: Vec::new(), changes: Vec::new(), doubt: 0 }
    }

    pub(super) fn about(statement: Reviewed, why: String, lead: Lead) -> Self {
        Self { why: vec![why], leads: vec![lead], ..Self::new(statement) }
    }

    fn doubt(&mut self, weight: u32, why: String) {
        self.doubt += weight;
        self.why.push(why);
    }

    fn lead(&mut self, path: &str) {
        let is_new =
            self.leads.iter().all(|lead| lead.path != path) && path != self.statement.file().name;
        if is_new && !path.is_empty() && self.leads.len() < LEAD_LIMIT {
            self.leads.push(Lead { path: path.to_owned(), changed_in: None });
        }
    }
}

impl Queue {
    /// In the order of the text, and without leads.
    pub fn unranked(project: &Project, files: &[Reading]) -> Self {
        let repo = project.repo();
        let Ledger { statements, problems, .. } = Ledger::of(repo, files);
        let verdicts =
            Prover::new(repo, true).judge(files, &|_, claim| claim.stance > Stance::Void);
        let mut by_file: HashMap<&str, Vec<&Verdict>> = HashMap::new();
        verdicts.iter().for_each(|it| by_file.entry(&it.file.name).or_default().push(it));

        let history = History::new(repo);
        let (mut queue, mut seen) =
            (Self { waiting: Vec::new(), coverage: Coverage::default(), problems }, HashSet::new());
        for one in statements {
            let all = by_file.get(one.file().name.as_str()).map_or(&[][..], Vec::as_slice);
            let from = |offset| all.partition_point(|it| it.claim().span.start < offset);
            let own = &all[from(one.statement.span.start)..from(one.statement.span.end)];
            if (one.statement.is_factual || !own.is_empty()) && seen.insert(one.id.clone()) {
                queue.file(one, own, &*history.files(When::Now));
            }
        }
        queue
    }

    pub fn ranked(project: &Project, files: &[Reading]) -> Self {
        let mut queue = Self::unranked(project, files);
        let history = History::new(project.repo());
        let weighed = queue.weigh_words(&history).and_then(|()| queue.weigh_changes(&history));
        queue.problems.extend(weighed.err().map(|why| why.to_string()));
        history.save();
        queue.weigh_disagreements();
        queue.waiting.sort_by_key(|one| std::cmp::Reverse(one.doubt));
        queue
    }

    /// Counts a statement, and lets it wait if neither a proof nor a verdict has settled it.
    fn file(&mut self, statement: Reviewed, verdicts: &[&Verdict], now: &dyn Files) {
        let coverage = &mut self.coverage;
        match &statement.standing {
            _ if verdicts.iter().any(|it| it.decision.level == Level::Error) => {
                coverage.refuted += 1
            }
            Standing::Judged(Judgement::False, _) => coverage.refuted += 1,
            Standing::Judged(Judgement::Holds, _) => coverage.confirmed += 1,
            Standing::Judged(Judgement::Unknown, _) | Standing::Unwatched(_) => {
                coverage.undecided += 1
            }
            Standing::Judged(Judgement::NoClaim, _) => {}
            Standing::Unreviewed if is_proved(&statement, verdicts) => coverage.proved += 1,
            Standing::Unreviewed | Standing::Lapsed(_) => {
                coverage.unreviewed += 1;
                self.waiting.push(suspect(statement, verdicts, now));
            }
        }
    }

    /// A name that the code does not have is a doubt, and one that few files have is a lead.
    fn weigh_words(&mut self, history: &History) -> Known<()> {
        let names: Vec<Vec<String>> =
            self.waiting.iter().map(|one| names_in(&one.statement)).collect();
        // Prose writes `PyO3` for the package `pyo3`.
        let lowered: Vec<String> = names.iter().flatten().map(|name| name.to_lowercase()).collect();
        let mut all: Vec<&str> =
            names.iter().flatten().chain(&lowered).map(String::as_str).collect();
        all.sort_unstable();
        all.dedup();
        let found = leads::holders(history, &all, "")?;
        let files =
            history.repo.tree().index.items().iter().map(|(path, _)| crate::paths::name(path));
        let file_names: HashSet<&str> =
            files.flat_map(|name| [name, crate::paths::stem(name)]).collect();
        for (one, names) in self.waiting.iter_mut().zip(&names) {
            let absent = names.iter().find(|it| {
                let is_found = found.contains_key(*it) || found.contains_key(&it.to_lowercase());
                !is_found && !file_names.contains(it.as_str())
            });
            if let Some(name) = absent {
                // A plain word in code may be a placeholder, or another program's.
                let is_compound =
                    name.contains(['_', '-']) || name.chars().skip(1).any(char::is_uppercase);
                one.doubt(
                    if is_compound { 30 } else { 8 },
                    format!("{} is nowhere in the code", quote(name)),
                );
            }
            let mut rare: Vec<&Holders> = names.iter().filter_map(|it| found.get(it)).collect();
            rare.retain(|holders| holders.count <= COMMON);
            rare.sort_by_key(|holders| holders.count);
            one.doubt += 2 * names.len().min(3) as u32;
            rare.iter().flat_map(|holders| &holders.paths).for_each(|path| one.lead(path));
        }
        Ok(())
    }

    fn weigh_changes(&mut self, history: &History) -> Known<()> {
        let Some(head) = history.repo.head() else { return Ok(()) };
        let mut last_changes: HashMap<String, Option<CommitId>> = HashMap::new();
        for group in self.waiting.chunk_by_mut(|a, b| {
            Rc::ptr_eq(&a.statement.reading.source, &b.statement.reading.source)
        }) {
            let file = Rc::clone(&group[0].statement.reading.source);
            let last_line = |one: &Waiting| {
                file.doc.slice(&one.statement.statement.span).lines().last().unwrap_or("").trim()
            };
            let wordings = Wordings::new(history, &file, group.iter().map(last_line).collect());
            for one in group.iter_mut().filter(|one| !one.leads.is_empty()) {
                let words = last_line(one);
                let Some(trail) = history.since(&|commit| wordings.was_said(words, commit))? else {
                    continue;
                };
                let written = history.oldest(&trail)?;
                for lead in &mut one.leads {
                    let today = history.content_id(head, &lead.path)?;
                    if history.content_id(written, &lead.path)? == today {
                        continue;
                    }
                    if !last_changes.contains_key(&lead.path) {
                        let same = history.since(&|commit| {
                            Ok(history.content_id(commit, &lead.path)? == today)
                        })?;
                        last_changes.insert(
                            lead.path.clone(),
                            same.map(|it| history.oldest(&it)).transpose()?,
                        );
                    }
                    lead.changed_in = last_changes[&lead.path];
                }
                // A directory changes with everything in it, which says little.
                let is_file = |lead: &Lead| history.repo.absolute(&lead.path).is_file();
                if let Some(lead) =
                    one.leads.iter().find(|lead| lead.changed_in.is_some() && is_file(lead))
                {
                    one.doubt(
                        10,
                        format!("{} has changed since this was written", quote(&lead.path)),
                    );
                }
            }
        }
        Ok(())
    }

    /// Two statements in nearly the same words that give other numbers cannot both be meant.
    fn weigh_disagreements(&mut self) {
        let texts: Vec<&str> =
            self.waiting.iter().map(|one| one.statement.wording.as_str()).collect();
        let numbers = |text: &str| -> Vec<String> {
            let words = text
                .split(|c: char| !is_word_char(c) && c != '.')
                .map(|it| it.trim_end_matches('.'));
            words
                .filter(|word| word.starts_with(|c: char| c.is_ascii_digit()))
                .map(str::to_owned)
                .collect()
        };
        let mut pairs = similar_pairs(&texts, SAME_SUBJECT);
        pairs.retain(|(a, b, _)| {
            let (own, other) = (numbers(texts[*a]), numbers(texts[*b]));
            !own.is_empty() && own.len() == other.len() && own != other
        });
        let mut told = HashSet::new();
        for (own, other) in pairs.into_iter().flat_map(|(a, b, _)| [(a, b), (b, a)]) {
            let other = &self.waiting[other].statement;
            let place = format!(
                "{}:{}",
                other.file().name,
                other.file().doc.line_number(other.statement.span.start)
            );
            if told.insert(own) {
                self.waiting[own].doubt(12, format!("it may disagree with {place}"));
            }
        }
    }
}

/// Whether it says nothing beyond claims that hold: `make test`, or "See `a.rs`".
fn is_proved(one: &Reviewed, verdicts: &[&Verdict]) -> bool {
    let (doc, span) = (&one.file().doc, &one.statement.span);
    let (mut rest, mut from) = (String::new(), span.start);
    for claim in verdicts.iter().map(|verdict| verdict.claim()) {
        rest += doc.text().get(from..claim.span.start).unwrap_or("");
        from = from.max(claim.span.end);
    }
    rest += doc.text().get(from..span.end).unwrap_or("");
    let letters = rest.chars().filter(|c| c.is_alphanumeric()).map(char::len_utf8).sum::<usize>();
    !verdicts.is_empty() && letters <= 8 && verdicts.iter().all(|it| it.proof == Proof::Holds)
}

/// What the proofs, and an earlier verdict, say against a statement.
fn suspect(statement: Reviewed, verdicts: &[&Verdict], now: &dyn Files) -> Waiting {
    let lapse = match &statement.standing {
        Standing::Lapsed(lapse) => Some((lapse.account.clone(), lapse.evidence.path.clone())),
        _ => None,
    };
    let mut one = Waiting::new(statement);
    if let Some((account, path)) = lapse {
        one.doubt(200, format!("its evidence has changed: {account}"));
        path.inspect(|path| one.lead(path));
    }
    let mut accounts = verdicts
        .iter()
        .filter(|it| it.decision.level > Level::Nothing)
        .filter_map(|it| it.account.as_ref());
    let is_missing = |it: &&&Verdict| {
        let is_plain = it
            .claim()
            .path()
            .is_none_or(|path| path.is_dir || path.is_nested() && path.path.contains('.'));
        matches!(it.proof, Proof::NeverHeld(_)) && it.claim().stance >= Stance::Hedged && is_plain
    };
    if let Some(account) = accounts.next() {
        one.doubt(50, account.message.clone());
        account.path.as_deref().inspect(|path| one.lead(path));
    } else if let Some(missing) = verdicts.iter().find(is_missing) {
        one.doubt(
            15,
            format!("{} was not found", quote(missing.file.doc.slice(&missing.claim().span))),
        );
    }
    // What a command or a file is said to do is wrong more often than that it exists.
    let names_a_program = |it: &&Verdict| match &it.claim().kind {
        ClaimKind::Task(_) => true,
        ClaimKind::Path(cited) => crate::repo::is_source(&cited.path),
        _ => false,
    };
    let words = one.statement.wording.split(' ').count();
    if words >= DESCRIPTION_WORDS && verdicts.iter().any(names_a_program) {
        one.doubt += 8;
    }
    for verdict in verdicts {
        match &verdict.claim().kind {
            ClaimKind::Path(cited) => {
                if let Ok(Some(path)) = Locator::new(&verdict.file, cited).only_file(now) {
                    one.lead(&path);
                }
            }
            ClaimKind::Line(..) => one.doubt += 20,
            ClaimKind::Task(task) => {
                one.doubt += 8;
                let names = crate::ecosystems::runner(task.runner)
                    .map_or(&[][..], |runner| runner.manifests);
                let places = names.iter().filter_map(|name| {
                    crate::paths::join(verdict.file.home(), &crate::paths::child(&task.dir, name))
                });
                places.filter(|path| now.has(path) == Ok(true)).for_each(|path| one.lead(&path));
            }
            _ => {}
        }
    }
    one
}

/// The words that would be in the code if the statement is about it: those in code, and compounds.
fn names_in(one: &Reviewed) -> Vec<String> {
    const LIMIT: usize = 24;
    let (doc, span) = (&one.file().doc, &one.statement.span);
    let words = doc
        .slice(span)
        .split(|c: char| !is_word_char(c) && c != '-')
        .map(|it| it.trim_matches('-'));
    let is_name = |word: &&str| {
        let is_code = crate::text::covers(&doc.outline.code, doc.span_of(word).start);
        let has_hump = word
            .as_bytes()
            .windows(2)
            .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
        // `cmd_*` and `<feature-name>` stand for other names.
        let after = &doc.text()[doc.span_of(word).end..];
        let is_pattern = word.ends_with('_')
            || after.starts_with(['<', '>', '{', '}'])
            || is_code && after.starts_with('*');
        !is_pattern
            && word.len() >= 4
            && word.starts_with(char::is_alphabetic)
            && (is_code || has_hump || word.contains('_'))
    };
    words.filter(is_name).take(LIMIT).map(str::to_owned).collect()
}
