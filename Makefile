CLAUDE ?= claude
HOST := $(shell rustc -vV | sed -n 's/^host: //p')
BUILT := target/$(HOST)/release
LINT_TOOLS := target/lint/node_modules/.bin
PAGE_SCRIPT := $(wildcard src/output/html/atlas/script/*.js)

# Linked statically, the executables start sooner and run on any Linux or Windows.
ifeq ($(findstring apple,$(HOST)),)
STATIC := -C target-feature=+crt-static
endif
# Smaller hooks: packed relocations, and no tables for unwinding, since a panic aborts.
ifneq ($(findstring linux-gnu,$(HOST)),)
STATIC += -C link-arg=-Wl,-z,pack-relative-relocs -C force-unwind-tables=no
endif

.PHONY: test-windows test-arm64 check-macos
.PHONY: build test lint dist archive wheel npm install bench fuzz generated

build:
	RUSTFLAGS="$(RUSTFLAGS) $(STATIC)" cargo build --release --locked --target $(HOST)

test:
	scripts/fetch-clients
	cargo test --locked

# Other systems, from Linux. Each names the packages that it lacks.
test-windows test-arm64 check-macos:
	scripts/$@

# rustfmt cannot see the modules that the registry of checks declares.
lint:
	cargo fmt --check -- src/check/rules/*.rs
	rustfmt --check --edition 2024 fuzz/targets/*.rs packaging/windows/*.rs
	clippy-driver --edition 2024 -D warnings --emit metadata --out-dir target/lint packaging/windows/launcher.rs
	cargo check --locked
	cargo clippy --locked --all-targets -- -D warnings
	shellcheck -x .ci/run bin/* scripts/* tests/wine/*.sh
	scripts/lint-tools
	$(LINT_TOOLS)/tsc --allowJs --checkJs --noEmit --strict --noUncheckedIndexedAccess --target es2023 --module es2022 --moduleDetection force $(PAGE_SCRIPT)
	$(LINT_TOOLS)/tsc --allowJs --checkJs --noEmit --strict --target es2023 --module nodenext --typeRoots target/lint/node_modules/@types --types node --skipLibCheck packaging/npm/*.mjs
	$(LINT_TOOLS)/oxlint --deny-warnings $(PAGE_SCRIPT) packaging/npm

dist: build
	scripts/dist $(BUILT) dist

archive: dist
	. scripts/platform.sh && scripts/dist $(BUILT) target/evolving-claude-md && \
		tar -C target -czf "target/evolving-claude-md-$$platform.tar.gz" evolving-claude-md

# Both pack what is in $(BUILT), and compile nothing.
wheel npm:
	scripts/$@ $(BUILT) target/packages

install: dist
	$(CLAUDE) plugin marketplace add "$(CURDIR)/dist"
	$(CLAUDE) plugin install evolving-claude-md@evolve-md

bench: dist
	scripts/bench dist $(CORPUS)

FUZZ_SECONDS ?= 600
fuzz:
	for target in $(basename $(notdir $(wildcard fuzz/targets/*.rs))); do \
		mkdir -p fuzz/corpus/$$target && cp docs/*.md Makefile Cargo.toml fuzz/corpus/$$target && \
		cargo fuzz run --sanitizer none $$target -- -max_total_time=$(FUZZ_SECONDS) -timeout=5 -max_len=8192 || exit; \
	done

# The files that are printed from the source. A test fails when one is out of date.
generated:
	cargo run -q -- hooks --plugin >hooks/hooks.json
	cargo run -q -- hooks --codex >hooks/codex.json
	cargo run -q -- schema >config.schema.json
