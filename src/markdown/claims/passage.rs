//! A block of prose with its cues found, and the sentence around a citation in it.

use std::ops::Range;

use super::claim::Cue;
use super::cues::{self, Language, Marks, Role};
use super::tokens::{self, Piece, Token};
use crate::base::text::Span;
use crate::markdown::Document;

/// Tokens of a sentence that are read on each side of a citation.
const BEFORE: usize = 60;
const AFTER: usize = 14;

/// Positions among a passage's tokens.
pub type Run = Range<usize>;

pub struct Passage {
    pub tokens: Vec<Token>,
    marks: Vec<Marks>,
    /// Its language has no cues here.
    pub is_unread: bool,
    /// That, or too few of its words are known to tell. Terse English looks the same.
    pub may_be_unread: bool,
}

/// The language that most of a document's prose is in.
#[derive(Clone, Copy)]
pub struct DocumentLanguage {
    /// `None` if it has no cues here.
    known: Option<&'static Language>,
    /// Its common words are as frequent as in running text.
    is_certain: bool,
}

pub fn language_of(doc: &Document) -> DocumentLanguage {
    const SAMPLE: usize = 600;
    let runs = doc.outline.prose.iter().flat_map(|run| tokens::of_span(doc, run));
    let sample: Vec<Token> = runs.filter(|token| token.word().is_some()).take(SAMPLE).collect();
    let words = || sample.iter().filter_map(Token::word);
    let (language, votes) = cues::likeliest(words(), cues::english());
    let accented = words().filter(|word| !word.is_ascii()).count();
    // Terse notes have few common words too, so the letters or the length have to agree.
    let is_foreign = accented * 20 > sample.len() && votes * 16 < sample.len()
        || sample.len() >= 150 && votes * 50 < sample.len();
    let is_certain = votes >= 3 && votes * 12 >= sample.len();
    DocumentLanguage { known: (!is_foreign).then_some(language), is_certain }
}

impl Passage {
    /// A passage with words of another language than the document's is read in that one.
    pub fn read(doc: &Document, span: &Span, language: DocumentLanguage) -> Self {
        let DocumentLanguage { known: usual, is_certain } = language;
        let tokens = tokens::of_span(doc, span);
        let words = || tokens.iter().filter_map(Token::word);
        let favourite = usual.unwrap_or(cues::english());
        let (likeliest, votes) = cues::likeliest(words(), favourite);
        // One word is chance: "die" and "per" are English too.
        let is_clear = votes > 1 || votes == 1 && words().any(|word| !word.is_ascii());
        let is_english = votes == 1 && likeliest.code == cues::english().code;
        let language = if is_clear || is_english { likeliest } else { favourite };
        let count = words().count();
        let accented = words().filter(|word| !word.is_ascii()).count();
        let is_unread = match usual {
            None => count > 0 && votes * 5 < count,
            Some(usual) => usual.code == cues::english().code && votes == 0 && accented > 1,
        };
        let marks = language.mark(&tokens);
        let known = marks.iter().filter(|marks| marks.length > 0).count();
        let is_unfamiliar =
            if is_certain { count >= 8 && known == 0 } else { count >= 5 && known * 4 < count };
        Self { marks, tokens, is_unread, may_be_unread: is_unread || is_unfamiliar }
    }

    pub fn all(&self) -> Run {
        0..self.tokens.len()
    }

    /// The tokens of its sentence that stand before a span, and those after it.
    pub fn around(&self, span: &Span) -> (Run, Run) {
        let end = self.tokens.partition_point(|token| token.span.end <= span.start);
        let start = self.tokens.partition_point(|token| token.span.start < span.end).max(end);
        let before = self.after_last(end.saturating_sub(BEFORE)..end, &Piece::SentenceEnd);
        let after = self.until(start..self.tokens.len().min(start + AFTER), &Piece::SentenceEnd);
        (before, after)
    }

    pub fn is(&self, at: usize, piece: &Piece) -> bool {
        self.tokens.get(at).is_some_and(|token| token.piece == *piece)
    }

    pub fn after_last(&self, run: Run, piece: &Piece) -> Run {
        run.clone().rfind(|at| self.is(*at, piece)).map_or(run.start, |at| at + 1)..run.end
    }

    pub fn until(&self, run: Run, piece: &Piece) -> Run {
        run.start..run.clone().find(|at| self.is(*at, piece)).unwrap_or(run.end)
    }

    /// Whether a cue starts at this token.
    pub fn starts(&self, at: usize, role: Role) -> bool {
        self.marks.get(at).is_some_and(|marks| marks.starts.has(role))
    }

    /// Where the last cue of a role starts among these tokens.
    pub fn last(&self, among: impl IntoIterator<Item = usize>, role: Role) -> Option<usize> {
        among.into_iter().filter(|at| self.starts(*at, role)).last()
    }

    pub fn has(&self, run: &Run, role: Role) -> bool {
        run.clone().any(|at| self.starts(at, role))
    }

    /// Whether a run ends in a cue, a colon aside.
    pub fn ends_in(&self, run: &Run, role: Role) -> bool {
        let last = run.clone().rfind(|at| !self.is(*at, &Piece::Colon));
        last.is_some_and(|at| self.marks[at].ends.has(role))
    }

    /// The position of the first word of a run.
    pub fn first_word(&self, mut run: Run) -> Option<usize> {
        run.find(|at| self.tokens[*at].word().is_some())
    }

    /// The words of the cue that starts at this token.
    pub fn cue(&self, at: usize) -> Cue {
        let last = at + self.marks[at].length.max(1) - 1;
        Cue::Words(self.tokens[at].span.start..self.tokens[last].span.end)
    }
}
