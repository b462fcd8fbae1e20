//! Directory trees drawn in a fence, with box characters or by indentation.

use super::claim::{Claim, ClaimKind, Cue, Origin, Stance};
use super::paths::opens_with_placeholder;
use crate::base::paths;
use crate::markdown::Document;

const DEPTH_LIMIT: usize = 32;
const BRANCHES: [&str; 6] = ["├─", "└─", "|--", "`--", "+--", "\\--"];

pub(super) fn is_diagram(body: &str) -> bool {
    let is_box = body.contains(['┌', '┐', '┘']);
    let names: Vec<&str> =
        body.lines().filter_map(|line| entry(line).map(|(_, name)| name)).collect();
    let is_path = |name: &&&str| {
        name.ends_with('/') || !name.starts_with("./") && !paths::extension(name).is_empty()
    };
    let is_listing = names.iter().any(|name| name.ends_with('/'))
        && names.iter().filter(is_path).count() * 3 >= names.len() * 2;
    !is_box && (is_listing || BRANCHES.iter().any(|branch| body.contains(branch)))
}

/// A line's depth in columns, and the name on it.
fn entry(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() || "│├└─|`+-\\📁📄".contains(c));
    let name = rest
        .split_whitespace()
        .next()
        .filter(|name| !name.starts_with(['#', '(']) && !name.starts_with("//"))?;
    Some((line[..line.len() - rest.len()].chars().count(), name.trim_end_matches([',', ':'])))
}

pub(super) fn read(doc: &Document, body: &str) -> Vec<Claim> {
    let entries: Vec<(usize, &str)> = body.lines().filter_map(entry).collect();
    let top = entries.iter().map(|(depth, _)| *depth).min().unwrap_or(0);
    let has_one_top = entries.iter().filter(|(depth, _)| *depth == top).count() == 1;
    // A lone top line may be a directory or only the project's name; the tree will tell.
    let label =
        entries.first().filter(|(depth, _)| has_one_top && *depth == top).map(|(_, name)| *name);
    if label.is_some_and(|label| {
        label.starts_with(['~', '$']) || label.starts_with('/') && label.matches('/').count() > 2
    }) {
        return Vec::new();
    }
    let mut claims = Vec::new();
    // The open directories; `None` below one whose name is a placeholder.
    let mut open: Vec<(usize, Option<String>)> = Vec::new();
    for (index, (depth, name)) in entries.iter().enumerate() {
        let mut claim = super::paths::read(doc, name, Origin::Diagram);
        if let Some(Claim { kind: ClaimKind::Path(drawn), .. }) = &mut claim {
            let child = entries.get(index + 1).filter(|(inner, _)| inner > depth);
            drawn.has_placeholder_child |= child.is_some_and(|(_, it)| opens_with_placeholder(it));
        }
        if index == 0 && label.is_some() {
            if let Some(mut claim) = claim.filter(|it| it.path().is_some_and(|path| path.is_dir)) {
                claim.lower(Stance::Hedged, Cue::Form("the top line of a diagram"));
                claims.push(claim);
            }
            continue;
        }
        open.truncate(open.partition_point(|(outer, _)| outer < depth));
        let parent = open.last().map_or(Some(""), |(_, path)| path.as_deref());
        let mut whole = None;
        if let (Some(mut claim), Some(parent)) = (claim, parent) {
            if let ClaimKind::Path(drawn) = &mut claim.kind {
                drawn.path = paths::child(parent, drawn.path.trim_start_matches('/'));
                drawn.within = label.unwrap_or("").trim_matches('/').to_owned();
                if claim.span.len() == name.len() && open.len() < DEPTH_LIMIT {
                    whole = Some(drawn.path.clone());
                }
            }
            claims.push(claim);
        }
        open.push((*depth, whole));
    }
    claims
}
