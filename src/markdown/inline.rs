//! One line of Markdown as runs of styled text, for showing it without its marks.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Put before the line, so that a leading `#`, `1.` or `<div>` does not start a block.
const LEAD: &str = "x ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InlineStyle {
    Strong,
    Emphasis,
    Struck,
    Code,
}

#[derive(Debug, PartialEq)]
pub struct StyledText {
    pub text: String,
    /// Outermost first.
    pub styles: Vec<InlineStyle>,
}

/// Of a link or an image only the text is kept. HTML stays as written.
pub fn styled(line: &str) -> Vec<StyledText> {
    let (mut runs, mut styles) = (Vec::new(), Vec::new());
    for event in Parser::new_ext(&format!("{LEAD}{line}"), Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::Strong) => styles.push(InlineStyle::Strong),
            Event::Start(Tag::Emphasis) => styles.push(InlineStyle::Emphasis),
            Event::Start(Tag::Strikethrough) => styles.push(InlineStyle::Struck),
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough) => {
                styles.pop();
            }
            Event::Text(text) | Event::InlineHtml(text) => {
                runs.push(StyledText { text: text.into_string(), styles: styles.clone() });
            }
            Event::Code(text) => {
                let styles = [&styles[..], &[InlineStyle::Code]].concat();
                runs.push(StyledText { text: text.into_string(), styles });
            }
            _ => {}
        }
    }
    if let Some(first) = runs.first_mut() {
        first.text = first.text.strip_prefix(LEAD).unwrap_or_default().to_owned();
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(line: &str) -> String {
        styled(line).into_iter().map(|run| run.text).collect()
    }

    #[test]
    fn marks_become_styles() {
        let runs = styled("**a `b`** c");
        let code = runs.iter().find(|run| run.text == "b").unwrap();
        assert_eq!(code.styles, [InlineStyle::Strong, InlineStyle::Code]);
        assert_eq!(plain("**a `b`** [c](d) ~~e~~ *f*"), "a b c e f");
    }

    #[test]
    fn what_is_no_inline_mark_stays() {
        for line in ["", "# a", "1. a", "<div>a</div>", "src/** and 2 * 3", "a_b_c", "[a]: b"] {
            assert_eq!(plain(line), line);
        }
    }
}
