//! Reading manifests in the general formats. What does not parse is unknown, never empty.

use std::fmt::Display;
use std::rc::Rc;

use serde_json::Value;

use crate::markdown::yaml;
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

/// JSON with comments and trailing commas.
pub fn jsonc(path: &str, text: &str) -> Known<Value> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|why| broken(path, why))
}

pub fn yaml(path: &str, text: &str) -> Known<Value> {
    yaml::load(text).map_err(|why| broken(path, why))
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
