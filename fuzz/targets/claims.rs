//! Every claim is a whole slice of its document.
#![no_main]

use evolving_claude_md::document::Document;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let doc = Document::parse(text);
    let claims = doc.claims();
    let spans = (claims.paths.iter().map(|claim| &claim.span))
        .chain(claims.tasks.iter().map(|claim| &claim.span))
        .chain(claims.symbols.iter().map(|claim| &claim.span))
        .chain(claims.versions.iter().map(|claim| &claim.span))
        .chain(claims.sequences.iter().map(|claim| &claim.span));
    for span in spans {
        assert!(text.get(span.clone()).is_some());
    }
});
