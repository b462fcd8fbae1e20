//! Paths, found by their last segment.

use std::borrow::Cow;
use std::hash::BuildHasher;

use crate::base::paths;

#[derive(Debug)]
pub struct PathIndex<T> {
    items: Vec<(String, T)>,
    /// A hash of each lower-case name, with the position of its item. Sorted.
    by_name: Vec<(u64, usize)>,
}

impl<T> Default for PathIndex<T> {
    fn default() -> Self {
        Self { items: Vec::new(), by_name: Vec::new() }
    }
}

fn lower_case_name(path: &str) -> Cow<'_, str> {
    let name = paths::name(path);
    let is_lower = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower { name.into() } else { name.to_lowercase().into() }
}

fn hash(name: &str) -> u64 {
    foldhash::fast::FixedState::default().hash_one(name)
}

impl<T> PathIndex<T> {
    pub fn new(items: Vec<(String, T)>) -> Self {
        let mut index = Self::default();
        index.append(items);
        index
    }

    pub fn append(&mut self, items: Vec<(String, T)>) {
        let hashes = items.iter().map(|(path, _)| hash(&lower_case_name(path)));
        self.by_name.extend(hashes.zip(self.items.len()..));
        self.by_name.sort_unstable();
        self.items.extend(items);
    }

    pub fn items(&self) -> &[(String, T)] {
        &self.items
    }

    /// The paths whose last segment is that of `path`, in any letter case. In the order of `items`.
    pub fn named_like<'a, 'b>(
        &'a self,
        path: &'b str,
    ) -> impl Iterator<Item = &'a (String, T)> + use<'a, 'b, T> {
        let name = lower_case_name(path);
        let wanted = hash(&name);
        let from = self.by_name.partition_point(|(other, _)| *other < wanted);
        let alike = self.by_name[from..].iter().take_while(move |(other, _)| *other == wanted);
        let items = alike.map(|(_, position)| &self.items[*position]);
        items.filter(move |(other, _)| lower_case_name(other) == name)
    }

    /// The paths that end in the whole segments of `tail`.
    pub fn ending_with<'a, 'b>(
        &'a self,
        tail: &'b str,
    ) -> impl Iterator<Item = &'a (String, T)> + use<'a, 'b, T> {
        self.named_like(tail).filter(move |(path, _)| paths::ends_with(path, tail))
    }
}
