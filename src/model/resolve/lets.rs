//! Uses of options, `let`s and `var`s.

use std::collections::HashMap;

use super::checker::{Availability, Checker, Scope};
use super::outline::Item;
use super::{Checked, Failed};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{Expr, Let, LetBody, Name, StatementKind};
use crate::language::text::Span;
use crate::language::wording::{abridged, counted};
use crate::model::typed::{Op, TermId, Type, Var};

/// The vars met so far, each after those that its first value mentions.
#[derive(Default)]
pub(super) struct VarTable {
    pub(super) vars: Vec<Var>,
    pub(super) score: Option<usize>,
    indexes: HashMap<Item, usize>,
    /// Whether the rules are complete, so that vars are looked up in them and none is added.
    closed: bool,
}

impl VarTable {
    pub(super) fn closed() -> Self {
        Self { closed: true, ..Self::default() }
    }
}

/// A var, as a term or an effect needs it.
#[derive(Clone, Copy)]
pub(super) struct VarUse {
    pub(super) index: usize,
    pub(super) ty: Type,
    pub(super) each: bool,
}

/// Arguments that are worked out at the call, each with its slot.
pub(super) type Bindings = Vec<(u8, TermId)>;

impl<'a> Checker<'a> {
    pub(super) fn declared(&mut self, item: Item, arguments: Option<&[Expr]>, span: Span) -> Checked<TermId> {
        match &self.program.statement(item).kind {
            StatementKind::Option { name, .. } => {
                self.count_arguments(name, 0, arguments.unwrap_or_default(), span)?;
                let option = self.rules.options.iter().find(|option| option.name == name.text).ok_or(Failed(None))?;
                Ok(self.literal(option.value))
            }
            StatementKind::Var { name, .. } => {
                let var = self.declared_var(item, span)?;
                let player = match arguments {
                    Some([player]) => Some(player),
                    _ => self
                        .count_arguments(
                            name,
                            usize::from(var.each && arguments.is_some()),
                            arguments.unwrap_or_default(),
                            span,
                        )
                        .map(|()| None)?,
                };
                let player = self.whose(var, &name.text, player, span)?;
                self.make(Op::Var(var.index), player.as_slice(), var.ty, span)
            }
            StatementKind::Let(declared) => {
                let LetBody::Value(body) = &declared.body else {
                    let message =
                        format!("`{}` names effects, but a value is needed here", abridged(&declared.name.text));
                    return Err(self
                        .error(Code::WrongType, span, message)
                        .help("effects go after `then` in a move rule")
                        .into());
                };
                let (bindings, body) =
                    self.expand(item, declared, arguments.unwrap_or_default(), span, |checker| checker.expr(body))?;
                let ty = self.ty(body);
                bindings
                    .into_iter()
                    .try_rfold(body, |body, (slot, value)| self.make(Op::Bind(slot), &[value, body], ty, span))
            }
            _ => Err(Failed(None)),
        }
    }

    /// Checks the body of a `let` as it is used at `span`.
    pub(super) fn expand<T>(
        &mut self,
        item: Item,
        declared: &Let,
        arguments: &[Expr],
        span: Span,
        body: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(Bindings, T)> {
        self.count_arguments(&declared.name, declared.parameters.len(), arguments, span)?;
        let slots = self.scope.slots;
        let mut inner = Scope { it: self.scope.it, ..Scope::top(self.program, item.level, self.scope.available) };
        let mut bindings = Vec::new();
        for (parameter, argument) in declared.parameters.iter().zip(arguments) {
            let mut term = self.expr(argument)?;
            if !is_settled(&self.terms[term].op) {
                let (slot, local) = self.new_slot(self.ty(term), argument.span)?;
                self.note_ways(slot, term, std::convert::identity);
                bindings.push((slot, std::mem::replace(&mut term, local)));
            }
            inner.locals.push((parameter.text.clone(), Some(term)));
        }
        inner.slots = std::mem::replace(&mut self.scope.slots, slots);
        Ok((bindings, self.inside(item, &declared.name, inner, span, body)?))
    }

    /// Checks a part of the declaration `item` in its own scope. An error there also points at the use.
    pub(super) fn inside<T>(
        &mut self,
        item: Item,
        name: &Name,
        scope: Scope,
        span: Span,
        body: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.circular.contains(&item) {
            return Err(Failed(None));
        }
        if !self.expanded.insert(item) && self.expanding.contains(&item) {
            return Err(self.circle(item, name, span));
        }
        self.expanding.push(item);
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = body(self);
        self.scope = outer;
        self.expanding.pop();
        result.map_err(|Failed(error)| {
            let is_outermost_use = self.expanding.is_empty() && span != name.span;
            Failed(error.map(|error| match is_outermost_use {
                true => Box::new(error.also(self.location(span), format!("where `{}` is used", abridged(&name.text)))),
                false => error,
            }))
        })
    }

    fn circle(&mut self, item: Item, name: &Name, span: Span) -> Failed {
        let circle = &self.expanding[self.expanding.iter().position(|open| *open == item).unwrap_or(0)..];
        self.circular.extend(circle);
        let mut error =
            self.error(Code::Cycle, span, format!("`{}` is defined by way of itself", abridged(&name.text)));
        for link in circle.iter().take(circle.len().min(4) - 1) {
            error = error.also(self.program.location_of(*link), "a part of the circle");
        }
        error.help("the language has no recursion: write one of these out in built-in names").into()
    }

    pub(super) fn count_arguments(&self, name: &Name, wanted: usize, arguments: &[Expr], span: Span) -> Checked<()> {
        if arguments.len() == wanted {
            return Ok(());
        }
        let takes = if wanted == 0 { "no arguments".to_owned() } else { counted(wanted, "argument") };
        let name = abridged(&name.text);
        let error =
            self.error(Code::WrongType, span, format!("`{name}` takes {takes}, but is given {}", arguments.len()));
        Err(match super::builtins::find(&name) {
            Some(_) => {
                error.help(format!("this file's own `{name}` hides the built-in one; rename it to use both")).into()
            }
            None => error.help("use it as it is declared").into(),
        })
    }

    /// The player whose copy of a var is meant, if each has one.
    pub(super) fn whose(
        &mut self,
        var: VarUse,
        name: &str,
        player: Option<&Expr>,
        span: Span,
    ) -> Checked<Option<TermId>> {
        match player {
            Some(player) if var.each => self.expect(player, Type::Player).map(Some),
            Some(_) => {
                let error = self.error(
                    Code::WrongType,
                    span,
                    format!("there is only one `{}` for the whole game", abridged(name)),
                );
                Err(error.help("end its `var` statement with `each` to give every player one").into())
            }
            None => var.each.then(|| self.make(Op::Me, &[], Type::Player, span)).transpose(),
        }
    }

    pub(super) fn declared_var(&mut self, item: Item, span: Span) -> Checked<VarUse> {
        let StatementKind::Var { name, initial, each } = &self.program.statement(item).kind else {
            return Err(Failed(None));
        };
        self.require_vars(span)?;
        let location = self.program.location_of(item);
        let index = if self.vars.closed {
            let is_it = |var: &Var| var.name == name.text && var.location.span == location.span;
            self.rules.vars.iter().position(is_it).ok_or(Failed(None))?
        } else if let Some(index) = self.vars.indexes.get(&item) {
            *index
        } else {
            let mentioned = self.mentioned;
            let scope = Scope::top(self.program, item.level, Availability::BEFORE_MOVE);
            let initial = self.inside(item, name, scope, span, |checker| checker.first_value(initial))?;
            self.mentioned = mentioned;
            self.vars.vars.push(Var { name: name.text.clone(), ty: self.ty(initial), each: *each, initial, location });
            self.vars.indexes.insert(item, self.vars.vars.len() - 1);
            self.vars.vars.len() - 1
        };
        let vars = if self.vars.closed { &self.rules.vars } else { &self.vars.vars };
        Ok(VarUse { index, ty: vars[index].ty, each: *each })
    }

    fn first_value(&mut self, initial: &Expr) -> Checked<TermId> {
        let term = self.expr(initial)?;
        if matches!(self.ty(term), Type::Family | Type::Directions) {
            let message = format!("a `var` cannot hold {}", self.ty(term).described());
            let help = "keep a number or a condition in the `var`, and pick with `if` in a `let`";
            return Err(self.error(Code::WrongType, initial.span, message).help(help).into());
        }
        Ok(term)
    }

    /// The built-in `score`, which exists once a rule uses it.
    pub(super) fn score(&mut self, span: Span) -> Checked<Option<VarUse>> {
        self.require_vars(span)?;
        if !self.vars.closed && self.vars.score.is_none() {
            self.vars.score = Some(self.vars.vars.len());
            let var = Var {
                name: "score".to_owned(),
                ty: Type::Number,
                each: true,
                initial: self.number(0),
                location: self.location(span),
            };
            self.vars.vars.push(var);
        }
        let index = if self.vars.closed { self.rules.score } else { self.vars.score };
        Ok(index.map(|index| VarUse { index, ty: Type::Number, each: true }))
    }

    fn require_vars(&self, span: Span) -> Checked<()> {
        if self.scope.available.vars {
            return Ok(());
        }
        let message = format!("`{}` is a `var`, which has no value until the board is set up", self.quote(span));
        Err(self.error(Code::WrongType, span, message).help("use a `let` or an `option` here").into())
    }
}

/// Whether a term costs nothing and cannot change during a move, so that it needs no slot.
fn is_settled(op: &Op) -> bool {
    use Op::{ByPlayer, Chosen, Constant, From, Last, Local, Me, Next, Previous, To};
    matches!(op, Constant(_) | ByPlayer | Local(_) | Me | Next | Previous | From | To | Last | Chosen)
}
