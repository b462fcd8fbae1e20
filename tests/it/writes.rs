//! What every write to a project is held to.

use std::fs;

use serde_json::json;

use crate::support::*;

const ARCHIVE: &str = "archive --cutoff 2026-03-31 --apply";
const Q1: &str = "docs/decisions/2026-Q1.md";
const MISSPELLED: &str = "- 2026-01-05 - **db** - Hyphens. Why: x.\n";

fn old() -> String {
    entry("2026-01-05", "db", "Use SQLite")
}

fn ignoring(rules: &str) -> Sandbox {
    Sandbox::with(&[(".gitignore", rules), ("CLAUDE.md", &log(&old()))])
}

#[test]
fn only_the_writer_writes_to_a_project() {
    const CALLS: [&str; 9] = [
        "write_atomic(",
        "write_with_mode_of(",
        "fs::write(",
        "fs::remove_",
        "fs::rename(",
        "fs::copy(",
        "File::create",
        "File::options(",
        "OpenOptions",
    ];
    // The others write only to the user's directory.
    const ALLOWED: [&str; 3] = ["project/writer.rs", "base/store", "hooks/debug_log.rs"];
    let src = source_root().join("src");
    let mut pending = vec![src.clone()];
    while let Some(path) = pending.pop() {
        if ALLOWED.iter().any(|allowed| path == src.join(allowed)) || path.ends_with("tests.rs") {
            continue;
        }
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]").next().unwrap();
            assert_eq!(CALLS.iter().find(|call| code.contains(**call)), None, "{}", path.display());
        }
    }
}

#[test]
fn entries_change_their_visibility_only_on_request() {
    for (rules, cure) in [("CLAUDE.md\n", "Make git ignore"), ("docs/\n", "Stop ignoring")] {
        let project = ignoring(rules);
        project.run("archive --cutoff 2026-03-31").exits(0).says("would be refused");
        project.run(ARCHIVE).exits(2).says(cure).says("--change-visibility");
        assert!(project.read("CLAUDE.md") == log(&old()) && !project.has(Q1));
        project.run("compact --undo").exits(2).says("nothing to undo");

        project.run(&format!("{ARCHIVE} --change-visibility")).exits(0);
        assert!(project.read(Q1).contains(&old()));
        project.run("compact --undo").exits(2).says("--change-visibility");
        project.run("compact --undo --change-visibility").exits(0);
        assert_eq!(project.read("CLAUDE.md"), log(&old()));
    }
}

#[test]
fn entries_move_freely_between_two_private_files() {
    let project = ignoring("CLAUDE.md\ndocs/\n");
    project.run(ARCHIVE).exits(0).says("Moved 1 entry");
}

#[test]
fn a_copy_in_a_private_archive_does_not_stand_in_for_a_shared_entry() {
    let project = ignoring("docs/\n");
    project.write(Q1, old()).run(ARCHIVE).exits(2).says("which git ignores");
}

#[test]
fn an_archive_in_another_repository_is_refused() {
    let project = Sandbox::with_log(&old());
    project.git("init -q docs");
    project.run(ARCHIVE).exits(2).says("another repository");
}

#[test]
fn an_archive_that_is_not_checked_out_is_not_replaced() {
    let project = Sandbox::with(&[("CLAUDE.md", &log(&old())), (Q1, "Earlier entries.\n")]);
    project.git("sparse-checkout set src");
    project.run(ARCHIVE).exits(2).says("sparse-checkout add");
    project.git("sparse-checkout add docs");
    project.run(ARCHIVE).exits(0);
    assert!(project.read(Q1).starts_with("Earlier entries."));
}

#[test]
fn a_report_that_git_would_commit_quotes_no_private_file() {
    let private = format!("# Acme deal\n\n{HEADING}\n- 2026-06-01 - **acme** - Acme may cancel\n");
    let project = Sandbox::with(&[
        (".gitignore", "CLAUDE.md\nout/\n.claude/\n"),
        ("CLAUDE.md", &private),
        (".claude/rules/deal.md", "---\npaths: acme/**\n---\nBe polite.\n"),
    ]);
    for (page, is_quoted) in [("page.html", false), ("out/page.html", true), ("../page.html", true)]
    {
        project.run(&format!("report -o {page}")).exits(0);
        assert_eq!(project.read(page).to_lowercase().contains("acme"), is_quoted, "{page}");
    }
}

#[cfg(unix)]
#[test]
fn a_personal_note_does_not_follow_a_link_into_a_shared_file() {
    let project = Sandbox::with(&[("CLAUDE.md", &log("")), ("notes.md", "Shared.\n")]);
    project.link("CLAUDE.local.md", "notes.md").run("note a b --local").exits(2).says("git shares");
    assert!(project.read("notes.md") == "Shared.\n" && !project.has(".gitignore"));
}

#[cfg(unix)]
#[test]
fn no_command_writes_through_a_link_that_leaves_the_project() {
    for (link, command) in [
        (".claude", "atlas build"),
        ("out", "report -o out/page.html"),
        ("out", "tables --init out/a.md"),
    ] {
        let project = Sandbox::with_log("");
        // Without a server to list, `tables` would have nothing to write.
        project.write("../outside/.mcp.json", r#"{"mcpServers": {"db": {}}}"#);
        project.link(link, "../outside").run(command).exits(2).says("outside the project");
        assert_eq!(project.path("../outside").read_dir().unwrap().count(), 1, "{command}");
    }
}

#[cfg(unix)]
#[test]
fn the_atlas_follows_a_linked_config_only_inside_the_project() {
    const CONFIG: &str = ".claude/skill-atlas/config.json";
    const OPT_IN: &str = "atlas config --add-searchable x --force";
    let project = Sandbox::with_log("");
    project.run("atlas build").exits(0);
    let empty = r#"{"version": 1, "searchable_plugins": []}"#;
    project.write("../config.json", empty).link(CONFIG, "../../../config.json");
    project.run(OPT_IN).exits(2).says("outside the project");
    assert_eq!(project.read("../config.json"), empty);
    project.write("config.json", empty).remove(CONFIG).link(CONFIG, "../../config.json");
    project.run(OPT_IN).exits(0);
    assert!(project.read("config.json").contains("\"x\""));
}

#[test]
fn a_hard_link_is_never_split() {
    let project = Sandbox::with_log(MISSPELLED);
    project.write(".mcp.json", r#"{"mcpServers": {"db": {}}}"#);
    fs::hard_link(project.path("CLAUDE.md"), project.path("../twin.md")).unwrap();
    for command in ["note a b", ARCHIVE, "check --fix", "tables --init"] {
        project.run(command).exits(2).says("hard link");
    }
    assert!(project.read("CLAUDE.md") == log(MISSPELLED) && !project.has(Q1));
    project.remove("../twin.md").run("note a b").exits(0);
}

#[test]
fn leftover_temporary_files_are_cleared_and_no_others() {
    let project = Sandbox::with_log("");
    let ours =
        [".evolve-md-aB3dE9.tmp", ".evolve-md-aB3dE9", "docs/decisions/.evolve-md-abcdef.tmp"];
    let theirs = [".evolve-md-config", ".evolve-md-notes.tmp", "a.tmp"];
    for name in ours.iter().chain(&theirs) {
        project.write(name, "x");
    }
    project.run("note a b").exits(0);
    assert_eq!(
        (ours.map(|name| project.has(name)), theirs.map(|name| project.has(name))),
        ([false; 3], [true; 3])
    );
}

#[test]
fn fixes_beside_notes_lose_none() {
    let project = &Sandbox::with_log("");
    for round in 0..8 {
        project.write("CLAUDE.md", log(MISSPELLED));
        std::thread::scope(|scope| {
            for n in 0..3 {
                scope.spawn(|| project.run("check --fix").exits(0));
                scope.spawn(move || project.run(&format!("note t Lesson{n}")).exits(0));
            }
        });
        let text = project.read("CLAUDE.md");
        assert!(
            text.matches("Lesson").count() == 3 && !text.contains(MISSPELLED),
            "{round}: {text}"
        );
    }
}

#[test]
fn hooks_work_while_a_command_holds_the_lock() {
    let project = Sandbox::with_log("");
    project.run("atlas build").exits(0);
    project.write(".claude/skills/draw/SKILL.md", "---\nname: draw\ndescription: Draws\n---\nx\n");
    let is_mapped = || project.read(".claude/skill-atlas/graph.json").contains("Draws");

    let lock = evolving_claude_md::base::store::Lock::wait(&project.root);
    project.start_session();
    let load = json!({"file_path": project.path("CLAUDE.md"), "load_reason": "session_start"});
    project.hook("record-loads", "InstructionsLoaded", load);
    assert!(!is_mapped() && project.has(".claude/evolving-claude-md/loads.jsonl"));
    drop(lock);
    project.start_session();
    assert!(is_mapped());
}

#[test]
fn what_a_command_drops_is_printed() {
    let project = Sandbox::with_log(MISSPELLED);
    project.run("check --fix").exits(0).says(MISSPELLED);

    project.write(".claude/skills/draw/SKILL.md", "---\nname: draw\ndescription: Draws\n---\nx\n");
    project.run("tables --init").exits(0).omits("no longer");
    project.remove(".claude/skills").run("tables").exits(0).says("Draws");

    project.write(".claude/evolving-claude-md/incoming/a.md", old());
    project.run("fold").exits(0);
    project.run("fold --remove").exits(0).says(&old());
}
