//! The commands of a script whose success or failure is the script's own.

use super::syntax::{self, ShellStep};
use super::{WRAPPERS, is_assignment};
use crate::base::text::span_of;

/// They set up the shell for the commands after them.
const SETUP: &[&str] = &["export", "source", ".", "echo"];

#[derive(Debug, PartialEq)]
pub struct Invocation<'a> {
    /// What each `cd` before it was given.
    pub dirs: Vec<&'a str>,
    /// Without redirections.
    pub words: Vec<&'a str>,
}

impl Invocation<'_> {
    /// Whether it is the command that a document gives, but for wrappers such as `timeout 60`
    /// before it. A `<placeholder>` stands for any word.
    pub fn runs(&self, documented: &[String]) -> bool {
        let Some(extra) = self.words.len().checked_sub(documented.len()) else { return false };
        let (lead, words) = self.words.split_at(extra);
        let is_wrapping = |word: &&str| {
            WRAPPERS.contains(word)
                || is_assignment(word)
                || *word == "timeout"
                || word.starts_with(|c: char| c.is_ascii_digit())
        };
        let fits = |(word, wanted): (&&str, &String)| {
            as_path(word) == as_path(wanted) || is_placeholder(wanted)
        };
        lead.iter().all(is_wrapping) && words.iter().zip(documented).all(fits)
    }
}

/// `./bin/x` is `bin/x`, but `./x` is not the `x` on the search path.
fn as_path(word: &str) -> &str {
    word.strip_prefix("./").filter(|rest| rest.contains('/')).unwrap_or(word)
}

pub fn is_placeholder(word: &str) -> bool {
    word.contains('<') && word.contains('>')
}

/// If the script succeeds, all of these have; if it fails, one of them has. There are none where
/// it ends in a pipeline, a background job, an `||` or a loop.
pub fn deciding(script: &str) -> Vec<Invocation<'_>> {
    let Some(start) = syntax::last_chain(script) else { return Vec::new() };
    let (mut found, mut dirs, mut outer) = (Vec::new(), Vec::new(), Vec::new());
    for step in syntax::parse(script).steps {
        match step {
            ShellStep::Enter => outer.push(dirs.len()),
            ShellStep::Leave => dirs.truncate(outer.pop().unwrap_or(0)),
            ShellStep::Run(words) => match words[..] {
                ["cd" | "pushd", to, ..] => dirs.push(to),
                // After `set -e`, any command can end the script.
                ["set", ..] => return Vec::new(),
                [program, ..] if SETUP.contains(&program) => {}
                _ if span_of(script, words[0]).start >= start => {
                    found.push(Invocation { dirs: dirs.clone(), words });
                }
                _ => {}
            },
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(script: &str) -> Vec<String> {
        let show = |it: Invocation| [it.dirs.join("/"), it.words.join(" ")].join(":");
        deciding(script).into_iter().map(show).collect()
    }

    #[test]
    fn the_last_chain_decides() {
        assert_eq!(shown("make a"), [":make a"]);
        assert_eq!(shown("# Build\nmake a # twice"), [":make a"]);
        assert_eq!(shown("make a\nmake b"), [":make b"]);
        assert_eq!(
            shown("ls | wc; cd api && make a && make b >log 2>&1"),
            ["api:make a", "api:make b"]
        );
        assert_eq!(shown("(cd api && make a) && make b"), ["api:make a", ":make b"]);
    }

    #[test]
    fn a_hidden_status_decides_nothing() {
        for script in [
            "make a | tail",
            "make a 2>&1 | tee log",
            "make a &",
            "make a || true",
            "make a; echo $?",
            "! make a",
            "x=$(make a) && ls",
            "for i in 1; do make a; done",
            "set -e; ls; make a",
        ] {
            assert_eq!(shown(script), [""; 0], "{script}");
        }
    }

    #[test]
    fn wrappers_and_placeholders_do_not_make_another_command() {
        let runs = |script| deciding(script)[0].runs(&["make", "<it>"].map(str::to_owned));
        assert!(runs("CI=1 timeout 60 make a"));
        let script = |script, wanted: &str| deciding(script)[0].runs(&[wanted.to_owned()]);
        assert!(script("bin/test", "./bin/test") && !script("test", "./test"));
        assert!(!runs("make a b") && !runs("make") && !runs("docker run make a"));
    }
}
