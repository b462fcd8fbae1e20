//! The recipes, aliases and modules of a justfile and of what it imports.

use super::tasks::{Read, Tasks};
use crate::paths;

const IMPORT_LIMIT: usize = 64;

pub(super) fn recipes(manifest: &str, read: Read) -> Tasks {
    let (mut tasks, mut files) = (Tasks::default(), vec![(manifest.to_owned(), false)]);
    for _ in 0..IMPORT_LIMIT {
        let Some((file, is_optional)) = files.pop() else { break };
        let Some(text) = read(&file) else {
            tasks.is_open |= !is_optional;
            continue;
        };
        let mut recipe = None;
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if line.starts_with([' ', '\t']) {
                recipe
                    .and_then(|name| tasks.bodies.get_mut(name))
                    .into_iter()
                    .for_each(|body| body.push_str(line));
                continue;
            }
            let mut words = line
                .trim_start_matches('@')
                .split([' ', ':', '\t'])
                .filter(|word| !word.is_empty());
            recipe = match (words.next(), words.next()) {
                (Some(keyword @ ("import" | "import?")), Some(path))
                    if path.starts_with(['\'', '"']) =>
                {
                    let path = paths::join(paths::parent(&file), path.trim_matches(['\'', '"']));
                    files.push((path.unwrap_or_default(), keyword == "import?"));
                    None
                }
                (Some("alias"), name) if line.contains(":=") => name,
                (Some("mod" | "mod?"), name) if !line.contains(':') => name,
                (name, _)
                    if line.contains(':')
                        && !line.contains(":=")
                        && !line.starts_with(['#', '[']) =>
                {
                    name
                }
                _ => None,
            };
            tasks.bodies.extend(recipe.map(|name| (name.to_owned(), String::new())));
        }
    }
    tasks
}
