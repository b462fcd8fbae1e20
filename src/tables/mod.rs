//! The generated tables of MCP servers and skills.

pub mod files;
mod modules;

use std::collections::HashMap;

pub use modules::{Modules, user_file};

use crate::base::finding::Edit;
use crate::base::text::{Span, markdown_code, markdown_text};
use crate::markdown::boilerplate::TABLE_MARKERS;
use crate::markdown::markers::{self, Marked, Unbalanced};
use crate::markdown::{Document, secrets};
use modules::Module;

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Servers,
    Skills,
    Loading,
}

const TABLES: [Table; 3] = [Table::Servers, Table::Skills, Table::Loading];

impl Table {
    fn title(self) -> &'static str {
        ["MCP servers", "Skills", "Skill loading"][self as usize]
    }

    fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Servers => &["Server", "Description"],
            Self::Skills => &["Skill", "Type", "Description"],
            Self::Loading => &["File Extension", "Skill to Load"],
        }
    }

    fn empty_hint(self) -> String {
        format!("> No {} installed.", ["MCP servers", "skills", "context skills"][self as usize])
    }

    /// The column that says which module a row is for.
    fn key_column(self) -> usize {
        usize::from(self == Self::Loading)
    }

    fn key(self, row: &[String]) -> &str {
        row[self.key_column()].trim_matches(['`', '*'])
    }

    /// Whether a line is its hint, or a head that has the title of its key.
    fn is_opened_by(self, line: &str) -> bool {
        let title = self.columns()[self.key_column()];
        let is_title = |cell: &String| cell.trim_matches('*').eq_ignore_ascii_case(title);
        line.trim() == self.empty_hint() || cells(line, usize::MAX).iter().any(is_title)
    }

    /// Whether a table under other titles has its keys written as ours are.
    fn has_generated_keys(self, lines: &[&str]) -> bool {
        let is_code = |line: &&str| {
            cells(line, usize::MAX).get(self.key_column()).is_some_and(|key| key.starts_with('`'))
        };
        lines.iter().skip(2).all(is_code)
    }

    /// Where an existing table has one of the columns. The key is found under any title.
    fn position(self, column: usize, head: &[String]) -> Option<usize> {
        let is_title =
            |cell: &String| cell.trim_matches('*').eq_ignore_ascii_case(self.columns()[column]);
        head.iter().position(is_title).or((column == self.key_column()).then_some(column))
    }
}

/// One block as it should be.
pub struct Update {
    pub marker: &'static str,
    /// From the opening marker to the end of the body.
    pub span: Span,
    pub edit: Edit,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Whether it only adds and removes rows, and takes along no cell that a person may have written.
    pub keeps_other_words: bool,
}

pub fn blocks(doc: &Document) -> Result<Vec<Marked>, Unbalanced> {
    markers::find(doc, &TABLE_MARKERS)
}

/// A heading and a pair of markers for each table that is not `present`, and would have rows.
pub fn scaffold(present: &[Marked], modules: &Modules) -> String {
    let is_wanted = |table: &Table| {
        present.iter().all(|block| TABLES[block.name] != *table)
            && !rows(*table, modules, &HashMap::new()).is_empty()
    };
    let block = |table: Table| {
        let marker = TABLE_MARKERS[table as usize];
        format!("## {}\n\n<!-- {marker} START -->\n<!-- {marker} END -->\n", table.title())
    };
    TABLES.into_iter().filter(is_wanted).map(block).collect::<Vec<_>>().join("\n")
}

pub fn updates(doc: &Document, blocks: &[Marked], modules: &Modules) -> Vec<Update> {
    let old: Vec<Body> =
        blocks.iter().map(|block| Body::read(doc.slice(&block.body), TABLES[block.name])).collect();
    let known: HashMap<(usize, &str), &[String]> = old
        .iter()
        .flat_map(|body| {
            body.rows.iter().map(|row| ((body.table as usize, body.table.key(row)), row.as_slice()))
        })
        .collect();
    let update = |(block, old): (&Marked, &Body)| {
        let (table, rows) = (old.table, rows(old.table, modules, &known));
        let only_in = |these: &[Vec<String>], those: &[Vec<String>]| {
            let those: std::collections::HashSet<&str> =
                those.iter().map(|row| table.key(row)).collect();
            these
                .iter()
                .map(|row| table.key(row))
                .filter(|key| !those.contains(key))
                .map(str::to_owned)
                .collect()
        };
        Update {
            marker: TABLE_MARKERS[block.name],
            span: block.opening.start..block.body.end,
            edit: Edit::replace(block.body.clone(), old.with(&rows).replace('\n', doc.newline())),
            added: only_in(&rows, &old.rows),
            removed: only_in(&old.rows, &rows),
            keeps_other_words: old.survives_in(&rows),
        }
    };
    blocks.iter().zip(&old).map(update).collect()
}

/// A cell that the module's metadata leaves empty keeps what the existing row has.
fn rows(
    table: Table,
    modules: &Modules,
    known: &HashMap<(usize, &str), &[String]>,
) -> Vec<Vec<String>> {
    let code = |text: &str| markdown_code(text).replace('|', "\\|");
    let cell = |table: Table, module: &Module, column: usize, own: &Option<String>| match own {
        Some(text) => markdown_text(&secrets::masked(text)),
        None => known
            .get(&(table as usize, code(&module.name).trim_matches('`')))
            .map(|row| row[column].clone())
            .unwrap_or_default(),
    };
    let kind = |skill: &Module| cell(Table::Skills, skill, 1, &skill.kind);
    match table {
        Table::Servers => modules
            .servers
            .iter()
            .map(|server| vec![code(&server.name), cell(table, server, 1, &server.description)])
            .collect(),
        Table::Skills => modules
            .skills
            .iter()
            .map(|skill| {
                vec![code(&skill.name), kind(skill), cell(table, skill, 2, &skill.description)]
            })
            .collect(),
        Table::Loading => {
            let loaded = modules.skills.iter().filter(|skill| {
                !skill.extensions.is_empty() && kind(skill).eq_ignore_ascii_case("context")
            });
            loaded
                .map(|skill| {
                    vec![
                        skill
                            .extensions
                            .iter()
                            .map(|each| code(each))
                            .collect::<Vec<_>>()
                            .join(", "),
                        code(&skill.path),
                    ]
                })
                .collect()
        }
    }
}

/// What is between two markers: a table or its hint, and any notes around it, which are kept.
struct Body<'a> {
    table: Table,
    above: Vec<&'a str>,
    /// Columns that someone has added. Their cells follow the generated ones.
    added_columns: Vec<String>,
    rows: Vec<Vec<String>>,
    below: Vec<&'a str>,
}

impl<'a> Body<'a> {
    fn read(text: &'a str, table: Table) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let is_generated =
            |line: &&str| line.trim_start().starts_with('|') || line.trim() == table.empty_hint();
        let runs = || {
            let starts = (0..lines.len()).filter(|&at| {
                is_generated(&lines[at]) && (at == 0 || !is_generated(&lines[at - 1]))
            });
            starts.map(|start| {
                (start, start + lines[start..].iter().take_while(|line| is_generated(line)).count())
            })
        };
        // Any other table between the markers is a note.
        let (start, end) = runs()
            .find(|&(start, _)| table.is_opened_by(lines[start]))
            .or_else(|| runs().find(|&(start, end)| table.has_generated_keys(&lines[start..end])))
            .unwrap_or_default();
        let head = lines[start..end].first().filter(|line| line.trim_start().starts_with('|'));
        let head = head.map_or_else(Vec::new, |line| cells(line, usize::MAX));
        let mut order: Vec<Option<usize>> =
            (0..table.columns().len()).map(|column| table.position(column, &head)).collect();
        let added: Vec<usize> = (0..head.len()).filter(|at| !order.contains(&Some(*at))).collect();
        order.extend(added.iter().copied().map(Some));
        let arrange = |line: &&str| {
            let cells = cells(line, head.len());
            order
                .iter()
                .map(|at| at.and_then(|at| cells.get(at)).cloned().unwrap_or_default())
                .collect()
        };
        Self {
            table,
            above: lines[..start].to_vec(),
            added_columns: added.iter().map(|at| head[*at].clone()).collect(),
            rows: lines[start..end].iter().skip(2).map(arrange).collect(),
            below: lines[end..].to_vec(),
        }
    }

    /// Whether the rows that stay keep their cells, and those that go have none in an added column.
    fn survives_in(&self, rows: &[Vec<String>]) -> bool {
        let new: HashMap<&str, &Vec<String>> =
            rows.iter().map(|row| (self.table.key(row), row)).collect();
        self.rows.iter().all(|old| match new.get(self.table.key(old)) {
            Some(new) => old.iter().zip(*new).all(|(old, new)| new.contains(old.as_str())),
            None => old[self.table.columns().len()..].iter().all(String::is_empty),
        })
    }

    fn with(&self, rows: &[Vec<String>]) -> String {
        let (table, own) = (self.table, self.table.columns());
        let columns: Vec<&str> =
            own.iter().copied().chain(self.added_columns.iter().map(String::as_str)).collect();
        let rule: String =
            columns.iter().map(|name| format!("|{}", "-".repeat(name.len() + 2))).collect();
        let added_cells: HashMap<&str, &[String]> =
            self.rows.iter().map(|row| (table.key(row), &row[own.len()..])).collect();
        let blanks = vec![String::new(); self.added_columns.len()];
        let line = |row: &Vec<String>| {
            let added = added_cells.get(table.key(row)).copied().unwrap_or(&blanks);
            format!("| {} |", [row, added].concat().join(" | "))
        };
        let mut generated = vec![format!("| {} |", columns.join(" | ")), rule + "|"];
        generated.extend(rows.iter().map(line));
        if rows.is_empty() {
            generated = vec![self.table.empty_hint()];
        }
        // Text straight below a table would be read as a row.
        let gap = self.below.first().filter(|line| !line.trim().is_empty()).map(|_| "");
        let lines = self
            .above
            .iter()
            .copied()
            .chain(generated.iter().map(String::as_str))
            .chain(gap)
            .chain(self.below.iter().copied());
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}

/// At most `count` cells. The installer did not escape pipes, so the last cell takes any extra ones.
fn cells(line: &str, count: usize) -> Vec<String> {
    let (mut cells, mut previous) = (vec![String::new()], '|');
    let line = line.trim().trim_start_matches('|');
    for c in line.strip_suffix('|').filter(|rest| !rest.ends_with('\\')).unwrap_or(line).chars() {
        let (is_separator, last) = (c == '|' && previous != '\\', cells.len() - 1);
        match (is_separator, cells.len() < count) {
            (true, true) => cells.push(String::new()),
            (true, false) => cells[last] += "\\|",
            (false, _) => cells[last].push(c),
        }
        previous = c;
    }
    cells.iter().map(|cell| cell.trim().to_owned()).collect()
}
