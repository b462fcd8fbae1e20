//! The files that hold verdicts, and `review --prune`.

use serde_json::json;

use crate::support::briefs::*;
use crate::support::*;

const EVIDENCE: &str = ".claude/evolving-claude-md/evidence";
const FEE: &str = "The fee is zero for new users.";
const CODE: &str =
    "export const NEW_USER_FEE = 0;\n// Runs every night\nexport const LIMIT = 5 * MB;\n";

fn files(project: &Sandbox) -> Vec<String> {
    let listed = project.git(&format!("ls-files -co --exclude-standard {EVIDENCE}"));
    listed.lines().filter(|it| project.has(it)).map(str::to_owned).collect()
}

/// As version 1 stored a verdict that holds.
fn store_old(project: &Sandbox, name: &str, statement: &str, quote: &str) {
    let record = json!({"version": 1, "statement": statement, "home": "", "verdict": "holds", "reason": "",
        "evidence": [{"path": "fee.ts", "quote": quote}], "recorded": "2026-01-01T00:00:00Z", "head_time": null});
    project.write(&format!("{EVIDENCE}/{name}.json"), format!("{record:#}\n"));
}

#[test]
fn a_review_is_one_file_with_a_line_for_each_verdict_that_says_something() {
    let text =
        String::from_iter((0..40).map(|n| format!("- Plan {n} has five seats.\n"))) + "- " + FEE;
    let project = Sandbox::with(&[("CLAUDE.md", &text), ("fee.ts", CODE)]);
    let verdicts =
        [("fee", holding("fee.ts", "NEW_USER_FEE = 0")), ("Plan 7", replacing("five", "six"))];
    project.review("", &verdicts).exits(0);
    let [file] = &files(&project)[..] else { panic!() };
    let record = project.read(file);
    assert_eq!(record.lines().count(), 3);
    assert!(
        record.contains(r#"{"verdict":"false","statement":"Plan 7 has five seats.","reason""#),
        "{record}"
    );

    project.write(file, format!("\u{feff}{}", record.replace('\n', "\r\n\r\n")));
    project.run("review").says("1 confirmed, 39 read, 1 false");
}

#[test]
fn a_quote_lapses_when_its_value_grows_or_it_is_commented_out() {
    for is_old in [false, true] {
        let project = Sandbox::with(&[("CLAUDE.md", FEE), ("fee.ts", CODE)]);
        if is_old {
            store_old(&project, "a", FEE, "NEW_USER_FEE = 0");
        } else {
            project.review("", &[("fee", holding("fee.ts", "NEW_USER_FEE = 0"))]).exits(0);
        }
        project.commit();
        project.is_clean();
        for code in [CODE.replace("= 0", "= 0.25"), format!("// {CODE}"), format!("/*\n{CODE}*/")] {
            assert_eq!(project.write("fee.ts", &code).found("evidence-changed"), [FEE], "{code}");
        }
    }
}

#[test]
fn the_edit_that_comments_a_quote_out_is_told_at_once() {
    let project = Sandbox::with(&[("CLAUDE.md", "Signing up costs nothing."), ("fee.ts", CODE)]);
    project.review("", &[("costs", holding("fee.ts", "NEW_USER_FEE = 0"))]).exits(0);
    project.start_session();
    project.edit("fee.ts", "export const NEW", "// export const NEW").says("[evidence-changed]");
}

#[test]
fn old_files_are_folded_in_and_watched_as_before() {
    let text = format!(
        "{FEE}\n\nThe job is nightly.\n\nUploads have a limit of five.\n\nRefunds take a week.\n"
    );
    let project = Sandbox::with(&[("CLAUDE.md", &text), ("fee.ts", CODE)]);
    store_old(&project, "a", FEE, "NEW_USER_FEE = 0");
    store_old(&project, "b", "The job is nightly.", "Runs every night");
    store_old(&project, "c", "Uploads have a limit of five.", "LIMIT = 5");
    store_old(&project, "d", "This is no longer said.", "LIMIT = 5");
    project.commit();
    project.review("", &[]).exits(0);
    project.is_clean();
    project.write("fee.ts", CODE.replace("= 0", "= 0.25")).commit();

    project.run("review --prune").exits(0).says("Removed 1 verdict.");
    let folded = files(&project);
    assert_eq!((folded.len(), project.read(&folded[0]).lines().count()), (1, 5));
    project.commit();
    assert_eq!(project.found("evidence-changed"), [FEE]);
    project.run("review").says("2 confirmed, 1 read");
    project.run("review --prune").says("Removed 0 verdicts.");
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn pruning_keeps_a_verdict_on_any_file_that_still_says_it() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", FEE),
        ("AGENTS.md", "Codex has nine tools."),
        ("README.md", "The server retries three times."),
        ("docs/old.md", "Uploads have a limit of five."),
        (".gitignore", "notes/\n"),
        ("fee.ts", CODE),
    ]);
    project.write("notes/mine.md", "My port is 4310.");
    store_old(&project, "a", "Uploads have a limit of five.", "LIMIT = 5");
    let scope = "CLAUDE.md AGENTS.md README.md notes/mine.md";
    project
        .review(scope, &[("retries", replacing("three", "two")), ("fee", replacing("zero", "one"))])
        .exits(0);
    project.run("review --apply CLAUDE.md").exits(0);
    project.var("SKILL_CLIENT", "codex").run("review --prune").says("Removed 0 verdicts.");
    project.run(&format!("review {scope} docs/old.md")).says("2 confirmed, 2 read, 1 false");
    assert_eq!(files(&project).len(), 1, "the private file's verdict is not among the shared");
}

#[test]
fn pruning_leaves_a_file_that_it_cannot_read() {
    let project = Sandbox::with(&[("CLAUDE.md", FEE)]);
    project.review("", &[]).exits(0);
    let [damaged, later] = ["a", "b"].map(|name| format!("{EVIDENCE}/{name}.jsonl"));
    project.write(&damaged, project.read(&files(&project)[0]) + "{\"verdict\"\n");
    project.write(&later, r#"{"version": 3}"#);
    project
        .run("review --prune")
        .says("a.jsonl is no verdict (line 2")
        .says("b.jsonl is from a later version");
    assert!(project.has(&damaged) && project.has(&later));
}
