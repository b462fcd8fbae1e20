//! The oracle for a cited file or directory.

use serde_json::Value;

use super::citations::PastCitations;
use super::locate::{Locator, check_for, ends_like, is_like};
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use super::{bundled, foreign, siblings, suspicion};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::quote;
use crate::markdown::Link;
use crate::markdown::claims::{Claim, Origin, PathClaim};
use crate::project::{Source, is_named_as_record};
use crate::repo::{Change, Fate, Files, History, Known, Moves, Removal, Unknown, When};

/// Bytes of a block above which it is no longer the context of one path.
const CONTEXT_LIMIT: usize = 4000;

pub struct PathOracle<'a> {
    pub history: &'a History<'a>,
    pub past_citations: &'a PastCitations,
    pub moves: &'a Moves,
    pub claim: &'a Claim,
    pub locator: Locator<'a>,
    pub wants_hints: bool,
    /// The file may be about other projects, in which case this one has had a path only by chance.
    pub may_be_foreign: bool,
}

impl Oracle for PathOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        match files.when() {
            When::Now => self.ask_now(files),
            When::At(_) => Ok(self.meant_then(files)?.map_or(Fit::Fails, |(fit, ..)| fit)),
        }
    }

    fn may_have_held(&self, now: Fit) -> Known<bool> {
        // A merged branch may have added and removed it, which leaves no removal on the main line.
        let cited = self.cited();
        let is_plainly_a_path =
            (cited.is_nested() || cited.is_dir) && cited.origin != Origin::Prose;
        Ok(now == Fit::Fails && is_plainly_a_path || self.last_loss(true)?.is_some())
    }

    fn last_loss(&self, _is_dated: bool) -> Known<Option<Change>> {
        let (removals, locator) = (self.history.removals()?, &self.locator);
        let mut losses: Vec<(&str, Removal, bool)> = Vec::new();
        for form in locator.forms(&locator.tail) {
            for (path, removal) in removals.named_like(&form) {
                let is_exact = locator.exact.iter().any(|exact| is_like(path, exact));
                let is_loose = self.is_tracked_loosely() && !locator.is_borrowed(path);
                if is_exact || is_loose && ends_like(path, &form) {
                    losses.push((path, *removal, is_exact));
                }
            }
        }
        // A name alone is true wherever its file is, so only the last removal counts.
        let rank = |(path, removal, is_exact): &(&str, Removal, bool)| {
            (!(*is_exact && self.cited().is_nested()), !locator.is_governed(path), removal.age)
        };
        Ok(losses.into_iter().min_by_key(rank).map(|(_, removal, _)| removal.change))
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let (Some((fit_then, old, kind)), Some(step)) = (self.lost_in(change)?, change.change())
        else {
            return Ok(None);
        };
        let fate = self.moves.fate(self.history, &old, kind == Kind::Dir, step)?;
        let new = match &fate {
            Fate::Moved(new) | Fate::PartlyMoved(new) => Some(new.as_str()),
            Fate::Deleted | Fate::DeletedLater(_) => None,
        };
        // A file that still has its old name for a title sends nobody astray.
        if new.is_some_and(|new| new == self.file().name || self.is_beside(&old, new)) {
            return Ok(None);
        }
        // With a namesake left, only words that give a place can be wrong about it.
        let cited = self.cited();
        let gives_a_place = cited.is_nested()
            || new.is_some()
                && cited.origin != Origin::Prose
                && (cited.is_dir || kind != Kind::Dir);
        let fit_now = self.ask_now(change.now)?;
        if !gives_a_place && fit_now == Fit::Nearby {
            return Ok(None);
        }
        // What git ignores today may well be there.
        change.now.kind(&old)?;

        let written = self.written();
        let subject = if written.trim_matches(['.', '/']) == old.trim_start_matches('.') {
            quote(written)
        } else {
            format!("{} ({})", quote(written), quote(&old))
        };
        let message = format!("{subject} {}", tell(self.history, &fate, change.when));
        let is_chance =
            self.may_be_foreign && foreign::fits_by_chance(&self.locator, &old, fit_now);
        let had_namesakes = !cited.is_nested() && self.locator.elsewhere(change.before)?.len() > 1;
        let times_emptied = self.history.removals()?.of(&old).filter(|it| it.is_dir).count();
        let mut diagnostic = Diagnostic::new(check_for(cited.origin), message)
            .inferred_if(fit_then < Fit::Holds, "a part of a path, found by search")
            .inferred_if(had_namesakes && !self.has_one_place(), "a name that several paths had")
            .doubted_if(times_emptied > 1 && new.is_none(), "the folder has been empty before")
            .doubted_if(is_chance, "any project may have had such a path")
            .doubted_if(self.may_be_a_filter(change.now)?, "a file's name still contains it");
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

    fn lost_earlier(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let (cited, file) = (self.cited(), self.locator.file);
        let is_exact = self.lost_in(change)?.is_some_and(|(fit, ..)| fit == Fit::Holds);
        let is_untracked = !self.history.repo.is_committed(&file.name);
        // `/api/` may be a route, and `/var/log/` a place on a server.
        let is_rooted = cited.path.starts_with('/') && cited.origin != Origin::Link;
        if is_rooted && !siblings::exist(self.claim, &self.locator, change.now)? {
            return Ok(None);
        }
        let speaks_for_itself = cited.origin == Origin::Link
            || cited.is_nested()
            || is_exact && (cited.is_dir || is_untracked && !cited.is_bare_word());
        if speaks_for_itself { self.went_stale(change) } else { Ok(None) }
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
            && let Some(diagnostic) = bundled::missing(self.claim, &self.locator, now)?
        {
            return Ok(Some(diagnostic));
        }
        match self.cited().origin {
            Origin::Link => self.missing_target(now),
            Origin::Script => self.missing_script(now),
            Origin::Input => super::input::missing(&self.locator, now),
            // Short of a hint, nothing would come of it.
            _ if self.may_be_foreign && !self.wants_hints => Ok(None),
            _ => suspicion::of_path(self.claim, &self.locator, now, self.wants_hints),
        }
    }
}

/// What happened to a path, to follow its name.
pub fn tell(history: &History, fate: &Fate, when: &str) -> String {
    match fate {
        Fate::Moved(new) => format!("was moved {when}; it is now at {}", quote(new)),
        Fate::PartlyMoved(new) => {
            format!("was moved {when}, and split or rewritten; part of it is at {}", quote(new))
        }
        Fate::Deleted => format!("was deleted {when}; remove or rewrite this"),
        Fate::DeletedLater(last) => {
            let then = last.map_or("later".to_owned(), |last| history.evidence(last).when());
            format!("was moved {when}, then deleted {then}; remove or rewrite this")
        }
    }
}

impl PathOracle<'_> {
    fn cited(&self) -> &PathClaim {
        self.locator.cited
    }

    fn file(&self) -> &Source {
        self.locator.file
    }

    fn written(&self) -> &str {
        self.file().doc.slice(&self.claim.span)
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
            self.claim.span.clone(),
            self.locator.respell(self.written(), old, new)?,
        ))
    }

    fn ask_now(&self, files: &dyn Files) -> Known<Fit> {
        if self.locator.in_place(files)?.is_some() {
            return Ok(Fit::Holds);
        }
        let matches = self.locator.elsewhere(files)?;
        if matches.is_empty() {
            self.rule_out_the_unseen(files)?;
            Ok(Fit::Fails)
        } else if self.cited().is_bare_word() || self.names_a_parent_of(&matches) {
            Ok(Fit::Holds)
        } else if matches.iter().any(|(path, _)| self.locator.is_governed(path)) {
            Ok(Fit::Nearby)
        } else {
            Ok(Fit::Afar)
        }
    }

    /// What the words meant at a commit. Only what was plainly theirs counts.
    fn candidates_then(&self, files: &dyn Files) -> Known<Vec<(Fit, String, Kind)>> {
        let (locator, mut found) = (&self.locator, Vec::new());
        if let Some((path, kind)) = locator.in_place(files)? {
            let is_meant = self.cited().is_nested()
                || self.cited().origin == Origin::Link
                || locator.is_governed(&path);
            if is_meant || self.is_tracked_loosely() {
                found.push((if is_meant { Fit::Holds } else { Fit::Afar }, path, kind));
            }
        }
        if self.is_tracked_loosely() && found.iter().all(|(fit, ..)| *fit < Fit::Holds) {
            for (path, kind) in locator.elsewhere(files)? {
                if !locator.is_borrowed(&path) {
                    let fit = if locator.is_governed(&path) { Fit::Nearby } else { Fit::Afar };
                    found.push((fit, path, kind));
                }
            }
        }
        found.retain(|(_, path, kind)| self.is_such_a_thing(path, *kind));
        found.sort_by_key(|(fit, ..)| std::cmp::Reverse(*fit));
        Ok(found)
    }

    fn meant_then(&self, files: &dyn Files) -> Known<Option<(Fit, String, Kind)>> {
        Ok(self.candidates_then(files)?.into_iter().next())
    }

    /// What the words meant before a change and was gone after it.
    fn lost_in(&self, change: &Break) -> Known<Option<(Fit, String, Kind)>> {
        for candidate in self.candidates_then(change.before)? {
            if !change.after.has(&candidate.1)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Whether a file that ended in these words, anywhere, is what they meant.
    fn is_tracked_loosely(&self) -> bool {
        let cited = self.cited();
        // "client/server" has a path's shape by chance.
        let is_a_phrase = cited.origin == Origin::Prose
            && !cited.is_dir
            && paths::extension(&cited.path).is_empty();
        let is_anchored = cited.origin == Origin::Link || cited.path.starts_with('/');
        !is_anchored && !is_a_phrase && !cited.is_bare_word()
    }

    /// Whether what stood at a path is the kind of thing that is cited.
    fn is_such_a_thing(&self, path: &str, kind: Kind) -> bool {
        let cited = self.cited();
        if !cited.is_bare_word() {
            return kind != Kind::File || !cited.is_dir;
        }
        // A word such as `test` means a file only if the text shows that it does.
        if paths::name(path) != cited.path {
            false
        } else if cited.origin != Origin::Code {
            true
        } else if kind == Kind::Dir {
            let mut others = self.file().claims().iter().filter_map(Claim::path);
            cited.path.contains(['-', '_']) && others.any(|it| it.is_dir && it.path == cited.path)
        } else {
            cited.path.starts_with(char::is_uppercase)
        }
    }

    /// A missing path may yet be an ignored file's tail, a module, or in an ignored directory.
    fn rule_out_the_unseen(&self, files: &dyn Files) -> Known<()> {
        let (cited, tail) = (self.cited(), &self.locator.tail);
        if cited.has_placeholder_child {
            return Err(Unknown::Vague("it holds files that come and go, and may be empty now"));
        }
        if cited.origin == Origin::Link {
            return Ok(());
        }
        if let Some((path, _)) = self.history.repo.tree().ignored_ending_with(tail) {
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
            let Some(text) = files.text(&manifest)? else { continue };
            let fields: Value = serde_json::from_str(&text).map_err(|error| {
                Unknown::Unreadable(manifest.clone(), format!("does not parse ({error})"))
            })?;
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
        let (doc, at) = (&self.file().doc, self.claim.span.start);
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
        let line = self.file().doc.near(&self.claim.span, CONTEXT_LIMIT);
        let mut words = line.split(|c: char| c.is_whitespace() || "`*()[],;|→".contains(c));
        words.any(|word| {
            let word = word.trim_end_matches(['.', ':', '/']).trim_start_matches("./");
            let is_path = word.contains(['/', '.']);
            is_path && (word == new || paths::ends_with(new, word) && !paths::ends_with(old, word))
        })
    }

    /// Whether the line would say what it said, with the new path in place of the old.
    fn can_follow(&self, change: &Break, old: &str, new: &str, kind: Kind) -> Known<bool> {
        let Some(step) = change.change() else { return Ok(false) };
        // A directory that was there already has other things in it, which the line is not about.
        let was_merged = kind == Kind::Dir && change.before.has(new)?;
        // In a plan for this very move, the old path is meant as the old one.
        let was_planned =
            self.past_citations.include(self.history, step.before, &self.file().name, new)?;
        let was_archived = is_named_as_record(new) && !is_named_as_record(old);
        Ok(!was_merged && !was_planned && !was_archived && !self.is_a_lone_label(old))
    }

    /// The link whose text this is.
    fn link_around(&self) -> Option<&Link> {
        let (links, at) = (&self.file().doc.outline.links, self.claim.span.start);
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
