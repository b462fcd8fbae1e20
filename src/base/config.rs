//! Settings: the defaults, then the user's file, then the project's, key by key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::finding::Severity;
use crate::base::store::Disk;
use crate::base::text::{clip, quote};

/// Settings of evolving-claude-md.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Config {
    /// Size in KB above which an instruction file is over budget.
    pub file_warn_kb: f64,
    /// Size in KB above which compaction is recommended; also the budget of all that loads at launch.
    pub file_recommend_kb: f64,
    /// Bytes by which what is over budget may grow before size-growth fails.
    pub growth_tolerance_bytes: usize,
    /// Lines in the log above which it is over budget.
    pub lines_warn: usize,
    /// Lines in the log above which compaction is recommended.
    pub lines_recommend: usize,
    /// Entries in the log above which it is over budget.
    pub entries_warn: usize,
    /// Entries in the log above which compaction is recommended.
    pub entries_recommend: usize,
    /// Characters above which an entry is oversized.
    pub mega_entry_chars: usize,
    /// Live entries under one tag that make it ready to become a rule.
    #[schemars(range(min = 1))]
    pub topic_cluster: usize,
    /// Top-level directories from which a description of the layout is expected.
    pub layout_min_dirs: usize,
    /// Run no-build-command and no-layout.
    pub coverage: bool,
    /// Check the size of local, nested and rule files too.
    pub nested: bool,
    /// Run unadopted.
    pub adoption_check: bool,
    /// Commits from which a log with no entry is reported.
    pub empty_log_commits: usize,
    /// How many times larger than the instructions the docs must be for empty-log.
    pub empty_log_docs_ratio: f64,
    /// Run recurrence.
    pub docs_recurrence: bool,
    /// Report directories that are never mentioned, or mentioned and gone.
    pub layout_drift: bool,
    /// Files that a directory needs before unmentioned-dir counts it.
    pub drift_min_files: usize,
    /// Ask for lessons once, when a session has made commits.
    pub capture_prompt: CapturePrompt,
    /// Offer to log a lesson found in a commit message.
    pub commit_mining: bool,
    /// Run changelog-mirror.
    pub changelog_mirror: bool,
    /// Percentage of entries naming a release from which the log mirrors the changelog.
    pub changelog_mirror_pct: f64,
    /// Where new entries wait as pending notes instead of going to the log.
    pub lane_spool: LaneSpool,
    /// Record which files load, and run not-seen-loading.
    pub load_evidence: bool,
    /// Sessions in which a file must be absent before not-seen-loading reports it.
    #[schemars(range(min = 1))]
    pub load_min_sessions: usize,
    /// Follow Supersedes: links.
    pub supersede_check: bool,
    /// Days for which an entry counts as recent.
    pub recent_days: u32,
    /// Entries within two days from which compaction proposes to merge those on one subject.
    #[schemars(range(min = 1))]
    pub merge_cluster: usize,
    /// Tell the model when its own work makes a line false or touches one, and when following a line fails.
    pub drift_alerts: bool,
    /// Ids of checks to switch off.
    pub disabled_checks: Vec<String>,
    /// By check id, the severity of that check's findings: error, warning or advice.
    pub severity: BTreeMap<String, Severity>,
    /// More Markdown files to check, as gitignore patterns.
    pub include: Vec<String>,
    /// Instruction files to leave unchecked, as gitignore patterns.
    pub exclude: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CapturePrompt {
    Off,
    SessionEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LaneSpool {
    /// In linked worktrees.
    Auto,
    /// In linked worktrees, and on any branch but the default one.
    Branch,
    /// Nowhere.
    Off,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            file_warn_kb: 25.0,
            file_recommend_kb: 40.0,
            growth_tolerance_bytes: 512,
            lines_warn: 200,
            lines_recommend: 300,
            entries_warn: 25,
            entries_recommend: 35,
            mega_entry_chars: 800,
            topic_cluster: 3,
            layout_min_dirs: 5,
            coverage: true,
            nested: true,
            adoption_check: true,
            empty_log_commits: 20,
            empty_log_docs_ratio: 5.0,
            docs_recurrence: true,
            layout_drift: true,
            drift_min_files: 3,
            capture_prompt: CapturePrompt::Off,
            commit_mining: false,
            changelog_mirror: true,
            changelog_mirror_pct: 40.0,
            lane_spool: LaneSpool::Auto,
            load_evidence: true,
            load_min_sessions: 5,
            supersede_check: true,
            recent_days: 14,
            merge_cluster: 4,
            drift_alerts: true,
            disabled_checks: Vec::new(),
            severity: BTreeMap::new(),
            include: Vec::new(),
            exclude: Vec::new(),
        }
    }
}

impl Config {
    pub fn file_budget(&self) -> usize {
        (self.file_warn_kb * 1024.0).round() as usize
    }

    pub fn file_ceiling(&self) -> usize {
        (self.file_recommend_kb * 1024.0).round() as usize
    }

    pub fn is_disabled(&self, check: &str) -> bool {
        self.disabled_checks.iter().any(|id| id.eq_ignore_ascii_case(check))
    }

    pub fn to_map(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(map)) => map,
            _ => unreachable!("a struct serialises to an object"),
        }
    }
}

/// A setting that was ignored, and why.
#[derive(Clone, Debug)]
pub struct Problem {
    pub file: PathBuf,
    pub key: Option<String>,
    pub message: String,
}

/// The settings in force, and where they came from.
#[derive(Debug, Default)]
pub struct Settings {
    pub config: Config,
    pub origins: BTreeMap<String, PathBuf>,
    pub problems: Vec<Problem>,
}

/// The settings for which zero would report every project.
const AT_LEAST_ONE: [&str; 3] = ["topic_cluster", "merge_cluster", "load_min_sessions"];

impl Settings {
    /// Reads the files in order; a later one wins.
    pub fn load(disk: &Disk, files: &[PathBuf]) -> Self {
        let mut settings = Self::default();
        for file in files {
            match disk.read_json::<Map<String, Value>>(file) {
                Ok(layer) => layer.into_iter().for_each(|layer| settings.overlay(file, layer)),
                Err(error) => {
                    settings.reject(file, None, format!("file ignored: {}", error.root_cause()))
                }
            }
        }
        settings
    }

    fn overlay(&mut self, file: &Path, layer: Map<String, Value>) {
        let mut values = self.config.to_map();
        for (key, written) in layer {
            if is_comment(&key) {
                continue;
            }
            if let ("severity", Value::Object(entries)) = (key.as_str(), &written) {
                self.overlay_severities(file, entries);
                values = self.config.to_map();
                continue;
            }
            let Some(current) = values.get(&key).cloned() else {
                let twin = values.keys().find(|known| strsim::jaro_winkler(known, &key) > 0.93);
                let guess =
                    twin.map(|twin| format!("; did you mean `{twin}`?")).unwrap_or_default();
                self.reject(file, Some(&key), format!("unknown setting {}{guess}", quote(&key)));
                continue;
            };
            let value = coerce(&key, &current, written.clone());
            let least = if AT_LEAST_ONE.contains(&key.as_str()) { 1.0 } else { 0.0 };
            let in_range = value.as_f64().is_none_or(|number| number >= least);
            values[&key] = value;
            match Config::deserialize(Value::Object(values.clone())) {
                Ok(config) if in_range => {
                    self.config = config;
                    self.origins.insert(key, file.to_owned());
                }
                _ => {
                    let message = format!(
                        "`{key}` must be {}, not {}; using {current}",
                        expected(&key, &current, least),
                        clip(&written.to_string(), 40),
                    );
                    self.reject(file, Some(&key), message);
                    values[&key] = current;
                }
            }
        }
    }

    /// Merges check by check, so that one invalid entry does not discard the others.
    fn overlay_severities(&mut self, file: &Path, entries: &Map<String, Value>) {
        for (id, written) in entries.iter().filter(|(id, _)| !is_comment(id)) {
            let name = Value::from(written.as_str().unwrap_or_default().trim().to_lowercase());
            if let Ok(severity) = Severity::deserialize(name) {
                self.config.severity.insert(id.to_lowercase(), severity);
                self.origins.insert("severity".to_owned(), file.to_owned());
            } else {
                let message = format!(
                    r#"the severity of {} must be "error", "warning" or "advice", not {}; `disabled_checks` switches a check off"#,
                    quote(id),
                    clip(&written.to_string(), 40),
                );
                self.reject(file, Some(id), message);
            }
        }
    }

    fn reject(&mut self, file: &Path, key: Option<&str>, message: String) {
        self.problems.push(Problem { file: file.to_owned(), key: key.map(str::to_owned), message });
    }
}

/// `$schema`, and the usual stand-ins for comments in JSON.
fn is_comment(key: &str) -> bool {
    key.starts_with(['$', '_', '/'])
}

/// Reads the spellings that the Python plugin accepted and that mean only one thing.
fn coerce(key: &str, current: &Value, written: Value) -> Value {
    let is_off = written.is_null() || written == 0 || written == "" || written == false;
    let number = written.as_f64().or_else(|| written.as_str()?.trim().parse().ok());
    match (current, number) {
        (Value::Bool(_), _) if is_off || written == 1 => Value::Bool(!is_off),
        (Value::Number(_), Some(n)) if n.fract() == 0.0 => Value::from(n as i64),
        (Value::Number(_), Some(n)) => Value::from(n),
        _ if key == "capture_prompt" && is_off => Value::from("off"),
        _ => written,
    }
}

fn expected(key: &str, current: &Value, least: f64) -> String {
    match current {
        Value::Bool(_) => "true or false, without quotes".to_owned(),
        Value::Number(n) if n.is_f64() => format!("a number from {least} up"),
        Value::Number(_) => format!("a whole number from {least} up"),
        Value::Array(_) => "a list of strings".to_owned(),
        Value::Object(_) => r#"an object such as {"size-growth": "warning"}"#.to_owned(),
        _ if key == "lane_spool" => r#""auto", "branch" or "off""#.to_owned(),
        _ => r#""off" or "session-end""#.to_owned(),
    }
}
