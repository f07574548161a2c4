//! Reads a rule file and the chain of files that it extends.

use std::sync::Arc;

use super::outline::Outline;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::syntax::{self, tree};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::abridged;

const MOST_BASES: usize = 16;

/// A rule file and its bases, parsed and merged. No option has a value yet.
pub(crate) struct Program {
    /// The file and its tree, then each base in turn. An index here is called a level.
    pub(crate) files: Vec<(Arc<Source>, tree::File)>,
    pub(crate) outline: Outline,
    pub(super) errors: Vec<Diagnostic>,
    /// False if a base is missing, when any name might be one of its own.
    pub(super) is_whole: bool,
}

impl Program {
    pub(crate) fn load(source: &Arc<Source>) -> Self {
        let mut program = Self { files: Vec::new(), outline: Outline::default(), errors: Vec::new(), is_whole: true };
        let mut next = Some(Arc::clone(source));
        while let Some(source) = next.take() {
            let (file, errors) = syntax::parse(&source);
            // A file that is too large or no text gives no statements to go on with.
            let has_statements = file.statements.iter().any(|statement| statement.span.start < statement.span.end);
            program.is_whole = errors.is_empty() || has_statements && !hides_base(&source, &file);
            program.errors.extend(errors);
            program.files.push((source, file));
            match program.open_next_base() {
                Ok(base) => next = base,
                Err(error) => {
                    program.errors.push(*error);
                    program.is_whole = false;
                }
            }
        }
        if program.is_whole {
            program.outline = Outline::merge(&program.files, &mut program.errors);
        }
        program
    }

    pub(super) fn location(&self, level: usize, span: Span) -> Location {
        Location::new(&self.files[level].0, span)
    }

    fn base_of(&self, level: usize) -> Option<&tree::Text> {
        self.files[level].1.statements.iter().find_map(|statement| match &statement.kind {
            tree::StatementKind::Game { base, .. } => Some(base.as_ref()),
            _ => None,
        })?
    }

    fn open_next_base(&self) -> Result<Option<Arc<Source>>, Box<Diagnostic>> {
        let level = self.files.len() - 1;
        let Some(name) = self.base_of(level) else {
            return Ok(None);
        };
        let location = self.location(level, name.span);
        let base = source::open_base(&name.text, &self.files[level].0).map_err(|error| match error.location {
            Some(_) => error.also(location.clone(), "extended here"),
            None => error.at(location.clone()),
        })?;
        let real_path = |source: &Source| source.path.as_deref().map(source::real_path);
        if real_path(&base)
            .is_some_and(|path| self.files.iter().any(|(file, _)| real_path(file).as_ref() == Some(&path)))
        {
            let message = format!("`{}` and this file extend each other", abridged(&name.text));
            let help = "one of them has to stand by itself, or extend a shipped game";
            return Err(Diagnostic::new(Code::Cycle, message).at(location).help(help).into());
        }
        if level == MOST_BASES {
            let message = format!("this passes the limit of {MOST_BASES} levels of `extends`");
            return Err(Diagnostic::new(Code::Limit, message).at(location).help("merge some of the variants").into());
        }
        Ok(Some(base))
    }

    /// Sorts errors by file and line, and points those in a base at the `extends` that brought it in.
    pub(super) fn in_file_order(&self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let level =
            |location: &Location| self.files.iter().position(|(source, _)| Arc::ptr_eq(source, &location.source));
        for error in &mut errors {
            let in_base = error.location.as_ref().is_some_and(|location| level(location) != Some(0));
            if let Some(base) = self.base_of(0)
                && in_base
                && error.related.iter().all(|(location, _)| level(location) != Some(0))
            {
                error.related.push((self.location(0, base.span), "inherited through this".to_owned()));
            }
        }
        errors.sort_by_key(|error| error.location.as_ref().map(|location| (level(location), location.span.start)));
        errors
    }
}

/// Whether a statement that could not be read seems to name a base.
fn hides_base(source: &Source, file: &tree::File) -> bool {
    file.statements.iter().enumerate().any(|(index, statement)| match &statement.kind {
        tree::StatementKind::Broken { keyword, .. } if index == 0 || keyword.as_deref() == Some("game") => {
            let text = source.text[statement.span.start..statement.span.end].to_lowercase();
            text.contains("ext") || text.matches('"').count() > 2
        }
        _ => false,
    })
}
