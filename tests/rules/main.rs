//! The checks' cases, as text files that run in process. README.md describes their format.

mod expect;
mod outcome;
mod parse;
mod project;
mod run;

macro_rules! case_files {
    ($($name:ident,)*) => {
        const FILES: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            let name = stringify!($name).replace('_', "-");
            let messages = run::file(&name);
            insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
                insta::assert_snapshot!(name, messages);
            });
        })*
    };
}

case_files! {
    binding,
    broken_link,
    broken_skill,
    broken_subagent,
    changelog_mirror,
    conflict_markers,
    dead_command,
    dead_import,
    dead_rule,
    dead_script,
    diverged_copy,
    empty_log,
    file_size,
    graduation,
    history,
    home_path,
    invalid_json,
    invalid_setting,
    log_size,
    malformed_entry,
    misplaced_skill,
    missing_path,
    missing_skill,
    missing_symbol,
    never_loads,
    no_build_command,
    no_layout,
    open_fence,
    oversized_entry,
    owners,
    path_case,
    readings,
    recurrence,
    retired,
    runners,
    secret,
    stale_number,
    stale_permission,
    stale_sequence,
    supersedes,
    text_symlink,
    unadopted,
    unknown_event,
    unmentioned_dir,
    unscoped_rule,
    version_mismatch,
}

#[test]
fn every_case_file_is_listed() {
    for entry in run::cases_dir().read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().replace('-', "_");
        assert!(FILES.contains(&name.as_str()), "add {name} to tests/rules/main.rs");
    }
}

#[test]
fn a_wrong_or_missing_expectation_fails_its_own_case() {
    let setup = "-- moved\nwrite CLAUDE.md = See `a/b.rs`. Never use `a/c.rs`.\n\
        touch a/b.rs a/c.rs\ncommit\nmove a/b.rs a/d.rs\nremove a/c.rs\n";
    let found = "error missing-path a/b.rs fix a/d.rs";
    let wrong = [
        (String::new(), "needs an expectation"),
        ("silent a/c.rs went-stale negated".to_owned(), "not expected"),
        ("error missing-path a/b.rs".to_owned(), "no such finding"),
        (format!("{found}\n  {found}"), "no such finding"),
        (format!("{found}\n  silent a/b.rs went-stale"), "is reported"),
        (format!("{found}\n  silent a/c.rs holds"), "another reason"),
        (format!("{found}\n  silent a/c.rs went-stale"), "another reason"),
        (format!("{found}\n  silent See holds"), "no claim marks"),
        (format!("{found}\n  no-claim a/c.rs"), "a claim is read"),
        (format!("{found}\n  no-claim absent"), "no checked file has"),
        (format!("{found}\n  unread CLAUDE.md"), "is checked"),
        (format!("{found}\n  none dead-command"), "say why"),
        (format!("{found} colour red"), "unknown word"),
    ];
    let case = |expected: &str| format!("== a case\ndo moved\ncheck\n  {expected}\n");
    let cases: String = wrong.iter().map(|(expected, _)| case(expected)).collect();
    let (_, failures) = run::cases("sample", &format!("{setup}{cases}{}", case(found)));
    assert_eq!(failures.len(), wrong.len(), "{failures:#?}");
    assert!(failures[0].starts_with("tests/rules/cases/sample.txt: a case: line 9: "));
    for (failure, (_, words)) in failures.iter().zip(wrong) {
        assert!(failure.contains(words), "no {words:?} in: {failure}");
    }
}
