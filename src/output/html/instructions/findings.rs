//! The section with the findings, the grade, and what each fix would add to the launch.

use maud::{Markup, html};

use super::parts::{Privacy, WITHHELD, prose};
use crate::base::finding::{Finding, Report, Severity};
use crate::base::text::{count, kilobytes, list, printable};
use crate::compact::revision::{ERROR_POINTS, GRADES, WORST_GRADE, grade, points};
use crate::project::cost::Weight;
use crate::project::{Project, fix_cost};

/// `launch` is the size of all that loads at launch today.
pub fn render(project: &Project, report: &Report, launch: usize, privacy: Privacy) -> Markup {
    html! {
        (grade_scale(report))
        @for finding in &report.findings {
            article class={ "finding " (finding.severity.name()) } {
                b { (finding.severity.name()) } " " code { (printable(&finding.file)) (finding.line_suffix()) } " " span.muted { (finding.check) }
                @if privacy.withholds(&finding.file) { p { (WITHHELD) } }
                @else { (details(finding)) (fix_cost_note(project, finding, launch)) }
                @if finding.fix.is_some() { p.muted { code { "evolve-md check --fix" } " corrects this." } }
            }
        }
        @for skipped in &report.skipped { p.muted { "Skipped (" (skipped.check) "): " (printable(&skipped.reason)) } }
    }
}

fn grade_scale(report: &Report) -> Markup {
    let (mut bands, mut least) = (Vec::new(), 0);
    for (letter, most) in GRADES {
        let range = if least == most { most.to_string() } else { format!("{least}–{most}") };
        bands.push((letter, range));
        least = most + 1;
    }
    bands.push((WORST_GRADE, format!("{least}+")));
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|it| report.count(it));
    html! {
        p {
            (count(errors, "error")) " and " (count(warnings, "warning")) " come to " (count(points(report), "point")) ". "
            span.muted { "An error is " (ERROR_POINTS) " points, a warning 1, and advice none." }
        }
        ol.scale aria-label="Grades by points" { @for (letter, range) in bands {
            li aria-current=[(letter == grade(report)).then_some("true")] { b { (letter) } " " (range) }
        } }
    }
}

fn details(finding: &Finding) -> Markup {
    html! {
        p { (prose(&finding.message)) }
        @if let Some(excerpt) = &finding.excerpt {
            @let (line, marked) = (&excerpt.line, &excerpt.marked);
            pre { (printable(&line[..marked.start])) mark { (printable(&line[marked.clone()])) } (printable(&line[marked.end..])) }
        }
    }
}

fn fix_cost_note(project: &Project, finding: &Finding, launch: usize) -> Markup {
    let files = fix_cost::newly_loaded(project, finding);
    let added = Weight::sum_of(files.iter().map(|file| Weight::of_file(file)));
    let own = project.launch().iter().filter(|file| project.owns(file));
    let budget = project.config().file_ceiling();
    let is_over =
        || own.map(|it| Weight::of_file(&it.source).bytes).sum::<usize>() + added.bytes > budget;
    html! {
        @if !files.is_empty() {
            p.adds {
                "The fix adds " strong { (kilobytes(added.bytes)) } " to the launch, about " (count(added.tokens, "token"))
                ", with " (prose(&list(files.iter().map(|file| &file.name), 3))) ": "
                (kilobytes(launch)) " → " (kilobytes(launch + added.bytes))
                @if is_over() { ", over the budget of " (kilobytes(budget)) } "."
            }
        }
    }
}
