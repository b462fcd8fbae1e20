//! The versions that .NET's project files state.

use super::family::Family;
use super::formats;
use super::pins::{PinFile, PinKind, Pins, Sharing};
use super::ranges;
use crate::repo::Known;

pub const FAMILY: Family = Family {
    pin_files: &[PinFile { names: &["*.csproj", "*.fsproj", "Directory.*.props"], read: project }],
    aliases: &[("dotnet", "net")],
    ..Family::EMPTY
};

fn project(pins: &mut Pins, text: &str) -> Known<()> {
    let xml =
        roxmltree::Document::parse(text).map_err(|why| formats::broken(pins.manifest, why))?;
    for node in xml.descendants() {
        let content = node.text().unwrap_or("");
        match node.tag_name().name() {
            "TargetFramework" | "TargetFrameworks" => frameworks(pins, content),
            "Version" if node.parent().is_some_and(|it| it.has_tag_name("PropertyGroup")) => {
                pins.own(None, Some(content));
            }
            tag @ ("PackageReference" | "PackageVersion") => {
                let Some(name) = node.attribute("Include") else { continue };
                let version = node.attribute("Version").unwrap_or("");
                let pin = pins.add(PinKind::Dependency, name, version, ranges::exact);
                if tag == "PackageVersion" {
                    pin.sharing = Sharing::Offers;
                } else if version.is_empty() {
                    pin.sharing = Sharing::Takes;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// `net8.0;net9.0-windows`. `net48` is the older .NET Framework, and has no dot to read it by.
fn frameworks(pins: &mut Pins, list: &str) {
    for target in list.split(';').map(str::trim).filter(|it| !it.starts_with("netstandard")) {
        let number = target.trim_start_matches("net").split('-').next().unwrap_or("");
        let range = if number.contains('.') { ranges::exact } else { ranges::unknown };
        pins.add(PinKind::Toolchain, ".NET", number, range);
    }
}
