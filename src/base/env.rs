//! The process environment and the clock. They are read once, at startup, and passed down.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};
use once_cell::unsync::OnceCell;

use crate::base::paths::{normalize, without_verbatim_prefix};

/// The name of our directory under a project's `.claude/` and under the client's config.
pub const PLUGIN: &str = "evolving-claude-md";

/// Where an administrator keeps the client's settings and instructions for the whole machine.
const MANAGED_DIR: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

#[derive(Clone, Debug, Default)]
pub struct Env {
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    /// `CLAUDE_CONFIG_DIR`, else `~/.claude`.
    pub config_dir: Option<PathBuf>,
    /// `CLAUDE_CODE_MANAGED_SETTINGS_PATH`, else the platform's.
    pub managed_dir: Option<PathBuf>,
    /// `XDG_CONFIG_HOME`, else `~/.config`.
    pub xdg_config: Option<PathBuf>,
    /// `GIT_CONFIG_GLOBAL`.
    pub git_config: Option<PathBuf>,
    /// The client's `.claude.json`, which moves with `CLAUDE_CONFIG_DIR`.
    pub client_state: Option<PathBuf>,
    /// `CLAUDE_CODE_DISABLE_AUTO_MEMORY`.
    pub auto_memory_off: bool,
    /// `CODEX_HOME`, else `~/.codex`.
    pub codex_home: Option<PathBuf>,
    /// Where the client was started, when it tells us.
    pub project_dir: Option<PathBuf>,
    /// `SKILL_CLIENT`: the id of the agent whose loading rules apply, if not the default one.
    pub agent: Option<String>,
    /// `SKILL_INSTRUCTIONS_FILE`: the file that holds the log, when it is not the usual one.
    pub instructions_file: Option<PathBuf>,
    pub atlas: AtlasVars,
    pub installer: InstallerVars,
    pub now: Timestamp,
    pub deadline: Deadline,
    today: OnceCell<Date>,
}

/// The `SKILL_ATLAS_*` variables.
#[derive(Clone, Debug, Default)]
pub struct AtlasVars {
    pub claude_dir: Option<PathBuf>,
    pub builtins: Option<PathBuf>,
    pub autobuild_off: bool,
}

/// The variables by which claude-code-setup relocates its files.
#[derive(Clone, Debug, Default)]
pub struct InstallerVars {
    pub claude_dir: Option<PathBuf>,
    pub installed_file: Option<PathBuf>,
    pub custom_dir: Option<PathBuf>,
}

impl Env {
    pub fn from_process() -> Result<Self> {
        let cwd = std::env::current_dir().context("cannot read the current directory")?;
        let var = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let path = |name| var(name).map(|value| absolute(&cwd, Path::new(&value)));
        let home = home_dir().map(|home| absolute(&cwd, &home));
        let custom = path("CLAUDE_CONFIG_DIR");

        Ok(Self {
            client_state: custom.as_ref().or(home.as_ref()).map(|dir| dir.join(".claude.json")),
            config_dir: custom.or_else(|| Some(home.as_ref()?.join(".claude"))),
            managed_dir: path("CLAUDE_CODE_MANAGED_SETTINGS_PATH").or(Some(MANAGED_DIR.into())),
            xdg_config: path("XDG_CONFIG_HOME").or_else(|| Some(home.as_ref()?.join(".config"))),
            git_config: path("GIT_CONFIG_GLOBAL"),
            auto_memory_off: var("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
                .is_some_and(|value| value == "1" || value == "true"),
            codex_home: path("CODEX_HOME").or_else(|| Some(home.as_ref()?.join(".codex"))),
            project_dir: path("CLAUDE_PROJECT_DIR"),
            agent: var("SKILL_CLIENT").and_then(|id| id.into_string().ok()),
            instructions_file: var("SKILL_INSTRUCTIONS_FILE").map(PathBuf::from),
            atlas: AtlasVars {
                claude_dir: path("SKILL_ATLAS_CLAUDE_DIR"),
                builtins: path("SKILL_ATLAS_BUILTINS"),
                autobuild_off: var("SKILL_ATLAS_AUTOBUILD").is_some_and(|value| value == "0"),
            },
            installer: InstallerVars {
                claude_dir: path("CLAUDE_DIR"),
                installed_file: path("INSTALLED_FILE"),
                custom_dir: path("CUSTOM_DIR"),
            },
            now: Timestamp::now(),
            home,
            cwd,
            ..Self::default()
        })
    }

    /// No later than the timestamp of any file that was written since the run began.
    pub fn began(&self) -> SystemTime {
        // A file's time can lag the clock by a tick.
        SystemTime::UNIX_EPOCH
            + Duration::from_millis((self.now.as_millisecond() - 20).unsigned_abs())
    }

    /// All that a result can depend on: everything but the time of day.
    pub fn identity(&self) -> String {
        let timeless = Self {
            now: Timestamp::UNIX_EPOCH,
            deadline: Deadline::default(),
            today: OnceCell::new(),
            ..self.clone()
        };
        format!("{timeless:?} {} {}", self.today(), self.latest_date())
    }

    /// The local date. Lazy, because loading the time zone costs more than a whole lint.
    pub fn today(&self) -> Date {
        *self.today.get_or_init(|| self.now.to_zoned_datetime(local_zone()).date())
    }

    pub fn days_ago(&self, days: u32) -> Date {
        self.today().saturating_sub(SignedDuration::from_hours(24 * i64::from(days)))
    }

    pub fn set_today(&mut self, date: Date) {
        self.today = OnceCell::with_value(date);
    }

    /// The latest date that is today anywhere, so a teammate's entry is never "in the future".
    pub fn latest_date(&self) -> Date {
        let earliest_zone = self.now + SignedDuration::from_hours(14);
        let date = TimeZone::UTC.to_datetime(earliest_zone).date();
        self.today.get().map_or(date, |today| date.max(*today))
    }

    /// Our directory in the client's config: the user's settings, cache, state and debug log.
    pub fn user_dir(&self) -> Option<PathBuf> {
        Some(self.config_dir.as_ref()?.join(PLUGIN))
    }

    pub fn debug_log(&self) -> Option<PathBuf> {
        Some(self.user_dir()?.join("debug.log"))
    }

    /// A path from the command line or a payload, made absolute.
    pub fn locate(&self, path: &Path) -> PathBuf {
        absolute(&self.cwd, path)
    }
}

fn local_zone() -> TimeZone {
    // Avoids `TimeZone::system`, which lists every zone to find the name: a third of a warm audit.
    let is_default = cfg!(unix) && std::env::var_os("TZ").is_none();
    if is_default
        && let Ok(rules) = std::fs::read("/etc/localtime")
        && let Ok(zone) = TimeZone::tzif("Local", &rules)
    {
        return zone;
    }
    TimeZone::system()
}

fn home_dir() -> Option<PathBuf> {
    // Avoids looking the user up: a static glibc would load shared libraries that most machines
    // lack.
    if cfg!(all(target_os = "linux", target_feature = "crt-static")) {
        return std::env::var_os("HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    }
    std::env::home_dir()
}

/// Spells the part that exists as the disk does, so that paths compare equal: without links, and in
/// the disk's letter case. A link that names a file is kept, because the client cares about the
/// link's own name.
fn absolute(cwd: &Path, path: &Path) -> PathBuf {
    let path = normalize(&cwd.join(path));
    let is_resolved = |part: &&Path| {
        part.symlink_metadata().is_ok_and(|found| !found.is_symlink() || part.is_dir())
    };
    let real = path.ancestors().filter(is_resolved).find_map(|part| {
        let mut real = canonical(part).ok()?;
        real.extend(path.strip_prefix(part).ok()?);
        Some(real)
    });
    real.unwrap_or(path)
}

/// The canonical path, if it exists.
pub fn canonical(path: &Path) -> std::io::Result<PathBuf> {
    path.canonicalize().map(without_verbatim_prefix)
}

/// Tells how long the work has been going on.
pub trait Clock: std::fmt::Debug + Send + Sync {
    fn elapsed(&self) -> Duration;
}

impl Clock for Instant {
    fn elapsed(&self) -> Duration {
        Instant::elapsed(self)
    }
}

/// When a hook must stop working. Commands have none.
#[derive(Clone, Debug, Default)]
pub struct Deadline(Option<(Arc<dyn Clock>, Duration)>);

impl Deadline {
    pub fn after(budget: Duration, clock: impl Clock + 'static) -> Self {
        Self(Some((Arc::new(clock), budget)))
    }

    pub fn passed(&self) -> bool {
        self.0.as_ref().is_some_and(|(clock, budget)| clock.elapsed() >= *budget)
    }
}
