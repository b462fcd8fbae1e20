//! The one tokenizer and sentence splitter. Code and link targets are never taken for words.

use crate::base::text::Span;
use crate::markdown::Document;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// In lower case. In a script without spaces, each character is a word.
    Word(String),
    Code,
    Comma,
    Colon,
    Open,
    Close,
    /// A semicolon, a dash or the edge of a table's cell.
    ClauseEnd,
    SentenceEnd,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub piece: Piece,
    pub span: Span,
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        match &self.piece {
            Piece::Word(word) => Some(word),
            _ => None,
        }
    }
}

/// The tokens of a part of a document.
pub fn of_span(doc: &Document, span: &Span) -> Vec<Token> {
    let outline = &doc.outline;
    let is_before = |other: &Span| other.start < span.start;
    let code = outline.code[outline.code.partition_point(is_before)..].iter();
    let links = &outline.links[outline.links.partition_point(|link| is_before(&link.target))..];
    let comments = outline.comments[outline.comments.partition_point(is_before)..].iter();
    let is_inside = |other: &&Span| other.end <= span.end;

    let mut holes: Vec<(&Span, bool)> = code.take_while(is_inside).map(|it| (it, true)).collect();
    let targets = links.iter().map(|link| &link.target).take_while(is_inside);
    holes.extend(targets.chain(comments.take_while(is_inside)).map(|it| (it, false)));
    holes.sort_unstable_by_key(|(hole, _)| hole.start);

    let (mut tokens, mut from) = (Vec::new(), span.start);
    for (hole, is_code) in holes {
        if hole.start >= from {
            split(doc.text(), from..hole.start, &mut tokens);
            if is_code {
                tokens.push(Token { piece: Piece::Code, span: hole.clone() });
            }
            from = hole.end;
        }
    }
    split(doc.text(), from..span.end, &mut tokens);
    tokens
}

/// The words of a cue.
pub fn words_of(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    split(text, 0..text.len(), &mut tokens);
    tokens.iter().filter_map(Token::word).map(str::to_owned).collect()
}

/// Thai, and the scripts of China, Japan and Korea, where endings are joined to their words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{d7af}') && c.is_alphanumeric()
}

fn split(text: &str, span: Span, tokens: &mut Vec<Token>) {
    let mut at = span.start;
    while let Some(first) = text[at..span.end].chars().next() {
        let mut end = at + first.len_utf8();
        if is_unspaced(first) || matches!(first, '❌' | '🚫' | '⛔') {
            tokens.push(Token { piece: Piece::Word(first.to_string()), span: at..end });
        } else if first.is_alphanumeric() {
            end = at + run_length(&text[at..span.end]);
            push_words(text, at..end, tokens);
        } else if let Some(piece) = mark(first, &text[..at], &text[end..], tokens.last()) {
            tokens.push(Token { piece, span: at..end });
        }
        at = end;
    }
}

fn run_length(text: &str) -> usize {
    let is_part = |c: char| c.is_alphanumeric() && !is_unspaced(c) || "'’./_-".contains(c);
    let run = &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())];
    run.trim_end_matches(|c: char| !c.is_alphanumeric()).len()
}

/// A path stays one word, so that `src/old/a.rs` has no "old" in it. "auto-generated" is two.
fn push_words(text: &str, span: Span, tokens: &mut Vec<Token>) {
    let run = &text[span.clone()];
    let is_name = run.contains(['/', '.', '_']);
    let mut start = span.start;
    for part in run.split(|c| c == '-' && !is_name) {
        if !part.is_empty() {
            let mut word = part.to_lowercase();
            if !word.is_ascii() {
                word = word.replace('’', "'");
            }
            tokens.push(Token { piece: Piece::Word(word), span: start..start + part.len() });
        }
        start += part.len() + 1;
    }
}

fn mark(mark: char, before: &str, after: &str, last: Option<&Token>) -> Option<Piece> {
    let after = after.trim_start_matches(['*', '_', '"', ')']);
    let ends_a_word = after.is_empty() || after.starts_with(char::is_whitespace);
    Some(match mark {
        '.' if last.and_then(Token::word).is_some_and(is_abbreviation) => return None,
        '.' | '!' | '?' if ends_a_word => Piece::SentenceEnd,
        '。' | '！' | '？' => Piece::SentenceEnd,
        ';' | '；' | '|' | '—' => Piece::ClauseEnd,
        '-' | '–' if ends_a_word && before.ends_with([' ', '-']) => Piece::ClauseEnd,
        ',' | '，' | '、' => Piece::Comma,
        ':' | '：' => Piece::Colon,
        '(' | '（' => Piece::Open,
        ')' | '）' => Piece::Close,
        _ => return None,
    })
}

/// "e.g", "i.e", "z.b", "p.ex", "vs".
fn is_abbreviation(word: &str) -> bool {
    let is_initials = matches!(word.as_bytes(), [b'a'..=b'z', b'.', b'a'..=b'z']);
    is_initials || ["vs", "cf", "ex", "p.ex", "ej", "p.ej"].contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> String {
        let tokens = of_span(&Document::parse(text), &(0..text.len()));
        let spell = |token: &Token| match &token.piece {
            Piece::Word(word) => word.clone(),
            other => format!("<{other:?}>"),
        };
        tokens.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn code_targets_and_comments_hold_no_words() {
        assert_eq!(spelled("See `never` <!-- not -->"), "see <Code>");
        assert_eq!(spelled("[Guide](old/not.md)"), "guide <Open> <Close>");
    }

    #[test]
    fn a_path_is_one_word_and_a_compound_is_two() {
        assert_eq!(
            spelled("src/old/a-b.rs, auto-generated"),
            "src/old/a-b.rs <Comma> auto generated"
        );
    }

    #[test]
    fn a_sentence_ends_at_a_stop_but_not_in_an_abbreviation() {
        assert_eq!(spelled("**No.** Yes, e.g. v1.2"), "no <SentenceEnd> yes <Comma> e.g v1.2");
        assert_eq!(spelled("不要。用"), "不 要 <SentenceEnd> 用");
    }

    #[test]
    fn every_dash_ends_a_clause() {
        for dash in [" - ", " -- ", " – ", "—"] {
            assert_eq!(spelled(&format!("Don’t{dash}do")), "don't <ClauseEnd> do");
        }
    }
}
