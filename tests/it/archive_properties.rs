use proptest::prelude::*;

use crate::support::*;

/// One item of a log. `#` stands for its serial number, which makes it unique.
fn item() -> impl Strategy<Value = String> {
    let date = prop::sample::select(
        &["2025-12-30", "2026-01-10", "2026-03-31", "2026-04-01", "2026-06-14"][..],
    );
    let shape = prop::sample::select(
        &[
            "- DATE — **a** — item#.\n",
            "* DATE - **b** - item#.\n  wrapped\n",
            "- ~~DATE — **c** — item#.~~\n\n",
            "- DATE — **d** — 缓存 item#.\n\n  A second paragraph.\n  - nested\n",
            "- DATE — **e** — item#.\n  ```\n  - code\n  ```\n",
            "- undated item#.\n",
            "\n> A note, item#.\n\n",
            "\n```\n- DATE — **f** — fenced item#.\n```\n",
            "<!-- item#. -->\n",
            "\n### Historic item#.\n\n",
        ][..],
    );
    (shape, date).prop_map(|(shape, date)| shape.replace("DATE", date))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn archiving_loses_nothing_and_settles(items in prop::collection::vec(item(), 0..14), is_crlf: bool) {
        let ending = |text: &str| if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        let (above, below) = (ending(&log("")), ending("## Rules\n\n- 2026-01-01 — **x** — outside"));
        let items: Vec<String> = items.iter().enumerate().map(|(n, item)| item.replace("item#", &format!("item{n}"))).collect();
        let project = Sandbox::plain();
        project.write("CLAUDE.md", format!("{above}{}{below}", ending(&items.concat())));
        let files = || {
            let names = ["CLAUDE.md", "docs/decisions/2025-Q4.md", "docs/decisions/2026-Q1.md"];
            names.map(|name| if project.has(name) { project.read(name) } else { String::new() })
        };

        project.run("archive --cutoff 2026-03-31 --apply").exits(0);
        let after = files();
        prop_assert!(after[0].starts_with(above.trim_end()) && after[0].ends_with(&below));
        let everything = after.concat().replace("\r\n", "\n");
        for item in &items {
            prop_assert_eq!(everything.matches(item.trim_matches('\n')).count(), 1, "{}", item);
        }
        project.run("archive --cutoff 2026-03-31 --apply").exits(0).says("Nothing to archive");
        prop_assert_eq!(files(), after);
    }
}
