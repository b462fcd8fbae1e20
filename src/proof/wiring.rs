//! The oracle for a script or a path that the client's settings name.

use super::oracle::{Break, Diagnostic, Fit, Oracle};
use super::path::tell;
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::claims::shell::launch::is_literal;
use crate::markdown::claims::{Base, Claim, Need, WiringClaim};
use crate::project::Source;
use crate::project::agents::claude::wiring::{PLUGIN_MANIFEST, WiringFormat, format_of};
use crate::repo::{Change, Fate, Files, GENERATED_DIRS, History, Known, Moves, Unknown, When};

pub struct WiringOracle<'a> {
    pub history: &'a History<'a>,
    pub moves: &'a Moves,
    pub file: &'a Source,
    pub claim: &'a Claim,
    pub wiring: &'a WiringClaim,
}

pub fn check_for(need: Need) -> &'static str {
    match need {
        Need::Script | Need::ExecuteBit => "dead-script",
        Need::Permitted => "stale-permission",
    }
}

impl WiringOracle<'_> {
    /// The directory of the file's project or plugin.
    fn home(&self) -> &str {
        format_of(&self.file.name).map_or("", |(_, home)| home)
    }

    /// A plugin runs in other people's projects, so only its own variable leads to its files.
    fn is_ours(&self, now: &dyn Files) -> Known<bool> {
        let is_plugin = || now.has(&paths::child(self.home(), PLUGIN_MANIFEST));
        let is_from_plugin = self.wiring.base == Some(Base::Plugin);
        Ok(match format_of(&self.file.name) {
            Some((WiringFormat::Settings, _)) => true,
            Some((WiringFormat::Servers, _)) if is_from_plugin => is_plugin()?,
            Some((WiringFormat::Servers, home)) => home.is_empty() || is_plugin() != Ok(true),
            _ => is_from_plugin,
        })
    }

    fn diagnostic(&self, what_is_wrong: &str) -> Diagnostic {
        let WiringClaim { need, user, path, .. } = self.wiring;
        let subject = match need {
            Need::Permitted => format!("this {user} matches nothing:"),
            _ => format!("the {user}'s script"),
        };
        let message = format!("{subject} {} {what_is_wrong}", quote(path));
        Diagnostic::new(check_for(*need), message).in_closed_set()
    }

    fn cannot_run(&self, cause: &str) -> Diagnostic {
        let cure = "set it with `chmod +x`, and in git with `git add --chmod=+x`";
        self.diagnostic(&format!("cannot be run: {cause}; {cure}")).shown_by(&self.wiring.path)
    }

    /// Only where the command around the path can stay as it is.
    fn pointing_at(&self, new: &str) -> Option<Edit> {
        let written = self.file.doc.slice(&self.claim.span);
        let mut path = paths::relative(&self.wiring.dir, new);
        let needs_quotes = !is_literal(&path) || path.contains(' ');
        let has_other_language = paths::extension(new) != paths::extension(&self.wiring.path);
        if needs_quotes || has_other_language || paths::below(self.home(), new).is_none() {
            return None;
        }
        // A program without a slash would be looked for on `PATH`.
        let follows_a_slash = self.file.doc.text()[..self.claim.span.start].ends_with('/');
        if written.starts_with("./") || !follows_a_slash && !path.contains('/') {
            path.insert_str(0, "./");
        }
        Some(Edit::replace(self.claim.span.clone(), path))
    }
}

impl Oracle for WiringOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        if files.when() == When::Now && !self.is_ours(files)? {
            return Err(Unknown::Vague("the path is in the project that the plugin runs in"));
        }
        let path = &self.wiring.path;
        let holds = match (self.wiring.need, files.kind(path)?) {
            (Need::ExecuteBit, Some(Kind::File)) => files.is_executable(path)?,
            (Need::ExecuteBit, _) => return Err(Unknown::Vague("there is no file to have a mode")),
            (_, kind) => kind.is_some(),
        };
        Ok(if holds { Fit::Holds } else { Fit::Fails })
    }

    fn may_have_held(&self, _now: Fit) -> Known<bool> {
        Ok(self.wiring.need != Need::Permitted || self.last_loss(true)?.is_some())
    }

    fn last_loss(&self, _is_dated: bool) -> Known<Option<Change>> {
        if self.wiring.need == Need::ExecuteBit {
            return Ok(None);
        }
        Ok(self.history.removals()?.of(&self.wiring.path).next().map(|removal| removal.change))
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        if self.wiring.need == Need::ExecuteBit {
            return Ok(Some(self.cannot_run(&format!("it lost its execute bit {}", change.when))));
        }
        let (path, Some(step)) = (&self.wiring.path, change.change()) else { return Ok(None) };
        let is_dir = change.before.kind(path)? == Some(Kind::Dir);
        let fate = self.moves.fate(self.history, path, is_dir, step)?;
        let diagnostic = self.diagnostic(&tell(self.history, &fate, change.when));
        Ok(Some(match &fate {
            Fate::Moved(new) => Diagnostic {
                has_moved: true,
                edit: self.pointing_at(new),
                ..diagnostic.shown_by(new)
            },
            _ => diagnostic,
        }))
    }

    fn lost_earlier(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.went_stale(change)
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let path = &self.wiring.path;
        let is_built = paths::parents(path)
            .any(|dir| GENERATED_DIRS.contains(&paths::name(dir)) || dir == ".git");
        match self.wiring.need {
            Need::ExecuteBit => Ok(Some(self.cannot_run("it has no execute bit"))),
            Need::Script if !is_built => {
                let advice = match &now.named(paths::name(path))?[..] {
                    [(namesake, _)] => format!("did you mean {}?", quote(namesake)),
                    _ => "add it, or remove this".to_owned(),
                };
                let diagnostic = self.diagnostic(&format!("does not exist; {advice}"));
                Ok(Some(Diagnostic { is_intrinsic: true, ..diagnostic }))
            }
            Need::Script | Need::Permitted => Ok(None),
        }
    }
}
