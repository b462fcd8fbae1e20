//! An instruction file, read for checking.

use std::path::PathBuf;
use std::rc::Rc;

use once_cell::sync::OnceCell;

use super::Role;
use super::owner::{Owner, Owners};
use crate::base::env::Deadline;
use crate::base::paths;
use crate::base::store::Text;
use crate::base::threads;
use crate::markdown::Document;
use crate::markdown::claims::{self, Claim};
use crate::markdown::secrets::{self, Secret};
use crate::project::agents::PEERS;
use crate::project::agents::claude::wiring;
use crate::project::agents::claude::wiring_file::WiringFile;
use crate::repo::ecosystems;

#[derive(Debug)]
pub struct Source {
    /// The real file, behind any links.
    pub path: PathBuf,
    /// How it is shown; for a project's file, its path from the root.
    pub name: String,
    /// Credentials are crossed out here, so no output can repeat one.
    pub doc: Document,
    pub secrets: Vec<Secret>,
    pub is_utf8: bool,
    pub role: Role,
    claims: OnceCell<Vec<Claim>>,
    owners: OnceCell<Owners>,
}

impl Source {
    /// Its role is taken from its name alone.
    pub fn new(path: PathBuf, name: String, text: Text) -> Self {
        let role = Role::of(&name, |_| false);
        Self::in_role(path, name, text, role)
    }

    pub fn in_role(path: PathBuf, name: String, text: Text, role: Role) -> Self {
        let secrets = secrets::with_passwords(&text.content);
        let doc = Document::parse(secrets::mask(text.content, &secrets));
        let (claims, owners) = (OnceCell::new(), OnceCell::new());
        Self { path, name, doc, secrets, is_utf8: text.is_utf8, role, claims, owners }
    }

    pub fn owner_at(&self, offset: usize) -> Owner {
        self.owners.get_or_init(|| Owners::of(&self.name, &self.role, &self.doc)).at(offset)
    }

    pub fn claims(&self) -> &[Claim] {
        self.claims.get_or_init(|| {
            let (programs, mut found) = (&ecosystems::PROGRAMS, Vec::new());
            if let Some(file) = self.wiring() {
                found = wiring::claims(file, self.doc.text(), programs);
            }
            if !self.wiring().is_some_and(WiringFile::is_json) {
                found.extend(claims::read(&self.doc, programs));
            }
            found
        })
    }

    /// What the file is to the client, if it may hold hooks, servers or permissions.
    pub fn wiring(&self) -> Option<WiringFile<'_>> {
        self.role.wiring(&self.name)
    }

    /// Whether spans of this file hold for `content`.
    pub fn was_read_from(&self, content: &str) -> bool {
        secrets::masked(content) == self.doc.text()
    }

    pub fn dir(&self) -> &str {
        paths::parent(&self.name)
    }

    /// The directory that the file gives instructions for.
    pub fn home(&self) -> &str {
        &self.role.home
    }

    pub fn is_markdown(&self) -> bool {
        let name = paths::name(&self.name);
        paths::is_markdown(name) || PEERS.iter().any(|peer| peer.files.contains(&name))
    }

    /// Whether the model would be sent nothing.
    pub fn is_blank(&self) -> bool {
        self.doc.visible_text().trim().is_empty()
    }
}

/// A file whose claims are checked.
#[derive(Clone)]
pub struct AgentFile {
    pub source: Rc<Source>,
    /// It is a document that the instructions only point to.
    pub is_linked: bool,
    /// Only other agents than the current one read it.
    pub is_for_others: bool,
}

impl From<Rc<Source>> for AgentFile {
    fn from(source: Rc<Source>) -> Self {
        Self { source, is_linked: false, is_for_others: false }
    }
}

/// Reads the claims of many files ahead of their use, on several cores.
pub fn read_claims(files: &[AgentFile], deadline: &Deadline) {
    let mut unread: Vec<&Source> = files.iter().map(|file| &*file.source).collect();
    unread.retain(|source| source.claims.get().is_none());
    // With the largest first, the threads end at about the same time.
    unread.sort_by_key(|source| std::cmp::Reverse(source.doc.text().len()));
    threads::map(&unread, 1, |source| {
        if !deadline.passed() {
            source.claims();
        }
    });
}
