//! `compact --verify`: what counts as a loss.

use crate::support::briefs::replacing;
use crate::support::*;

fn verify(project: &Sandbox) -> Run {
    project.run("compact --verify --since HEAD")
}

fn edited(before: &str, after: &str) -> Sandbox {
    let project = Sandbox::with(&[("CLAUDE.md", before), ("api/a.py", "a")]);
    project.write("CLAUDE.md", after);
    project
}

#[test]
fn a_reviewer_verifies_without_any_state() {
    let text = "## Never\n\n- Force-push.\n\n## Style\n\n- Use *tabs*.\n";
    let project = edited(text, text);
    verify(&project).exits(0).says("No instruction file has changed");
    verify(project.write("CLAUDE.md", text.replace("Never", "Always")))
        .exits(1)
        .says("back under `never`");
    verify(project.write("CLAUDE.md", "## Never\n\n- Force-push.\n")).exits(1).says("lost: 1 rule");
    project
        .run("compact --verify --since HEAD --markdown")
        .exits(1)
        .says("| 1 rule | lost |")
        .says("\\*tabs\\*");
    verify(project.write("docs/style.md", "# Style\n\n- Use *tabs*.\n"))
        .exits(1)
        .says("nothing leads to it");
    project.write("CLAUDE.md", "## Never\n\n- Force-push.\n\n<!-- docs/style.md -->\n");
    verify(&project).exits(1).says("nothing leads to it");
    project.write("CLAUDE.md", "## Never\n\n- Force-push.\n\nSee `docs/style.md`.\n");
    verify(&project).exits(0).says("read on request");
    verify(project.write(".gitignore", "docs/style.md\n")).exits(1).says("git ignores it");
}

#[test]
fn a_change_of_meaning_is_a_loss() {
    const LONG: &str = "push straight to the main branch of the repository";
    for (before, after) in [
        ("## Never touch vendor\n\n## Style\n\nTabs.", "## Style\n\nTabs."),
        ("# Never touch vendor\n\nTabs.", "# App\n\nTabs."),
        ("Allowed:\n- a\n\nForbidden:\n- b", "Allowed:\n- b\n\nForbidden:\n- a"),
        ("**Allowed**\n\na\n\n**Forbidden**\n\nb", "**Allowed**\n\nb\n\n**Forbidden**\n\na"),
        ("- Allowed\n  - a\n- Forbidden\n  - b", "- Allowed\n  - b\n- Forbidden\n  - a"),
        (
            "| Allowed |\n|-|\n| a |\n\n| Not |\n|-|\n| b |",
            "| Allowed |\n|-|\n| b |\n\n| Not |\n|-|\n| a |",
        ),
        ("## Git\n\n- Rebase.", "## Git\n\n### Never\n\n- Rebase."),
        (&format!("- {LONG}"), &format!("- Never {LONG}")),
        ("<rules>\nSign commits.\n</rules>", "<rules>\n</rules>"),
    ] {
        verify(&edited(before, after)).exits(1);
    }
}

#[test]
fn a_change_of_form_is_none() {
    for (before, after) in [
        ("# App\n\n## A\n\nOne\ntwo.", "# Shop\n\n## Outer\n\n### A\n\nOne two."),
        ("**Allowed:**\n- a", "## Allowed\n\n**Allowed:**\n\n* a"),
        (
            "- Releases follow the steps below.",
            "- Releases follow the steps below. They are in `a.md`.",
        ),
        ("## Empty\n\n## B\n\nb", "## B\n\nb\n\n## Empty"),
    ] {
        verify(&edited(before, after)).exits(0);
    }
}

#[test]
fn text_in_a_file_that_this_agent_does_not_load_is_stranded() {
    for (file, head, why) in [
        ("AGENTS.md", "", "only other agents"),
        ("GEMINI.md", "", "only other agents"),
        (".cursor/rules/a.mdc", "", "only other agents"),
        (".claude/agents/a.md", "---\nname: a\ndescription: A\n---\n", "nothing leads to it"),
        (".claude/rules/a.md", "---\npaths: [nope/**]\n---\n", "match no file"),
    ] {
        let project = edited("Hi.\n\nSign commits.\n", "Hi.\n");
        verify(project.write(file, format!("{head}Sign commits.\n"))).exits(1).says(why);
    }
}

#[test]
fn an_import_that_is_dropped_strands_its_file() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Hi.\n\n@docs/a.md\n@docs/b.md\n"),
        ("docs/a.md", "A."),
        ("docs/b.md", "B."),
    ]);
    verify(project.write("CLAUDE.md", "Hi.\n\n@docs/b.md\n"))
        .exits(1)
        .says("stranded in docs/a.md");
}

#[test]
fn a_fix_or_a_reviews_correction_is_no_loss_and_another_edit_is() {
    let project = Sandbox::citing(
        "In `src/a.ts`:\n- Use tabs.\n\nIt has ten slots.\n\nIt is red.",
        &["src/a.ts", "src/k.ts"],
    );
    let base = project.git("rev-parse HEAD");
    project.rename("src/a.ts", "lib/a.ts").commit();
    project.run("check --fix").exits(0);
    project.review("", &[("slots", replacing("ten", "two")), ("red", replacing("", ""))]).exits(0);
    project.run("review --apply").exits(0);
    verify(&project).exits(0).says("corrected: 3 rules");
    project.commit();
    project.run(&format!("compact --verify --since {base}")).exits(0);
    project.write("CLAUDE.md", project.read("CLAUDE.md").replace("lib/a.ts", "src/k.ts"));
    project.run(&format!("compact --verify --since {base}")).exits(1);
}

#[test]
fn two_compactions_in_a_row_are_verified_and_undone_together() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "## Storage\n\nIt is slow.\n"),
        ("web/CLAUDE.md", "## Pages\n\nThey are static.\n"),
    ]);
    project.run("compact --move Storage --to docs/s.md --apply").exits(0);
    project.run("compact web/CLAUDE.md --move Pages --to docs/p.md --apply").exits(0);
    let moved = project.read("docs/s.md");
    project.remove("docs/s.md").run("compact --verify").exits(1).says("It is slow.");
    project.write("docs/s.md", moved).run("compact --verify").exits(0).says("web/CLAUDE.md since");
    project.run("compact --undo").exits(0);
    assert_eq!(project.git("status --porcelain"), "");
}
