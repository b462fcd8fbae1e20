use serde_json::json;

use crate::browser::{HOSTILE, Page};
use crate::support::*;

#[test]
fn the_report_works_offline_by_keyboard_and_in_the_dark() {
    let text = format!(
        "{}\n## \\{}\n\nSee `src/a.rs` {HOSTILE}\n",
        log(&entry(TODAY, "db", "use WAL")),
        HOSTILE.replace("><", ">\\<")
    );
    let project = Sandbox::citing(&text, &["src/a.rs"]);
    project.remove("src/a.rs").commit();
    project.run("report").exits(0);
    let Some(mut page) = Page::open(&project, "evolve-md-report.html") else { return };

    assert!(
        page.text("#findings pre").ends_with(HOSTILE) && page.text("#findings mark") == "src/a.rs"
    );
    assert!(page.text("#tokens").contains("window.hit") && page.text("#log").contains("db"));
    assert_eq!(page.eval("document.querySelectorAll('#size path').length"), 1);

    (0..5).for_each(|_| page.press("Tab"));
    page.press("Enter");
    assert_eq!(page.eval("document.querySelector('#tokens details').open"), false);

    let mut background = |scheme: &str| {
        page.send(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        page.eval("getComputedStyle(document.body).backgroundColor")
    };
    assert_ne!(background("light"), background("dark"));
    page.is_inert();
}
