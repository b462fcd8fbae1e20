//! `atlas.html`.

use serde_json::{Value, json};

use crate::browser::{HOSTILE, Page};
use crate::support::skills::{ATLAS, skill};
use crate::support::*;

/// Four linked skills, the built-ins, and `extra` skills with one file each.
fn open(extra: usize) -> Option<(Sandbox, Page)> {
    let project = Sandbox::plain();
    project.plugin(
        "kit",
        true,
        &[
            (
                "skills/to-spec/SKILL.md",
                &skill(HOSTILE, "Read [a](a.md), then [b](gone.md). Hand over to `to-code`."),
            ),
            ("skills/to-spec/a.md", ""),
            ("skills/to-code/SKILL.md", &skill("Write the code", "")),
            ("skills/a\"><b onclick=x>/SKILL.md", &skill("An odd name", "")),
        ],
    );
    project.write("~/.claude/skills/mine/SKILL.md", skill("The user's own", ""));
    for at in 0..extra {
        let dir = format!(".claude/skills/{}-{at}", "長い名前w".repeat(at % 4 + 1));
        project
            .write(&format!("{dir}/SKILL.md"), skill(&format!("Number {at}"), "Read [it](a.md)."));
        project.write(&format!("{dir}/a.md"), "");
    }
    project.run("atlas build").exits(1);
    project.run("atlas render").exits(0);
    let page = Page::open(&project, &format!("{ATLAS}/atlas.html"))?;
    Some((project, page))
}

/// The texts of the visible elements that match.
fn shown(page: &mut Page, selector: &str) -> Value {
    page.eval(&format!(
        "[...document.querySelectorAll({})].filter(each => each.checkVisibility() && !each.closest('[hidden]')).map(each => each.textContent)",
        json!(selector)
    ))
}

/// Sends the pointer to the first visible match that holds this text.
fn point(page: &mut Page, selector: &str, text: &str, events: &[&str]) {
    let place = page.eval(&format!(
        "{{ const it = [...document.querySelectorAll({})].find(each => each.checkVisibility() && each.textContent.includes({}));
            it.scrollIntoView({{block: 'center'}});
            const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}",
        json!(selector),
        json!(text)
    ));
    for kind in events {
        let button = if *kind == "mouseMoved" { "none" } else { "left" };
        page.send(
            "Input.dispatchMouseEvent",
            json!({"type": kind, "x": place[0], "y": place[1], "button": button, "clickCount": 1}),
        );
    }
}

fn click(page: &mut Page, selector: &str, text: &str) {
    point(page, selector, text, &["mouseMoved", "mousePressed", "mouseReleased"]);
}

#[test]
fn a_pin_holds_the_neighbourhood_and_a_hostile_description_stays_text() {
    let Some((_project, mut page)) = open(0) else { return };
    point(&mut page, ".node", "mine", &["mouseMoved"]);
    assert!(page.text("#details").contains("The user's own"));
    click(&mut page, ".node", "to-spec");
    point(&mut page, ".node", "mine", &["mouseMoved"]);
    assert!(page.text("#details").contains(HOSTILE));
    assert_eq!(shown(&mut page, ".node.near"), json!(["to-code", "to-spec", "", ""]));
    assert_eq!(shown(&mut page, "line.near").as_array().unwrap().len(), 3);
    page.press("Escape");
    assert_eq!(shown(&mut page, ".near"), json!([]));
    page.is_inert();
}

#[test]
fn filters_subtract_and_are_counted() {
    let Some((_project, mut page)) = open(0) else { return };
    click(&mut page, "summary", "Filters");
    for name in ["builtin", "plugin"] {
        click(&mut page, "label", name);
    }
    assert_eq!((shown(&mut page, ".node"), page.text("#active")), (json!(["mine"]), "2".into()));
    click(&mut page, "label", "plugin");
    click(&mut page, "label", "only defects");
    assert_eq!(shown(&mut page, ".node"), json!(["to-spec", ""]));
    page.is_inert();
}

#[test]
fn tabs_swap_the_picture_and_a_defect_leads_to_its_node() {
    let Some((_project, mut page)) = open(0) else { return };
    click(&mut page, "[role=tab]", "By category");
    assert_eq!(shown(&mut page, ".hub"), json!(["uncategorized"]));
    assert_eq!(page.eval("document.querySelector('#structure').disabled"), true);
    click(&mut page, "[role=tab]", "Table");
    assert_eq!(shown(&mut page, ".node"), json!([]));
    click(&mut page, "#defects button", "gone.md");
    assert_eq!(shown(&mut page, ".chosen"), json!(["to-spec"]));
}

#[test]
fn a_subagent_is_drawn_with_its_skills_and_stays_text() {
    let project = Sandbox::plain();
    project.write(".claude/skills/draw/SKILL.md", skill("Draw", ""));
    let front = format!("name: critic\ndescription: {}\nskills: draw", json!(HOSTILE));
    project.write(".claude/agents/critic.md", format!("---\n{front}\n---\n")).graph();
    project.run("atlas render").exits(0);
    let Some(mut page) = Page::open(&project, &format!("{ATLAS}/atlas.html")) else { return };
    click(&mut page, ".node", "@critic");
    assert!(page.text("#details").contains(HOSTILE));
    assert_eq!(shown(&mut page, ".node.near"), json!(["draw", "@critic"]));
    page.press("Escape");
    click(&mut page, "summary", "Filters");
    click(&mut page, "label", "subagents");
    assert_eq!(shown(&mut page, ".node.subagent"), json!([]));
    page.is_inert();
}

#[test]
fn in_the_middle_band_files_fold_and_no_labels_overlap() {
    let Some((_project, mut page)) = open(140) else { return };
    assert_eq!(shown(&mut page, ".node.file").as_array().unwrap().len(), 1, "only the missing one");
    assert_eq!(shown(&mut page, ".badge").as_array().unwrap().len(), 141);
    let overlaps = "{ const boxes = [...document.querySelectorAll('#scope .node')].map(node => node.getBoundingClientRect());
        boxes.filter(a => boxes.some(b => a != b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length }";
    assert_eq!(page.eval(overlaps), 0);
}

#[test]
fn a_large_collection_opens_on_a_table_that_sorts_and_drills_down() {
    let Some((_project, mut page)) = open(300) else { return };
    assert_eq!(shown(&mut page, ".node"), json!([]));
    click(&mut page, "th", "Links");
    click(&mut page, "th", "Links");
    assert_eq!(page.text("tbody td"), "kit:to-spec");
    click(&mut page, "tbody td", "kit:to-spec");
    assert_eq!(shown(&mut page, ".chosen"), json!(["to-spec +1"]));
    assert_eq!((shown(&mut page, ".frame"), page.text("#active")), (json!(["kit"]), "1".into()));
    page.is_inert();
}
