//! Turns an expression into a typed term, and works out at once whatever the position does not decide.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::directions::Ways;
use super::lets::VarTable;
use super::outline::Item;
use super::{Checked, Failed, Program};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{Expr, ExprKind, ForEach, Literal, Name};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::abridged;
use crate::model::plain::{Context, Evaluator};
use crate::model::position::{Cause, Layout};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Terms, Type, Uses, Value};

const MOST_NODES: usize = 1_000_000;
/// How deep a term may be once its `let`s are expanded.
const MOST_DEPTH: usize = 2_000;
/// Steps of the evaluator for all the constants of a file: about a second's worth.
const MOST_FOLDING: u64 = 30_000_000;

/// Whether a part of the move can be mentioned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Known {
    Yes,
    /// The move has none, so it is the empty set.
    Absent,
    NotYet,
}

/// What an expression may mention where it stands.
#[derive(Clone, Copy)]
pub(super) struct Availability {
    pub(super) from: Known,
    pub(super) to: Known,
    pub(super) chosen: Option<Type>,
    pub(super) repeated: bool,
    pub(super) before: bool,
    pub(super) vars: bool,
    /// A `let` that nothing uses is checked by itself, and might be meant for anywhere.
    pub(super) unknown: bool,
}

impl Availability {
    pub(super) const BEFORE_MOVE: Self = Self {
        from: Known::NotYet,
        to: Known::NotYet,
        chosen: None,
        repeated: false,
        before: false,
        vars: true,
        unknown: false,
    };
    pub(super) const SET_UP: Self = Self { vars: false, ..Self::BEFORE_MOVE };
    pub(super) const BETWEEN_MOVES: Self = Self { from: Known::Absent, to: Known::Absent, ..Self::BEFORE_MOVE };
    pub(super) const AFTER_MOVE: Self =
        Self { from: Known::Yes, to: Known::Yes, repeated: true, before: true, ..Self::BEFORE_MOVE };
}

/// The names in reach of the expression being checked.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) level: usize,
    pub(super) source: Arc<Source>,
    /// Parameters, and names made by `as` or `for`. `None` is a parameter whose argument is not known.
    pub(super) locals: Vec<(String, Option<TermId>)>,
    pub(super) it: Option<TermId>,
    /// How many slots hold values.
    pub(super) slots: usize,
    pub(super) available: Availability,
}

/// How much of the limits a file has used.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    nodes: usize,
    folding: u64,
    /// Set once a limit has been reported, so that it is reported only once.
    exhausted: bool,
}

pub(super) struct Checker<'a> {
    pub(super) program: &'a Program,
    /// The set-up so far.
    pub(super) rules: &'a Rules,
    pub(super) terms: Terms,
    pub(super) scope: Scope,
    pub(super) vars: VarTable,
    /// The `let`s and `var`s being expanded, outermost first.
    pub(super) expanding: Vec<Item>,
    pub(super) expanded: HashSet<Item>,
    /// Those found to be in a circle.
    pub(super) circular: HashSet<Item>,
    /// What the statement mentions, even in parts that are folded away.
    pub(super) mentioned: Uses,
    pub(super) spent: Spent,
    /// Whether the board, the players or the kinds are stand-ins, so that unknown names may be theirs.
    pub(super) uncertain: bool,
    pub(super) built: HashMap<(&'static str, Vec<TermId>), TermId>,
    pub(super) suggestions: usize,
    /// What is known of the directions that each slot holds.
    pub(super) slot_ways: HashMap<u8, Ways>,
    folded: HashMap<TermId, TermId>,
    depth: usize,
}

impl<'a> Checker<'a> {
    pub(super) fn new(program: &'a Program, rules: &'a Rules, vars: VarTable) -> Self {
        Self {
            program,
            rules,
            terms: Terms::default(),
            scope: Scope::top(program, 0, Availability::SET_UP),
            vars,
            expanding: Vec::new(),
            expanded: HashSet::new(),
            circular: HashSet::new(),
            mentioned: Uses::empty(),
            spent: Spent::default(),
            uncertain: false,
            built: HashMap::new(),
            suggestions: 0,
            slot_ways: HashMap::new(),
            folded: HashMap::new(),
            depth: 0,
        }
    }

    /// Starts on a statement of the file at `level`.
    pub(super) fn begin(&mut self, level: usize, available: Availability) {
        self.scope = Scope::top(self.program, level, available);
        self.mentioned = Uses::empty();
    }

    pub(super) fn location(&self, span: Span) -> Location {
        Location::new(&self.scope.source, span)
    }

    pub(super) fn quote(&self, span: Span) -> String {
        abridged(self.location(span).text())
    }

    pub(super) fn error(&self, code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).at(self.location(span))
    }

    pub(super) fn ty(&self, term: TermId) -> Type {
        self.terms[term].ty
    }

    pub(super) fn number(&mut self, number: i64) -> TermId {
        self.terms.constant(Value::Number(number))
    }

    pub(super) fn expect(&mut self, expr: &Expr, wanted: Type) -> Checked<TermId> {
        let term = self.expr(expr)?;
        self.coerce(term, wanted, expr.span)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Checked<TermId> {
        self.descend(expr.span, |checker| checker.expr_of_any_depth(expr))
    }

    /// Counts one node of the expanded rules, and goes one level down.
    pub(super) fn descend<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.spend(1, 0, span)?;
        if self.depth == MOST_DEPTH {
            return Err(self.too_deep(span));
        }
        self.depth += 1;
        let result = crate::language::deep(|| inner(self));
        self.depth -= 1;
        result
    }

    pub(super) fn too_deep(&mut self, span: Span) -> Failed {
        self.limit(span, "this passes the limit on levels of nesting once its `let`s and operators are expanded")
    }

    fn limit(&mut self, span: Span, message: &str) -> Failed {
        self.spent.exhausted = true;
        self.error(Code::Limit, span, message)
            .help("a `let` is written out afresh at each use: use fewer inside one another")
            .into()
    }

    pub(super) fn spend(&mut self, nodes: usize, folding: u64, span: Span) -> Checked<()> {
        self.spent.nodes += nodes;
        self.spent.folding += folding;
        if self.spent.exhausted {
            Err(Failed(None))
        } else if self.spent.nodes > MOST_NODES {
            Err(self.limit(span, "the rules pass the limit of 1,000,000 nodes once every `let` is expanded"))
        } else if self.spent.folding > MOST_FOLDING {
            Err(self.limit(span, "the rules pass the limit on the work of finding their constants"))
        } else {
            Ok(())
        }
    }

    fn expr_of_any_depth(&mut self, expr: &Expr) -> Checked<TermId> {
        match &expr.kind {
            ExprKind::Literal(literal) => Ok(self.literal(*literal)),
            ExprKind::Name(name) => self.name(name, expr.span, None, expr.span),
            ExprKind::Call { name, arguments } => self.name(&name.text, name.span, Some(arguments), expr.span),
            ExprKind::Cells(names) => {
                let sets = names.iter().map(|name| self.listed_cell(name)).collect::<Checked<Vec<_>>>()?;
                self.join(Op::Union, sets, Value::Cells(Default::default()), expr.span)
            }
            ExprKind::Family(members) => {
                let members =
                    members.iter().map(|member| self.expect(member, Type::Cells)).collect::<Checked<Vec<_>>>()?;
                self.make(Op::List, &members, Type::Family, expr.span)
            }
            ExprKind::For(member, each) => self.family_for(member, each, expr.span),
            ExprKind::Brackets(inner) => self.expr(inner),
            ExprKind::Prefix(prefix, operand) => self.prefix(*prefix, operand, expr.span),
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::Where { set, name, condition } => {
                let set = self.items(set)?;
                let (slot, condition) = self.with_item(name.as_ref(), Type::Cells, condition, Type::Truth)?;
                self.make(Op::Where(slot), &[set, condition], self.ty(set), expr.span)
            }
            ExprKind::Range(..) => {
                let error = self.error(Code::WrongType, expr.span, "a range cannot stand here");
                Err(error
                    .help("ranges go in `row`, `column` and `level`, and after `choose`, `place` and `for NAME in`")
                    .into())
            }
            ExprKind::Text(_) => {
                let error = self.error(Code::WrongType, expr.span, "text cannot stand here");
                Err(error.help("names are written without quotes; `choose \"word\"` offers a word as a move").into())
            }
        }
    }

    pub(super) fn literal(&mut self, literal: Literal) -> TermId {
        self.terms.constant(match literal {
            Literal::Number(number) => Value::Number(number),
            Literal::Truth(truth) => Value::Truth(truth),
        })
    }

    fn family_for(&mut self, member: &Expr, each: &ForEach, span: Span) -> Checked<TermId> {
        let (mut args, ty) = self.for_range(&each.range)?;
        self.note_ways(self.scope.slots as u8, args[0], Ways::one_of);
        let (slot, member) = self.with_item(Some(&each.name), ty, member, Type::Cells)?;
        args.push(member);
        self.make(Op::For(slot), &args, Type::Family, span)
    }

    /// What follows `for NAME in`, as one term or as a first and a last number, and the type of NAME.
    pub(super) fn for_range(&mut self, range: &Expr) -> Checked<(Vec<TermId>, Type)> {
        if matches!(range.kind, ExprKind::Range(..)) {
            return Ok((self.range(range)?.to_vec(), Type::Number));
        }
        let term = self.expr(range)?;
        match self.ty(term) {
            Type::Directions => Ok((vec![term], Type::Directions)),
            Type::Family => Ok((vec![term], Type::Cells)),
            Type::Cells | Type::Player | Type::Kind => {
                Ok((vec![self.coerce(term, Type::Cells, range.span)?], Type::Cells))
            }
            found @ (Type::Number | Type::Truth) => {
                let message =
                    format!("`{}` is {}, which `for` cannot go through", self.quote(range.span), found.described());
                let help = "it goes through directions, cells, a family, or a range such as `1..6`";
                Err(self.error(Code::WrongType, range.span, message).help(help).into())
            }
        }
    }

    /// Checks `body` with a new slot for each item in turn, called `name` or else `it`.
    pub(super) fn with_item(
        &mut self,
        name: Option<&Name>,
        ty: Type,
        body: &Expr,
        wanted: Type,
    ) -> Checked<(u8, TermId)> {
        let outer = (self.scope.slots, self.scope.it, self.scope.locals.len());
        let (slot, item) = self.new_slot(ty, body.span)?;
        match name {
            Some(name) => self.scope.locals.push((name.text.clone(), Some(item))),
            None => self.scope.it = Some(item),
        }
        let body = self.expect(body, wanted);
        (self.scope.slots, self.scope.it) = (outer.0, outer.1);
        self.scope.locals.truncate(outer.2);
        Ok((slot, body?))
    }

    pub(super) fn new_slot(&mut self, ty: Type, span: Span) -> Checked<(u8, TermId)> {
        if self.scope.slots == Terms::SLOTS {
            return Err(self.too_deep(span));
        }
        let slot = self.scope.slots as u8;
        self.scope.slots += 1;
        Ok((slot, self.terms.add(Op::Local(slot), &[], ty)))
    }

    /// Adds a term, or its value if the options and `me` decide that.
    pub(super) fn make(&mut self, op: Op, args: &[TermId], ty: Type, span: Span) -> Checked<TermId> {
        let known = args.first().and_then(|first| self.constant(*first));
        match (&op, known) {
            (Op::If, Some(Value::Truth(holds))) => return Ok(args[if *holds { 1 } else { 2 }]),
            (Op::And | Op::Or, Some(Value::Truth(holds))) => return Ok(args[usize::from(*holds == (op == Op::And))]),
            _ => {}
        }
        let id = self.terms.add(op, args, ty);
        let term = &self.terms[id];
        self.mentioned |= term.uses;
        if term.depth > MOST_DEPTH {
            return Err(self.too_deep(span));
        }
        if !term.is_fixed() || term.op == Op::Me {
            return Ok(id);
        }
        if let Some(folded) = self.folded.get(&id) {
            return Ok(*folded);
        }
        // A division by 0 is a fault only if play reaches it, so the term then stays as it is.
        let folded = match self.for_each_player(&[id], span, |_, _, values| Ok(values[0].clone())) {
            Err(Failed(Some(error))) if error.code == Code::Arithmetic => id,
            other => other?,
        };
        self.folded.insert(id, folded);
        Ok(folded)
    }

    /// Builds a constant from the values of fixed terms: one for each player, if they depend on `me`.
    pub(super) fn for_each_player(
        &mut self,
        fixed: &[TermId],
        span: Span,
        build: impl Fn(&Rules, PlayerId, &[Value]) -> Result<Value, Cause>,
    ) -> Checked<TermId> {
        let by_player = fixed.iter().any(|term| self.terms[*term].uses.contains(Uses::ME));
        let mut constants = Vec::new();
        for me in 0..if by_player { self.rules.players.len() } else { 1 } {
            let values = fixed.iter().map(|term| self.value_for(*term, me, span)).collect::<Checked<Vec<_>>>()?;
            let value = build(self.rules, me, &values).map_err(|cause| cause.diagnostic(&self.location(span)))?;
            let size = match &value {
                Value::Family(family) => family.members().len(),
                Value::Directions(directions) => directions.len() / 4,
                _ => 0,
            };
            let known = self.terms.len();
            constants.push(self.terms.constant(value));
            self.spend(if self.terms.len() > known { size } else { 0 }, 4 * size as u64, span)?;
        }
        if constants.iter().all(|constant| *constant == constants[0]) {
            return Ok(constants[0]);
        }
        Ok(self.terms.add(Op::ByPlayer, &constants, self.ty(constants[0])))
    }

    /// The value of a fixed term for one player.
    pub(super) fn value_for(&mut self, term: TermId, me: PlayerId, span: Span) -> Checked<Value> {
        let no_layout = Layout::default();
        let mut evaluator = Evaluator::new(self.rules, &self.terms, &no_layout, &[], Context::of(me));
        let (value, work) = (evaluator.value(term), evaluator.work);
        self.spend(0, work, span)?;
        Ok(value.map_err(|cause| cause.diagnostic(&self.location(span)))?)
    }

    pub(super) fn constant(&self, term: TermId) -> Option<&Value> {
        match &self.terms[term].op {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Refuses a term that the position decides. `what` names its place, as in "the size of a board".
    pub(super) fn require_fixed(&self, term: TermId, span: Span, what: &str) -> Checked<TermId> {
        if self.terms[term].is_fixed() {
            return Ok(term);
        }
        let message = format!("`{}` changes during play, but {what} must be known beforehand", self.quote(span));
        Err(self.error(Code::WrongType, span, message).help("use numbers, cells' names and options here").into())
    }

    /// The value of an expression that must be the same for every player.
    pub(super) fn known_value(&mut self, expr: &Expr, wanted: Type, what: &str) -> Checked<Value> {
        let term = self.expect(expr, wanted)?;
        self.require_fixed(term, expr.span, what)?;
        if self.terms[term].uses.contains(Uses::ME) {
            let message = format!("`{}` differs from player to player, but {what} cannot", self.quote(expr.span));
            return Err(self
                .error(Code::WrongType, expr.span, message)
                .help("write it without `me`, `home` or `forward`")
                .into());
        }
        self.value_for(term, 0, expr.span)
    }

    pub(super) fn known_number(&mut self, expr: &Expr, what: &str) -> Checked<i64> {
        Ok(self.known_value(expr, Type::Number, what)?.as_number().unwrap_or_default())
    }
}

impl Scope {
    pub(super) fn top(program: &Program, level: usize, available: Availability) -> Self {
        Self { level, source: Arc::clone(&program.files[level].0), locals: Vec::new(), it: None, slots: 0, available }
    }
}
