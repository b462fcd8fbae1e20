//! Git's tree objects, read in place. Walking history compares millions of entries, and
//! libgit2's own diff allocates for each.

use std::cmp::Ordering;

use foldhash::HashMap;
use git2::{Odb, OdbObject, Oid};

use super::git::{CommitId, Git};
use crate::base::paths;

/// What a tree holds under one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub id: Oid,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    File,
    Link,
    Dir,
    Submodule,
}

impl Node {
    pub fn is_file(self) -> bool {
        self.mode == Mode::File
    }

    fn of(entry: &git2::TreeEntry) -> Self {
        let mode = match entry.filemode() {
            0o040000 => Mode::Dir,
            0o120000 => Mode::Link,
            0o160000 => Mode::Submodule,
            _ => Mode::File,
        };
        Self { id: entry.id(), mode }
    }
}

#[derive(Clone, Copy)]
struct RawEntry<'a> {
    /// All its bytes.
    whole: &'a [u8],
    mode: &'a [u8],
    name: &'a [u8],
    id: &'a [u8],
}

impl RawEntry<'_> {
    fn node(self) -> Result<Node, git2::Error> {
        let mode = match self.mode {
            b"40000" | b"040000" => Mode::Dir,
            b"120000" => Mode::Link,
            b"160000" => Mode::Submodule,
            _ => Mode::File,
        };
        Ok(Node { id: Oid::from_bytes(self.id)?, mode })
    }

    /// Git sorts a directory as if its name ended in a slash.
    fn order(self, other: Self) -> Ordering {
        let slash = |entry: Self| entry.mode.ends_with(b"40000").then_some(&b'/');
        self.name.iter().chain(slash(self)).cmp(other.name.iter().chain(slash(other)))
    }
}

/// Each entry is `MODE NAME\0` and an object id, which is as long as the tree's own.
fn entries<'a>(tree: Option<&'a OdbObject>) -> impl Iterator<Item = RawEntry<'a>> {
    let (mut data, id_length) =
        tree.map_or((&[][..], 0), |it| (it.data(), it.id().as_bytes().len()));
    std::iter::from_fn(move || {
        let end = memchr::memchr(0, data)?;
        let space = data[..end].iter().position(|&byte| byte == b' ')?;
        let (id, rest) = data[end + 1..].split_at_checked(id_length)?;
        let entry = RawEntry {
            whole: &data[..end + 1 + id_length],
            mode: &data[..space],
            name: &data[space + 1..end],
            id,
        };
        data = rest;
        Some(entry)
    })
}

/// A commit's tree and first parent, which are its first two lines.
pub(super) fn commit_header(odb: &Odb, commit: Oid) -> Result<(Oid, Option<Oid>), git2::Error> {
    let object = odb.read(commit)?;
    let mut lines = object.data().split(|byte| *byte == b'\n');
    let mut field = |name: &[u8]| {
        let hex = str::from_utf8(lines.next()?.strip_prefix(name)?).ok()?;
        Oid::from_str_ext(hex, commit.object_format()).ok()
    };
    Ok((field(b"tree ").ok_or_else(|| git2::Error::from_str("not a commit"))?, field(b"parent ")))
}

type Visit<'a> = &'a mut dyn FnMut(&str, Option<Node>, Option<Node>) -> bool;

/// Calls `visit(path, old, new)` for every file and directory that differs between two
/// trees, and descends into a directory when that returns true.
pub(super) fn compare(
    odb: &Odb,
    (old, new): (Option<Oid>, Option<Oid>),
    visit: Visit,
) -> Result<(), git2::Error> {
    let mut pending = vec![(String::new(), old, new)];
    while let Some((dir, old, new)) = pending.pop() {
        let read = |id: Option<Oid>| id.map(|id| odb.read(id)).transpose();
        let (old, new) = (read(old)?, read(new)?);
        let mut olds = entries(old.as_ref()).peekable();
        let mut news = entries(new.as_ref()).peekable();
        loop {
            let order = match (olds.peek(), news.peek()) {
                (None, None) => break,
                (Some(old), Some(new)) if old.whole == new.whole => {
                    olds.next();
                    news.next();
                    continue;
                }
                (Some(old), Some(new)) => old.order(*new),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            let (old, new) = (olds.next_if(|_| order.is_le()), news.next_if(|_| order.is_ge()));
            let name = old.or(new).map_or(&[][..], |entry| entry.name);
            let path = paths::child(&dir, &String::from_utf8_lossy(name));
            let (old, new) =
                (old.map(RawEntry::node).transpose()?, new.map(RawEntry::node).transpose()?);
            if visit(&path, old, new) && old.or(new).is_some_and(|node| node.mode == Mode::Dir) {
                pending.push((path, old.map(|node| node.id), new.map(|node| node.id)));
            }
        }
    }
    Ok(())
}

impl Git {
    /// What a commit has at a path. A link on the way is not followed.
    pub(super) fn node_at(
        &self,
        commit: CommitId,
        path: &str,
    ) -> Result<Option<Node>, git2::Error> {
        let mut node = Node { id: self.repository.find_commit(commit)?.tree_id(), mode: Mode::Dir };
        for name in path.split('/').filter(|name| !name.is_empty()) {
            if node.mode != Mode::Dir {
                return Ok(None);
            }
            match self.repository.find_tree(node.id)?.get_name_bytes(name.as_bytes()) {
                Some(entry) => node = Node::of(&entry),
                None => return Ok(None),
            }
        }
        Ok(Some(node))
    }

    pub(super) fn entries_of(&self, tree: Oid) -> Result<Vec<(String, Mode)>, git2::Error> {
        let tree = self.repository.find_tree(tree)?;
        let named = |entry: git2::TreeEntry| {
            (String::from_utf8_lossy(entry.name_bytes()).into_owned(), Node::of(&entry).mode)
        };
        Ok(tree.iter().map(named).collect())
    }

    /// [`compare`] for two commits; `None` is the empty tree.
    pub(super) fn compare(
        &self,
        (old, new): (Option<CommitId>, Option<CommitId>),
        visit: Visit,
    ) -> Result<(), git2::Error> {
        let tree = |id: Option<Oid>| {
            id.map(|id| self.repository.find_commit(id).map(|c| c.tree_id())).transpose()
        };
        compare(&self.repository.odb()?, (tree(old)?, tree(new)?), visit)
    }
}

/// Everything in one commit.
#[derive(Default)]
pub(super) struct Committed(HashMap<String, Node>);

impl Committed {
    pub fn read(git: &Git, commit: CommitId) -> Self {
        let mut nodes = HashMap::default();
        // A tree that a partial clone lacks leaves its files looking untracked, which is safe.
        let _ = git.compare((None, Some(commit)), &mut |path, _, node| {
            nodes.extend(node.map(|node| (path.to_owned(), node)));
            true
        });
        Self(nodes)
    }

    pub fn get(&self, path: &str) -> Option<Node> {
        self.0.get(path).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Node)> {
        self.0.iter().map(|(path, node)| (path.as_str(), *node))
    }
}
