//! Which files a text is about, by the paths, names and languages that it cites.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, anyhow};

use crate::agents::claude::rules::Matcher;
use crate::claims::{ClaimKind, Stance};
use crate::paths;
use crate::project::{Project, Source};
use crate::proof::Locator;
use crate::repo::{History, When, is_prose, is_source};
use crate::review::leads;
use crate::text::Span;

const GLOB_LIMIT: usize = 6;
/// A name in more files than this belongs to none of them.
const HOLDER_LIMIT: usize = 2;
/// One citation speaks for so many bytes of text.
const BYTES_PER_CITATION: usize = 1500;
/// A share of the code that is too small for a title to mean it by a common word.
const MINOR: f64 = 0.01;
/// A share of the code that adds little to a scope.
const NARROW: f64 = 0.05;

/// As a fence or a title names it, and its extensions.
type Language = (&'static str, &'static str);

const LANGUAGES: &[Language] = &[
    ("rust rs", "rs"),
    ("python py", "py"),
    ("golang go", "go"),
    ("typescript ts", "ts tsx"),
    ("tsx jsx react", "tsx jsx"),
    ("javascript js", "js mjs"),
    ("vue", "vue"),
    ("svelte", "svelte"),
    ("php laravel", "php"),
    ("ruby rb rails", "rb"),
    ("java", "java"),
    ("kotlin", "kt"),
    ("swift", "swift"),
    ("csharp", "cs"),
    ("dart flutter", "dart"),
    ("elixir", "ex exs"),
    ("sql", "sql"),
    ("css tailwind", "css vue svelte tsx jsx"),
];
/// Directories of these names are everywhere, and titles use the words in another sense.
const COMMON_NAMES: &[&str] = &[
    "app",
    "build",
    "code",
    "command",
    "common",
    "core",
    "development",
    "example",
    "file",
    "pattern",
    "project",
    "rule",
    "source",
    "structure",
    "type",
    "util",
    "workflow",
];

#[derive(Clone, Debug)]
pub struct Scope {
    /// From the instruction file's home.
    pub globs: Vec<String>,
    /// The package that holds nearly all of its files, from the root.
    pub dir: String,
    pub reason: String,
}

pub struct Scopes<'a> {
    source: &'a Source,
    /// From the instruction file's home.
    files: Vec<&'a str>,
    /// Where each is cited, in order. A directory ends in a slash.
    cited: Vec<(usize, String)>,
    /// The names of the directories with code, by their singular.
    dirs: HashMap<String, BTreeSet<&'a str>>,
}

fn singular(word: &str) -> String {
    let word = word.to_lowercase();
    match (word.strip_suffix("ies"), word.strip_suffix("ing").filter(|stem| *stem == "test")) {
        (Some(stem), _) => format!("{stem}y"),
        (_, Some(stem)) => stem.to_owned(),
        _ => word.trim_end_matches('s').to_owned(),
    }
}

fn language(word: &str) -> Option<Language> {
    LANGUAGES.iter().copied().find(|(names, _)| names.split(' ').any(|name| name == word))
}

impl<'a> Scopes<'a> {
    pub fn new(project: &'a Project, source: &'a Source) -> Result<Self> {
        let (history, home) = (History::new(project.repo()), source.home());
        let is_code = |path: &&str| !is_prose(path) && !path.starts_with(".claude/");
        let files: Vec<&str> = project
            .repo()
            .tree()
            .files_below(home)
            .filter_map(|path| paths::below(home, path))
            .filter(is_code)
            .collect();
        let mut dirs: HashMap<String, BTreeSet<&str>> = HashMap::new();
        let all: BTreeSet<&str> =
            files.iter().flat_map(|path| paths::parents(path)).map(paths::name).collect();
        all.into_iter().for_each(|name| _ = dirs.entry(singular(name)).or_default().insert(name));

        let claims = || source.claims().iter().filter(|claim| claim.stance >= Stance::Hedged);
        let name_of = |kind: &'a ClaimKind| match kind {
            ClaimKind::Symbol(symbol) if symbol.is_telling => Some(symbol.name.as_str()),
            _ => None,
        };
        let names: BTreeSet<&str> = claims().filter_map(|claim| name_of(&claim.kind)).collect();
        let holders = leads::holders(&history, &Vec::from_iter(names), home)
            .map_err(|why| anyhow!("{why}"))?;
        let (now, mut cited) = (history.files(When::Now), Vec::new());
        for claim in claims() {
            let mut places = Vec::new();
            if let ClaimKind::Path(path) = &claim.kind {
                // One that is ambiguous or cannot be seen just says nothing about the scope.
                places.extend(Locator::new(source, path).only_file(&*now).into_iter().flatten());
            } else if let Some(found) = name_of(&claim.kind).and_then(|name| holders.get(name)) {
                let is_own = |path: &&&str| found.count <= HOLDER_LIMIT && is_source(path);
                places.extend(found.paths.iter().find(is_own).map(|path| (*path).to_owned()));
            }
            for place in places {
                let mark = if project.repo().tree().below(&place).is_empty() { "" } else { "/" };
                let own = paths::below(home, &place).filter(is_code).filter(|it| !it.is_empty());
                cited.extend(own.map(|path| (claim.span.start, format!("{path}{mark}"))));
            }
        }
        cited.sort();
        Ok(Self { source, files, cited, dirs })
    }

    /// `titles` are those over the text, innermost first. A general text, such as a list of
    /// principles, cites files only as examples.
    pub fn of(&self, span: &Span, titles: &[&str], is_general: bool) -> Option<Scope> {
        let words = |title: &&str| -> Vec<String> {
            title.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
        };
        let words: Vec<Vec<String>> = titles.iter().map(words).collect();
        // "Go" in a title may be the verb.
        let titled =
            words.iter().flatten().filter(|word| word.len() > 2).find_map(|word| language(word));
        let language = titled.or_else(|| self.language_shown(span));
        let cited = if is_general || titled.is_some() {
            Vec::new()
        } else {
            self.by_citations(span, &words.concat())
        };
        let named = words.iter().take(2).find_map(|title| self.named_dirs(title, language));
        let named = named.filter(|_| !is_general || language.is_some());
        let (globs, reason) = match (named, language) {
            (Some(mut globs), _) => {
                let matcher = Matcher::new(&globs);
                let is_other = |glob: &String| {
                    !matcher.matches(glob) && self.breadth(std::slice::from_ref(glob)) < NARROW
                };
                globs.extend(cited.into_iter().filter(is_other));
                (globs, "its title names their directory".to_owned())
            }
            _ if !cited.is_empty() => (cited, "it cites these files".to_owned()),
            (None, Some((name, extensions))) => {
                let globs = extensions.split(' ').map(|extension| format!("**/*.{extension}"));
                let in_use =
                    globs.filter(|glob| !self.matching(std::slice::from_ref(glob)).is_empty());
                (in_use.collect(), format!("it is about {} code", name.split(' ').next()?))
            }
            (None, None) => return None,
        };
        let files = self.matching(&globs);
        let dir = paths::child(self.source.home(), self.package_of(main_dir(&files)))
            .trim_end_matches('/')
            .to_owned();
        (!files.is_empty()).then_some(Scope { globs, dir, reason })
    }

    /// The nearest directory with a manifest, or else the topmost.
    fn package_of<'d>(&self, dir: &'d str) -> &'d str {
        let holds_manifest = |dir: &&str| {
            self.files
                .iter()
                .any(|path| paths::parent(path) == *dir && crate::ecosystems::holds_pins(path))
        };
        let mut dirs = [dir].into_iter().chain(paths::parents(dir)).filter(|dir| !dir.is_empty());
        dirs.find(holds_manifest).unwrap_or_else(|| dir.split('/').next().unwrap_or(dir))
    }

    fn matching(&self, globs: &[String]) -> Vec<&'a str> {
        let matcher = Matcher::new(globs);
        self.files.iter().copied().filter(|path| matcher.matches(path)).collect()
    }

    /// The share of the project's code that some globs match.
    pub fn breadth(&self, globs: &[String]) -> f64 {
        self.matching(globs).len() as f64 / self.files.len().max(1) as f64
    }

    /// What it cites, with the most crowded directories standing for their files.
    fn by_citations(&self, span: &Span, title: &[String]) -> Vec<String> {
        let from = |offset| self.cited.partition_point(|(at, _)| *at < offset);
        let cited = &self.cited[from(span.start)..from(span.end)];
        // A file at the root is a manifest or a setting, which any text may mention.
        let mut places: BTreeSet<String> =
            cited.iter().map(|(_, path)| path.clone()).filter(|it| it.contains('/')).collect();
        // A script is cited to be run.
        places
            .retain(|path| !path.starts_with("scripts/") || title.iter().any(|it| it == "scripts"));
        // One or two files may be only where a thing is defined, unless the title names them.
        let is_subject = |path: &String| {
            path.ends_with('/')
                || title
                    .iter()
                    .any(|word| word.len() > 3 && path.to_lowercase().contains(&singular(word)))
        };
        let least = (span.len() / BYTES_PER_CITATION).max(3);
        if places.len() < least && !places.iter().all(is_subject) {
            return Vec::new();
        }
        loop {
            let all = places.clone();
            places.retain(|path| {
                !all.iter().any(|dir| dir.ends_with('/') && dir != path && path.starts_with(dir))
            });
            if places.len() <= GLOB_LIMIT {
                break;
            }
            let mut crowds: BTreeMap<(usize, &str), usize> = BTreeMap::new();
            for dir in places.iter().flat_map(|path| paths::parents(path.trim_end_matches('/'))) {
                *crowds.entry((dir.matches('/').count(), dir)).or_default() +=
                    usize::from(!dir.is_empty());
            }
            let crowded = crowds
                .into_iter()
                .rfind(|(_, count)| *count > 1)
                .map(|((_, dir), _)| format!("{dir}/"));
            // Without one, it is about the whole project.
            let Some(dir) = crowded else { return Vec::new() };
            places.insert(dir);
        }
        places.iter().map(|path| glob_of(path)).collect()
    }

    /// Globs for the directories that a title names, if they hold code in the text's language.
    fn named_dirs(&self, title: &[String], language: Option<Language>) -> Option<Vec<String>> {
        let words = title.iter().map(|word| singular(word));
        let telling =
            words.filter(|word| word.len() >= 4 && !COMMON_NAMES.contains(&word.as_str()));
        let names: BTreeSet<&str> =
            telling.filter_map(|word| self.dirs.get(&word)).flatten().copied().collect();
        let is_fit = |path: &&str| {
            language.is_none_or(|(_, all)| all.split(' ').any(|it| it == paths::extension(path)))
        };
        let is_meant = |glob: &String| {
            let count =
                self.matching(std::slice::from_ref(glob)).into_iter().filter(is_fit).count();
            count > 0 && count as f64 >= MINOR * self.files.len() as f64
        };
        let globs: Vec<String> = names
            .iter()
            .map(|name| glob_of(&format!("{name}/")))
            .map(|it| format!("**/{it}"))
            .filter(is_meant)
            .collect();
        (!globs.is_empty()).then_some(globs)
    }

    /// The language that a fifth of the text, or more, shows examples of.
    fn language_shown(&self, span: &Span) -> Option<Language> {
        let fences = &self.source.doc.outline.fences;
        let from = |offset| fences.partition_point(|fence| fence.span.start < offset);
        let mut sizes: BTreeMap<Language, usize> = BTreeMap::new();
        for fence in &fences[from(span.start)..from(span.end)] {
            if let Some(language) = language(&fence.language) {
                *sizes.entry(language).or_default() += fence.span.len();
            }
        }
        let (language, size) = sizes.into_iter().max_by_key(|(_, size)| *size)?;
        (size * 5 >= span.len()).then_some(language)
    }
}

/// The client cuts a final `/**` and then matches the name at any depth, so a directory ends in `/**/*`.
fn glob_of(path: &str) -> String {
    let literal: String =
        path.chars().map(|c| if "[]{},*!\\#".contains(c) { '?' } else { c }).collect();
    if path.ends_with('/') { literal + "**/*" } else { literal }
}

/// The deepest directory that holds four in five of some files.
fn main_dir<'a>(files: &[&'a str]) -> &'a str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    files
        .iter()
        .flat_map(|path| paths::parents(path))
        .for_each(|dir| *counts.entry(dir).or_default() += 1);
    let holders = counts.into_iter().filter(|(_, count)| count * 5 >= files.len() * 4);
    holders.map(|(dir, _)| dir).max_by_key(|dir| dir.len()).unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_its_own_path_and_no_namesake() {
        let matches = |cited: &str, path| Matcher::new(&[glob_of(cited)]).matches(path);
        assert!(matches("api/", "api/v1/a.py") && !matches("api/", "web/api/a.ts"));
        assert!(matches("app/[id]/page.tsx", "app/[id]/page.tsx"));
    }

    #[test]
    fn a_stray_file_does_not_widen_the_directory() {
        assert_eq!(main_dir(&["web/src/a", "web/src/b", "web/src/c", "web/d", "e"]), "web");
        assert_eq!(main_dir(&["a/x", "b/x"]), "");
    }
}
