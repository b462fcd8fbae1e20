//! Tokens that name a file or a directory.

use super::claim::{Base, Claim, ClaimKind, Cue, Origin, PathClaim, Stance};
use crate::base::paths;
use crate::markdown::{Document, Link};

const PLACEHOLDERS: &[&str] = &[
    "foo", "bar", "baz", "xxx", "yyy", "xyz", "your", "my", "yyyy", "nnn", "nnnn", "some",
    "filename",
];

/// Whole names that stand for any file, as in "report it as `file.ts:123`".
const STAND_IN_STEMS: &[&str] = &["file", "path", "name"];

const HOST_ENDINGS: &[&str] = &["com", "org", "net", "io", "dev", "ai", "in"];

/// The path that `token`, a slice of the document, names. Any `:line` or `#anchor` is left out.
pub fn read(doc: &Document, token: &str, origin: Origin) -> Option<Claim> {
    let token = match token.strip_prefix('@') {
        Some(path) if origin == Origin::Code && !paths::extension(path).is_empty() => path,
        _ => token,
    };
    let (whole, suffix) = token.split_at(token.find([':', '#']).unwrap_or(token.len()));
    let has_a_locator = !paths::extension(whole).is_empty() && !suffix.starts_with(":/");
    let written = literal_part(whole);
    if !suffix.is_empty() && !has_a_locator || !has_a_paths_shape(written, origin) {
        return None;
    }
    let path = PathClaim {
        has_placeholder_child: opens_with_placeholder(&whole[written.len()..]),
        ..PathClaim::new(&written.replace('\\', "/"), origin)
    };
    let mut claim = Claim::new(doc.span_of(written), ClaimKind::Path(path));
    if let Some(doubt) = doubt_about(written, whole) {
        claim.lower(Stance::Hedged, Cue::Form(doubt));
    }
    if written.starts_with('/') && !written.ends_with('/') && paths::extension(written).is_empty() {
        claim.infer("a path that may be a route");
    }
    Some(claim)
}

fn has_a_paths_shape(written: &str, origin: Origin) -> bool {
    let is_plain = written.chars().all(|c| c.is_alphanumeric() || "/._-+@[]()* \\".contains(c));
    let is_marked = written.contains('/') || !paths::extension(written).is_empty();
    let needs_a_mark = written.contains(' ') || origin == Origin::Prose;
    // Without a file's extension, `Tests\Unit` is a namespace.
    let is_namespace = written.contains('\\') && paths::extension(written).is_empty();
    is_plain
        && written.len() <= 400
        && written.contains(char::is_alphabetic)
        && !written.starts_with(['-', '@', '(', '\\', '*'])
        && !written.contains("//")
        && !is_namespace
        && (is_marked || !needs_a_mark)
}

/// Why something of a path's shape may be no path of this project.
fn doubt_about(written: &str, whole: &str) -> Option<&'static str> {
    if written.len() < whole.len() {
        Some("part of a pattern")
    } else if has_placeholder(written) {
        Some("a placeholder")
    } else if is_host(written) {
        Some("shaped like a host name")
    } else if written.contains(' ') {
        Some("written with a space")
    } else {
        None
    }
}

/// A pattern that is particular enough to be about certain files: `svc/*.js` or `*_mock.go`, not `*.js`.
pub fn glob(doc: &Document, code: &str) -> Option<Claim> {
    let is_plain = code.chars().all(|c| c.is_ascii_alphanumeric() || "/._-*".contains(c));
    let (stem, extension) = code.rsplit_once('.')?;
    let is_particular = stem.contains(|c: char| c.is_ascii_alphabetic());
    let names_files =
        (1..=6).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase());
    let is_glob = is_plain
        && paths::name(stem).contains('*')
        && code.len() < 200
        && !code.starts_with(['/', '-']);
    if !is_glob || !is_particular || !names_files || code.contains("..") || has_placeholder(code) {
        return None;
    }
    Some(Claim::new(doc.span_of(code), ClaimKind::Glob(code.to_owned())))
}

/// The line that `token` gives after its path: `a.rs:12` or `a.rs#L12`.
pub fn cited_line(token: &str, claim: &Claim) -> Option<Claim> {
    let suffix = &token[token.find([':', '#'])?..];
    let digits = suffix.trim_start_matches([':', '#', 'L']).split(|c: char| !c.is_ascii_digit());
    let line = digits.into_iter().next()?.parse().ok()?;
    let words = claim.span.start..claim.span.end + suffix.len();
    let Claim { span, stance, cue, .. } = claim.clone();
    let kind = ClaimKind::Line(claim.path()?.clone(), line);
    Some(Claim { words, stance, cue, ..Claim::new(span, kind) })
}

/// The paths that follow a variable such as `${CLAUDE_SKILL_DIR}`, wherever they stand.
pub fn after_variables(doc: &Document) -> Vec<Claim> {
    const VARIABLES: [(&str, Base); 3] =
        [("SKILL_DIR", Base::Skill), ("PLUGIN_ROOT", Base::Plugin), ("PROJECT_DIR", Base::Project)];
    let read_one = |rest: &str| {
        let (name, base) = VARIABLES.iter().find(|(name, _)| rest.starts_with(name))?;
        let rest = rest[name.len()..].trim_start_matches(['}', '"', '\'']).strip_prefix('/')?;
        let token =
            rest.split(|c: char| c.is_whitespace() || "`\"'()[],;:#|\\".contains(c)).next()?;
        let mut claim = read(doc, token.trim_end_matches(['.', '!', '?']), Origin::Code)?;
        if let ClaimKind::Path(path) = &mut claim.kind {
            path.base = Some(*base);
        }
        Some(claim)
    };
    let text = doc.text();
    let starts = text.match_indices("CLAUDE_").filter(|(at, _)| text[..*at].ends_with(['$', '{']));
    starts.filter_map(|(at, prefix)| read_one(&text[at + prefix.len()..])).collect()
}

/// The claims of a link: its file, and the heading or line that it points at.
pub fn link(doc: &Document, link: &Link) -> Vec<Claim> {
    let target = doc.slice(&link.target);
    // Cursor writes a link from the project's root in this way.
    let target = target.strip_prefix("mdc:").unwrap_or(target);
    let (written, anchor) = target.split_once('#').unwrap_or((target, ""));
    let written = written.split('?').next().unwrap_or_default();
    let is_local = !written.contains([':', '{', '$', '<', '*', '~', '@'])
        && !written.contains("...")
        && !written.starts_with("//");
    if !is_local || !written.is_empty() && !written.contains(['/', '.']) {
        return Vec::new();
    }
    let decode =
        |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().replace('\\', "");
    let path = PathClaim::new(&decode(written), Origin::Link);
    let mut kinds = Vec::new();
    if !written.is_empty() {
        kinds.push(ClaimKind::Path(path.clone()));
    }
    match anchor.strip_prefix('L').and_then(|rest| rest.split('-').next()?.parse().ok()) {
        Some(line) => kinds.push(ClaimKind::Line(path, line)),
        None if anchor.is_empty() => {}
        None => kinds.push(ClaimKind::Anchor(path, decode(anchor))),
    }
    let span = if written.is_empty() { link.target.clone() } else { doc.span_of(written) };
    let claim = |kind| {
        let mut claim = Claim::new(span.clone(), kind);
        if claim.path().is_none() {
            claim.words = link.target.clone();
        } else if has_placeholder(written) {
            claim.lower(Stance::Hedged, Cue::Form("a placeholder"));
        } else if is_host(written) {
            claim.lower(Stance::Hedged, Cue::Form("shaped like a host name"));
        }
        claim
    };
    kinds.into_iter().map(claim).collect()
}

impl PathClaim {
    /// Whether it has a directory in it, which few things other than paths have.
    pub fn is_nested(&self) -> bool {
        self.path.trim_start_matches("./").contains('/')
    }

    /// Whether nothing but its context sets it apart from any other word.
    pub fn is_bare_word(&self) -> bool {
        !self.is_dir
            && !self.path.contains('/')
            && paths::extension(&self.path).is_empty()
            && !self.path.starts_with('.')
    }
}

/// Of a pattern such as `src/parsers/*.rs` or `plugins/<name>/`, the directory is still a claim.
/// A `*` that stands for one directory is kept.
fn literal_part(path: &str) -> &str {
    let mut end = 0;
    for segment in path.split_inclusive('/') {
        let is_wild = segment.contains(['*', '<', '{', '$', '?', '…']) || segment.contains("...");
        let is_any_dir =
            segment == "*/" && end > 0 && !paths::name(path).contains('*') && !path.ends_with('/');
        if is_wild && !is_any_dir {
            let dir = &path[..end];
            return dir.split_once("*/").map_or(dir, |(literal, _)| literal);
        }
        end += segment.len();
    }
    path
}

/// Whether the first segment has a part for the reader to fill in. `{a,b}` lists real names.
pub(super) fn opens_with_placeholder(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    first.contains(['<', '$']) || first.contains('{') && !first.contains(',')
}

/// Whether a path or a name stands for one that the reader is to supply.
pub fn has_placeholder(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_alphanumeric());
    path.contains("path/to")
        || !path.contains('/') && path.contains('.') && STAND_IN_STEMS.contains(&paths::stem(path))
        || words.any(|word| PLACEHOLDERS.iter().any(|other| word.eq_ignore_ascii_case(other)))
}

/// `example.com/x` is an address or an import path, though `Dockerfile.dev` is a file.
fn is_host(path: &str) -> bool {
    HOST_ENDINGS.contains(&paths::extension(path.split('/').next().unwrap_or_default()))
}
