//! Every claim is a whole slice of its document.
#![no_main]

use evolving_claude_md::markdown::Document;
use evolving_claude_md::markdown::claims;
use evolving_claude_md::repo::ecosystems;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let doc = Document::parse(text);
    for claim in claims::read(&doc, &ecosystems::PROGRAMS) {
        assert!(text.get(claim.span).is_some() && text.get(claim.words).is_some());
    }
    assert!(claims::statements::find(&doc).into_iter().all(|it| text.get(it.span).is_some()));
    assert!(claims::shell::status::deciding(text).iter().all(|it| !it.words.is_empty()));
});
