//! What the configs of formatters set: Prettier, Biome, EditorConfig, rustfmt, Ruff and Black.

use serde_json::Value;

use super::formats;
use crate::base::paths;
use crate::markdown::claims::Setting;
use crate::markdown::frontmatter::load_yaml;
use crate::repo::{Files, Known, Unknown};

const WEB: &str = "js jsx mjs cjs ts tsx vue svelte astro";
const OVERRIDDEN: Unknown = Unknown::Vague("the formatter's settings differ between files");

/// One formatter's config.
pub struct Style {
    pub path: String,
    /// The extensions of the files that it formats.
    pub extensions: &'static str,
    pub stated: Vec<Setting>,
    /// What the tool does where the config says nothing.
    pub defaults: Vec<Setting>,
}

pub fn is_style_config(path: &str) -> bool {
    let name = paths::name(path);
    name.starts_with(".prettierrc")
        || name.starts_with("prettier.config.")
        || matches!(name, ".editorconfig" | "biome.json" | "biome.jsonc" | "pyproject.toml")
        || matches!(name.trim_start_matches('.'), "rustfmt.toml" | "ruff.toml")
}

pub fn style(files: &dyn Files, path: &str) -> Known<Option<Style>> {
    use Setting::{Indent, Semicolons, SingleQuotes, Tabs, Width};
    let Some(text) = formats::text(files, path)? else { return Ok(None) };
    let (extensions, stated, defaults) = match paths::name(path).trim_start_matches('.') {
        "editorconfig" => (WEB, editorconfig(&text), Vec::new()),
        "rustfmt.toml" => {
            ("rs", rustfmt(&formats::toml(path, &text)?), vec![Indent(4), Width(100)])
        }
        "ruff.toml" | "pyproject.toml" => {
            let toml = formats::toml(path, &text)?;
            let tables = [&toml, &toml["tool"]["ruff"], &toml["tool"]["black"]];
            let stated = tables.into_iter().flat_map(python).collect();
            ("py", stated, vec![Indent(4), Width(88), SingleQuotes(false)])
        }
        _ if text.contains("overrides") => return Err(OVERRIDDEN),
        "biome.json" | "biome.jsonc" => {
            (WEB, biome(&text), vec![Tabs, Width(80), SingleQuotes(false), Semicolons(true)])
        }
        _ => {
            let defaults = vec![Indent(2), Width(80), SingleQuotes(false), Semicolons(true)];
            (WEB, prettier(path, &text)?, defaults)
        }
    };
    Ok(Some(Style { path: path.to_owned(), extensions, stated, defaults }))
}

/// Every value of a key, in a format that writes `key: value` or `key = value`.
fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';', '/', '*']));
    lines.flat_map(|line| line.split([',', '{', '}'])).filter_map(move |pair| {
        let bare = |word: &'a str| word.trim().trim_matches(['"', '\'']);
        let (name, value) = pair.split_once([':', '='])?;
        (bare(name) == key).then(|| bare(value.split_whitespace().next().unwrap_or("")))
    })
}

fn numbers<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = u64> {
    values(text, key).filter_map(|value| value.parse().ok())
}

/// Beside tabs, a width is only how wide they are shown.
fn indents(uses_tabs: bool, widths: impl Iterator<Item = u64>) -> Vec<Setting> {
    if uses_tabs { vec![Setting::Tabs] } else { widths.map(Setting::Indent).collect() }
}

fn prettier(path: &str, text: &str) -> Known<Vec<Setting>> {
    if matches!(paths::extension(path), "" | "json" | "yaml" | "yml") {
        load_yaml(&text.replace('\t', " ")).map_err(|why| formats::broken(path, why))?;
    }
    let flags = |key| values(text, key).filter_map(|value| value.parse::<bool>().ok());
    let mut all = indents(flags("useTabs").any(|tabs| tabs), numbers(text, "tabWidth"));
    all.extend(numbers(text, "printWidth").map(Setting::Width));
    all.extend(flags("singleQuote").map(Setting::SingleQuotes));
    all.extend(flags("semi").map(Setting::Semicolons));
    Ok(all)
}

fn biome(text: &str) -> Vec<Setting> {
    let uses_spaces = values(text, "indentStyle").any(|style| style == "space");
    let mut all = Vec::new();
    if uses_spaces {
        all.push(Setting::Indent(numbers(text, "indentWidth").next().unwrap_or(2)));
        all.extend(numbers(text, "indentWidth").skip(1).map(Setting::Indent));
    }
    all.extend(values(text, "indentStyle").filter(|style| *style == "tab").map(|_| Setting::Tabs));
    all.extend(numbers(text, "lineWidth").map(Setting::Width));
    all.extend(values(text, "quoteStyle").map(|style| Setting::SingleQuotes(style == "single")));
    all.extend(values(text, "semicolons").map(|style| Setting::Semicolons(style == "always")));
    all
}

/// The values of all sections, since the text may mean any of them.
fn editorconfig(text: &str) -> Vec<Setting> {
    if !text.lines().any(|line| line.trim() == "[*]") {
        return Vec::new();
    }
    let mut all: Vec<_> = numbers(text, "indent_size").map(Setting::Indent).collect();
    all.extend(values(text, "indent_style").filter(|style| *style == "tab").map(|_| Setting::Tabs));
    all.extend(numbers(text, "max_line_length").map(Setting::Width));
    all
}

fn rustfmt(toml: &Value) -> Vec<Setting> {
    let mut all = indents(toml["hard_tabs"] == true, toml["tab_spaces"].as_u64().into_iter());
    all.extend(toml["max_width"].as_u64().map(Setting::Width));
    all
}

fn python(table: &Value) -> Vec<Setting> {
    let format = &table["format"];
    let mut all =
        indents(format["indent-style"] == "tab", table["indent-width"].as_u64().into_iter());
    let widths = [&table["line-length"], &table["lint"]["pycodestyle"]["max-line-length"]];
    all.extend(widths.into_iter().filter_map(Value::as_u64).map(Setting::Width));
    let quotes = format["quote-style"].as_str().filter(|style| *style != "preserve");
    all.extend(quotes.map(|style| Setting::SingleQuotes(style == "single")));
    all
}
