//! Checks routes, and what must be known about directions before play.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::checker::Checker;
use super::{Checked, Failed};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{Expr, ExprKind, Literal, Operator};
use crate::language::text::Span;
use crate::model::bits::Cell;
use crate::model::board::{Direction, Route, Shape};
use crate::model::typed::{Op, TermId, Type, Value};

/// Bounds on the directions that a term can give.
#[derive(Clone, Copy, Default)]
pub(super) struct Ways {
    most: usize,
    /// Those that lead somewhere. The others, such as `up + down`, still count in sums.
    most_moving: usize,
    has_route: bool,
}

impl Ways {
    pub(super) fn one_of(self) -> Self {
        Self { most: 1, most_moving: 1, ..self }
    }

    fn combined(self, other: Self, count: fn(usize, usize) -> usize) -> Self {
        Self {
            most: count(self.most, other.most),
            most_moving: count(self.most_moving, other.most_moving),
            has_route: self.has_route || other.has_route,
        }
    }
}

impl Checker<'_> {
    /// Notes what a slot holds, from the term that fills it.
    pub(super) fn note_ways(&mut self, slot: u8, term: TermId, part: fn(Ways) -> Ways) {
        if self.ty(term) == Type::Directions {
            let ways = part(self.ways(term));
            self.slot_ways.insert(slot, ways);
        }
    }

    fn ways(&mut self, term: TermId) -> Ways {
        let (op, args) = (self.terms[term].op.clone(), self.terms[term].args.clone());
        let any_of = |checker: &mut Self, args: &[TermId], count: fn(usize, usize) -> usize| {
            let each = args.iter().map(|arg| crate::language::deep(|| checker.ways(*arg)));
            each.reduce(|a, b| a.combined(b, count)).unwrap_or_default()
        };
        match op {
            Op::Constant(value) => {
                let Value::Directions(ways) = &*value else { return Ways::default() };
                let has_route = ways.iter().any(|way| matches!(way, Direction::Route { .. }));
                Ways { most: ways.len(), most_moving: ways.iter().count(), has_route }
            }
            Op::Local(slot) => self.slot_ways.get(&slot).copied().unwrap_or_default(),
            Op::Bind(slot) => {
                let outer = self.slot_ways.get(&slot).copied().unwrap_or_default();
                self.note_ways(slot, args[0], std::convert::identity);
                let ways = any_of(self, &args[1..], usize::max);
                self.slot_ways.insert(slot, outer);
                ways
            }
            Op::ByPlayer | Op::Before => any_of(self, &args, usize::max),
            Op::If | Op::Stretch => any_of(self, &args[1..], usize::max),
            Op::Difference => any_of(self, &args[..1], usize::max),
            Op::Union => any_of(self, &args, usize::saturating_add),
            Op::Add => {
                let sum = any_of(self, &args, usize::saturating_mul);
                Ways { most_moving: sum.most, ..sum }
            }
            _ => Ways { most: usize::MAX, most_moving: usize::MAX, has_route: true },
        }
    }

    /// What follows `along`.
    pub(super) fn one_direction(&mut self, expr: &Expr, keyword: &str) -> Checked<TermId> {
        let term = self.expect(expr, Type::Directions)?;
        if self.ways(term).most_moving <= 1 {
            return Ok(term);
        }
        let text = self.quote(expr.span);
        let message = format!("`{text}` can be several directions, but `{keyword}` goes along one");
        let help = match self.rules.board.shape {
            Shape::Tracks => "name the way with a route, such as `route(a1-b1-c1)`".to_owned(),
            _ => format!("name one, pick one with `if`, or give the move rule `for way in {text}` and go `along way`"),
        };
        Err(self.error(Code::WrongType, expr.span, message).help(help).into())
    }

    pub(super) fn refuse_sum_of_routes(&mut self, operands: [TermId; 2], at: Span) -> Checked<()> {
        if !operands.into_iter().any(|operand| self.ways(operand).has_route) {
            return Ok(());
        }
        let error = self.error(Code::WrongType, at, "a route bends, so `+` cannot add it to a direction");
        Err(error.help("`2 * r` is two steps along a route, and `r | s` is both routes").into())
    }

    pub(super) fn route(&mut self, tracks: &[Expr]) -> Checked<TermId> {
        let (mut successors, mut left, mut entered) = (BTreeMap::new(), HashMap::new(), HashMap::new());
        for track in tracks {
            let stops = self.stops(track)?;
            for pair in stops.windows(2) {
                for ((cell, span), seen, verb) in [(pair[0], &mut left, "leaves"), (pair[1], &mut entered, "enters")] {
                    if let Some(first) = seen.insert(cell, span) {
                        let error = self.error(
                            Code::Duplicate,
                            span,
                            format!("this route {verb} `{}` twice", self.quote(span)),
                        );
                        let help = "a route has one way on from each cell, and one way back; write two routes and join them with `|`";
                        return Err(error.also(self.location(first), "first here").help(help).into());
                    }
                }
                successors.insert(pair[0].0, pair[1].0);
            }
        }
        let way = Direction::Route { route: Arc::new(Route::new(successors)), steps: 1 };
        Ok(self.terms.constant(Value::Directions([way].into_iter().collect())))
    }

    /// The cells of one track, which the grammar has read as a subtraction.
    fn stops(&mut self, track: &Expr) -> Checked<Vec<(Cell, Span)>> {
        let ExprKind::Chain(first, links) = &track.kind else {
            return Err(self.no_track(track.span, "a track of a route needs at least two cells"));
        };
        if let Some(link) = links.iter().find(|link| link.operator != Operator::Minus) {
            return Err(self.no_track(link.operator_span, "only `-` stands between the cells of a route"));
        }
        self.spend(links.len(), 0, track.span)?;
        std::iter::once(&**first).chain(links.iter().map(|link| &link.operand)).map(|stop| self.stop(stop)).collect()
    }

    fn stop(&self, written: &Expr) -> Checked<(Cell, Span)> {
        let (span, board) = (written.span, &self.rules.board);
        if !matches!(written.kind, ExprKind::Name(_) | ExprKind::Literal(Literal::Number(_))) {
            return Err(self.no_track(span, "a route is made of the names of cells"));
        }
        let location = self.location(span);
        match board.find(location.text()) {
            Some(cell) if board.all.contains(cell) => Ok((cell, span)),
            Some(_) => {
                let message = format!("`{}` is a hole, so no route can visit it", self.quote(span));
                Err(self
                    .error(Code::WrongType, span, message)
                    .help("leave it out: the cells of a route need not touch")
                    .into())
            }
            None if self.uncertain => Err(Failed(None)),
            None => Err(self.off_the_board(location.text(), span).into()),
        }
    }

    fn no_track(&self, span: Span, message: &str) -> Failed {
        let help = "list the cells in order with `-` between, as in `route(a1-b1-b2)`; a comma starts another track";
        self.error(Code::WrongType, span, message).help(help).into()
    }
}
