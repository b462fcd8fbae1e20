//! Where the arrows run.

use super::*;

/// How many arrows are drawn, and each node that one of them passes behind.
const CROSSED: &str = "{ const nodes = [...document.querySelectorAll('#scope .node:not([hidden])')].map(node => [node, node.getBoundingClientRect()]);
    const arrows = [...document.querySelectorAll('#scope [data-from]:not([hidden])')], crossed = new Set();
    for (const arrow of arrows) for (let at = 0; at < arrow.getTotalLength(); at += 3) {
        const { x, y } = arrow.getPointAtLength(at).matrixTransform(arrow.getScreenCTM());
        for (const [node, box] of nodes) {
            const isEnd = [arrow.dataset.from, arrow.dataset.to].includes(node.dataset.node);
            if (!isEnd && box.left < x && x < box.right && box.top < y && y < box.bottom) crossed.add(node.ariaLabel);
        }
    }
    [arrows.length, [...crossed]] }";

#[test]
fn no_arrow_passes_behind_another_node() {
    let project = Sandbox::plain();
    for at in 0..24 {
        let kind = if at % 3 == 0 { "rare" } else { "common" };
        let body = format!("Use `step-{}`, then `step-{}`.", (at + 6) % 24, (at + 11) % 24);
        project.write(&format!(".claude/skills/step-{at}/SKILL.md"), skill(kind, &body));
    }
    let Some(mut page) = rendered(&project) else { return };
    for width in WIDTHS {
        page.resize(width);
        for (words, arrows) in [("rare", 8), ("step-", 48), ("", 48)] {
            find(&mut page, words);
            assert_eq!(page.eval(CROSSED), json!([arrows, []]), "{words:?} at {width} px");
            assert_eq!(page.eval(OVERLAPS), 0);
        }
    }
}

#[test]
fn an_arrowhead_ends_at_the_border_of_its_target() {
    let arrives = "[...document.querySelectorAll('#scope [data-from]:not([hidden])')].map(line => {
        const tip = line.getPointAtLength(line.getTotalLength()).matrixTransform(line.getScreenCTM());
        const box = document.querySelector(`#scope [data-node='${line.dataset.to}'] > *`).getBoundingClientRect();
        const outside = Math.max(box.left - tip.x, tip.x - box.right, box.top - tip.y, tip.y - box.bottom);
        const marker = document.querySelector(getComputedStyle(line).markerEnd.match(/#[\\w-]+/)[0]);
        return Math.abs(outside) < 2 && marker.tagName == 'marker' })";
    at_each_width(0, |page| {
        assert_eq!(page.eval(arrives), json!([true, true, true]));
        find(page, "to-");
        assert_eq!(page.eval(arrives), json!([true]), "also between gathered nodes");
    });
}
