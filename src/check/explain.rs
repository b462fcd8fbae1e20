//! What was read on one line, and what came of it.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use crate::base::env::Env;
use crate::base::finding::Finding;
use crate::base::text::count;
use crate::check::{Checked, Options};
use crate::markdown::claims::Claim;
use crate::project::Source;
use crate::proof::{ClaimResult, Prover};

pub struct Explanation {
    pub file: Rc<Source>,
    pub line: usize,
    pub results: Vec<ClaimResult>,
    /// What `check --hints` reports on the line.
    pub findings: Vec<Finding>,
}

impl Explanation {
    pub fn of(env: &Env, path: &Path, line: usize) -> Result<Self> {
        let options = Options { paths: &[path.to_owned()], hints: true, ..Options::default() };
        let Checked { project, files, report, .. } = Checked::run(env, &options)?;
        let files = files.context("that is a directory; name a Markdown file")?;
        let file = Rc::clone(&files[0]);
        let length = file.doc.line_count();
        ensure!((1..=length).contains(&line), "{} has {}", file.name, count(length, "line"));

        let is_on_line =
            |file: &Source, claim: &Claim| file.doc.line_number(claim.span.start) == line;
        let results =
            Prover::new(project.repo(), true).judge(&[Rc::clone(&file).into()], &is_on_line);
        let findings = report.findings.into_iter().filter(|it| it.line == line).collect();
        Ok(Self { file, line, results, findings })
    }

    pub fn finding_for(&self, result: &ClaimResult) -> Option<&Finding> {
        let is_its = |it: &&Finding| it.span == result.claim().span && it.check == result.check();
        self.findings.iter().find(is_its)
    }
}
