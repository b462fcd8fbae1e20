//! Where a name stands in a file: in code or only in a comment, and inside which blocks.

use crate::base::paths;
use crate::base::text::{Span, find_word};

const HASH_COMMENTS: &[&str] = &["py", "rb", "sh", "bash", "ex", "exs", "php"];
/// Comments that a tool reads, and that can bring a name into being.
const DIRECTIVES: &[&str] = &["go:", "@method", "@property", "@typedef", "@callback", "@!"];
const TEST_OPENERS: &[&str] = &["it", "test", "describe", "context", "t.Run", "@DisplayName"];
/// Bytes of a line that are read on each side of a name.
const REACH: usize = 240;
/// Lines that are searched for the one that opens a block.
const BLOCK_LIMIT: usize = 3000;

/// The text of its line before and after `span`.
pub(super) fn around<'a>(text: &'a str, span: &Span) -> (&'a str, &'a str) {
    let before = &text[text.floor_char_boundary(span.start.saturating_sub(REACH))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
    (before.rsplit('\n').next().unwrap_or_default(), after.lines().next().unwrap_or_default())
}

/// Whether a place in a source file is in a comment or a test's title. In doubt, it is code.
pub(super) fn is_comment(path: &str, text: &str, span: &Span) -> bool {
    let (head, extension) = (around(text, span).0.trim_start(), paths::extension(path));
    if DIRECTIVES.iter().any(|directive| head.contains(directive)) {
        return false;
    }
    let opens = |mark: &str| {
        let trails = |(code, _): (&str, &str)| !code.contains(['"', '\'', '`']);
        head.starts_with(mark) || head.split_once(&format!(" {mark} ")).is_some_and(trails)
    };
    let is_commented = if HASH_COMMENTS.contains(&extension) && extension != "php" {
        opens("#") && !head.starts_with("#{")
    } else {
        opens("//") || (head.starts_with("/*") || head.starts_with("* ")) && !head.contains("*/")
    };
    is_commented || is_test_title(head) || extension == "py" && is_docstring(&text[..span.start])
}

fn is_test_title(head: &str) -> bool {
    let Some(at) = head.find(['"', '\'']) else { return false };
    let (opener, title) = (head[..at].trim_end_matches(['(', ' ']), &head[at + 1..]);
    TEST_OPENERS.contains(&opener) && !title.contains(&head[at..=at])
}

fn is_docstring(before: &str) -> bool {
    const QUOTES: &str = "\"\"\"";
    let Some((above, _)) = before.rsplit_once(QUOTES) else { return false };
    let is_first = above.trim().is_empty()
        || above.trim_end().ends_with(':') && above.trim_end_matches(' ').ends_with('\n');
    is_first && above.matches(QUOTES).count() % 2 == 0
}

/// Each place where the code of a file, rather than a comment in it, has a name.
pub fn uses<'a>(path: &'a str, text: &'a str, name: &'a str) -> impl Iterator<Item = Span> + 'a {
    let spans = find_word(text, name).map(move |at| at..at + name.len());
    spans.filter(move |span| !is_comment(path, text, span))
}

/// The lines that open the blocks around an offset, innermost first, by their indentation.
pub fn blocks_around(text: &str, offset: usize) -> impl Iterator<Item = &str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let mut depth = indent(text[start..].lines().find(|it| !it.trim().is_empty()).unwrap_or(""));
    let limit = if depth == 0 { 0 } else { BLOCK_LIMIT };
    text[..start].lines().rev().take(limit).filter(move |line| {
        let is_filler = line.trim().is_empty()
            || line.trim_start().starts_with(['{', ')', '#', '/', '*'])
            || line.trim() == "where";
        let opens = !is_filler && indent(line) < depth;
        if opens {
            depth = indent(line);
        }
        opens
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn remarks_are_told_from_code() {
        let is_used = |(path, text)| super::uses(path, text, "aB").next().is_some();
        let remarks = [
            ("a.ts", "// aB"),
            ("a.ts", "x(); // aB"),
            ("a.ts", "/**\n * aB\n */"),
            ("a.ts", "it('calls aB', () => {"),
            ("a.py", "x = 1  # aB"),
            ("a.py", "def f():\n    \"\"\"Calls\n    aB.\"\"\""),
        ];
        assert_eq!(remarks.map(is_used), [false; 6]);
        let code = [
            ("a.ts", "get('a // b', aB)"),
            ("a.ts", "/* x */ aB()"),
            ("a.ts", "it('works', aB)"),
            ("a.c", "#define aB"),
            ("a.py", "x = y // aB"),
            ("a.py", "sql = \"\"\"\naB\"\"\""),
            ("a.php", " * @method aB()"),
        ];
        assert_eq!(code.map(is_used), [true; 7]);
    }
}
