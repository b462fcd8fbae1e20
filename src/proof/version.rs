//! Whether the manifests allow a version that the text states.

use std::cell::OnceCell;

use super::manifests::{Manifests, PinIndex, Search, is_foreign};
use super::oracle::{Break, Diagnostic, Fit, Oracle};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::text::{has_word, quote};
use crate::markdown::claims::{Claim, Stance, VersionClaim};
use crate::project::Source;
use crate::repo::ecosystems::{Pin, PinKind, key};
use crate::repo::{Files, Known, Unknown, When};

const CHECK: &str = "version-mismatch";

/// Servers, systems and standards. A package of the same name is a client or an implementation,
/// with versions of its own.
const NAMESAKES: &str = "android cassandra clickhouse consul couchbase couchdb docker elasticsearch \
    etcd git graphql http influxdb json jsonschema kafka kubernetes ldap mariadb meilisearch memcached \
    mongo mongodb mqtt mssql mysql nats neo4j nginx oauth openapi opensearch openssl oracle postgis \
    postgres postgresql rabbitmq redis semver solr sqlite sqlite3 toml typesense unicode uuid valkey \
    vault windows xml yaml zookeeper";

/// A package may end in one of these, but "API v2" is about the project's own.
const COMMON_NOUNS: &str = "api app backend cli client common config core engine format frontend \
    manifest model phase plugin protocol runtime schema sdk server spec types ui utils web";

const YEARS: std::ops::Range<u64> = 1970..2100;

/// Whether a package of this key is seldom what the word means.
fn is_namesake(key: &str) -> bool {
    has_word(NAMESAKES, key) || has_word(COMMON_NOUNS, key)
}

pub struct VersionOracle<'a> {
    file: &'a Source,
    claim: &'a Claim,
    version: &'a VersionClaim,
    manifests: &'a Manifests,
    /// Settled by the present, so that every moment is asked about the same thing.
    subject: OnceCell<Known<Subject>>,
}

enum Subject {
    /// By `ecosystems::key`.
    Named(String),
    Project,
}

impl<'a> VersionOracle<'a> {
    pub fn new(
        file: &'a Source,
        claim: &'a Claim,
        version: &'a VersionClaim,
        manifests: &'a Manifests,
    ) -> Self {
        Self { file, claim, version, manifests, subject: OnceCell::new() }
    }

    fn subject(&self, files: &dyn Files) -> Known<&Subject> {
        self.subject.get_or_init(|| self.find_subject(files)).as_ref().map_err(Unknown::clone)
    }

    /// What the longest run of words before the number names.
    fn find_subject(&self, files: &dyn Files) -> Known<Subject> {
        let index = self.manifests.pins(files, Search::TodaysPaths)?;
        let VersionClaim { subject, parts, is_named, is_own, may_be_own, .. } = self.version;
        let words = match subject.split_last() {
            Some((last, words)) if last == "version" => words,
            _ => subject,
        };
        for name in (0..words.len()).map(|skip| key(&words[skip..].concat())) {
            let subject = Subject::Named(name.clone());
            let pins = self.pins_in(&index, &subject);
            if name.is_empty() || pins.is_empty() {
                continue;
            }
            let has = |kind| pins.iter().any(|pin| pin.kind == kind);
            let is_calendar = pins.iter().any(|pin| pin.floor() >= vec![YEARS.start]);
            return Err(Unknown::Vague(match parts[..] {
                [] => "there is no number",
                // Many packages are called by a common word: "debug 2", "open 3".
                [_] if !is_named => "the number may be a count",
                [first, ..] if YEARS.contains(&first) && !is_calendar => "the number is a year",
                [_] | [_, _] if has(PinKind::Own) => "the number may name a line of releases",
                _ if is_namesake(&name) && !has(PinKind::Toolchain) => {
                    "a package only shares the name"
                }
                _ => return Ok(subject),
            }));
        }
        if (*is_own || *may_be_own)
            && parts.len() == 3
            && !self.pins_in(&index, &Subject::Project).is_empty()
        {
            return Ok(Subject::Project);
        }
        let near = index.unread.iter().find(|(path, _)| self.is_near(path));
        Err(near
            .map_or(Unknown::Vague("no manifest states such a version"), |(_, why)| why.clone()))
    }

    fn is_near(&self, manifest: &str) -> bool {
        ["", self.file.home()].contains(&paths::parent(manifest))
    }

    fn pins_in(&self, index: &PinIndex, subject: &Subject) -> Vec<Pin> {
        let home = self.file.home();
        match subject {
            Subject::Named(name) => {
                let named = index.by_name.get(name).into_iter().flatten();
                named.filter(|pin| !is_foreign(&pin.manifest, home)).cloned().collect()
            }
            Subject::Project => {
                let is_own =
                    |pin: &&Pin| pin.kind == PinKind::Own && paths::parent(&pin.manifest) == home;
                let mut own: Vec<Pin> =
                    index.by_name.values().flatten().filter(is_own).cloned().collect();
                own.sort_by(|a, b| (&a.manifest, &a.name).cmp(&(&b.manifest, &b.name)));
                own
            }
        }
    }

    /// Every pin of the subject, the shallowest first.
    fn pins(&self, files: &dyn Files) -> Known<Vec<Pin>> {
        let subject = self.subject(files)?;
        let pins = self.pins_in(&*self.manifests.pins(files, Search::TodaysPaths)?, subject);
        if pins.is_empty() && files.when() != When::Now {
            return Ok(self.pins_in(&*self.manifests.pins(files, Search::Everywhere)?, subject));
        }
        Ok(pins)
    }

    fn allows(&self, pin: &Pin) -> Known<bool> {
        let claimed = (pin.normalize)(&self.version.parts);
        // "16 or later" is false only where the manifest itself sets a higher minimum.
        let sets_a_minimum = pin.spec.starts_with('>')
            || pin.kind == PinKind::Toolchain && pin.spec.starts_with(['^', '~']);
        let is_met = || !sets_a_minimum || pin.floor()[..] < *claimed;
        Ok(pin.admits(claimed)? || self.version.is_minimum && is_met())
    }

    /// Fails if a manifest that could not be read may state the subject's version.
    fn require_all_read(&self, files: &dyn Files) -> Known<()> {
        let subject = self.subject(files)?;
        for (path, why) in &self.manifests.pins(files, Search::TodaysPaths)?.unread {
            let may_state_it = match subject {
                _ if is_foreign(path, self.file.home()) => false,
                _ if self.is_near(path) => true,
                Subject::Named(name) => files
                    .text(path)?
                    .is_some_and(|text| key(&format!("{path}{text}")).contains(name.as_str())),
                Subject::Project => false,
            };
            if may_state_it {
                return Err(why.clone());
            }
        }
        Ok(())
    }

    /// Whether the words have another reading that is true. That is reason enough to say nothing,
    /// but no evidence that the line once held, so the past is not asked.
    fn has_other_support(&self, now: &dyn Files, pins: &[Pin]) -> Known<bool> {
        let VersionClaim { parts, alternatives, .. } = self.version;
        // A line that also gives the true version compares the two.
        if alternatives.iter().any(|other| pins.iter().any(|pin| pin.admits(other) == Ok(true))) {
            return Ok(true);
        }
        let (kind, name) = (pins[0].kind, key(&pins[0].name));
        let is_same = |pin: &Pin| {
            let floor = pin.floor();
            !floor.is_empty() && floor.iter().zip(parts).all(|(a, b)| a == b)
        };
        for (other, kin) in &self.manifests.pins(now, Search::TodaysPaths)?.by_name {
            // "Checkstyle 3.6" may mean its Maven plugin.
            let is_kin = |pin: &Pin| match kind {
                PinKind::Own => pin.kind == kind,
                _ => *other != name && other.contains(&name),
            };
            let is_own = |pin: &Pin| !is_foreign(&pin.manifest, self.file.home());
            if kin.iter().any(|pin| is_kin(pin) && is_same(pin) && is_own(pin)) {
                return Ok(true);
            }
        }
        if pins.iter().any(|pin| pin.kind == PinKind::Toolchain) {
            return is_deployed(now, &name, &dotted(parts));
        }
        Ok(false)
    }

    /// `since` is empty, or says when the pin changed.
    fn diagnostic(&self, pin: &Pin, since: &str, has_held: bool) -> Diagnostic {
        let subject = match pin.kind {
            PinKind::Own => "the version".to_owned(),
            _ => quote(&pin.name),
        };
        let (spec, manifest) = (quote(&pin.spec), quote(&pin.manifest));
        let said = self.file.doc.slice(&self.claim.span);
        let message = format!(
            "{subject} is {spec} in {manifest}{since}; this says {said}, so correct or drop the number"
        );
        let (claimed, floor) = ((pin.normalize)(&self.version.parts), pin.floor());
        // Text lags behind a manifest. Far ahead of one, it is about something else of that name.
        let major = floor.first().copied().unwrap_or(0);
        let is_far_ahead = matches!(pin.kind, PinKind::Dependency | PinKind::Locked)
            && claimed[0] > major.saturating_add(major.min(1));
        let is_a_date = pin.kind == PinKind::Toolchain
            && self.version.may_date_a_feature
            && *claimed < floor[..];
        let may_be_anothers = is_far_ahead || self.version.may_be_own && !self.version.is_own;
        let is_whole_name = key(&self.version.subject.concat()) == key(&pin.name);
        Diagnostic::new(CHECK, message)
            .shown_by(&pin.manifest)
            .inferred_if(!is_whole_name, "a number after more words than a name")
            .doubted_if(is_a_date, "it may say when a feature arrived")
            .doubted_if(may_be_anothers && !has_held, "it may be the version of something else")
    }

    /// The pin's version, as precisely as the text gives its own.
    fn as_written(&self, pin: &Pin) -> Option<Vec<u64>> {
        let is_plain = !pin.spec.contains(['|', '-']) && !pin.spec.starts_with(['<', '!']);
        let is_excluded = pin.spec.starts_with('>') && !pin.spec.starts_with(">=");
        let mut floor = pin.floor();
        floor.truncate((pin.normalize)(&self.version.parts).len());
        (is_plain && !is_excluded && !floor.is_empty()).then_some(floor)
    }

    /// The number that every pin gives. Where a version was chosen, the manifest may be what is
    /// wrong, and a new number makes nonsense of the reason.
    fn edit(&self, pins: &[Pin]) -> Option<Edit> {
        let number = self.as_written(pins.first()?)?;
        let is_agreed = pins.iter().all(|pin| self.as_written(pin).as_ref() == Some(&number));
        let is_alone = !self.version.is_decision && self.version.alternatives.is_empty();
        (is_agreed && is_alone).then(|| Edit::replace(self.claim.span.clone(), dotted(&number)))
    }
}

impl Oracle for VersionOracle<'_> {
    fn ask(&self, files: &dyn Files) -> Known<Fit> {
        let pins = self.pins(files)?;
        let answers: Vec<Known<bool>> = pins.iter().map(|pin| self.allows(pin)).collect();
        if answers.contains(&Ok(true)) {
            return Ok(Fit::Holds);
        }
        if let Some(why) = answers.into_iter().find_map(Result::err) {
            return Err(why);
        }
        self.require_all_read(files)?;
        // Dropping a pin contradicts nothing: the commit to cite is the one that sets another.
        if pins.is_empty() || files.when() == When::Now && self.has_other_support(files, &pins)? {
            return Ok(Fit::Holds);
        }
        Ok(Fit::Fails)
    }

    fn went_stale(&self, change: &Break) -> Known<Option<Diagnostic>> {
        let pins = self.pins(change.now)?;
        let mut agreeing = self.pins(change.before)?;
        agreeing.retain(|pin| self.allows(pin) == Ok(true));
        let changed =
            pins.iter().find(|pin| agreeing.iter().any(|old| old.manifest == pin.manifest));
        let Some(pin) = changed.or(pins.first()) else { return Ok(None) };
        let has_held = !agreeing.is_empty();
        let is_unfounded = !has_held && self.claim.stance < Stance::Asserted;
        let mut diagnostic = self
            .diagnostic(pin, &format!(", changed {}", change.when), has_held)
            .inferred_if(!has_held, "a name that no manifest had when it was written")
            .doubted_if(is_unfounded, "it is hedged, and no manifest ever agreed");
        // "Node 18" beside `>=16` was never the manifest's number, so the new floor is not its heir.
        let was_copied = agreeing.iter().any(|old| {
            self.as_written(old).is_some_and(|was| was == (old.normalize)(&self.version.parts))
        });
        if was_copied && diagnostic.doubt.is_none() {
            diagnostic.edit = self.edit(&pins);
        }
        Ok(Some(diagnostic))
    }

    fn never_held(&self, now: &dyn Files) -> Known<Option<Diagnostic>> {
        let pins = self.pins(now)?;
        let Some(pin) = pins.first() else { return Ok(None) };
        let mut diagnostic = self.diagnostic(pin, "", false);
        if diagnostic.doubt.is_none() {
            diagnostic.edit = self.edit(&pins);
        }
        Ok(Some(diagnostic))
    }
}

fn dotted(parts: &[u64]) -> String {
    parts.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
}

/// CI and containers run on toolchains that no manifest states.
fn is_deployed(files: &dyn Files, tool: &str, number: &str) -> Known<bool> {
    let is_setup = |path: &str| {
        path.starts_with(".github/") && matches!(paths::extension(path), "yml" | "yaml")
            || paths::name(path).contains("Dockerfile")
    };
    let states_it = |line: &str| {
        has_word(line, number) && (line.contains(tool) || line.trim_start().starts_with("- "))
    };
    for path in files.matching(&is_setup)? {
        if files.text(&path)?.is_some_and(|text| text.to_lowercase().lines().any(states_it)) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::super::manifests::testing::*;
    use super::*;
    use crate::markdown::claims::ClaimKind;

    /// Gives `judge` the oracle of a text such as "React 18" or "Go 1.21+".
    fn judged<T>(
        text: &str,
        adjust: fn(&mut VersionClaim),
        judge: impl Fn(&VersionOracle) -> T,
    ) -> T {
        let (subject, number) = text.rsplit_once(' ').unwrap();
        let digits = number.trim_end_matches('+');
        let mut version = VersionClaim {
            parts: digits.split('.').map(|part| part.parse().unwrap()).collect(),
            subject: subject.split(' ').map(str::to_lowercase).collect(),
            is_named: subject.starts_with(char::is_uppercase),
            is_minimum: digits != number,
            is_own: subject == "Version",
            ..VersionClaim::default()
        };
        adjust(&mut version);
        let start = subject.len() + 1;
        let claim = Claim::new(start..start + digits.len(), ClaimKind::Version(version.clone()));
        judge(&VersionOracle::new(
            &source("CLAUDE.md", text),
            &claim,
            &version,
            &Manifests::default(),
        ))
    }

    fn fit(text: &str, files: Listing) -> Option<Fit> {
        judged(text, |_| {}, |oracle| oracle.ask(&now(files)).ok())
    }

    fn react(spec: &str) -> String {
        format!(r#"{{"dependencies": {{"react": "{spec}"}}}}"#)
    }

    #[test]
    fn each_manifest_allows_one_version_and_refuses_another() {
        let pom = |key: &str, value: &str| {
            format!("<project><properties><{key}>{value}</{key}></properties></project>")
        };
        let (java_8, release_11) =
            (pom("java.version", "1.8"), pom("maven.compiler.release", "11"));
        for (path, text, holds, fails) in [
            (
                "package.json",
                r#"{"engines":{"node":"^20.19 || >=22.12"}}"#,
                "Node.js 22",
                "Node 21",
            ),
            ("package.json", r#"{"engines":{"node":">=20"}}"#, "Node 22+", "Node 18+"),
            ("package.json", &react("^19.1.0"), "React 16+", "React 18"),
            ("package.json", r#"{"version":"1.4.0"}"#, "Version 1.4.0", "Version 1.2.0"),
            ("package.json", r#"{"packageManager":"pnpm@9.1.0+sha1.2"}"#, "Pnpm 9", "Pnpm 8"),
            ("pnpm-workspace.yaml", "catalog:\n  vite: ^3.2.0\n", "Vite 3.2", "Vite 2.9"),
            ("Cargo.toml", "[dependencies]\nserde = '1.0.100'", "serde 1.0.210", "serde 0.9"),
            ("Cargo.toml", "[package]\nrust-version = '1.80'", "Rust 1.85", "MSRV 1.75"),
            ("rust-toolchain.toml", "[toolchain]\nchannel = '1.85.0'", "Rust 1.85", "Rust 1.80"),
            ("pyproject.toml", "[project]\ndependencies = ['a[x]~=0.115']", "A 0.120", "A 0.99"),
            ("pyproject.toml", "[project]\ndependencies = ['a!=5.3.0']", "A 5.4", "A 5.3.0"),
            (
                "pyproject.toml",
                "[tool.poetry.dependencies]\npython = '^3.9'",
                "Python 3.12",
                "Python 3.8",
            ),
            (
                "requirements-dev.txt",
                "-r a.txt\nDjango==5.2.1 \\\n --hash=x",
                "Django 5.2",
                "Django 4",
            ),
            ("requirements/base.txt", "Django>=5 # 4", "Django 6", "Django 4"),
            ("go.mod", "go 1.26\n", "Go 1.26", "Golang 1.25"),
            ("go.mod", "require (\n\tx.com/echo/v3 v3.2.0\n)", "Echo 3.2", "Echo 2.9"),
            ("pom.xml", &java_8, "JDK 1.8", "JDK 1.7"),
            ("pom.xml", &release_11, "JDK 21", "Java 8"),
            (".java-version", "1.8", "Java 8", "Java 11"),
            (".tool-versions", "java temurin-21.0.2 # 17", "Java 21", "Java 17"),
            (".nvmrc", "v22.1.0\r\n", "Node 22", "Node 20"),
            ("mise.toml", "[tools]\npython = ['3.11', '3.12']", "Python 3.12", "Python 3.10"),
            ("gradle.properties", "kotlinVersion = 3.2", "Kotlin 3.2", "Kotlin 2.9"),
        ] {
            assert_eq!(fit(holds, &[(path, text)]), Some(Fit::Holds), "{holds} in {text}");
            assert_eq!(fit(fails, &[(path, text)]), Some(Fit::Fails), "{fails} in {text}");
        }
    }

    #[test]
    fn what_is_no_version_of_the_subject_is_unknown() {
        for (text, path, manifest) in [
            ("Rust 2021", "rust-toolchain", "1.85.0"),
            ("React 3", "package.json", &*react("github:acme/react#a81f2c9")),
            ("React 18", "package.json", &react("catalog:")),
            ("react 2", "package.json", &react("^19")),
            ("Version 2.4.1", "package.json", r#"{"version": "0.0.0"}"#),
            ("Redis 7", "package.json", r#"{"dependencies": {"redis": "^4"}}"#),
            ("Node 22", ".nvmrc", "2\x002\0"),
            ("Node 22", ".nvmrc", "lts/*"),
            ("Gradle 8.9", "gradle/libs.versions.toml", "[versions]\ngradle = '8.7.3'"),
            ("React 18", "tests/fixtures/a/package.json", &react("^19")),
        ] {
            assert_eq!(fit(text, &[(path, manifest)]), None, "{text} in {manifest}");
        }
    }

    #[test]
    fn every_manifest_of_the_project_has_a_say() {
        let (old, new, taken) = (react("^18.3.1"), react("^19.1.0"), react("catalog:"));
        let catalog = r#"{"workspaces": {"catalog": {"react": "^19.1.0"}}}"#;
        let files =
            &[("package.json", catalog), ("a/package.json", &taken), ("b/package.json", &old)];
        assert_eq!(fit("React 19", files), Some(Fit::Holds));
        assert_eq!(fit("React 17", files), Some(Fit::Fails));
        for (path, text, expected) in [
            ("web/package.json", &*old, Some(Fit::Holds)),
            ("web/package.json", UNSEEN, None),
            ("web/package.json", "{\"react\"", None),
            ("web/package.json", "{", Some(Fit::Fails)),
            ("tests/fixtures/package.json", &old, Some(Fit::Fails)),
        ] {
            assert_eq!(
                fit("React 18", &[("package.json", &new), (path, text)]),
                expected,
                "{text}"
            );
        }
        let wrapper =
            [("gradle/wrapper/gradle-wrapper.properties", "distributionUrl=a/gradle-8.9-bin.zip")];
        assert_eq!(fit("Gradle 8.9", &wrapper), Some(Fit::Holds));
        assert_eq!(fit("Gradle 8.7", &wrapper), Some(Fit::Fails));
        let image = &[(".nvmrc", "22"), ("Dockerfile", "FROM node:20")];
        assert_eq!(
            [fit("Node 20", image), fit("Node 18", image)],
            [Some(Fit::Holds), Some(Fit::Fails)]
        );
    }

    #[test]
    fn an_edit_follows_a_number_that_was_the_manifests() {
        let stale = |adjust, before: &str, after: &str| {
            let (before, after) = ([("package.json", before)], [("package.json", after)]);
            judged("React 18", adjust, |oracle| broken_by(oracle, &before, &after)).unwrap()
        };
        let (old, new) = (react("^18.2.0"), react("^19.1.0"));
        let diagnostic = stale(|_| {}, &old, &new);
        let message = "`react` is `^19.1.0` in `package.json`, changed in 1111111; this says 18, so correct or drop the number";
        assert_eq!((&*diagnostic.message, diagnostic.doubt), (message, None));
        assert_eq!(diagnostic.edit.map(|edit| (edit.span, edit.text)), Some((6..8, "19".into())));
        assert!(stale(|version| version.is_decision = true, &old, &new).edit.is_none());
        assert!(stale(|_| {}, &react(">=16"), &new).edit.is_none());
        assert!(stale(|_| {}, &old, &react("^19 || ^20")).edit.is_none());
        // While nothing pinned it, nothing contradicted it.
        assert!(stale(|_| {}, "{}", &new).edit.is_none());
    }

    #[test]
    fn a_date_a_comparison_or_a_number_far_ahead_proves_nothing() {
        let files = &[("go.mod", "go 1.26\nrequire x.com/ledger v2.0.0")];
        let is_doubted = |text, adjust| {
            let diagnostic = judged(text, adjust, |oracle| oracle.never_held(&now(files)));
            diagnostic.unwrap().unwrap().doubt.is_some()
        };
        assert!(is_doubted("Go 1.23+", |it| it.may_date_a_feature = true));
        assert!(!is_doubted("Go 1.23+", |_| {}));
        assert!(is_doubted("Ledger 12", |_| {}));
        assert!(!is_doubted("Ledger 3", |_| {}));
        let compared = |it: &mut VersionClaim| it.alternatives = vec![vec![2]];
        assert_eq!(judged("Ledger 1", compared, |oracle| oracle.ask(&now(files))), Ok(Fit::Holds));
    }
}
