//! Renders the plan for compacting a log, and the results of `compact --verify`.

use std::collections::BTreeMap;

use crate::base::text::{
    count, kilobytes, list, markdown_code, markdown_text, one_line, printable, printable_lines,
};
use crate::compact::account::Fate;
use crate::compact::units::Unit;
use crate::compact::verify::Accounts;
use crate::log::plan::{Cluster, Item, Plan, Size, Topic};
use crate::markdown::secrets;

pub fn size(size: &Size) -> String {
    format!("{:.1} KB, {} on {}", size.kb, count(size.entries, "entry"), count(size.lines, "line"))
}

pub fn plan(plan: &Plan) -> String {
    let item = |item: &Item, detail: String| {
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
fn tally(units: &[(Unit, Fate)]) -> Vec<(&Fate, String)> {
    let mut tally: BTreeMap<&Fate, [usize; 2]> = BTreeMap::new();
    for (unit, fate) in units {
        tally.entry(fate).or_default()[usize::from(!unit.is_entry)] += 1;
    }
    let phrase = |[entries, rules]: [usize; 2]| {
        let parts = [(entries, "entry"), (rules, "rule")].into_iter().filter(|(n, _)| *n > 0);
        parts.map(|(n, noun)| count(n, noun)).collect::<Vec<_>>().join(", ")
    };
    tally.into_iter().map(|(fate, counts)| (fate, phrase(counts))).collect()
}

/// A label for a status, and a remark that may be empty.
fn words(fate: &Fate) -> (String, String) {
    match fate {
        Fate::Kept => ("kept".to_owned(), String::new()),
        Fate::Struck => ("struck".to_owned(), String::new()),
        Fate::Moved(file, when) => (format!("moved to {file}"), format!("it {when}")),
        Fate::Corrected => {
            ("corrected".to_owned(), "as a check or a review would have it".to_owned())
        }
        Fate::Stranded(file, why) => (format!("stranded in {file}"), (*why).to_owned()),
        Fate::Reframed(file) => {
            (format!("under other headings or parents in {file}"), String::new())
        }
        Fate::Lost => ("lost".to_owned(), String::new()),
    }
}

/// What to do about a unit; `None` if it was preserved.
fn cure(unit: &Unit, fate: &Fate) -> Option<String> {
    let frames = unit.context.iter().rev().filter(|it| !it.is_title);
    let frames = list(frames.map(|frame| &frame.key), 6);
    Some(match fate {
        Fate::Lost => {
            "These are in no file of the project. Put each back, or into an archive".to_owned()
        }
        Fate::Reframed(file) if frames.is_empty() => {
            format!("In {file}, these have come under a prohibition")
        }
        Fate::Reframed(file) => format!("In {file}, put these back under {frames}"),
        Fate::Stranded(file, why) => {
            format!(
                "These are only in {file}, and {why}. Put each where it loads, or in a shared doc that the instructions name"
            )
        }
        Fate::Kept | Fate::Struck | Fate::Moved(..) | Fate::Corrected => return None,
    })
}

/// The texts that were not preserved, grouped by what to do about them.
fn failures(units: &[(Unit, Fate)]) -> BTreeMap<String, Vec<String>> {
    let mut failures: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (cure, unit) in units.iter().filter_map(|(unit, fate)| Some((cure(unit, fate)?, unit))) {
        failures.entry(secrets::masked(&cure)).or_default().push(secrets::masked(&unit.text));
    }
    failures
}

pub fn accounts(accounts: &Accounts) -> String {
    let mut out = format!("{} since {}:\n", printable(&accounts.file), printable(&accounts.since));
    for (fate, counts) in tally(&accounts.units) {
        let (what, remark) = words(fate);
        let remark = if remark.is_empty() { remark } else { format!(" ({remark})") };
        out += &format!("  {}\n", printable(&format!("{what}: {counts}{remark}")));
    }
    for (cure, texts) in failures(&accounts.units) {
        out += &format!("\n{}:\n", printable(&cure));
        out.extend(texts.iter().map(|text| format!("\n{}", printable_lines(text))));
    }
    out + if accounts.is_whole { "Nothing was lost.\n" } else { "" }
}

pub fn markdown(accounts: &Accounts) -> String {
    let ([before, after], since) = (accounts.sizes.map(kilobytes), markdown_text(&accounts.since));
    let mut out =
        format!("### {}: {before} → {after} since {since}\n\n", markdown_code(&accounts.file));
    out += "| Text | Went | |\n|---|---|---|\n";
    for (fate, counts) in tally(&accounts.units) {
        let (what, remark) = words(fate);
        out += &format!("| {counts} | {} | {} |\n", markdown_text(&what), markdown_text(&remark));
    }
    for (cure, texts) in failures(&accounts.units) {
        out += &format!("\n{}:\n\n", markdown_text(&cure));
        out.extend(texts.iter().map(|text| format!("- {}\n", markdown_text(&one_line(text)))));
    }
    out + if accounts.is_whole { "\nNothing was lost.\n" } else { "" }
}
