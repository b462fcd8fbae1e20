//! Resolves where a write would land, and refuses one outside the project.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::base::env::canonical;

/// `path` behind every link, if that is inside `root` and outside git's own directory.
pub(super) fn resolve(root: &Path, path: &Path) -> Result<PathBuf> {
    let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok());
    let existing = existing.context("no part of the path exists")?;
    let mut real = canonical(existing)
        .with_context(|| format!("{} is a link to nothing; fix it first", existing.display()))?;
    real.extend(path.strip_prefix(existing)?);
    let is_way_out = |part: &std::ffi::OsStr| part == ".." || part.eq_ignore_ascii_case(".git");
    let is_inside = real.strip_prefix(root).is_ok_and(|rest| !rest.iter().any(is_way_out));
    ensure!(
        is_inside,
        "{} leads outside the project, so it was left alone; replace the link with what it leads to",
        path.display()
    );
    Ok(real)
}

/// The same for the directory alone: if `path` is a link, this is the link itself.
pub(super) fn resolve_parent(root: &Path, path: &Path) -> Result<PathBuf> {
    let (dir, name) = path.parent().zip(path.file_name()).context("the path names no file")?;
    Ok(resolve(root, dir)?.join(name))
}

/// Refuses a file that is read-only, or that has hard links.
pub(super) fn ensure_replaceable(path: &Path) -> Result<()> {
    let Some(file) = path.symlink_metadata().ok().filter(Metadata::is_file) else { return Ok(()) };
    let shown = path.display();
    ensure!(
        !file.permissions().readonly(),
        "{shown} is read-only; make it writable and run the command again"
    );
    // Replacing it would break the hard link. Writing in place is not atomic, and would change the
    // file under its other names too, which may be outside the project.
    ensure!(
        !has_other_names(path, &file),
        "{shown} is a hard link, which a write would split, so it was left alone; make its other names symbolic links or copies"
    );
    Ok(())
}

#[cfg(unix)]
fn has_other_names(_: &Path, file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(windows)]
fn has_other_names(path: &Path, _: &Metadata) -> bool {
    let found = winapi_util::Handle::from_path_any(path).and_then(winapi_util::file::information);
    found.is_ok_and(|file| file.number_of_links() > 1)
}
