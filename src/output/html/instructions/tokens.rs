//! Where the tokens go: the sections of each launch file, and the files that load later.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::parts::{Privacy, bar, folded, prose, section_title};
use crate::base::text::{count, kilobytes, printable};
use crate::output::context;
use crate::output::section_tree::{Branch, SectionTree};
use crate::project::cost::{Costs, FileCost};
use crate::repo::Repo;

pub fn render(costs: &Costs, privacy: Privacy) -> Markup {
    let sections = costs.launch.iter().flat_map(|file| &file.sections);
    let scale = sections.map(|section| section.total.tokens).max().unwrap_or(0);
    html! {
        @if costs.launch.is_empty() { p.muted { "No instruction file loads here." } }
        @else { p.muted { "A section's tokens include those of the sections indented below it." } }
        @for file in &costs.launch {
            @let target = link_target(privacy.repo, file);
            @let is_withheld = privacy.withholds(target.as_ref().unwrap_or(&file.file));
            details.launch open[file.weight.tokens * 10 >= costs.total.tokens] {
                summary {
                    code { (printable(&file.file)) } " "
                    span.muted { (count(file.weight.tokens, "token")) ", " (kilobytes(file.weight.bytes)) ", " (prose(&context::reason(file))) }
                    @if let Some(target) = &target { span.muted { ", a link to " code { (printable(target)) } } }
                }
                (SectionRows { scale, is_withheld }.tree(&SectionTree::of(&file.sections)))
            }
        }
        @if !costs.on_demand.is_empty() {
            details { summary { (count(costs.on_demand.len(), "file")) " loaded on demand" } (on_demand(&costs.on_demand, privacy)) }
        }
        @for file in &costs.not_loaded { p.muted { "Not loaded: " code { (printable(&file.file)) } ", as " (prose(&file.cause)) "." } }
    }
}

/// The target of a symlink, which is the name that the page's other sections use.
fn link_target(repo: &Repo, file: &FileCost) -> Option<String> {
    let real = repo.display(&repo.real_path(&repo.located(&file.file))?);
    (real != file.file).then_some(real)
}

struct SectionRows {
    /// The tokens of a full bar.
    scale: usize,
    is_withheld: bool,
}

impl SectionRows {
    fn tree(&self, tree: &SectionTree) -> Markup {
        html! {
            ul.tree {
                @for branch in &tree.listed { (self.branch(branch)) }
                @if let [only] = &tree.smaller[..] { (self.branch(only)) }
                @else if let [first, ..] = &tree.smaller[..] {
                    @let label = html! { span.muted { (count(tree.smaller.len(), "smaller section")) } };
                    li { details {
                        summary.row style=(indent(first)) { (self.cells(&label, tree.smaller_weight().tokens)) }
                        ul.tree { @for branch in &tree.smaller { (self.branch(branch)) } }
                    } }
                }
            }
        }
    }

    fn branch(&self, branch: &Branch) -> Markup {
        let own = &branch.section.own;
        let label = html! {
            span.title { @if self.is_withheld { "Section" } @else { (section_title(&own.title)) } }
            " " small.muted { "line " (own.line) }
        };
        let has_inside = !branch.inside.listed.is_empty() || !branch.inside.smaller.is_empty();
        html! {
            li {
                div.row style=(indent(branch)) { (self.cells(&label, branch.section.total.tokens)) }
                @if has_inside { (self.tree(&branch.inside)) }
            }
        }
    }

    fn cells(&self, label: &Markup, tokens: usize) -> Markup {
        html! { span.label { (label) } " " span.number { (tokens) } (bar(tokens, self.scale)) }
    }
}

/// Only the label is indented, so that the bars of all depths line up.
fn indent(branch: &Branch) -> String {
    format!("--depth:{}", branch.section.depth)
}

/// Costliest first.
fn on_demand(files: &[FileCost], privacy: Privacy) -> Markup {
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|file| Reverse(file.weight.tokens));
    let scale = files.first().map_or(0, |file| file.weight.tokens);
    folded(&files, |files| {
        html! {
            table.bars aria-label="Tokens by file" { @for file in files { tr {
                td {
                    (printable(&file.file))
                    // The reason quotes a rule's globs.
                    @if !privacy.withholds(&file.file) { " " span.muted { (prose(&context::reason(file))) } }
                }
                td.number { (file.weight.tokens) }
                td { (bar(file.weight.tokens, scale)) }
            } } }
        }
    })
}
