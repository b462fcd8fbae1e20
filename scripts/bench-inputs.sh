# shellcheck shell=bash
# The generated projects that scripts/bench measures.

commit() {
  git add -A
  git -c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -qm change --allow-empty
}

# Usage: project NAME INPUT SIZE. Leaves the shell in a new repository under $work.
project() {
  mkdir "${work:?}/$1" && cd "$work/$1" && git init -q || return
  "$2" "$3"
  commit
  # A result is cached only once its files' timestamps have settled.
  sleep 0.1
}

with_entries() {
  printf '# Project\n\n### Decisions & Learnings (Recent — last 14 days)\n\n' >CLAUDE.md
  awk -v n="$1" 'BEGIN { for (i = n; i > 0; i--) { day = int((i - 1) * 336 / n)
    printf "- 2025-%02d-%02d — **topic%d** — Queue %d is drained before a deploy starts. Why: its workers hold locks for minutes.\n", day / 28 + 1, day % 28 + 1, i % 40, i } }' >>CLAUDE.md
}

# SIZE kilobytes.
with_prose() {
  mkdir src && echo 'fn handle_request() {}' >src/main.rs
  awk -v n="$1" 'BEGIN { for (i = 0; i < n * 7; i++)
    printf "## Part %d\n\nRequest %d passes through `handle_request` in `src/main.rs`, which is kept short.\n\n- Step %d runs **after** the checks.\n\n", i, i, i }' >CLAUDE.md
}

with_claims() {
  mkdir src moved
  for ((i = 0; i < $1; i++)); do
    echo "fn part_$i() {}" >"src/part$i.rs"
    echo "- Part $i is in \`src/part$i.rs\`."
  done >CLAUDE.md
  commit
  mv src/part*[02468].rs moved/
}

with_nested() {
  for ((i = 0; i < $1; i++)); do
    mkdir -p "packages/p$i/src"
    echo "fn p$i() {}" | tee "packages/p$i/src/lib.rs" >"packages/p$i/src/old$i.rs"
    echo "Package $i starts in \`src/lib.rs\` and \`src/old$i.rs\`." >"packages/p$i/CLAUDE.md"
  done
  commit
  rm packages/*/src/old*.rs
}

with_files() {
  for ((i = 0; i < $1 / 100; i++)); do
    mkdir -p "src/m$i" && touch "src/m$i/f"{1..100}.rs
  done
  echo "See \`src/m1/f1.rs\`, \`f2.rs\` and \`src/m1/f3.rs\`." >CLAUDE.md
  commit
  rm src/m1/f3.rs
}

with_skills() {
  for ((i = 0; i < $1; i++)); do echo ".claude/skills/skill-$i/references"; done | xargs mkdir -p
  for ((i = 0; i < $1; i++)); do
    printf -- '---\ndescription: Handle task%d for team%d in area%d\n---\nRead references/guide.md, then use the skill-%d skill.\n' \
      "$i" $((i % 97)) $((i % 13)) $((i / 2)) >".claude/skills/skill-$i/SKILL.md"
    echo guide >".claude/skills/skill-$i/references/guide.md"
  done
}

# The inputs below once made a hook slow.

# SIZE untracked files of 3 MB, beside a cited file and a cited name that are gone.
with_large_files() {
  mkdir src data && echo 'export function parseConfig() {}' | tee src/a.ts >src/b.ts
  echo "See \`src/a.ts\` and \`parseConfig()\`." >CLAUDE.md
  commit
  rm src/*.ts
  seq -f data/%g.ts "$1" | xargs truncate -s 3M
}

with_broken_links() {
  mkdir docs && seq -f docs/adr-some-decision-%g.md $(($1 * 5)) | xargs touch
  seq -f '- [x](docs/adr-another-decision-%g.md)' "$1" >CLAUDE.md
  commit
}

# SIZE dead commands on one line.
with_a_long_line() {
  echo '{"scripts": {"a": "b"}}' >package.json
  head -c 4000000 <(seq -f "\`npm run x%g\`" "$1" | tr '\n' ' ') >CLAUDE.md
  commit
}

# SIZE skills, and an atlas that another process has locked.
with_a_held_lock() {
  "${bin:?}/evolve-md" atlas build --quiet
  with_skills "$1"
  flock .claude/skill-atlas sleep 60 >/dev/null 2>&1 &
}

# SIZE statements of fact, and the code that they are about.
with_statements() {
  for n in $(seq "$1"); do
    echo "- Plan $n starts with a trial of $n days." >>CLAUDE.md
    echo "export const TRIAL_DAYS_$n = $n;" >>"plans$((n % 50)).ts"
  done
}

# Confirms each of those.
record_verdicts() {
  "${bin:?}/evolve-md" review --json | jq '{verdicts: [.statements[] | {id, verdict: "holds",
    evidence: [{path: "plans\(.line % 50).ts", quote: "TRIAL_DAYS_\(.line) = \(.line)"}]}]}' |
    "$bin/evolve-md" review --record >/dev/null
  commit
  sleep 0.1
}

# SIZE source files of 2 KB, and a 30 KB file that cites paths and names, a few of them gone.
with_code() {
  for ((i = 0; i < $1 / 100; i++)); do mkdir -p "src/m$i"; done
  awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++) { file = sprintf("src/m%d/part%d.rs", i / 100, i)
    for (f = 0; f < 40; f++) printf "pub fn handle_%d_%d(input: u32) -> u32 { input + %d }\n", i, f, f >file
    close(file) } }'
  awk -v n="$1" 'BEGIN { for (k = 0; k < 125; k++) { i = k * int(n / 125)
    printf "## Part %d\n\nRequests of kind %d pass through `handle_%d_1()` in `src/m%d/part%d.rs`, which is kept short.\n\n", k, k, i, i / 100, i
    printf "- Step %d runs after the checks, and writes its result before the queue is drained.\n- Ask before you change what step %d does.\n\n", k, k } }' >CLAUDE.md
  commit
  rm src/m0/part0.rs
  mv src/m1 src/moved
}

# The same with nothing gone, and with a command to follow.
with_code_and_commands() {
  with_code "$1"
  git reset -q --hard
  git clean -fdq
  printf 'test:\n\tcargo test\n' >Makefile
  echo "Run \`make test\`." >>CLAUDE.md
}
