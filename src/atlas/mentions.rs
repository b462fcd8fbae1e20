//! The skills and subagents that one of them names.
//!
//! Many skills are called by an ordinary word, so a name counts only in backticks, after a
//! slash, or when it has a hyphen or a plugin's prefix.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::Atlas;
use super::collection::{Member, Scope, Unregistered};
use super::pointer::{Body, Fault, Node, Pointer};
use crate::base::text::{Span, covers, has_any_word};
use crate::markdown::claims::{Stance, paths::has_placeholder};
use crate::project::agents::claude::listing::{OTHER_BUILT_INS, Standing};
use crate::project::agents::claude::plugins::Plugin;
use crate::project::agents::claude::skills::Skill;
use crate::project::agents::claude::subagents;

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\w+(?:[-:]\w+)*").expect("the pattern is valid"));

/// Words that show a line to be about skills.
const CUES: &[&str] = &["skill", "skills", "invoke", "invokes"];
const SUBAGENT_CUES: &[&str] = &["agent", "agents", "subagent", "subagents", "subagent_type"];
/// Beside one of these, `/name` is an address.
const PLACES: &[&str] = &["page", "route", "endpoint", "path", "url"];
/// Bytes on each side of a name in which to look for one.
const LINE_REACH: usize = 120;
const NEXT_WORD_REACH: usize = 12;

/// Everything that a name could mean.
pub(super) struct Names<'a, 'u> {
    atlas: &'a Atlas,
    registered: HashMap<String, Vec<&'a Member>>,
    subagents: HashMap<String, Vec<&'a Member>>,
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
        let mut subagents = HashMap::new();
        for member in &atlas.collection.subagents {
            enter(&mut subagents, &member.name, member.plugin(), member);
        }
        Self { atlas, registered, subagents, unregistered, index }
    }

    /// The skills that a subagent's frontmatter preloads, or the subagent that a skill's runs it in.
    pub fn declared(&self, source: &Member, file: &Skill) -> Vec<Pointer<'a>> {
        let key = if source.is_subagent { "skills" } else { "agent" };
        let is_key = |line: &str| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
        let point = |name: &String| {
            let (target, fault, _) = self.resolve(source, name, !source.is_subagent)?;
            let line = 1 + file.text.lines().position(is_key).unwrap_or(0);
            Some(Pointer { target, fault, line, message: None })
        };
        subagents::items(file, key).iter().filter_map(point).collect()
    }

    pub fn find(&self, source: &Member, body: &Body) -> Vec<Pointer<'a>> {
        let mentions =
            NAME.find_iter(body.doc.text()).filter_map(|word| Mention::read(body, word.range()));
        mentions.filter_map(|mention| self.point(source, body, &mention)).collect()
    }

    fn point(&self, source: &Member, body: &Body, mention: &Mention) -> Option<Pointer<'a>> {
        let is_subagent = self.means_subagent(body, mention);
        let (target, fault, owner) = self.resolve(source, mention.token, is_subagent)?;
        let is_kin = owner == owner_of(source);
        let cues = if is_subagent { SUBAGENT_CUES } else { CUES };
        let is_certain = || mention.is_certain(body, is_kin, cues);
        let counts = match fault {
            Some(_) => is_certain() && mention.is_relied_on(body, is_kin),
            None => mention.is_compound() || is_certain(),
        };
        let line = body.lines_above + body.doc.line_number(mention.span.start);
        counts.then_some(Pointer { target, fault, line, message: None })
    }

    /// A subagent has no slash command, and yields its name to a skill unless it is called an agent.
    fn means_subagent(&self, body: &Body, mention: &Mention) -> bool {
        if mention.form == Form::Slashed || !self.subagents.contains_key(mention.token) {
            return false;
        }
        !self.registered.contains_key(mention.token)
            || has_any_word(&mention.near(body, NEXT_WORD_REACH), SUBAGENT_CUES)
    }

    /// What the name leads to, why it cannot be followed, and its owner.
    fn resolve(
        &self,
        source: &Member,
        token: &str,
        is_subagent: bool,
    ) -> Option<(Node<'a>, Option<Fault>, String)> {
        let home = owner_of(source);
        let known = if is_subagent { &self.subagents } else { &self.registered };
        if let Some(members) = known.get(token) {
            let distance = |member: &&&Member| {
                let is_hidden = is_subagent && member.standing == Standing::Shadowed;
                (is_hidden, owner_of(member) != home, !member.standing.is_loadable(), member.scope)
            };
            let member = *members.iter().min_by_key(distance)?;
            let is_itself = members.iter().any(|member| member.id == source.id);
            // A disabled plugin's skills go on and off together, and mislead nobody while they are off.
            let is_harmless = owner_of(member) == home || !source.standing.is_loadable();
            let fault = (!member.standing.is_loadable()).then_some(Fault::Disabled);
            let is_built_in = fault.is_some() && OTHER_BUILT_INS.contains(&token);
            return (!is_itself && !is_built_in)
                .then(|| (Node::Member(member), fault.filter(|_| !is_harmless), owner_of(member)));
        }
        let lost = |unregistered| Node::Lost { token: token.to_owned(), unregistered };
        if let Some(places) = self.unregistered.get(token)
            && !is_subagent
            && !OTHER_BUILT_INS.contains(&token)
        {
            let holder = |at: usize| owner(self.index[at].scope, self.index[at].plugin.as_deref());
            let at = places.iter().copied().min_by_key(|at| holder(*at) != home)?;
            return Some((lost(Some(at)), Some(Fault::Unregistered), holder(at)));
        }
        let (prefix, name) = token.split_once(':')?;
        let plugin = self.atlas.collection.plugins.iter().find(|plugin| plugin.name == prefix)?;
        let is_subagents =
            self.subagents.contains_key(token) || plugin.has_agent(&self.atlas.repo, name);
        (!has_placeholder(name) && !is_subagents)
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

    /// Whether it can only be a name: `code-review` may be an activity, and `pdf` a format.
    fn is_certain(&self, body: &Body, is_kin: bool, cues: &[&str]) -> bool {
        let has_cue = || has_any_word(&self.near(body, LINE_REACH), cues);
        let is_called_one = || has_any_word(&self.near(body, NEXT_WORD_REACH), cues);
        match (self.form, is_kin, self.is_compound()) {
            _ if self.token.contains(':') => true,
            (Form::Slashed, ..) if has_any_word(&self.near(body, NEXT_WORD_REACH), PLACES) => false,
            (Form::Slashed, true, _) | (Form::Slashed, _, true) | (Form::Code, true, true) => true,
            (Form::Code, true, false) | (Form::Code, false, true) | (Form::Bare, true, _) => {
                has_cue()
            }
            _ => is_called_one(),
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
