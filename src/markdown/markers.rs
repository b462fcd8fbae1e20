//! Blocks between `<!-- NAME START -->` and `<!-- NAME END -->`.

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

/// A marker that is not one of a pair, and why not.
#[derive(Debug)]
pub struct Unbalanced(pub Span, pub String);

/// The blocks with these names. A marker in code is an example.
pub fn find(doc: &Document, names: &[&str]) -> Result<Vec<Marked>, Unbalanced> {
    let (mut blocks, mut open) = (Vec::new(), None::<(usize, Span)>);
    let unclosed = |(name, line): (usize, Span)| {
        Unbalanced(
            line,
            format!("`{0} START` has no `<!-- {0} END -->` before the next marker", names[name]),
        )
    };
    for comment in &doc.outline.comments {
        let inner = doc
            .slice(comment)
            .trim_start_matches("<!--")
            .trim_end_matches("-->")
            .trim()
            .to_uppercase();
        let Some((label, side @ ("START" | "END"))) = inner.rsplit_once(char::is_whitespace) else {
            continue;
        };
        let (name, line) =
            (names.iter().position(|name| *name == label.trim()), doc.full_line(comment.start));
        match (name, open.take()) {
            (None, None) => {}
            (Some(name), _) if doc.slice(&line).trim() != doc.slice(comment) => {
                return Err(Unbalanced(
                    line,
                    format!("`{} {side}` needs a line of its own", names[name]),
                ));
            }
            (Some(name), None) if side == "START" => open = Some((name, line)),
            (Some(name), None) => {
                return Err(Unbalanced(
                    line,
                    format!("`{0} END` has no `<!-- {0} START -->` above it", names[name]),
                ));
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
