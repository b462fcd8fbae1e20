//! The wheel and the npm packages, installed on a machine without Rust.

use serde_json::{Value, json};
use tiny_http::{Response, Server};

use crate::harness::isolated;
use crate::source::{assert_works, machine, shell};
use crate::support::*;

const PACKAGES: &str = "~/source/target/packages";

fn make(project: &Sandbox, target: &str) {
    let built = built_dir().display();
    shell(project, &format!("make -C ~/source {target} BUILT='{built}' PYTHON=/usr/bin/python3"))
        .exits(0);
}

#[test]
fn pip_installs_the_wheel_and_pre_commit_stops_a_stale_commit_with_it() {
    isolated(|| {
        let project = machine();
        if shell(&project, "pre-commit --version && /usr/bin/python3 -m wheel version").status != 0
        {
            return skip("pre-commit or Python's wheel is not installed");
        }
        make(&project, "wheel");
        // The second is where Debian keeps setuptools.
        let wheels = format!("{} /usr/share/python-wheels", project.path(PACKAGES).display());
        let project = project.var("PIP_NO_INDEX", "1").var("PIP_FIND_LINKS", wheels);

        let install = "/usr/bin/python3 -m virtualenv ~/tools && ~/tools/bin/pip install evolve-md \
            && ~/tools/bin/evolve-md hooks > ~/.claude/settings.json";
        shell(&project, install).exits(0);
        assert_works(&project, "~/tools/bin/evolve-md");

        let revision = project.at("~/source").git("rev-parse HEAD");
        let config = |args: &[&str]| {
            let hooks = [json!({"id": "evolve-md", "args": args})];
            json!({"repos": [{"repo": project.path("~/source"), "rev": revision, "hooks": hooks}]})
        };
        project.write(".pre-commit-config.yaml", config(&[]).to_string()).commit();
        shell(&project, "pre-commit install && git commit --allow-empty -m next")
            .exits(1)
            .says("src/new.rs");
        project.write("CLAUDE.md", "See `src/new.rs`.\n");
        shell(&project, "git commit -am next").exits(0).says("Passed");

        project.write("~/new/.pre-commit-config.yaml", config(&["--since", "HEAD"]).to_string());
        let first =
            "cd ~/new && git init && pre-commit install && git add . && git commit -m first";
        shell(&project, first).exits(0).says("Passed");
    });
}

/// Serves the packed packages as npm's registry would, and returns its address.
fn registry(project: &Sandbox) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    let mut routes = std::collections::HashMap::new();
    for file in project.path(PACKAGES).read_dir().unwrap().map(|it| it.unwrap().path()) {
        let unpack = format!("tar -xzOf '{}' package/package.json", file.display());
        let mut manifest: Value = shell(project, &unpack).exits(0).json();
        assert!(manifest["scripts"].is_null(), "nothing may run at install: {manifest}");
        let (name, version) =
            (manifest["name"].as_str().unwrap().to_owned(), env!("CARGO_PKG_VERSION"));
        manifest["dist"] = json!({"tarball": format!("{url}/{name}.tgz")});
        let listing = json!({"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}});
        routes.insert(format!("/{name}"), listing.to_string().into_bytes());
        routes.insert(format!("/{name}.tgz"), std::fs::read(file).unwrap());
    }
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let _ = match routes.get(request.url()) {
                Some(body) => request.respond(Response::from_data(body.clone())),
                None => request.respond(Response::empty(404)),
            };
        }
    });
    url
}

#[test]
fn npx_runs_the_package_of_this_platform() {
    isolated(|| {
        let project = machine();
        if shell(&project, "npm --version").status != 0 {
            return skip("npm is not among the system's programs");
        }
        make(&project, "npm");
        // Another platform's package, which npm must leave alone.
        let other = "mkdir ~/other && cd ~/other && for name in '' -audit -capture -lint -record-loads; \
            do echo >evolve-md$name.exe; done && ~/source/scripts/npm .";
        shell(&project, &format!("{other} {PACKAGES} windows-x86_64")).exits(0);
        let project = project.var("npm_config_registry", registry(&project));

        shell(&project, "npx --yes evolve-md hooks > ~/.claude/settings.json").exits(0);
        assert_works(&project, "npx --yes evolve-md");
        shell(
            &project,
            "echo '[a](gone.md)' | npx --yes evolve-md check --stdin-filename CLAUDE.md",
        )
        .exits(1)
        .says("gone.md");
        shell(&project, "ls ~/.npm/_npx/*/node_modules").says("evolve-md-linux").omits("win32");

        let without =
            "cd ~/other && npm install --prefix . --omit optional evolve-md && npx evolve-md check";
        shell(&project, without).exits(2).says("with its optional dependencies");
    });
}
