//! Splits a file by a plan. Each line goes to one file, under the headings and parents that it had.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::destination::TargetKind;
use super::imports::{self, ProjectImport};
use super::joiner::LineJoiner;
use super::lines::Lines;
use super::pins;
use super::plan::{Move, MovePlan};
use crate::base::finding::{Edit, apply_edits};
use crate::base::paths;
use crate::base::text::{markdown_code, one_line, printable, quote};
use crate::markdown::boilerplate::{INDEX_LEAD, INDEX_TITLE};
use crate::markdown::{BlockKind, Document, anchor_key};
use crate::project::{OpenFile, Project};

/// The index of a move; `None` is the original file.
type Target = Option<usize>;

pub struct Split<'a> {
    file: &'a OpenFile,
    lines: Lines<'a>,
    moves: &'a [Move],
    /// Where each line goes. Unused for most headings, which follow their text.
    places: Vec<Target>,
    /// The sections, by the anchors of their headings.
    anchors: HashMap<String, usize>,
    /// The imports that no longer load, by their lines.
    leaving: HashMap<usize, Vec<MovedImport>>,
}

pub struct MovedImport {
    pub import: ProjectImport,
    /// The index of its move.
    to: usize,
    pub action: ImportAction,
    /// Its line is dropped, since the import was all of it.
    drops_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ImportAction {
    /// The move's target is the imported file itself, which the index then names.
    Indexed,
    /// The imported text goes into the move's file, and its own file is removed.
    Merged,
    /// The move's file refers to the imported one, and so does the index.
    Referenced,
}

impl<'a> Split<'a> {
    pub fn new(project: &Project, file: &'a OpenFile, plan: &'a MovePlan) -> Result<Self> {
        plan.ensure_made_for(file)?;
        let lines = Lines::of(&file.doc);
        let imports = imports::find(project, file);
        let pinned = pins::pinned_lines(project, file, &lines, &imports);
        let mut places = vec![None; lines.all.len()];
        for (index, one) in plan.moves.iter().enumerate() {
            let is_imported = imports.iter().any(|it| it.source.name == one.to);
            let is_plain = paths::join("", &one.to).as_ref() == Some(&one.to)
                && !one.to.contains(char::is_control);
            ensure!(
                is_plain && (is_imported || paths::extension(&one.to) == "md"),
                "{} is not a path from the root to a .md file",
                quote(&one.to)
            );
            ensure!(!one.lines.is_empty(), "the move to {} has no lines", quote(&one.to));
            for [first, last] in &one.lines {
                let from = first.checked_sub(1).filter(|_| first <= last);
                let own = from
                    .and_then(|from| places.get_mut(from..*last))
                    .with_context(|| format!("{} has no lines {first} to {last}", file.name))?;
                ensure!(
                    own.iter().all(Option::is_none),
                    "lines {first} to {last} are in two moves"
                );
                own.fill(Some(index));
            }
        }
        let is_stuck = |at: &usize| pinned[*at] && places[*at].is_some() && lines.is_text(*at);
        if let Some(line) = (0..pinned.len()).find(is_stuck) {
            bail!(
                "{}:{} belongs to the log, the index, a link's definition, a generated table or an import from outside the project, which work only there",
                file.name,
                line + 1
            );
        }
        let outline = &file.doc.outline;
        for span in outline.opaque.iter().chain(outline.blocks.iter().map(|block| &block.span)) {
            let own = lines.covering(span);
            if places[own.clone()].windows(2).any(|pair| pair[0] != pair[1]) {
                bail!(
                    "the plan cuts through the paragraph or code block at {}:{}",
                    file.name,
                    own.start + 1
                );
            }
        }
        let anchors =
            (1..lines.sections.len()).rev().map(|it| (anchor_key(lines.title(it)), it)).collect();
        let leaving = HashMap::new();
        let mut split = Self { file, lines, moves: &plan.moves, places, anchors, leaving };
        split.plan_imports(project, imports)?;
        Ok(split)
    }

    /// Decides what happens to each import on a line that moves.
    fn plan_imports(&mut self, project: &Project, imports: Vec<ProjectImport>) -> Result<()> {
        let mut staying = Vec::new();
        for import in imports {
            let line = self.file.doc.line_number(import.span.start) - 1;
            let Some(to) = self.places[line] else { continue };
            let path = &self.moves[to].to;
            let action = if *path == import.source.name {
                ImportAction::Indexed
            } else if matches!(TargetKind::of(path), TargetKind::Rule | TargetKind::Package)
                && import.can_be_merged(project, self.file)?
            {
                ImportAction::Merged
            } else {
                ImportAction::Referenced
            };
            let mut drops_line = import.is_alone && action != ImportAction::Referenced;
            if action == ImportAction::Indexed {
                // A sentence or a label about a file does not belong in that file.
                let (doc, at) = (&self.file.doc, import.span.start);
                let parents = doc.parents(at).map(|parent| self.lines.covering(&parent.span));
                let parents =
                    Vec::from_iter(parents.filter(|it| self.places[it.start] == Some(to)));
                if !import.is_alone || !parents.is_empty() {
                    let block = doc.outline.block_at(at);
                    staying.push(block.map_or(line..line + 1, |it| self.lines.covering(&it.span)));
                    staying.extend(parents);
                    drops_line = false;
                }
            }
            let moved = MovedImport { import, to, action, drops_line };
            self.leaving.entry(line).or_default().push(moved);
        }
        staying.into_iter().for_each(|own| self.places[own].fill(None));
        for (index, one) in self.moves.iter().enumerate() {
            ensure!(
                paths::is_markdown(&one.to) || self.moved(index).trim().is_empty(),
                "{} is not Markdown, so only its import can go there",
                quote(&one.to)
            );
        }
        Ok(())
    }

    /// The imports that leave with a move, in the order of the text.
    pub fn imports_of(&self, index: usize) -> Vec<&MovedImport> {
        let mut own: Vec<&MovedImport> =
            self.leaving.values().flatten().filter(|it| it.to == index).collect();
        own.sort_by_key(|leaving| leaving.import.span.start);
        own
    }

    /// Whether a line goes to `place`. A line that is only an import may go nowhere.
    fn goes_to(&self, line: usize, place: Target) -> bool {
        self.places[line] == place
            && !self.leaving.get(&line).is_some_and(|own| own.iter().any(|it| it.drops_line))
    }

    /// For each line, whether `place` gets it: its own, and the labels, items and table heads above those.
    fn lines_of(&self, place: Target) -> Vec<bool> {
        let (doc, lines) = (&self.file.doc, &self.lines);
        let mut is_shown: Vec<bool> =
            (0..lines.all.len()).map(|it| self.goes_to(it, place)).collect();
        for start in
            lines.block_starts().filter(|start| self.goes_to(doc.line_number(*start) - 1, place))
        {
            for parent in doc.parents(start) {
                let own = lines.covering(&parent.span);
                let underline = usize::from(parent.kind == BlockKind::Row);
                is_shown[own.start..lines.all.len().min(own.end + underline)].fill(true);
            }
        }
        is_shown
    }

    pub fn with_file_newlines(&self, text: &str) -> String {
        text.replace('\n', self.file.doc.newline())
    }

    /// Whether any of a section's own text goes to `place`. An empty section goes where its heading does.
    fn is_in(&self, number: usize, place: Target) -> bool {
        let section = &self.lines.sections[number];
        let mut text = section.body.clone().filter(|line| !self.lines.is_blank(*line)).peekable();
        match text.peek() {
            Some(_) => text.any(|line| self.goes_to(line, place)),
            None => {
                section.children.is_empty()
                    && section.head.clone().any(|line| self.places[line] == place)
            }
        }
    }

    /// Where a heading ends up. If that is several files, the original comes first.
    fn place_of(&self, number: usize) -> Target {
        let end = self.lines.sections[number].end;
        let below = || {
            (number..self.lines.sections.len())
                .take_while(|it| *it == number || self.lines.sections[*it].head.start < end)
        };
        let mut all = [None].into_iter().chain((0..self.moves.len()).map(Some));
        all.find(|place| below().any(|it| self.is_in(it, *place))).flatten()
    }

    fn name(&self, place: Target) -> &str {
        place.map_or(&self.file.name, |index| &self.moves[index].to)
    }

    /// A line, with its links rewritten for `place` and any leaving import turned into a reference.
    fn relinked(&self, line: usize, place: Target) -> String {
        let (doc, span) = (&self.file.doc, self.lines.span(&(line..line + 1)));
        let dir = paths::parent(self.name(place));
        let mut edits = doc.link_edits(&span, |path, target| {
            if !path.is_empty() {
                return (dir != self.file.dir()).then(|| self.file.link_from(dir, path));
            }
            let there = self.anchors.get(&anchor_key(target)).and_then(|it| self.place_of(*it));
            Some(if there == place {
                String::new()
            } else {
                paths::relative(dir, self.name(there))
            })
        });
        for MovedImport { import, .. } in self.leaving.get(&line).into_iter().flatten() {
            let own = import.span.start - span.start..import.span.end - span.start;
            edits.push(Edit::replace(own, import.as_reference(self.file)));
        }
        apply_edits(self.lines.all[line], edits)
    }

    /// The text that goes to `place`, with the headings above each section.
    fn text(&self, place: Target) -> String {
        let lines = &self.lines;
        let mut is_shown = vec![false; lines.sections.len()];
        for number in (0..lines.sections.len()).filter(|it| self.is_in(*it, place)) {
            lines.chain(number).for_each(|it| is_shown[it] = true);
        }
        // The document's title stays in the original, since it does not describe a part.
        if lines.sections.len() > 1 && lines.is_title(1) {
            is_shown[1] = place.is_none();
        }
        let (is_own, mut joiner) = (self.lines_of(place), LineJoiner::of(lines));
        for (section, is_shown) in lines.sections.iter().zip(is_shown) {
            let own = section.body.clone().filter(|line| is_own[*line]);
            for line in section.head.clone().filter(|_| is_shown).chain(own) {
                joiner.push(line, &self.relinked(line, place));
            }
        }
        joiner.finish()
    }

    /// The text of a move, with the link definitions that it needs.
    pub fn moved(&self, index: usize) -> String {
        let (doc, mut text) = (&self.file.doc, self.text(Some(index)));
        text = text.trim_end_matches(['\r', '\n']).to_owned() + doc.newline();
        let lowered = text.to_lowercase();
        for (_, span) in doc.link_definitions().filter(|(label, _)| lowered.contains(label)) {
            text += doc.newline();
            text.extend(self.lines.covering(span).map(|line| self.relinked(line, Some(index))));
        }
        text
    }

    fn index_line(&self, stubs: &str, path: &str, about: &str) -> String {
        // In a list item, even a code span imports what follows " @".
        let about = printable(&one_line(about)).replace(['<', '[', '@', '`'], "");
        let colon = if about.is_empty() { "" } else { ": " };
        let path = markdown_code(&paths::relative(self.file.dir(), path));
        format!("- {stubs}{path}{colon}{about}\n")
    }

    /// What stays in the original file, with its index. `linked` are the anchors that must keep working.
    pub fn remains(&self, linked: &BTreeSet<String>) -> String {
        if self.moves.is_empty() {
            return self.file.doc.text().to_owned();
        }
        let mut entries = String::new();
        for (index, one) in self.moves.iter().enumerate() {
            let has_moved = |anchor: &&String| {
                let section = self.anchors.get(&anchor_key(anchor));
                section.is_some_and(|it| self.place_of(*it) == Some(index))
            };
            let stubs: String =
                linked.iter().filter(has_moved).map(|it| format!("<a id=\"{it}\"></a>")).collect();
            entries += &self.index_line(&stubs, &one.to, &one.about);
            let imports = self.imports_of(index);
            for leaving in imports.iter().filter(|it| it.action == ImportAction::Referenced) {
                entries += &self.index_line("", &leaving.import.source.name, &one.about);
            }
        }
        let entries = self.with_file_newlines(&entries);
        let bom = if self.file.doc.text().starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let (text, newline) = (self.text(None), self.file.doc.newline());
        let (at, index) = match Document::parse(text.as_str()).index() {
            Some(old) => (old.end, entries),
            None => {
                let head =
                    self.with_file_newlines(&format!("\n## {INDEX_TITLE}\n\n{INDEX_LEAD}\n\n"));
                (text.len(), head + &entries)
            }
        };
        let (above, below) = (text[..at].trim_end_matches(['\r', '\n']), &text[at..]);
        let gap = if below.is_empty() { "" } else { newline };
        let joined = format!("{above}{newline}{index}{gap}{below}");
        format!("{bom}{}", joined.trim_start_matches(['\r', '\n']))
    }
}
