//! The report page. Each of its sections has a file.

mod chart;
mod compaction;
mod excerpt;
mod findings;
mod grade;
mod log;
mod moves;
pub(super) mod parts;
mod size;
mod statements;
mod ticks;
mod tokens;

use maud::html;

use crate::base::finding::Report;
use crate::base::text::{count, kilobytes, printable};
use crate::compact::revision::grade;
use crate::output::tally;
use crate::project::Project;
use crate::project::cost::Costs;
use crate::review::queue::Queue;
use parts::Privacy;

/// A page that `may_be_committed` quotes nothing from a file that git ignores.
pub fn render(project: &Project, report: Report, may_be_committed: bool) -> String {
    let privacy = Privacy { repo: project.repo(), may_be_committed };
    let costs = Costs::of(project, None);
    let coverage = Queue::of(project.repo(), project.instructions()).coverage;
    let entries = project.log_file().map_or(0, |log| log.doc.entries().len());
    let launch = costs.total.bytes;
    let sections = [
        ("tokens", "Where the tokens go", tokens::render(&costs, privacy)),
        ("size", "Size over time", size::render(project, launch)),
        ("compaction", "Compaction", compaction::render(project, privacy)),
        ("statements", "Statements", statements::render(&coverage)),
        ("log", "The log", log::render(project, privacy)),
        ("findings", "Findings", findings::render(project, &report, launch, privacy)),
    ];
    let found = tally(report.severities()).unwrap_or_else(|| "no findings".to_owned());
    let launch_tokens = count(costs.total.tokens, "token");
    let launch_files = count(costs.launch.len(), "file");
    let figures = [
        (grade(&report).to_string(), format!("on a scale of A to F, with {found}")),
        (kilobytes(launch), format!("at launch: about {launch_tokens} in {launch_files}")),
        (
            format!("{} of {}", coverage.proved + coverage.confirmed, statements::total(&coverage)),
            "statements are proved or confirmed".to_owned(),
        ),
        (entries.to_string(), if entries == 1 { "log entry" } else { "log entries" }.to_owned()),
    ];
    let name = printable(&project.repo().root().file_name().unwrap_or_default().to_string_lossy());
    let body = html! {
        header {
            h1 { (name) }
            div.muted { "Instruction files on " (project.env().today()) }
            div.figures { @for (figure, label) in figures { div.card { b { (figure) } span.muted { (label) } } } }
            nav aria-label="Sections" { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } } }
        }
        main { @for (id, title, content) in &sections { section.card id=(id) { h2 { (title) } (content) } } }
    };
    super::page(&format!("{name}: instruction files"), include_str!("style.css"), &body)
}
