use crate::support::*;

const REACT: &str = r#"{"name": "shop", "version": "1.4.0", "dependencies": {"react": "^19.0.0"}}"#;

/// The numbers that never matched, hints included.
fn mismatches(text: &str, manifest: &str, content: &str) -> Vec<String> {
    Sandbox::with(&[("CLAUDE.md", text), (manifest, content)]).hinted("version-mismatch")
}

/// The project once React has gone from 18.2 to 19.0, and its own version from 1.2.0 to 1.4.0.
fn upgraded(text: &str) -> Sandbox {
    let old = REACT.replace("1.4.0", "1.2.0").replace("19.0", "18.2");
    let project = Sandbox::with(&[("CLAUDE.md", text), ("package.json", &old)]);
    project.write("package.json", REACT).commit();
    project
}

#[test]
fn every_claim_is_checked() {
    let text = "We use React 19.\n\n- `react` 18.2\n- React 18 with hooks\n- react@17.0.2\n";
    assert_eq!(mismatches(text, "package.json", REACT), ["18.2", "17.0.2", "18"]);
}

#[test]
fn ranges_history_and_lists_are_spared() {
    let text = "We moved off react 18.2 to react 19.0.\n\nReact 19.1. React 18/19. React 18 and 19. React 16+. Since React 17.\n";
    assert_eq!(mismatches(text, "package.json", REACT), NONE);
    assert_eq!(
        mismatches("serde 1.0.210\n", "Cargo.toml", "[dependencies]\nserde = \"1.0.100\"\n"),
        NONE
    );
}

#[test]
fn each_kind_of_manifest_is_read() {
    for (name, manifest, content) in [
        ("serde", "Cargo.toml", "[workspace.dependencies]\nserde = { version = \"3.2\" }\n"),
        ("Django", "pyproject.toml", "[project]\ndependencies = [\"django[x]>=3.2,<4\"]\n"),
        ("Python", "pyproject.toml", "[project]\nrequires-python = \">=3.2\"\n"),
        ("Echo", "go.mod", "require (\n\texample.com/a/echo/v3 v3.2.0\n)\n"),
        (
            "JaCoCo",
            "pom.xml",
            "<project><properties><jacoco.version>3.2</jacoco.version></properties></project>",
        ),
        ("Kotlin", "gradle.properties", "kotlinVersion = 3.2\n"),
        ("Kotlin", "gradle/libs.versions.toml", "[versions]\nkotlin = \"3.2\"\n"),
        ("Node.js", ".nvmrc", "v3.2.1\r\n"),
        ("Ruby", ".tool-versions", "ruby 3.2.0\n"),
        ("Vite", "pnpm-workspace.yaml", "catalog:\n  vite: ^3.2.0\n"),
    ] {
        assert_eq!(
            mismatches(&format!("Built on {name} 2.9.\n\nAlso {name} 3.2.\n"), manifest, content),
            ["2.9"],
            "{manifest}"
        );
    }
}

#[test]
fn one_agreeing_workspace_member_is_enough() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "React 18\n"),
        ("package.json", REACT),
        ("old/package.json", &REACT.replace("19", "18")),
    ]);
    assert_eq!(project.reported(), NONE);
}

#[test]
fn only_an_item_that_is_a_name_and_its_version_is_an_error_and_fixed() {
    for text in
        ["- React 18.2", "* **React** v18", "1. `react@18`", "| A | B |\n|-|-|\n| React | 18.2 |"]
    {
        let project = upgraded(text);
        assert_eq!(project.errors().len(), 1, "{text}");
        project.run("check --fix").exits(0);
        assert_eq!(project.read("CLAUDE.md"), text.replace("18.2", "19.0").replace("18", "19"));
    }
    for text in [
        "We follow the React 18 minute rule.",
        "- React 18 (released March 2022)",
        "- Embedders: React 18",
        "## React 18",
        "**Version:** 1.2.0",
    ] {
        let project = upgraded(text);
        assert_eq!((project.errors().len(), project.warnings().len()), (0, 1), "{text}");
        project.run("check --fix").exits(0);
        assert_eq!(project.read("CLAUDE.md"), text);
    }
}

#[test]
fn a_version_that_never_matched_is_a_warning_in_an_item_and_a_hint_in_prose() {
    let text = "- React 17\n\nReact 16 apps embed our widget.\n";
    let project = Sandbox::with(&[("CLAUDE.md", text), ("package.json", REACT)]);
    assert_eq!(project.reported(), project.warnings());
    assert_eq!(project.warnings(), ["17"]);
    assert_eq!(project.hinted("version-mismatch"), ["17", "16"]);
}

#[test]
fn a_sequence_is_compared_within_its_directory() {
    let files = ["billing/V1__a.sql", "billing/V2__b.sql", "auth/V2__a.sql", "auth/V9__b.sql"];
    let project =
        Sandbox::citing("The latest billing migration is `V2`; the next is `V3`.\n", &files);
    assert_eq!(project.reported(), NONE);
    assert_eq!(project.write("billing/V3__c.sql", "").found("stale-sequence"), ["V2", "V3"]);
}

#[test]
fn a_server_or_standard_is_not_the_package_of_its_name() {
    let manifest = r#"{"dependencies": {"postgres": "^3.4.0", "mongodb": "^6.3.0", "uuid": "^9.0.0",
        "acme": "^0.4.0", "ledger": "^2.0.0"}}"#;
    let text = "- Postgres 16\n- MongoDB 7 on Atlas\n- IDs are UUID v7\n";
    assert_eq!(mismatches(text, "package.json", manifest), NONE);
    let reported =
        |text| Sandbox::with(&[("CLAUDE.md", text), ("package.json", manifest)]).reported();
    assert_eq!(reported("- Acme 1.2\n- Ledger 12\n"), NONE);
    assert_eq!(reported("- Ledger 3\n- Acme 0.3\n"), ["3", "0.3"]);
}

#[test]
fn the_latest_of_part_of_a_series_is_no_claim() {
    let text = "The last migration that touched users is `V1`.\n\nThe latest migration deployed to production is `V1`.\n";
    assert_eq!(Sandbox::citing(text, &["db/V1__a.sql", "db/V2__b.sql"]).reported(), NONE);
}

#[test]
fn a_version_that_was_chosen_is_reported_and_not_rewritten() {
    let text =
        format!("Stay on React 18 for now.\n\n{}", log(&entry("2026-06-10", "ui", "React 18")));
    let project =
        Sandbox::with(&[("CLAUDE.md", &text), ("package.json", &REACT.replace("19", "18"))]);
    project.write("package.json", REACT).commit();
    assert_eq!(project.warnings(), ["18", "18"]);
    project.run("check --fix").exits(0);
    assert_eq!(project.read("CLAUDE.md"), text);
}

#[test]
fn what_another_package_asks_for_is_not_the_projects_version() {
    let found = |text| mismatches(text, "package.json", REACT);
    assert_eq!(found("`enzyme` and `old-grid` depend on `react` 17 outright.\n"), NONE);
    assert_eq!(found("This app requires React 17.\n"), ["17"]);
    assert_eq!(found("`old-grid` needs care. We use React 17.\n"), ["17"]);
}

#[test]
fn a_comparison_or_an_observation_states_no_version() {
    let found = |text| mismatches(text, "package.json", REACT);
    assert_eq!(found("A host's React 18 clashes, as ours is React 19.\n"), NONE);
    assert_eq!(found("Errors are swallowed (verified against react@18.0.0).\n"), NONE);
    assert_eq!(found("The grid is incompatible with Safari (React 17).\n"), NONE);
    assert_eq!(found("Tested with React 18.\n"), ["18"]);
    assert_eq!(found("React 18, shop 1.4.0\n"), ["18"]);
}

#[test]
fn the_release_that_brought_a_feature_and_a_common_noun_are_not_reported() {
    let found = |text| {
        let module = |go| format!("go {go}\nrequire example.com/moby/api v1.55.0\n");
        let project = Sandbox::with(&[("CLAUDE.md", text), ("go.mod", &module("1.25"))]);
        project.write("go.mod", module("1.26")).reported()
    };
    assert_eq!(mismatches("It is API v2.\n", "go.mod", "require example.com/api v1.55.0\n"), NONE);
    assert_eq!(found("Prefer `synctest` (Go 1.25).\n\n## Go 1.25 features\n"), NONE);
    assert_eq!(found("## Tech stack\n\n- Backend (Go 1.25)\n"), ["1.25"]);
    assert_eq!(found("We use Go 1.25.\n"), ["1.25"]);
}
