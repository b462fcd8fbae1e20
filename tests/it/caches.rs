//! After any sequence of changes, a run with the caches gives what a run without them does.

use proptest::prelude::*;

use crate::support::*;

const CHANGES: &[fn(&Sandbox)] = &[
    |project| _ = project.git("rm -qf --ignore-unmatch src/a.ts"),
    |project| _ = project.git("mv -k src/b.ts lib/b.ts"),
    |project| _ = project.write("src/a.ts", "function parseConfig() {}"),
    |project| _ = project.write("src/a.ts", "function readConfig() {}"),
    |project| _ = project.write("lib/c.ts", "function parseConfig() {}"),
    |project| _ = project.write("package.json", r#"{"scripts": {"fill": "a"}}"#),
    |project| _ = project.write("CLAUDE.md", project.read("CLAUDE.md") + "\nSee `lib/b.ts`.\n"),
    |project| _ = project.commit(),
    |project| _ = project.git("reset -q --hard"),
    |project| _ = project.git("commit -qa --amend --allow-empty -m amended"),
];

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_warm_check_equals_a_cold_one(
        steps in prop::collection::vec((0..CHANGES.len(), any::<bool>()), 3..7),
    ) {
        let project = Sandbox::with(&[
            ("CLAUDE.md", "See `src/a.ts` and `src/b.ts`. Call `parseConfig()`. Run `npm run seed`."),
            ("package.json", r#"{"scripts": {"seed": "a"}}"#),
            ("src/a.ts", "function parseConfig() {}"),
            ("src/b.ts", "b"),
            ("lib/c.ts", "c"),
        ]);
        project.commit();
        for (number, (change, wants_hints)) in steps.into_iter().enumerate() {
            CHANGES[change](&project);
            // Nothing is cached about a file until its timestamp has settled.
            std::thread::sleep(std::time::Duration::from_millis(25));
            let flags = if wants_hints { "--hints" } else { "" };
            let cold = project.var("CLAUDE_CONFIG_DIR", project.path(&format!("~/cold{number}")));
            prop_assert_eq!(project.report(flags), cold.report(flags));
        }
    }
}
