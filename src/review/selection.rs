//! Selects the statements that are worth reviewing, from the file's text alone.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::base::text::{Span, covers};
use crate::markdown::boilerplate::{INDEX_LEAD, LOG_GUIDE, TABLE_MARKERS};
use crate::markdown::claims::ClaimKind::{self, Glob, Path, Symbol, Task};
use crate::markdown::claims::Stance;
use crate::markdown::claims::statements::{self, Statement};
use crate::markdown::{BlockKind, markers};
use crate::project::Source;

static OWN_WORDINGS: LazyLock<HashSet<String>> =
    LazyLock::new(|| statements::wordings(&format!("{LOG_GUIDE}\n{INDEX_LEAD}\n")));

pub struct Selection<'a> {
    file: &'a Source,
    tables: Vec<Span>,
}

impl<'a> Selection<'a> {
    pub fn of(file: &'a Source) -> Self {
        // `stale-table` reports markers that do not pair up.
        let blocks = markers::find(&file.doc, &TABLE_MARKERS).unwrap_or_default();
        Self { file, tables: blocks.into_iter().map(|block| block.body).collect() }
    }

    pub fn includes(&self, statement: &Statement, wording: &str) -> bool {
        let (doc, span) = (&self.file.doc, &statement.span);
        let is_in_index =
            doc.outline.lead_in_at(span.start).is_some_and(|it| doc.slice(&it.span) == INDEX_LEAD);
        if OWN_WORDINGS.contains(wording)
            || is_in_index
            || covers(&self.tables, span.start)
            || doc.suppressions().covers("all", doc.line_number(span.start))
        {
            return false;
        }
        if doc.outline.block_at(span.start).is_some_and(|it| it.kind == BlockKind::Heading) {
            // Any of a title's words may be tried as a tool's name.
            return self
                .has_claim(span, |kind| matches!(kind, Path(_) | Glob(_) | Symbol(_) | Task(_)));
        }
        // Two plain words are a command in a fence.
        let is_fragment = doc.outline.fence_at(span.start).is_none() && is_fragment(wording);
        (statement.is_factual && !is_fragment) || self.has_claim(span, |_| true)
    }

    fn has_claim(&self, span: &Span, is_wanted: fn(&ClaimKind) -> bool) -> bool {
        let claims = self.file.claims();
        let from = claims.partition_point(|claim| claim.span.start < span.start);
        let mut own = claims[from..].iter().take_while(|claim| claim.span.start < span.end);
        own.any(|claim| claim.stance > Stance::Void && is_wanted(&claim.kind))
    }
}

/// Two or three plain words that are no sentence, such as "Error handling". One word may be a name.
fn is_fragment(wording: &str) -> bool {
    let text = wording.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii());
    let text = text.trim_start();
    let is_plain = text.chars().skip(1).all(|c| c.is_ascii_lowercase() || c == ' ');
    is_plain && matches!(text.split(' ').count(), 2 | 3)
}

#[cfg(test)]
mod tests {
    use super::is_fragment;

    #[test]
    fn a_fragment_is_short_and_names_nothing() {
        assert!(["Error handling", "✅ One bug fix"].into_iter().all(is_fragment));
        for text in ["Redis", "Redis 7", "Uses SQLite", "Main branch: main", "Refunds are free."] {
            assert!(!is_fragment(text), "{text}");
        }
    }
}
