//! Documents that tell how things were, or were to be: reports, plans and changelogs.

use jiff::civil::Date;

use crate::base::paths;
use crate::markdown::{Document, frontmatter};
use crate::project::Role;
use crate::project::agents::claude::skills::SKILL_FILE;
use crate::project::agents::{PEERS, is_instruction_name};

/// A document with one of these words in its path tells how things were, or were to be.
const RECORDS: &[&str] = &[
    "adr",
    "adrs",
    "archive",
    "archived",
    "archives",
    "backlog",
    "changelog",
    "changes",
    "decisions",
    "history",
    "migration",
    "plan",
    "plans",
    "postmortem",
    "proposal",
    "proposals",
    "rfc",
    "rfcs",
    "roadmap",
    "specs",
    "template",
    "templates",
    "todo",
];

/// Lines with text, below any frontmatter, in which a document gives its date.
const HEAD_LINES: usize = 6;
/// A longer line with a date is a sentence about something else.
const DATELINE_WORDS: usize = 14;
/// How a date is spelled, once its punctuation is spaces.
const DATE_FORMATS: [&str; 5] = ["%Y %m %d", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y"];

/// Such a file is not followed from the instructions, and no fix leads to it.
pub fn is_named_as_record(path: &str) -> bool {
    let mut spaced = String::new();
    for c in path.chars() {
        // `DevelopmentHistory` is two words.
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let spaced = spaced.to_lowercase();
    let mut words = spaced.split(|c: char| !c.is_alphanumeric());
    let is_year = |word: &str| {
        word.starts_with("20") && matches!(word.len(), 4 | 8) && word.parse::<u32>().is_ok()
    };
    words.any(|word| RECORDS.contains(&word) || is_year(word))
}

/// Whether a document's name or head gives the day on which it was written.
pub fn is_dated(name: &str, role: &Role, doc: &Document) -> bool {
    let file_name = paths::name(name);
    // What an agent loads by its name or its place is read as true today, whatever its date.
    let is_loaded = is_instruction_name(name)
        || role.moved_from.is_some()
        || PEERS.iter().any(|peer| peer.files.iter().any(|file| paths::ends_with(name, file)))
        || role.is_portable && (role.skill.is_none() || file_name == SKILL_FILE);
    if is_loaded || !paths::is_markdown(name) || doc.log().is_some() {
        return false;
    }
    let (front, body) = frontmatter::split(doc.text()).unwrap_or(("", doc.text()));
    let lines = body.lines().map(str::trim).filter(|line| !line.is_empty()).take(HEAD_LINES);
    let head = lines.enumerate().take_while(|(index, line)| *index == 0 || !line.starts_with("##"));
    let head = [file_name].into_iter().chain(front.lines()).chain(head.map(|(_, line)| line));
    let datelines: Vec<&str> = head.filter(|line| is_dateline(line)).collect();
    // The date of the last change is a sign that someone keeps the document true.
    let is_kept = |line: &&str| {
        let line = line.to_lowercase();
        line.contains("last") || line.contains("updat")
    };
    !datelines.is_empty() && !datelines.iter().any(is_kept)
}

fn is_dateline(line: &str) -> bool {
    // A date in code or in a link is part of a name.
    let prose = line.split("](").take(1).flat_map(|text| text.split('`').step_by(2));
    let words = prose.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(DATELINE_WORDS + 1).collect();
    let dates_an_item =
        line.starts_with(['-', '*', '+']) && words.len() > 3 && is_date(&words[..3]);
    !dates_an_item && words.len() <= DATELINE_WORDS && words.windows(3).any(is_date)
}

fn is_date(words: &[&str]) -> bool {
    let is_year = |word: &&str| word.len() == 4 && word.starts_with("20");
    // A timestamp has its time stuck to the day.
    let day = words[2].split('T').next().unwrap_or_default();
    let text = format!("{} {} {day}", words[0], words[1]);
    words.iter().any(is_year)
        && DATE_FORMATS.iter().any(|format| Date::strptime(format, &text).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dated(name: &str, text: &str) -> bool {
        is_dated(name, &Role::of(name, |_| false), &Document::parse(text))
    }

    #[test]
    fn a_name_is_read_word_by_word() {
        for path in ["docs/adr/1.md", "CHANGELOG.md", "DevelopmentHistory.md", "notes-2025.md"] {
            assert!(is_named_as_record(path), "{path}");
        }
        assert!(!is_named_as_record("docs/Planets.md"));
    }

    #[test]
    fn a_date_at_the_head_makes_a_record() {
        for text in [
            "# Health check\n\n> Generated 2025-03-02 at commit `1a2b3c4`",
            "# Audit (2025/03/02)\n\nText.",
            "# Audit\r\n\r\n- **Date:** March 2, 2025\r\n",
            "# Audit\n\n2 Mar 2025",
            "# 監査\n\n作成日: 2025年3月2日",
            "---\ndate: 2025-03-02T10:00:00Z\n---\n# Audit",
        ] {
            assert!(dated("docs/audit.md", text), "{text}");
        }
        assert!(dated("docs/2025-03-02-audit.md", "# Audit"));
    }

    #[test]
    fn a_guide_or_a_file_that_loads_is_none() {
        for text in [
            "# Guide\n\nLast updated: 2025-03-02",
            "# Guide\n\nCreated: 2024-01-01\nUpdated: 2025-03-02",
            "# Guide\n\n## History\n\n2025-03-02",
            "# Guide\n\nSend the header `Api-Version: 2025-03-02`.",
            "# Guide\n\n- 2025-03-02: we moved to Postgres.",
            "# Guide\n\nVersion 1.2.3",
        ] {
            assert!(!dated("docs/guide.md", text), "{text}");
        }
        for name in ["AGENTS.md", "web/CLAUDE.md", ".claude/rules/a.md", ".claude/commands/a.md"] {
            assert!(!dated(name, "# App\n\nGenerated: 2025-03-02"), "{name}");
        }
    }
}
