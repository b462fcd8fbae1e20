//! Turns pulldown-cmark's events into sorted lists of spans, in one pass.

use std::borrow::Cow;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::frontmatter;
use crate::base::text::{Span, span_of};

#[derive(Debug, Default)]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// Runs of inline content: paragraphs, headings, list items and table rows.
    pub blocks: Vec<Block>,
    pub fences: Vec<Fence>,
    /// The contents of inline code.
    pub code: Vec<Span>,
    /// Plain text outside code; neighbouring pieces are joined.
    pub prose: Vec<Span>,
    pub links: Vec<Link>,
    pub struck: Vec<Span>,
    /// Every HTML comment outside code, delimiters included.
    pub comments: Vec<Span>,
    /// Blocks that start with a tag, in which nothing is read as Markdown.
    pub html: Vec<Span>,
    /// Frontmatter and top-level comments, which the client strips.
    pub hidden: Vec<Span>,
    /// Code blocks and block comments, whose lines are never read as headings or list items.
    pub opaque: Vec<Span>,
}

#[derive(Debug)]
pub struct Heading {
    pub level: u8,
    pub title: String,
    /// With its marks or its underline, and its line ending.
    pub span: Span,
    /// The index of the heading that this one is under.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Paragraph,
    Heading,
    /// A list item's own text, without the lists nested in it.
    Item,
    Row,
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
    /// The block that introduces this one: the parent item, the table's head, or the
    /// paragraph before the list.
    pub lead_in: Option<usize>,
}

#[derive(Debug)]
pub struct Fence {
    pub language: String,
    pub span: Span,
    pub body: Span,
    pub lead_in: Option<usize>,
}

#[derive(Debug)]
pub struct Link {
    /// The destination as written.
    pub target: Span,
    pub span: Span,
}

/// The part of a link's target that is a relative path. It is empty in a link to an anchor.
pub fn link_path(target: &str) -> Option<&str> {
    target.split(['#', '?']).next().filter(|path| !path.contains(':') && !path.starts_with('/'))
}

/// Renderers differ on punctuation, so anchors and titles are compared without it.
pub fn anchor_key(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

impl Outline {
    pub(super) fn read(text: &str, first: usize) -> Self {
        let start = frontmatter::split(text).map_or(first, |(_, body)| span_of(text, body).start);
        let mut builder = OutlineBuilder { text, ..OutlineBuilder::default() };
        builder.outline.hidden.extend((start > first).then_some(first..start));
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
        let body = with_plain_heading_spaces(&text[start..]);
        let mut events = Parser::new_ext(&body, options).into_offset_iter();
        for (event, span) in events.by_ref() {
            builder.handle(event, span.start + start..span.end + start);
        }
        for (_, definition) in events.reference_definitions().iter() {
            builder.link(definition.span.start + start..definition.span.end + start, "]:");
        }
        builder.outline.links.sort_by_key(|link| link.target.start);
        builder.outline
    }

    pub fn block_index_at(&self, offset: usize) -> Option<usize> {
        let index =
            self.blocks.partition_point(|block| block.span.start <= offset).checked_sub(1)?;
        (offset < self.blocks[index].span.end).then_some(index)
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        Some(&self.blocks[self.block_index_at(offset)?])
    }

    pub fn fence_at(&self, offset: usize) -> Option<&Fence> {
        let after = self.fences.partition_point(|fence| fence.span.start <= offset);
        self.fences[..after].last().filter(|fence| offset < fence.span.end)
    }

    /// The block that introduces the list, table or fence which holds `offset`.
    pub fn lead_in_at(&self, offset: usize) -> Option<&Block> {
        let index = match self.fence_at(offset) {
            Some(fence) => fence.lead_in,
            None => self.block_at(offset)?.lead_in,
        };
        self.blocks.get(index?)
    }

    /// The headings that `offset` is under, nearest first.
    pub fn headings_over(&self, offset: usize) -> impl Iterator<Item = &Heading> {
        let after = self.headings.partition_point(|heading| heading.span.start <= offset);
        std::iter::successors(self.headings[..after].last(), |heading| {
            Some(&self.headings[heading.parent?])
        })
    }
}

/// Replaces a wide or non-breaking space after `#` with plain spaces, keeping every offset.
fn with_plain_heading_spaces(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    for line in text.lines().filter(|line| line.starts_with('#')) {
        let title = line.trim_start_matches('#');
        if let Some(space) = title.chars().next().filter(|c| c.is_whitespace() && !c.is_ascii()) {
            let span = span_of(text, &title[..space.len_utf8()]);
            plain.to_mut().replace_range(span, &" ".repeat(space.len_utf8()));
        }
    }
    plain
}

#[derive(Default)]
struct OutlineBuilder<'a> {
    text: &'a str,
    outline: Outline,
    /// The lead-in of each open list or table.
    lead_ins: Vec<Option<usize>>,
    /// The number of open lists, tables and quotes. The client does not strip comments inside them.
    depth: usize,
    /// The kind of the block that the next inline event opens.
    next_kind: Option<BlockKind>,
    in_block: bool,
    in_heading: bool,
    in_image: bool,
    in_fence: bool,
    in_row: bool,
}

impl OutlineBuilder<'_> {
    fn handle(&mut self, event: Event, span: Span) {
        match event {
            Event::Start(tag) => self.open(tag, span),
            Event::End(tag) => self.close(tag),
            Event::Text(_) if self.in_fence => {
                if let Some(fence) = self.outline.fences.last_mut() {
                    let start = if fence.body.is_empty() { span.start } else { fence.body.start };
                    fence.body = start..span.end;
                }
            }
            Event::Text(text) => {
                self.inline(&span, &text);
                match self.outline.prose.last_mut() {
                    Some(last) if last.end == span.start => last.end = span.end,
                    _ => self.outline.prose.push(span),
                }
            }
            Event::Code(code) => {
                self.inline(&span, &code);
                let content = self.text[span].trim_matches('`').trim();
                self.outline.code.push(span_of(self.text, content));
            }
            Event::InlineHtml(_) => {
                self.inline(&span, "");
                self.comments_in(span, false);
            }
            Event::SoftBreak | Event::HardBreak => self.inline(&span, " "),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag, span: Span) {
        self.in_image |= matches!(tag, Tag::Image { .. });
        match tag {
            Tag::Heading { level, .. } => self.heading(level as u8, span),
            Tag::Paragraph => self.in_block = false,
            Tag::Item => self.expect(BlockKind::Item),
            Tag::TableHead | Tag::TableRow => {
                self.expect(BlockKind::Row);
                self.inline(&span, "");
                self.in_row = true;
            }
            Tag::List(_) | Tag::Table(_) => {
                self.lead_ins.push(self.lead_in_before(span.start));
                self.depth += 1;
            }
            Tag::BlockQuote(_) => self.depth += 1,
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info.as_ref() } else { "" };
                let language =
                    info.split([' ', ',', '{']).next().unwrap_or_default().to_lowercase();
                let lead_in = self.lead_in_before(span.start);
                self.outline.opaque.push(span.clone());
                let body = span.start..span.start;
                self.outline.fences.push(Fence { language, span, body, lead_in });
                (self.in_fence, self.in_block) = (true, false);
            }
            Tag::HtmlBlock => {
                self.in_block = false;
                self.outline.html.push(span.clone());
                self.comments_in(span, true);
            }
            Tag::Strikethrough => {
                self.inline(&span, "");
                if self.outline.struck.last().is_none_or(|outer| outer.end <= span.start) {
                    self.outline.struck.push(span);
                }
            }
            Tag::Link { link_type, .. } | Tag::Image { link_type, .. } => {
                self.inline(&span, "");
                if link_type == LinkType::Inline {
                    self.link(span, "](");
                }
            }
            Tag::Emphasis | Tag::Strong => self.inline(&span, ""),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::List(_) | TagEnd::Table => {
                self.lead_ins.pop();
                self.depth -= 1;
            }
            TagEnd::BlockQuote(_) => self.depth -= 1,
            TagEnd::TableHead => {
                self.lead_ins.pop();
                self.lead_ins.push(self.outline.blocks.len().checked_sub(1));
                self.in_row = false;
            }
            TagEnd::TableRow => self.in_row = false,
            TagEnd::Image => {
                self.in_image = false;
                return;
            }
            TagEnd::CodeBlock => self.in_fence = false,
            TagEnd::Heading(_) => self.in_heading = false,
            TagEnd::Paragraph | TagEnd::Item => self.next_kind = None,
            _ => return,
        }
        self.in_block = false;
    }

    fn heading(&mut self, level: u8, span: Span) {
        self.expect(BlockKind::Heading);
        // A rule or a conflict marker below a paragraph of several lines is not meant as an underline.
        let is_accident = self.text[span.clone()].lines().count() > 2;
        if self.depth > 0 || is_accident {
            return;
        }
        let headings = &mut self.outline.headings;
        let mut parent = headings.len().checked_sub(1);
        while let Some(index) = parent.filter(|&index| headings[index].level >= level) {
            parent = headings[index].parent;
        }
        let indent = self.text[..span.start].bytes().rev().take_while(|&byte| byte == b' ').count();
        let span = span.start - indent..span.end;
        headings.push(Heading { level, title: String::new(), span, parent });
        self.in_heading = true;
    }

    fn expect(&mut self, kind: BlockKind) {
        (self.next_kind, self.in_block) = (Some(kind), false);
    }

    fn inline(&mut self, span: &Span, text: &str) {
        // An image's description is no part of a heading's anchor.
        if self.in_heading
            && !self.in_image
            && let Some(heading) = self.outline.headings.last_mut()
        {
            heading.title.push_str(text);
        }
        match self.outline.blocks.last_mut() {
            Some(block) if self.in_block || self.in_row => {
                block.span.end = block.span.end.max(span.end)
            }
            _ => {
                let kind = self.next_kind.take().unwrap_or(BlockKind::Paragraph);
                let lead_in = self.lead_ins.last().copied().flatten();
                self.outline.blocks.push(Block { kind, span: span.clone(), lead_in });
                self.in_block = true;
            }
        }
    }

    /// The last block, if nothing but blank space or a bullet separates it from `offset`.
    fn lead_in_before(&self, offset: usize) -> Option<usize> {
        let index = self.outline.blocks.len().checked_sub(1)?;
        let gap = self.text.get(self.outline.blocks[index].span.end..offset)?;
        gap.bytes().all(|byte| byte.is_ascii_whitespace() || byte == b'>').then_some(index)
    }

    fn comments_in(&mut self, span: Span, is_block: bool) {
        let mut rest = &self.text[span.clone()];
        let is_stripped = is_block && self.depth == 0 && rest.trim_start().starts_with("<!--");
        while let Some(open) = rest.find("<!--") {
            let length = rest[open..].find("-->").map(|close| close + 3);
            let (comment, after) = rest[open..].split_at(length.unwrap_or(rest.len() - open));
            let comment = span_of(self.text, comment);
            self.outline.opaque.extend(is_block.then(|| comment.clone()));
            if is_stripped && length.is_some() {
                let end = if after.trim().is_empty() { span.end } else { comment.end };
                self.outline.hidden.push(comment.start..end);
            }
            self.outline.comments.push(comment);
            rest = after;
        }
    }

    fn link(&mut self, span: Span, opener: &str) {
        let Some((_, rest)) = self.text[span.clone()].rsplit_once(opener) else { return };
        let rest =
            if opener == "](" { rest.strip_suffix(')').unwrap_or(rest) } else { rest }.trim_start();
        let target = match rest.strip_prefix('<') {
            Some(bracketed) => bracketed.split('>').next(),
            None => rest.split_whitespace().next(),
        };
        let links = target.map(|target| Link { target: span_of(self.text, target), span });
        self.outline.links.extend(links);
    }
}
