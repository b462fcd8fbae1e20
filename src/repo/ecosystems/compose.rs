//! Docker Compose, and the services that its commands name.

use serde_json::Value;

use super::family::Family;
use super::flags::{Argument, Flags};
use super::formats;
use super::tasks::Tasks;
use crate::base::paths;
use crate::markdown::Document;
use crate::markdown::claims::shell::Command;
use crate::markdown::claims::{Claim, TaskClaim};
use crate::repo::{Files, Known, Unknown};

pub const FAMILY: Family =
    Family { programs: &["docker", "docker-compose"], read, ..Family::EMPTY };
pub const RUNNER: &str = "compose";

const OWN_FLAGS: Flags = Flags { switches: "", valued: "-f --file --profile --env-file" };
const VERB_FLAGS: Flags = Flags {
    switches: "-d --detach --build --rm -f --follow -T -i -t --no-deps --no-cache --wait \
        --force-recreate --remove-orphans --service-ports",
    valued: "-e --env -u --user -w --workdir --tail --since --entrypoint",
};

fn read(doc: &Document, command: &Command) -> Vec<Claim> {
    let arguments = match (command.program, command.arguments) {
        ("docker", ["compose", rest @ ..]) | ("docker-compose", rest) => rest,
        _ => return Vec::new(),
    };
    let verbs = ["up", "run", "exec", "logs", "restart", "start", "stop", "build"];
    let Some(verb) = arguments.iter().position(|word| verbs.contains(word)) else {
        return Vec::new();
    };
    let mut file = None;
    for argument in OWN_FLAGS.scan(&arguments[..verb]) {
        match argument {
            Argument::Valued("-f" | "--file", value) if file.is_none() => file = Some(value),
            Argument::Valued("--profile" | "--env-file", _) => {}
            _ => return Vec::new(),
        }
    }
    let mut claims = Vec::new();
    for argument in VERB_FLAGS.scan(&arguments[verb + 1..]) {
        match argument {
            Argument::Operand(name) => {
                let is_a_name = !name.starts_with("service") && !name.starts_with("container");
                let Some(mut task) = command.task(RUNNER, name, None).filter(|_| is_a_name) else {
                    break;
                };
                task.file = file.map(str::to_owned);
                claims.push(command.claim(doc, name, task));
                if matches!(arguments[verb], "run" | "exec") {
                    break;
                }
            }
            Argument::Unknown(_) => break,
            _ => {}
        }
    }
    claims
}

pub fn note_no_services(_: &dyn Files, _: &str, _: &Value, tasks: &mut Tasks) -> Known<()> {
    if tasks.bodies.is_empty() {
        tasks.leave_open(Unknown::Vague("the Compose file takes services from elsewhere"));
    }
    Ok(())
}

/// An override file, or one that `COMPOSE_FILE` names, adds its services.
pub fn is_in_another_file(files: &dyn Files, _: &str, task: &TaskClaim) -> Known<bool> {
    let is_compose = |path: &str| {
        paths::name(path).contains("compose") && matches!(paths::extension(path), "yml" | "yaml")
    };
    for path in files.matching(&is_compose)? {
        let Some(text) = formats::text(files, &path)? else { continue };
        if formats::yaml(&path, &text)?["services"].get(&task.name).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
