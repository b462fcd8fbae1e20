//! The oracle for a name in the code. A name is the project's own only if its code declared it.

use super::{Break, Diagnostic, Oracle, Probe, Resolution, Site};
use crate::base::text::{has_word, quote};
use crate::markdown::claims::SymbolClaim;
use crate::repo::{Known, reads_setting, uses};

/// The first words of variables that tools and libraries read for themselves.
const FOREIGN_PREFIXES: &str = "ANTHROPIC AWS AZURE CARGO CLAUDE DJANGO DOCKER GEMINI GH GIT \
    GITHUB GOOGLE HF HTTP HTTPS JAVA NO NODE NPM OPENAI OTEL RAILS RUST SENTRY XDG";

pub struct SymbolOracle<'a> {
    pub site: Site<'a>,
    pub symbol: &'a SymbolClaim,
}

impl SymbolOracle<'_> {
    /// Whether the name may work without being spelled in the code. `path` is the file that had it.
    fn may_still_work(&self, change: &Break, path: &str) -> Known<bool> {
        let (name, now) = (self.symbol.name.as_str(), self.site.now);
        // Parsers compose flags.
        if name.starts_with('-') {
            return Ok(true);
        }
        let is_accessor = ["get", "set", "is"].iter().any(|verb| name.starts_with(verb));
        if is_accessor && now.text(path)?.is_some_and(|text| text.contains("import lombok.")) {
            return Ok(true);
        }
        let old = change.before.text(path)?.unwrap_or_default();
        Ok(uses(path, &old, name).any(|span| reads_setting(&old, &span)) && self.may_be_read()?)
    }

    /// Whether a setting may be read by a library, or through a field or a prefix.
    fn may_be_read(&self) -> Known<bool> {
        let name = &self.symbol.name;
        let Some((first, rest)) = name.split_once('_') else { return Ok(false) };
        if has_word(FOREIGN_PREFIXES, first) {
            return Ok(true);
        }
        let mut spellings = vec![name.to_lowercase(), format!("{first}_")];
        if rest.contains('_') {
            spellings.extend([rest.to_owned(), rest.to_lowercase()]);
        }
        self.site.names.holds_any(&spellings)
    }
}

impl Oracle for SymbolOracle<'_> {
    fn resolve(&self) -> Known<Resolution> {
        let name = &self.symbol.name;
        if self.site.names.is_held(name)? {
            return Ok(Resolution::Holds);
        }
        Ok(Resolution::Fails(Probe::Name(name.clone(), Vec::new())))
    }

    fn diagnose(&self, change: Option<&Break>) -> Known<Option<Diagnostic>> {
        let name = quote(&self.symbol.name);
        let Some((change, path)) = change.and_then(|change| Some((change, change.holder?))) else {
            let message = format!("{name} is nowhere in the code; correct or remove this");
            let is_a_hint = self.site.wants_hints && self.symbol.is_bare_call;
            return Ok(is_a_hint.then(|| Diagnostic::new("missing-symbol", message)));
        };
        self.site.repo.depend_on_code();
        let message = format!(
            "{name} is nowhere in the code; it left {} {}; name its successor, or remove this",
            quote(path),
            change.when
        );
        let doubt = "it may work without being spelled in the code";
        let diagnostic = Diagnostic::new("missing-symbol", message).shown_by(path);
        Ok(Some(diagnostic.doubted_if(self.may_still_work(change, path)?, doubt)))
    }
}
