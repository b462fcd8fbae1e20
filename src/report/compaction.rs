//! A compaction's plan and its accounts, for the terminal.

use std::collections::BTreeMap;

use crate::decisions::account::{Fate, Unit};
use crate::decisions::plan::{Item, Plan, Size};
use crate::document::secrets;
use crate::text::{count, list, printable, printable_lines};

pub fn size(size: &Size) -> String {
    format!("{:.1} KB, {} on {}", size.kb, count(size.entries, "entry"), count(size.lines, "line"))
}

pub fn plan(plan: &Plan) -> String {
    let item = |item: &Item, detail: String| {
        format!("line {}: {} {}: {detail}", item.line, item.date, item.topic)
    };
    let steps: [(&str, &str, Vec<String>); 7] = [
        ("Supersede", "strike what a later entry replaces", plan.supersede.clone()),
        (
            "Mirror",
            "keep only what the changelog does not say",
            plan.mirror.iter().map(|entry| item(entry, list(&entry.versions, 4))).collect(),
        ),
        (
            "Merge",
            "one entry for one piece of work",
            plan.merge
                .iter()
                .map(|group| {
                    let lines: Vec<String> = group.lines.iter().map(usize::to_string).collect();
                    format!(
                        "lines {}: {} on one subject in the two days to {}: {}",
                        lines.join(", "),
                        count(group.count, "entry"),
                        group.date,
                        list(&group.topics, 8)
                    )
                })
                .collect(),
        ),
        (
            "Graduate",
            "turn a settled topic into one rule",
            plan.graduate
                .iter()
                .map(|topic| format!("{}: {}", topic.topic, topic.dates.join(", ")))
                .collect(),
        ),
        (
            "Split",
            "move the detail to its own page",
            plan.split
                .iter()
                .map(|entry| item(entry, count(entry.chars.unwrap_or(0), "character")))
                .collect(),
        ),
        (
            "Stale",
            "correct or strike",
            plan.stale.iter().map(|entry| item(entry, list(&entry.missing, 4))).collect(),
        ),
        (
            "Age out",
            "graduate what still holds, then archive",
            plan.age_out.entries.iter().map(|entry| item(entry, entry.head.clone())).collect(),
        ),
    ];
    let mut out = format!("{}: {}\n\n", printable(&plan.file), size(&plan.size));
    for (number, (name, aim, lines)) in steps.iter().enumerate() {
        out += &format!(
            "{}. {name}: {}\n",
            number + 1,
            if lines.is_empty() { "nothing" } else { aim }
        );
        out.extend(lines.iter().map(|line| format!("   {}\n", printable(line))));
    }
    out += &format!("\nAfter `evolve-md compact --apply`: {}\n", size(&plan.size_after_apply));
    if plan.age_out.count > 0 {
        out += &format!("After `{}`: {}\n", plan.age_out.command, size(&plan.size_after_age_out));
    }
    out
}

pub fn accounts(units: &[Unit]) -> String {
    let mut tally: BTreeMap<&Fate, [usize; 2]> = BTreeMap::new();
    units
        .iter()
        .for_each(|unit| tally.entry(&unit.fate).or_default()[usize::from(!unit.is_entry)] += 1);
    let mut out = String::new();
    for (fate, [entries, rules]) in tally {
        let fate = match fate {
            Fate::Kept => "kept".to_owned(),
            Fate::Struck => "struck".to_owned(),
            Fate::Moved(file) => format!("moved to {}", printable(file)),
            Fate::Lost => "lost".to_owned(),
        };
        let parts = [(entries, "entry"), (rules, "rule")].into_iter().filter(|(n, _)| *n > 0);
        out += &format!(
            "  {fate}: {}\n",
            parts.map(|(n, noun)| count(n, noun)).collect::<Vec<_>>().join(", ")
        );
    }
    let lost: Vec<&Unit> = units.iter().filter(|unit| unit.fate == Fate::Lost).collect();
    if lost.is_empty() {
        return out + "Nothing was lost.\n";
    }
    out += "\nThese are in no file of the project. Put each back, or into an archive:\n";
    out.extend(
        lost.iter().map(|unit| format!("\n{}", printable_lines(&secrets::masked(&unit.text)))),
    );
    out
}
