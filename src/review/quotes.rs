//! Finds a quote in a file, whatever a formatter has done to either. Nothing here does I/O.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

/// Formatters add and drop these.
const SEPARATORS: [char; 2] = [',', ';'];

/// Bytes before a quote that are searched for the start of a comment.
const LINE_REACH: usize = 240;
const BLOCK_REACH: usize = 64 * 1024;
/// Places of one quote in one file that are compared.
const PLACE_LIMIT: usize = 64;

struct QuoteToken<'a> {
    text: &'a str,
    start: usize,
    /// A separator, a closing bracket or the end of the line comes next.
    is_closed: bool,
}

/// A text as words and marks, without spaces and separators, and with one kind of quotation mark.
pub struct Tokens<'a> {
    text: &'a str,
    all: Vec<QuoteToken<'a>>,
}

/// A quote's surroundings, which show whether it has been commented out or extended. It is only
/// compared with its earlier value, so a mark that is not really a comment does no harm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// How many comment marks apply to it.
    #[serde(skip_serializing_if = "is_default")]
    comments: u8,
    #[serde(skip_serializing_if = "is_default")]
    then: Continuation,
}

/// What follows a quote that ends in a value or a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Continuation {
    #[default]
    Nothing,
    /// As `* 1024` after `LIMIT = 10`.
    More,
    /// As `.25` after `FEE = 0`.
    Suffix,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Placement {
    /// Matches anywhere. For a quote whose placement was not recorded.
    pub const ANY: Self = Self { comments: u8::MAX, then: Continuation::Suffix };
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        let is_gap = |c: char| c.is_whitespace() || SEPARATORS.contains(&c);
        let (mut tokens, mut rest) = (Vec::new(), text.trim_start_matches(is_gap));
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
            let (token, after) = rest.split_at(word.max(first.len_utf8()));
            let next = after.trim_start_matches([' ', '\t']);
            tokens.push(QuoteToken {
                text: if matches!(first, '\'' | '`') { "\"" } else { token },
                start: text.len() - rest.len(),
                is_closed: next.is_empty()
                    || next.starts_with([',', ';', ')', ']', '}', '\r', '\n']),
            });
            rest = after.trim_start_matches(is_gap);
        }
        Self { text, all: tokens }
    }

    fn words(&self) -> impl Iterator<Item = &'a str> {
        let texts = self.all.iter().map(|token| token.text);
        texts.filter(|text| text.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    }

    /// Where a quote occurs. One that ends in a separator has to end there still.
    fn find(&self, quote: &str) -> Vec<&[QuoteToken<'a>]> {
        let wanted = Tokens::of(quote).all;
        if wanted.is_empty() {
            return Vec::new();
        }
        let must_close = quote.trim_end().ends_with(SEPARATORS);
        let is_it = |window: &&[QuoteToken]| {
            window.iter().zip(&wanted).all(|(a, b)| a.text == b.text)
                && (!must_close || window[window.len() - 1].is_closed)
        };
        self.all.windows(wanted.len()).filter(is_it).collect()
    }

    pub fn count(&self, quote: &str) -> usize {
        self.find(quote).len()
    }

    fn placements(&self, quote: &str) -> impl Iterator<Item = Placement> {
        self.find(quote).into_iter().take(PLACE_LIMIT).map(|place| Placement {
            comments: comment_marks(&self.text[..place[0].start]),
            then: self.continuation(&place[place.len() - 1]),
        })
    }

    /// The placement of the occurrence with the least around it.
    pub fn placement(&self, quote: &str) -> Option<Placement> {
        self.placements(quote).min()
    }

    /// Whether the quote is somewhere with no more around it than it had.
    pub fn has(&self, quote: &str, was: Placement) -> bool {
        self.placements(quote).any(|now| now.comments <= was.comments && now.then <= was.then)
    }

    fn continuation(&self, last: &QuoteToken) -> Continuation {
        let after = &self.text[last.start + last.text.len()..];
        let is_value = last.text == "\"" || last.text.starts_with(is_word_char);
        let is_remark = ["//", "/*", "#"].iter().any(|mark| after.trim_start().starts_with(mark));
        if !is_value || last.is_closed || is_remark || after.starts_with(['"', '\'', '`']) {
            Continuation::Nothing
        } else if after.strip_prefix(['.', '-']).is_some_and(|it| it.starts_with(is_word_char)) {
            Continuation::Suffix
        } else {
            Continuation::More
        }
    }
}

/// The comment marks on the last line of a text, and the block comments that it leaves open.
fn comment_marks(before: &str) -> u8 {
    let last =
        |bytes: usize| &before[before.ceil_char_boundary(before.len().saturating_sub(bytes))..];
    let line = last(LINE_REACH).rsplit('\n').next().unwrap_or("");
    let is_mark = |word: &&str| word.starts_with('#') || word.starts_with("//") || *word == "--";
    let on_line = line.split_whitespace().filter(is_mark).count();
    let is_open = |(open, close): &(&str, &str)| {
        let unclosed = last(BLOCK_REACH).rsplit(close).next().unwrap_or("");
        // In a glob such as `src/*`, the mark follows a name.
        unclosed.split(|c: char| c.is_whitespace() || c == '{').any(|word| word.starts_with(open))
    };
    let blocks = [("/*", "*/"), ("<!--", "-->")].into_iter().filter(is_open).count();
    let at_start = usize::from(line.trim_start().starts_with([';', '%']));
    let in_docstring = before.matches("\"\"\"").count() % 2;
    (on_line + blocks + at_start + in_docstring).try_into().unwrap_or(u8::MAX)
}

/// Whether a quote that occurs `times` times in its file is specific enough to be evidence.
pub fn is_distinctive(quote: &str, times: usize) -> bool {
    let tokens = Tokens::of(quote);
    let letters: usize = tokens.words().map(str::len).sum();
    match times {
        0 | 1 if letters >= 3 && tokens.all.len() >= 2 => true,
        0..=8 => letters >= 12 || letters >= 6 && tokens.words().count() >= 2,
        _ => letters >= 20,
    }
}

/// The line of a text that has most in common with a quote, and its number.
pub fn nearest_line<'t>(text: &'t str, quote: &str) -> Option<(usize, &'t str)> {
    let wanted: HashSet<&str> = Tokens::of(quote).words().collect();
    let shared = |line: &str| -> usize {
        let own: HashSet<&str> = Tokens::of(line).words().collect();
        own.intersection(&wanted).map(|word| word.len()).sum()
    };
    let lines = text.lines().enumerate().filter(|(_, line)| line.len() < 1000);
    let (letters, number, line) = lines
        .map(|(index, line)| (shared(line), index + 1, line.trim()))
        .max_by_key(|(letters, _, line)| (*letters, std::cmp::Reverse(line.len())))?;
    let all: usize = wanted.iter().map(|word| word.len()).sum();
    (letters > 0 && 5 * letters >= 2 * all).then_some((number, line))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_in(text: &str, quote: &str) -> bool {
        Tokens::of(text).count(quote) > 0
    }

    #[test]
    fn a_quote_survives_a_formatter() {
        assert!(is_in("run(\r\n  'a',\r\n  limit*2,\r\n)\r\n", "run(\"a\", limit * 2);"));
    }

    #[test]
    fn a_quote_does_not_survive_a_changed_value() {
        for changed in ["LIMIT = 100;", "LIMIT = 10 * 8;", "OLD_LIMIT = 10;", "LIMIT == 10;"] {
            assert!(!is_in(changed, "LIMIT = 10;"), "{changed}");
        }
        assert!(is_in("const LIMIT = 10\nnext()", "LIMIT = 10;"));
    }

    fn survives(quote: &str, was: &str, now: &str) -> bool {
        Tokens::of(now).has(quote, Tokens::of(was).placement(quote).unwrap())
    }

    #[test]
    fn a_quote_does_not_survive_a_value_that_grew() {
        for now in ["FEE = 0.25;", "FEE = 0 + extra;", "FEE = 0-beta"] {
            assert!(!survives("FEE = 0", "FEE = 0;", now), "{now}");
        }
        assert!(!survives("FEE = 0", "FEE = 0 if new else 1", "FEE = 0.5 if new else 1"));
        assert!(!survives("node:20", "'node:20'", "'node:20-alpine'"));
        assert!(survives("FEE = 0", "FEE = 0;", "FEE = 0 // for now"));
        assert!(survives("node:20", "FROM node:20.1", "FROM node:20.2"));
    }

    #[test]
    fn a_quote_does_not_survive_being_commented_out() {
        for now in [
            "// FEE = 0",
            "  #FEE = 0",
            "-- FEE = 0",
            "; FEE = 0",
            "FEE = 1 // was FEE = 0",
            "/*\nold\nFEE = 0\n*/",
            "\"\"\"\nFEE = 0\n\"\"\"",
            "<!-- FEE = 0\n-->",
        ] {
            assert!(!survives("FEE = 0", "FEE = 0", now), "{now}");
        }
        assert!(!survives("FEE 0", "#define FEE 0", "// #define FEE 0"));
        for now in ["/* a */\nFEE = 0", "glob('src/*')\nFEE = 0", "// FEE = 0\nFEE = 0"] {
            assert!(survives("FEE = 0", "FEE = 0", now), "{now}");
        }
        assert!(survives("runs nightly", "# runs nightly", "job: # runs nightly"));
    }

    #[test]
    fn a_word_or_a_bracket_identifies_nothing() {
        assert!(["return;", "a = 1", "  }) "].iter().all(|it| !is_distinctive(it, 1)));
        assert!(is_distinctive("64 * 1024", 2) && is_distinctive("calculateRoute", 2));
        assert!(is_distinctive("dev = [", 1) && !is_distinctive("dev = [", 2));
        assert!(!is_distinctive("calculateRoute", 9));
    }

    #[test]
    fn the_nearest_line_is_what_stands_there_now() {
        assert_eq!(
            nearest_line("const A = 2;\n const LIMIT = 64;", "const LIMIT = 10;"),
            Some((2, "const LIMIT = 64;"))
        );
        assert_eq!(nearest_line("other", "const LIMIT = 10;"), None);
    }
}
