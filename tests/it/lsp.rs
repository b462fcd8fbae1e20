//! The language server, spoken to as an editor would.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::*;

struct Editor<'a> {
    project: &'a Sandbox,
    server: Child,
    replies: BufReader<ChildStdout>,
    version: i64,
}

impl<'a> Editor<'a> {
    fn start(project: &'a Sandbox) -> Self {
        let mut command = project.command(built_dir().join("evolve-md"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { project, server, replies, version: 0 };
        let edits = json!({"documentChanges": true, "resourceOperations": ["rename"]});
        editor.ask("initialize", json!({"capabilities": {"workspace": {"workspaceEdit": edits}}}));
        editor
    }

    fn uri(&self, file: &str) -> String {
        let path =
            self.project.path(file).display().to_string().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn send_raw(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.server.stdin.as_mut().unwrap().write_all(&[header.as_bytes(), body].concat()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send_raw(
            json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes(),
        );
    }

    fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message =
                json!(Message::read(&mut self.replies).unwrap().expect("the server ended"));
            if is_it(&message) {
                return message;
            }
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.send_raw(request.to_string().as_bytes());
        self.wait_for(|message| message["id"] == 1)
    }

    /// Gives a file this text, and returns its diagnostics.
    fn types(&mut self, file: &str, text: &str) -> Vec<Value> {
        self.version += 1;
        let (version, uri) = (self.version, self.uri(file));
        let change = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]});
        self.tell("textDocument/didChange", change);
        let published = self.wait_for(|it| it["params"]["version"] == version);
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    fn actions(&mut self, file: &str, line: usize) -> Vec<Value> {
        let at = json!({"line": line, "character": 0});
        let params = json!({"textDocument": {"uri": self.uri(file)}, "range": {"start": at, "end": at}, "context": {}});
        self.ask("textDocument/codeAction", params)["result"].as_array().unwrap().clone()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

fn with_a_moved_file() -> Sandbox {
    let project = Sandbox::citing("See `src/a.rs`.\n", &["src/a.rs", "src/b.rs"]);
    project.rename("src/a.rs", "lib/a.rs").commit();
    project
}

#[test]
fn unsaved_text_is_checked_and_its_fix_lands_on_the_right_characters() {
    let project = with_a_moved_file();
    let mut editor = Editor::start(&project);
    assert_eq!(editor.types("CLAUDE.md", "See `lib/a.rs`.\n"), Vec::<Value>::new());
    let found = editor.types("CLAUDE.md", "😀 é `lib/a.rs`\r\n\r\nSee `src/a.rs`.\r\n");
    let range = json!({"start": {"line": 2, "character": 5}, "end": {"line": 2, "character": 13}});
    assert_eq!((&found[0]["code"], &found[0]["range"]), (&json!("missing-path"), &range));
    assert_eq!(editor.actions("CLAUDE.md", 0), Vec::<Value>::new());
    let fix = &editor.actions("CLAUDE.md", 2)[0];
    assert_eq!(fix["isPreferred"], true);
    assert_eq!(
        fix["edit"]["documentChanges"][0]["edits"],
        json!([{"range": range, "newText": "lib/a.rs"}])
    );
    assert_eq!(project.read("CLAUDE.md"), "See `src/a.rs`.\n");
}

#[test]
fn a_suggestion_is_offered_as_one_and_a_rename_as_a_rename() {
    let project =
        Sandbox::with(&[("CLAUDE.md", "Use tabs.\n"), (".claude.local.md", "Be brief.\n")]);
    let mut editor = Editor::start(&project);
    editor.types("CLAUDE.md", "Use tabs.\u{e0041}\u{e0042}\u{e0043}\n");
    let actions = editor.actions("CLAUDE.md", 0);
    assert_eq!(
        (&actions[0]["title"], &actions[0]["isPreferred"]),
        (&json!("Suggestion: delete it"), &json!(false))
    );
    editor.types(".claude.local.md", "Be brief.\n");
    let rename = &editor.actions(".claude.local.md", 0)[0]["edit"]["documentChanges"][0];
    assert_eq!(rename["newUri"], editor.uri("CLAUDE.local.md"));
}

#[test]
fn a_change_on_disk_is_noticed_unasked() {
    let project = with_a_moved_file();
    let mut editor = Editor::start(&project);
    assert!(editor.types("CLAUDE.md", "See `src/b.rs`.\n").is_empty());
    project.remove("src/b.rs");
    editor.wait_for(|it| it["params"]["diagnostics"][0]["code"] == "missing-path");
    project.write("src/b.rs", "");
    editor.wait_for(|it| it["params"]["diagnostics"] == json!([]));
}

#[test]
fn a_file_that_no_agent_reads_is_left_alone() {
    let project = with_a_moved_file();
    project.write("my notes.md", "");
    assert!(Editor::start(&project).types("my notes.md", "[a](gone.md)\n").is_empty());
    project.configure(json!({"include": ["*.md"]}));
    assert_eq!(Editor::start(&project).types("my notes.md", "[a](gone.md)\n").len(), 1);
}

#[test]
fn bad_input_does_not_end_the_server() {
    let project = with_a_moved_file();
    let mut editor = Editor::start(&project);
    editor.send_raw(b"{\"method\": \"textDocument/didOpen\", \"params\": \"\xff\"}");
    editor.wait_for(|it| it["params"]["message"].as_str().is_some_and(|it| it.contains("UTF-8")));
    editor
        .tell("textDocument/didOpen", json!({"textDocument": {"uri": "untitled:1", "text": "a"}}));
    editor.tell("textDocument/didChange", json!(null));
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32601);
    let too_large = editor.types("CLAUDE.md", &"x".repeat(5 << 20));
    assert!(json!(too_large).to_string().contains("4 MiB"));
    assert_eq!(editor.types("CLAUDE.md", "\0\rSee `src/a.rs`.\n").len(), 1);

    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("CLAUDE.md")}}));
    editor.wait_for(|it| it["params"]["diagnostics"] == json!([]));
    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
