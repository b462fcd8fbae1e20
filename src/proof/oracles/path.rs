//! The oracle for a cited file or directory.

use super::{Break, Diagnostic, Locator, Oracle, Probe, Resolution, Site};
use super::{bundled, foreign, input, siblings, suspicion};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::Link;
use crate::markdown::claims::{Origin, PathClaim};
use crate::project::{Source, is_named_as_record};
use crate::proof::locate::check_for;
use crate::proof::probe::{PathProbe, Tail};
use crate::repo::ecosystems::formats::json_file;
use crate::repo::{Fate, Files, Known, Unknown};

/// Bytes of a block above which it is no longer the context of one path.
const CONTEXT_LIMIT: usize = 4000;

pub struct PathOracle<'a> {
    pub site: Site<'a>,
    pub locator: Locator<'a>,
}

/// Where today's files have the cited path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    InPlace,
    /// Only a path that ends in it, in the directory that the file gives instructions for.
    AtHome,
    /// Only such a path outside that directory.
    Elsewhere,
    Nowhere,
}

/// Whether a word in code, such as `test`, has nothing to show that it was ever meant as a path.
pub fn is_only_a_word(cited: &PathClaim) -> bool {
    is_a_word_in_code(cited) && !may_be_a_file(cited) && !may_be_a_dir(cited)
}

fn is_a_word_in_code(cited: &PathClaim) -> bool {
    cited.is_bare_word() && cited.origin == Origin::Code
}

/// As `Makefile` is.
fn may_be_a_file(word: &PathClaim) -> bool {
    word.path.starts_with(char::is_uppercase)
}

fn may_be_a_dir(word: &PathClaim) -> bool {
    word.is_cited_as_dir && word.path.contains(['-', '_'])
}

impl Oracle for PathOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        Ok(match self.presence(self.site.now)? {
            Presence::InPlace => Resolution::Holds,
            Presence::Nowhere => Resolution::Fails(Probe::Path(self.probe(Presence::Nowhere))),
            namesake => Resolution::Ambiguous(Probe::Path(self.probe(namesake))),
        })
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        match change {
            Some(change) => self.removed(change, self.site.now),
            None => self.never_held(self.site.now),
        }
    }
}

impl PathOracle<'_> {
    /// The paths that would fit the words better than any does today.
    fn probe(&self, today: Presence) -> PathProbe {
        let (cited, locator) = (self.cited(), &self.locator);
        if is_only_a_word(cited) {
            return PathProbe::default();
        }
        let is_placed = cited.is_nested() || cited.origin == Origin::Link;
        let mut paths = locator.exact.clone();
        paths.retain(|path| is_placed || locator.is_governed(path));
        let tail = (today != Presence::AtHome && self.may_be_a_tail()).then(|| Tail {
            segments: locator.tail.clone(),
            home: self.file().home().to_owned(),
            may_leave_home: today == Presence::Nowhere,
        });
        let excluded = if cited.is_dir || is_a_word_in_code(cited) && !may_be_a_file(cited) {
            Some(Kind::File)
        } else {
            (is_a_word_in_code(cited) && !may_be_a_dir(cited)).then_some(Kind::Dir)
        };
        // A merged branch may have added and removed it, which leaves no removal on the main line.
        let is_plainly_a_path =
            (cited.is_nested() || cited.is_dir) && cited.origin != Origin::Prose;
        PathProbe {
            paths,
            tail,
            implies_extension: locator.implies_extension() && !cited.is_bare_word(),
            excluded,
            is_guess: !is_plainly_a_path || today != Presence::Nowhere,
        }
    }

    fn removed(&self, change: &Break, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let presence = self.presence(now)?;
        let probe = self.probe(presence);
        let Some((old, kind)) = lost_in(change, &probe)? else { return Ok(None) };
        let is_exact = probe.is_exact(&old);
        if change.precedes_text && !self.means_a_lost_path(is_exact)? {
            return Ok(None);
        }
        let fate = change.fate(&old, kind == Kind::Dir)?;
        let new = match &fate {
            Fate::Moved(new) | Fate::PartlyMoved(new) => Some(new.as_str()),
            Fate::Deleted | Fate::DeletedLater(_) => None,
        };
        // Skip if the file is the citing one, or if the line also gives the new path.
        if new.is_some_and(|new| new == self.file().name || self.is_beside(&old, new)) {
            return Ok(None);
        }
        // If a namesake is left, only a citation that says where the path is can be wrong.
        let cited = self.cited();
        let gives_a_place = cited.is_nested()
            || new.is_some()
                && cited.origin != Origin::Prose
                && (cited.is_dir || kind != Kind::Dir);
        let has_namesake = presence == Presence::AtHome;
        if !gives_a_place && has_namesake {
            return Ok(None);
        }
        // What git ignores today may well be there.
        now.kind(&old)?;

        let written = self.written();
        let subject = if written.trim_matches(['.', '/']) == old.trim_start_matches('.') {
            quote(written)
        } else {
            format!("{} ({})", quote(written), quote(&old))
        };
        let message = format!("{subject} {}", change.describe(&fate));
        let is_chance =
            self.site.may_be_foreign && foreign::fits_by_chance(&self.locator, &old, has_namesake);
        let had_namesakes = !cited.is_nested() && self.locator.elsewhere(change.before)?.len() > 1;
        let comes_and_goes = new.is_none() && change.comes_and_goes(&old)?;
        let mut diagnostic = Diagnostic::new(check_for(cited.origin), message)
            .inferred_if(!is_exact, "a part of a path, found by search")
            .inferred_if(had_namesakes && !self.has_one_place(), "a name that several paths had")
            .doubted_if(comes_and_goes, "the folder has been empty before")
            .doubted_if(is_chance, "any project may have had such a path")
            .doubted_if(self.may_be_a_filter(now)?, "a file's name still contains it");
        diagnostic.is_closed_set = self.locator.must_exist();
        if let Some(new) = new {
            diagnostic = Diagnostic { has_moved: true, ..diagnostic.shown_by(new) };
            if new.eq_ignore_ascii_case(&old) {
                diagnostic.check = "path-case";
            }
            if matches!(fate, Fate::Moved(_)) && self.can_follow(change, &old, new, kind)? {
                diagnostic.edit = self.edit(&old, new);
            }
        }
        Ok(Some(diagnostic))
    }

    /// Whether words that were written after a path was removed plainly mean that path.
    fn means_a_lost_path(&self, is_exact: bool) -> Known<bool> {
        let (cited, Site { claim, now, repo, .. }) = (self.cited(), self.site);
        // `/api/` may be a route, and `/var/log/` a place on a server.
        let is_rooted = cited.path.starts_with('/') && cited.origin != Origin::Link;
        if is_rooted && !siblings::exist(claim, &self.locator, now)? {
            return Ok(false);
        }
        let is_untracked = !repo.is_committed(&self.file().name);
        Ok(cited.origin == Origin::Link
            || cited.is_nested()
            || is_exact && (cited.is_dir || is_untracked && !cited.is_bare_word()))
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        if let Some(path) =
            self.locator.exact.iter().find(|it| self.locator.is_beside_unseen_file(it, now))
        {
            return Err(Unknown::Unseen(path.clone()));
        }
        if let Some(path) = self.locator.in_other_case(now)? {
            let message = format!(
                "{} is spelled {}; only some systems take one for the other, so write it that way",
                quote(self.written()),
                quote(&path)
            );
            let diagnostic = Diagnostic::new("path-case", message).shown_by(&path);
            let (edit, is_closed_set) = (self.edit(&path, &path), self.locator.must_exist());
            return Ok(Some(Diagnostic { edit, is_closed_set, ..diagnostic }));
        }
        if self.link_around().is_none()
            && let Some(diagnostic) = bundled::missing(self.site.claim, &self.locator, now)?
        {
            return Ok(Some(diagnostic));
        }
        match self.cited().origin {
            Origin::Link => self.missing_target(now),
            Origin::Script => self.missing_script(now),
            Origin::Input => input::missing(&self.locator, now),
            // In such a file it would be at most a hint.
            _ if self.site.may_be_foreign && !self.site.wants_hints => Ok(None),
            _ => suspicion::of_path(self.site.claim, &self.locator, now, self.site.wants_hints),
        }
    }

    fn cited(&self) -> &PathClaim {
        self.locator.cited
    }

    fn file(&self) -> &Source {
        self.locator.file
    }

    fn written(&self) -> &str {
        self.site.written()
    }

    /// A test runner takes part of a name for every file that has it.
    fn may_be_a_filter(&self, now: &dyn Files) -> Known<bool> {
        let cited = self.cited();
        if cited.origin != Origin::Argument || cited.is_nested() {
            return Ok(false);
        }
        let is_longer = |name: &str| name != cited.path && name.ends_with(&cited.path);
        Ok(!now.matching(&|path| is_longer(paths::name(path)))?.is_empty())
    }

    /// Whether the words say where a name is, though it has no directory before it.
    fn has_one_place(&self) -> bool {
        let cited = self.cited();
        self.locator.must_exist() || cited.origin == Origin::Diagram || cited.path.starts_with("./")
    }

    fn edit(&self, old: &str, new: &str) -> Option<Edit> {
        Some(Edit::replace(
            self.site.claim.span.clone(),
            self.locator.respell(self.written(), old, new)?,
        ))
    }

    fn presence(&self, files: &dyn Files) -> Known<Presence> {
        if self.locator.in_place(files)?.is_some() {
            return Ok(Presence::InPlace);
        }
        let matches = self.locator.elsewhere(files)?;
        if matches.is_empty() {
            self.require_visible(files)?;
            Ok(Presence::Nowhere)
        } else if self.cited().is_bare_word() || self.names_a_parent_of(&matches) {
            Ok(Presence::InPlace)
        } else if matches.iter().any(|(path, _)| self.locator.is_governed(path)) {
            Ok(Presence::AtHome)
        } else {
            Ok(Presence::Elsewhere)
        }
    }

    /// Whether the words may be only the end of the path that they mean.
    fn may_be_a_tail(&self) -> bool {
        let cited = self.cited();
        // "client/server" has a path's shape by chance.
        let is_a_phrase = cited.origin == Origin::Prose
            && !cited.is_dir
            && paths::extension(&cited.path).is_empty();
        let is_anchored = cited.origin == Origin::Link || cited.path.starts_with('/');
        !is_anchored && !is_a_phrase && !cited.is_bare_word()
    }

    /// Fails if a missing path may be an ignored file's tail, a module, or in an ignored directory.
    fn require_visible(&self, files: &dyn Files) -> Known<()> {
        let (cited, tail) = (self.cited(), &self.locator.tail);
        if cited.has_placeholder_child {
            return Err(Unknown::Vague("it holds files that come and go, and may be empty now"));
        }
        if cited.origin == Origin::Link {
            return Ok(());
        }
        if let Some((path, _)) = self.site.repo.tree().ignored.ending_with(tail).next() {
            return Err(Unknown::Unseen(path.clone()));
        }
        if let Some(dir) =
            cited.container.as_ref().and_then(|dir| paths::join(self.file().home(), dir))
        {
            files.kind(&paths::child(&dir, tail))?;
        }
        let Some((package, module)) = cited.path.split_once('/') else { return Ok(()) };
        if !paths::extension(module).is_empty() {
            return Ok(());
        }
        for manifest in files.ending_with(&paths::child(package, "package.json"))? {
            let fields = json_file(files, &manifest)?;
            if fields["name"] == package && !fields["exports"][format!("./{module}")].is_null() {
                return Err(Unknown::Vague(
                    "a package of the workspace exports a module of that name",
                ));
            }
        }
        Ok(())
    }

    /// Whether the text around the claim names the directory that one of the matches is in.
    fn names_a_parent_of(&self, matches: &[(String, Kind)]) -> bool {
        let (doc, at) = (&self.file().doc, self.site.claim.span.start);
        let blocks = doc.outline.block_at(at).into_iter().chain(doc.outline.lead_in_at(at));
        let headings = doc.outline.headings_over(at).map(|heading| &heading.span);
        let context: Vec<&str> = (blocks.map(|block| &block.span).chain(headings))
            .filter(|span| span.len() < CONTEXT_LIMIT)
            .map(|span| doc.slice(span))
            .collect();
        let parents =
            matches.iter().take(20).filter_map(|(it, _)| it.strip_suffix(&self.locator.tail));
        parents
            .map(|dir| format!("{}/", paths::name(dir.trim_end_matches('/'))))
            .any(|dir| dir != "/" && context.iter().any(|text| text.contains(&dir)))
    }

    /// Whether the line also has the new path, and so tells of the move.
    fn is_beside(&self, old: &str, new: &str) -> bool {
        let line = self.file().doc.near(&self.site.claim.span, CONTEXT_LIMIT);
        let mut words = line.split(|c: char| c.is_whitespace() || "`*()[],;|→".contains(c));
        words.any(|word| {
            let word = word.trim_end_matches(['.', ':', '/']).trim_start_matches("./");
            let is_path = word.contains(['/', '.']);
            is_path && (word == new || paths::ends_with(new, word) && !paths::ends_with(old, word))
        })
    }

    /// Whether the line would say what it said, with the new path in place of the old.
    fn can_follow(&self, change: &Break, old: &str, new: &str, kind: Kind) -> Known<bool> {
        // A directory that was there already has other things in it, which the line is not about.
        let was_merged = kind == Kind::Dir && change.before.has(new)?;
        // In a plan for this very move, the old path is meant as the old one.
        let was_planned = change.was_cited(&self.file().name, new)?;
        let was_archived = is_named_as_record(new) && !is_named_as_record(old);
        Ok(!was_merged && !was_planned && !was_archived && !self.is_a_lone_label(old))
    }

    /// The link whose text this is.
    fn link_around(&self) -> Option<&Link> {
        let (links, at) = (&self.file().doc.outline.links, self.site.claim.span.start);
        let next = links.get(links.partition_point(|link| link.target.end <= at));
        next.filter(|link| link.span.start <= at && at < link.target.start)
    }

    /// Whether this is the text of a link whose target would not be fixed with it.
    fn is_a_lone_label(&self, old: &str) -> bool {
        self.link_around().is_some_and(|link| {
            let target = self.file().doc.slice(&link.target).split('#').next().unwrap_or("");
            let from_root = target.strip_prefix("mdc:").unwrap_or(target);
            from_root != old && paths::join(self.file().dir(), target).as_deref() != Some(old)
        })
    }

    /// A link promises a file, so the tree is proof enough.
    fn missing_target(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let cited = self.cited();
        // A site's router, not the file system, answers for these.
        let extension = paths::extension(&cited.path);
        if cited.path.starts_with('/')
            || extension == "html"
            || extension.is_empty() && !cited.is_dir
        {
            return Ok(None);
        }
        let advice = match self.locator.near_twin(now)? {
            Some(twin) => format!("did you mean {}?", quote(&twin)),
            None => "correct or remove the link".to_owned(),
        };
        let message = format!("{} does not exist; {advice}", quote(self.written()));
        // A link in a command is often part of what the model is to write.
        let is_intrinsic =
            !cited.is_dir && (!self.file().role.is_portable || cited.path.starts_with("../"));
        Ok(Some(Diagnostic {
            is_intrinsic,
            ..Diagnostic::new("broken-link", message).in_closed_set()
        }))
    }

    fn missing_script(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let cited = self.cited();
        let has_a_scripts_shape =
            cited.path.contains('/') && !paths::extension(&cited.path).is_empty();
        let (true, Some(dir)) = (has_a_scripts_shape, self.locator.home_dir(now)?) else {
            return Ok(None);
        };
        let mut message = format!("there is no script {}", quote(self.written()));
        match self.locator.near_twin(now)? {
            Some(twin) => message += &format!("; did you mean {}?", quote(&twin)),
            None => message += "; add it, or correct the command",
        }
        // Only a directory that the project really has shows that the script is meant to be its own.
        let is_own = !dir.is_empty() && cited.is_nested();
        let diagnostic = Diagnostic::new("dead-command", message).in_closed_set();
        Ok(Some(diagnostic.doubted_if(!is_own, "the script may be another project's")))
    }
}

/// The likeliest path that the probe found before a change, and that was gone after it.
fn lost_in(change: &Break, probe: &PathProbe) -> Known<Option<(String, Kind)>> {
    for (path, kind) in probe.find(change.before)? {
        if !change.after.has(&path)? {
            return Ok(Some((path, kind)));
        }
    }
    Ok(None)
}
