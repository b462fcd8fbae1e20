//! `review --diff` and `review --apply`.

use serde_json::json;

use crate::support::briefs::*;
use crate::support::*;

const TEXT: &str = "# App\n\n- Files over ten kilobytes\n  are skipped.\n- Use tabs.\n";

fn app(text: &str) -> Sandbox {
    Sandbox::with(&[("CLAUDE.md", text), ("store.ts", "const LIMIT = 64 * 1024;\n")])
}

#[test]
fn a_correction_is_shown_then_made_and_counts_as_confirmed() {
    let text = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    let project = app(&text);
    project.review("", &[("kilobytes", replacing("ten", "64"))]).exits(0).says("review --diff");
    project.run("check --fix").says("`evolve-md review --apply` corrects it");
    assert_eq!(project.read("CLAUDE.md"), text, "--fix makes no correction");

    project
        .run("review --diff")
        .exits(1)
        .says("+- Files over 64 kilobytes")
        .says("The code differs.");
    project.run("review --apply").exits(0).says("Corrected 1 statement in CLAUDE.md");
    assert_eq!(project.read("CLAUDE.md"), text.replace("ten", "64"));
    project.is_clean();
    project.run("review").says("1 confirmed").says("Nothing to review");
    project.run("review --diff").exits(0).is_silent();
    assert_eq!(project.git("status --porcelain -uall").lines().count(), 2);
}

#[test]
fn the_diff_is_a_patch_that_has_the_same_effect() {
    let project = app(TEXT);
    project.review("", &[("kilobytes", replacing("ten", "64"))]).exits(0);
    project.spawn("git", "apply", project.run("review --diff").stdout).exits(0);
    project.run("review").says("1 confirmed");
}

#[test]
fn the_json_form_takes_a_replacement_and_watches_its_evidence() {
    let project = app(TEXT);
    let id = &project.run("review --json").json()["statements"][0]["id"];
    let verdict = json!({"id": id, "verdict": "false", "reason": "It is 64.", "replacement": "- Large files are skipped.",
        "evidence": [{"path": "store.ts", "quote": "LIMIT = 64 * 1024"}]});
    project.pipe("review --record", &json!({"verdicts": [verdict]}).to_string()).exits(0);
    project.write("store.ts", "const LIMIT = 10 * 1024;\n");
    project.run("review --apply").says("no correction");
    project.git("checkout store.ts");
    project.run("review --apply").exits(0);
    assert_eq!(project.read("CLAUDE.md"), "# App\n\n- Large files\n  are skipped.\n- Use tabs.\n");
    assert_eq!(
        project.write("store.ts", "").found("evidence-changed"),
        ["Large files are skipped."]
    );
}

#[test]
fn skills_rules_and_named_files_are_corrected_too() {
    let files = [".claude/skills/ship/SKILL.md", ".claude/rules/db.md", "docs/notes.md"];
    let project = app("# App\n");
    project.write(files[0], skills::skill("Ships", "A release takes two days.\n"));
    project.write(files[1], "---\npaths: ['*.ts']\n---\n- Rows expire in a week.\n- Use tabs.\n");
    project.write(files[2], "The cache has ten slots and two tiers.\n");
    let verdicts = [
        ("release", replacing("two", "three")),
        ("Rows", replacing("", "")),
        ("cache", replacing("ten", "nine")),
        ("cache", replacing("two", "four")),
    ];
    project.review(&files.join(" "), &verdicts).exits(0);
    project.run("review --apply").exits(0);
    assert!(project.read(files[0]).contains("three days"));
    assert_eq!(project.read(files[1]), "---\npaths: ['*.ts']\n---\n- Use tabs.\n");
    assert_eq!(project.read(files[2]), "The cache has nine slots and four tiers.\n");
}

#[test]
fn a_heading_that_names_something_is_a_statement() {
    let project = app("# App\n\n## Limits (`limits.ts`)\n\nFiles over 64 KB are skipped.\n");
    assert_eq!(project.waiting(""), ["Limits (`limits.ts`)", "Files over 64 KB are skipped."]);
    assert_eq!(project.brief("").matches("## Limits").count(), 1);
    project.review("", &[("Limits", replacing("limits.ts", "store.ts"))]).exits(0);
    project.run("review --apply").exits(0);
    assert!(project.read("CLAUDE.md").contains("\n## Limits (`store.ts`)\n"));
}

#[test]
fn a_repeat_is_asked_once_with_a_note_and_corrected_everywhere() {
    let project = app("## Web\n\nUploads stop at 10 KB.\n\n## API\n\nUploads stop\nat 10 KB.\n");
    project.run("review --prompt").says("also said in `API`").omits("## API");
    project.review("", &[("Uploads", replacing("10", "64"))]).exits(0);
    project.run("review --apply").says("2 statements");
    assert!(!project.read("CLAUDE.md").contains("10"));
}

#[test]
fn a_reader_is_told_of_the_same_name_in_another_branch_of_a_tree() {
    let tree = |second: &str| {
        format!(
            "## Layout\n\n```text\nsrc/\n├── ui/  # Views\n│   └── index.ts\n│\n└── hooks/\n    └── {second}\n```\n"
        )
    };
    app(&tree("index.ts")).run("review --prompt").says("also said in `hooks/`; a replacement");
    app(&tree("main.ts")).run("review --prompt").says("main.ts").omits("also said");
}

#[test]
fn the_same_words_in_a_skill_or_a_scoped_rule_are_corrected_only_by_name() {
    const PORT: &str = "The server listens on port 3000.\n";
    let [api, web] = ["api", "web"].map(|name| format!(".claude/skills/{name}/SKILL.md"));
    let project = app(TEXT);
    project.write_all(&[
        (&api, &skills::skill("A", PORT)),
        (&web, &skills::skill("B", PORT)),
        ("AGENTS.md", TEXT),
    ]);
    project
        .write(".claude/rules/all.md", TEXT)
        .write(".claude/rules/web.md", format!("---\npaths: [web]\n---\n{TEXT}"));
    let verdicts = [("port", replacing("3000", "4000")), ("kilobytes", replacing("ten", "64"))];
    project.review(&format!("CLAUDE.md {api}"), &verdicts).exits(0);
    for _ in 0..2 {
        project.run("review --apply").says("name this one");
    }
    assert!(project.read(&api).contains("4000") && project.read(&web).contains("3000"));
    let copies = ["AGENTS.md", ".claude/rules/all.md", ".claude/rules/web.md"];
    assert_eq!(copies.map(|file| project.read(file).contains("64")), [true, true, false]);
    project.run(&format!("review --apply {web}")).says("Corrected 1");
}

#[test]
fn a_second_apply_changes_nothing_though_a_correction_makes_false_words() {
    let ports = |a, b| format!("- The app is on port {a}.\n- The app is on port {b}.\n");
    for (first, second, result) in [
        ("90", "100", ports("90", "100")),
        ("90", "80", ports("90", "80")),
        ("80. It is also on 81", "91", ports("80. It is also on 81", "91")),
    ] {
        let project = app(&ports("80", "90"));
        project
            .review("", &[("80", replacing("80", first)), ("90", replacing("90", second))])
            .exits(0);
        for _ in 0..2 {
            project.run("review --apply").exits(0);
            assert_eq!(project.read("CLAUDE.md"), result);
        }
        project.is_clean();
    }
}

#[test]
fn a_row_keeps_its_cells_and_an_example_its_fence() {
    let text = "| Tool | Use |\n|-|-|\n| Jest | tests |\n\n```ts\nrun(1)\n```\n";
    let project = app(text);
    let verdicts = [
        ("Jest", replacing("", "Vitest runs tests")),
        ("run(1)", replacing("", "```ts\nrun(2)\n```")),
    ];
    project.review("", &verdicts).says("number of cells").says("fence of its own");
    project.run("review --diff").exits(0);
}

#[test]
fn a_proved_error_is_corrected_along_with_the_rest() {
    let project = Sandbox::citing("See `src/a.ts`.", &["src/a.ts"]);
    project.remove("src/a.ts").commit();
    assert_eq!(project.found("missing-path"), ["src/a.ts"]);
    project.review("", &[("a.ts", replacing("", ""))]).exits(0);
    project.run("review --apply").exits(0);
    project.is_clean();
}

#[test]
fn a_replacement_that_cannot_stand_is_left_out_and_its_verdict_stays() {
    let key = format!("ten, by {},", fake_token());
    for (old, new, why) in [
        ("eleven", "64", "exactly once"),
        ("e", "64", "exactly once"),
        ("ten", "64\u{202e}", "invisible"),
        ("ten", &key, "credential"),
        ("ten", "**64", "unpaired"),
        ("skipped.", "skipped.\n\n# Other", "where other lines belong"),
    ] {
        let project = app(TEXT);
        project
            .review("", &[("kilobytes", replacing(old, new))])
            .exits(0)
            .says(why)
            .omits(&fake_token());
        project.run("review --apply").exits(0).says("not corrected");
        assert_eq!(
            (project.read("CLAUDE.md"), project.found("refuted").len()),
            (TEXT.to_owned(), 1)
        );
    }
}

#[test]
fn a_credential_is_never_overwritten_by_its_mask() {
    let text = format!("CI signs in with {} each week.\n", fake_token());
    let project = app(&text);
    project
        .review("", &[("CI signs", replacing("week", "day"))])
        .says("statement holds a credential");
    project.run("review --apply").exits(0);
    assert_eq!(project.read("CLAUDE.md"), text);
}

#[test]
fn text_that_a_tool_would_write_again_is_not_edited() {
    let text = format!("<!-- BEGIN tool -->\n{TEXT}\n<!-- END tool -->\n");
    let project = app(&text);
    project.review("", &[("kilobytes", replacing("ten", "64"))]).exits(0);
    project.run("review --apply").exits(0).says("regenerate it with that tool");
    assert_eq!(project.read("CLAUDE.md"), text);
}

#[test]
fn a_later_verdict_sets_a_correction_aside() {
    let project = app(TEXT);
    let id = id_of(&project.brief(""), "kilobytes");
    project.review("", &[("kilobytes", replacing("ten", "64"))]).exits(0);
    project
        .pipe(
            "review --record",
            &json!({"verdicts": [{"id": id, "verdict": "unknown"}]}).to_string(),
        )
        .exits(0);
    project.run("review --diff").exits(0).is_silent();
}
