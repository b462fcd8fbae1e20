//! Skills that Claude Code will not find. It reads `skills/NAME/SKILL.md`, and nothing else.

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::{Project, Source, intent};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::has_word;
use crate::markdown::claims::Extension;
use crate::markdown::frontmatter::Frontmatter;
use crate::project::agents::claude::skills::SKILL_FILE;

/// How many folders deep a group of skills is searched.
const GROUP_DEPTH: usize = 3;

pub struct StraySkill {
    pub source: Rc<Source>,
    pub slip: Slip,
    /// Where it would load, from the root.
    pub right_path: String,
    /// Only its location suggests that it is a skill.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    Flat,
    Misnamed,
    TooDeep,
}

pub fn find(project: &Project) -> Vec<StraySkill> {
    let mut found = Vec::new();
    for dir in intent::extension_dirs(project) {
        let skills = Skills { project, dir: paths::child(dir, "skills") };
        let candidates = skills.candidates();
        if candidates.is_empty() || intent::is_a_plugins(project, &skills.dir) {
            continue;
        }
        let (names, files) = skills.working();
        for (path, slip) in candidates {
            let Some(stray) = skills.judge(&path, slip) else { continue };
            let is_a_copy = files.contains(&stray.source.path)
                || names.contains(paths::name(paths::parent(&stray.right_path)));
            if !is_a_copy && !intent::is_pointed_to(project, &path) {
                found.push(stray);
            }
        }
    }
    found
}

struct Skills<'a> {
    project: &'a Project,
    dir: String,
}

impl Skills<'_> {
    fn list(&self, dir: &str) -> Vec<(String, Kind)> {
        self.project.repo().list(&self.project.repo().absolute(dir))
    }

    fn has(&self, dir: &str, name: &str) -> bool {
        let repo = self.project.repo();
        repo.kind(&repo.absolute(&paths::child(dir, name))).is_some()
    }

    /// The names and the real files of the skills and commands that do load.
    fn working(&self) -> (HashSet<String>, HashSet<PathBuf>) {
        let repo = self.project.repo();
        let commands = paths::child(paths::parent(&self.dir), "commands");
        let skills = self.list(&self.dir).into_iter().map(|(name, _)| {
            let file = format!("{}/{name}/{SKILL_FILE}", self.dir);
            (name, file)
        });
        let commands = (self.list(&commands).into_iter())
            .map(|(name, _)| (paths::stem(&name).to_owned(), paths::child(&commands, &name)));
        skills
            .chain(commands)
            .filter_map(|(name, file)| Some((name, repo.real_path(&repo.absolute(&file))?)))
            .unzip()
    }

    /// The Markdown files that are no part of a skill that loads.
    fn candidates(&self) -> Vec<(String, Slip)> {
        let mut found = Vec::new();
        for (name, kind) in self.list(&self.dir) {
            let path = paths::child(&self.dir, &name);
            if kind != Kind::Dir && paths::is_markdown(&name) {
                found.push((path, Slip::Flat));
            } else if kind == Kind::Dir && !self.has(&path, SKILL_FILE) {
                self.search(&path, 1, &mut found);
            }
        }
        found.retain(|(path, _)| !intent::is_aside(&path[self.dir.len() + 1..]));
        found
    }

    fn search(&self, folder: &str, depth: usize, found: &mut Vec<(String, Slip)>) {
        // A plugin loads by its own rules, and a clone is laid out by someone else.
        if depth > GROUP_DEPTH || self.has(folder, ".claude-plugin") || self.has(folder, ".git") {
            return;
        }
        if self.has(folder, SKILL_FILE) {
            return found.push((paths::child(folder, SKILL_FILE), Slip::TooDeep));
        }
        let entries = self.list(folder);
        let is_slip = |name: &str| {
            ["skill", "skills"].contains(&paths::stem(name).to_lowercase().as_str())
                && paths::is_markdown(name)
        };
        if let Some((name, _)) = entries.iter().find(|(name, _)| is_slip(name)) {
            let slip = if depth == 1 { Slip::Misnamed } else { Slip::TooDeep };
            // Beside other folders, `skills.md` may be their index.
            if !name.to_lowercase().starts_with("skills") || entries.len() == 1 {
                return found.push((paths::child(folder, name), slip));
            }
        }
        for (name, kind) in entries {
            if kind == Kind::Dir {
                self.search(&paths::child(folder, &name), depth + 1, found);
            } else if depth == 1 && name == format!("{}.md", paths::name(folder)) {
                found.push((paths::child(folder, &name), Slip::Misnamed));
            }
        }
    }

    fn judge(&self, path: &str, slip: Slip) -> Option<StraySkill> {
        let (project, repo) = (self.project, self.project.repo());
        let source = project.loader.source(&repo.absolute(path))?;
        if !source.path.starts_with(repo.root()) || project.excludes(path) || source.is_blank() {
            return None;
        }
        let front = Frontmatter::read(source.doc.text()).unwrap_or_else(|_| Frontmatter::empty());
        let has_skills_name = paths::stem(path).eq_ignore_ascii_case("skill");
        let name = match slip {
            Slip::Flat if has_skills_name => front.string("name").filter(|name| is_folder(name))?,
            Slip::Flat => paths::stem(path).to_owned(),
            _ => paths::name(paths::parent(path)).to_owned(),
        };
        let title = source.doc.outline.headings.first().map(|it| it.title.to_lowercase());
        let is_sure = has_skills_name
            || front.has("description") && !front.has("title")
            || title.is_some_and(|title| is_a_skills_title(&title))
            || intent::is_called_for(project, path, Extension::Skill, &name);
        let right_path = format!("{}/{name}/{SKILL_FILE}", self.dir);
        Some(StraySkill { source, slip, right_path, is_doubtful: !is_sure })
    }
}

fn is_folder(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
}

/// "Skill: deploy" or "Deploy skill", and not "Skill guidelines".
fn is_a_skills_title(title: &str) -> bool {
    title.starts_with("skill:") || title.ends_with(" skill") && !has_word(title, "a")
}
