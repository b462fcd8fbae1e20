//! The values that the client accepts in settings and hooks, and what it drops for any other.
//! Only what it was seen to reject is listed, so an unknown key is never a fault.

use Shape::{AnyOf, Flag, List, Map, Null, Number, Object, Positive, Text, Word};

use super::events;
use super::wiring_file::{WiringFile, WiringFormat};
use crate::base::text::{Span, list, quote};
use crate::markdown::json::{Json, Quoted};

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Flag,
    Number,
    Positive,
    Null,
    Word(&'static [&'static str]),
    /// `None` allows any items.
    List(Option<&'static Shape>),
    /// Any keys, with values of one shape.
    Map(&'static Shape),
    /// A key that ends in `!` is required.
    Object(&'static [(&'static str, Shape)]),
    AnyOf(&'static [Shape]),
}

const TEXTS: Shape = List(Some(&Text));
const MODES: &[&str] =
    &["default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions", "manual"];

const SETTINGS: &[(&str, Shape)] = &[
    ("$schema", Text),
    ("agent", Text),
    ("alwaysThinkingEnabled", Flag),
    ("apiKeyHelper", Text),
    ("attribution", AnyOf(&[Object(&[("commit", Text), ("pr", Text)]), Flag])),
    ("autoMemoryEnabled", Flag),
    ("claudeMdExcludes", TEXTS),
    ("cleanupPeriodDays", Positive),
    ("companyAnnouncements", TEXTS),
    ("disableAllHooks", Flag),
    ("disabledMcpjsonServers", AnyOf(&[TEXTS, Text])),
    ("enableAllProjectMcpServers", AnyOf(&[Flag, Null])),
    ("enabledMcpjsonServers", AnyOf(&[TEXTS, Text])),
    ("enabledPlugins", Map(&AnyOf(&[Flag, TEXTS]))),
    ("env", Object(&[])),
    ("includeCoAuthoredBy", Flag),
    ("includeGitInstructions", Flag),
    ("language", Text),
    ("model", Text),
    ("outputStyle", Text),
    (
        "permissions",
        Object(&[
            ("allow", List(None)),
            ("ask", List(None)),
            ("deny", List(None)),
            ("additionalDirectories", TEXTS),
            ("defaultMode", Word(MODES)),
        ]),
    ),
    ("plansDirectory", Text),
    ("respectGitignore", Flag),
    ("sandbox", Object(&[("enabled", Flag)])),
    ("spinnerTipsEnabled", Flag),
    (
        "statusLine",
        Object(&[("type!", Word(&["command"])), ("command!", Text), ("padding", Number)]),
    ),
];

const GROUP: Shape = Object(&[("matcher", Text), ("hooks!", List(None))]);
const HANDLER: Shape = Object(&[
    ("type!", Word(&["command", "prompt", "agent", "http", "mcp_tool"])),
    ("if", Text),
    ("once", Flag),
    ("statusMessage", Text),
    ("timeout", Positive),
]);

fn handler_of_type(name: &str) -> Shape {
    match name {
        "command" => Object(&[
            ("command!", Text),
            ("args", TEXTS),
            ("async", Flag),
            ("shell", Word(&["bash", "powershell"])),
        ]),
        "prompt" | "agent" => Object(&[("prompt!", Text)]),
        "http" => Object(&[("url!", Text)]),
        _ => Object(&[("server!", Text), ("tool!", Text)]),
    }
}

/// It quotes no value, since one may be a credential.
pub struct Fault {
    /// The nearest key.
    pub span: Span,
    pub problem: String,
    /// Otherwise only the hooks concerned are dropped.
    pub drops_file: bool,
    /// It is an unknown word, which another version of the client may know.
    pub is_of_this_version: bool,
}

pub fn faults(file: WiringFile, json: &Json) -> Vec<Fault> {
    let mut found = Vec::new();
    if file.format == WiringFormat::Settings {
        for (name, shape) in SETTINGS {
            let Some((key, value)) = json.member(name) else { continue };
            found.extend(check(key, &quote(name), value, *shape));
        }
        misplaced_events(json, "belongs inside `hooks`", &mut found);
        if let Some((key, Json::Array(items))) = json.member("hooks")
            && !items.is_empty()
        {
            found.push(fault(key, "`hooks` has to be an object, with events for keys".to_owned()));
        }
    }
    for table in file.hook_tables(json) {
        misplaced_events(table.get("hooks"), "is inside one `hooks` too many", &mut found);
        for (event, groups) in table.members().iter().filter(|(it, _)| events::is_known(&it.value))
        {
            found.extend(of_event(event, groups).into_iter().map(|fault| on_event(event, fault)));
        }
    }
    found
}

fn misplaced_events(object: &Json, problem: &str, found: &mut Vec<Fault>) {
    for (event, groups) in object.members() {
        if events::is_known(&event.value) && !groups.items().is_empty() {
            let problem = format!("{} {problem}", quote(&event.value));
            found.push(on_event(event, fault(event, problem)));
        }
    }
}

fn on_event(event: &Quoted, fault: Fault) -> Fault {
    Fault { drops_file: events::GUARDS.contains(&event.value.as_str()), ..fault }
}

fn of_event(event: &Quoted, groups: &Json) -> Vec<Fault> {
    let name = quote(&event.value);
    let mut found = Vec::from_iter(check(event, &name, groups, AnyOf(&[List(None), Null])));
    for group in groups.items() {
        found.extend(check(event, &format!("each item of {name}"), group, GROUP));
        let Some((key, handlers)) = group.member("hooks") else { continue };
        for handler in handlers.items() {
            let check_as = |shape| check(key, "each hook", handler, shape);
            let by_type = || check_as(handler_of_type(&handler.get("type").string()?.value));
            found.extend(check_as(HANDLER).or_else(by_type));
        }
    }
    found
}

fn fault(key: &Quoted, problem: String) -> Fault {
    Fault { span: key.span(), problem, drops_file: true, is_of_this_version: false }
}

/// The first fault in a value. `subject` names the value in the message.
fn check(key: &Quoted, subject: &str, value: &Json, shape: Shape) -> Option<Fault> {
    let mismatch = || fault(key, format!("{subject} has to be {}", shape.describe()));
    if !shape.has_type_of(value) {
        return Some(mismatch());
    }
    match (shape, value) {
        (Word(words), Json::String(word)) if !words.contains(&word.value.as_str()) => {
            Some(Fault { is_of_this_version: true, ..mismatch() })
        }
        (Positive, Json::Number(number)) if *number <= 0.0 => Some(mismatch()),
        (List(Some(shape)), Json::Array(items)) => {
            let subject = format!("each item of {subject}");
            items.iter().find_map(|item| check(key, &subject, item, *shape))
        }
        (Map(shape), Json::Object(members)) => {
            members.iter().find_map(|(key, value)| check(key, &quote(&key.value), value, *shape))
        }
        (Object(fields), Json::Object(members)) => fields.iter().find_map(|(field, shape)| {
            let name = field.trim_end_matches('!');
            match value.member(name) {
                Some((key, value)) => check(key, &quote(name), value, *shape),
                None if name == *field => None,
                None => {
                    let first = members.first().map_or(key, |(first, _)| first);
                    Some(fault(first, format!("{subject} needs `{name}`, as {}", shape.describe())))
                }
            }
        }),
        (AnyOf(shapes), _) => {
            check(key, subject, value, *shapes.iter().find(|shape| shape.has_type_of(value))?)
        }
        _ => None,
    }
}

impl Shape {
    fn has_type_of(self, value: &Json) -> bool {
        match (self, value) {
            (AnyOf(shapes), _) => shapes.iter().any(|shape| shape.has_type_of(value)),
            // A YAML alias, which could be anything.
            (_, Json::Missing)
            | (Text | Word(_), Json::String(_))
            | (Flag, Json::Bool(_))
            | (Number | Positive, Json::Number(_))
            | (Null, Json::Null)
            | (List(_), Json::Array(_))
            | (Map(_) | Object(_), Json::Object(_)) => true,
            _ => false,
        }
    }

    fn describe(self) -> String {
        match self {
            Text => "a string".to_owned(),
            Flag => "`true` or `false`, without quotes".to_owned(),
            Number => "a number".to_owned(),
            Positive => "a number above 0".to_owned(),
            Null => "`null`".to_owned(),
            Word([only]) => quote(only),
            Word(words) => format!("one of {}", list(words, words.len())),
            List(_) => "a list".to_owned(),
            Map(_) | Object(_) => "an object".to_owned(),
            AnyOf(shapes) => shapes[0].describe(),
        }
    }
}
