//! Passes briefs to the reviewer subagent and stores its answers, outside the main conversation.
//!
//! The subagent has no shell, and a hook has too little time to write a brief or to check an answer.
//! So commands do both, and the hooks only take from and add to the state.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Session;
use crate::base::store::State;
use crate::review::answer::Answer;

pub const REVIEWER: &str = "evolving-claude-md:reviewer";
const BRIEFS: &str = "review-briefs.json";
const ANSWERS: &str = "review-answers.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Delegation {
    /// Pairs of a name, which the model uses as the subagent's prompt, and a brief.
    pub briefs: Vec<(String, String)>,
    /// The ids of their statements.
    pub asked: Vec<String>,
}

impl Delegation {
    pub fn load(state: &State) -> Option<Self> {
        state.load(BRIEFS)
    }

    pub fn save(&self, state: &State) -> Result<()> {
        ensure!(
            state.save(BRIEFS, self),
            "cannot write to the client's config directory; give an agent `evolve-md review --prompt` instead"
        );
        Ok(())
    }

    /// One answer for each subagent. If it was reminded to finish, its two messages are joined.
    pub fn answers(state: &State) -> Vec<Answer> {
        let mut texts: BTreeMap<String, String> = BTreeMap::new();
        for (subagent, text) in state.load_appended::<(String, String)>(ANSWERS) {
            *texts.entry(subagent).or_default() += &(text + "\n");
        }
        texts.values().map(|text| Answer::from_lines(text)).collect()
    }

    pub fn clear(state: &State) {
        state.remove(ANSWERS);
        state.remove(BRIEFS);
    }
}

/// The input of a call that starts the reviewer, with its brief for a prompt, or why there is none.
pub fn with_brief(session: &Session, input: &Value) -> Option<Result<Value, &'static str>> {
    let prompt = input["prompt"].as_str().filter(|_| input["subagent_type"] == REVIEWER)?;
    let briefs = Delegation::load(&session.state()).unwrap_or_default().briefs;
    let Some((_, brief)) = briefs.into_iter().find(|(name, _)| prompt.contains(name)) else {
        return Some(Err(
            "No brief has that name. Run `evolve-md review --delegate`, and use the prompts that it prints.",
        ));
    };
    let mut input = input.clone();
    input["prompt"] = brief.into();
    // In the background, its answer could come after the command that collects it.
    input["run_in_background"] = false.into();
    Some(Ok(input))
}

/// Returns a reminder for a reviewer that has not finished.
pub fn keep_answer(session: &Session, answer: &str) -> Option<&'static str> {
    session.state().append(ANSWERS, &(session.subagent, answer));
    let reminder = "Your answer lacks the brief's last line. Check any statements that are left, \
        give the verdicts that you have not yet given as JSON, and end with that line.";
    Answer::from_lines(answer).ends.is_empty().then_some(reminder)
}
