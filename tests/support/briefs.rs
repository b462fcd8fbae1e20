//! Playing the reader of a review's brief.

use serde_json::{Value, json};

use super::{Run, Sandbox};

/// The id that a brief shows before some words.
#[track_caller]
pub fn id_of(brief: &str, words: &str) -> String {
    let lines = brief.lines().filter_map(|line| line.split_once("| "));
    let mut own = lines.filter(|(id, text)| id.len() == 6 && text.contains(words));
    own.next().unwrap_or_else(|| panic!("no statement has {words:?} in:\n{brief}")).0.to_owned()
}

/// Each verdict is for the statement with the words beside it. The end mark comes last.
#[track_caller]
pub fn answer_to(brief: &str, verdicts: &[(&str, Value)]) -> String {
    let mut answer = String::new();
    for (words, verdict) in verdicts {
        let mut verdict = verdict.clone();
        verdict["id"] = id_of(brief, words).into();
        answer += &format!("{verdict}\n");
    }
    answer + brief.lines().rfind(|line| line.starts_with("{\"end\"")).unwrap() + "\n"
}

pub fn replacing(old: &str, new: &str) -> Value {
    json!({"verdict": "false", "reason": "The code differs.", "old": old, "replacement": new})
}

pub fn holding(path: &str, quote: &str) -> Value {
    json!({"verdict": "holds", "evidence": [{"path": path, "quote": quote}]})
}

impl Sandbox {
    #[track_caller]
    pub fn brief(&self, scope: &str) -> String {
        self.run(&format!("review --prompt {scope}")).exits(0).stdout
    }

    /// Asks for a brief, and records an answer to it without naming the scope again.
    #[track_caller]
    pub fn review(&self, scope: &str, verdicts: &[(&str, Value)]) -> Run {
        self.pipe("review --record", &answer_to(&self.brief(scope), verdicts))
    }

    /// The text of each statement that waits.
    pub fn waiting(&self, scope: &str) -> Vec<String> {
        let listed = self.run(&format!("review --json {scope}")).exits(0).json();
        let all = listed["statements"].as_array().unwrap().iter();
        all.map(|it| it["text"].as_str().unwrap().to_owned()).collect()
    }
}
