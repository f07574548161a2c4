//! Bounds where a piece can go in any position, which shows that two rules never offer the same move.

use super::graph::{Fold, Graph, Kind, NodeId, Over, Variable};
use super::tables::{self, SetTable};
use crate::model::bits::CellSet;

impl Graph<'_> {
    /// For each cell as `from`, all the cells that the set may hold. `None` if that may be any.
    pub(super) fn reach(&mut self, set: NodeId, from: Variable) -> Option<SetTable> {
        let (board, (kind, args)) = (self.board, self.parts(set));
        if !self.reads(set, from) && !matches!(kind, Kind::Cells(_)) {
            return None;
        }
        self.burn(1 + board.span() / 16)?;
        if let Some(table) = self.table_by(set, from) {
            return Some(self.tables.get(table).to_vec());
        }
        let mut of = |arg: usize| crate::language::deep(|| self.reach(args[arg], from));
        let zip = |a: SetTable, b: SetTable, join: fn(CellSet, CellSet) -> CellSet| {
            a.into_iter().zip(b).map(|(a, b)| join(a, b)).collect()
        };
        let through =
            |before: SetTable, table: &SetTable| before.iter().map(|cells| tables::image(table, cells)).collect();
        Some(match kind {
            Kind::Cells(cells) => vec![*cells; board.span() + 1],
            Kind::Or => zip(of(0)?, of(1)?, |a, b| a | b),
            Kind::If => zip(of(1)?, of(2)?, |a, b| a | b),
            Kind::And => match (of(0), of(1)) {
                (Some(a), Some(b)) => zip(a, b, |a, b| a & b),
                (a, b) => a.or(b)?,
            },
            Kind::AndNot => of(0)?,
            Kind::Shift(by) => of(0)?.iter().map(|cells| tables::shifted(board, cells, by)).collect(),
            Kind::Image(table) => through(of(0)?, &self.tables.get(table)),
            Kind::Walk(_, ways) => {
                let (before, ways) = (of(0)?, self.directions.get(ways));
                through(
                    before,
                    &tables::by_cell(board, |cell| ways.iter().flat_map(|way| board.ray(cell, way)).collect()),
                )
            }
            Kind::Loop { variable, fold: Fold::Union, over: Over::Cells } if self.is_single_of(args[2], variable) => {
                self.reach(args[0], from)?
            }
            _ => return None,
        })
    }
}
