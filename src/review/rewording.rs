//! Puts a reader's replacement in a statement's place. Nothing here does I/O.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::base::finding::Edit;
use crate::base::text::{Span, span_of};
use crate::markdown::{BlockKind, Document};

/// The characters that draw a directory tree.
pub(super) const TREE_LINES: [char; 5] = ['│', '├', '└', '─', ' '];

/// A statement as a reader is shown it: prose on one line, and code as it is.
pub fn shown(doc: &Document, span: &Span) -> String {
    match doc.outline.fence_at(span.start) {
        Some(_) => doc.slice(span).replace("\r\n", "\n"),
        None => words(doc.slice(span)).join(" "),
    }
}

/// The indentation and the list marker before a statement. `None` if words stand there.
pub fn marker<'a>(doc: &'a Document, span: &Span) -> Option<&'a str> {
    /// Keeps the many sentences of one long line from each reading all of it.
    const LIMIT: usize = 120;
    let before = &doc.text()[doc.full_line(span.start).start..span.start];
    if before.len() > LIMIT {
        return None;
    }
    let is_first = |block: &Span| {
        !doc.text()[block.start.min(span.start)..span.start].contains(char::is_alphanumeric)
    };
    let block = doc.outline.block_at(span.start);
    block.is_none_or(|block| is_first(&block.span)).then_some(before)
}

/// Without the list marker, which readers tend to copy along with the statement.
pub fn without_marker<'a>(doc: &Document, span: &Span, text: &'a str) -> &'a str {
    let marker = marker(doc, span).unwrap_or("").trim_start();
    let is_bullet = marker.ends_with("- ") || marker.ends_with("* ") || marker.ends_with("+ ");
    let markers = [marker].into_iter().chain(["- ", "* "].into_iter().filter(|_| is_bullet));
    let mut rests =
        markers.filter(|it| !it.is_empty()).filter_map(|it| text.trim_start().strip_prefix(it));
    rests.next().unwrap_or(text)
}

/// What a replacement would break within its own block.
pub(super) fn syntax_fault(doc: &Document, span: &Span, replacement: &str) -> Option<&'static str> {
    let old = doc.slice(span);
    if doc.outline.fence_at(span.start).is_some() {
        let marks = |text: &str| text.matches("```").count() + text.matches("~~~").count();
        return (marks(replacement) > marks(old))
            .then_some("the replacement has a code fence of its own");
    }
    let bars = |row: &str| row.matches('|').count() - row.matches("\\|").count();
    let is_row = doc.outline.block_at(span.start).is_some_and(|it| it.kind == BlockKind::Row);
    if is_row && replacement.lines().any(|row| bars(row) != bars(old)) {
        return Some("the replacement has another number of cells");
    }
    let new = if replacement.is_empty() { String::new() } else { reworded(doc, span, replacement) };
    (has_open_emphasis(&new) != has_open_emphasis(old))
        .then_some("the edit would leave a `**` unpaired")
}

fn has_open_emphasis(text: &str) -> bool {
    let outside_code = text.split('`').step_by(2);
    outside_code.map(|part| part.matches("**").count()).sum::<usize>() % 2 == 1
}

fn words(text: &str) -> Vec<&str> {
    let lines = text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']));
    lines.flat_map(str::split_whitespace).collect()
}

/// `replacements` are in the order of the text. An empty one removes its statement.
pub fn edits(doc: &Document, replacements: &[(Span, &str)]) -> Vec<Edit> {
    let (mut edits, mut removals) = (Vec::new(), Vec::<Span>::new());
    for (span, replacement) in replacements {
        if !replacement.is_empty() {
            edits.push(Edit::replace(span.clone(), reworded(doc, span, replacement)));
        } else if let Some(last) =
            removals.last_mut().filter(|last| are_neighbours(doc, last, span))
        {
            last.end = span.end;
        } else {
            removals.push(span.clone());
        }
    }
    let mut whole: Vec<Span> = Vec::new();
    for span in removals.iter().map(|span| with_surroundings(doc, span)) {
        match whole.last_mut() {
            Some(last) if span.start <= last.end => last.end = span.end,
            _ => whole.push(span),
        }
    }
    edits.extend(whole.into_iter().map(|span| Edit::delete(with_spare_blank_line(doc, span))));
    edits.sort_by_key(|edit| edit.span.start);
    edits
}

fn reworded(doc: &Document, span: &Span, replacement: &str) -> String {
    let (old, literal) = (doc.slice(span), replacement.replace('\n', doc.newline()));
    if doc.outline.fence_at(span.start).is_some() {
        let branch = &old[..old.len() - old.trim_start_matches(TREE_LINES).len()];
        let branch = if replacement.starts_with(TREE_LINES) { "" } else { branch };
        return format!("{branch}{literal}");
    }
    if replacement.contains('\n') {
        return literal;
    }
    let merged = merge_words(old, replacement);
    if has_open_emphasis(&merged) == has_open_emphasis(old) { merged } else { literal }
}

/// The words that stay keep their bytes, and the lines break where they did.
fn merge_words(old: &str, new: &str) -> String {
    let (old_words, new_words) = (words(old), Vec::from_iter(new.split_whitespace()));
    let gap_before = |index: usize| {
        let span = |at: usize| span_of(old, old_words[at]);
        if index == 0 { " " } else { &old[span(index - 1).end..span(index).start] }
    };
    // A replacement that was made from the JSON's `text` has lost its emphasis.
    let key =
        |word: &&str| if new.contains("**") { word.to_string() } else { word.replace("**", "") };
    let [old_keys, new_keys] =
        [&old_words, &new_words].map(|all| Vec::from_iter(all.iter().map(key)));
    let (mut merged, mut line_break) = (String::new(), None);
    for operation in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let (tag, mut from, to) = operation.as_tag_tuple();
        for index in to {
            let replaced = from.next();
            let gap = line_break.take().or(replaced.map(gap_before)).unwrap_or(" ");
            if !merged.is_empty() {
                merged += gap;
            }
            merged += replaced
                .filter(|_| tag == DiffTag::Equal)
                .map_or(new_words[index], |at| old_words[at]);
        }
        line_break = from.map(gap_before).find(|gap| gap.contains('\n')).or(line_break);
    }
    merged
}

/// The paragraph, item, row or fence that holds an offset.
pub fn container(doc: &Document, offset: usize) -> Option<&Span> {
    let fence = doc.outline.fence_at(offset).map(|fence| &fence.body);
    fence.or(doc.outline.block_at(offset).map(|block| &block.span))
}

/// White space, or a block quote's marker.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '>'
}

fn is_blank(text: &str) -> bool {
    text.chars().all(is_gap)
}

fn are_neighbours(doc: &Document, first: &Span, second: &Span) -> bool {
    container(doc, first.start) == container(doc, second.start)
        && is_blank(&doc.text()[first.end..second.start])
}

/// With the space between it and the next sentence, or with its lines if nothing else is on them.
fn with_surroundings(doc: &Document, span: &Span) -> Span {
    let text = doc.text();
    // The parser also ends a line at a lone `\r`, which `full_line` would reach past.
    let lines = |span: &Span| {
        let whole = doc.full_line(span.start).start..doc.full_line(span.end - 1).end;
        let start = text[whole.start..span.start]
            .rfind('\r')
            .map_or(whole.start, |at| whole.start + at + 1);
        let after =
            text[span.end..whole.end].strip_suffix("\r\n").unwrap_or(&text[span.end..whole.end]);
        start..after.find('\r').map_or(whole.end, |at| span.end + at + 1)
    };
    let outer = container(doc, span.start).unwrap_or(span);
    let before = &text[outer.start.min(span.start)..span.start];
    let after = &text[span.end..outer.end.max(span.end)];
    let is_alone = is_blank(before) && is_blank(after);
    if let Some(fence) = doc.outline.fence_at(span.start) {
        return lines(if is_alone { &fence.span } else { span });
    }
    if is_alone {
        lines(span)
    } else if is_blank(after) {
        // A `>` is part of the gap only at the start of a line.
        let kept = before.lines().rfind(|line| !is_blank(line)).unwrap_or(before);
        doc.span_of(kept.trim_end()).end..span.end
    } else {
        span.start..span.end + after.len() - after.trim_start_matches(is_gap).len()
    }
}

/// Removing a paragraph would leave two blank lines in a row, or one at the end.
fn with_spare_blank_line(doc: &Document, span: Span) -> Span {
    if doc.full_line(span.start).start != span.start || doc.line_number(span.start) == 1 {
        return span;
    }
    let above = doc.full_line(span.start - 1);
    let is_blank_below =
        doc.full_line(span.end).start == span.end && doc.line(span.end).trim().is_empty();
    let end = doc.outline.fence_at(above.start).map_or(doc.text().len(), |fence| fence.body.end);
    if doc.slice(&above).trim().is_empty() && (is_blank_below || span.end == end) {
        above.start..span.end
    } else {
        span
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::finding::apply_edits;
    use crate::markdown::claims::statements;

    /// Replaces each statement that has `false` in it.
    fn corrected(text: &str, replacement: &str) -> String {
        let doc = Document::parse(text);
        let spans = statements::find(&doc).into_iter().map(|it| it.span);
        let own = spans.filter(|span| doc.slice(span).contains("false"));
        apply_edits(text, edits(&doc, &Vec::from_iter(own.map(|span| (span, replacement)))))
    }

    #[test]
    fn only_the_changed_words_change() {
        for (text, replacement, result) in [
            ("> It is\r\n> false here.\r\n", "It is true here.", "> It is\r\n> true here.\r\n"),
            ("- It is\n  false, and so on.", "It is so on.", "- It is\n  so on."),
            ("**Key**: a false one.", "Key: a true one.", "**Key**: a true one."),
            ("A **very false** one.", "A very true one.", "A very true one."),
            ("| A |\n|-|\n| false   |\n", "| true |", "| A |\n|-|\n| true   |\n"),
            ("```\n├── false/ # a\n```\n", "true/ # a", "```\n├── true/ # a\n```\n"),
            ("```sh\r\n# a\r\nfalse\r\n```", "# b\ntrue", "```sh\r\n# b\r\ntrue\r\n```"),
        ] {
            assert_eq!(corrected(text, replacement), result);
        }
    }

    #[test]
    fn a_removal_leaves_no_empty_item_fence_or_paragraph() {
        for (text, result) in [
            ("- One is true.\n- Two is false.\n- Three.\n", "- One is true.\n- Three.\n"),
            ("- One is false. Two is false.\n- Three.\n", "- Three.\n"),
            ("1. One is false. Two is true.\n", "1. Two is true.\n"),
            ("One is true.\nTwo is false.\n", "One is true.\n"),
            ("> One is true.\n> Two is false.\n", "> One is true.\n"),
            ("# A\r\n\r\nIt is false.\r\n\r\nB\r\n", "# A\r\n\r\nB\r\n"),
            ("- One is true.\r- Two is false.\r- Three.\r", "- One is true.\r- Three.\r"),
            ("A\n\n- a false\n- b false\n", "A\n"),
            ("A\n\nIt is false.\n\nIt is false too.\n\nB\n", "A\n\nB\n"),
            ("```sh\n# a\nfalse\ntrue\n```\n", "```sh\ntrue\n```\n"),
            ("```sh\ntrue\n\nfalse\n```\n", "```sh\ntrue\n```\n"),
            ("A\n\n```sh\nfalse\n```\n\nB\n", "A\n\nB\n"),
            ("| A |\n|-|\n| false |\n| true |\n", "| A |\n|-|\n| true |\n"),
            ("\u{feff}It is false.\nIt is true.\n", "\u{feff}It is true.\n"),
        ] {
            assert_eq!(corrected(text, ""), result);
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn merged_words_are_the_new_ones(old in "[abc]( [abc]|\n  [abc]){0,12}", new in "[abd]( [abd]){0,12}") {
            assert_eq!(words(&merge_words(&old, &new)).join(" "), new);
            assert_eq!(merge_words(&old, &words(&old).join(" ")), old);
        }

        #[test]
        fn a_removal_takes_no_other_statements_words(text in r"(One is false\.|Two is kept\.|- |> |## |<a>|é| |\n|\r|\n\n|```\n){0,24}") {
            let doc = Document::parse(text.as_str());
            let all = statements::find(&doc);
            let removed = all.iter().map(|it| doc.slice(&it.span)).filter(|it| it.contains("false"));
            let lost: usize = removed.map(|it| it.matches("kept").count()).sum();
            let _ = corrected(&text, "It is so.");
            assert_eq!(corrected(&text, "").matches("kept").count(), text.matches("kept").count() - lost);
        }
    }
}
