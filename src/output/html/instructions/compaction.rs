//! The report's section on compaction: the plans, with the sizes before and after.

use anyhow::Result;
use maud::{Markup, html};

use super::parts::{Privacy, WITHHELD, bar, prose};
use crate::base::text::{count, kilobytes, printable};
use crate::compact::moves::contents::Contents;
use crate::compact::moves::launch::LaunchSize;
use crate::compact::moves::{planner, rewrite};
use crate::log::plan::{LogPlan, Size};
use crate::markdown::secrets;
use crate::project::cost::Weight;
use crate::project::{OpenFile, Project, Source};

pub fn render(project: &Project, privacy: Privacy) -> Markup {
    let budget = project.config().file_budget();
    let shared = project.shared().map(|file| &*file.source);
    let large: Vec<&Source> =
        shared.filter(|file| file.is_markdown() && file.doc.size() > budget).collect();
    let log = project.log_file().filter(|log| !log.doc.entries().is_empty());
    let shown = |file: &Source, plan: &dyn Fn() -> Result<Markup>| {
        if privacy.withholds(&file.name) {
            return html! { p.muted { (WITHHELD) } };
        }
        plan().unwrap_or_else(|error| {
            html! { p.muted { "There is no plan: " (prose(&secrets::masked(&format!("{error:#}")))) "." } }
        })
    };
    html! {
        @if large.is_empty() { p.muted { "No launch file is over the budget for one file, " (kilobytes(budget)) ", so no section has to move." } }
        @for file in large {
            div.plan.moves { h3 { "Moving sections out of " code { (printable(&file.name)) } } (shown(file, &|| moves(project, file, budget))) }
        }
        @if let Some(log) = &log {
            div.plan.archive { h3 { "Archiving the log of " code { (printable(&log.name)) } } (shown(log, &|| archive(project, log))) }
        }
    }
}

fn moves(project: &Project, source: &Source, budget: usize) -> Result<Markup> {
    let file = OpenFile::at(project, &source.path)?;
    let plan = planner::within(project, &file, &Contents::of(project, &file)?, budget)?;
    let after = rewrite::remaining_size(project, &file, &plan)?;
    let rows = [
        ("Before", Weight::of_file(source).bytes),
        ("After", after),
        ("The budget for one file", budget),
    ];
    let launch = LaunchSize::of(project, &file);
    let name = shlex::try_quote(&source.name)?;
    let command =
        format!("evolve-md compact {name} --budget {}", budget + launch.total() - launch.own);
    Ok(html! {
        (sizes(&rows.map(|(label, bytes)| (html! { (label) }, bytes))))
        @if after > budget { p { "That is as far as moves go that need no judgement. " code { "/evolving-claude-md:compact" } " has a model plan the rest." } }
        @if !plan.moves.is_empty() {
            p { code { (printable(&command)) } " shows this plan, and " code { "--apply" } " carries it out. It moves text, word for word, to " (count(plan.moves.len(), "file")) ":" }
            (super::moves::render(&file.doc, &plan.moves))
        }
    })
}

fn archive(project: &Project, source: &Source) -> Result<Markup> {
    let plan = LogPlan::new(project, &OpenFile::with_log(project)?)?;
    let row = |label: &str, size: &Size| {
        let label = html! { (prose(label)) span.muted { ": " (count(size.entries, "entry")) } };
        (label, (size.kb * 1024.0).round() as usize)
    };
    let mut rows = vec![row("Before", &plan.size)];
    if plan.size_after_apply.entries < plan.size.entries {
        rows.push(row("After `evolve-md compact --apply`", &plan.size_after_apply));
    }
    if plan.age_out.count > 0 {
        rows.push(row(&format!("After `{}`", plan.age_out.command), &plan.size_after_age_out));
    }
    let by_hand = [
        (plan.supersede.len(), "superseded entry", "to strike"),
        (plan.mirror.len(), "entry", "repeating the changelog"),
        (plan.merge.len(), "group", "to merge"),
        (plan.graduate.len(), "topic", "to turn into a rule"),
        (plan.split.len(), "long entry", "to split"),
        (plan.stale.len(), "stale entry", "to correct"),
    ];
    let by_hand: Vec<String> = (by_hand.iter().filter(|(number, ..)| *number > 0))
        .map(|(number, noun, aim)| format!("{} {aim}", count(*number, noun)))
        .collect();
    Ok(html! {
        @if rows.len() > 1 { (sizes(&rows)) (unsent(source)) } @else { p.muted { "No entry is due for the archive." } }
        @if !by_hand.is_empty() { p { code { "evolve-md compact" } " also lists " (by_hand.join("; ")) "." } }
    })
}

fn sizes(rows: &[(Markup, usize)]) -> Markup {
    let scale = rows.iter().map(|(_, bytes)| *bytes).max().unwrap_or(0);
    html! {
        table.bars aria-label="Size of the file" { @for (label, bytes) in rows {
            tr { td { (label) } td.number { (kilobytes(*bytes)) } td { (bar(*bytes, scale)) } }
        } }
    }
}

/// Explains why the file's size here is larger than in the rest of the page.
fn unsent(source: &Source) -> Markup {
    let (saved, sent) = (kilobytes(source.doc.size()), kilobytes(Weight::of_file(source).bytes));
    html! {
        @if saved != sent { p.muted { "These sizes include comments and frontmatter. Of the " (saved) ", a session is sent " (sent) "." } }
    }
}
