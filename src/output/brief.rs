//! Renders waiting statements for a reader, in the order of their files, with headings and notes.

use std::collections::{HashMap, HashSet};

use crate::base::text::{Span, clip, is_hidden, printable, tokens};
use crate::markdown::Document;
use crate::review::answer::{SHORT_ID, end_mark};
use crate::review::queue::Waiting;
use crate::review::since::Checkout;
use crate::review::touch::LineKind;
use crate::review::{Reviewed, rewording};

const INSTRUCTIONS: &str = include_str!("brief.md");
/// Bytes of the text before a statement, or of what introduces it, that are shown as context.
const CONTEXT_LIMIT: usize = 600;
const NOTE_LIMIT: usize = 300;
/// In tokens. Small files share a batch up to the first size, and a file is split at the second.
const SHARED_BATCH: usize = 4_000;
const LARGEST_BATCH: usize = 10_000;

/// All that a model needs to judge the statements and to answer.
pub fn brief(waiting: &[Waiting], checkout: &Checkout) -> String {
    // A client attaches the file that follows an `@` in a prompt, even one outside the project.
    let end = end_mark(waiting.iter().map(|one| &one.statement), checkout).replace('@', "\\u0040");
    let body = without_mentions(&render(waiting, false));
    format!(
        "{INSTRUCTIONS}{body}\nWhen you have checked them all, end with this line, copied exactly:\n\n{end}\n"
    )
}

fn without_mentions(text: &str) -> String {
    let (mut out, mut previous) = (String::with_capacity(text.len()), ' ');
    for c in text.chars() {
        if c == '@' && !previous.is_ascii_graphic() {
            out.push('\\');
        }
        out.push(c);
        previous = c;
    }
    out
}

/// Splits the statements into runs that each suit one reader.
pub fn batches(waiting: &[Waiting]) -> Vec<&[Waiting]> {
    let (mut batches, mut start, mut end, mut filled) = (Vec::new(), 0, 0, 0);
    for file in waiting.chunk_by(|a, b| a.statement.file().name == b.statement.file().name) {
        let mut is_full = filled + file.iter().map(size).sum::<usize>() > SHARED_BATCH;
        for one in file {
            if end > start && (is_full || filled > LARGEST_BATCH) {
                batches.push(&waiting[start..end]);
                (start, filled) = (end, 0);
            }
            (end, filled, is_full) = (end + 1, filled + size(one), false);
        }
    }
    batches.extend((end > start).then(|| &waiting[start..]));
    batches
}

fn size(one: &Waiting) -> usize {
    tokens(&one.statement.wording)
}

/// An estimate of the readers' input and output. The factors are from the trial in docs/figures.md.
pub fn estimated_tokens(waiting: &[Waiting]) -> usize {
    const FOR_EACH_READER: usize = 4_000;
    const FOR_EACH_TOKEN: usize = 5;
    let all = FOR_EACH_READER * batches(waiting).len()
        + FOR_EACH_TOKEN * waiting.iter().map(size).sum::<usize>();
    all.next_multiple_of(1000)
}

/// A person gets line numbers, and the ids that the JSON has.
pub fn render(waiting: &[Waiting], is_for_a_person: bool) -> String {
    let mut files: HashMap<&str, Vec<&Waiting>> = HashMap::new();
    for one in waiting {
        files.entry(&one.statement.file().name).or_default().push(one);
    }
    let mut writer = BriefWriter { is_for_a_person, ..BriefWriter::default() };
    for mut file in waiting.iter().filter_map(|one| files.remove(&*one.statement.file().name)) {
        file.sort_by_key(|one| one.statement.span().start);
        writer.text += &format!("\nFile {}\n", printable(&file[0].statement.file().name));
        writer.shown = 0;
        file.into_iter().for_each(|one| writer.add(one));
        writer.close_fence();
    }
    writer.text
}

#[derive(Default)]
struct BriefWriter<'a> {
    is_for_a_person: bool,
    text: String,
    /// The offset up to which the file has been shown or passed over.
    shown: usize,
    /// The end of the fence that has been opened.
    fence_end: Option<usize>,
    facts: HashSet<&'a str>,
    /// The full id that each short one stands for.
    ids: HashMap<&'a str, &'a str>,
}

impl<'a> BriefWriter<'a> {
    fn add(&mut self, one: &'a Waiting) {
        let (doc, span, notes) = (&one.statement.file().doc, one.statement.span(), &one.notes);
        if self.fence_end.is_some_and(|end| end <= span.start) {
            self.close_fence();
        }
        for context in introductions(doc, span.start) {
            self.context(doc, context);
        }
        let fence = doc.outline.fence_at(span.start);
        if let Some(fence) = fence.filter(|_| self.fence_end.is_none()) {
            self.line("", &format!("```{}", clip(&fence.language, 20)));
            self.fence_end = Some(fence.span.end);
        }
        let outer = rewording::container(doc, span.start);
        self.context(doc, outer.map_or(span.start, |it| it.start)..span.start);
        let label = self.label(&one.statement);
        self.passage(doc, &span, &label);

        for doubt in &notes.doubts {
            self.note(doubt);
        }
        for line in one.cause.iter().flat_map(|cause| &cause.lines) {
            let mark = match line.kind {
                LineKind::Context => ' ',
                LineKind::Removed => '-',
                LineKind::Added => '+',
            };
            self.text += &format!("{}= {:>5} {mark} {}\n", self.margin(""), line.number, line.text);
        }
        notes.repeats.iter().for_each(|repeats| self.note(repeats));
        for fact in &notes.facts {
            if self.facts.insert(fact) {
                self.note(fact);
            }
        }
    }

    fn label(&mut self, one: &'a Reviewed) -> String {
        let short = &one.id[..SHORT_ID];
        let is_unique = *self.ids.entry(short).or_insert(&one.id) == one.id;
        match self.is_for_a_person {
            true => format!("{} {:>4} ", one.id, one.line()),
            false if is_unique => short.to_owned(),
            false => one.id.clone(),
        }
    }

    fn context(&mut self, doc: &Document, span: Span) {
        let mut start = span.start.max(self.shown);
        if span.end > start + CONTEXT_LIMIT {
            start = doc.text().ceil_char_boundary(span.end - CONTEXT_LIMIT);
        }
        let text = doc.text().get(start..span.end).unwrap_or("").trim();
        if text.contains(char::is_alphanumeric) {
            self.passage(doc, &doc.span_of(text), "");
        }
    }

    fn passage(&mut self, doc: &Document, span: &Span, label: &str) {
        let marker = rewording::marker(doc, span).unwrap_or("  ");
        let text = format!("{marker}{}", rewording::shown(doc, span));
        for (index, line) in text.lines().enumerate() {
            // `+` marks a statement's further lines, as opposed to context.
            let label = if index == 0 || label.is_empty() { label } else { "+" };
            self.line(label, line);
        }
        self.shown = span.end;
    }

    fn close_fence(&mut self) {
        if self.fence_end.take().is_some() {
            self.line("", "```");
        }
    }

    /// The bar keeps the file's text from passing for a note or an instruction.
    fn line(&mut self, label: &str, text: &str) {
        let text = text.replace(|c| is_hidden(c) && c != '\t', " ");
        self.text += &format!("{}| {}\n", self.margin(label), text.trim_end());
    }

    fn note(&mut self, text: &str) {
        self.text += &format!("{}= {}\n", self.margin(""), clip(text, NOTE_LIMIT));
    }

    fn margin(&self, label: &str) -> String {
        format!("{label:>0$}", if self.is_for_a_person { 18 } else { 0 })
    }
}

/// The headings over an offset, and the blocks that introduce its list, table or fence, in order.
fn introductions(doc: &Document, offset: usize) -> Vec<Span> {
    let outline = &doc.outline;
    let lead_ins =
        std::iter::successors(outline.lead_in_at(offset), |it| outline.blocks.get(it.lead_in?));
    let headings = outline.headings_over(offset).map(|heading| heading.span.clone());
    let headings = headings.filter(|span| !span.contains(&offset));
    let mut spans: Vec<Span> =
        headings.chain(lead_ins.take(16).map(|it| it.span.clone())).collect();
    spans.sort_by_key(|span| span.start);
    spans
}
