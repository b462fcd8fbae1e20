//! The start of a line of the user's Markdown, with its marks shown as styles.

use maud::{Markup, html};

use crate::base::text::printable;
use crate::markdown::inline::{self, InlineStyle};
use crate::markdown::secrets;

/// At most `limit` characters. The line is parsed before it is cut, so no mark is left unpaired.
pub fn render(line: &str, limit: usize) -> Markup {
    let (mut shown, mut room) = (Vec::new(), limit);
    for run in inline::styled(&printable(&secrets::masked(line))) {
        // An entity can stand for a control character.
        let text = printable(&run.text);
        let length = text.chars().count();
        if length > room {
            let start: String = text.chars().take(room).chain(['…']).collect();
            shown.push(styled(&start, &run.styles));
            break;
        }
        shown.push(styled(&text, &run.styles));
        room -= length;
    }
    html! { @for run in shown { (run) } }
}

fn styled(text: &str, styles: &[InlineStyle]) -> Markup {
    let has = |style| styles.contains(&style);
    let mut markup = html! { (text) };
    if has(InlineStyle::Code) {
        markup = html! { code { (markup) } };
    }
    if has(InlineStyle::Emphasis) {
        markup = html! { em { (markup) } };
    }
    if has(InlineStyle::Strong) {
        markup = html! { strong { (markup) } };
    }
    if has(InlineStyle::Struck) {
        markup = html! { s { (markup) } };
    }
    markup
}
