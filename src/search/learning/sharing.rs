//! Which tuples share a table, and which entries share a weight.
//!
//! An entry is the sum of two *factors*: a weight for that pattern in that place, and one for the pattern anywhere. What is
//! learnt in one place then carries over to the others. Both are shared among images under the game's symmetries.

use std::collections::BTreeMap;

use super::sites::{Site, Sites};
use super::tuples::Tuple;
use crate::model::bits::Cell;
use crate::model::board::Board;

/// Past so many entries, further tuples make do with the table of their shape, and past twice as many they are left out.
const MOST_ENTRIES: usize = 400_000;
/// How much the weight for one value of a number counts, and that for one cell. The more it counts, the sooner it learns.
const SHARE_OF_A_NUMBER: f32 = 0.5;
const SHARE_OF_A_CELL: f32 = 2.0;

/// A symmetry: where each cell goes, and whether the two players change places.
pub(super) struct Turn {
    pub(super) map: Vec<Cell>,
    pub(super) swaps: bool,
}

/// So many times a weight.
#[derive(Clone, Copy, Default)]
pub(super) struct Factor {
    /// Twice the weight's index, and one more if it is to be read with the players changing places.
    pub(super) id: u32,
    pub(super) times: f32,
}

/// What a tuple looks like: for each site, which it is or, in a shape, its plane and how it lies from the origin.
type Look = (Scope, Vec<(Site, [i64; 3])>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    InPlace,
    Anywhere,
}

/// An order in which to read a tuple's sites, and whether with the players changing places.
type Reading = (Vec<usize>, bool);

pub(super) struct Sharing<'a> {
    board: &'a Board,
    sites: &'a Sites,
    turns: &'a [Turn],
    /// How much a pattern's weight for one place counts. The more places there are, the less is seen of each.
    local_share: f32,
    /// The first entry of each table.
    tables: BTreeMap<Look, u32>,
    /// The weight for each way to fill a tuple, once it has one.
    shared: BTreeMap<Look, Vec<Option<u32>>>,
    pub(super) factors: Vec<[Factor; 2]>,
    pub(super) weights: usize,
}

impl<'a> Sharing<'a> {
    pub(super) fn new(board: &'a Board, sites: &'a Sites, turns: &'a [Turn]) -> Self {
        let local_share = (16.0 / board.all.len() as f32).clamp(0.05, 0.3);
        Self {
            board,
            sites,
            turns,
            local_share,
            tables: BTreeMap::new(),
            shared: BTreeMap::new(),
            factors: Vec::new(),
            weights: 1,
        }
    }

    /// Finds or makes a tuple's table. Gives its first entry, and the sites in the order in which it reads them.
    pub(super) fn table_for(&mut self, tuple: &Tuple) -> (u32, Vec<Site>) {
        let image = |scope| self.least_image((&tuple.sites, tuple.anchor), scope, false);
        let has_room = self.factors.len() < MOST_ENTRIES || tuple.sites.len() == 1;
        let in_place = tuple.minds_place.then(|| image(Scope::InPlace));
        let in_place = in_place.filter(|(look, _)| has_room || self.tables.contains_key(look));
        let (look, readings) = in_place.unwrap_or_else(|| image(Scope::Anywhere));
        if self.factors.len() > 2 * MOST_ENTRIES && tuple.sites.len() > 1 && !self.tables.contains_key(&look) {
            return (0, Vec::new());
        }
        let sites: Vec<Site> = readings[0].0.iter().map(|at| tuple.sites[*at]).collect();
        let (scope, next) = (look.0, self.factors.len() as u32);
        let first = *self.tables.entry(look).or_insert(next);
        if first == next {
            self.add_table((&sites, tuple.anchor), scope);
        }
        (first, sites)
    }

    fn add_table(&mut self, tuple: (&[Site], Option<Cell>), scope: Scope) {
        let (anywhere, sites) = (self.weights_of(tuple, Scope::Anywhere), tuple.0);
        if scope == Scope::Anywhere {
            return self.factors.extend(anywhere.iter().map(|&id| [Factor { id, times: 1.0 }, Factor::default()]));
        }
        let in_place = self.weights_of(tuple, Scope::InPlace);
        let times = match sites {
            [Site::Number(_)] => SHARE_OF_A_NUMBER,
            [Site::Cell(..)] => SHARE_OF_A_CELL,
            _ => self.local_share,
        };
        for (entry, (own, common)) in in_place.iter().zip(anywhere).enumerate() {
            // What one of something is worth, times how many there are, carries over from each number to the next.
            let common = match (sites.len() == 1 && entry > 0).then(|| self.sites.amount(sites[0], entry)).flatten() {
                Some((one, many)) => Factor { id: in_place[one], times: many },
                None => Factor { id: common, times: 1.0 },
            };
            self.factors.push([Factor { id: *own, times }, common]);
        }
    }

    /// The [`Factor::id`] for each entry of a tuple.
    fn weights_of(&mut self, tuple: (&[Site], Option<Cell>), scope: Scope) -> Vec<u32> {
        let (site, swapped) = (tuple.0[0], self.sites.swapped(tuple.0[0]));
        let (look, readings) = self.least_image(tuple, scope, swapped.is_some());
        let plain: Vec<u8> = (0..self.sites.radix(site)).map(|digit| digit as u8).collect();
        let read = |(order, swaps): &Reading| {
            let digits = swapped.as_ref().filter(|_| *swaps).unwrap_or(&plain);
            reread(order, digits, u32::from(*swaps))
        };
        let lesser = |mut least: Vec<u32>, other: Vec<u32>| {
            least.iter_mut().zip(other).for_each(|(least, other)| *least = other.min(*least));
            least
        };
        let mut ids = readings.iter().map(read).reduce(lesser).unwrap_or_default();
        let shared = self.shared.entry(look).or_insert_with(|| vec![None; ids.len()]);
        for id in &mut ids {
            let weight = shared[*id as usize / 2].get_or_insert_with(|| {
                self.weights += 1;
                self.weights as u32 - 1
            });
            *id = 2 * *weight + *id % 2;
        }
        ids
    }

    /// The least look among the images of a tuple, and each reading in which it has that.
    fn least_image(
        &self,
        (sites, anchor): (&[Site], Option<Cell>),
        scope: Scope,
        may_swap: bool,
    ) -> (Look, Vec<Reading>) {
        let (mut least, mut readings) = (Vec::new(), Vec::new());
        for Turn { map, swaps } in self.turns.iter().filter(|turn| may_swap || !turn.swaps) {
            let image = |at: &usize| match sites[*at] {
                Site::Cell(plane, cell) => Site::Cell(plane, map[cell.index()]),
                number => number,
            };
            let mut order: Vec<usize> = (0..sites.len()).collect();
            // Cells without coordinates have no shape but the order in which they were given.
            if scope == Scope::InPlace || self.board.width > 0 {
                order.sort_by_key(image);
            }
            let mut look: Vec<_> = order.iter().map(|at| (image(at), [0; 3])).collect();
            if scope == Scope::Anywhere {
                self.keep_only_shape(&mut look, anchor.map(|cell| map[cell.index()]));
            }
            let reading = (order, *swaps);
            if readings.is_empty() || look < least {
                (least, readings) = (look, vec![reading]);
            } else if look == least && !readings.contains(&reading) {
                readings.push(reading);
            }
        }
        ((scope, least), readings)
    }

    fn keep_only_shape(&self, look: &mut [(Site, [i64; 3])], mut origin: Option<Cell>) {
        let place =
            |cell| self.board.point(cell).map_or([0; 3], |point| [point.x, point.y, point.z].map(|at| at as i64));
        for (site, offset) in look {
            if let Site::Cell(_, cell) = site {
                let (here, origin) = (place(*cell), place(*origin.get_or_insert(*cell)));
                (*cell, *offset) = (Cell::new(0), [0, 1, 2].map(|axis| here[axis] - origin[axis]));
            }
        }
    }
}

/// For each entry of a table, twice what it becomes when its sites are read in this order and as these digits, plus `mark`.
fn reread(order: &[usize], digits: &[u8], mark: u32) -> Vec<u32> {
    let mut entries = vec![mark];
    for site in 0..order.len() {
        let stride = 2 * digits.len().pow(order.iter().position(|at| *at == site).unwrap_or(0) as u32) as u32;
        let before = std::mem::take(&mut entries);
        for digit in digits {
            entries.extend(before.iter().map(|entry| entry + u32::from(*digit) * stride));
        }
    }
    entries
}
