//! The YAML block at the top of a rule, skill or command.

use std::collections::HashSet;

use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

use crate::base::text::span_of;

/// The YAML between the opening and closing lines, and the text after them.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let opening = lines.next().filter(|line| line.trim_end() == "---")?;
    let closing = span_of(text, lines.find(|line| line.trim_end() == "---")?);
    Some((&text[span_of(text, opening).end..closing.start], &text[closing.end..]))
}

#[derive(Debug)]
pub struct Frontmatter(Yaml);

/// Deeper nesting than any real file has; the loader recurses on it.
const NESTING_LIMIT: usize = 64;

impl Frontmatter {
    /// Empty if the text has no frontmatter. The error is the YAML parser's message.
    pub fn read(text: &str) -> Result<Self, String> {
        let yaml = split(text).map_or("", |(yaml, _)| yaml);
        let retry = |_| {
            // The client accepts tabs, a repeated key, and unquoted values such as `a: b: c` or `*.rs`.
            let tidy = without_repeated_keys(&with_spaces_for_tabs(yaml));
            load_yaml(&tidy).or_else(|error| load_yaml(&quote_values(&tidy)).map_err(|_| error))
        };
        load_yaml(yaml).or_else(retry).map(Self)
    }

    pub fn empty() -> Self {
        Self(Yaml::Null)
    }

    pub fn has(&self, key: &str) -> bool {
        !self.0[key].is_badvalue()
    }

    pub fn string(&self, key: &str) -> Option<String> {
        scalar(&self.0[key])
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.string(key).is_some_and(|value| value == "true")
    }

    /// A list's items, or a lone value as a list of one.
    pub fn strings(&self, key: &str) -> Vec<String> {
        match &self.0[key] {
            Yaml::Array(items) => items.iter().filter_map(scalar).collect(),
            other => scalar(other).into_iter().collect(),
        }
    }
}

/// The first YAML document, unless loading it could exhaust the stack or the memory.
pub fn load_yaml(yaml: &str) -> Result<Yaml, String> {
    let mut depth = 0usize;
    for token in Scanner::new(yaml.chars()) {
        use TokenType::*;
        match token.1 {
            // Aliases let a small file expand without bound.
            Alias(_) => return Err("a value that starts with `*` needs quotes".to_owned()),
            BlockSequenceStart | BlockMappingStart | FlowSequenceStart | FlowMappingStart => {
                depth += 1
            }
            BlockEnd | FlowSequenceEnd | FlowMappingEnd => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > NESTING_LIMIT {
            return Err("nested too deeply".to_owned());
        }
    }
    let documents = YamlLoader::load_from_str(yaml).map_err(|error| error.info().to_owned())?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

fn with_spaces_for_tabs(yaml: &str) -> String {
    let indent = |line: &str| {
        let rest = line.trim_start_matches('\t');
        "  ".repeat(line.len() - rest.len()) + rest
    };
    yaml.split_inclusive('\n').map(indent).collect()
}

/// Keeps the last of each top-level key, with the lines below it.
fn without_repeated_keys(yaml: &str) -> String {
    let (mut seen, mut kept, mut end) = (HashSet::new(), Vec::new(), yaml.len());
    for line in yaml.lines().rev() {
        let Some((key, _)) = line.split_once(':').filter(|(key, _)| is_key(key)) else { continue };
        let start = span_of(yaml, line).start;
        if seen.insert(key) {
            kept.push(&yaml[start..end]);
        }
        end = start;
    }
    kept.push(&yaml[..end]);
    kept.into_iter().rev().collect()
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
        let is_list = value.starts_with('[') && load_yaml(line).is_ok();
        let is_special = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
        let needs_quotes = is_key(key) && is_special && !is_quoted && !is_block && !is_list;
        needs_quotes.then(|| format!("{key}: '{}'", value.replace('\'', "''")))
    };
    yaml.lines().map(|line| quote_line(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}
