//! What `check` says does not load, against the real client: each must be what the other is not.

use crate::harness::isolated;
use crate::support::*;

/// One file a line, from `.claude/`, as `PATH=TEXT`. `¶` is a line break, `→` a tab, `¤` a
/// carriage return, and `NAME` and `STAMP` are the file's own. `OK` is a sound frontmatter.
pub const EXTENSIONS: &str = r#"
skills/sound/SKILL.md=OK
skills/bare/SKILL.md=STAMP
skills/flat.md=OK
skills/SKILL.md=OK
skills/lower/skill.md=OK
skills/upper/SKILL.MD=OK
skills/plural/SKILLS.md=OK
skills/own/own.md=OK
skills/group/deep/SKILL.md=OK
agents/sound.md=OK
agents/group/deep.md=OK
agents/bare.md=You are STAMP.
agents/late.md=¶OK
agents/after-comment.md=<!-- x -->¶OK
agents/nameless.md=---¶description: STAMP¶---
agents/undescribed.md=---¶name: STAMP¶---
agents/empty.md=---¶name: STAMP¶description: ""¶---
agents/capitals.md=---¶Name: NAME¶Description: STAMP¶---
agents/list.md=---¶name: NAME¶description: [STAMP, b]¶---
agents/unclosed.md=---¶name: NAME¶description: STAMP
agents/long-close.md=---¶name: NAME¶description: STAMP¶----
agents/colon.md=---¶name: NAME¶description: Use: STAMP¶---
agents/crlf.md=---¤¶name: NAME¤¶description: Use: STAMP¤¶---¤
agents/twice.md=---¶name: NAME¶description: a¶description: STAMP¶---
agents/tab.md=---¶name: NAME¶description: STAMP¶tools:¶→- Read¶---
agents/quotes.md=---¶name: NAME¶description: "a "STAMP" c"¶---
agents/half-quoted.md=---¶name: NAME¶description: "a" b: STAMP¶---
agents/unindented.md=---¶name: NAME¶description: STAMP. Examples:¶¶<example>¶user: "a"¶</example>¶---
agents/indented.md=---¶name: NAME¶description: STAMP. Examples:¶  <example>¶  user: "a"¶---
agents/folded.md=---¶name: NAME¶description: STAMP¶  and more¶note: a: b¶---
agents/block.md=---¶name: NAME¶description: |¶  STAMP¶  user: a¶---
agents/wrapped.md=---¶name: NAME¶description: "STAMP¶and more"¶---
agents/wrapped-single.md=---¶name: NAME¶description: 'STAMP¶¶user: a'¶---
agents/wrapped-list.md=---¶name: NAME¶description: STAMP¶tools: [¶"Read",¶"Grep"¶]¶---
agents/escape.md=---¶name: NAME¶description: "STAMP \d"¶---
agents/star.md=---¶name: NAME¶description: STAMP¶tools: *¶---
agents/alias.md=---¶name: NAME¶description: &a STAMP¶note: *a¶---
agents/stray-line.md=---¶name: NAME¶description: STAMP¶some words¶---
"#;

/// The text that a row of `EXTENSIONS` stands for.
pub fn expand(row: &str, number: usize, stamp: &str) -> String {
    let text = row.replace("OK", "---¶name: NAME¶description: STAMP¶---");
    let text = text.replace("NAME", &format!("n{number}")).replace("STAMP", stamp);
    text.replace('¶', "\n").replace('→', "\t").replace('¤', "\r") + "\nWork.\n"
}

#[test]
fn a_skill_or_subagent_is_reported_exactly_when_it_is_not_listed() {
    isolated(|| {
        let project = Sandbox::citing("Hello.\n", &[]);
        let mut files = Vec::new();
        for (number, line) in EXTENSIONS.trim().lines().enumerate() {
            let (path, text) = line.split_once('=').unwrap();
            let (path, stamp) = (format!(".claude/{path}"), format!("stamp-{number}-end"));
            project.write(&path, expand(text, number, &stamp));
            files.push((path, stamp));
        }
        project.write("elsewhere/SKILL.md", expand("OK", 0, "stamp-linked-end"));
        for (name, target) in [("linked", "../../elsewhere"), ("dangling", "../../gone")] {
            let path = format!(".claude/skills/{name}");
            project.link(&path, target);
            files.push((path, format!("stamp-{name}-end")));
        }
        let checks = ["misplaced-skill", "broken-subagent", "dangling-symlink"];
        let reported = checks.map(|check| project.found(check)).concat();
        let sent = project.session(&["go"], vec![]).requests[0].to_string();
        files.retain(|(path, stamp)| sent.contains(stamp) == reported.contains(path));
        assert!(files.is_empty(), "{files:?}, of the reported {reported:?}");
    });
}

/// All that the client was seen to import, of over a thousand tried, and some that it was not.
const FILE_TYPES: &str = "
adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts cxx
dart diff edn ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs
htm html hxx ini jade java js json jsx kt kts latex less lhs lock log lua make makefile md mjs ml mli
mts org patch php pl pm properties proto ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss sh
sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh MD R
prisma tf jsonc markdown mdc mdx example nix hcl mmd puml csproj sln ipynb zig tsv mod mk sol";

#[test]
fn an_import_is_reported_exactly_when_its_type_is_ignored() {
    isolated(|| {
        let mut files: Vec<String> =
            FILE_TYPES.split_whitespace().map(|extension| format!("a.{extension}")).collect();
        files.extend(["Makefile", ".gitignore", ".env.example"].map(str::to_owned));
        let project = Sandbox::with(&[]);
        files.iter().for_each(|file| _ = project.write(file, format!("<<{file}>>\n")));
        project.write(
            "CLAUDE.md",
            files.iter().map(|file| format!("@{file}\n\n")).collect::<String>(),
        );
        let reported = project.found("dead-import");
        let sent = project.session(&["go"], vec![]).sent(0);
        files.retain(|file| sent.contains(&format!("<<{file}>>")) == reported.contains(file));
        assert_eq!(files, NONE);
    });
}

#[test]
fn memory_is_cut_at_the_line_that_is_reported() {
    isolated(|| {
        for (head, filler) in [("\n\n", ""), ("---\na: b\n---\n<!-- c -->\n", ""), ("", "é")] {
            let project = Sandbox::citing("Hello.\n", &["api/a.rs"]);
            let notes = (1..=205).map(|n| format!("- note {n:03}{}\n", filler.repeat(189)));
            let text = head.to_owned() + &notes.collect::<String>();
            project.write(&project.memory_file(), &text);
            let project = project.at("api");
            let line = project.findings("truncated-memory")[0]["line"].as_u64().unwrap() as usize;
            let sent = project.session(&["go"], vec![]).requests[0].to_string();
            // The client's own warning quotes the first line that it cut, without its line break.
            let is_sent = |line: &str| sent.contains(&format!("{line}\\n"));
            let lines: Vec<&str> = text.lines().collect();
            assert!(is_sent(lines[line - 2]) && !is_sent(lines[line - 1]), "{head:?} at {line}");
        }
    });
}
