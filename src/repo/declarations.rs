//! What a declaration looks like, across languages, from one line of source.

use crate::paths;
use crate::text::{Span, has_any_word};

const SOURCE_EXTENSIONS: &[&str] = &[
    "rs", "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "go", "java", "kt", "scala", "cs",
    "fs", "rb", "php", "swift", "c", "h", "cc", "cpp", "hpp", "ex", "exs", "dart", "lua", "sh",
    "bash", "zig", "vue", "svelte", "groovy",
];

const PROSE_EXTENSIONS: &[&str] = &["md", "mdx", "mdc", "markdown", "rst", "adoc"];

const MEDIA_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "woff", "woff2", "ttf", "mp3", "mp4", "zip",
    "gz", "jar", "wasm",
];

const KEYWORDS: &[&str] = &[
    "class",
    "def",
    "defp",
    "defmodule",
    "fn",
    "fun",
    "func",
    "function",
    "struct",
    "enum",
    "trait",
    "interface",
    "type",
    "record",
    "module",
    "object",
    "protocol",
    "macro_rules!",
    "#define",
];

const OPTION_PARSERS: &[&str] =
    &["add_argument", "option", "Option", "addOption", "requiredOption", "on"];

pub fn is_source(path: &str) -> bool {
    let is_vendored =
        paths::parents(path).any(|dir| super::GENERATED_DIRS.contains(&paths::name(dir)));
    SOURCE_EXTENSIONS.contains(&paths::extension(path))
        && !path.ends_with(".min.js")
        && !is_vendored
}

/// Documents, other agents' instructions and media.
pub fn is_prose(path: &str) -> bool {
    let extension = paths::extension(path).to_ascii_lowercase();
    // A verdict quotes names, and must not keep them alive.
    path.contains(".claude/evolving-claude-md/") || PROSE_EXTENSIONS.contains(&extension.as_str())
        || MEDIA_EXTENSIONS.contains(&extension.as_str())
        || [".cursorrules", ".windsurfrules", ".clinerules"].contains(&paths::name(path))
}

/// Whether the name at `span` is being declared there.
pub(super) fn declares(text: &[u8], span: &Span) -> bool {
    const REACH: usize = 160;
    let before = String::from_utf8_lossy(&text[span.start.saturating_sub(REACH)..span.start]);
    let after = String::from_utf8_lossy(&text[span.end..text.len().min(span.end + REACH)]);
    let line = before.rsplit('\n').next().unwrap_or_default();
    let (head, tail) = (line.trim(), after.lines().next().unwrap_or_default().trim());
    let is_comment = ["//", "/*", "*", "# ", "\"", "'"].iter().any(|mark| head.starts_with(mark));
    if text[span.start] == b'-' {
        let is_quoted = head.ends_with(['"', '\'', ' ']) && has_any_word(head, OPTION_PARSERS);
        let is_case_arm = tail.starts_with(')') && (head.is_empty() || head.ends_with('|'));
        return !after.starts_with('-') && (is_quoted || is_case_arm);
    }
    let last_word = head.rsplit([' ', '\t']).next().unwrap_or_default();
    let is_import = head.starts_with("import ") || head.contains('{') && last_word == "type";
    let is_top_level = !line.starts_with([' ', '\t']);
    let is_binding = ["const", "static", "let", "var", "val"].contains(&last_word)
        && (is_top_level || last_word == "const" && head.starts_with("pub"))
        && tail.starts_with(['=', ':'])
        && !tail.contains("require(");
    let is_constant = line.is_empty()
        && tail.starts_with("= ")
        && !text[span.clone()].iter().any(u8::is_ascii_lowercase);
    let is_method = tail.starts_with('(')
        && !head.contains(['=', '.'])
        && (head.starts_with("func (")
            || ["public ", "private ", "protected "].iter().any(|word| head.starts_with(word)));
    !is_comment
        && !is_import
        && (KEYWORDS.contains(&last_word) || is_binding || is_constant || is_method)
}

#[cfg(test)]
mod tests {
    fn declares(line: &str, name: &str) -> bool {
        let start = line.find(name).unwrap();
        super::declares(line.as_bytes(), &(start..start + name.len()))
    }

    #[test]
    fn declarations_are_told_from_uses() {
        for line in
            ["pub fn aB()", "export const aB = 1", "func (s *S) aB() {", "  public int aB() {"]
        {
            assert!(declares(line, "aB"), "{line}");
        }
        for line in
            ["x = aB()", "// class aB", "import type aB from 'x'", "const aB = require('x')"]
        {
            assert!(!declares(line, "aB"), "{line}");
        }
        assert!(declares("parser.add_argument('--dry-run')", "--dry-run"));
        assert!(!declares("run(['git', '--dry-run'])", "--dry-run"));
    }
}
