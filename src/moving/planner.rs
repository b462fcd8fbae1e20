//! Chooses what moves, and where to.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, bail};

use super::homes::{Homes, Kind};
use super::lines::Lines;
use super::plan::{Move, Plan};
use super::scope::{Scope, Scopes};
use super::{pins, rewrite};
use crate::claims::{Purpose, Stances};
use crate::project::{OpenFile, Project, Source};
use crate::text::{clip, list, quote, tokens};

/// A larger section is divided among its subsections, and a doc takes no more neighbours.
const PART_LIMIT: usize = 6000;
/// Less text than this is not worth a file and a line in the index.
const OWN_FILE: usize = 700;
/// A scope with a larger share of the code loads in most sessions.
const BROAD: f64 = 0.2;
/// So each package's files with a broad scope get only this share of the text, in percent.
const BROAD_ALLOWANCE: usize = 22;
/// And less than this saves hardly more than that line costs.
const INDEX_LINE: usize = 300;
const TITLE_LIMIT: usize = 44;

/// A section, with or without its subsections.
struct Part {
    section: usize,
    /// Its lines that may move.
    lines: Vec<Range<usize>>,
    size: usize,
    kind: Kind,
    scope: Option<Scope>,
    /// It holds for all work, so it is the last to move.
    is_general: bool,
}

struct Planner<'a> {
    project: &'a Project,
    source: &'a Source,
    lines: Lines<'a>,
    pinned: Vec<bool>,
}

/// Moves as little as it takes to bring the file, with its new skills' descriptions, within the budget.
pub fn within(project: &Project, file: &OpenFile, budget: usize) -> Result<Plan> {
    let source = read(project, file)?;
    let lines = Lines::of(&source.doc);
    let mut pinned = pins::bound(project, file, &lines);
    pins::add_essentials(&source, &lines, &mut pinned);
    let planner = Planner { project, source: &source, lines, pinned };
    if source.doc.size() <= budget {
        return Ok(Plan::new(file, Vec::new()));
    }
    let mut parts = Vec::new();
    planner.divide(0, &mut parts);
    planner.place(&mut parts)?;
    // What loads by itself when it is needed goes first; then the largest.
    parts.sort_by_key(|part| {
        (part.kind == Kind::Doc, part.is_general, std::cmp::Reverse(part.size))
    });
    let plan_of = |count: usize| Plan::new(file, planner.moves(&parts[..count]));
    let (mut low, mut high) = (0, parts.len());
    while low < high {
        let middle = low.midpoint(high);
        if rewrite::launch_size(project, file, &plan_of(middle))? <= budget {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(plan_of(high))
}

/// The plan for one section, named by its title.
pub fn by_hand(project: &Project, file: &OpenFile, title: &str, to: Move) -> Result<Plan> {
    let lines = Lines::of(&file.doc);
    let wanted = title.trim_start_matches('#').trim().to_lowercase();
    let all = || 1..lines.sections.len();
    let line_of = |section: usize| (lines.sections[section].head.start + 1).to_string();
    let found: Vec<usize> = all()
        .filter(|it| lines.title(*it).to_lowercase() == wanted || line_of(*it) == wanted)
        .collect();
    let number = match found[..] {
        [number] => number,
        [] => bail!(
            "{} has no heading {}; it has {}",
            file.name,
            quote(title),
            list(all().map(|it| lines.title(it)), 12)
        ),
        _ => bail!(
            "several headings are {}; give the line of one instead: {}",
            quote(title),
            list(found.iter().map(|it| line_of(*it)), 12)
        ),
    };
    let own = lines.sections[number].head.start..lines.sections[number].end;
    let mut one =
        Move { lines: vec![[own.start + 1, own.end]], reason: "you chose it".to_owned(), ..to };
    one.tokens = tokens(file.doc.slice(&lines.span(&own)));
    if one.about.is_empty() {
        one.about = lines.title(number).to_owned();
    }
    if Kind::of(&one.to) == Kind::Rule && one.paths.is_empty() {
        let source = read(project, file)?;
        let scope =
            Scopes::new(project, &source)?.of(&lines.span(&own), &[lines.title(number)], false);
        one.paths = scope.map(|scope| scope.globs).unwrap_or_default();
    }
    Ok(Plan::new(file, vec![one]))
}

fn read(project: &Project, file: &OpenFile) -> Result<std::rc::Rc<Source>> {
    match project.loader.source(&file.change.path) {
        Some(source) if source.was_read_from(file.doc.text()) => Ok(source),
        _ => bail!("cannot read {}", file.name),
    }
}

impl Planner<'_> {
    fn divide(&self, number: usize, parts: &mut Vec<Part>) {
        let (lines, section) = (&self.lines, &self.lines.sections[number]);
        let is_whole =
            !lines.is_title(number) && lines.size(&(section.body.start..section.end)) <= PART_LIMIT;
        let end = if is_whole { section.end } else { section.body.end };
        let mut runs: Vec<Range<usize>> = Vec::new();
        for line in (section.body.start..end).filter(|line| !self.pinned[*line]) {
            match runs.last_mut() {
                Some(run) if run.end == line => run.end += 1,
                _ => runs.push(line..line + 1),
            }
        }
        let is_text = |line: usize| {
            !lines.is_blank(line) && !lines.sections[lines.section_at(line)].head.contains(&line)
        };
        runs.retain(|run| run.clone().any(is_text));
        if !runs.is_empty() {
            let size = runs.iter().map(|run| lines.size(run)).sum();
            parts.push(Part {
                section: number,
                lines: runs,
                size,
                kind: Kind::Doc,
                scope: None,
                is_general: false,
            });
        }
        if !is_whole {
            section.children.iter().for_each(|child| self.divide(*child, parts));
        }
    }

    /// The sections whose titles describe a part, innermost first.
    fn over(&self, part: &Part) -> Vec<usize> {
        self.lines.chain(part.section).filter(|it| !self.lines.is_title(*it)).collect()
    }

    fn place(&self, parts: &mut [Part]) -> Result<()> {
        let (scopes, homes) =
            (Scopes::new(self.project, self.source)?, Homes::new(self.project, self.source));
        let (prose, has_rules, has_skills) =
            (Stances::new(self.lines.doc), homes.offers(Kind::Rule), homes.offers(Kind::Skill));
        let mut broad = Vec::new();
        for part in parts.iter_mut() {
            let over = self.over(part);
            let headings = over.iter().filter_map(|it| self.lines.sections[*it].heading);
            let purposes: Vec<Purpose> = headings.map(|index| prose.purpose(index)).collect();
            part.is_general = purposes.contains(&Purpose::General);
            if purposes.contains(&Purpose::Procedure) {
                part.kind =
                    if has_skills && part.size >= OWN_FILE { Kind::Skill } else { Kind::Doc };
                continue;
            }
            let titles: Vec<&str> = over.iter().map(|it| self.lines.title(*it)).collect();
            let span =
                self.lines.span(&(part.lines[0].start..part.lines[part.lines.len() - 1].end));
            let Some(mut scope) = scopes.of(&span, &titles, part.is_general) else { continue };
            if !has_rules {
                let Some(dir) = homes
                    .package(&scope.dir)
                    .and(crate::paths::below(self.source.home(), &scope.dir))
                else {
                    continue;
                };
                scope.globs = vec![format!("{dir}/**/*")];
            }
            part.kind = if has_rules { Kind::Rule } else { Kind::Package };
            let breadth = scopes.breadth(&scope.globs);
            part.scope = Some(scope);
            if breadth > BROAD {
                broad.push(part);
            }
        }
        // Short sections are conventions, which have to load; long ones are mostly examples.
        broad.sort_by_key(|part| part.size);
        let mut totals: HashMap<String, usize> = HashMap::new();
        for part in broad {
            let total = totals
                .entry(part.scope.as_ref().map(|it| it.dir.clone()).unwrap_or_default())
                .or_default();
            *total += part.size;
            if *total * 100 > BROAD_ALLOWANCE * self.lines.doc.size() && *total > PART_LIMIT {
                (part.kind, part.scope) = (Kind::Doc, None);
            }
        }
        Ok(())
    }

    /// Parts with one scope share a file. So do small ones, with the doc before them.
    fn groups<'p>(&self, parts: &'p [Part]) -> Vec<(Kind, Vec<&'p Part>)> {
        let mut in_order: Vec<&Part> = parts.iter().collect();
        in_order.sort_by_key(|part| part.section);
        let size = |group: &[&Part]| group.iter().map(|it| it.size).sum::<usize>();
        let globs = |part: &'p Part| part.scope.as_ref().map(|scope| &scope.globs);
        let mut groups: Vec<(Kind, Vec<&Part>)> = Vec::new();
        for part in &in_order {
            let is_alike = |other: &'p Part| match part.kind {
                Kind::Skill => self.over(other).last() == self.over(part).last(),
                _ => globs(other) == globs(part),
            };
            match groups.iter_mut().find(|(kind, group)| *kind == part.kind && is_alike(group[0])) {
                Some((_, group)) => group.push(part),
                None => groups.push((part.kind, vec![part])),
            }
        }
        let is_doc =
            |(kind, group): &mut (Kind, Vec<&Part>)| *kind == Kind::Doc || size(group) < OWN_FILE;
        let mut rest: Vec<&Part> =
            groups.extract_if(.., is_doc).flat_map(|(_, group)| group).collect();
        rest.sort_by_key(|part| part.section);
        for part in rest {
            let fits = |group: &[&Part]| {
                let is_related = self.over(group[group.len() - 1]).last() == self.over(part).last();
                size(group) + part.size <= if is_related { 4 * PART_LIMIT } else { PART_LIMIT }
            };
            match groups.last_mut() {
                Some((Kind::Doc, group)) if fits(group) => group.push(part),
                _ => groups.push((Kind::Doc, vec![part])),
            }
        }
        groups.retain(|(_, group)| size(group) >= INDEX_LINE);
        groups
    }

    fn moves(&self, parts: &[Part]) -> Vec<Move> {
        let (mut homes, lines) = (Homes::new(self.project, self.source), &self.lines);
        let to_move = |(kind, group): (Kind, Vec<&Part>)| {
            let scope =
                group[0].scope.as_ref().filter(|_| matches!(kind, Kind::Rule | Kind::Package));
            let largest = group.iter().max_by_key(|part| part.size).unwrap_or(&group[0]);
            let shared = self
                .over(largest)
                .into_iter()
                .find(|it| group.iter().all(|part| self.over(part).contains(it)));
            let package =
                scope.filter(|_| kind == Kind::Package).and_then(|scope| homes.package(&scope.dir));
            let mut titles: Vec<String> = shared
                .into_iter()
                .chain(group.iter().map(|part| part.section))
                .map(|it| short(lines.title(it)))
                .collect();
            let mut seen = std::collections::HashSet::new();
            titles.retain(|title| !title.is_empty() && seen.insert(title.clone()));
            let name = match (shared, kind) {
                (Some(section), _) => lines.title(section),
                (None, Kind::Doc) => "reference",
                (None, _) => lines.title(largest.section),
            };
            let runs = || group.iter().flat_map(|part| &part.lines);
            Move {
                to: package.unwrap_or_else(|| homes.claim(kind, name)),
                lines: runs().map(|run| [run.start + 1, run.end]).collect(),
                about: if titles.is_empty() {
                    "General notes".to_owned()
                } else {
                    titles.join("; ")
                },
                paths: scope
                    .filter(|_| kind == Kind::Rule)
                    .map(|it| it.globs.clone())
                    .unwrap_or_default(),
                reason: match (kind, scope) {
                    (_, Some(scope)) => scope.reason.clone(),
                    (Kind::Skill, _) => "it is a procedure for an occasional task".to_owned(),
                    _ => "it is reference, or about no particular files".to_owned(),
                },
                tokens: runs().map(|run| tokens(lines.doc.slice(&lines.span(run)))).sum(),
            }
        };
        self.groups(parts).into_iter().map(to_move).collect()
    }
}

/// A title without its number, emblem and aside.
fn short(title: &str) -> String {
    let title = title.trim_start_matches(|c: char| !c.is_alphabetic());
    clip(
        title
            .split(['(', '（', '—'])
            .next()
            .unwrap_or(title)
            .split(" - ")
            .next()
            .unwrap_or(title)
            .trim(),
        TITLE_LIMIT,
    )
}
