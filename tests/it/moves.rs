//! Moves that a reader writes: the outline, the preview, the files that they make, and refusals.

use evolving_claude_md::markdown::{BlockKind, Document};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

const TEXT: &str = "# Shop

A web shop.

## Handlers

They live in `api/`. See [the past](#background) and [the guide](docs/guide.md).

**Cards:**
- Do not log a card number.
- Mask it.
  - Keep four digits.

```sh
make test
```

## Releasing

Tag the commit.

## Background

### Early days

It was a market stall.
";

fn shop(name: &str, text: &str) -> Sandbox {
    let code =
        [("api/a.py", "a"), ("web/a.ts", "b"), ("Makefile", "test:\n"), ("docs/guide.md", "Hi")];
    Sandbox::with(&[&[(name, text)], &code[..]].concat())
}

fn status(project: &Sandbox) -> String {
    project.git("status --porcelain --ignored")
}

#[track_caller]
fn apply(project: &Sandbox, moves: &str) {
    project.pipe("compact --plan - --apply", moves).exits(0);
    project.run("compact --verify").exits(0);
    project.run("compact --verify --since HEAD").exits(0);
}

#[test]
fn the_outline_numbers_sections_labels_and_imports_with_what_each_holds() {
    let project = shop("CLAUDE.md", &format!("{TEXT}\n@docs/style.md\n"));
    project.write("docs/style.md", "Use tabs.\n".repeat(200));
    let outline = project.run("compact --outline").exits(0).stdout;
    let expected = [
        "CLAUDE.md: 0.3 KB, and 2.3 KB with what loads along with it: docs/style.md 2.0 KB.",
        "A block's number is its first line, and its size includes the blocks indented below it.",
        "",
        "   1   2.3 KB # Shop",
        "   5   0.2 KB   ## Handlers  [1 prohibition; 1 command; cites `api/`, `docs/guide.md`]",
        "   9   0.1 KB     **Cards:**  [1 prohibition; 1 command]",
        "  18   0.1 KB   ## Releasing",
        "  22   2.0 KB   ## Background",
        "  24   2.0 KB     ### Early days  [imports `docs/style.md`, 2.0 KB]",
        "  28   2.0 KB       @docs/style.md  [imports `docs/style.md`, 2.0 KB]",
    ];
    assert_eq!(Vec::from_iter(outline.lines()), expected);
    project.write("CLAUDE.md", TEXT.replace('\n', "\r"));
    project.run("compact --outline").exits(2).says("carriage returns alone");
}

#[test]
fn each_move_is_one_line_and_each_kind_of_file_loads_in_its_way() {
    let project = shop("CLAUDE.md", TEXT);
    project.write("README.md", "See [why](CLAUDE.md#early-days).\n").commit();
    apply(
        &project,
        "\u{feff}# A remark\r\n5 except 10 -> .claude/rules/api.md api/**/* : before changing a handler\r\n\r\n\
         - 18 → `.claude/skills/release/SKILL.md`: when releasing\r22\u{a0}-> ./docs/past.md\r\n",
    );
    let left = project.read("CLAUDE.md");
    assert!(
        left.starts_with("# Shop\n\nA web shop.\n\n## Handlers\n\n**Cards:**\n- Do not log a card number.\n\n## More"),
        "{left}"
    );
    assert!(left.contains("- `.claude/rules/api.md`: before changing a handler\n"), "{left}");
    let rule = project.read(".claude/rules/api.md");
    assert!(rule.starts_with("---\npaths:\n  - \"api/**/*\"\n---\n\n## Handlers\n"), "{rule}");
    assert!(
        rule.contains("(../../docs/past.md#background)") && rule.contains("(../../docs/guide.md)")
    );
    assert!(
        project.read(".claude/skills/release/SKILL.md").contains("description: \"when releasing\"")
    );
    assert!(project.read("docs/past.md").starts_with("## Background\n\n### Early days\n"));
    project.run("context api/a.py").says("api.md");
    project.run("check CLAUDE.md README.md").exits(0).omits("warning");
    project.run("compact --undo").exits(0);
    assert!(status(&project).is_empty() && !project.has(".claude"));
}

#[test]
fn an_edit_to_a_new_file_stops_an_undo_until_it_is_taken_back() {
    let project = shop("CLAUDE.md", TEXT);
    project.run("compact --move Releasing --to docs/release.md --apply").exits(0);
    let moved = project.read("docs/release.md");
    project.write("docs/release.md", format!("{moved}\nSign the tag.\n"));
    project.run("compact --verify").exits(0);
    project.run("compact --undo").exits(2).says("Take that edit back first");
    project.write("docs/release.md", moved).run("compact --undo").exits(0);
    assert_eq!(status(&project), "");
}

#[test]
fn the_preview_shows_what_leaves_what_matches_and_what_stays() {
    let project = shop("CLAUDE.md", TEXT);
    project.write(".claude/rules/all.md", "Use tabs.\n".repeat(200)).commit();
    project
        .pipe("compact --plan -", "5 -> .claude/rules/api.md api/**/* : handlers")
        .exits(0)
        .says("`api/**/*` matches 1 file: `api/a.py`")
        .says("line 10, a prohibition: Do not log a card number.")
        .says("line 15, a command: make test")
        .says("0.1 KB   Releasing")
        .says("2.2 KB → 2.2 KB at launch")
        .says(".claude/rules/all.md 2.0 KB");
    assert_eq!(status(&project), "");
}

#[test]
fn the_preview_shows_the_headings_that_a_part_takes_along() {
    let project = shop("CLAUDE.md", TEXT);
    project.pipe("compact --plan -", "24 -> docs/a.md").says("also gets the headings `Background`");
    project.pipe("compact --plan -", "22 -> docs/a.md").exits(0).omits("also gets");
}

#[test]
fn a_command_that_also_stays_is_not_shown_as_leaving() {
    let project = shop("CLAUDE.md", &format!("{TEXT}\n```sh\nmake test\n```\n"));
    project.pipe("compact --plan -", "5 -> docs/a.md").says("a prohibition").omits("a command");
    project.pipe("compact --plan -", "5 22 -> docs/a.md").says("line 15, a command: make test");
    project.write("CLAUDE.md", format!("{TEXT}\n```sh\nmake test-all\n```\n"));
    project.pipe("compact --plan -", "5 -> docs/a.md").says("line 15, a command: make test");
}

#[test]
fn the_preview_shows_the_words_that_forbid() {
    let long = "The pool pairs one token with another, ".repeat(4);
    let text = format!(
        "## A\n\n**Never:**\n\n- Return rows (always use a view).\n\nIt is so.\n\n{long}and so on; never copy `a; b` from it.\n\n\
        Use a view, not a row, in each of these:\n\n- Lists of orders.\n"
    );
    shop("CLAUDE.md", &text)
        .pipe("compact --plan -", "5 9 13 -> docs/a.md")
        .says("line 5, a prohibition: Return rows")
        .says("line 9, a prohibition: … never copy `a; b` from it.")
        .omits("Lists of orders");
}

#[cfg(unix)]
#[test]
fn a_heading_that_another_file_names_is_shown_when_it_leaves() {
    let project = shop("AGENTS.md", TEXT);
    project.link("CLAUDE.md", "AGENTS.md").write_all(&[
        ("api/a.py", "# See CLAUDE.md § Handlers.\n"),
        ("api/test_docs.py", "text = read('AGENTS.md')\nassert '## Releasing' in text\n"),
        ("web/a.ts", "title = 'Background'\n"),
        ("README.md", "Agents read AGENTS.md.\n\nThe \"Background\" is blue.\n"),
    ]);
    project.commit();
    project
        .write("notes.txt", "AGENTS.md: Background\n")
        .run("compact --outline")
        .says("Other agents read this file too")
        .says("## Releasing  [named by `api/test_docs.py:2`]")
        .says("## Background\n");
    let preview = |moves| project.pipe("compact --plan -", moves).exits(0);
    preview("5 -> docs/a.md").says("`Handlers` is named by `api/a.py:1`");
    preview("5 except 10 -> docs/a.md").omits("named by");
    project.pipe("compact --plan - --apply", "18 -> docs/a.md").says("`api/test_docs.py:2`");
}

#[test]
fn a_block_takes_its_label_along_and_the_smaller_block_wins() {
    let project = shop("CLAUDE.md", TEXT);
    apply(&project, "5 except 10 -> docs/api.md\n11 -> docs/mask.md");
    assert!(
        project
            .read("CLAUDE.md")
            .contains("## Handlers\n\n**Cards:**\n- Do not log a card number.\n")
    );
    assert_eq!(
        project.read("docs/mask.md"),
        "## Handlers\n\n**Cards:**\n\n- Mask it.\n  - Keep four digits.\n"
    );
}

#[test]
fn a_label_does_not_stay_without_what_it_introduces() {
    let project = shop("CLAUDE.md", "## A\n\nIt sells.\n\nThese are slow:\n\n- One.\n- Two.\n");
    apply(&project, "7 8 -> docs/slow.md");
    assert!(project.read("CLAUDE.md").starts_with("## A\n\nIt sells.\n\n## More"));
    assert_eq!(project.read("docs/slow.md"), "## A\n\nThese are slow:\n\n- One.\n- Two.\n");
}

#[test]
fn a_move_that_cannot_work_is_refused() {
    let project = shop("CLAUDE.md", &TEXT.replace("Tag the commit", "Run `./release.sh $1`"));
    project
        .write(".claude/rules/web.md", "---\npaths: [web/**]\n---\nWeb.")
        .write("web/AGENTS.md", "Web.");
    project
        .write(".claude/rules/all.md", "All.")
        .write("docs/never.md", "## Never\n\n- Push.\n")
        .commit();
    for (moves, why) in [
        ("5 docs/a.md", "BLOCKS -> FILE"),
        ("x -> docs/a.md", "no block's number"),
        ("2 -> docs/a.md", "no block starts on line 2"),
        ("5 except 10 18 -> docs/a.md", "block 18 is in none of those before `except`"),
        ("12 -> docs/a.md", "inside block 11"),
        ("22-99 -> docs/a.md", "has only 26 lines"),
        ("5 -> docs/a.md\n5 -> docs/b.md", "in two moves"),
        ("5 -> docs/a.md\n22 -> docs/a.md", "name all its blocks in one"),
        ("5 -> ../a.md", "from the root"),
        ("5 -> .claude/rules/a.md", "every session"),
        ("5 -> .claude/rules/all.md", "every session"),
        (
            "5 -> .claude/rules/a.md api/** nope/**",
            "`nope/**` of `.claude/rules/a.md` matches no file",
        ),
        ("5 -> .claude/rules/a.md ./api/**", "matches no file"),
        ("5 -> .claude/rules/web.md api/**", "has other globs"),
        ("5 -> docs/a.md api/**", "globs would not make it load"),
        ("5 -> api/AGENTS.md", "would not load"),
        ("5 -> nowhere/CLAUDE.md", "has no other file"),
        ("5 -> api/claude.md", "would not load it"),
        ("5 -> .cursor/rules/a.md", "would not load it"),
        ("5 -> skills/a/SKILL.md", "a skill is .claude/skills/NAME/SKILL.md"),
        ("18 -> .claude/skills/a/SKILL.md", "a skill is a template"),
        ("3 -> docs/never.md", "would come under `Never`"),
    ] {
        project.pipe("compact --plan - --apply", moves).exits(2).says(why);
    }
    assert_eq!(status(&project), "");
    apply(&project, "5 -> .claude/rules/web.md");
}

#[test]
fn a_file_that_would_switch_another_off_is_refused() {
    let project = shop("AGENTS.md", TEXT);
    project.write("api/AGENTS.md", "Never log tokens.\n").commit();
    project
        .pipe("compact --plan -", "5 -> api/CLAUDE.md")
        .exits(2)
        .says("switch `api/AGENTS.md` off");
    project.pipe("compact --plan -", "5 -> CLAUDE.md").exits(2).says("switch `AGENTS.md` off");
    apply(&project, "5 -> api/AGENTS.md");
    assert!(project.read("api/AGENTS.md").starts_with("Never log tokens.\n\n## Handlers"));
}

fn importing(text: &str) -> Sandbox {
    let project =
        shop("CLAUDE.md", &format!("# Shop\n\n## API\n\n{text}\n\n## Other\n\nIt sells.\n"));
    project.write("docs/api.md", "Handlers return JSON. See [the guide](guide.md).\n").commit();
    project
}

fn launch_files(project: &Sandbox) -> usize {
    project.run("context --json").json()["launch"].as_array().unwrap().len()
}

#[test]
fn an_import_becomes_a_rule() {
    let project = importing("@docs/api.md");
    apply(&project, "3 -> .claude/rules/api.md api/**/* : handlers");
    assert!(
        project
            .read(".claude/rules/api.md")
            .ends_with("---\n\nHandlers return JSON. See [the guide](../../docs/guide.md).\n")
    );
    assert!(!project.has("docs/api.md") && launch_files(&project) == 1);
    project.run("compact --undo").exits(0);
    assert_eq!(status(&project), "");
}

#[test]
fn an_imported_file_that_others_refer_to_stays_where_it_is() {
    let project = importing("@docs/api.md");
    project.write("README.md", "See [the API](docs/api.md).").commit();
    apply(&project, "3 -> .claude/rules/api.md api/**/* : handlers");
    assert!(project.read(".claude/rules/api.md").ends_with("## API\n\nRead `docs/api.md`.\n"));
    assert!(
        project.read("CLAUDE.md").contains("- `docs/api.md`: handlers")
            && launch_files(&project) == 1
    );
}

#[test]
fn an_import_becomes_a_line_in_the_index() {
    for (text, left) in
        [("- @docs/api.md", "# Shop\n\n## Other"), ("See @docs/api.md.", "See `docs/api.md`.\n")]
    {
        let project = importing(text);
        apply(&project, "5 -> docs/api.md : handlers");
        let file = project.read("CLAUDE.md");
        assert!(file.contains(left) && file.ends_with("- `docs/api.md`: handlers\n"), "{file}");
        assert_eq!((status(&project).as_str(), launch_files(&project)), ("M CLAUDE.md", 1));
    }
}

#[test]
fn a_label_does_not_follow_its_import_into_the_imported_file() {
    for (text, left) in
        [("", "- Read `docs/api.md`.\n"), (" (shared)", "- `docs/api.md` (shared)\n")]
    {
        let project = importing(&format!("Also read these:\n\n- @docs/api.md{text}"));
        apply(&project, "7 -> docs/api.md : handlers");
        assert!(project.read("CLAUDE.md").contains(&format!("Also read these:\n\n{left}")));
        assert_eq!((status(&project).as_str(), launch_files(&project)), ("M CLAUDE.md", 1));
    }
}

#[test]
fn the_prohibitions_of_an_import_are_counted_and_shown_when_they_leave() {
    let project = importing("@docs/api.md");
    project
        .write("docs/api.md", "It is JSON.\n\n@more.md\n")
        .write("docs/more.md", "Never log it.\n");
    project.run("compact --outline").says("@docs/api.md  [1 prohibition; imports");
    let preview = || project.pipe("compact --plan -", "5 -> docs/api.md : handlers").exits(0);
    preview().says("leaves the launch, docs/more.md:1, a prohibition: Never log it.");
    project.write("CLAUDE.md", project.read("CLAUDE.md") + "\n@docs/more.md\n");
    preview().omits("leaves the launch");
}

#[test]
fn the_log_and_another_tools_wrapper_stay() {
    let entry = entry(&days_ago(1), "db", "Use SQLite.");
    let text = format!(
        "## A\n\n<house>\nIt is so.\n\n## B\n\n| a |\n|---|\n| b |\n</house>\n\n## C\n\nIt sells.\n\n{}",
        log(&entry)
    );
    let project = shop("CLAUDE.md", &text.replace("# Project\n", ""));
    project.pipe("compact --plan -", "6-13 -> docs/b.md").says("line 11 works only where it is");
    apply(&project, "6-13 -> docs/b.md");
    let left = project.read("CLAUDE.md");
    assert!(["<house>", "</house>", "Use SQLite."].iter().all(|it| left.contains(it)), "{left}");
    assert!(!left.contains("It sells."));
}

#[test]
fn a_saved_plan_can_be_edited_and_is_checked() {
    let project = shop("CLAUDE.md", TEXT);
    let plan = project.pipe("compact --plan - --json", "5 -> .claude/rules/a.md api/**/*").json();
    let with = |key: &str, value: Value| {
        let mut plan = plan.clone();
        plan["moves"][0][key] = value;
        project.write("plan.json", plan.to_string()).run("compact --plan plan.json --apply")
    };
    with("to", json!("CLAUDE.md")).exits(2).says("the file itself");
    with("paths", json!(["**"])).exits(2).says("every session");
    with("lines", json!([[14, 15]])).exits(2).says("cuts through");
    with("lines", json!([[1, 9999]])).exits(2).says("has no lines");
    with("lines", json!([[12, 12]])).exits(0);
    assert!(
        project
            .read(".claude/rules/a.md")
            .ends_with("**Cards:**\n\n- Mask it.\n  - Keep four digits.\n")
    );
    project.run("compact --plan plan.json --apply").exits(2).says("has changed since");
}

#[test]
fn sections_move_by_their_titles_and_share_one_index() {
    let project = shop("CLAUDE.md", TEXT);
    project.run("compact --move Nothing --to docs/x.md").exits(2).says("`Handlers`");
    project.run("compact --move handlers --to .claude/rules/api.md --apply").exits(0);
    project.run("context api/a.py").says("api.md");
    project.run("compact --move Background --to docs/guide.md --apply").exits(0);
    assert!(project.read("docs/guide.md").starts_with("Hi\n\n## Background"));
    assert_eq!(project.read("CLAUDE.md").matches("## More instructions").count(), 1);
    project.run("compact --verify").exits(0);
    project.run("compact --undo").exits(0);
    assert_eq!(status(&project), "");
}

#[test]
fn an_interrupted_run_can_be_repeated() {
    let text = TEXT.replace("It was a market stall.\n", &"It was a market stall.\n".repeat(40));
    for command in
        ["compact --budget 500 --apply", "compact --move Background --to docs/guide.md --apply"]
    {
        let project = shop("CLAUDE.md", &text);
        project.run(command).exits(0);
        project.git("add -A");
        project.write("CLAUDE.md", &text).run(command).exits(0);
        assert_eq!(project.git("diff") + &project.git("ls-files -o"), "", "{command}");
    }
}

#[test]
fn a_plan_is_read_before_the_lock_is_taken() {
    use std::io::Write;
    use std::process::Stdio;

    let project = shop("CLAUDE.md", TEXT);
    let mut reader = project.command(built_dir().join("evolve-md"));
    reader.args(["compact", "--plan", "-", "--apply"]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut reader = reader.spawn().unwrap();
    let mut stdin = reader.stdin.take().unwrap();
    // More than a pipe holds, so the reader is reading by the time that this returns.
    stdin.write_all(&[b' '; 1 << 20]).unwrap();
    let plan = project.run("compact --move Releasing --to docs/r.md --json").stdout;
    stdin.write_all(plan.as_bytes()).unwrap();
    drop(stdin);
    assert!(reader.wait().unwrap().success() && project.has("docs/r.md"));
}

#[test]
fn moved_text_is_checked_as_strictly_and_keeps_its_verdict() {
    const SECTION: &str = "# Web\n\n## Pages\n\nThe page is `src/a.ts`, as it always was.\n\nSee `src/b.ts`.\n\nRun `npm run nope` in /home/maria/web.\n";
    for to in [
        "web/docs/plans.md",
        "web/.claude/skills/pages/SKILL.md",
        "web/.claude/rules/a.md src/**/*",
    ] {
        let project = Sandbox::citing("Hi.", &["web/src/a.ts", "web/src/b.ts", "web/src/k.ts"]);
        project
            .write("web/CLAUDE.md", SECTION)
            .write("web/package.json", r#"{"scripts": {}}"#)
            .commit();
        project.remove("web/src/b.ts").commit();
        let errors = project.errors();
        assert_eq!(errors.len(), 2);
        let id = &project.run("review web/CLAUDE.md --json").json()["statements"][0]["id"];
        let verdict = json!({"verdicts": [{"id": id, "verdict": "false", "reason": "It is not."}]});
        project.pipe("review --record", &verdict.to_string()).exits(0);

        project.pipe("compact web/CLAUDE.md --plan - --apply", &format!("3 -> {to}")).exits(0);
        project.commit();
        assert_eq!((project.errors(), project.found("refuted").len()), (errors, 1), "{to}");
        assert_eq!(project.found("home-path").len(), 1, "{to}");
        project.rename("web/src/a.ts", "web/src/c.ts").commit();
        assert_eq!(project.errors().len(), 3, "{to}");
    }
}

#[test]
fn a_change_touches_a_line_that_has_moved_to_a_doc() {
    let project = shop("CLAUDE.md", "## Sync\n\nSync is only for users with `isSponsor`.\n");
    project.write("api/a.py", "isSponsor = True\n").commit();
    apply(&project, "1 -> docs/sync.md");
    project.commit();
    project.start_session();
    project.edit("api/a.py", "isSponsor", "hasPlan").says("docs/sync.md:3");
}

#[test]
fn a_layout_that_has_moved_still_counts() {
    let text = "## About\n\nSee `a/`, `b/` and `c/`.\n\n## Tree\n\nThe words are in `locales/`.\n";
    let project = Sandbox::citing(text, &["a/x.py", "b/x.py", "c/x.py", "locales/x.py"]);
    project.configure(json!({"drift_min_files": 1})).commit();
    apply(&project, "5 -> docs/tree.md");
    assert!(project.found("unmentioned-dir").is_empty());
    project.write("docs/tree.md", "## Tree\n");
    assert_eq!(project.found("unmentioned-dir").len(), 1);
}

const SHAPES: [&str; 15] = [
    "\n# Top §\n",
    "\n## Part §\n",
    "\n### Detail §\n",
    "\nOld style §\n---\n",
    "\n## Never §\n",
    "\n**Label §:**\n",
    "\nThese are forbidden §:\n\n",
    "- Item § is in `api/`, among many other words that make it long.\n",
    "- Never do §.\n",
    "- Parent §.\n  - Nested §.\n",
    "\nText § with many words in it, so that it weighs something,\nand more §.\n\n",
    "\n```py\n# code §\n\nrun(§)\n```\n",
    "\n<!-- remark § -->\n\n",
    "\n1. Step §.\n",
    "\n| Head § |\n|---|\n| Row § |\n\n",
];

/// Each line of text, with the headings and the parents that govern it, by the parser's account.
/// The original's title governs nothing.
fn meanings(text: &str, title: &str) -> Vec<(String, Vec<String>)> {
    let doc = Document::parse(text);
    let blocks =
        doc.outline.blocks.iter().filter(|it| it.kind != BlockKind::Heading).map(|it| &it.span);
    let spans = blocks.chain(doc.outline.fences.iter().map(|it| &it.body));
    let meaning = |span: &std::ops::Range<usize>| {
        let parents = doc.parents(span.start).map(|it| doc.slice(&it.span).trim().to_owned());
        let headings = doc.outline.headings_over(span.start).filter(|it| it.title != title);
        (
            doc.slice(span).trim().to_owned(),
            parents.chain(headings.map(|it| it.title.clone())).collect(),
        )
    };
    spans.filter(|span| doc.slice(span).contains(char::is_numeric)).map(meaning).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_line_keeps_its_headings_and_parents_and_loads_somewhere(
        shapes in prop::collection::vec(0..SHAPES.len(), 1..120),
        picks in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize), 0..8),
        is_from_windows: bool,
    ) {
        let numbered = shapes.iter().enumerate().map(|(n, shape)| SHAPES[*shape].replace('§', &n.to_string()));
        let mut text = numbered.collect::<String>().trim_end().to_owned();
        let is_start = |line: &str| ["#", "- ", "**", "Text", "| Head", "1."].iter().any(|it| line.starts_with(it)) && !line.starts_with("# code");
        let starts: Vec<usize> = text.lines().zip(1..).filter(|it| is_start(it.0)).map(|it| it.1).collect();
        if is_from_windows {
            text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        }
        let project = shop("CLAUDE.md", &text);
        let picked: std::collections::BTreeMap<usize, usize> =
            picks.iter().filter(|_| !starts.is_empty()).map(|(at, to)| (*at.get(&starts), *to)).collect();
        let line = |(index, to): (usize, &str)| {
            let own: Vec<String> = picked.iter().filter(|it| *it.1 == index).map(|it| it.0.to_string()).collect();
            (!own.is_empty()).then(|| format!("{} -> {to} : always\n", own.join(" ")))
        };
        let targets = ["docs/a.md", ".claude/rules/a.md api/**/*", "api/CLAUDE.md"];
        let moves: String = targets.into_iter().enumerate().filter_map(line).collect();
        if project.pipe("compact --plan - --apply", &moves).status != 0 {
            project.run("compact --budget 1 --apply").exits(0);
        }

        let names = project.git("ls-files -co *.md");
        let after: Vec<(&str, String)> = names.lines().map(|name| (name, project.read(name))).collect();
        let mixes_endings = |(_, file): &(&str, String)| file.len() > 2 && file.replace("\r\n", "").contains('\n');
        prop_assert!(!is_from_windows || !after.iter().any(mixes_endings));
        let (context, index) = (project.run("context --json api/a.py").stdout, project.read("CLAUDE.md"));
        let loads = |name: &str| context.contains(&format!("\"{name}\"")) || index.contains(&format!("- `{name}`"));
        let title = Document::parse(text.as_str()).title().map_or(String::new(), |it| it.title.clone());
        let found: Vec<_> = after.iter().filter(|(name, _)| loads(name)).flat_map(|(_, file)| meanings(file, &title)).collect();
        let old = meanings(&text, &title);
        for (line, frames) in &old {
            let copies: Vec<_> = found.iter().filter(|it| it.0 == *line).collect();
            let is_frame = old.iter().any(|(_, frames)| frames.iter().any(|it| line.ends_with(it)));
            prop_assert!(copies.len() == 1 || is_frame && !copies.is_empty(), "{copies:?} of {line}: {after:#?}");
            prop_assert!(copies.iter().all(|it| it.1 == *frames), "{copies:?} had {frames:?}: {after:#?}");
        }
        project.run("compact --verify").exits(0);
        project.run("compact --undo");
        prop_assert_eq!((project.read("CLAUDE.md"), status(&project)), (text, String::new()));
    }
}
