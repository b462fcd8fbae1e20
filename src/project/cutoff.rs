//! Where an agent that gives all its launch files one budget stops reading.

use std::rc::Rc;

use super::{Project, Source};

pub struct Cutoff {
    pub source: Rc<Source>,
    /// The first byte that is not read. No later file loads either.
    pub offset: usize,
    /// The budget, in bytes.
    pub limit: usize,
}

pub fn find(project: &Project) -> Option<Cutoff> {
    let limit = (project.agent().launch_limit?)(project.repo());
    let mut left = limit;
    for file in project.launch() {
        let text = file.source.doc.text();
        if text.trim_end().len() > left {
            let offset = text.floor_char_boundary(left);
            return Some(Cutoff { source: Rc::clone(&file.source), offset, limit });
        }
        left = left.saturating_sub(text.len());
    }
    None
}
