//! Finds the registered skills and subagents by their manifests, and gives each an id of its own.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::legacy;
use crate::base::store::Kind;
use crate::project::agents::claude::listing::{BUILT_INS, Library, Standing, project_dirs};
use crate::project::agents::claude::plugins::Plugin;
use crate::project::agents::claude::settings::ClientSettings;
use crate::project::agents::claude::skills::{Owner, SKILL_FILE, Skill};
use crate::project::agents::claude::subagents;
use crate::repo::Repo;

/// How far the search for unregistered skills goes in one plugin or skill.
const SEARCH_DEPTH: usize = 5;
const SEARCH_DIRS: usize = 20_000;
const NOT_SEARCHED: [&str; 5] = ["node_modules", "target", "venv", "vendor", "__pycache__"];

/// In the order in which one hides another of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    Plugin,
    Builtin,
}

impl Scope {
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
    /// What it is invoked by, with a suffix if another is too.
    pub id: String,
    /// Its name in `categories.json`: the id that skill-atlas would give it.
    pub key: String,
    pub name: String,
    pub description: Option<String>,
    pub scope: Scope,
    pub standing: Standing,
    /// `None` for a built-in.
    pub file: Option<Skill>,
    pub is_subagent: bool,
}

impl Member {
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
        self.qualified(&self.name)
    }

    pub fn qualified(&self, name: &str) -> String {
        self.plugin().map_or_else(|| name.to_owned(), |plugin| format!("{}:{name}", plugin.name))
    }

    pub fn description_hash(&self) -> String {
        match &self.file {
            Some(file) => legacy::hash(&legacy::field(&file.text, "description")),
            None => legacy::hash(self.description.as_deref().unwrap_or_default()),
        }
    }

    fn claim(&self, name: String) -> Claim {
        let (marketplace, version) = self
            .plugin()
            .map(|plugin| (plugin.marketplace.clone(), plugin.version.clone()))
            .unwrap_or_default();
        Claim { name, traits: [Some(self.scope.name().to_owned()), marketplace, version] }
    }

    /// `None` for what skill-atlas does not see.
    fn legacy_claim(&self) -> Option<Claim> {
        let name = match &self.file {
            Some(file) if file.is_command => return None,
            Some(file) => legacy::field(&file.text, "name"),
            None if legacy::BUILT_INS.contains(&self.name.as_str()) => String::new(),
            None => return None,
        };
        Some(self.claim(self.qualified(if name.is_empty() { &self.name } else { &name })))
    }
}

/// A `SKILL.md` that the client never loads.
pub struct Unregistered {
    pub name: String,
    pub path: PathBuf,
    pub scope: Scope,
    pub plugin: Option<Rc<Plugin>>,
}

pub struct Collection {
    /// The skills.
    pub members: Vec<Member>,
    /// They are on the map, but have no categories and no search returns them.
    pub subagents: Vec<Member>,
    pub plugins: Vec<Rc<Plugin>>,
    /// Every member's key.
    pub(super) keys: HashSet<String>,
}

impl Collection {
    pub fn discover(repo: &Repo) -> Result<Self> {
        let settings = ClientSettings::read_strictly(repo)?;
        let Library { skills, plugins } = Library::find(repo, &settings)?;
        let mut members: Vec<Member> =
            skills.into_iter().map(|(file, standing)| member(file, standing)).collect();
        let loadable = members.iter().filter(|member| member.standing.is_loadable());
        let mut taken: HashSet<String> = loadable.map(Member::invocation).collect();
        for mut built_in in built_ins(repo, &settings)? {
            if built_in.standing.is_loadable() && !taken.insert(built_in.invocation()) {
                built_in.standing = Standing::Shadowed;
            }
            members.push(built_in);
        }
        let keys = name(&mut members);
        members.sort_by(|a, b| a.id.cmp(&b.id));
        let subagents = subagent_members(subagents::find(repo, &settings, &plugins));
        Ok(Self { members, subagents, plugins, keys })
    }

    /// By its id, or by its key in `categories.json`.
    pub fn find(&self, name: &str) -> Option<&Member> {
        let by_id = self.members.binary_search_by(|member| member.id.as_str().cmp(name));
        let by_key = || self.members.iter().find(|member| member.key == name);
        by_id.ok().map(|at| &self.members[at]).or_else(by_key)
    }

    pub fn unregistered(&self, repo: &Repo) -> Vec<Unregistered> {
        let mut roots: Vec<(PathBuf, Scope, Option<Rc<Plugin>>)> = Vec::new();
        roots.extend(
            self.plugins
                .iter()
                .map(|plugin| (plugin.dir.clone(), Scope::Plugin, Some(plugin.clone()))),
        );
        roots.extend(repo.env.config_dir.iter().map(|dir| (dir.join("skills"), Scope::User, None)));
        roots.extend(
            project_dirs(repo).map(|dir| (dir.join(".claude/skills"), Scope::Project, None)),
        );

        let mut seen: HashSet<PathBuf> =
            self.members.iter().filter_map(|member| Some(member.path()?.to_owned())).collect();
        let mut found = Vec::new();
        for (root, scope, plugin) in roots {
            for path in skill_files(repo, &root, SEARCH_DEPTH)
                .into_iter()
                .filter(|path| seen.insert(path.clone()))
            {
                let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
                let name = folder.to_string_lossy().into_owned();
                found.push(Unregistered { name, path, scope, plugin: plugin.clone() });
            }
        }
        found.sort_by(|a, b| a.path.cmp(&b.path));
        found
    }
}

/// Every `SKILL.md` below a directory. Links are not followed.
pub fn skill_files(repo: &Repo, root: &Path, deepest: usize) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![(root.to_owned(), 0)]);
    for _ in 0..SEARCH_DIRS {
        let Some((dir, depth)) = pending.pop() else { break };
        for (name, kind) in repo.list(&dir) {
            let is_skipped = name.starts_with('.') || NOT_SEARCHED.contains(&name.as_str());
            if name == SKILL_FILE {
                found.push(dir.join(name));
            } else if kind == Kind::Dir && depth < deepest && !is_skipped {
                pending.push((dir.join(name), depth + 1));
            }
        }
    }
    found
}

fn member(file: Skill, standing: Standing) -> Member {
    Member {
        id: String::new(),
        key: String::new(),
        name: file.name.clone(),
        description: file.summary(),
        scope: match file.owner {
            Owner::User => Scope::User,
            Owner::Project => Scope::Project,
            Owner::Plugin(_) => Scope::Plugin,
        },
        standing,
        file: Some(file),
        is_subagent: false,
    }
}

/// A skill's name has no slash, so these ids are no skill's.
fn subagent_members(found: Vec<subagents::Subagent>) -> Vec<Member> {
    let claim = |member: &Member| member.claim(format!("agent/{}", member.invocation()));
    let mut members: Vec<Member> =
        found.into_iter().map(|it| member(it.file, it.standing)).collect();
    let ids = settle(&Vec::from_iter(members.iter().map(claim)));
    for (member, id) in members.iter_mut().zip(ids) {
        (member.id, member.is_subagent) = (id, true);
    }
    members.sort_by(|a, b| a.id.cmp(&b.id));
    members
}

fn built_ins(repo: &Repo, settings: &ClientSettings) -> Result<Vec<Member>> {
    #[derive(Default, Deserialize)]
    struct List {
        skills: Vec<BuiltIn>,
    }
    #[derive(Deserialize)]
    struct BuiltIn {
        name: String,
        description: Option<String>,
    }
    let own =
        |(name, text): (&str, &str)| BuiltIn { name: name.into(), description: Some(text.into()) };
    let list = match &repo.env.atlas.builtins {
        Some(path) => repo.disk.read_json::<List>(path)?.unwrap_or_default().skills,
        None => BUILT_INS.map(own).into(),
    };
    let member = |BuiltIn { name, description }| Member {
        id: String::new(),
        key: String::new(),
        standing: Standing::overridden(&name, settings),
        scope: Scope::Builtin,
        file: None,
        is_subagent: false,
        name,
        description,
    };
    Ok(list.into_iter().map(member).collect())
}

/// Sets ids and keys, and returns the keys.
fn name(members: &mut [Member]) -> HashSet<String> {
    let claims: Vec<Claim> =
        members.iter().map(|member| member.claim(member.invocation())).collect();
    members.iter_mut().zip(settle(&claims)).for_each(|(member, id)| member.id = id);

    let legacy_claim = |(at, member): (usize, &Member)| Some((at, member.legacy_claim()?));
    let (places, mut claims): (Vec<usize>, Vec<Claim>) =
        members.iter().enumerate().filter_map(legacy_claim).unzip();
    let is_ours =
        |name: &str| members.iter().any(|member| member.file.is_none() && member.name == name);
    claims.extend(legacy::BUILT_INS.into_iter().filter(|name| !is_ours(name)).map(|name| Claim {
        name: name.to_owned(),
        traits: [Some(Scope::Builtin.name().to_owned()), None, None],
    }));
    places.into_iter().zip(settle(&claims)).for_each(|(at, key)| members[at].key = key);

    let mut keys: HashSet<String> = members.iter().map(|member| member.key.clone()).collect();
    for member in members.iter_mut().filter(|member| member.key.is_empty()) {
        member.key = member.id.clone();
        while !keys.insert(member.key.clone()) {
            member.key += "@command";
        }
    }
    keys
}

/// A wish for a name, with the scope, marketplace and version that may tell it from another.
struct Claim {
    name: String,
    traits: [Option<String>; 3],
}

/// Distinct ids: rivals all get the first suffix that separates them, or else a number.
fn settle(claims: &[Claim]) -> Vec<String> {
    let mut ids: Vec<String> = claims.iter().map(|claim| claim.name.clone()).collect();
    for rivals in rivals(&ids) {
        for traits in [0..1, 1..2, 2..3, 0..3] {
            for &at in &rivals {
                let suffixes = claims[at].traits[traits.clone()].iter().flatten();
                ids[at] = suffixes.fold(claims[at].name.clone(), |id, part| format!("{id}@{part}"));
            }
            if rivals.iter().map(|&at| &ids[at]).collect::<HashSet<_>>().len() == rivals.len() {
                break;
            }
        }
    }
    for rivals in rivals(&ids) {
        (1..).zip(rivals).for_each(|(number, at)| ids[at] += &format!("@{number}"));
    }
    ids
}

fn rivals(names: &[String]) -> Vec<Vec<usize>> {
    let mut holders: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    names.iter().enumerate().for_each(|(at, name)| holders.entry(name).or_default().push(at));
    holders.into_values().filter(|group| group.len() > 1).collect()
}
