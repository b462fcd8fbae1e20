//! What kind of file or directory a path is, judged by its name alone.

use crate::base::paths;

/// What a directory of some name usually holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirKind {
    /// What a build or a tool writes.
    Output,
    /// Packages that a package manager installs.
    Packages,
    /// Copies of other projects' code.
    ThirdParty,
    /// The inputs and expected results of tests.
    Fixtures,
    Tests,
    Templates,
    Examples,
    Docs,
    /// Files that are shipped to users as they are.
    Assets,
    Other,
}

impl DirKind {
    /// `name` is one segment of a path.
    pub fn of(name: &str) -> Self {
        match name.trim_matches('_') {
            "target" | "build" | "dist" | "out" | "pycache" | "coverage" => Self::Output,
            "node_modules" | "vendor" | "venv" | ".venv" => Self::Packages,
            "third_party" | "third-party" | "vendored" => Self::ThirdParty,
            "testdata" | "test-data" | "test_data" | "snapshots" => Self::Fixtures,
            name if name.ends_with("fixtures") || name.ends_with("fixture") => Self::Fixtures,
            "test" | "tests" | "spec" | "e2e" | "mocks" => Self::Tests,
            "template" | "templates" => Self::Templates,
            "example" | "examples" | "samples" => Self::Examples,
            "docs" => Self::Docs,
            "assets" | "resources" => Self::Assets,
            _ => Self::Other,
        }
    }

    /// The kind of each directory above a path, nearest first.
    pub fn above(path: &str) -> impl Iterator<Item = Self> {
        paths::parents(path).map(|dir| Self::of(paths::name(dir)))
    }

    /// Whether tools fill it, so that its files come and go.
    pub fn is_generated(self) -> bool {
        matches!(self, Self::Output | Self::Packages)
    }

    /// Whether its files describe some other project: a dependency, or one made up for a test.
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::Packages | Self::ThirdParty | Self::Fixtures)
    }
}

/// Whether a path is in a foreign directory, to a file that gives instructions for `home`.
pub fn is_foreign(path: &str, home: &str) -> bool {
    let holds_home = |dir: &str| dir == home || paths::below(dir, home).is_some();
    paths::parents(path).any(|dir| DirKind::of(paths::name(dir)).is_foreign() && !holds_home(dir))
}

/// A test or an example, whose names are not the project's interface.
pub fn is_sample(path: &str) -> bool {
    use DirKind::{Docs, Examples, Fixtures, Templates, Tests};
    let name = paths::name(path);
    // A JVM package is often called `com.example`.
    let dirs = path.split("/main/").next().unwrap_or(path).split('/');
    dirs.map(DirKind::of).any(|kind| matches!(kind, Tests | Fixtures | Examples | Templates | Docs))
        || name.starts_with("test_")
        || ["_test.", ".test.", ".spec.", "_spec."].iter().any(|mark| name.contains(mark))
}

const SOURCE_EXTENSIONS: &[&str] = &[
    "rs", "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "go", "java", "kt", "scala", "cs",
    "fs", "rb", "php", "swift", "c", "h", "cc", "cpp", "hpp", "ex", "exs", "dart", "lua", "sh",
    "bash", "zig", "vue", "svelte", "groovy",
];

/// Code that the project's own people write.
pub fn is_source(path: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&paths::extension(path))
        && !path.ends_with(".min.js")
        && !DirKind::above(path).any(DirKind::is_generated)
}

/// A lockfile, a bundle or another file that a program writes.
pub fn is_generated(path: &str) -> bool {
    const ENDINGS: &[&str] = &[
        ".lock",
        ".lockb",
        "-lock.json",
        "-lock.yaml",
        ".sum",
        ".min.js",
        ".map",
        ".snap",
        ".svg",
    ];
    // Where git tracks a `build` or an `out`, that is mostly source.
    let is_bundled = |name: &str| name == "dist" || DirKind::of(name) == DirKind::Packages;
    ENDINGS.iter().any(|ending| path.ends_with(ending))
        || paths::parents(path).map(paths::name).any(is_bundled)
}

/// Pictures, sound, fonts, archives and databases.
pub fn is_binary(path: &str) -> bool {
    const EXTENSIONS: &[&str] = &[
        "png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "woff", "woff2", "ttf", "mp3", "mp4",
        "zip", "gz", "jar", "wasm", "docx", "xlsx", "pptx", "db", "sqlite",
    ];
    let extension = paths::extension(path);
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Documents, changelogs, other agents' instructions and binary files: all that is not code or data.
pub fn is_prose(path: &str) -> bool {
    let is_one_of = |word: &str, all: &[&str]| all.iter().any(|it| word.eq_ignore_ascii_case(it));
    let extension = paths::extension(path);
    let is_changelog = is_one_of(extension, &["", "txt"])
        && is_one_of(paths::stem(path), &["changelog", "changes", "news", "history"]);
    // A verdict quotes names, which must not count as uses of them.
    let is_ours = path.contains(".claude/evolving-claude-md/");
    is_changelog
        || is_ours
        || paths::is_markdown(path)
        || is_one_of(extension, &["rst", "adoc"])
        || is_binary(path)
        || [".cursorrules", ".windsurfrules", ".clinerules"].contains(&paths::name(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_directory_is_the_own_project_of_a_file_inside_it() {
        assert!(is_foreign("tests/__fixtures__/old/package.json", ""));
        assert!(is_foreign("src/_vendored/a.json", "src"));
        assert!(!is_foreign("tests/fixtures/old/package.json", "tests/fixtures/old"));
        assert!(!is_foreign("tests/package.json", ""));
    }

    #[test]
    fn code_in_a_generated_directory_is_no_source() {
        assert!(is_source("src/build.rs") && !is_source("web/dist/app.js"));
        assert!(is_generated("web/dist/app.js") && !is_generated("build/release.py"));
    }

    #[test]
    fn a_jvm_package_called_example_is_no_sample() {
        assert!(!is_sample("app/src/main/java/com/example/Cart.java"));
        assert!(is_sample("app/src/test/java/com/shop/CartTest.java"));
    }
}
