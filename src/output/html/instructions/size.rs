//! Size over time: what loaded at launch, and the commits that changed it most.

use maud::{Markup, html};

use super::chart;
use super::parts::prose;
use crate::base::text::{clip, count, kilobytes, quote};
use crate::markdown::secrets;
use crate::project::Project;
use crate::project::growth::{FileStep, Growth, Sample, SizeChange};

const MAX_STEPS: usize = 5;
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
    let (steps, summary) = (growth.largest_steps(MAX_STEPS), summary(samples));
    let budget = project.config().file_ceiling();
    let personal = launch.saturating_sub(now.bytes());
    html! {
        p {
            (summary)
            @if personal > 0 { " Files that the repository does not share add " (kilobytes(personal)) ", which makes " (kilobytes(launch)) "." }
        }
        p.muted { i.key.dashed {} "The budget for the launch is " (kilobytes(budget)) "." }
        (chart::render(samples, &steps, budget, project.env().today(), &summary))
        (gap)
        @if !steps.is_empty() {
            h3 { "The largest steps" }
            ol.steps { @for (number, each) in (1..).zip(&steps) {
                li { span.pin { (number) } (step(project, each, &samples[each.sample])) }
            } }
        }
    }
}

fn summary(all: &[Sample]) -> String {
    let (first, now) = (&all[0], &all[all.len() - 1]);
    let (from, to) = (kilobytes(first.bytes()), kilobytes(now.bytes()));
    if all.len() == 1 {
        return format!("What loads at launch has been {to} since {}.", first.date);
    }
    let mut text =
        format!("What loads at launch went from {from} on {} to {to} today.", first.date);
    if let Some(peak) = all.iter().max_by_key(|it| it.bytes()).filter(|it| it.bytes() > now.bytes())
    {
        text += &format!(" Its peak was {}, on {}.", kilobytes(peak.bytes()), peak.date);
    }
    text
}

fn step(project: &Project, step: &SizeChange, sample: &Sample) -> Markup {
    let sign = if step.after > step.before { "+" } else { "−" };
    let message = sample.commit.and_then(|commit| project.repo().git().ok()?.message(commit));
    let subject = secrets::masked(message.unwrap_or_default().lines().next().unwrap_or_default());
    let mut files: Vec<String> = step.files.iter().take(MAX_FILES_PER_STEP).map(file).collect();
    if step.files.len() > MAX_FILES_PER_STEP {
        files
            .push(format!("{} changed", count(step.files.len() - MAX_FILES_PER_STEP, "more file")));
    }
    html! {
        div {
            b { (sign) (kilobytes(step.before.abs_diff(step.after))) } " on " time { (sample.date) }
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
