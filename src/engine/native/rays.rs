//! Steps, slides and groups, where sets are narrow enough for plain words to beat the helpers' vectors.

use super::sets::Set;
use super::words::Word::{self, Known};
use super::words::{ONES, ZERO};
use super::writer::Writer;
use crate::engine::plan::{FourSteps, Shapes, SightLines, StraightLines};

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

    /// The caller makes sure that `cell` is no higher than the number for no cell.
    pub(super) fn sight_from_cell(&mut self, cell: Word, blocked: &Set, lines: &SightLines) -> Set {
        let rays = self.item(Word::address(&lines.rays), cell, 8 * self.width * (lines.ups + lines.downs));
        let mut seen = vec![ZERO; self.width];
        for index in 0..lines.ups + lines.downs {
            let (ray, is_up, mut nearer) = (self.load_set(rays, index), index < lines.ups, ZERO);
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

    /// `None` where a helper is quicker.
    pub(super) fn has_shape(&mut self, set: &Set, shapes: &Shapes) -> Option<Word> {
        let lanes: Vec<usize> = (0..4).filter(|lane| shapes.anchors.iter().any(|words| words[*lane] != 0)).collect();
        (lanes.len() * shapes.needed * self.width * self.width <= MOST_SHIFTS).then_some(())?;
        let mut found = Set::new();
        for lane in lanes {
            let mut left = set.clone();
            for by in shapes.rounds.iter().map(|round| round[lane]).filter(|by| *by > 0) {
                let mut mask = vec![ONES; self.width];
                mask[self.width - 1] = Known(u64::MAX.unbounded_shr(by as u32));
                let moved = self.shifted(&left, -(by as i32), &mask);
                left = self.pairwise(&left, Self::and, &moved);
            }
            let anchors: Set = shapes.anchors.iter().map(|words| Known(words[lane])).collect();
            found.extend(self.pairwise(&left, Self::and, &anchors));
        }
        Some(self.any(&found))
    }
}
