//! `atlas.html`.

mod arrows;
mod find;
mod fit;
mod keyboard;

use serde_json::{Value, json};

use crate::browser::{HOSTILE, Page, WIDTHS};
use crate::support::skills::{ATLAS, skill};
use crate::support::*;

/// How many nodes lie on another.
const OVERLAPS: &str = "{ const boxes = [...document.querySelectorAll('#scope .node:not([hidden])')].map(node => node.getBoundingClientRect());
    boxes.filter(a => boxes.some(b => a != b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length }";

/// Four linked skills, the built-ins, and `extra` skills with one file each.
fn collection(extra: usize) -> Sandbox {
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
    project
}

fn open(extra: usize) -> Option<(Sandbox, Page)> {
    let project = collection(extra);
    let page = Page::open(&project, &format!("{ATLAS}/atlas.html"))?;
    Some((project, page))
}

fn rendered(project: &Sandbox) -> Option<Page> {
    project.graph();
    project.run("atlas render").exits(0);
    Page::open(project, &format!("{ATLAS}/atlas.html"))
}

/// Runs a test on a fresh page at each width.
fn at_each_width(extra: usize, test: impl Fn(&mut Page)) {
    let project = collection(extra);
    for width in WIDTHS {
        let Some(mut page) = Page::open_at(&project, &format!("{ATLAS}/atlas.html"), width) else {
            return;
        };
        println!("at {width} px");
        test(&mut page);
        page.is_inert();
    }
}

/// There are such elements, and none of them is cut off, scrolled away, covered or faded.
#[track_caller]
fn assert_in_sight(page: &mut Page, selector: &str) {
    let script = format!(
        "{{ const parts = [...document.querySelectorAll({})];
            const isInSight = part => {{
                const box = part.getBoundingClientRect(), [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
                return getComputedStyle(part).opacity > 0.4 && [[box.left + 2, y], [box.right - 2, y], [x, box.top + 2], [x, box.bottom - 2]]
                    .every(point => part.contains(document.elementFromPoint(...point))) }};
            parts.length ? parts.filter(part => !isInSight(part)).map(part => part.ariaLabel ?? part.textContent) : 'there is none' }}",
        json!(selector)
    );
    assert_eq!(page.eval(&script), json!([]), "out of sight: {selector}");
}

/// The size of the picture's type on the screen, in pixels.
fn label_size(page: &mut Page) -> f64 {
    let script =
        "{ const text = document.querySelector('.canvas:not([hidden]) .node:not([hidden]) text');
        parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a }";
    page.eval(script).as_f64().unwrap()
}

fn find(page: &mut Page, words: &str) {
    click(page, "[type=search]", "");
    page.eval("document.activeElement.select()");
    page.send("Input.insertText", json!({"text": words}));
    page.settle();
}

fn focused(page: &mut Page) -> Value {
    page.eval("document.activeElement.ariaLabel ?? document.activeElement.textContent.trim()")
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
            it.scrollIntoView({{block: 'nearest', inline: 'nearest'}});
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
    page.settle();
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
    assert_eq!(shown(&mut page, ".edge.near").as_array().unwrap().len(), 3);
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
    assert_eq!(page.eval(OVERLAPS), 0);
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

#[test]
fn the_open_filters_cover_no_match_and_fit_follows_them() {
    at_each_width(60, |page| {
        click(page, "summary", "Filters");
        click(page, "label", "only defects");
        assert!(page.text("#count").starts_with("2 of "));
        assert_in_sight(page, "#scope .match, #filters .card");
        (0..5).for_each(|_| click(page, "#zoom-in", ""));
        click(page, "#fit", "");
        assert_in_sight(page, "#scope .match");
        assert!((12.0..15.0).contains(&label_size(page)), "the rest of the picture takes no room");
    });
}

#[test]
fn a_card_tells_its_two_directions_apart_and_marks_what_is_missing() {
    at_each_width(0, |page| {
        click(page, ".node", "to-spec");
        let outgoing = json!(["gone.md (missing)", "kit:to-code", "a.md"]);
        assert_eq!((shown(page, ".outgoing li"), shown(page, ".incoming")), (outgoing, json!([])));
        let colours = "[...document.querySelectorAll('#details li button')].map(it => getComputedStyle(it).color)";
        let colours = page.eval(colours);
        assert!(colours[0] != colours[1] && colours[1] == colours[2]);

        click(page, "#details li button", "to-code");
        assert_eq!(shown(page, ".incoming li"), json!(["kit:to-spec"]));
        assert_eq!(shown(page, ".outgoing, .fault"), json!([]));
        click(page, "#details li button", "to-spec");
        click(page, "#details li button", "gone.md");
        assert_eq!(shown(page, ".fault"), json!(["does not exist", "kit:to-spec (broken link)"]));
    });
}

#[test]
fn a_card_opens_in_sight_and_at_its_top() {
    let project = Sandbox::plain();
    for at in 0..20 {
        let text =
            skill(&format!("word{at} ").repeat(200), "Read [it](gone.md), then use `last-one`.");
        project.write(&format!(".claude/skills/long-{at}/SKILL.md"), text);
    }
    project.write(".claude/skills/last-one/SKILL.md", skill(&"Long. ".repeat(250), "")).graph();
    project.run("atlas render").exits(0);
    for width in WIDTHS {
        let Some(page) = &mut Page::open_at(&project, &format!("{ATLAS}/atlas.html"), width) else {
            return;
        };
        click(page, "#defects p.error:nth-of-type(20) button", "");
        assert_in_sight(page, "#details, #details h2, #scope .chosen");
        click(page, "#details li button", "last-one");
        assert_eq!(page.text("#details h2"), "last-one");
        assert_in_sight(page, "#details, #details h2, #scope .chosen");
    }
}

#[test]
fn nothing_covers_a_control_or_runs_off_the_side() {
    let check = |page: &mut Page| {
        assert_in_sight(page, "summary, [type=search], [role=tab], #zoom button, #legend");
        assert_eq!(page.eval("document.documentElement.scrollWidth <= innerWidth"), true);
    };
    at_each_width(0, check);
    let Some((_project, mut page)) = open(0) else { return };
    for width in [320, 800, 801, 1000] {
        page.resize(width);
        check(&mut page);
    }
}

#[test]
fn every_node_has_a_name_for_a_screen_reader() {
    at_each_width(0, |page| {
        for (tab, name) in
            [("By scope", "a.md, file, "), ("By category", "uncategorized, category")]
        {
            click(page, "[role=tab]", tab);
            let tree = page.send("Accessibility.getFullAXTree", json!({}));
            let buttons = tree["nodes"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["role"]["value"] == "button");
            let names: Vec<&str> =
                buttons.map(|it| it["name"]["value"].as_str().unwrap()).collect();
            assert!(names.len() > shown(page, ".node").as_array().unwrap().len());
            assert!(
                !names.contains(&"") && names.iter().any(|it| it.starts_with(name)),
                "{names:?}"
            );
        }
        click(page, ".hub", "");
        assert_eq!(focused(page), "uncategorized");
    });
}
