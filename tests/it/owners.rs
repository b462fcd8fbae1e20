//! How `check --since` treats growth in text that the maintainer does not keep.

use crate::support::*;

const SKILL: &str = ".claude/skills/kitgen/SKILL.md";

#[test]
fn installing_a_large_skill_passes_the_gate() {
    let project = Sandbox::citing("Hello.", &[]);
    let text = "Keep each part small.\n\n".repeat(1200);
    project.write(SKILL, "Read AGENTS.md.").write(".claude/skills/kitgen/AGENTS.md", &text);
    project.run("check --since HEAD").exits(0).says("no findings");
    project.write(SKILL, &text).write("CLAUDE.md", format!("@{SKILL}\n"));
    project.run("check --since HEAD").exits(1).says("size-growth");
    project.write("skills-lock.json", r#"{"skills": {"kitgen": {}}}"#);
    project.run("check --since HEAD").exits(0).says("no findings");
}

#[test]
fn growth_in_a_tools_block_is_a_warning() {
    let rules = |count| {
        format!(
            "<!-- kit:start -->\n\n## Kit\n\n{}\n<!-- kit:end -->\n",
            "Be brief. ".repeat(count)
        )
    };
    let project = Sandbox::citing(&rules(3000), &[]);
    project.write("CLAUDE.md", rules(3300));
    project.run("check --since HEAD").exits(0).says("warning[size-growth]");
}
