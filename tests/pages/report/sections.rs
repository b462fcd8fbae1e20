//! Sections and their tokens, in the tree and in the plan.

use super::*;

fn text_about(subject: &str, lines: usize) -> String {
    String::from_iter((0..lines).map(|n| format!("Part {n} of the {subject} is described here.\n")))
}

/// The row of each section in the tree, as "parent > title line N TOKENS".
fn tree(page: &mut Page) -> Vec<String> {
    let script = "[...document.querySelectorAll('#tokens div.row')].map(row => {
        const parent = row.parentElement.parentElement.closest('li:has(> div.row)');
        return `${parent?.querySelector('.title').textContent ?? ''} > ${row.textContent}` })";
    serde_json::from_value(page.eval(script)).unwrap()
}

#[test]
fn a_section_is_ranked_with_its_subsections_as_context_ranks_it() {
    let text = format!(
        "## Style\n\n{}\n## Design\n\n### Cache\n\n{}\n### Queue\n\n{}",
        text_about("style", 12),
        text_about("cache", 8),
        text_about("queue", 10)
    );
    let project = Sandbox::with(&[("CLAUDE.md", &text)]);
    let sections = project.run("context --json").json()["launch"][0]["sections"].clone();
    let row = |parent: &str, at: usize| {
        let (it, title) = (&sections[at], sections[at]["title"].as_str().unwrap());
        format!("{parent} > {title} line {} {}", it["line"], it["total"]["tokens"])
    };
    at_each_width(&project, |page| {
        assert_eq!(shown(page, "#tokens .number")[0], sections[1]["total"]["tokens"].to_string());
        assert_eq!(tree(page), [row("", 1), row("Design", 3), row("Design", 2), row("", 0)]);
    });
}

#[test]
fn a_move_names_every_section_with_the_tokens_that_the_tree_gives_it() {
    let titles = Vec::from_iter((0..29).map(|n| format!("The story of component {n}")));
    let mut text = "# Shop\n\n## Intro\n\nA shop.\n\n## Background\n\n".to_owned();
    for title in &titles {
        text += &format!("### {title}\n\n<!-- unsent -->\n\n{}\n", text_about("story", 9));
    }
    text += "#### A footnote\n\nIt is short.\n\n### Rules\n\nNever deploy on a Friday.\n";
    let project = Sandbox::with(&[("CLAUDE.md", &text.replace('\n', "\r\n"))]);
    project.configure(json!({"file_warn_kb": 2})).commit();
    at_each_width(&project, |page| {
        let plan = page.text("#compaction");
        let unnamed = Vec::from_iter(titles.iter().filter(|title| !plan.contains(*title)));
        assert!(unnamed.is_empty() && plan.contains("A footnote"), "{unnamed:?}");
        let (moved, tree) = (shown(page, ".moved li"), tree(page));
        assert_eq!(moved.len(), 29);
        for row in moved {
            let row = format!("Background > {}", row.replace(" with A footnote", ""));
            assert!(tree.contains(&row), "{row} is not in {tree:?}");
        }
    });
}
