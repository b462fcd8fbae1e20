//! The paths that the client's hooks, servers and permissions name, as claims.
//! These files may hold credentials, so nothing but those paths leaves here.

use super::wiring_file::{WiringFile, WiringFormat};
use crate::base::paths;
use crate::markdown::claims::shell::Programs;
use crate::markdown::claims::shell::launch::{Launch, Launcher, Variables, is_literal};
use crate::markdown::claims::{Base, Claim, ClaimKind, Cue, Need, Stance, WiringClaim};
use crate::markdown::json::{Json, Quoted};

/// For a project's hooks. In a plugin's hook, these would point to whichever project it runs in.
const IN_PROJECT: Variables = &[
    ("${CLAUDE_PROJECT_DIR}", Base::Project),
    ("${CLAUDE_PROJECT_DIR:-.}", Base::Project),
    ("$CLAUDE_PROJECT_DIR", Base::Project),
];
/// For the settings at the repository's root, the only place where the last one is right.
const AT_ROOT: Variables = &[
    IN_PROJECT[0],
    IN_PROJECT[1],
    IN_PROJECT[2],
    ("$(git rev-parse --show-toplevel)", Base::Project),
];
const IN_PLUGIN: Variables =
    &[("${CLAUDE_PLUGIN_ROOT}", Base::Plugin), ("$CLAUDE_PLUGIN_ROOT", Base::Plugin)];
const IN_SKILL: Variables =
    &[IN_PROJECT[0], IN_PROJECT[1], IN_PROJECT[2], IN_PLUGIN[0], IN_PLUGIN[1]];
/// The client does not give a server `CLAUDE_PROJECT_DIR`, so only its default counts.
const IN_SERVER: Variables = &[IN_PLUGIN[0], IN_PROJECT[1]];

pub const HOOK: &str = "hook";

pub fn claims(file: WiringFile, text: &str, programs: &Programs) -> Vec<Claim> {
    let variables = match file.format {
        WiringFormat::Settings if file.home.is_empty() => AT_ROOT,
        WiringFormat::Settings | WiringFormat::CommandOrSubagent => IN_PROJECT,
        WiringFormat::Skill => IN_SKILL,
        WiringFormat::Servers => IN_SERVER,
        _ => IN_PLUGIN,
    };
    let launcher = Launcher { programs, variables };
    let json = file.parse(text);
    let mut reader = WiringReader { file, launcher, claims: Vec::new() };
    if !matches!(json.get("disableAllHooks"), Json::Bool(true)) {
        file.hook_tables(&json).iter().for_each(|table| reader.hooks(table));
        if file.format == WiringFormat::Settings {
            reader.command(json.get("statusLine"), "status line");
        }
    }
    match file.format {
        WiringFormat::Settings => reader.permissions(json.get("permissions")),
        // A plugin may leave the outer key out.
        WiringFormat::Servers if json.member("mcpServers").is_none() => reader.servers(&json),
        WiringFormat::Servers | WiringFormat::Manifest => reader.servers(json.get("mcpServers")),
        _ => {}
    }
    reader.claims
}

struct WiringReader<'a> {
    file: WiringFile<'a>,
    launcher: Launcher<'a>,
    claims: Vec<Claim>,
}

impl WiringReader<'_> {
    fn hooks(&mut self, table: &Json) {
        if let (WiringFormat::Manifest, Some(path)) = (self.file.format, table.string()) {
            let (written, base) = (path.value.as_str(), Some(Base::Plugin));
            let launch =
                Launch { written, base, dir: String::new(), is_direct: false, is_first: true };
            if is_literal(written) {
                self.claims.extend(self.claim(&[path], &launch, Need::File, "plugin"));
            }
        }
        let groups = table.members().iter().flat_map(|(_, groups)| groups.items());
        for handler in groups.flat_map(|group| group.get("hooks").items()) {
            self.command(handler, HOOK);
        }
    }

    /// With `args`, even none, the client starts the program itself. Otherwise a shell does.
    fn command(&mut self, handler: &Json, user: &'static str) {
        let Some(command) = handler.get("command").string() else { return };
        if handler.get("shell").string().is_some_and(|shell| shell.value != "bash") {
            return;
        }
        if matches!(handler.get("args"), Json::Array(_)) {
            self.exec(handler, user);
        } else {
            for launch in self.launcher.shell(&command.value) {
                self.script(&[command], &launch, user);
            }
        }
    }

    fn exec(&mut self, setup: &Json, user: &'static str) {
        let words = [setup.get("command")].into_iter().chain(setup.get("args").items());
        let strings: Vec<&Quoted> = words.map_while(Json::string).collect();
        let words: Vec<&str> = strings.iter().map(|string| string.value.as_str()).collect();
        // The client ignores `cwd`, but others that read the same file do not.
        let runs_in_project = setup.get("cwd").string().is_none_or(|cwd| cwd.value == ".");
        for launch in self.launcher.exec(&words) {
            if runs_in_project || launch.base.is_some() {
                self.script(&strings, &launch, user);
            }
        }
    }

    fn servers(&mut self, servers: &Json) {
        for (_, setup) in servers.members() {
            if !matches!(setup.get("disabled"), Json::Bool(true)) {
                self.exec(setup, "MCP server");
            }
        }
    }

    fn script(&mut self, strings: &[&Quoted], launch: &Launch, user: &'static str) {
        let Some(mut claim) = self.claim(strings, launch, Need::Script, user) else { return };
        if !launch.is_first {
            claim.lower(Stance::Hedged, Cue::Form("after a command that may make it"));
        }
        self.claims.push(claim);
        let is_for_windows =
            ["bat", "cmd", "exe", "ps1"].contains(&paths::extension(launch.written));
        if launch.is_direct && launch.is_first && !is_for_windows {
            self.claims.extend(self.claim(strings, launch, Need::ExecuteBit, user));
        }
    }

    /// Skips `deny` rules, which also guard against files that do not exist yet.
    fn permissions(&mut self, lists: &Json) {
        let rules = ["allow", "ask"].into_iter().flat_map(|list| lists.get(list).items());
        for rule in rules.filter_map(Json::string) {
            let call = rule.value.strip_suffix(')').and_then(|call| call.split_once('('));
            let Some((tool, subject)) = call else { continue };
            let launches = match tool {
                "Bash" => self.launcher.shell(subject.strip_suffix(":*").unwrap_or(subject)),
                "Read" | "Edit" | "Write" => Vec::from_iter(fixed_part(subject)),
                _ => continue,
            };
            for launch in launches {
                let Some(mut claim) = self.claim(&[rule], &launch, Need::Permitted, "rule") else {
                    continue;
                };
                // `Edit` also covers new files, and git keeps no empty folder.
                if tool == "Write" || tool == "Edit" && subject.contains('*') {
                    claim.lower(Stance::Output, Cue::Form("a place to write to"));
                }
                self.claims.push(claim);
            }
        }
    }

    fn claim(
        &self,
        strings: &[&Quoted],
        launch: &Launch,
        need: Need,
        user: &'static str,
    ) -> Option<Claim> {
        let span = strings.iter().find_map(|string| string.span_of(launch.written))?;
        let is_from_plugin = launch.base == Some(Base::Plugin);
        let start = if is_from_plugin { self.file.plugin_root } else { self.file.home };
        let dir = paths::join(start, &launch.dir)?;
        let path = paths::join(&dir, launch.written)?;
        let wiring = WiringClaim { need, user, path, dir, base: launch.base };
        Some(Claim::new(span, ClaimKind::Wiring(wiring)))
    }
}

/// The path at the start of a rule's pattern, up to its first wildcard.
fn fixed_part(pattern: &str) -> Option<Launch<'_>> {
    // A name alone matches at any depth.
    if !pattern.contains('/') {
        return None;
    }
    // One slash is the project's root, and two are the system's.
    let pattern = pattern.strip_prefix('/').unwrap_or(pattern);
    let written = match pattern.find(['*', '?', '[', '{']) {
        Some(wildcard) => paths::parent(&pattern[..wildcard]),
        None => pattern.trim_end_matches('/'),
    };
    let launch =
        Launch { written, base: None, dir: String::new(), is_direct: false, is_first: true };
    (!written.is_empty() && is_literal(written)).then_some(launch)
}
