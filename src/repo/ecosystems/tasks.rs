//! A task runner, and the names that one of its manifests defines.

use std::collections::BTreeMap;

use super::formats;
use crate::base::paths;
use crate::base::store::Kind;
use crate::markdown::claims::{Binding, TaskClaim};
use crate::repo::{Files, Known, Unknown};

/// Which manifests answer for a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The nearest one, at or above where the command runs.
    Nearest,
    /// Any in the project.
    Workspace,
}

/// Asked with the directory that the command runs in.
type Lookup<T> = fn(&dyn Files, &str, &TaskClaim) -> Known<T>;

pub struct Runner {
    /// What a `TaskClaim` names it by.
    pub id: &'static str,
    /// What it calls a task.
    pub noun: &'static str,
    /// File names, the one that the runner prefers first.
    pub manifests: &'static [&'static str],
    pub reach: Reach,
    /// Reads a manifest, given its path and its text.
    pub parse: fn(&dyn Files, &str, &str) -> Known<Tasks>,
    /// Whether the name works by some other route than a definition.
    pub implies: Lookup<bool>,
    /// The task that an alias stands for.
    pub expand: Option<Lookup<TaskClaim>>,
    /// Where a file of one of these names is, a manifest may be generated.
    pub generators: &'static [&'static str],
    /// Its manifest is a program, so reading it may miss a task.
    pub is_program: bool,
    /// Signs of tasks from somewhere that is not read: how a file's name starts, and text in it.
    pub extensions: &'static [(&'static str, &'static str)],
}

impl Runner {
    pub const PLAIN: Self = Self {
        id: "",
        noun: "task",
        manifests: &[],
        reach: Reach::Nearest,
        parse: |_, _, _| Ok(Tasks::default()),
        implies: |_, _, _| Ok(false),
        expand: None,
        generators: &[],
        is_program: false,
        extensions: &[],
    };

    /// Exact where the tasks that were read are all that there are.
    pub fn binding(&self, files: &dyn Files) -> Known<Binding> {
        if self.is_program {
            return Ok(Binding::Inferred("a task whose manifest is a program"));
        }
        for (start, sign) in self.extensions {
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
        let text = formats::text(files, manifest)?;
        text.map(|text| (self.parse)(files, manifest, &text)).transpose()
    }
}

/// The files at any depth of a directory of tasks.
pub fn files_below(files: &dyn Files, dir: &str) -> Known<Vec<String>> {
    let (mut found, mut dirs) = (Vec::new(), vec![dir.to_owned()]);
    while let Some(dir) = dirs.pop() {
        for (path, kind) in files.children(&dir)?.iter() {
            if *kind == Kind::Dir { dirs.push(path.clone()) } else { found.push(path.clone()) }
        }
    }
    Ok(found)
}

#[derive(Debug, Default)]
pub struct Tasks {
    /// Each name with what it runs, by which a renamed task is recognised.
    pub bodies: BTreeMap<String, String>,
    /// Every name with such a start and end is defined.
    pub patterns: Vec<(String, String)>,
    /// A name with such a start and end may be defined.
    pub computed: Vec<(String, String)>,
    /// Why any name at all may be defined.
    pub open: Option<Unknown>,
    /// The name by which a workspace flag selects this manifest.
    pub package: Option<String>,
}

impl Tasks {
    /// A `TaskClaim`'s package when the command runs in every member of a workspace.
    pub const EVERY_PACKAGE: &str = "*";

    pub fn defines(&self, name: &str) -> Known<bool> {
        let fits = |(start, end): &(String, String)| name.starts_with(start) && name.ends_with(end);
        if self.bodies.contains_key(name) || self.patterns.iter().any(fits) {
            Ok(true)
        } else if let Some(why) = &self.open {
            Err(why.clone())
        } else if self.computed.iter().any(fits) {
            Err(Unknown::Vague("the manifest computes names like this one"))
        } else {
            Ok(false)
        }
    }

    pub fn define(&mut self, name: &str) {
        self.bodies.entry(name.to_owned()).or_default();
    }

    pub fn leave_open(&mut self, why: Unknown) {
        self.open.get_or_insert(why);
    }
}
