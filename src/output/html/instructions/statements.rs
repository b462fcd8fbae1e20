//! The section that counts the statements that are proved, reviewed and unreviewed.

use maud::{Markup, html};

use super::parts::bar;
use crate::base::text::count;
use crate::review::queue::Coverage;

pub fn total(coverage: &Coverage) -> usize {
    rows(coverage).iter().map(|(number, ..)| number).sum()
}

/// Each count, with its label, its explanation and its CSS class.
fn rows(coverage: &Coverage) -> [(usize, &'static str, &'static str, &'static str); 6] {
    [
        (coverage.proved, "Proved", "by the checks alone", "advice"),
        (coverage.confirmed, "Confirmed", "by a review whose evidence still stands", "advice"),
        (coverage.read, "Read", "by a review that saw nothing wrong", "advice"),
        (coverage.refuted, "False", "by a check or a review", "error"),
        (coverage.undecided, "Undecided", "as a review could not tell", "warning"),
        (coverage.unreviewed, "Unreviewed", "and beyond any check", "unknown"),
    ]
}

pub fn render(coverage: &Coverage) -> Markup {
    let total = total(coverage);
    html! {
        p {
            "The instruction files make " (count(total, "statement")) " of fact."
            @if coverage.unreviewed > 0 { " " code { "evolve-md review" } " lists the unreviewed ones." }
        }
        @if total > 0 {
            table.bars aria-label="Statements" { @for (number, name, meaning, class) in rows(coverage) {
                tr class=(class) { td { (name) " " span.muted { (meaning) } } td.number { (number) } td { @if number > 0 { (bar(number, total)) } } }
            } }
            p.muted { "A false statement can have several findings, and skills, commands and linked documents are not counted here." }
        }
    }
}
