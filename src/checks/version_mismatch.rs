use std::collections::{HashMap, HashSet};

use super::citation::said_since;
use super::{Check, Facts, Findings, Subject};
use crate::document::claims::{Stance, VersionClaim};
use crate::finding::Evidence;
use crate::finding::Severity;
use crate::paths;
use crate::project::Source;
use crate::repo::Repo;
use crate::repo::manifests::{Pin, PinKind, is_manifest, pins};
use crate::text::{has_any_word, has_word, quote};

pub const CHECK: Check = Check {
    id: "version-mismatch",
    severity: Severity::Error,
    subject: Subject::Claims,
    about: "A version that every relevant manifest contradicts",
    run,
};

/// What people call a thing, and what its manifest does.
const ALIASES: [(&str, &str); 8] = [
    ("nodejs", "node"),
    ("nextjs", "next"),
    ("vuejs", "vue"),
    ("golang", "go"),
    ("jdk", "java"),
    ("msrv", "rust"),
    ("rustc", "rust"),
    ("tailwind", "tailwindcss"),
];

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

/// On a line or in a heading over it, they make a language's version the one in use.
const SETUP_CUES: &[&str] = &[
    "built",
    "environment",
    "language",
    "minimum",
    "overview",
    "prerequisites",
    "required",
    "requirements",
    "requires",
    "runtime",
    "setup",
    "stack",
    "technologies",
    "technology",
    "version",
];

/// A bare "Version:" is the project's own only this near the top of the file.
const HEAD_LINES: usize = 12;

fn run(facts: &Facts, out: &mut Findings) {
    let repo = facts.repo;
    if facts.files().iter().all(|file| file.doc.claims().versions.is_empty())
        || repo.tree().gap.is_some()
    {
        return;
    }
    let mut all: Vec<Pin> = Vec::new();
    for path in repo.tree().files_below("").filter(|path| is_manifest(path)) {
        let found = pins(path, &repo.text(path).unwrap_or_default());
        // Elsewhere, a broken manifest is usually a test's input.
        let dir = paths::parent(path);
        let is_near = || dir.is_empty() || facts.files().iter().any(|file| file.home() == dir);
        if found.is_empty() && is_near() {
            out.skip_if_broken(path);
        }
        all.extend(found);
    }
    let mut by_name: HashMap<String, Vec<&Pin>> = HashMap::new();
    all.iter().for_each(|pin| by_name.entry(key(&pin.name)).or_default().push(pin));
    for file in facts.files() {
        let (mut agreeing, mut contradicted) = (HashSet::new(), Vec::new());
        for claim in &file.doc.claims().versions {
            let relevant = named(&by_name, claim).unwrap_or_else(|| own(&all, file, claim));
            let Some(pin) = relevant.first() else { continue };
            let mention = (file.doc.line_number(claim.span.start), key(&pin.name));
            if !has_support(repo, &all, &relevant, claim) {
                contradicted.push((mention, claim, relevant));
            } else if !claim.is_minimum {
                agreeing.insert(mention);
            }
        }
        // A line that also gives the true version compares the two.
        for (_, claim, relevant) in contradicted.iter().filter(|(at, ..)| !agreeing.contains(at)) {
            report(repo, file, claim, relevant, out);
        }
    }
}

fn key(name: &str) -> String {
    let letters: String = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    ALIASES
        .iter()
        .find(|(alias, _)| *alias == letters)
        .map_or(letters, |(_, name)| (*name).to_owned())
}

/// The pins that the longest run of words before the number names.
fn named<'a>(
    by_name: &HashMap<String, Vec<&'a Pin>>,
    claim: &VersionClaim,
) -> Option<Vec<&'a Pin>> {
    let words = claim.subject.strip_suffix(&["version".to_owned()]).unwrap_or(&claim.subject);
    let pins = (0..words.len()).find_map(|skip| {
        by_name.get(&key(&words[skip..].concat())).filter(|pins| !pins[0].name.is_empty())
    })?;
    // Many packages are called by a common word: "debug 2", "open 3".
    let is_a_count = claim.parts.len() == 1 && !claim.is_named;
    let is_short_own = claim.parts.len() < 3 && pins.iter().any(|pin| pin.kind == PinKind::Own);
    let is_namesake = pins[0].kind != PinKind::Toolchain
        && [NAMESAKES, COMMON_NOUNS].iter().any(|names| has_word(names, &key(&pins[0].name)));
    Some(if is_a_count || is_short_own || is_namesake { Vec::new() } else { pins.clone() })
}

/// The project's own version, if that is what the claim states.
fn own<'a>(all: &'a [Pin], file: &Source, claim: &VersionClaim) -> Vec<&'a Pin> {
    let words: Vec<&str> = claim.subject.iter().map(String::as_str).collect();
    let line = file.doc.line(claim.span.start).to_lowercase();
    let is_heading_data = file.doc.line_number(claim.span.start) <= HEAD_LINES
        && !line.contains("updated")
        && !line.contains("document");
    let states_it = matches!(words[..], [.., "current" | "project" | "package", "version"])
        || is_heading_data && matches!(words[..], ["version"] | ["-" | ">", "version"]);
    let is_own =
        |pin: &&Pin| pin.kind == PinKind::Own && paths::parent(&pin.manifest) == file.home();
    all.iter().filter(|_| states_it && claim.parts.len() == 3).filter(is_own).collect()
}

/// Whether anything in the repository agrees with the claim.
fn has_support(repo: &Repo, all: &[Pin], relevant: &[&Pin], claim: &VersionClaim) -> bool {
    let (kind, name) = (relevant[0].kind, key(&relevant[0].name));
    let is_older =
        |pin: &&Pin| claim.is_minimum && (pin.floor() < claim.parts || !pin.spec.starts_with('>'));
    // "Checkstyle 3.6" may mean its Maven plugin.
    let is_kin = |pin: &&Pin| {
        if kind == PinKind::Own { pin.kind == kind } else { key(&pin.name).contains(&name) }
    };
    let is_same = |pin: &Pin| {
        !pin.floor().is_empty() && pin.floor().iter().zip(&claim.parts).all(|(a, b)| a == b)
    };
    // CI and containers run on toolchains that no manifest states.
    let is_deployed = || {
        let number = claim.parts.iter().map(u64::to_string).collect::<Vec<_>>().join(".");
        let setups = repo.tree().files_below("").filter(|path| {
            path.starts_with(".github/") && !path.ends_with(".md") || path.contains("Dockerfile")
        });
        setups.filter_map(|path| repo.text(path)).any(|text| {
            text.to_lowercase().lines().any(|line| {
                has_word(line, &number)
                    && (line.contains(&name) || line.trim_start().starts_with("- "))
            })
        })
    };
    relevant.iter().any(|pin| pin.admits(&claim.parts) || is_older(pin))
        || all.iter().filter(is_kin).any(is_same)
        || kind == PinKind::Toolchain && is_deployed()
}

/// Where a version was chosen, the manifest may be what is wrong, and a new number makes nonsense.
fn is_a_decision(file: &Source, claim: &VersionClaim) -> bool {
    const CUES: &[&str] =
        &["because", "can't", "cannot", "keep", "pin", "pinned", "stay", "until", "upgrade", "why"];
    let (doc, at) = (&file.doc, claim.span.start);
    doc.log().is_some_and(|log| log.entry_at(at).is_some())
        || has_any_word(&doc.line(at).to_lowercase(), CUES)
}

/// "Use `slices.Sort` (Go 1.21)" and a heading such as "Go 1.21 features" say when something came.
fn may_date_a_feature(file: &Source, claim: &VersionClaim) -> bool {
    let (doc, at) = (&file.doc, claim.span.start);
    let before = &doc.text()[doc.full_line(at).start..at];
    let is_aside = before.rfind('(') > before.rfind(')');
    let is_title = doc.outline.headings_over(at).any(|heading| heading.span.contains(&at));
    let titles = doc.outline.headings_over(at).map(|heading| heading.title.as_str());
    let mut context = titles.chain([doc.line(at)]);
    (is_aside || is_title) && !context.any(|text| has_any_word(&text.to_lowercase(), SETUP_CUES))
}

fn report(repo: &Repo, file: &Source, claim: &VersionClaim, relevant: &[&Pin], out: &mut Findings) {
    let pin =
        relevant.iter().min_by_key(|pin| pin.manifest.matches('/').count()).unwrap_or(&relevant[0]);
    let agreed = |moment| {
        let then = pins(&pin.manifest, &repo.text_at(moment, &pin.manifest).unwrap_or_default());
        then.iter()
            .any(|old| old.name == pin.name && old.kind == pin.kind && old.admits(&claim.parts))
    };
    let then = [1, said_since(repo, file, &claim.span)]
        .into_iter()
        .find(|moment| *moment > 0 && agreed(*moment));
    let change = then.map(|then| repo.evidence(repo.end_of(then, agreed)));
    let subject =
        if pin.kind == PinKind::Own { "the version".to_owned() } else { quote(&pin.name) };
    let since =
        change.as_ref().map(|change| format!(", changed {}", change.when())).unwrap_or_default();
    let message = format!(
        "{subject} is {} in {}{since}; this says {}",
        quote(&pin.spec),
        quote(&pin.manifest),
        file.doc.slice(&claim.span)
    );
    // Text lags behind a manifest. Far ahead of one, it is about something else of that name.
    let major = pin.floor().first().copied().unwrap_or(0);
    let is_far_ahead =
        pin.kind == PinKind::Dependency && claim.parts[0] > major.saturating_add(major.min(1));
    let is_a_date = pin.kind == PinKind::Toolchain
        && claim.parts < pin.floor()
        && may_date_a_feature(file, claim);
    let is_proved =
        !is_a_date && (change.is_some() || claim.stance == Stance::Asserts && !is_far_ahead);
    let finding = out.add(file, claim.span.clone(), message).proved_by(Some(Evidence {
        path: Some(pin.manifest.clone()),
        ..change.unwrap_or_default()
    }));
    let at_precision = |pin: &Pin| {
        pin.floor().iter().take(claim.parts.len()).map(u64::to_string).collect::<Vec<_>>().join(".")
    };
    let is_plain = |pin: &Pin| !pin.spec.contains(['|', '-']) && !pin.spec.starts_with('<');
    if !is_proved {
        finding.hint();
    } else if !is_a_decision(file, claim)
        && relevant.iter().all(|other| is_plain(other) && at_precision(other) == at_precision(pin))
    {
        finding.replace_with(at_precision(pin));
    }
}
