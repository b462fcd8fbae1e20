//! Finds a quote in a file, whatever a formatter has done to either. Nothing here does I/O.

use std::collections::HashSet;

/// Formatters add and drop these.
const SEPARATORS: [char; 2] = [',', ';'];

#[derive(Clone, Copy, Debug)]
struct Token<'a> {
    text: &'a str,
    /// A separator, a closing bracket or the end of the line comes next.
    is_closed: bool,
}

/// A text as words and marks, without spaces and separators, and with one kind of quotation mark.
pub struct Tokens<'a>(Vec<Token<'a>>);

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
            tokens.push(Token {
                text: if matches!(first, '\'' | '`') { "\"" } else { token },
                is_closed: next.is_empty()
                    || next.starts_with([',', ';', ')', ']', '}', '\r', '\n']),
            });
            rest = after.trim_start_matches(is_gap);
        }
        Self(tokens)
    }

    fn words(&self) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .map(|token| token.text)
            .filter(|text| text.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    }

    /// How often a quote occurs. One that ends in a separator has to end there still.
    pub fn count(&self, quote: &str) -> usize {
        let wanted = Tokens::of(quote).0;
        let must_close = quote.trim_end().ends_with(SEPARATORS);
        let is_it = |window: &&[Token]| {
            window.iter().zip(&wanted).all(|(a, b)| a.text == b.text)
                && (!must_close || window[window.len() - 1].is_closed)
        };
        if wanted.is_empty() { 0 } else { self.0.windows(wanted.len()).filter(is_it).count() }
    }
}

/// Whether a quote that occurs so many times in its file says enough to be about one thing.
pub fn is_distinctive(quote: &str, times: usize) -> bool {
    let tokens = Tokens::of(quote);
    let letters: usize = tokens.words().map(str::len).sum();
    match times {
        0 | 1 if letters >= 3 && tokens.0.len() >= 2 => true,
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
