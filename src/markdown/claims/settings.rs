//! How the text says that code is formatted: "2-space indentation", "no semicolons".

use super::claim::{Claim, ClaimKind, Setting, SettingClaim};
use super::cues::Role;
use super::passage::{Passage, Run};
use super::stance::Stances;
use super::tokens::Piece;

/// Parts of words, one of which is in every block that states a setting.
const STEMS: [&str; 7] = ["ndent", "uotes", "emicolon", "ength", "idth", "char", "column"];
const WIDTHS: std::ops::RangeInclusive<u64> = 72..=200;

pub(super) fn find(prose: &Stances) -> Vec<Claim> {
    let doc = prose.doc;
    let mut claims = Vec::new();
    for block in &doc.outline.blocks {
        if !STEMS.iter().any(|stem| doc.slice(&block.span).contains(stem)) {
            continue;
        }
        let Some(passage) = prose.passage_at(block.span.start) else { continue };
        let found: Vec<_> = passage.all().filter_map(|at| read(passage, at)).collect();
        if found.is_empty() {
            continue;
        }
        let lead_in = block.lead_in.map(|index| doc.outline.blocks[index].span.start);
        let mut around = vec![passage];
        around.extend(lead_in.and_then(|at| prose.passage_at(at)));
        around.extend(prose.titles_over(block.span.start).take(2));
        if around.iter().any(|it| it.has(&it.all(), Role::NotCode)) {
            continue;
        }
        let words = around.iter().flat_map(|it| &it.tokens).filter_map(|token| token.word());
        let context: Vec<String> = words.map(str::to_owned).collect();
        for (setting, run) in &found {
            // Two answers to one question are for different files.
            if found.iter().any(|(it, _)| it != setting && it.is_comparable(*setting)) {
                continue;
            }
            let span = passage.tokens[run.start].span.start..passage.tokens[run.end - 1].span.end;
            if doc.line_number(span.start) == doc.line_number(span.end) {
                let claim = SettingClaim { setting: *setting, context: context.clone() };
                claims.push(Claim::new(span, ClaimKind::Setting(claim)));
            }
        }
    }
    claims
}

/// The setting whose words start at this token, and those words.
fn read(passage: &Passage, at: usize) -> Option<(Setting, Run)> {
    let is = |role| passage.starts(at, role);
    let near = at.saturating_sub(4)..at + 5;
    let is_indent = passage.has(&near, Role::Indentation);
    let pair = at..passage.tokens.len().min(at + 2);
    if let Ok(number) = passage.tokens[at].word()?.parse::<u64>() {
        if is_indent && number <= 8 && passage.starts(at + 1, Role::Spaces) {
            return Some((Setting::Indent(number), pair));
        }
        let is_width = WIDTHS.contains(&number) && passage.has(&near, Role::LineWidth);
        return is_width.then_some((Setting::Width(number), at..at + 1));
    }
    // "Double quotes for imports" is about some of the code.
    let is_narrowed = passage.starts(at + 2, Role::SomeCode) && !passage.is(at + 1, &Piece::Comma);
    let setting = if is(Role::Tabs) && is_indent {
        return Some((Setting::Tabs, at..at + 1));
    } else if is(Role::SingleQuotes) || is(Role::DoubleQuotes) {
        Setting::SingleQuotes(is(Role::SingleQuotes))
    } else if is(Role::Semicolons) || is(Role::NoSemicolons) {
        Setting::Semicolons(is(Role::Semicolons))
    } else {
        return None;
    };
    (!is_narrowed).then_some((setting, pair))
}
