//! The YAML block at the top of a rule, skill or command.

use serde_json::Value;

use super::yaml;
use crate::base::text::span_of;

/// The YAML between the opening and closing lines, and the text after them.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let opening = lines.next().filter(|line| line.trim_end() == "---")?;
    let closing = span_of(text, lines.find(|line| line.trim_end() == "---")?);
    Some((&text[span_of(text, opening).end..closing.start], &text[closing.end..]))
}

/// The lines of one top-level key and its value.
pub fn entry<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (yaml, _) = split(text)?;
    let mut lines = yaml.split_inclusive('\n');
    let first = lines.find(|line| line.strip_prefix(key).is_some_and(|it| it.starts_with(':')))?;
    let next = lines.find(|line| line.starts_with(char::is_alphanumeric));
    Some(&yaml[span_of(yaml, first).start..next.map_or(yaml.len(), |it| span_of(yaml, it).start)])
}

#[derive(Debug)]
pub struct Frontmatter(Value);

impl Frontmatter {
    /// Empty if the text has no frontmatter. The error is the YAML parser's message.
    pub fn read(text: &str) -> Result<Self, String> {
        let yaml = split(text).map_or("", |(yaml, _)| yaml);
        let retry = |_| {
            // The client accepts tabs, and unquoted values such as `a: b: c` or `*.rs`.
            let tidy = with_spaces_for_tabs(yaml);
            yaml::load(&tidy).or_else(|error| yaml::load(&quote_values(&tidy)).map_err(|_| error))
        };
        yaml::load(yaml).or_else(retry).map(Self)
    }

    pub fn empty() -> Self {
        Self(Value::Null)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some()
    }

    pub fn string(&self, key: &str) -> Option<String> {
        self.0[key].as_str().map(str::to_owned)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.string(key).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// A list's items, or a lone value as a list of one.
    pub fn strings(&self, key: &str) -> Vec<String> {
        let items = self.0[key].as_array().into_iter().flatten().chain([&self.0[key]]);
        items.filter_map(Value::as_str).map(str::to_owned).collect()
    }
}

fn with_spaces_for_tabs(yaml: &str) -> String {
    let indent = |line: &str| {
        let rest = line.trim_start_matches('\t');
        "  ".repeat(line.len() - rest.len()) + rest
    };
    yaml.split_inclusive('\n').map(indent).collect()
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphabetic() || c == '_' || c == '-')
}

fn quote_values(yaml: &str) -> String {
    let quote_line = |line: &str| {
        let (key, value) = line.split_once(": ")?;
        let value = value.trim();
        let is_quoted = ['"', '\''].iter().any(|q| value.starts_with(*q) && value.ends_with(*q));
        let is_block = value.starts_with(['|', '>']);
        let is_list = value.starts_with('[') && yaml::load(line).is_ok();
        let is_special = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
        let needs_quotes = is_key(key) && is_special && !is_quoted && !is_block && !is_list;
        needs_quotes.then(|| format!("{key}: '{}'", value.replace('\'', "''")))
    };
    yaml.lines().map(|line| quote_line(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}
