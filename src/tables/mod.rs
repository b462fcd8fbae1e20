//! The generated tables of MCP servers and skills.

pub mod files;
mod modules;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub use modules::Modules;

use crate::base::finding::Edit;
use crate::base::text::{Span, markdown_code, markdown_text};
use crate::markdown::boilerplate::TABLE_MARKERS;
use crate::markdown::markers::{self, Marked, Unbalanced};
use crate::markdown::{Document, secrets};
use modules::Module;

/// In the order of `TABLE_MARKERS`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Servers,
    Skills,
    Loading,
}

const TABLES: [Table; 3] = [Table::Servers, Table::Skills, Table::Loading];

/// One row of a table.
type Cells = Vec<String>;
/// The rows that a file has now, by table and key.
type ExistingRows<'a> = HashMap<(Table, &'a str), &'a Cells>;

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

    /// Whether a line is its empty hint, or a header that has its key column.
    fn starts_at(self, line: &str) -> bool {
        line.trim() == self.empty_hint()
            || self.find_title(self.key_column(), &cells(line, usize::MAX)).is_some()
    }

    /// Whether every key is a code span, as generated keys are. This finds a retitled table.
    fn has_generated_keys(self, lines: &[&str]) -> bool {
        let is_code = |line: &&str| {
            cells(line, usize::MAX).get(self.key_column()).is_some_and(|key| key.starts_with('`'))
        };
        lines.iter().skip(2).all(is_code)
    }

    /// Where an existing header has the title of one of our columns.
    fn find_title(self, column: usize, header: &[String]) -> Option<usize> {
        let title = self.columns()[column];
        header.iter().position(|cell| cell.trim_matches('*').eq_ignore_ascii_case(title))
    }
}

/// The edit that brings one block up to date.
pub struct Update {
    pub marker: &'static str,
    /// From the opening marker to the end of the body.
    pub span: Span,
    pub edit: Edit,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Whether it only adds and removes rows, and loses no cell that a person may have written.
    pub is_safe: bool,
}

pub fn blocks(doc: &Document) -> Result<Vec<Marked>, Unbalanced> {
    markers::find(doc, &TABLE_MARKERS)
}

/// A heading and a pair of markers for each table that is not `present`, and would have rows.
fn scaffold(present: &[Marked], modules: &Modules) -> String {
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
    let parse = |block: &Marked| TableBlock::parse(doc.slice(&block.body), TABLES[block.name]);
    let old: Vec<TableBlock> = blocks.iter().map(parse).collect();
    let mut existing = ExistingRows::new();
    for TableBlock { table, rows, .. } in &old {
        existing.extend(rows.iter().map(|row| ((*table, table.key(row)), row)));
    }
    let update = |(block, old): (&Marked, &TableBlock)| {
        let rows = rows(old.table, modules, &existing);
        Update {
            marker: TABLE_MARKERS[block.name],
            span: block.opening.start..block.body.end,
            edit: Edit::replace(block.body.clone(), old.render(&rows).replace('\n', doc.newline())),
            added: keys_only_in(old.table, &rows, &old.rows),
            removed: keys_only_in(old.table, &old.rows, &rows),
            is_safe: old.loses_no_cell(&rows),
        }
    };
    blocks.iter().zip(&old).map(update).collect()
}

fn keys_only_in(table: Table, rows: &[Cells], others: &[Cells]) -> Vec<String> {
    let others: HashSet<&str> = others.iter().map(|row| table.key(row)).collect();
    let keys = rows.iter().map(|row| table.key(row));
    keys.filter(|key| !others.contains(key)).map(str::to_owned).collect()
}

/// A cell that the module's metadata leaves empty keeps what the existing row has.
fn rows(table: Table, modules: &Modules, existing: &ExistingRows) -> Vec<Cells> {
    let code = |text: &str| markdown_code(text).replace('|', "\\|");
    let cell = |table: Table, module: &Module, column: usize, own: &Option<String>| match own {
        Some(text) => markdown_text(&secrets::masked(text)),
        None => existing
            .get(&(table, code(&module.name).trim_matches('`')))
            .map(|row| row[column].clone())
            .unwrap_or_default(),
    };
    let kind = |module: &Module| cell(Table::Skills, module, 1, &module.kind);
    let description = |module: &Module, column| cell(table, module, column, &module.description);
    let row = |module: &Module| match table {
        Table::Servers => Some(vec![code(&module.name), description(module, 1)]),
        Table::Skills => Some(vec![code(&module.name), kind(module), description(module, 2)]),
        Table::Loading => {
            let extensions: Vec<String> = module.extensions.iter().map(|it| code(it)).collect();
            let is_listed = !extensions.is_empty() && kind(module).eq_ignore_ascii_case("context");
            is_listed.then(|| vec![extensions.join(", "), code(&module.path)])
        }
    };
    let listed = if table == Table::Servers { &modules.servers } else { &modules.skills };
    listed.iter().filter_map(row).collect()
}

/// What is between two markers: a table or its hint, and any notes around it, which are kept.
struct TableBlock<'a> {
    table: Table,
    above: Vec<&'a str>,
    /// Columns that someone has added. Their cells follow the generated ones.
    added_columns: Vec<String>,
    rows: Vec<Cells>,
    below: Vec<&'a str>,
}

impl<'a> TableBlock<'a> {
    fn parse(text: &'a str, table: Table) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let Range { start, end } = find_table(&lines, table).unwrap_or_default();
        let header = lines[start..end].first().filter(|line| is_row(line));
        let header = header.map_or_else(Vec::new, |line| cells(line, usize::MAX));

        // Where each of our columns is now. The key column may have any title.
        let mut order: Vec<Option<usize>> =
            (0..table.columns().len()).map(|column| table.find_title(column, &header)).collect();
        order[table.key_column()].get_or_insert(table.key_column());
        let added: Vec<usize> =
            (0..header.len()).filter(|at| !order.contains(&Some(*at))).collect();
        order.extend(added.iter().copied().map(Some));
        let reorder = |line: &&str| {
            let cells = cells(line, header.len());
            let cell = |at: &Option<usize>| at.and_then(|at| cells.get(at)).cloned();
            order.iter().map(|at| cell(at).unwrap_or_default()).collect()
        };
        Self {
            table,
            above: lines[..start].to_vec(),
            added_columns: added.iter().map(|at| header[*at].clone()).collect(),
            rows: lines[start..end].iter().skip(2).map(reorder).collect(),
            below: lines[end..].to_vec(),
        }
    }

    /// Whether the rows that stay keep their cells, and those that go have none in an added column.
    fn loses_no_cell(&self, rows: &[Cells]) -> bool {
        let new: HashMap<&str, &Cells> =
            rows.iter().map(|row| (self.table.key(row), row)).collect();
        self.rows.iter().all(|old| match new.get(self.table.key(old)) {
            Some(new) => old.iter().zip(*new).all(|(old, new)| new.contains(old.as_str())),
            None => old[self.table.columns().len()..].iter().all(String::is_empty),
        })
    }

    /// The block's text with these rows in place of its own.
    fn render(&self, rows: &[Cells]) -> String {
        let table = if rows.is_empty() { self.table.empty_hint() } else { self.render_table(rows) };
        let mut lines = self.above.clone();
        lines.push(&table);
        // Text straight below a table would be read as a row.
        if self.below.first().is_some_and(|line| !line.trim().is_empty()) {
            lines.push("");
        }
        lines.extend(&self.below);
        lines.join("\n") + "\n"
    }

    fn render_table(&self, rows: &[Cells]) -> String {
        let (table, own) = (self.table, self.table.columns());
        let columns: Vec<&str> =
            own.iter().copied().chain(self.added_columns.iter().map(String::as_str)).collect();
        let rule: String =
            columns.iter().map(|name| format!("|{}", "-".repeat(name.len() + 2))).collect();
        let added_cells: HashMap<&str, &[String]> =
            self.rows.iter().map(|row| (table.key(row), &row[own.len()..])).collect();
        let blanks = vec![String::new(); self.added_columns.len()];
        let mut text = format!("| {} |\n{rule}|", columns.join(" | "));
        for row in rows {
            let added = added_cells.get(table.key(row)).copied().unwrap_or(&blanks);
            text += &format!("\n| {} |", [row, added].concat().join(" | "));
        }
        text
    }
}

fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// The lines of the generated table or its hint. Any other table between the markers is a note.
fn find_table(lines: &[&str], table: Table) -> Option<Range<usize>> {
    let is_table = |line: &str| is_row(line) || line.trim() == table.empty_hint();
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in lines.chunk_by(|a, b| is_table(a) == is_table(b)) {
        if is_table(run[0]) {
            runs.push(start..start + run.len());
        }
        start += run.len();
    }
    let titled = runs.iter().find(|run| table.starts_at(lines[run.start]));
    titled
        .or_else(|| runs.iter().find(|&run| table.has_generated_keys(&lines[run.clone()])))
        .cloned()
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
