//! The names that one manifest defines.

use std::collections::BTreeMap;

use crate::repo::{Known, Unknown};

#[derive(Debug, Default)]
pub struct Tasks {
    /// Each name with what it runs, by which a renamed task is recognised.
    pub bodies: BTreeMap<String, String>,
    /// Every name with such a start and end is defined.
    pub patterns: Vec<(String, String)>,
    /// A name with such a start and end may be defined.
    pub computed: Vec<(String, String)>,
    /// Why any name at all may be defined.
    pub open: Option<Unknown>,
    /// The name by which a workspace flag selects this manifest.
    pub package: Option<String>,
}

impl Tasks {
    /// A `TaskClaim`'s package when the command runs in every member of a workspace.
    pub const EVERY_PACKAGE: &str = "*";

    pub fn defines(&self, name: &str) -> Known<bool> {
        let fits = |(start, end): &(String, String)| name.starts_with(start) && name.ends_with(end);
        if self.bodies.contains_key(name) || self.patterns.iter().any(fits) {
            Ok(true)
        } else if let Some(why) = &self.open {
            Err(why.clone())
        } else if self.computed.iter().any(fits) {
            Err(Unknown::Vague("the manifest computes names like this one"))
        } else {
            Ok(false)
        }
    }

    pub fn define(&mut self, name: &str) {
        self.bodies.entry(name.to_owned()).or_default();
    }

    pub fn leave_open(&mut self, why: Unknown) {
        self.open.get_or_insert(why);
    }
}
