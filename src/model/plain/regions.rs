//! Works out the terms that give cells.

use super::Evaluator;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::Directions;
use crate::model::position::{Cause, Layout};
use crate::model::typed::{Op, PlayerId, TermId, Value};

impl Evaluator<'_> {
    pub(super) fn region(&mut self, op: &Op, args: &[TermId]) -> Result<CellSet, Cause> {
        let board = &self.rules.board;
        Ok(match *op {
            Op::Empty => self.empty(),
            Op::Filled => board.all - self.empty(),
            Op::Theirs => self.theirs(),
            Op::Pieces => match self.value(args[0])? {
                Value::Player(player) => self.pieces_of(player),
                Value::Kind(kind) => match self.layout.kind_at(kind) {
                    Some(at) => self.layout.set(self.position, at),
                    None => board.all - self.empty(),
                },
                other => unreachable!("{other:?} has no pieces"),
            },
            Op::Union => self.cells(args[0])? | self.cells(args[1])?,
            Op::Intersection => self.cells(args[0])? & self.cells(args[1])?,
            Op::Difference => self.cells(args[0])? - self.cells(args[1])?,
            Op::Cover => self.whole_family(args[0])?.cover(),
            Op::Slice(axis) => {
                let range = self.number(args[0])?..=self.number(args[1])?;
                self.spend(board.span() / 8)?;
                board.cells_where(|point| range.contains(&(axis.of(point) as i64 + 1)))
            }
            Op::Cell => {
                let mut part = |at: usize| Ok(self.number(args[at])?.saturating_sub(1));
                board.at(part(0)?, part(1)?, part(2)?).into_iter().collect()
            }
            Op::Home => {
                self.spend(board.span() / 8)?;
                board.home(self.rules.players[self.context.me].facing, self.number(args[0])?)
            }
            Op::Edge => board.edge(&self.directions_from(&board.all, args[0])?),
            Op::Step => {
                let from = self.cells(args[0])?;
                board.step(&from, &self.directions_from(&from, args[1])?)
            }
            Op::Slide | Op::Hit | Op::Jump | Op::Flanked => self.along_rays(op, args)?,
            Op::Between => match (self.cells(args[0])?.single(), self.cells(args[1])?.single()) {
                (Some(a), Some(b)) => board.between(a, b, &self.around_from(4)?),
                _ => CellSet::EMPTY,
            },
            Op::Beyond => {
                let line = self.cells(args[0])?;
                board.beyond(&line, &self.around_from(line.len())?)
            }
            Op::Group => {
                let (seeds, within) = (self.cells(args[0])?, self.cells(args[1])?);
                board.group(&seeds, &within, &self.directions_from(&within, args[2])?)
            }
            _ => unreachable!("{op:?} gives no cells"),
        })
    }

    /// Directions that are about to be followed from each of these cells.
    fn directions_from(&mut self, cells: &CellSet, id: TermId) -> Result<Directions, Cause> {
        let directions = self.directions(id)?;
        self.spend(cells.len() * directions.len() / 4)?;
        Ok(directions)
    }

    fn around_from(&mut self, cells: usize) -> Result<Directions, Cause> {
        let around = self.rules.board.around();
        self.spend((cells + 4) * around.len() / 4)?;
        Ok(around)
    }

    fn along_rays(&mut self, op: &Op, args: &[TermId]) -> Result<CellSet, Cause> {
        let from = self.cells(args[0])?;
        let over = if *op == Op::Jump { self.cells(args[1])? } else { CellSet::EMPTY };
        let directions = self.directions_from(&from, args[if *op == Op::Jump { 2 } else { 1 }])?;
        let exactly = if *op == Op::Flanked { args.get(2).map(|n| self.number(*n)).transpose()? } else { None };
        let (empty, mine, theirs) = (self.empty(), self.pieces_of(self.context.me), self.theirs());
        let mut found = CellSet::EMPTY;
        for start in from.iter() {
            for way in directions.iter() {
                let ray: Vec<Cell> = self.rules.board.ray(start, way).collect();
                self.spend(ray.len() / 4)?;
                let run = |set: &CellSet| ray.iter().take_while(|cell| set.contains(**cell)).count();
                let part = match op {
                    Op::Slide => 0..run(&empty),
                    Op::Hit => run(&empty)..run(&empty) + 1,
                    Op::Jump if run(&over) > 0 => 1..2,
                    Op::Flanked => {
                        let length = run(&theirs);
                        let closed = ray.get(length).is_some_and(|end| mine.contains(*end));
                        0..if closed && exactly.is_none_or(|n| n == length as i64) { length } else { 0 }
                    }
                    _ => 0..0,
                };
                ray.get(part).unwrap_or_default().iter().for_each(|cell| found.insert(*cell));
            }
        }
        Ok(found)
    }

    pub(super) fn connects(&mut self, set: CellSet, targets: &[CellSet]) -> Result<bool, Cause> {
        let around = self.around_from(set.len())?;
        let mut left = set;
        while let Some(seed) = left.iter().next() {
            let group = self.rules.board.group(&CellSet::of(seed), &set, &around);
            if targets.iter().all(|target| target.meets(&group)) {
                return Ok(true);
            }
            left = left - group;
        }
        Ok(false)
    }

    fn empty(&self) -> CellSet {
        self.layout.set(self.position, Layout::EMPTY_AT)
    }

    fn pieces_of(&self, player: PlayerId) -> CellSet {
        self.layout.set(self.position, self.layout.player_at(player))
    }

    fn theirs(&self) -> CellSet {
        let others = (0..self.rules.players.len()).filter(|player| *player != self.context.me);
        others.fold(CellSet::EMPTY, |all, player| all | self.pieces_of(player))
    }
}
