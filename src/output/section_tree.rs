//! A file's sections as a tree, costliest first. `context` and the report both show it.

use std::cmp::Reverse;

use crate::project::cost::{SectionCost, Weight};

/// How many of a file's sections are listed.
const MAX_LISTED: usize = 20;

/// The sections directly inside one section, or at the top of a file.
pub struct SectionTree<'a> {
    pub listed: Vec<Branch<'a>>,
    /// Those that are not among the file's costliest.
    pub smaller: Vec<Branch<'a>>,
}

pub struct Branch<'a> {
    pub section: &'a SectionCost,
    pub inside: SectionTree<'a>,
}

impl<'a> SectionTree<'a> {
    pub fn of(sections: &'a [SectionCost]) -> Self {
        // A section costs more than any inside it, so each that is listed has its parent listed.
        let mut costliest: Vec<&SectionCost> = sections.iter().collect();
        costliest.sort_by_key(|section| Reverse(section.total.tokens));
        let lines: Vec<usize> = costliest.iter().take(MAX_LISTED).map(|it| it.own.line).collect();
        Self::listing(sections, &lines)
    }

    fn listing(sections: &'a [SectionCost], listed_lines: &[usize]) -> Self {
        let depth = sections.first().map_or(0, |first| first.depth);
        let mut branches: Vec<Branch> = sections
            .chunk_by(|_, next| next.depth > depth)
            .map(|all| Branch { section: &all[0], inside: Self::listing(&all[1..], listed_lines) })
            .collect();
        branches.sort_by_key(|branch| Reverse(branch.section.total.tokens));
        let (listed, smaller) =
            branches.into_iter().partition(|it| listed_lines.contains(&it.section.own.line));
        Self { listed, smaller }
    }

    pub fn smaller_weight(&self) -> Weight {
        Weight::sum_of(self.smaller.iter().map(|branch| branch.section.total))
    }
}
