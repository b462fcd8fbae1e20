//! Reading manifests in the general formats. What does not parse is unknown, never empty.

use std::fmt::Display;
use std::rc::Rc;

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

use crate::repo::{Files, Known, Unknown};

pub fn broken(path: &str, why: impl Display) -> Unknown {
    Unknown::Unreadable(path.to_owned(), format!("does not parse ({why})"))
}

pub fn text(files: &dyn Files, path: &str) -> Known<Option<Rc<str>>> {
    match files.text(path)? {
        // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside every letter.
        Some(text) if text.contains('\0') => {
            Err(Unknown::Unreadable(path.to_owned(), "is not UTF-8".to_owned()))
        }
        text => Ok(text),
    }
}

pub fn json(path: &str, text: &str) -> Known<Value> {
    serde_json::from_str(text).map_err(|error| broken(path, error))
}

/// Null if there is no such file.
pub fn json_file(files: &dyn Files, path: &str) -> Known<Value> {
    text(files, path)?.map_or(Ok(Value::Null), |text| json(path, &text))
}

pub fn toml(path: &str, text: &str) -> Known<Value> {
    toml::from_str(text).map_err(|error| broken(path, error.message()))
}

/// JSON with lines of comment, and with trailing commas, which YAML allows.
pub fn loose_json(path: &str, text: &str) -> Known<Value> {
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    let code = text.lines().filter(is_code).collect::<Vec<_>>().join("\n");
    let strict = json(path, text).or_else(|_| yaml(path, &code));
    strict.map_err(|_| Unknown::Vague("the manifest is in a looser JSON than is read here"))
}

/// The first document, with every scalar as a string. An alias is null, so nothing can expand.
pub fn yaml(path: &str, text: &str) -> Known<Value> {
    const DEPTH_LIMIT: usize = 64;
    let mut parser = Parser::new_from_str(text);
    // Each open collection, with the key whose value comes next.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    while open.len() < DEPTH_LIMIT {
        let value = match parser.next_token().map_err(|why| broken(path, why))?.0 {
            Event::MappingStart(..) => {
                open.push((Value::Object(Default::default()), None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push((Value::Array(Vec::new()), None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().0,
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
    Err(broken(path, "nested too deeply"))
}

pub fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// `"1.2"` or `{ version = "1.2" }`.
pub fn version_of(value: &Value) -> Option<&str> {
    value.as_str().or(value["version"].as_str())
}

/// The strings on a line of a script.
pub fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}
