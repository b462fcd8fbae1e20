use crate::support::*;

const VITEST: &str = r#"{"devDependencies": {"vitest": "^3", "@testing-library/jest-dom": "^6"}}"#;

fn after_dropping(text: &str, others: &[(&str, &str)]) -> Vec<String> {
    let gems = "gem 'rails'\ngem 'strong_migrations'\ngem 'redis'\n";
    let project = Sandbox::with(&[("CLAUDE.md", text), ("Gemfile", gems)]);
    project.write_all(others).commit();
    project.write("Gemfile", "gem 'rails'\n").commit();
    project.found("missing-tool")
}

#[test]
fn a_listed_library_that_was_dropped_is_reported() {
    let text = "# App\n\n## Stack\n\n- Rails, Redis\n- Strong Migrations for safe changes\n";
    assert_eq!(after_dropping(text, &[]), ["Strong Migrations"]);
    let labelled = "- **Dependencies**: `strong_migrations`\n";
    assert_eq!(after_dropping(labelled, &[]), ["strong_migrations"]);
}

#[test]
fn a_library_that_is_still_installed_or_is_denied_is_spared() {
    let text = "# App\n\n## Stack\n\n- Strong Migrations\n";
    assert_eq!(after_dropping(text, &[("Gemfile.lock", "    strong_migrations (2.0)\n")]), NONE);
    assert_eq!(after_dropping(text, &[("Dockerfile", "RUN gem install strong_migrations")]), NONE);
    assert_eq!(
        after_dropping("# App\n\n## Stack\n\n- We never use Strong Migrations\n", &[]),
        NONE
    );
}

#[test]
fn a_tool_whose_rival_is_in_use_is_a_hint() {
    let project = Sandbox::with(&[("CLAUDE.md", "Tests run on Jest.\n"), ("package.json", VITEST)]);
    assert_eq!(project.hinted("missing-tool"), ["Jest"]);
    assert_eq!(project.reported(), NONE);
    assert_eq!(project.write("web/jest.config.js", "").hinted("missing-tool"), NONE);
}

#[test]
fn a_tool_that_is_only_mentioned_or_has_no_rival_is_spared() {
    for text in
        ["No Jest here.", "Vitest has the Jest API.", "Use Jest-style mocks.", "Use Prisma."]
    {
        let project = Sandbox::with(&[("CLAUDE.md", text), ("package.json", VITEST)]);
        assert_eq!(project.hinted("missing-tool"), NONE, "{text}");
    }
}

#[test]
fn each_languages_manifest_allows_one_version_and_refuses_another() {
    let composer = r#"{"require": {"php": "^8.2", "laravel/framework": "~12.1"}}"#;
    let locked = "\"name\": \"laravel/prompts\",\n\"version\": \"v3.1.0\",\n";
    let gems = "GEM\n  specs:\n    rails (8.0.1)\n\nDEPENDENCIES\n  rails\n";
    let csproj = "<Project><TargetFramework>net9.0</TargetFramework></Project>";
    for (path, manifest, holds, fails) in [
        ("composer.json", composer, "Laravel 12.4", "Laravel 11"),
        ("composer.json", composer, "PHP 8.3+", "PHP 8.1+"),
        ("composer.lock", locked, "laravel/prompts (PROMPTS) - v3", "laravel/prompts (P) - v2"),
        ("Gemfile", "gem 'rails', '~> 7.1', '>= 7.1.3' # 6", "Rails 7.2", "Ruby on Rails 6"),
        ("Gemfile.lock", gems, "Rails 8", "Rails 7"),
        ("App.csproj", csproj, ".NET 9", ".NET 8"),
        ("pubspec.yaml", "environment:\n  sdk: '>=3.4.0 <4.0.0'\n", "Dart 3.6", "Dart 2.19"),
        ("mix.exs", "[{:phoenix, \"~> 1.8.0\"}]", "Phoenix 1.8", "Phoenix 1.7"),
        ("build.gradle.kts", "kotlin(\"jvm\") version \"2.1.0\"", "Kotlin 2.1", "Kotlin 1.9"),
        ("build.gradle", "jvmToolchain(21)", "Java 21", "Java 17"),
        ("VERSION", "1.4.0\n", "Version: 1.4.0", "Version: 1.3.0"),
    ] {
        let text = format!("- {holds}\n- {fails}\n");
        let project = Sandbox::with(&[("CLAUDE.md", &text), (path, manifest)]);
        let found = of_check(&project.report("--hints"), "version-mismatch");
        assert_eq!(Vec::from_iter(found.iter().map(|it| &it["line"])), [2], "{fails}");
    }
}

#[test]
fn a_bare_version_far_down_is_the_projects_if_it_once_matched() {
    let text = format!("{}Version: 1.3.0\n\nVersion: 0.9.1\n", "Text.\n\n".repeat(10));
    let project = Sandbox::with(&[("CLAUDE.md", &text), ("VERSION", "1.3.0\n")]);
    project.commit();
    project.write("VERSION", "1.4.0\n").commit();
    assert_eq!(project.found("version-mismatch"), ["1.3.0"]);
}

#[test]
fn a_launched_tool_is_named_too() {
    let text = "Run `npx jest`.\n\nRun `npx vitest`.\n\nRun `npx cowsay`.\n";
    let project = Sandbox::with(&[("CLAUDE.md", text), ("package.json", VITEST)]);
    assert_eq!(project.hinted("missing-tool"), ["jest"]);
}
