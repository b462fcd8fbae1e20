//! Finds many names in a text at once.

use foldhash::HashMap;
use memchr::memmem;

use crate::base::text::{Span, is_word_char};

/// Up to this many names, one vectorised search for each beats a pass over the words.
const FEW_NAMES: usize = 24;

/// Reads the text word by word, and compares a name only where its rarest word occurs.
pub struct Finder {
    names: Vec<memmem::Finder<'static>>,
    /// For each such word, the names' indices with its offset in them.
    by_word: HashMap<Box<[u8]>, Vec<(usize, usize)>>,
    /// Rules out nearly every other word before it is hashed.
    sketches: Vec<bool>,
    /// The names that have no word in them.
    wordless: Vec<usize>,
}

fn is_word(byte: u8) -> bool {
    static IS_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 128 {
            table[byte] = is_word_char(byte as u8 as char);
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
}

fn words(text: &[u8]) -> impl Iterator<Item = Span> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].iter().position(|byte| is_word(*byte))?;
        at = text[start..]
            .iter()
            .position(|byte| !is_word(*byte))
            .map_or(text.len(), |length| start + length);
        Some(start..at)
    })
}

fn sketch(word: &[u8]) -> usize {
    let byte = |at: usize| usize::from(word[at]);
    let (first, middle, last) = (byte(0), byte(word.len() / 2), byte(word.len() - 1));
    usize::from((((word.len() * 31 + first) * 31 + middle) * 31 + last) as u16)
}

impl Finder {
    pub fn new(names: &[impl AsRef<[u8]>]) -> Self {
        let names: Vec<&[u8]> = names.iter().map(AsRef::as_ref).collect();
        let (mut by_word, mut wordless) = (HashMap::<Box<[u8]>, Vec<_>>::default(), Vec::new());
        let mut counts = HashMap::<&[u8], usize>::default();
        for name in &names {
            words(name).for_each(|word| *counts.entry(&name[word]).or_default() += 1);
        }
        for (index, name) in names.iter().enumerate() {
            // Avoid a word that many names share, since each occurrence would compare them all.
            let key = words(name)
                .min_by_key(|word| (counts[&name[word.clone()]], usize::MAX - word.len()));
            match key {
                Some(word) => {
                    by_word.entry(name[word.clone()].into()).or_default().push((index, word.start));
                }
                None => wordless.push(index),
            }
        }
        let mut sketches = vec![false; if names.len() > FEW_NAMES { 1 << 16 } else { 0 }];
        for word in by_word.keys().filter(|_| names.len() > FEW_NAMES) {
            sketches[sketch(word)] = true;
        }
        let names = names.iter().map(|name| memmem::Finder::new(name).into_owned()).collect();
        Self { names, by_word, sketches, wordless }
    }

    /// Each name's index and place, where it is not part of a longer word.
    pub fn find(&self, text: &[u8]) -> Vec<(usize, Span)> {
        self.find_among(text, self.names.len(), &|_| true)
    }

    /// The same for the wanted names, of which there are about `count`.
    pub fn find_among(
        &self,
        text: &[u8],
        count: usize,
        is_wanted: &dyn Fn(usize) -> bool,
    ) -> Vec<(usize, Span)> {
        let mut starts = Vec::new();
        let one_by_one = if count <= FEW_NAMES {
            (0..self.names.len()).collect()
        } else {
            self.wordless.clone()
        };
        for index in one_by_one.into_iter().filter(|index| is_wanted(*index)) {
            let mut from = 0;
            while let Some(at) = text.get(from..).and_then(|rest| self.names[index].find(rest)) {
                starts.push((index, from + at));
                from += at + 1;
            }
        }
        if count > FEW_NAMES {
            for word in words(text).filter(|word| self.sketches[sketch(&text[word.clone()])]) {
                for (index, offset) in self.by_word.get(&text[word.clone()]).into_iter().flatten() {
                    if let Some(start) = word.start.checked_sub(*offset)
                        && text[start..].starts_with(self.names[*index].needle())
                        && is_wanted(*index)
                    {
                        starts.push((*index, start));
                    }
                }
            }
        }
        let joins =
            |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|byte| is_word(*byte));
        let spans = starts
            .into_iter()
            .map(|(index, start)| (index, start..start + self.names[index].needle().len()));
        spans
            .filter(|(_, span)| !joins(span.start.checked_sub(1)) && !joins(Some(span.end)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_names_and_many_are_found_alike() {
        let names = ["sum", "Cart.sum", "--dry-run", "a.a", "->", "名前"].map(str::to_owned);
        let text = "summary Cart.sum MyCart.sum x--dry-run --dry-run a.a.a -> 名前 _sum";
        let found = |names: &[String]| {
            let mut found: Vec<_> = Finder::new(names)
                .find(text.as_bytes())
                .into_iter()
                .map(|(index, span)| (index, span.start))
                .collect();
            found.sort_unstable();
            found
        };
        let expected = [(0, 13), (0, 24), (1, 8), (2, 39), (3, 49), (3, 51), (4, 55), (5, 58)];
        assert_eq!(found(&names), expected);
        let many: Vec<String> =
            names.into_iter().chain((0..FEW_NAMES).map(|n| format!("other{n}"))).collect();
        assert_eq!(found(&many), expected);
    }
}
