//! A file, an old text and a new text, apart by NULs, as an Edit and as a patch.
#![no_main]

use evolving_claude_md::log::lint::{self, LogEdit};
use evolving_claude_md::markdown::Document;
use evolving_claude_md::project::agents::claude::replay::Replacement;
use evolving_claude_md::project::agents::codex::patch;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut parts = input.splitn(3, '\0');
    let [before, old, new] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let edit = Replacement {
        old_string: old.into(),
        new_string: new.into(),
        replace_all: new.len() % 2 == 0,
    };
    let hunks = format!("*** Begin Patch\n*** Update File: a\n{old}");
    let patched = patch::parse(&hunks).into_iter().filter_map(|file| file.apply(before));
    for after in edit.apply(before).into_iter().chain(patched) {
        let _ = (lint::added_secret(before, &after), lint::added_home_path(before, &after));
        let (before, after) = (Document::parse(before), Document::parse(after));
        for touched in LogEdit::between(&before, &after).touched {
            let _ = (touched.objection(jiff::civil::date(2026, 1, 1)), touched.advice());
        }
    }
});
