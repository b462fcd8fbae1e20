//! Random work on one project, against a model of the entries that `note` has acknowledged.
//!
//! In the end every branch is merged and every worktree removed. Each entry must then be in
//! exactly one place, which git shares or ignores as it did when the entry was written.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

const RULES: [&str; 7] =
    ["", ".claude/", "docs/", "CLAUDE.md", "CLAUDE.md\ndocs/", "incoming/", "*-Q1.md"];
const DATES: [&str; 3] = ["2025-11-03", "2026-02-02", "2026-06-14"];
const RULE: &str = "NEVER migrate production.\n";

#[derive(Clone, Debug)]
enum Step {
    Note {
        date: &'static str,
    },
    NoteLocal,
    /// Runs a command that may refuse.
    Run(&'static str),
    /// Strikes the first entry of the log, or respells it for `--fix` to fix.
    Strike,
    Misspell,
    Fold,
    Commit,
    /// Leaves the default branch for a new one, or merges that back.
    Switch,
    /// Goes to work in a new worktree, or merges and removes that.
    Worktree,
}

fn step() -> impl Strategy<Value = Step> {
    let commands = &[
        "archive --cutoff 2026-03-31 --apply",
        "archive --cutoff 2025-12-31 --apply",
        "compact",
        "compact --apply",
        "compact --verify",
        "compact --undo",
        "compact --undo",
        "tables --init",
    ];
    prop_oneof![
        6 => prop::sample::select(&DATES[..]).prop_map(|date| Step::Note { date }),
        1 => Just(Step::NoteLocal),
        9 => prop::sample::select(&commands[..]).prop_map(Step::Run),
        1 => Just(Step::Strike),
        1 => Just(Step::Misspell),
        2 => Just(Step::Fold),
        1 => Just(Step::Commit),
        2 => Just(Step::Switch),
        2 => Just(Step::Worktree),
    ]
}

struct World {
    main: Sandbox,
    /// The branch that is being worked on, unless that is the default one.
    branch: Option<String>,
    worktree: Option<Sandbox>,
    is_log_shared: bool,
    /// Each entry's unique word, and whether git shares it.
    entries: BTreeMap<String, bool>,
    serial: usize,
}

impl World {
    fn new(rules: &str, lane_spool: &str) -> Self {
        let first = entry("2026-01-05", "db", "lesson0x");
        let main = Sandbox::with(&[
            (".gitignore", &format!("{rules}\n")),
            (
                ".claude/evolving-claude-md/config.json",
                &json!({"lane_spool": lane_spool}).to_string(),
            ),
            ("CLAUDE.md", &log(&format!("{first}{RULE}"))),
        ]);
        let is_log_shared = !rules.contains("CLAUDE.md");
        let entries = BTreeMap::from([("lesson0x".to_owned(), is_log_shared)]);
        Self { main, branch: None, worktree: None, is_log_shared, entries, serial: 0 }
    }

    fn here(&self) -> &Sandbox {
        self.worktree.as_ref().unwrap_or(&self.main)
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}x", self.serial)
    }

    fn note(&self, date: &str, word: &str, flags: &str) -> bool {
        let arguments = format!("--today {date} note db '[{word}](notes.md)' --why x {flags}");
        let run = self.here().spawn(built_dir().join("evolve-md"), &arguments, "");
        // Only a private log in a worktree has no safe place for an entry.
        assert!(
            run.status == 0 || self.worktree.is_some() && !self.is_log_shared,
            "{}",
            run.stderr
        );
        run.status == 0
    }

    fn edit_first_entry(&self, edit: impl Fn(&str) -> String) {
        let text = self.here().read("CLAUDE.md");
        if let Some(line) =
            text.lines().find(|line| line.starts_with("- 20") && line.contains("lesson"))
        {
            self.here().write("CLAUDE.md", text.replace(line, &edit(line)));
        }
    }

    fn take(&mut self, step: &Step) {
        match step {
            Step::Note { date } => {
                let word = self.fresh("lesson");
                if self.note(date, &word, "") {
                    self.entries.insert(word, self.is_log_shared);
                }
            }
            // A worktree's personal file goes with it, as `note` says.
            Step::NoteLocal if self.worktree.is_some() => {}
            Step::NoteLocal => {
                let word = self.fresh("lesson");
                assert!(self.note(TODAY, &word, "--local"));
                self.entries.insert(word, false);
            }
            Step::Run(command) => {
                let run = self.here().run(command);
                assert!(run.status <= 2 && !run.stderr.contains("panicked"), "{}", run.stderr);
            }
            Step::Strike => self.edit_first_entry(|line| format!("- ~~{}~~", &line[2..])),
            Step::Misspell => {
                self.edit_first_entry(|line| line.replace('—', "-"));
                self.here().run("check --fix --fail-on never").exits(0);
            }
            Step::Fold => self.fold(),
            Step::Commit => drop(self.here().commit()),
            Step::Switch | Step::Worktree if self.branch.is_some() => self.merge(),
            Step::Switch => {
                let branch = self.fresh("topic");
                self.main.git(&format!("switch -qc {branch}"));
                self.branch = Some(branch);
            }
            Step::Worktree => {
                let branch = self.fresh("topic");
                self.main.commit();
                let worktree = self.main.worktree(&branch);
                // People copy an ignored file into each worktree.
                if !self.is_log_shared {
                    worktree.write("CLAUDE.md", self.main.read("CLAUDE.md"));
                }
                (self.branch, self.worktree) = (Some(branch), Some(worktree));
            }
        }
    }

    /// Does as `fold` advises.
    fn fold(&self) {
        let shown = self.here().run("fold").exits(0).stdout;
        if shown.contains("--remove") {
            for word in self.entries.keys().filter(|word| shown.contains(*word)) {
                self.note(TODAY, word, "");
            }
        }
        self.here().run("fold --remove");
    }

    fn merge(&mut self) {
        let Some(branch) = self.branch.take() else { return };
        self.here().commit();
        match self.worktree.take() {
            Some(_) => self.main.git(&format!("worktree remove --force ../lane-{branch}")),
            None => self.main.git("switch -q main"),
        };
        self.main.git(&format!("merge -q --ff-only {branch}"));
    }

    /// For each time that an entry's word is in a file, whether git shares that file.
    fn places(&self) -> BTreeMap<String, Vec<bool>> {
        let mut places: BTreeMap<String, Vec<bool>> = BTreeMap::new();
        for (listing, is_shared) in [("", true), ("--others --ignored --exclude-standard", false)] {
            for file in self.main.git(&format!("ls-files {listing}")).lines() {
                let text = self.main.read(file);
                for word in self.entries.keys() {
                    places
                        .entry(word.clone())
                        .or_default()
                        .extend(text.matches(word).map(|_| is_shared));
                }
            }
        }
        places
    }
}

proptest! {
    #![proptest_config(seeded(56))]

    #[test]
    fn every_entry_ends_in_one_place_with_its_visibility(
        rules in prop::sample::select(&RULES[..]),
        lane_spool in prop::sample::select(&["auto", "branch"][..]),
        steps in prop::collection::vec(step(), 8..24),
    ) {
        let mut world = World::new(rules, lane_spool);
        for step in &steps {
            world.take(step);
        }
        world.merge();
        world.main.commit();
        let expected: BTreeMap<String, Vec<bool>> =
            world.entries.iter().map(|(word, is_shared)| (word.clone(), vec![*is_shared])).collect();
        prop_assert_eq!(world.places(), expected);
        prop_assert!(world.main.read("CLAUDE.md").contains(RULE));
    }
}
