//! Markup and helpers that the report's sections share.

use maud::{Markup, html};

use crate::base::text::{clip, printable};
use crate::markdown::secrets;
use crate::repo::Repo;

/// Rows of a table that are shown before the rest are folded away.
const ROWS: usize = 10;
pub const WITHHELD: &str = "Left out, as git ignores the file but not this page.";

/// Which files the page may quote.
#[derive(Clone, Copy)]
pub struct Privacy<'a> {
    pub repo: &'a Repo,
    pub may_be_committed: bool,
}

impl Privacy<'_> {
    pub fn withholds(self, name: &str) -> bool {
        self.may_be_committed && self.repo.keeps_private(&self.repo.located(name))
    }
}

pub fn folded<T>(rows: &[T], table: impl Fn(&[T]) -> Markup) -> Markup {
    let (first, rest) = rows.split_at(rows.len().min(ROWS));
    html! {
        (table(first))
        @if !rest.is_empty() { details.more { summary.muted { (rest.len()) " more" } (table(rest)) } }
    }
}

/// For a style attribute.
pub fn percent(part: f64, whole: f64) -> String {
    format!("{:.2}%", if whole > 0.0 { 100.0 * part / whole } else { 0.0 })
}

pub fn bar(value: usize, scale: usize) -> Markup {
    html! { span.bar { i style={ "width:" (percent(value as f64, scale as f64)) } {} } }
}

/// Only a paragraph that was read as a heading is long enough to be cut.
pub fn section_title(title: &str) -> String {
    clip(&secrets::masked(title), 200)
}

/// A message, with what it has in backticks as code.
pub fn prose(message: &str) -> Markup {
    html! {
        @for (index, piece) in printable(message).split('`').enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}
