//! Python: pip, uv and Poetry.

use super::family::Family;
use super::formats::{self, entries, items, version_of};
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    programs: &["pytest", "uv", "poetry"],
    interpreters: &["python", "python3"],
    installers: &["pip", "pip3", "pipx", "uv", "poetry"],
    wrappers: &[&["uv", "run"], &["poetry", "run"], &["pipenv", "run"], &["pdm", "run"]],
    pin_files: &[
        PinFile { names: &["pyproject.toml"], read: pyproject },
        PinFile { names: &["requirements*.txt", "requirements/*.txt"], read: requirements },
    ],
    watched: &["*.toml", "requirements*.txt"],
    ..Family::EMPTY
};

fn pyproject(pins: &mut Pins, text: &str) -> Known<()> {
    let toml = formats::toml(pins.manifest, text)?;
    let (project, poetry) = (&toml["project"], &toml["tool"]["poetry"]);
    for table in [project, poetry] {
        pins.own(table["name"].as_str(), table["version"].as_str());
    }
    if let Some(spec) = project["requires-python"].as_str() {
        pins.add(PinKind::Toolchain, "python", spec, ranges::pep440);
    }
    let groups =
        entries(&project["optional-dependencies"]).chain(entries(&toml["dependency-groups"]));
    let lists = groups.map(|(_, list)| list).chain([&project["dependencies"]]);
    for line in lists.flat_map(items).filter_map(|item| item.as_str()) {
        requirement(pins, line);
    }
    let groups = entries(&poetry["group"]).map(|(_, group)| group).chain([poetry]);
    for (name, value) in groups.flat_map(|group| entries(&group["dependencies"])) {
        let kind = if name == "python" { PinKind::Toolchain } else { PinKind::Dependency };
        match version_of(value) {
            Some(spec) => pins.add(kind, name, spec, poetry_range),
            None => pins.add(kind, name, "", ranges::unknown),
        };
    }
    Ok(())
}

fn requirements(pins: &mut Pins, text: &str) -> Known<()> {
    for line in text.lines() {
        let end = [" #", " --", "\\"].iter().filter_map(|mark| line.find(mark)).min();
        requirement(pins, &line[..end.unwrap_or(line.len())]);
    }
    Ok(())
}

/// `name[extra] (>=1, <2); marker`
fn requirement(pins: &mut Pins, line: &str) {
    let line = line.split_once(';').map_or(line, |(line, _marker)| line).trim();
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let (name, rest) = line.split_at(line.find(|c| !is_in_name(c)).unwrap_or(line.len()));
    if name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        let spec = rest.split_once(']').map_or(rest, |(_extras, spec)| spec);
        pins.add(PinKind::Dependency, name, spec.trim_matches([' ', '(', ')']), ranges::pep440);
    }
}

/// Poetry has cargo's `^` and `~`, npm's `||`, and bare versions that are exact.
fn poetry_range(spec: &str, version: &[u64]) -> Known<bool> {
    for part in spec.split('|').map(str::trim).filter(|part| !part.is_empty()) {
        let range = match part.as_bytes() {
            [b'~', b'=', ..] => ranges::pep440,
            [b'^' | b'~' | b'*', ..] => ranges::cargo,
            [b'0'..=b'9', ..] => ranges::exact,
            _ => ranges::pep440,
        };
        if range(part, version)? {
            return Ok(true);
        }
    }
    Ok(false)
}
