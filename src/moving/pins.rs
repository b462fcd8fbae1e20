//! The lines that stay, whatever the budget.

use std::ops::Range;

use super::lines::Lines;
use crate::claims::{ClaimKind, Purpose, Stances};
use crate::document::{Block, BlockKind, imports};
use crate::project::{OpenFile, Project, Source};
use crate::text::Span;

/// A longer section of prohibitions or commands is mostly examples and background.
const WHOLE_SECTION: usize = 1500;
const INTRODUCTION: usize = 600;
/// A longer passage that opens with "Never" is an essay, and goes with its section.
const PROHIBITION: usize = 500;
/// The heading of the index that a compaction leaves.
pub const INDEX_TITLE: &str = "More instructions";

/// For each line, whether it would stop working in another file.
pub fn bound(project: &Project, file: &OpenFile, lines: &Lines) -> Vec<bool> {
    let (doc, mut pinned) = (lines.doc, vec![false; lines.all.len()]);
    let mut pin_section = |offset: usize| {
        let section = &lines.sections[lines.section_at(doc.line_number(offset) - 1)];
        pinned[section.body.clone()].fill(true);
    };
    let loading = imports::find(doc).into_iter().filter(|it| file.would_import(project, &it.path));
    loading.for_each(|import| pin_section(import.span.start));
    for (number, section) in lines.sections.iter().enumerate() {
        let own = lines.span(&(section.head.start..section.body.end));
        let is_log = doc.log().is_some_and(|log| {
            log.parts.iter().any(|part| overlaps(&(part.heading.start..part.body.end), &own))
        });
        if is_log || lines.title(number) == INDEX_TITLE {
            pinned[section.body.clone()].fill(true);
        }
    }
    let front =
        crate::document::frontmatter::split(doc.text()).map(|(_, body)| 0..doc.span_of(body).start);
    let definitions = doc
        .outline
        .links
        .iter()
        .map(|it| it.span.clone())
        .filter(|it| is_definition(doc.slice(it)));
    for span in front.into_iter().chain(definitions).chain(generated(lines)) {
        pinned[lines.covering(&span)].fill(true);
    }
    pinned
}

pub fn is_definition(link: &str) -> bool {
    link.split_once("]:").is_some_and(|(label, _)| !label.contains("]("))
}

fn overlaps(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}

/// The tables that `evolve-md tables` fills, with their markers. If those do not pair, everything.
fn generated(lines: &Lines) -> Vec<Span> {
    match crate::tables::blocks(lines.doc) {
        Ok(tables) => tables.iter().map(|it| it.opening.start..it.body.end + 1).collect(),
        Err(_) => Vec::from_iter(Some(0..lines.doc.text().len())),
    }
}

/// Also pins what every session needs: the introduction, prohibitions, and how to build and test.
pub fn add_essentials(source: &Source, lines: &Lines, pinned: &mut [bool]) {
    let (doc, prose) = (lines.doc, Stances::new(lines.doc));
    let is_task = |claim: &&crate::claims::Claim| matches!(claim.kind, ClaimKind::Task(_));
    let tasks: Vec<usize> =
        source.claims().iter().filter(is_task).map(|it| it.span.start).collect();
    let has_task = |span: &Span| {
        tasks.get(tasks.partition_point(|at| *at < span.start)).is_some_and(|at| *at < span.end)
    };
    let purposes: Vec<Purpose> = lines
        .sections
        .iter()
        .map(|it| it.heading.map_or(Purpose::Other, |index| prose.purpose(index)))
        .collect();
    pin_wrappers(lines, pinned);
    let mut has_introduction = false;
    for (number, section) in lines.sections.iter().enumerate() {
        let (body, size) = (section.body.clone(), lines.size(&section.body));
        let named = lines.chain(number).filter(|it| !lines.is_title(*it)).map(|it| purposes[it]);
        let purpose = named.take(2).find(|it| !matches!(it, Purpose::Other | Purpose::General));
        let span = lines.span(&body);
        let is_introduction = !has_introduction && size <= INTRODUCTION && number <= 2;
        has_introduction |= size > 0 && !lines.is_title(number);
        let kept = match purpose {
            _ if is_introduction => body,
            Some(Purpose::Prohibitions) if size <= WHOLE_SECTION => body,
            Some(Purpose::Prohibitions) if purposes[number] == Purpose::Prohibitions => {
                opening(lines, &body)
            }
            Some(Purpose::Commands) if has_task(&span) && size <= INTRODUCTION => body,
            Some(Purpose::Commands) => first_commands(lines, &span, &has_task),
            _ => continue,
        };
        pinned[kept].fill(true);
    }
    for block in
        doc.outline.blocks.iter().filter(|block| stands_alone(lines, block) && prose.forbids(block))
    {
        let (own, is_label) = (lines.covering(&block.span), is_label(doc.slice(&block.span)));
        let takes_list = is_label && block.kind == BlockKind::Paragraph;
        let whole = with_continuation(lines, own.clone(), takes_list);
        if lines.size(&whole) <= PROHIBITION && (!is_label || whole != own) {
            pinned[whole].fill(true);
        }
    }
}

/// Tags around several sections, by which another tool finds the text that it wrote.
fn pin_wrappers(lines: &Lines, pinned: &mut [bool]) {
    let mut open = std::collections::HashMap::new();
    for (line, text) in lines.all.iter().enumerate() {
        let at = lines.doc.span_of(text).start;
        let Some(tag) = text.trim_end().strip_prefix('<').and_then(|it| it.strip_suffix('>'))
        else {
            continue;
        };
        if lines.doc.is_opaque(at) {
            continue;
        }
        // With no blank line beside it, a tag is part of a paragraph, which is never split.
        let own =
            lines.doc.outline.block_at(at).map_or(line..line + 1, |it| lines.covering(&it.span));
        match tag.strip_prefix('/').map(|name| open.remove(name)) {
            None => _ = open.insert(tag, own),
            Some(Some(first)) if lines.section_at(first.start) != lines.section_at(line) => {
                pinned[first].fill(true);
                pinned[own].fill(true);
            }
            Some(_) => {}
        }
    }
}

/// Whether a text only introduces what follows it.
fn is_label(text: &str) -> bool {
    let text = text.trim_end();
    text.trim_end_matches(['*', '_']).ends_with([':', '：'])
        || text.ends_with("**") && !text.ends_with(".**")
}

/// The first paragraph, if it is a short one.
fn opening(lines: &Lines, body: &Range<usize>) -> Range<usize> {
    let (span, blocks) = (lines.span(body), &lines.doc.outline.blocks);
    let first = blocks.get(blocks.partition_point(|block| block.span.start < span.start));
    let is_short = |block: &&Block| block.span.end <= span.end && block.span.len() <= PROHIBITION;
    let paragraph = first
        .filter(is_short)
        .filter(|it| it.kind == BlockKind::Paragraph && !is_label(lines.doc.slice(&it.span)));
    paragraph.map_or(0..0, |block| lines.covering(&block.span))
}

/// The block of commands that a section opens with, if it is a short one.
fn first_commands(lines: &Lines, body: &Span, has_task: &dyn Fn(&Span) -> bool) -> Range<usize> {
    let fences = &lines.doc.outline.fences;
    let first = fences.get(fences.partition_point(|fence| fence.span.start < body.start));
    let Some(fence) = first.filter(|fence| fence.span.end <= body.end) else { return 0..0 };
    let opening = body.start..fence.span.end;
    if has_task(&fence.span) && opening.len() <= INTRODUCTION {
        lines.covering(&opening)
    } else {
        0..0
    }
}

/// Whether a block means the same without the text around it. A step, a nested item and one that
/// a label introduces do not.
fn stands_alone(lines: &Lines, block: &Block) -> bool {
    let (doc, line) = (lines.doc, lines.doc.line(block.span.start));
    let is_at_margin =
        !line.starts_with(|c: char| c.is_whitespace() || c.is_ascii_digit() || c == '>');
    let is_introduced =
        block.lead_in.is_some_and(|it| is_label(doc.slice(&doc.outline.blocks[it].span)));
    matches!(block.kind, BlockKind::Item | BlockKind::Paragraph) && is_at_margin && !is_introduced
}

/// With the indented lines that follow, and perhaps the list.
fn with_continuation(lines: &Lines, mut own: Range<usize>, takes_list: bool) -> Range<usize> {
    let continues = |line: &str| {
        line.starts_with([' ', '\t'])
            || takes_list && ["- ", "* ", "+ "].iter().any(|it| line.starts_with(it))
    };
    let following = (own.end..lines.all.len()).filter(|line| !lines.is_blank(*line));
    let last = following.take_while(|line| continues(lines.all[*line])).last();
    own.end = last.map_or(own.end, |line| line + 1);
    own
}
