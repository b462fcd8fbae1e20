//! Awkward files, odd repositories and crowds: nothing crashes, hangs or loses a byte.

use serde_json::json;

use crate::support::skills::skill;
use crate::support::*;

const READERS: &[&str] = &[
    "check --hints",
    "check --diff",
    "check --since HEAD",
    "context src/a.rs",
    "diff HEAD",
    "report",
    "compact",
    "fold",
    "archive --cutoff 2026-01-01",
    "tables --check",
    "atlas build --check",
    "atlas search x",
    "doctor",
];

/// Every command ends by itself, and every hook says nothing or something well-formed.
#[track_caller]
fn survives(project: &Sandbox) {
    for arguments in
        READERS.iter().chain(&["init", "note db Sure --why x", "check --fix", "atlas build"])
    {
        let run = project.run(arguments);
        assert!(
            (0..=2).contains(&run.status) && !run.stderr.contains("panic"),
            "{arguments}: {}",
            run.stderr
        );
    }
    let load = json!({"file_path": project.path("CLAUDE.md"), "load_reason": "session_start"});
    let hooks = [
        project.start_session(),
        project.lint_write("CLAUDE.md", &log("- bad\n")),
        project.hook("record-loads", "InstructionsLoaded", load),
        project.hook("audit", "Stop", json!({})),
        project.hook("capture", "Stop", json!({})),
    ];
    assert!(
        hooks
            .iter()
            .all(|run| run.stderr.is_empty() && (run.stdout.is_empty() || run.json().is_object()))
    );
    let logged = std::fs::read_to_string(project.path("~/.claude/evolving-claude-md/debug.log"));
    assert!(!logged.unwrap_or_default().contains("panic"));
}

/// CLAUDE.md cites one file that is there and one that has moved.
fn stale() -> Sandbox {
    let project = Sandbox::citing(
        &format!("See `src/a.rs` and `src/old.rs`.\n\n{HEADING}"),
        &["src/a.rs", "src/old.rs"],
    );
    project.rename("src/old.rs", "src/new.rs").commit();
    project
}

#[cfg(unix)]
const FILES_THAT_ARE_READ: &[&str] = &[
    "CLAUDE.md",
    "AGENTS.md",
    "CLAUDE.local.md",
    "src/a.rs",
    "package.json",
    "Makefile",
    ".gitignore",
    "CHANGELOG.md",
    ".mcp.json",
    "docs/decisions/2026-Q1.md",
    ".claude/rules/a.md",
    ".claude/settings.json",
    ".claude/skills/a/SKILL.md",
    ".claude/evolving-claude-md/config.json",
    ".claude/evolving-claude-md/loads.jsonl",
    ".claude/evolving-claude-md/incoming/a.md",
    ".claude/skill-atlas/categories.json",
    ".claude/skill-atlas/graph.json",
];

#[cfg(unix)]
fn with_each_file(replace: impl Fn(&Sandbox, &str)) {
    for path in FILES_THAT_ARE_READ {
        let project = stale();
        replace(project.write(path, "").remove(path), path);
        survives(&project);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_any_file_s_place_is_never_opened() {
    with_each_file(|project, path| drop(project.spawn("mkfifo", path, "").exits(0)));
}

#[cfg(unix)]
#[test]
fn a_link_to_itself_in_any_file_s_place() {
    with_each_file(|project, path| {
        project.link(path, path.rsplit('/').next().unwrap());
    });
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_write_out_of_the_project() {
    for path in FILES_THAT_ARE_READ {
        let (project, text) = (stale(), log(&entry("2025-01-01", "db", "See `src/old.rs`.")));
        project
            .write("~/outside.md", &text)
            .write(path, "")
            .remove(path)
            .link(path, project.path("~/outside.md").to_str().unwrap());
        survives(&project);
        project.run("archive --cutoff 2026-03-31 --apply");
        project.run("note db Mine --local");
        assert_eq!(project.read("~/outside.md"), text, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn directories_that_link_to_their_parents_end() {
    let project = stale();
    for dir in ["src", ".claude/rules", ".claude/skills", ".claude/commands"] {
        for name in ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"] {
            project.link(&format!("{dir}/{name}"), ".");
        }
    }
    project.write(".claude/commands/go.md", skill("Go", ""));
    assert_eq!(project.errors(), ["src/old.rs"]);
    project.run("atlas build").says("14 skills");
    survives(&project);
}

#[test]
fn a_bom_and_crlf_survive_a_fix_under_a_path_with_spaces() {
    let outer = Sandbox::plain();
    let project = outer.write("мой проект/док и/старый файл.md", "text").at("мой проект");
    project.write("CLAUDE.md", "\u{feff}# Т\r\n\r\nSee `док и/старый файл.md`.\r\n").git("init -q");
    project.commit();
    project.rename("док и/старый файл.md", "док и/новый.md").commit();
    project.run("check --fix").exits(0);
    assert_eq!(project.read("CLAUDE.md"), "\u{feff}# Т\r\n\r\nSee `док и/новый.md`.\r\n");
    survives(&project);
}

#[cfg(unix)]
#[test]
fn a_directory_that_cannot_be_written_is_an_error_and_no_loss() {
    use std::os::unix::fs::PermissionsExt;
    let project = stale();
    let (before, set_mode) = (project.read("CLAUDE.md"), |mode| {
        ["", "~/.claude"].map(|dir| {
            std::fs::set_permissions(project.path(dir), PermissionsExt::from_mode(mode)).unwrap()
        })
    });
    set_mode(0o555);
    // Root may write anywhere, except from a user namespace that does not map it.
    let is_root = std::fs::write(project.path("~/.claude/probe"), "").is_ok();
    let run = |arguments: &str| match is_root {
        true => project.spawn(
            "unshare",
            &format!("--user '{}' {arguments}", built_dir().join("evolve-md").display()),
            "",
        ),
        false => project.run(arguments),
    };
    if run("checks").status != 0 {
        return skip("user namespaces are not available");
    }
    run("check").exits(1).says("src/new.rs");
    run("check --fix").exits(2).says("cannot write");
    run("note db Sure --why x").exits(2).says("cannot write");
    set_mode(0o755);
    assert_eq!(project.read("CLAUDE.md"), before);
}

#[test]
fn a_submodule_is_another_s_business() {
    let (project, library) = (stale(), Sandbox::citing("See [it](gone.md).", &["src/lib.rs"]));
    project.git(&format!(
        "-c protocol.file.allow=always submodule add -q '{}' lib",
        library.path("").display()
    ));
    project.write("CLAUDE.md", "See `lib/src/lib.rs` and [it](lib/README.md).").commit();
    assert_eq!(project.errors(), [""; 0]);
    survives(&project.at("lib"));
    project.git("submodule deinit -q -f lib");
    assert_eq!(project.errors(), [""; 0]);
}

#[test]
fn a_repository_with_no_commit() {
    let project = Sandbox::plain();
    project.write("CLAUDE.md", "See `src/a.rs` and [it](gone.md).").git("init -q");
    assert_eq!(project.errors(), ["gone.md"]);
    survives(&project);
}

#[test]
fn a_rebase_that_has_stopped_on_a_conflict() {
    let project = stale();
    let text = project.read("CLAUDE.md");
    project.git("branch other");
    project
        .write("CLAUDE.md", format!("{text}{}", entry("2026-06-01", "a", "Ours. Why: x.")))
        .commit();
    project.git("checkout -q other");
    project
        .write("CLAUDE.md", format!("{text}{}", entry("2026-06-02", "b", "Theirs. Why: y.")))
        .commit();
    project.spawn("git", "rebase @{-1}", "").exits(1);
    project.run("check").exits(1).says("conflict-markers").says("src/new.rs");
    survives(&project);
    assert!(["Ours.", "Theirs."].iter().all(|word| project.read("CLAUDE.md").contains(word)));
}

#[test]
fn twenty_sessions_at_once_are_all_told_and_a_corrupt_cache_changes_nothing() {
    let project = stale();
    project.write(".claude/skills/a/SKILL.md", skill("A", "")).run("atlas build").exits(0);
    let start = |session: usize| {
        let payload = json!({"session_id": session.to_string()});
        project.hook("audit", "SessionStart", payload).context()
    };
    let crowd = || {
        let replies: Vec<String> = std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..20).map(|n| scope.spawn(move || start(n))));
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        for (session, mut told) in replies.into_iter().enumerate() {
            // Under qemu the crowd uses up a hook's time. It must say so, and resume.
            if std::env::var_os("UNDER_QEMU").is_some() && told.contains("ran out of time") {
                told = start(session);
            }
            assert!(told.contains("src/new.rs") && !told.contains("atlas"), "{told}");
        }
    };
    crowd();
    let garbage: Vec<u8> = (0..99u8).map(|n| n.wrapping_mul(151) ^ 0xa5).collect();
    let mut pending = vec![project.path("~/.claude/evolving-claude-md")];
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => std::fs::write(path, &garbage).unwrap(),
        }
    }
    crowd();
}

#[cfg(unix)] // Windows would set aside all 24 GiB.
#[test]
fn input_past_a_limit_is_refused_by_name() {
    let project = stale();
    let grow = |path: &str, bytes| {
        project.write(path, "");
        std::fs::File::options()
            .write(true)
            .open(project.path(path))
            .unwrap()
            .set_len(bytes)
            .unwrap();
    };
    grow(".claude/evolving-claude-md/config.json", 1 << 33);
    grow(".claude/skills/a/SKILL.md", 1 << 33);
    grow("CLAUDE.md", 1 << 33);
    project.run("check").exits(1).says("4 MiB").says("limit of 1 MiB");
    project.run("atlas build").says("`a` cannot be read: larger than the limit of 1 MiB");
    project.run("note db Sure").exits(2).says("MiB");
    survives(&project);
    assert_eq!(project.path("CLAUDE.md").metadata().unwrap().len(), 1 << 33);
}

#[test]
fn yaml_aliases_in_a_manifest_are_not_expanded() {
    let level = |n: usize| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n},").repeat(10));
    let yaml = format!("a0: &a0 x\n{}", (0..12).map(level).collect::<String>())
        + "catalog:\n  react: 19.0.0\n";
    let project = Sandbox::with(&[("CLAUDE.md", "React 18.2\n"), ("pnpm-workspace.yaml", &yaml)]);
    project.run("check --hints").exits(0).says("version-mismatch");
}
