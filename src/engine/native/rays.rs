//! Steps, slides and groups, where sets are narrow enough for plain words to beat the helpers' vectors.

use std::collections::BTreeMap;

use super::sets::Set;
use super::words::Word::{self, Known};
use super::words::{ONES, ZERO};
use super::writer::Writer;
use crate::engine::plan::{FourSteps, Ray, Rays, Register, StraightLines, jump_work};
use crate::model::bits::{Cell, CellSet};

/// Shifts of a word, beyond which a helper is quicker.
const MOST_SHIFTS: usize = 16;

/// Each direction's distance, and the cells that it reaches.
fn steps(fan: &[FourSteps]) -> Vec<(i32, Set)> {
    let lane = |four: &FourSteps, lane: usize| {
        let by = four.by[lane] as i32;
        (if four.is_up { by } else { -by }, four.reach.iter().map(|words| Known(words[lane])).collect::<Set>())
    };
    let all = fan.iter().flat_map(|four| (0..4).map(move |at| lane(four, at)));
    all.filter(|(_, reach)| reach.iter().any(|word| *word != ZERO)).collect()
}

/// The words of the cells that steps of one distance lead to.
fn ray(from: usize, by: i32, reach: &[Word]) -> Vec<u64> {
    let is_reached = |cell: &usize| matches!(reach.get(cell / 64), Some(Known(word)) if word >> (cell % 64) & 1 == 1);
    let next = |cell: &usize| cell.checked_add_signed(by as isize).filter(is_reached);
    let mut words = vec![0; reach.len()];
    std::iter::successors(next(&from), next).for_each(|cell| words[cell / 64] |= 1 << (cell % 64));
    words
}

impl Writer<'_> {
    pub(super) fn is_small_fan(&self, fan: &[FourSteps]) -> bool {
        steps(fan).len() * self.width <= MOST_SHIFTS
    }

    pub(super) fn image(&mut self, from: &Set, fan: &[FourSteps]) -> Set {
        let parts: Vec<Set> = steps(fan).iter().map(|(by, reach)| self.shifted(from, *by, reach)).collect();
        (0..self.width).map(|at| self.any(&parts.iter().map(|part| part[at]).collect::<Set>())).collect()
    }

    /// A breadth-first flood fill.
    pub(super) fn group(&mut self, seeds: &Set, within: &Set, fan: &[FourSteps]) -> Set {
        let (first, past) = (self.pairwise(seeds, Self::and, within), self.point());
        let (others, work) = (self.pairwise(within, Self::without, seeds), self.field(self.host.fields.work));
        let (fresh, open, work, any) =
            (self.variables(&first), self.variables(&others), self.variables(&[work]), self.any(&first));
        self.jump_if(any, false, past);
        let head = self.begin_loop();
        let (latest, unreached, before) = (self.read(&fresh), self.read(&open), self.read(&work)[0]);
        let reached = self.image(&latest, fan);
        let (next, rest) =
            (self.pairwise(&reached, Self::and, &unreached), self.pairwise(&unreached, Self::without, &reached));
        let after = self.add(before, Word::of(1 + (1 + fan.len()) * self.width / 2));
        self.assign(&fresh, &next);
        self.assign(&open, &rest);
        self.assign(&work, &[after]);
        let any = self.any(&next);
        self.jump_if(any, true, head);
        self.join(past);
        let (unreached, work) = (self.read(&open), self.read(&work)[0]);
        self.set_field(self.host.fields.work, work);
        self.pairwise(within, Self::without, &unreached)
    }

    /// A set of one cell has its rays looked up, which is quicker than a helper's fill of the whole board.
    pub(super) fn sight(&mut self, to: Register, [from, blocked, keep]: [Set; 3], fan: &[FourSteps]) {
        let ([several, past], count) = ([self.point(), self.point()], self.count(&from));
        if self.width <= 2 && self.is_small_fan(fan) && !matches!(count, Known(count) if count != 1) {
            let (steps, cells) = (steps(fan), self.host.no_cell);
            let ups = steps.iter().filter(|(by, _)| *by > 0).count();
            let rays = self.keep_for(fan.as_ptr().addr(), || {
                (0..cells).flat_map(|cell| steps.iter().flat_map(move |(by, reach)| ray(cell, *by, reach))).collect()
            });
            let (is_single, cell) = (self.is_equal(count, Known(1)), self.first(&from));
            self.fork_if(is_single, false, several);
            self.require_below(cell, cells);
            let seen = self.sight_from_cell(cell, &blocked, rays, [ups, steps.len() - ups]);
            let kept = self.pairwise(&seen, Self::and, &keep);
            self.put(to, &kept);
            self.jump(past);
            self.resume(several);
        }
        self.delegate(self.host.helpers.sight);
        self.join(past);
    }

    /// `rays` is laid out as in [`crate::engine::plan::SightLines`], and the caller makes sure that it has this cell.
    pub(super) fn sight_from_cell(&mut self, cell: Word, blocked: &Set, rays: Word, [ups, downs]: [usize; 2]) -> Set {
        let rays = self.item(rays, cell, 8 * self.width * (ups + downs));
        let mut seen = vec![ZERO; self.width];
        for index in 0..ups + downs {
            let (ray, is_up, mut nearer) = (self.load_set(rays, index), index < ups, ZERO);
            for step in 0..self.width {
                let at = if is_up { step } else { self.width - 1 - step };
                let blockers = self.and(ray[at], blocked[at]);
                let open = if is_up {
                    let less = self.add(blockers, ONES);
                    self.xor(blockers, less)
                } else {
                    let stops = self.or(blockers, Known(1));
                    let clear = self.leading_zeros(stops);
                    self.shift_signed(Known(1 << 63), clear)
                };
                let part = self.and(ray[at], open);
                let part = self.select(nearer, ZERO, part);
                (seen[at], nearer) = (self.or(seen[at], part), blockers);
            }
        }
        seen
    }

    /// Jumps by two shifts for each pair of distances, to the cell passed over and on from there. `None` if those are many.
    pub(super) fn jumps(&mut self, from: Register, over: Register, rays: &Rays) -> Option<Set> {
        let (width, mut masks) = (self.width, BTreeMap::<[i32; 2], [CellSet; 2]>::new());
        for (cell, Ray { start, .. }) in
            (0..).zip(rays.iter()).flat_map(|(cell, rays)| rays.iter().map(move |ray| (cell, ray)))
        {
            let [over, onto] = start.map(i32::from);
            if over != onto {
                let cells = masks.entry([over - cell, onto - over]).or_default();
                cells.iter_mut().zip(start).for_each(|(mask, cell)| mask.insert(Cell::new((*cell).into())));
            }
            (masks.len() * width <= 2 * MOST_SHIFTS).then_some(())?;
        }
        let (from, over, mut found) = (self.set(from), self.set(over), vec![ZERO; width]);
        for ([first, second], masks) in masks {
            let [passed, reached] = masks.map(|mask| mask.words()[..width].iter().copied().map(Known).collect::<Set>());
            let beside = self.shifted(&from, first, &passed);
            let jumped = self.pairwise(&beside, Self::and, &over);
            let landed = self.shifted(&jumped, second, &reached);
            found = self.pairwise(&found, Self::or, &landed);
        }
        let pieces = self.count(&from);
        let work = self.multiply(pieces, jump_work(rays) as u64);
        self.count_work(work);
        Some(found)
    }

    /// Looks in a table of every pair of cells.
    pub(super) fn between(&mut self, a: Word, b: Word, lines: &StraightLines) -> Set {
        let (side, width) = (lines.rays.len() + 1, self.width);
        let table = self.keep_for(std::ptr::from_ref(lines).addr(), || {
            let mut table = vec![0_u64; side * side * width];
            for (pair, set) in table.chunks_mut(width).enumerate() {
                lines.between(pair / side, pair % side).for_each(|cell| set[cell / 64] |= 1 << (cell % 64));
            }
            table
        });
        self.require_below(a, side);
        self.require_below(b, side);
        let pair = self.item(b, a, side);
        self.unchecked_row(table, pair)
    }
}
