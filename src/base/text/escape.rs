//! Makes repository text harmless in a terminal, a prompt, Markdown or JSON.

use super::one_line;

/// Whether a character could move a terminal's cursor, reorder text or hide in a prompt.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// With a space for each such character.
pub fn printable(text: &str) -> String {
    text.replace(is_hidden, " ")
}

/// Printable, with every line kept and ended.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}

/// Text for one line of Markdown, where nothing in it may act as markup or as an import.
pub fn markdown_text(text: &str) -> String {
    let chars: Vec<char> = one_line(&printable(text)).chars().collect();
    let is_alphanumeric = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let escape = |(at, c): (usize, &char)| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '_' | '@' if is_alphanumeric(at.wrapping_sub(1)) && is_alphanumeric(at + 1) => {
            c.to_string()
        }
        '&' if chars.get(at + 1).is_none_or(|next| *next == ' ') => c.to_string(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '@' | '&' => format!("\\{c}"),
        _ => c.to_string(),
    };
    chars.iter().enumerate().map(escape).collect()
}

/// A Markdown code span that the text cannot close.
pub fn markdown_code(text: &str) -> String {
    format!("`{}`", one_line(&printable(text)).replace('`', "'"))
}

/// JSON with every other character written as `\u` escapes, as the tools that share our files write it.
pub fn ascii_json(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_ascii() {
            out.push(c);
        } else {
            out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    out
}
