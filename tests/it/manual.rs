//! Each entry of docs/checks.md shows what its example in tests/examples.txt really prints.

use serde_json::{Value, json};

use crate::support::*;

const EXAMPLES: &str = include_str!("../examples.txt");
/// The manual shows every commit under this id.
const COMMIT: &str = "4f2a9c1";
const COMMIT_TIME: &str = "2026-06-01T12:00:00Z";

#[test]
fn each_entry_holds_the_output_of_its_example() {
    let anywhere = Sandbox::plain();
    let mut faults = Vec::new();
    for line in anywhere.run("checks").exits(0).stdout.lines() {
        let mut words = line.split_whitespace();
        let id = words.next().unwrap();
        if words.nth(1).is_some_and(|about| about.starts_with("Retired")) {
            continue;
        }
        // Windows asks for a privilege to make a link.
        if cfg!(windows) && steps_of(id).iter().any(|step| step.starts_with("link ")) {
            continue;
        }
        let output = output_of(id);
        assert!(output.contains(&format!("[{id}]")), "the example of {id} does not fire it");
        let entry = anywhere.run(&format!("explain {id}")).exits(0).stdout.replace("\r\n", "\n");
        if !entry.contains(&format!("```text\n{output}```\n")) {
            faults.push(format!("{id} should show:\n{output}"));
        }
        if !entry.contains("Silent") {
            faults.push(format!("{id} does not say when it is silent"));
        }
    }
    assert!(faults.is_empty(), "in docs/checks.md:\n{}", faults.join("\n"));
}

fn steps_of(id: &str) -> Vec<&'static str> {
    let mut lines = EXAMPLES.lines();
    let found = lines.find(|line| line.strip_prefix("== ") == Some(id));
    assert!(found.is_some(), "{id} has no example in tests/examples.txt");
    lines.take_while(|line| !line.is_empty()).collect()
}

fn output_of(id: &str) -> String {
    let mut project =
        Sandbox::plain().var("GIT_AUTHOR_DATE", COMMIT_TIME).var("GIT_COMMITTER_DATE", COMMIT_TIME);
    project.git("init -q -b main");
    let (mut arguments, mut commits) = ("", Vec::new());
    for step in steps_of(id) {
        let (word, rest) = step.split_once(' ').unwrap_or((step, "1"));
        match word {
            "commit" => commits.extend((0..rest.parse().unwrap()).map(|_: u32| project.commit())),
            "git" => drop(project.git(rest)),
            #[cfg(unix)]
            "link" => {
                let (link, target) = rest.split_once(' ').unwrap();
                project.link(link, target);
            }
            "review" => review(&project, rest),
            "var" => {
                let (name, value) = rest.split_once(' ').unwrap();
                project = project.var(name, value);
            }
            "check" => arguments = rest,
            "{memory}" => write(&project, &project.memory_file(), rest),
            file => write(&project, file, rest),
        }
    }
    let output = project.run(&format!("check --format short --only {id} {arguments}")).stdout;
    let output =
        output.replace(&project.memory_file(), "~/.claude/projects/PROJECT/memory/MEMORY.md");
    commits.iter().fold(output, |output, commit| output.replace(&commit[..COMMIT.len()], COMMIT))
}

fn write(project: &Sandbox, file: &str, step: &str) {
    let step = step
        .replace("\\n", "\n")
        .replace("{log}", HEADING)
        .replace("{token}", &fake_token())
        .replace("{hidden}", "\u{e0070}\u{e0075}\u{e0073}\u{e0068}");
    if let Some(text) = step.strip_prefix("= ") {
        project.write(file, format!("{text}\n"));
        return;
    }
    let (times, line) = step.strip_prefix("+= ").unwrap().split_once(' ').unwrap();
    let mut text = if project.has(file) { project.read(file) } else { String::new() };
    for n in 1..=times.parse::<u32>().unwrap() {
        text += &line.replace("{n}", &n.to_string());
        text += "\n";
    }
    project.write(file, text);
}

fn review(project: &Sandbox, verdict: &str) {
    let mut verdict: Value = serde_json::from_str(verdict).unwrap();
    verdict["id"] = project.run("review --json").json()["statements"][0]["id"].clone();
    project.pipe("review --record", &json!({"verdicts": [verdict]}).to_string()).exits(0);
}
