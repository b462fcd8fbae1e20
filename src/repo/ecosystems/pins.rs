//! The versions that a manifest states: its own, its dependencies' and its toolchain's.

use super::{formats, ranges};
use crate::base::paths;
use crate::repo::{Files, Known};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinKind {
    Own,
    Dependency,
    /// What a lockfile has settled on, for the project or for one of its dependencies.
    Locked,
    Toolchain,
}

/// A workspace may keep a version in a catalog, for its members to refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    None,
    Offers,
    Takes,
}

/// Whether a spec allows some version that begins with these numbers.
pub type Range = fn(&str, &[u64]) -> Known<bool>;

#[derive(Clone, Debug)]
pub struct Pin {
    pub kind: PinKind,
    pub name: String,
    /// As written, but with `^` or `>=` where the manifest's bare versions mean that.
    pub spec: String,
    pub manifest: String,
    pub sharing: Sharing,
    range: Range,
    /// Rewrites a version that has two spellings, such as Java's 1.8 and 8.
    pub normalize: fn(&[u64]) -> &[u64],
}

impl Pin {
    /// The first version in the spec.
    pub fn floor(&self) -> Vec<u64> {
        ranges::first_version(&self.spec)
    }

    /// Whether a version, at the precision given, can be the one in use.
    pub fn admits(&self, version: &[u64]) -> Known<bool> {
        (self.range)(&self.spec, (self.normalize)(version))
    }
}

/// A kind of file that states versions.
pub struct PinFile {
    /// How its path ends. One `*` may stand for part of the file's name.
    pub names: &'static [&'static str],
    pub read: fn(&mut Pins, &str) -> Known<()>,
}

impl PinFile {
    pub fn matches(&self, path: &str) -> bool {
        // Every path is tried against every pattern, and nearly all differ in their last byte.
        let may_match = |pattern: &&&str| pattern.bytes().next_back() == path.bytes().next_back();
        self.names.iter().filter(may_match).any(|pattern| match pattern.split_once('*') {
            None => paths::ends_with(path, pattern),
            Some((start, end)) => {
                let dir = paths::parent(start);
                path.ends_with(end)
                    && paths::name(path).starts_with(paths::name(start))
                    && (dir.is_empty() || paths::ends_with(paths::parent(path), dir))
            }
        })
    }

    pub fn pins(&self, files: &dyn Files, path: &str) -> Known<Vec<Pin>> {
        let mut pins = Pins { manifest: path, found: Vec::new() };
        if let Some(text) = formats::text(files, path)? {
            (self.read)(&mut pins, &text)?;
        }
        Ok(pins.found)
    }
}

/// Collects the pins of one manifest.
pub struct Pins<'a> {
    pub manifest: &'a str,
    found: Vec<Pin>,
}

impl Pins<'_> {
    pub fn add(&mut self, kind: PinKind, name: &str, spec: &str, range: Range) -> &mut Pin {
        let index = self.found.len();
        self.found.push(Pin {
            kind,
            name: name.to_owned(),
            spec: spec.trim().to_owned(),
            manifest: self.manifest.to_owned(),
            sharing: Sharing::None,
            range,
            normalize: |version| version,
        });
        &mut self.found[index]
    }

    pub fn own(&mut self, name: Option<&str>, version: Option<&str>) {
        if let Some(version) = version {
            self.add(PinKind::Own, name.unwrap_or(""), version, ranges::exact);
        }
    }

    /// A toolchain that works from this version on.
    pub fn at_least(&mut self, name: &str, version: &str) -> &mut Pin {
        self.add(PinKind::Toolchain, name, &format!(">={}", version.trim()), ranges::at_least)
    }
}
