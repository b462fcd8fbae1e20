//! A guess at what the words refer to is never an error, and never fixed.

use crate::support::*;

#[test]
fn only_a_path_that_resolves_whole_is_an_error_with_a_fix() {
    let tree = "```\nweb/\n├── ui/\n│   └── slider.tsx\n```";
    let output = "```\nnpm run lint\nchecked web/ui/slider.tsx\n```";
    for (text, is_exact) in [
        ("See `web/ui/slider.tsx`.", true),
        ("See [it](web/ui/slider.tsx).", true),
        (tree, true),
        ("See `ui/slider.tsx`.", false),
        ("See `slider.tsx`.", false),
        ("```sh\nnpx widgetkit add slider --diff slider.tsx\n```", false),
        (output, false),
        ("```sh\ngit checkout v1 -- web/ui/slider.tsx\n```", false),
    ] {
        let project = Sandbox::citing(text, &["web/ui/slider.tsx", "web/ui/k.tsx"]);
        project.rename("web/ui/slider.tsx", "web/ui/range.tsx").commit();
        let finding = &project.report("")["findings"][0];
        assert_eq!(finding["severity"], if is_exact { "error" } else { "warning" }, "{text}");
        assert_eq!(finding["fix"].is_object(), is_exact, "{text}");
        assert_eq!(finding["suggestion"].is_object(), !is_exact, "{text}");
    }
}

#[test]
fn a_name_at_the_root_is_a_guess_if_other_paths_had_it_too() {
    for (other, is_exact) in [("web/k.ts", true), ("web/setup.ts", false)] {
        let project = Sandbox::citing("Each package has `setup.ts`.", &["setup.ts", other]);
        project.rename("setup.ts", "tools/start.ts").commit();
        assert_eq!(project.reported(), ["setup.ts"]);
        assert_eq!(project.errors().len(), usize::from(is_exact), "{other}");
    }
}

#[test]
fn an_argument_may_be_a_filter_that_still_matches() {
    let project = Sandbox::citing("Run `npm test -- recap.test.ts`.", &["mail/recap.test.ts"]);
    assert_eq!(project.remove("mail").warnings(), ["recap.test.ts"]);
    assert_eq!(project.write("checks/slow-recap.test.ts", "other").reported(), NONE);
}

#[test]
fn build_output_is_not_missed_among_its_siblings() {
    let text = "- `api/`\n- `web/`\n- `cli/`\n- `lib/`\n- `build/`\n- `hooks/`\n";
    let files = ["api/a.ts", "web/a.ts", "cli/a.ts", "lib/a.ts"];
    assert_eq!(Sandbox::citing(text, &files).warnings(), ["hooks/"]);
}

#[test]
fn a_route_is_not_taken_for_a_folder() {
    let project = Sandbox::citing("The explorer is at `/manual`.", &["manual/a.md"]);
    project.rename("manual", "handbook").commit();
    assert_eq!(project.warnings(), ["/manual"]);
    project.run("explain CLAUDE.md:1").says("binding inferred: a path that may be a route");
}

#[test]
fn a_pattern_is_exact_only_from_a_directory_that_resolves() {
    for (pattern, errors) in [("app/svc/*Job.js", 1), ("svc/*Job.js", 0), ("*Job.js", 0)] {
        let files = ["app/svc/mailJob.js", "app/svc/k.js"];
        let project = Sandbox::citing(&format!("The jobs are `{pattern}`."), &files);
        assert_eq!(project.remove(files[0]).reported(), [pattern]);
        assert_eq!(project.errors().len(), errors, "{pattern}");
    }
}

#[test]
fn a_folder_with_a_placeholder_child_may_be_empty() {
    for (child, is_reported) in [
        ("Write it as `plans/open/<topic>.md`.", false),
        ("Write it as `plans/open/YYYY-topic.md`.", false),
        ("```\nplans/\n├── open/\n│   └── {topic}.md\n```", false),
        ("The first is `plans/index.md`.", true),
    ] {
        let text = format!("A proposal sits in `plans/open/`.\n\n{child}\n");
        let project = Sandbox::citing(&text, &["plans/open/a.md", "plans/index.md"]);
        project.write(
            ".claude/settings.json",
            r#"{"permissions": {"allow": ["Edit(plans/open/*.md)"]}}"#,
        );
        project.commit();
        project.remove("plans/open").commit();
        assert_eq!(
            project.reported(),
            Vec::from_iter(is_reported.then_some("plans/open/")),
            "{child}"
        );
    }
}

#[test]
fn a_folder_that_has_been_empty_before_may_be_again() {
    let project = Sandbox::citing("Proposals are in `plans/open/`.", &["plans/open/a.md"]);
    project.remove("plans").commit();
    assert_eq!(project.errors(), ["plans/open/"]);
    project.write("plans/open/b.md", "b").commit();
    assert_eq!(project.remove("plans").reported(), NONE);
}

#[test]
fn a_split_is_an_error_without_a_fix() {
    let project = Sandbox::citing("Re-export it from `db/tables.ts`.", &["db/tables.ts"]);
    project.rename("db/tables.ts", "db/tables/base.ts").write("db/tables/index.ts", "export *");
    assert_eq!(project.errors(), ["db/tables.ts"]);
    project.run("check --fix").exits(1).says("split").omits("Fixed");

    let art: Vec<String> = (0..40).map(|n| format!("ext/art/{n}.svg")).collect();
    let files: Vec<&str> = art.iter().map(String::as_str).chain(["ext/main.ts"]).collect();
    let project = Sandbox::citing("All of the source is in `ext/`.", &files);
    project.rename("ext/art", "static/art").rename("ext", "entry").commit();
    assert_eq!(project.errors(), ["ext/"]);
    project.run("check --fix").exits(1).says("split").omits("Fixed");
}

#[test]
fn a_folder_that_is_split_over_several_commits_gets_no_fix() {
    for (first, is_fixed) in [("entry/logic", false), ("ext/rules", true)] {
        let files = ["ext/logic/a.ts", "ext/art/a.svg"];
        let project = Sandbox::citing("All of it is in `ext/`.", &files);
        project.rename("ext/logic", first).commit();
        project.rename("ext", "static").commit();
        assert_eq!(project.findings("missing-path")[0]["fix"].is_object(), is_fixed, "{first}");
    }
}

#[test]
fn no_fix_leads_into_an_archive() {
    let project = Sandbox::citing("Edit `src/a.ts`.", &["src/a.ts"]);
    project.rename("src/a.ts", "archive/a.ts").run("check --fix").exits(1).omits("Fixed");
}

#[test]
fn a_guess_that_went_stale_in_a_session_is_still_told() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "Use `OrderCache`."), ("a.ts", "class OrderCache {}")]);
    project.start_session();
    project.write("a.ts", "");
    project.hook("audit", "Stop", serde_json::json!({})).says("OrderCache");
}
