//! Cue words: the words by which a claim's stance is judged. They are data, one file a language.
//!
//! A file has sections such as `[negation]`, each a list of words and phrases between commas.
//! `en.txt` has every section; another language needs `[common]` and as many as it can fill.

use foldhash::HashMap;
use once_cell::sync::{Lazy, OnceCell};

use super::tokens::{self, Token};

macro_rules! roles {
    ($($role:ident = $section:literal,)*) => {
        /// What a cue does. `en.txt` says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role { $($role,)* }

        const SECTIONS: &[(&str, Role)] = &[$(($section, Role::$role),)*];
    };
}

roles! {
    Common = "common",
    Negation = "negation",
    Presupposing = "presupposing",
    Denial = "denial after",
    Dismissal = "dismissal",
    Example = "example",
    ExampleLabel = "example label",
    Past = "past",
    PastAfter = "past after",
    Auxiliary = "auxiliary",
    Conjunction = "conjunction",
    Destination = "destination",
    Making = "making",
    Doubt = "doubt",
    Elsewhere = "elsewhere",
    Condition = "condition",
    Turn = "turn",
    TurnAfterComma = "turn after a comma",
    Contrast = "contrast",
    Using = "using",
    Pointer = "pointer",
    Writing = "writing",
    Scratch = "scratch",
    Placing = "placing",
    Into = "into",
    Place = "place",
    Folder = "folder",
    Containing = "containing",
    Basing = "basing",
    SkillNoun = "skill noun",
    AgentNoun = "agent noun",
    ServerNoun = "server noun",
    Order = "order",
    Duty = "duty",
    Bad = "bad",
    Prohibition = "prohibition",
    Ban = "ban",
    ChangelogHeading = "changelog heading",
    AccountHeading = "account heading",
    PastHeading = "past heading",
    NegativeHeading = "negative heading",
    DoubtfulHeading = "doubtful heading",
    FeatureHeading = "feature heading",
    ReleaseNote = "release note",
    Setup = "setup",
    Decision = "decision",
    Minimum = "minimum",
    OrLater = "or later",
    Range = "range",
    Event = "event",
    Dating = "dating",
    Aside = "aside",
    Manner = "manner",
    Demand = "demand",
    Occasion = "occasion",
    Owner = "owner",
    OwnVersion = "own version",
    CountedFiles = "counted files",
    CountedDirectories = "counted directories",
    CountedTests = "counted tests",
    CountedLines = "counted lines",
    Roughly = "roughly",
    Bound = "bound",
    OrMore = "or more",
    Series = "series",
    Next = "next",
    Latest = "latest",
    Current = "current",
    Narrowing = "narrowing",
}

/// The roles that a word has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roles(u128);

impl Roles {
    pub fn has(self, role: Role) -> bool {
        self.0 & (1 << role as u32) != 0
    }

    fn add(&mut self, role: Role) {
        self.0 |= 1 << role as u32;
    }
}

/// A phrase, by what follows its first word.
type Phrases = HashMap<String, Vec<(Vec<String>, Role)>>;

pub struct Language {
    pub code: &'static str,
    source: &'static str,
    /// Its script is its own, so that English words among its words keep their meaning.
    mixes_with_english: bool,
    phrases: OnceCell<Phrases>,
}

macro_rules! language {
    ($code:literal, $mixes:literal) => {
        Language {
            code: $code,
            source: include_str!(concat!("cues/", $code, ".txt")),
            mixes_with_english: $mixes,
            phrases: OnceCell::new(),
        }
    };
}

static LANGUAGES: [Language; 10] = [
    language!("en", false),
    language!("de", false),
    language!("es", false),
    language!("fr", false),
    language!("it", false),
    language!("pt", false),
    language!("ru", true),
    language!("ja", true),
    language!("ko", true),
    language!("zh", true),
];

pub fn english() -> &'static Language {
    &LANGUAGES[0]
}

/// Each cue of a file, with its section's name.
fn entries(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut section = "";
    let lines = source.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(move |mut line| {
        if let Some((name, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            (section, line) = (name, rest);
        }
        line.split(',').map(str::trim).filter(|cue| !cue.is_empty()).map(move |cue| (section, cue))
    })
}

/// The languages, by their index, in which a word is common.
static COMMON: Lazy<HashMap<&str, Vec<usize>>> = Lazy::new(|| {
    let mut common: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, language) in LANGUAGES.iter().enumerate() {
        for (_, word) in entries(language.source).take_while(|(section, _)| *section == "common") {
            common.entry(word).or_default().push(index);
        }
    }
    common
});

/// The language whose common words these have most of, and how many. `favourite` wins a tie.
pub fn likeliest<'a>(
    words: impl Iterator<Item = &'a str>,
    favourite: &'static Language,
) -> (&'static Language, usize) {
    let mut votes = [0; LANGUAGES.len()];
    for index in words.filter_map(|word| COMMON.get(word)).flatten() {
        votes[*index] += 1;
    }
    let ranked = LANGUAGES.iter().zip(votes).rev();
    let best = ranked.max_by_key(|(language, votes)| (*votes, language.code == favourite.code));
    best.unwrap_or((favourite, 0))
}

/// A token's part in cues.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// The roles of the cues that start at it.
    pub starts: Roles,
    /// The roles of the cues that end at it.
    pub ends: Roles,
    /// The number of tokens in the longest cue that starts at it.
    pub length: usize,
}

impl Language {
    fn phrases(&self) -> &Phrases {
        self.phrases.get_or_init(|| {
            let mut phrases = Phrases::default();
            for (section, cue) in entries(self.source) {
                let role = SECTIONS.iter().find(|(name, _)| *name == section);
                let mut words = tokens::words_of(cue).into_iter();
                if let (Some((_, role)), Some(first)) = (role, words.next()) {
                    phrases.entry(first).or_default().push((words.collect(), *role));
                }
            }
            phrases
        })
    }

    /// Finds this language's cues among the tokens.
    pub fn mark(&self, tokens: &[Token]) -> Vec<Marks> {
        let mut marks = vec![Marks::default(); tokens.len()];
        self.add_marks(tokens, &mut marks);
        if self.mixes_with_english {
            english().add_marks(tokens, &mut marks);
        }
        marks
    }

    fn add_marks(&self, tokens: &[Token], marks: &mut [Marks]) {
        let phrases = self.phrases();
        for (at, token) in tokens.iter().enumerate() {
            for (rest, role) in
                token.word().and_then(|word| phrases.get(word)).into_iter().flatten()
            {
                let following = tokens[at + 1..].iter().take(rest.len()).map(Token::word);
                if following.eq(rest.iter().map(|word| Some(word.as_str()))) {
                    marks[at].starts.add(*role);
                    marks[at].length = marks[at].length.max(rest.len() + 1);
                    marks[at + rest.len()].ends.add(*role);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_of_every_language_is_known() {
        for language in &LANGUAGES {
            assert_eq!(entries(language.source).next().unwrap().0, "common", "{}", language.code);
            for (section, cue) in entries(language.source) {
                assert!(SECTIONS.iter().any(|(name, _)| *name == section), "{section}");
                assert!(!tokens::words_of(cue).is_empty(), "{}: {cue}", language.code);
            }
        }
    }

    #[test]
    fn english_fills_every_section() {
        for (name, _) in SECTIONS {
            assert!(entries(english().source).any(|(section, _)| section == *name), "{name}");
        }
    }
}
