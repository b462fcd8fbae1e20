//! Skills are copied between projects, and documents describe their users' projects. When such a
//! file cites a path that this project once had, that may be chance.

use crate::base::paths;
use crate::markdown::claims::Origin;
use crate::proof::locate::Locator;
use crate::repo::{DirKind, is_source};

/// Names, in lower case and up to the first dot, that any project may have.
const COMMON_NAMES: &str = "agents api app apps assets bin build cargo changelog claude cli cmd commands components \
config configs contributing core cursor data dist doc dockerfile docs e2e env eslint eslintrc examples github go \
hooks include index integration internal jest lib libs main makefile mcp models notes output package packages \
pages plan plans pkg plugins pnpm prettier prettierrc public pyproject readme reports requirements resources rules \
scripts server services settings setup skills spec specs src tasks templates test testing tests tmp todo tools \
tsconfig types unit utils vite vitest workflows yarn";

fn is_common(segment: &str) -> bool {
    let stem = paths::stem(segment.trim_start_matches('.'));
    DirKind::of(segment).is_generated()
        || COMMON_NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(stem))
}

/// `old` is the path that the project had. `has_namesake` says that one like it is still at home.
pub fn fits_by_chance(locator: &Locator, old: &str, has_namesake: bool) -> bool {
    let (cited, role) = (locator.cited, &locator.file.role);
    let is_in =
        |dir: &Option<String>| dir.as_ref().is_some_and(|dir| paths::below(dir, old).is_some());
    if cited.origin == Origin::Link || cited.base.is_some() || is_in(&role.skill) {
        return false;
    }
    // A plugin is used in other projects, so only its own files are surely its own.
    let is_outside_plugin = role.plugin.is_some() && (!is_in(&role.plugin) || old.starts_with('.'));
    let is_exact = locator.exact.iter().any(|path| path == old);
    is_outside_plugin
        || locator.tail.split('/').all(is_common)
        || cited.is_bare_word() && cited.origin != Origin::Diagram
        || !is_exact && !is_source(old)
        || has_namesake
}
