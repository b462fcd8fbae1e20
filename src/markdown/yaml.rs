//! The one YAML loader, for frontmatter and for manifests.

use serde_json::Value;
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, ScanError, TScalarStyle};

use super::json::{Json, Quoted};
use crate::base::text::span_of;

/// Deeper than any real file.
const DEPTH_LIMIT: usize = 64;

/// The first document. Every scalar but null is a string, so `1.10` keeps its digits. An alias is
/// null, so a small file cannot expand without bound. Of a repeated key, the last value counts.
pub fn load(text: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(text);
    // Each open collection, with the key whose value comes next.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    while open.len() < DEPTH_LIMIT {
        let value = match parser.next_token().map_err(describe)?.0 {
            Event::MappingStart(..) => {
                open.push((Value::Object(Default::default()), None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push((Value::Array(Vec::new()), None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().0,
            Event::Scalar(text, TScalarStyle::Plain, ..) if ["", "~", "null"].contains(&&*text) => {
                Value::Null
            }
            Event::Scalar(text, ..) => Value::String(text),
            Event::Alias(_) | Event::StreamEnd => Value::Null,
            _ => continue,
        };
        match open.last_mut() {
            Some((Value::Array(list), _)) => list.push(value),
            Some((table, pending)) => match pending.take() {
                Some(key) => table[key] = value,
                None => *pending = Some(value.as_str().unwrap_or_default().to_owned()),
            },
            None => return Ok(value),
        }
    }
    Err("nested too deeply".to_owned())
}

/// `yaml`, a part of `text`, with types and with positions in `text`. An alias is `Missing`.
pub fn with_positions<'a>(text: &'a str, yaml: &'a str) -> Json<'a> {
    // This also limits the depth.
    if load(yaml).is_err() {
        return Json::Missing;
    }
    let text = &text[..span_of(text, yaml).end];
    let lines = yaml.split_inclusive('\n').collect();
    let mut reader = Reader { parser: Parser::new_from_str(yaml), text, lines };
    reader.value().unwrap_or(Json::Missing)
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    text: &'a str,
    lines: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    /// `None` at the end of a collection.
    fn value(&mut self) -> Option<Json<'a>> {
        let (event, marker) = self.parser.next_token().ok()?;
        Some(match event {
            Event::StreamStart | Event::DocumentStart => self.value()?,
            Event::SequenceStart(..) => Json::Array(std::iter::from_fn(|| self.value()).collect()),
            Event::MappingStart(..) => {
                let mut members = Vec::new();
                while let Some(key) = self.value() {
                    if let (Json::String(key), value) = (key, self.value()?) {
                        members.push((key, value));
                    }
                }
                Json::Object(members)
            }
            Event::Scalar(value, style, ..) => match (style, Yaml::from_str(&value)) {
                (TScalarStyle::Plain, Yaml::Null) => Json::Null,
                (TScalarStyle::Plain, Yaml::Boolean(flag)) => Json::Bool(flag),
                (TScalarStyle::Plain, Yaml::Integer(_) | Yaml::Real(_)) => {
                    Json::Number(value.parse().unwrap_or(f64::NAN))
                }
                _ => Json::String(Quoted::in_yaml(value, self.text, self.offset(marker))),
            },
            Event::Alias(_) => Json::Missing,
            _ => return None,
        })
    }

    /// A marker's own index counts characters in some places and bytes in others.
    fn offset(&self, marker: Marker) -> usize {
        let Some(line) = self.lines.get(marker.line() - 1) else { return self.text.len() };
        let column = line.char_indices().nth(marker.col()).map_or(line.len(), |(at, _)| at);
        span_of(self.text, line).start + column
    }
}

fn describe(error: ScanError) -> String {
    if error.info().contains("unknown anchor") {
        return "a value that starts with `*` needs quotes".to_owned();
    }
    error.info().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_a_scalar_is_found_in_every_style() {
        for scalar in ["é a a", "'é a a'", "\"\\u00e9 a a\"", "|\n  é\n  a a", ">-\r\n  é a\r\n  a"]
        {
            let text = format!("é\nä: {scalar}\nb: a\n");
            let json = with_positions(&text, &text[3..]);
            let string = json.get("ä").string().unwrap();
            let last = string.value.split_whitespace().last().unwrap();
            assert_eq!(string.span_of(last).unwrap().start, 7 + scalar.rfind('a').unwrap());
        }
    }

    #[test]
    fn only_a_plain_scalar_has_a_type() {
        let text = "[true, 'true', 1.5, ~]";
        let json = with_positions(text, text);
        let [Json::Bool(true), Json::String(_), Json::Number(1.5), Json::Null] = json.items()
        else {
            panic!("{json:?}");
        };
    }
}
