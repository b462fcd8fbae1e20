//! Renders planned changes as a unified diff.

use similar::TextDiff;

use crate::base::store::Changes;
use crate::markdown::secrets;
use crate::repo::Repo;

pub fn render(repo: &Repo, changes: &Changes) -> String {
    let mut out = String::new();
    for change in changes.effective() {
        let name = repo.display(&change.path);
        let side = |text: &Option<String>, prefix| match text {
            Some(text) => (format!("{prefix}/{name}"), secrets::masked(text)),
            None => ("/dev/null".to_owned(), String::new()),
        };
        let ((old_name, old), (new_name, new)) =
            (side(&change.before, "a"), side(&change.after, "b"));
        // Show no context in a settings file, where the neighbouring lines may hold credentials.
        let is_delicate = name.ends_with(".json") && secrets::may_hold_one(&old);
        out += &TextDiff::from_lines(&old, &new)
            .unified_diff()
            .context_radius(if is_delicate { 0 } else { 3 })
            .header(&old_name, &new_name)
            .to_string();
    }
    out
}
