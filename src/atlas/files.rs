//! The atlas's directory: what is written there, and how it is kept fresh.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::curated::{CATEGORIES, CONFIG};
use super::graph::Graph;
use super::{Atlas, catalog, dir, format};
use crate::base::env::Env;
use crate::base::store::{Cache, PAYLOAD_LIMIT, Witnesses, digest, read_bounded};
use crate::base::text::clip;
use crate::project::Writer;
use crate::repo::Layout;

pub const GRAPH: &str = "graph.json";
pub const PAGE: &str = "atlas.html";
pub const CATALOG: &str = "catalog";
/// skill-atlas's hook leaves this to ask for a rebuild.
const DIRTY: &str = "graph.dirty";
const IGNORED: &str = "graph.json\natlas.html\ncatalog/\ngraph.dirty\ndebug.log\n";

/// The directory, while no other process writes to it.
pub struct Folder {
    dir: PathBuf,
    writer: Writer,
    /// The files that people also edit, as they were when the folder was opened.
    curated: [(&'static str, Option<Vec<u8>>); 2],
}

impl Folder {
    pub fn create(writer: Writer) -> Result<Self> {
        let dir = dir(writer.layout());
        if !dir.exists() {
            writer.overwrite(&dir.join(".gitignore"), IGNORED.as_bytes(), false)?;
        }
        Self::open(writer)
    }

    pub fn open(writer: Writer) -> Result<Self> {
        let layout = writer.layout();
        let dir = dir(layout);
        ensure!(
            dir.is_dir(),
            "there is no atlas in {}; `evolve-md atlas build` makes one",
            layout.start.display()
        );
        // A build deletes in here, so a link that came with a repository must not lead it elsewhere.
        for place in [&dir, &dir.join(CATALOG)] {
            ensure!(
                !place.is_symlink(),
                "{} is a link; replace it with a directory",
                place.display()
            );
        }
        let curated = [CATEGORIES, CONFIG].map(|name| (name, content(&dir.join(name))));
        Ok(Self { dir, writer, curated })
    }

    /// Writes everything that is derived, except the page. `extra` goes into the graph's `stats`.
    pub fn publish(
        &self,
        atlas: &Atlas,
        graph: &Graph,
        extra: Option<(&str, usize)>,
    ) -> Result<()> {
        let (catalog_dir, shards) = (self.dir.join(CATALOG), catalog::files(atlas));
        for (name, text) in &shards {
            self.writer.overwrite(&catalog_dir.join(name), text.as_bytes(), false)?;
        }
        for path in fs::read_dir(&catalog_dir)?.flatten().map(|entry| entry.path()) {
            let is_current = shards.iter().any(|(name, _)| path.ends_with(name));
            if !is_current && path.extension().is_some_and(|extension| extension == "md") {
                self.writer.discard(&path)?;
            }
        }

        let mut value = format::graph(atlas, graph);
        extra.into_iter().for_each(|(key, figure)| value["stats"][key] = figure.into());
        let (path, text) = (self.dir.join(GRAPH), format::text(value));
        let is_timeless =
            |line: &&str| !line.starts_with(&format!("  \"{}\"", format::GENERATED_AT));
        let old = String::from_utf8_lossy(&read_bounded(&path, PAYLOAD_LIMIT).unwrap_or_default())
            .into_owned();
        if !old.lines().filter(is_timeless).eq(text.lines().filter(is_timeless)) {
            self.writer.overwrite(&path, text.as_bytes(), false)?;
        }
        let _ = self.writer.discard(&self.dir.join(DIRTY));
        Ok(())
    }

    pub fn save_categories(&self, atlas: &Atlas) -> Result<()> {
        self.save(CATEGORIES, json!(atlas.categories))
    }

    pub fn save_opt_ins(&self, atlas: &Atlas) -> Result<()> {
        self.save(CONFIG, json!(atlas.opt_ins))
    }

    /// Copies `categories.json`, valid or not, to a name that is free. Returns that name.
    pub fn back_up_categories(&self) -> Result<Option<String>> {
        let Ok(old) = read_bounded(&self.dir.join(CATEGORIES), PAYLOAD_LIMIT) else {
            return Ok(None);
        };
        let mut names = (1..).map(|number| format!("{CATEGORIES}.{number}.bak"));
        let name = names.find(|name| !self.dir.join(name).exists()).unwrap_or_default();
        self.writer.overwrite(&self.dir.join(&name), &old, true)?;
        Ok(Some(name))
    }

    pub fn save_page(&self, page: &str) -> Result<PathBuf> {
        let path = self.dir.join(PAGE);
        self.writer.overwrite(&path, page.as_bytes(), false).map(|()| path)
    }

    fn save(&self, name: &str, mut value: Value) -> Result<()> {
        value["version"] = 1.into();
        let path = self.dir.join(name);
        ensure!(
            self.curated.contains(&(name, content(&path))),
            "{} changed while it was being edited; run the command again",
            path.display()
        );
        // The packages of one project may share such a file by linking to it.
        let linked = crate::base::env::canonical(&path).ok().filter(|real| real.ends_with(name));
        self.writer.overwrite(&linked.unwrap_or(path), format::text(value).as_bytes(), true)
    }
}

fn content(path: &Path) -> Option<Vec<u8>> {
    read_bounded(path, PAYLOAD_LIMIT).ok()
}

/// A build's index line, and what has to stay the same for that build to hold.
#[derive(Serialize, Deserialize)]
struct Remembered {
    witnesses: Witnesses,
    line: Option<String>,
}

/// Rebuilds an existing atlas if anything that it was made from has changed.
/// Returns what a session should be told.
pub fn refresh(env: &Env, layout: &Layout) -> Option<String> {
    if env.atlas.autobuild_off || !dir(layout).is_dir() {
        return None;
    }
    let cache = Cache::of(env, &layout.root);
    let name = format!(
        "atlas-{}",
        digest(&(layout, &env.config_dir, &env.atlas.claude_dir, &env.atlas.builtins))
    );
    let old = cache.load::<Remembered>(&name);
    if let Some(old) = old.as_ref().filter(|old| old.witnesses.still_hold()) {
        return old.line.clone();
    }
    rebuild(env, layout, &cache, &name).unwrap_or_else(|error| {
        log::warn!("the skill atlas was not rebuilt");
        let cause = clip(&format!("{error:#}"), 200);
        let notice =
            format!("The skill atlas is out of date, as `evolve-md atlas build` fails: {cause}");
        Some(
            old.and_then(|old| old.line).into_iter().chain([notice]).collect::<Vec<_>>().join("\n"),
        )
    })
}

fn rebuild(env: &Env, layout: &Layout, cache: &Cache, name: &str) -> Result<Option<String>> {
    let Some(writer) = Writer::attempt(env, layout) else {
        // Nothing is remembered, so the next session rebuilds.
        return Ok(catalog::index_line(&Atlas::read(env, layout)?));
    };
    let folder = Folder::open(writer)?;
    let atlas = Atlas::read(env, layout)?;
    folder.publish(&atlas, &Graph::of(&atlas), None)?;
    let line = catalog::index_line(&atlas);
    // Out of time, some paths were not judged, and the next session should go on.
    if !env.deadline.passed()
        && let Some(mut witnesses) = atlas.repo.disk.witnesses()
    {
        let written = [GRAPH, CATALOG, DIRTY].map(|name| folder.dir.join(name));
        written.into_iter().chain(std::env::current_exe()).for_each(|path| witnesses.also(path));
        cache.save(name, &Remembered { witnesses, line: line.clone() });
    }
    Ok(line)
}
