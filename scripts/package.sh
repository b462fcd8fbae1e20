# shellcheck shell=sh
# What scripts/wheel and scripts/npm share. Both take BUILT_DIR OUT_DIR [PLATFORM].
built=${1:?name the directory of the executables}
out=${2:?name the directory for the package}
root=$(dirname "$0")/..
# shellcheck source=scripts/platform.sh
. "$root/scripts/platform.sh"
platform=${3:-$platform}
case $platform in
  windows-*) exe=.exe ;;
  *) exe= ;;
esac

# One of the crate's fields.
field() {
  sed -n "s/^$1 = \"\(.*\)\"\$/\1/p" "$root/Cargo.toml" | head -n 1
}

# The hooks go with the command, which names them in the output of `evolve-md hooks`.
copy_executables() {
  mkdir -p "$1"
  for name in '' -audit -capture -lint -record-loads; do
    program=evolve-md$name$exe
    [ -f "$built/$program" ] || fail "there is no $program in $built; run \`make build\` first"
    cp "$built/$program" "$1/$program"
    chmod 755 "$1/$program"
  done
}

fail() {
  echo "error: $1" >&2
  exit 2
}

mkdir -p "$out"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
