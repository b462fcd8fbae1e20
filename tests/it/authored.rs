//! What the model is told about the claims that it writes.

use serde_json::json;

use crate::support::*;

const OLD: &str = "Run `npm run old`.\n";
const NEW: &str = "Run `npm run lint` and `npm run test`. Edit `src/b.ts` and `src/a.ts`.\n";

fn project() -> Sandbox {
    let manifest = r#"{"scripts": {"test": "a"}}"#;
    let project =
        Sandbox::with(&[("CLAUDE.md", OLD), ("package.json", manifest), ("src/a.ts", "")]);
    project.start_session();
    project
}

fn write(project: &Sandbox, file: &str, before: &str, content: &str) -> Run {
    let input = json!({"file_path": project.path(file), "content": content});
    let payload = json!({"tool_input": input, "tool_response": {"originalFile": before}});
    project.write(file, content).hook("audit", "PostToolUse", payload)
}

#[test]
fn only_the_new_claims_that_fail_are_told_and_only_once() {
    let (project, both) = (project(), format!("{OLD}{NEW}"));
    let said = write(&project, "CLAUDE.md", OLD, &both).context();
    assert!(
        said.contains("no script `lint`") && said.contains("`src/b.ts` does not exist"),
        "{said}"
    );
    assert_eq!(said.lines().count(), 3, "{said}");
    write(&project, "CLAUDE.md", OLD, &both).is_silent();
    project.hook("audit", "Stop", json!({})).is_silent();
}

#[test]
fn changing_one_word_of_a_claim_counts() {
    let project = project();
    let input =
        json!({"file_path": project.path("CLAUDE.md"), "old_string": "old", "new_string": "tset"});
    project.write("CLAUDE.md", "Run `npm run tset`.\n");
    project.hook("audit", "PostToolUse", json!({"tool_input": input})).says("no script `tset`");
}

#[test]
fn a_patch_counts() {
    let patch = format!("*** Begin Patch\n*** Add File: ui/AGENTS.md\n+{NEW}*** End Patch");
    let payload = json!({"tool_input": {"command": patch}});
    project().write("ui/AGENTS.md", NEW).hook("audit", "PostToolUse", payload).says("`src/b.ts`");
}

#[test]
fn a_skill_is_an_instruction_file_and_a_readme_is_not() {
    write(&project(), ".claude/skills/a/SKILL.md", "", NEW).says("no script `lint`");
    write(&project(), "README.md", "", NEW).is_silent();
}
