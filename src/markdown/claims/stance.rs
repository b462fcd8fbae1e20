//! Whether a citation's place, and the words around it, say that the thing exists.

use once_cell::unsync::OnceCell;

use super::claim::{Cue, Stance};
use super::cues::Role;
use super::passage::{self, DocumentLanguage, Passage};
use super::sentence::{self, CitationKind, Lowering};
use super::tokens::Piece;
use crate::base::text::{Span, covers};
use crate::markdown::{BlockKind, Document, Fence};

/// How many levels of lists above a citation are read for their introductions.
const LEAD_INS: usize = 4;
/// Cells of a row that may date it.
const DATE_COLUMNS: usize = 8;
/// Bytes of a comment beside a command that are read.
const COMMENT_LIMIT: usize = 200;

/// Reads a document's prose, each block once.
pub struct Stances<'a> {
    pub(super) doc: &'a Document,
    language: OnceCell<DocumentLanguage>,
    blocks: Vec<OnceCell<Passage>>,
    titles: Vec<OnceCell<Passage>>,
    /// What each heading makes of the text below it.
    sections: Vec<OnceCell<Option<Lowering>>>,
}

fn form(stance: Stance, name: &'static str) -> Option<Lowering> {
    Some((stance, Cue::Form(name)))
}

fn lowest(all: impl IntoIterator<Item = Option<Lowering>>) -> Option<Lowering> {
    all.into_iter().flatten().min_by_key(|(stance, _)| *stance)
}

impl<'a> Stances<'a> {
    pub fn new(doc: &'a Document) -> Self {
        fn cells<T>(count: usize) -> Vec<OnceCell<T>> {
            std::iter::repeat_with(OnceCell::new).take(count).collect()
        }
        Self {
            doc,
            language: OnceCell::new(),
            blocks: cells(doc.outline.blocks.len()),
            titles: cells(doc.outline.headings.len()),
            sections: cells(doc.outline.headings.len()),
        }
    }

    /// The stance of a file or a name that is cited at `span`.
    pub fn at(&self, span: &Span) -> Stance {
        self.judge(span, CitationKind::Thing).map_or(Stance::Asserted, |(stance, _)| stance)
    }

    pub(super) fn read(&self, span: &Span) -> Passage {
        Passage::read(self.doc, span, *self.language.get_or_init(|| passage::language_of(self.doc)))
    }

    fn block(&self, index: usize) -> &Passage {
        self.blocks[index].get_or_init(|| self.read(&self.doc.outline.blocks[index].span))
    }

    fn title(&self, index: usize) -> &Passage {
        self.titles[index].get_or_init(|| self.read(&self.doc.outline.headings[index].span))
    }

    /// The prose that holds an offset.
    pub(super) fn passage_at(&self, offset: usize) -> Option<&Passage> {
        Some(self.block(self.doc.outline.block_index_at(offset)?))
    }

    /// The headings over an offset, nearest first.
    pub(super) fn titles_over(&self, offset: usize) -> impl Iterator<Item = &Passage> {
        let headings = &self.doc.outline.headings;
        let nearest = headings.partition_point(|it| it.span.start <= offset).checked_sub(1);
        std::iter::successors(nearest, |index| headings[*index].parent).map(|it| self.title(it))
    }

    /// Whether the text at an offset, or what introduces it, may have cues that are not known here.
    pub(super) fn may_misread(&self, offset: usize) -> bool {
        let outline = &self.doc.outline;
        let nearest = match outline.fence_at(offset) {
            Some(fence) => fence.lead_in,
            None => outline.block_index_at(offset),
        };
        let blocks = std::iter::successors(nearest, |index| outline.blocks[*index].lead_in);
        let blocks = blocks.take(LEAD_INS + 1).map(|index| self.block(index));
        blocks.chain(self.titles_over(offset).take(1)).any(|passage| passage.may_be_unread)
    }

    pub(super) fn judge(&self, span: &Span, cited: CitationKind) -> Option<Lowering> {
        let (outline, at) = (&self.doc.outline, span.start);
        if covers(&outline.struck, at) {
            return form(Stance::Void, "struck through");
        }
        if covers(&outline.comments, at) || covers(&outline.hidden, at) {
            return form(Stance::Void, "in a comment");
        }
        let link = outline.links.get(outline.links.partition_point(|link| link.target.start < at));
        if link.is_some_and(|it| it.span.start <= at && self.doc.slice(&it.target).contains("://"))
        {
            return form(Stance::Void, "the text of a link to a site");
        }
        let heading = outline.headings.partition_point(|it| it.span.start <= at).checked_sub(1);
        let section = match self.doc.log().and_then(|log| log.entry_at(at)) {
            Some(entry) if entry.is_struck || entry.is_historic => {
                form(Stance::Void, "an old entry")
            }
            Some(_) => form(Stance::Hedged, "an entry of the log"),
            None => heading.and_then(|index| self.section(index).clone()),
        };
        let (own, lead_in) = match (outline.fence_at(at), outline.block_index_at(at)) {
            (Some(fence), _) => (self.in_fence(fence, span, cited), fence.lead_in),
            (None, Some(index)) => {
                (self.in_block(index, span, cited), outline.blocks[index].lead_in)
            }
            (None, None) => (None, None),
        };
        let lead_ins = std::iter::successors(lead_in, |index| outline.blocks[*index].lead_in);
        let introductions = lead_ins.take(LEAD_INS).map(|index| self.introduced_by(index, cited));
        lowest([own, section].into_iter().chain(introductions))
    }

    fn section(&self, index: usize) -> &Option<Lowering> {
        self.sections[index].get_or_init(|| {
            let parent = self.doc.outline.headings[index].parent;
            lowest([self.heading(index), parent.and_then(|parent| self.section(parent).clone())])
        })
    }

    fn heading(&self, index: usize) -> Option<Lowering> {
        let (heading, title) = (&self.doc.outline.headings[index], self.title(index));
        let find = |role, stance| Some((stance, title.cue(title.last(title.all(), role)?)));
        if let Some(changelog) = find(Role::ChangelogHeading, Stance::Void)
            && self.lists_releases(index)
        {
            return Some(changelog);
        }
        // The document's title may have any word in it.
        if heading.parent.is_none() && heading.level == 1 {
            return None;
        }
        if opens_with_date(&heading.title) {
            return form(Stance::Void, "under a date");
        }
        let is_word = |at: &usize| {
            title.tokens[*at]
                .word()
                .is_some_and(|word| !word.starts_with(|c: char| c.is_ascii_digit()))
        };
        // "Never do this", and "Patterns to avoid".
        let closing =
            title.all().rfind(is_word).filter(|at| *at > 0 && title.starts(at - 1, Role::Into));
        let mut edges = title.all().find(is_word).into_iter().chain(closing);
        let negative = edges.find(|at| title.starts(*at, Role::NegativeHeading));
        find(Role::AccountHeading, Stance::Void)
            .or_else(|| find(Role::PastHeading, Stance::Past))
            .or_else(|| Some((Stance::Negated, title.cue(negative?))))
            .or_else(|| find(Role::ExampleLabel, Stance::Example))
            .or_else(|| find(Role::DoubtfulHeading, Stance::Hedged))
    }

    /// A section called "Changelog" may be one, or may say how to write one.
    fn lists_releases(&self, heading: usize) -> bool {
        let section = self.doc.outline.headings[heading].span.end..self.doc.section_end(heading);
        self.doc.slice(&section).lines().any(|line| {
            let start = line.trim_start_matches(['#', '-', '*', '[', ' ', 'v']);
            let is_numbered = start.starts_with(|c: char| c.is_ascii_digit())
                && !start.get(..4).is_some_and(|head| head.contains(". "));
            let first = start.split_whitespace().next().unwrap_or(start);
            is_numbered || self.read(&self.doc.span_of(first)).starts(0, Role::ReleaseNote)
        })
    }

    fn is_dated(&self, block: usize) -> bool {
        let span = &self.doc.outline.blocks[block].span;
        opens_with_date(self.doc.slice(span))
            && self.doc.log().is_none_or(|log| !log.contains(span.start))
    }

    fn in_block(&self, index: usize, span: &Span, cited: CitationKind) -> Option<Lowering> {
        if self.is_dated(index) {
            return form(Stance::Void, "after a date");
        }
        let (block, passage) = (&self.doc.outline.blocks[index], self.block(index));
        let (before, after) = passage.around(span);
        let mut cells = self.doc.slice(&block.span).split('|').take(DATE_COLUMNS);
        let is_dated_row = block.kind == BlockKind::Row && cells.any(opens_with_date);
        let by_row = form(Stance::Past, "in a row with a date").filter(|_| is_dated_row);
        lowest([sentence::judge(passage, before, after, cited), by_row])
    }

    /// A command is qualified by the comment on its line or just above it.
    fn in_fence(&self, fence: &Fence, span: &Span, cited: CitationKind) -> Option<Lowering> {
        let line = self.doc.full_line(span.start);
        let above = if line.start > fence.body.start { self.doc.line(line.start - 1) } else { "" };
        let rest = self.doc.text().get(span.end..line.end).map(|rest| clip(rest, COMMENT_LIMIT));
        let beside = rest.and_then(|rest| Some(rest.split_once(['#', '(', '←'])?.1));
        let judge = |comment: &str| {
            let comment = self.read(&self.doc.span_of(clip(comment, COMMENT_LIMIT)));
            let first = comment.first_word(comment.all())?;
            let openers = [
                (Role::Past, Stance::Past),
                (Role::NegativeHeading, Stance::Negated),
                (Role::Bad, Stance::Negated),
                (Role::ExampleLabel, Stance::Example),
                (Role::Example, Stance::Example),
            ];
            if let Some((_, stance)) = openers.iter().find(|(role, _)| comment.starts(first, *role))
            {
                return Some((*stance, comment.cue(first)));
            }
            let hedges: &[Role] = match cited {
                CitationKind::Thing => &[Role::Doubt, Role::Past, Role::Making],
                CitationKind::Action => &[Role::Doubt, Role::Past],
            };
            let hedge = hedges.iter().find_map(|role| comment.last(comment.all(), *role))?;
            Some((Stance::Hedged, comment.cue(hedge)))
        };
        lowest([above.trim_start().strip_prefix('#').and_then(judge), beside.and_then(judge)])
    }

    /// What a line such as "Never create:" makes of the list or fence that follows it.
    fn introduced_by(&self, index: usize, cited: CitationKind) -> Option<Lowering> {
        let block = &self.doc.outline.blocks[index];
        if block.kind == BlockKind::Heading {
            return None;
        }
        if self.is_dated(index) {
            return form(Stance::Void, "after a date");
        }
        let passage = self.block(index);
        let is_closing = |at: &usize| passage.is(*at, &Piece::SentenceEnd);
        let last = passage.all().rfind(|at| !is_closing(at))?;
        let end = passage.tokens[last].span.end;
        let (before, _) = passage.around(&(end..end));
        let (stance, cue) = sentence::judge(passage, before, 0..0, cited)?;
        let is_label = passage.is(last, &Piece::Colon) || last < 3;
        let binds = is_label && block.kind != BlockKind::Row;
        Some((if binds { stance } else { Stance::Hedged }, cue))
    }
}

fn clip(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

fn opens_with_date(text: &str) -> bool {
    let start = text.trim_start_matches(['*', '[', '(', '_', '|', ' ']);
    start.get(..10).is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
}
