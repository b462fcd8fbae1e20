//! `compact --budget`: the plan that needs no model.

use serde_json::{Value, json};

use crate::support::*;

const CODE: [&str; 7] =
    ["api/a.py", "api/v1/b.py", "web/a.ts", "web/b.ts", "public/index.php", "lib/a.py", "Makefile"];

fn project(name: &str, section: &str) -> Sandbox {
    let filler =
        String::from_iter((0..30).map(|n| format!("Part {n} of the records is in the cellar.\n")));
    let project = Sandbox::citing("", &CODE);
    project.remove("CLAUDE.md").write("Makefile", "test:\n");
    project
        .write(name, format!("# Shop\n\n## About\n\nIt sells.\n\n{section}\n\n{filler}"))
        .commit();
    project
}

/// Where the section goes, with its globs.
#[track_caller]
fn destination(project: &Sandbox) -> Option<(Value, Value)> {
    let plan = project.run("compact --budget 300 --json").exits(0).json();
    plan["moves"].get(0).map(|one| (one["to"].clone(), one["paths"].clone()))
}

#[test]
fn a_section_with_a_prohibition_a_build_command_or_a_general_order_stays() {
    assert!(destination(&project("CLAUDE.md", "## Storage\n\nIt is slow.")).is_some());
    for section in [
        "## Storage\n\nIt is in `api/`. You must not drop the table.",
        "## Storage\n\n> [!CAUTION]\n> Never drop the table.",
        "## Forbidden\n\n### Storage\n\nDropping the table.",
        "## Storage\n\nNever do any of these.\n\n### Tables\n\nDropping one.",
        "## Changelog\n\nNever edit it by hand.",
        "## Storage\n\n```sh\nmake test\n```",
        "## Storage\n\nThe suite is `php bin/phpunit`.",
        "## Storage\n\nUse tabs.",
        "## Storage\n\nCommits must be signed, as `api/a.py` shows.",
        "## Storage\n\nAlways split a module. Two good ones: `api/a.py`, `api/v1/b.py`.",
        "## Storage\n\n@docs/a.md",
    ] {
        let project = project("CLAUDE.md", section);
        assert_eq!(destination(project.write("docs/a.md", "Hi")), None, "{section}");
    }
}

#[test]
fn a_numbered_subsection_does_not_leave_its_neighbours() {
    let steps = |number: &str| {
        format!("## Steps\n\n### {number}Ask\n\nNever guess.\n\n### {number}Storage\n\nIt is slow.")
    };
    assert!(destination(&project("CLAUDE.md", &steps(""))).is_some());
    assert_eq!(destination(&project("CLAUDE.md", &steps("1. "))), None);
}

#[test]
fn a_section_that_another_file_names_stays() {
    let project = project("CLAUDE.md", "## Storage\n\nIt is slow.");
    project.write("api/a.py", "# CLAUDE.md explains it under Storage.\n").commit();
    assert_eq!(destination(&project), None);
}

#[test]
fn text_that_a_tool_writes_stays() {
    let project = project("CLAUDE.md", "<!-- BEGIN tool -->\n\n## Storage\n\nIt is slow.");
    project.write("CLAUDE.md", project.read("CLAUDE.md") + "\n## Last\n\n<!-- END tool -->\n");
    assert_eq!(destination(&project), None);
}

#[test]
fn a_section_is_scoped_only_by_all_that_it_cites() {
    for (section, to, globs) in [
        ("## Handlers\n\nSee `api/`.", ".claude/rules/handlers.md", json!(["api/**/*"])),
        (
            "## Handlers\n\nAlways use `api/a.py` in `api/v1/`.",
            ".claude/rules/handlers.md",
            json!(["api/**/*"]),
        ),
        (
            "## 2. Pages (new)\n\nSee `api/v1/` and `web/a.ts`.",
            ".claude/rules/pages.md",
            json!(["api/v1/**/*", "web/**/*"]),
        ),
        ("## Handlers\n\nSee `api/a.py`.", "docs/agents/handlers.md", Value::Null),
        ("## Layout\n\nSee `api/`, `web/` and `lib/`.", "docs/agents/layout.md", Value::Null),
        ("## Public transport", "docs/agents/public-transport.md", Value::Null),
        ("## Releasing", "docs/agents/releasing.md", Value::Null),
        ("## Café", "docs/agents/café.md", Value::Null),
        ("## Claude", "docs/agents/about-claude.md", Value::Null),
    ] {
        assert_eq!(
            destination(&project("CLAUDE.md", section)),
            Some((json!(to), globs)),
            "{section}"
        );
    }
}

#[test]
fn no_rule_is_made_where_it_would_not_be_shared_or_read() {
    let doc = Some((json!("docs/agents/handlers.md"), Value::Null));
    assert_eq!(destination(&project("AGENTS.md", "## Handlers\n\nSee `api/`.")), doc);
    let ignoring = project("CLAUDE.md", "## Handlers\n\nSee `api/`.");
    assert_eq!(destination(ignoring.write(".gitignore", ".claude/\n")), doc);
}

#[test]
fn the_budget_is_for_the_whole_launch_and_a_miss_names_the_way_on() {
    let project = project("CLAUDE.md", "@docs/big.md\n\n## Storage\n\nIt is slow.");
    project.write("docs/big.md", "It is big.\n".repeat(400)).commit();
    project.run("compact --budget 1MB").exits(2).says("such as 10KB");
    project.run("compact --budget 100kb --apply").exits(0).says("nothing to move");
    project
        .run("compact --budget 2KB --apply")
        .exits(0)
        .says("5.6 KB → 4.5 KB at launch")
        .says("docs/big.md 4.3 KB")
        .says("/evolving-claude-md:compact");
}

#[test]
fn text_in_a_language_without_cues_stays() {
    let project = project("CLAUDE.md", "");
    let text = "Bu tablo asla silinmemeli, çünkü müşteri kayıtları içeriyor.\n".repeat(40);
    project.write("CLAUDE.md", format!("# Dükkân\n\n## Giriş\n\nSatış.\n\n## Depolama\n\n{text}"));
    assert_eq!(destination(&project), None);
}
