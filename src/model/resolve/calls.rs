//! Checks uses of built-ins against their table, and makes their terms.

use std::collections::BTreeSet;

use super::builtins::{Builtin, Parameter};
use super::checker::{Availability, Checker, Known};
use super::coerce::is_like_cells;
use super::{Checked, Failed};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{Expr, ExprKind};
use crate::language::text::Span;
use crate::language::wording::{abridged, counted};
use crate::model::bits::CellSet;
use crate::model::board::{Board, Directions, Shape};
use crate::model::position::Cause;
use crate::model::typed::{Axis, Op, PlayerId, Rules, TermId, Type, Value};

impl Checker<'_> {
    /// A built-in whose name stands at `at`; `span` covers its arguments too.
    pub(super) fn builtin(
        &mut self,
        builtin: &'static Builtin,
        at: Span,
        arguments: Option<&[Expr]>,
        span: Span,
    ) -> Checked<TermId> {
        self.require_suitable_board(builtin.name, at)?;
        let written = arguments.unwrap_or_default();
        let fits = |form: &&&[Parameter]| {
            form.len() == written.len()
                || form.last() == Some(&Parameter::Sets) && written.len() + 1 >= form.len()
                || form.last().is_some_and(|last| last.takes_the_rest()) && written.len() > form.len()
        };
        let Some(form) = builtin.forms.iter().find(fits) else {
            return Err(self.wrong_arguments(builtin, at, written.len(), span));
        };
        // These look at their arguments as they are written.
        match builtin.name {
            "route" => return self.route(written),
            "before" => return self.before(&written[0], span),
            "repeated" => return self.repeated(&written[0], &written[1..], span),
            "hand" => {
                let (player, kind) = self.hand_of(written, span)?;
                return self.make(Op::Hand, &[player].into_iter().chain(kind).collect::<Vec<_>>(), Type::Number, span);
            }
            _ => {}
        }
        let mut args = Vec::new();
        let mut slot = 0;
        for (index, argument) in written.iter().enumerate() {
            match form[index.min(form.len() - 1)] {
                // Two forms of one length differ in this argument: `flanked(S, n)` and `flanked(S, D)`.
                Parameter::Of(ty) if builtin.forms.iter().filter(fits).any(|other| other[index] != form[index]) => {
                    let term = self.expr(argument)?;
                    let is_other =
                        builtin.forms.iter().filter(fits).any(|other| other[index] == Parameter::Of(self.ty(term)));
                    args.push(if is_other { term } else { self.coerce(term, ty, argument.span)? });
                }
                Parameter::Of(ty) => args.push(self.expect(argument, ty)?),
                Parameter::Sets => args.push(self.expect(argument, Type::Cells)?),
                Parameter::Items => args.push(self.items(argument)?),
                Parameter::Anything | Parameter::Tracks | Parameter::Vars => args.push(self.expr(argument)?),
                Parameter::Range => args.extend(self.range(argument)?),
                Parameter::NumberOfIt => {
                    let body;
                    (slot, body) = self.with_item(None, Type::Cells, argument, Type::Number)?;
                    args.push(body);
                }
            }
        }
        let takes_directions = builtin.forms.iter().any(|form| form.last() == Some(&Parameter::Of(Type::Directions)));
        if takes_directions && args.last().is_none_or(|last| self.ty(*last) != Type::Directions) {
            args.push(self.fixed_by_board("around", Vec::new(), &[], span)?);
        }
        self.apply(builtin, args, written, slot, span)
    }

    /// The first and last of `a..b`, or twice a lone number.
    pub(super) fn range(&mut self, expr: &Expr) -> Checked<[TermId; 2]> {
        match &expr.kind {
            ExprKind::Range(first, last) => Ok([self.expect(first, Type::Number)?, self.expect(last, Type::Number)?]),
            _ => Ok([self.expect(expr, Type::Number)?; 2]),
        }
    }

    fn apply(
        &mut self,
        builtin: &'static Builtin,
        mut args: Vec<TermId>,
        written: &[Expr],
        slot: u8,
        span: Span,
    ) -> Checked<TermId> {
        let available = self.scope.available;
        let op = match builtin.name {
            "from" => return self.part_of_move(Op::From, available.from, span),
            "to" => return self.part_of_move(Op::To, available.to, span),
            "it" => {
                return self.scope.it.ok_or_else(|| {
                    self.misplaced(
                        span,
                        "is not inside a `where` or a `sum`",
                        "`it` is each cell in turn, as in `empty where x(it) > 1`; after `as NAME`, use that name",
                    )
                });
            }
            "chosen" => {
                let help = "it is known in the `when`, `weight` and effects of a `place`, or of a `choose` of numbers or kinds";
                let ty = available.chosen.ok_or_else(|| self.misplaced(span, "has no value here", help))?;
                return self.make(Op::Chosen, &[], ty, span);
            }
            "if" => {
                let [then, otherwise] = self.unify((args[1], written[1].span), (args[2], written[2].span))?;
                return self.make(Op::If, &[args[0], then, otherwise], self.ty(then), span);
            }
            "mine" | "score" => {
                if args.is_empty() {
                    args.push(self.make(Op::Me, &[], Type::Player, span)?);
                }
                if builtin.name == "mine" {
                    Op::Pieces
                } else if let Some(score) = self.score(span)? {
                    Op::Var(score.index)
                } else {
                    return Ok(self.number(0));
                }
            }
            "pile" if self.rules.piles => Op::Pile,
            "pile" => {
                args.push(self.make(Op::Filled, &[], Type::Cells, span)?);
                args = vec![self.make(Op::Intersection, &args, Type::Cells, span)?];
                Op::Count
            }
            "cell" => {
                args.resize(3, self.number(1));
                Op::Cell
            }
            "flanked" => {
                args[1..].rotate_right(1);
                Op::Flanked
            }
            "sum" => Op::Sum(slot),
            name => match operation(name) {
                Some(op) => op,
                None => return self.fixed_by_board(name, args, written, span),
            },
        };
        self.make(op, &args, builtin.result.unwrap_or(Type::Cells), span)
    }

    fn before(&mut self, written: &Expr, span: Span) -> Checked<TermId> {
        let outside = self.scope.available;
        if !outside.before {
            let help = "it stands in effects, in endings other than `stuck` and in `must leave`, though not inside itself; elsewhere the move is not made yet, so leave it out";
            return Err(self.misplaced(span, "cannot stand here", help));
        }
        self.scope.available = Availability { before: false, repeated: false, ..outside };
        let term = self.expr(written);
        self.scope.available = outside;
        let mut term = term?;
        if is_like_cells(self.ty(term)) {
            term = self.coerce(term, Type::Cells, written.span)?;
        }
        if self.terms[term].is_fixed() { Ok(term) } else { self.make(Op::Before, &[term], self.ty(term), span) }
    }

    fn repeated(&mut self, times: &Expr, vars: &[Expr], span: Span) -> Checked<TermId> {
        let times = self.expect(times, Type::Number)?;
        if !self.scope.available.repeated {
            let what = "can only stand in an ending or a `must leave`, and outside `before`";
            return Err(self.misplaced(span, what, "write a rule such as `draw when repeated(3)`"));
        }
        let mut aside = BTreeSet::new();
        for written in vars {
            let term = self.expr(written)?;
            let (ExprKind::Name(_), Op::Var(var)) = (&written.kind, &self.terms[term].op) else {
                let message = format!("`{}` is not the name of a `var`", self.quote(written.span));
                let help = "list the vars that may differ, as in `repeated(3, quiet)`; `moves` is always left aside";
                return Err(self.error(Code::WrongType, written.span, message).help(help).into());
            };
            aside.insert(*var);
        }
        self.make(Op::Repeated(aside.into_iter().collect()), &[times], Type::Truth, span)
    }

    fn part_of_move(&mut self, op: Op, known: Known, span: Span) -> Checked<TermId> {
        match known {
            Known::Yes => self.make(op, &[], Type::Cells, span),
            Known::Absent => Ok(self.terms.constant(Value::Cells(CellSet::EMPTY))),
            Known::NotYet => {
                let help = "ask about it after `when`, or name each cell as `it` with `where`; `last` is where the move before landed";
                Err(self.misplaced(span, "is not chosen yet here", help))
            }
        }
    }

    fn misplaced(&self, span: Span, what: &str, help: &str) -> Failed {
        if self.scope.available.unknown {
            return Failed(None);
        }
        self.error(Code::WrongType, span, format!("`{}` {what}", self.quote(span))).help(help).into()
    }

    fn wrong_arguments(&self, builtin: &Builtin, at: Span, given: usize, span: Span) -> Failed {
        let names = self.program.outline.names(self.scope.level);
        let text = self.quote(at);
        if let Some(meant) = names.iter().find(|name| given == 0 && name.eq_ignore_ascii_case(&text)) {
            let error = self.error(Code::UnknownName, at, format!("nothing is called `{text}` in this letter case"));
            return error.help(format!("did you mean `{meant}`?")).fix(self.location(at), *meant).into();
        }
        // `X` and `Y` are far more often meant as players than as coordinates.
        if given == 0 && builtin.name.len() == 1 {
            let error = self.error(Code::UnknownName, at, format!("no player, kind or `let` is called `{text}`"));
            let players: Vec<&str> = self.rules.players.iter().map(|player| player.name.as_str()).collect();
            let help = format!(
                "the players are {}; a cell's coordinate is `{}`",
                abridged(&players.join(", ")),
                builtin.usage
            );
            return if self.uncertain { Failed(None) } else { error.help(help).into() };
        }
        let message = match given {
            0 => format!("`{}` needs arguments", builtin.name),
            _ if builtin.usage == builtin.name => format!("`{}` takes no arguments", builtin.name),
            _ => format!("`{}` cannot take {}", builtin.name, counted(given, "argument")),
        };
        self.error(Code::WrongType, span, message)
            .help(format!("it is written `{}`, as in `{}`", builtin.usage, builtin.example))
            .into()
    }

    fn require_suitable_board(&self, name: &str, span: Span) -> Checked<()> {
        let needs_squares = matches!(name, "orthogonal" | "diagonal" | "sideways" | "leap");
        let needs_axes = matches!(name, "up" | "down" | "left" | "right" | "above" | "below" | "forward" | "backward");
        let (board, help) = match self.rules.board.shape {
            Shape::Hexagons if needs_squares => {
                ("hexagons", "use `around`, or join `up`, `down`, `left`, `right`, `up + left` and `down + right`")
            }
            Shape::Tracks if needs_squares || needs_axes => {
                ("tracks", "use `around`, which leads along any track, or a `route`")
            }
            Shape::Tracks if name == "shapes" => ("tracks", "list the sets in square brackets, or use `line`"),
            Shape::Loose if name == "shapes" && !self.uncertain => ("loose cells", "list the sets in square brackets"),
            _ => return Ok(()),
        };
        Err(self
            .error(Code::WrongType, span, format!("`{name}` has no meaning on a board of {board}"))
            .help(help)
            .into())
    }

    /// A built-in that the board and fixed arguments decide.
    fn fixed_by_board(
        &mut self,
        name: &'static str,
        mut args: Vec<TermId>,
        written: &[Expr],
        span: Span,
    ) -> Checked<TermId> {
        for (term, argument) in args.iter().zip(written) {
            self.require_fixed(*term, argument.span, &format!("an argument of `{name}`"))?;
        }
        if matches!(name, "forward" | "backward" | "sideways") {
            args.push(self.make(Op::Me, &[], Type::Player, span)?);
        }
        let key = (name, args);
        if let Some(term) = self.built.get(&key) {
            return Ok(*term);
        }
        let ways = key.1.last().and_then(|last| self.terms.value_for(*last, 0));
        let ways = if let Some(Value::Directions(ways)) = ways { ways.len() } else { 8 };
        self.spend(0, (self.rules.board.span() * ways) as u64, span)?;
        let term = self.for_each_player(&key.1, span, |rules, me, values| {
            board_value(rules, me, name, values).ok_or(Cause::TooManyMembers)
        })?;
        self.built.insert(key, term);
        Ok(term)
    }
}

fn operation(name: &str) -> Option<Op> {
    Some(match name {
        "empty" => Op::Empty,
        "filled" => Op::Filled,
        "theirs" => Op::Theirs,
        "last" => Op::Last,
        "column" => Op::Slice(Axis::X),
        "row" => Op::Slice(Axis::Y),
        "level" => Op::Slice(Axis::Z),
        "home" => Op::Home,
        "edge" => Op::Edge,
        "step" => Op::Step,
        "slide" => Op::Slide,
        "hit" => Op::Hit,
        "jump" => Op::Jump,
        "between" => Op::Between,
        "beyond" => Op::Beyond,
        "group" => Op::Group,
        "cover" => Op::Cover,
        "count" => Op::Count,
        "value" => Op::CellValues,
        "worth" => Op::Worth,
        "x" => Op::Coordinate(Axis::X),
        "y" => Op::Coordinate(Axis::Y),
        "z" => Op::Coordinate(Axis::Z),
        "moves" => Op::Moves,
        "min" => Op::Min,
        "max" => Op::Max,
        "abs" => Op::Abs,
        "connects" => Op::Connects,
        "me" => Op::Me,
        "next" => Op::Next,
        "previous" => Op::Previous,
        _ => return None,
    })
}

/// `None` for a family with too many members.
fn board_value(rules: &Rules, me: PlayerId, name: &str, args: &[Value]) -> Option<Value> {
    use Value::{Cells, Family, Number};
    let board = &rules.board;
    let ways = |offsets: &[[i64; 3]]| Value::Directions(Directions::offsets(offsets.iter().copied()));
    let [x, y, _] = rules.players[me].facing.offset();
    Some(match (name, args) {
        ("all", _) => Cells(board.all),
        ("up", _) => ways(&[[0, 1, 0]]),
        ("down", _) => ways(&[[0, -1, 0]]),
        ("left", _) => ways(&[[-1, 0, 0]]),
        ("right", _) => ways(&[[1, 0, 0]]),
        ("above", _) => ways(&[[0, 0, 1]]),
        ("below", _) => ways(&[[0, 0, -1]]),
        ("forward", _) => ways(&[[x, y, 0]]),
        ("backward", _) => ways(&[[-x, -y, 0]]),
        ("sideways", _) => ways(&[[y, x, 0], [-y, -x, 0]]),
        ("orthogonal", _) => Value::Directions(board.orthogonal()),
        ("diagonal", _) => Value::Directions(board.diagonal()),
        ("around", _) => Value::Directions(board.around()),
        ("leap", [Number(a), Number(b)]) => Value::Directions(board.leap(*a, *b)),
        ("line", [Number(length), Value::Directions(ways)]) => Family(board.lines(*length, ways)?),
        ("columns", _) => Family(board.slices(|point| point.x)),
        ("rows", _) => Family(board.slices(|point| point.y)),
        ("levels", _) => Family(board.slices(|point| point.z)),
        ("blocks", [Number(width), Number(height)]) => Family(board.blocks(*width, *height)),
        ("tiles", [Number(width), Number(height)]) => Family(board.tiles(*width, *height)),
        ("shapes", [Cells(cells)]) => Family(board.shapes(cells)),
        ("subsets", [Cells(cells), Number(size)]) => Family(Board::subsets(cells, *size)?),
        _ => unreachable!("`{name}` is in the table of built-ins, but nothing makes its value"),
    })
}
