//! Gathering what the lanes have spooled.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};

use crate::document::Entry;
use crate::project::{Project, Source};
use crate::store::{Change, State};
use crate::text::{one_line, similar_pairs};

/// Fingerprints of the spools as `fold` last showed them.
const SHOWN: &str = "folded.json";
const LEAST_SIMILARITY: f64 = 0.5;

pub struct Nomination {
    pub spool: Rc<Source>,
    pub text: String,
}

/// Pairs from different lanes that say much the same, closest first.
pub fn near_duplicates(spools: &[Rc<Source>]) -> Vec<[Nomination; 2]> {
    let items = spools.iter().flat_map(|spool| {
        spool
            .doc
            .list_items(&(0..spool.doc.text().len()))
            .into_iter()
            .map(move |span| (spool, span))
    });
    let items: Vec<_> = items.collect();
    // Dates and tags would make any two entries of one day look alike.
    let bodies = items.iter().map(|(spool, span)| {
        Entry::parse(&spool.doc, span.clone(), false, true)
            .map_or_else(String::new, |entry| entry.body)
    });
    let nomination = |index: usize| {
        let (spool, span) = &items[index];
        Nomination { spool: Rc::clone(spool), text: one_line(spool.doc.slice(span)) }
    };
    let pairs = similar_pairs(&bodies.collect::<Vec<_>>(), LEAST_SIMILARITY).into_iter();
    pairs
        .filter(|(a, b, _)| items[*a].0.name != items[*b].0.name)
        .map(|(a, b, _)| [a, b].map(nomination))
        .collect()
}

fn fingerprint(spool: &Source) -> Vec<u8> {
    Sha256::digest(format!("{}\0{}", spool.name, spool.doc.text())).to_vec()
}

fn state(project: &Project) -> State {
    State::of(project.env(), project.repo().root())
}

pub fn remember_shown(project: &Project, spools: &[Rc<Source>]) {
    state(project)
        .save(SHOWN, &spools.iter().map(|spool| fingerprint(spool)).collect::<BTreeSet<_>>());
}

/// Removes the spools that are still as they were shown, and names the others.
pub fn removal(project: &Project) -> Result<(Vec<Change>, Vec<String>)> {
    ensure!(
        project.lane_spool().is_none(),
        "this is a lane, where `evolve-md note` writes to a spool and not to the log, so nothing was removed; merge it, and fold on the default branch"
    );
    let shown: BTreeSet<Vec<u8>> = state(project).load(SHOWN).unwrap_or_default();
    let (mut changes, mut unseen) = (Vec::new(), Vec::new());
    for spool in project.spools() {
        let file = Change::open(&spool.path)?;
        if shown.contains(&fingerprint(&spool)) && spool.was_read_from(file.text()) {
            changes.push(file.to_nothing());
        } else {
            unseen.push(spool.name.clone());
        }
    }
    Ok((changes, unseen))
}
