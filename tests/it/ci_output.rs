use serde_json::json;

use crate::support::*;

#[test]
fn since_reports_only_what_the_changes_broke() {
    let project = Sandbox::citing("See `src/a.rs`.\nSee `src/b.rs`.\n", &["src/a.rs", "src/b.rs"]);
    let base = project.remove("src/a.rs").commit();
    project.write("CLAUDE.md", format!("# Moved down\n\n{}", project.read("CLAUDE.md")));
    project.run(&format!("check --since {base}")).exits(0);
    project.remove("src/b.rs").commit();
    assert_eq!(
        texts(&of_check(&project.report(&format!("--since {base}")), "missing-path")),
        ["src/b.rs"]
    );
    project.run("check --since nope").exits(2).says("names no commit");
}

#[test]
fn a_file_over_its_budget_may_shrink_but_not_grow() {
    let sized =
        |extra: usize| format!("# A\n\n{}\n\n# B\n\n{}\n", "a".repeat(1000), "b".repeat(extra));
    let project = Sandbox::with(&[("CLAUDE.md", &sized(200))]);
    project.configure(json!({"file_warn_kb": 1})).commit();
    project
        .write("CLAUDE.md", sized(800))
        .run("check --since main")
        .exits(1)
        .says("`B` grew most, by 0.6 KB");
    project.run("check").exits(0);
    project.write("CLAUDE.md", sized(150)).run("check --since main --fail-on warning").exits(0);
}

#[test]
fn sarif_places_each_result_under_a_declared_rule() {
    let project =
        Sandbox::with(&[("my ui/CLAUDE.md", "See `[id]/a.rs`.\n"), ("my ui/[id]/a.rs", "")]);
    let log = project.remove("my ui/[id]").run("check --format sarif").exits(1).json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(log["version"], "2.1.0");
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == result["ruleId"])
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20ui/CLAUDE.md"
    );
    assert!(result["message"]["text"].as_str().unwrap().contains("\\[id\\]"));
}

#[test]
fn a_file_name_cannot_add_to_an_annotation() {
    let project = Sandbox::with(&[("a,b%/CLAUDE.md", "[x](gone.md)\n")]);
    let output = project.run("check --format github").exits(1).stdout;
    assert!(
        output.starts_with("::error file=a%2Cb%25/CLAUDE.md,line=1,col=5,title=broken-link::"),
        "{output}"
    );
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let project = Sandbox::plain();
    project.git("init -q");
    project.write("CLAUDE.md", "Use tabs.\n").git("add -A");
    project.run("check --since HEAD").exits(0);
    project.write("CLAUDE.md", "[x](gone.md)\n").run("check --since HEAD").exits(1).says("gone.md");
    project.run("check --since origin/main").exits(2).says("names no commit");
}

#[test]
fn every_sarif_rule_has_the_texts_that_code_scanning_requires() {
    let log = Sandbox::citing("Use tabs.\n", &[]).run("check --format sarif").exits(0).json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(!rules.is_empty());
    for rule in rules {
        let text = |key: &str| rule[key]["text"].as_str().unwrap_or_default();
        for key in ["shortDescription", "fullDescription"] {
            assert!((1..=1024).contains(&text(key).len()), "{key} of {rule}");
        }
        assert!(text("help").len() > text("fullDescription").len(), "no manual entry: {rule}");
    }
}

#[test]
fn the_log_names_the_place_of_annotations_that_github_does_not_show() {
    let links: String = (1..=12).map(|n| format!("- [x](gone-{n}.md)\n")).collect();
    let output = Sandbox::citing(&links, &[]).run("check --format github").exits(1).stdout;
    let errors = output.lines().filter_map(|line| line.strip_prefix("::error "));
    let messages: Vec<&str> = errors.map(|line| line.split_once("::").unwrap().1).collect();
    assert_eq!(messages.len(), 12);
    for (index, message) in messages.iter().enumerate() {
        assert!(message.ends_with(&format!("(CLAUDE.md:{})", index + 1)), "{message}");
    }
}
