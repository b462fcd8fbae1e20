use std::rc::Rc;

use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::paths;
use crate::base::store::Kind;
use crate::project::agents::claude::skills::SKILL_FILE;
use crate::project::agents::codex::{self, skills};
use crate::project::{Project, Source};

pub const CHECK: Check = Check {
    id: "broken-skill",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "A skill whose frontmatter Codex rejects",
    run,
};

/// How many folders deep skills are looked for.
const DEPTH: usize = 3;

fn run(facts: &Facts, out: &mut Findings) {
    let (project, repo) = (facts.project, facts.repo);
    let is_codex = project.agent().id == codex::AGENT.id;
    let uses_codex = is_codex || repo.kind(&repo.absolute(".codex")).is_some();
    let mut found = Vec::new();
    for base in &project.agent_dirs().bases {
        for dir in skills::DIRS {
            collect(project, &paths::child(base, dir), DEPTH, &mut found);
        }
    }
    for source in found {
        let Some(reason) = skills::skip_reason(source.doc.text()) else { continue };
        let finding = out.add_whole(&source, format!("Codex skips this skill: {reason}"));
        finding.is_for_others = !is_codex;
        // Other agents read `.agents/skills` too.
        if !uses_codex || source.role.is_installed {
            finding.rated(Severity::Warning);
        }
    }
}

fn collect(project: &Project, dir: &str, depth: usize, found: &mut Vec<Rc<Source>>) {
    let repo = project.repo();
    for (name, kind) in repo.list(&repo.absolute(dir)) {
        if kind == Kind::File {
            continue;
        }
        let folder = paths::child(dir, &name);
        let file = paths::child(&folder, SKILL_FILE);
        if repo.kind(&repo.absolute(&file)).is_some() {
            let is_own =
                |it: &Rc<Source>| it.path.starts_with(repo.root()) && !project.excludes(&it.name);
            found.extend(project.loader.source(&repo.absolute(&file)).filter(is_own));
        } else if depth > 1 {
            collect(project, &folder, depth - 1, found);
        }
    }
}
