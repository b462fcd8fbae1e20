//! Programs that are known by name, though none of their manifests is read.

use super::family::Family;

pub const FAMILY: Family = Family {
    programs: &[
        "bundle",
        "rspec",
        "docker",
        "dotnet",
        "gradlew",
        "mix",
        "playwright",
        "rails",
        "rake",
        "bin/rails",
        "bin/rake",
    ],
    interpreters: &["ruby", "perl"],
    installers: &[
        "bundle", "gem", "composer", "brew", "apt", "apt-get", "dotnet", "docker", "podman", "mise",
    ],
    wrappers: &[&["bundle", "exec"]],
    ..Family::EMPTY
};
