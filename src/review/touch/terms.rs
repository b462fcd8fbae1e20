//! Text as terms that are the same however a name is spelled.
//!
//! A term is a word, or two words side by side. Names are cut into their words, so `SessionTree`,
//! `session_tree` and "session trees" all have the terms `session`, `tree` and `session tree`.

use crate::base::text::Span;

/// A hash of a term's words in lower case.
pub type Term = u32;

/// Two words are side by side if at most this many bytes stand between them.
const PAIR_GAP: usize = 5;

/// One place where a text has a term.
pub struct Occurrence {
    pub term: Term,
    pub span: Span,
    /// How many words come before it.
    pub position: usize,
    pub is_pair: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    Lower,
    Digit,
    /// Of a script that is written without spaces, where any two characters count as a word.
    Unspaced,
    Other,
}

fn class(c: char) -> Class {
    match c {
        '0'..='9' => Class::Digit,
        _ if !c.is_alphabetic() => Class::Other,
        '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{d7af}' => Class::Unspaced,
        _ if c.is_uppercase() => Class::Upper,
        _ => Class::Lower,
    }
}

pub fn is_unspaced(c: char) -> bool {
    class(c) == Class::Unspaced
}

/// The length of the word that `text` starts with.
fn word_length(text: &str, first: char) -> usize {
    let run = |from: usize, classes: &[Class]| {
        text[from..].find(|c| !classes.contains(&class(c))).map_or(text.len(), |at| from + at)
    };
    let starts_with = |at: usize, wanted| text[at..].starts_with(|c| class(c) == wanted);
    match class(first) {
        Class::Digit => {
            let mut end = run(0, &[Class::Digit]);
            while text[end..].starts_with('.') && starts_with(end + 1, Class::Digit) {
                end = run(end + 1, &[Class::Digit]);
            }
            end
        }
        Class::Upper => {
            let capitals = run(0, &[Class::Upper]);
            if !starts_with(capitals, Class::Lower) {
                run(0, &[Class::Upper, Class::Digit])
            } else if capitals == first.len_utf8()
                || &text[capitals..run(capitals, &[Class::Lower])] == "s"
            {
                run(capitals, &[Class::Lower, Class::Digit])
            } else {
                // The last capital of `HTTPServer` starts the next word.
                text.floor_char_boundary(capitals - 1)
            }
        }
        Class::Lower => run(0, &[Class::Lower, Class::Digit]),
        Class::Unspaced | Class::Other => first.len_utf8(),
    }
}

fn words(text: &str) -> impl Iterator<Item = (Span, Class)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (offset, mut first) =
            text[end..].char_indices().find(|(_, c)| class(*c) != Class::Other)?;
        let mut start = end + offset;
        // `v12` is the number 12.
        if matches!(first, 'v' | 'V') && text[start + 1..].starts_with(|c| class(c) == Class::Digit)
        {
            (start, first) = (start + 1, '0');
        }
        end = start + word_length(&text[start..], first);
        Some((start..end, class(first)))
    })
}

/// FNV-1a, of the word in lower case and without a plural's `s`.
pub fn of_word(word: &str) -> Term {
    let singular = word.strip_suffix(['s', 'S']);
    let word = singular.filter(|it| it.len() > 2 && !it.ends_with(['s', 'S'])).unwrap_or(word);
    let step = |hash: Term, c: char| (hash ^ Term::from(c)).wrapping_mul(0x0100_0193);
    if word.is_ascii() {
        word.bytes().map(|byte| byte.to_ascii_lowercase().into()).fold(0x811c_9dc5, step)
    } else {
        word.chars().flat_map(char::to_lowercase).fold(0x811c_9dc5, step)
    }
}

/// Calls `visit` for each term of a text, in order.
pub fn each(text: &str, mut visit: impl FnMut(Occurrence)) {
    let mut previous: Option<(Term, Span, Class)> = None;
    for (position, (span, class)) in words(text).enumerate() {
        let neighbour =
            previous.take().filter(|(_, before, _)| span.start - before.end <= PAIR_GAP);
        let word = &text[span.clone()];
        let mut visit_word = |term: Term| {
            if class == Class::Digit || class != Class::Unspaced && word.len() > 1 {
                visit(Occurrence { term, span: span.clone(), position, is_pair: false });
            }
            if let Some((first, before, its_class)) = &neighbour {
                let term = first.wrapping_mul(0x9e37_79b1).rotate_left(13) ^ term;
                let span = before.start..span.end;
                let is_pair = (*its_class, class) != (Class::Unspaced, Class::Unspaced);
                visit(Occurrence { term, span, position: position - 1, is_pair });
            }
        };
        let term = of_word(word);
        visit_word(term);
        // A manifest's `5.9.2` is the "5.9" and the "5" of prose.
        if class == Class::Digit {
            word.match_indices('.').take(2).for_each(|(dot, _)| visit_word(of_word(&word[..dot])));
        }
        previous = Some((term, span, class));
    }
}

pub fn of(text: &str) -> Vec<Term> {
    let mut found = Vec::new();
    each(text, |it| found.push(it.term));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<&str> {
        words(text).map(|(span, _)| &text[span]).collect()
    }

    #[test]
    fn names_are_cut_into_words() {
        assert_eq!(cut("getHTTPServer2(is_on)"), ["get", "HTTP", "Server2", "is", "on"]);
        assert_eq!(cut("E2E e2e 10KB v1.20.3. URLs"), ["E2E", "e2e", "10", "KB", "1.20.3", "URLs"]);
        assert_eq!(cut("ÉtatCivil — 快照"), ["État", "Civil", "快", "照"]);
    }

    #[test]
    fn spelling_does_not_matter() {
        for other in ["session_tree", "Session trees", "SESSION-TREE"] {
            assert_eq!(of(other), of("sessionTree"), "{other}");
        }
        assert_ne!(of("tree session").pop(), of("session tree").pop());
    }

    #[test]
    fn a_version_has_the_terms_of_its_shorter_forms() {
        let manifest = of(r#""typescript": "^5.9.2""#);
        assert!(of("typescript v5").iter().all(|term| manifest.contains(term)));
        assert!(!manifest.contains(&of_word("9")));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn every_letter_and_digit_but_a_versions_v_is_in_one_word(text in "[aAsÉé1.語 _-]{0,24}") {
            let kept = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
            assert_eq!(kept(&cut(&text).concat()), kept(&text));
        }
    }
}
