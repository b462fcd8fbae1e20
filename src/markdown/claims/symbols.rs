//! Code spans that name something in the code.

use super::claim::{Claim, ClaimKind, SymbolClaim};
use crate::base::paths;
use crate::base::text::{is_word_char, span_of};
use crate::markdown::Document;

const LONG_EXTENSIONS: &[&str] =
    &["json", "toml", "yaml", "lock", "html", "java", "dart", "swift", "svelte", "csproj"];

impl SymbolClaim {
    pub(super) fn bare(name: &str) -> Self {
        Self { name: name.to_owned(), is_distinctive: true, ..Self::default() }
    }

    /// With its qualifier.
    pub fn written(&self) -> String {
        format!("{}{}{}", self.owner.as_deref().unwrap_or_default(), self.joint, self.name)
    }

    pub fn has_type_for_owner(&self) -> bool {
        let is_type =
            |it: &str| it.starts_with(char::is_uppercase) && it.contains(char::is_lowercase);
        self.owner.as_deref().is_some_and(is_type)
    }
}

/// `code` is a slice of the document: `Name`, `a::b_c()`, `Type.method(x)` or `--a-flag`.
pub(super) fn read(doc: &Document, code: &str) -> Vec<Claim> {
    let claim = |name: &str, symbol| Claim::new(doc.span_of(name), ClaimKind::Symbol(symbol));
    if let Some(name) = variable(code) {
        return vec![claim(name, SymbolClaim::bare(name))];
    }
    if code.starts_with("--") {
        let flag = code.split([' ', '=']).next().unwrap_or_default();
        let is_flag = flag.len() > 4 && flag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        return is_flag.then(|| claim(flag, SymbolClaim::bare(flag))).into_iter().collect();
    }
    let code = code.trim_start_matches("await ").trim_start_matches("new ");
    // A module's path may be written as the directory that it is.
    let code = code.strip_suffix('/').filter(|path| path.contains("::")).unwrap_or(code);
    let (path, is_call) = code.split_once('(').map_or((code, false), |(path, _)| (path, true));
    let ending = paths::extension(path);
    let may_be_member = path.starts_with(char::is_uppercase)
        && ending.len() > 3
        && !LONG_EXTENSIONS.contains(&ending);
    let is_file = !is_call && path.contains('.') && ending.chars().all(|c| c.is_ascii_lowercase());
    let is_plain = path.replace("->", ".").chars().all(|c| is_word_char(c) || ":.#$".contains(c));
    if is_file && !may_be_member || !is_plain {
        return Vec::new();
    }
    let named = identifiers(path).filter_map(|name| {
        let span = span_of(code, name);
        let mut symbol = in_context(&code[..span.start], name, &code[span.end..]);
        // A call of one word is telling only where nothing else says whose it is.
        symbol.is_distinctive |= symbol.is_call && name.len() > 3 && !symbol.has_type_for_owner();
        let is_member = symbol.owner.is_some() && span.end == path.len() && !name.ends_with('_');
        (symbol.is_distinctive && !is_file || is_member).then(|| claim(name, symbol))
    });
    named.collect()
}

/// The variable in `A_B=1` or `$A_B`.
pub(super) fn variable(code: &str) -> Option<&str> {
    let name = match code.strip_prefix('$') {
        Some(rest) => rest.trim_matches(['{', '}']),
        None => code.split_once('=')?.0,
    };
    let is_upper = name.chars().all(|c| is_word_char(c) && !c.is_ascii_lowercase());
    (is_upper && has_two_words(name)).then_some(name)
}

pub(super) fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|c| !is_word_char(c));
    words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

/// A name, as the code before and after it qualifies it.
pub(super) fn in_context(head: &str, name: &str, tail: &str) -> SymbolClaim {
    let is_distinctive = name.len() > 3 && has_two_words(name);
    let bare =
        SymbolClaim { is_distinctive, is_call: tail.starts_with('('), ..SymbolClaim::bare(name) };
    let Some(joint) = ["::", ".", "#"].into_iter().find(|joint| head.ends_with(joint)) else {
        return bare;
    };
    let path = &head[..head.len() - joint.len()];
    let above = path.trim_end_matches(is_word_char);
    let owner = &path[above.len()..];
    // In `a.b.c`, `b` is a field, or a module of someone else's.
    let is_deep = above.ends_with(['.', ':', '>', '$', '@']) && !above.ends_with("crate::");
    if owner.len() < 2 || is_deep && !owner.starts_with(char::is_uppercase) {
        return bare;
    }
    SymbolClaim { owner: Some(owner.to_owned()), joint, ..bare }
}

/// A single word could be anything.
pub(super) fn has_two_words(name: &str) -> bool {
    let has_hump = name
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    (has_hump || name.trim_matches('_').contains('_')) && !name.ends_with('_')
}
