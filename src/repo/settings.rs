//! The settings of git's that decide which files a project has.

use std::path::{Path, PathBuf};

use git2::{Config, ConfigLevel, ErrorCode, Repository};

use crate::base::env::Env;
use crate::base::store::Disk;

pub(super) struct GitConfig {
    pub ignores_case: bool,
    pub is_sparse: bool,
    /// Git takes the execute bit from the disk.
    pub follows_modes: bool,
    /// The user's own ignore rules, for every repository.
    pub ignore_file: Option<PathBuf>,
}

fn if_set<T>(value: Result<T, git2::Error>) -> Result<Option<T>, git2::Error> {
    match value {
        Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
        value => value.map(Some),
    }
}

/// The files above the repository's own that settings may come from.
fn outer_files(env: &Env) -> Vec<PathBuf> {
    let in_home = env.home.as_ref().map(|home| home.join(".gitconfig"));
    let in_xdg = env.xdg_config.as_ref().map(|dir| dir.join("git/config"));
    let system = Some(PathBuf::from("/etc/gitconfig"));
    [env.git_config.clone(), in_home, in_xdg, system].into_iter().flatten().collect()
}

impl GitConfig {
    /// These files also set `safe.directory`, so depend on them even if the repository is refused.
    pub fn depend_on_files(env: &Env, disk: &Disk) {
        outer_files(env).iter().for_each(|file| disk.depend_on(file));
    }

    pub fn read(repository: &Repository, env: &Env, disk: &Disk) -> Result<Self, git2::Error> {
        let mut config = repository.config()?;
        if let Some(file) = &env.git_config {
            // `GIT_CONFIG_GLOBAL` replaces both of the user's files.
            for level in [ConfigLevel::XDG, ConfigLevel::Global] {
                config.add_file(file, level, true)?;
            }
        }
        depend_on_includes(&config, repository.commondir(), env, disk)?;
        let usual = env.xdg_config.as_ref().map(|dir| dir.join("git/ignore"));
        let named = if_set(config.get_path("core.excludesFile"))?;
        let root = repository.workdir().unwrap_or(repository.path());
        Ok(Self {
            ignores_case: if_set(config.get_bool("core.ignoreCase"))? == Some(true),
            is_sparse: if_set(config.get_bool("core.sparseCheckout"))? == Some(true),
            follows_modes: if_set(config.get_bool("core.fileMode"))? != Some(false),
            ignore_file: named.map(|file| root.join(file)).or(usual),
        })
    }
}

fn depend_on_includes(
    config: &Config,
    git_dir: &Path,
    env: &Env,
    disk: &Disk,
) -> Result<(), git2::Error> {
    let outer = outer_files(env);
    config.entries(None)?.for_each(|entry| {
        if !entry.name_bytes().starts_with(b"include") || !entry.has_value() {
            return;
        }
        let path = String::from_utf8_lossy(entry.value_bytes());
        match (path.strip_prefix("~/"), &env.home) {
            (Some(rest), Some(home)) => disk.depend_on(&home.join(rest)),
            // It is relative to the file that includes it, which may be any of these.
            _ => {
                let dirs = outer.iter().filter_map(|file| file.parent()).chain([git_dir]);
                dirs.for_each(|dir| disk.depend_on(&dir.join(&*path)));
            }
        }
    })
}
