//! From a claim to its finding, its fix and its output. The first byte picks a file of a small
//! project with history, and the rest is that file's text.
#![no_main]

use std::cell::RefCell;
use std::path::Path;
use std::process::Command;

use evolving_claude_md::base::env::Env;
use evolving_claude_md::base::finding::{Edit, apply_edits};
use evolving_claude_md::check::{self, Request};
use evolving_claude_md::output::{ci, json, model, terminal};
use evolving_claude_md::project::Project;

const SETUP: &str = r#"
set -e
mkdir -p "$0" && cd "$0" && git init -q
commit() { git add -A && git -c user.name=fuzz -c user.email=fuzz@example.com commit -qm change; }
mkdir -p src docs .claude/rules .claude/agents .claude/skills/ship .claude/hooks
echo 'pub struct Cart; impl Cart { pub fn sum() {} } fn parse_config() {}' >src/old.rs
echo '# Setup' >docs/setup.md
echo '{"scripts": {"lint": "x", "test": "y"}, "dependencies": {"react": "^18.2.0"}}' >package.json
echo 'build:' >Makefile
echo '{"tabWidth": 4}' >.prettierrc
echo 'See `src/old.rs` and `Cart::sum()`. Run `npm run lint` and `make build`. React 18. @docs/setup.md' >CLAUDE.md
touch .claude/rules/a.md .claude/agents/a.md .claude/skills/ship/SKILL.md .claude/hooks/tidy.sh
touch .claude/settings.json .mcp.json
commit
git mv src/old.rs src/new.rs && git mv docs/setup.md docs/install.md && git rm -q .claude/hooks/tidy.sh
echo 'pub struct Cart; impl Cart { pub fn total() {} }' >src/new.rs
echo '{"scripts": {"check": "x", "test": "y"}, "dependencies": {"react": "^19.0.0"}}' >package.json
commit
"#;

const FILES: [&str; 8] = [
    "CLAUDE.md",
    ".claude/rules/a.md",
    ".claude/agents/a.md",
    ".claude/skills/ship/SKILL.md",
    ".claude/settings.json",
    ".mcp.json",
    "package.json",
    ".prettierrc",
];

fn open() -> Project {
    let root = std::env::temp_dir().join(format!("evolve-md-fuzz-{}", std::process::id()));
    assert!(Command::new("sh").args(["-c", SETUP]).arg(&root).status().unwrap().success());
    // With no home directory, nothing of the user's is read or written.
    let mut env = Env::default();
    env.cwd = root.clone();
    Project::open(&env, &env.locate(Path::new("")))
}

thread_local! {
    static PROJECT: RefCell<Project> = RefCell::new(open());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, bytes)) = input.split_first() else { return };
    let name = FILES.get(usize::from(*choice)).unwrap_or(&FILES[0]);
    PROJECT.with_borrow_mut(|project| {
        let path = project.repo().absolute(name);
        project.set_unsaved(&path, bytes.to_vec());
        let report = check::run(project, &Request { hints: true, ..Request::default() });
        let text = String::from_utf8_lossy(bytes);
        for finding in report.findings.iter().filter(|finding| finding.file == *name) {
            assert!(text.get(finding.span.clone()).is_some());
            assert!(!model::line(finding).contains(char::is_control));
            for fix in finding.fix.iter().chain(&finding.suggestion) {
                let edit = |span: &_| Edit::replace(Clone::clone(span), &fix.replacement);
                apply_edits(&text, fix.spans().iter().map(edit).collect());
            }
        }
        let _ = (terminal::render(&report, 1), json::check(&report, None, None));
        let _ = ci::github(&report, None);
        project.set_unsaved(&path, std::fs::read(&path).unwrap());
    });
});
