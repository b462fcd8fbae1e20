//! One text as every kind of manifest. Whatever it includes is itself again.
#![no_main]

use evolving_claude_md::document::claims::Runner;
use evolving_claude_md::repo::manifests::{manifest_names, pins, tasks};

const PINNING: &str = "package.json Cargo.toml pyproject.toml go.mod pom.xml gradle.properties \
    pnpm-workspace.yaml .tool-versions mise.toml libs.versions.toml .nvmrc";

libfuzzer_sys::fuzz_target!(|text: &str| {
    for pin in PINNING.split(' ').flat_map(|name| pins(name, text)) {
        let _ = pin.admits(&pin.floor());
    }
    for runner in [Runner::Script, Runner::Make, Runner::Just, Runner::CargoBinary] {
        let _ = tasks(runner, manifest_names(runner)[0], &|_| Some(text.into()));
    }
});
