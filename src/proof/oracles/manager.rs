//! The oracle for the package manager that a command installs the project with.

use super::task::probe_for;
use super::{Break, Diagnostic, Oracle, Resolution, Site};
use crate::base::paths;
use crate::base::text::quote;
use crate::markdown::claims::TaskClaim;
use crate::repo::Known;

pub struct ManagerOracle<'a> {
    pub site: Site<'a>,
    pub task: &'a TaskClaim,
}

impl Oracle for ManagerOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        super::task::TaskOracle { site: self.site, task: self.task }.resolve()
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let Site { file, now, parsed, .. } = self.site;
        let probe = probe_for(file, self.task, now, parsed)?;
        let nearest = probe.lookup(now, parsed)?.consulted()?;
        let is_declared = |path: &str| paths::name(path) == "package.json";
        let used = nearest.first().into_iter().flat_map(|manifest| &manifest.tasks.bodies);
        let Some((manager, path)) = used.max_by_key(|(_, path)| is_declared(path)) else {
            return Ok(None);
        };
        let since = change.map_or(String::new(), |it| format!(", having changed {}", it.when));
        let message = format!(
            "{} is the wrong package manager: by {} the project uses {}{since}; write that one's command",
            quote(self.site.written()),
            quote(path),
            quote(manager)
        );
        let diagnostic = Diagnostic::new("dead-command", message).shown_by(path);
        // A lockfile alone may be one person's habit, and rules out no other manager.
        Ok(Some(Diagnostic { is_closed_set: is_declared(path), ..diagnostic }))
    }
}
