//! What loads and what it costs, for the terminal.

use anstyle::Style;

use super::screen::Paint;
use crate::project::cost::{Costs, FileCost, Weight};
use crate::text::{clip, count, printable};

const BOLD: Paint = Paint(Style::new().bold());
/// The costliest sections of a file that are listed.
const SECTIONS: usize = 12;
const ON_DEMAND: usize = 20;

pub fn render(costs: &Costs) -> String {
    let mut out = heading("Loaded at launch", costs.total) + &files(&costs.launch);
    if let Some(path) = &costs.touched {
        out += &format!(
            "\n{}{}",
            heading(&format!("Added by touching {}", printable(path)), Weight::sum(&costs.added)),
            files(&costs.added)
        );
    }
    if !costs.on_demand.is_empty() {
        out += &format!("\n{BOLD}Loaded on demand{BOLD:#}\n");
        out.extend(costs.on_demand.iter().take(ON_DEMAND).map(file));
        out.extend(costs.on_demand.get(ON_DEMAND).map(|_| {
            format!("  and {} more; --json lists them\n", costs.on_demand.len() - ON_DEMAND)
        }));
    }
    if !costs.not_loaded.is_empty() {
        out += &format!("\n{BOLD}Not loaded{BOLD:#}\n");
        out.extend(
            costs
                .not_loaded
                .iter()
                .map(|file| printable(&format!("  {}: {}", file.file, file.cause)) + "\n"),
        );
    }
    let cuts: Vec<_> = costs
        .launch
        .iter()
        .chain(&costs.added)
        .flat_map(|file| file.cuts.iter().map(move |cut| (file, cut)))
        .collect();
    if !cuts.is_empty() {
        out += &format!("\n{BOLD}Could be cut{BOLD:#}\n");
        out.extend(cuts.iter().map(|(file, cut)| {
            let end =
                if cut.end_line > cut.line { format!("-{}", cut.end_line) } else { String::new() };
            row(cut.weight, &format!("{}:{}{end}: {}", file.file, cut.line, cut.title))
        }));
    }
    out
}

fn heading(title: &str, total: Weight) -> String {
    format!(
        "{BOLD}{title}{BOLD:#}: {}, about {}\n",
        count(total.bytes, "byte"),
        count(total.tokens, "token")
    )
}

fn row(weight: Weight, label: &str) -> String {
    format!("{:>8} {:>7}  {}\n", weight.bytes, weight.tokens, printable(label))
}

/// Why a file loads, in a few words.
pub(super) fn reason(file: &FileCost) -> String {
    match (file.reason, &file.via) {
        ("import", Some(by)) => format!("imported by {by}"),
        ("rule", Some(globs)) => format!("rule for {globs}"),
        (_, Some(dir)) => format!("for files in {dir}"),
        (_, None) => format!(
            "{:?} {}",
            file.scope,
            if file.file.contains("/rules/") { "rule" } else { "file" }
        )
        .to_lowercase(),
    }
}

fn file(file: &FileCost) -> String {
    row(file.weight, &format!("{}  ({})", file.file, reason(file)))
}

fn files(files: &[FileCost]) -> String {
    let mut out =
        if files.is_empty() { String::new() } else { format!("{:>8} {:>7}\n", "bytes", "tokens") };
    for each in files {
        out += &file(each);
        if each.sections.len() < 2 {
            continue;
        }
        let mut sections: Vec<_> = each.sections.iter().collect();
        sections.sort_by_key(|section| std::cmp::Reverse(section.weight.tokens));
        out.extend(sections.iter().take(SECTIONS).map(|section| {
            row(
                section.weight,
                &format!("    {} (line {})", clip(&section.title, 60), section.line),
            )
        }));
        if let Some(rest) = sections.get(SECTIONS..).filter(|rest| !rest.is_empty()) {
            out += &row(
                Weight::sum_of(rest.iter().map(|section| section.weight)),
                &format!("    {}", count(rest.len(), "smaller section")),
            );
        }
    }
    out
}
