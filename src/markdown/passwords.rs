//! Finds likely passwords after a label. Passwords have no fixed format, so these are only guesses.

use crate::base::text::{Span, span_of};

const LABELS: &[&str] = &["password", "passwd", "passphrase"];
/// What may close a label or open a value in Markdown, JSON or YAML.
const DELIMITERS: &[char] = &['*', '"', '\'', '`', ' '];
const MIN_LENGTH: usize = 6;
const MAX_LENGTH: usize = 64;
/// A value that contains one of these is a placeholder or a well-known default.
const DUMMIES: &[&str] = &[
    "pass", "p@ss", "p4ss", "pwd", "secret", "change", "example", "sample", "dummy", "fake",
    "test", "demo", "your", "admin", "xxx", "123", "redacted", "postgres", "bcrypt", "argon2",
    "base64", "sha256", "sha512", "pbkdf2",
];

/// The values, in order.
pub fn find(text: &str) -> Vec<Span> {
    let lower = text.to_ascii_lowercase();
    let mut found: Vec<Span> = Vec::new();
    for (at, _) in lower.match_indices("pass") {
        if let Some(label) = LABELS.iter().find(|label| lower[at..].starts_with(**label))
            && let Some(value) = value_in(&text[at + label.len()..])
            && is_a_password(value)
        {
            found.push(span_of(text, value));
        }
    }
    found
}

/// The word after the `:` or `=` that follows a label.
fn value_in(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches(DELIMITERS).strip_prefix([':', '='])?;
    let rest = rest.trim_start_matches(DELIMITERS);
    let rest = &rest[..rest.floor_char_boundary(MAX_LENGTH + 1)];
    let word = rest.split(|c: char| !c.is_ascii_graphic() || "\"'`;|".contains(c)).next()?;
    (word.len() <= MAX_LENGTH).then(|| word.trim_end_matches(['.', ',', ')', '*']))
}

fn is_a_password(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_code = value.contains(['<', '>', '{', '}', '[', ']', '(', '/', '\\', '.', ':', '='])
        || value.starts_with(['$', '%', '@', '!', '&', '-']);
    let is_a_variable = value.contains('_') && !value.contains(|c: char| c.is_ascii_lowercase());
    // Without a digit or a symbol it is an ordinary word, or the name of a type.
    let is_mixed = value.contains(|c: char| c.is_ascii_alphabetic())
        && (value.contains(|c: char| c.is_ascii_digit())
            || value.trim_end_matches('!').contains(['!', '@', '#', '$', '%', '^']));
    let is_a_rule = lower.contains("char") || lower.starts_with("min");
    value.len() >= MIN_LENGTH
        && is_mixed
        && !is_code
        && !is_a_variable
        && !is_a_rule
        && !DUMMIES.iter().any(|dummy| lower.contains(dummy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_after_its_label_is_found() {
        for text in [
            "password: hunter2!",
            "- **Password:** `hunter2!`.",
            "DB_PASSWORD=hunter2! make run",
            "{\"password\": \"hunter2!\"}",
        ] {
            let found: Vec<&str> = find(text).into_iter().map(|span| &text[span]).collect();
            assert_eq!(found, ["hunter2!"], "{text}");
        }
    }

    #[test]
    fn what_stands_for_a_password_is_not() {
        let values = "<password> $DB_PASS2 ${PW1} {{vault2}} DB_PW_2 changeme1 password123 ******** \
            required String! process.env.PW2 op://vault/db2 hash(pw2) 8-characters a1";
        for value in values.split_whitespace() {
            assert!(find(&format!("password: {value}")).is_empty(), "{value}");
        }
        assert!(find("password:\nhunter2!").is_empty());
    }
}
