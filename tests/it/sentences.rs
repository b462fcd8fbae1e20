//! Reads every sentence of `tests/sentences.txt`, in process.

use evolving_claude_md::markdown::Document;
use evolving_claude_md::markdown::claims;
use evolving_claude_md::repo::ecosystems;

/// What is read for one kind of claim and one text: its stance, or `none`.
fn stance_in(sentence: &str, kind: &str, text: &str) -> &'static str {
    let doc = Document::parse(sentence);
    let claims = claims::read(&doc, &ecosystems::PROGRAMS);
    let claim = claims.iter().find(|it| it.kind.name() == kind && doc.slice(&it.span) == text);
    claim.map_or("none", |claim| claim.stance.name())
}

/// The same text as it is saved on Windows, and as another keyboard types it.
fn variants(sentence: &str) -> [String; 3] {
    let saved = format!("\u{feff}{}\r\n", sentence.replace('\n', "\r\n"));
    [sentence.to_owned(), saved, sentence.replace("n't", "n’t").replace("\n- ", "\n* ")]
}

#[test]
fn every_sentence_has_its_claim_and_its_stance() {
    let lines = include_str!("../sentences.txt").lines();
    let cases: Vec<&str> = lines.filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    assert!(cases.len() >= 200);
    let mut wrong = Vec::new();
    for case in cases {
        let (expected, sentence) = case.split_once(" :: ").unwrap();
        let [stance, kind, text] = expected.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("malformed: {case}");
        };
        let read = variants(&sentence.replace('⏎', "\n")).map(|it| stance_in(&it, kind, text));
        if read != [stance; 3] {
            wrong.push(format!("{read:?} for {case}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
