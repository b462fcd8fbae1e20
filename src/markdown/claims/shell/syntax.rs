//! A script as the simple commands in it, each a list of slices of the script.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

/// The parser's recovery from errors is not linear, so it is given no more than this at once.
const PARSE_LIMIT: usize = 8 * 1024;
/// The grammar keeps its open heredocs in a buffer of fixed size.
const HEREDOC_LIMIT: usize = 8;
const PLACEHOLDER_LIMIT: usize = 80;

#[derive(Debug, PartialEq, Eq)]
pub enum ShellStep<'a> {
    /// A program and its arguments. A word that is quoted as a whole comes without its quotes.
    Run(Vec<&'a str>),
    /// A subshell begins: a `cd` lasts until the matching `Leave`.
    Enter,
    Leave,
}

#[derive(Debug, Default)]
pub struct Script<'a> {
    pub steps: Vec<ShellStep<'a>>,
    /// It was read line by line, and some lines may be the inside of a string or a heredoc.
    pub may_hold_text: bool,
}

pub fn parse(source: &str) -> Script<'_> {
    let masked = mask(source);
    let mut reader = ScriptParser { source, masked: &masked, script: Script::default() };
    if masked.lines().all(is_plain) {
        reader.line_by_line();
    } else if let Some(tree) = tree_of(&masked).filter(|tree| !tree.root_node().has_error()) {
        reader.walk(&tree, 0);
    } else {
        // Documents mix commands with remarks, and one bad line must not swallow the rest.
        reader.line_by_line();
        reader.script.may_hold_text = masked.contains("<<")
            || masked.lines().any(|line| before_comment(line).matches('"').count() % 2 == 1);
    }
    reader.script
}

/// Where the script's last statement starts, if that is only commands joined by `&&`.
pub fn last_chain(source: &str) -> Option<usize> {
    const OTHER_FLOW: &[&str] =
        &["|", "|&", "||", "&", "!", ";", "$(", "`", "do", "if", "case", "{"];
    let masked = mask(source);
    if !masked.trim_end().contains('\n') && is_plain(&masked) {
        return Some(0);
    }
    let tree = tree_of(&masked).filter(|tree| !tree.root_node().has_error())?;
    let (root, mut cursor) = (tree.root_node(), tree.walk());
    let last = root.named_children(&mut cursor).filter(|node| node.kind() != "comment").last()?;
    let mut pending = vec![last];
    pending.extend(last.next_sibling().filter(|next| next.kind() == "&"));
    while let Some(node) = pending.pop() {
        if OTHER_FLOW.contains(&node.kind()) {
            return None;
        }
        pending.extend(node.children(&mut cursor));
    }
    Some(last.start_byte())
}

/// The script as a shell would be given it, in ASCII, with every offset unchanged.
fn mask(source: &str) -> String {
    let has_prompts = source.lines().any(|line| line.trim_start().starts_with("$ "));
    let mut masked = String::with_capacity(source.len());
    let (mut is_continued, mut is_in_string) = (false, false);
    for line in source.split_inclusive('\n') {
        let text = line.trim_end_matches(['\r', '\n']);
        let indent = text.len() - text.trim_start().len();
        let has_prompt = ["$ ", "> "].iter().any(|prompt| text[indent..].starts_with(prompt));
        let is_output =
            has_prompts && !is_continued && !is_in_string && !text[indent..].starts_with("$ ");
        let blank = match (is_output, has_prompt) {
            (true, _) => text.len(),
            (false, true) => indent + 2,
            (false, false) => 0,
        };
        let typed = &text[blank..];
        is_continued = typed.ends_with('\\');
        is_in_string ^= before_comment(typed).matches('"').count() % 2 == 1;
        // A backslash continues a line only if the line feed comes straight after it.
        let typed = if is_continued { &typed[..typed.len() - 1] } else { typed };
        masked.extend(std::iter::repeat_n(' ', blank));
        let command = before_remark(typed);
        mask_placeholders(command, &mut masked);
        masked.extend(std::iter::repeat_n(' ', typed.len() - command.len()));
        let ending = &line[text.len()..];
        masked.extend(std::iter::repeat_n(' ', ending.matches('\r').count()));
        if is_continued {
            masked.push('\\');
        }
        if ending.ends_with('\n') {
            masked.push('\n');
        }
    }
    masked
}

/// `<name>` becomes part of a word, where the shell would see two redirections.
fn mask_placeholders(line: &str, masked: &mut String) {
    let bytes = line.as_bytes();
    let mut hidden_until = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'<' && (at == 0 || bytes[at - 1] != b'<') {
            let inside = &bytes[at + 1..bytes.len().min(at + PLACEHOLDER_LIMIT)];
            if let Some(end) = inside.iter().position(|byte| b"<>".contains(byte))
                && end > 0
                && inside[end] == b'>'
                && !b" (&".contains(&inside[0])
                && inside[end - 1] != b' '
            {
                hidden_until = at + end + 2;
            }
        }
        let is_kept = at >= hidden_until && (byte.is_ascii_graphic() || b" \t".contains(&byte));
        masked.push(if is_kept { char::from(byte) } else { '_' });
    }
}

/// In `make test (needs Docker)` the brackets hold words for the reader.
fn before_remark(line: &str) -> &str {
    let Some((command, _)) = line.split_once(" (") else { return line };
    let opens_a_subshell = |word| ["if", "then", "else", "while", "do", "time"].contains(&word);
    let last = command.split_whitespace().next_back();
    if is_plain(command) && last.is_some_and(|word| !opens_a_subshell(word)) {
        command
    } else {
        line
    }
}

fn before_comment(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    marks.find(|&at| at == 0 || line[..at].ends_with([' ', '\t'])).map_or(line, |at| &line[..at])
}

/// Most commands are words and nothing else, and need no parser.
fn is_plain(line: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" \t\n-_./:=@,+*%~^".contains(&byte);
    before_comment(line).bytes().all(is_plain)
}

fn tree_of(masked: &str) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new({
            let mut parser = Parser::new();
            let bash = tree_sitter_bash::LANGUAGE.into();
            parser.set_language(&bash).expect("the grammar is built for this runtime");
            parser
        });
    }
    if masked.len() > PARSE_LIMIT || masked.matches("<<").count() > HEREDOC_LIMIT {
        return None;
    }
    PARSER.with_borrow_mut(|parser| parser.parse(format!("{masked}\n"), None))
}

struct ScriptParser<'a, 'b> {
    source: &'a str,
    masked: &'b str,
    script: Script<'a>,
}

impl<'a> ScriptParser<'a, '_> {
    fn line_by_line(&mut self) {
        let (mut start, mut end) = (0, 0);
        for part in self.masked.split_inclusive('\n') {
            end += part.len();
            if part.ends_with("\\\n") && end < self.masked.len() {
                continue;
            }
            let line = &self.masked[start..end];
            if !line.contains("\\\n") && is_plain(line) {
                let spans = before_comment(line)
                    .split_ascii_whitespace()
                    .map(|word| crate::base::text::span_of(self.masked, word));
                self.run(spans.filter_map(|span| self.source.get(span)).collect());
            } else if let Some(tree) = tree_of(line) {
                self.walk(&tree, start);
            }
            start = end;
        }
    }

    /// In the order written. It does not recurse, since a document may nest to any depth.
    fn walk(&mut self, tree: &Tree, offset: usize) {
        let is_subshell = |node: Node| {
            matches!(node.kind(), "subshell" | "command_substitution" | "function_definition")
        };
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if is_subshell(node) {
                self.script.steps.push(ShellStep::Enter);
            } else if node.kind() == "command" {
                self.command(node, offset);
            }
            if node.kind() != "heredoc_body" && cursor.goto_first_child() {
                continue;
            }
            loop {
                if is_subshell(cursor.node()) {
                    self.script.steps.push(ShellStep::Leave);
                }
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    fn command(&mut self, command: Node, offset: usize) {
        let (mut words, mut last_end) = (Vec::new(), offset + command.start_byte());
        for node in command.children(&mut command.walk()) {
            let span = offset + node.start_byte()..offset + node.end_byte();
            let (Some(gap), Some(word)) =
                (self.masked.get(last_end..span.start), self.source.get(span.clone()))
            else {
                break;
            };
            // The grammar sometimes runs a command on into the next line.
            if gap.matches('\n').count() > gap.matches("\\\n").count() {
                self.run(std::mem::take(&mut words));
            }
            last_end = span.end;
            match node.kind() {
                "ERROR" | "subshell" => break,
                "file_redirect" | "herestring_redirect" | "comment" => {}
                _ => words.push(unquote(word)),
            }
        }
        self.run(words);
    }

    fn run(&mut self, words: Vec<&'a str>) {
        if !words.is_empty() {
            self.script.steps.push(ShellStep::Run(words));
        }
    }
}

pub fn unquote(word: &str) -> &str {
    let inside = |quote: char| {
        word.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
    };
    inside('"').or_else(|| inside('\'')).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(source: &str) -> String {
        let show = |step: &ShellStep| match step {
            ShellStep::Run(words) => words.join("·"),
            ShellStep::Enter => "(".to_owned(),
            ShellStep::Leave => ")".to_owned(),
        };
        parse(source).steps.iter().map(show).collect::<Vec<_>>().join(" ; ")
    }

    #[test]
    fn a_script_is_split_as_the_shell_splits_it() {
        for (source, steps) in [
            ("make a # it's b\n\nmake c\n", "make·a ; make·c"),
            ("make a MSG=\"add users\" 'b c'", "make·a·MSG=\"add users\"·b c"),
            ("a && (cd b; c) || d | e &", "a ; ( ; cd·b ; c ; ) ; d ; e"),
            ("a \\\n  b\nc\n", "a·b ; c"),
            ("a \\\r\n  b\r\nc\r\n", "a·b ; c"),
            ("a b > c.log 2>&1", "a·b"),
            ("a $(cd b && c)", "a·$(cd b && c) ; ( ; cd·b ; c ; )"),
            ("for x in 1 2; do a $x; done", "a·$x"),
            ("a | b | c\nd e > f\ng\n", "a ; b ; c ; d·e ; g"),
            ("cat <<'EOF' > f\nmake a\nEOF\nmake b\n", "cat ; make·b"),
            ("git commit -m \"a\nmake b\n\"\nc", "git·commit·-m·a\nmake b\n ; c"),
            ("cat 文档/é.md && b", "cat·文档/é.md ; b"),
        ] {
            assert_eq!(shown(source), steps, "{source}");
        }
    }

    #[test]
    fn what_a_document_adds_is_not_shell() {
        for (source, steps) in [
            ("a <file name> src/<x>.rs && b", "a·<file name>·src/<x>.rs ; b"),
            ("a <in >out", "a"),
            ("a b (once)\n  (c)", "a·b ; ( ; c ; )"),
            ("$ make a\nmake b failed (it's gone)\n$ c \\\n> d\n", "make·a ; c·d"),
            ("> make a\n", "make·a"),
            ("a [options] b", "a·[options]·b"),
        ] {
            assert_eq!(shown(source), steps, "{source}");
        }
    }

    #[test]
    fn a_bad_line_spares_the_others() {
        let source = "make a (just once)\nthat's all )\nmake b\n";
        let steps = shown(source);
        assert!(steps.starts_with("make·a") && steps.ends_with("make·b"), "{steps}");
        assert!(!steps.contains("just·once") && !parse(source).may_hold_text, "{steps}");
        assert!(parse(")\ngit commit -m \"a\nmake b\n\"\n").may_hold_text);
    }

    #[test]
    fn long_and_odd_input_is_read_to_its_end() {
        for piece in ["(", "$(", "a <<b ", "\"", "{\u{10ffff}", "<a", "a|", "\\\n", "\0", "é\r"] {
            for times in [7, 1500, 50_000] {
                let source = format!("{}\n\nmake z", piece.repeat(times));
                let steps = parse(&source).steps;
                assert!(times < 50_000 || steps.last() == Some(&ShellStep::Run(vec!["make", "z"])));
            }
        }
        let delimiter = "A".repeat(1100);
        for length in 990..1030 {
            parse(&format!("cat <<{0}\nx\n{0}\n", &delimiter[..length]));
        }
    }
}
