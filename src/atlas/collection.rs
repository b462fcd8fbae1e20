//! Finds the registered skills and subagents by their manifests, and gives each a unique id.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::legacy;
use crate::base::store::Kind;
use crate::project::agents::claude::listing::{Availability, BUILT_INS, Library, project_dirs};
use crate::project::agents::claude::plugins::{Plugin, qualified_name};
use crate::project::agents::claude::settings::ClientSettings;
use crate::project::agents::claude::skills::{SKILL_FILE, Skill, SkillOwner};
use crate::project::agents::claude::subagents;
use crate::repo::DirKind;
use crate::repo::Repo;

/// How far the search for unregistered skills goes in one plugin or skill.
const SEARCH_DEPTH: usize = 5;
const SEARCH_DIRS: usize = 20_000;

/// In order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SkillScope {
    User,
    Project,
    Plugin,
    Builtin,
}

impl SkillScope {
    pub const ALL: [Self; 4] = [Self::User, Self::Project, Self::Plugin, Self::Builtin];

    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Plugin => "plugin",
            Self::Builtin => "builtin",
        }
    }
}

/// A skill or a subagent.
pub struct Member {
    /// The name that invokes it, with a suffix if another has the same name.
    pub id: String,
    /// Its name in `categories.json`: the id that skill-atlas would give it.
    pub key: String,
    pub name: String,
    pub description: Option<String>,
    pub scope: SkillScope,
    pub availability: Availability,
    /// `None` for a built-in.
    pub file: Option<Skill>,
    pub is_subagent: bool,
}

impl Member {
    /// The id and the key are assigned later.
    fn built_in(name: String, description: Option<String>, availability: Availability) -> Self {
        Self {
            id: String::new(),
            key: String::new(),
            name,
            description,
            scope: SkillScope::Builtin,
            availability,
            file: None,
            is_subagent: false,
        }
    }

    fn from_file(file: Skill, availability: Availability) -> Self {
        let scope = match file.owner {
            SkillOwner::User => SkillScope::User,
            SkillOwner::Project => SkillScope::Project,
            SkillOwner::Plugin(_) => SkillScope::Plugin,
        };
        let member = Self::built_in(file.name.clone(), file.summary(), availability);
        Self { scope, file: Some(file), ..member }
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        self.file.as_ref()?.plugin()
    }

    /// Its plugin's name, or else its scope's.
    pub fn owner(&self) -> &str {
        self.plugin().map_or(self.scope.name(), |plugin| &plugin.name)
    }

    pub fn path(&self) -> Option<&Path> {
        Some(&self.file.as_ref()?.path)
    }

    pub fn invocation(&self) -> String {
        qualified_name(self.plugin(), &self.name)
    }

    /// Empty if it has no description.
    pub fn description_text(&self) -> &str {
        self.description.as_deref().unwrap_or_default()
    }

    pub fn description_hash(&self) -> String {
        match &self.file {
            Some(file) => legacy::hash(&legacy::field(&file.text, "description")),
            None => legacy::hash(self.description_text()),
        }
    }

    fn candidate(&self, name: String) -> IdCandidate {
        let marketplace = self.plugin().and_then(|plugin| plugin.marketplace.clone());
        let version = self.plugin().and_then(|plugin| plugin.version.clone());
        IdCandidate { name, suffixes: [Some(self.scope.name().to_owned()), marketplace, version] }
    }

    /// Named as skill-atlas would name it. `None` if skill-atlas does not see it.
    fn legacy_candidate(&self) -> Option<IdCandidate> {
        let name = match &self.file {
            Some(file) if file.is_command => return None,
            Some(file) => legacy::field(&file.text, "name"),
            None if legacy::BUILT_INS.contains(&self.name.as_str()) => String::new(),
            None => return None,
        };
        let name = if name.is_empty() { &self.name } else { &name };
        Some(self.candidate(qualified_name(self.plugin(), name)))
    }
}

/// A `SKILL.md` that the client never loads.
pub struct Unregistered {
    pub name: String,
    pub path: PathBuf,
    pub scope: SkillScope,
    pub plugin: Option<Rc<Plugin>>,
}

pub struct Collection {
    pub skills: Vec<Member>,
    /// They are in the graph, but have no categories and no search returns them.
    pub subagents: Vec<Member>,
    pub plugins: Vec<Rc<Plugin>>,
    /// Every member's key.
    pub(super) keys: HashSet<String>,
}

impl Collection {
    pub fn discover(repo: &Repo) -> Result<Self> {
        let settings = ClientSettings::read_strictly(repo)?;
        let Library { skills, plugins } = Library::find(repo, &settings)?;
        let mut skills: Vec<Member> =
            skills.into_iter().map(|(file, it)| Member::from_file(file, it)).collect();
        let loadable = skills.iter().filter(|member| member.availability.is_loadable());
        let mut taken: HashSet<String> = loadable.map(Member::invocation).collect();
        for BuiltIn { name, description } in built_ins(repo)? {
            let mut availability = Availability::overridden(&name, &settings);
            if availability.is_loadable() && !taken.insert(name.clone()) {
                availability = Availability::Shadowed;
            }
            skills.push(Member::built_in(name, description, availability));
        }
        assign_ids(&mut skills, "");
        let keys = assign_keys(&mut skills);
        skills.sort_by(|a, b| a.id.cmp(&b.id));

        let mut subagents: Vec<Member> = subagents::find(repo, &settings, &plugins)
            .into_iter()
            .map(|it| Member { is_subagent: true, ..Member::from_file(it.file, it.availability) })
            .collect();
        // A skill's name has no slash, so these ids cannot collide with a skill's.
        assign_ids(&mut subagents, "agent/");
        subagents.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Self { skills, subagents, plugins, keys })
    }

    /// Finds a skill by its id, or else by its key in `categories.json`.
    pub fn find(&self, name: &str) -> Option<&Member> {
        let by_id = self.skills.binary_search_by(|member| member.id.as_str().cmp(name));
        let by_key = || self.skills.iter().find(|member| member.key == name);
        by_id.ok().map(|at| &self.skills[at]).or_else(by_key)
    }

    pub fn unregistered(&self, repo: &Repo) -> Vec<Unregistered> {
        let plugins = self.plugins.iter().map(|it| (it.dir.clone(), SkillScope::Plugin, Some(it)));
        let user =
            repo.env.config_dir.iter().map(|dir| (dir.join("skills"), SkillScope::User, None));
        let project =
            project_dirs(repo).map(|dir| (dir.join(".claude/skills"), SkillScope::Project, None));

        let mut seen: HashSet<PathBuf> =
            self.skills.iter().filter_map(Member::path).map(Path::to_owned).collect();
        let mut found = Vec::new();
        for (root, scope, plugin) in plugins.chain(user).chain(project) {
            for path in skill_files(repo, &root, SEARCH_DEPTH) {
                if seen.insert(path.clone()) {
                    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
                    let name = folder.to_string_lossy().into_owned();
                    found.push(Unregistered { name, path, scope, plugin: plugin.cloned() });
                }
            }
        }
        found.sort_by(|a, b| a.path.cmp(&b.path));
        found
    }
}

/// Every `SKILL.md` below a directory. Links are not followed.
pub fn skill_files(repo: &Repo, root: &Path, max_depth: usize) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![(root.to_owned(), 0)]);
    for _ in 0..SEARCH_DIRS {
        let Some((dir, depth)) = pending.pop() else { break };
        for (name, kind) in repo.list(&dir) {
            let is_skipped = name.starts_with('.') || DirKind::of(&name).is_generated();
            if name == SKILL_FILE {
                found.push(dir.join(name));
            } else if kind == Kind::Dir && depth < max_depth && !is_skipped {
                pending.push((dir.join(name), depth + 1));
            }
        }
    }
    found
}

#[derive(Deserialize)]
struct BuiltIn {
    name: String,
    description: Option<String>,
}

/// From the file that `SKILL_ATLAS_BUILTINS` names, or else our own list.
fn built_ins(repo: &Repo) -> Result<Vec<BuiltIn>> {
    #[derive(Default, Deserialize)]
    struct List {
        skills: Vec<BuiltIn>,
    }
    let own =
        |(name, text): (&str, &str)| BuiltIn { name: name.into(), description: Some(text.into()) };
    Ok(match &repo.env.atlas.builtins {
        Some(path) => repo.disk.read_json::<List>(path)?.unwrap_or_default().skills,
        None => BUILT_INS.map(own).into(),
    })
}

fn assign_ids(members: &mut [Member], prefix: &str) {
    let candidate = |member: &Member| member.candidate(format!("{prefix}{}", member.invocation()));
    let ids = unique_ids(&Vec::from_iter(members.iter().map(candidate)));
    members.iter_mut().zip(ids).for_each(|(member, id)| member.id = id);
}

/// Gives each skill the key that skill-atlas would, or else its id. Returns all the keys.
fn assign_keys(skills: &mut [Member]) -> HashSet<String> {
    let candidate = |(at, member): (usize, &Member)| Some((at, member.legacy_candidate()?));
    let (indexes, mut candidates): (Vec<usize>, Vec<IdCandidate>) =
        skills.iter().enumerate().filter_map(candidate).unzip();
    // The built-ins that only skill-atlas knows still collide with a skill of their name.
    for name in legacy::BUILT_INS {
        if !skills.iter().any(|member| member.file.is_none() && member.name == name) {
            let suffixes = [Some(SkillScope::Builtin.name().to_owned()), None, None];
            candidates.push(IdCandidate { name: name.to_owned(), suffixes });
        }
    }
    indexes.into_iter().zip(unique_ids(&candidates)).for_each(|(at, key)| skills[at].key = key);

    let mut keys: HashSet<String> = skills.iter().map(|member| member.key.clone()).collect();
    for member in skills.iter_mut().filter(|member| member.key.is_empty()) {
        member.key = member.id.clone();
        while !keys.insert(member.key.clone()) {
            member.key += "@command";
        }
    }
    keys
}

struct IdCandidate {
    name: String,
    /// The scope, marketplace and version, to append if the name is not unique.
    suffixes: [Option<String>; 3],
}

/// Equal names all get the first suffix that separates them, or else every suffix and a number.
fn unique_ids(candidates: &[IdCandidate]) -> Vec<String> {
    let mut ids: Vec<String> = candidates.iter().map(|it| it.name.clone()).collect();
    for group in collisions(&ids) {
        for used in [0..1, 1..2, 2..3, 0..3] {
            for &at in &group {
                let IdCandidate { name, suffixes } = &candidates[at];
                let suffixes = suffixes[used.clone()].iter().flatten();
                ids[at] = suffixes.fold(name.clone(), |id, suffix| format!("{id}@{suffix}"));
            }
            if group.iter().map(|&at| &ids[at]).collect::<HashSet<_>>().len() == group.len() {
                break;
            }
        }
    }
    for group in collisions(&ids) {
        (1..).zip(group).for_each(|(number, at)| ids[at] += &format!("@{number}"));
    }
    ids
}

/// The indexes of each name that occurs more than once.
fn collisions(names: &[String]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    names.iter().enumerate().for_each(|(at, name)| groups.entry(name).or_default().push(at));
    groups.into_values().filter(|group| group.len() > 1).collect()
}
