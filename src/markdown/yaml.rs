//! The one YAML loader, for frontmatter and for manifests.

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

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

fn describe(error: ScanError) -> String {
    if error.info().contains("unknown anchor") {
        return "a value that starts with `*` needs quotes".to_owned();
    }
    error.info().to_owned()
}
