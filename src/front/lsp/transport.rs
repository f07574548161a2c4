//! Messages to and from the editor.

use std::io::{BufRead, Read, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Refusal;
use super::abilities::Abilities;

/// The next message, or why what came is none. `None` at the end of the input.
pub(super) fn receive(input: &mut impl BufRead) -> Option<Result<Message, Refusal>> {
    const LENGTH_HEADER: &str = "content-length:";
    let (mut length, mut has_header) = (None, false);
    for line in input.split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).trim().to_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // After a wrong length, what is left of that message comes before the next header.
        length = line.rsplit_once(LENGTH_HEADER).map_or(length, |(_, number)| number.trim().parse::<u64>().ok());
    }
    let Some(length) = length else {
        return has_header.then(|| Err((ErrorCode::ParseError, "the message has no Content-Length".to_owned())));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|read| *read as u64 == length)?;
    Some(match serde_json::from_slice::<Value>(&body) {
        Ok(value) => Message::deserialize(value)
            .map_err(|_| (ErrorCode::InvalidRequest, "this is no request, notification or response".to_owned())),
        Err(error) => Err((ErrorCode::ParseError, error.to_string())),
    })
}

/// The way back to the editor, shared between threads.
#[derive(Clone)]
pub(super) struct Editor {
    output: Arc<Mutex<dyn Write + Send>>,
    abilities: Arc<OnceLock<Abilities>>,
}

impl Editor {
    pub(super) fn new(output: impl Write + Send + 'static) -> Self {
        Self { output: Arc::new(Mutex::new(output)), abilities: Arc::default() }
    }

    /// Takes note of what the editor says of itself in `initialize`.
    pub(super) fn introduce(&self, params: &Value) {
        self.abilities.get_or_init(|| Abilities::stated(&params["capabilities"]["textDocument"]));
    }

    pub(super) fn abilities(&self) -> Abilities {
        self.abilities.get().copied().unwrap_or_else(|| Abilities::stated(&Value::Null))
    }

    pub(super) fn notify(&self, method: &str, params: &Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// `id` is null if the request could not be read.
    pub(super) fn answer(&self, id: &Value, answer: Result<Value, Refusal>) {
        self.send(&match answer {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            Err((code, message)) => {
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } })
            }
        });
    }

    fn send(&self, message: &Value) {
        let (body, mut output) = (message.to_string(), self.output.lock().unwrap_or_else(PoisonError::into_inner));
        // If the editor has gone, its end of the input closes too, and that ends the server.
        let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
    }
}
