//! Tells a session of the lines that its own changes touch, each line once.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Session;
use super::audit::Audit;
use super::call::Call;
use super::changes::{ChangeSet, Cursor};
use super::index::{self, Index};
use crate::base::paths;
use crate::base::store::{Witnesses, digest};
use crate::base::text::quote;
use crate::markdown::claims::statements::wording;
use crate::output::model;
use crate::project::agents::is_config_dir;
use crate::project::{Project, is_instruction_name};
use crate::repo::ecosystems;
use crate::repo::{FileDiff, Repo, glob_matches};
use crate::review::touch::{self, Age, Watchlist};
use crate::review::{Judgement, Ledger, Quotes, Standing};

const TOLD_AT_ONCE: usize = 3;
const AFTER_A_CALL: &str = "evolving-claude-md: that change may have made these lines false. \
    Correct any that it did, along with this work, and leave the others.";
const AFTER_A_TURN: &str = "evolving-claude-md: the last turn's changes may have made these lines false. \
    Correct any that they did, along with that work, and leave the others.";

#[derive(Serialize, Deserialize)]
struct Stored {
    cursor: Cursor,
    /// Digests of the statements.
    told: BTreeSet<String>,
    /// What the end of a turn found, until an event can carry it to the model, and the files
    /// that it is about.
    held: Option<(String, Witnesses)>,
}

/// One event's look at the session's changes.
pub struct Look<'a> {
    session: &'a Session<'a>,
    stored: Stored,
    /// A digest of the state as it was read.
    was: Option<String>,
    questions: Vec<Question>,
    /// The revision since which `review` lists them.
    since: String,
    /// HEAD has moved, or that is not known.
    pub may_have_committed: bool,
    /// The changes are of a kind that can prove a line false, so they are worth a whole audit.
    may_be_proof: bool,
}

struct Question {
    score: f32,
    key: String,
    file: String,
    changed_file: String,
    lines: std::ops::RangeInclusive<usize>,
    /// As the model is told it.
    text: String,
}

fn fingerprint(stored: &Stored) -> String {
    digest(&serde_json::to_string(stored).ok())
}

/// A compaction goes on with the same work. Any other start puts earlier changes behind it.
pub(super) fn begin(session: &Session) {
    let mut look = Look::new(session);
    if !session.is_compacted && look.was.is_some() {
        look.stored.cursor = Cursor::now(session);
    }
    look.save();
}

impl<'a> Look<'a> {
    pub fn new(session: &'a Session) -> Self {
        let saved: Option<Stored> = session.load("touched");
        let may_have_committed = saved.as_ref().is_none_or(|it| it.cursor.has_head_moved());
        let fresh = || Stored { cursor: Cursor::now(session), told: BTreeSet::new(), held: None };
        Self {
            session,
            was: saved.as_ref().map(fingerprint),
            stored: saved.unwrap_or_else(fresh),
            questions: Vec::new(),
            since: "HEAD".to_owned(),
            may_have_committed,
            may_be_proof: may_have_committed,
        }
    }

    pub fn is_worth_an_audit(&self) -> bool {
        self.may_be_proof || !self.questions.is_empty()
    }

    pub fn at_call(&mut self, call: &Call) {
        let repo = self.session.repo();
        self.at_head(&repo);
        let named = self.stored.cursor.named(self.session, &repo, call);
        self.ask(&repo, named);
    }

    pub fn at_end_of_turn(&mut self, has_worked: bool) {
        let repo = self.session.repo();
        self.at_head(&repo);
        let changes = self.stored.cursor.end_turn(self.session, &repo, has_worked);
        self.ask(&repo, changes);
        if !has_worked {
            self.questions.clear();
        }
    }

    fn at_head(&mut self, repo: &Repo) {
        if self.may_have_committed {
            let committed = self.stored.cursor.committed(self.session, repo);
            // If the time limit ends this call, the next must not try the same again.
            self.save();
            if let Some(base) = committed.base {
                self.since = format!("{:.8}", base.to_string());
            }
            self.ask(repo, committed);
        }
    }

    fn ask(&mut self, repo: &Repo, ChangeSet { mut diffs, base }: ChangeSet) {
        if diffs.is_empty() {
            return;
        }
        if diffs.iter().any(is_new_instruction_file) {
            index::discard(self.session);
        }
        let index = Index::Statements.get(self.session, watched);
        let (watchlist, quotes): (Watchlist, Quotes) = index.decode();
        self.may_be_proof |= diffs.iter().any(|diff| may_be_proof(diff) || quotes.lose_one(diff));
        let mut age = None;
        touch::follow_renames(&mut diffs);
        for touch in watchlist.touched(&diffs) {
            let statement = &touch.statement;
            let key = digest(&(&statement.file, wording(statement.text())));
            if self.stored.told.contains(&key) || self.questions.iter().any(|it| it.key == key) {
                continue;
            }
            let age = age.get_or_insert_with(|| base.or(repo.head()).map(|it| Age::at(repo, it)));
            let is_old = age.as_mut().is_none_or(|it| it.is_old(&statement.file, statement.text()));
            if is_old && !repo.keeps_private(&repo.absolute(&touch.diff.path)) {
                self.questions.push(Question {
                    score: touch.score,
                    key,
                    file: statement.file.clone(),
                    changed_file: touch.diff.path.clone(),
                    lines: statement.line..=statement.line + statement.text().lines().count() - 1,
                    text: model::touched(&touch),
                });
            }
        }
    }

    /// What is proved false is the drift alert's to tell, if it is the session's doing.
    pub fn leave_out_proved(&mut self, audit: &Audit) {
        let is_proved =
            |it: &Question| audit.falsehoods().any(|one| one.is_within(&it.file, &it.lines));
        self.questions.retain(|question| !is_proved(question));
    }

    /// Takes the likeliest questions, and says how many more there are.
    fn take(&mut self) -> (Vec<Question>, usize) {
        let mut open = std::mem::take(&mut self.questions);
        open.sort_by(|a, b| b.score.total_cmp(&a.score));
        let rest = open.split_off(open.len().min(TOLD_AT_ONCE));
        self.stored.told.extend(open.iter().map(|it| it.key.clone()));
        (open, rest.len())
    }

    fn command(&self) -> String {
        quote(&format!("evolve-md review --since {}", self.since))
    }

    fn message(&self, opening: &str, questions: &[Question], rest: usize) -> Option<String> {
        let mut lines = vec![opening.to_owned()];
        lines.extend(questions.iter().map(|it| format!("- {}", it.text)));
        if rest > 0 {
            lines.push(format!("… and {rest} more; {} lists them.", self.command()));
        }
        (!questions.is_empty()).then(|| lines.join("\n"))
    }

    pub fn tell_the_model(mut self) -> Option<String> {
        let (questions, rest) = self.take();
        self.save();
        self.message(AFTER_A_CALL, &questions, rest)
    }

    /// Context at the end of a turn would force another, so the model hears with the next prompt.
    pub fn tell_the_user(mut self) -> Option<String> {
        let (questions, rest) = self.take();
        if let Some(message) = self.message(AFTER_A_TURN, &questions, rest) {
            let files = questions.iter().flat_map(|it| [&it.file, &it.changed_file]);
            let root = &self.session.layout().root;
            self.stored.held = Some((message, Witnesses::of(files.map(|file| root.join(file)))));
        }
        self.save();
        let mut places: Vec<String> =
            questions.iter().map(|it| model::place_of(&it.file, *it.lines.start())).collect();
        places.extend((rest > 0).then(|| format!("and {rest} more")));
        let (list, command) = (places.join(", "), self.command());
        (!places.is_empty()).then(|| {
            format!("evolving-claude-md: this turn's changes may have made {list} false; {command} shows why.")
        })
    }

    /// Nothing, if the user has since edited the lines or the code.
    pub fn take_held(mut self) -> Option<String> {
        let held = self.stored.held.take();
        self.save();
        held.filter(|(_, files)| files.still_hold()).map(|(message, _)| message)
    }

    fn save(&self) {
        if self.was != Some(fingerprint(&self.stored)) {
            self.session.save("touched", &self.stored);
        }
    }
}

fn watched(project: &Project) -> (Watchlist<'static>, Quotes) {
    let mut statements = Ledger::of(project.repo(), project.instructions()).statements;
    statements.retain(|one| {
        touch::is_watched(one.file(), &one.statement)
            && !matches!(one.standing, Standing::Judged(Judgement::False | Judgement::NoClaim))
    });
    let statements = statements.iter().map(|it| (it.file(), &it.statement));
    (Watchlist::of(project.repo(), statements), Quotes::of(project.repo()))
}

fn is_new_instruction_file(diff: &FileDiff) -> bool {
    let is_extension = paths::parents(&diff.path).any(|dir| is_config_dir(paths::name(dir)));
    diff.old.is_none()
        && paths::is_markdown(&diff.path)
        && (is_extension || is_instruction_name(&diff.path))
}

/// A deletion or a manifest's change can break any file's claims, a skill's too.
fn may_be_proof(diff: &FileDiff) -> bool {
    let is_manifest = |pattern: &&str| glob_matches(pattern, paths::name(&diff.path));
    diff.new.is_none() || ecosystems::manifest_patterns().iter().any(is_manifest)
}
