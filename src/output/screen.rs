//! Escapes control characters just before printing, and keeps only our own colours.
//!
//! Renderers never write an escape character. They write a mark that is random for each process,
//! so no repository can contain it. [`finish`] escapes the text and then turns each mark into ESC.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use anstyle::Style;

use crate::base::text::is_hidden;

const ESCAPE: &str = "\u{1b}";

static MARK: LazyLock<String> =
    LazyLock::new(|| format!("\0{:016x}", RandomState::new().hash_one(0)));

/// A style that survives [`finish`]. `{}` starts it and `{:#}` ends it.
#[derive(Clone, Copy)]
pub struct Paint(pub Style);

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let code = if f.alternate() { format!("{:#}", self.0) } else { self.0.to_string() };
        f.write_str(&keep_styles(&code))
    }
}

/// Keeps the styles that a library has added. The text that it styled must already be printable.
pub fn keep_styles(rendered: &str) -> String {
    rendered.replace(ESCAPE, &MARK)
}

/// Writes control characters other than tabs and line endings as `\u` escapes, so JSON stays valid.
/// Invisible and bidi characters are escaped only for a terminal: a piped patch needs them.
pub fn finish(text: &str, is_terminal: bool) -> String {
    let pieces: Vec<String> =
        text.split(MARK.as_str()).map(|piece| escape_controls(piece, is_terminal)).collect();
    pieces.join(ESCAPE)
}

/// For `#[serde(with)]`. Each process has its own mark, so only the pieces between marks are stored.
pub mod stored {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::MARK;

    pub fn serialize<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Vec::from_iter(text.split(MARK.as_str())))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<String, D::Error> {
        Ok(Vec::<String>::deserialize(deserializer)?.join(&MARK))
    }
}

fn escape_controls(text: &str, is_terminal: bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_layout = c == '\n' || c == '\t' || text[at..].starts_with("\r\n");
        let is_unsafe = if is_terminal { is_hidden(c) } else { c.is_control() };
        if is_unsafe && !is_layout {
            out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            out.push(c);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_styles_survive() {
        let bold = Paint(Style::new().bold());
        let text = format!("{bold}a\u{1b}[1m\u{9b}\rb{bold:#}\t\r\n");
        assert_eq!(finish(&text, true), "\u{1b}[1ma\\u001b[1m\\u009b\\u000db\u{1b}[0m\t\r\n");
    }

    #[test]
    fn invisible_characters_are_spelled_out_for_a_terminal_only() {
        let text = "\u{feff}a\u{202e}\u{e0041}";
        assert_eq!(finish(text, true), "\\ufeffa\\u202e\\udb40\\udc41");
        assert_eq!(finish(text, false), text);
    }
}
