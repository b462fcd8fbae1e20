//! Go modules.

use super::family::Family;
use super::pins::{PinFile, PinKind, Pins};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    programs: &["go"],
    installers: &["go"],
    pin_files: &[PinFile { names: &["go.mod"], read: module }],
    aliases: &[("golang", "go")],
    watched: &["go.mod"],
    ..Family::EMPTY
};

fn module(pins: &mut Pins, text: &str) -> Known<()> {
    for line in text.lines().filter(|line| !line.contains("// indirect")) {
        let mut words = line.split_whitespace().skip_while(|word| *word == "require");
        match (words.next(), words.next()) {
            (Some("go"), Some(least)) => {
                pins.at_least("go", least);
            }
            (Some(module), Some(version))
                if module.contains('/')
                    && !module.starts_with("//")
                    && version.starts_with('v') =>
            {
                let is_major =
                    |part: &str| part.strip_prefix('v').is_some_and(|n| n.parse::<u8>().is_ok());
                let name = module.rsplit('/').find(|part| !is_major(part)).unwrap_or(module);
                pins.add(PinKind::Dependency, name, version, ranges::exact);
            }
            _ => {}
        }
    }
    Ok(())
}
