//! Paths, found by their last segment.

use std::collections::HashMap;

use crate::base::paths;

#[derive(Debug)]
pub struct PathIndex<T> {
    items: Vec<(String, T)>,
    /// By lower-case name, in the order of `items`.
    by_name: HashMap<String, Vec<u32>>,
}

impl<T> PathIndex<T> {
    pub fn new(items: Vec<(String, T)>) -> Self {
        let mut by_name: HashMap<String, Vec<u32>> = HashMap::with_capacity(items.len());
        for (position, (path, _)) in items.iter().enumerate() {
            by_name.entry(paths::name(path).to_lowercase()).or_default().push(position as u32);
        }
        Self { items, by_name }
    }

    pub fn items(&self) -> &[(String, T)] {
        &self.items
    }

    /// The paths whose last segment is that of `path`, in any letter case.
    pub fn named_like(&self, path: &str) -> impl Iterator<Item = &(String, T)> + use<'_, T> {
        let positions = self.by_name.get(&paths::name(path).to_lowercase());
        positions.into_iter().flatten().map(|&position| &self.items[position as usize])
    }

    /// The paths that end in the whole segments of `tail`.
    pub fn ending_with<'a, 'b>(
        &'a self,
        tail: &'b str,
    ) -> impl Iterator<Item = &'a (String, T)> + use<'a, 'b, T> {
        self.named_like(tail).filter(move |(path, _)| paths::ends_with(path, tail))
    }
}
