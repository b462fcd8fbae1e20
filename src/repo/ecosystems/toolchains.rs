//! The files by which version managers choose a toolchain.

use super::family::Family;
use super::formats::{self, entries, items, version_of};
use super::pins::{PinFile, PinKind, Pins};
use super::{jvm, ranges};
use crate::base::paths;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    pin_files: &[
        PinFile { names: &[".nvmrc"], read: |pins, text| list(pins, "node", text) },
        PinFile {
            names: &[
                ".node-version",
                ".python-version",
                ".ruby-version",
                ".java-version",
                ".go-version",
                ".bun-version",
            ],
            read: version_file,
        },
        PinFile { names: &[".tool-versions"], read: tool_versions },
        PinFile { names: &["rust-toolchain", "rust-toolchain.toml"], read: rustup },
        PinFile { names: &["mise.toml", ".mise.toml"], read: mise },
        PinFile { names: &["VERSION", "version.txt"], read: own_version },
    ],
    watched: &[".nvmrc", ".*-version*", "*.toml"],
    ..Family::EMPTY
};

fn add(pins: &mut Pins, tool: &str, version: &str) {
    if tool == "java" {
        // Every vendor numbers its JDK alike: `temurin-21.0.2`, `1.8`.
        let number = version.split('-').find(|part| part.starts_with(|c: char| c.is_ascii_digit()));
        let number = number.filter(|_| !version.contains("graalvm")).unwrap_or(version);
        let number = number.strip_prefix("1.").unwrap_or(number);
        pins.add(PinKind::Toolchain, tool, number, ranges::exact).normalize = jvm::modern;
    } else {
        let number =
            version.strip_prefix(tool).map_or(version, |rest| rest.trim_start_matches('-'));
        pins.add(PinKind::Toolchain, tool, number, ranges::exact);
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#'))
}

fn list(pins: &mut Pins, tool: &str, text: &str) -> Known<()> {
    for version in text.lines().flat_map(words) {
        add(pins, tool, version);
    }
    Ok(())
}

fn version_file(pins: &mut Pins, text: &str) -> Known<()> {
    let tool = paths::name(pins.manifest).trim_start_matches('.').trim_end_matches("-version");
    list(pins, tool, text)
}

fn own_version(pins: &mut Pins, text: &str) -> Known<()> {
    pins.own(None, text.lines().next());
    Ok(())
}

fn tool_versions(pins: &mut Pins, text: &str) -> Known<()> {
    for mut words in text.lines().map(words) {
        let Some(tool) = words.next() else { continue };
        for version in words {
            add(pins, tool, version);
        }
    }
    Ok(())
}

/// A channel such as `stable` names no version, so `rust-version` counts instead.
fn rustup(pins: &mut Pins, text: &str) -> Known<()> {
    let toml = if text.contains('=') { Some(formats::toml(pins.manifest, text)?) } else { None };
    let channel = match &toml {
        Some(toml) => toml["toolchain"]["channel"].as_str(),
        None => Some(text.trim()),
    };
    if let Some(release) = channel.filter(|channel| channel.starts_with("1.")) {
        add(pins, "rust", release);
    }
    Ok(())
}

fn mise(pins: &mut Pins, text: &str) -> Known<()> {
    let toml = formats::toml(pins.manifest, text)?;
    for (tool, value) in entries(&toml["tools"]) {
        for version in items(value).chain([value]).filter_map(version_of) {
            add(pins, tool, version);
        }
    }
    Ok(())
}
