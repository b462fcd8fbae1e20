//! What a declaration looks like, across languages, from one line of source.

use super::mentions::{around, blocks_around};
use crate::base::text::{Span, has_any_word, is_word_char};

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
    "defmacro",
    "typealias",
    "actor",
    "mixin",
];

const TYPE_KEYWORDS: &str = "class struct enum trait interface record object protocol extension \
    actor mixin module namespace defmodule impl type";

const OPTION_PARSERS: &[&str] =
    &["add_argument", "option", "Option", "addOption", "requiredOption", "on"];

/// What stands before the name of an environment variable or a setting that is being read.
const READERS: &[&str] = &[
    "environ[",
    "environ.get(",
    "getenv(",
    "Getenv(",
    "LookupEnv(",
    "env::var(",
    "env::var_os(",
    "env(",
    "env!(",
    "env[",
    "env.get(",
    "ENV[",
    "ENV.fetch(",
    "GetEnvironmentVariable(",
    "environment[",
    "fromEnvironment(",
    "config.get(",
    "config[",
    "settings.get(",
    "settings[",
    "viper.GetString(",
    "viper.GetBool(",
    "viper.GetInt(",
    "env:",
    "yaml:",
    "toml:",
    "mapstructure:",
];

/// Whether the name at `span` is that of an environment variable or a setting, and is being read.
pub fn reads_setting(text: &str, span: &Span) -> bool {
    let head = around(text, span).0;
    match head.strip_suffix(['"', '\'']) {
        Some(call) => READERS.iter().any(|reader| call.ends_with(reader)),
        None => head.ends_with("process.env.") || head.ends_with("meta.env."),
    }
}

/// Whether a line that stands directly in a type declares a method, a field or a variant.
fn declares_member(text: &str, span: &Span, head: &str, tail: &str) -> bool {
    let is_modifier = |c: char| is_word_char(c) || " \t<>[]?,$".contains(c);
    let head = head.trim_start_matches("pub(crate)");
    let is_foreign = has_any_word(head, &["override", "use", "include", "extend", "return", "new"]);
    if is_foreign || !head.chars().all(is_modifier) || head.ends_with(['<', '[', ',']) {
        return false;
    }
    let Some(opener) = blocks_around(text, span.start).next().map(str::trim) else { return false };
    let is_alone = head.is_empty();
    if ["const (", "var (", "type ("].contains(&opener) {
        return is_alone;
    }
    let mut words = opener.split([' ', '<']).take(4);
    let is_type = words.any(|word| TYPE_KEYWORDS.split(' ').any(|it| it == word))
        && !has_any_word(opener, &["import", "fn", "def", "function"])
        && !opener.starts_with("export type {")
        && !opener.ends_with(['<', '=']);
    if !is_type {
        return false;
    }
    if opener.starts_with("type ") && (opener.ends_with("struct {") || opener.ends_with("face {")) {
        return is_alone && !tail.is_empty() && !tail.starts_with('.');
    }
    if has_any_word(opener, &["enum"]) && (is_alone || head == "case") {
        return tail.is_empty() || tail.starts_with([',', ';', '(', '{', '=']);
    }
    if tail.starts_with('(') {
        // With nothing before it and no body after it, it is a call.
        return !is_alone || tail.ends_with(['{', '}']) || tail.contains("):");
    }
    let is_field =
        tail.starts_with([':', '=']) || tail.starts_with("?:") || tail.starts_with("{ get");
    is_field && !tail.starts_with("::") || tail == ";" && !is_alone
}

/// Whether the name at `span` is being declared there. To read a setting is to declare it.
pub fn declares(text: &str, span: &Span) -> bool {
    let (line, after) = around(text, span);
    let (head, tail) = (line.trim(), after.trim());
    let is_comment = ["//", "/*", "*", "# ", "\"", "'"].iter().any(|mark| head.starts_with(mark));
    if text[span.clone()].starts_with('-') {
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
        && !text[span.clone()].contains(char::is_lowercase);
    let is_method = tail.starts_with('(')
        && !head.contains(['=', '.'])
        && (head.starts_with("func (")
            || ["public ", "private ", "protected "].iter().any(|word| head.starts_with(word)));
    if is_comment || is_import {
        return false;
    }
    KEYWORDS.contains(&last_word)
        || head == "def self."
        || is_binding
        || is_constant
        || is_method
        || reads_setting(text, span)
        || declares_member(text, span, head, tail)
}

#[cfg(test)]
mod tests {
    fn declares(line: &str, name: &str) -> bool {
        let start = line.find(name).unwrap();
        super::declares(line, &(start..start + name.len()))
    }

    #[test]
    fn members_and_settings_are_declarations() {
        for text in [
            "class T {\n  async aB(x) {",
            "class T {\n  Future<void> aB() async {",
            "class T\n{\n  public int aB { get; }",
            "pub struct T {\n    pub aB: u8,",
            "enum T {\n    aB,",
            "type T struct {\n\taB int",
            "const (\n\taB = 1",
            "class T:\n    aB: int",
            "x = os.getenv('aB')",
        ] {
            assert!(declares(text, "aB"), "{text}");
        }
        for text in [
            "class T {\n  f() {\n    aB(x) {",
            "class T {\n  override aB() {",
            "class T\n  aB(:x)",
            "class T {\n  private aB x;",
            "const x = {\n  aB: 1,",
            "import type {\n  aB,",
            "class T<\n  aB = 1,",
            "print('aB')",
        ] {
            assert!(!declares(text, "aB"), "{text}");
        }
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
