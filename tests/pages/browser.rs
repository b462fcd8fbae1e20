//! Chromium, driven over its debugging pipe, in a network namespace with no way out.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::*;

pub const HOSTILE: &str =
    "</script><script>window.hit=1</script><img src=//x.test/a onerror=window.hit=1>";

/// A phone, a narrow window and a laptop.
pub const WIDTHS: [u32; 3] = [390, 900, 1400];

/// Chromium speaks on descriptors 3 and 4. Its own sandbox cannot start inside ours.
const LAUNCH: &str = "exec timeout 120 unshare --net --map-root-user chromium --headless --no-sandbox --disable-gpu \
    --window-size=1400,900 --remote-debugging-pipe --user-data-dir=\"$HOME/browser\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub struct Page {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    events: Vec<Value>,
}

impl Page {
    /// `None` when the test has to be skipped.
    pub fn open(project: &Sandbox, file: &str) -> Option<Self> {
        Self::open_at(project, file, 1400)
    }

    /// Loads the page in a viewport of this width.
    pub fn open_at(project: &Sandbox, file: &str, width: u32) -> Option<Self> {
        if project.spawn("sh", "-c 'unshare --net --map-root-user chromium --version'", "").status
            != 0
        {
            skip("chromium or network namespaces are not available");
            return None;
        }
        let mut browser = project
            .command("sh")
            .args(["-c", LAUNCH])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(browser.stdout.take().unwrap());
        let mut page = Self { browser, replies, session: Value::Null, events: Vec::new() };
        let target = page.send("Target.createTarget", json!({"url": "about:blank"}));
        page.session = page.send(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        )["sessionId"]
            .clone();
        for domain in ["Page", "Network", "Runtime", "Log"] {
            page.send(&format!("{domain}.enable"), json!({}));
        }
        page.resize(width);
        page.events.clear();
        page.send(
            "Page.navigate",
            json!({"url": format!("file://{}", project.path(file).display())}),
        );
        while page.eval("location.protocol + document.readyState") != "file:complete" {}
        page.settle();
        Some(page)
    }

    /// Sets the viewport itself, since no window can be as narrow as a phone.
    pub fn resize(&mut self, width: u32) {
        self.send(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}),
        );
        self.settle();
        assert_eq!(self.eval("innerWidth"), width);
    }

    /// Waits until a frame has been drawn, and so until the page's observers have run.
    pub fn settle(&mut self) {
        let frame = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))";
        self.send("Runtime.evaluate", json!({"expression": frame, "awaitPromise": true}));
    }

    pub fn send(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.browser.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let message: Value =
                serde_json::from_slice(bytes.strip_suffix(b"\0").expect("the browser has gone"))
                    .unwrap();
            if message["id"] == 1 {
                return message["result"].clone();
            }
            self.events.push(message);
        }
    }

    #[track_caller]
    pub fn eval(&mut self, script: &str) -> Value {
        let result =
            self.send("Runtime.evaluate", json!({"expression": script, "returnByValue": true}));
        assert!(result["exceptionDetails"].is_null(), "{script}: {result}");
        result["result"]["value"].clone()
    }

    /// The visible text of the first element that matches.
    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({}).innerText", json!(selector)))
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// A real key press, by the key's name in `KeyboardEvent.key`.
    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            " " => (32, " "),
            "End" => (35, ""),
            "Home" => (36, ""),
            "ArrowLeft" => (37, ""),
            "ArrowUp" => (38, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            _ => panic!("no code is known for the key {key:?}"),
        };
        for kind in ["keyDown", "keyUp"] {
            self.send(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    /// No request but the page's own, no error, and no script of the user's has run.
    #[track_caller]
    pub fn is_inert(&mut self) {
        assert_eq!(self.eval("window.hit ?? document.images.length"), 0);
        let count =
            |method: &str| self.events.iter().filter(|event| event["method"] == method).count();
        let counts =
            ["Network.requestWillBeSent", "Runtime.exceptionThrown", "Log.entryAdded"].map(count);
        assert_eq!(counts, [1, 0, 0], "{:#?}", self.events);
    }
}

impl Drop for Page {
    /// The browser ends when its pipe closes.
    fn drop(&mut self) {
        drop(self.browser.stdin.take());
        let _ = self.browser.wait();
    }
}
