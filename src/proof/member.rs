//! The oracle for a qualified name, which is looked up where its qualifier is defined.

use once_cell::unsync::OnceCell;

use super::oracle::{Break, Diagnostic, Fit, Oracle};
use super::symbol::SymbolOracle;
use crate::base::paths;
use crate::base::text::{has_word, quote};
use crate::markdown::claims::SymbolClaim;
use crate::repo::{
    Change, Files, Known, Symbols, Unknown, When, blocks_around, declares, has_type,
    is_closed_file, is_closed_type, is_sample, uses,
};

/// More definitions than this, and the name is too common to mean one of them.
const HOME_LIMIT: usize = 12;

/// Members that a language gives to types unasked.
const BUILT_IN: &[&str] = &[
    "new",
    "default",
    "clone",
    "copy",
    "from",
    "into",
    "try_from",
    "try_into",
    "parse",
    "to_string",
    "toString",
    "ToString",
    "equals",
    "Equals",
    "hashCode",
    "values",
    "valueOf",
    "entries",
    "name",
    "value",
    "ordinal",
    "class",
    "prototype",
    "serialize",
    "deserialize",
    "serializer",
    "init",
    "self",
    "Companion",
    "INSTANCE",
    "cases",
    "tryFrom",
    "allCases",
    "rawValue",
    "index",
    "t",
];

/// Modules and types of standard libraries, which a project's own may be named after.
const STANDARD: &[&str] = &[
    "bytes", "cmp", "context", "env", "error", "errors", "filepath", "fmt", "fs", "http", "io",
    "iter", "json", "log", "maps", "math", "mem", "net", "os", "path", "process", "rand", "slices",
    "sort", "sql", "str", "strings", "sync", "task", "testing", "thread", "time", "url", "Array",
    "Command", "Date", "Duration", "Enum", "Error", "File", "List", "Logger", "Map", "Math",
    "Object", "Option", "Path", "Promise", "Request", "Response", "Result", "Set", "String",
    "Task", "Time", "Value",
];

pub struct MemberOracle<'a> {
    symbols: &'a Symbols<'a>,
    claim: &'a SymbolClaim,
    owner: &'a str,
    /// Speaks for a name that is telling by itself and is nowhere at all.
    bare: SymbolOracle<'a>,
    /// Today's files that give the qualifier its members. Unset while `bare` speaks.
    homes: OnceCell<Vec<String>>,
}

impl<'a> MemberOracle<'a> {
    pub fn new(symbols: &'a Symbols<'a>, claim: &'a SymbolClaim, bare: SymbolOracle<'a>) -> Self {
        let owner = claim.owner.as_deref().unwrap_or_default();
        Self { symbols, claim, owner, bare, homes: OnceCell::new() }
    }

    fn find_homes(&self, now: &dyn Files) -> Known<Vec<String>> {
        let mut homes = Vec::new();
        if STANDARD.contains(&self.owner) {
            return Ok(homes);
        }
        if self.claim.has_type_for_owner() {
            homes = self.symbols.definers(self.owner)?;
            let is_ambiguous = homes.len() > HOME_LIMIT;
            if is_ambiguous || homes.iter().all(|path| is_sample(path)) {
                homes.clear();
            }
            return Ok(homes);
        }
        let (extension, index) =
            if self.claim.joint == "::" { ("rs", "mod.rs") } else { ("py", "__init__.py") };
        homes.extend(now.ending_with(&format!("{}.{extension}", self.owner))?);
        homes.extend(now.ending_with(&paths::child(self.owner, index))?);
        if self.claim.joint == "::" {
            for krate in [self.owner.to_owned(), self.owner.replace('_', "-")] {
                homes.extend(now.ending_with(&paths::child(&krate, "src/lib.rs"))?);
            }
            homes.dedup();
        }
        if self.claim.joint == "." && self.claim.name.starts_with(char::is_uppercase) {
            for dir in now.ending_with(self.owner)? {
                homes.extend(go_files(now, &dir)?);
            }
        }
        homes.retain(|path| !is_sample(path));
        Ok(homes)
    }

    /// Whether the qualifier's files have the name in any way, or a submodule has it for its name.
    fn is_mentioned(&self, now: &dyn Files, homes: &[String]) -> Known<bool> {
        let name = &self.claim.name;
        // An accessor may be made from a field.
        let field = ["get", "set", "is", "with"].iter().find_map(|verb| name.strip_prefix(verb));
        let field = field.filter(|rest| rest.starts_with(char::is_uppercase));
        let field = field.map(|rest| rest[..1].to_lowercase() + &rest[1..]);
        for path in homes {
            let text = now.text(path)?.unwrap_or_default();
            let is_jvm = ["java", "kt", "scala", "groovy"].contains(&paths::extension(path));
            let is_property = |field: &String| is_jvm && has_word(&text, field);
            if uses(path, &text, name).next().is_some() || field.as_ref().is_some_and(is_property) {
                return Ok(true);
            }
            if now.children(paths::parent(path))?.iter().any(|(it, _)| paths::stem(it) == name) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The file that declared the member at some commit.
    fn declarer(&self, then: &dyn Files, homes: &[String]) -> Known<Option<String>> {
        let mut files = homes.to_vec();
        let mut packages: Vec<&str> =
            homes.iter().filter(|it| it.ends_with(".go")).map(|it| paths::parent(it)).collect();
        packages.dedup();
        for dir in packages.into_iter().filter(|_| !self.claim.has_type_for_owner()) {
            files.extend(go_files(then, dir)?.into_iter().filter(|path| !homes.contains(path)));
        }
        for path in files {
            let Some(text) = then.text(&path)? else { continue };
            let is_member = |at: usize| {
                let line = text[..at].rsplit('\n').next().unwrap_or_default();
                let mut openers = blocks_around(&text, at);
                if self.claim.has_type_for_owner() {
                    has_word(line, self.owner) || openers.any(|it| has_word(it, self.owner))
                } else {
                    !line.starts_with("func (") && openers.all(|it| it.ends_with(" ("))
                }
            };
            let is_home = !self.claim.has_type_for_owner() || has_type(&path, &text, self.owner);
            let mut places = uses(&path, &text, &self.claim.name);
            if is_home && places.any(|span| declares(&text, &span) && is_member(span.start)) {
                return Ok(Some(path.clone()));
            }
        }
        Ok(None)
    }

    fn is_closed(&self, now: &dyn Files, homes: &[String]) -> Known<bool> {
        for path in homes {
            let text = now.text(path)?.unwrap_or_default();
            let is_closed = if self.claim.has_type_for_owner() {
                is_closed_type(path, &text, self.owner)
            } else {
                is_closed_file(path, &text)
            };
            if !is_closed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The account of a member that a closed set lacks.
    fn lacking(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let (claim, homes) = (self.claim, self.find_homes(now)?);
        let Some(home) = homes.iter().find(|path| !is_sample(path)) else { return Ok(None) };
        // A word before a dot may be a variable, so only a name that is nowhere counts against it.
        let is_sure = if claim.has_type_for_owner() {
            // An example makes up its types, and `Cart.svelte` is a file.
            let is_word = claim.name.chars().all(|c| c.is_ascii_lowercase());
            let may_be_file = claim.joint == "." && is_word && !claim.is_call;
            !claim.is_in_example && !may_be_file
        } else {
            paths::extension(home) != "py" && !self.symbols.is_held(&claim.name)?
        };
        if !is_sure || !self.is_closed(now, &homes)? {
            return Ok(None);
        }
        if self.is_mentioned(now, &homes)? {
            return Ok(None);
        }
        self.symbols.witness_code();
        let message = format!(
            "{} is not in the code: {} defines {} without it; name what is there",
            quote(&claim.written()),
            quote(home),
            quote(self.owner)
        );
        Ok(Some(Diagnostic::new("missing-symbol", message).shown_by(home)))
    }
}

fn go_files(files: &dyn Files, dir: &str) -> Known<Vec<String>> {
    let children = files.children(dir)?;
    let paths = children.iter().map(|(path, _)| path);
    Ok(paths.filter(|path| path.ends_with(".go") && !is_sample(path)).cloned().collect())
}

impl Oracle for MemberOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let (claim, name) = (self.claim, self.claim.name.as_str());
        if files.when() != When::Now {
            let Some(homes) = self.homes.get() else { return self.bare.ask(files) };
            return Ok(if self.declarer(files, homes)?.is_some() {
                Fit::Holds
            } else {
                Fit::Fails
            });
        }
        if claim.is_distinctive && !self.symbols.is_held(name)? {
            return Ok(Fit::Fails);
        }
        let is_built_in = BUILT_IN.contains(&name) || name.starts_with("__");
        if is_built_in || self.symbols.is_held(&claim.written())? {
            return Ok(Fit::Holds);
        }
        let homes = self.find_homes(files)?;
        if homes.is_empty() && !claim.is_distinctive {
            return Err(Unknown::Vague("the project does not define what it is a member of"));
        }
        if homes.is_empty() || self.is_mentioned(files, &homes)? {
            return Ok(Fit::Holds);
        }
        if self.symbols.is_held(name)? && !self.is_closed(files, &homes)? {
            return Err(Unknown::Vague("it may be inherited, re-exported or generated"));
        }
        self.homes.get_or_init(|| homes);
        Ok(Fit::Fails)
    }

    fn last_loss(&self, is_dated: bool) -> Known<Option<Change>> {
        if self.homes.get().is_some() { Ok(None) } else { self.bare.last_loss(is_dated) }
    }

    fn follows(&self, change: Change) -> Known<bool> {
        if self.homes.get().is_some() { Ok(false) } else { self.bare.follows(change) }
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let Some(homes) = self.homes.get() else { return self.bare.went_stale(change) };
        let Some(path) = self.declarer(change.before, homes)? else { return Ok(None) };
        self.symbols.witness_code();
        let (written, when) = (quote(&self.claim.written()), change.when);
        let message = format!(
            "{written} is no longer defined; it left {} {when}; name its successor, or remove this",
            quote(&path)
        );
        Ok(Some(Diagnostic::new("missing-symbol", message).shown_by(&path)))
    }

    fn lost_earlier(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.bare.lost_earlier(change)
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        match self.lacking(now)? {
            None if self.homes.get().is_none() => self.bare.never_held(now),
            diagnostic => Ok(diagnostic),
        }
    }
}
