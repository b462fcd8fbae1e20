//! Everything that is read from a Markdown file, but its claims.
#![no_main]

use evolving_claude_md::base::finding::apply_edits;
use evolving_claude_md::markdown::{Document, imports, invisible, json, markers, repeats, secrets};
use evolving_claude_md::project::agents::claude::rules;
use evolving_claude_md::repo::Patterns;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let doc = Document::parse(text);
    assert_eq!(doc.text(), text);
    let _ = (doc.suppressions(), doc.sections(3), doc.visible_text(), doc.conflicts());
    let _ = (doc.hand_kept_log(), doc.log().map(|log| log.supersessions()), doc.dated_items());
    let _ = (markers::find(&doc, &["MCP_TABLE"]), repeats::within(&doc), rules::globs(text));
    let _ = (imports::find(&doc), secrets::masked(text), secrets::home_paths(text));
    let _ = (
        invisible::find(text),
        json::syntax_error(text),
        Patterns::new(text.lines(), true).selects("a/b.c"),
    );
    for entry in doc.entries() {
        let _ = (
            entry.key(),
            entry.corrected(),
            entry.is_obsolete(&doc),
            entry.problems(jiff::civil::date(2026, 1, 1), |_| true),
        );
        assert!(apply_edits(text, entry.strike(&doc)).len() >= doc.slice(&entry.span).trim().len());
    }
});
