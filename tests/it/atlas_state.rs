//! The atlas's categories and opt-ins, and its freshness.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::skills::{ATLAS, skill};
use crate::support::*;

const CATEGORIES: &str = ".claude/skill-atlas/categories.json";
const PDF: &str = "~/.claude/plugins/cache/market/kit/1.0/skills/pdf/SKILL.md";

/// A disabled `kit:pdf`, an enabled `plain`, and no built-ins.
fn built() -> Sandbox {
    let project = Sandbox::plain();
    let project = project.var("SKILL_ATLAS_BUILTINS", project.path("~/builtins.json"));
    project
        .write("~/builtins.json", r#"{"skills": []}"#)
        .write("~/.claude/skills/plain/SKILL.md", skill("Plain text", ""));
    project.plugin("kit", false, &[("skills/pdf/SKILL.md", "---\ndescription: Read PDFs\n---\n")]);
    project.run("atlas build").exits(0);
    project
}

fn categorized() -> Sandbox {
    let payload = json!({
        "taxonomy": [{"name": "docs", "description": "Work on documents"}, {"name": "misc", "description": "The rest"}],
        "assignments": {"kit:pdf": ["docs", "misc"], "plain": ["docs"]},
    });
    let project = built();
    project.pipe("atlas bootstrap", &payload.to_string()).exits(0).says("8 to 12");
    project.run("atlas config --add-searchable kit").exits(0);
    project
}

fn counts(project: &Sandbox) -> Value {
    let status = project.run("atlas status").json();
    json!([
        status["counts"]["uncategorized"],
        status["counts"]["stale"],
        status["orphan_assignments"]
    ])
}

fn shard(project: &Sandbox, name: &str) -> String {
    project.read(&format!("{ATLAS}/catalog/{name}.md"))
}

#[test]
fn bootstrap_writes_the_file_that_skill_atlas_reads() {
    let project = categorized();
    let stored = project.json(CATEGORIES);
    assert_eq!(
        Vec::from_iter(stored.as_object().unwrap().keys()),
        ["assignments", "taxonomy", "taxonomy_approved_at", "version"]
    );
    let hash = "sha256:55ccf84eed141c181b700c2d608f02cbab900b8d51b77d7effb9aa873d53658b";
    assert_eq!(
        stored["assignments"]["kit:pdf"],
        json!({"assigned_at": TODAY, "categories": ["docs", "misc"], "desc_hash": hash})
    );
    assert_eq!(
        project.json(&format!("{ATLAS}/config.json")),
        json!({"searchable_plugins": ["kit"], "version": 1})
    );
    assert!(
        shard(&project, "_index").contains("\ndocs(2) — Work on documents — kit, pdf, plain\n")
    );
    assert!(shard(&project, "docs").contains("## kit:pdf [searchable]\nRead PDFs\n- path: "));
    assert!(shard(&project, "docs").contains("- also in: misc\n"));
}

#[test]
fn a_rejected_payload_names_every_violation_and_stores_nothing() {
    let project = built();
    project
        .pipe("atlas assign", r#"{"assignments": {"plain": ["docs"]}}"#)
        .exits(3)
        .says("`bootstrap` first");
    project.pipe("atlas bootstrap", "[").exits(3).says("not a JSON object");
    let payload = json!({
        "taxonomy": [{"name": "../Docs", "description": "x"}, {"name": "uncategorized", "description": " "}],
        "assignments": {"plain": ["nowhere"], "ghost": ["docs"]},
        "extra": 1,
    });
    let run = project.pipe("atlas bootstrap", &payload.to_string()).exits(3);
    assert_eq!(run.stderr.lines().count(), 7, "{}", run.stderr);
    assert!(!project.has(CATEGORIES));
}

#[test]
fn a_payload_past_the_limit_is_refused_and_not_cut() {
    let project = categorized();
    let stored = project.read(CATEGORIES);
    let payload = r#"{"assignments": {"plain": ["misc"]}}"#.to_owned() + &" ".repeat(32 << 20);
    project.pipe("atlas assign", &payload).exits(2).says("32 MiB");
    assert_eq!(project.read(CATEGORIES), stored);
}

#[test]
fn the_taxonomy_only_grows() {
    let project = categorized();
    project
        .pipe("atlas bootstrap", r#"{"taxonomy": [], "assignments": {}}"#)
        .exits(3)
        .says("already approved");
    let assign = || project.pipe("atlas assign", r#"{"assignments": {"plain": ["text"]}}"#);
    assign().exits(3).says("not in the taxonomy");
    project.run("atlas add-category docs again").exits(3);
    project.run("atlas add-category text 'Plain files'").exits(0);
    assign().exits(0);
    assert!(shard(&project, "text").contains("## plain [enabled]"));
}

#[test]
fn a_changed_description_keeps_its_labels_until_confirmed() {
    let project = categorized();
    project.write(PDF, skill("Fill forms", "")).graph();
    assert_eq!(counts(&project), json!([0, 1, []]));
    assert!(shard(&project, "docs").contains("## kit:pdf [searchable] (stale)"));
    project.run("atlas confirm ghost").exits(3);
    project.run("atlas confirm kit:pdf").exits(0);
    assert_eq!(counts(&project), json!([0, 0, []]));
}

#[test]
fn skill_atlas_s_own_ids_and_hashes_are_neither_orphaned_nor_stale() {
    let project = Sandbox::plain();
    project.plugin(
        "kit",
        true,
        &[("skills/folder/SKILL.md", "---\nname: alias\ndescription: first # c\n  second\n---\n")],
    );
    let assigned = |hex: &str| json!({"categories": ["docs"], "desc_hash": format!("sha256:{hex}"), "assigned_at": "once"});
    let other = assigned(&"0".repeat(64));
    let stored = json!({
        "version": 1,
        "taxonomy": [{"name": "docs", "description": "Documents"}],
        "assignments": {
            "kit:alias": assigned("3e27b80506c6cc5f2e197361e136fa15b44e98263bd093621de8a80ebed2ad0a"),
            "init": other,
            "schedule": other,
        },
    });
    project.write(CATEGORIES, stored.to_string());
    assert_eq!(counts(&project), json!([12, 0, []]));
}

#[test]
fn import_cures_a_corrupt_file_and_keeps_it() {
    let (project, good) = (built(), categorized().read(CATEGORIES));
    project
        .write(CATEGORIES, "{broken")
        .write("good.json", good)
        .write("bad.json", r#"{"version": 2}"#);
    project.run("atlas build").exits(2).says("atlas import");
    project.run("atlas import nowhere.json").exits(2);
    project.run("atlas import bad.json").exits(3).says("version: must be 1");
    project.run("atlas import good.json").exits(0).says("Imported 2 categories");
    assert_eq!(project.read(&format!("{CATEGORIES}.1.bak")), "{broken");
    assert_eq!(counts(&project), json!([0, 0, []]));
}

#[test]
fn opting_out_takes_effect_at_once_and_leaves_the_client_s_settings_alone() {
    let project = categorized();
    let settings = project.read("~/.claude/settings.json");
    project.run("atlas config --add-searchable ghost").exits(3).says("--force");
    project.run("atlas config --add-searchable ghost --force").exits(0);
    project.run("atlas config --remove-searchable kit@market").exits(0);
    let listed = project.run("atlas config --list").json();
    assert_eq!(
        (&listed["plugins"][0]["tier"], &listed["orphan_opt_ins"]),
        (&json!("off"), &json!(["ghost"]))
    );
    assert!(!shard(&project, "docs").contains("kit:pdf"));
    assert_eq!(project.read("~/.claude/settings.json"), settings);
}

#[test]
fn a_session_is_told_only_of_what_is_dormant() {
    built().start_session().is_silent();
    let project = categorized();
    let line = "Skill library: 1 dormant skill — docs(2), misc(1). Call skill-search before nontrivial tasks.";
    assert_eq!(project.start_session().context(), line);
    project.var("SKILL_ATLAS_AUTOBUILD", "0").start_session().is_silent();
    project.remove(ATLAS).start_session().is_silent();
    assert!(!project.has(ATLAS));
}

#[test]
fn no_edit_leaves_the_graph_stale() {
    let project = categorized();
    let after = |edit: &dyn Fn(&Sandbox) -> &Sandbox, figure: &str| {
        // Long enough for the last edit's timestamp to be trusted, so that this build is remembered.
        std::thread::sleep(Duration::from_millis(40));
        project.start_session();
        edit(&project).start_session();
        project.json(&format!("{ATLAS}/graph.json"))["stats"][figure].clone()
    };
    assert_eq!(
        after(
            &|project| project
                .write(".claude/skills/new/SKILL.md", skill("New", "Read [it](a.md).")),
            "broken_refs"
        ),
        1
    );
    assert_eq!(after(&|project| project.write(".claude/skills/new/a.md", ""), "broken_refs"), 0);
    assert_eq!(after(&|project| project.remove(".claude/skills/new/a.md"), "broken_refs"), 1);
    assert_eq!(
        after(&|project| project.write(".claude/skills/new/old/x/SKILL.md", ""), "unregistered"),
        1
    );
    assert_eq!(
        after(&|project| project.write(PDF, skill("Read PDFs!", "")), "stale_categories"),
        1
    );
    assert_eq!(after(&|project| project.plugin("kit", true, &[]), "searchable"), 0);
    assert_eq!(after(&|project| project.remove(&format!("{ATLAS}/graph.json")), "skills"), 3);
}

#[test]
fn a_failed_rebuild_keeps_the_last_graph_and_says_so() {
    let project = categorized();
    let graph = project.read(&format!("{ATLAS}/graph.json"));
    project.write("~/.claude/plugins/installed_plugins.json", "{");
    assert!(project.start_session().context().contains("The skill atlas is out of date"));
    assert_eq!(project.read(&format!("{ATLAS}/graph.json")), graph);
}

#[test]
fn another_client_directory_can_be_named() {
    let project = built();
    project.write("~/other/skills/solo/SKILL.md", skill("Alone", ""));
    project
        .var("SKILL_ATLAS_CLAUDE_DIR", project.path("~/other"))
        .run("atlas build")
        .says("1 skill: 1 enabled");
}
