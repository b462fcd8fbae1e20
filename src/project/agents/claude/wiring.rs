//! The files that wire hooks, servers and permissions into the client, and what they claim.
//! They may hold credentials, so only the paths of scripts and the names of events leave here.

use crate::base::paths;
use crate::markdown::claims::shell::Programs;
use crate::markdown::claims::shell::launch::{Launch, Launcher, Variables, is_literal};
use crate::markdown::claims::{Base, Claim, ClaimKind, Cue, Need, Stance, WiringClaim};
use crate::markdown::json::{Json, Quoted};

pub const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";
pub const PROJECT_FILES: &[&str] =
    &[".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];
pub const PLUGIN_FILES: &[&str] = &["hooks/hooks.json", ".mcp.json"];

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
/// The client does not give a server `CLAUDE_PROJECT_DIR`, so only its default counts.
const IN_SERVER: Variables = &[IN_PLUGIN[0], IN_PROJECT[1]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WiringFormat {
    Settings,
    PluginHooks,
    Servers,
}

/// A file's format, judged by its path, and the directory of its project or plugin.
pub fn format_of(name: &str) -> Option<(WiringFormat, &str)> {
    let dir = paths::parent(name);
    match (paths::name(dir), paths::name(name)) {
        (_, ".mcp.json") => Some((WiringFormat::Servers, dir)),
        (".claude", "settings.json" | "settings.local.json") => {
            Some((WiringFormat::Settings, paths::parent(dir)))
        }
        ("hooks", "hooks.json") => Some((WiringFormat::PluginHooks, paths::parent(dir))),
        _ => None,
    }
}

/// `None` for any other kind of file.
pub fn claims(name: &str, text: &str, programs: &Programs) -> Option<Vec<Claim>> {
    let (format, home) = format_of(name)?;
    let variables = match format {
        WiringFormat::Settings if home.is_empty() => AT_ROOT,
        WiringFormat::Settings => IN_PROJECT,
        WiringFormat::PluginHooks => IN_PLUGIN,
        WiringFormat::Servers => IN_SERVER,
    };
    let launcher = Launcher { programs, variables };
    let json = Json::parse(text);
    let mut reader = WiringReader { home, launcher, claims: Vec::new() };
    match format {
        WiringFormat::Settings => {
            if !matches!(json.get("disableAllHooks"), Json::True) {
                reader.hooks(&json);
                reader.command(json.get("statusLine"), "status line");
            }
            reader.permissions(json.get("permissions"));
        }
        WiringFormat::PluginHooks => reader.hooks(&json),
        WiringFormat::Servers => reader.servers(&json),
    }
    Some(reader.claims)
}

struct WiringReader<'a> {
    home: &'a str,
    launcher: Launcher<'a>,
    claims: Vec<Claim>,
}

impl WiringReader<'_> {
    fn hooks(&mut self, file: &Json) {
        let groups = file.get("hooks").members().iter().flat_map(|(_, groups)| groups.items());
        for handler in groups.flat_map(|group| group.get("hooks").items()) {
            self.command(handler, "hook");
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

    fn servers(&mut self, file: &Json) {
        // A plugin may leave the outer key out.
        let wrapped = file.get("mcpServers");
        let servers = if matches!(wrapped, Json::Other) { file } else { wrapped };
        for (_, setup) in servers.members() {
            if !matches!(setup.get("disabled"), Json::True) {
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
        let dir = paths::join(self.home, &launch.dir)?;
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
