//! Small operations on text that several modules share.

mod escape;
mod phrase;
mod similarity;
mod span;
mod words;

pub use escape::{ascii_json, is_hidden, markdown_code, markdown_text, printable, printable_lines};
pub use phrase::{clip, count, kilobytes, list, quote};
pub use similarity::{similar_pairs, terms};
pub use span::{Span, covers, span_of};
pub use words::{find_word, has_any_word, has_word, is_word_char, one_line, tokens};
