//! One text as every kind of manifest.
#![no_main]

use evolving_claude_md::repo::MemoryFiles;
use evolving_claude_md::repo::ecosystems::{pins, runners};

const PINNING: &str = "package.json Cargo.toml pyproject.toml requirements.txt go.mod pom.xml \
    gradle.properties gradle-wrapper.properties pnpm-workspace.yaml .tool-versions mise.toml \
    libs.versions.toml rust-toolchain .java-version .nvmrc composer.json composer.lock Gemfile \
    Gemfile.lock a.csproj global.json pubspec.yaml mix.exs build.gradle.kts VERSION";

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in PINNING.split(' ') {
        for pin in pins(&MemoryFiles::of(&[(name, text)]), name).into_iter().flatten() {
            let _ = pin.admits(&pin.floor());
            let _ = pin.admits(&[1, 2]);
        }
    }
    for runner in runners() {
        for name in runner.manifests {
            let _ = runner.tasks(&MemoryFiles::of(&[(name, text)]), name);
        }
    }
});
