//! Finds the blocks between `<!-- NAME START -->` and `<!-- NAME END -->`.

use super::Document;
use crate::base::text::Span;

#[derive(Clone, Debug)]
pub struct Marked {
    /// An index into the names asked for.
    pub name: usize,
    pub opening: Span,
    /// The whole lines between the markers.
    pub body: Span,
}

/// The line of an unpaired marker, and a message.
#[derive(Debug)]
pub struct Unbalanced(pub Span, pub String);

/// The blocks with these names. Markers in code are ignored.
pub fn find(doc: &Document, names: &[&str]) -> Result<Vec<Marked>, Unbalanced> {
    let (mut blocks, mut open) = (Vec::new(), None::<(usize, Span)>);
    let unclosed = |(name, line): (usize, Span)| {
        let name = names[name];
        Unbalanced(
            line,
            format!("`{name} START` has no `<!-- {name} END -->` before the next marker"),
        )
    };
    for comment in &doc.outline.comments {
        let inner = doc.slice(comment).trim_start_matches("<!--").trim_end_matches("-->");
        let inner = inner.trim().to_uppercase();
        let Some((label, side @ ("START" | "END"))) = inner.rsplit_once(char::is_whitespace) else {
            continue;
        };
        let (label, line) = (label.trim(), doc.full_line(comment.start));
        match (names.iter().position(|name| *name == label), open.take()) {
            (None, None) => {}
            (Some(_), _) if doc.slice(&line).trim() != doc.slice(comment) => {
                return Err(Unbalanced(line, format!("`{label} {side}` needs a line of its own")));
            }
            (Some(name), None) if side == "START" => open = Some((name, line)),
            (Some(_), None) => {
                let message = format!("`{label} END` has no `<!-- {label} START -->` above it");
                return Err(Unbalanced(line, message));
            }
            (Some(name), Some((opened, opening))) if name == opened && side == "END" => {
                blocks.push(Marked { name, body: opening.end..line.start, opening });
            }
            // Another tool's block inside ours would be overwritten too.
            (_, Some(opened)) => return Err(unclosed(opened)),
        }
    }
    open.map_or(Ok(blocks), |opened| Err(unclosed(opened)))
}
