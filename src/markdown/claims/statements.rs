//! A document cut into statements: the units that a reader can judge to be true or false.

use std::collections::HashSet;

use super::claim::Stance;
use super::cues::Role;
use super::passage::{Passage, Run};
use super::stance::Stances;
use super::tokens::Piece;
use crate::base::text::Span;
use crate::markdown::{BlockKind, Document, Fence, secrets};

/// The languages of fences in which each line says something of its own.
const BY_LINE: &[&str] = &[
    "",
    "bash",
    "sh",
    "shell",
    "zsh",
    "console",
    "text",
    "txt",
    "plain",
    "plaintext",
    "tree",
    "powershell",
];
/// A sentence with fewer words belongs to the one before it.
const LEAST_WORDS: usize = 3;
/// Bytes after which a bracket is taken never to close.
const ASIDE_LIMIT: usize = 600;

/// A sentence, a heading, a table's row, a line of a command block or a diagram, or a code example.
#[derive(Clone, Debug)]
pub struct Statement {
    pub span: Span,
    /// It may state a fact. An order or a preference that names nothing does not.
    pub is_factual: bool,
    /// It has a negation, so something that is added can make it false.
    pub is_negated: bool,
}

/// In the order of the text.
pub fn find(doc: &Document) -> Vec<Statement> {
    let prose = Stances::new(doc);
    let mut found = with_void(doc, &prose);
    found.retain(|it| prose.at(&it.span) != Stance::Void);
    found
}

/// Also those that claim nothing of today's project, as in a changelog. They may still give orders.
pub fn with_void(doc: &Document, prose: &Stances) -> Vec<Statement> {
    let blocks = &doc.outline.blocks;
    let mut found = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let Some(passage) = prose.passage_at(block.span.start) else { continue };
        match block.kind {
            // It matters only where it has a claim, as "Markers (`pytest.ini`)" does.
            BlockKind::Heading => found.push(Statement {
                span: trimmed(doc, &block.span),
                is_factual: false,
                is_negated: false,
            }),
            BlockKind::Row => {
                let is_head = blocks.get(index + 1).is_some_and(|next| next.lead_in == Some(index));
                found.extend((!is_head).then(|| Statement {
                    span: trimmed(doc, &block.span),
                    is_factual: true,
                    is_negated: passage.has(&passage.all(), Role::Negation),
                }));
            }
            BlockKind::Paragraph | BlockKind::Item => {
                found.extend(sentences(doc, passage, &block.span))
            }
        }
    }
    found.extend(doc.outline.fences.iter().flat_map(|fence| in_fence(doc, fence)));
    found.extend(doc.outline.html.iter().flat_map(|block| between_tags(doc, block)));
    found.retain(|it| doc.slice(&it.span).contains(char::is_alphanumeric));
    found.sort_by_key(|statement| statement.span.start);
    found
}

fn trimmed(doc: &Document, span: &Span) -> Span {
    doc.span_of(doc.slice(span).trim().trim_start_matches(['>', ' ', '\r', '\n']))
}

fn sentences(doc: &Document, passage: &Passage, block: &Span) -> Vec<Statement> {
    let mut runs: Vec<Run> = Vec::new();
    let mut start = 0;
    for at in passage.all() {
        let is_last = at + 1 == passage.tokens.len();
        let is_end = passage.is(at, &Piece::SentenceEnd) && at - start >= LEAST_WORDS && {
            // A full stop within brackets is an abbreviation's, or an aside's.
            let so_far = &doc.text()[passage.tokens[start].span.start..passage.tokens[at].span.end];
            so_far.len() > ASIDE_LIMIT || so_far.rfind('(') <= so_far.rfind(')')
        };
        if is_last || is_end {
            match runs.last_mut() {
                Some(previous) if at - start < LEAST_WORDS => previous.end = at + 1,
                _ => runs.push(start..at + 1),
            }
            start = at + 1;
        }
    }
    let mut from = block.start;
    let statement = |run: Run| {
        let stop = passage.tokens[run.end - 1].span.end;
        let rest = doc.text()[stop..block.end].trim_start_matches(['*', '_', '"', ')']);
        let end = if run.end == passage.tokens.len() { block.end } else { block.end - rest.len() };
        let span = trimmed(doc, &(std::mem::replace(&mut from, end)..end));
        let is_factual = is_factual(doc, passage, &run);
        Statement { span, is_factual, is_negated: passage.has(&run, Role::Negation) }
    };
    runs.into_iter().map(statement).collect()
}

fn is_factual(doc: &Document, passage: &Passage, run: &Run) -> bool {
    let tokens = &passage.tokens[run.clone()];
    let first = passage.first_word(run.clone());
    // Code, a number, a path or a product's name can be wrong, whatever the sentence's mood.
    let names_something = run.clone().any(|at| {
        let written = doc.slice(&passage.tokens[at].span);
        let is_name = Some(at) != first
            && written.starts_with(char::is_uppercase)
            && written.contains(char::is_lowercase)
            && at > 0
            && !passage.is(at - 1, &Piece::Colon);
        passage.is(at, &Piece::Code)
            || passage.tokens[at].word().is_some()
                && (is_name || written.contains(|c: char| c.is_ascii_digit() || "./_".contains(c)))
    });
    let is_label = passage.is(run.end - 1, &Piece::Colon) && tokens.len() <= 6;
    let has_code = tokens.iter().any(|token| token.piece == Piece::Code);
    let after_label = passage.first_word(passage.after_last(run.clone(), &Piece::Colon));
    let is_order = first.into_iter().chain(after_label).any(|at| passage.starts(at, Role::Order))
        || passage.has(run, Role::Duty);
    (has_code || !is_label) && (names_something || !is_order)
}

/// The lines of text right below a tag such as `<rules>`, which Markdown takes for HTML.
fn between_tags<'a>(doc: &'a Document, block: &Span) -> impl Iterator<Item = Statement> + use<'a> {
    let lines = doc.slice(block).lines().map(|line| line.trim().trim_start_matches(['>', ' ']));
    let texts =
        lines.map(|line| ["- ", "* "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line));
    let is_text = |text: &&str| {
        !text.starts_with('<') && !text.ends_with('>') && !doc.is_opaque(doc.span_of(text).start)
    };
    texts.filter(is_text).map(|text| Statement {
        span: doc.span_of(text),
        is_factual: true,
        is_negated: false,
    })
}

pub fn is_read_by_line(fence: &Fence) -> bool {
    BY_LINE.contains(&fence.language.as_str())
}

pub fn in_fence(doc: &Document, fence: &Fence) -> Vec<Statement> {
    let fact = |span: Span| Statement {
        span: doc.span_of(doc.slice(&span).trim()),
        is_factual: true,
        is_negated: false,
    };
    if !is_read_by_line(fence) {
        return vec![fact(fence.body.clone())];
    }
    // A comment goes with the command below it, and a continued line with its start.
    let (mut found, mut start) = (Vec::new(), None);
    for line in doc.slice(&fence.body).lines().map(str::trim) {
        let span = doc.span_of(line);
        if line.is_empty() {
            start = None;
        } else if line.starts_with('#') || line.ends_with('\\') {
            start.get_or_insert(span.start);
        } else {
            found.push(fact(start.take().unwrap_or(span.start)..span.end));
        }
    }
    found
}

/// Its words, whatever their wrapping, padding and emphasis.
pub fn wording(text: &str) -> String {
    let lines = text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']));
    let words =
        lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || "│├└─".contains(c)));
    let words = words.map(|word| word.replace("**", "")).filter(|word| !word.is_empty());
    let mut joined = String::with_capacity(text.len());
    for word in words {
        // Text in a script without spaces may be wrapped anywhere. Korean has spaces.
        let is_wrap = joined.ends_with(|c: char| !c.is_ascii())
            && word.starts_with(|c| super::tokens::is_unspaced(c) && !matches!(c, '가'..='힣'));
        if !joined.is_empty() && !is_wrap {
            joined.push(' ');
        }
        joined.push_str(&word);
    }
    joined
}

/// Those of a file's statements, with credentials crossed out as they are in a `Source`.
pub fn wordings(text: &str) -> HashSet<String> {
    let doc = Document::parse(secrets::masked(text));
    find(&doc).iter().map(|statement| wording(doc.slice(&statement.span))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(text: &str) -> Vec<String> {
        let doc = Document::parse(text);
        find(&doc)
            .iter()
            .filter(|it| it.is_factual)
            .map(|it| wording(doc.slice(&it.span)))
            .collect()
    }

    #[test]
    fn wording_drops_wrapping_and_keeps_spaces_and_redirects() {
        assert_eq!(wording("Run **a** >\n> b, 日本\n語"), "Run a > b, 日本語");
        assert_eq!(wording("설정 파일"), "설정 파일");
    }

    #[test]
    fn sentences_rows_and_commands_are_statements() {
        assert_eq!(
            facts("# T\n\n> **New users start\n> on Lite.** They pay later. Ok."),
            ["New users start on Lite.", "They pay later. Ok."]
        );
        assert_eq!(facts("<rules>\n- It is Redis.\n<!--\nOld.\n-->\n</rules>"), ["It is Redis."]);
        assert_eq!(facts("| A | B |\n|---|---|\n| x   | y |"), ["| x | y |"]);
        assert_eq!(
            facts("```sh\n# Build\nmake \\\n  all\nmake test\n```"),
            ["# Build make \\ all", "make test"]
        );
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn statements_never_overlap(text in r"(Word|word|`a.b`|`Ab`|\[Ab\]\(c\)|é|語。|[ .:|>*#)\-]|\n|\n\n|```\n){0,40}") {
            let found = find(&Document::parse(&text));
            assert!(found.is_sorted_by(|a, b| a.span.end <= b.span.start), "{found:?}");
        }
    }

    #[test]
    fn an_order_is_a_fact_only_where_it_names_something() {
        assert_eq!(
            facts(
                "Keep functions short.\n\nYou should write tests.\n\nKey points:\n\n~~It is old.~~"
            ),
            [""; 0]
        );
        assert_eq!(facts("Use `cn()` for classes.\n\nAlways test with Cypress.").len(), 2);
    }
}
