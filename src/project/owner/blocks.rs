//! The blocks that tools write into a file, between a pair of markers.

use crate::base::text::Span;
use crate::markdown::Document;

/// People write tags around their own text too, so only these are known to be a tool's.
const TOOL_TAGS: [&str; 3] = ["laravel-boost-guidelines", "claude-mem-context", "skills_system"];
/// A name that starts with one of these marks the part that a tool leaves to people.
const LEFT_TO_PEOPLE: [&str; 4] = ["manual", "user", "custom", "project"];
/// A name with one of these switches a formatter or a linter off.
const SWITCHES: [&str; 2] = ["ignore", "disable"];
/// How many earlier comments are searched for a closing marker's opening one.
const OPEN_LIMIT: usize = 32;

/// The text between each pair of markers, in order. A block inside another is left out.
pub fn find(doc: &Document) -> Vec<Span> {
    let mut blocks = between_comments(doc);
    blocks.extend(TOOL_TAGS.iter().flat_map(|tag| between_tags(doc, tag)));
    blocks.sort_by_key(|block| block.start);
    blocks.dedup_by(|inner, outer| {
        let overlaps = inner.start < outer.end;
        if overlaps {
            outer.end = outer.end.max(inner.end);
        }
        overlaps
    });
    blocks
}

/// A comment that may be a marker.
struct Marker {
    span: Span,
    /// Its words in lower case, without "start", "begin" and "end".
    name: Vec<String>,
    says_start: bool,
    closes: bool,
}

impl Marker {
    fn read(doc: &Document, span: &Span) -> Self {
        let text = doc.slice(span).trim_start_matches("<!--").trim_start();
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let (sides, name): (Vec<String>, Vec<String>) = words
            .map(str::to_lowercase)
            .partition(|word| ["start", "begin", "end"].contains(&word.as_str()));
        let says_start = sides.first().is_some_and(|side| side != "end");
        let closes = text.starts_with('/') || !sides.is_empty() && !says_start;
        Self { span: span.clone(), name, says_start, closes }
    }

    /// The opening marker often says more than the closing one, such as a version or a warning.
    fn is_closed_by(&self, closing: &Self) -> bool {
        match closing.name.first() {
            None => self.says_start,
            Some(first) if self.says_start => self.name.first() == Some(first),
            Some(_) => self.name.starts_with(&closing.name),
        }
    }

    fn is_a_tools(&self) -> bool {
        !self.name.first().is_some_and(|first| LEFT_TO_PEOPLE.contains(&first.as_str()))
            && !self.name.iter().any(|word| SWITCHES.contains(&word.as_str()))
    }
}

fn between_comments(doc: &Document) -> Vec<Span> {
    let (mut open, mut blocks) = (Vec::<Marker>::new(), Vec::new());
    for marker in doc.outline.comments.iter().map(|span| Marker::read(doc, span)) {
        if !marker.closes {
            open.push(marker);
            continue;
        }
        let mut recent = (0..open.len()).rev().take(OPEN_LIMIT);
        if let Some(index) = recent.find(|index| open[*index].is_closed_by(&marker)) {
            if open[index].is_a_tools() {
                blocks.push(open[index].span.end..marker.span.start);
            }
            open.truncate(index);
        }
    }
    blocks
}

fn between_tags(doc: &Document, tag: &str) -> Vec<Span> {
    let (opening, closing) = (format!("<{tag}"), format!("</{tag}>"));
    let (mut start, mut blocks) = (None, Vec::new());
    for line in doc
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::trim)
        .filter(|line| line.starts_with('<'))
    {
        let span = doc.span_of(line);
        if doc.outline.fence_at(span.start).is_some() {
            continue;
        }
        if line.starts_with(&opening) {
            start = Some(span.end);
        } else if line == closing {
            blocks.extend(start.take().map(|start| start..span.start));
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bodies(opening: &str, closing: &str) -> Vec<String> {
        let doc = Document::parse(format!("Mine.\n\n{opening}\n\nTheirs.\n\n{closing}\n\nMine.\n"));
        find(&doc).iter().map(|body| doc.slice(body).trim().to_owned()).collect()
    }

    #[test]
    fn a_pair_of_markers_makes_a_block() {
        for (opening, closing) in [
            ("<!-- kit:start -->", "<!-- kit:end -->"),
            ("<!-- BEGIN KIT (auto-managed; do not edit) -->", "<!-- END KIT -->"),
            ("<!-- kit configuration start-->", "<!-- kit configuration end-->"),
            ("<!-- kit-rules-v2 -->", "<!-- end-kit-rules -->"),
            ("<!-- kit -->", "<!-- /kit -->"),
            ("<!-- BEGIN kit -->", "<!-- END -->"),
            ("<!-- KIT:project-start source:A.md -->", "<!-- KIT:project-end -->"),
            ("<laravel-boost-guidelines>", "</laravel-boost-guidelines>"),
        ] {
            assert_eq!(bodies(opening, closing), ["Theirs."], "{opening}");
        }
    }

    #[test]
    fn other_comments_and_tags_do_not() {
        for (opening, closing) in [
            ("<!-- kit:start -->", "<!-- other:end -->"),
            ("<!-- kit:start -->", ""),
            ("<!-- keep this short -->", "<!-- keep this at the end -->"),
            ("<!-- MANUAL ADDITIONS START -->", "<!-- MANUAL ADDITIONS END -->"),
            ("<!-- prettier-ignore-start -->", "<!-- prettier-ignore-end -->"),
            ("<critical-rules>", "</critical-rules>"),
            ("```\n<!-- kit:start -->", "<!-- kit:end -->\n```"),
        ] {
            assert_eq!(bodies(opening, closing), [""; 0], "{opening}");
        }
    }

    #[test]
    fn nested_blocks_are_one() {
        let found = bodies("<!-- a start -->\n<!-- b start -->", "<!-- b end -->\n<!-- a end -->");
        assert_eq!(found, ["<!-- b start -->\n\nTheirs.\n\n<!-- b end -->"]);
    }
}
