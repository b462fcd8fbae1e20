//! Finds the Decisions & Learnings log and splits it into entries.

use super::{Document, Entry, Heading, Teaser, entry};
use crate::base::text::Span;

#[derive(Debug)]
pub struct Log {
    pub parts: Vec<LogPart>,
    pub entries: Vec<Entry>,
    pub teasers: Vec<Teaser>,
}

/// One heading of the log and the text up to the next heading.
#[derive(Debug)]
pub struct LogPart {
    /// The heading's first line, without its line ending.
    pub heading: Span,
    pub body: Span,
    pub is_historic: bool,
    /// Whether every bullet here is meant as an entry. Elsewhere only dated ones are.
    pub is_strict: bool,
}

impl Log {
    pub(super) fn find(doc: &Document) -> Option<Self> {
        let mut log = Self { parts: parts(doc), entries: Vec::new(), teasers: Vec::new() };
        let first = log.parts.first()?.heading.clone();
        for part in &log.parts {
            let (mut is_strict, mut previous_end) = (part.is_strict, None);
            for span in doc.list_items(&part.body) {
                let gap =
                    previous_end.replace(span.end).map_or("", |end| doc.slice(&(end..span.start)));
                is_strict &= !gap.lines().any(opens_another_list);
                match Teaser::parse(doc, &span) {
                    Some(teaser) => log.teasers.push(teaser),
                    None => {
                        log.entries.extend(Entry::parse(doc, span, part.is_historic, is_strict))
                    }
                }
            }
        }
        // A log that someone keeps in another format under the same title is not ours to check.
        let heading = doc.slice(&first);
        let is_ours = heading.contains("### Decisions & Learnings")
            || heading.to_lowercase().contains("recent")
            || log.entries.is_empty()
            || !log.teasers.is_empty()
            || log.entries.iter().any(|entry| entry.date.is_some() && entry.tag.is_some());
        is_ours.then_some(log)
    }

    /// The part that takes new entries.
    pub fn recent(&self) -> &LogPart {
        let strict = self.parts.iter().filter(|part| part.is_strict);
        let holds_entries = |part: &&LogPart| {
            self.entries.iter().any(|entry| part.body.contains(&entry.span.start))
        };
        strict.clone().find(holds_entries).or(strict.clone().next_back()).unwrap_or(&self.parts[0])
    }

    pub fn heading(&self) -> Span {
        self.parts[0].heading.clone()
    }

    pub fn contains(&self, offset: usize) -> bool {
        self.parts.iter().any(|part| (part.heading.start..part.body.end).contains(&offset))
    }

    pub fn entry_at(&self, offset: usize) -> Option<&Entry> {
        let after = self.entries.partition_point(|entry| entry.span.start <= offset);
        self.entries[..after].last().filter(|entry| entry.span.contains(&offset))
    }
}

/// The tags of some entries, most used first.
pub fn tags_by_use(entries: &[Entry]) -> Vec<&str> {
    let mut tags: Vec<&str> = entries.iter().filter_map(|entry| entry.tag.as_deref()).collect();
    tags.sort_unstable();
    let mut runs: Vec<&[&str]> = tags.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.iter().map(|run| run[0]).collect()
}

fn title_words(heading: &Heading) -> Vec<String> {
    let title = heading.title.to_lowercase();
    let words =
        title.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && *word != "and");
    words.map(str::to_owned).collect()
}

fn parts(doc: &Document) -> Vec<LogPart> {
    let mut parts: Vec<LogPart> = Vec::new();
    // The level of the heading that opened the log, while it is open.
    let mut open: Option<u8> = None;
    for (index, heading) in doc.outline.headings.iter().enumerate() {
        let words = title_words(heading);
        let is_title = matches!(&words[..], [a, b, ..] if a == "decisions" && b == "learnings");
        let starts_with =
            |word: &str| words.get(if is_title { 2 } else { 0 }).is_some_and(|first| first == word);
        let is_inside = open.is_some_and(|level| heading.level > level);
        let is_historic = starts_with("historic")
            || (is_inside
                && parts.last().is_some_and(|part| part.is_historic)
                && !starts_with("recent"));
        let opens = is_title || (starts_with("historic") && !parts.is_empty());
        if !is_inside {
            open = opens.then_some(heading.level);
        }
        if open.is_some() {
            parts.push(LogPart {
                heading: doc.span_of(doc.line(heading.span.start)),
                body: heading.span.end..doc.next_heading_start(index),
                is_historic,
                is_strict: !is_historic && (is_title || starts_with("recent")),
            });
        }
    }
    parts
}

impl Document {
    /// Every dated list item, in or out of a log, as archives and spools hold them.
    pub fn dated_items(&self) -> Vec<Entry> {
        let entries = self.all_items().into_iter().filter(|it| Teaser::parse(self, it).is_none());
        entries.filter_map(|span| Entry::parse(self, span, true, false)).collect()
    }

    /// The list items of the whole document.
    pub fn all_items(&self) -> Vec<Span> {
        self.list_items(&(0..self.text().len()))
    }

    /// The list items in `region`, each as whole lines with its continuation.
    ///
    /// This goes by lines rather than by Markdown's lists, because people also type
    /// bullets that Markdown does not know, and indent entries by accident.
    pub fn list_items(&self, region: &Span) -> Vec<Span> {
        let mut items: Vec<Span> = Vec::new();
        let (mut open_indent, mut after_blank) = (None, false);
        for line in self.slice(region).split_inclusive('\n') {
            let line = line.trim_start_matches('\u{feff}');
            let content = line.trim_start();
            if content.is_empty() {
                after_blank = true;
                continue;
            }
            let (span, start) = (self.span_of(line), self.span_of(content).start);
            let indent = line[..start - span.start].replace('\t', "    ").len();
            let is_nested = open_indent.is_some_and(|outer| indent >= outer + 2);
            let is_opaque = self.is_opaque(start);
            let bullet =
                if is_opaque || is_rule(content) { None } else { entry::after_bullet(content) };
            if bullet.is_some_and(|rest| !is_nested || entry::opens_like_entry(rest)) {
                items.push(span);
                open_indent = Some(indent);
            } else if open_indent.is_some()
                && let Some(item) = items.last_mut()
            {
                let continues_block = is_opaque && self.is_opaque(item.end - 1) && !after_blank;
                if is_nested
                    || continues_block
                    || !(after_blank || is_opaque || opens_block(content))
                {
                    item.end = span.end;
                } else {
                    open_indent = None;
                }
            }
            after_blank = false;
        }
        items
    }
}

/// A horizontal rule or a label such as `**Before you commit:**` ends the log, as a heading does.
fn opens_another_list(line: &str) -> bool {
    let is_bold = line.starts_with("**") && line.trim_end().ends_with("**");
    is_rule(line) || is_bold || line.trim_end().ends_with(':')
}

fn is_rule(line: &str) -> bool {
    let marks = || line.chars().filter(|c| !c.is_whitespace());
    ['-', '*', '_', '='].iter().any(|&mark| marks().all(|c| c == mark)) && marks().count() >= 3
}

fn opens_block(line: &str) -> bool {
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_definition = line.starts_with('[') && line.contains("]: ");
    is_heading || is_definition || is_rule(line) || line.starts_with(['>', '<', '|', '@'])
}
