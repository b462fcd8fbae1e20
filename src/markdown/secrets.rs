//! Finds credentials with a known format, and paths into someone's home directory.
//!
//! The lint runs this on every edit, so it scans by hand: compiling a regex would cost
//! more than the rest of the hook.

use super::passwords;
use crate::base::text::{Span, covers, is_word_char, span_of};

#[derive(Clone, Debug)]
pub struct Secret {
    pub span: Span,
    pub kind: &'static str,
    /// The length of the public prefix, which is enough to find it again.
    pub prefix: usize,
}

const PASSWORD: &str = "a password";

impl Secret {
    /// Whether it was found by its label rather than by its format.
    pub fn is_guess(&self) -> bool {
        self.kind == PASSWORD
    }

    /// The public prefix, which is safe to show.
    pub fn hint(&self, text: &str) -> String {
        format!("{}…", &text[self.span.start..][..self.prefix])
    }
}

/// A prefix, the fewest characters that follow it, and what it is.
const SHAPES: &[(&str, usize, &str)] = &[
    ("sk-ant-", 32, "an Anthropic API key"),
    ("sk-proj-", 32, "an OpenAI API key"),
    ("sk-svcacct-", 32, "an OpenAI API key"),
    ("sk_live_", 24, "a Stripe key"),
    ("rk_live_", 24, "a Stripe key"),
    ("ghp_", 36, "a GitHub token"),
    ("gho_", 36, "a GitHub token"),
    ("ghu_", 36, "a GitHub token"),
    ("ghs_", 36, "a GitHub token"),
    ("ghr_", 36, "a GitHub token"),
    ("github_pat_", 50, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("xoxb-", 24, "a Slack token"),
    ("xoxp-", 24, "a Slack token"),
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("AIza", 35, "a Google API key"),
    ("npm_", 36, "an npm token"),
    ("pypi-AgE", 50, "a PyPI token"),
    ("hf_", 34, "a Hugging Face token"),
];

pub fn find(text: &str) -> Vec<Secret> {
    let is_token_char = |c: char| is_word_char(c) || c == '-';
    let tokens = text.split(|c| !is_token_char(c)).filter(|token| token.len() >= 20);
    let mut found: Vec<Secret> = tokens
        .filter_map(|token| {
            let token = token.trim_matches(['-', '_']);
            let &(prefix, least, kind) = SHAPES.iter().find(|shape| token.starts_with(shape.0))?;
            let is_secret = is_random(prefix, &token[prefix.len()..], least);
            is_secret.then(|| Secret { span: span_of(text, token), kind, prefix: prefix.len() })
        })
        .collect();
    found.extend(private_keys(text));
    found.sort_by_key(|secret| secret.span.start);
    found
}

/// The results of `find` and likely passwords: everything that output must mask.
pub fn with_passwords(text: &str) -> Vec<Secret> {
    let mut found = find(text);
    let certain: Vec<Span> = found.iter().map(|secret| secret.span.clone()).collect();
    for span in passwords::find(text) {
        if !covers(&certain, span.start) {
            found.push(Secret { span, kind: PASSWORD, prefix: 0 });
        }
    }
    found.sort_by_key(|secret| secret.span.start);
    found
}

/// Whether settings may hold a credential of any format. In doubt, returns true.
pub fn may_hold_one(settings: &str) -> bool {
    let signs = ["key", "token", "secret", "pass", "auth", "\"env\"", "\"headers\"", "://", "="];
    let lower = settings.to_ascii_lowercase();
    let is_opaque = |word: &str| word.len() >= 6 && word.contains(|c: char| c.is_ascii_digit());
    signs.iter().any(|sign| lower.contains(sign))
        || lower
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| word != "python3" && is_opaque(word))
}

/// Tells a key from a placeholder such as `ghp_xxxx…` or `AKIAIOSFODNN7EXAMPLE`.
fn is_random(prefix: &str, body: &str, least: usize) -> bool {
    let lower = body.to_ascii_lowercase();
    let placeholders =
        ["example", "xxxxx", "your-", "your_", "placeholder", "redacted", "changeme"];
    let distinct = body.bytes().fold(0u128, |seen, byte| seen | 1 << byte).count_ones();
    let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    let is_mixed = classes.iter().all(|is_in| body.as_bytes().iter().any(is_in));
    let fits_prefix = match prefix {
        "AKIA" | "ASIA" => {
            body.len() == least
                && !body.contains(|c: char| !c.is_ascii_uppercase() && !c.is_ascii_digit())
        }
        // `npm_config_…` and `hf_hub_…` are names of settings.
        "npm_" | "hf_" => !body.contains(['_', '-']),
        _ => body.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()),
    };
    body.len() >= least
        && (distinct >= 8 || distinct >= 6 && is_mixed)
        && fits_prefix
        && !placeholders.iter().any(|word| lower.contains(word))
}

/// A PEM header counts only with key material after it.
fn private_keys(text: &str) -> impl Iterator<Item = Secret> {
    const HEADER_END: &str = "PRIVATE KEY-----";
    text.match_indices(HEADER_END).filter_map(|(at, _)| {
        let rest = text[at + HEADER_END.len()..].trim_start().trim_start_matches("\\n");
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
        let first_line = rest.find(|c| !is_base64(c)).unwrap_or(rest.len());
        let whole = rest
            .find(|c: char| !is_base64(c) && !c.is_whitespace() && c != '\\')
            .unwrap_or(rest.len());
        let span = span_of(text, rest[..whole].trim_end());
        (first_line >= 40).then_some(Secret { span, kind: "a private key", prefix: 0 })
    })
}

/// Replaces each secret's characters with `x`, keeping every offset.
pub fn mask(mut text: String, secrets: &[Secret]) -> String {
    for secret in secrets {
        let span = secret.span.start + secret.prefix..secret.span.end;
        let crossed = text[span.clone()].replace(|c: char| c.is_ascii_graphic(), "x");
        text.replace_range(span, &crossed);
    }
    text
}

/// A copy that is safe to show.
pub fn masked(text: &str) -> String {
    mask(text.to_owned(), &with_passwords(text))
}

/// Placeholder accounts, and those that containers and CI systems use.
const SHARED_ACCOUNTS: &[&str] = &[
    "user",
    "users",
    "username",
    "you",
    "yourname",
    "your-name",
    "your-username",
    "your_username",
    "yourusername",
    "me",
    "name",
    "foo",
    "example",
    "test",
    "runner",
    "node",
    "ubuntu",
    "vscode",
    "app",
    "appuser",
    "linuxbrew",
    "shared",
    "public",
    "dev",
    "ec2-user",
    "jovyan",
    "vagrant",
    "john",
    "jane",
    "johndoe",
    "jdoe",
];

/// Each `/home/NAME`, `/Users/NAME` or `C:\Users\NAME` that names a person.
pub fn home_paths(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for prefix in ["/home/", "/Users/", ":\\Users\\"] {
        for at in memchr::memmem::find_iter(text.as_bytes(), prefix) {
            let rest = &text[at + prefix.len()..];
            let length = rest
                .find(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
                .unwrap_or(rest.len());
            let account = rest[..length].to_lowercase();
            let is_drive =
                prefix.starts_with(':') && text[..at].ends_with(|c: char| c.is_ascii_alphabetic());
            let is_rooted =
                !text[..at].ends_with(|c: char| c.is_alphanumeric() || "._-~}".contains(c));
            let is_person = account.starts_with(char::is_alphabetic)
                && !SHARED_ACCOUNTS.contains(&account.as_str());
            if (is_drive || is_rooted) && is_person && rest[length..].starts_with(['/', '\\']) {
                found.push(at - usize::from(is_drive)..at + prefix.len() + length);
            }
        }
    }
    found.sort_by_key(|span| span.start);
    found
}
