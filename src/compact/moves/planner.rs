//! Plans moves without a model. It moves only whole sections that, judging by their words, no
//! session needs before it touches a file.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;

use super::contents::{Contents, Feature};
use super::lines::Lines;
use super::plan::{Move, MovePlan};
use super::{destination, imports, pins, rewrite, scope};
use crate::base::paths;
use crate::base::text::{clip, tokens};
use crate::project::agents::is_instruction_name;
use crate::project::{OpenFile, Project, Visibility};

/// In bytes. A shorter section is often one rule for all work, and moving it saves little.
const MIN_SECTION: usize = 300;
/// Fewer bytes are not worth a file and a line in the index.
const MIN_FILE: usize = 600;
/// A longer section gets a file of its own.
const MAX_SHARED: usize = 4000;
const TITLE_LIMIT: usize = 60;
const SLUG_LIMIT: usize = 40;

/// A section that can move, with all its subsections.
struct Candidate {
    section: usize,
    lines: Range<usize>,
    size: usize,
    /// Empty for a doc.
    globs: Vec<String>,
}

struct Planner<'a> {
    project: &'a Project,
    lines: Lines<'a>,
    contents: &'a Contents,
    /// For each line, whether its section has to stay.
    pinned: Vec<bool>,
    has_rules: bool,
}

/// Plans the fewest moves that bring the file itself within the budget.
pub fn within(
    project: &Project,
    file: &OpenFile,
    contents: &Contents,
    budget: usize,
) -> Result<MovePlan> {
    let lines = Lines::of(&file.doc);
    let mut pinned = pins::pinned_lines(project, file, &lines, &imports::find(project, file));
    for ends in pins::wrappers(&lines) {
        if lines.section_at(ends[0]) != lines.section_at(ends[1]) {
            ends.iter().for_each(|line| pinned[*line] = true);
        }
    }
    let mut planner = Planner { project, lines, contents, pinned, has_rules: false };
    planner.has_rules = planner.can_make_rules();
    let mut parts = Vec::new();
    if planner.is_as_visible("docs/agents/any.md") {
        planner.collect(0, &mut parts);
    }
    let mut groups = planner.groups(parts);
    // Rules come before docs, since they load by themselves when needed. Then the largest first.
    groups.sort_by_key(|group| (group[0].globs.is_empty(), std::cmp::Reverse(size(group))));
    let plan_of = |count: usize| MovePlan::new(file, planner.moves(&groups[..count]));
    let (mut low, mut high) = (0, groups.len());
    while low < high {
        let middle = low.midpoint(high);
        if rewrite::remaining_size(project, file, &plan_of(middle))? <= budget {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(plan_of(high))
}

fn size(group: &[Candidate]) -> usize {
    group.iter().map(|part| part.size).sum()
}

impl Planner<'_> {
    fn in_home(&self, path: &str) -> String {
        paths::child(self.contents.source.home(), path)
    }

    /// Whether git would share or ignore `path` just as it does the file itself.
    fn is_as_visible(&self, path: &str) -> bool {
        let repo = self.project.repo();
        Visibility::of(repo, &repo.absolute(&self.in_home(path)))
            == Visibility::of(repo, &self.contents.source.path)
    }

    /// A project with only an AGENTS.md may not be using Claude Code at all.
    fn can_make_rules(&self) -> bool {
        let (repo, agent) = (self.project.repo(), self.project.agent());
        let has_own_file =
            agent.files().any(|name| repo.kind(&repo.absolute(&self.in_home(name))).is_some());
        destination::reads_rules(self.project)
            && has_own_file
            && self.is_as_visible(".claude/rules/any.md")
    }

    /// Adds the largest sections at or below `number` that can move whole.
    fn collect(&self, number: usize, parts: &mut Vec<Candidate>) {
        let section = &self.lines.sections[number];
        let own = section.head.start..section.body.end;
        if !self.lines.is_title(number) {
            if let Some(part) = self.candidate(number) {
                return parts.push(part);
            }
            // A prohibition here may apply to the subsections.
            if self.contents.has(&own, &[Feature::Prohibition]) {
                return;
            }
        }
        section.children.iter().for_each(|child| self.collect(*child, parts));
    }

    fn candidate(&self, number: usize) -> Option<Candidate> {
        const STAY: [Feature; 4] = [
            Feature::Prohibition,
            Feature::BuildCommand,
            Feature::UnknownLanguage,
            Feature::Generated,
        ];
        let section = &self.lines.sections[number];
        let lines = section.head.start..section.end;
        let size = self.lines.size(&lines);
        let is_pinned = self.pinned[lines.clone()].contains(&true)
            || self.contents.imports(&lines).next().is_some()
            || self.contents.mentions(&lines).next().is_some();
        if size < MIN_SECTION
            || is_pinned
            || self.contents.has(&lines, &STAY)
            || self.is_introduction(number)
            || self.is_step(number)
        {
            return None;
        }
        let globs = scope::globs(self.project, self.contents, &lines).filter(|_| self.has_rules);
        // An order may apply to all work, unless the code that it cites is in one top directory.
        let code = self.contents.cited(&lines).filter(|path| scope::is_code(path));
        let tops: HashSet<&str> = code.filter_map(|path| path.split('/').next()).collect();
        let is_confined = tops.len() == 1;
        if globs.is_none() && !is_confined && self.contents.has(&lines, &[Feature::Order]) {
            return None;
        }
        // Nobody looks up a requirement, so it must load with its code.
        // A cited file may be only an example.
        let names_its_place = self.contents.cited(&lines).any(|path| path.ends_with('/'));
        let loads_with_its_code = globs.is_some() && is_confined && names_its_place;
        if !loads_with_its_code && self.contents.has(&lines, &[Feature::Requirement]) {
            return None;
        }
        Some(Candidate { section: number, lines, size, globs: globs.unwrap_or_default() })
    }

    /// A short first section usually says what the project is, so it stays.
    fn is_introduction(&self, number: usize) -> bool {
        const LARGEST: usize = 1500;
        let sections = &self.lines.sections;
        let is_first = (0..number).all(|earlier| self.lines.is_title(earlier));
        is_first
            && sections.len() > number + 1
            && self.lines.size(&sections[number].body) <= LARGEST
    }

    /// A numbered subsection would leave a gap in its section's steps.
    fn is_step(&self, number: usize) -> bool {
        self.lines.named_parent(number).is_some()
            && self.lines.title(number).starts_with(|c: char| c.is_ascii_digit())
    }

    /// Short sections of one parent share a file, if they load alike.
    fn groups(&self, parts: Vec<Candidate>) -> Vec<Vec<Candidate>> {
        let parent = |part: &Candidate| self.lines.named_parent(part.section);
        let mut groups: Vec<Vec<Candidate>> = Vec::new();
        for part in parts {
            let is_alike = |other: &Candidate| {
                parent(other) == parent(&part)
                    && other.globs == part.globs
                    && other.size.max(part.size) <= MAX_SHARED
            };
            match groups.iter_mut().rfind(|group| parent(&part).is_some() && is_alike(&group[0])) {
                Some(group) => group.push(part),
                None => groups.push(vec![part]),
            }
        }
        groups.retain(|group| size(group) >= MIN_FILE);
        groups
    }

    fn moves(&self, groups: &[Vec<Candidate>]) -> Vec<Move> {
        let mut in_order: Vec<&Vec<Candidate>> = groups.iter().collect();
        in_order.sort_by_key(|group| group[0].section);
        let (lines, mut taken) = (&self.lines, HashSet::new());
        let to_move = |group: &Vec<Candidate>| {
            let short = |section: usize| clip(lines.subject(section), TITLE_LIMIT);
            let titles: Vec<String> = group.iter().map(|part| short(part.section)).collect();
            let parent = lines.named_parent(group[0].section).map(short);
            let names = match (&parent, &titles[..]) {
                (Some(parent), [own]) => vec![own.clone(), format!("{parent} {own}")],
                (Some(parent), [first, ..]) => vec![parent.clone(), format!("{parent} {first}")],
                _ => titles.clone(),
            };
            let (dir, reason) = if group[0].globs.is_empty() {
                ("docs/agents", "no prohibition or build command is in it")
            } else {
                (".claude/rules", "it cites these files")
            };
            let prefix = parent.map_or(String::new(), |parent| format!("{parent}: "));
            let texts = group.iter().map(|part| lines.doc.slice(&lines.span(&part.lines)));
            Move {
                to: self.free_path(dir, &names, group, &mut taken),
                lines: group.iter().map(|part| [part.lines.start + 1, part.lines.end]).collect(),
                about: prefix + &titles.join("; "),
                paths: group[0].globs.clone(),
                reason: reason.to_owned(),
                tokens: texts.map(tokens).sum(),
            }
        };
        in_order.into_iter().map(to_move).collect()
    }

    /// An unused path, named after the first of `titles` that is free, or else the last with a number.
    fn free_path(
        &self,
        dir: &str,
        titles: &[String],
        group: &[Candidate],
        taken: &mut HashSet<String>,
    ) -> String {
        let repo = self.project.repo();
        let slugs: Vec<String> = titles.iter().map(|title| slug(title)).collect();
        let numbered = (2..).map(|number| format!("{}-{number}", slugs[slugs.len() - 1]));
        // An interrupted run may have written the file already.
        let is_ours = |text: String| {
            let mut own = group.iter().flat_map(|part| &self.lines.all[part.lines.clone()]);
            own.all(|line| line.contains("](") || text.contains(line.trim()))
        };
        let is_free = |path: &String| {
            repo.kind(&repo.absolute(path)).is_none() || repo.text(path).is_some_and(is_ours)
        };
        let names = slugs.iter().cloned().chain(numbered);
        names
            .map(|name| self.in_home(&format!("{dir}/{name}.md")))
            .filter(is_free)
            .find(|path| taken.insert(path.clone()))
            .expect("numbers do not run out")
    }
}

/// A title's first words, as a file's name.
fn slug(title: &str) -> String {
    let mut slug = String::new();
    for word in title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if !slug.is_empty() && slug.len() + word.len() > SLUG_LIMIT {
            break;
        }
        slug += if slug.is_empty() { "" } else { "-" };
        slug += &word.to_lowercase();
    }
    // On a disk that ignores case, `claude.md` would load as instructions.
    let would_load = is_instruction_name(&format!("{}.md", slug.to_uppercase()));
    if slug.is_empty() || would_load {
        format!("about-{slug}").trim_end_matches('-').to_owned()
    } else {
        slug
    }
}
