//! What a file will hold after the client's Edit tool has run.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Replacement {
    #[serde(alias = "oldString")]
    pub old_string: String,
    #[serde(alias = "newString")]
    pub new_string: String,
    #[serde(default, alias = "replaceAll")]
    pub replace_all: bool,
}

impl Replacement {
    /// The new text with LF line endings, or `None` where the client would refuse the edit.
    pub fn apply(&self, before: &str) -> Option<String> {
        let [before, old, new] =
            [before, &self.old_string, &self.new_string].map(|text| text.replace("\r\n", "\n"));
        if old.is_empty() {
            return before.trim().is_empty().then_some(new);
        }
        let (old, new) = if before.contains(&old) {
            (old, new)
        } else {
            (find_with_curly_quotes(&before, &old)?.to_owned(), curl_quotes(&new))
        };
        if !self.replace_all && before.matches(&old).nth(1).is_some() {
            return None;
        }
        // Deleting a line's text also deletes its line ending.
        let with_ending = format!("{old}\n");
        let takes_ending = new.is_empty() && !old.ends_with('\n') && before.contains(&with_ending);
        let old = if takes_ending { with_ending } else { old };
        Some(before.replace(&old, &new))
    }
}

pub fn straighten_quotes(text: &str) -> String {
    text.replace(['‘', '’'], "'").replace(['“', '”'], "\"")
}

fn find_with_curly_quotes<'a>(text: &'a str, wanted: &str) -> Option<&'a str> {
    let straight = straighten_quotes(text);
    let skipped = straight[..straight.find(&straighten_quotes(wanted))?].chars().count();
    let mut offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    Some(&text[offsets.nth(skipped)?..offsets.nth(wanted.chars().count() - 1)?])
}

fn curl_quotes(text: &str) -> String {
    let mut previous = ' ';
    let curl_one = |c| {
        let opens = previous.is_whitespace() || "([{—–".contains(previous);
        previous = c;
        match (c, opens) {
            ('"', true) => '“',
            ('"', false) => '”',
            ('\'', true) => '‘',
            ('\'', false) => '’',
            _ => c,
        }
    };
    text.chars().map(curl_one).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(before: &str, old: &str, new: &str, replace_all: bool) -> Option<String> {
        Replacement { old_string: old.into(), new_string: new.into(), replace_all }.apply(before)
    }

    #[test]
    fn follows_the_clients_rules() {
        assert_eq!(edit("one\r\ntwo\r\n", "one\ntwo", "1\n2", false).unwrap(), "1\n2\n");
        assert_eq!(
            edit("é “hi” it’s.", "\"hi\" it's", "\"yo\" it's", false).unwrap(),
            "é “yo” it’s."
        );
        assert_eq!(edit("a\nb\nc\n", "b", "", false).unwrap(), "a\nc\n");
        assert_eq!(edit("a a", "a", "$&", true).unwrap(), "$& $&");
        assert_eq!(edit("", "", "new", false).unwrap(), "new");
    }

    #[test]
    fn refuses_what_the_client_refuses() {
        assert_eq!(edit("a a", "a", "b", false), None);
        assert_eq!(edit("a", "z", "b", false), None);
        assert_eq!(edit("a", "", "b", false), None);
    }
}
