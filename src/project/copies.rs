//! Files that were copies of each other, one for each agent, and have come apart.

use std::collections::{BTreeMap, HashSet};

use super::agents::{self, AGENTS, PEERS};
use super::{Project, Source};
use crate::base::paths;
use crate::markdown::secrets;
use crate::repo::{Change, History, Known, When};

/// Copies may differ in one line of so many, as where each names its own agent.
const LINES_FOR_ONE_DIFFERENCE: usize = 10;
/// Fewer lines than this are a stub, and are alike by chance.
const MIN_LINES: usize = 3;
/// How many versions of a pair are compared.
const VERSION_LIMIT: usize = 100;

pub struct Divergence<'a> {
    /// The first change after the two were most alike.
    pub change: Change,
    pub sides: [Side<'a>; 2],
}

/// What has happened to one copy since then, and not to the other.
pub struct Side<'a> {
    pub source: &'a Source,
    /// Lines that it has gained.
    pub added: Vec<&'a str>,
    /// Lines that it still has, and the other has lost.
    pub kept: Vec<&'a str>,
    /// Every other line of it is in the other copy too.
    pub has_no_other_line: bool,
}

/// The files that have the same job in one directory, for different agents.
pub fn pairs(project: &Project) -> Vec<[&Source; 2]> {
    let mut groups = BTreeMap::<(&str, &str), Vec<&Source>>::new();
    for file in project.agent_files().iter().filter(|file| !file.source.role.is_installed) {
        if let Some(job) = job(&file.source) {
            groups.entry((file.source.home(), job)).or_default().push(&file.source);
        }
    }
    let mut pairs = Vec::new();
    for group in groups.values() {
        for (index, one) in group.iter().enumerate() {
            pairs.extend(group[index + 1..].iter().map(|other| [*one, *other]));
        }
    }
    pairs
}

/// Empty for an agent's main file. For a skill's, its path from the agent's directory.
fn job(source: &Source) -> Option<&str> {
    if source.role.skill.is_some() {
        let dir = paths::parents(&source.name).find(|it| agents::is_config_dir(paths::name(it)))?;
        return paths::below(dir, &source.name);
    }
    let name = paths::below(source.home(), &source.name)?;
    let is_personal = name.contains(".local.") || name.contains(".override.");
    let is_main = AGENTS.iter().any(|agent| agent.files().any(|own| own == name))
        || PEERS.iter().any(|peer| peer.files.contains(&name));
    (is_main && !is_personal).then_some("")
}

/// `None` unless the two were once copies, have drawn apart, and still share most of their lines.
pub fn divergence<'a>(history: &History, pair: [&'a Source; 2]) -> Known<Option<Divergence<'a>>> {
    let texts = pair.map(|source| source.doc.text());
    let now = Lines::of(texts);
    if now.differing == 0 || now.shared < MIN_LINES.max(now.differing / 2) {
        return Ok(None);
    }
    let Some((change, old)) = closest_versions(history, pair, now.differing)? else {
        return Ok(None);
    };
    let then = Lines::of([&old[0], &old[1]]);
    let side = |own: usize| {
        let other = 1 - own;
        let mut side = Side {
            source: pair[own],
            added: Vec::new(),
            kept: Vec::new(),
            has_no_other_line: true,
        };
        for (line, key) in lines(texts[own]).filter(|(_, key)| !now.sets[other].contains(key)) {
            match (then.sets[own].contains(&key), then.sets[other].contains(&key)) {
                (false, _) => side.added.push(line),
                (true, true) => side.kept.push(line),
                (true, false) => side.has_no_other_line = false,
            }
        }
        side
    };
    Ok(Some(Divergence { change, sides: [side(0), side(1)] }))
}

/// The newest versions that were copies and differed least, if less than `differing` lines.
fn closest_versions(
    history: &History,
    pair: [&Source; 2],
    mut differing: usize,
) -> Known<Option<(Change, [String; 2])>> {
    let (mut closest, mut after, mut next) = (None, When::Now, history.repo.head());
    for _ in 0..VERSION_LIMIT {
        let Some(commit) = next else { break };
        let version = |source: &Source| history.version(commit, &source.name);
        let (Some(one), Some(other)) = (version(pair[0])?, version(pair[1])?) else { break };
        let texts = [secrets::masked(&one.1), secrets::masked(&other.1)];
        let then = Lines::of([&texts[0], &texts[1]]);
        if then.differing < differing && then.are_copies() {
            differing = then.differing;
            closest = Some((Change { before: commit, after }, texts));
        }
        if differing == 0 {
            break;
        }
        let unchanged = history.run_length(commit, &|older| {
            Ok(history.content_id(older, &pair[0].name)? == Some(one.0)
                && history.content_id(older, &pair[1].name)? == Some(other.0))
        })?;
        after = When::At(history.ancestor(commit, unchanged - 1)?.unwrap_or(commit));
        next = history.ancestor(commit, unchanged)?;
    }
    Ok(closest)
}

/// The distinct lines of two texts.
struct Lines {
    sets: [HashSet<String>; 2],
    shared: usize,
    /// Those that only one of them has.
    differing: usize,
}

impl Lines {
    fn of(texts: [&str; 2]) -> Self {
        let sets = texts.map(|text| lines(text).map(|(_, key)| key).collect::<HashSet<_>>());
        let shared = sets[0].intersection(&sets[1]).count();
        Self { differing: sets[0].len() + sets[1].len() - 2 * shared, shared, sets }
    }

    fn are_copies(&self) -> bool {
        // A line that differs counts once in each text.
        self.shared >= MIN_LINES && self.differing * LINES_FOR_ONE_DIFFERENCE <= 2 * self.shared
    }
}

/// Each line with the key that it is compared by, which leaves out what a formatter may change.
fn lines(text: &str) -> impl Iterator<Item = (&str, String)> {
    let is_layout = |c: char| c.is_whitespace() || "\u{feff}\"'*_-+|".contains(c);
    let keyed = text.lines().map(move |line| (line.trim(), line.replace(is_layout, "")));
    keyed.filter(|(_, key)| !key.is_empty())
}
