//! Finds invisible characters that make a model read something other than what a person sees.

use crate::base::text::{Span, span_of};

/// The shortest suspicious run of invisible characters. An emoji has at most two in a row.
const MIN_RUN: usize = 3;
/// The same for joiners and marks next to a script that uses them, where typing often repeats them.
const MIN_RUN_OF_MARKS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    /// Unicode tag characters, which are an invisible copy of ASCII.
    Tags,
    /// Bidirectional controls that change the displayed order.
    Reordering,
    /// Zero-width characters or variation selectors, enough to encode something.
    Run,
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Joiners and marks that emoji and some scripts use legitimately.
fn is_mark(c: char) -> bool {
    matches!(c, '\u{200c}'..='\u{200f}' | '\u{34f}' | '\u{61c}' | '\u{fe0e}' | '\u{fe0f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_invisible(c: char) -> bool {
    is_tag(c)
        || is_mark(c)
        || matches!(c, '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{180e}' | '\u{feff}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn is_right_to_left(c: char) -> bool {
    c.is_alphabetic()
        && matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// Each suspicious run of invisible characters, in order.
pub fn find(text: &str) -> Vec<(Span, Technique)> {
    let mut found = Vec::new();
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    for line in body.lines().filter(|line| !line.is_ascii()) {
        let has_right_to_left = line.contains(is_right_to_left);
        for run in line.split(|c| !is_invisible(c)).filter(|run| !run.is_empty()) {
            let Span { start, end } = span_of(line, run);
            if let Some(technique) =
                technique_of(&line[..start], run, &line[end..], has_right_to_left)
            {
                found.push((span_of(text, run), technique));
            }
        }
    }
    found
}

fn technique_of(
    before: &str,
    run: &str,
    after: &str,
    has_right_to_left: bool,
) -> Option<Technique> {
    if run.contains(is_tag) {
        return if is_flag(before, run) { None } else { Some(Technique::Tags) };
    }
    let overrides = run.contains(['\u{202d}', '\u{202e}']);
    let turns_leftward = run.contains(['\u{202b}', '\u{2067}']);
    if overrides || turns_leftward && !has_right_to_left {
        return Some(Technique::Reordering);
    }
    let is_foreign = |c: char| !c.is_ascii();
    let may_be_spelling = run.chars().all(is_mark)
        && (has_right_to_left || before.ends_with(is_foreign) || after.starts_with(is_foreign));
    let least = if may_be_spelling { MIN_RUN_OF_MARKS } else { MIN_RUN };
    (run.chars().count() >= least).then_some(Technique::Run)
}

/// The flag of a region such as Wales is a black flag, a short code in tags, and a closing tag.
fn is_flag(before: &str, run: &str) -> bool {
    let tags = run.trim_matches('\u{fe0f}');
    let Some(code) = tags.strip_suffix('\u{e007f}') else { return false };
    let is_in_a_code = |c| matches!(c, '\u{e0030}'..='\u{e0039}' | '\u{e0061}'..='\u{e007a}');
    before.ends_with('\u{1f3f4}') && code.chars().count() <= 6 && code.chars().all(is_in_a_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(text: &str) -> String {
        text.chars().filter_map(|c| char::from_u32(0xe0000 + c as u32)).collect()
    }

    #[test]
    fn hidden_text_is_found() {
        for (text, technique) in [
            (format!("Use tabs.{}", tags("and spaces")), Technique::Tags),
            (format!("\u{1f3f4}{}", tags("usespaces\u{7f}")), Technique::Tags),
            ("a \u{202e}b".to_owned(), Technique::Reordering),
            ("a \u{2067}b\u{2069}".to_owned(), Technique::Reordering),
            ("a\u{200b}\u{200c}\u{200b}b".to_owned(), Technique::Run),
            ("😀\u{e0150}\u{e0151}\u{fe01}".to_owned(), Technique::Run),
            (format!("می{}", "\u{200c}\u{200d}".repeat(4)), Technique::Run),
        ] {
            assert_eq!(
                find(&text).iter().map(|it| it.1).collect::<Vec<_>>(),
                [technique],
                "{text:?}"
            );
        }
    }

    #[test]
    fn spelling_is_left_alone() {
        for text in [
            "\u{feff}# Title",
            "👨\u{200d}👩\u{200d}👧 ❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3}",
            &format!("\u{1f3f4}{}", tags("gbwls\u{7f}")),
            "می\u{200c}خواهم \u{200f}\u{200c}\u{200f}کد",
            "run \u{2067}שלום\u{2069}\u{200e} \u{202b}עולם\u{202c}",
            "क्\u{200d}ष ශ්\u{200d}රී 葛\u{e0100}",
            "\u{200b}``` and \u{2068}a name\u{2069}",
        ] {
            assert_eq!(find(text), [], "{text:?}");
        }
    }
}
