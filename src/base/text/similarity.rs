//! Which texts say much the same.

use std::collections::BTreeSet;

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
                let singular =
                    if is_initials { whole.strip_suffix('s').unwrap_or(&whole) } else { &whole };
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
        // Skip a term that hundreds of texts share: it tells little, and would make this quadratic.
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
    fn near_duplicates_are_found_in_any_script() {
        let texts =
            ["Retries repeat jobs", "任务必须是幂等的", "a retry repeats the job", "任务必须幂等"];
        let pairs: Vec<_> = similar_pairs(&texts, 0.5).iter().map(|p| (p.0, p.1)).collect();
        assert_eq!(pairs, [(0, 2), (1, 3)]);
    }
}
