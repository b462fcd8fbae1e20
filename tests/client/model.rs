//! A Messages API on loopback that records requests and replays scripted replies.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// A reply that calls one tool.
pub fn call(tool: &str, input: Value) -> Value {
    json!({"type": "tool_use", "name": tool, "input": input})
}

/// A reply that is text alone.
pub fn say(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

pub fn bash(command: &str) -> Value {
    call("Bash", json!({"command": command, "description": "scripted"}))
}

pub struct Model {
    pub url: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Model {
    /// Answers each POST with the events that `respond` gives for its URL and body, and
    /// records the bodies for which it says so.
    pub fn serve(
        mut respond: impl FnMut(&str, &Value) -> Option<(bool, Vec<Value>)> + Send + 'static,
    ) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let model =
            Self { url: format!("http://{}", server.server_addr()), requests: Arc::default() };
        let requests = Arc::clone(&model.requests);
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let Some((is_turn, events)) = respond(request.url(), &body) else {
                    let _ = request.respond(Response::empty(404));
                    continue;
                };
                requests.lock().unwrap().extend(is_turn.then_some(body));
                let stream: String = events
                    .iter()
                    .map(|event| {
                        format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())
                    })
                    .collect();
                let kind = Header::from_bytes("content-type", "text/event-stream").unwrap();
                let _ = request.respond(Response::from_string(stream).with_header(kind));
            }
        });
        model
    }

    /// After the script, the model says "done".
    pub fn scripted(script: Vec<Value>) -> Self {
        let mut script = VecDeque::from(script);
        Self::replying(move |_| script.pop_front())
    }

    /// `reply` is given each turn's request. Where it has no reply, the model says "done".
    pub fn replying(mut reply: impl FnMut(&Value) -> Option<Value> + Send + 'static) -> Self {
        let mut serial = 0;
        Self::serve(move |url, body| {
            let messages = body["messages"].as_array().filter(|_| !url.contains("count_tokens"))?;
            let last_user = messages.iter().rfind(|message| message["role"] == "user")?;
            let is_compaction = last_user.to_string().contains("create a detailed summary of");
            let is_turn =
                !is_compaction && body["tools"].as_array().is_some_and(|tools| !tools.is_empty());
            let text = if is_compaction { "<summary>Summary.</summary>" } else { "done" };
            let block = is_turn.then(|| reply(body)).flatten().unwrap_or_else(|| say(text));
            serial += 1;
            Some((is_turn, message_events(serial, body, &block)))
        })
    }

    /// What the model was sent for each of its turns.
    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }
}

/// A reply may be a list of blocks, as when tools are called side by side.
fn message_events(serial: usize, request: &Value, reply: &Value) -> Vec<Value> {
    let blocks = reply.as_array().map_or(std::slice::from_ref(reply), Vec::as_slice);
    let stop =
        if blocks.iter().any(|it| it["type"] == "tool_use") { "tool_use" } else { "end_turn" };
    let usage = json!({"input_tokens": 100, "output_tokens": 10});
    let message = json!({
        "id": format!("msg_{serial}"), "type": "message", "role": "assistant",
        "model": request["model"], "content": [], "stop_reason": null, "usage": usage,
    });
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, block) in blocks.iter().enumerate() {
        let (start, delta) = if block["type"] == "tool_use" {
            (
                json!({"type": "tool_use", "id": format!("toolu_{serial}_{index}"), "name": block["name"], "input": {}}),
                json!({"type": "input_json_delta", "partial_json": block["input"].to_string()}),
            )
        } else {
            (say(""), json!({"type": "text_delta", "text": block["text"]}))
        };
        events.extend([
            json!({"type": "content_block_start", "index": index, "content_block": start}),
            json!({"type": "content_block_delta", "index": index, "delta": delta}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    events.push(json!({"type": "message_delta", "usage": usage, "delta": {"stop_reason": stop}}));
    events.push(json!({"type": "message_stop"}));
    events
}
