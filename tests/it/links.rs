use crate::support::*;

#[test]
fn a_link_needs_its_file_and_its_heading() {
    let text = "# Top Part\n\n[a](docs/My%20Guide.md#set-up--run) [b](#top-part) [c](docs/nope.md)\n\
        [d](docs/My%20Guide.md#gone) [e](https://example.com/x.md) [f](url) [g](#nowhere) [h](docs/My%20Guide.md#mark)\n";
    let project = Sandbox::with(&[
        ("CLAUDE.md", text),
        ("docs/My Guide.md", "## Set up & `run`\n<a id=\"mark\"></a>\n"),
    ]);
    assert_eq!(project.found("broken-link"), ["docs/nope.md", "docs/My%20Guide.md", "#nowhere"]);
}

#[test]
fn a_moved_target_is_relinked_from_the_citing_file() {
    let project = Sandbox::with(&[
        ("ui/CLAUDE.md", "[a](../SETUP.md#x) [b][r]\n\n[r]: ../SETUP.md\n"),
        ("SETUP.md", "# X\n"),
    ]);
    project.rename("SETUP.md", "my docs/SETUP.md").run("check --fix").exits(0);
    assert_eq!(
        project.read("ui/CLAUDE.md"),
        "[a](../my%20docs/SETUP.md#x) [b][r]\n\n[r]: ../my%20docs/SETUP.md\n"
    );
}

#[test]
fn an_anchor_may_be_named_without_quotes() {
    let page = "# A\n\n<a name=setup></a>\n<span id=two words>\n";
    let text = "See [a](a.md#setup), [b](a.md#two) and [c](a.md#words).";
    assert_eq!(Sandbox::with(&[("CLAUDE.md", text), ("a.md", page)]).errors(), ["a.md"]);
}
