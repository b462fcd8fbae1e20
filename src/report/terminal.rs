//! Findings in the style of rustc. Colour is always written; the output stream strips it.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::screen::keep_styles;
use crate::finding::{Action, Finding, Report, Severity};
use crate::text::{clip, count, printable};

pub fn render(report: &Report, files_checked: usize) -> String {
    let renderer = Renderer::styled().term_width(110);
    let mut out: String =
        report.findings.iter().map(|finding| draw(&renderer, finding) + "\n\n").collect();
    for skipped in &report.skipped {
        let title = Level::NOTE
            .with_name("skipped")
            .primary_title(printable(&skipped.reason))
            .id(&skipped.check);
        out += &(keep_styles(&renderer.render(&[Group::with_title(title)])) + "\n");
    }
    let fixable = report.findings.iter().filter(|finding| finding.fix.is_some()).count();
    out += &match (super::tally(report.severities()), files_checked) {
        (None, 0) => "No instruction files here; `evolve-md init` starts one".to_owned(),
        (tally, _) => format!(
            "Checked {}: {}",
            count(files_checked, "file"),
            tally.as_deref().unwrap_or("no findings")
        ),
    };
    if fixable > 0 {
        out += &format!("; `evolve-md check --fix` mends {fixable}");
    }
    out + ".\n"
}

fn draw(renderer: &Renderer, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Advice => Level::INFO.with_name(if finding.is_hint { "hint" } else { "advice" }),
    };
    let title = level.primary_title(printable(&finding.message)).id(&finding.check);
    let (mut group, file) = (Group::with_title(title), printable(&finding.file));
    if let Some(excerpt) = &finding.excerpt {
        let (line, marked) = (&excerpt.line, &excerpt.marked);
        let [before, middle, after] =
            [&line[..marked.start], &line[marked.clone()], &line[marked.end..]].map(printable);
        // The renderer counts the column itself, so what the excerpt left out is padded back.
        let before =
            " ".repeat((finding.column - 1).saturating_sub(before.chars().count())) + &before;
        let middle = if middle.len() > 100 { clip(&middle, 80) } else { middle };
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + middle.len());
        group = group.element(
            Snippet::source(before + &middle + &after)
                .path(file)
                .line_start(finding.line)
                .annotation(mark),
        );
    } else if (finding.line, finding.column) != (1, 1) {
        group = group.element(Origin::path(file).line(finding.line).char_column(finding.column));
    } else {
        group = group.element(Origin::path(file));
    }
    for (name, fix) in [("fix", &finding.fix), ("suggestion", &finding.suggestion)] {
        let Some(fix) = fix else { continue };
        let text = match (&fix.action, clip(&fix.replacement, 100)) {
            (Action::RenameFile, name) => format!("rename the file to {name}"),
            (_, text) if text.is_empty() => "delete it".to_owned(),
            (_, text) => text,
        };
        group = group.element(Level::HELP.with_name(name).message(printable(&text)));
    }
    keep_styles(&renderer.render(&[group]))
}
