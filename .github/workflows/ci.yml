name: CI

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: "0"

jobs:
  test:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux, runner: ubuntu-24.04 }
          - { name: macos, runner: macos-15 }
          - { name: windows, runner: windows-2025 }
          - { name: oldest-rust, runner: ubuntu-24.04 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install Rust
        id: rust
        env:
          JOB: ${{ matrix.name }}
        run: |
          toolchain=stable
          if [ "$JOB" = oldest-rust ]; then
            toolchain=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          fi
          rustup toolchain install "$toolchain" --profile minimal --component clippy,rustfmt --no-self-update
          rustup default "$toolchain"
          echo "version=$(rustc --version | cut -d ' ' -f 2)" >>"$GITHUB_OUTPUT"
      - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.name }}-${{ steps.rust.outputs.version }}-${{ hashFiles('Cargo.lock', 'Cargo.toml', 'scripts/fetch-clients', 'scripts/lint-tools') }}
          restore-keys: ${{ matrix.name }}-${{ steps.rust.outputs.version }}-

      - name: Lint, and run every test
        if: matrix.name == 'linux'
        run: |
          # The end-to-end tests isolate Claude Code and Codex in user namespaces.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
          cargo test --locked --test client -- --ignored powershell
      - name: Run the unit and integration tests
        if: matrix.name != 'linux'
        run: cargo test --locked --lib --test rules --test it
      - name: Stage the plugin, and start a hook as Claude Code and Codex do
        if: matrix.name == 'windows'
        run: |
          scripts/dist target/debug dist
          node -e 'require("child_process").execFileSync(process.cwd() + "/dist/scripts/hook", ["lint", "--version"], {stdio: "inherit"})' | grep .
          pwsh -NoProfile -Command '& "dist/scripts/hook.exe" lint --version' | grep .
          sh dist/scripts/hook audit --session-start --version | grep -v systemMessage
