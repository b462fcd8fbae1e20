use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

fn filler(subject: &str, count: usize) -> String {
    (0..count).map(|n| format!("- {subject} note {n} is about errors.\n")).collect()
}

fn big() -> String {
    format!(
        "# Shop\n\nA web shop.\n\n## Never\n\n- Force-push to main.\n\n## Commands\n\n```sh\nmake test\n```\n\n\
         ## Handlers\n\nThey live in `api/`. See [the past](#background) and [the guide](docs/guide.md).\n\n\
         - Do not log a card number.\n{}\n## Releasing\n\n{}\n## Background\n\n### Early days\n\n{}",
        filler("Handler", 60),
        filler("Release", 60),
        filler("History", 60)
    )
}

fn shop(name: &str, text: &str) -> Sandbox {
    let code =
        [("api/a.py", "a"), ("web/a.ts", "b"), ("Makefile", "test:\n"), ("docs/guide.md", "Hi")];
    Sandbox::with(&[&[(name, text)], &code[..]].concat())
}

fn status(project: &Sandbox) -> String {
    project.git("status --porcelain --ignored")
}

#[test]
fn each_kind_of_text_goes_to_its_place_and_the_essentials_stay() {
    let project = shop("CLAUDE.md", &big());
    project.run("compact --budget 1KB").exits(0).says("tokens saved").says("add --apply");
    assert_eq!(status(&project), "");
    project.run("compact --budget 1KB --apply").exits(0).omits("over the budget");
    let left = project.read("CLAUDE.md");
    for kept in
        ["A web shop.", "Force-push", "make test", "## Handlers\n\n- Do not log a card number."]
    {
        assert!(left.contains(kept), "{left}");
    }
    let rule = project.read(".claude/rules/handlers.md");
    assert!(rule.starts_with("---\npaths:\n  - \"api/**/*\"\n---\n\n## Handlers\n"), "{rule}");
    assert!(
        rule.contains("(../../docs/agents/background.md#background)")
            && rule.contains("(../../docs/guide.md)")
    );
    assert!(project.read(".claude/skills/releasing/SKILL.md").contains("Release note 59"));
    assert!(
        project.read("docs/agents/background.md").starts_with("## Background\n\n### Early days\n")
    );
    project.run("context api/a.py").says("handlers.md");
    project.run("check").exits(0).omits("warning");
    project.run("compact --verify").exits(0).says("it loads with").says("when the skill is used");
    project.run("compact --undo").exits(0);
    assert!(status(&project).is_empty() && !project.has(".claude"));
}

#[test]
fn a_file_within_its_budget_is_left_alone_and_a_hopeless_budget_is_named() {
    let project = shop("CLAUDE.md", &big());
    project.run("compact --budget 1MB").exits(2).says("such as 10KB");
    project.run("compact --budget 100kb --apply").exits(0).says("nothing to move");
    assert_eq!(status(&project), "");
    project.run("compact --budget 50").says("over the budget");
}

#[test]
fn a_label_is_never_parted_from_its_list() {
    let text = big() + "\n**Never acceptable:**\n- A bare `unwrap`.\n\nIn tests:\n- Never sleep.\n";
    let project = shop("CLAUDE.md", &text);
    project.run("compact --budget 1KB --apply").exits(0);
    assert!(project.read("CLAUDE.md").contains("**Never acceptable:**\n- A bare `unwrap`."));
    assert!(project.read("docs/agents/background.md").contains("In tests:\n- Never sleep."));
}

#[test]
fn another_tools_wrapper_stays_whole() {
    let project = shop(
        "CLAUDE.md",
        &format!(
            "<house-rules>\n=== rules ===\n\n{}\n| a |\n|---|\n| b |\n</house-rules>\n",
            big()
        ),
    );
    project.run("compact --budget 1KB --apply").exits(0);
    let left = project.read("CLAUDE.md");
    assert!(left.contains("<house-rules>") && left.contains("</house-rules>"), "{left}");
    assert!(!left.contains("History note"));
    project.run("compact --verify").exits(0);
}

#[test]
fn nothing_goes_where_git_would_ignore_it() {
    let project = shop("CLAUDE.md", &big());
    project.write(".gitignore", ".claude/\n").commit();
    project.run("compact --budget 1KB --apply").exits(0);
    assert!(project.read("api/CLAUDE.md").contains("Handler note 1") && !project.has(".claude"));
}

#[test]
fn an_agents_file_gets_places_that_its_readers_load() {
    let project = shop("AGENTS.md", &big());
    project.run("compact --budget 1KB --apply").exits(0);
    assert!(project.has("api/AGENTS.md") && project.has(".agents/skills/releasing/SKILL.md"));
    project.run("compact --verify").exits(0);
}

#[test]
fn imports_the_log_and_linked_anchors_stay() {
    let entry = entry(&days_ago(1), "db", "Use SQLite.");
    let text = format!("{}\n## Style\n\n@docs/guide.md\n\n{}", big(), log(&entry));
    let project = shop("CLAUDE.md", &text);
    project.write("README.md", "See [why](CLAUDE.md#early-days).\n").commit();
    project.run("compact --budget 1KB --apply").exits(0);
    let left = project.read("CLAUDE.md");
    assert!(
        left.contains("@docs/guide.md")
            && left.contains("Use SQLite.")
            && !left.contains("History note")
    );
    project.run("check README.md").exits(0);
    project.run("compact --move Style --to docs/style.md").exits(2).says("an import");
}

#[test]
fn a_saved_plan_can_be_edited_and_is_checked() {
    let project = shop("CLAUDE.md", &big());
    let plan = project.run("compact --budget 1KB --json").json();
    let with = |key: &str, value: Value| {
        let mut plan = plan.clone();
        plan["moves"][0][key] = value;
        project.write("plan.json", plan.to_string()).run("compact --plan plan.json --apply")
    };
    with("to", json!("../out.md")).exits(2).says("from the root");
    with("to", json!("CLAUDE.md")).exits(2).says("the file itself");
    with("paths", json!(["**"])).exits(2).says("every session");
    with("lines", json!([[11, 12]])).exits(2).says("cuts through");
    with("lines", json!([[1, 9999]])).exits(2).says("has no lines");
    with("to", json!(".claude/rules/api.md")).exits(0);
    assert!(project.read(".claude/rules/api.md").contains("Handler note 1"));
    project.run("compact --plan plan.json --apply").exits(2).says("has changed since");
}

#[test]
fn sections_move_by_hand_and_share_one_index() {
    let project = shop("CLAUDE.md", &big());
    project.run("compact --move Nothing --to docs/x.md").exits(2).says("`Handlers`");
    project.run("compact --move handlers --to .claude/rules/api.md --apply").exits(0);
    project.run("compact --move Background --to docs/guide.md --apply").exits(0);
    assert!(project.read("docs/guide.md").starts_with("Hi\n\n## Background"));
    assert_eq!(project.read("CLAUDE.md").matches("## More instructions").count(), 1);
    project.run("compact --verify").exits(0);
    project.run("compact --undo").exits(0);
    assert_eq!(status(&project), "");
}

#[test]
fn moved_text_is_still_checked_and_keeps_its_verdict() {
    let project = shop("CLAUDE.md", &(big() + "\nThe page is `web/a.ts`, as it always was.\n"));
    let listed = project.run("review --json").json();
    let mut all = listed["statements"].as_array().unwrap().iter();
    let one = all.find(|it| it["text"].as_str().unwrap().contains("The page")).unwrap();
    let verdict =
        json!({"verdicts": [{"id": one["id"], "verdict": "false", "reason": "It is not."}]});
    project.pipe("review --record", &verdict.to_string()).exits(0);
    project.run("compact --move Background --to docs/past.md --apply").exits(0);
    project.commit();
    assert_eq!(project.findings("refuted")[0]["file"], "docs/past.md");
    project.rename("web/a.ts", "web/b.ts").commit();
    assert_eq!(project.found("missing-path"), ["web/a.ts"]);
}

#[test]
fn a_reviewer_verifies_without_any_state() {
    let text = "## Never\n\n- Force-push.\n\n## Style\n\n- Use *tabs*.\n";
    let project = shop("CLAUDE.md", text);
    let verify = || project.run("compact --verify --since HEAD");
    verify().exits(0).says("No instruction file has changed");
    project.write("CLAUDE.md", text.replace("Never", "Always"));
    verify().exits(1).says("back under `never`");
    project.write("CLAUDE.md", "## Never\n\n- Force-push.\n");
    verify().exits(1).says("lost: 1 rule");
    project
        .run("compact --verify --since HEAD --markdown")
        .exits(1)
        .says("| 1 rule | lost |")
        .says("\\*tabs\\*");
    project.write("docs/style.md", "# Style\n\n- Use *tabs*.\n");
    verify().exits(1).says("nothing leads to it");
    project.write("CLAUDE.md", "## Never\n\n- Force-push.\n\nSee `docs/style.md`.\n");
    verify().exits(0).says("read on request");
    project.write(".gitignore", "docs/style.md\n");
    verify().exits(1).says("git ignores it");
}

const SHAPES: [&str; 12] = [
    "\n# Top §\n",
    "\n## Part §\n",
    "\n### Releasing §\n",
    "\nOld style §\n---\n",
    "\n## Never §\n",
    "- Item § is in `api/`, among many other words that make it long.\n",
    "- Never do §.\n",
    "  - Nested §.\n",
    "\nText § with many words in it, so that it weighs something,\nand more §.\n\n",
    "\n```py\n# code §\n\nrun(§)\n```\n",
    "\n<!-- remark § -->\n\n",
    "\n1. Step §.\n",
];

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_line_is_lost_or_doubled_and_undo_is_exact(
        shapes in prop::collection::vec(0..SHAPES.len(), 1..150),
        budget in 1..1500usize,
        is_from_windows: bool,
    ) {
        let numbered = shapes.iter().enumerate().map(|(n, shape)| SHAPES[*shape].replace('§', &n.to_string()));
        let mut text = numbered.collect::<String>().trim_end().to_owned();
        if is_from_windows {
            text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        }
        let project = shop("CLAUDE.md", &text);
        project.run(&format!("compact --budget {budget} --apply")).exits(0);
        let names = project.git("ls-files -co *.md");
        let after: Vec<String> = names.lines().map(|name| project.read(name)).collect();
        let mixes_endings = |file: &String| file.len() > 2 && file.replace("\r\n", "").contains('\n');
        prop_assert!(!is_from_windows || !after.iter().any(mixes_endings));
        for line in text.lines().map(|it| it.trim_start_matches('\u{feff}')).filter(|it| it.contains(char::is_numeric)) {
            let lines = after.iter().flat_map(|file| file.trim_start_matches('\u{feff}').lines());
            let copies = lines.filter(|other| *other == line).count();
            let is_heading = line.starts_with("Old") || line.starts_with('#') && !line.contains("code");
            prop_assert!(copies == 1 || is_heading && copies > 1, "{copies} of {line}: {after:#?}");
        }
        project.run("compact --verify").exits(0);
        project.run("compact --undo");
        prop_assert_eq!((project.read("CLAUDE.md"), status(&project)), (text, String::new()));
    }
}
