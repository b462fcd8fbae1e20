use crate::support::*;

const CODE: &str = "export function loadCart() {}\nclass OrderCache {}\n";

#[test]
fn a_removed_declaration_is_reported_with_its_commit() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Use `OrderCache`, `loadCart()` and `HashMap`.\n"),
        ("a.ts", CODE),
    ]);
    let commit = project
        .write("a.ts", "import { loadCart } from 'shop'\n// OrderCache is gone\n")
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
    assert_eq!(project.hinted("missing-symbol"), ["loadCart"]);
}

#[test]
fn an_uncommitted_removal_counts_and_a_move_does_not() {
    let project = Sandbox::with(&[("CLAUDE.md", "Use `OrderCache`.\n"), ("a.ts", CODE)]);
    assert_eq!(
        project.write("a.ts", "").findings("missing-symbol")[0]["evidence"]["uncommitted"],
        true
    );
    assert_eq!(project.write("b.ts", CODE).reported(), NONE);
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
fn an_accessor_that_is_now_generated_is_not_reported() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "Call `getDisplayName()`.\n"),
        ("User.java", "  public String getDisplayName() {}\n"),
    ]);
    assert_eq!(project.write("User.java", "class User {}\n").warnings().len(), 1);
    assert_eq!(project.write("User.java", "import lombok.Getter;\n").reported(), NONE);
}

/// The messages about a line, once `path` has gone from one text to another.
fn after_change(line: &str, path: &str, [old, new]: [&str; 2]) -> Vec<String> {
    let other = "tool(); Load(); sum()\n";
    let project = Sandbox::with(&[("CLAUDE.md", line), (path, old), ("other.js", other)]);
    project.write(path, new).commit();
    let findings = of_check(&project.report("--hints"), "missing-symbol");
    findings.iter().map(|it| format!("{} {}", it["severity"], it["message"])).collect()
}

#[track_caller]
fn assert_one(found: &[String], severity: &str, words: &str) {
    assert!(matches!(found, [it] if it.contains(severity) && it.contains(words)), "{found:?}");
}

#[test]
fn a_member_that_left_its_type_is_a_warning_unless_it_may_be_inherited() {
    let (line, old) = ("Call `Server.tool()`.\n", "class Server {\n  tool() {}\n}\n");
    assert_one(&after_change(line, "a.ts", [old, "class Server {}\n"]), "warning", "Server.tool");
    assert_eq!(after_change(line, "a.ts", [old, "class Server extends Base {}\n"]), NONE);
}

#[test]
fn a_function_that_left_its_package_is_a_warning() {
    let (line, path) = ("Call `config.Load()`.\n", "config/a.go");
    let old = "package config\nfunc Load() {}\n";
    assert_one(&after_change(line, path, [old, "package config\n"]), "warning", "config.Load");
    assert_eq!(after_change(line, path, [old, "package config\nvar Load = f\n"]), NONE);
}

#[test]
fn a_member_that_a_closed_set_never_had_is_a_hint() {
    let found = |line, path, text| after_change(line, path, ["", text]);
    let line = "Call `tracking::record_run()`.\n";
    assert_one(&found(line, "src/tracking.rs", "pub fn start() {}\n"), "advice", "record_run");
    assert_eq!(found(line, "src/tracking.rs", "pub use other::*;\n"), NONE);
    assert_eq!(found("Call `fs::read_dir()`.\n", "src/fs.rs", "pub fn start() {}\n"), NONE);
    let line = "Call `Cart.sum()`.\n";
    assert_one(&found(line, "a.py", "class Cart:\n    pass\n"), "advice", "Cart.sum");
    assert_eq!(found(line, "a.py", "class Cart(Model):\n    pass\n"), NONE);
}

#[test]
fn an_example_needs_the_names_that_it_does_not_declare() {
    let found =
        |code| after_change(&format!("For example:\n\n```ts\n{code}\n```\n"), "a.ts", [CODE, ""]);
    assert_one(&found("const cart = loadCart()"), "warning", "loadCart");
    assert_one(&found("// Bad\nloadCart()"), "advice", "loadCart");
    for code in ["function loadCart() {}\nloadCart()", "log('loadCart()')", "useMemo()"] {
        assert_eq!(found(code), NONE, "{code}");
    }
}

#[test]
fn a_variable_that_nothing_reads_is_a_warning_unless_a_field_or_a_library_may() {
    let (line, old) = ("Set `SHOP_QUEUE_URL=x`.\n", "os.environ['SHOP_QUEUE_URL']\n");
    assert_one(&after_change(line, "a.py", [old, ""]), "warning", "SHOP_QUEUE_URL");
    let by_a_field = after_change(line, "a.py", [old, "class Settings:\n    queue_url: str\n"]);
    assert_one(&by_a_field, "advice", "SHOP_QUEUE_URL");
    let by_a_library = after_change("Set `AWS_REGION`.\n", "a.py", ["getenv('AWS_REGION')\n", ""]);
    assert_one(&by_a_library, "advice", "AWS_REGION");
}

#[test]
fn a_call_that_is_nowhere_is_a_hint() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "Call `useGate()`, `loadCart()`.\n"), ("a.ts", CODE)]);
    assert_eq!(project.found("missing-symbol"), NONE);
    assert_eq!(project.hinted("missing-symbol"), ["useGate"]);
}

#[test]
fn a_name_on_another_branch_is_a_hint() {
    let project = Sandbox::with(&[("CLAUDE.md", "Use `OrderCache` or `UserCache`.\n")]);
    project.git("checkout -qb other");
    project.write("a.ts", CODE).commit();
    project.git("checkout -q -");
    assert_eq!(project.hinted("missing-symbol"), ["OrderCache"]);
}

#[test]
fn a_cited_line_is_near_its_name_or_inside_it() {
    let project = Sandbox::with(&[("CLAUDE.md", "`splitRoute()` is at `a.js:30`.\n")]);
    let found = |above: usize, inside: usize| {
        let (above, inside) = ("x\n".repeat(above), "  y\n".repeat(inside));
        let text = format!("{above}function splitRoute() {{\n{inside}}}\n{}", "z\n".repeat(40));
        project.write("a.js", text).hinted("missing-path")
    };
    assert_eq!(found(70, 1), ["a.js:30"]);
    assert_eq!(found(35, 1), NONE);
    assert_eq!(found(0, 60), NONE);
}

#[test]
fn a_port_may_cite_the_names_of_its_original() {
    let project = Sandbox::with(&[("CLAUDE.md", "It mirrors `OrderCache`.\n"), ("a.ts", CODE)]);
    project.git("rm -q a.ts");
    assert_eq!(project.write("a.rs", "// Like OrderCache.\n").reported(), NONE);
    assert_eq!(project.write("a.rs", "").found("missing-symbol"), ["OrderCache"]);
}

#[test]
fn a_member_without_parentheses_needs_history() {
    let (line, new) = ("Read `Cart.total`.\n", "class Cart {}\n");
    let old = "class Cart {\n  total = 0\n}\n";
    assert_one(&after_change(line, "a.ts", [old, new]), "warning", "Cart.total");
    assert_eq!(after_change(line, "a.ts", ["", new]), NONE);
}

#[test]
fn a_crates_module_is_looked_up_in_its_root() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", "- `my_lib::geom/` has the maths.\n- `my_lib::route` has the legs.\n"),
        ("my-lib/src/lib.rs", "pub mod geom;\npub mod route;\n"),
    ]);
    project.is_clean();
    project.write("my-lib/src/lib.rs", "pub mod route;\n").commit();
    assert_eq!(project.hinted("missing-symbol"), ["geom"]);
}
