//! Finding and counting words.

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub const fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Where `word` occurs in `text` other than inside a longer ASCII word.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let (opens, closes) = (word.starts_with(is_word_char), word.ends_with(is_word_char));
    text.match_indices(word).map(|(at, _)| at).filter(move |&at| {
        let joined_before = opens && text[..at].ends_with(is_word_char);
        let joined_after = closes && text[at + word.len()..].starts_with(is_word_char);
        !joined_before && !joined_after
    })
}

pub fn has_word(text: &str, word: &str) -> bool {
    // `contains` needs no setup, and rules out nearly every cue.
    text.contains(word) && find_word(text, word).next().is_some()
}

pub fn has_any_word(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| has_word(text, word))
}

/// Estimated tokens: four ASCII characters make one, and so does any other character.
pub fn tokens(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + text.chars().count() - ascii
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_match_whole() {
        assert!(has_word("run make, then", "make"));
        assert!(!has_word("infrastructure", "structure"));
    }
}
