use crate::support::*;

const CODE: &str = "export function loadCart() {}\nclass OrderCache {}\n";

#[test]
fn a_removed_declaration_is_reported_with_its_commit() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Use `OrderCache`, `loadCart()` and `HashMap`.\n"),
        ("a.ts", CODE),
    ]);
    let commit = project
        .write("a.ts", "// loadCart is generated\n")
        .write("docs/a.md", "OrderCache")
        .commit();
    project.commit();
    let findings = project.findings("missing-symbol");
    assert_eq!(texts(&findings), ["OrderCache"]);
    assert_eq!(findings[0]["evidence"]["commit"], commit);
}

#[test]
fn an_untracked_nested_file_is_checked_and_proves_nothing() {
    let project = Sandbox::with(&[("ui/a.ts", CODE)]);
    project.write("ui/a.ts", "").commit();
    project.write("ui/CLAUDE.md", "Call `loadCart()`.\n").write("AGENTS.md", "loadCart\n");
    assert_eq!(project.found("missing-symbol"), ["loadCart"]);
}

#[test]
fn an_uncommitted_removal_counts_and_a_move_does_not() {
    let project = Sandbox::with(&[("CLAUDE.md", "Use `OrderCache`.\n"), ("a.ts", CODE)]);
    assert_eq!(
        project.write("a.ts", "").findings("missing-symbol")[0]["evidence"]["uncommitted"],
        true
    );
    assert_eq!(project.write("b.ts", CODE).errors(), NONE);
}

#[test]
fn a_name_that_was_only_used_is_someone_elses() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "Use `useMemo`.\n"), ("a.ts", "const x = useMemo(f)\n")]);
    assert_eq!(project.write("a.ts", "").hinted("missing-symbol"), NONE);
}

#[test]
fn a_removed_flag_is_a_hint() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Pass `--dry-run`.\n"),
        ("a.py", "p.add_argument('--dry-run')\n"),
    ]);
    project.write("a.py", "").commit();
    assert_eq!(
        (project.errors().len(), project.hinted("missing-symbol")),
        (0, vec!["--dry-run".to_owned()])
    );
}

#[test]
fn a_saved_report_does_not_vouch_for_the_names_in_it() {
    let project = Sandbox::with(&[("CLAUDE.md", "Use `OrderCache`.\n"), ("a.ts", CODE)]);
    project.write("a.ts", "").commit();
    project.run("report").exits(0);
    for format in ["text", "json", "sarif", "github"] {
        let saved = project.run(&format!("check --format {format}")).says("OrderCache");
        project.write(&format!("out.{format}"), saved.stdout);
    }
    assert_eq!(project.found("missing-symbol"), ["OrderCache"]);
}

#[test]
fn an_accessor_that_is_now_generated_is_no_error() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Call `getDisplayName()`.\n"),
        ("User.java", "  public String getDisplayName() {}\n"),
    ]);
    assert_eq!(project.write("User.java", "class User {}\n").errors().len(), 1);
    assert_eq!(project.write("User.java", "import lombok.Getter;\n").errors(), NONE);
}
