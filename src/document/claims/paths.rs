//! Tokens that name a file or a directory.

use super::Stance;
use crate::document::{Document, Link};
use crate::paths;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Code,
    Prose,
    Link,
    Diagram,
    /// An argument of a command.
    Argument,
    /// The program of a command, or the script given to an interpreter.
    Script,
}

#[derive(Clone, Debug)]
pub struct PathClaim {
    /// The path as written, without any `:line` or `#anchor`.
    pub span: Span,
    /// Decoded and without a trailing slash. In a diagram, with the directories drawn above it.
    pub path: String,
    pub origin: Origin,
    pub stance: Stance,
    /// It was written with a trailing slash.
    pub is_dir: bool,
    /// Where a command has changed directory to, or what a diagram's top line calls its root.
    pub within: String,
    pub line: Option<usize>,
    pub anchor: Option<String>,
}

const PLACEHOLDERS: &[&str] = &[
    "foo", "bar", "baz", "xxx", "yyy", "xyz", "your", "my", "yyyy", "nnn", "nnnn", "some",
    "filename",
];

impl PathClaim {
    /// `token` is a slice of the document.
    pub(super) fn read(doc: &Document, token: &str, origin: Origin) -> Option<Self> {
        let token = match token.strip_prefix('@') {
            Some(path) if origin == Origin::Code && !paths::extension(path).is_empty() => path,
            _ => token,
        };
        let (written, suffix) = token.split_at(token.find([':', '#']).unwrap_or(token.len()));
        let is_located =
            suffix.is_empty() || !paths::extension(written).is_empty() && !suffix.starts_with(":/");
        let (written, stance) = literal_part(written);
        let is_plain = written.chars().all(|c| c.is_alphanumeric() || "/._-+@[]()* \\".contains(c));
        let has_shape = written.contains('/') || !paths::extension(written).is_empty();
        let is_spaced = written.contains(' ');
        if !is_located
            || !is_plain
            || written.len() > 400
            || !written.contains(char::is_alphabetic)
            || written.starts_with(['-', '@', '(', '\\', '*'])
            || written.contains("//")
            || (is_spaced || origin == Origin::Prose) && !has_shape
            || is_host(written)
        {
            return None;
        }
        let number =
            suffix.trim_start_matches([':', '#', 'L']).split(|c: char| !c.is_ascii_digit()).next();
        Some(Self {
            span: doc.span_of(written),
            path: written.replace('\\', "/").trim_end_matches('/').to_owned(),
            origin,
            stance: if is_spaced || written.starts_with('/') {
                stance.min(Stance::Doubtful)
            } else {
                stance
            },
            is_dir: written.ends_with('/'),
            within: String::new(),
            line: number.and_then(|number| number.parse().ok()),
            anchor: None,
        })
    }

    pub(super) fn link(doc: &Document, link: &Link) -> Option<Self> {
        let target = doc.slice(&link.target);
        let (written, anchor) =
            target.split_once('#').map_or((target, None), |(path, anchor)| (path, Some(anchor)));
        let written = written.split('?').next()?;
        let decode =
            |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().replace('\\', "");
        let has_shape = written.contains(['/', '.']) || written.is_empty() && anchor.is_some();
        if !has_shape
            || written.contains([':', '{', '$', '<', '*', '~', '@'])
            || written.contains("...")
            || written.starts_with("//")
            || is_host(written)
        {
            return None;
        }
        let line =
            anchor.and_then(|anchor| anchor.strip_prefix('L')?.split('-').next()?.parse().ok());
        Some(Self {
            span: if written.is_empty() { link.target.clone() } else { doc.span_of(written) },
            path: decode(written).trim_end_matches('/').to_owned(),
            origin: Origin::Link,
            stance: literal_part(written).1,
            is_dir: written.ends_with('/'),
            within: String::new(),
            line,
            anchor: anchor.filter(|_| line.is_none()).map(decode),
        })
    }

    /// Whether it has a directory in it, which few things other than paths have.
    pub fn is_nested(&self) -> bool {
        self.path.trim_start_matches("./").contains('/')
    }

    /// Whether nothing but its context sets it apart from any other word.
    pub fn is_bare_word(&self) -> bool {
        let is_dotfile = self.path.starts_with('.');
        !self.is_dir
            && !self.path.contains('/')
            && paths::extension(&self.path).is_empty()
            && !is_dotfile
    }
}

/// Of a pattern such as `src/parsers/*.rs` or `plugins/<name>/`, the directory is still a claim.
/// A `*` that stands for one directory is kept.
fn literal_part(path: &str) -> (&str, Stance) {
    let mut end = 0;
    for segment in path.split_inclusive('/') {
        let is_wild = segment.contains(['*', '<', '{', '$', '?', '…']) || segment.contains("...");
        let is_any_dir =
            segment == "*/" && end > 0 && !paths::name(path).contains('*') && !path.ends_with('/');
        if is_wild && !is_any_dir {
            let dir = &path[..end];
            return (
                dir.split_inclusive("*/").next().map_or(dir, |dir| dir.trim_end_matches("*/")),
                Stance::Doubtful,
            );
        }
        end += segment.len();
    }
    (path, if has_placeholder(path) { Stance::Doubtful } else { Stance::Asserts })
}

/// Whether a path or a name stands for one that the reader is to supply.
pub fn has_placeholder(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_alphanumeric());
    path.contains("path/to")
        || words.any(|word| PLACEHOLDERS.contains(&word.to_lowercase().as_str()))
}

/// `example.com/x` is an address or an import path.
fn is_host(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    ["com", "org", "net", "io", "dev", "ai", "in"].contains(&paths::extension(first))
}

/// The words of running text, without the punctuation around them.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| c.is_whitespace() || "(),;\"'“”‘’，。：；（）、".contains(c));
    parts
        .map(|word| word.trim_end_matches(['.', ':', '!', '?']))
        .filter(|word| word.contains(['/', '.']))
}

/// In prose, `docs/planning` means "docs or planning" unless the words around it make it a place.
pub(super) fn is_either_or(doc: &Document, word: &str) -> bool {
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    let span = doc.span_of(word);
    let is_one_of = |word: Option<&str>, words: &[&str]| {
        word.is_some_and(|word| {
            words.contains(&word.trim_matches([',', '.']).to_lowercase().as_str())
        })
    };
    word.split_once('/').is_some_and(|(left, right)| is_plain(left) && is_plain(right))
        && !is_one_of(
            doc.text()[..span.start].split_whitespace().next_back(),
            &["in", "under", "inside", "at", "see", "into"],
        )
        && !is_one_of(doc.text()[span.end..].split_whitespace().next(), &["directory", "folder"])
}
