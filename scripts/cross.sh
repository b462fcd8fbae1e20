# shellcheck shell=sh
# What the scripts that build for another system share. All that they fetch or build is in $cross.
cross=$PWD/target/cross
mkdir -p "$cross"

fail() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# need PROGRAM DEBIAN-PACKAGE
need() {
  command -v "$1" >/dev/null || fail "$1 is missing. On Debian or Ubuntu: apt-get install $2"
}

# from_conda DIRECTORY PACKAGE...
from_conda() {
  directory=$cross/$1
  shift
  [ -e "$directory/.complete" ] && return
  command -v micromamba >/dev/null || fail "micromamba is missing, and is needed to fetch $*"
  micromamba create --quiet --yes --override-channels --channel conda-forge \
    --prefix "$directory" "$@" || fail "conda-forge did not supply $*"
  touch "$directory/.complete"
}

# Whether this Rust has the target's standard library, or rustup can add it.
has_library() {
  [ -d "$(rustc --print target-libdir --target "$1")" ] && return
  command -v rustup >/dev/null && rustup target add "$1"
}

# A standard library fits one compiler only, so conda-forge's comes with its own.
use_library() {
  has_library "$1" && return
  from_conda "rust-$1" rust "rust-std-$1"
  PATH=$cross/rust-$1/bin:$PATH
}

# cross_cargo COMMAND TARGET ARGUMENT...
# Optimising a dependency costs more than it saves in one run, except for those that every start uses.
cross_cargo() {
  subcommand=$1 triple=$2
  shift 2
  for crate in regex-automata regex-syntax aho-corasick memchr; do
    set -- --config "profile.dev.package.$crate.opt-level=1" "$@"
  done
  cargo "$subcommand" --locked --target "$triple" --target-dir "$cross" \
    --config 'profile.dev.package."*".opt-level=0' "$@"
}
