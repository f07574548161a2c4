//! Tree to typed rules: `extends`, names and types.

mod actions;
mod appearance;
mod board;
pub(crate) mod builtins;
mod calls;
mod checker;
mod coerce;
mod directions;
mod effects;
mod hands;
mod lets;
mod lookup;
mod operators;
mod outline;
mod program;
mod rules;
mod setup;
#[cfg(test)]
mod tests;
mod usage;

use std::collections::HashSet;
use std::sync::Arc;

use checker::{Availability, Checker};
use lets::VarTable;
pub(crate) use outline::{DROPPABLE, Item, Meaning, RuleEntry};
pub(crate) use program::Program;
pub(crate) use usage::unused;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::Expr;
use crate::language::text::{Location, Source};
use crate::model::typed::{Literal, Rules, TermId, Terms, Type};

/// A value given to an option: by `--set`, or at a place in a test.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) name: String,
    pub(crate) value: Literal,
    pub(crate) location: Option<Location>,
}

/// An expression asked about a position, by a test or by `eval`.
pub(crate) struct Question {
    pub(crate) terms: Terms,
    pub(crate) term: TermId,
}

/// Why a statement was given up: an error, or nothing if it only follows from one already reported.
struct Failed(Option<Box<Diagnostic>>);

impl From<Diagnostic> for Failed {
    fn from(error: Diagnostic) -> Self {
        Self(Some(Box::new(error)))
    }
}

type Checked<T> = Result<T, Failed>;

/// Collects errors, each once however many statements run into it.
#[derive(Default)]
struct Errors {
    list: Vec<Diagnostic>,
    seen: HashSet<(String, usize, Code)>,
}

impl Errors {
    fn push(&mut self, error: Diagnostic) {
        let key =
            error.location.as_ref().map(|location| (location.source.name.clone(), location.span.start, error.code));
        if key.is_none_or(|key| self.seen.insert(key)) {
            self.list.push(error);
        }
    }

    fn keep<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|Failed(error)| error.into_iter().for_each(|error| self.push(*error))).ok()
    }
}

/// Works out the rules for these settings, or gives an error for each faulty statement.
pub(crate) fn resolve(program: &Program, settings: &[Setting]) -> Result<Rules, Vec<Diagnostic>> {
    let mut errors = Errors::default();
    program.errors.iter().cloned().for_each(|error| errors.push(error));
    if program.is_whole {
        let set_up = setup::set_up(program, settings, &mut errors);
        let uncertain = set_up.uncertain;
        let mut rules = rules::complete(program, set_up, &mut errors);
        appearance::add(program, &mut rules, uncertain, &mut errors);
        if errors.list.is_empty() {
            return Ok(rules);
        }
    }
    Err(program.in_file_order(errors.list))
}

/// Checks an expression written in `source` as if it stood in a test of the program's own file.
pub(crate) fn question(
    program: &Program,
    rules: &Rules,
    expr: &Expr,
    source: &Arc<Source>,
    wanted: Option<Type>,
) -> Result<Question, Box<Diagnostic>> {
    let mut checker = Checker::new(program, rules, VarTable::closed());
    checker.begin(0, Availability::BETWEEN_MOVES);
    checker.scope.source = Arc::clone(source);
    let checked = match wanted {
        Some(ty) => checker.expect(expr, ty),
        None => checker.expr(expr),
    };
    let unexplained =
        || Box::new(Diagnostic::new(Code::WrongType, "this has no value").at(Location::new(source, expr.span)));
    let term = checked.map_err(|Failed(error)| error.unwrap_or_else(unexplained))?;
    Ok(Question { terms: checker.terms, term })
}
