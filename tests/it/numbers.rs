use crate::support::*;

/// What is reported once `routes/` has grown from six files to nine, each with one test.
fn after_growth(text: &str) -> Vec<String> {
    let project = Sandbox::with(&[("README.md", "")]);
    project.write("CLAUDE.md", text);
    for (files, lines) in [(6, 200), (9, 400)] {
        for index in 0..files {
            project.write(&format!("routes/r{index}.js"), "test('a', run)\n");
        }
        project.write("app.js", "123456789\n".repeat(lines)).commit();
    }
    project.found("stale-number")
}

#[test]
fn a_count_that_matched_and_is_well_off_is_reported() {
    for (text, number) in [
        ("`routes/` has 6 files.", "6 files"),
        ("There are 6 handlers in `routes/`.", "6 handlers"),
        ("`routes/*.js` (6 tests)", "6 tests"),
        ("`app.js` (~205 lines)", "205 lines"),
        ("Grep `app.js` (2 KB).", "2"),
    ] {
        assert_eq!(after_growth(text), [number], "{text}");
    }
}

#[test]
fn a_bound_a_near_guess_or_a_number_that_never_matched_is_spared() {
    for text in [
        "`routes/` has 6+ files.",
        "`routes/` has at least 6 files.",
        "`routes/` has ~8 files.",
        "`routes/` has 4 files.",
        "Keep `app.js` under 200 lines.",
        "See `routes/`. We have 6 files.",
    ] {
        assert_eq!(after_growth(text), NONE, "{text}");
    }
}

#[test]
fn a_number_that_the_code_gave_a_name_is_followed() {
    let text =
        "`MAX_TRIES` (3), `MAX_WAIT` (9), `MAX_TRIES=3`.\n\n| A | B |\n|-|-|\n| mood | 0.10 |\n";
    let code = "MAX_TRIES: int = 3\nMAX_WAIT = 9000\nW = {'mood': 0.1}\n";
    let project = Sandbox::with(&[("CLAUDE.md", text), ("a.py", code)]);
    project.commit();
    assert_eq!(project.found("stale-number"), NONE);
    project.write("a.py", "MAX_TRIES: int = 5\nMAX_WAIT = 8000\nW = {'mood': 0.2}\n").commit();
    assert_eq!(project.found("stale-number"), ["3", "0.10"]);
}

fn contradicted(text: &str, path: &str, config: &str) -> Vec<String> {
    let files = [("CLAUDE.md", text), (path, config), ("a.ts", "")];
    Sandbox::with(&files).hinted("setting-mismatch")
}

#[test]
fn a_setting_that_its_formatter_contradicts_is_a_hint() {
    for (text, path, config, words) in [
        ("2-space indentation", ".prettierrc", "tabWidth: 4", "2-space"),
        ("No semicolons", ".prettierrc.json", r#"{"semi": true}"#, "No semicolons"),
        ("Use single quotes", "biome.json", r#"{"quoteStyle": "double"}"#, "single quotes"),
        ("Indent with tabs", ".editorconfig", "[*]\nindent_size = 2", "tabs"),
        ("Rust: line width 100", "rustfmt.toml", "max_width = 120", "100"),
        ("Python: line length 88", "pyproject.toml", "[tool.ruff]\nline-length = 100", "88"),
    ] {
        assert_eq!(contradicted(text, path, config), [words], "{text}");
    }
}

#[test]
fn a_setting_that_is_overridden_or_for_other_files_is_spared() {
    for (text, path, config) in [
        ("2-space indentation", ".prettierrc", r#"{"tabWidth": 4, "overrides": []}"#),
        ("2-space indentation", ".editorconfig", "[*]\nindent_size = 4\n[*.ts]\nindent_size = 2"),
        ("Python: 4-space indentation", ".prettierrc", "tabWidth: 2"),
        ("YAML has 2-space indentation", ".prettierrc", "tabWidth: 4"),
        ("Aim for a line length of 80", ".prettierrc", "printWidth: 120"),
    ] {
        assert_eq!(contradicted(text, path, config), NONE, "{text}");
    }
}

#[test]
fn a_setting_that_its_formatter_once_had_is_a_warning() {
    let files =
        [("CLAUDE.md", "2-space indentation"), (".prettierrc", "tabWidth: 2"), ("a.ts", "")];
    assert_eq!(Sandbox::with(&files).write(".prettierrc", "tabWidth: 4").warnings(), ["2-space"]);
}
