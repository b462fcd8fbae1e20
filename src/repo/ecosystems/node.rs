//! npm, pnpm, yarn and bun.

use serde_json::Value;

use super::family::Family;
use super::flags::{Argument, Flags, is_listed};
use super::formats::{self, entries};
use super::pins::{PinFile, PinKind, Pins, Sharing};
use super::ranges;
use super::runner::{Parser, Runner};
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::shell::Command;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known};

pub const FAMILY: Family = Family {
    programs: &["npm", "pnpm", "yarn", "bun", "npx", "bunx", "deno"],
    interpreters: &["node", "tsx", "ts-node"],
    installers: &["npm", "pnpm", "yarn", "bun", "deno"],
    wrappers: &[&["npx"], &["bunx"]],
    read,
    runners: &[SCRIPTS],
    pin_files: &[
        PinFile { names: &["package.json"], read: package_pins },
        PinFile { names: &["pnpm-workspace.yaml"], read: catalog_pins },
    ],
    aliases: &[
        ("nodejs", "node"),
        ("nextjs", "next"),
        ("vuejs", "vue"),
        ("tailwind", "tailwindcss"),
    ],
    watched: &["package.json", "pnpm-workspace.yaml"],
};

const SCRIPTS: Runner = Runner {
    id: "script",
    noun: "script",
    manifests: &["package.json"],
    parser: Parser::Custom(scripts),
    implies,
    plugin_signs: &[("package.yaml", "scripts"), ("package.json5", "scripts")],
    ..Runner::PLAIN
};

struct Manager {
    flags: Flags,
    /// Its own commands, which win over a script of the same name.
    builtins: &'static str,
}

const NPM: Manager = Manager {
    flags: Flags {
        switches: "-s --silent -q --quiet --verbose --ignore-scripts --foreground-scripts \
            --workspaces -ws --ws --include-workspace-root",
        valued: "--prefix -C --workspace -w --loglevel --script-shell",
    },
    builtins: "",
};

const PNPM: Manager = Manager {
    flags: Flags {
        switches: "-s --silent -r --recursive -w --workspace-root --parallel --stream --no-bail \
            --sequential --aggregate-output",
        valued: "--dir -C --prefix --filter -F --reporter --workspace-concurrency --loglevel",
    },
    builtins: "add approve-builds audit bin cache config create dedupe deploy dlx doctor env exec \
        fetch help i import init install licenses link list ln login ls outdated pack patch \
        patch-commit prune publish rebuild recursive remove rm root self-update setup store \
        uninstall unlink up update upgrade version view why",
};

const YARN: Manager = Manager {
    flags: Flags { switches: "-s --silent --verbose", valued: "--cwd" },
    builtins: "add audit bin cache check config constraints create dedupe dlx exec explain global \
        help import info init install licenses link list login node npm outdated pack patch plugin \
        publish rebuild remove set unlink unplug up upgrade version versions why workspaces",
};

const BUN: Manager = Manager {
    flags: Flags {
        switches: "--silent -b --bun --watch --hot --smol --workspaces",
        valued: "--cwd --filter -F --env-file --elide-lines",
    },
    builtins: "a add audit build c ci create exec i info init install link outdated patch pm \
        publish remove repl rm test unlink update upgrade why x",
};

/// With one of these after the script's name, npm needs no such script here.
const NPM_ESCAPES: &str = "--if-present -g --global";
const DEPENDENCY_SECTIONS: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    script_claim(doc, command).into_iter().collect()
}

fn script_claim(doc: &Document, command: &Command) -> Option<Claim> {
    let program = command.program;
    let manager = match program {
        "npm" => NPM,
        "pnpm" => PNPM,
        "yarn" => YARN,
        "bun" => BUN,
        _ => return None,
    };
    let (mut dir, mut packages, mut name, mut has_run) = (None, Vec::new(), None, false);
    let mut arguments = manager.flags.scan(command.arguments).into_iter();
    while let Some(argument) = arguments.next() {
        match argument {
            Argument::Valued("--prefix" | "-C" | "--dir" | "--cwd", value) => dir = Some(value),
            Argument::Valued("--filter" | "-F" | "--workspace" | "-w", value) => {
                packages.push(value)
            }
            Argument::Switch(
                "-r" | "--recursive" | "--parallel" | "--workspaces" | "-ws" | "--ws" | "-w"
                | "--workspace-root",
            ) if packages.is_empty() => packages.push(Tasks::EVERY_PACKAGE),
            Argument::Unknown(flag) if name.is_none() || is_listed(NPM_ESCAPES, flag) => {
                return None;
            }
            Argument::Operand(_) if name.is_some() => {}
            Argument::Operand("run" | "run-script") if !has_run => has_run = true,
            Argument::Operand("workspace") if program == "yarn" && !has_run => {
                let Argument::Operand(package) = arguments.next()? else { return None };
                packages.push(package);
            }
            Argument::Operand(word) => name = Some(word),
            _ => {}
        }
        // Only npm reads flags after the name. The others hand them to the script.
        if name.is_some() && program != "npm" {
            break;
        }
    }
    let name = name?;
    let is_script = match program {
        "npm" => has_run || matches!(name, "test" | "start"),
        _ => has_run || !is_listed(manager.builtins, name),
    };
    if !is_script {
        return None;
    }
    let mut task = command.task(SCRIPTS.id, name, dir)?;
    // yarn and bun run a dependency's executable even after `run`. None has a colon in its name.
    task.is_explicit = name.contains(':') || has_run && matches!(program, "npm" | "pnpm");
    task.package = match packages[..] {
        [] => None,
        [package] | [Tasks::EVERY_PACKAGE, package] => Some(package.to_owned()),
        _ => Some(Tasks::EVERY_PACKAGE.to_owned()),
    };
    // From version 2, yarn finds a name with a colon in any member of the workspace.
    task.is_placed &= program != "yarn" || !name.contains(':');
    Some(command.claim(doc, name, task))
}

fn scripts(_: &dyn Files, path: &str, text: &str) -> Known<Tasks> {
    let json = formats::json(path, text)?;
    let script = |(name, body): (&String, &Value)| {
        (name.clone(), body.as_str().unwrap_or_default().to_owned())
    };
    Ok(Tasks {
        bodies: entries(&json["scripts"]).map(script).collect(),
        package: json["name"].as_str().map(str::to_owned),
        ..Tasks::default()
    })
}

fn implies(files: &dyn Files, dir: &str, task: &TaskClaim) -> Known<bool> {
    let name = task.name.as_str();
    match name {
        "env" => return Ok(true),
        "start" | "restart" if files.has(&paths::child(dir, "server.js"))? => return Ok(true),
        _ if task.is_explicit => return Ok(false),
        _ => {}
    }
    for dir in std::iter::once(dir).chain(paths::parents(dir)) {
        let json = formats::json_file(files, &paths::child(dir, "package.json"))?;
        let mut dependencies = DEPENDENCY_SECTIONS.iter().flat_map(|key| entries(&json[key]));
        if dependencies.any(|(package, _)| package.split(['@', '/']).any(|part| part == name)) {
            return Ok(true);
        }
    }
    // bun runs a file that is named without its extension.
    let is_its_file = |path: &str| {
        paths::stem(path) == name && is_listed("ts tsx js jsx mjs", paths::extension(path))
    };
    Ok(files.children(dir)?.iter().any(|(path, _)| is_its_file(path)))
}

fn package_pins(pins: &mut Pins, text: &str) -> Known<()> {
    let json = formats::json(pins.manifest, text)?;
    pins.own(json["name"].as_str(), json["version"].as_str());
    for (name, spec) in DEPENDENCY_SECTIONS.iter().flat_map(|key| specs(&json[key])) {
        // A member of the workspace states its own version.
        if !spec.starts_with("workspace:") {
            let pin = pins.add(PinKind::Dependency, name, spec, ranges::npm);
            if spec.starts_with("catalog:") {
                pin.sharing = Sharing::Takes;
            }
        }
    }
    add_catalogs(pins, &json);
    add_catalogs(pins, &json["workspaces"]);
    for (name, spec) in specs(&json["engines"]).chain(specs(&json["volta"])) {
        pins.add(PinKind::Toolchain, name, spec, ranges::npm);
    }
    if let Some((name, spec)) = json["packageManager"].as_str().and_then(|id| id.split_once('@')) {
        let version = spec.split_once('+').map_or(spec, |(version, _hash)| version);
        pins.add(PinKind::Toolchain, name, version, ranges::exact);
    }
    Ok(())
}

fn specs(table: &Value) -> impl Iterator<Item = (&str, &str)> {
    entries(table).filter_map(|(name, spec)| Some((name.as_str(), spec.as_str()?)))
}

fn catalog_pins(pins: &mut Pins, text: &str) -> Known<()> {
    add_catalogs(pins, &formats::yaml(pins.manifest, text)?);
    Ok(())
}

fn add_catalogs(pins: &mut Pins, holder: &Value) {
    let named = entries(&holder["catalogs"]).map(|(_, catalog)| catalog);
    for (name, spec) in named.chain([&holder["catalog"]]).flat_map(specs) {
        pins.add(PinKind::Dependency, name, spec, ranges::npm).sharing = Sharing::Offers;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_manager_reads_its_own_flags() {
        for (line, tasks) in [
            ("npm run a --port 3", "script:a"),
            ("npm run a -w web", "script:a#web"),
            ("npm run a -- -w web", "script:a"),
            ("npm --prefix=web test", "script:test@web?"),
            ("npm run a --if-present", ""),
            ("npm ci", ""),
            ("pnpm a:b --filter web", "script:a:b"),
            ("pnpm run --filter web a", "script:a#web"),
            ("pnpm -r --filter web a", "script:a#web?"),
            ("pnpm -r run a", "script:a#*"),
            ("pnpm --new-flag value a", ""),
            ("pnpm -C $DIR run a", ""),
            ("pnpm deploy", ""),
            ("pnpm run deploy", "script:deploy"),
            ("yarn run a --cwd web", "script:a?"),
            ("yarn --cwd web a", "script:a@web?"),
            ("yarn workspace @x/web run a:b", "script:a:b#@x/web"),
            ("yarn workspaces foreach run a", ""),
            ("bun test", ""),
            ("bun run --cwd web test", "script:test@web?"),
            ("bun run src/a.ts", ""),
        ] {
            assert_eq!(FAMILY.tasks_of(line), tasks, "{line}");
        }
    }
}
