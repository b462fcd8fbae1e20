//! The versions that a Dart or Flutter package states.

use super::family::Family;
use super::formats::{self, entries};
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family =
    Family { pin_files: &[PinFile { names: &["pubspec.yaml"], read: pubspec }], ..Family::EMPTY };

fn pubspec(pins: &mut Pins, text: &str) -> Known<()> {
    let yaml = formats::yaml(pins.manifest, text)?;
    let release = yaml["version"].as_str().and_then(|version| version.split('+').next());
    pins.own(yaml["name"].as_str(), release);
    for (key, name) in [("sdk", "dart"), ("flutter", "flutter")] {
        if let Some(spec) = yaml["environment"][key].as_str() {
            pins.add(PinKind::Toolchain, name, spec, ranges::npm);
        }
    }
    for (name, spec) in entries(&yaml["dependencies"]).chain(entries(&yaml["dev_dependencies"])) {
        if name != "flutter" {
            let range = if spec.is_string() { ranges::npm } else { ranges::unknown };
            pins.add(PinKind::Dependency, name, spec.as_str().unwrap_or_default(), range);
        }
    }
    Ok(())
}
