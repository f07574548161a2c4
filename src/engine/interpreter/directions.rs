//! Directions that are worked out during play. Each gets a number, and tables when it is first followed.

use foldhash::HashMap;

use crate::engine::lower::tables;
use crate::engine::plan::{Neighbours, Rays, Steer};
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Board, Directions};
use crate::model::position::Cause;

/// In a list of each cell's next cell, stands for none.
pub(super) const NOWHERE: u16 = u16::MAX;

/// Beyond these, all that was worked out during play is forgotten, as a counter can make ever new directions.
const MOST_REMEMBERED: usize = 4096;
const MOST_TABLES: usize = 128;
/// Directions times cells, above which their tables would take too long to make.
const MOST_STEPS: usize = 4_000_000;
const WORK_PER_STEP: usize = 8;
const WORK_PER_RESULT: usize = 200;

#[derive(Default)]
struct Tables {
    neighbours: Option<Neighbours>,
    rays: Option<Rays>,
    edge: Option<CellSet>,
    next: Option<Box<[u16]>>,
}

pub(super) struct KnownDirections {
    listed: Vec<(Directions, Tables)>,
    numbers: HashMap<Directions, usize>,
    results: HashMap<(Steer, usize, i64), usize>,
    /// How many of them the plan names.
    planned: usize,
    tables_made: usize,
    /// Work that the engine has not yet taken into its count.
    work: usize,
}

impl KnownDirections {
    pub(super) fn new(planned: &[Directions]) -> Self {
        Self {
            listed: planned.iter().map(|ways| (ways.clone(), Tables::default())).collect(),
            numbers: planned.iter().cloned().zip(0..).collect(),
            results: HashMap::default(),
            planned: planned.len(),
            tables_made: 0,
            work: 0,
        }
    }

    /// Call this only while no register holds the number of any directions.
    #[inline]
    pub(super) fn tidy(&mut self) {
        if self.results.len() > MOST_REMEMBERED {
            self.forget();
        }
    }

    #[cold]
    fn forget(&mut self) {
        self.listed.truncate(self.planned);
        self.numbers.retain(|_, number| *number < self.planned);
        self.results.clear();
    }

    #[inline]
    pub(super) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work) as u64
    }

    pub(super) fn steer(&mut self, how: Steer, a: usize, b: i64) -> Result<usize, Cause> {
        if how == Steer::Count {
            self.work += self.listed[a].0.len();
            return Ok(self.listed[a].0.iter().count());
        }
        if let Some(known) = self.results.get(&(how, a, b)) {
            return Ok(*known);
        }
        let made =
            how.apply(&self.listed[a].0, b, || self.listed[b as usize].0.clone()).ok_or(Cause::TooManyMembers)?;
        self.work += WORK_PER_RESULT + WORK_PER_STEP * (made.len() + self.listed[a].0.len());
        let number = *self.numbers.entry(made).or_insert_with_key(|made| {
            self.listed.push((made.clone(), Tables::default()));
            self.listed.len() - 1
        });
        self.results.insert((how, a, b), number);
        Ok(number)
    }

    pub(super) fn neighbours(&mut self, ways: usize, board: &Board, width: usize) -> Result<&Neighbours, Cause> {
        let make = |ways: &Directions| tables::neighbours(board, &tables::steps(board, ways), width);
        self.table(ways, board.span(), |tables| &mut tables.neighbours, make)
    }

    pub(super) fn rays(&mut self, ways: usize, board: &Board) -> Result<&Rays, Cause> {
        self.table(ways, 4 * board.span(), |tables| &mut tables.rays, |ways| tables::rays(board, ways))
    }

    pub(super) fn edge(&mut self, ways: usize, board: &Board) -> Result<&CellSet, Cause> {
        self.table(ways, board.span(), |tables| &mut tables.edge, |ways| board.edge(ways))
    }

    /// Each cell's next cell in one direction; empty if there is no direction.
    #[inline]
    pub(super) fn next(&mut self, way: usize, board: &Board) -> Result<&[u16], Cause> {
        let make = |ways: &Directions| {
            let after =
                |cell: usize, way| board.neighbour(Cell::new(cell), way).map_or(NOWHERE, |next| next.index() as u16);
            ways.iter().take(1).flat_map(|way| (0..board.span()).map(move |cell| after(cell, way))).collect()
        };
        Ok(self.table(way, board.span(), |tables| &mut tables.next, make)?)
    }

    /// `steps` is how many it takes to make the table for one direction.
    #[inline]
    fn table<T>(
        &mut self,
        ways: usize,
        steps: usize,
        slot: impl Fn(&mut Tables) -> &mut Option<T>,
        make: impl FnOnce(&Directions) -> T,
    ) -> Result<&T, Cause> {
        if slot(&mut self.listed[ways].1).is_none() {
            self.make_room(steps * self.listed[ways].0.len())?;
        }
        let (directions, tables) = &mut self.listed[ways];
        Ok(slot(tables).get_or_insert_with(|| make(directions)))
    }

    #[cold]
    fn make_room(&mut self, steps: usize) -> Result<(), Cause> {
        self.work += WORK_PER_RESULT + WORK_PER_STEP * steps;
        self.tables_made += 1;
        if self.tables_made.is_multiple_of(MOST_TABLES) {
            self.listed.iter_mut().for_each(|(_, tables)| *tables = Tables::default());
        }
        if steps > MOST_STEPS { Err(Cause::TooMuchWork) } else { Ok(()) }
    }
}
