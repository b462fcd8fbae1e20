//! What is in sight, and how large.

use super::*;

const NODES: &str = ".canvas:not([hidden]) .node:not([hidden])";

/// Every node that is drawn lies within its view, which has nothing to scroll.
#[track_caller]
fn assert_fitted(page: &mut Page) {
    let script = format!(
        "{{ const view = document.querySelector('.canvas:not([hidden])'), port = view.getBoundingClientRect();
            const boxes = [...document.querySelectorAll('{NODES}')].map(node => node.getBoundingClientRect());
            const outside = boxes.filter(it => it.left < port.left || it.right > port.right || it.top < port.top || it.bottom > port.bottom);
            ({{ any: boxes.length > 0, outside: outside.length, scrolls: view.scrollWidth > view.clientWidth || view.scrollHeight > view.clientHeight }}) }}"
    );
    assert_eq!(page.eval(&script), json!({"any": true, "outside": 0, "scrolls": false}));
}

#[test]
fn the_picture_opens_fitted_and_stays_so() {
    at_each_width(60, |page| {
        assert_fitted(page);
        assert_eq!(page.eval(OVERLAPS), 0);
        click(page, ".node", "to-spec");
        assert_fitted(page);
        click(page, "summary", "Filters");
        assert_fitted(page);
        click(page, "label", "builtin");
        assert_fitted(page);
        page.press("Escape");
        find(page, "number");
        assert_fitted(page);
        click(page, "#unpin", "");
        assert_fitted(page);
        click(page, "[role=tab]", "By category");
        for width in [1280, 320] {
            page.resize(width);
            assert_fitted(page);
        }
    });
}

#[test]
fn a_small_collection_is_wrapped_rather_than_shrunk() {
    at_each_width(0, |page| {
        assert_fitted(page);
        assert!(label_size(page) >= 9.0, "{}", label_size(page));
    });
}

#[test]
fn a_zoom_is_kept_until_fit() {
    at_each_width(60, |page| {
        (0..5).for_each(|_| click(page, "#zoom-in", ""));
        let size = label_size(page);
        find(page, "number 5");
        assert_in_sight(page, "#scope [aria-label^='長い名前w-52,']");
        page.press("Escape");
        page.resize(1000);
        assert!((label_size(page) - size).abs() < 0.1);
        click(page, "#fit", "");
        assert_fitted(page);
    });
}

#[test]
fn zoom_has_limits_and_keeps_the_pin_in_sight() {
    at_each_width(60, |page| {
        let fitted = label_size(page);
        click(page, ".node", "to-spec");
        for (button, size) in [("#zoom-in", 30.0), ("#zoom-out", fitted.min(10.2))] {
            for _ in 0..10 {
                click(page, button, "");
                assert_in_sight(page, "#scope .chosen");
            }
            assert!((label_size(page) - size).abs() < 0.1);
            assert_eq!(page.eval("document.activeElement.ariaDisabled"), "true");
        }
        page.resize(420);
        assert_in_sight(page, "#scope .chosen");
    });
}

#[test]
fn the_table_never_scrolls_sideways() {
    let project = Sandbox::plain();
    let path = format!("skills/{}/SKILL.md", "unbroken".repeat(7));
    project.plugin("a-plugin-with-a-long-name", true, &[(&path, &skill(&"x".repeat(200), ""))]);
    let Some(mut page) = rendered(&project) else { return };
    click(&mut page, "[role=tab]", "Table");
    for width in [900, 320, 390, 801, 1150, 1400] {
        page.resize(width);
        let excess = "{ const view = document.querySelector('#table'); view.scrollWidth - view.clientWidth }";
        assert_eq!(page.eval(excess), 0, "at {width} px");
        assert_in_sight(&mut page, "th button");
    }
}
