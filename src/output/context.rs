//! The output of `evolve-md context`: what loads, and what it costs.

use anstyle::Style;

use super::screen::Paint;
use super::section_tree::SectionTree;
use crate::base::text::{clip, count, kilobytes, printable};
use crate::project::cost::{FileCost, SectionCost, Weight};
use crate::project::launch_cost::{Cut, Extra, LaunchCost};
use crate::project::listings::ListingCost;

const BOLD: Paint = Paint(Style::new().bold());
/// The most rows to list: of on-demand files, and of a listing's entries.
const MAX_ON_DEMAND: usize = 20;
const MAX_ENTRIES: usize = 5;

pub fn render(launch_cost: &LaunchCost) -> String {
    let costs = &launch_cost.files;
    let mut out = heading("Loaded at launch", costs.total) + &files(&costs.launch);
    out.extend(launch_cost.cutoff.iter().map(cutoff));
    out += &additions(launch_cost);
    out += &format!("\n{}", heading("A session starts with", launch_cost.session_total));
    out.extend(
        launch_cost.not_counted.iter().map(|what| format!("  Not counted: {}\n", printable(what))),
    );
    if let Some(path) = &costs.touched {
        let title = format!("Added by touching {}", printable(path));
        out += &format!("\n{}{}", heading(&title, Weight::sum(&costs.added)), files(&costs.added));
    }

    let mut on_demand: String = costs.on_demand.iter().take(MAX_ON_DEMAND).map(file).collect();
    if costs.on_demand.len() > MAX_ON_DEMAND {
        let rest = costs.on_demand.len() - MAX_ON_DEMAND;
        on_demand += &format!("  and {rest} more; --json lists them\n");
    }
    out += &section("Loaded on demand", &on_demand);

    let not_loaded = costs.not_loaded.iter().map(|it| format!("  {}: {}", it.file, it.cause));
    out += &section("Not loaded", &String::from_iter(not_loaded.map(|it| printable(&it) + "\n")));

    let mut cuts = String::new();
    for file in costs.launch.iter().chain(&costs.added) {
        for cut in &file.cuts {
            let end =
                if cut.end_line > cut.line { format!("-{}", cut.end_line) } else { String::new() };
            cuts += &row(cut.weight, &format!("{}:{}{end}: {}", file.file, cut.line, cut.title));
        }
    }
    out + &section("Could be cut", &cuts)
}

/// Rows under a bold title. Empty if there are no rows.
fn section(title: &str, rows: &str) -> String {
    if rows.is_empty() { String::new() } else { format!("\n{BOLD}{title}{BOLD:#}\n{rows}") }
}

fn cutoff(cut: &Cut) -> String {
    let place = printable(&format!("{}:{}", cut.file, cut.line));
    let mut out = format!("\n{}", heading(&format!("Cut off from {place}"), cut.lost));
    let limit = kilobytes(cut.limit);
    out += &format!("  Reading stops after {limit}; `project_doc_max_bytes` sets that.\n");
    out.extend(cut.later_files.iter().map(|file| format!("  {} is not read.\n", printable(file))));
    out
}

/// What the client sends at launch besides the instruction files.
fn additions(launch_cost: &LaunchCost) -> String {
    let mut out = String::new();
    out.extend(launch_cost.managed.iter().map(|file| extra(file, "managed file")));
    out.extend(launch_cost.memory.iter().map(|file| extra(file, "auto memory")));
    out.extend(launch_cost.skills.iter().map(|skills| listing(skills, "skill")));
    out.extend(launch_cost.subagents.iter().map(|subagents| listing(subagents, "subagent")));
    section("Also at launch", &out)
}

fn extra(file: &Extra, kind: &str) -> String {
    let cut = file.cut_at_line.map(|line| format!(", cut off from line {line}"));
    row(file.weight, &format!("{}  ({kind}{})", file.file, cut.unwrap_or_default()))
}

fn listing(listing: &ListingCost, noun: &str) -> String {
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
    let (named, rest) = listing.entries.split_at(listing.entries.len().min(MAX_ENTRIES));
    for entry in named {
        out += &row(entry.weight, &format!("    {}", clip(&entry.name, 60)));
    }
    if !rest.is_empty() {
        let weight = Weight::sum_of(rest.iter().map(|entry| entry.weight));
        out += &row(weight, &format!("    {}", count(rest.len(), &format!("smaller {noun}"))));
    }
    out + &row(listing.built_in, "    built in")
}

fn heading(title: &str, total: Weight) -> String {
    let (size, tokens) = (kilobytes(total.bytes), count(total.tokens, "token"));
    format!("{BOLD}{title}{BOLD:#}: {size}, about {tokens}\n")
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
        (_, None) => {
            let kind = if file.file.contains("/rules/") { "rule" } else { "file" };
            format!("{:?} {kind}", file.scope).to_lowercase()
        }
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
        if each.sections.len() > 1 {
            out += &sections(&SectionTree::of(&each.sections));
        }
    }
    out
}

fn sections(tree: &SectionTree) -> String {
    let Some(first) = tree.listed.first() else { return String::new() };
    let indent = " ".repeat(4 + 2 * first.section.depth);
    let mut out = String::new();
    for branch in &tree.listed {
        let SectionCost { own, total, .. } = branch.section;
        out += &row(*total, &format!("{indent}{} (line {})", clip(&own.title, 60), own.line));
        out += &sections(&branch.inside);
    }
    if !tree.smaller.is_empty() {
        let label = format!("{indent}{}", count(tree.smaller.len(), "smaller section"));
        out += &row(tree.smaller_weight(), &label);
    }
    out
}
