//! A throw-away project with its own home, and the built executables run against it.
#![allow(dead_code)] // Each test target uses a part.

pub mod briefs;
pub mod skills;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const TODAY: &str = "2026-06-15";
pub const HEADING: &str = "### Decisions & Learnings (Recent — last 14 days)\n";

pub fn source_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn built_dir() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_evolve-md")).parent().unwrap()
}

pub fn entry(date: &str, tag: &str, text: &str) -> String {
    format!("- {date} — **{tag}** — {text}. Why: it broke once.\n")
}

pub fn log(items: &str) -> String {
    format!("# Project\n\n{HEADING}\n{items}")
}

/// Hooks take no `--today`, so their fixtures are dated by the clock.
pub fn days_ago(days: i64) -> String {
    let then = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days);
    jiff::tz::TimeZone::UTC.to_datetime(then).date().to_string()
}

pub fn many_entries(count: usize, date: &str) -> String {
    (0..count).map(|n| entry(date, &format!("topic-{n}"), &format!("lesson {n}"))).collect()
}

pub struct Sandbox {
    dir: std::sync::Arc<TempDir>,
    pub root: PathBuf,
    pub home: PathBuf,
    vars: Vec<(String, String)>,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in: {}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in: {}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn is_silent(&self) {
        assert_eq!((self.status, self.stdout.as_str(), self.stderr.as_str()), (0, "", ""));
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}\n{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn denies(self, reason: &str) -> Self {
        assert_eq!(
            self.json()["hookSpecificOutput"]["permissionDecision"],
            "deny",
            "{}",
            self.stdout
        );
        self.says(reason)
    }

    /// The context that a hook gave the model, without a decision.
    #[track_caller]
    pub fn context(&self) -> String {
        let reply = &self.json()["hookSpecificOutput"];
        assert!(reply["permissionDecision"].is_null(), "{}", self.stdout);
        reply["additionalContext"].as_str().unwrap().to_owned()
    }
}

impl Sandbox {
    /// A project outside git.
    pub fn plain() -> Self {
        let dir = TempDir::new().unwrap();
        let base = dunce::canonicalize(dir.path()).unwrap();
        let (root, home) = (base.join("project"), base.join("home"));
        fs::create_dir_all(&root).unwrap();
        fs::create_dir_all(home.join(".claude")).unwrap();
        Self { dir: dir.into(), root, home, vars: Vec::new() }
    }

    /// A repository with these files in one commit.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::plain();
        sandbox.git("init -q -b main");
        sandbox.write_all(files).commit();
        sandbox
    }

    /// A repository whose CLAUDE.md has this text, beside files that each hold their own name.
    pub fn citing(text: &str, files: &[&str]) -> Self {
        let files: Vec<_> =
            files.iter().map(|path| (*path, *path)).chain([("CLAUDE.md", text)]).collect();
        Self::with(&files)
    }

    /// Moves a file or directory, without telling git.
    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    /// The `text` of every error.
    pub fn errors(&self) -> Vec<String> {
        self.rated(&["error"])
    }

    pub fn warnings(&self) -> Vec<String> {
        self.rated(&["warning"])
    }

    /// The `text` of every error and warning.
    pub fn reported(&self) -> Vec<String> {
        self.rated(&["error", "warning"])
    }

    fn rated(&self, severities: &[&str]) -> Vec<String> {
        let mut findings = self.report("")["findings"].as_array().unwrap().clone();
        findings.retain(|finding| severities.iter().any(|it| finding["severity"] == *it));
        texts(&findings)
    }

    pub fn with_log(items: &str) -> Self {
        Self::with(&[("CLAUDE.md", &log(items))])
    }

    /// The same machine, seen from another directory.
    pub fn at(&self, path: &str) -> Self {
        let root = dunce::canonicalize(self.path(path)).unwrap();
        Self { dir: self.dir.clone(), root, home: self.home.clone(), vars: self.vars.clone() }
    }

    pub fn var(&self, name: &str, value: impl AsRef<Path>) -> Self {
        let mut other = self.at(".");
        other.vars.push((name.to_owned(), value.as_ref().display().to_string()));
        other
    }

    pub fn worktree(&self, branch: &str) -> Self {
        let path = format!("../lane-{}", branch.replace('/', "_"));
        self.git(&format!("worktree add -q -b {branch} {path}"));
        self.at(&path)
    }

    /// From the project's root, or with `~/` from the home directory.
    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| self.root.join(path), |rest| self.home.join(rest))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn write_all(&self, files: &[(&str, &str)]) -> &Self {
        files.iter().fold(self, |sandbox, (path, content)| sandbox.write(path, content))
    }

    /// Where the client keeps this project's auto memory.
    pub fn memory_file(&self) -> String {
        let name = self.root.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        format!("~/.claude/projects/{name}/memory/MEMORY.md")
    }

    pub fn configure(&self, config: Value) -> &Self {
        self.write(".claude/evolving-claude-md/config.json", config.to_string())
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
        self
    }

    /// A program with nothing of this machine's environment but its search path.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.env_clear().current_dir(&self.root);
        command.envs(
            ["PATH", "SYSTEMROOT", "TEMP"]
                .iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command
            .envs([("HOME", &self.home), ("USERPROFILE", &self.home)])
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command.envs(self.vars.clone());
        command
    }

    pub fn spawn(
        &self,
        program: impl AsRef<std::ffi::OsStr>,
        arguments: &str,
        stdin: impl Into<Vec<u8>>,
    ) -> Run {
        let mut command = Command::from_std(self.command(program));
        command.args(shlex::split(arguments).unwrap()).write_stdin(stdin).output().unwrap().into()
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.spawn("git", arguments, "").exits(0).stdout.trim().to_owned()
    }

    pub fn commit(&self) -> String {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
        self.git("rev-parse HEAD")
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, stdin: &str) -> Run {
        self.spawn(built_dir().join("evolve-md"), &format!("--today {TODAY} {arguments}"), stdin)
    }

    pub fn report(&self, arguments: &str) -> Value {
        self.run(&format!("check --format json {arguments}")).json()
    }

    pub fn findings(&self, check: &str) -> Vec<Value> {
        of_check(&self.report(""), check)
    }

    /// The `text` of each finding of one check.
    pub fn found(&self, check: &str) -> Vec<String> {
        texts(&self.findings(check))
    }

    pub fn hinted(&self, check: &str) -> Vec<String> {
        texts(&of_check(&self.report("--hints"), check))
    }

    #[track_caller]
    pub fn is_clean(&self) {
        assert_eq!(self.report("")["findings"], json!([]));
    }

    /// Runs a hook in session `s`, from this directory.
    pub fn hook(&self, name: &str, event: &str, mut payload: Value) -> Run {
        payload["hook_event_name"] = json!(event);
        payload["cwd"] = json!(self.root);
        payload.as_object_mut().unwrap().entry("session_id").or_insert(json!("s"));
        self.raw_hook(name, payload.to_string())
    }

    #[track_caller]
    pub fn raw_hook(&self, name: &str, stdin: impl Into<Vec<u8>>) -> Run {
        self.spawn(built_dir().join(format!("evolve-md-{name}")), "", stdin).exits(0)
    }

    pub fn start_session(&self) -> Run {
        self.hook("audit", "SessionStart", json!({"source": "startup"}))
    }

    /// The audit hook after a shell command that has succeeded.
    pub fn ran(&self, command: &str) -> Run {
        self.hook("audit", "PostToolUse", json!({"tool_input": {"command": command}}))
    }

    pub fn failed(&self, command: &str, status: u8) -> Run {
        let payload =
            json!({"tool_input": {"command": command}, "error": format!("Exit code {status}")});
        self.hook("audit", "PostToolUseFailure", payload)
    }

    /// Edits a file as the client does, and runs the audit hook.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> Run {
        let before = self.read(path);
        self.write(path, before.replacen(old, new, 1));
        let input = json!({"file_path": self.path(path), "old_string": old, "new_string": new});
        let payload = json!({"tool_input": input, "tool_response": {"originalFile": before}});
        self.hook("audit", "PostToolUse", payload)
    }

    pub fn lint_write(&self, path: &str, content: &str) -> Run {
        let input = json!({"file_path": self.path(path), "content": content});
        self.hook("lint", "PreToolUse", json!({"tool_name": "Write", "tool_input": input}))
    }

    pub fn lint_edit(&self, path: &str, old: &str, new: &str) -> Run {
        let input = json!({"file_path": self.path(path), "old_string": old, "new_string": new});
        self.hook("lint", "PreToolUse", json!({"tool_name": "Edit", "tool_input": input}))
    }
}

pub fn of_check(report: &Value, check: &str) -> Vec<Value> {
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["check"] == check)
        .cloned()
        .collect()
}

pub fn texts(findings: &[Value]) -> Vec<String> {
    findings.iter().map(|finding| finding["text"].as_str().unwrap().to_owned()).collect()
}

pub const NONE: [&str; 0] = [];

/// Built at run time, so that no scanner takes this repository to hold a credential.
pub fn fake_token() -> String {
    format!("ghp_{}", "aB3dE5gH7jK9".repeat(3))
}

/// Polls for another process. The limit only keeps a failure from hanging the run.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    for _ in 0..40_000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(25));
    }
    panic!("it never happened");
}

/// For a test whose tool is missing: a visible notice here, and a failure in CI.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "cannot run in CI: {reason}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // The test runner captures `eprintln!`, but not this.
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("SKIPPED {test}: {reason}\n").as_bytes(),
    )
    .unwrap();
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
