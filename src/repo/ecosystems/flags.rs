//! Separates a command's flags and their values from its operands.

use crate::markdown::claims::shell::unquote;

/// A program's flags, each list separated by spaces.
pub struct Flags {
    /// They take no value, or only one that is attached.
    pub switches: &'static str,
    pub valued: &'static str,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    Operand(&'a str),
    Switch(&'a str),
    Valued(&'a str, &'a str),
    /// Nobody can tell whether the next word is its value, or what it does to the command.
    Unknown(&'a str),
}

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

impl Flags {
    /// The arguments up to `--`.
    pub fn scan<'a>(&self, words: &[&'a str]) -> Vec<Argument<'a>> {
        let mut words = words.iter().copied().take_while(|word| *word != "--");
        let mut arguments = Vec::new();
        while let Some(word) = words.next() {
            let (flag, attached) = match word.split_once('=') {
                Some((flag, value)) => (flag, Some(unquote(value))),
                None => (word, None),
            };
            arguments.push(if !word.starts_with('-') || word == "-" {
                Argument::Operand(word)
            } else if is_listed(self.switches, flag) {
                Argument::Switch(flag)
            } else if is_listed(self.valued, flag) {
                match attached.or_else(|| words.next()) {
                    Some(value) => Argument::Valued(flag, value),
                    None => Argument::Unknown(flag),
                }
            } else {
                self.short(word).unwrap_or(Argument::Unknown(flag))
            });
        }
        arguments
    }

    /// `-Cweb`, `-j4` or `-sk`.
    fn short<'a>(&self, word: &'a str) -> Option<Argument<'a>> {
        let (flag, rest) = word.split_at_checked(2)?;
        if is_listed(self.valued, flag) {
            return Some(Argument::Valued(flag, unquote(rest)));
        }
        let is_count = rest.starts_with(|c: char| c.is_ascii_digit() || c == '$' || c == '"');
        let is_cluster = rest.chars().all(|letter| is_listed(self.switches, &format!("-{letter}")));
        (is_listed(self.switches, flag) && (is_count || is_cluster))
            .then_some(Argument::Switch(flag))
    }
}

#[cfg(test)]
mod tests {
    use super::Argument::*;
    use super::*;

    #[test]
    fn every_way_to_write_a_flag_is_read() {
        let flags = Flags { switches: "-s -k -j", valued: "-C --dir" };
        let words = ["-sk", "-j4", "-Ca", "--dir='b'", "-C", "c", "x=1", "-sz", "--", "d"];
        let values = [Valued("-C", "a"), Valued("--dir", "b"), Valued("-C", "c")];
        let scanned = flags.scan(&words);
        assert_eq!(scanned[..2], [Switch("-s"), Switch("-j")]);
        assert_eq!(scanned[2..5], values);
        assert_eq!(scanned[5..], [Operand("x=1"), Unknown("-sz")]);
    }
}
