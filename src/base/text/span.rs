//! Byte ranges in a source text.

use std::ops::Range;

/// Byte offsets into a source text.
pub type Span = Range<usize>;

/// Where `part`, a slice of `whole`, lies in it.
pub fn span_of(whole: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

/// Whether one of `spans`, which are sorted and disjoint, holds the offset.
pub fn covers(spans: &[Span], offset: usize) -> bool {
    let after = spans.partition_point(|span| span.start <= offset);
    after > 0 && spans[after - 1].contains(&offset)
}
