use crate::support::*;

#[test]
fn each_claim_is_shown_with_its_stance_its_proof_and_its_result() {
    let text =
        "# App\n\nSee `src/a.rs` and `src/b.rs`. Never create `src/c.rs`. Logs: `out/x.log`.\n";
    let project = Sandbox::citing(text, &["src/a.rs", "src/b.rs"]);
    let commit = project.rename("src/a.rs", "lib/a.rs").write(".gitignore", "out/\n").commit();
    project
        .run("explain CLAUDE.md:3:6")
        .exits(0)
        .says(&format!("held when written, until commit {commit:.7}"))
        .says("error[missing-path] `src/a.rs` was moved")
        .says("(--fix corrects it)")
        .says("path `src/b.rs`\n  stance  asserted\n  proof   holds\n")
        .says("negated, by `Never` on line 3")
        .says("unknown: `out/x.log` is ignored");
    project.run("explain CLAUDE.md:1").says("No claim is read here");
}

#[test]
fn a_finding_that_is_switched_off_says_so() {
    let project = Sandbox::citing("See `src/a.rs`. <!-- audit-skip-line: all -->\n", &["src/a.rs"]);
    project.remove("src").run("explain CLAUDE.md:1").says("missing-path is switched off");
}

#[test]
fn a_place_that_is_no_line_is_refused() {
    let project = Sandbox::citing("One.\n", &[]);
    project.run("explain CLAUDE.md:2").exits(2).says("has 1 line");
    project.run("explain CLAUDE.md:0").exits(2).says("has 1 line");
    project.run("explain CLAUDE.md:x").exits(2).says("like CLAUDE.md:12");
    project.run("explain nope.md:1").exits(2).says("no such file");
}
