//! With `core.autocrlf`, git stores LF and checks out CRLF, so no file is equal to its blob.

use serde_json::json;

use crate::support::*;

const RULES: &str = "# Shop

The plans are in `src/plans.ts`, and `make test` tests them.
Run `make lint` before a commit. See [the guide](docs/guide.md#setup).

New users start on the Lite plan.

@docs/guide.md

";
const PLANS: &str = "export const DEFAULT_PLAN = 'lite';\nexport const TRIAL_DAYS = 14;\n";

fn shop() -> Sandbox {
    let rules = format!("{RULES}{HEADING}\n{}", entry("2026-06-10", "db", "Use WAL"));
    Sandbox::with(&[
        ("CLAUDE.md", &rules),
        (".claude/rules/code.md", "---\npaths:\n  - \"src/**\"\n---\nKeep it short.\n"),
        (".gitignore", "/out\n"),
        ("Makefile", "test:\n\ttrue\nlint:\n\ttrue\n"),
        ("docs/guide.md", "# Guide\n\n## Setup\n"),
        ("src/plans.ts", PLANS),
        ("src/index.ts", "export {};\n"),
    ])
}

fn checked_out_with_crlf(origin: &Sandbox) -> Sandbox {
    origin.git("clone -q -c core.autocrlf=true . ../crlf");
    let clone = origin.at("../crlf");
    assert!(clone.read("CLAUDE.md").starts_with("# Shop\r\n"));
    clone
}

#[test]
fn the_findings_are_those_of_a_checkout_with_lf() {
    let origin = shop();
    origin.rename("src/plans.ts", "lib/plans.ts").write("Makefile", "test:\n\ttrue\n");
    origin.write("docs/guide.md", "# Guide\n\n## Install\n").commit();
    let clone = checked_out_with_crlf(&origin);
    assert_eq!(origin.errors().len(), 3);
    for arguments in ["--hints", "--since HEAD~1", "--since HEAD"] {
        assert_eq!(clone.report(arguments), origin.report(arguments), "{arguments}");
    }
    for command in ["diff HEAD", "diff HEAD~1"] {
        assert_eq!(clone.run(command).exits(0).stdout, origin.run(command).stdout, "{command}");
    }
}

#[test]
fn a_move_that_is_not_committed_is_followed_past_a_near_copy() {
    let clone = checked_out_with_crlf(&shop());
    clone.write("lib/copy.ts", PLANS.replace('\n', " \r\n"));
    clone.rename("src/plans.ts", "lib/tiers.ts").run("check --fix").exits(0);
    assert!(clone.read("CLAUDE.md").contains("`lib/tiers.ts`"));
}

#[test]
fn a_write_keeps_crlf_and_changes_only_its_own_lines() {
    let clone = checked_out_with_crlf(&shop());
    clone.run("note ci 'Pin the runner' --why 'it broke'").exits(0);
    clone.rename("src/plans.ts", "src/tiers.ts").run("check --fix").exits(0);
    assert!(!clone.read("CLAUDE.md").replace("\r\n", "").contains(['\r', '\n']));
    assert_eq!(clone.git("diff --numstat CLAUDE.md"), "2\t1\tCLAUDE.md");
}

#[test]
fn a_verdict_recorded_with_lf_still_holds() {
    let origin = shop();
    let waiting = |project: &Sandbox| project.run("review --json").json()["statements"].clone();
    let before = waiting(&origin);
    let fact = before.as_array().unwrap().iter().find(|it| it["line"] == 6).unwrap();
    let evidence = [json!({"path": "src/plans.ts", "quote": PLANS.trim()})];
    let verdict = json!({"id": fact["id"], "verdict": "holds", "evidence": evidence});
    origin.pipe("review --record", &json!({"verdicts": [verdict]}).to_string()).exits(0);
    origin.commit();
    let clone = checked_out_with_crlf(&origin);
    clone.run("check --coverage").exits(0).says("1 confirmed");
    assert_eq!(waiting(&clone), waiting(&origin));
}

#[test]
fn the_hooks_read_it_as_they_read_lf() {
    let clone = checked_out_with_crlf(&shop());
    let old = entry("2026-06-10", "db", "Use WAL");
    let adding = |line: &str| clone.lint_edit("CLAUDE.md", &old, &format!("{old}{line}"));
    adding(&entry("2026-06-11", "ci", "Pin the runner")).is_silent();
    adding("- yesterday — **ci** — x\n").denies("does not start with a date");
    clone.remove("src/plans.ts");
    assert!(clone.start_session().context().contains("CLAUDE.md:3"));
}
