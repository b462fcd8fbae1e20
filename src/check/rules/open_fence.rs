use super::{Check, Facts, Findings, Subject};
use crate::base::finding::Severity;
use crate::base::text::list;
use crate::markdown::{Document, Fence, imports};
use crate::project::Source;

pub const CHECK: Check = Check {
    id: "open-fence",
    severity: Severity::Error,
    subject: Subject::Project,
    about: "A code fence that is left open, so that the imports after it load nothing",
    run,
};

fn run(facts: &Facts, out: &mut Findings) {
    for file in facts.project.files().iter().filter(|file| !file.is_hidden()) {
        let (source, doc) = (&*file.source, &file.source.doc);
        for fence in &doc.outline.fences {
            let Some(swallowed) = swallowed(doc, fence) else { continue };
            let lost = lost_imports(facts, source, swallowed);
            if lost.is_empty() {
                continue;
            }
            let message = format!(
                "this fence is left open, so Claude Code reads {} as code and imports nothing; close it, or give a fence that holds another more backticks",
                list(&lost, 3)
            );
            out.add(source, doc.span_of(doc.line(fence.span.start)), message).about(lost.join(" "));
        }
    }
}

/// The text that is inside a fence only because its closing line was forgotten.
fn swallowed<'a>(doc: &'a Document, fence: &Fence) -> Option<&'a str> {
    let (whole, body) = (doc.slice(&fence.span).trim_start(), doc.slice(&fence.body));
    let mark = whole.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let marker = &whole[..whole.len() - whole.trim_start_matches(mark).len()];
    if marker.len() < 3 || !body.contains('@') {
        return None;
    }
    let is_closed = doc.slice(&(fence.body.end..fence.span.end)).contains(marker);
    let shows_markdown = matches!(fence.language.as_str(), "md" | "markdown" | "mdx");
    if !is_closed {
        // A Markdown example at the end of the file, with no blank line in it, is meant as code.
        let is_example = shows_markdown && !body.trim_end().lines().any(|it| it.trim().is_empty());
        return (!is_example).then_some(body);
    }
    // The next block's closing line may have closed it.
    // In Markdown or plain text, an opening line may be an example.
    if shows_markdown || matches!(fence.language.as_str(), "" | "text" | "txt") {
        return None;
    }
    let opens = |line: &&str| {
        line.strip_prefix(marker).is_some_and(|info| info.starts_with(char::is_alphabetic))
    };
    let next = body.lines().find(opens)?;
    Some(doc.slice(&(fence.body.start..doc.span_of(next).start)))
}

/// The imports in `text` of files that exist and do not load in another way.
fn lost_imports(facts: &Facts, source: &Source, text: &str) -> Vec<String> {
    let project = facts.project;
    let is_lost = |written: &str| {
        let target = project.loader.resolve_import(source, written);
        target.and_then(|path| facts.repo.real_path(&path)).is_some_and(|real| {
            project.loadable().iter().all(|file| file.is_hidden() || file.source.path != real)
        })
    };
    let found = imports::find(&Document::parse(text)).into_iter();
    found
        .filter(|import| !import.is_accidental && is_lost(&import.path))
        .map(|import| format!("@{}", import.path))
        .collect()
}
