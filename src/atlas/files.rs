//! Writes the atlas's directory, and rebuilds it when its inputs change.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::config::{CATEGORIES, CONFIG};
use super::graph::Graph;
use super::{Atlas, catalog, dir, graph_json};
use crate::base::env::Env;
use crate::base::store::{Cache, Dependencies, PAYLOAD_LIMIT, decode, digest, read_bounded};
use crate::base::text::clip;
use crate::project::Writer;
use crate::repo::Layout;

pub const GRAPH: &str = "graph.json";
const PAGE: &str = "atlas.html";
pub const CATALOG: &str = "catalog";
/// skill-atlas's hook leaves this to ask for a rebuild.
const DIRTY: &str = "graph.dirty";
const IGNORED: &str = "graph.json\natlas.html\ncatalog/\ngraph.dirty\ndebug.log\n";

/// The atlas's directory, with the project's write lock held.
pub struct AtlasDir {
    dir: PathBuf,
    writer: Writer,
    /// The editable files as they were when it was opened, to detect a concurrent edit.
    originals: [(&'static str, Option<Vec<u8>>); 2],
}

impl AtlasDir {
    pub fn create(writer: Writer) -> Result<Self> {
        let dir = dir(writer.layout());
        if !dir.exists() {
            writer.overwrite(&dir.join(".gitignore"), IGNORED.as_bytes(), false)?;
        }
        Self::open(writer)
    }

    pub fn open(writer: Writer) -> Result<Self> {
        let (dir, start) = (dir(writer.layout()), writer.layout().start.display());
        ensure!(dir.is_dir(), "there is no atlas in {start}; `evolve-md atlas build` makes one");
        // A build deletes files in here, so a symlink in the repository must not redirect it.
        if let Some(link) = [&dir, &dir.join(CATALOG)].into_iter().find(|it| it.is_symlink()) {
            bail!("{} is a link; replace it with a directory", link.display());
        }
        let originals = [CATEGORIES, CONFIG].map(|name| (name, content(&dir.join(name))));
        Ok(Self { dir, writer, originals })
    }

    /// Writes the catalog and the graph. `on_disk` is the result of `--naive-count`.
    pub fn publish(&self, atlas: &Atlas, graph: &Graph, on_disk: Option<usize>) -> Result<()> {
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

        let mut value = graph_json::graph(atlas, graph);
        if let Some(files) = on_disk {
            value["stats"]["skillmd_on_disk"] = files.into();
        }
        let (path, text) = (self.dir.join(GRAPH), graph_json::to_text(value));
        let old = content(&path).unwrap_or_default();
        // Leave the file alone if only its timestamp would change.
        let is_data = |line: &&str| !line.starts_with("  \"generated_at\"");
        if !decode(&old).lines().filter(is_data).eq(text.lines().filter(is_data)) {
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
        let Some(old) = content(&self.dir.join(CATEGORIES)) else { return Ok(None) };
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
            self.originals.contains(&(name, content(&path))),
            "{} changed while it was being edited; run the command again",
            path.display()
        );
        // The packages of one project may share such a file by linking to it.
        let linked = crate::base::env::canonical(&path).ok().filter(|real| real.ends_with(name));
        self.writer.overwrite(&linked.unwrap_or(path), graph_json::to_text(value).as_bytes(), true)
    }
}

fn content(path: &Path) -> Option<Vec<u8>> {
    read_bounded(path, PAYLOAD_LIMIT).ok()
}

/// The last build's index line, and the files that the build depended on.
#[derive(Serialize, Deserialize)]
struct CachedBuild {
    dependencies: Dependencies,
    line: Option<String>,
}

/// Rebuilds an existing atlas if anything that it was made from has changed.
/// Returns the text to show at session start.
pub fn refresh(env: &Env, layout: &Layout) -> Option<String> {
    if env.atlas.autobuild_off || !dir(layout).is_dir() {
        return None;
    }
    let cache = Cache::of(env, &layout.root);
    let inputs = (layout, &env.config_dir, &env.atlas.claude_dir, &env.atlas.builtins);
    let name = format!("atlas-{}", digest(&inputs));
    let old = cache.load::<CachedBuild>(&name);
    if let Some(old) = old.as_ref().filter(|old| old.dependencies.are_unchanged()) {
        return old.line.clone();
    }
    rebuild(env, layout, &cache, &name).unwrap_or_else(|error| {
        log::warn!("the skill atlas was not rebuilt");
        let cause = clip(&format!("{error:#}"), 200);
        let notice =
            format!("The skill atlas is out of date, as `evolve-md atlas build` fails: {cause}");
        let last_line = old.and_then(|old| old.line).map(|line| line + "\n");
        Some(last_line.unwrap_or_default() + &notice)
    })
}

fn rebuild(env: &Env, layout: &Layout, cache: &Cache, name: &str) -> Result<Option<String>> {
    let Some(writer) = Writer::attempt(env, layout) else {
        // Another process holds the lock. Nothing is cached, so the next session rebuilds.
        return Ok(catalog::index_line(&Atlas::read(env, layout)?));
    };
    let folder = AtlasDir::open(writer)?;
    let atlas = Atlas::read(env, layout)?;
    folder.publish(&atlas, &Graph::of(&atlas), None)?;
    let line = catalog::index_line(&atlas);
    // Past the deadline some paths were not checked, so do not cache the build.
    if !env.deadline.passed()
        && let Some(mut dependencies) = atlas.repo.disk.dependencies()
    {
        let written = [GRAPH, CATALOG, DIRTY].map(|name| folder.dir.join(name));
        written.into_iter().chain(std::env::current_exe()).for_each(|path| dependencies.also(path));
        cache.save(name, &CachedBuild { dependencies, line: line.clone() });
    }
    Ok(line)
}
