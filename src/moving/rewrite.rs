//! Carries a plan out: each line goes to one file, below the headings that it had.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use super::homes::Kind;
use super::lines::Lines;
use super::pins::{self, INDEX_TITLE};
use super::plan::{Move, Plan};
use crate::agents::claude::rules;
use crate::document::boilerplate::INDEX_LEAD;
use crate::document::{anchor_key, link_path};
use crate::finding::{Edit, apply_edits};
use crate::paths;
use crate::project::{OpenFile, Project};
use crate::store::{Change, Changes};
use crate::text::{markdown_code, one_line, printable, quote};

/// A move's index; `None` is the file itself.
type Place = Option<usize>;

struct Rewrite<'a> {
    file: &'a OpenFile,
    lines: Lines<'a>,
    moves: &'a [Move],
    /// Of each line. A heading's own is of no account: it goes wherever its text goes.
    places: Vec<Place>,
    /// The sections, by the anchors of their headings.
    anchors: HashMap<String, usize>,
}

/// What would still load at launch: the file, and the descriptions of the new skills.
pub fn launch_size(project: &Project, file: &OpenFile, plan: &Plan) -> Result<usize> {
    let remains = Rewrite::new(project, file, plan)?.remains(&anchors_in_use(project, file));
    let skills = plan.moves.iter().filter(|one| Kind::of(&one.to) == Kind::Skill);
    let listed: usize = skills.map(|one| skill_name(one).len() + description(one).len()).sum();
    Ok(remains.replace("\r\n", "\n").len() + listed)
}

/// The file itself comes last, so that an interruption leaves a copy and never a hole.
pub fn changes(project: &Project, file: &OpenFile, plan: &Plan) -> Result<Changes> {
    let (rewrite, mut changes) = (Rewrite::new(project, file, plan)?, Changes::default());
    let mut seen = HashSet::from([file.change.path.clone()]);
    for (index, one) in plan.moves.iter().enumerate() {
        let path = project.repo().absolute(&one.to);
        let real = project.repo().real_path(&path).unwrap_or(path);
        ensure!(
            seen.insert(real.clone()),
            "{} is the file itself, or the end of two moves",
            quote(&one.to)
        );
        let target = OpenFile::at(project, &real)?;
        let text = rewrite.moved(index);
        changes.push(match target.change.before {
            None => Change::open(&real)?.to(rewrite.in_its_newline(&frontmatter(one)?) + &text),
            Some(_) => target.extended(&text).change,
        });
    }
    changes.push(file.change.clone().to(rewrite.remains(&anchors_in_use(project, file))));
    Ok(changes)
}

fn skill_name(one: &Move) -> &str {
    paths::name(paths::parent(&one.to))
}

fn description(one: &Move) -> String {
    format!("This project's procedure: {}", one_line(&one.about))
}

/// A JSON string is a YAML string too, so a title or a glob stays text.
fn frontmatter(one: &Move) -> Result<String> {
    let string = |text: &str| serde_json::Value::from(text).to_string();
    Ok(match Kind::of(&one.to) {
        Kind::Rule => {
            let globs: String =
                one.paths.iter().map(|glob| format!("  - {}\n", string(glob))).collect();
            let text = format!("---\npaths:\n{globs}---\n\n");
            ensure!(
                !rules::globs(&text).is_empty(),
                "the rule {} would load in every session; give it paths",
                quote(&one.to)
            );
            text
        }
        Kind::Skill => format!(
            "---\nname: {}\ndescription: {}\n---\n\n",
            string(skill_name(one)),
            string(&description(one))
        ),
        Kind::Package | Kind::Doc => String::new(),
    })
}

/// The anchors of this file that the project's other documents link to.
fn anchors_in_use(project: &Project, file: &OpenFile) -> Vec<String> {
    let repo = project.repo();
    let mut found = Vec::new();
    for path in
        repo.tree().files_below("").filter(|path| paths::is_markdown(path) && *path != file.name)
    {
        let Some(other) =
            project.loader.source(&repo.absolute(path)).filter(|it| it.doc.text().contains(".md#"))
        else {
            continue;
        };
        for link in &other.doc.outline.links {
            let Some((target, anchor)) = other.doc.slice(&link.target).split_once('#') else {
                continue;
            };
            let target =
                paths::join(other.dir(), target).and_then(|it| repo.real_path(&repo.absolute(&it)));
            let is_plain = anchor.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
            if is_plain
                && target.as_ref() == Some(&file.change.path)
                && other.path != file.change.path
            {
                found.push(anchor.to_owned());
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

impl<'a> Rewrite<'a> {
    fn new(project: &Project, file: &'a OpenFile, plan: &'a Plan) -> Result<Self> {
        plan.ensure_made_for(file)?;
        let lines = Lines::of(&file.doc);
        let (bound, mut places) = (pins::bound(project, file, &lines), vec![None; lines.all.len()]);
        for (index, one) in plan.moves.iter().enumerate() {
            let is_plain = paths::join("", &one.to).as_ref() == Some(&one.to)
                && !one.to.contains(char::is_control);
            ensure!(
                is_plain && paths::extension(&one.to) == "md",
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
            (0..bound.len()).find(|at| bound[*at] && places[*at].is_some() && !lines.is_blank(*at))
        {
            bail!(
                "{}:{} belongs to an import, the log, the index, a link's definition or a generated table, which work only there",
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
        Ok(Self { file, lines, moves: &plan.moves, places, anchors })
    }

    fn in_its_newline(&self, text: &str) -> String {
        text.replace('\n', self.file.doc.newline())
    }

    /// Whether a section has text of its own there. One without any counts where its heading is sent.
    fn is_in(&self, number: usize, place: Place) -> bool {
        let section = &self.lines.sections[number];
        let mut text = section.body.clone().filter(|line| !self.lines.is_blank(*line)).peekable();
        match text.peek() {
            Some(_) => text.any(|line| self.places[line] == place),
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

    /// A line, with its links made to work from its new place.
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
        apply_edits(self.lines.all[line], edits)
    }

    /// The lines of one place, each section's below its headings.
    fn text(&self, place: Place) -> String {
        let (lines, newline) = (&self.lines, self.file.doc.newline());
        let mut is_shown = vec![false; lines.sections.len()];
        for number in (0..lines.sections.len()).filter(|it| self.is_in(*it, place)) {
            lines.chain(number).for_each(|it| is_shown[it] = true);
        }
        // The document's title stays, and would be the wrong one for a part of it.
        if lines.sections.len() > 1 && lines.is_title(1) {
            is_shown[1] = place.is_none();
        }
        let (mut text, mut next) = (String::new(), 0);
        for (section, is_shown) in lines.sections.iter().zip(is_shown) {
            let own = section.body.clone().filter(|line| self.places[*line] == place);
            for line in section.head.clone().filter(|_| is_shown).chain(own) {
                let ends_in_gap = text.is_empty()
                    || text.trim_end_matches('\n').trim_end_matches('\r').len() + newline.len()
                        < text.len();
                if line != next && lines.is_blank(line) && ends_in_gap {
                    continue;
                }
                // Lines that were apart must not run together.
                let is_item = |line: &str| line.starts_with("- ") || line.starts_with("* ");
                let continues_list =
                    is_item(lines.all[line]) && text.lines().next_back().is_some_and(is_item);
                if line != next && !lines.is_blank(line) && !ends_in_gap && !continues_list {
                    text += newline;
                }
                text += &self.relinked(line, place);
                next = line + 1;
            }
        }
        text
    }

    fn moved(&self, index: usize) -> String {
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

    /// The file itself, with its index. `linked` are the anchors that have to stay in it.
    fn remains(&self, linked: &[String]) -> String {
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
            // In a list item, even a code span imports what follows " @".
            let about = printable(&one_line(&one.about)).replace(['<', '[', '@', '`'], "");
            format!(
                "- {stubs}{}: {about}\n",
                markdown_code(&paths::relative(self.file.dir(), &one.to))
            )
        };
        let entries =
            self.in_its_newline(&self.moves.iter().enumerate().map(entry).collect::<String>());
        let bom = if self.file.doc.text().starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let (text, newline) = (self.text(None), self.file.doc.newline());
        let doc = crate::document::Document::parse(text.as_str());
        let headings = &doc.outline.headings;
        let (at, index) = match headings.iter().position(|heading| heading.title == INDEX_TITLE) {
            Some(old) => (doc.section_end(old), entries),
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
