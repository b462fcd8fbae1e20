//! Ranks skills against a task, with BM25.

use std::collections::{BTreeSet, HashMap};

use super::Atlas;
use super::collection::Member;
use crate::base::text::terms;

/// BM25's k1 and b, at their usual values.
const SATURATION: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.75;

/// A term's weight in each field.
const NAME: f64 = 3.0;
const DESCRIPTION: f64 = 1.0;
const CATEGORY: f64 = 0.5;

/// The skills that share a word with the task, best first.
pub fn rank<'a>(atlas: &'a Atlas, task: &str) -> Vec<&'a Member> {
    let categories: HashMap<&str, Vec<String>> = (atlas.categories.taxonomy.iter())
        .map(|each| (each.name.as_str(), terms(&format!("{} {}", each.name, each.description))))
        .collect();
    let members: Vec<&Member> = atlas.findable_skills().collect();
    let bag = |member: &&Member| {
        let mut bag: HashMap<String, f64> = HashMap::new();
        let mut add = |terms: Vec<String>, weight| {
            terms.into_iter().for_each(|term| *bag.entry(term).or_default() += weight);
        };
        add(terms(&member.name), NAME);
        add(terms(member.plugin().map_or("", |plugin| &plugin.name)), DESCRIPTION);
        add(terms(member.description_text()), DESCRIPTION);
        for label in atlas.labels(member) {
            add(categories[label.as_str()].clone(), CATEGORY);
        }
        bag
    };
    let bags: Vec<HashMap<String, f64>> = members.iter().map(bag).collect();
    let lengths: Vec<f64> = bags.iter().map(|bag| bag.values().sum()).collect();
    let (total, mean) = (bags.len() as f64, lengths.iter().sum::<f64>() / bags.len() as f64);

    let mut scores = vec![0.0; bags.len()];
    for term in terms(task).into_iter().collect::<BTreeSet<_>>() {
        let matching = bags.iter().filter(|bag| bag.contains_key(&term)).count() as f64;
        let idf = (1.0 + (total - matching + 0.5) / (matching + 0.5)).ln();
        for (at, bag) in bags.iter().enumerate() {
            let Some(weight) = bag.get(&term) else { continue };
            let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * lengths[at] / mean);
            scores[at] += idf * weight * (SATURATION + 1.0) / (weight + damping);
        }
    }
    let mut ranked: Vec<(f64, &Member)> =
        scores.into_iter().zip(members).filter(|(score, _)| *score > 0.0).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, member)| member).collect()
}
