//! A plan of moves, for the terminal.

use crate::moving::{Kind, Move, Plan};
use crate::paths;
use crate::project::cost::Part;
use crate::text::{count, kilobytes, list, printable};

pub struct Sizes {
    pub before: usize,
    /// With the descriptions of new skills.
    pub after: usize,
    pub budget: Option<usize>,
}

pub(super) fn loading(one: &Move) -> String {
    match Kind::of(&one.to) {
        Kind::Rule => format!("a rule, for {}", list(&one.paths, 6)),
        Kind::Package => format!("loads with the files of {}/", paths::parent(&one.to)),
        Kind::Skill => "a skill".to_owned(),
        Kind::Doc => "a doc".to_owned(),
    }
}

pub fn plan(plan: &Plan, sizes: &Sizes, cuts: &[Part]) -> String {
    let mut lines = Vec::new();
    for one in &plan.moves {
        let ranges = one.lines.iter().map(|[first, last]| format!("{first}-{last}"));
        lines.push(format!("{}: {} saved", one.to, count(one.tokens, "token")));
        lines.push(format!("   {} (lines {})", one.about, ranges.collect::<Vec<_>>().join(", ")));
        lines.push(format!("   {}; {}", loading(one), one.reason));
    }
    if !cuts.is_empty() {
        lines.extend([String::new(), "You could also cut these by hand:".to_owned()]);
    }
    for cut in cuts {
        let saved = count(cut.weight.tokens, "token");
        lines.push(format!("   lines {}-{}, {saved}: {}", cut.line, cut.end_line, cut.title));
    }
    let text: String = lines.iter().map(|line| printable(line) + "\n").collect();
    text + if lines.is_empty() { "" } else { "\n" } + &result(plan, sizes)
}

pub fn result(plan: &Plan, sizes: &Sizes) -> String {
    let (file, before) = (printable(&plan.file), kilobytes(sizes.before));
    let mut out = match plan.moves.len() {
        0 => format!("{file}: {before}, and nothing to move.\n"),
        moves => format!(
            "{file}: {before} → {} at launch, with {} to load later.\n",
            kilobytes(sizes.after),
            count(moves, "file")
        ),
    };
    if let Some(budget) = sizes.budget.filter(|budget| sizes.after > *budget) {
        out += &format!(
            "That is over the budget of {}. What is left has to stay: prohibitions, the commands to build and test, imports, the log and the index.\n",
            kilobytes(budget)
        );
    }
    out
}
