//! The description of a task runner.

use super::formats;
use super::task_table::TaskTable;
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::claims::{Binding, TaskClaim};
use crate::repo::{Files, Known};

/// Which manifests may define a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The nearest one, at or above where the command runs.
    Nearest,
    /// Any in the project.
    Workspace,
}

/// Asked with the directory that the command runs in.
type Lookup<T> = fn(&dyn Files, &str, &TaskClaim) -> Known<T>;

/// How a manifest is read.
pub enum Parser {
    Table(TaskTable),
    /// It is given the manifest's path and text.
    Custom(fn(&dyn Files, &str, &str) -> Known<Tasks>),
}

pub struct Runner {
    /// What a `TaskClaim` names it by.
    pub id: &'static str,
    /// What it calls a task.
    pub noun: &'static str,
    /// File names, the one that the runner prefers first.
    pub manifests: &'static [&'static str],
    pub reach: Reach,
    pub parser: Parser,
    /// Whether the name works without a definition, as a built-in command does.
    pub implies: Lookup<bool>,
    /// The task that an alias stands for.
    pub expand: Option<Lookup<TaskClaim>>,
    /// Where a file of one of these names is, a manifest may be generated.
    pub generators: &'static [&'static str],
    /// Its manifest is a program, so reading it may miss a task. Findings are at most warnings.
    pub is_program: bool,
    /// Signs of a plugin that may add tasks: how a file's name starts, and text in it. With one
    /// anywhere in the project, findings are at most warnings.
    pub plugin_signs: &'static [(&'static str, &'static str)],
}

impl Runner {
    pub const PLAIN: Self = Self {
        id: "",
        noun: "task",
        manifests: &[],
        reach: Reach::Nearest,
        parser: Parser::Table(TaskTable::JSON),
        implies: |_, _, _| Ok(false),
        expand: None,
        generators: &[],
        is_program: false,
        plugin_signs: &[],
    };

    /// Exact where the tasks that were read are all that there are.
    pub fn binding(&self, files: &dyn Files) -> Known<Binding> {
        if self.is_program {
            return Ok(Binding::Inferred("a task whose manifest is a program"));
        }
        for (start, sign) in self.plugin_signs {
            for path in files.matching(&|path| paths::name(path).starts_with(start))? {
                if files.text(&path)?.is_some_and(|text| text.contains(sign)) {
                    return Ok(Binding::Inferred("a task that an unread extension may define"));
                }
            }
        }
        Ok(Binding::Exact)
    }

    /// `None` when there is no such manifest.
    pub fn tasks(&self, files: &dyn Files, manifest: &str) -> Known<Option<Tasks>> {
        let Some(text) = formats::text(files, manifest)? else { return Ok(None) };
        match &self.parser {
            Parser::Table(table) => table.read(files, manifest, &text).map(Some),
            Parser::Custom(parse) => parse(files, manifest, &text).map(Some),
        }
    }
}
