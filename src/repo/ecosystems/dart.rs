//! The versions that a Dart or Flutter package states.

use super::family::Family;
use super::formats;
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use crate::markdown::frontmatter::load_yaml;
use crate::repo::Known;

pub const FAMILY: Family =
    Family { pin_files: &[PinFile { names: &["pubspec.yaml"], read: pubspec }], ..Family::EMPTY };

fn pubspec(pins: &mut Pins, text: &str) -> Known<()> {
    let yaml = load_yaml(text).map_err(|why| formats::broken(pins.manifest, why))?;
    let release = yaml["version"].as_str().and_then(|version| version.split('+').next());
    pins.own(yaml["name"].as_str(), release);
    for (key, name) in [("sdk", "dart"), ("flutter", "flutter")] {
        if let Some(spec) = yaml["environment"][key].as_str() {
            pins.add(PinKind::Toolchain, name, spec, ranges::npm);
        }
    }
    let sections = ["dependencies", "dev_dependencies"].map(|key| yaml[key].as_hash());
    for (name, spec) in sections.into_iter().flatten().flatten() {
        match (name.as_str(), spec.as_str()) {
            (Some("flutter") | None, _) => {}
            (Some(name), Some(spec)) => {
                pins.add(PinKind::Dependency, name, spec, ranges::npm);
            }
            (Some(name), None) => {
                pins.add(PinKind::Dependency, name, "", ranges::unknown);
            }
        }
    }
    Ok(())
}
