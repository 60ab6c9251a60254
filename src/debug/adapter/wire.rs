//! The messages of the Debug Adapter Protocol: JSON, after a header that gives its length.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use serde::Deserialize;
use serde_json::{Value, json};

/// No request of an editor's comes near this.
const MOST_BYTES: u64 = 1 << 24;
const LONGEST_HEADER: u64 = 1024;

#[derive(Deserialize)]
pub struct Request {
    seq: u64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

pub struct Wire {
    requests: Receiver<Result<Request, String>>,
    output: Box<dyn Write>,
    sent: u64,
    /// The editor has gone, or has said goodbye.
    pub is_closed: bool,
    /// Why it was closed, if that was not meant.
    pub problem: Option<String>,
}

/// `None` at the end of the input.
fn read_request(input: &mut impl BufRead) -> Result<Option<Request>, String> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut line).map_err(|error| error.to_string())? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None => break,
        }
    }
    let length =
        length.filter(|&length| length <= MOST_BYTES).ok_or("a message has no Content-Length of up to 16 MiB")?;
    serde_json::from_reader(input.take(length))
        .map(Some)
        .map_err(|error| format!("a message is not a request: {error}"))
}

impl Wire {
    pub fn on_standard_streams() -> Self {
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            _ = std::iter::from_fn(|| read_request(&mut input).transpose())
                .try_for_each(|request| sender.send(request));
        });
        Self { requests, output: Box::new(io::stdout()), sent: 0, is_closed: false, problem: None }
    }

    pub fn receive(&mut self, waits: bool) -> Option<Request> {
        let received = match waits {
            _ if self.is_closed => return None,
            true => self.requests.recv().map_err(TryRecvError::from),
            false => self.requests.try_recv(),
        };
        match received {
            Ok(Ok(request)) => return Some(request),
            Ok(Err(problem)) => (self.is_closed, self.problem) = (true, Some(problem)),
            Err(error) => self.is_closed = error == TryRecvError::Disconnected,
        }
        None
    }

    fn send(&mut self, mut message: Value) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let text = message.to_string();
        if let Err(error) =
            write!(self.output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| self.output.flush())
        {
            self.problem =
                self.problem.take().or((!self.is_closed).then(|| format!("the editor cannot be written to: {error}")));
            self.is_closed = true;
        }
    }

    pub fn respond(&mut self, request: &Request, result: Result<Value, String>) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command });
        response["success"] = result.is_ok().into();
        match result {
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        self.send(response);
    }

    pub fn announce(&mut self, event: &str, body: Value) {
        self.send(json!({ "type": "event", "event": event, "body": body }));
    }

    /// To the editor's console. `category` is "stdout", "stderr" or "console".
    pub fn show(&mut self, category: &str, text: &str) {
        if !text.is_empty() {
            self.announce("output", json!({ "category": category, "output": text }));
        }
    }
}
