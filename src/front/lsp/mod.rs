//! The language server. Requests are answered at once on one thread; checking happens on two others.

mod abilities;
mod colours;
mod completion;
mod documents;
mod findings;
mod hover;
mod places;
mod transport;
mod uris;

use std::io::{BufReader, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gen_lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidOpenTextDocumentParams, Location, TextDocumentIdentifier,
    TextDocumentPositionParams, TextEdit, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::front::editing::{Colour, Names};
use crate::language::text::{Source, Span};
use crate::model::resolve::Program;
use documents::{Document, Documents};
use findings::Checker;
use transport::Editor;

/// How often the bases are read again while nothing else happens. Many editors cannot watch files for a server.
const LOOK_AT_FILES: Duration = Duration::from_millis(500);

/// Serves until the editor leaves. Says whether it asked for a shutdown first, as the protocol demands.
pub(crate) fn serve(input: impl Read + Send + 'static, output: impl Write + Send + 'static) -> bool {
    let editor = Editor::new(output);
    let mut server = Server { documents: Documents::new(Checker::new(&editor)), editor, phase: Phase::Starting };
    let (mut input, (sender, messages)) = (BufReader::new(input), mpsc::sync_channel(1));
    std::thread::spawn(move || {
        std::iter::from_fn(|| transport::receive(&mut input)).try_for_each(|message| sender.send(message).ok())
    });
    loop {
        match messages.recv_timeout(LOOK_AT_FILES) {
            Ok(Ok(Message::Request(request))) => server.answer(&request),
            Ok(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
            Ok(Ok(Message::Notification(notification))) => drop(server.note(&notification)),
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(refusal)) => server.editor.answer(&Value::Null, Err(refusal)),
            Err(RecvTimeoutError::Timeout) if server.phase == Phase::Serving => server.documents.follow_bases(),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    server.phase == Phase::ShutDown
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    editor: Editor,
    documents: Documents,
    phase: Phase,
}

/// What all parameters about a document have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About {
    text_document: TextDocumentIdentifier,
}

type Refusal = (ErrorCode, String);

fn read<'a, P: Deserialize<'a>>(params: &'a Value) -> Result<P, Refusal> {
    P::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

impl Server {
    fn answer(&mut self, request: &Request) {
        let answer = match (self.phase, request.method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                self.editor.introduce(&request.params);
                Ok(introduction())
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned())),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, method) => self.about_document(method, &request.params),
        };
        self.editor.answer(&json!(request.id), answer);
    }

    fn about_document(&self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let offset = |document: &Document| {
            read::<TextDocumentPositionParams>(params).map(|at| places::offset(&document.source, at.position))
        };
        let able = self.editor.abilities();
        let answer: &dyn Fn(&Uri, &Document) -> Result<Value, Refusal> = match method {
            "textDocument/hover" => {
                &|_, document| Ok(json!(hover::at(&document.source, offset(document)?, able.hover)))
            }
            "textDocument/completion" => &|_, document| Ok(json!(completion::at(document, offset(document)?, able))),
            "textDocument/definition" => {
                &|uri, document| Ok(json!(definition(uri, &document.source, offset(document)?)))
            }
            "textDocument/semanticTokens/full" => &|_, document| Ok(json!({ "data": colours::of(&document.source) })),
            "textDocument/formatting" => &|_, document| Ok(json!(formatting(document))),
            "textDocument/codeAction" => &|uri, document| {
                Ok(json!(findings::quick_fixes(uri, document, &read::<CodeActionParams>(params)?, able)))
            },
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        };
        let uri = read::<About>(params)?.text_document.uri;
        self.documents.get(&uri).map_or(Ok(Value::Null), |document| answer(&uri, document))
    }

    /// A notification has no answer, so one that makes no sense is dropped.
    fn note(&mut self, notification: &Notification) -> Option<()> {
        let params = Some(&notification.params).filter(|_| self.phase == Phase::Serving)?;
        let uri = || read::<About>(params).ok().map(|about| about.text_document.uri);
        match notification.method.as_str() {
            "textDocument/didOpen" => {
                let opened = read::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.documents.open(&opened.uri, &opened.text, opened.version);
            }
            "textDocument/didChange" => {
                let changed = read::<DidChangeTextDocumentParams>(params).ok()?;
                self.documents.change(&uri()?, changed.content_changes, changed.text_document.version);
            }
            "textDocument/didSave" => self.documents.save(&uri()?),
            "textDocument/didClose" => self.documents.close(&uri()?),
            "workspace/didChangeWatchedFiles" => self.documents.follow_bases(),
            _ => {}
        }
        Some(())
    }
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "tittat", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["\""] },
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "semanticTokensProvider": {
                "legend": { "tokenTypes": Colour::NAMES, "tokenModifiers": colours::MODIFIERS },
                "full": true,
            },
        },
    })
}

fn definition(uri: &Uri, source: &Arc<Source>, offset: usize) -> Option<Location> {
    let program = Program::load(source);
    places::location(&Names::new(&program).definition(offset)?, uri, source)
}

/// Nothing for a file with syntax errors, which are shown already.
fn formatting(document: &Document) -> Option<Vec<TextEdit>> {
    let source = &document.source;
    let new_text = crate::front::format::format(source).ok()?;
    let range = places::range(source, Span { start: 0, end: source.text.len() });
    let is_formatted = new_text == source.text && !document.has_carriage_returns;
    Some(if is_formatted { Vec::new() } else { vec![TextEdit { range, new_text }] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::mutation::for_each_mutant;

    #[test]
    fn fuzzed_documents_get_answers_within_their_text() {
        for_each_mutant(150, |source, rng| {
            let (document, able) = (Document::new(Arc::clone(source), 0), abilities::Abilities::stated(&Value::Null));
            let offset = source.text.floor_char_boundary(rng.below(source.text.len() + 1));
            let cursor = Span { start: offset, end: offset };
            assert_eq!(places::span(source, places::range(source, cursor)), cursor);
            let hovered = hover::at(source, offset, able.hover).and_then(|hover| hover.range);
            assert!(hovered.is_none_or(|range| places::span(source, range).holds(cursor)));
            assert!(completion::at(&document, offset, able).iter().all(|item| !item.label.is_empty()));
            let lines: u32 = colours::of(source).iter().step_by(5).sum();
            assert!(lines as usize <= source.line_of(source.text.len()));
        });
    }
}
