//! Whether the project has a library or a tool that the text names.

use super::manifests::{Manifests, PinIndex, Search, is_foreign};
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use super::version::is_namesake;
use crate::base::paths;
use crate::base::text::{has_word, quote};
use crate::markdown::claims::{Claim, Cue, Stance, ToolClaim};
use crate::project::AgentFile;
use crate::repo::ecosystems::{self, Pin, PinKind, key};
use crate::repo::{Files, Known, Unknown};

const CHECK: &str = "missing-tool";
const LOCKFILES: &str = "package-lock.json yarn.lock pnpm-lock.yaml bun.lock deno.lock Cargo.lock \
    uv.lock poetry.lock Pipfile.lock Gemfile.lock composer.lock mix.lock pubspec.lock go.sum";
/// Besides manifests and workflows, these install or run a tool.
const SETUP_FILES: &str = "Makefile justfile Justfile Taskfile.yml .pre-commit-config.yaml \
    .gitlab-ci.yml tox.ini setup.cfg setup.py Pipfile environment.yml deno.json importmap.rb flake.nix";
/// Packages that bear a tool's name, and work without it.
const LOOKALIKES: [&str; 2] = ["jest-dom", "jest-axe"];

pub struct ToolOracle<'a> {
    pub agent_file: &'a AgentFile,
    pub claim: &'a Claim,
    pub tool: &'a ToolClaim,
    pub manifests: &'a Manifests,
}

impl ToolOracle<'_> {
    fn is_own(&self, path: &str) -> bool {
        !is_foreign(path, self.agent_file.source.home())
    }

    fn pin<'i>(&self, index: &'i PinIndex, name: &str) -> Option<&'i Pin> {
        let pins = index.by_name.get(&key(name))?;
        let own = pins.iter().filter(|pin| self.is_own(&pin.manifest));
        own.min_by_key(|pin| pin.kind == PinKind::Locked)
    }

    /// Whether a manifest, a lockfile, a workflow or a file's name shows the tool in any way.
    fn has_a_trace(&self, now: &dyn Files) -> Known<bool> {
        let index = self.manifests.pins(now, Search::TodaysPaths)?;
        if let Some((_, why)) = index.unread.iter().find(|(path, _)| self.is_own(path)) {
            return Err(why.clone());
        }
        let name = self.tool.name.to_lowercase();
        let mut spellings =
            ["-", "_", ""].map(|joint| name.replace([' ', '-', '_'], joint)).to_vec();
        spellings.push(key(&name));
        spellings.dedup();
        let is_in = |text: &str, joints| {
            let text = LOOKALIKES.iter().fold(text.to_lowercase(), |text, it| text.replace(it, ""));
            spellings.iter().any(|spelling| mentions(&text, spelling, joints))
        };
        let is_named = |path: &str| !paths::is_markdown(path) && is_in(path, "");
        if now.matching(&is_named)?.iter().any(|path| self.is_own(path)) {
            return Ok(true);
        }
        for path in now.matching(&is_setup)?.iter().filter(|path| self.is_own(path)) {
            // A lockfile is full of other packages' plugins, so only the very name counts there.
            let joints = if is_listed(LOCKFILES, paths::name(path)) { "-_" } else { "" };
            if now.text(path)?.is_some_and(|text| is_in(&text, joints)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The rival that the project uses, unless the line sets the two side by side.
    fn rival(&self, now: &dyn Files) -> Known<Option<(&'static str, Pin)>> {
        let index = self.manifests.pins(now, Search::TodaysPaths)?;
        let line = self.agent_file.source.doc.near(&self.claim.span, 200).to_lowercase();
        let name = self.tool.name.to_lowercase();
        for rival in ecosystems::rivals_of(&name) {
            let other = rival.to_lowercase();
            let packages = [
                other.clone(),
                format!("@{other}js/{other}"),
                format!("@{other}/test"),
                format!("{other}-orm"),
                format!("{other}-rails"),
            ];
            if let Some(pin) = packages.iter().find_map(|package| self.pin(&index, package)) {
                let is_pair = [format!("{name}/{other}"), format!("{other}/{name}")]
                    .iter()
                    .any(|pair| self.tool.is_listed && line.contains(pair));
                return Ok((is_pair || !has_word(&line, &other)).then(|| (rival, pin.clone())));
            }
        }
        Ok(None)
    }
}

impl Oracle for ToolOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        if self.agent_file.is_linked || self.agent_file.source.role.is_portable {
            return Err(Unknown::Vague("a file of this kind may name the tools of any project"));
        }
        if is_namesake(&key(&self.tool.name)) {
            return Err(Unknown::Vague("a package would only share the name"));
        }
        let index = self.manifests.pins(files, Search::TodaysPaths)?;
        Ok(if self.pin(&index, &self.tool.name).is_some() { Fit::Holds } else { Fit::Fails })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let before = self.manifests.pins(change.before, Search::TodaysPaths)?;
        let Some(pin) = self.pin(&before, &self.tool.name) else { return Ok(None) };
        if matches!(pin.kind, PinKind::Own | PinKind::Toolchain) || self.has_a_trace(change.now)? {
            return Ok(None);
        }
        let cure = match self.rival(change.now)? {
            Some((rival, _)) => format!("the project has {rival}"),
            None => "remove it, or name what took its place".to_owned(),
        };
        let (name, manifest) = (quote(&pin.name), quote(&pin.manifest));
        let message = format!("{name} was dropped from {manifest} {}; {cure}", change.when);
        let is_plain = self.claim.stance == Stance::Asserted
            || self.tool.is_listed && self.claim.cue == Some(Cue::UnreadLanguage);
        let diagnostic = Diagnostic::new(CHECK, message).shown_by(&pin.manifest);
        Ok(Some(diagnostic.doubted_if(!is_plain, "the words may not say that the project uses it")))
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let Some((rival, pin)) = self.rival(now)? else { return Ok(None) };
        if self.has_a_trace(now)? {
            return Ok(None);
        }
        let message = format!(
            "no manifest, lockfile or config has {}, and {} has {rival}; name the one in use",
            quote(&self.tool.name),
            quote(&pin.manifest)
        );
        Ok(Some(Diagnostic::new(CHECK, message).shown_by(&pin.manifest)))
    }
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

fn is_setup(path: &str) -> bool {
    let name = paths::name(path);
    ecosystems::holds_pins(path)
        || is_listed(LOCKFILES, name)
        || is_listed(SETUP_FILES, name)
        || name.contains("Dockerfile")
        || name.contains("compose.")
        || path.starts_with(".github/workflows/")
}

/// Whether a name stands in a text as a word, or as in `.eslintrc`. `joints` continue a word.
fn mentions(text: &str, name: &str, joints: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphabetic() || joints.contains(c);
    text.match_indices(name).any(|(at, _)| {
        let after = text[at + name.len()..].trim_start_matches("rc");
        let is_a_scope = !joints.is_empty() && after.starts_with('/');
        !text[..at].ends_with(is_part) && !after.starts_with(is_part) && !is_a_scope
    })
}
