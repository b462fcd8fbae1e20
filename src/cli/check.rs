//! `evolve-md check`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;

use super::{CommandOutput, dropped, progress, read_input};
use crate::base::env::Env;
use crate::base::finding::{Report, Severity};
use crate::base::paths;
use crate::base::store::{Changes, Dependencies, Memo};
use crate::base::text::{count, printable};
use crate::check::fix::{self, Fixes};
use crate::check::{CHECKS, Checked, Options};
use crate::output::{ci, diff, json, review, terminal};
use crate::repo::Layout;
use crate::review::queue::Coverage;

#[derive(clap::Args, Hash)]
pub struct CheckArgs {
    /// Directories, of one project or several, and Markdown files [default: the whole project]
    #[arg(value_name = "DIR | FILE")]
    paths: Vec<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = CheckFormat::Text)]
    format: CheckFormat,

    /// Exit with status 1 on a finding of this severity or worse
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = FailOn::Error)]
    fail_on: FailOn,

    /// Run only this check; repeat it, or separate ids with commas
    #[arg(long, value_name = "ID", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(CHECKS.iter().map(|check| check.id)))]
    only: Vec<String>,

    /// Check standard input as if it were the text of this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fix", "diff"])]
    stdin_filename: Option<PathBuf>,

    /// Also show what is suspicious but unproved
    #[arg(long)]
    hints: bool,

    /// Also say how many statements are proved, confirmed by a review, and unreviewed
    #[arg(long)]
    coverage: bool,

    /// Report only what the changes since this revision broke or added
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Apply the safe fixes, then report what is left
    #[arg(long)]
    fix: bool,

    /// Print what --fix would change, and change nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,
}

impl CheckArgs {
    /// Whether the result depends only on this project's work tree, so that it can be cached.
    fn is_cacheable(&self) -> bool {
        let looks_further = self.hints || self.coverage || self.since.is_some();
        let has_input = !self.paths.is_empty() || self.stdin_filename.is_some();
        !(looks_further || has_input || self.fix || self.diff)
    }
}

#[derive(Clone, Copy, Hash, ValueEnum)]
enum CheckFormat {
    Text,
    Short,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, Hash, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Advice,
    Never,
}

impl FailOn {
    fn covers(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity <= Severity::Error,
            Self::Warning => severity <= Severity::Warning,
            Self::Advice => true,
            Self::Never => false,
        }
    }
}

/// The combined results of a command's runs.
#[derive(Default)]
struct CheckTotals {
    report: Report,
    files: usize,
    coverage: Coverage,
    touched: usize,
    diff: String,
    dependencies: Option<Dependencies>,
    stderr: String,
    /// A project could not be checked, or a fix could not be written.
    is_incomplete: bool,
}

pub fn run(env: &Env, args: &CheckArgs) -> Result<CommandOutput> {
    let (runs, input) = match &args.stdin_filename {
        Some(name) => {
            let names_no_other = args.paths.iter().all(|path| path == "-" || path == name);
            ensure!(names_no_other, "--stdin-filename checks that one file; name no other");
            (vec![vec![name.clone()]], Some(read_input()?))
        }
        None => (runs(env, &args.paths), None),
    };
    let shared = Options {
        paths: &[],
        hints: args.hints,
        since: args.since.as_deref(),
        only: &args.only,
        unsaved: input.as_deref(),
        tracks_dependencies: args.is_cacheable(),
    };
    let memo = args.is_cacheable().then(|| {
        let layout = Layout::find(env, &env.locate(&env.cwd));
        Memo::of(env, &layout.root, &(&layout, args))
    });
    if let Some(outcome) = memo.as_ref().and_then(Memo::recall) {
        return Ok(outcome);
    }
    let root_of = |paths| Layout::find(env, &Options { paths, ..shared }.start(env)).root;
    let has_several_projects = runs[1..].iter().any(|paths| root_of(paths) != root_of(&runs[0]));
    let mut totals = CheckTotals::default();
    for (index, paths) in runs.iter().enumerate() {
        let name = has_several_projects.then(|| display_root(env, &root_of(paths)));
        match totals.add(env, args, &Options { paths, ..shared }, name.as_deref()) {
            // The process is about to end, and freeing a large history takes a tenth of the run.
            Ok(checked) if index + 1 == runs.len() => std::mem::forget(checked),
            Ok(_) => {}
            Err(error) if runs.len() == 1 => return Err(error),
            Err(error) => totals.add_error(&format!("{}: {error:#}", paths[0].display())),
        }
    }
    let dependencies = totals.dependencies.take();
    let outcome = totals.outcome(args);
    if let (Some(memo), Some(dependencies)) = (memo, dependencies) {
        memo.keep(dependencies, &outcome);
    }
    Ok(outcome)
}

/// Splits the paths into runs: one for each outermost directory, and one for all the files.
fn runs(env: &Env, paths: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let (dirs, files): (Vec<PathBuf>, Vec<PathBuf>) =
        paths.iter().cloned().partition(|path| env.locate(path).is_dir());
    let contains = |dir: &PathBuf, inner: &PathBuf| {
        let (dir, inner) = (env.locate(dir), env.locate(inner));
        inner.starts_with(&dir) && Layout::find(env, &dir).root == Layout::find(env, &inner).root
    };
    let mut outermost: Vec<PathBuf> = Vec::new();
    for dir in dirs {
        if !outermost.iter().any(|other| contains(other, &dir)) {
            outermost.retain(|other| !contains(&dir, other));
            outermost.push(dir);
        }
    }
    let mut runs: Vec<Vec<PathBuf>> = outermost.into_iter().map(|dir| vec![dir]).collect();
    if !files.is_empty() || runs.is_empty() {
        runs.push(files);
    }
    runs
}

/// A project's root, relative to the current directory if it is inside that.
fn display_root(env: &Env, root: &Path) -> String {
    match paths::inside(&env.locate(&env.cwd), root) {
        Some(here) if here.is_empty() => ".".to_owned(),
        Some(below) => below,
        None => root.display().to_string(),
    }
}

impl CheckTotals {
    /// `project` names the root, where the command has several.
    fn add(
        &mut self,
        env: &Env,
        args: &CheckArgs,
        options: &Options,
        project: Option<&str>,
    ) -> Result<Checked> {
        let (mut checked, fixes) = progress::during("checking", || {
            if args.fix && !args.diff {
                fix::apply(env, options)
            } else {
                Ok((Checked::run(env, options)?, Fixes::default()))
            }
        })?;
        let named = |file: &str| printable(&paths::child(project.unwrap_or_default(), file));
        for (file, lines) in &fixes.written {
            self.stderr += &format!("Fixed {}.\n{}", named(file), dropped("It had", lines));
        }
        for (file, error) in &fixes.refused {
            self.add_error(&format!("cannot fix {}: {error:#}", named(file)));
        }
        if args.diff {
            let steps = fix::plan(&checked.project, &checked.report.findings)?;
            let changes = Changes(steps.into_iter().flat_map(|step| step.0).collect());
            self.stderr += &format!("{} would change.\n", count(changes.0.len(), "file"));
            if let Some(project) = project.filter(|_| !changes.0.is_empty()) {
                self.diff += &format!("In {}:\n", printable(project));
            }
            self.diff += &diff::render(checked.project.repo(), &changes);
        }
        if args.coverage {
            self.coverage += checked.coverage();
        }
        if args.only.is_empty() && !args.diff {
            self.touched += checked.touched();
        }
        self.dependencies = checked.dependencies();
        self.files += checked.file_count();
        self.report.absorb(std::mem::take(&mut checked.report), project);
        Ok(checked)
    }

    fn add_error(&mut self, message: &str) {
        self.stderr += &format!("error: {}\n", printable(message));
        self.is_incomplete = true;
    }

    fn outcome(mut self, args: &CheckArgs) -> CommandOutput {
        let (report, coverage) = (&self.report, args.coverage.then_some(&self.coverage));
        let revision = args.since.as_ref().filter(|_| self.touched > 0);
        let touched = revision.map(|revision| review::touched(self.touched, revision));
        let notes = [touched.clone(), coverage.map(|it| review::coverage(it) + ".")];
        let notes: String = notes.into_iter().flatten().map(|note| note + "\n").collect();
        let stdout = match args.format {
            _ if args.diff => self.diff,
            CheckFormat::Text => terminal::render(report, self.files) + &notes,
            CheckFormat::Short => {
                self.stderr += &(terminal::skipped(report) + &notes);
                terminal::short(report)
            }
            CheckFormat::Json => {
                json::check(report, coverage, args.since.is_some().then_some(self.touched))
            }
            CheckFormat::Sarif => ci::sarif(report),
            CheckFormat::Github => ci::github(report, touched.as_deref()),
        };
        let fails = report.findings.iter().any(|finding| args.fail_on.covers(finding.severity));
        let status = if self.is_incomplete { 2 } else { u8::from(fails) };
        CommandOutput { stdout, stderr: self.stderr, status }
    }
}
