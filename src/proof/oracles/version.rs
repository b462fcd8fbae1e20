//! The oracle for a version that the text states.

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::finding::Edit;
use crate::base::paths;
use crate::base::text::{has_word, quote};
use crate::markdown::claims::{Stance, VersionClaim};
use crate::proof::probe::{PinIndex, VersionProbe, VersionSubject};
use crate::repo::ecosystems::{Pin, PinKind, key};
use crate::repo::{Files, Known, Unknown, is_foreign};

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
    pub site: Site<'a>,
    pub version: &'a VersionClaim,
}

impl VersionOracle<'_> {
    fn probe(&self) -> Known<VersionProbe> {
        let Site { file, now, parsed, .. } = self.site;
        let manifests = parsed.pin_files(now)?;
        Ok(VersionProbe {
            subject: self.subject(&*parsed.pins(now, &manifests)?)?,
            parts: self.version.parts.clone(),
            is_minimum: self.version.is_minimum,
            home: file.home().to_owned(),
            manifests,
        })
    }

    /// What the longest run of words before the number names.
    fn subject(&self, index: &PinIndex) -> Known<VersionSubject> {
        let home = self.site.file.home();
        let VersionClaim { subject, parts, is_named, is_own, may_be_own, .. } = self.version;
        let words = match subject.split_last() {
            Some((last, words)) if last == "version" => words,
            _ => subject,
        };
        for name in (0..words.len()).map(|skip| key(&words[skip..].concat())) {
            let subject = VersionSubject::Named(name.clone());
            let pins = subject.pins_in(index, home);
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
            && !VersionSubject::Project.pins_in(index, home).is_empty()
        {
            return Ok(VersionSubject::Project);
        }
        let near = index.unread.iter().find(|(path, _)| ["", home].contains(&paths::parent(path)));
        Err(near
            .map_or(Unknown::Vague("no manifest states such a version"), |(_, why)| why.clone()))
    }

    /// Whether the words have another reading that is true today.
    fn has_other_support(&self, probe: &VersionProbe) -> Known<bool> {
        let Site { now, parsed, .. } = self.site;
        let pins = probe.pins(now, parsed)?;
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
        for (other, kin) in &parsed.pins(now, &probe.manifests)?.by_name {
            // "Checkstyle 3.6" may mean its Maven plugin.
            let is_kin = |pin: &Pin| match kind {
                PinKind::Own => pin.kind == kind,
                _ => *other != name && other.contains(&name),
            };
            let is_own = |pin: &Pin| !is_foreign(&pin.manifest, self.site.file.home());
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
        let said = self.site.written();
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
        (is_agreed && is_alone)
            .then(|| Edit::replace(self.site.claim.span.clone(), dotted(&number)))
    }
}

impl Oracle for VersionOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let probe = self.probe()?;
        if probe.holds(self.site.now, self.site.parsed)? || self.has_other_support(&probe)? {
            return Ok(Resolution::Holds);
        }
        Ok(Resolution::Fails(Probe::Version(probe)))
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let probe = self.probe()?;
        let pins = probe.pins(self.site.now, self.site.parsed)?;
        let Some(change) = change else {
            let Some(pin) = pins.first() else { return Ok(None) };
            let diagnostic = self.diagnostic(pin, "", false);
            let edit = self.edit(&pins).filter(|_| diagnostic.doubt.is_none());
            return Ok(Some(Diagnostic { edit, ..diagnostic }));
        };
        let mut agreeing = probe.pins(change.before, self.site.parsed)?;
        agreeing.retain(|pin| probe.is_allowed_by(pin) == Ok(true));
        let changed =
            pins.iter().find(|pin| agreeing.iter().any(|old| old.manifest == pin.manifest));
        let Some(pin) = changed.or(pins.first()) else { return Ok(None) };
        let has_held = !agreeing.is_empty();
        let is_unfounded = !has_held && self.site.claim.stance < Stance::Asserted;
        let mut diagnostic = self
            .diagnostic(pin, &format!(", changed {}", change.when), has_held)
            .inferred_if(!has_held, "a name that no manifest had when it was written")
            .doubted_if(is_unfounded, "it is hedged, and no manifest ever agreed");
        // "Node 18" beside `>=16` was never the manifest's number, so the new floor is no replacement.
        let was_copied = agreeing.iter().any(|old| {
            self.as_written(old).is_some_and(|was| was == (old.normalize)(&self.version.parts))
        });
        if was_copied && diagnostic.doubt.is_none() {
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
