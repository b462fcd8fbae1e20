use serde_json::{Value, json};

use crate::support::*;

const EVIDENCE: &str = ".claude/evolving-claude-md/evidence";
const FACT: &str = "New users start on the Lite plan.";
const CODE: &str = "export const DEFAULT_PLAN = 'lite';\nexport const TRIAL_DAYS = 14;\n";

fn shop() -> Sandbox {
    Sandbox::with(&[("CLAUDE.md", &format!("# Shop\n\n{FACT}\n")), ("src/plans.ts", CODE)])
}

fn waiting(project: &Sandbox) -> Vec<Value> {
    project.run("review --json").exits(0).json()["statements"].as_array().unwrap().clone()
}

/// Answers for the first statement that waits.
fn answer(project: &Sandbox, verdict: &str, evidence: Value) -> Run {
    let id = &waiting(project)[0]["id"];
    let one = json!({"id": id, "verdict": verdict, "reason": "It is Pro.", "evidence": evidence});
    project.pipe("review --record", &json!({"verdicts": [one]}).to_string())
}

fn quoting(path: &str, quote: &str) -> Value {
    json!([{"path": path, "quote": quote}])
}

fn confirmed() -> Sandbox {
    let project = shop();
    answer(&project, "holds", quoting("src/plans.ts", "DEFAULT_PLAN = 'lite'")).exits(0);
    project.commit();
    project
}

#[test]
fn facts_are_listed_in_order_and_orders_are_not() {
    let text =
        format!("Keep functions short.\n\n{FACT}\n\nOrders go through `OrderCache` first.\n");
    let listed = waiting(shop().write("CLAUDE.md", text));
    assert_eq!(listed.len(), 2);
    assert!(listed[1]["why"].as_str().unwrap().contains("OrderCache"), "{listed:?}");
    assert_eq!((&listed[0]["text"], &listed[0]["line"]), (&json!(FACT), &json!(3)));
}

#[test]
fn a_second_run_has_nothing_to_do() {
    let project = confirmed();
    project.run("review").says("Nothing to review");
    project.run("check --coverage").says("1 confirmed");
}

#[test]
fn a_verdict_follows_its_words_and_lapses_with_them() {
    let project = confirmed();
    let reflowed = "\u{feff}* New users start\r\n  on the **Lite** plan.\r\n";
    project.write("CLAUDE.md", "# Shop\n").write(".claude/rules/plans.md", reflowed);
    assert_eq!(waiting(&project), [Value::Null; 0]);
    project.write(".claude/rules/plans.md", FACT.replace("Lite", "Pro"));
    assert_eq!(waiting(&project).len(), 1);
    project.run("review --prune").says("Removed 1 verdict");
}

#[test]
fn evidence_survives_a_rename_and_a_formatter() {
    let project = confirmed();
    project.rename("src/plans.ts", "lib/plans.ts").commit();
    project.write("lib/plans.ts", CODE.replace(" = 'lite'", " =\r\n\t\"lite\"")).commit();
    project.is_clean();
    assert!(waiting(&project).is_empty());
}

#[test]
fn changed_evidence_names_its_commit_and_the_new_line() {
    let project = confirmed();
    let commit = project.write("src/plans.ts", CODE.replace("lite", "pro")).commit();
    project.write("other.txt", "x").commit();
    let finding = &project.findings("evidence-changed")[0];
    assert_eq!(finding["evidence"]["commit"], commit);
    assert!(finding["message"].as_str().unwrap().contains("DEFAULT_PLAN = 'pro'"));
    project.run("check --since HEAD~2").says("evidence-changed");
    project.run("check --since HEAD~1").omits("evidence-changed");
    assert_eq!(waiting(&project).len(), 1);
}

#[test]
fn the_session_that_changes_evidence_is_told() {
    let project = confirmed();
    project.start_session().omits("DEFAULT_PLAN");
    project.write("src/plans.ts", CODE.replace("lite", "pro"));
    project.hook("audit", "Stop", json!({})).says("DEFAULT_PLAN");
}

#[test]
fn an_absence_is_watched_too() {
    for evidence in
        [json!({"word": "ProPlan", "absent": true}), json!({"path": "src/pro.ts", "absent": true})]
    {
        let project = shop();
        answer(&project, "holds", json!([evidence])).exits(0);
        project.commit();
        project.is_clean();
        project.write("src/pro.ts", "class ProPlan {}").commit();
        assert_eq!(project.findings("evidence-changed").len(), 1);
    }
}

#[test]
fn bad_evidence_is_rejected_and_nothing_is_stored() {
    let project = shop();
    let key = format!("KEY = '{}'", fake_token());
    project.write_all(&[(".gitignore", "out/\n"), ("out/plans.js", CODE), ("src/key.ts", &key)]);
    project.commit();
    for (evidence, why) in [
        (json!([]), "needs evidence"),
        (quoting("src/plans.ts", "DEFAULT_PLAN = 'pro'"), "is not in"),
        (quoting("src/plans.ts", "="), "too short"),
        (quoting("CLAUDE.md", FACT), "instruction file"),
        (quoting("out/plans.js", "DEFAULT_PLAN = 'lite'"), "ignore"),
        (quoting("../plans.ts", "DEFAULT_PLAN = 'lite'"), "outside the project"),
        (quoting("src/key.ts", &key), "credential"),
        (json!([{"word": "TRIAL_DAYS", "absent": true}]), "is in `src/plans.ts`"),
    ] {
        answer(&project, "holds", evidence).exits(3).says(why).omits(&fake_token());
    }
    project.pipe("review --record", "[1").exits(2).says("verdicts");
    assert!(!project.has(EVIDENCE));
}

#[test]
fn a_false_line_warns_until_it_is_changed() {
    let project = shop();
    answer(&project, "false", quoting("src/plans.ts", "DEFAULT_PLAN = 'lite'")).exits(0);
    project.run("check").exits(0).says("warning[refuted]").says("It is Pro.");
    project.write("CLAUDE.md", "New users start on the Pro plan.\n").is_clean();
}

#[test]
fn no_claim_silences_a_hint_and_never_a_proof() {
    let project =
        Sandbox::citing("The parser is in `src/a.ts` and `src/b.ts` today.", &["src/a.ts"]);
    assert_eq!(project.hinted("missing-path"), ["src/b.ts"]);
    answer(&project, "no-claim", json!([])).exits(0);
    assert!(project.hinted("missing-path").is_empty());
    project.rename("src/a.ts", "lib/a.ts").commit();
    assert_eq!(project.found("missing-path"), ["src/a.ts"]);
}

#[test]
fn two_branches_judge_one_statement_and_merge() {
    let project = shop();
    project.git("checkout -qb side");
    answer(&project, "holds", quoting("src/plans.ts", "DEFAULT_PLAN = 'lite'")).exits(0);
    project.commit();
    project.git("checkout -q -");
    answer(&project, "unknown", json!([])).exits(0);
    project.commit();
    project.git("merge -q --no-edit side");
    assert_eq!(project.git(&format!("ls-files {EVIDENCE}")).lines().count(), 2);
    assert!(waiting(&project).is_empty());
}

#[test]
fn an_ignored_record_serves_one_person_and_says_so() {
    let project = shop();
    project.write(".gitignore", ".claude/\n").commit();
    answer(&project, "holds", quoting("src/plans.ts", "DEFAULT_PLAN = 'lite'")).says("only you");
    project.write("src/plans.ts", CODE.replace("lite", "pro")).commit();
    assert_eq!(project.findings("evidence-changed").len(), 1);
}

#[test]
fn a_verdict_on_a_private_file_is_not_shared() {
    let project = shop();
    project.write("CLAUDE.md", "# Shop\n").write(".gitignore", "CLAUDE.local.md\n").commit();
    answer(project.write("CLAUDE.local.md", FACT), "unknown", json!([])).exits(0);
    assert!(waiting(&project).is_empty());
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn a_damaged_record_is_named() {
    let project = confirmed();
    project.write(&format!("{EVIDENCE}/x.json"), "{");
    project.run("review").says("x.json is no verdict").says("Nothing to review");
}
