//! `context` against the real client: both must name the same files in every layout.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::isolated;
use crate::model::call;
use crate::support::*;

/// One layout a line, its parts separated by ` ; `. A part is `FILE`, `FILE=TEXT` with `¶` for a
/// line break, `FILE -> TARGET`, `touch FILE`, `cd DIR`, `worktree DIR` or `blank FILE`.
/// `R/` stands for `.claude/rules/`, and `→` for a tab.
const LAYOUTS: &str = r#"
CLAUDE.md ; .claude/CLAUDE.md ; CLAUDE.local.md
~/.claude/CLAUDE.md ; ~/.claude/rules/a.md ; CLAUDE.md
../CLAUDE.md ; ../.claude/CLAUDE.md ; ../CLAUDE.local.md ; ../R/a.md ; CLAUDE.md
.claude.local.md ; .claude/CLAUDE.local.md ; claude.md ; CLAUDE.txt
CLAUDE.md=@.claude.local.md ; .claude.local.md
R/a.md ; R/deep/b.md ; R/c.txt ; R/d.mdc ; R/e.MD
AGENTS.md ; .claude/AGENTS.md
AGENTS.md ; CLAUDE.md
AGENTS.md ; CLAUDE.local.md
AGENTS.md ; .claude/CLAUDE.md
AGENTS.md ; CLAUDE.md=@AGENTS.md
AGENTS.md ; blank CLAUDE.md
AGENTS.md ; ../CLAUDE.md
AGENTS.md ; ~/.claude/CLAUDE.md ; R/a.md
AGENTS.md ; CLAUDE.md ; ~/.claude/settings.json={"pluginConfigs":{"cc-plugin-agents-md@builtin":{"options":{"instructionFiles":"claude-md-and-agents-md"}}}}
AGENTS.md ; pkg/AGENTS.md ; touch pkg/a.rs
CLAUDE.md ; pkg/AGENTS.md ; touch pkg/a.rs
AGENTS.md ; CLAUDE.md -> AGENTS.md
CLAUDE.md ; pkg/CLAUDE.md ; other/CLAUDE.md ; touch pkg/a.rs
a/CLAUDE.md ; a/b/.claude/CLAUDE.md ; a/b/c/CLAUDE.local.md ; touch a/b/c/d/e/f.rs
node_modules/x/CLAUDE.md ; touch node_modules/x/a.js
CLAUDE.md ; pkg/CLAUDE.md ; R/a.md ; other/CLAUDE.md ; cd pkg
CLAUDE.md=@docs/a.md ; docs/a.md ; pkg/CLAUDE.md=@b.md ; pkg/b.md ; cd pkg
pkg/CLAUDE.md=@b.md ; pkg/b.md ; b.md ; touch pkg/a.rs
CLAUDE.md=@1.md ; 1.md=@2.md ; 2.md=@3.md ; 3.md=@4.md ; 4.md=@5.md ; 5.md
CLAUDE.md=@a.md ; a.md=@b.md ; b.md=@a.md @CLAUDE.md
CLAUDE.md=- @a.md¶- **@b.md**¶¶See @c.md. And @d.md#top @e\ f.md ; a.md ; b.md ; c.md ; d.md ; e f.md
CLAUDE.md=`@a.md` x@b.md (@c.md)¶¶```¶@d.md¶```¶¶<!-- @e.md --> ; a.md ; b.md ; c.md ; d.md ; e.md
CLAUDE.md=In @a.md: and @b.md, and @c.md's and @d.md:12 ; a.md ; b.md ; c.md ; d.md
CLAUDE.md=@a.json @b.rs @c.mdc @d.svg ; a.json ; b.rs ; c.mdc ; d.svg
CLAUDE.md=@a.prisma @b.proto @Makefile @.env.example ; a.prisma ; b.proto ; Makefile ; .env.example
CLAUDE.md=@a.md¶¶```md¶```sh¶ls¶```¶```¶¶@b.md ; a.md ; b.md
CLAUDE.md=```sh¶ls¶¶@a.md¶¶```sh¶pwd¶```¶¶@b.md ; a.md ; b.md
AGENTS.md ; CLAUDE.md=AGENTS.md
CLAUDE.md=@../a.md @~/b.md ; ../a.md ; ~/b.md
~/.claude/CLAUDE.md=@~/b.md @c.md ; ~/b.md ; ~/.claude/c.md
.claude/CLAUDE.md=@docs/a.md @../docs/b.md ; docs/a.md ; docs/b.md
CLAUDE.md=\@a.md ; a.md
R/a.md=---¶paths: ["src/**"]¶--- ; R/b.md=---¶paths: api/**¶--- ; touch src/a.rs
R/a.md=---¶paths: "*.{rs,ts}"¶--- ; R/b.md=---¶paths: x, SRC¶--- ; R/c.md=---¶paths: a/**¶--- ; touch src/a/x.rs
R/a.md=---¶paths: ./src/**/*.rs¶--- ; R/b.md=---¶paths: src lib¶--- ; touch src/a.rs
R/a.md=---¶globs: src/**¶--- ; R/b.md=---¶paths: []¶--- ; R/c.md=---¶paths: "**"¶---
R/a.md=---¶paths:¶  - **/*.rs¶--- ; R/b.md=---¶paths: **/*.rs¶--- ; R/c.md=¶---¶paths: src¶---
R/a.md=---¶paths: ["**/*.rs", "!**/skip.rs"]¶--- ; touch src/skip.rs
R/a.md=---¶paths:¶→- "src/**"¶--- ; R/b.md=---¶paths:¶  - lib¶→- api¶--- ; R/c.md=---¶paths:¶→- **/*.rs¶--- ; touch src/a.rs
R/a.md=---¶paths: lib¶paths: src¶--- ; R/b.md=---¶paths:¶  - src¶paths:¶  - lib¶--- ; touch src/a.rs
R/a.md=---¶paths: src¶---¶@../../b.md ; b.md
pkg/R/a.md ; pkg/R/b.md=---¶paths: src/*.rs¶--- ; pkg/R/c.md=---¶paths: pkg/src/*.rs¶--- ; touch pkg/src/a.rs
~/.claude/rules/a.md=---¶paths: src/*.rs¶--- ; touch src/a.rs
docs/a.md ; ../b.md ; R/a.md -> ../../docs/a.md ; R/b.md -> ../../../b.md
CLAUDE.md ; R/a.md ; R/b.md ; .claude/settings.json={"claudeMdExcludes":["**/a.md", "CLAUDE.md"]}
CLAUDE.md=@a b.md¶¶@"c d.md" @e%20f.md @'g.md' ; a b.md ; c d.md ; e f.md ; g.md
CLAUDE.md -> gone.md ; AGENTS.md ; R/a.md -> gone.md ; R/b.md
R/a.md ; .claude/settings.json={"claudeMdExcludes":["**/a.md"],"hooks":{"PreToolUse":[{"matcher":{},"hooks":[]}]}}
R/a.md ; .claude/settings.json={"claudeMdExcludes":["**/a.md"],"hooks":{"Stop":[{"matcher":{},"hooks":[]}]}}
R/a.md ; ~/.claude/settings.json={"claudeMdExcludes":["**/a.md"],"model":5}
CLAUDE.md ; R/a.md ; worktree .claude/worktrees/w ; CLAUDE.local.md ; cd .claude/worktrees/w
"#;

fn stamp(number: usize) -> String {
    format!("STAMP-{number}-END")
}

#[test]
fn context_names_the_files_that_the_client_loads() {
    isolated(|| {
        assert!(LAYOUTS.trim().lines().count() >= 40);
        let disagreements: Vec<String> = LAYOUTS.trim().lines().filter_map(disagreement).collect();
        assert_eq!(disagreements, NONE);
    });
}

fn disagreement(layout: &str) -> Option<String> {
    let (mut project, mut touched) = (Sandbox::with(&[]), None);
    let layout = layout.replace("R/", ".claude/rules/");
    let parts: Vec<&str> = layout.split(" ; ").collect();
    for (number, part) in parts.iter().enumerate() {
        match (part.split_once(' '), part.split_once(" -> ")) {
            (_, Some((link, target))) => _ = project.link(link, target),
            (Some(("cd", dir)), _) => project = project.at(dir),
            (Some(("blank", file)), _) => _ = project.write(file, "\n"),
            (Some(("touch", file)), _) => touched = Some(project.write(file, "code").path(file)),
            (Some(("worktree", dir)), _) => {
                _ = (project.commit(), project.git(&format!("worktree add -q {dir}")))
            }
            _ => {
                let (file, text) = part.split_once('=').unwrap_or((part, ""));
                let end =
                    if file.ends_with("settings.json") { String::new() } else { stamp(number) };
                project.write(
                    file,
                    format!("{}\n\n{end}\n", text.replace('¶', "\n").replace('→', "\t")),
                );
            }
        }
    }
    let stamps_in = |text: &str| -> Vec<(&str, usize)> {
        let counts = parts
            .iter()
            .enumerate()
            .map(|(number, part)| (*part, text.matches(&stamp(number)).count()));
        counts.filter(|(_, count)| *count > 0).collect()
    };
    let argument = touched.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
    let costs = project.run(&format!("context --json {argument}")).json();
    let root = project.at(&project.git("rev-parse --show-toplevel"));
    let text_of = |list: &str| -> String {
        let names: BTreeSet<&str> = costs[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file["file"].as_str().unwrap())
            .collect();
        names.iter().map(|name| root.read(name)).collect()
    };
    let predicted =
        [text_of("launch"), text_of("launch") + &text_of("added")].map(|text| stamps_in(&text));

    let session = project.session(
        &["go"],
        touched.iter().map(|path| call("Read", json!({"file_path": path}))).collect(),
    );
    let loaded = [session.requests.first(), session.requests.last()]
        .map(|request| stamps_in(&request.unwrap().to_string()));
    (predicted != loaded).then(|| format!("{layout}: predicted {predicted:?}, loaded {loaded:?}"))
}

#[test]
fn loads_are_recorded() {
    isolated(|| {
        let project = Sandbox::with_log("");
        // The client does not wait for the recorder, so the session is given something to do.
        project.install().session(&["go"], vec![crate::model::bash("sleep 1")]);
        let recorded = project.read(".claude/evolving-claude-md/loads.jsonl");
        assert!(recorded.contains(&format!("\"files\": [{}]", json!(project.path("CLAUDE.md")))));
    });
}
