//! Checks documents in the background, shows what is found, and offers the cures.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gen_lsp_types as lsp;
use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DiagnosticSeverity, DiagnosticTag, TextEdit, Uri, WorkspaceEdit,
};
use serde_json::json;

use super::abilities::Abilities;
use super::{Document, Editor, places};
use crate::analysis::check::{self, Options};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{StatementKind, TestStepKind};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::abridged;
use crate::play::render::report::safe;

/// Editors slow down under more.
const MOST_SHOWN: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Compile,
    /// Also explore the game, and run its tests.
    Explore,
}

/// What is known of one document, shared with the threads that check it.
#[derive(Default)]
pub(super) struct Findings(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// Stops the latest check. It is set under the lock, so a check that is out of date never publishes.
    stop: Arc<AtomicBool>,
    /// `None` until the present text has been compiled.
    diagnostics: Option<Vec<Diagnostic>>,
    game: Option<Game>,
}

impl Findings {
    fn lock(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops the check under way, and gives the flag for the next.
    fn restart(&self) -> Arc<AtomicBool> {
        let mut known = self.lock();
        std::mem::take(&mut known.stop).store(true, Ordering::Relaxed);
        known.diagnostics = None;
        Arc::clone(&known.stop)
    }

    /// The game when the document last compiled.
    pub(super) fn last_game(&self) -> Option<Game> {
        self.lock().game.clone()
    }
}

struct Job {
    uri: Uri,
    source: Arc<Source>,
    version: i32,
    depth: Depth,
    findings: Arc<Findings>,
    stop: Arc<AtomicBool>,
}

impl Job {
    fn is_wanted(&self) -> bool {
        !self.stop.load(Ordering::Relaxed)
    }

    fn publish(&self, editor: &Editor, diagnostics: Vec<Diagnostic>) {
        let show = |found| shown(found, &self.uri, &self.source, editor.abilities());
        let shown = diagnostics.iter().take(MOST_SHOWN).map(show).collect();
        let mut known = self.findings.lock();
        if self.is_wanted() {
            known.diagnostics = Some(diagnostics);
            publish(editor, &self.uri, Some(self.version), shown);
        }
    }
}

fn publish(editor: &Editor, uri: &Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) {
    let params = lsp::PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics };
    editor.notify("textDocument/publishDiagnostics", &json!(params));
}

/// One thread compiles and another explores, so that typing in one file never waits for a search in another.
pub(super) struct Checker {
    editor: Editor,
    jobs: Sender<Job>,
}

impl Checker {
    pub(super) fn new(editor: &Editor) -> Self {
        let ((jobs, to_compile), (compiled, to_explore)) = (mpsc::channel::<Job>(), mpsc::channel::<Job>());
        let (compiler, explorer) = (editor.clone(), editor.clone());
        std::thread::spawn(move || {
            for job in to_compile.into_iter().filter(Job::is_wanted) {
                let (game, diagnostics) = compile(&job.source);
                let goes_on = game.is_some() && job.depth == Depth::Explore;
                if game.is_some() {
                    job.findings.lock().game = game;
                }
                job.publish(&compiler, diagnostics);
                if goes_on && compiled.send(job).is_err() {
                    break;
                }
            }
        });
        std::thread::spawn(move || {
            for job in to_explore.into_iter().filter(Job::is_wanted) {
                let report = check::check(&job.source, &Options { stop: Arc::clone(&job.stop), ..Options::default() });
                job.publish(&explorer, report.diagnostics);
            }
        });
        Self { editor: editor.clone(), jobs }
    }

    pub(super) fn check(&self, uri: &Uri, document: &Document, depth: Depth) {
        let (source, findings) = (Arc::clone(&document.source), Arc::clone(&document.findings));
        let job =
            Job { uri: uri.clone(), source, version: document.version, depth, stop: findings.restart(), findings };
        // The threads last as long as this sender does.
        let _ = self.jobs.send(job);
    }

    pub(super) fn forget(&self, uri: &Uri, document: &Document) {
        document.findings.restart();
        publish(&self.editor, uri, None, Vec::new());
    }
}

/// All that can be found without playing.
fn compile(source: &Arc<Source>) -> (Option<Game>, Vec<Diagnostic>) {
    let game = match Game::compile(source, &[]) {
        Ok(game) => game,
        Err(errors) => return (None, errors),
    };
    let mut found = game.unused();
    for statement in &game.program.files[0].1.statements {
        // A test that sets options is about another game, and waits for the full check.
        let StatementKind::Test(test) = &statement.kind else { continue };
        for step in test.steps.iter().filter(|_| test.settings.is_empty()) {
            if let TestStepKind::Holds(condition) = &step.kind {
                found.extend(
                    game.question(condition, source, Some(crate::model::typed::Type::Truth)).err().map(|error| *error),
                );
            }
        }
    }
    (Some(game), found)
}

/// Where in the document to show a finding. One that lies in a base is shown where the document has a part in it.
fn anchor(found: &Diagnostic, source: &Arc<Source>) -> Span {
    let mut places = found.location.iter().chain(found.related.iter().map(|(place, _)| place));
    places.find(|place| Arc::ptr_eq(&place.source, source)).map_or_else(|| source.line(0), |place| place.span)
}

fn shown(found: &Diagnostic, uri: &Uri, source: &Arc<Source>, able: Abilities) -> lsp::Diagnostic {
    let elsewhere = found.location.as_ref().filter(|place| !Arc::ptr_eq(&place.source, source));
    let mut message =
        elsewhere.map_or_else(String::new, |place| format!("in {}: ", place.source.name)) + &found.message;
    message.extend(
        found.moves.iter().filter(|moves| !moves.is_empty()).map(|moves| format!("\nmoves: {}", moves.join(" "))),
    );
    message.extend(found.help.iter().map(|help| format!("\nhelp: {help}")));
    let related = elsewhere.map(|place| (place, "the fault lies here")).into_iter();
    let related = related.chain(found.related.iter().map(|(place, words)| (place, words.as_str())));
    if !able.related_places {
        let in_words = |(place, words): (&Location, &str)| {
            format!("\n{}, line {}: {words}", place.source.name, place.line_and_column().0)
        };
        message.extend(related.clone().map(in_words));
    }
    let located = |(place, words): (&Location, &str)| {
        Some(lsp::DiagnosticRelatedInformation {
            location: places::location(place, uri, source)?,
            message: safe(words).into_owned(),
        })
    };
    lsp::Diagnostic {
        range: places::range(source, anchor(found, source)),
        severity: Some(if found.code.is_warning() { DiagnosticSeverity::Warning } else { DiagnosticSeverity::Error }),
        code: Some(lsp::Code::String(found.code.name().to_owned())),
        code_description: None,
        source: Some("tittat".to_owned()),
        message: lsp::Message::String(safe(&message).into_owned()),
        tags: (found.code == Code::Unused && able.fading).then(|| vec![DiagnosticTag::Unnecessary]),
        related_information: able.related_places.then(|| related.filter_map(located).collect()),
        data: None,
    }
}

/// The cures for the findings on the lines that are asked about.
pub(super) fn quick_fixes(
    uri: &Uri,
    document: &Document,
    asked: &CodeActionParams,
    able: Abilities,
) -> Vec<CodeAction> {
    let wants_others = asked.context.only.as_ref().is_some_and(|kinds| !kinds.contains(&CodeActionKind::QuickFix));
    if wants_others || !able.quick_fixes {
        return Vec::new();
    }
    let (source, range) = (&document.source, asked.range);
    let known = document.findings.lock().diagnostics.clone();
    let action = |found: &Diagnostic| {
        let (place, text) = found.fix.as_ref().filter(|(place, _)| Arc::ptr_eq(&place.source, source))?;
        let marked = places::range(source, anchor(found, source));
        if marked.end.line < range.start.line || range.end.line < marked.start.line {
            return None;
        }
        let title = match (place.text(), text.trim()) {
            (old, "") => format!("Remove `{}`", abridged(old)),
            ("", new) => format!("Insert `{}`", abridged(new)),
            (_, new) => format!("Change to `{}`", abridged(new)),
        };
        let edit = TextEdit { range: places::range(source, place.span), new_text: text.clone() };
        Some(CodeAction {
            title: safe(&title).into_owned(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![shown(found, uri, source, able)]),
            is_preferred: able.preferred_fixes.then_some(true),
            edit: Some(WorkspaceEdit { changes: Some([(uri.clone(), vec![edit])].into()), ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        })
    };
    known.unwrap_or_else(|| compile(source).1).iter().take(MOST_SHOWN).filter_map(action).collect()
}
