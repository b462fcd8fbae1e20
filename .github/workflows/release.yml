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
    env:
      # The oldest macOS that the wheels' names promise.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo test --locked --lib --test rules --test it
      - run: make archive
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: archive-${{ matrix.platform }}
          path: target/evolving-claude-md-${{ matrix.platform }}.tar.gz
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: archives
          pattern: archive-*
          merge-multiple: true
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq python3-wheel
      - run: scripts/assemble-release archives plugin
      - name: Pack each platform's executables for PyPI and npm
        run: |
          for built in plugin/libexec/*; do
            PYTHON=/usr/bin/python3 scripts/wheel "$built" packages "${built##*/}"
            scripts/npm "$built" packages "${built##*/}"
          done
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$(plugin/bin/evolve-md --version)" = "evolve-md ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: packages
          path: packages
          if-no-files-found: error

  pypi:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: packages
      - run: pipx run uv==0.13.15 publish --trusted-publishing always ./*.whl

  npm:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      id-token: write
    steps:
      # Trusted publishing needs npm 11.5.1 or later, which this Node.js has.
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: packages
      - name: Publish the platforms' packages, and then the one that depends on them
        run: |
          for package in ./evolve-md-[a-z]*.tgz ./evolve-md-[0-9]*.tgz; do
            # A run that failed halfway can be run again.
            id=$(tar -xzOf "$package" package/package.json | jq -r '.name + "@" + .version')
            [ -n "$(npm view "$id" version 2>/dev/null)" ] || npm publish "$package"
          done

  github:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: archives
          pattern: archive-*
          merge-multiple: true
      - run: scripts/assemble-release archives plugin
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes archives/*
      - name: Replace the release branch, which keeps no history of executables
        run: |
          export GIT_DIR=$PWD/.git GIT_INDEX_FILE=$RUNNER_TEMP/index
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git -C plugin --work-tree=. add --all --force
          commit=$(git commit-tree -m "Release $GITHUB_REF_NAME" "$(git write-tree)")
          git push --force origin "$commit:refs/heads/release"
