//! Where the tokens go: the sections of each launch file, and the files that load later.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::parts::{Privacy, bar, folded};
use crate::base::text::{clip, count, kilobytes, printable};
use crate::output::context;
use crate::project::cost::{Costs, FileCost};
use crate::repo::Repo;

/// A label and a number of tokens.
type TokenRow = (String, usize);

pub fn render(costs: &Costs, privacy: Privacy) -> Markup {
    let launch: Vec<Vec<TokenRow>> =
        costs.launch.iter().map(|file| sections(file, privacy)).collect();
    let later: Vec<TokenRow> = (costs.on_demand.iter())
        .map(|file| (format!("{} ({})", file.file, context::reason(file)), file.weight.tokens))
        .collect();
    let most = |rows: &[TokenRow]| rows.iter().map(|(_, tokens)| *tokens).max().unwrap_or(0);
    let scale = launch.iter().map(|rows| most(rows)).max().unwrap_or(0);
    html! {
        @if costs.launch.is_empty() { p.muted { "No instruction file loads here." } }
        @for (file, rows) in costs.launch.iter().zip(&launch) {
            details.launch open[file.weight.tokens * 10 >= costs.total.tokens] {
                summary {
                    code { (printable(&file.file)) } " "
                    span.muted { (count(file.weight.tokens, "token")) ", " (kilobytes(file.weight.bytes)) ", " (printable(&context::reason(file))) }
                    @if let Some(target) = link_target(privacy.repo, file) { span.muted { ", a link to " code { (printable(&target)) } } }
                }
                (bars(rows, scale, "Tokens by section"))
            }
        }
        @if !later.is_empty() {
            details { summary { (count(later.len(), "file")) " loaded on demand" } (bars(&later, most(&later), "Tokens by file")) }
        }
        @for file in &costs.not_loaded { p.muted { "Not loaded: " code { (printable(&file.file)) } ", as " (printable(&file.cause)) "." } }
    }
}

/// The target of a symlink, which is the name that the page's other sections use.
fn link_target(repo: &Repo, file: &FileCost) -> Option<String> {
    let real = repo.display(&repo.real_path(&repo.located(&file.file))?);
    (real != file.file).then_some(real)
}

fn sections(file: &FileCost, privacy: Privacy) -> Vec<TokenRow> {
    let target = link_target(privacy.repo, file);
    let is_withheld = privacy.withholds(target.as_ref().unwrap_or(&file.file));
    let titles = file.sections.iter().enumerate().map(|(index, section)| {
        if is_withheld { format!("Section {}", index + 1) } else { section.own.title.clone() }
    });
    let tokens: Vec<usize> = file.sections.iter().map(|it| it.own.weight.tokens).collect();
    titles.zip(shares(&tokens, file.weight.tokens)).collect()
}

/// Scales parts to add up to `total`. Each section's estimate is rounded up, so they sum to more.
fn shares(parts: &[usize], total: usize) -> Vec<usize> {
    let sum = parts.iter().sum::<usize>().max(1);
    let (mut passed, mut given) = (0, 0);
    let share = |part: &usize| {
        passed += part;
        let share = (passed * total + sum / 2) / sum - given;
        given += share;
        share
    };
    parts.iter().map(share).collect()
}

/// Longest first.
fn bars(rows: &[TokenRow], scale: usize, name: &str) -> Markup {
    let mut rows: Vec<&TokenRow> = rows.iter().collect();
    rows.sort_by_key(|(_, tokens)| Reverse(*tokens));
    folded(&rows, |rows| {
        html! {
            table.bars aria-label=(name) { @for (label, tokens) in rows {
                tr { td { (clip(label, 90)) } td.number { (tokens) } td { (bar(*tokens, scale)) } }
            } }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::shares;

    #[test]
    fn shares_add_up() {
        assert_eq!(shares(&[10, 10, 10], 28), [9, 10, 9]);
        assert_eq!(shares(&[7, 1], 8), [7, 1]);
        assert_eq!(shares(&[0], 0), [0]);
    }
}
