//! Searches the code for words.

use std::collections::HashMap;

use crate::base::paths;
use crate::base::store::{MIB, read_text_file};
use crate::base::text::Span;
use crate::repo::{History, Known, Unknown, declares, is_prose, is_sample, is_source, words};

/// Files that are kept for each word.
const HOLDERS: usize = 2;

#[derive(Default)]
pub struct WordMatches<'a> {
    /// The first few, source files before others.
    pub paths: Vec<&'a str>,
    pub count: usize,
    /// The first few places, outside tests and examples, that declare it.
    pub declarations: Vec<Declaration<'a>>,
}

pub struct Declaration<'a> {
    pub path: &'a str,
    pub line: usize,
    pub text: String,
}

/// The files at or below `within`, prose aside, that hold each word. One that none holds is left out.
pub fn holders<'a>(
    history: &History<'a>,
    wanted: &[&str],
    within: &str,
) -> Known<HashMap<String, WordMatches<'a>>> {
    if wanted.is_empty() {
        return Ok(HashMap::new());
    }
    let (repo, finder) = (history.repo, words::Finder::new(wanted));
    let all = repo.tree().files_below("");
    let is_inside = |path: &&str| *path == within || paths::below(within, path).is_some();
    let mut files: Vec<&str> =
        all.filter(is_inside).filter(|path| *path == within || !is_prose(path)).collect();
    files.sort_by_key(|path| (!is_source(path), path.contains("test"), path.matches('/').count()));
    let mut found: Vec<WordMatches> = wanted.iter().map(|_| WordMatches::default()).collect();
    for path in files {
        history.in_time()?;
        let file = repo.absolute(path);
        repo.disk.depend_on(&file);
        let read = if repo.is_work_tree() {
            read_text_file(&file, 4 * MIB)
        } else {
            Ok(repo.read(&file, 4 * MIB).ok())
        };
        let unreadable =
            |error| Unknown::Unreadable(path.to_owned(), format!("cannot be read ({error})"));
        let Some(bytes) = read.map_err(unreadable)? else { continue };
        let places = finder.find(&bytes);
        if !places.is_empty() && is_source(path) && !is_sample(path) {
            note_declarations(&mut found, path, &bytes, &places);
        }
        let mut hits: Vec<usize> = places.into_iter().map(|(index, _)| index).collect();
        hits.sort_unstable();
        hits.dedup();
        for index in hits {
            let holders = &mut found[index];
            holders.count += 1;
            holders.paths.extend((holders.paths.len() < HOLDERS).then_some(path));
        }
    }
    let named = wanted.iter().map(|word| (*word).to_owned()).zip(found);
    Ok(named.filter(|(_, holders)| holders.count > 0).collect())
}

fn note_declarations<'a>(
    found: &mut [WordMatches<'a>],
    path: &'a str,
    bytes: &[u8],
    places: &[(usize, Span)],
) {
    // The places are offsets into the bytes, which a lossy decoding would shift.
    let Ok(text) = str::from_utf8(bytes) else { return };
    for (index, span) in places {
        let own = &mut found[*index].declarations;
        if own.len() <= HOLDERS && declares(text, span) {
            let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let line = text[start..].lines().next().unwrap_or("").trim();
            let number = memchr::memchr_iter(b'\n', &bytes[..start]).count() + 1;
            own.push(Declaration { path, line: number, text: line.to_owned() });
        }
    }
}
