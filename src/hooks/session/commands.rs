//! The commands that a project's instructions give, and what defines each.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::paths;
use crate::base::store::digest;
use crate::base::text::{Span, clip, is_word_char};
use crate::markdown::claims::shell::status::{self, Invocation};
use crate::markdown::claims::statements;
use crate::markdown::claims::{Claim, Origin, Stance, Stances};
use crate::project::{LoadTrigger, Project, Source};
use crate::repo::Repo;
use crate::repo::ecosystems;
use crate::review::touch::definition;

#[derive(Serialize, Deserialize)]
pub struct Documented {
    pub words: Vec<String>,
    pub written: String,
    pub file: String,
    pub line: usize,
    /// `None` if its file loads at launch.
    pub trigger: Option<LoadTrigger>,
    /// The directories in which it may be meant to run, relative to the root.
    pub dirs: Vec<String>,
    /// The scripts that it runs, relative to its working directory.
    scripts: Vec<String>,
}

impl Documented {
    /// A digest of its scripts, and of what its words stand for in the manifests around `dir`.
    pub fn definition(&self, repo: &Repo, dir: &str) -> String {
        let from_dir = |path: &String| paths::join(dir, path);
        let mut texts: Vec<String> =
            self.scripts.iter().filter_map(|path| repo.text(&from_dir(path)?)).collect();
        // A flag such as `-C api` can name another directory.
        let named = self.words.iter().filter_map(from_dir).filter(|it| repo.absolute(it).is_dir());
        let around = paths::parents(dir).chain([dir]).map(str::to_owned);
        let manifests: BTreeSet<&str> =
            ecosystems::runners().flat_map(|runner| runner.manifests).copied().collect();
        for dir in around.chain(named).collect::<BTreeSet<_>>() {
            for text in manifests.iter().filter_map(|name| repo.text(&paths::child(&dir, name))) {
                let lines = self.words[1..].iter().flat_map(|word| definition(&text, word));
                texts.extend(lines.map(str::to_owned));
            }
        }
        digest(&texts)
    }
}

/// The documented commands, those of the files that load at launch first.
pub fn documented(project: &Project) -> Vec<Documented> {
    let (triggers, mut found) = (project.load_triggers(), Vec::new());
    for agent_file in project.agent_files().iter().filter(|it| !it.is_linked && !it.is_for_others) {
        let (file, stances) = (&*agent_file.source, Stances::new(&agent_file.source.doc));
        let trigger = triggers.get(file.name.as_str());
        for span in candidates(file) {
            let invocations = status::deciding(file.doc.slice(&span));
            let last_line = || file.doc.line_number(span.end - 1);
            if invocations.is_empty()
                || stances.at(&span) <= Stance::Negated
                || !file.owner_at(span.start).describes_the_project()
                || file.doc.suppressions().covers("dead-command", last_line())
            {
                continue;
            }
            for invocation in invocations {
                let is_optional = |word: &&&str| word.starts_with('[') && word.ends_with(']');
                let words = invocation.words.iter().filter(|word| !is_optional(word));
                let written = file.doc.span_of(invocation.words[0]).start..span.end;
                found.push(Documented {
                    words: words.map(|word| (*word).to_owned()).collect(),
                    written: clip(file.doc.slice(&written), 120),
                    file: file.name.clone(),
                    line: file.doc.line_number(written.start),
                    trigger: trigger.cloned(),
                    dirs: dirs_of(project.repo(), file, &span, &invocation),
                    scripts: scripts_of(file, &invocation),
                });
            }
        }
    }
    found.retain(|it| it.words.first().is_some_and(|program| !status::is_placeholder(program)));
    found.sort_by_key(|it| it.trigger.is_some());
    found
}

/// The inline code, and the lines of fences, that have a command's shape.
fn candidates(file: &Source) -> Vec<Span> {
    let doc = &file.doc;
    let fences = doc.outline.fences.iter().filter(|it| statements::is_read_by_line(it));
    let lines = fences.flat_map(|fence| statements::in_fence(doc, fence)).map(|it| it.span);
    let mut spans: Vec<Span> = doc.outline.code.iter().cloned().chain(lines).collect();
    spans.retain(|span| {
        let first = doc.slice(span).split_whitespace().next().unwrap_or("");
        first.starts_with(['#', '$', '('])
            || first.chars().all(|c| is_word_char(c) || "./-=".contains(c))
    });
    spans.sort_by_key(|span| span.start);
    spans
}

/// The directories in which a command may run: the target of a `cd` before it, or else its file's
/// directory and any that its section cites.
fn dirs_of(repo: &Repo, file: &Source, span: &Span, invocation: &Invocation) -> Vec<String> {
    const LIMIT: usize = 16;
    let from_home = |dir: &str| paths::join(file.home(), dir);
    if !invocation.dirs.is_empty() {
        return Vec::from_iter(from_home(&invocation.dirs.join("/")));
    }
    let fence = file.doc.outline.fence_at(span.start);
    let above = fence.map_or("", |fence| &file.doc.text()[fence.body.start..span.start]);
    // A `cd` applies only up to the next blank line.
    let recipe = above.rsplit('\n').skip(1).map(str::trim).take_while(|line| !line.is_empty());
    let entered = recipe.take(LIMIT).find_map(|line| line.strip_prefix("cd ")?.split(' ').next());
    if let Some(dir) = entered.and_then(from_home).filter(|dir| repo.absolute(dir).is_dir()) {
        return vec![dir];
    }
    let heading = file.doc.outline.headings_over(span.start).next();
    let section = heading.map_or(0, |it| it.span.start);
    let end = file.doc.full_line(span.end - 1).end;
    let claims = file.claims();
    let before = &claims[..claims.partition_point(|claim| claim.span.start < end)];
    let near = before.iter().rev().take_while(|claim| claim.span.start >= section);
    let cited = near.filter_map(|claim| claim.path()).take(LIMIT);
    let dirs = cited.filter(|it| it.is_dir || !paths::name(&it.path).contains('.'));
    // A heading such as "Frontend" often names the directory.
    let titled = heading.map(|it| it.title.to_lowercase());
    let others = dirs.map(|it| it.path.clone()).chain(titled).chain([String::new()]);
    others.filter_map(|dir| from_home(&dir)).collect()
}

fn scripts_of(file: &Source, invocation: &Invocation) -> Vec<String> {
    let [first, last] =
        [0, invocation.words.len() - 1].map(|at| file.doc.span_of(invocation.words[at]));
    let claims = file.claims();
    let from = claims.partition_point(|claim| claim.span.start < first.start);
    let own = claims[from..].iter().take_while(|claim| claim.span.start < last.end);
    let scripts = own.filter_map(Claim::path).filter(|path| path.origin == Origin::Script);
    let program = Some(invocation.words[0]).filter(|program| program.contains('/'));
    scripts.map(|script| script.path.as_str()).chain(program).map(str::to_owned).collect()
}
