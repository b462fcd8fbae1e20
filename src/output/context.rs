//! What loads and what it costs, for the terminal.

use std::cmp::Reverse;

use anstyle::Style;

use super::screen::Paint;
use crate::base::text::{clip, count, kilobytes, printable};
use crate::project::bill::{Bill, Cut, Extra};
use crate::project::cost::{FileCost, Section, Weight};
use crate::project::listings::Listing;

const BOLD: Paint = Paint(Style::new().bold());
/// The costliest sections of a file that are listed.
const SECTIONS: usize = 20;
const ON_DEMAND: usize = 20;
/// The costliest entries of a listing that are named.
const ENTRIES: usize = 5;

pub fn render(bill: &Bill) -> String {
    let costs = &bill.files;
    let mut out = heading("Loaded at launch", costs.total) + &files(&costs.launch);
    out.extend(bill.cutoff.iter().map(cutoff));
    out += &additions(bill);
    out += &format!("\n{}", heading("A session starts with", bill.session_total));
    out.extend(bill.not_counted.iter().map(|what| format!("  Not counted: {}\n", printable(what))));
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

fn cutoff(cut: &Cut) -> String {
    let place = printable(&format!("{}:{}", cut.file, cut.line));
    let mut out = format!("\n{}", heading(&format!("Cut off from {place}"), cut.lost));
    out += &format!(
        "  Reading stops after {}; `project_doc_max_bytes` sets that.\n",
        kilobytes(cut.limit)
    );
    out.extend(cut.later_files.iter().map(|file| format!("  {} is not read.\n", printable(file))));
    out
}

/// What the client sends at launch besides the instruction files.
fn additions(bill: &Bill) -> String {
    let mut out = String::new();
    out.extend(bill.managed.iter().map(|file| extra(file, "managed file")));
    out.extend(bill.memory.iter().map(|file| extra(file, "auto memory")));
    out.extend(bill.skills.iter().map(|skills| listing(skills, "skill")));
    out.extend(bill.subagents.iter().map(|subagents| listing(subagents, "subagent")));
    if out.is_empty() { out } else { format!("\n{BOLD}Also at launch{BOLD:#}\n{out}") }
}

fn extra(file: &Extra, kind: &str) -> String {
    let cut = file.cut_at_line.map(|line| format!(", cut off from line {line}"));
    row(file.weight, &format!("{}  ({kind}{})", file.file, cut.unwrap_or_default()))
}

fn listing(listing: &Listing, noun: &str) -> String {
    let is_over = |budget: &usize| listing.characters > *budget;
    let note = match (listing.large_budget.filter(is_over), listing.budget.filter(is_over)) {
        (Some(budget), _) => {
            format!("  ({} characters; descriptions are dropped past {budget})", listing.characters)
        }
        (None, Some(budget)) => {
            format!("  (with a smaller context, descriptions are dropped past {budget} characters)")
        }
        (None, None) => String::new(),
    };
    let mut out = row(listing.weight, &format!("The listing of {noun}s{note}"));
    let (named, rest) = listing.entries.split_at(listing.entries.len().min(ENTRIES));
    out.extend(
        named.iter().map(|entry| row(entry.weight, &format!("    {}", clip(&entry.name, 60)))),
    );
    if !rest.is_empty() {
        let weight = Weight::sum_of(rest.iter().map(|entry| entry.weight));
        out += &row(weight, &format!("    {}", count(rest.len(), &format!("smaller {noun}"))));
    }
    out + &row(listing.built_in, "    built in")
}

fn heading(title: &str, total: Weight) -> String {
    format!(
        "{BOLD}{title}{BOLD:#}: {}, about {}\n",
        kilobytes(total.bytes),
        count(total.tokens, "token")
    )
}

fn row(weight: Weight, label: &str) -> String {
    format!("{:>8.2} {:>7}  {}\n", weight.bytes as f64 / 1024.0, weight.tokens, printable(label))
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
        if files.is_empty() { String::new() } else { format!("{:>8} {:>7}\n", "KB", "tokens") };
    for each in files {
        out += &file(each);
        if each.sections.len() < 2 {
            continue;
        }
        // A section costs more than any inside it, so each that is listed has its parent listed.
        let mut costliest: Vec<&Section> = each.sections.iter().collect();
        costliest.sort_by_key(|section| Reverse(section.total.tokens));
        let listed: Vec<usize> = costliest.iter().take(SECTIONS).map(|it| it.own.line).collect();
        out += &tree(&each.sections, &listed);
    }
    out
}

/// The outermost of `sections`, costliest first, each above its own. `listed` has their lines.
fn tree(sections: &[Section], listed: &[usize]) -> String {
    let Some(depth) = sections.first().map(|first| first.depth) else { return String::new() };
    let indent = " ".repeat(4 + 2 * depth);
    let (mut shown, rest): (Vec<_>, Vec<_>) = sections
        .chunk_by(|_, next| next.depth > depth)
        .partition(|branch| listed.contains(&branch[0].own.line));
    shown.sort_by_key(|branch| Reverse(branch[0].total.tokens));
    let mut out = String::new();
    for branch in &shown {
        let Section { own, total, .. } = &branch[0];
        out += &row(*total, &format!("{indent}{} (line {})", clip(&own.title, 60), own.line));
        out += &tree(&branch[1..], listed);
    }
    if !shown.is_empty() && !rest.is_empty() {
        out += &row(
            Weight::sum_of(rest.iter().map(|branch| branch[0].total)),
            &format!("{indent}{}", count(rest.len(), "smaller section")),
        );
    }
    out
}
