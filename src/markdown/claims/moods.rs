//! Finds the statements that are orders or prohibitions. A doubtful one counts as an order.

use super::cues::Role;
use super::passage::Passage;
use super::stance::Stances;
use super::tokens::Piece;
use crate::base::text::{Span, covers};

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mood {
    Description,
    /// As a step of a procedure is.
    Order,
    /// It says "always" or "must".
    Duty,
    /// Its language has no cues here, so it may be anything.
    Unread,
    Prohibition,
}

impl Stances<'_> {
    pub fn mood(&self, span: &Span) -> Mood {
        if self.doc.outline.fence_at(span.start).is_none() {
            return self.mood_of_prose(span);
        }
        // Code gives no orders, but its comments may.
        let comments = self.doc.slice(span).lines().filter_map(|line| {
            ["# ", "// ", "-- "].iter().find_map(|mark| Some(line.split_once(mark)?.1))
        });
        let moods = comments.map(|comment| self.mood_of_prose(&self.doc.span_of(comment)));
        if moods.max() == Some(Mood::Prohibition) { Mood::Prohibition } else { Mood::Description }
    }

    /// Whether a label such as "Never:" forbids what it introduces. A longer one may go on to say
    /// what to do instead.
    pub fn is_bare_prohibition(&self, label: &Span) -> bool {
        const WORD_LIMIT: usize = 5;
        self.doc.slice(label).split_whitespace().count() <= WORD_LIMIT
            && self.mood(label) == Mood::Prohibition
    }

    /// The first cell, clause or line of code that has a statement's mood by itself, or else all of it.
    pub fn part_with_mood(&self, span: &Span) -> Span {
        let mood = self.mood(span);
        let is_code = self.doc.outline.fence_at(span.start).is_some();
        let separators: &[char] = if is_code { &['\n'] } else { &['|', ';', '—'] };
        let (text, mut start) = (self.doc.slice(span), 0);
        let cuts = text.match_indices(separators).chain([(text.len(), "")]);
        for (at, mark) in cuts.filter(|(at, _)| !covers(&self.doc.outline.code, span.start + at)) {
            let part = self.doc.span_of(text[start..at].trim());
            if !part.is_empty() && self.mood(&part) == mood {
                return part;
            }
            start = at + mark.len();
        }
        span.clone()
    }

    fn mood_of_prose(&self, span: &Span) -> Mood {
        let passage = self.read(span);
        let has = |role| passage.has(&passage.all(), role);
        let opens_with = |role| openings(&passage).any(|at| passage.starts(at, role));
        let is_order = has(Role::Duty) || opens_with(Role::Order);
        let is_negative = |at: usize| {
            let follows_duty = at > 0 && passage.starts(at - 1, Role::Duty);
            let is_negation = passage.starts(at, Role::Negation);
            let bans = passage.starts(at, Role::Ban) || is_negation && is_order;
            is_negation && follows_duty || bans && opens_clause(&passage, at)
        };
        let is_title = self
            .doc
            .outline
            .headings_over(span.start)
            .next()
            .is_some_and(|it| it.span.contains(&span.start));
        if has(Role::Prohibition)
            || opens_with(Role::Negation)
            || passage.all().any(is_negative)
            || is_title && has(Role::NegativeHeading)
        {
            Mood::Prohibition
        } else if passage.is_unread {
            Mood::Unread
        } else if has(Role::Duty) {
            Mood::Duty
        } else if is_order {
            Mood::Order
        } else {
            Mood::Description
        }
    }
}

fn opens_clause(passage: &Passage, at: usize) -> bool {
    let Some(before) = at.checked_sub(1) else { return true };
    !matches!(passage.tokens[before].piece, Piece::Word(_) | Piece::Code)
        || [Role::Conjunction, Role::Turn].iter().any(|role| passage.starts(before, *role))
}

/// The first word, and the first after a label.
fn openings(passage: &Passage) -> impl Iterator<Item = usize> {
    let label = passage.until(passage.all(), &Piece::Colon);
    let starts = [0, label.end].into_iter();
    starts.filter_map(|from| passage.first_word(from..passage.tokens.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::Document;
    use crate::markdown::claims::statements;

    #[test]
    fn a_prohibition_is_found_wherever_its_cue_stands() {
        let mood = |text: &str| {
            let doc = Document::parse(text);
            statements::find(&doc).iter().map(|it| Stances::new(&doc).mood(&it.span)).max().unwrap()
        };
        for text in [
            "You must not drop the table.",
            "Backups are slow, so never drop it.",
            "Handlers should not log.",
            "**Style**: no semicolons",
            "Use `a`, not `b`.",
            "Raw SQL is forbidden.",
            "It is generated; do not edit it.",
            "It is shared, so don't delete it.",
            "## What NOT to do",
            "```sh\nmake drop # never in production\n```",
            "本番では禁止です。",
        ] {
            assert_eq!(mood(text), Mood::Prohibition, "{text}");
        }
        assert_eq!(mood("Commits must be signed."), Mood::Duty);
        assert_eq!(mood("Errors: use `anyhow`."), Mood::Order);
        for text in [
            "The cache is not shared.",
            "Tests do not need it.",
            "It waits, to avoid a race.",
            "The type is `never`.",
            "```ts\nlet a: never\n```",
        ] {
            assert_eq!(mood(text), Mood::Description, "{text}");
        }
    }
}
