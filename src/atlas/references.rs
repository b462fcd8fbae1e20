//! The files that a skill points at.
//!
//! Any pointer to a file that is there makes an edge. One to a file that is not there must
//! also be meant: skills are full of examples, and of paths in the user's own project.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::pointer::{Body, Fault, Node, Pointer};
use crate::agents::claude::skills::Skill;
use crate::claims::{self, Stance, paths::has_placeholder};
use crate::paths;
use crate::repo::Repo;
use crate::text::{Span, has_any_word, one_line};

const SENDING: &[&str] = &[
    "see", "read", "reads", "consult", "check", "follow", "load", "open", "refer", "per", "run",
    "runs", "execute", "call", "use", "uses", "using", "is in", "are in", "python", "python3",
    "bash", "sh", "node",
];

static BUNDLED: LazyLock<Regex> = LazyLock::new(|| {
    let anchor = r"\$\{CLAUDE_(?<anchor>SKILL_DIR|PLUGIN_ROOT)\}[\x22']?/";
    let start = r#"(?:^|[\s`"'(\[*])(?:\./)?(?<folder>references|scripts|assets)/"#;
    let rest = r#"(?<rest>[^\s`"'()\[\],;:#|\\]+)"#;
    Regex::new(&format!("(?:{anchor}|{start}){rest}")).expect("the pattern is valid")
});

/// A path as a skill writes it.
struct Citation<'a> {
    span: Span,
    path: String,
    base: &'a Path,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// After a variable that the client expands.
    Anchored,
    Link,
    Bare,
}

pub(super) fn find<'a>(repo: &Repo, skill: &Skill, body: &Body) -> Vec<Pointer<'a>> {
    let point = |citation: Citation| {
        let path = paths::normalize(&citation.base.join(&citation.path));
        let offset = citation.span.start;
        let (bytes, fault) = match repo.disk.metadata(&path) {
            Some(found) if found.is_file() && path != skill.path => (Some(found.len()), None),
            None if is_meant(repo, skill, body, &citation) => (None, Some(Fault::Missing)),
            _ => return None,
        };
        Some(Pointer { target: Node::File { path, bytes }, fault, offset })
    };
    citations(skill, body).into_iter().filter_map(point).collect()
}

fn citations<'a>(skill: &'a Skill, body: &'a Body) -> Vec<Citation<'a>> {
    let (doc, Some(own_dir)) = (body.doc, skill.path.parent()) else { return Vec::new() };
    let mut found = Vec::new();
    for claim in doc.outline.links.iter().flat_map(|link| claims::paths::link(doc, link)) {
        if let Some(link) = claim.path()
            && !link.path.starts_with('/')
            && body.stances.at(&claim.span) >= Stance::Hedged
        {
            let path = link.path.clone();
            found.push(Citation { span: claim.span, path, base: own_dir, form: Form::Link });
        }
    }
    let targets = &doc.outline.links;
    for cited in BUNDLED.captures_iter(doc.text()) {
        let Some(rest) = cited.name("rest") else { continue };
        let start = cited.name("folder").unwrap_or(rest).start();
        let path = doc.text()[start..rest.end()].trim_end_matches(['.', '!', '?', '*']);
        let (base, form) = match cited.name("anchor").map(|anchor| anchor.as_str()) {
            Some("PLUGIN_ROOT") => {
                (skill.plugin().map(|plugin| plugin.dir.as_path()), Form::Anchored)
            }
            Some(_) => (Some(own_dir), Form::Anchored),
            None => (Some(own_dir), Form::Bare),
        };
        // What a link's text names is decided by its target.
        let link = targets.get(targets.partition_point(|link| link.span.end <= start));
        let is_linked = form == Form::Bare && link.is_some_and(|link| link.span.contains(&start));
        if let Some(base) = base
            && !is_linked
            && !path.starts_with('/')
        {
            found.push(Citation {
                span: start..start + path.len(),
                path: path.to_owned(),
                base,
                form,
            });
        }
    }
    found
}

/// Whether the skill says that it ships this file, which it does not.
fn is_meant(repo: &Repo, skill: &Skill, body: &Body, citation: &Citation) -> bool {
    let Citation { span, path, base, form } = citation;
    let is_literal = path.chars().all(|c| c.is_alphanumeric() || "/._- ".contains(c))
        && !paths::extension(path).is_empty()
        && !has_placeholder(path);
    if !is_literal || body.stances.at(span) != Stance::Asserted || body.is_fenced(span.start) {
        return false;
    }
    let exists = |dir: &Path, path: &str| repo.disk.metadata(&dir.join(path)).is_some();
    let roots = skill.plugin().map(|plugin| plugin.dir.as_path()).into_iter().chain([repo.root()]);
    let is_elsewhere = || roots.clone().any(|root| exists(root, path));
    // Projects have `scripts` and `assets` too, so only a skill with such a folder can mean its own.
    let folder = path.split('/').next().unwrap_or_default();
    match form {
        Form::Anchored => true,
        _ if skill.is_command => false,
        Form::Link => !is_elsewhere(),
        Form::Bare => {
            (folder == "references" || exists(base, folder))
                && sends_reader(body, span)
                && !is_elsewhere()
        }
    }
}

/// Whether the path is an item in a list of resources, or something to open or run.
/// Any other may be a place to write to.
fn sends_reader(body: &Body, span: &Span) -> bool {
    let block = body.doc.outline.block_at(span.start).map_or(span.start, |block| block.span.start);
    let lead = one_line(&body.doc.text()[block..span.start]) + " ";
    let sentence = lead.rsplit(". ").next().unwrap_or_default().to_lowercase();
    !lead.contains(char::is_alphabetic) || has_any_word(&sentence, SENDING)
}
