//! Whether a formatter's config agrees with what the text says of the code's style.

use super::manifests::is_foreign;
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::paths;
use crate::base::text::{has_word, quote};
use crate::markdown::claims::{Setting, SettingClaim};
use crate::project::Source;
use crate::repo::ecosystems::{self, Style};
use crate::repo::{Files, Known, Unknown};

/// The extension of a language's files, and what people call it.
const LANGUAGES: &[(&str, &str)] = &[
    ("ts", "typescript ts"),
    ("tsx", "tsx react"),
    ("js", "javascript js prettier biome"),
    ("vue", "vue"),
    ("py", "python ruff black pep"),
    ("rs", "rust rustfmt"),
    ("go", "golang gofmt"),
    ("rb", "ruby rubocop"),
    ("php", "php psr"),
    ("java", "java"),
    ("kt", "kotlin"),
    ("swift", "swift"),
    ("cs", "csharp"),
    ("c", "c"),
    ("cpp", "cpp"),
    ("dart", "dart"),
    ("ex", "elixir"),
    ("lua", "lua"),
];

pub struct SettingOracle<'a> {
    pub file: &'a Source,
    pub claim: &'a SettingClaim,
}

impl SettingOracle<'_> {
    /// The config that says otherwise and what it says; `None` if any agrees.
    fn contradiction(&self, files: &dyn Files) -> Known<Option<(String, Setting)>> {
        let (said, home) = (self.claim.setting, self.file.home());
        let mut against: Vec<(Style, Setting)> = Vec::new();
        for path in files.matching(&ecosystems::is_style_config)? {
            let dir = paths::parent(&path);
            let is_above = dir == home || paths::below(dir, home).is_some();
            if is_foreign(&path, home) || !is_above && paths::below(home, dir).is_none() {
                continue;
            }
            let Some(style) = ecosystems::style(files, &path)? else { continue };
            let stated = style.stated.iter().copied().find(|it| it.is_comparable(said));
            if style.stated.contains(&said) || stated.is_none() && style.defaults.contains(&said) {
                return Ok(None);
            }
            against.extend(stated.map(|stated| (style, stated)));
        }
        let meant = self.languages(files)?;
        let governs = |style: &Style, extension: &str| has_word(style.extensions, extension);
        let is_governed = |it: &&str| against.iter().any(|(style, _)| governs(style, it));
        let first = against.iter().find(|(style, _)| meant.iter().any(|it| governs(style, it)));
        match first {
            Some((style, stated)) if meant.iter().all(is_governed) => {
                Ok(Some((style.path.clone(), *stated)))
            }
            _ => Err(Unknown::Vague("no config sets that for all the code that may be meant")),
        }
    }

    /// The languages that the text names, or else those with a twentieth of the code or more.
    fn languages(&self, files: &dyn Files) -> Known<Vec<&'static str>> {
        let is_named = |names: &str| {
            names.split(' ').any(|name| self.claim.context.iter().any(|word| word == name))
        };
        let named = LANGUAGES.iter().filter(|(_, names)| is_named(names));
        let named: Vec<_> = named.map(|(extension, _)| *extension).collect();
        if !named.is_empty() {
            return Ok(named);
        }
        let all = || LANGUAGES.iter().map(|(extension, _)| *extension);
        let code = files.matching(&|path| {
            all().any(|it| it == paths::extension(path))
                && paths::below(self.file.home(), path).is_some()
        })?;
        let count = |it: &str| code.iter().filter(|path| paths::extension(path) == it).count();
        Ok(all().filter(|it| count(it) * 20 > code.len()).collect())
    }
}

impl Oracle for SettingOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        Ok(if self.contradiction(files)?.is_some() { Fit::Fails } else { Fit::Holds })
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        self.never_held(change.now)
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let Some((path, stated)) = self.contradiction(now)? else { return Ok(None) };
        let message = format!(
            "{} sets {}, and this says {}; leave it to the formatter",
            quote(&path),
            describe(stated),
            describe(self.claim.setting)
        );
        Ok(Some(Diagnostic::new("setting-mismatch", message).shown_by(&path)))
    }
}

fn describe(setting: Setting) -> String {
    match setting {
        Setting::Indent(width) => format!("an indent of {width} spaces"),
        Setting::Width(width) => format!("a line width of {width}"),
        Setting::Tabs => "tabs".to_owned(),
        Setting::SingleQuotes(true) => "single quotes".to_owned(),
        Setting::SingleQuotes(false) => "double quotes".to_owned(),
        Setting::Semicolons(true) => "semicolons".to_owned(),
        Setting::Semicolons(false) => "no semicolons".to_owned(),
    }
}
