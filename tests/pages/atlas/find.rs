//! What Find keeps, and which node a name leads to.

use super::*;
use crate::support::skills::subagent;

const LONG_NAME: &str = "a-name-that-is-too-long-to-be-drawn-whole";

fn planners() -> Sandbox {
    let project = Sandbox::plain();
    for (name, description) in [
        ("audit", "Checks a plan, then a draft"),
        ("floor-plan", "Rooms"),
        ("first-draft", "Words"),
        ("drafting-board", "Lines"),
        ("plan", "Steps"),
        (LONG_NAME, "Long"),
    ] {
        project.write(&format!(".claude/skills/{name}/SKILL.md"), skill(description, ""));
    }
    project.write(".claude/agents/planner.md", subagent("planner", ""));
    let (plan, critic) = (skill("Other steps", ""), subagent("critic", ""));
    project.plugin("kit", true, &[("skills/plan/SKILL.md", &plan), ("agents/critic.md", &critic)]);
    project
}

/// The id of what Enter pins.
fn pinned_by(page: &mut Page, words: &str) -> String {
    find(page, words);
    page.press("Enter");
    let id = page.eval("document.querySelector('#details.pinned h2')?.textContent ?? 'nothing'");
    page.press("Escape");
    id.as_str().unwrap().to_owned()
}

#[test]
fn enter_pins_an_exact_name_before_a_prefix_and_that_before_the_rest() {
    let project = planners();
    let Some(mut page) = rendered(&project) else { return };
    for view in ["By scope", "Table"] {
        for (words, id) in [("plan", "plan"), ("draft", "drafting-board"), ("-dra", "first-draft")]
        {
            click(&mut page, "[role=tab]", view);
            assert_eq!(pinned_by(&mut page, words), id, "{words} in {view}");
        }
    }
}

#[test]
fn a_name_matches_however_it_is_drawn_or_invoked() {
    let project = planners();
    let Some(mut page) = rendered(&project) else { return };
    for (words, id) in [
        ("@planner", "agent/planner"),
        ("@Plan", "agent/planner"),
        ("/plan", "plan"),
        (" PLAN ", "plan"),
        ("kit:plan", "kit:plan"),
        ("/Kit:Plan", "kit:plan"),
        ("@critic", "agent/kit:critic"),
        ("@kit:critic", "agent/kit:critic"),
        ("a-name-that-is-too-long-to-be-dra…", LONG_NAME),
        (LONG_NAME, LONG_NAME),
        ("@audit", "nothing"),
    ] {
        assert_eq!(pinned_by(&mut page, words), id, "{words}");
    }
    find(&mut page, "project");
    assert_eq!(shown(&mut page, ".frame")[0], "project");
    assert_in_sight(&mut page, "#scope [aria-label^='floor-plan,']");
}

#[test]
fn find_counts_its_matches_and_brings_them_into_sight_past_a_pin() {
    at_each_width(60, |page| {
        click(page, ".node", "to-spec");
        // They are scattered over a group that is larger than any of the screens.
        find(page, " 7  NUMBER");
        assert_eq!(page.text("#count").split_once(" of ").unwrap().0, "6");
        assert_in_sight(page, "#scope .match, #scope .chosen, #count");
        assert!(label_size(page) >= 10.0);

        find(page, "no such thing");
        assert!(page.text("#count").starts_with("0 of "));
        assert_in_sight(page, "#nothing");
        page.press("Escape");
        assert_eq!((page.text("#count"), shown(page, "#nothing")), (String::new(), json!([])));
        assert_in_sight(page, "#scope .chosen");
    });
}

#[test]
fn find_keeps_only_the_categories_and_rows_that_match() {
    at_each_width(20, |page| {
        find(page, "to-code");
        click(page, "[role=tab]", "By category");
        assert_eq!(shown(page, ".node"), json!(["uncategorized", "to-code"]));
        assert_in_sight(page, "#category .node:not([hidden])");
        find(page, "no such thing");
        assert_eq!(shown(page, ".node"), json!([]));
        click(page, "[role=tab]", "Table");
        find(page, "to-code");
        assert_eq!(shown(page, "tbody button"), json!(["kit:to-code"]));
        page.press("Enter");
        assert_eq!(focused(page), "kit:to-code");
        assert_in_sight(page, "#scope .chosen");
    });
}
