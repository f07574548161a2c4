//! Checks the action of a move rule.

use std::collections::HashMap;

use super::checker::{Availability, Checker, Known};
use super::{Checked, Failed};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::{self, Choices, Expr, ExprKind};
use crate::language::text::Span;
use crate::model::position::Move;
use crate::model::typed::{Action, MOST_KINDS, Op, TermId, Type, Value};

/// What `choose` offers in quotes, each word once.
#[derive(Default)]
pub(super) struct Words {
    pub(super) list: Vec<String>,
    indexes: HashMap<String, usize>,
}

/// What the rest of a rule with this action may mention.
pub(super) fn available_after(action: &Action) -> Availability {
    let (from, to, chosen) = match action {
        Action::Place { .. } | Action::PlaceSet { .. } => (Known::Absent, Known::Yes, Some(Type::Kind)),
        Action::Move { .. } | Action::MoveSet { .. } | Action::ChoosePair { .. } | Action::Sow { .. } => {
            (Known::Yes, Known::Yes, None)
        }
        Action::Take(_) | Action::TakeSet(_) | Action::ChooseCell(_) | Action::ChooseSet(_) => {
            (Known::Absent, Known::Yes, None)
        }
        Action::ChooseNumber(_) => (Known::Absent, Known::Absent, Some(Type::Number)),
        Action::ChooseKind(_) => (Known::Absent, Known::Absent, Some(Type::Kind)),
        Action::Pass | Action::ChooseWord(_) => (Known::Absent, Known::Absent, None),
    };
    Availability { from, to, chosen, ..Availability::BEFORE_MOVE }
}

impl Checker<'_> {
    pub(super) fn action(&mut self, written: &tree::Action, words: &mut Words, span: Span) -> Checked<Action> {
        Ok(match written {
            tree::Action::Place { kinds, cells } => match (self.kinds_offered(kinds)?, self.items(cells)?) {
                (kinds, family) if self.is_family(family) => Action::PlaceSet { kinds, family },
                (kinds, cells) => Action::Place { kinds, cells },
            },
            tree::Action::Move { from, to } => match self.both_ends(from, to)? {
                (from, to) if self.is_family(from) || self.is_family(to) => Action::MoveSet { from, to },
                (from, to) => Action::Move { from, to },
            },
            tree::Action::Take(cells) => match self.items(cells)? {
                family if self.is_family(family) => Action::TakeSet(family),
                cells => Action::Take(cells),
            },
            tree::Action::Pass => Action::Pass,
            tree::Action::Choose(Choices::Listed(listed)) if !listed.is_empty() => self.choice(listed, words)?,
            tree::Action::Choose(any) => Action::ChooseKind(self.kinds_offered(any)?),
            tree::Action::ChoosePair { from, to } => {
                self.refuse_range_with_to(from, to)?;
                let (from, to) = self.both_ends(from, to)?;
                Action::ChoosePair { from, to }
            }
            tree::Action::Sow { cells, direction, over } => {
                self.require_piles(span, "`sow` deals out a pile")?;
                let cells = self.expect(cells, Type::Cells)?;
                self.scope.available.from = Known::Yes;
                let direction = self.one_direction(direction, "sow")?;
                let over = match over {
                    Some(over) => self.expect(over, Type::Cells)?,
                    None => self.terms.constant(Value::Cells(Default::default())),
                };
                Action::Sow { cells, direction, over }
            }
        })
    }

    pub(super) fn is_family(&self, term: TermId) -> bool {
        self.ty(term) == Type::Family
    }

    fn both_ends(&mut self, from: &Expr, to: &Expr) -> Checked<(TermId, TermId)> {
        let from = self.items(from)?;
        self.scope.available.from = Known::Yes;
        Ok((from, self.items(to)?))
    }

    /// `choose 1 to 6`.
    fn refuse_range_with_to(&mut self, first: &Expr, last: &Expr) -> Checked<()> {
        let term = self.expr(first)?;
        if self.ty(term) != Type::Number || self.rules.board.find(&self.quote(first.span)).is_some() {
            return Ok(());
        }
        let (span, range) = (
            first.span.through(last.span),
            [first, last].map(|end| self.location(end.span).text().to_owned()).join(".."),
        );
        let error = self.error(Code::Syntax, span, "a range of numbers is written with `..`, not with `to`");
        Err(error
            .help(format!("try `choose {}..{}`", self.quote(first.span), self.quote(last.span)))
            .fix(self.location(span), range)
            .into())
    }

    pub(super) fn require_piles(&self, span: Span, what: &str) -> Checked<()> {
        if self.rules.piles {
            Ok(())
        } else if self.program.outline.may_have_lost(&["piles"]) {
            Err(Failed(None))
        } else {
            let error = self.error(Code::WrongType, span, format!("{what}, but this game has no `piles`"));
            Err(error.help("add a line with the word `piles`, so that a cell can hold several pieces").into())
        }
    }

    /// The N of `N of`.
    pub(super) fn amount(&mut self, written: Option<&Expr>) -> Checked<Option<TermId>> {
        let checked = written.map(|count| {
            self.require_piles(count.span, "`… of` puts several pieces on one cell")?;
            self.expect(count, Type::Number)
        });
        checked.transpose()
    }

    fn kinds_offered(&mut self, choices: &Choices) -> Checked<Vec<TermId>> {
        let listed = match choices {
            Choices::Any => {
                return Ok((0..self.rules.kinds.len()).map(|kind| self.terms.constant(Value::Kind(kind))).collect());
            }
            Choices::Listed(listed) if listed.is_empty() => return Ok(vec![self.default_kind()]),
            Choices::Listed(listed) => listed,
        };
        let mut kinds = Vec::new();
        for item in listed {
            match &item.kind {
                ExprKind::Range(first, last) => {
                    for number in self.numerals(first, last)?.take(MOST_KINDS + 1) {
                        kinds.push(self.kind_named(&number.to_string(), item.span)?);
                    }
                }
                ExprKind::Name(name) if !self.knows_here(name) => kinds.push(self.kind_named(name, item.span)?),
                _ => kinds.push(self.expect(item, Type::Kind)?),
            }
        }
        Ok(kinds)
    }

    /// What a `choose` offers: words, kinds, numbers, cells or members, but no mixture.
    fn choice(&mut self, listed: &[Expr], words: &mut Words) -> Checked<Action> {
        if matches!(listed[0].kind, ExprKind::Text(_)) {
            return listed.iter().map(|word| self.word(word, words)).collect::<Checked<_>>().map(Action::ChooseWord);
        }
        let mut types = Vec::new();
        for item in listed.iter().filter(|item| !matches!(item.kind, ExprKind::Range(..))) {
            let term = self.expr(item)?;
            types.push(self.ty(term));
        }
        if types.iter().all(|ty| *ty == Type::Number) {
            return listed
                .iter()
                .map(|item| self.numbers_offered(item))
                .collect::<Checked<_>>()
                .map(Action::ChooseNumber);
        }
        if types.iter().all(|ty| matches!(ty, Type::Kind | Type::Number)) {
            return self.kinds_offered(&Choices::Listed(listed.to_vec())).map(Action::ChooseKind);
        }
        if types.contains(&Type::Family) {
            let families = listed.iter().map(|item| self.expect(item, Type::Family)).collect::<Checked<_>>()?;
            return self
                .join(Op::Union, families, Value::Family(Default::default()), listed[0].span)
                .map(Action::ChooseSet);
        }
        let sets = listed.iter().map(|item| self.expect(item, Type::Cells)).collect::<Checked<_>>()?;
        self.join(Op::Union, sets, Value::Cells(Default::default()), listed[0].span).map(Action::ChooseCell)
    }

    fn numbers_offered(&mut self, item: &Expr) -> Checked<(TermId, TermId)> {
        let [first, last] = self.range(item)?;
        if let (Some(Value::Number(first)), Some(Value::Number(last))) = (self.constant(first), self.constant(last)) {
            Move::numbers(*first, *last).map_err(|cause| cause.diagnostic(&self.location(item.span)))?;
        }
        Ok((first, last))
    }

    fn word(&self, item: &Expr, words: &mut Words) -> Checked<usize> {
        match &item.kind {
            ExprKind::Text(word) if !word.trim().is_empty() => {
                Ok(*words.indexes.entry(word.clone()).or_insert_with(|| {
                    words.list.push(word.clone());
                    words.list.len() - 1
                }))
            }
            _ => {
                let error = self.error(Code::WrongType, item.span, "a word in quotes is needed here");
                Err(error
                    .help("a `choose` offers words, numbers, kinds or cells; give each sort a rule of its own")
                    .into())
            }
        }
    }
}
