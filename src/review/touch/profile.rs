//! Extracts from a statement the terms and names by which a change can touch it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::change::is_name_char;
use super::rarity::Rarity;
use super::terms::{self, Term};
use crate::base::paths;
use crate::base::store::Kind;
use crate::base::text::{Span, covers, is_word_char, span_of};
use crate::markdown::Document;
use crate::markdown::claims::ClaimKind;
use crate::markdown::claims::statements::Statement;
use crate::project::Source;
use crate::repo::{Tree, ecosystems, glob_matches};
use crate::review::rewording;

/// Bytes that are read of a statement, and of the text before it in its block.
const TEXT_LIMIT: usize = 4000;
const LEAD_LIMIT: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct Profile {
    pub file: String,
    pub line: usize,
    /// As it is written, and then its heading if it is the first below that. The spans of its
    /// terms are of this text.
    text: String,
    /// Where the statement itself ends in the text.
    end: usize,
    pub is_negated: bool,
    pub words: usize,
    /// Each term once.
    pub terms: Vec<TermUse>,
    pub names: Vec<Name>,
    /// The terms of its heading, of what introduces it, and of the text before it in its block.
    pub context: Vec<(Term, f32)>,
}

#[derive(Serialize, Deserialize)]
pub struct TermUse {
    pub term: Term,
    pub rarity: f32,
    pub span: Span,
    pub position: usize,
    pub is_pair: bool,
    /// It is written as code, or has a name's shape.
    pub is_code: bool,
    /// It is one word of a longer name, or part of a path that exists. Losing it changes neither.
    pub is_fragment: bool,
}

/// A word that may be the name of a file, a directory or a definition, or a glob.
#[derive(Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    /// The rarity of its rarest term.
    pub rarity: f32,
    pub is_code: bool,
    /// The first two paths that it may stand for.
    pub paths: Vec<String>,
    /// If it is a task's name, the names of the files that may define it.
    pub manifests: Vec<String>,
}

impl Name {
    pub fn is_glob(&self) -> bool {
        self.text.contains('*')
    }

    pub fn matches(&self, path: &str) -> bool {
        if self.is_glob() {
            glob_matches(&format!("**/{}", self.text), path)
        } else {
            paths::ends_with(path, &self.text)
        }
    }
}

impl Profile {
    /// `previous` is where the file's last statement starts. Every rarity is 0 until `set_rarities`.
    pub fn of(file: &Source, statement: &Statement, previous: usize, tree: &Tree) -> Self {
        let (doc, span) = (&file.doc, &statement.span);
        let mut profile = Self {
            file: file.name.clone(),
            line: doc.line_number(span.start),
            is_negated: statement.is_negated,
            ..Self::default()
        };
        profile.append(file, span, tree);
        profile.end = profile.text.len();
        // A heading is not a statement, so its words count as part of the first one below it.
        let heading = doc.outline.headings_over(span.start).next();
        if let Some(heading) = heading.filter(|heading| previous <= heading.span.start) {
            profile.append(file, &heading.span, tree);
        }
        profile.terms.sort_by_key(|it| (it.term, it.is_fragment, !it.is_code));
        profile.terms.dedup_by_key(|it| it.term);
        mark_tasks(&mut profile.names, file, span);

        let mut seen: HashSet<Term> = profile.terms.iter().map(|it| it.term).collect();
        let context = context_of(doc, span.start).flat_map(terms::of);
        profile.context = context.filter(|term| seen.insert(*term)).map(|it| (it, 0.0)).collect();
        profile
    }

    fn append(&mut self, file: &Source, span: &Span, tree: &Tree) {
        let doc = &file.doc;
        let text = doc.slice(span);
        let text = &text[..text.floor_char_boundary(TEXT_LIMIT)];
        let is_fenced = doc.outline.fence_at(span.start).is_some();
        let comment = [" # ", " // "].iter().filter_map(|mark| text.find(mark)).min();
        let is_in_code = |offset: usize| {
            if is_fenced {
                comment.is_none_or(|comment| offset < comment)
            } else {
                covers(&doc.outline.code, span.start + offset)
            }
        };
        let (mut shaped, mut in_paths) = (Vec::new(), Vec::new());
        for at in name_spans(text) {
            let word = &text[at.clone()];
            // A capital in the middle of a sentence marks a product's name.
            let is_proper = word.starts_with(char::is_uppercase)
                && text[..at.start]
                    .strip_suffix(' ')
                    .is_some_and(|it| it.ends_with(char::is_lowercase));
            if is_proper || has_code_shape(word) {
                shaped.push(at.clone());
            }
            let Some(name) = name(word, is_in_code(at.start), file, tree) else { continue };
            if word.contains(['/', '.']) && !name.paths.is_empty() {
                in_paths.push(at);
            }
            if self.names.iter().all(|other| other.text != name.text) {
                self.names.push(name);
            }
        }
        let is_code = |offset: usize| is_in_code(offset) || covers(&shaped, offset);
        let (offset, first) = (self.text.len(), self.words);
        terms::each(text, |found| {
            let ends = [found.span.start, found.span.end - 1];
            let word = &text[found.span.clone()];
            let is_joined = text[..found.span.start].ends_with(is_word_char)
                || text[found.span.end..].starts_with(is_word_char);
            let is_fragment = ends.into_iter().all(|end| covers(&in_paths, end))
                || is_joined
                    && !found.is_pair
                    && word.starts_with(|c: char| c.is_ascii_alphabetic());
            self.words = self.words.max(first + found.position + 1);
            self.terms.push(TermUse {
                term: found.term,
                rarity: 0.0,
                span: offset + found.span.start..offset + found.span.end,
                position: first + found.position,
                is_pair: found.is_pair,
                is_code: ends.into_iter().all(is_code),
                is_fragment,
            });
        });
        self.text += text;
        self.text.push('\n');
    }

    pub fn text(&self) -> &str {
        self.text[..self.end].trim_end()
    }

    pub fn all_terms(&self) -> impl Iterator<Item = Term> {
        self.terms.iter().map(|it| it.term).chain(self.context.iter().map(|(term, _)| *term))
    }

    pub fn set_rarities(&mut self, rarity: &Rarity) {
        self.terms.iter_mut().for_each(|it| it.rarity = rarity.of(it.term));
        self.context.iter_mut().for_each(|(term, weight)| *weight = rarity.of(*term));
        for name in &mut self.names {
            let rarities = terms::of(&name.text).into_iter().map(|term| rarity.of(term));
            name.rarity = rarities.fold(0.0, f32::max);
        }
    }

    /// The whole words that one of its terms is part of.
    pub fn written(&self, term: usize) -> &str {
        let span = &self.terms[term].span;
        let goes_on = |c: char| c == '_' || c.is_alphanumeric() && !terms::is_unspaced(c);
        let start = self.text[..span.start].trim_end_matches(goes_on).len();
        let rest = self.text[span.end..].trim_start_matches(goes_on);
        &self.text[start..self.text.len() - rest.len()]
    }
}

/// The heading over an offset, what introduces its block, and the text before it in that block.
fn context_of(doc: &Document, offset: usize) -> impl Iterator<Item = &str> {
    let outline = &doc.outline;
    let block = rewording::container(doc, offset);
    let from = block.map_or(offset, |it| it.start).max(offset.saturating_sub(LEAD_LIMIT));
    let before = doc.text().get(doc.text().ceil_char_boundary(from)..offset);
    let heading = outline.headings_over(offset).next().map(|it| it.title.as_str());
    let lead_in = outline.lead_in_at(offset).map(|it| doc.slice(&it.span));
    let parts = [heading, lead_in, before].into_iter().flatten();
    parts.map(|it| &it[..it.floor_char_boundary(LEAD_LIMIT)])
}

fn name_spans(text: &str) -> impl Iterator<Item = Span> {
    let words = text.split(|c| !is_name_char(c) && c != '*');
    let bare = words.map(|word| {
        let word = word.trim_end_matches(['.', ':']);
        // Two stars are emphasis, unless a slash makes them part of a glob.
        let word = word.strip_prefix("**").filter(|rest| !rest.starts_with('/')).unwrap_or(word);
        let word = word.strip_suffix("**").filter(|rest| !rest.ends_with('/')).unwrap_or(word);
        word.trim_end_matches(['.', ':']).trim_start_matches("./").trim_start_matches(['/', '@'])
    });
    bare.filter(|word| word.contains(char::is_alphanumeric)).map(|word| span_of(text, word))
}

fn has_code_shape(word: &str) -> bool {
    let is_hump = |pair: &[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_uppercase();
    let has_hump = word.as_bytes().windows(2).any(is_hump);
    has_hump || word.contains(|c: char| c.is_ascii_digit() || "_./".contains(c))
}

/// `None` for a word of prose that is no file's name.
fn name(word: &str, is_code: bool, file: &Source, tree: &Tree) -> Option<Name> {
    /// A glob with fewer letters, such as `*.ts`, is about a kind of file.
    const LEAST_GLOB_LETTERS: usize = 6;
    let is_path = is_code || word.contains(['/', '.']);
    let text = word.trim_end_matches('/').to_owned();
    let mut name = Name { text, rarity: 0.0, is_code, paths: Vec::new(), manifests: Vec::new() };
    let own = paths::join(file.home(), &name.text).filter(|path| tree.has(path));
    name.paths = if name.is_glob() {
        if word.matches(char::is_alphanumeric).count() < LEAST_GLOB_LETTERS {
            return None;
        }
        let longest = word.split('*').max_by_key(|part| part.len()).unwrap_or("");
        let files =
            tree.files_below("").filter(|path| path.contains(longest) && name.matches(path));
        files.take(2).map(str::to_owned).collect()
    } else if let Some(own) = own {
        vec![own]
    } else {
        tree.index.ending_with(&name.text).take(2).map(|(path, _)| path.clone()).collect()
    };
    let is_file = |path: &String| tree.kind(path) == Some(Kind::File);
    (is_path || name.paths.iter().any(is_file)).then_some(name)
}

fn mark_tasks(names: &mut [Name], file: &Source, span: &Span) {
    let claims = file.claims();
    let from = claims.partition_point(|claim| claim.span.start < span.start);
    for claim in claims[from..].iter().take_while(|claim| claim.span.start < span.end) {
        if let ClaimKind::Task(task) = &claim.kind
            && let Some(runner) = ecosystems::runner(task.runner)
            && let Some(name) = names.iter_mut().find(|name| name.text == task.name)
        {
            name.manifests.extend(runner.manifests.iter().map(|it| (*it).to_owned()));
        }
    }
}
