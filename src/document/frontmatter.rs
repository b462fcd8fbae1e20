//! The YAML block at the top of a rule, skill or command.

use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

use crate::text::span_of;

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
    /// Empty when the text has none, and the parser's complaint when it is broken.
    pub fn read(text: &str) -> Result<Self, String> {
        let yaml = split(text).map_or("", |(yaml, _)| yaml);
        // The client forgives plain values that strict YAML rejects, such as `a: b: c` or `*.rs`.
        load_yaml(yaml).or_else(|error| load_yaml(&quote_values(yaml)).map_err(|_| error)).map(Self)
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

fn quote_values(yaml: &str) -> String {
    let quote_line = |line: &str| {
        let (key, value) = line.split_once(": ")?;
        let value = value.trim();
        let is_key = key.chars().all(|c| c.is_ascii_alphabetic() || c == '_' || c == '-');
        let is_plain = !value.is_empty() && !value.starts_with(['"', '\'', '|', '>']);
        let is_list = value.starts_with('[') && load_yaml(line).is_ok();
        (is_key && is_plain && !is_list).then(|| format!("{key}: '{}'", value.replace('\'', "''")))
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
