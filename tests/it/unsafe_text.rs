use crate::support::*;

#[test]
fn hidden_text_is_reported_once_a_line_and_never_repeated() {
    let text = "\u{feff}# App\n\nUse tabs.\u{e0048}\u{e0069} And\u{e0021} more.\n";
    let project = Sandbox::with(&[(".claude/commands/ship.md", text)]);
    assert_eq!(project.found("hidden-text"), ["U+E0048"]);
    project.run("check --fix").exits(1).says("3 invisible characters").omits("\u{e0048}");
}

#[test]
fn spelling_and_linked_documents_hide_nothing() {
    let text = "\u{feff}👩\u{200d}💻 می\u{200c}خواهم\n\nRead [this](docs/a.md).\n";
    Sandbox::with(&[("CLAUDE.md", text), ("docs/a.md", "a\u{202e}b")]).is_clean();
}

#[test]
fn a_plain_password_is_a_hint_and_is_never_repeated() {
    let project = Sandbox::citing("See `src/a.rs`; password: hunter2!\n", &["src/a.rs"]);
    project.is_clean();
    assert_eq!(project.hinted("secret"), ["password"]);
    project.rename("src/a.rs", "src/b.rs");
    for arguments in ["--hints", "--diff", "--fix"] {
        project.run(&format!("check {arguments}")).omits("hunter");
    }
    assert_eq!(project.read("CLAUDE.md"), "See `src/b.rs`; password: hunter2!\n");
    assert_eq!(project.write("CLAUDE.md", "password: ${DB_PW1}\n").hinted("secret"), NONE);
}

#[test]
fn a_token_of_few_letters_counts_if_it_mixes_cases_and_digits() {
    for (part, expected) in [("aB3dE9", 1), ("abcdef", 0), ("123456", 0)] {
        let project = Sandbox::with(&[("CLAUDE.md", &format!("Use ghp_{}.\n", part.repeat(6)))]);
        assert_eq!(project.findings("secret").len(), expected, "{part}");
    }
}
