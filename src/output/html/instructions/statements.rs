//! How much is known about the statements of fact.

use maud::{Markup, html};

use super::parts::bar;
use crate::base::text::count;
use crate::review::queue::Coverage;

pub fn total(known: &Coverage) -> usize {
    rows(known).iter().map(|(number, ..)| number).sum()
}

/// Each number, with its name, its meaning and its tone.
fn rows(known: &Coverage) -> [(usize, &'static str, &'static str, &'static str); 6] {
    [
        (known.proved, "Proved", "by the checks alone", "advice"),
        (known.confirmed, "Confirmed", "by a review whose evidence still stands", "advice"),
        (known.read, "Read", "by a review that saw nothing wrong", "advice"),
        (known.refuted, "False", "by a check or a review", "error"),
        (known.undecided, "Undecided", "as a review could not tell", "warning"),
        (known.unreviewed, "Unreviewed", "and beyond any check", "unknown"),
    ]
}

pub fn render(known: &Coverage) -> Markup {
    let total = total(known);
    html! {
        p {
            "The instruction files make " (count(total, "statement")) " of fact."
            @if known.unreviewed > 0 { " " code { "evolve-md review" } " lists the unreviewed ones." }
        }
        @if total > 0 {
            table.bars aria-label="Statements" { @for (number, name, meaning, tone) in rows(known) {
                tr class=(tone) { td { (name) " " span.muted { (meaning) } } td.number { (number) } td { @if number > 0 { (bar(number, total)) } } }
            } }
            p.muted { "A false statement can have several findings, and skills, commands and linked documents are not counted here." }
        }
    }
}
