//! How findings are grouped and folded.

use super::*;

fn citations(dir: &str, count: usize) -> (String, Vec<String>) {
    let paths = Vec::from_iter((0..count).map(|n| format!("{dir}/part{n}.rs")));
    (paths.iter().map(|path| format!("- See `{path}`.\n")).collect(), paths)
}

fn unfold(page: &mut Page) {
    page.eval("document.querySelectorAll('#findings details').forEach(it => it.open = true)");
}

#[test]
fn findings_are_grouped_by_file_and_cause_and_none_is_dropped() {
    let [(old, old_paths), (web, web_paths), (api, api_paths)] =
        [citations("old", 12), citations("web", 8), citations("api/src", 20)];
    let project = Sandbox::with(&[("CLAUDE.md", &(old + &web)), ("api/CLAUDE.md", &api)]);
    for path in [&old_paths, &web_paths, &api_paths].into_iter().flatten() {
        project.write(path, path);
    }
    project.commit();
    for paths in [old_paths, web_paths, api_paths] {
        for path in paths {
            project.remove(&path);
        }
        project.commit();
    }
    assert_eq!(project.errors().len(), 40);
    at_each_width(&project, |page| {
        let height = page.eval("document.querySelector('#findings').offsetHeight");
        assert!(height.as_u64().unwrap() < 900, "{height} px");
        let folds = [
            "CLAUDE.md 20 errors missing-path loads at launch",
            "11 more from the same commit",
            "7 more from the same commit",
            "api/CLAUDE.md 20 errors missing-path",
        ];
        assert_eq!(shown(page, "#findings summary"), folds);
        assert_eq!(page.eval("document.querySelectorAll('#findings .finding').length"), 40);
    });
    at_each_width(&project, |page| {
        unfold(page);
        assert_eq!(shown(page, "#findings mark").len(), 40);
    });
}

#[test]
fn many_causes_in_one_file_fold_too() {
    let (text, paths) = citations("src", 9);
    let project = Sandbox::with(&[("CLAUDE.md", &text), ("src/main.rs", "")]);
    for path in &paths {
        project.write(path, path);
    }
    project.commit();
    for path in &paths {
        project.remove(path).commit();
    }
    project.run("report -o ../page.html").exits(0);
    let Some(page) = &mut Page::open(&project, "../page.html") else { return };
    assert_eq!(shown(page, "#findings mark"), paths[..6]);
    assert_eq!(
        shown(page, "#findings .more summary"),
        ["Also in this file: 3 errors missing-path"]
    );
    unfold(page);
    assert_eq!(shown(page, "#findings mark"), paths);
}

#[test]
fn a_fix_says_what_it_adds_to_the_launch_if_it_adds_a_file() {
    let guide = format!("<!-- {} -->\n\n@more.md\n\n{}", "unsent ".repeat(300), filler(30));
    let project = Sandbox::with(&[
        ("CLAUDE.md", "@docs/guide.md\n\nSee `src/a.rs`.\n"),
        ("docs/guide.md", &guide),
        ("docs/more.md", &filler(15)),
        ("src/a.rs", "fn a() {}\n"),
    ]);
    project.rename("docs", "manual").rename("src/a.rs", "src/b.rs").commit();
    at_each_width(&project, |page| {
        assert_eq!(page.text("#findings").matches("corrects this").count(), 2);
        let adds = shown(page, ".adds");
        assert_eq!(adds.len(), 1);
        assert!(adds[0].starts_with("The fix adds 45.0 KB to the launch"), "{adds:?}");
        assert!(adds[0].ends_with("over the budget of 40.0 KB."), "{adds:?}");
        assert!(page.text("#findings").contains("45.0 KB more"));
    });
}
