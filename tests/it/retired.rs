//! A retired check reports nothing, and its id stays valid.

use serde_json::json;

use crate::support::*;

#[test]
fn a_config_a_comment_and_only_accept_a_retired_id() {
    for id in ["missing-tool", "setting-mismatch"] {
        let text = "Use 2-space indentation.\n\n## Stack\n\n- Strong Migrations\n";
        let project = Sandbox::with(&[
            ("CLAUDE.md", text),
            ("Gemfile", "gem 'strong_migrations'\n"),
            (".prettierrc", "tabWidth: 2"),
            ("a.ts", ""),
        ]);
        project.write("Gemfile", "").write(".prettierrc", "tabWidth: 4").commit();
        project.run(&format!("check --hints --only {id}")).exits(0).says("no findings");

        let settings = |id: &str| json!({"coverage": false, "disabled_checks": [id], "severity": {id: "error"}});
        project.configure(settings(id)).is_clean();
        let cited = format!("{text}\nSee [this](gone.md).\n");
        assert_eq!(project.write("CLAUDE.md", &cited).errors(), ["gone.md"]);
        project
            .write("CLAUDE.md", format!("{cited}\n<!-- audit-skip: {id}, broken-link -->\n"))
            .is_clean();

        // A config and `--only` do refuse an id that never existed.
        project.run("check --only no-such-check").exits(2);
        assert_eq!(project.configure(settings("no-such-check")).found("config"), ["no-such-check"]);
    }
}
