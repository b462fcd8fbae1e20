//! Repositories in which history is short, odd or changing.

use crate::support::*;

fn with_a_deletion() -> Sandbox {
    let project =
        Sandbox::citing("See `src/a.rs` and `src/b.rs`.\n", &["src/a.rs", "src/b.rs", "ui/c.rs"]);
    project.remove("src/a.rs").commit();
    project.commit();
    project
}

fn clone(project: &Sandbox, options: &str) -> Sandbox {
    project.git("config uploadpack.allowFilter true");
    project.git(&format!(
        "clone -q {options} 'file://{}' ../clone",
        project.root.display().to_string().replace('\\', "/")
    ));
    project.at("../clone")
}

#[test]
fn a_shallow_clone_proves_what_it_can_and_names_the_cure() {
    let shallow = clone(&with_a_deletion(), "--depth 1");
    shallow.run("check").exits(0).says("git fetch --unshallow");
    assert_eq!(shallow.remove("src/b.rs").errors(), ["src/b.rs"]);
    shallow.git("fetch -q --unshallow");
    assert_eq!(shallow.errors(), ["src/a.rs", "src/b.rs"]);
}

#[test]
fn a_clone_without_old_blobs_still_has_its_removals() {
    assert_eq!(clone(&with_a_deletion(), "--filter=blob:none").errors(), ["src/a.rs"]);
}

#[test]
fn a_clone_without_old_trees_says_so() {
    clone(&with_a_deletion(), "--filter=tree:0").run("check").exits(0).says("--refetch");
}

#[test]
fn a_sparse_checkout_has_lost_nothing() {
    let project = with_a_deletion();
    project.git("sparse-checkout set --sparse-index ui");
    assert_eq!(project.errors(), ["src/a.rs"]);
}

#[test]
fn without_a_readable_repository_the_check_is_skipped() {
    let project = with_a_deletion();
    project.git("config core.repositoryFormatVersion 1");
    project.write(".git/config", project.read(".git/config") + "[extensions]\nunheardOf = true\n");
    project.run("check").exits(0).says("cannot be opened");
    project.rename(".git", "../gone").run("check").exits(0).says("git init");
}

#[test]
fn the_cache_follows_a_rewritten_branch_and_may_be_corrupt() {
    let project = with_a_deletion();
    assert_eq!(project.errors(), ["src/a.rs"]);
    project.git("reset -q --hard HEAD~2");
    project.remove("src/b.rs").commit();
    assert_eq!(project.errors(), ["src/b.rs"]);
    for dir in project.path("~/.claude/evolving-claude-md/cache").read_dir().unwrap() {
        std::fs::write(dir.unwrap().path().join("history"), "garbage").unwrap();
    }
    assert_eq!(project.errors(), ["src/b.rs"]);
}
