//! Small operations on text that several modules share.

use std::collections::BTreeSet;
use std::ops::Range;

/// Byte offsets into a source text.
pub type Span = Range<usize>;

/// `1 entry`, `2 entries`.
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{n} {stem}ries"),
        _ => format!("{n} {noun}s"),
    }
}

pub fn kilobytes(bytes: usize) -> String {
    format!("{:.1} KB", bytes as f64 / 1024.0)
}

/// Estimated tokens: four ASCII characters make one, and so does any other character.
pub fn tokens(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + text.chars().count() - ascii
}

/// Replaces what could move a terminal's cursor, reorder text or hide in a prompt.
pub fn printable(text: &str) -> String {
    let hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(c, '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    text.replace(hidden, " ")
}

/// Printable, with every line kept and ended.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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
        match c.is_ascii() {
            true => out.push(c),
            false => {
                out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")))
            }
        }
    }
    out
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

pub fn is_word_char(c: char) -> bool {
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

/// Where `part`, a slice of `whole`, lies in it.
pub fn span_of(whole: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

/// Whether one of `spans`, which are sorted and disjoint, holds the offset.
pub fn covers(spans: &[Span], offset: usize) -> bool {
    let after = spans.partition_point(|span| span.start <= offset);
    after > 0 && spans[after - 1].contains(&offset)
}

const FILLER: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "because", "but", "by", "can", "do", "does", "for",
    "from", "has", "have", "i", "if", "in", "into", "is", "it", "its", "me", "must", "my", "of",
    "on", "or", "our", "should", "so", "that", "the", "their", "then", "these", "this", "to",
    "use", "used", "was", "we", "when", "which", "why", "will", "with", "you", "your",
];

/// The terms that carry a text's meaning: stemmed words, and character pairs for
/// scripts that are written without spaces.
pub fn terms(text: &str) -> Vec<String> {
    let stemmer = rust_stemmers::Stemmer::create(rust_stemmers::Algorithm::English);
    let unspaced = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{d7af}');
    let mut terms = Vec::new();
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        let chars: Vec<char> = word.chars().collect();
        for run in chars.chunk_by(|a, b| unspaced(*a) == unspaced(*b)) {
            let whole = String::from_iter(run);
            if unspaced(run[0]) && run.len() > 1 {
                terms.extend(run.windows(2).map(String::from_iter));
            } else if !FILLER.contains(&whole.as_str()) {
                // The stemmer finds no plural in a word without a vowel, such as "PDFs".
                let is_initials =
                    whole.len() > 3 && !whole.contains(['a', 'e', 'i', 'o', 'u', 'y']);
                let singular = whole.strip_suffix('s').filter(|_| is_initials).unwrap_or(&whole);
                terms.push(stemmer.stem(singular).into_owned());
            }
        }
    }
    terms
}

/// Index pairs whose sets of terms have a Jaccard similarity of `floor` or more, closest first.
pub fn similar_pairs<T: AsRef<str>>(texts: &[T], floor: f64) -> Vec<(usize, usize, f64)> {
    let sets: Vec<BTreeSet<String>> =
        texts.iter().map(|text| terms(text.as_ref()).into_iter().collect()).collect();
    let mut holders: std::collections::HashMap<&str, Vec<usize>> = Default::default();
    let mut pairs = Vec::new();
    for (right, set) in sets.iter().enumerate() {
        // A term that hundreds of texts share picks out no pair, and would make this quadratic.
        let mut candidates = Vec::new();
        for term in set {
            let earlier = holders.entry(term).or_default();
            if earlier.len() < 64 {
                candidates.extend_from_slice(earlier);
                earlier.push(right);
            }
        }
        candidates.sort_unstable();
        for run in candidates.chunk_by(|a, b| a == b) {
            let other = &sets[run[0]];
            let common = set.iter().filter(|term| holders[term.as_str()].len() >= 64);
            if ((run.len() + common.count()) as f64) < floor * set.len() as f64 {
                continue;
            }
            let shared = set.intersection(other).count();
            let score = shared as f64 / (set.len() + other.len() - shared) as f64;
            if score >= floor {
                pairs.push((run[0], right, score));
            }
        }
    }
    pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_leave_its_quotes() {
        assert_eq!(quote("a`\n\u{1b}[2J\u{202e}b"), "`a' [2J b`");
    }

    #[test]
    fn words_match_whole() {
        assert!(has_word("run make, then", "make"));
        assert!(!has_word("infrastructure", "structure"));
    }

    #[test]
    fn near_duplicates_are_found_in_any_script() {
        let texts =
            ["Retries repeat jobs", "任务必须是幂等的", "a retry repeats the job", "任务必须幂等"];
        let pairs: Vec<_> = similar_pairs(&texts, 0.5).iter().map(|p| (p.0, p.1)).collect();
        assert_eq!(pairs, [(0, 2), (1, 3)]);
    }
}
