//! Text to tree: the grammar, recovery from mistakes, and the words that explain them.
//!
//! A text is cut into tokens, and those into statements, before the grammar sees it. So each statement is parsed on
//! its own, and a mistake in one hides nothing in the next.

mod edit;
mod expected;
mod explain;
mod expression;
mod grammar;
mod guesses;
pub(crate) mod habits;
mod mentions;
mod mistakes;
mod outline;
mod quotes;
mod reader;
mod repair;
mod roles;
mod rules;
mod setup;
mod steps;
#[cfg(test)]
mod tests;
mod token;
pub(crate) mod tree;
pub(crate) mod words;

use std::sync::Arc;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::language::text::{Location, Source, Span};
pub(crate) use mentions::{Mention, Sort, Usage, mentions};
pub(crate) use outline::{Block, Item, Line, outline};
pub(crate) use quotes::straightened;
use reader::FileReader;
pub(crate) use roles::{Role, roles};
pub(crate) use token::{TokenKind, Tokens, is_name_character};

/// Parses a rule file. A statement that cannot be read gives one error and a `Broken` statement.
pub(crate) fn parse(source: &Arc<Source>) -> (tree::File, Vec<Diagnostic>) {
    match source::check_size(source) {
        Ok(()) => FileReader::new(source, &Tokens::new(&source.text)).file(),
        Err(error) => (unread(), vec![*error]),
    }
}

/// Parses a text that is one expression.
pub(crate) fn parse_expression(source: &Arc<Source>) -> Result<tree::Expr, Box<Diagnostic>> {
    source::check_size(source)?;
    expression_within(source, Span { start: 0, end: source.text.len() })
}

fn expression_within(source: &Arc<Source>, span: Span) -> Result<tree::Expr, Box<Diagnostic>> {
    let tokens = Tokens::within(&source.text, span);
    if tokens.len() == 0 {
        let error = Diagnostic::new(Code::Syntax, "expected a value, but there is nothing here");
        return Err(error.at(Location::new(source, span)).help("`count(mine)` is one").into());
    }
    FileReader::new(source, &tokens).expression()
}

/// Stands for a file that was not read, and so might declare anything.
fn unread() -> tree::File {
    let kind = tree::StatementKind::Broken { keyword: None, names: Vec::new() };
    tree::File { statements: vec![tree::Statement { kind, span: Span::default() }] }
}

fn too_deep(location: Location) -> Diagnostic {
    Diagnostic::new(Code::Limit, format!("this is nested too deeply: the limit is {} levels", outline::DEEPEST))
        .at(location)
        .help("give some of the inner parts names with `let`")
}
