//! The oracle for a script or a path that the client's settings name.

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::claims::shell::launch::is_literal;
use crate::markdown::claims::{Base, Need, WiringClaim};
use crate::project::agents::claude::wiring_file::{PLUGIN_MANIFEST, WiringFormat};
use crate::proof::probe::PathProbe;
use crate::repo::{DirKind, Fate, Files, Known, Unknown};

pub struct WiringOracle<'a> {
    pub site: Site<'a>,
    pub wiring: &'a WiringClaim,
}

pub fn check_for_need(need: Need) -> &'static str {
    match need {
        Need::File | Need::Script | Need::ExecuteBit => "dead-script",
        Need::Permitted => "stale-permission",
    }
}

impl WiringOracle<'_> {
    /// The directory of the file's project or plugin.
    fn home(&self) -> &str {
        self.site.file.wiring().map_or("", |file| file.home)
    }

    /// A plugin runs in other people's projects, so only its own variable leads to its files.
    fn is_ours(&self, now: &dyn Files) -> Known<bool> {
        let is_plugin = || now.has(&paths::child(self.home(), PLUGIN_MANIFEST));
        let is_from_plugin = self.wiring.base == Some(Base::Plugin);
        Ok(match self.site.file.wiring() {
            Some(file) if file.is_a_projects() => true,
            Some(file) if file.format == WiringFormat::Servers && is_from_plugin => is_plugin()?,
            Some(file) if file.format == WiringFormat::Servers => {
                file.home.is_empty() || is_plugin() != Ok(true)
            }
            _ => is_from_plugin,
        })
    }

    fn diagnostic(&self, what_is_wrong: &str) -> Diagnostic {
        let WiringClaim { need, user, path, .. } = self.wiring;
        let subject = match need {
            Need::Permitted => format!("this {user} matches nothing:"),
            Need::File => format!("the {user}'s file of hooks"),
            Need::Script | Need::ExecuteBit => format!("the {user}'s script"),
        };
        let message = format!("{subject} {} {what_is_wrong}", quote(path));
        Diagnostic::new(check_for_need(*need), message).in_closed_set()
    }

    fn cannot_run(&self, cause: &str) -> Diagnostic {
        let cure = "set it with `chmod +x`, and in git with `git add --chmod=+x`";
        self.diagnostic(&format!("cannot be run: {cause}; {cure}")).shown_by(&self.wiring.path)
    }

    /// Only where the command around the path can stay as it is.
    fn pointing_at(&self, new: &str) -> Option<Edit> {
        let written = self.site.file.doc.slice(&self.site.claim.span);
        let mut path = paths::relative(&self.wiring.dir, new);
        let needs_quotes = !is_literal(&path) || path.contains(' ');
        let has_other_language = paths::extension(new) != paths::extension(&self.wiring.path);
        if needs_quotes || has_other_language || paths::below(self.home(), new).is_none() {
            return None;
        }
        // A program without a slash would be looked for on `PATH`.
        let follows_a_slash =
            self.site.file.doc.text()[..self.site.claim.span.start].ends_with('/');
        if written.starts_with("./") || !follows_a_slash && !path.contains('/') {
            path.insert_str(0, "./");
        }
        Some(Edit::replace(self.site.claim.span.clone(), path))
    }

    /// For a path that the project never had.
    fn never_held(&self) -> Known<Option<Diagnostic>> {
        let path = &self.wiring.path;
        let is_built = DirKind::above(path).any(DirKind::is_generated) || path.starts_with(".git/");
        if self.wiring.need == Need::Permitted || is_built {
            return Ok(None);
        }
        let advice = match &self.site.now.named(paths::name(path))?[..] {
            [(namesake, _)] => format!("did you mean {}?", quote(namesake)),
            _ => "add it, or remove this".to_owned(),
        };
        let diagnostic = self.diagnostic(&format!("does not exist; {advice}"));
        // Settings further down may be a sample, to be copied into another project.
        let repo = self.site.repo;
        let is_in_force = self.wiring.base == Some(Base::Plugin)
            || repo.layout.start.starts_with(repo.absolute(self.home()));
        let diagnostic = diagnostic.doubted_if(!is_in_force, "these settings may be a sample");
        Ok(Some(Diagnostic { is_intrinsic: true, ..diagnostic }))
    }
}

impl Oracle for WiringOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let WiringClaim { need, path, .. } = self.wiring;
        if !self.is_ours(self.site.now)? {
            return Err(Unknown::Vague("the path is in the project that the plugin runs in"));
        }
        if *need != Need::ExecuteBit {
            let exact = PathProbe::exactly(vec![path.clone()]);
            self.site.test(Probe::Path(PathProbe { is_guess: *need == Need::Permitted, ..exact }))
        } else if self.site.now.kind(path)? == Some(Kind::File) {
            self.site.test(Probe::Executable(path.clone()))
        } else {
            Err(Unknown::Vague("there is no file to have a mode"))
        }
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let WiringClaim { need, path, .. } = self.wiring;
        if *need == Need::ExecuteBit {
            let lost = change.map(|change| format!("it lost its execute bit {}", change.when));
            return Ok(Some(self.cannot_run(lost.as_deref().unwrap_or("it has no execute bit"))));
        }
        let Some(change) = change else { return self.never_held() };
        let fate = change.fate(path, change.before.kind(path)? == Some(Kind::Dir))?;
        let diagnostic = self.diagnostic(&change.describe(&fate));
        let Fate::Moved(new) = &fate else { return Ok(Some(diagnostic)) };
        let edit = self.pointing_at(new);
        Ok(Some(Diagnostic { has_moved: true, edit, ..diagnostic.shown_by(new) }))
    }
}
