//! The versions that Bundler's files state.

use super::family::Family;
use super::formats::quoted;
use super::pins::{PinFile, PinKind, Pins, Sharing};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    pin_files: &[
        PinFile { names: &["Gemfile", "*.gemspec"], read: manifest },
        PinFile { names: &["Gemfile.lock"], read: lockfile },
    ],
    aliases: &[("rubyonrails", "rails")],
    watched: &["Gemfile"],
    ..Family::EMPTY
};

fn manifest(pins: &mut Pins, text: &str) -> Known<()> {
    let is_bound = |text: &&str| text.starts_with(|c: char| "~><=!0123456789".contains(c));
    for line in text.lines() {
        let line = line.split('#').next().unwrap_or(line).trim();
        let call = line.split([' ', '(']).next().unwrap_or(line);
        // What follows a colon is an option: a branch, a tag, a path.
        let mut strings = quoted(line.split(':').next().unwrap_or(line));
        if call == "ruby" || call.ends_with(".required_ruby_version") {
            let spec = strings.take_while(is_bound).collect::<Vec<_>>().join(", ");
            if !spec.is_empty() {
                pins.add(PinKind::Toolchain, "ruby", &spec, ranges::pessimistic);
            }
        } else if (call == "gem" || call.ends_with("_dependency"))
            && let Some(name) = strings.next()
        {
            let spec = strings.take_while(is_bound).collect::<Vec<_>>().join(", ");
            let pin = pins.add(PinKind::Dependency, name, &spec, ranges::pessimistic);
            if spec.is_empty() {
                pin.sharing = Sharing::Takes;
            }
        }
    }
    Ok(())
}

/// Only the gems that the project asks for. Those that they bring have names such as `date`.
fn lockfile(pins: &mut Pins, text: &str) -> Known<()> {
    let wanted = text.lines().skip_while(|line| *line != "DEPENDENCIES").skip(1);
    let wanted: Vec<&str> = wanted
        .map_while(|line| line.split_whitespace().next())
        .map(|name| name.trim_end_matches('!'))
        .collect();
    for line in text.lines().filter_map(|line| line.strip_prefix("    ")) {
        if let Some((name, version)) = line.split_once(" (")
            && wanted.contains(&name)
        {
            let version = version.trim_end_matches(')');
            pins.add(PinKind::Locked, name, version, ranges::exact).sharing = Sharing::Offers;
        }
    }
    Ok(())
}
