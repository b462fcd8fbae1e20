//! "Paths below are relative to `packages/core/`."

use super::claim::{Claim, ClaimKind, Origin};
use super::cues::Role;
use super::stance::Stances;

/// Lets each path start from the directory that its section last named for that. A link starts from
/// its file, whatever the text says. The claims are in the order of the text.
pub fn apply(prose: &Stances, claims: &mut [Claim]) {
    let doc = prose.doc;
    // Each with where its section ends. An inner section's comes last.
    let mut bases: Vec<(String, usize)> = Vec::new();
    for claim in claims {
        let ClaimKind::Path(path) = &mut claim.kind else { continue };
        let at = claim.span.start;
        while bases.pop_if(|(_, end)| *end <= at).is_some() {}
        let is_base = prose
            .passage_at(at)
            .is_some_and(|passage| passage.ends_in(&passage.around(&claim.span).0, Role::Basing));
        if is_base {
            let headings_before = doc.outline.headings.partition_point(|it| it.span.start <= at);
            let end =
                headings_before.checked_sub(1).map_or(doc.text().len(), |own| doc.section_end(own));
            bases.push((path.path.clone(), end));
        } else if let Some((base, _)) = bases.last()
            && path.origin != Origin::Link
            && path.within.is_empty()
        {
            path.within.clone_from(base);
        }
    }
}
