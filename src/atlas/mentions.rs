//! Finds the skills and subagents that a skill or a subagent mentions by name.
//!
//! Many skills are called by an ordinary word, so a name counts only in backticks, after a
//! slash, or when it has a hyphen or a plugin's prefix.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::Atlas;
use super::collection::{Member, SkillScope, Unregistered};
use super::node::{EdgeFault, GraphNode, OutLink};
use crate::base::text::{Span, covers, has_any_word};
use crate::markdown::Document;
use crate::markdown::claims::{Stance, Stances, paths::has_placeholder};
use crate::project::agents::claude::listing::{Availability, OTHER_BUILT_INS};
use crate::project::agents::claude::plugins::{Plugin, qualified_name};
use crate::project::agents::claude::skills::Skill;
use crate::project::agents::claude::subagents;

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\w+(?:[-:]\w+)*").expect("the pattern is valid"));

/// Words that show a line to be about skills.
const CUES: &[&str] = &["skill", "skills", "invoke", "invokes"];
const SUBAGENT_CUES: &[&str] = &["agent", "agents", "subagent", "subagents", "subagent_type"];
/// Next to one of these words, `/name` is a URL path.
const URL_CUES: &[&str] = &["page", "route", "endpoint", "path", "url"];
/// How many bytes on each side of a name to search for a cue.
const SAME_LINE: usize = 120;
const NEXT_WORD: usize = 12;

/// Every skill and subagent by name, with and without its plugin's prefix.
pub(super) struct NameIndex<'a, 'u> {
    atlas: &'a Atlas,
    registered: HashMap<String, Vec<&'a Member>>,
    subagents: HashMap<String, Vec<&'a Member>>,
    /// Indexes into `unregistered`.
    unregistered_names: HashMap<String, Vec<usize>>,
    unregistered: &'u [Unregistered],
}

#[derive(Clone, Copy, PartialEq)]
enum MentionForm {
    /// `/name` or `skills/name`.
    Slashed,
    /// In backticks.
    Code,
    Bare,
}

struct NameMention<'t> {
    doc: &'t Document,
    token: &'t str,
    span: Span,
    form: MentionForm,
}

impl<'a, 'u> NameIndex<'a, 'u> {
    pub fn new(atlas: &'a Atlas, unregistered: &'u [Unregistered]) -> Self {
        let (mut registered, mut unregistered_names) = (HashMap::new(), HashMap::new());
        for member in atlas.skills() {
            let alias = member.file.as_ref().and_then(|file| file.front.string("name"));
            for name in alias.filter(|alias| *alias != member.name).iter().chain([&member.name]) {
                add_name(&mut registered, name, member.plugin(), member);
            }
        }
        for (at, skill) in unregistered.iter().enumerate() {
            add_name(&mut unregistered_names, &skill.name, skill.plugin.as_deref(), at);
        }
        let mut subagents = HashMap::new();
        for member in &atlas.collection.subagents {
            add_name(&mut subagents, &member.name, member.plugin(), member);
        }
        Self { atlas, registered, subagents, unregistered_names, unregistered }
    }

    /// The links in the frontmatter: a subagent's `skills`, or a skill's `agent`.
    fn declared(&self, source: &Member, file: &Skill) -> Vec<OutLink<'a>> {
        let key = if source.is_subagent { "skills" } else { "agent" };
        let is_key = |line: &str| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
        let point = |name: &String| {
            let (target, fault, _) = self.resolve(source, name, !source.is_subagent)?;
            let line = 1 + file.text.lines().position(is_key).unwrap_or(0);
            Some(OutLink { target, fault, line, message: None })
        };
        subagents::items(file, key).iter().filter_map(point).collect()
    }

    pub fn find(&self, source: &Member, file: &Skill) -> Vec<OutLink<'a>> {
        let doc = Document::parse(file.body());
        let stances = Stances::new(&doc);
        let lines_above = file.text[..file.text.len() - file.body().len()].matches('\n').count();
        let mut found = self.declared(source, file);
        for word in NAME.find_iter(doc.text()) {
            let Some(mention) = NameMention::parse(&doc, word.range()) else { continue };
            let is_subagent = self.means_subagent(&mention);
            let Some((target, fault, owner)) = self.resolve(source, mention.token, is_subagent)
            else {
                continue;
            };
            let same_owner = owner == owner_of(source);
            let cues = if is_subagent { SUBAGENT_CUES } else { CUES };
            let is_certain = || mention.is_certain(same_owner, cues);
            let is_link = match fault {
                Some(_) => is_certain() && mention.is_relied_on(&stances, same_owner),
                None => mention.is_compound() || is_certain(),
            };
            if is_link {
                let line = lines_above + doc.line_number(word.start());
                found.push(OutLink { target, fault, line, message: None });
            }
        }
        found
    }

    /// `/name` is never a subagent. A name that a skill also has needs "agent" or the like next to it.
    fn means_subagent(&self, mention: &NameMention) -> bool {
        mention.form != MentionForm::Slashed
            && self.subagents.contains_key(mention.token)
            && (!self.registered.contains_key(mention.token)
                || mention.is_near(SUBAGENT_CUES, NEXT_WORD))
    }

    /// The node that a name refers to, why the link is broken if it is, and the node's owner.
    fn resolve(
        &self,
        source: &Member,
        token: &str,
        is_subagent: bool,
    ) -> Option<(GraphNode<'a>, Option<EdgeFault>, String)> {
        let source_owner = owner_of(source);
        let known = if is_subagent { &self.subagents } else { &self.registered };
        if let Some(members) = known.get(token) {
            let distance = |member: &&&Member| {
                let is_hidden = is_subagent && member.availability == Availability::Shadowed;
                (
                    is_hidden,
                    owner_of(member) != source_owner,
                    !member.availability.is_loadable(),
                    member.scope,
                )
            };
            let member = *members.iter().min_by_key(distance)?;
            let is_itself = members.iter().any(|member| member.id == source.id);
            // The link is not broken if both are switched on and off together, or the source is off.
            let is_harmless =
                owner_of(member) == source_owner || !source.availability.is_loadable();
            let fault = (!member.availability.is_loadable()).then_some(EdgeFault::Disabled);
            let is_built_in = fault.is_some() && OTHER_BUILT_INS.contains(&token);
            return (!is_itself && !is_built_in).then(|| {
                (GraphNode::Member(member), fault.filter(|_| !is_harmless), owner_of(member))
            });
        }
        let unresolved =
            |unregistered| GraphNode::Unresolved { token: token.to_owned(), unregistered };
        if let Some(indexes) = self.unregistered_names.get(token)
            && !is_subagent
            && !OTHER_BUILT_INS.contains(&token)
        {
            let owner_at = |at: usize| {
                let skill = &self.unregistered[at];
                owner(skill.scope, skill.plugin.as_deref())
            };
            let at = indexes.iter().copied().min_by_key(|at| owner_at(*at) != source_owner)?;
            return Some((unresolved(Some(at)), Some(EdgeFault::Unregistered), owner_at(at)));
        }
        let (prefix, name) = token.split_once(':')?;
        let plugin = self.atlas.collection.plugins.iter().find(|plugin| plugin.name == prefix)?;
        let is_subagents =
            self.subagents.contains_key(token) || plugin.has_agent(&self.atlas.repo, name);
        (!has_placeholder(name) && !is_subagents)
            .then(|| (unresolved(None), Some(EdgeFault::Absent), plugin.key()))
    }
}

fn owner(scope: SkillScope, plugin: Option<&Plugin>) -> String {
    plugin.map_or_else(|| scope.name().to_owned(), Plugin::key)
}

fn owner_of(member: &Member) -> String {
    owner(member.scope, member.plugin())
}

fn add_name<T: Copy>(
    names: &mut HashMap<String, Vec<T>>,
    name: &str,
    plugin: Option<&Plugin>,
    value: T,
) {
    names.entry(name.to_owned()).or_default().push(value);
    if plugin.is_some() {
        names.entry(qualified_name(plugin, name)).or_default().push(value);
    }
}

impl<'t> NameMention<'t> {
    fn parse(doc: &'t Document, span: Span) -> Option<Self> {
        let text = doc.text();
        let (before, token, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let is_path_char = |c: char| c.is_alphanumeric() || "/._-~}<>*".contains(c);
        let form = match before.strip_suffix('/') {
            Some(before) if before.ends_with("skills") || !before.ends_with(is_path_char) => {
                MentionForm::Slashed
            }
            Some(before) if before.ends_with("**") => MentionForm::Slashed,
            Some(_) => return None,
            None if before.ends_with('`') && after.starts_with('`') => MentionForm::Code,
            None if !token.contains(['-', ':']) || before.ends_with(['-', '.', '@']) => {
                return None;
            }
            None if covers(&doc.outline.code, span.start) => return None,
            None => MentionForm::Bare,
        };
        let mut next = after.chars();
        let continues = match next.next() {
            Some('/') => !before.ends_with("skills/"),
            Some('.') => next.next().is_some_and(char::is_alphanumeric),
            Some('-' | ':') => next.next().is_some_and(|c| "<{*$[".contains(c)),
            _ => false,
        };
        let is_fenced = doc.outline.fence_at(span.start).is_some();
        (!continues && !is_fenced).then_some(Self { doc, token, span, form })
    }

    fn is_compound(&self) -> bool {
        self.token.contains(['-', ':'])
    }

    /// Whether it can only be a name: `code-review` may be an activity, and `pdf` a format.
    fn is_certain(&self, same_owner: bool, cues: &[&str]) -> bool {
        match (self.form, same_owner, self.is_compound()) {
            _ if self.token.contains(':') => true,
            (MentionForm::Slashed, ..) if self.is_near(URL_CUES, NEXT_WORD) => false,
            (MentionForm::Slashed, true, _)
            | (MentionForm::Slashed, _, true)
            | (MentionForm::Code, true, true) => true,
            (MentionForm::Code, true, false)
            | (MentionForm::Code, false, true)
            | (MentionForm::Bare, true, _) => self.is_near(cues, SAME_LINE),
            _ => self.is_near(cues, NEXT_WORD),
        }
    }

    /// Whether the text needs the target to exist. Another owner's skill is often only an option.
    fn is_relied_on(&self, stances: &Stances, same_owner: bool) -> bool {
        match stances.at(&self.span) {
            Stance::Asserted => same_owner || !self.is_near(&["etc"], NEXT_WORD),
            Stance::Hedged => same_owner,
            // An example that is drawn from the plugin's own skills still says that they exist.
            _ => same_owner && self.is_near(&["skills like", "skills such as"], SAME_LINE),
        }
    }

    /// Whether one of the lower-case `words` is on its line, within `reach` bytes.
    fn is_near(&self, words: &[&str], reach: usize) -> bool {
        let (text, line) = (self.doc.text(), self.doc.full_line(self.span.start));
        let start = text.floor_char_boundary(self.span.start.saturating_sub(reach)).max(line.start);
        let end = text.floor_char_boundary(self.span.end + reach).min(line.end);
        let around = format!("{} {}", &text[start..self.span.start], &text[self.span.end..end]);
        has_any_word(&around.to_lowercase(), words)
    }
}
