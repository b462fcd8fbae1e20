//! Renders the plan for compacting a log, and the results of `compact --verify`.

use std::collections::BTreeMap;

use crate::base::text::{
    count, kilobytes, list, markdown_code, markdown_text, one_line, printable, printable_lines,
};
use crate::compact::trace::Status;
use crate::compact::units::TextUnit;
use crate::compact::verify::Verification;
use crate::log::plan::{Cluster, LogPlan, PlanEntry, Size, Topic};
use crate::markdown::secrets;

pub fn size(size: &Size) -> String {
    format!("{:.1} KB, {} on {}", size.kb, count(size.entries, "entry"), count(size.lines, "line"))
}

pub fn plan(plan: &LogPlan) -> String {
    let item = |item: &PlanEntry, detail: String| {
        format!("line {}: {} {}: {detail}", item.line, item.date, item.topic)
    };
    let cluster = |group: &Cluster| {
        let lines: Vec<String> = group.lines.iter().map(usize::to_string).collect();
        format!(
            "lines {}: {} on one subject in the two days to {}: {}",
            lines.join(", "),
            count(group.count, "entry"),
            group.date,
            list(&group.topics, 8)
        )
    };
    let topic = |topic: &Topic| format!("{}: {}", topic.topic, topic.dates.join(", "));
    let mirror = plan.mirror.iter().map(|it| item(it, list(&it.versions, 4)));
    let split = plan.split.iter().map(|it| item(it, count(it.chars.unwrap_or(0), "character")));
    let stale = plan.stale.iter().map(|it| item(it, list(&it.missing, 4)));
    let old = plan.age_out.entries.iter().map(|it| item(it, it.head.clone()));
    let steps: [(&str, &str, Vec<String>); 7] = [
        ("Supersede", "strike what a later entry replaces", plan.supersede.clone()),
        ("Mirror", "keep only what the changelog does not say", mirror.collect()),
        ("Merge", "one entry for one piece of work", plan.merge.iter().map(cluster).collect()),
        (
            "Graduate",
            "turn a settled topic into one rule",
            plan.graduate.iter().map(topic).collect(),
        ),
        ("Split", "move the detail to its own page", split.collect()),
        ("Stale", "correct or strike", stale.collect()),
        ("Age out", "make a rule of what still holds, then archive", old.collect()),
    ];
    let mut out = format!("{}: {}\n\n", printable(&plan.file), size(&plan.size));
    for ((name, aim, lines), number) in steps.iter().zip(1..) {
        let aim = if lines.is_empty() { "nothing" } else { aim };
        out += &format!("{number}. {name}: {aim}\n");
        out.extend(lines.iter().map(|line| format!("   {}\n", printable(line))));
    }
    out += &format!("\nAfter `evolve-md compact --apply`: {}\n", size(&plan.size_after_apply));
    if plan.age_out.count > 0 {
        out += &format!("After `{}`: {}\n", plan.age_out.command, size(&plan.size_after_age_out));
    }
    out
}

/// Each status, with the number of entries and rules that have it.
fn tally(units: &[(TextUnit, Status)]) -> Vec<(&Status, String)> {
    let mut tally: BTreeMap<&Status, [usize; 2]> = BTreeMap::new();
    for (unit, status) in units {
        tally.entry(status).or_default()[usize::from(!unit.is_entry)] += 1;
    }
    let phrase = |[entries, rules]: [usize; 2]| {
        let parts = [(entries, "entry"), (rules, "rule")].into_iter().filter(|(n, _)| *n > 0);
        parts.map(|(n, noun)| count(n, noun)).collect::<Vec<_>>().join(", ")
    };
    tally.into_iter().map(|(status, counts)| (status, phrase(counts))).collect()
}

/// A label for a status, and a remark that may be empty.
fn words(status: &Status) -> (String, String) {
    match status {
        Status::Kept => ("kept".to_owned(), String::new()),
        Status::Struck => ("struck".to_owned(), String::new()),
        Status::Moved(file, when) => (format!("moved to {file}"), format!("it {when}")),
        Status::Corrected => {
            ("corrected".to_owned(), "as a check or a review would have it".to_owned())
        }
        Status::Unreachable(file, why) => (format!("stranded in {file}"), (*why).to_owned()),
        Status::ContextChanged(file) => {
            (format!("under other headings or parents in {file}"), String::new())
        }
        Status::Lost => ("lost".to_owned(), String::new()),
    }
}

/// What to do about a unit; `None` if it was preserved.
fn remedy(unit: &TextUnit, status: &Status) -> Option<String> {
    let ancestors = unit.context.iter().rev().filter(|it| !it.is_title);
    let ancestors = list(ancestors.map(|ancestor| &ancestor.key), 6);
    Some(match status {
        Status::Lost => {
            "These are in no file of the project. Put each back, or into an archive".to_owned()
        }
        Status::ContextChanged(file) if ancestors.is_empty() => {
            format!("In {file}, these have come under a prohibition")
        }
        Status::ContextChanged(file) => format!("In {file}, put these back under {ancestors}"),
        Status::Unreachable(file, why) => {
            format!(
                "These are only in {file}, and {why}. Put each where it loads, or in a shared doc that the instructions name"
            )
        }
        Status::Kept | Status::Struck | Status::Moved(..) | Status::Corrected => {
            return None;
        }
    })
}

/// The texts that were not preserved, grouped by what to do about them.
fn failures(units: &[(TextUnit, Status)]) -> BTreeMap<String, Vec<String>> {
    let mut failures: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (unit, status) in units {
        let Some(remedy) = remedy(unit, status) else { continue };
        failures.entry(secrets::masked(&remedy)).or_default().push(secrets::masked(&unit.text));
    }
    failures
}

pub fn verification(verification: &Verification) -> String {
    let mut out =
        format!("{} since {}:\n", printable(&verification.file), printable(&verification.since));
    for (status, counts) in tally(&verification.units) {
        let (what, remark) = words(status);
        let remark = if remark.is_empty() { remark } else { format!(" ({remark})") };
        out += &format!("  {}\n", printable(&format!("{what}: {counts}{remark}")));
    }
    for (remedy, texts) in failures(&verification.units) {
        out += &format!("\n{}:\n", printable(&remedy));
        out.extend(texts.iter().map(|text| format!("\n{}", printable_lines(text))));
    }
    out + if verification.is_lossless { "Nothing was lost.\n" } else { "" }
}

pub fn markdown(verification: &Verification) -> String {
    let ([before, after], since) =
        (verification.sizes.map(kilobytes), markdown_text(&verification.since));
    let mut out =
        format!("### {}: {before} → {after} since {since}\n\n", markdown_code(&verification.file));
    out += "| Text | Went | |\n|---|---|---|\n";
    for (status, counts) in tally(&verification.units) {
        let (what, remark) = words(status);
        out += &format!("| {counts} | {} | {} |\n", markdown_text(&what), markdown_text(&remark));
    }
    for (remedy, texts) in failures(&verification.units) {
        out += &format!("\n{}:\n\n", markdown_text(&remedy));
        out.extend(texts.iter().map(|text| format!("- {}\n", markdown_text(&one_line(text)))));
    }
    out + if verification.is_lossless { "\nNothing was lost.\n" } else { "" }
}
