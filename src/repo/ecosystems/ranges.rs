//! Whether a range allows a version as people write it, where "22" is every 22.x.y.
//!
//! Each ecosystem's own crate answers for one full version. A range is a union of intervals that
//! end at the versions written in it, so asking at and beside those settles a short version.

use crate::repo::{Known, Unknown};

const NO_VERSION: Unknown = Unknown::Vague("the manifest gives no version number");
/// Above any part that a release has.
const HIGH: u64 = 999_999_999;
/// No real range is longer, and the work grows with the square of the length.
const SPEC_LIMIT: usize = 256;

fn versions_in(spec: &str) -> impl Iterator<Item = Vec<u64>> {
    let numbers = spec.split(|c: char| !c.is_ascii_digit() && c != '.');
    let parts = |number: &str| number.split('.').map_while(|part| part.parse().ok()).collect();
    numbers.map(parts).filter(|parts: &Vec<u64>| !parts.is_empty())
}

pub fn first_version(spec: &str) -> Vec<u64> {
    versions_in(spec).next().unwrap_or_default()
}

fn agree(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).all(|(a, b)| a == b)
}

fn padded(version: &[u64], filler: u64) -> [u64; 3] {
    [0, 1, 2].map(|index| version.get(index).map_or(filler, |part| HIGH.min(*part)))
}

fn overlaps(spec: &str, version: &[u64], allows: impl Fn([u64; 3]) -> bool) -> Known<bool> {
    if spec.len() > SPEC_LIMIT {
        return Err(NO_VERSION);
    }
    // `^19.0.0-rc.1` is 19.0.0 to a reader, and `==4.2` is what "4.2.1" was written from.
    let names_its_floor = spec.starts_with(|c: char| c.is_ascii_digit() || "^~=v".contains(c));
    if names_its_floor && agree(&first_version(spec), version) {
        return Ok(true);
    }
    let mut probes = vec![padded(version, 0), padded(version, HIGH)];
    for bound in versions_in(spec) {
        let [major, minor, patch] = padded(&bound, 0);
        probes.extend([[major, minor, patch], [major, minor, patch + 1], [major, minor + 1, 0]]);
    }
    Ok(probes.into_iter().any(|probe| agree(&probe, version) && allows(probe)))
}

/// One version. `0.0.0` stands in for one that is set at release, or for a commit.
pub fn exact(spec: &str, version: &[u64]) -> Known<bool> {
    let pinned = first_version(spec);
    let is_number = spec.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    if !is_number || spec.contains('$') || pinned.iter().all(|part| *part == 0) {
        return Err(NO_VERSION);
    }
    Ok(agree(&pinned, version))
}

/// `>=` and one version.
pub fn at_least(spec: &str, version: &[u64]) -> Known<bool> {
    Ok(exact(spec.trim_start_matches(">="), version)? || version > &first_version(spec)[..])
}

pub fn npm(spec: &str, version: &[u64]) -> Known<bool> {
    // The crate skips what it cannot read, and would take a commit's digits for a version.
    if spec.contains([':', '/', '#', '@']) {
        return Err(NO_VERSION);
    }
    let range = nodejs_semver::Range::parse(spec).map_err(|_| NO_VERSION)?;
    overlaps(spec, version, |[major, minor, patch]| range.satisfies(&(major, minor, patch).into()))
}

pub fn cargo(spec: &str, version: &[u64]) -> Known<bool> {
    let range = semver::VersionReq::parse(spec).map_err(|_| NO_VERSION)?;
    overlaps(spec, version, |[major, minor, patch]| {
        range.matches(&semver::Version::new(major, minor, patch))
    })
}

pub fn pep440(spec: &str, version: &[u64]) -> Known<bool> {
    let range: pep440_rs::VersionSpecifiers = spec.parse().map_err(|_| NO_VERSION)?;
    overlaps(spec, version, |parts| range.contains(&pep440_rs::Version::new(parts)))
}

/// Bundler's and Mix's, whose `~> 1.2` is Python's `~=1.2`.
pub fn pessimistic(spec: &str, version: &[u64]) -> Known<bool> {
    let translate = |bound: &str| match bound.trim().strip_prefix("~>") {
        Some(least) if least.contains('.') => format!("~={}", least.trim()),
        Some(major) => format!("~={}.0", major.trim()),
        None if bound.contains(['<', '>', '!']) => bound.trim().to_owned(),
        None => format!("=={}", bound.trim_matches(['=', ' '])),
    };
    for choice in spec.replace(" and ", ",").split(" or ") {
        if pep440(&choice.split(',').map(translate).collect::<Vec<_>>().join(","), version)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For a source that has no version: a repository, a directory, a catalog that is not there.
pub fn unknown(_: &str, _: &[u64]) -> Known<bool> {
    Err(NO_VERSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    type Range = fn(&str, &[u64]) -> Known<bool>;

    #[test]
    fn a_short_version_is_an_interval() {
        let cases: [(Range, &str, &str, &str); 16] = [
            (npm, "^20.19.0 || >=22.12.0", "20 20.19 22 22.12 24.1.0", "18 20.18 21 22.11"),
            (npm, ">=18.2 <18.5", "18 18.4", "18.1 18.5 19"),
            (npm, "<19", "18", "19"),
            (npm, ">18.2.0 <18.3.0", "18 18.2", "18.2.0"),
            (npm, "16 - 18", "16 17 18.9", "15 19"),
            (npm, "~5.8.3", "5 5.8 5.8.9", "5.9 5.8.2"),
            (npm, "19.0.0-rc.1", "19 19.0.0", "18 19.1"),
            (npm, "*", "1 22", ""),
            (cargo, "^0.12.3", "0.12 0.12.9", "0.13 1"),
            (cargo, ">=1.2, <1.5", "1 1.4", "1.1 1.5"),
            (pep440, "~=0.115", "0.115 0.120", "0.114 1"),
            (pep440, "!=5.3.0", "5.3 5.4", "5.3.0"),
            (pep440, ">=3.10,!=3.11.*,<3.13", "3 3.10 3.12", "3.9 3.11 3.13"),
            (pep440, "", "1", ""),
            (exact, "v3.2", "3 3.2 3.2.1", "3.20 2"),
            (at_least, ">=1.22.3", "1 1.22 1.23 2", "1.21 1.22.2"),
        ];
        for (range, spec, allowed, refused) in cases {
            for (versions, expected) in [(allowed, true), (refused, false)] {
                for version in versions_in(versions) {
                    assert_eq!(range(spec, &version), Ok(expected), "{spec} {version:?}");
                }
            }
        }
    }

    #[test]
    fn what_is_no_version_is_unknown() {
        for spec in ["github:a/b#a81f2c9", "a/b#1", "latest", "npm:b@^2", "catalog:", "next"] {
            assert!(npm(spec, &[3]).is_err(), "{spec}");
        }
        for spec in ["0.0.0", "v0.0.0-2024-ab", "lts/*", "stable", "${v}", "[1,2)", "1.${x}", ""] {
            assert!(exact(spec, &[3]).is_err(), "{spec}");
        }
        assert!(pep440("@ https://example.com/1.zip", &[3]).is_err());
        assert_eq!(npm("^1", &[u64::MAX]), Ok(false));
    }
}
