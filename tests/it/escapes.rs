//! No text from a repository acts on a terminal.

use crate::support::*;

#[cfg(unix)]
const NOISE: &str = "\u{1b}[35m\u{1b}]0;title\u{7}\u{9b}2J\r\u{8}";

#[cfg(unix)] // Windows allows no control character in a file's name.
#[test]
fn no_command_passes_on_an_escape_sequence() {
    let text = format!(
        "# A{NOISE}\n\nSee `src/a.rs` {NOISE}.\n\n{}",
        log(&format!("- 2026-01-05 - **db** - x{NOISE}y\n"))
    );
    let project = Sandbox::citing(&text, &["src/a.rs"]).var("CLICOLOR_FORCE", "1");
    let odd = format!("odd{NOISE}.md");
    project.rename("src/a.rs", "src/b.rs").write("CLAUDE.md", format!("{text}\nNew {NOISE}.\n"));
    project.write(&odd, b"\xff").write(&format!(".claude/rules/{odd}"), "See `src/a.rs`.\n");
    project.write(&format!(".claude/evolving-claude-md/incoming/{odd}"), NOISE);
    let by_name = ["tables", "check --fix no", "report -o", "--no"]
        .map(|start| format!("{start}{}'{odd}'", if start.ends_with("no") { "" } else { " " }));
    let commands = [
        "check",
        "check --diff",
        "check --format json",
        "check --format github",
        "diff HEAD",
        "context",
        "explain CLAUDE.md:3",
        "compact",
        "compact --json",
        "archive --cutoff 2026-03-31",
        "fold",
        "fold --remove",
        "doctor",
        "check --fix",
    ];
    for command in commands.into_iter().chain(by_name.iter().map(String::as_str)) {
        let run = project.run(command);
        let all = run.stdout + &run.stderr;
        assert!(!all.is_empty(), "{command}");
        for sequence in ["\u{1b}[35m", "\u{1b}]", "\u{7}", "\u{9b}", "\r", "\u{8}", "\0"] {
            assert!(!all.contains(sequence), "{command}: {all:?}");
        }
    }
}

#[test]
fn our_own_colours_survive() {
    let project = Sandbox::with_log("- 2026-01-05 - **db** - x\n").var("CLICOLOR_FORCE", "1");
    project.write("CLAUDE.md", project.read("CLAUDE.md") + "\nNew.\n");
    for command in ["check", "context", "diff HEAD"] {
        project.run(command).says("\u{1b}[1m");
    }
}

#[test]
fn a_piped_diff_applies() {
    let text = "\u{feff}# P\r\n\r\n\tindented\u{200b}\r\n\r\nSee `src/a.rs`.";
    let project = Sandbox::citing(text, &["src/a.rs"]);
    let patch = project.rename("src/a.rs", "src/b.rs").run("check --diff").stdout;
    project.spawn("git", "apply", patch).exits(0);
    assert_eq!(project.read("CLAUDE.md"), text.replace("a.rs", "b.rs"));
}
