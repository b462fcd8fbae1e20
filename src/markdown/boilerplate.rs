//! The text that this program itself writes into instruction files.

/// Written above a new log.
pub const LOG_GUIDE: &str = "## How this file evolves

Log a lesson only if it will change what a later session does, and the code does not show it:
`- YYYY-MM-DD — **topic-tag** — statement. Why: reason.` Aim for 200 characters. Strike a reversed
entry (`~~…~~`) rather than delete it. `evolve-md note` writes an entry for you.
Where a statement of fact here disagrees with the code, the code is right: mend the line.
";

/// The heading and the first line of the index, which lists the files that text has moved to.
pub const INDEX_TITLE: &str = "More instructions";
pub const INDEX_LEAD: &str = "Before you work on one of these subjects, read its file.";

/// The names of the blocks that hold generated tables.
pub const TABLE_MARKERS: [&str; 3] = ["MCP_TABLE", "SKILLS_TABLE", "SKILL_LOADING_TABLE"];
