//! Size over time: what loaded at launch, and the commits that changed it most.

use maud::{Markup, html};

use super::chart;
use super::parts::prose;
use crate::base::text::{clip, count, kilobytes, quote};
use crate::markdown::secrets;
use crate::project::Project;
use crate::project::growth::{FileStep, Growth, Sample, SizeChange};

const MAX_RISES: usize = 5;
const MAX_CUTS: usize = 3;
/// In bytes. A step that rounds to 0.0 KB is counted but not listed.
const SMALLEST_STEP: usize = 52;
const MAX_FILES_PER_STEP: usize = 3;

/// `launch` is all that loads today, the user's own files included.
pub fn render(project: &Project, launch: usize) -> Markup {
    let growth = Growth::of(project);
    let samples = growth.samples.as_slice();
    let gap = html! { @if let Some(gap) = &growth.gap { p.muted { "History is missing: " (prose(gap)) "." } } };
    let (Some(Sample { commit: Some(_), .. }), Some(now)) = (samples.first(), samples.last())
    else {
        return html! { p.muted { "No commit here has an instruction file that loads at launch." } (gap) };
    };
    let (rises, cuts) = growth.rises_and_cuts();
    let (top_rises, top_cuts) = (largest(&rises, MAX_RISES), largest(&cuts, MAX_CUTS));
    let pinned: Vec<&SizeChange> = top_rises.iter().chain(top_cuts).collect();
    let budget = project.config().file_ceiling();
    let personal = launch.saturating_sub(now.bytes());
    html! {
        p {
            (summary(samples))
            @if personal > 0 { " Files that the repository does not share add " (kilobytes(personal)) ", which makes " (kilobytes(launch)) "." }
        }
        p.muted { i.key.dashed {} "The budget for the launch is " (kilobytes(budget)) "." }
        (chart::render(samples, &pinned, budget, project.env().today()))
        (gap)
        @if !top_rises.is_empty() {
            h3 { "What made it grow" span.muted { ": " (totals(&rises, top_rises, "added")) } }
            ol.steps.rises { (items(project, samples, top_rises, 1)) }
        }
        @if !top_cuts.is_empty() {
            h3 { "The largest cuts" span.muted { ": " (totals(&cuts, top_cuts, "removed")) } }
            ol.steps.cuts { (items(project, samples, top_cuts, top_rises.len() + 1)) }
        }
    }
}

/// `steps` has the largest first.
fn largest(steps: &[SizeChange], limit: usize) -> &[SizeChange] {
    &steps[..steps.partition_point(|step| step.bytes() >= SMALLEST_STEP).min(limit)]
}

/// Shows whether a few large steps made the difference, or many small ones.
fn totals(all: &[SizeChange], listed: &[SizeChange], verb: &str) -> String {
    let size = |steps: &[SizeChange]| kilobytes(steps.iter().map(SizeChange::bytes).sum());
    let mut text = format!("{} {verb} {}", count(all.len(), "change"), size(all));
    if size(listed) != size(all) {
        text += &format!(", {} of it in the {} below", size(listed), listed.len());
    }
    text
}

fn items(project: &Project, samples: &[Sample], steps: &[SizeChange], first: usize) -> Markup {
    html! {
        @for (number, each) in (first..).zip(steps) {
            li { span.pin.cut[!each.is_rise()] { (number) } (step(project, each, &samples[each.sample])) }
        }
    }
}

fn summary(all: &[Sample]) -> Markup {
    let (first, now) = (&all[0], &all[all.len() - 1]);
    let (from, to) = (kilobytes(first.bytes()), kilobytes(now.bytes()));
    if all.len() == 1 {
        return html! { "What loads at launch has been " (to) " since " time { (first.date) } "." };
    }
    let peak = all.iter().max_by_key(|it| it.bytes()).filter(|it| it.bytes() > now.bytes());
    html! {
        "What loads at launch went from " (from) " on " time { (first.date) } " to " (to) " today."
        @if let Some(peak) = peak { " Its peak was " (kilobytes(peak.bytes())) ", on " time { (peak.date) } "." }
    }
}

fn step(project: &Project, step: &SizeChange, sample: &Sample) -> Markup {
    let sign = if step.is_rise() { "+" } else { "−" };
    let message = sample.commit.and_then(|commit| project.repo().git().ok()?.message(commit));
    let subject = secrets::masked(message.unwrap_or_default().lines().next().unwrap_or_default());
    let mut files: Vec<String> = step.files.iter().take(MAX_FILES_PER_STEP).map(file).collect();
    if step.files.len() > MAX_FILES_PER_STEP {
        files
            .push(format!("{} changed", count(step.files.len() - MAX_FILES_PER_STEP, "more file")));
    }
    html! {
        div {
            b { (sign) (kilobytes(step.bytes())) } " on " time { (sample.date) }
            @if let Some(commit) = sample.commit { ", in " code { (format!("{:.7}", commit.to_string())) } " " (clip(&subject, 90)) }
            @else { ", not committed yet" }
            div.muted { (kilobytes(step.before)) " → " (kilobytes(step.after)) ": " (prose(&files.join(", "))) }
        }
    }
}

fn file(file: &FileStep) -> String {
    let change = match (file.before, file.after) {
        (None, _) => "began to load",
        (_, None) => "ceased to load",
        (before, after) if after > before => "grew",
        _ => "shrank",
    };
    format!("{} {change}", quote(&file.name))
}
