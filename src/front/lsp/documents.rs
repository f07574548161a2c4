//! The open documents, and which of them need checking again when one of them or a file changes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, Uri};

use super::findings::{Checker, Depth, Findings};
use super::places;
use crate::language::source;
use crate::language::syntax::tree::{File, StatementKind};
use crate::language::text::Source;
use crate::model::resolve::Program;

/// A file as the editor has it, saved or not.
pub(super) struct Document {
    /// Its text, with its bases as they were when it was last checked.
    pub(super) source: Arc<Source>,
    /// Its text alone, as the others find it.
    alone: Arc<Source>,
    pub(super) version: i32,
    /// Whether the editor's text has a `\r`, which ours has not.
    pub(super) has_carriage_returns: bool,
    pub(super) findings: Arc<Findings>,
    bases: Vec<Base>,
}

/// An `extends`, and what it led to when the document was last checked.
struct Base {
    variant: Arc<Source>,
    name: String,
    found: Option<Arc<Source>>,
}

impl Base {
    fn has_changed(&self, unsaved: &Arc<[Arc<Source>]>) -> bool {
        let now = source::open_base(&self.name, &self.variant.among(unsaved)).ok();
        let (now, then) = (now.as_deref(), self.found.as_deref());
        now.map(|base| (&base.path, &base.text)) != then.map(|base| (&base.path, &base.text))
    }
}

fn bases(source: &Arc<Source>) -> Vec<Base> {
    let files = Program::load(source).files;
    let base = |(variant, file): &(Arc<Source>, File)| {
        let name = file.statements.iter().find_map(|statement| match &statement.kind {
            StatementKind::Game { base, .. } => Some(base.as_ref()?.text.clone()),
            _ => None,
        })?;
        Some(Base { variant: Arc::clone(variant), found: source::open_base(&name, variant).ok(), name })
    };
    files.iter().filter_map(base).collect()
}

fn real_path(source: &Source) -> Option<PathBuf> {
    source.path.as_deref().map(source::real_path)
}

impl Document {
    pub(super) fn new(source: Arc<Source>, version: i32) -> Self {
        let (alone, findings) = (Arc::clone(&source), Arc::default());
        Self { source, alone, version, has_carriage_returns: false, findings, bases: Vec::new() }
    }

    fn apply(&mut self, uri: &Uri, change: Change) {
        let text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => {
                self.has_carriage_returns = false;
                whole.text
            }
            Change::TextDocumentContentChangePartial(part) => {
                let span = places::span(&self.alone, part.range);
                [&self.alone.text[..span.start], &part.text, &self.alone.text[span.end..]].concat()
            }
        };
        self.has_carriage_returns |= text.contains('\r');
        self.alone = places::source(uri, &text);
    }
}

pub(super) struct Documents {
    checker: Checker,
    open: HashMap<Uri, Document>,
}

impl Documents {
    pub(super) fn new(checker: Checker) -> Self {
        Self { checker, open: HashMap::new() }
    }

    pub(super) fn get(&self, uri: &Uri) -> Option<&Document> {
        self.open.get(uri)
    }

    pub(super) fn open(&mut self, uri: &Uri, text: &str, version: i32) {
        let mut document = Document::new(places::source(uri, text), version);
        document.has_carriage_returns = text.contains('\r');
        if let Some(earlier) = self.open.remove(uri) {
            document.findings = earlier.findings;
        }
        self.open.insert(uri.clone(), document);
        self.check(Depth::Explore, |other, _| other == uri);
    }

    pub(super) fn change(&mut self, uri: &Uri, changes: Vec<Change>, version: i32) {
        if let Some(document) = self.open.get_mut(uri) {
            document.version = version;
            changes.into_iter().for_each(|change| document.apply(uri, change));
            self.check(Depth::Compile, |other, _| other == uri);
        }
    }

    /// Explores a document, and its variants.
    pub(super) fn save(&mut self, uri: &Uri) {
        let saved = self.get(uri).and_then(|document| real_path(&document.source));
        let is_saved = |base: &Base| saved.is_some() && base.found.as_deref().and_then(real_path) == saved;
        self.check(Depth::Explore, |other, document| other == uri || document.bases.iter().any(is_saved));
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        if let Some(document) = self.open.remove(uri) {
            self.checker.forget(uri, &document);
            self.follow_bases();
        }
    }

    /// Explores the documents that have a base that has changed, come or gone.
    pub(super) fn follow_bases(&mut self) {
        self.check(Depth::Explore, |_, _| false);
    }

    /// Checks the documents that are picked, and those whose bases are not as they were.
    fn check(&mut self, depth: Depth, is_picked: impl Fn(&Uri, &Document) -> bool) {
        let unsaved: Arc<[_]> = self.open.values().map(|document| Arc::clone(&document.alone)).collect();
        for (uri, document) in &mut self.open {
            if is_picked(uri, document) || document.bases.iter().any(|base| base.has_changed(&unsaved)) {
                document.bases = bases(&document.alone.among(&unsaved));
                // What is said of it then holds for just these texts, whatever happens to their files meanwhile.
                let found = document.bases.iter().filter_map(|base| base.found.clone());
                document.source = document.alone.among(&found.collect());
                self.checker.check(uri, document, depth);
            }
        }
    }
}
