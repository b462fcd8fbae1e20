//! The page without a pointer.

use std::collections::HashSet;

use super::*;

/// Presses Tab until the focus is on such an element, and counts the presses.
fn tabs_to(page: &mut Page, selector: &str) -> usize {
    let has_arrived = format!("document.activeElement.matches({})", json!(selector));
    let presses = (1..400).find(|_| {
        page.press("Tab");
        page.eval(&has_arrived) == true
    });
    presses.unwrap_or_else(|| panic!("Tab never reaches {selector}"))
}

#[test]
fn the_first_defect_is_a_few_tabs_from_the_top() {
    at_each_width(60, |page| {
        assert_eq!(tabs_to(page, "#defects button"), 9);
        assert_in_sight(page, "#defects :focus");
        // The card of this node has links, which are no stops until it is pinned.
        page.eval("document.querySelector(`#scope [aria-label^='kit:to-spec']`).focus()");
        assert_eq!(tabs_to(page, "#defects button"), 1);
        click(page, "[role=tab]", "Table");
        assert_eq!(tabs_to(page, "#defects button"), 3);
    });
}

#[test]
fn the_first_stop_leads_straight_to_the_defects() {
    at_each_width(0, |page| {
        assert_eq!(tabs_to(page, "#to-defects"), 1);
        click(page, ".node", "to-spec");
        page.eval("document.querySelector('#to-defects').focus()");
        page.press("Enter");
        assert_in_sight(page, "#defects button:focus");
    });
}

#[test]
fn the_arrow_keys_reach_every_node_tab_and_row() {
    let top = "document.activeElement.getBoundingClientRect().y";
    at_each_width(4, |page| {
        tabs_to(page, ".node");
        let nodes = shown(page, ".node").as_array().unwrap().len();
        let mut reached = HashSet::new();
        for _ in 0..nodes {
            reached.insert(page.eval("document.activeElement.dataset.node"));
            page.press("ArrowRight");
        }
        assert_eq!(reached.len(), nodes);
        page.press("Home");
        let mut heights = Vec::new();
        for key in ["ArrowDown", "ArrowDown", "ArrowUp"] {
            page.press(key);
            heights.push(page.eval(top).as_f64().unwrap());
        }
        assert!(heights[0] < heights[1] && heights[2] < heights[1], "{heights:?}");

        // The node that was the stop is filtered out.
        find(page, "to-code");
        tabs_to(page, ".node");
        assert_eq!(focused(page), "kit:to-code, skill, enabled");

        find(page, "kit:to-");
        tabs_to(page, "[role=tab]");
        page.press("End");
        page.press("Enter");
        tabs_to(page, "tbody button");
        page.press("ArrowDown");
        assert_eq!(focused(page), "kit:to-spec");
    });
}

#[test]
fn the_keyboard_pins_and_unpins_and_the_focus_is_never_dropped() {
    at_each_width(0, |page| {
        let node = json!("kit:to-spec, skill, enabled");
        tabs_to(page, ".node");
        assert!((0..40).any(|_| {
            page.press("ArrowRight");
            focused(page) == node
        }));
        page.press(" ");
        assert_eq!(shown(page, "[aria-pressed=true]"), json!(["to-spec"]));
        assert_eq!(focused(page), "kit:to-spec");
        assert_in_sight(page, "#details:focus, #scope .chosen");
        page.press("Escape");
        assert_eq!((focused(page), shown(page, "[aria-pressed=true]")), (node, json!([])));

        // The link that is followed goes away with its card, and so does the button that unpins.
        for key in ["Enter", "Tab", "Tab", "Enter"] {
            page.press(key);
        }
        assert_eq!(focused(page), "gone.md");
        page.press("Tab");
        page.press(" ");
        assert_eq!(focused(page), "gone.md, file, does not exist");

        click(page, "#defects button", "gone.md");
        page.press("Escape");
        assert_eq!(page.eval("document.activeElement.matches('#defects button')"), true);

        // Only the pin kept this node in the picture.
        find(page, "to-code");
        page.press("Enter");
        click(page, "#details li button", "to-spec");
        page.press("Escape");
        assert_eq!(focused(page), "By scope");
    });
}

#[test]
fn escape_closes_the_filters_and_undoes_nothing_else() {
    at_each_width(0, |page| {
        click(page, ".node", "to-spec");
        find(page, "code");
        click(page, "summary", "Filters");
        page.press("Tab");
        page.press("Escape");
        assert_eq!((shown(page, "fieldset"), focused(page)), (json!([]), json!("Filters")));
        assert_eq!(shown(page, ".chosen"), json!(["to-spec"]));
        assert_eq!(page.eval("document.querySelector('[type=search]').value"), "code");
    });
}
