//! Whether the hooks are installed and can run, and which settings are in force.

use std::process::{Command, Stdio};

use crate::base::store::{CONFIG_LIMIT, Text};
use crate::base::text::count;
use crate::check::{self, Request};
use crate::project::Project;
use crate::project::installation::{self, HOOKS, Installation};

const LOG_LINES: usize = 5;

/// One line of the report. `Err` is something to fix.
pub type Diagnosis = Result<String, String>;

/// Each section with its title.
pub fn diagnose(project: &Project) -> [(&'static str, Vec<Diagnosis>); 5] {
    [
        ("Hooks", hooks(project)),
        ("Instructions", instructions(project)),
        ("Settings", settings(project)),
        ("Skipped", skipped(project)),
        ("Last logged", logged(project)),
    ]
}

fn hooks(project: &Project) -> Vec<Diagnosis> {
    let found = match installation::find(project) {
        Ok(found) => found,
        Err(error) => return vec![Err(format!("{error:#}"))],
    };
    let mut lines: Vec<Diagnosis> = found.iter().map(|each| examine(project, each)).collect();
    lines.extend(match found.iter().filter(|each| each.is_enabled).count() {
        0 => Some(Err("no hooks are on in Claude Code; install or enable the plugin, or add the output of `evolve-md hooks` to your settings".into())),
        1 => None,
        _ => Some(Err("every hook runs more than once; keep one installation".into())),
    });
    if project.loader.settings.get(&["disableAllHooks"]).is_some_and(|value| value == true) {
        lines.push(Err("Claude Code's settings have `disableAllHooks`".into()));
    }
    lines.extend(project.leftovers().into_iter().map(Err));
    lines
}

fn examine(project: &Project, installation: &Installation) -> Diagnosis {
    let (repo, source) = (project.repo(), &installation.source);
    if !installation.is_enabled {
        return Ok(format!("{source} is disabled"));
    }
    let dir = repo.display(&installation.dir);
    if let Some(hook) = HOOKS.iter().find(|hook| !installation.program(hook).is_file()) {
        let left = |name| {
            let path = installation.data_dir.as_ref()?.join(name);
            path.symlink_metadata().is_ok().then_some(path)
        };
        return Err(match (left("build.failed"), left("build.lock")) {
            (Some(log), _) => format!(
                "{source} failed to build; read {}, delete it, and start a session",
                repo.display(&log)
            ),
            (_, Some(_)) => format!("{source} is still being built"),
            _ => format!("{source} has no evolve-md-{hook} in {dir}"),
        });
    }
    // A repository's settings can name any program, and this command must not run it.
    if installation.is_from_project
        || !installation.dir.is_absolute()
        || repo.layout.git_dir.is_some() && installation.dir.starts_with(repo.root())
    {
        return Ok(format!(
            "{source}: the executables are in {dir}, and were not run, since the project could have chosen them"
        ));
    }
    for hook in HOOKS {
        let mut command = Command::new(installation.program(hook));
        let cause = match command.arg("--version").stdin(Stdio::null()).output() {
            Ok(output) if output.stdout.trim_ascii() == env!("CARGO_PKG_VERSION").as_bytes() => {
                continue;
            }
            Ok(output) if output.status.success() => "it is of another version".to_owned(),
            Ok(output) => output.status.to_string(),
            Err(error) => error.to_string(),
        };
        return Err(format!("{source}: evolve-md-{hook} in {dir} cannot serve: {cause}"));
    }
    Ok(format!("{source}: all four run, from {dir}"))
}

fn instructions(project: &Project) -> Vec<Diagnosis> {
    let log = match project.log_file() {
        Some(file) => format!("the log is in {}", file.name),
        None => "there is no log; `evolve-md init` adds one".to_owned(),
    };
    let files = count(project.launch().len(), "file");
    vec![Ok(format!("{files} at launch; `evolve-md context` lists them")), Ok(log)]
}

fn settings(project: &Project) -> Vec<Diagnosis> {
    let (repo, settings) = (project.repo(), &project.settings);
    let values = settings.config.to_map();
    let mut lines = Vec::new();
    for (key, file) in &settings.origins {
        lines.push(Ok(format!("{key} = {}, from {}", values[key], repo.display(file))));
    }
    for problem in &settings.problems {
        lines.push(Err(format!("{}: {}", repo.display(&problem.file), problem.message)));
    }
    let rest =
        if settings.origins.is_empty() { "the defaults" } else { "the defaults for the rest" };
    lines.push(Ok(rest.to_owned()));
    lines
}

fn skipped(project: &Project) -> Vec<Diagnosis> {
    let mut lines = Vec::new();
    for skip in check::run(project, &Request::default()).skipped {
        lines.push(Ok(format!("{}: {}", skip.check, skip.reason)));
    }
    for id in &project.config().disabled_checks {
        lines.push(Ok(format!("{id}: it is in `disabled_checks`")));
    }
    lines
}

fn logged(project: &Project) -> Vec<Diagnosis> {
    let Some(path) = project.env().debug_log() else { return Vec::new() };
    let log = Text::from(project.repo().read(&path, CONFIG_LIMIT).unwrap_or_default()).content;
    let earlier = log.lines().count().saturating_sub(LOG_LINES);
    let place = (!log.is_empty()).then(|| format!("in {}:", project.repo().display(&path)));
    place.into_iter().chain(log.lines().skip(earlier).map(str::to_owned)).map(Ok).collect()
}
