//! What files will hold after Codex's `apply_patch` has run.

use std::path::Path;

use crate::project::agents::claude::replay::straighten_quotes;

/// What a patch does to one file.
#[derive(Debug, Default)]
pub struct FilePatch<'a> {
    /// The directory that the command changes to before it applies the patch, or empty.
    dir: &'a str,
    path: &'a str,
    moved_to: Option<&'a str>,
    is_new: bool,
    is_deleted: bool,
    hunks: Vec<Hunk<'a>>,
}

#[derive(Debug, Default)]
struct Hunk<'a> {
    /// The text after `@@`: a line somewhere above the change.
    anchor: &'a str,
    /// Each with its mark: a space, `-` or `+`.
    lines: Vec<(char, &'a str)>,
    is_at_end: bool,
}

impl<'a> FilePatch<'a> {
    /// The file that is read, from the directory in which the call starts.
    pub(super) fn source(&self) -> String {
        self.locate(self.path)
    }

    /// The file that is written.
    pub(super) fn destination(&self) -> String {
        self.locate(self.moved_to.unwrap_or(self.path))
    }

    fn locate(&self, path: &str) -> String {
        Path::new(self.dir).join(path).to_string_lossy().into_owned()
    }

    /// The lines that it adds, for `+`, or removes, for `-`.
    pub(super) fn lines_marked(&self, mark: char) -> String {
        let lines = self.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|(own, _)| *own == mark);
        lines.map(|(_, line)| format!("{line}\n")).collect()
    }

    fn add_line(&mut self, line: &'a str) {
        let anchor = line.strip_prefix("@@").map(str::trim);
        if anchor.is_some() || self.hunks.is_empty() {
            self.hunks.push(Hunk { anchor: anchor.unwrap_or_default(), ..Hunk::default() });
        }
        if let (None, Some(hunk)) = (anchor, self.hunks.last_mut()) {
            let mut chars = line.chars();
            hunk.lines.push((chars.next().unwrap_or(' '), chars.as_str()));
        }
    }

    /// The new text with LF line endings, or `None` where Codex would refuse the patch.
    pub fn apply(&self, before: &str) -> Option<String> {
        let old: Vec<&str> = if self.is_new { Vec::new() } else { before.lines().collect() };
        let (mut new, mut appended, mut done) = (Vec::new(), Vec::new(), 0);
        for hunk in &self.hunks {
            let side = |other: char| {
                hunk.lines.iter().filter(move |(mark, _)| *mark != other).map(|(_, text)| *text)
            };
            let (mut removed, mut added): (Vec<&str>, Vec<&str>) =
                (side('+').collect(), side('-').collect());
            let from = match hunk.anchor {
                "" => done,
                anchor => seek(&old, &[anchor], done)? + 1,
            };
            if removed.is_empty() {
                appended.extend(added);
                continue;
            }
            let find = |lines: &[&str]| {
                let end = old.len().saturating_sub(lines.len());
                seek(&old, lines, if hunk.is_at_end { end.max(from) } else { from })
            };
            // A last empty line may stand for the file's final newline.
            let at = find(&removed).or_else(|| {
                removed.pop_if(|line| line.is_empty())?;
                added.pop_if(|line| line.is_empty());
                find(&removed)
            })?;
            new.extend(&old[done..at]);
            new.extend(added);
            done = at + removed.len();
        }
        let lines = new.iter().chain(&old[done..]).chain(&appended);
        Some(lines.flat_map(|line| [line, "\n"]).collect())
    }
}

/// Reads the patch in a tool's input, or in a shell command that does nothing but apply one.
/// Deletions are left out.
pub fn parse(input: &str) -> Vec<FilePatch<'_>> {
    let mut files = parse_all(input);
    files.retain(|file| !file.is_deleted);
    files
}

/// Every path that the patch changes, from the directory in which the call starts.
pub fn files(input: &str) -> Vec<String> {
    parse_all(input).iter().flat_map(|file| [file.source(), file.destination()]).collect()
}

fn parse_all(input: &str) -> Vec<FilePatch<'_>> {
    let Some((lead, body)) = input.split_once("*** Begin Patch") else { return Vec::new() };
    let Some(dir) = applied_in(lead.trim()) else { return Vec::new() };
    let mut files: Vec<FilePatch> = Vec::new();
    for line in body.lines().take_while(|line| line.trim_end() != "*** End Patch") {
        let directive =
            line.strip_prefix("*** ").map(|rest| rest.split_once(':').unwrap_or((rest, "")));
        match (directive, files.last_mut()) {
            (Some((verb @ ("Add File" | "Update File" | "Delete File"), path)), _) => {
                files.push(FilePatch {
                    dir,
                    path: path.trim(),
                    is_new: verb == "Add File",
                    is_deleted: verb == "Delete File",
                    ..FilePatch::default()
                });
            }
            (Some(("Move to", path)), Some(file)) => file.moved_to = Some(path.trim()),
            // `*** End of File`.
            (Some(_), Some(file)) => {
                if let Some(hunk) = file.hunks.last_mut() {
                    hunk.is_at_end = true;
                }
            }
            (None, Some(file)) => file.add_line(line),
            (_, None) => {}
        }
    }
    files
}

/// The directory in which the command before a patch applies it. `None` for any other command.
fn applied_in(lead: &str) -> Option<&str> {
    let applies = |command: &str| {
        ["apply_patch", "applypatch"].iter().any(|name| command.trim_start().starts_with(name))
    };
    if lead.is_empty() || applies(lead) {
        return Some("");
    }
    let (dir, command) = lead.strip_prefix("cd ")?.rsplit_once("&&")?;
    if !applies(command) {
        return None;
    }
    // Codex takes the word as it is written, so a backslash stays one.
    let dir = dir.trim();
    for quote in ['"', '\''] {
        if let Some(quoted) = dir.strip_prefix(quote) {
            return quoted.strip_suffix(quote).filter(|inner| !inner.contains(quote));
        }
    }
    (!dir.contains(char::is_whitespace)).then_some(dir)
}

/// Like Codex, tries an exact match, then ignores outer whitespace, then typographic punctuation.
fn seek(lines: &[&str], wanted: &[&str], from: usize) -> Option<usize> {
    fn plain(line: &str) -> String {
        straighten_quotes(line.trim())
            .replace(|c| matches!(c, '‐'..='―' | '−'), "-")
            .replace('\u{a0}', " ")
    }
    let tests: [fn(&str, &str) -> bool; 4] = [
        |a, b| a == b,
        |a, b| a.trim_end() == b.trim_end(),
        |a, b| a.trim() == b.trim(),
        |a, b| plain(a) == plain(b),
    ];
    let starts = from..=lines.len().checked_sub(wanted.len())?;
    tests.iter().find_map(|same| {
        starts.clone().find(|&at| lines[at..].iter().zip(wanted).all(|(a, b)| same(a, b)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patched(before: &str, hunks: &str) -> Option<String> {
        parse(&format!("*** Begin Patch\n*** Update File: a.md\n{hunks}\n*** End Patch"))[0]
            .apply(before)
    }

    #[test]
    fn follows_codexs_rules() {
        assert_eq!(patched("a\nb\n", "@@\n a\n+x").unwrap(), "a\nx\nb\n");
        assert_eq!(patched("a\r\nb", "+x").unwrap(), "a\nb\nx\n");
        assert_eq!(patched("x\n# b\nx\n", "@@ # b\n-x\n+y").unwrap(), "x\n# b\ny\n");
        assert_eq!(patched("x\nx\n", "@@\n-x\n+y\n*** End of File").unwrap(), "x\ny\n");
        assert_eq!(patched("a — “b” \n", "@@\n-a - \"b\"\n+c").unwrap(), "c\n");
        assert_eq!(patched("a\n", "@@\n-a\n+b\n").unwrap(), "b\n");
        assert_eq!(patched("a\n", "@@\n-z\n+b"), None);
    }

    #[test]
    fn finds_the_directory_that_a_command_applies_it_in() {
        for (lead, dir) in [
            ("applypatch <<END", Some("")),
            ("cd api && apply_patch <<'END'", Some("api")),
            ("cd 'my api'&&applypatch <<'END'", Some("my api")),
            (r#"cd "C:\my api" && apply_patch <<'END'"#, Some(r"C:\my api")),
            ("cd api && cat <<'END'", None),
            ("cd api || apply_patch <<'END'", None),
            ("cd 'a' && cd 'b' && apply_patch <<'END'", None),
            ("cd a && cd b && apply_patch <<'END'", None),
        ] {
            assert_eq!(applied_in(lead), dir, "{lead}");
        }
    }

    #[test]
    fn reads_every_file_but_the_deleted() {
        let patch = "*** Begin Patch\n*** Add File: a\n+1\n*** Delete File: b\n*** Update File: c\n*** Move to: d\n*** End Patch";
        let files = parse(patch);
        assert_eq!(
            Vec::from_iter(files.iter().map(|file| (file.path, file.moved_to))),
            [("a", None), ("c", Some("d"))]
        );
        assert_eq!(files[0].apply("old").unwrap(), "1\n");
        assert_eq!(parse(&format!("apply_patch <<'END'\n{patch}\nEND")).len(), 2);
        assert!(parse(&format!("cat <<'END'\n{patch}\nEND")).is_empty());
    }
}
