//! Path arithmetic that never touches the disk. Paths inside a project are strings with
//! `/` between segments, and the root is the empty string.

use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` by their spelling.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// `\\?\C:\a` as `C:\a`, and `\\?\UNC\host\a` as `\\host\a`, unless that would name another file.
/// A long path loses it too, or it would not start with the root of its project.
pub fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|path| path.strip_prefix(r"\\?\")) else { return path };
    let plain = match rest.strip_prefix(r"UNC\") {
        Some(share) => PathBuf::from(format!(r"\\{share}")),
        None => PathBuf::from(rest),
    };
    let is_same = std::path::absolute(&plain).is_ok_and(|read_as| read_as == plain);
    if is_same { plain } else { path }
}

/// `path` relative to `root`, if it lies inside.
pub fn inside(root: &Path, path: &Path) -> Option<String> {
    let parts: Vec<_> = path.strip_prefix(root).ok()?.iter().map(|p| p.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// `path` as seen from `dir`; `None` when it climbs out of the project.
pub fn join(dir: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in dir.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

pub fn child(dir: &str, name: &str) -> String {
    if dir.is_empty() { name.to_owned() } else { [dir, "/", name].concat() }
}

/// How to write `path` from within `dir`.
pub fn relative(dir: &str, path: &str) -> String {
    let segments = |path| str::split(path, '/').filter(|part| !part.is_empty());
    let shared = segments(dir).zip(segments(path)).take_while(|(a, b)| a == b).count();
    let up = segments(dir).skip(shared).map(|_| "..");
    up.chain(segments(path).skip(shared)).collect::<Vec<_>>().join("/")
}

/// Faster than `rfind` on strings as short as paths, and called for every path many times.
fn last(text: &str, wanted: u8) -> Option<usize> {
    text.bytes().rposition(|byte| byte == wanted)
}

pub fn parent(path: &str) -> &str {
    &path[..last(path, b'/').unwrap_or(0)]
}

/// Every directory above `path`, nearest first, ending with the root.
pub fn parents(path: &str) -> impl Iterator<Item = &str> {
    let above = |path| (!str::is_empty(path)).then(|| parent(path));
    std::iter::successors(above(path), move |dir| above(*dir))
}

pub fn name(path: &str) -> &str {
    &path[last(path, b'/').map_or(0, |at| at + 1)..]
}

pub fn extension(path: &str) -> &str {
    let name = name(path);
    match last(name, b'.') {
        None | Some(0) => "",
        Some(dot) => &name[dot + 1..],
    }
}

pub fn is_markdown(path: &str) -> bool {
    ["md", "markdown", "mdx", "mdc"].iter().any(|known| extension(path).eq_ignore_ascii_case(known))
}

/// The file name up to its first dot.
pub fn stem(path: &str) -> &str {
    let name = name(path);
    &name[..name.bytes().position(|byte| byte == b'.').unwrap_or(name.len())]
}

/// The rest of `path`, if it lies below `dir`.
pub fn below<'a>(dir: &str, path: &'a str) -> Option<&'a str> {
    if dir.is_empty() { Some(path) } else { path.strip_prefix(dir)?.strip_prefix('/') }
}

/// Whether `path` ends in the whole segments of `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn join_stays_inside_the_project() {
        assert_eq!(join("a/b", "../c/./d/").as_deref(), Some("a/c/d"));
        assert_eq!(join("a", "../../x"), None);
    }

    #[cfg(windows)]
    #[test]
    fn a_verbatim_prefix_stays_only_where_it_matters() {
        let plain = |path: &str| without_verbatim_prefix(path.into()).display().to_string();
        let long = format!(r"C:{}", r"\directory".repeat(40));
        assert_eq!(plain(&format!(r"\\?\{long}")), long);
        assert_eq!(plain(r"\\?\UNC\host\share\a.md"), r"\\host\share\a.md");
        for kept in [r"\\?\C:\a\dot.", r"\\?\C:\a\nul", r"\\?\Volume{1}\a"] {
            assert_eq!(plain(kept), kept);
        }
    }

    #[test]
    fn relative_is_the_inverse_of_join() {
        for (dir, path) in [("", "a/b"), ("docs/decisions", "docs/n.md"), ("a", "b/c")] {
            assert_eq!(join(dir, &relative(dir, path)).as_deref(), Some(path));
        }
    }
}
