name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-aarch64, runner: macos-15 }
          - { platform: windows-x86_64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --locked --lib --test it
      - run: make archive
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/evolving-claude-md-${{ matrix.platform }}.tar.gz
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: scripts/assemble-release archives plugin
      - name: The tag names this version
        run: test "$(plugin/bin/evolve-md --version)" = "evolve-md ${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes archives/*
      - name: Replace the release branch, which keeps no history of executables
        run: |
          export GIT_DIR=$PWD/.git GIT_INDEX_FILE=$RUNNER_TEMP/index
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git -C plugin --work-tree=. add --all --force
          commit=$(git commit-tree -m "Release $GITHUB_REF_NAME" "$(git write-tree)")
          git push --force origin "$commit:refs/heads/release"
