//! Lets one type stand for another where the language allows, and explains where it does not.

use super::Checked;
use super::checker::Checker;
use super::outline::Meaning;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::Expr;
use crate::language::text::Span;
use crate::model::typed::{Op, TermId, Type, Value};

/// Whether a value of this type can stand where cells are needed.
pub(super) fn is_like_cells(ty: Type) -> bool {
    matches!(ty, Type::Cells | Type::Player | Type::Kind)
}

impl Checker<'_> {
    pub(super) fn coerce(&mut self, term: TermId, wanted: Type, span: Span) -> Checked<TermId> {
        match (self.ty(term), wanted) {
            (found, _) if found == wanted => Ok(term),
            (Type::Player | Type::Kind, Type::Cells) => self.make(Op::Pieces, &[term], Type::Cells, span),
            (Type::Number, Type::Kind) => self.numeral_as_kind(term, span),
            _ => Err(self.mismatch(term, wanted, span).into()),
        }
    }

    /// Cells or a family.
    pub(super) fn items(&mut self, expr: &Expr) -> Checked<TermId> {
        let term = self.expr(expr)?;
        if self.ty(term) == Type::Family { Ok(term) } else { self.coerce(term, Type::Cells, expr.span) }
    }

    /// Gives two terms one type, as `=` and `if` need.
    pub(super) fn unify(&mut self, (a, a_span): (TermId, Span), (b, b_span): (TermId, Span)) -> Checked<[TermId; 2]> {
        let wanted = match (self.ty(a), self.ty(b)) {
            (first, second) if first != second && is_like_cells(first) && is_like_cells(second) => Type::Cells,
            (Type::Number, Type::Kind) if self.constant(a).is_some() => Type::Kind,
            (first, _) => first,
        };
        Ok([self.coerce(a, wanted, a_span)?, self.coerce(b, wanted, b_span)?])
    }

    fn numeral_as_kind(&mut self, term: TermId, span: Span) -> Checked<TermId> {
        let (op, mut args) = (self.terms[term].op.clone(), self.terms[term].args.to_vec());
        match (self.constant(term), &op) {
            (Some(Value::Number(number)), _) => self.kind_named(&number.to_string(), span),
            (_, Op::If | Op::ByPlayer) => {
                for branch in &mut args[usize::from(op == Op::If)..] {
                    *branch = crate::language::deep(|| self.numeral_as_kind(*branch, span))?;
                }
                self.make(op, &args, Type::Kind, span)
            }
            _ => Err(self.mismatch(term, Type::Kind, span).into()),
        }
    }

    pub(super) fn mismatch(&self, term: TermId, wanted: Type, span: Span) -> Diagnostic {
        let (found, text) = (self.ty(term), self.quote(span));
        let message = format!("`{text}` is {}, but {} is needed here", found.described(), wanted.described());
        let error = self.error(Code::WrongType, span, message.replace("directions is needed", "directions are needed"));
        // A base was sound by itself, so the fault is in what a variant has put in place of its name.
        if let Some(Meaning::Value(item)) = self.program.outline.meaning(&text, self.scope.level)
            && item.level < self.scope.level
        {
            let help = format!("the base uses it as {}, so what replaces it has to be that too", wanted.described());
            return error.also(self.program.location_of(item), "replaced here").help(help);
        }
        let rewrite = |before: &str, after: &str, purpose: &str| {
            let location = self.location(span);
            let replacement = format!("{before}{}{after}", location.text());
            error.clone().help(format!("write `{before}{text}{after}` {purpose}")).fix(location, replacement)
        };
        let is_one_cell = matches!(self.terms[term].op, Op::From | Op::To | Op::Last);
        match (found, wanted) {
            (Type::Family, Type::Truth) => rewrite(
                "mine has ",
                "",
                "to ask whether I hold a member, or put `some` before it to ask whether there is one",
            ),
            (_, Type::Truth) if is_like_cells(found) => {
                rewrite("some ", "", "to ask whether there are any, or `no` for the opposite")
            }
            (Type::Number, Type::Truth) => rewrite("", " > 0", "or compare it with another number"),
            (Type::Cells, Type::Number) if is_one_cell && self.rules.values.iter().any(|value| *value != 0) => {
                rewrite("value(", ")", "for the cell's number")
            }
            (Type::Number, Type::Cells) if self.terms[term].op == Op::Moves => error.help(
                "`moves` counts the moves so far; a player who has none to make is `stuck`, as in `lose when stuck`",
            ),
            (_, Type::Number) if is_like_cells(found) || found == Type::Family => {
                rewrite("count(", ")", "for how many there are")
            }
            (Type::Truth, Type::Number) => rewrite("if(", ", 1, 0)", "to make a number of it"),
            (Type::Family, Type::Cells) => rewrite("cover(", ")", "for all the cells of its members"),
            (_, Type::Family) if is_like_cells(found) => rewrite("[", "]", "for a family with that one member"),
            (Type::Number, Type::Cells) if self.rules.board.find(&text).is_some() => {
                rewrite("{", "}", "for the cell of that name")
            }
            (Type::Number, Type::Family) => rewrite("line(", ")", "for every line of that length"),
            (Type::Number, Type::Kind) if self.rules.kinds.iter().any(|kind| kind.name.parse::<i64>().is_ok()) => error
                .help("a number that is worked out in play is no kind: write the numeral, pick one with `if`, or keep a kind in a `var`"),
            (Type::Directions, Type::Cells) => rewrite("step(from, ", ")", "for the cells that lie that way"),
            (Type::Truth, Type::Cells) => error
                .help("a condition picks cells with `where`, as in `empty where x(it) > 1`; `|` and `&` join cells"),
            _ => error.help(self.examples_of(wanted)),
        }
    }

    fn examples_of(&self, ty: Type) -> String {
        let such_as =
            |names: Vec<&str>| format!("write one of {}", crate::language::wording::abridged(&names.join(", ")));
        match ty {
            Type::Number => "write a number, such as `3` or `count(mine)`".to_owned(),
            Type::Truth => "write a condition, such as `no empty` or `mine has line(3)`".to_owned(),
            Type::Cells => "write cells, such as `empty`, `mine` or `row(1)`".to_owned(),
            Type::Family => "write a family, such as `line(3)` or `[row(1), row(2)]`".to_owned(),
            Type::Directions => "write directions, such as `around`, `forward` or `up | down`".to_owned(),
            Type::Player => {
                such_as(["me", "next"].into_iter().chain(self.rules.players.iter().map(|p| p.name.as_str())).collect())
            }
            Type::Kind => such_as(self.rules.kinds.iter().map(|kind| kind.name.as_str()).collect()),
        }
    }
}
