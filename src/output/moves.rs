//! Renders a plan of moves for the terminal: what moves, when it loads, and what stays.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::outline;
use crate::base::paths;
use crate::base::store::Changes;
use crate::base::text::{Span, clip, count, kilobytes, list, printable_lines, quote};
use crate::compact::moves::contents::{Contents, Feature, Imported};
use crate::compact::moves::launch::LaunchSize;
use crate::compact::moves::mentions::SectionMention;
use crate::compact::moves::{Lines, Move, MovePlan, TargetKind, destination};
use crate::markdown::claims::Stances;
use crate::markdown::{Document, secrets};
use crate::project::agents::claude::rules;
use crate::project::{Project, cost};

/// Characters of a prohibition or a command that are shown.
const TEXT_LIMIT: usize = 100;
const MENTION_LIMIT: usize = 10;

pub struct MovePreview<'a> {
    pub project: &'a Project,
    pub contents: &'a Contents,
    pub plan: &'a MovePlan,
    pub changes: &'a Changes,
    pub before: LaunchSize,
    pub after: LaunchSize,
    pub budget: Option<usize>,
}

/// Says when a move's file loads.
pub(super) fn loading(one: &Move) -> String {
    match TargetKind::of(&one.to) {
        TargetKind::Rule if one.paths.is_empty() => "a rule, for the globs that it has".to_owned(),
        TargetKind::Rule => format!("a rule, for {}", list(&one.paths, 6)),
        TargetKind::Package => format!("loads with the files of {}/", paths::parent(&one.to)),
        TargetKind::Skill => "a skill".to_owned(),
        TargetKind::Doc => "a doc".to_owned(),
    }
}

fn ranges(one: &Move) -> impl Iterator<Item = Range<usize>> {
    one.lines.iter().map(|[first, last]| first - 1..*last)
}

impl MovePreview<'_> {
    /// For a plan that is only being shown.
    pub fn details(&self) -> String {
        let (left, staying, mut lines) = (self.remaining(), self.staying_commands(), Vec::new());
        for one in &self.plan.moves {
            lines.extend(self.heading(one));
            lines.extend(self.copied_headings(one));
            lines.extend(self.glob_matches(one));
            lines.extend(self.mentions(one, &left));
            lines.extend(self.moved_rules(one, &staying));
            lines.push(String::new());
        }
        if !self.plan.moves.is_empty() {
            lines.extend(self.remaining_sections(&left));
        }
        let cuts =
            if self.budget.is_some() { cost::cuts(&self.contents.source.doc) } else { Vec::new() };
        if !cuts.is_empty() {
            lines.push("These could be cut by hand:".to_owned());
            for cut in cuts {
                let tokens = count(cut.weight.tokens, "token");
                lines.push(format!(
                    "   lines {}-{}, {tokens}: {}",
                    cut.line, cut.end_line, cut.title
                ));
            }
            lines.push(String::new());
        }
        text(&lines) + &self.result()
    }

    /// For a plan that is being carried out.
    pub fn summary(&self) -> String {
        let left = self.remaining();
        let own = |one: &Move| [self.heading(one), self.mentions(one, &left)].concat();
        let lines: Vec<String> = self.plan.moves.iter().flat_map(own).collect();
        text(&lines) + if lines.is_empty() { "" } else { "\n" } + &self.result()
    }

    fn heading(&self, one: &Move) -> Vec<String> {
        let range = |[first, last]: &[usize; 2]| {
            if first == last { first.to_string() } else { format!("{first}-{last}") }
        };
        let own = Lines::of(&self.contents.source.doc);
        let mut size: usize = ranges(one).map(|it| own.size(&it)).sum();
        let mut imports = Vec::new();
        for (name, bytes) in ranges(one).flat_map(|own| self.contents.imports(&own)) {
            let path = self.project.repo().absolute(name);
            let is_merged = self.changes.0.iter().any(|it| it.path == path && it.after.is_none());
            let fate = if is_merged {
                size += bytes;
                "its text moves here, and it is removed"
            } else {
                "it stays where it is, and is read only if the model follows the index"
            };
            let (name, bytes) = (quote(name), kilobytes(bytes));
            imports.push(format!("   {name}, {bytes}, is no longer imported: {fate}"));
        }
        let numbers: Vec<String> = one.lines.iter().map(range).collect();
        let mut lines = vec![
            format!("{}: {}", one.to, kilobytes(size)),
            format!("   {} (lines {})", one.about, numbers.join(", ")),
            format!("   {}; {}", loading(one), one.reason),
        ];
        lines.extend(imports);
        lines
    }

    /// The headings above the moved text, which are copied although the move does not name them.
    fn copied_headings(&self, one: &Move) -> Option<String> {
        let lines = Lines::of(&self.contents.source.doc);
        let above = ranges(one).flat_map(|own| lines.chain(lines.section_at(own.start)));
        let is_named =
            |section: usize| ranges(one).any(|it| it.contains(&lines.sections[section].head.start));
        let borrowed: BTreeSet<usize> =
            above.filter(|it| !lines.is_title(*it) && !is_named(*it)).collect();
        let titles = borrowed.iter().map(|it| lines.title(*it));
        (!borrowed.is_empty()).then(|| format!("   also gets the headings {}", list(titles, 8)))
    }

    /// The other files that refer to a heading which will no longer be in the file.
    fn mentions(&self, one: &Move, left: &Document) -> Vec<String> {
        let mut places: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for SectionMention { title, place } in
            ranges(one).flat_map(|it| self.contents.mentions(&it))
        {
            if left.outline.headings.iter().all(|it| it.title != *title) {
                places.entry(title).or_default().push(place);
            }
        }
        let line = |(title, places): (&str, Vec<&String>)| {
            format!("   {} is named by {}", quote(title), list(places, MENTION_LIMIT))
        };
        places.into_iter().map(line).collect()
    }

    fn glob_matches(&self, one: &Move) -> Vec<String> {
        let line = |glob: &String| {
            let files = destination::matching(self.project, &one.to, &rules::expand(glob));
            // Samples from the start, the middle and the end reveal a glob that is too wide.
            let mut samples = [0, files.len() / 2, files.len().saturating_sub(1)].to_vec();
            samples.dedup();
            let samples = list(samples.into_iter().filter_map(|at| files.get(at)), 3);
            format!("   {} matches {}: {samples}", quote(glob), count(files.len(), "file"))
        };
        one.paths.iter().filter(|glob| !glob.starts_with('!')).map(line).collect()
    }

    /// The prohibitions, requirements and commands that will no longer load at launch.
    fn moved_rules(&self, one: &Move, staying: &HashSet<&str>) -> Vec<String> {
        let doc = &self.contents.source.doc;
        let features = ranges(one).flat_map(|own| self.contents.features(&own));
        let leaving = features.filter(|(_, span)| !staying.contains(doc.slice(span)));
        let mut lines = moved_rule_lines(doc, "line ", leaving);
        for Imported { source, features } in
            ranges(one).flat_map(|own| self.contents.imported(&own))
        {
            if self.after.others.iter().all(|(name, _)| *name != source.name) {
                lines.extend(moved_rule_lines(
                    &source.doc,
                    &format!("{}:", source.name),
                    features.iter(),
                ));
            }
        }
        if ranges(one).any(|own| self.contents.has(&own, &[Feature::Generated])) {
            lines.push("   a tool wrote some of this, and may write it back".to_owned());
        }
        lines
    }

    /// The commands that stay in the file. A moved copy of one of these is not reported.
    fn staying_commands(&self) -> HashSet<&str> {
        let moved =
            self.plan.moves.iter().flat_map(ranges).flat_map(|it| self.contents.features(&it));
        let moved: HashSet<usize> = moved.map(|(_, span)| span.start).collect();
        let stays = |(feature, span): &&(Feature, Span)| {
            matches!(feature, Feature::BuildCommand | Feature::Command)
                && !moved.contains(&span.start)
        };
        let all = self.contents.features(&(0..usize::MAX));
        all.filter(stays).map(|(_, span)| self.contents.source.doc.slice(span)).collect()
    }

    /// The file as the plan leaves it.
    fn remaining(&self) -> Document {
        let own = self.changes.0.iter().find(|change| change.path == self.contents.source.path);
        Document::parse(own.map_or("", |change| change.text()))
    }

    fn remaining_sections(&self, doc: &Document) -> Vec<String> {
        let mut lines = vec![format!("What stays in {}:", self.plan.file)];
        let mut headings = doc.outline.headings.iter().peekable();
        for section in doc.sections(6) {
            let level =
                headings.next_if(|it| it.span.start == section.span.start).map_or(1, |it| it.level);
            let size = kilobytes(doc.visible(&section.span).len());
            let indent = "  ".repeat(usize::from(level) - 1);
            lines.push(format!("   {size:>8} {indent}{}", clip(section.title, 70)));
        }
        lines.push(String::new());
        lines
    }

    fn result(&self) -> String {
        let (file, [before, after]) =
            (&self.plan.file, [&self.before, &self.after].map(|it| kilobytes(it.total())));
        let later = count(self.plan.moves.len(), "file");
        let mut lines = vec![match (self.plan.moves.is_empty(), self.after.others.is_empty()) {
            (true, _) => outline::total(file, &self.before),
            (false, true) => {
                format!("{file}: {before} → {after} at launch, with {later} to load later.")
            }
            (false, false) => format!(
                "{before} → {after} at launch, with {later} to load later. That is {file} {}, {}.",
                kilobytes(self.after.own),
                outline::others(&self.after)
            ),
        }];
        match self.budget {
            Some(budget) if self.after.total() > budget => lines.push(format!(
                "That is over the budget of {}, and what is left takes judgement to move. Run \
                `/evolving-claude-md:compact` in Claude Code, or write moves from `evolve-md compact --outline`.",
                kilobytes(budget)
            )),
            Some(budget) if self.plan.moves.is_empty() => lines.push(format!(
                "That is within the budget of {}, so there is nothing to move. `--budget SIZE` sets another.",
                kilobytes(budget)
            )),
            _ => {}
        }
        text(&lines)
    }
}

/// One line for each prohibition, requirement and command. `place` is put before its line number.
fn moved_rule_lines<'a>(
    doc: &Document,
    place: &str,
    features: impl Iterator<Item = &'a (Feature, Span)>,
) -> Vec<String> {
    let (stances, mut lines) = (Stances::new(doc), Vec::new());
    let (mut last_start, mut last_fence) = (None, None);
    for (feature, span) in features {
        let fence = doc.outline.fence_at(span.start).map(|it| it.span.start);
        // A long statement is shown from its cue, which clipping could otherwise cut off.
        let is_cut = span.len() > TEXT_LIMIT;
        let from_cue = || if is_cut { stances.part_with_mood(span) } else { span.clone() };
        let (noun, shown) = match feature {
            Feature::Prohibition => ("prohibition", from_cue()),
            Feature::Requirement => ("requirement", from_cue()),
            // Of a fence's commands, show only the first and those that build or test.
            Feature::Command if fence == last_fence => continue,
            Feature::BuildCommand | Feature::Command => ("command", span.clone()),
            _ => continue,
        };
        if last_start != Some(span.start) {
            lines.push(format!(
                "   leaves the launch, {place}{}, a {noun}: {}{}",
                doc.line_number(shown.start),
                if shown.start > span.start { "… " } else { "" },
                clip(doc.slice(&shown), TEXT_LIMIT)
            ));
        }
        (last_start, last_fence) = (Some(span.start), fence);
    }
    lines
}

fn text(lines: &[String]) -> String {
    lines
        .iter()
        .map(|line| printable_lines(&format!("{}\n", secrets::masked(&line.replace('\n', " ")))))
        .collect()
}
