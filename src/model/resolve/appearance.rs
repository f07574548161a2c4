//! Checks the statements that are no part of the rules: `shade`, `number` and `drawing`.

use std::sync::Arc;

use super::checker::{Availability, Checker};
use super::lets::VarTable;
use super::outline::{Item, Sort};
use super::{Checked, Errors, Failed, Program};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::StatementKind;
use crate::model::bits::{Cell, CellSet};
use crate::model::drawing::{self, Drawing};
use crate::model::plain::values_in;
use crate::model::typed::{Rules, Shade, Type, Value};

/// The rules are complete, so that nothing here can add to a position. What a variant inherits is dropped if it does not fit.
pub(super) fn add(program: &Program, rules: &mut Rules, uncertain: bool, errors: &mut Errors) {
    let terms = std::mem::take(&mut rules.terms);
    let mut checker = Checker::new(program, rules, VarTable::closed());
    (checker.terms, checker.uncertain) = (terms, uncertain);
    let shades = checker.each(Sort::Shade, errors, Checker::shade);
    let numbered = checker.each(Sort::Numbering, errors, Checker::numbering).pop().unwrap_or_default();
    let drawing = checker.each(Sort::Drawing, errors, Checker::drawing).pop().map(Arc::new);
    let terms = checker.terms;
    (rules.terms, rules.shades, rules.numbered, rules.drawing) = (terms, shades, numbered, drawing);
}

impl Checker<'_> {
    fn each<T>(
        &mut self,
        sort: Sort,
        errors: &mut Errors,
        check: fn(&mut Self, &StatementKind) -> Checked<T>,
    ) -> Vec<T> {
        let program = self.program;
        let checked = |item: &Item| {
            self.begin(item.level, Availability::BETWEEN_MOVES);
            let result = check(self, &program.statement(*item).kind);
            if item.level == 0 { errors.keep(result) } else { result.ok() }
        };
        program.outline.all(sort).iter().filter_map(checked).collect()
    }

    fn shade(&mut self, statement: &StatementKind) -> Checked<Shade> {
        let StatementKind::Shade { cells, player } = statement else {
            return Err(Failed(None));
        };
        let cells = self.expect(cells, Type::Cells)?;
        Ok(Shade { cells, player: player.as_ref().map(|name| self.named_player(name)).transpose()? })
    }

    fn numbering(&mut self, statement: &StatementKind) -> Checked<Vec<CellSet>> {
        let StatementKind::Numbering { items, from_bottom, from_right } = statement else {
            return Err(Failed(None));
        };
        let board = &self.rules.board;
        if let Some(cell) =
            board.all.iter().find(|cell| board.name(*cell).starts_with(|first: char| first.is_ascii_digit()))
        {
            let message = format!("the cell `{}` has a number for its name already", board.name(cell));
            return Err(self.error(Code::Duplicate, items.span, message).help("remove this statement").into());
        }
        let term = self.items(items)?;
        let all = self.known_value(items, self.ty(term), "what is numbered")?;
        let rank = |cell: Cell| {
            let signed = |at: usize, rising: bool| if rising { at as i64 } else { -(at as i64) };
            (
                board.point(cell).map(|point| (point.z, signed(point.y, *from_bottom), signed(point.x, !from_right))),
                cell,
            )
        };
        let sets =
            values_in(&all).into_iter().filter_map(|item| if let Value::Cells(set) = item { Some(set) } else { None });
        let mut sets: Vec<CellSet> = sets.collect();
        sets.sort_by_cached_key(|set| set.iter().map(rank).min());
        Ok(sets)
    }

    fn drawing(&mut self, statement: &StatementKind) -> Checked<Drawing> {
        match statement {
            StatementKind::Drawing(text) if !self.uncertain => {
                drawing::read(&self.location(text.span), &self.rules.board).map_err(|error| Failed(Some(error)))
            }
            _ => Err(Failed(None)),
        }
    }
}
