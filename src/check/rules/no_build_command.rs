use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::{find_word, has_any_word};
use crate::repo::ecosystems::task_commands;

pub const CHECK: Check = Check {
    id: "no-build-command",
    severity: Severity::Advice,
    about: "The project has a build file, and the instructions give no command for it",
    subject: Subject::Project,
    run,
};

/// A build file, and the programs that show how to use it.
const TOOLS: &[(&str, &[&str])] = &[
    ("pom.xml", &["mvn", "mvnw", "mvnd"]),
    ("build.gradle", &["gradle", "gradlew"]),
    ("build.gradle.kts", &["gradle", "gradlew"]),
    ("Cargo.toml", &["cargo"]),
    ("go.mod", &["go build", "go test", "go run"]),
    ("package.json", &["npm", "npx", "pnpm", "yarn", "bun", "deno", "turbo", "nx"]),
    (
        "pyproject.toml",
        &["pytest", "python -m", "python3 -m", "uv", "poetry", "tox", "hatch", "nox", "pdm", "pip"],
    ),
    ("Gemfile", &["bundle exec", "bundle install", "rake", "bin/rails", "rspec"]),
    ("composer.json", &["composer"]),
    ("mix.exs", &["mix test", "mix compile", "mix deps"]),
    ("CMakeLists.txt", &["cmake", "ninja", "ctest"]),
];

/// Task runners stand in for any tool, as the data runners' commands do. Their names are ordinary
/// words, so only code counts.
const RUNNERS: &[(&str, &str)] = &[
    ("makefile", "make"),
    ("justfile", "just"),
    (".justfile", "just"),
    ("taskfile.yml", "task"),
    ("taskfile.yaml", "task"),
    ("mise.toml", "mise"),
    (".mise.toml", "mise"),
];

fn run(facts: &Facts, out: &mut Findings) {
    if !facts.config.coverage {
        return;
    }
    let Some(file) = facts.root_file() else { return };
    let (tree, text) = (facts.repo.tree(), facts.root_text());
    let has_file = |name: &str| tree.children("").any(|(path, _)| path.eq_ignore_ascii_case(name));
    let is_used = |manifest: &str, command| has_file(manifest) && shows_command(text, command);
    if RUNNERS.iter().any(|(manifest, program)| is_used(manifest, program))
        || task_commands()
            .any(|(command, runner)| runner.manifests.iter().any(|it| is_used(it, command)))
    {
        return;
    }
    let mut present: Vec<(&str, &[&str])> =
        TOOLS.iter().copied().filter(|(name, _)| tree.has(name) && builds(facts, name)).collect();
    present.dedup_by_key(|(_, programs)| programs[0]);
    let is_make_only = present.is_empty() && tree.has("Makefile");
    present.retain(|(_, programs)| !has_any_word(text, programs));
    let makefile = is_make_only.then_some(("Makefile", "make"));
    for (name, program) in
        present.iter().map(|(name, programs)| (*name, programs[0])).chain(makefile)
    {
        let message = format!(
            "the project has a {name}, but no `{program}` command is given; add how to build and test"
        );
        out.add_whole(&file, message).about(name);
    }
}

/// Beside another build file, these may serve only a linter or a release tool.
fn builds(facts: &Facts, name: &str) -> bool {
    let is_only_build_file =
        || TOOLS.iter().all(|(other, _)| *other == name || !facts.repo.tree().has(other));
    let holds = |marks: &[&str]| {
        facts.repo.text(name).is_some_and(|text| marks.iter().any(|mark| text.contains(mark)))
    };
    match name {
        "package.json" => is_only_build_file() || holds(&["\"build\"", "\"test\""]),
        "pyproject.toml" => is_only_build_file() || holds(&["[build-system]", "[tool.pytest"]),
        "Gemfile" => is_only_build_file() || holds(&["gemspec", "rails", "rspec", "minitest"]),
        "composer.json" => is_only_build_file() || holds(&["\"autoload\""]),
        _ => true,
    }
}

/// Whether `program` opens a code span, or a line that is not the phrase "make sure".
fn shows_command(text: &str, program: &str) -> bool {
    find_word(text, program).any(|at| {
        let before = text[..at].trim_end_matches([' ', '$']);
        let words =
            text[at..].lines().next().unwrap_or_default().split('#').next().unwrap_or_default();
        let is_sentence = words.split_whitespace().count() > 4
            || words.trim_end().ends_with('.')
            || words.starts_with("make sure");
        before.ends_with(['`', '&']) || (before.ends_with('\n') && !is_sentence)
    })
}
