//! Parses JSON, or YAML that stands for it, keeping the position of each key and string.

use jsonc_parser::ast;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::de::IgnoredAny;

use crate::base::text::{Span, span_of};

#[derive(Debug)]
pub enum Json<'a> {
    Object(Vec<(Quoted<'a>, Json<'a>)>),
    Array(Vec<Json<'a>>),
    String(Quoted<'a>),
    Number(f64),
    Bool(bool),
    Null,
    /// There is no such member, or the text does not parse.
    Missing,
}

/// A key or a string.
#[derive(Debug)]
pub struct Quoted<'a> {
    /// With its escapes decoded.
    pub value: String,
    /// The source text between the quotes, and its offset. For a YAML scalar with escapes or line
    /// breaks, it goes on to the end of the text.
    written: &'a str,
    start: usize,
    is_yaml: bool,
}

/// Why a text is not JSON. It quotes none of the text, which may hold a credential.
#[derive(Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub cause: String,
}

/// Checks strict JSON, so comments and trailing commas are errors. A BOM is ignored.
pub fn syntax_error(text: &str) -> Option<SyntaxError> {
    let body = without_bom(text);
    serde_json::from_str::<IgnoredAny>(body).err()?;
    // Building the value is stricter about numbers and depth, but names the cause better.
    let error = serde_json::from_str::<serde_json::Value>(body).err()?;
    let lines_before = body.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let offset = body.floor_char_boundary(offset.min(body.trim_end().len().saturating_sub(1)));
    let cause = if body[offset..].starts_with("//") || body[offset..].starts_with("/*") {
        "a comment".to_owned()
    } else {
        error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
    };
    Some(SyntaxError { offset: span_of(text, body).start + offset, cause })
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

impl<'a> Json<'a> {
    /// `Missing` if the text is not valid JSON.
    pub fn parse(text: &'a str) -> Self {
        let body = without_bom(text);
        // `serde_json` is strict and limits the depth; `jsonc_parser` does neither.
        if serde_json::from_str::<serde_json::Value>(body).is_err() {
            return Self::Missing;
        }
        let parsed = parse_to_ast(body, &CollectOptions::default(), &ParseOptions::default());
        match parsed.ok().and_then(|parsed| parsed.value) {
            Some(value) => Self::of(value, text, span_of(text, body).start),
            None => Self::Missing,
        }
    }

    fn of(value: ast::Value, text: &'a str, offset: usize) -> Self {
        let quoted = |string: ast::StringLit| {
            let (start, end) = (offset + string.range.start + 1, offset + string.range.end - 1);
            let (value, written) = (string.value.into_owned(), &text[start..end]);
            Quoted { value, written, start, is_yaml: false }
        };
        match value {
            ast::Value::Object(object) => {
                let mut members = Vec::new();
                let mut keys = std::collections::HashSet::new();
                // Of two members with one key, the last counts.
                for member in object.properties.into_iter().rev() {
                    if let ast::ObjectPropName::String(key) = member.name
                        && keys.insert(key.value.clone())
                    {
                        members.push((quoted(key), Self::of(member.value, text, offset)));
                    }
                }
                members.reverse();
                Self::Object(members)
            }
            ast::Value::Array(array) => Self::Array(
                array.elements.into_iter().map(|item| Self::of(item, text, offset)).collect(),
            ),
            ast::Value::StringLit(string) => Self::String(quoted(string)),
            ast::Value::NumberLit(number) => Self::Number(number.value.parse().unwrap_or(f64::NAN)),
            ast::Value::BooleanLit(flag) => Self::Bool(flag.value),
            ast::Value::NullKeyword(_) => Self::Null,
        }
    }

    pub fn members(&self) -> &[(Quoted<'a>, Self)] {
        if let Self::Object(members) = self { members } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    pub fn string(&self) -> Option<&Quoted<'a>> {
        if let Self::String(string) = self { Some(string) } else { None }
    }

    pub fn member(&self, key: &str) -> Option<&(Quoted<'a>, Self)> {
        self.members().iter().find(|(name, _)| name.value == key)
    }

    pub fn get(&self, key: &str) -> &Self {
        self.member(key).map_or(&Self::Missing, |(_, value)| value)
    }
}

impl<'a> Quoted<'a> {
    /// A YAML scalar that starts at an offset of `text`.
    pub(super) fn in_yaml(value: String, text: &'a str, start: usize) -> Self {
        let start = start + usize::from(text[start..].starts_with(['"', '\'']));
        let rest = &text[start..];
        let written = if rest.starts_with(&value) { &rest[..value.len()] } else { rest };
        Self { value, written, start, is_yaml: true }
    }

    pub fn span(&self) -> Span {
        self.start..self.start + self.written.len()
    }

    /// Where a slice of `value` is written. `None` if it is a slice of something else.
    pub fn span_of(&self, part: &str) -> Option<Span> {
        let whole = self.value.as_bytes().as_ptr_range();
        if !whole.contains(&part.as_ptr()) {
            return None;
        }
        let Span { start, end } = span_of(&self.value, part);
        if self.is_yaml {
            let earlier = self.value[..start].matches(part).count();
            let (at, _) = self.written.match_indices(part).nth(earlier)?;
            return Some(self.start + at..self.start + at + part.len());
        }
        Some(self.place_of(start)..self.place_of(end))
    }

    fn place_of(&self, decoded: usize) -> usize {
        let mut at = 0;
        for c in self.value[..decoded].chars() {
            at += match self.written.as_bytes()[at..] {
                [b'\\', b'u', ..] => c.len_utf16() * r"\u0000".len(),
                [b'\\', ..] => 2,
                _ => c.len_utf8(),
            };
        }
        self.start + at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_a_string_is_found_behind_escapes() {
        let text = "\u{feff}{\"a\": 1, \"a\": [\"é \\\"\\u00e9\\ud83d\\ude00\\\" b\\/c d\"]}";
        let json = Json::parse(text);
        let string = json.get("a").items()[0].string().unwrap();
        let part = string.value.split(' ').nth(2).unwrap();
        assert_eq!(&text[string.span_of(part).unwrap()], "b\\/c");
        assert_eq!(string.span_of("b/c"), None);
    }

    #[test]
    fn an_error_has_its_place_and_none_of_the_text() {
        let error = |text| syntax_error(text).map(|it| (it.offset, it.cause));
        assert_eq!(error("{\n // a\n}"), Some((3, "a comment".to_owned())));
        assert_eq!(error("{\"é\": 1,}"), Some((9, "trailing comma".to_owned())));
        assert_eq!(error("\u{feff}[1e999]"), None);
        assert!(error("").is_some());
        assert!(Json::parse(&"[".repeat(100_000)).items().is_empty());
    }
}
