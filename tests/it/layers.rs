//! The rows of `src/lib.rs`, and the absence of import cycles.
//!
//! A name that a directory re-exports counts as the file's that defines it. The directory's own
//! file is not one of the siblings: it may define what they share and also call them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::support::source_root;

type ModulePath = Vec<String>;
/// Each module's code, without its comments and unit tests.
type Modules = BTreeMap<ModulePath, String>;
type Edges = BTreeSet<(ModulePath, ModulePath)>;

#[test]
fn a_module_uses_only_its_own_row_and_those_above() {
    let lib = std::fs::read_to_string(source_root().join("src/lib.rs")).unwrap();
    assert_eq!(upward(&lib, &edges(&library())), [""; 0]);
}

#[test]
fn no_siblings_import_each_other() {
    assert_eq!(cyclic(&edges(&library())), [""; 0]);
}

#[test]
fn both_faults_are_noticed() {
    let files = [
        ("a", "pub use x::{One, Two};"),
        ("a::x", "use super::y::Three;"),
        ("a::y", "use super::{Two, z::{self, Four}};"),
        ("a::z", "fn f() { crate::b::g() }"),
        ("b", ""),
    ];
    let modules =
        files.map(|(path, code)| (path.split("::").map(str::to_owned).collect(), code.to_owned()));
    let edges = edges(&modules.into());
    assert_eq!(cyclic(&edges), ["a::x -> a::y", "a::y -> a::x"]);
    assert_eq!(upward("pub mod a;\n\npub mod b;", &edges), ["a -> b"]);
    assert_eq!(upward("pub mod b;\n\npub mod a;", &edges), [""; 0]);
}

fn library() -> Modules {
    let mut modules = Modules::new();
    read(&source_root().join("src"), &[], &mut modules);
    modules.retain(|path, _| !["bin", "lib"].contains(&path[0].as_str()));
    modules
}

fn read(dir: &Path, parent: &[String], modules: &mut Modules) {
    for file in dir.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let path = if name == "mod" { parent.to_vec() } else { [parent, &[name]].concat() };
        if file.is_dir() {
            read(&file, &path, modules);
        } else if file.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with(&["tests".to_owned()])
        {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code: Vec<&str> =
                code.filter(|line| !line.trim_start().starts_with("//")).collect();
            modules.insert(path, code.join("\n"));
        }
    }
}

/// Each use of one module by another, as the two ancestors of theirs that are siblings.
fn edges(modules: &Modules) -> Edges {
    let start = Regex::new(r"(?:^|[^\w:])((?:crate|super)::)").unwrap();
    let mut edges = Edges::new();
    for (from, code) in modules {
        let trees = start.captures_iter(code).map(|found| &code[found.get(1).unwrap().start()..]);
        for written in trees.flat_map(|mut tree| expand(&mut tree)) {
            let to = resolve(modules, from, &written);
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                edges.insert((from[..=fork].to_vec(), to[..=fork].to_vec()));
            }
        }
    }
    edges
}

/// Reads `a::{b, c::d}` from the start of the text, as `a::b` and `a::c::d`.
fn expand(text: &mut &str) -> Vec<ModulePath> {
    if text.starts_with('{') {
        let mut paths = Vec::new();
        while text.starts_with(['{', ',']) {
            *text = text[1..].trim_start();
            paths.extend(expand(text));
            *text = text.trim_start_matches(|c| c != ',' && c != '}');
        }
        *text = text.strip_prefix('}').unwrap_or(text);
        return paths;
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    *text = rest.strip_prefix("::").unwrap_or(rest);
    let tails = if rest.starts_with("::") { expand(text) } else { vec![Vec::new()] };
    tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect()
}

/// The module that defines what a path names.
fn resolve(modules: &Modules, from: &[String], written: &[String]) -> ModulePath {
    let mut at = from.to_vec();
    for name in written {
        match name.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            _ if modules.contains_key(&[&at[..], std::slice::from_ref(name)].concat()) => {
                at.push(name.clone())
            }
            _ => {
                let code = modules.get(&at).map_or("", String::as_str);
                let mut exports =
                    code.split("pub use ").skip(1).flat_map(|mut tree| expand(&mut tree));
                return match exports.find(|path| path.len() > 1 && path.last() == Some(name)) {
                    Some(export) => resolve(modules, &at, &export),
                    None => at,
                };
            }
        }
    }
    at
}

fn show((from, to): &(ModulePath, ModulePath)) -> String {
    format!("{} -> {}", from.join("::"), to.join("::"))
}

/// The uses of a lower row. A row is a paragraph of `lib.rs`.
fn upward(lib: &str, edges: &Edges) -> Vec<String> {
    let row = |name: &str| {
        lib.split("\n\n").position(|row| row.contains(&format!("mod {name};"))).unwrap()
    };
    edges
        .iter()
        .filter(|(from, to)| from.len() == 1 && row(&from[0]) < row(&to[0]))
        .map(show)
        .collect()
}

/// The uses that lie on a cycle.
fn cyclic(edges: &Edges) -> Vec<String> {
    let leads_back = |(from, to): &&(ModulePath, ModulePath)| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![to]);
        while let Some(module) = pending.pop() {
            let next = edges.iter().filter(|edge| edge.0 == *module).map(|edge| &edge.1);
            pending.extend(next.filter(|next| reached.insert(*next)));
        }
        reached.contains(from)
    };
    edges.iter().filter(leads_back).map(show).collect()
}
