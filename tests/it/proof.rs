//! What history proves, and which fixes it makes safe.

use crate::support::*;

fn fix_of(project: &Sandbox) -> Option<String> {
    let findings = project.findings("missing-path");
    findings[0]["fix"]["replacement"].as_str().map(str::to_owned)
}

#[test]
fn what_has_moved_is_stale_whatever_words_stand_near_it() {
    for (text, severity, fix) in [
        ("`src/a.ts` purges deleted users.", "error", Some("lib/a.ts")),
        ("Do not edit `src/a.ts` by hand.", "error", Some("lib/a.ts")),
        ("Do not import `src/a.ts`.", "warning", None),
        ("We used to keep it in `src/a.ts`.", "warning", None),
        ("Use a short name, e.g. `src/a.ts`.", "warning", None),
        ("Mantık şu dosyada bulunur ve değişmez: `src/a.ts`.", "error", None),
        ("Jangan pernah membuat berkas bernama `src/a.ts` lagi.", "error", None),
        ("# Älä koskaan luo näitä\n\n- `src/a.ts`", "error", None),
        ("Today it is `src/a.ts`.\n\nThe goal is `lib/a.ts`.", "error", None),
    ] {
        let project = Sandbox::citing(text, &["src/a.ts"]);
        project.rename("src/a.ts", "lib/a.ts").commit();
        assert_eq!(project.findings("missing-path")[0]["severity"], severity, "{text}");
        assert_eq!(fix_of(&project).as_deref(), fix, "{text}");
    }
}

#[test]
fn a_prohibition_is_offered_no_edit_at_all() {
    let project = Sandbox::citing("Never create `src/a.js`; write TypeScript.", &["src/a.js"]);
    let finding = &project.rename("src/a.js", "src/a.ts").findings("missing-path")[0];
    assert!(finding["fix"].is_null() && finding["suggestion"].is_null(), "{finding}");
}

#[test]
fn no_fix_leads_to_a_file_that_has_been_emptied_since_it_moved() {
    let project = Sandbox::with(&[("CLAUDE.md", "See `src/a.ts`."), ("src/a.ts", "1\n2\n3\n")]);
    project.rename("src/a.ts", "lib/a.ts").commit();
    project.write("lib/a.ts", "1\n2\n4\n").commit();
    assert_eq!(fix_of(&project).unwrap(), "lib/a.ts");
    project.write("lib/a.ts", "1\n").write("lib/b.ts", "2\n4\n").commit();
    assert_eq!((project.errors().len(), fix_of(&project)), (1, None));
}

#[test]
fn a_line_keeps_its_age_when_its_skill_moves() {
    let (old, new) = (".claude/skills/draw", ".agents/skills/draw");
    let project = Sandbox::citing("Hello.", &["core/shapes.go"]);
    project.write(&format!("{old}/SKILL.md"), "Read `core/shapes.go`.").commit();
    project.rename("core/shapes.go", "geo/shapes.go").commit();
    project.rename(old, new).commit();
    assert_eq!(fix_of(&project).unwrap(), "geo/shapes.go");
}

#[test]
fn a_line_reworded_after_the_move_tells_of_it() {
    for text in ["We no longer have `src/a.ts`.", "The old `src/a.ts` was slow."] {
        let project = Sandbox::citing("See `src/a.ts`.", &["src/a.ts"]);
        project.rename("src/a.ts", "lib/a.ts").commit();
        assert_eq!(project.errors(), ["src/a.ts"]);
        project.write("CLAUDE.md", text).commit();
        assert_eq!(project.reported(), NONE, "{text}");
    }
}

#[test]
fn a_line_that_was_never_true_gets_a_suggestion_and_no_fix() {
    let project = Sandbox::citing("", &["src/a.ts"]);
    project.rename("src/a.ts", "lib/a.ts").commit();
    project.write("CLAUDE.md", "See `src/a.ts`.").commit();
    assert_eq!(fix_of(&project), None);
    assert_eq!(project.findings("missing-path")[0]["suggestion"]["replacement"], "lib/a.ts");
}

#[test]
fn evidence_names_the_commit_inside_a_merged_branch() {
    let project = Sandbox::citing("See `src/a.ts`.", &["src/a.ts"]);
    project.git("checkout -qb feature");
    project.commit();
    let culprit = project.rename("src/a.ts", "lib/a.ts").commit();
    project.rename("lib/a.ts", "lib/b.ts").commit();
    project.git("checkout -q main");
    project.write("other", "").commit();
    project.git("merge -q --no-edit feature");
    assert_eq!(project.findings("missing-path")[0]["evidence"]["commit"], culprit);
    assert_eq!(fix_of(&project).unwrap(), "lib/b.ts");
}

#[test]
fn a_line_and_its_file_that_came_and_went_between_two_pulls_are_seen() {
    let project = Sandbox::citing("Hello.", &[]);
    project.git("checkout -qb upstream");
    project.write("src/a.ts", "a").write("CLAUDE.md", "See `src/a.ts`.").commit();
    let culprit = project.remove("src").commit();
    project.git("checkout -q main");
    project.write("other", "").commit();
    project.git("merge -q --no-edit upstream");
    assert_eq!(project.findings("missing-path")[0]["evidence"]["commit"], culprit);
}

#[test]
fn a_name_is_followed_to_the_last_file_that_declared_it() {
    let code = "class OrderCache {}\n";
    let project = Sandbox::with(&[("CLAUDE.md", "Use `OrderCache`."), ("a.ts", code)]);
    project.write("a.ts", "").write("b.ts", code).commit();
    let culprit = project.write("b.ts", "").commit();
    assert_eq!(project.findings("missing-symbol")[0]["evidence"]["commit"], culprit);
}

#[test]
fn no_fix_leads_to_a_backup_or_to_a_directory_with_other_things_in_it() {
    for (cited, from, to, fix) in [
        ("src/a.ts", "src/a.ts", "src/a.ts.orig", None),
        ("src/a.ts", "src/a.ts", "src/a.tsx", Some("src/a.tsx")),
        ("ui/auth/", "ui/auth/b.ts", "ui/b.ts", None),
        ("ui/auth/", "ui/auth/b.ts", "ui/login/b.ts", Some("ui/login/")),
    ] {
        let project = Sandbox::citing(&format!("See `{cited}`."), &[from, "ui/c.ts"]);
        project.rename(from, to).commit();
        project.git("clean -qfd");
        assert_eq!(fix_of(&project).as_deref(), fix, "{to}");
    }
}

#[test]
fn a_links_text_is_mended_only_with_its_target() {
    for (target, fix) in [("docs/a.md", Some("docs/b.md")), ("../docs/a.md", None)] {
        let project = Sandbox::citing(&format!("[docs/a.md]({target})"), &["docs/a.md"]);
        project.rename("docs/a.md", "docs/b.md").commit();
        assert_eq!(fix_of(&project).as_deref(), fix, "{target}");
    }
}

#[test]
fn an_import_is_not_mended_into_an_unscoped_rule_or_a_launch_over_budget() {
    let scoped = "---\npaths: [\"src/**\"]\n---\nTabs.".to_owned();
    for (path, text, is_safe) in [
        ("docs/a.md", "Short.".to_owned(), true),
        ("docs/a.md", "A long guide.\n".repeat(4000), false),
        (".claude/rules/a.md", scoped, false),
    ] {
        let project = Sandbox::with(&[(".claude/CLAUDE.md", &format!("@{path}")), (path, &text)]);
        let finding = &project.findings("dead-import")[0];
        assert!(finding["message"].as_str().unwrap().contains("KB more"));
        assert_eq!(
            (finding["fix"].is_object(), finding["suggestion"].is_null()),
            (is_safe, is_safe)
        );
    }
}

#[test]
fn a_namesake_among_borrowed_files_was_never_meant() {
    for (dir, reports) in [("src/_vendored", 0), ("tests/fixtures", 0), ("src/own", 1)] {
        let project = Sandbox::citing("See `wire/a.json`.", &[&format!("{dir}/wire/a.json")]);
        project.remove(dir).commit();
        assert_eq!(project.reported().len(), reports, "{dir}");
    }
}

#[test]
fn a_directorys_name_alone_is_true_wherever_it_is() {
    for (cited, errors) in [("Shop.Engine", 0), ("Shop.Engine/", 1)] {
        let project = Sandbox::citing(&format!("See `{cited}`."), &["Shop.Engine/A.cs"]);
        project.rename("Shop.Engine", "src/Shop.Engine").commit();
        assert_eq!(project.errors().len(), errors, "{cited}");
    }
}

#[test]
fn the_users_own_ignore_file_hides_a_path() {
    let project = Sandbox::citing("See `src/a.ts`.", &["src/a.ts"]);
    project.remove("src").commit();
    project.write("~/xdg/git/ignore", "a.ts\n");
    assert_eq!(project.errors(), ["src/a.ts"]);
    assert_eq!(project.var("XDG_CONFIG_HOME", project.path("~/xdg")).reported(), NONE);
}

#[test]
fn a_link_survives_a_badge_and_either_way_of_storing_an_accent() {
    let project = Sandbox::with(&[
        (
            "CLAUDE.md",
            "[a](README.md#shop-) [b](README.md#shop-build-x) [c](caf\u{e9}.md) [d](cafe.md)",
        ),
        ("README.md", "# Shop [![Build](b.svg)](https://example.com)"),
        ("cafe\u{301}.md", ""),
    ]);
    assert_eq!(project.errors(), ["README.md", "cafe.md"]);
}

#[test]
fn a_file_may_keep_its_old_name_as_its_title() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "# CLAUDE.md\n"), ("ui/AGENTS.md", "See `../CLAUDE.md`.")]);
    project.rename("CLAUDE.md", "AGENTS.md").commit();
    assert_eq!(project.errors(), ["../CLAUDE.md"]);
}
