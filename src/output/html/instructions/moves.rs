//! The moves of a plan, each with every section that it takes.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::parts::{folded, prose, section_title};
use crate::base::text::{count, printable};
use crate::compact::moves::{Lines, Move};
use crate::markdown::{Document, secrets};
use crate::output::moves::loading;
use crate::project::cost::Weight;

/// Largest first. The planner's moves take only whole sections.
pub fn render(doc: &Document, moves: &[Move]) -> Markup {
    let lines = Lines::of(doc);
    let mut moves = Vec::from_iter(moves);
    moves.sort_by_key(|one| Reverse(total(&lines, one)));
    folded(&moves, |moves| html! { @for one in moves { (of_move(&lines, one)) } })
}

fn of_move(lines: &Lines, one: &Move) -> Markup {
    let parent = sections(lines, one).next().and_then(|first| lines.named_parent(first));
    html! {
        div.destination {
            div.heading {
                span {
                    code { (printable(&secrets::masked(&one.to))) } " "
                    span.muted {
                        (prose(&secrets::masked(&loading(one))))
                        @if let Some(parent) = parent { ", from “" (section_title(lines.title(parent))) "”" }
                    }
                }
                b.number { (count(total(lines, one), "token")) }
            }
            ul.moved { @for section in sections(lines, one) { (of_section(lines, section)) } }
        }
    }
}

fn of_section(lines: &Lines, number: usize) -> Markup {
    let section = &lines.sections[number];
    let following = number + 1..lines.sections.len();
    let inside = following.take_while(|it| lines.sections[*it].head.start < section.end);
    let inside: Vec<String> = inside.map(|it| section_title(lines.title(it))).collect();
    html! {
        li {
            span {
                span.title { (section_title(lines.title(number))) } " " small.muted { "line " (section.head.start + 1) }
                @if !inside.is_empty() { small.inside.muted { "with " (inside.join(" · ")) } }
            }
            " " span.number { (tokens(lines, number)) }
        }
    }
}

fn sections(lines: &Lines, one: &Move) -> impl Iterator<Item = usize> {
    one.lines.iter().map(|[first, _]| lines.section_at(first - 1))
}

fn total(lines: &Lines, one: &Move) -> usize {
    sections(lines, one).map(|section| tokens(lines, section)).sum()
}

/// Weighed as in "Where the tokens go". A move's own `tokens` also counts comments.
fn tokens(lines: &Lines, number: usize) -> usize {
    let section = &lines.sections[number];
    Weight::of_span(lines.doc, &lines.span(&(section.head.start..section.end))).tokens
}
