//! Maven, Gradle and the JDK.

use roxmltree::Node;

use super::family::Family;
use super::formats::{self, entries};
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    programs: &["mvn", "gradle"],
    pin_files: &[
        PinFile { names: &["pom.xml"], read: pom },
        PinFile { names: &["gradle.properties"], read: gradle_properties },
        PinFile { names: &["gradle-wrapper.properties"], read: gradle_wrapper },
        PinFile { names: &["*.versions.toml"], read: gradle_catalog },
        PinFile { names: &["build.gradle", "build.gradle.kts"], read: gradle_script },
    ],
    aliases: &[("jdk", "java"), ("openjdk", "java")],
    watched: &["pom.xml", "*.gradle*", "gradle*.properties", "*.toml"],
    ..Family::EMPTY
};

/// Java 1.8 is Java 8.
pub fn modern(version: &[u64]) -> &[u64] {
    match version {
        [1, _, ..] => &version[1..],
        _ => version,
    }
}

fn child<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children().find(|child| child.tag_name().name() == name)?.text()
}

fn pom(pins: &mut Pins, text: &str) -> Known<()> {
    let xml =
        roxmltree::Document::parse(text).map_err(|why| formats::broken(pins.manifest, why))?;
    let properties =
        xml.root_element().children().find(|node| node.tag_name().name() == "properties");
    let resolve = |value: &str| {
        let name = value.trim().strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        name.and_then(|name| child(properties?, name)).unwrap_or(value).to_owned()
    };
    for node in properties.iter().flat_map(|all| all.children()) {
        if let Some(value) = node.text() {
            property(pins, node.tag_name().name(), &resolve(value));
        }
    }
    for node in xml.descendants() {
        if let (Some(artifact), Some(version)) = (child(node, "artifactId"), child(node, "version"))
        {
            let kind = if node == xml.root_element() { PinKind::Own } else { PinKind::Dependency };
            let name = artifact.trim_end_matches("-starter-parent").trim_end_matches("-bom");
            pins.add(kind, name, &resolve(version), ranges::exact);
        }
    }
    Ok(())
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', '!']));
    lines.filter_map(|line| line.split_once('=')).map(|(key, value)| (key.trim(), value.trim()))
}

fn gradle_properties(pins: &mut Pins, text: &str) -> Known<()> {
    for (key, value) in pairs(text) {
        property(pins, key, value);
    }
    Ok(())
}

/// `jacoco.version`, `minecraft_version` or `kotlinVersion`.
fn property(pins: &mut Pins, key: &str, value: &str) {
    let key = key.to_lowercase();
    match key.strip_suffix("version").map(|name| name.trim_end_matches(['.', '_', '-'])) {
        Some("") => pins.own(None, Some(value)),
        Some(name) => dependency(pins, name, value),
        None if key == "maven.compiler.release" || key == "maven.compiler.source" => {
            dependency(pins, "java", value)
        }
        None => {}
    }
}

fn dependency(pins: &mut Pins, name: &str, version: &str) {
    match name {
        // Any later JDK compiles for this release.
        "java" | "jdk" => {
            let version = version.trim();
            pins.at_least("java", version.strip_prefix("1.").unwrap_or(version)).normalize = modern;
        }
        // Only the wrapper sets Gradle's version. This is the Android plugin's, by convention.
        "gradle" => {}
        _ => {
            pins.add(PinKind::Dependency, name, version, ranges::exact);
        }
    }
}

/// Only what a script states in so many words: its version, the JDK, plugins and coordinates.
fn gradle_script(pins: &mut Pins, text: &str) -> Known<()> {
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])) {
        let strings: Vec<&str> = formats::quoted(line).collect();
        if line.starts_with("version ") {
            pins.own(None, strings.first().copied());
        }
        for mark in ["JavaLanguageVersion.of(", "jvmToolchain(", "JavaVersion.VERSION_"] {
            if let Some((_, rest)) = line.split_once(mark) {
                let number = rest.split(|c: char| !c.is_ascii_digit() && c != '_').next();
                dependency(pins, "java", &number.unwrap_or("").replace('_', "."));
            }
        }
        match strings[..] {
            [plugin, version] if line.contains(" version ") => {
                if line.contains("kotlin(") || plugin.starts_with("org.jetbrains.kotlin.") {
                    dependency(pins, "kotlin", version);
                } else if plugin == "org.springframework.boot" {
                    dependency(pins, "spring-boot", version);
                }
            }
            [coordinates] => {
                if let [group, artifact, version] = coordinates.split(':').collect::<Vec<_>>()[..]
                    && !group.is_empty()
                    && !coordinates.contains(['/', ' '])
                {
                    dependency(pins, artifact.trim_end_matches("-bom"), version);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn gradle_wrapper(pins: &mut Pins, text: &str) -> Known<()> {
    for (_, url) in pairs(text).filter(|(key, _)| *key == "distributionUrl") {
        let release = url.rsplit_once("gradle-").and_then(|(_, rest)| rest.rsplit_once('-'));
        let version = release.map_or("", |(version, _flavour)| version);
        pins.add(PinKind::Toolchain, "gradle", version, ranges::exact);
    }
    Ok(())
}

fn gradle_catalog(pins: &mut Pins, text: &str) -> Known<()> {
    let toml = formats::toml(pins.manifest, text)?;
    for (name, version) in entries(&toml["versions"]) {
        dependency(pins, name, version.as_str().unwrap_or(""));
    }
    Ok(())
}
