//! Parses moves as a model or a person writes them, one on a line:
//!
//! `12 40-61 except 52 -> .claude/rules/api.md api/**/* : before changing a handler`

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::blocks::Blocks;
use super::contents::Contents;
use super::destination::TargetKind;
use super::lines::Lines;
use super::plan::{Move, MovePlan};
use super::{imports, pins, scope};
use crate::base::paths;
use crate::base::text::{list, quote, tokens};
use crate::project::{OpenFile, Project};

const FORM: &str = "write a move as `BLOCKS -> FILE [GLOBS] : WHEN TO READ IT`";

/// A move as written, before each line is assigned to one move.
struct Draft {
    taken: Vec<Range<usize>>,
    /// The blocks after `except`.
    left: Vec<Range<usize>>,
    to: Move,
}

pub fn parse(project: &Project, file: &OpenFile, script: &str) -> Result<MovePlan> {
    let lines = Lines::of(&file.doc);
    let (blocks, mut drafts) = (Blocks::of(&lines, |_| false), Vec::new());
    let script = script.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    for (text, number) in script.lines().map(str::trim).zip(1..) {
        if !text.is_empty() && !text.starts_with('#') && !text.starts_with("```") {
            let draft = parse_line(&blocks, text);
            drafts.push(draft.with_context(|| format!("line {number} of the plan"))?);
        }
    }
    ensure!(!drafts.is_empty(), "the plan has no move; {FORM}");
    build_plan(project, file, &lines, drafts)
}

/// The plan for one section, named by its title or its line.
pub fn for_section(
    project: &Project,
    file: &OpenFile,
    contents: &Contents,
    title: &str,
    mut to: Move,
) -> Result<MovePlan> {
    let lines = Lines::of(&file.doc);
    let wanted = title.trim_start_matches('#').trim().to_lowercase();
    let all = || 1..lines.sections.len();
    let line_of = |section: usize| (lines.sections[section].head.start + 1).to_string();
    let found: Vec<usize> = all()
        .filter(|it| lines.title(*it).to_lowercase() == wanted || line_of(*it) == wanted)
        .collect();
    let section = match found[..] {
        [number] => &lines.sections[number],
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
    let own = section.head.start..section.end;
    let is_new_rule =
        TargetKind::of(&to.to) == TargetKind::Rule && !project.repo().absolute(&to.to).exists();
    if is_new_rule && to.paths.is_empty() {
        to.paths = scope::globs(project, contents, &own).unwrap_or_default();
    }
    build_plan(project, file, &lines, vec![Draft { taken: vec![own], left: Vec::new(), to }])
}

fn parse_line(blocks: &Blocks, text: &str) -> Result<Draft> {
    let text = text.trim_start_matches(['-', '*', ' ']);
    let arrows = ["->", "→", "=>"].iter().filter_map(|arrow| text.split_once(arrow));
    let (names, rest) = arrows.min_by_key(|(names, _)| names.len()).context(FORM)?;
    let (place, about) = rest.split_once(": ").unwrap_or((rest.trim_end_matches(':'), ""));
    let mut words = place
        .split_whitespace()
        .map(|word| word.trim_end_matches(',').trim_matches(['`', '"', '\'']));
    let path = words.next().context(FORM)?;
    let to = Move {
        to: paths::join("", path).unwrap_or_else(|| path.to_owned()),
        about: about.trim().to_owned(),
        paths: words.map(str::to_owned).collect(),
        ..Move::default()
    };
    let names = names.to_lowercase();
    let (taken, left) = names.split_once("except").unwrap_or((&names, ""));
    let ranges = |names: &str| -> Result<Vec<Range<usize>>> {
        let names = names.split([' ', ',', '\t']).filter(|name| !name.is_empty());
        names.map(|name| range(blocks, name)).collect()
    };
    let (taken, left) = (ranges(taken)?, ranges(left)?);
    ensure!(!taken.is_empty(), FORM);
    for own in &left {
        ensure!(
            taken.iter().any(|outer| outer.contains(&own.start)),
            "block {} is in none of those before `except`; every number after that word is kept back",
            own.start + 1
        );
    }
    Ok(Draft { taken, left, to })
}

/// The lines of a block such as `12`, or of a range of blocks such as `12-40`.
fn range(blocks: &Blocks, name: &str) -> Result<Range<usize>> {
    let line = |number: &str| {
        let line = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        line.with_context(|| format!("{} is no block's number; {FORM}", quote(name)))
    };
    let (first, last) = name.split_once(['-', '–']).unwrap_or((name, name));
    let (first, last) = (line(first)?, line(last)?);
    let start = blocks.at(first).with_context(|| match blocks.around(first) {
        Some(element) => format!("line {} is inside block {}, which moves only whole", first + 1, element.start + 1),
        None => format!("no block starts on line {}; if the file has changed, see `evolve-md compact --outline` again", first + 1),
    })?;
    ensure!(first <= last, "{} runs backwards", quote(name));
    let end = blocks.at(last).or_else(|| blocks.around(last)).map_or(last + 1, |block| block.end);
    Ok(start.start..end)
}

/// For each line, the index of the move that names the smallest block around it.
fn named_places(file: &OpenFile, lines: &Lines, drafts: &[Draft]) -> Result<Vec<Option<usize>>> {
    let mut named: Vec<(&Range<usize>, Option<usize>)> = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        named.extend(draft.left.iter().map(|range| (range, None)));
        named.extend(draft.taken.iter().map(|range| (range, Some(index))));
    }
    // Exceptions sort first, so that another move can take a block that one move excepts.
    named.sort_by_key(|(range, index)| {
        (std::cmp::Reverse(range.len()), range.start, index.is_some())
    });
    for pair in named.windows(2) {
        if let [(first, Some(a)), (second, Some(b))] = pair {
            ensure!(first != second || a == b, "block {} is in two moves", first.start + 1);
        }
    }
    let mut places = vec![None; lines.all.len()];
    for (range, index) in named {
        let own = places.get_mut(range.clone());
        own.with_context(|| format!("{} has only {} lines", file.name, lines.all.len()))?
            .fill(index);
    }
    Ok(places)
}

/// Takes the lines that have to stay out of their moves.
fn keep_pinned(project: &Project, file: &OpenFile, lines: &Lines, places: &mut [Option<usize>]) {
    let pinned = pins::pinned_lines(project, file, lines, &imports::find(project, file));
    for line in (0..places.len()).filter(|line| pinned[*line]) {
        places[line] = None;
    }
    for ends in pins::wrappers(lines) {
        if places[ends[0]..=ends[1]].iter().any(|place| *place != places[ends[0]]) {
            ends.iter().for_each(|line| places[lines.block_around(*line)].fill(None));
        }
    }
}

/// Moves a label along with what it introduces, if all of that moves.
fn take_labels(lines: &Lines, places: &mut [Option<usize>]) {
    let doc = lines.doc;
    let mut introduced: BTreeMap<usize, (Range<usize>, Vec<usize>)> = BTreeMap::new();
    for start in lines.block_starts() {
        if let Some(label) = doc.parents(start).next().filter(|parent| doc.is_label(parent)) {
            let own = lines.covering(&label.span);
            let (_, children) = introduced.entry(own.start).or_insert((own, Vec::new()));
            children.push(doc.line_number(start) - 1);
        }
    }
    for (label, children) in introduced.into_values() {
        if places[label.start].is_none() && children.iter().all(|line| places[*line].is_some()) {
            let place = places[children[0]];
            places[label].fill(place);
        }
    }
}

fn build_plan(
    project: &Project,
    file: &OpenFile,
    lines: &Lines,
    drafts: Vec<Draft>,
) -> Result<MovePlan> {
    let mut named = named_places(file, lines, &drafts)?;
    take_labels(lines, &mut named);
    let mut places = named.clone();
    keep_pinned(project, file, lines, &mut places);

    let mut moves: Vec<Move> = drafts.into_iter().map(|draft| draft.to).collect();
    let mut start = 0;
    for run in places.chunk_by(|a, b| a == b) {
        let own = start..start + run.len();
        start = own.end;
        let Some(one) = run[0].map(|index| &mut moves[index]) else { continue };
        one.lines.push([own.start + 1, own.end]);
        one.tokens += tokens(file.doc.slice(&lines.span(&own)));
        if one.about.is_empty() {
            one.about = lines.title(lines.section_at(own.start)).to_owned();
        }
    }
    for (index, one) in moves.iter_mut().enumerate() {
        let has_text =
            |[first, last]: &[usize; 2]| (first - 1..*last).any(|line| lines.is_text(line));
        ensure!(
            one.lines.iter().any(has_text),
            "no text is left to move to {}: the log, the index, generated tables, links' definitions and imports from outside the project work only where they are",
            quote(&one.to)
        );
        let is_kept =
            |at: &usize| named[*at] == Some(index) && places[*at].is_none() && lines.is_text(*at);
        one.reason = match (0..places.len()).find(is_kept) {
            Some(line) => format!(
                "you chose it, but the text at line {} works only where it is, and stays",
                line + 1
            ),
            None => "you chose it".to_owned(),
        };
    }
    Ok(MovePlan::new(file, moves))
}
