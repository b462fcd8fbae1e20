//! Where a type is given its members, and whether it may have others than its file shows.

use super::mentions::{around, uses};
use crate::base::paths;
use crate::base::text::{Span, has_any_word, is_word_char};

pub(super) const TYPE_KEYWORDS: &[&str] = &[
    "class",
    "struct",
    "enum",
    "trait",
    "interface",
    "record",
    "object",
    "protocol",
    "extension",
    "actor",
    "mixin",
    "module",
    "namespace",
    "defmodule",
    "impl",
    "type",
];

/// Signs of members that are inherited, re-exported or made by a program, by kind of file.
const OPENINGS: &[(&[&str], &[&str])] = &[
    (&["py"], &["__getattr", "setattr(", "import *", "__dict__", "globals()"]),
    (&["rb"], &["method_missing", "define_", " include ", " extend ", " prepend ", "class_eval"]),
    (&["php"], &["__call", "__get", "\n    use ", "\n\tuse "]),
    (&["java"], &["lombok"]),
    (&["dart"], &["\npart "]),
    (&["ex", "exs"], &[" use ", "unquote"]),
    (&["rs"], &["macro_rules!", "include!", "Builder", "Getters", "strum", "Parser"]),
    (&["ts", "tsx", "mts", "js", "jsx", "mjs", "cjs"], &["Object.assign(", "Proxy(", "[key:"]),
    (&["go", "kt", "cs", "swift"], &[]),
];

/// Traits that give a type only the members that every reader knows.
const PLAIN_TRAITS: &[&str] =
    &["Display", "Debug", "Default", "From", "TryFrom", "FromStr", "Drop", "Clone", "PartialEq"];

/// Whether the line defines or extends the type that is named at `span`.
pub(super) fn gives_members(text: &str, span: &Span) -> bool {
    let (head, tail) = around(text, span);
    let head = head.trim();
    if head.contains(['"', '\'']) && !head.starts_with("impl") || head.starts_with("import ") {
        return false;
    }
    let last = head.rsplit([' ', '\t', '(']).next().unwrap_or_default();
    let is_receiver = head.starts_with("func (") && !head.contains(')');
    let is_impl = (head.starts_with("impl ") || head.starts_with("impl<"))
        && (last == "for" || head.ends_with('>'));
    let is_extension = head.starts_with("extension ") && last == "on" || head.ends_with("(this");
    let is_nested = head.starts_with("defmodule ") && last.ends_with('.')
        || head.starts_with("class ") && last.ends_with("::") && !head.contains('<');
    let is_defined = TYPE_KEYWORDS.contains(&last) && !head.contains(['{', '(']);
    let goes_on = tail.starts_with(['.', ',']) || tail.starts_with("::");
    (is_defined || is_receiver || is_impl || is_extension || is_nested) && !goes_on
}

/// Whether a file defines or extends a type.
pub fn has_type(path: &str, text: &str, name: &str) -> bool {
    uses(path, text, name).any(|span| gives_members(text, &span))
}

/// Whether a file spells out every name that it offers.
pub fn is_closed_file(path: &str, text: &str) -> bool {
    let extension = paths::extension(path);
    let Some((_, signs)) = OPENINGS.iter().find(|(kinds, _)| kinds.contains(&extension)) else {
        return false;
    };
    let opens_in_rust = |line: &str| {
        let is_glob = line.starts_with("pub") && line.contains("::*");
        is_glob || line.trim_start_matches(|c| is_word_char(c) || c == ':').starts_with('!')
    };
    let is_open = signs.iter().any(|sign| text.contains(sign))
        || extension == "rs" && text.lines().any(opens_in_rust);
    !is_open
}

/// Whether a file's type has no members but those that are written in its definitions.
pub fn is_closed_type(path: &str, text: &str, name: &str) -> bool {
    let mut definitions = uses(path, text, name).filter(|span| gives_members(text, span));
    is_closed_file(path, text) && !definitions.any(|span| inherits(path, text, &span))
}

fn inherits(path: &str, text: &str, span: &Span) -> bool {
    let (head, tail) = around(text, span);
    let rest = &text[span.end..];
    let header = rest.split('{').next().unwrap_or_default();
    match paths::extension(path) {
        "py" => !tail.starts_with(':') && !tail.ends_with("Enum):"),
        "rb" | "ex" | "exs" => tail.contains('<'),
        "rs" if head.trim_end().ends_with(" for") => !has_any_word(head, PLAIN_TRAITS),
        "rs" => has_any_word(head, &["type", "trait"]),
        "go" if head.starts_with("func") => false,
        "go" if tail.ends_with('{') => {
            let body = rest.lines().skip(1).take_while(|line| !line.starts_with('}'));
            let mut fields = body.filter_map(|line| line.split(['`', '/']).next());
            fields.any(|field| field.split_whitespace().count() == 1)
        }
        "go" => true,
        _ => {
            // A constructor's parameters have colons too.
            let after_parameters = header.rsplit(')').next().unwrap_or_default();
            let before_parameters = header.split('(').next().unwrap_or_default();
            has_any_word(head, &["partial", "type", "extension", "this"])
                || has_any_word(header, &["extends", "implements", "with"])
                || before_parameters.contains(':')
                || after_parameters.contains(':')
                || header.contains(") :")
                || header.contains("):")
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_type_that_may_inherit_is_open() {
        for (path, closed, open) in [
            ("a.ts", "class T {}", "class T\n  extends B {}"),
            ("a.py", "class T:", "class T(B):"),
            ("a.rb", "class T\nend", "class T\n  include B\nend"),
            ("a.rs", "struct T;\nimpl Default for T {}", "struct T;\nimpl Deref for T {}"),
            ("a.go", "type T struct {\n\ta int\n}", "type T struct {\n\t*b.B\n}"),
            ("a.kt", "class T(val a: Int) {}", "class T(val a: Int) : B() {}"),
            ("a.cs", "class T\n{}", "partial class T\n{}"),
            ("a.php", "class T\n{\n}", "class T\n{\n    use B;\n}"),
            ("a.ex", "defmodule App.T do", "defmodule App.T do\n  use B"),
        ] {
            assert!(super::has_type(path, closed, "T"), "{closed}");
            assert!(super::is_closed_type(path, closed, "T"), "{closed}");
            assert!(!super::is_closed_type(path, open, "T"), "{open}");
        }
    }
}
