//! The skills that a skill names.
//!
//! Many skills are called by an ordinary word, so a name counts only in backticks, after a
//! slash, or when it has a hyphen or a plugin's prefix.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::Atlas;
use super::collection::{Member, Scope, Unregistered};
use super::pointer::{Body, Fault, Node, Pointer};
use crate::agents::claude::listing::OTHER_BUILT_INS;
use crate::agents::claude::plugins::Plugin;
use crate::claims::{Stance, paths::has_placeholder};
use crate::text::{Span, covers, has_any_word};

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\w+(?:[-:]\w+)*").expect("the pattern is valid"));

/// Words that show a line to be about skills.
const CUES: &[&str] = &["skill", "skills", "invoke", "invokes"];
/// Beside one of these, `/name` is an address.
const PLACES: &[&str] = &["page", "route", "endpoint", "path", "url"];
/// Bytes on each side of a name in which to look for one.
const LINE_REACH: usize = 120;
const NEXT_WORD_REACH: usize = 12;

/// Everything that a name could mean.
pub(super) struct Names<'a, 'u> {
    atlas: &'a Atlas,
    registered: HashMap<String, Vec<&'a Member>>,
    unregistered: HashMap<String, Vec<usize>>,
    index: &'u [Unregistered],
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Slashed,
    Code,
    Bare,
}

struct Mention<'t> {
    token: &'t str,
    span: Span,
    form: Form,
}

impl<'a, 'u> Names<'a, 'u> {
    pub fn new(atlas: &'a Atlas, index: &'u [Unregistered]) -> Self {
        let (mut registered, mut unregistered) = (HashMap::new(), HashMap::new());
        for member in atlas.members() {
            let alias = member.file.as_ref().and_then(|file| file.front.string("name"));
            for name in alias.filter(|alias| *alias != member.name).iter().chain([&member.name]) {
                enter(&mut registered, name, member.plugin(), member);
            }
        }
        for (at, skill) in index.iter().enumerate() {
            enter(&mut unregistered, &skill.name, skill.plugin.as_deref(), at);
        }
        Self { atlas, registered, unregistered, index }
    }

    pub fn find(&self, source: &Member, body: &Body) -> Vec<Pointer<'a>> {
        let mentions =
            NAME.find_iter(body.doc.text()).filter_map(|word| Mention::read(body, word.range()));
        mentions.filter_map(|mention| self.point(source, body, &mention)).collect()
    }

    fn point(&self, source: &Member, body: &Body, mention: &Mention) -> Option<Pointer<'a>> {
        let (target, fault, owner) = self.resolve(source, mention)?;
        let is_kin = owner == owner_of(source);
        // A disabled plugin's skills go on and off together, and mislead nobody while they are off.
        let is_harmless =
            fault == Some(Fault::Disabled) && (is_kin || !source.standing.is_loadable());
        let fault = if is_harmless { None } else { fault };
        let is_certain = || mention.is_certain(body, is_kin);
        let counts = match fault {
            Some(_) => is_certain() && mention.is_relied_on(body, is_kin),
            None => mention.is_compound() || is_certain(),
        };
        counts.then_some(Pointer { target, fault, offset: mention.span.start })
    }

    /// What the name leads to, why it cannot be followed, and its owner.
    fn resolve(
        &self,
        source: &Member,
        mention: &Mention,
    ) -> Option<(Node<'a>, Option<Fault>, String)> {
        let (token, home) = (mention.token, owner_of(source));
        if let Some(members) = self.registered.get(token) {
            let distance = |member: &&&Member| {
                (owner_of(member) != home, !member.standing.is_loadable(), member.scope)
            };
            let member = *members.iter().min_by_key(distance)?;
            let is_itself = members.iter().any(|member| member.id == source.id);
            let fault = (!member.standing.is_loadable()).then_some(Fault::Disabled);
            let is_built_in = fault.is_some() && OTHER_BUILT_INS.contains(&token);
            return (!is_itself && !is_built_in)
                .then(|| (Node::Skill(member), fault, owner_of(member)));
        }
        let lost = |unregistered| Node::Lost { token: token.to_owned(), unregistered };
        if let Some(places) = self.unregistered.get(token)
            && !OTHER_BUILT_INS.contains(&token)
        {
            let holder = |at: usize| owner(self.index[at].scope, self.index[at].plugin.as_deref());
            let at = places.iter().copied().min_by_key(|at| holder(*at) != home)?;
            return Some((lost(Some(at)), Some(Fault::Unregistered), holder(at)));
        }
        let (prefix, name) = token.split_once(':')?;
        let plugin = self.atlas.collection.plugins.iter().find(|plugin| plugin.name == prefix)?;
        (!has_placeholder(name) && !plugin.has_agent(&self.atlas.repo, name))
            .then(|| (lost(None), Some(Fault::Absent), plugin.key()))
    }
}

fn owner(scope: Scope, plugin: Option<&Plugin>) -> String {
    plugin.map_or_else(|| scope.name().to_owned(), Plugin::key)
}

fn owner_of(member: &Member) -> String {
    owner(member.scope, member.plugin())
}

fn enter<T: Copy>(
    names: &mut HashMap<String, Vec<T>>,
    name: &str,
    plugin: Option<&Plugin>,
    value: T,
) {
    let qualified = plugin.map(|plugin| format!("{}:{name}", plugin.name));
    for name in qualified.into_iter().chain([name.to_owned()]) {
        names.entry(name).or_default().push(value);
    }
}

impl<'t> Mention<'t> {
    fn read(body: &Body<'t>, span: Span) -> Option<Self> {
        let text = body.doc.text();
        let (before, token, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let is_path_char = |c: char| c.is_alphanumeric() || "/._-~}<>*".contains(c);
        let form = match before.strip_suffix('/') {
            Some(before) if before.ends_with("skills") || !before.ends_with(is_path_char) => {
                Form::Slashed
            }
            Some(before) if before.ends_with("**") => Form::Slashed,
            Some(_) => return None,
            None if before.ends_with('`') && after.starts_with('`') => Form::Code,
            None if !token.contains(['-', ':']) || before.ends_with(['-', '.', '@']) => {
                return None;
            }
            None if covers(&body.doc.outline.code, span.start) => return None,
            None => Form::Bare,
        };
        let mut next = after.chars();
        let goes_on = match next.next() {
            Some('/') => !before.ends_with("skills/"),
            Some('.') => next.next().is_some_and(char::is_alphanumeric),
            Some('-' | ':') => next.next().is_some_and(|c| "<{*$[".contains(c)),
            _ => false,
        };
        (!goes_on && !body.is_fenced(span.start)).then_some(Self { token, span, form })
    }

    fn is_compound(&self) -> bool {
        self.token.contains(['-', ':'])
    }

    /// Whether it can only be the name of a skill: `code-review` may be an activity, and `pdf` a format.
    fn is_certain(&self, body: &Body, is_kin: bool) -> bool {
        let has_cue = || has_any_word(&self.near(body, LINE_REACH), CUES);
        let is_called_a_skill = || has_any_word(&self.near(body, NEXT_WORD_REACH), CUES);
        match (self.form, is_kin, self.is_compound()) {
            _ if self.token.contains(':') => true,
            (Form::Slashed, ..) if has_any_word(&self.near(body, NEXT_WORD_REACH), PLACES) => false,
            (Form::Slashed, true, _) | (Form::Slashed, _, true) | (Form::Code, true, true) => true,
            (Form::Code, true, false) | (Form::Code, false, true) | (Form::Bare, true, _) => {
                has_cue()
            }
            _ => is_called_a_skill(),
        }
    }

    /// Whether the text counts on its being there. Another owner's skill is often named as an option.
    fn is_relied_on(&self, body: &Body, is_kin: bool) -> bool {
        match body.stances.at(&self.span) {
            Stance::Asserted => {
                is_kin || !has_any_word(&self.near(body, NEXT_WORD_REACH), &["etc"])
            }
            Stance::Hedged => is_kin,
            // An example that is drawn from the plugin's own skills still says that they exist.
            _ => {
                is_kin
                    && has_any_word(
                        &self.near(body, LINE_REACH),
                        &["skills like", "skills such as"],
                    )
            }
        }
    }

    /// The text around it on its line, in lower case.
    fn near(&self, body: &Body, reach: usize) -> String {
        let (text, line) = (body.doc.text(), body.doc.full_line(self.span.start));
        let start = text.floor_char_boundary(self.span.start.saturating_sub(reach)).max(line.start);
        let end = text.floor_char_boundary(self.span.end + reach).min(line.end);
        format!("{} {}", &text[start..self.span.start], &text[self.span.end..end]).to_lowercase()
    }
}
