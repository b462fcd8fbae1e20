//! The two self-contained pages, and the frame that they share.

pub mod atlas;
pub mod instructions;

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// The start of every page that we write, by which a later run recognizes it.
pub const SIGNATURE: &str = "<!DOCTYPE html><html lang=\"en\" data-generator=\"evolve-md\">";

/// The content security policy, which forbids every network request.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

fn page(title: &str, style: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" data-generator="evolve-md" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}
