//! A file divided by a plan: each line goes to one place, below the headings and parents that it had.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::destination::Kind;
use super::excerpt::Excerpt;
use super::imports::{self, Import};
use super::lines::Lines;
use super::pins;
use super::plan::{Move, Plan};
use crate::base::finding::{Edit, apply_edits};
use crate::base::paths;
use crate::base::text::{markdown_code, one_line, printable, quote};
use crate::markdown::boilerplate::{INDEX_LEAD, INDEX_TITLE};
use crate::markdown::{BlockKind, Document, anchor_key, link_path};
use crate::project::{OpenFile, Project};

/// A move's index; `None` is the file itself.
type Place = Option<usize>;

pub struct Division<'a> {
    file: &'a OpenFile,
    lines: Lines<'a>,
    moves: &'a [Move],
    /// Of each line. A heading's own is of no account: it goes wherever its text goes.
    places: Vec<Place>,
    /// The sections, by the anchors of their headings.
    anchors: HashMap<String, usize>,
    /// The imports that no longer load, by their lines.
    leaving: HashMap<usize, Vec<Leaving>>,
}

pub struct Leaving {
    pub import: Import,
    /// The index of its move.
    to: usize,
    pub fate: Fate,
    /// Nothing is left of its line.
    is_spent: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// The move is to the imported file, which the index then names.
    Indexed,
    /// The imported text goes into the move's file, and its own file is removed.
    Absorbed,
    /// The move's file refers to the imported one, and so does the index.
    Referenced,
}

impl<'a> Division<'a> {
    pub fn new(project: &Project, file: &'a OpenFile, plan: &'a Plan) -> Result<Self> {
        plan.ensure_made_for(file)?;
        let lines = Lines::of(&file.doc);
        let imports = imports::find(project, file);
        let bound = pins::bound(project, file, &lines, &imports);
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
                let own = first
                    .checked_sub(1)
                    .filter(|_| first <= last)
                    .and_then(|from| places.get_mut(from..*last));
                let own =
                    own.with_context(|| format!("{} has no lines {first} to {last}", file.name))?;
                ensure!(
                    own.iter().all(Option::is_none),
                    "lines {first} to {last} are in two moves"
                );
                own.fill(Some(index));
            }
        }
        if let Some(line) =
            (0..bound.len()).find(|at| bound[*at] && places[*at].is_some() && lines.is_text(*at))
        {
            bail!(
                "{}:{} belongs to the log, the index, a link's definition, a generated table or an import from outside the project, which work only there",
                file.name,
                line + 1
            );
        }
        for span in file
            .doc
            .outline
            .opaque
            .iter()
            .chain(file.doc.outline.blocks.iter().map(|block| &block.span))
        {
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
        let mut division = Self { file, lines, moves: &plan.moves, places, anchors, leaving };
        division.settle_imports(project, imports)?;
        Ok(division)
    }

    fn settle_imports(&mut self, project: &Project, imports: Vec<Import>) -> Result<()> {
        let mut staying = Vec::new();
        for import in imports {
            let line = self.file.doc.line_number(import.span.start) - 1;
            let Some(to) = self.places[line] else { continue };
            let path = &self.moves[to].to;
            let fate = if *path == import.source.name {
                Fate::Indexed
            } else if matches!(Kind::of(path), Kind::Rule | Kind::Package)
                && import.can_be_absorbed(project, self.file)?
            {
                Fate::Absorbed
            } else {
                Fate::Referenced
            };
            let mut is_spent = import.is_alone && fate != Fate::Referenced;
            if fate == Fate::Indexed {
                // A sentence or a label about a file does not belong in that file.
                let (doc, at) = (&self.file.doc, import.span.start);
                let parents = doc.parents(at).map(|parent| self.lines.covering(&parent.span));
                let parents =
                    Vec::from_iter(parents.filter(|it| self.places[it.start] == Some(to)));
                if !import.is_alone || !parents.is_empty() {
                    let block = doc.outline.block_at(at);
                    staying.push(block.map_or(line..line + 1, |it| self.lines.covering(&it.span)));
                    staying.extend(parents);
                    is_spent = false;
                }
            }
            self.leaving.entry(line).or_default().push(Leaving { import, to, fate, is_spent });
        }
        staying.into_iter().for_each(|own| self.places[own].fill(None));
        for (index, one) in
            self.moves.iter().enumerate().filter(|(_, one)| !paths::is_markdown(&one.to))
        {
            ensure!(
                self.moved(index).trim().is_empty(),
                "{} is not Markdown, so only its import can go there",
                quote(&one.to)
            );
        }
        Ok(())
    }

    /// In the order of the text.
    pub fn imports_of(&self, index: usize) -> Vec<&Leaving> {
        let mut own: Vec<&Leaving> =
            self.leaving.values().flatten().filter(|it| it.to == index).collect();
        own.sort_by_key(|leaving| leaving.import.span.start);
        own
    }

    /// Whether a line goes to a place. One with only an import may go nowhere.
    fn goes_to(&self, line: usize, place: Place) -> bool {
        self.places[line] == place
            && !self.leaving.get(&line).is_some_and(|own| own.iter().any(|it| it.is_spent))
    }

    /// The lines of a place, with the labels, items and table heads that its blocks are under.
    fn lines_of(&self, place: Place) -> Vec<bool> {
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

    pub fn in_its_newline(&self, text: &str) -> String {
        text.replace('\n', self.file.doc.newline())
    }

    /// Whether a section has text of its own there. One without any counts where its heading is sent.
    fn is_in(&self, number: usize, place: Place) -> bool {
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

    /// Where a heading can be found afterwards; in the file itself, if it is there too.
    fn place_of(&self, number: usize) -> Place {
        let end = self.lines.sections[number].end;
        let below = || {
            (number..self.lines.sections.len())
                .take_while(|it| *it == number || self.lines.sections[*it].head.start < end)
        };
        let mut all = [None].into_iter().chain((0..self.moves.len()).map(Some));
        all.find(|place| below().any(|it| self.is_in(it, *place))).flatten()
    }

    fn name(&self, place: Place) -> &str {
        place.map_or(&self.file.name, |index| &self.moves[index].to)
    }

    /// A line, with its links made to work from its new place, and without an import that leaves.
    fn relinked(&self, line: usize, place: Place) -> String {
        let (doc, span) = (&self.file.doc, self.lines.span(&(line..line + 1)));
        let (links, dir) = (&doc.outline.links, paths::parent(self.name(place)));
        let on_line = links[links.partition_point(|link| link.target.start < span.start)..].iter();
        let mut edits = Vec::new();
        for link in on_line.take_while(|link| link.target.end <= span.end) {
            let target = doc.slice(&link.target);
            let Some(path) = link_path(target) else { continue };
            let new = if path.is_empty() {
                let there = self.anchors.get(&anchor_key(target)).and_then(|it| self.place_of(*it));
                if there == place { String::new() } else { paths::relative(dir, self.name(there)) }
            } else if dir == self.file.dir() {
                continue;
            } else {
                self.file.link_from(dir, path)
            };
            let start = link.target.start - span.start;
            edits.push(Edit::replace(start..start + path.len(), new));
        }
        for Leaving { import, .. } in self.leaving.get(&line).into_iter().flatten() {
            let own = import.span.start - span.start..import.span.end - span.start;
            edits.push(Edit::replace(own, import.as_reference(self.file)));
        }
        apply_edits(self.lines.all[line], edits)
    }

    /// The lines of one place, each section's below its headings.
    fn text(&self, place: Place) -> String {
        let lines = &self.lines;
        let mut is_shown = vec![false; lines.sections.len()];
        for number in (0..lines.sections.len()).filter(|it| self.is_in(*it, place)) {
            lines.chain(number).for_each(|it| is_shown[it] = true);
        }
        // The document's title stays, and would be the wrong one for a part of it.
        if lines.sections.len() > 1 && lines.is_title(1) {
            is_shown[1] = place.is_none();
        }
        let (is_own, mut excerpt) = (self.lines_of(place), Excerpt::of(lines));
        for (section, is_shown) in lines.sections.iter().zip(is_shown) {
            let own = section.body.clone().filter(|line| is_own[*line]);
            for line in section.head.clone().filter(|_| is_shown).chain(own) {
                excerpt.push(line, &self.relinked(line, place));
            }
        }
        excerpt.finish()
    }

    pub fn moved(&self, index: usize) -> String {
        let (doc, mut text) = (&self.file.doc, self.text(Some(index)));
        text = text.trim_end_matches(['\r', '\n']).to_owned() + doc.newline();
        let lowered = text.to_lowercase();
        for link in
            doc.outline.links.iter().filter(|link| pins::is_definition(doc.slice(&link.span)))
        {
            let label = doc.slice(&link.span).split_inclusive(']').next().unwrap_or_default();
            if lowered.contains(&label.to_lowercase()) {
                text += doc.newline();
                text.extend(
                    self.lines.covering(&link.span).map(|line| self.relinked(line, Some(index))),
                );
            }
        }
        text
    }

    fn index_line(&self, stubs: &str, path: &str, about: &str) -> String {
        // In a list item, even a code span imports what follows " @".
        let about = printable(&one_line(about)).replace(['<', '[', '@', '`'], "");
        let colon = if about.is_empty() { "" } else { ": " };
        format!(
            "- {stubs}{}{colon}{about}\n",
            markdown_code(&paths::relative(self.file.dir(), path))
        )
    }

    /// The file itself, with its index. `linked` are the anchors that have to stay in it.
    pub fn remains(&self, linked: &[String]) -> String {
        if self.moves.is_empty() {
            return self.file.doc.text().to_owned();
        }
        let entry = |(index, one): (usize, &Move)| {
            let has_moved = |anchor: &&String| {
                self.anchors
                    .get(&anchor_key(anchor))
                    .is_some_and(|it| self.place_of(*it) == Some(index))
            };
            let stubs: String =
                linked.iter().filter(has_moved).map(|it| format!("<a id=\"{it}\"></a>")).collect();
            let mut entries = self.index_line(&stubs, &one.to, &one.about);
            for leaving in
                self.imports_of(index).into_iter().filter(|it| it.fate == Fate::Referenced)
            {
                entries += &self.index_line("", &leaving.import.source.name, &one.about);
            }
            entries
        };
        let entries =
            self.in_its_newline(&self.moves.iter().enumerate().map(entry).collect::<String>());
        let bom = if self.file.doc.text().starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let (text, newline) = (self.text(None), self.file.doc.newline());
        let (at, index) = match Document::parse(text.as_str()).index() {
            Some(old) => (old.end, entries),
            None => {
                let head = self.in_its_newline(&format!("\n## {INDEX_TITLE}\n\n{INDEX_LEAD}\n\n"));
                (text.len(), head + &entries)
            }
        };
        let (above, below) = (text[..at].trim_end_matches(['\r', '\n']), &text[at..]);
        let gap = if below.is_empty() { "" } else { newline };
        let joined = format!("{above}{newline}{index}{gap}{below}");
        format!("{bom}{}", joined.trim_start_matches(['\r', '\n']))
    }
}
