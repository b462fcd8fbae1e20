//! The pieces of a message: counts, sizes, quotations and lists.

use super::{one_line, printable};

/// `1 entry`, `2 entries`.
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{n} {stem}ries"),
        _ => format!("{n} {noun}s"),
    }
}

/// A size in KB. A size above zero is never shown as 0.0.
pub fn kilobytes(bytes: usize) -> String {
    let least = if bytes == 0 { 0.0 } else { 0.1 };
    format!("{:.1} KB", (bytes as f64 / 1024.0).max(least))
}

/// One printable line of at most `limit` characters.
pub fn clip(text: &str, limit: usize) -> String {
    let line = one_line(&printable(text));
    if line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// Repository text for a message: in backticks that it cannot close, and cut short.
pub fn quote(text: &str) -> String {
    format!("`{}`", clip(text, 120).replace('`', "'"))
}

/// The first `limit` items, quoted, with a count of the rest.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, limit: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(limit).map(|item| quote(item.as_ref())).collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_leave_its_quotes() {
        assert_eq!(quote("a`\n\u{1b}[2J\u{202e}b"), "`a' [2J b`");
    }
}
