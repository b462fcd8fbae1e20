//! The last step before any output: nothing but our own colours may act on a terminal.
//!
//! Renderers never write an escape character. They write a mark that is random for each process,
//! so no repository can hold it, and [`finish`] turns it back once everything else is disarmed.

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

/// Vouches for the styles that a library added to text which was already printable.
pub fn keep_styles(rendered: &str) -> String {
    rendered.replace(ESCAPE, &MARK)
}

/// Spells out every control character but tabs and line endings, as JSON does, so JSON keeps its
/// meaning. For a terminal, also those that hide or reorder text; a patch in a pipe needs them.
pub fn finish(text: &str, is_terminal: bool) -> String {
    let pieces: Vec<String> =
        text.split(MARK.as_str()).map(|piece| spell_out(piece, is_terminal)).collect();
    pieces.join(ESCAPE)
}

/// For `#[serde(with)]`. Another process has another mark, so text is stored as the pieces between marks.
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

fn spell_out(text: &str, is_terminal: bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_layout = c == '\n' || c == '\t' || text[at..].starts_with("\r\n");
        let acts = if is_terminal { is_hidden(c) } else { c.is_control() };
        if acts && !is_layout {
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
