//! The versions that Composer's files state.

use super::family::Family;
use super::formats::{self, entries};
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    pin_files: &[
        PinFile { names: &["composer.json"], read: manifest },
        PinFile { names: &["composer.lock"], read: lockfile },
    ],
    aliases: &[
        ("laravelframework", "laravel"),
        ("symfonyframeworkbundle", "symfony"),
        ("phpunitphpunit", "phpunit"),
        ("phpstanphpstan", "phpstan"),
        ("pestphppest", "pest"),
        ("livewirelivewire", "livewire"),
        ("filamentfilament", "filament"),
        ("twigtwig", "twig"),
    ],
    watched: &["composer.json"],
    ..Family::EMPTY
};

fn manifest(pins: &mut Pins, text: &str) -> Known<()> {
    let json = formats::json(pins.manifest, text)?;
    pins.own(json["name"].as_str(), json["version"].as_str());
    for (name, spec) in entries(&json["require"]).chain(entries(&json["require-dev"])) {
        let kind = if name == "php" { PinKind::Toolchain } else { PinKind::Dependency };
        pins.add(kind, name, spec.as_str().unwrap_or(""), range);
    }
    Ok(())
}

/// Composer writes a package's version on the line after its name, which spares a long parse.
fn lockfile(pins: &mut Pins, text: &str) -> Known<()> {
    fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
        Some(line.trim_start().strip_prefix(key)?.trim_matches([' ', '"', ',']))
    }
    for at in memchr::memmem::find_iter(text.as_bytes(), "\"name\":") {
        let mut lines = text[at..].lines();
        if let Some(name) = lines.next().and_then(|line| value(line, "\"name\":"))
            && name.contains('/')
            && let Some(version) = lines.next().and_then(|line| value(line, "\"version\":"))
        {
            pins.add(PinKind::Locked, name, version, ranges::exact);
        }
    }
    Ok(())
}

/// As npm's, but `~1.2` allows 1.9.
fn range(spec: &str, version: &[u64]) -> Known<bool> {
    for part in spec.split('|').map(str::trim).filter(|part| !part.is_empty()) {
        let allows = match part.strip_prefix('~') {
            Some(least) => ranges::pessimistic(&format!("~> {least}"), version)?,
            None => ranges::npm(&part.replace(',', " "), version)?,
        };
        if allows {
            return Ok(true);
        }
    }
    Ok(false)
}
