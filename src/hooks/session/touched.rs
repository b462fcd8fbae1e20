//! Tells a session of the lines that its own changes touch, each line once.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Session;
use super::audit::Audit;
use super::call::Call;
use super::changes::{ChangeSet, Cursor};
use super::index::{self, Index};
use crate::base::paths;
use crate::base::store::{Dependencies, digest};
use crate::base::text::quote;
use crate::markdown::claims::statements::wording;
use crate::output::model;
use crate::project::agents::is_config_dir;
use crate::project::{Project, is_instruction_name};
use crate::repo::ecosystems;
use crate::repo::{FileDiff, Repo, glob_matches};
use crate::review::touch::{self, StatementAge, Watchlist};
use crate::review::{Judgement, Ledger, Quotes, ReviewStatus};

const TOLD_AT_ONCE: usize = 3;
const AFTER_A_CALL: &str = "evolving-claude-md: that change may have made these lines false. \
    Correct any that it did, along with this work, and leave the others.";
const AFTER_A_TURN: &str = "evolving-claude-md: the last turn's changes may have made these lines false. \
    Correct any that they did, along with that work, and leave the others.";

#[derive(Serialize, Deserialize)]
struct TouchState {
    cursor: Cursor,
    /// Digests of the statements.
    told: BTreeSet<String>,
    /// The message for the model from the end of the last turn, and the files that it is about.
    held: Option<(String, Dependencies)>,
}

/// Finds the touched lines during one hook event.
pub struct TouchTracker<'a> {
    session: &'a Session<'a>,
    stored: TouchState,
    /// A digest of the state as it was read.
    saved_digest: Option<String>,
    questions: Vec<TouchedLine>,
    /// The revision to suggest for `review --since`.
    since: String,
    /// HEAD has moved, or that is not known.
    pub may_have_committed: bool,
    /// The changes are of a kind that can prove a line false, so they are worth a whole audit.
    may_be_proof: bool,
}

struct TouchedLine {
    score: f32,
    key: String,
    file: String,
    changed_file: String,
    lines: std::ops::RangeInclusive<usize>,
    /// As the model is told it.
    text: String,
}

fn fingerprint(stored: &TouchState) -> String {
    digest(&serde_json::to_string(stored).ok())
}

/// Ignores the changes from before a session's start, unless it is restarting after a compaction.
pub(super) fn begin(session: &Session) {
    let mut tracker = TouchTracker::new(session);
    if !session.is_compacted && tracker.saved_digest.is_some() {
        tracker.stored.cursor = Cursor::now(session);
    }
    tracker.save();
}

impl<'a> TouchTracker<'a> {
    pub fn new(session: &'a Session) -> Self {
        let saved: Option<TouchState> = session.load("touched");
        let may_have_committed = saved.as_ref().is_none_or(|it| it.cursor.has_head_moved());
        let fresh =
            || TouchState { cursor: Cursor::now(session), told: BTreeSet::new(), held: None };
        Self {
            session,
            saved_digest: saved.as_ref().map(fingerprint),
            stored: saved.unwrap_or_else(fresh),
            questions: Vec::new(),
            since: "HEAD".to_owned(),
            may_have_committed,
            may_be_proof: may_have_committed,
        }
    }

    pub fn needs_audit(&self) -> bool {
        self.may_be_proof || !self.questions.is_empty()
    }

    pub fn at_call(&mut self, call: &Call) {
        let repo = self.session.repo();
        self.at_head(&repo);
        let named = self.stored.cursor.named(self.session, &repo, call);
        self.find_touched(&repo, named);
    }

    pub fn at_end_of_turn(&mut self, has_worked: bool) {
        let repo = self.session.repo();
        self.at_head(&repo);
        let changes = self.stored.cursor.end_turn(self.session, &repo, has_worked);
        self.find_touched(&repo, changes);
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
            self.find_touched(repo, committed);
        }
    }

    fn find_touched(&mut self, repo: &Repo, ChangeSet { mut diffs, base }: ChangeSet) {
        if diffs.is_empty() {
            return;
        }
        if diffs.iter().any(is_new_instruction_file) {
            index::discard(self.session);
        }
        let index = Index::Statements.get(self.session, watched);
        let (watchlist, quotes): (Watchlist, Quotes) = index.decode();
        self.may_be_proof |=
            diffs.iter().any(|diff| may_be_proof(diff) || quotes.any_removed_by(diff));
        let mut age = None;
        touch::follow_renames(&mut diffs);
        for touch in watchlist.touched(&diffs) {
            let statement = &touch.statement;
            let key = digest(&(&statement.file, wording(statement.text())));
            if self.stored.told.contains(&key) || self.questions.iter().any(|it| it.key == key) {
                continue;
            }
            let age = age
                .get_or_insert_with(|| base.or(repo.head()).map(|it| StatementAge::at(repo, it)));
            let is_old = age.as_mut().is_none_or(|it| it.is_old(&statement.file, statement.text()));
            if is_old && !repo.keeps_private(&repo.absolute(&touch.diff.path)) {
                self.questions.push(TouchedLine {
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

    /// Drops the lines that are proved false, which the drift alert reports.
    pub fn drop_proved(&mut self, audit: &Audit) {
        let is_proved =
            |it: &TouchedLine| audit.falsehoods().any(|one| one.is_within(&it.file, &it.lines));
        self.questions.retain(|question| !is_proved(question));
    }

    /// Takes the highest-scoring lines, and returns how many more there are.
    fn take(&mut self) -> (Vec<TouchedLine>, usize) {
        let mut open = std::mem::take(&mut self.questions);
        open.sort_by(|a, b| b.score.total_cmp(&a.score));
        let rest = open.split_off(open.len().min(TOLD_AT_ONCE));
        self.stored.told.extend(open.iter().map(|it| it.key.clone()));
        (open, rest.len())
    }

    fn command(&self) -> String {
        quote(&format!("evolve-md review --since {}", self.since))
    }

    fn message(&self, opening: &str, questions: &[TouchedLine], rest: usize) -> Option<String> {
        let mut lines = vec![opening.to_owned()];
        lines.extend(questions.iter().map(|it| format!("- {}", it.text)));
        if rest > 0 {
            lines.push(format!("… and {rest} more; {} lists them.", self.command()));
        }
        (!questions.is_empty()).then(|| lines.join("\n"))
    }

    pub fn report_to_model(mut self) -> Option<String> {
        let (questions, rest) = self.take();
        self.save();
        self.message(AFTER_A_CALL, &questions, rest)
    }

    /// Returns the user's message. The model's is kept for the next prompt, since context at the
    /// end of a turn would force another turn.
    pub fn report_to_user(mut self) -> Option<String> {
        let (questions, rest) = self.take();
        if let Some(message) = self.message(AFTER_A_TURN, &questions, rest) {
            let files = questions.iter().flat_map(|it| [&it.file, &it.changed_file]);
            let root = &self.session.layout().root;
            self.stored.held = Some((message, Dependencies::of(files.map(|file| root.join(file)))));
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

    /// The message kept from the last turn, unless the user has since edited the lines or the code.
    pub fn take_held(mut self) -> Option<String> {
        let held = self.stored.held.take();
        self.save();
        held.filter(|(_, files)| files.are_unchanged()).map(|(message, _)| message)
    }

    fn save(&self) {
        if self.saved_digest != Some(fingerprint(&self.stored)) {
            self.session.save("touched", &self.stored);
        }
    }
}

fn watched(project: &Project) -> (Watchlist<'static>, Quotes) {
    let mut statements = Ledger::of(project.repo(), project.instructions()).statements;
    statements.retain(|one| {
        touch::is_watched(one.file(), &one.statement)
            && !matches!(one.status, ReviewStatus::Judged(Judgement::False | Judgement::NoClaim))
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
