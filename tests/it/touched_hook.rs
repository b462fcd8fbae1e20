//! The lines that a session's own changes touch.

use serde_json::json;

use crate::support::*;

const SYNC: &str = "CLAUDE.md:1 `Sync is only for users with 'isSponsor'.`";

/// Another file keeps the name, so no check can prove the line false.
fn started() -> Sandbox {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Sync is only for users with `isSponsor`.\n"),
        ("src/access.ts", "allow(u.isSponsor);\n"),
        ("src/user.ts", "isSponsor: boolean\n"),
        ("src/cart.ts", "const total = 1;\n"),
    ]);
    project.start_session();
    project
}

fn drop_sponsor(project: &Sandbox) -> &Sandbox {
    project.write("src/access.ts", "allow(u.hasPlan);\n")
}

fn stop(project: &Sandbox) -> Run {
    project.hook("audit", "Stop", json!({}))
}

#[test]
fn an_edit_is_told_the_line_that_it_touches_once() {
    let project = started();
    project.edit("src/cart.ts", "total", "sum").is_silent();
    let told = project.edit("src/access.ts", "isSponsor", "hasPlan").context();
    assert!(
        told.ends_with(&format!("{SYNC} (`isSponsor` was taken out of `src/access.ts`)")),
        "{told}"
    );
    project.edit("src/access.ts", "hasPlan", "isSponsor").is_silent();
    project.edit("src/access.ts", "isSponsor", "hasTier").is_silent();
    project.commit();
    project.ran("git commit -am x").is_silent();
    stop(&project).is_silent();
}

#[test]
fn an_edit_needs_no_git() {
    let project = Sandbox::plain();
    project.write("CLAUDE.md", "The shop is on port 4310.").write("dev.sh", "serve --port 4310");
    project.start_session();
    project.edit("dev.sh", "4310", "4400").says("CLAUDE.md:1");
}

#[test]
fn three_lines_are_told_at_most_and_the_end_of_the_turn_has_the_rest() {
    let long = |n| format!("Step {n} reads `isSponsor`, {}.\n\n", "and so on ".repeat(12));
    let project = started();
    project.write("CLAUDE.md", (1..=4).map(long).collect::<String>()).commit();
    project.write("src/access.ts", "step(reads(u.isSponsor));\n").commit();
    project.start_session();
    let told = project.edit("src/access.ts", "isSponsor", "hasPlan").context();
    assert_eq!(told.matches("CLAUDE.md:").count(), 3);
    assert!(told.ends_with("1 more; `evolve-md review --since HEAD` lists them."), "{told}");
    assert!(told.chars().count() < 700, "{told}");
    let all = told + &stop(&project).stdout;
    assert_eq!([1, 3, 5, 7].map(|line| all.matches(&format!("CLAUDE.md:{line}")).count()), [1; 4]);
}

#[test]
fn of_a_long_statement_the_touched_part_is_told() {
    let text = format!("```ts\n{}sync(u.isSponsor);\n```\n", "other(step);\n".repeat(9));
    let project = started();
    project
        .write("CLAUDE.md", text)
        .write("src/access.ts", "other(step);\nsync(u.isSponsor);\n")
        .commit();
    project.start_session();
    let told = project.edit("src/access.ts", "isSponsor", "hasPlan").context();
    assert!(told.contains("CLAUDE.md:11 `…") && told.contains("sync(u.isSponsor);`"), "{told}");
}

#[test]
fn a_command_is_told_of_the_paths_that_it_names() {
    for command in [
        "sed -i s/a/b/ src/access.ts",
        "(cd src && sed -i s/a/b/ access.ts)",
        "sed -i s/a/b/ src/*.ts",
        "python3 - <<'E'\nopen('src/access.ts', 'w').write(text)\nE",
        "*** Begin Patch\n*** Update File: src/access.ts\n@@\n-a\n+b\n*** End Patch",
    ] {
        drop_sponsor(&started()).ran(command).says(SYNC);
    }
    started().remove("src/access.ts").ran("rm src/access.ts").says(SYNC);
    drop_sponsor(&started()).failed("sed -i s/a/b/ src/access.ts && false", 1).says(SYNC);
}

#[test]
fn a_commit_is_told_of_what_no_call_named() {
    let project = started();
    drop_sponsor(&project).ran("npm run codemod").is_silent();
    project.commit();
    project.ran("git ci").says(SYNC);
}

#[test]
fn the_end_of_the_turn_tells_the_user_and_the_next_prompt_tells_the_model() {
    let project = started();
    drop_sponsor(&project).ran("npm run codemod src").is_silent();
    let reply = stop(&project).says("may have made CLAUDE.md:1 false").json();
    assert_eq!(reply.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
    let prompt = || project.hook("audit", "UserPromptSubmit", json!({"prompt": "go on"}));
    assert!(prompt().context().contains(SYNC));
    prompt().is_silent();
    stop(&project).is_silent();
}

#[test]
fn what_the_user_has_put_right_meanwhile_is_not_told_with_the_prompt() {
    let project = started();
    stop(drop_sponsor(&project)).says("CLAUDE.md:1");
    project.git("checkout .");
    project.hook("audit", "UserPromptSubmit", json!({"prompt": "go on"})).is_silent();
}

#[test]
fn a_moved_file_keeps_its_words() {
    for (from, to) in [("src/access.ts", "src/rights.ts"), ("src", "lib")] {
        let project = started();
        project.rename(from, to).ran(&format!("mv {from} {to}")).is_silent();
        stop(&project).is_silent();
    }
}

#[test]
fn changes_that_are_not_the_sessions_are_not_told() {
    let project = started();
    drop_sponsor(&project).start_session();
    project.ran("cat src/access.ts").is_silent();
    stop(&project).is_silent();

    project.git("checkout -qb other");
    project.commit();
    project.git("checkout -q main");
    project.start_session();
    project.git("merge -q --no-ff --no-commit other");
    project.ran("git diff src/access.ts").is_silent();
    stop(&project).is_silent();
    project.git("commit -qm merge");
    project.ran("git commit").is_silent();
}

#[test]
fn a_line_that_the_session_has_reworded_is_not_told() {
    let project = started();
    project.edit("CLAUDE.md", "with `isSponsor`", "with a plan, no longer `isSponsor`");
    project.edit("src/access.ts", "isSponsor", "hasPlan").is_silent();
    stop(&project).is_silent();
}

#[test]
fn a_line_that_is_proved_false_is_told_as_that_alone() {
    let project = Sandbox::citing("Queries are in `src/db/a.rs`.\n", &["src/db/a.rs", "src/b.rs"]);
    project.start_session();
    let told = project.remove("src/db").ran("rm -r src/db").context();
    assert!(told.contains("[missing-path]") && !told.contains("may have"), "{told}");
}

#[test]
fn an_edit_to_a_verdicts_evidence_is_told_at_once() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "A trial lasts two weeks.\n"),
        ("a.ts", "const FREE = 14;\n"),
    ]);
    let id = &project.run("review --json").json()["statements"][0]["id"];
    let evidence = json!([{"path": "a.ts", "quote": "FREE = 14"}]);
    let verdicts = json!({"verdicts": [{"id": id, "verdict": "holds", "evidence": evidence}]});
    project.pipe("review --record", &verdicts.to_string()).exits(0);
    project.start_session();
    project.edit("a.ts", "14", "30").says("[evidence-changed]");
    for _ in 0..2 {
        project.start_session().says("[evidence-changed]");
    }
}

#[test]
fn the_index_follows_the_instructions() {
    let project = started();
    project.edit("src/cart.ts", "1", "2").is_silent();
    project.write("CLAUDE.md", "The cart keeps a `total`.\n").commit();
    project.edit("src/cart.ts", "total", "sum").says("CLAUDE.md:1");
    project.write("src/CLAUDE.md", "Sync needs `isSponsor`.\n").commit();
    project.start_session();
    project.edit("src/access.ts", "isSponsor", "hasPlan").says("src/CLAUDE.md:1");
}

#[test]
fn drift_alerts_switches_it_off() {
    let project = started();
    project.configure(json!({"drift_alerts": false}));
    project.edit("src/access.ts", "isSponsor", "hasPlan").is_silent();
    stop(&project).is_silent();
}
