//! Runs the real client with an empty environment, a throw-away home and a made-up key,
//! in a network namespace that has only loopback.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::model::Model;
use crate::support::*;

const INSIDE: &str = "EVOLVE_MD_TEST_OUTER_NAMESPACE";
const SEARCH_PATH: &str = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

/// Brings loopback up and hides `/tmp`, but for the two directories that the test needs.
const ENTER: &str = r#"
set -e
ip link set lo up
exec 3<"$1" 4<"$2"
mount -t tmpfs tmpfs /tmp
mkdir -p "$1" "$2"
mount --no-canonicalize --rbind /proc/self/fd/3 "$1"
mount --no-canonicalize --rbind /proc/self/fd/4 "$2"
shift 2
exec timeout 1500 "$@"
"#;

pub fn client_path(name: &str) -> PathBuf {
    source_root().join("target/clients").join(name)
}

/// Runs the calling test again inside fresh namespaces, and `body` only there.
pub fn isolated(body: impl FnOnce()) {
    let namespace = std::fs::read_link("/proc/self/ns/net").unwrap();
    if let Some(outer) = std::env::var_os(INSIDE) {
        assert_ne!(Path::new(&outer), namespace, "not in a namespace of its own");
        return body();
    }
    if !client_path("claude").exists() {
        return skip("the client is not installed; `make test` does that with npm");
    }
    let unshare = || {
        let mut command = Command::new("unshare");
        command.env_clear().env("PATH", SEARCH_PATH).args(["--net", "--mount", "--map-root-user"]);
        command
    };
    if !unshare()
        .args(["ip", "link", "set", "lo", "up"])
        .status()
        .is_ok_and(|status| status.success())
    {
        return skip("network namespaces or `ip` are not available");
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let mut command = unshare();
    command
        .env(INSIDE, namespace)
        .args(["sh", "-c", ENTER, "sh"])
        .args([source_root(), built_dir()]);
    command.arg(std::env::current_exe().unwrap()).args([
        "--exact",
        &test,
        "--include-ignored",
        "--nocapture",
    ]);
    Run::from(command.output().unwrap()).exits(0).says("1 passed");
}

/// What happened in a session.
#[derive(Default)]
pub struct Transcript {
    /// The request bodies of the model's turns.
    pub requests: Vec<Value>,
    pub events: Vec<Value>,
    /// The permission prompts that a user would have seen.
    pub prompts: Vec<Value>,
}

impl Transcript {
    /// The conversation as the model saw it in a turn.
    pub fn sent(&self, turn: usize) -> String {
        self.requests[turn]["messages"].to_string()
    }

    pub fn last_sent(&self) -> String {
        self.sent(self.requests.len() - 1)
    }

    pub fn hooks(&self, event: &str) -> Vec<&Value> {
        self.events
            .iter()
            .filter(|each| each["subtype"] == "hook_response" && each["hook_event"] == event)
            .collect()
    }

    #[track_caller]
    pub fn has_no_hook_error(&self) {
        for hook in self.events.iter().filter(|event| event["subtype"] == "hook_response") {
            assert_eq!(
                (&hook["outcome"], &hook["stderr"]),
                (&json!("success"), &json!("")),
                "{hook}"
            );
        }
    }
}

impl Sandbox {
    fn client(&self, url: &str) -> Command {
        self.calling_client(&client_path("claude"), url)
    }

    /// The client, or a program that starts it, with the model at `url`.
    pub fn calling_client(&self, program: &Path, url: &str) -> Command {
        assert!(std::env::var_os(INSIDE).is_some(), "the client runs only inside `isolated`");
        let mut command = self.command("timeout");
        command.arg("120").arg(program);
        command.env("CLAUDE_CONFIG_DIR", self.path("~/.claude")).envs([
            ("ANTHROPIC_API_KEY", "sk-ant-made-up-key"),
            ("ANTHROPIC_BASE_URL", url),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("DISABLE_AUTOUPDATER", "1"),
        ]);
        command
    }

    pub fn claude(&self, arguments: &[&str]) -> Run {
        self.client("http://127.0.0.1:9").args(arguments).output().unwrap().into()
    }

    /// Stages the package as `make dist` does, under a path with a space and Cyrillic letters.
    pub fn stage(&self) -> String {
        let dist = self.path("~/мои плагины/dist");
        let staged =
            self.command(source_root().join("scripts/dist")).args([built_dir(), &dist]).output();
        Run::from(staged.unwrap()).exits(0);
        dist.display().to_string()
    }

    pub fn install_from(&self, source: &str) -> &Self {
        self.claude(&["plugin", "marketplace", "add", source]).exits(0);
        self.claude(&["plugin", "install", "evolving-claude-md@evolve-md"]).exits(0);
        self
    }

    pub fn install(&self) -> &Self {
        self.install_from(&self.stage())
    }

    /// Sends each prompt when the last has finished, and says yes to permission prompts.
    pub fn session(&self, prompts: &[&str], script: Vec<Value>) -> Transcript {
        self.session_with(prompts, &Model::scripted(script))
    }

    pub fn session_with(&self, prompts: &[&str], model: &Model) -> Transcript {
        let mut command = self.client(&model.url);
        command.args([
            "-p",
            "--verbose",
            "--include-hook-events",
            "--permission-prompt-tool",
            "stdio",
        ]);
        command.args([
            "--permission-mode",
            "default",
            "--input-format",
            "stream-json",
            "--output-format",
            "stream-json",
        ]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take();
        let mut prompts = prompts
            .iter()
            .map(|text| json!({"type": "user", "message": {"role": "user", "content": text}}));
        let mut send = |message: Option<Value>| match (&mut stdin, message) {
            (Some(stdin), Some(message)) => writeln!(stdin, "{message}").unwrap(),
            _ => stdin = None,
        };
        send(prompts.next());
        let mut transcript = Transcript::default();
        for line in BufReader::new(child.stdout.take().unwrap()).lines() {
            let event: Value = serde_json::from_str(&line.unwrap()).unwrap();
            if event["type"] == "result" {
                send(prompts.next());
            } else if event["type"] == "control_request" {
                let answer =
                    json!({"behavior": "allow", "updatedInput": event["request"]["input"]});
                let response = json!({"subtype": "success", "request_id": event["request_id"], "response": answer});
                send(Some(json!({"type": "control_response", "response": response})));
                transcript.prompts.push(event["request"].clone());
            }
            transcript.events.push(event);
        }
        assert!(child.wait().unwrap().success(), "{:#?}", transcript.events.last());
        transcript.requests = model.requests();
        transcript.has_no_hook_error();
        transcript
    }
}
