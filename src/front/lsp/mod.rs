//! The language server. Requests are answered at once on one thread; checking happens on two others.

mod colours;
mod completion;
mod findings;
mod hover;
mod names;
mod places;
mod uris;

use std::collections::HashMap;
use std::io::{BufRead, ErrorKind, Write};
use std::sync::{Arc, Mutex, PoisonError};

use gen_lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidOpenTextDocumentParams, Location, TextDocumentContentChangeEvent,
    TextDocumentIdentifier, TextDocumentPositionParams, TextEdit, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::language::text::{Source, Span};
use crate::model::resolve::Program;
use findings::{Checker, Depth, Findings};

/// Serves until the editor leaves. Says whether it asked for a shutdown first, as the protocol demands.
pub(crate) fn serve(input: &mut impl BufRead, output: impl Write + Send + 'static) -> bool {
    let editor = Editor(Arc::new(Mutex::new(output)));
    let mut server =
        Server { checker: Checker::new(&editor), editor, documents: HashMap::new(), phase: Phase::Starting };
    loop {
        match Message::read(input) {
            Ok(Some(Message::Request(request))) => server.answer(request),
            Ok(Some(Message::Notification(notification))) if notification.method == "exit" => break,
            Ok(Some(Message::Notification(notification))) => drop(server.note(notification)),
            Ok(Some(Message::Response(_))) => {}
            // One malformed message is no reason to leave the author without a server.
            Err(error) if error.kind() == ErrorKind::InvalidData => {}
            Ok(None) | Err(_) => break,
        }
    }
    server.phase == Phase::ShutDown
}

/// The way back to the editor, shared between threads.
#[derive(Clone)]
struct Editor(Arc<Mutex<dyn Write + Send>>);

impl Editor {
    fn send(&self, message: impl Into<Message>) {
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // If the editor has gone, its end of the input closes too, and that ends the server.
        let _ = message.into().write(&mut &mut *output);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

/// A file as the editor has it, saved or not.
struct Document {
    source: Arc<Source>,
    version: i32,
    findings: Arc<Findings>,
}

struct Server {
    editor: Editor,
    checker: Checker,
    documents: HashMap<Uri, Document>,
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
    fn answer(&mut self, request: Request) {
        let answer = match (self.phase, request.method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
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
        self.editor.send(match answer {
            Ok(result) => Response::new_ok(request.id, result),
            Err((code, message)) => Response::new_err(request.id, code as i32, message),
        });
    }

    fn about_document(&self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let offset = |document: &Document| {
            read::<TextDocumentPositionParams>(params).map(|at| places::offset(&document.source, at.position))
        };
        let answer: &dyn Fn(&Uri, &Document) -> Result<Value, Refusal> = match method {
            "textDocument/hover" => &|_, document| Ok(json!(hover::at(&document.source, offset(document)?))),
            "textDocument/completion" => &|_, document| Ok(json!(completion::at(document, offset(document)?))),
            "textDocument/definition" => {
                &|uri, document| Ok(json!(definition(uri, &document.source, offset(document)?)))
            }
            "textDocument/semanticTokens/full" => &|_, document| Ok(json!({ "data": colours::of(&document.source) })),
            "textDocument/formatting" => &|_, document| Ok(json!(formatting(&document.source))),
            "textDocument/codeAction" => &|uri, document| {
                Ok(json!(findings::quick_fixes(uri, document, read::<CodeActionParams>(params)?.range)))
            },
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        };
        let uri = read::<About>(params)?.text_document.uri;
        self.documents.get(&uri).map_or(Ok(Value::Null), |document| answer(&uri, document))
    }

    /// A notification has no answer, so one that makes no sense is dropped.
    fn note(&mut self, notification: Notification) -> Option<()> {
        let params = &notification.params;
        let uri = read::<About>(params).ok().filter(|_| self.phase == Phase::Serving)?.text_document.uri;
        match notification.method.as_str() {
            "textDocument/didOpen" => {
                let opened = read::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                let findings = self.documents.remove(&uri).map(|earlier| earlier.findings).unwrap_or_default();
                let document =
                    Document { source: places::source(&uri, &opened.text), version: opened.version, findings };
                self.checker.check(&uri, &document, Depth::Explore);
                self.documents.insert(uri, document);
            }
            "textDocument/didChange" => {
                let changed = read::<DidChangeTextDocumentParams>(params).ok()?;
                let document = self.documents.get_mut(&uri)?;
                document.version = changed.text_document.version;
                for change in changed.content_changes {
                    document.source = places::source(&uri, &changed_text(&document.source, change));
                }
                self.checker.check(&uri, document, Depth::Compile);
            }
            "textDocument/didSave" => {
                let saved = self.documents.get(&uri)?;
                self.checker.check(&uri, saved, Depth::Explore);
                for (other, variant) in self.documents.iter().filter(|(_, other)| extends(&other.source, &saved.source))
                {
                    self.checker.check(other, variant, Depth::Explore);
                }
            }
            "textDocument/didClose" => self.checker.forget(&uri, &self.documents.remove(&uri)?),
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
            "completionProvider": {},
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "semanticTokensProvider": {
                "legend": { "tokenTypes": colours::TYPES, "tokenModifiers": colours::MODIFIERS },
                "full": true,
            },
        },
    })
}

fn changed_text(source: &Source, change: TextDocumentContentChangeEvent) -> String {
    match change {
        TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => whole.text,
        TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
            let span = places::span(source, part.range);
            [&source.text[..span.start], &part.text, &source.text[span.end..]].concat()
        }
    }
}

fn extends(variant: &Arc<Source>, base: &Source) -> bool {
    base.path.is_some() && Program::load(variant).files.iter().skip(1).any(|(file, _)| file.path == base.path)
}

fn definition(uri: &Uri, source: &Arc<Source>, offset: usize) -> Option<Location> {
    let program = Program::load(source);
    places::location(&names::Names::new(&program).definition(offset)?, uri, source)
}

/// Nothing for a file with syntax errors, which are shown already.
fn formatting(source: &Arc<Source>) -> Option<Vec<TextEdit>> {
    let new_text = crate::front::format::format(source).ok()?;
    let range = places::range(source, Span { start: 0, end: source.text.len() });
    Some(if new_text == source.text { Vec::new() } else { vec![TextEdit { range, new_text }] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::syntax::mutation::for_each_mutant;

    #[test]
    fn fuzzed_documents_get_answers_within_their_text() {
        for_each_mutant(150, |source, rng| {
            let document = Document { source: Arc::clone(source), version: 0, findings: Arc::default() };
            let offset = source.text.floor_char_boundary(rng.below(source.text.len() + 1));
            let cursor = Span { start: offset, end: offset };
            assert_eq!(places::span(source, places::range(source, cursor)), cursor);
            let hovered = hover::at(source, offset).and_then(|hover| hover.range);
            assert!(hovered.is_none_or(|range| places::span(source, range).holds(cursor)));
            assert!(completion::at(&document, offset).iter().all(|item| !item.label.is_empty()));
            let lines: u32 = colours::of(source).iter().step_by(5).sum();
            assert!(lines as usize <= source.line_of(source.text.len()));
        });
    }
}
