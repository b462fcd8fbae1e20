//! The options of `check` that shape its output, and `explain CHECK`.

use serde_json::json;

use crate::support::*;

/// A moved file, a dead link, and a file over its budget.
fn faulty() -> Sandbox {
    let text = format!("See `src/a.rs`.\n\nRead [this](gone.md).\n\n{}", "Be brief. ".repeat(4500));
    let project = Sandbox::citing(&text, &["src/a.rs"]);
    project.rename("src/a.rs", "lib/a.rs").commit();
    project
}

#[test]
fn every_check_explains_itself() {
    let project = Sandbox::plain();
    for line in project.run("checks").stdout.lines() {
        let id = line.split(' ').next().unwrap();
        let entry = project.run(&format!("explain {id}")).exits(0).omits("\n### ").stdout;
        assert!(entry.starts_with(id) && entry.lines().count() > 2, "{entry}");
    }
    project.run("explain missing-pth").exits(2).says("evolve-md checks");
}

#[test]
fn only_runs_and_fixes_the_named_checks() {
    let project = faulty();
    let checks = |arguments: &str| -> Vec<String> {
        let findings = project.report(arguments)["findings"].as_array().unwrap().clone();
        findings.iter().map(|it| it["check"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(checks("--only broken-link"), ["broken-link"]);
    assert_eq!(checks("--only file-size,broken-link --only secret"), ["broken-link", "file-size"]);
    project.run("check --only file-size --fix").exits(0);
    assert!(project.read("CLAUDE.md").contains("src/a.rs"));
    project.run("check --only no-such").exits(2).says("no-such");
    project.configure(json!({"disabled_checks": ["broken-link"]}));
    assert_eq!(checks("--only broken-link"), ["broken-link"]);
}

#[test]
fn the_short_form_has_a_line_a_finding_and_no_line_number_for_a_whole_file() {
    let project = faulty();
    let output = project.run("check --format short").exits(1).stdout;
    let lines: Vec<&str> = output.lines().collect();
    assert!(lines[0].starts_with("CLAUDE.md:1:6: error[missing-path]: "), "{output}");
    assert!(
        lines[2]
            .starts_with("CLAUDE.md: warning[file-size]: 44.0 KB is over its budget of 25.0 KB"),
        "{output}"
    );
    assert!(project.start_session().context().contains("- CLAUDE.md warning [file-size]"));
    assert_eq!(project.findings("file-size")[0]["line"], 1);
}

#[test]
fn standard_input_stands_in_for_a_file_that_need_not_exist() {
    let project = faulty();
    let before = project.read("CLAUDE.md");
    project.pipe("check --stdin-filename CLAUDE.md", "See `lib/a.rs`.\n").exits(0);
    let stale = project
        .pipe("check --stdin-filename pkg/CLAUDE.md --format short -", "\n[a](../src/a.rs)\n");
    stale.exits(1).says("pkg/CLAUDE.md:2:").says("lib/a.rs");
    project.pipe("check --stdin-filename CLAUDE.md --fix", "").exits(2);
    project.pipe("check --stdin-filename lib", "").exits(2).says("is a directory");
    project.pipe("check --stdin-filename CLAUDE.md", &"x".repeat(5 << 20)).exits(2).says("4 MiB");
    assert_eq!((project.read("CLAUDE.md"), project.has("pkg")), (before, false));
}

#[test]
fn several_projects_are_told_apart() {
    let parent = Sandbox::plain();
    for name in ["one", "two"] {
        let project = parent.write(&format!("{name}/CLAUDE.md"), "See `src/a.rs`.\n").at(name);
        project.git("init -q");
        project.write("src/a.rs", "a").commit();
        project.rename("src/a.rs", "lib/a.rs").commit();
    }
    parent
        .run("check one two")
        .exits(1)
        .says("one/CLAUDE.md:1")
        .says("two/CLAUDE.md:1")
        .says("2 files: 2 errors");
    let findings = of_check(&parent.report("one two one/lib one"), "missing-path");
    let places: Vec<_> = findings.iter().map(|it| json!([it["project"], it["file"]])).collect();
    assert_eq!(places, [json!(["one", "CLAUDE.md"]), json!(["two", "CLAUDE.md"])]);
    parent.run("check one absent").exits(2).says("one/CLAUDE.md:1").says("error: absent");
    parent.run("check --fix one two").exits(0).says("Fixed two/CLAUDE.md");
}

#[test]
fn many_findings_are_summed_up_by_check() {
    faulty().run("check").omits("--only");
    let links: String = (0..12).map(|n| format!("- [a](gone{n}.md)\n")).collect();
    Sandbox::citing(&links, &[]).run("check").says("   12  error    broken-link\n");
}

#[test]
fn launch_files_come_first_and_one_cause_is_one_item() {
    let files: Vec<String> = (0..30).map(|n| format!("core/old{n}.go")).collect();
    let rule: String = files.iter().map(|file| format!("- See `{file}`.\n")).collect();
    let text = "Use `OrderCache`.\n\nUse `UserCache`.\n";
    let project = Sandbox::citing("", &Vec::from_iter(files.iter().map(String::as_str)));
    project.write("a.ts", "class OrderCache {}\nclass UserCache {}\n");
    project.write("CLAUDE.md", text).write(".cursorrules", rule).commit();
    files[..2].iter().for_each(|file| _ = project.remove(file).commit());
    project.remove("core").commit();
    project.write("a.ts", "").commit();

    let output = project.run("check").exits(1).stdout;
    let items: Vec<&str> = output.lines().filter(|line| line.contains("-->")).collect();
    assert!(
        matches!(items[..], [a, b] if a.contains("CLAUDE.md:1") && b.contains(".cursorrules:1")),
        "{output}"
    );
    assert!(
        output.contains("1 more from the same commit:")
            && output.contains("CLAUDE.md:3 `UserCache`")
    );
    assert!(
        output.contains("29 more in this file") && output.contains("… and 24 errors"),
        "{output}"
    );
    assert_eq!(project.reported().len(), 32);
    assert_eq!(project.run("check --format short").stdout.lines().count(), 32);
}

#[test]
fn a_remembered_result_never_hides_a_change() {
    let code = "pub struct Cart;\nimpl Cart { pub fn total_price() {} }\nfn parse_config() {}\n";
    let text = "Use `Cart::sum_lines()` and `parse_config()` in `src/cart.rs`.\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", text),
        ("src/cart.rs", code),
        ("src/more.rs", "impl Cart { pub fn sum_lines() {} }\n"),
    ]);
    project.write("src/more.rs", "\n").commit();
    let changes = [
        ("src/more.rs", "impl Cart { pub fn sum_lines() {} }\n"),
        ("src/cart.rs", "pub struct Cart;\n"),
        ("src/more.rs", "impl Cart { pub fn sum_lines() {} }\nfn parse_config() {}\n"),
        ("deep/CLAUDE.md", "<<<<<<< a\n"),
        (
            "~/.claude/evolving-claude-md/config.json",
            r#"{"disabled_checks": ["conflict-markers"]}"#,
        ),
    ];
    for (path, content) in changes {
        // Files younger than a clock tick are never remembered.
        std::thread::sleep(std::time::Duration::from_millis(60));
        let before = project.report("");
        assert_eq!(project.report(""), before);
        let after = project.write(path, content).report("");
        assert_ne!(after, before, "{path}");
        // A named directory is always checked afresh.
        assert_eq!(after, project.report("."), "{path}");
    }
}

#[test]
fn a_remembered_result_is_printed_as_the_first_was() {
    let project = faulty();
    std::thread::sleep(std::time::Duration::from_millis(60));
    for project in [project.var("NO_COLOR", "1"), project.var("CLICOLOR_FORCE", "1")] {
        let afresh = project.run("check .").exits(1).stdout;
        for _ in 0..3 {
            assert_eq!(project.run("check").exits(1).stdout, afresh);
        }
    }
}

#[test]
fn likewise_means_the_line_above() {
    let text =
        "Use `OrderCache`.\n\nUse `UserCache`.\n\nKeep `OrderCache`.\n\nFill `OrderCache`.\n";
    let code = "class OrderCache {}\nclass UserCache {}\n";
    let project = Sandbox::with(&[("CLAUDE.md", text), ("a.ts", code)]);
    project.write("a.ts", "").commit();
    project.run("check").says("CLAUDE.md:5 `OrderCache`").says("CLAUDE.md:7 likewise");
}
