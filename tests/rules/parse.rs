//! Reads a case file into cases, with shared steps, tables and placeholders expanded.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

pub struct Case {
    pub name: String,
    pub steps: Vec<Step>,
}

/// A line, and the indented lines below it.
#[derive(Clone)]
pub struct Step {
    pub line: Line,
    pub body: Vec<Line>,
}

#[derive(Clone)]
pub struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    pub fn words(&self) -> Result<Vec<String>> {
        shlex::split(&self.text).context("a quote is not closed")
    }
}

impl Step {
    /// The step with each line's text changed.
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        let map = |line: &Line| Line { number: line.number, text: change(&line.text) };
        Self { line: map(&self.line), body: self.body.iter().map(map).collect() }
    }
}

pub fn cases(text: &str) -> Result<Vec<Case>> {
    let (mut shared, mut cases) = (HashMap::<String, Vec<Step>>::new(), Vec::new());
    for (header, written) in sections(text)? {
        let mut steps = Vec::new();
        for step in written {
            let unknown = || format!("line {}: no such steps above", step.line.number);
            match step.line.text.strip_prefix("do ") {
                Some(name) => steps.extend_from_slice(shared.get(name).with_context(unknown)?),
                None => steps.push(step),
            }
        }
        match header.split_at(3) {
            ("-- ", name) => _ = shared.insert(name.to_owned(), steps),
            (_, name) => cases.extend(one_for_each_row(name, steps)?),
        }
    }
    Ok(cases)
}

fn sections(text: &str) -> Result<Vec<(&str, Vec<Step>)>> {
    let mut sections: Vec<(&str, Vec<Step>)> = Vec::new();
    for (number, text) in (1..).zip(text.lines()) {
        let line = Line { number, text: text.trim().to_owned() };
        if line.text.is_empty() || text.starts_with('#') {
            continue;
        }
        if text.starts_with("== ") || text.starts_with("-- ") {
            sections.push((text, Vec::new()));
            continue;
        }
        let stray = || format!("line {number} belongs to no case or step");
        let (_, steps) = sections.last_mut().with_context(stray)?;
        if text.starts_with(' ') {
            steps.last_mut().with_context(stray)?.body.push(line);
        } else {
            steps.push(Step { line, body: Vec::new() });
        }
    }
    Ok(sections)
}

fn one_for_each_row(name: &str, mut steps: Vec<Step>) -> Result<Vec<Case>> {
    let case = |name, steps: &[Step], cells: &[(&str, &str)]| Case {
        name,
        steps: steps.iter().map(|step| step.map(|text| expand(text, cells))).collect(),
    };
    let Some(at) = steps.iter().position(|step| step.line.text.starts_with("each ")) else {
        return Ok(vec![case(name.to_owned(), &steps, &[])]);
    };
    let table = steps.remove(at);
    ensure!(!table.body.is_empty(), "line {}: the table has no rows", table.line.number);
    let columns = cells(&table.line.text["each ".len()..]);
    let rows = (1..).zip(&table.body).map(|(index, row)| {
        let cells = cells(&row.text);
        ensure!(cells.len() == columns.len(), "line {}: wrong number of cells", row.number);
        let name = format!("{name} (row {index}: {:.60})", cells[0]);
        Ok(case(name, &steps, &Vec::from_iter(columns.iter().copied().zip(cells))))
    });
    rows.collect()
}

fn cells(row: &str) -> Vec<&str> {
    row.split(" :: ").map(str::trim).collect()
}

fn expand(text: &str, cells: &[(&str, &str)]) -> String {
    // Built here, so that no scanner takes this repository to hold a credential.
    let token = format!("ghp_{}", "aB3dE5gH7jK9".repeat(3));
    let built_in = [
        ("log", "# Project⏎⏎{log-heading}⏎⏎"),
        ("log-heading", "### Decisions & Learnings (Recent — last 14 days)"),
        ("token", &token),
        ("bom", "\u{feff}"),
        ("cr", "\r"),
        ("tab", "\t"),
        ("empty", ""),
    ];
    let mut text = text.to_owned();
    for (name, value) in cells.iter().chain(&built_in) {
        text = text.replace(&format!("{{{name}}}"), value);
    }
    while let Some((before, rest)) = text.split_once("{u+")
        && let Some((hex, after)) = rest.split_once('}')
        && let Some(character) = u32::from_str_radix(hex, 16).ok().and_then(char::from_u32)
    {
        text = format!("{before}{character}{after}");
    }
    text.replace('⏎', "\n")
}
