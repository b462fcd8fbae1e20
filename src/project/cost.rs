//! What a session loads, and what each part costs.

use std::path::Path;

use serde::Serialize;

use super::{Loaded, Project, Reason, Scope, Source, unloaded};
use crate::base::text::{Span, list, tokens};
use crate::markdown::{Document, repeats};

#[derive(Serialize)]
pub struct Costs {
    pub launch: Vec<FileCost>,
    pub total: Weight,
    pub touched: Option<String>,
    /// What touching that path adds.
    pub added: Vec<FileCost>,
    /// What touching other paths would.
    pub on_demand: Vec<FileCost>,
    pub not_loaded: Vec<NotLoaded>,
}

/// The size of what the model is sent, after the client's stripping.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Weight {
    pub bytes: usize,
    pub tokens: usize,
}

#[derive(Serialize)]
pub struct FileCost {
    pub file: String,
    pub scope: Scope,
    pub reason: &'static str,
    /// The importing file, the globs or the directory.
    pub via: Option<String>,
    #[serde(flatten)]
    pub weight: Weight,
    pub sections: Vec<SectionCost>,
    /// Text that could be deleted with nothing lost. Each title says where its content remains.
    pub cuts: Vec<Part>,
}

/// A heading and its own text. In a file's list, each is followed by those below it.
#[derive(Serialize)]
pub struct SectionCost {
    #[serde(flatten)]
    pub own: Part,
    /// How many sections it is inside.
    pub depth: usize,
    /// With the sections below it.
    pub total: Weight,
}

#[derive(Serialize)]
pub struct Part {
    pub title: String,
    pub line: usize,
    pub end_line: usize,
    #[serde(flatten)]
    pub weight: Weight,
}

#[derive(Serialize)]
pub struct NotLoaded {
    pub file: String,
    pub cause: String,
}

/// A drawing of directories is worth naming from this many branches.
const LONG_TREE: usize = 10;

impl Costs {
    pub fn of(project: &Project, touched: Option<&Path>) -> Self {
        let repo = project.repo();
        let file_in =
            |path: &Path| if path.is_dir() { path.join("any-file") } else { path.to_owned() };
        let (launch, added) =
            project.loader.session(&repo.layout.start, touched.map(file_in).as_deref());
        let now: std::collections::HashSet<&Path> =
            launch.iter().chain(&added).map(|file| &*file.source.path).collect();
        let later = project
            .loadable()
            .iter()
            .filter(|file| !file.is_hidden() && !now.contains(&*file.source.path));
        let is_reachable = |file: &&Loaded| {
            file.scope == Scope::User
                || file.seen_as.starts_with(&repo.layout.start)
                || matches!(file.reason, Reason::Rule { .. })
        };
        let cost = |file| FileCost::of(project, file);
        let launch_costs: Vec<FileCost> = launch.iter().map(cost).collect();
        Self {
            total: Weight::sum(&launch_costs),
            launch: launch_costs,
            touched: touched.map(|path| repo.display(path)),
            added: added.iter().map(cost).collect(),
            on_demand: later.filter(is_reachable).map(cost).collect(),
            not_loaded: unloaded::find(project)
                .into_iter()
                .map(|file| NotLoaded { file: file.name, cause: file.cause })
                .collect(),
        }
    }
}

impl Weight {
    pub fn of(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        Self { bytes: text.len(), tokens: tokens(&text) }
    }

    /// Of what the model is sent of a part of a Markdown file.
    pub fn of_span(doc: &Document, span: &Span) -> Self {
        Self::of(&doc.visible(span))
    }

    pub fn of_file(file: &Source) -> Self {
        if file.is_markdown() {
            Self::of(&file.doc.visible_text())
        } else {
            Self::of(file.doc.text())
        }
    }

    pub fn sum(files: &[FileCost]) -> Self {
        Self::sum_of(files.iter().map(|file| file.weight))
    }

    pub fn sum_of(weights: impl Iterator<Item = Self>) -> Self {
        weights.fold(Self::default(), |sum, each| Self {
            bytes: sum.bytes + each.bytes,
            tokens: sum.tokens + each.tokens,
        })
    }
}

impl FileCost {
    fn of(project: &Project, file: &Loaded) -> Self {
        let doc = &file.source.doc;
        let (reason, via) = match &file.reason {
            Reason::Launch | Reason::Hidden { .. } => ("launch", None),
            Reason::Nested => ("nested", Some(format!("{}/", file.source.home()))),
            Reason::Rule { globs, .. } => ("rule", Some(list(globs, 6))),
            Reason::Import { by } => ("import", Some(by.clone())),
        };
        let is_markdown = file.source.is_markdown();
        Self {
            file: project.repo().display(&file.seen_as),
            scope: file.scope,
            reason,
            via,
            weight: Weight::of_file(&file.source),
            sections: if is_markdown { sections(doc) } else { Vec::new() },
            cuts: if is_markdown { cuts(doc) } else { Vec::new() },
        }
    }
}

impl Part {
    fn of(doc: &Document, span: &Span, title: String) -> Self {
        let end_line = doc.line_number(span.end.saturating_sub(1));
        Self {
            title,
            line: doc.line_number(span.start),
            end_line,
            weight: Weight::of_span(doc, span),
        }
    }
}

fn sections(doc: &Document) -> Vec<SectionCost> {
    let headings = &doc.outline.headings;
    let (mut sections, mut spans) = (Vec::new(), Vec::<Span>::new());
    // The level and the index of each section that the next may be inside.
    let mut open: Vec<(u8, usize)> = Vec::new();
    for section in doc.sections(3) {
        let own = Part::of(doc, &section.span, section.title.to_owned());
        if own.weight.bytes <= 1 {
            continue;
        }
        let heading = headings.binary_search_by_key(&section.span.start, |it| it.span.start);
        // The text above the first heading has no subsections.
        let level = heading.map_or(u8::MAX, |at| headings[at].level);
        open.retain(|(outer, _)| *outer < level);
        open.iter().for_each(|(_, at)| spans[*at].end = section.span.end);
        sections.push(SectionCost { depth: open.len(), total: own.weight, own });
        open.push((level, spans.len()));
        spans.push(section.span);
    }
    // Weighed whole, since the tokens of each part are rounded up.
    for (section, span) in sections.iter_mut().zip(&spans) {
        section.total = Weight::of_span(doc, span);
    }
    sections
}

/// What could go with nothing lost.
pub fn cuts(doc: &Document) -> Vec<Part> {
    let mut cuts = Vec::new();
    for repeat in repeats::within(doc) {
        let title = format!("a copy of line {}, which stays", doc.line_number(repeat.first.start));
        cuts.extend(repeat.copies.iter().map(|copy| Part::of(doc, copy, title.clone())));
    }
    for fence in &doc.outline.fences {
        let lines = || doc.slice(&fence.body).lines();
        let branches = lines()
            .filter(|line| {
                ["├─", "└─", "|--", "`--"].iter().any(|mark| line.contains(mark))
                    || line.trim_end().ends_with('/')
            })
            .count();
        let is_boxes = lines().any(|line| line.contains(['┐', '┘']));
        if branches >= LONG_TREE && branches * 2 > lines().count() && !is_boxes {
            let title = "a directory tree, which the model can list for itself; keep any notes that a listing would not give";
            cuts.push(Part::of(doc, &fence.span, title.to_owned()));
        }
    }
    let struck = doc.entries().iter().filter(|entry| entry.is_struck);
    cuts.extend(struck.map(|entry| {
        Part::of(
            doc,
            &entry.span,
            "a struck entry, which `evolve-md archive --struck --apply` archives".to_owned(),
        )
    }));
    cuts.sort_by_key(|cut| cut.line);
    cuts
}
