//! The versions that a Mix project states.

use super::family::Family;
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    pin_files: &[PinFile { names: &["mix.exs"], read: project }],
    aliases: &[("liveview", "phoenixliveview")],
    watched: &["mix.exs"],
    ..Family::EMPTY
};

/// The string that a text opens with.
fn string(text: &str) -> Option<&str> {
    text.trim_start().strip_prefix('"')?.split('"').next()
}

fn project(pins: &mut Pins, text: &str) -> Known<()> {
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let value = |key| line.strip_prefix(key).and_then(string);
        pins.own(None, value("@version").or(value("version:")));
        if let Some(spec) = value("elixir:") {
            pins.add(PinKind::Toolchain, "elixir", spec, ranges::pessimistic);
        }
        for (name, rest) in line.split("{:").skip(1).filter_map(|tuple| tuple.split_once(',')) {
            let is_fetched = ["git:", "github:", "path:"].iter().any(|key| rest.contains(key));
            if let Some(spec) = string(rest).or(is_fetched.then_some("")) {
                pins.add(PinKind::Dependency, name, spec, ranges::pessimistic);
            }
        }
    }
    Ok(())
}
