//! Finds the lines that cannot move, because they would stop working in another file.

use super::imports::ProjectImport;
use super::lines::Lines;
use crate::base::text::Span;
use crate::markdown::{frontmatter, imports};
use crate::project::{OpenFile, Project};

/// For each line, whether it has to stay. `movable` are the imports of the project's own files.
pub fn pinned_lines(
    project: &Project,
    file: &OpenFile,
    lines: &Lines,
    movable: &[ProjectImport],
) -> Vec<bool> {
    let (doc, mut pinned) = (lines.doc, vec![false; lines.all.len()]);
    let foreign = imports::find(doc).into_iter().filter(|it| {
        file.would_import(project, &it.path)
            && movable.binary_search_by_key(&it.span.start, |own| own.span.start + 1).is_err()
    });
    let foreign = foreign
        .map(|it| doc.outline.block_at(it.span.start).map_or(it.span, |block| block.span.clone()));
    let log = doc.log().into_iter().flat_map(|log| &log.parts).map(|part| part.body.clone());
    let front = frontmatter::split(doc.text()).map(|(_, body)| 0..doc.span_of(body).start);
    let definitions = doc.link_definitions().map(|(_, span)| span.clone());
    let spans = foreign.chain(log).chain(doc.index()).chain(front).chain(definitions);
    for span in spans.chain(generated(lines)).filter(|span| !span.is_empty()) {
        pinned[lines.covering(&span)].fill(true);
    }
    pinned
}

/// The tables that `evolve-md tables` fills, with their markers. The whole file if those are unpaired.
fn generated(lines: &Lines) -> Vec<Span> {
    match crate::tables::blocks(lines.doc) {
        Ok(tables) => tables.iter().map(|it| it.opening.start..it.body.end + 1).collect(),
        Err(_) => Vec::from_iter(Some(0..lines.doc.text().len())),
    }
}

/// The opening and closing line of each pair of tags or marker comments that another tool may rely on.
pub fn wrappers(lines: &Lines) -> Vec<[usize; 2]> {
    let (doc, mut open, mut pairs) = (lines.doc, std::collections::HashMap::new(), Vec::new());
    for (line, text) in lines.all.iter().enumerate() {
        let tag = text.trim_end().strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        let Some(tag) = tag.filter(|_| !doc.is_opaque(doc.span_of(text).start)) else { continue };
        match tag.strip_prefix('/').map(|name| open.remove(name)) {
            None => _ = open.insert(tag.split(' ').next().unwrap_or(tag), line),
            Some(first) => pairs.extend(first.map(|first| [first, line])),
        }
    }
    for inner in crate::project::marked_blocks(doc) {
        let ends = [inner.start.saturating_sub(1), inner.end];
        pairs.push(ends.map(|offset| (doc.line_number(offset) - 1).min(lines.all.len() - 1)));
    }
    pairs
}
