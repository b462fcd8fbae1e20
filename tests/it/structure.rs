//! Paths that history does not speak for, and patterns.

use crate::support::*;

const FILES: [&str; 4] = ["web/api/a.ts", "web/api/b.ts", "web/pages/a.ts", "web/utils/a.ts"];

fn reported(text: &str) -> Vec<String> {
    let project = Sandbox::citing(text, &FILES);
    project.write(".gitignore", "web/cache/\n*.gen.ts\n").found("missing-path")
}

#[test]
fn an_entry_is_missing_where_its_siblings_exist() {
    for form in [
        "```\nweb/\n├── api/\n├── NAME/\n└── pages/\n```",
        "- `api/` has routes\n- **NAME/** has more\n- `pages/` has views",
        "| Holds | Path |\n|---|---|\n| a | `/web/api/` |\n| b | `/web/NAME/` |\n| c | `/web/pages/` |",
    ] {
        assert_eq!(reported(&form.replace("NAME", "hooks")).len(), 1, "{form}");
        assert_eq!(reported(&form.replace("NAME", "utils")), NONE, "{form}");
        assert_eq!(reported(&form.replace("NAME", "cache")), NONE, "{form}");
        assert_eq!(reported(&format!("## Planned\n\n{}", form.replace("NAME", "hooks"))), NONE);
        assert_eq!(reported(&form.replace("NAME", "hooks").replace("api", "rest")), NONE, "{form}");
    }
}

#[test]
fn a_file_that_the_reader_is_sent_to_or_a_well_known_one_has_to_exist() {
    assert_eq!(reported("See `web/api/c.ts`. Copy `.env.example` and add a key.").len(), 2);
    assert_eq!(
        reported("See `other/api/c.ts`. It loads `web/api/c.ts`. Create `.env.example`."),
        NONE
    );
}

#[test]
fn a_directory_from_the_root_is_told_from_a_route_by_its_siblings() {
    for (text, reports) in
        [("- `/web/api/`\n- `/web/pages/`\n- `/web/utils/`", 1), ("Call `/web/api/`.", 0)]
    {
        let project = Sandbox::citing("", &FILES);
        project.remove("web/api").commit();
        assert_eq!(project.write("CLAUDE.md", text).reported().len(), reports, "{text}");
    }
}

#[test]
fn a_pattern_is_reported_when_it_empties() {
    let project =
        Sandbox::citing("The jobs are `svc/*Job.js`.", &["svc/aJob.js", "svc/bJob.js", "svc/k.js"]);
    project.remove("svc/aJob.js").commit();
    assert_eq!(project.reported(), NONE);
    let commit = project.rename("svc/bJob.js", "svc/jobs/bJob.js").commit();
    assert_eq!(project.findings("missing-path")[0]["evidence"]["commit"], commit);
}

#[test]
fn a_pattern_that_never_matched_is_wrong_only_in_its_extension() {
    assert_eq!(reported("Routes are `web/api/*.js`."), ["web/api/*.js"]);
    assert_eq!(
        reported(
            "Routes are `web/api/*.ts`, `web/api/*.gen.ts`, `web/api/*Route.ts` and `*.spec.ts`."
        ),
        NONE
    );
}
