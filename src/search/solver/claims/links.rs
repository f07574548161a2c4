//! Anshelevich's H-search: builds virtual connections between a player's groups, empty cells and sides out of
//! smaller ones.
//!
//! A connection is kept as its *carrier*, the empty cells that it needs besides its ends. A full one holds even if the
//! other player moves first, and a half one if its owner does.

use std::collections::VecDeque;

use crate::model::bits::Wide;

pub(super) const MOST_SIDES: usize = 4;
/// Points below this are cells, or groups under the number of one of their cells. Those from it on are sides.
pub(super) const FIRST_SIDE: usize = 64;
const POINTS: usize = FIRST_SIDE + MOST_SIDES;
/// Connections beyond so many between two points are dropped, which can only miss a win.
const MOST_FULL: usize = 6;
const MOST_HALF: usize = 12;
/// So many halves are tried together for a full connection.
const MOST_JOINED: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Carriers<const MOST: usize> {
    len: usize,
    all: [u64; MOST],
}

impl<const MOST: usize> Carriers<MOST> {
    pub(super) const NONE: Self = Self { len: 0, all: [0; MOST] };

    pub(super) fn all(&self) -> &[u64] {
        &self.all[..self.len]
    }

    fn has_one_within(&self, carrier: u64) -> bool {
        self.all().iter().any(|known| known & !carrier == 0)
    }

    fn drop_those_around(&mut self, carrier: u64) {
        for at in 0..std::mem::take(&mut self.len) {
            self.all[self.len] = self.all[at];
            self.len += usize::from(carrier & !self.all[at] != 0);
        }
    }

    /// Says whether there was room.
    fn add(&mut self, carrier: u64) -> bool {
        self.drop_those_around(carrier);
        let has_room = self.len < MOST;
        if has_room {
            self.all[self.len] = carrier;
            self.len += 1;
        }
        has_room
    }
}

/// The connections between two points.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) full: Carriers<MOST_FULL>,
    pub(super) half: Carriers<MOST_HALF>,
    /// The full ones that have been built on.
    used: Carriers<MOST_FULL>,
}

pub(super) struct Links {
    pairs: Vec<Pair>,
    /// For each cell or group, the points to which it has a used connection.
    partners: [Wide<2>; POINTS],
    groups: u64,
    waiting: VecDeque<(u8, u8, u64)>,
    /// Steps taken since it was cleared.
    pub(super) work: u64,
}

fn place(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

fn bit(point: usize) -> u64 {
    1_u64.unbounded_shl(point as u32)
}

impl Links {
    pub(super) fn new() -> Self {
        Self { pairs: Vec::new(), partners: [Wide::EMPTY; POINTS], groups: 0, waiting: VecDeque::new(), work: 0 }
    }

    /// Begins again, with these points as the player's groups.
    pub(super) fn clear(&mut self, groups: u64) {
        let none = Pair { full: Carriers::NONE, half: Carriers::NONE, used: Carriers::NONE };
        self.pairs.resize(place(POINTS, 0), none);
        self.pairs.iter_mut().for_each(|pair| (pair.full.len, pair.half.len, pair.used.len) = (0, 0, 0));
        (self.partners, self.groups, self.work) = ([Wide::EMPTY; POINTS], groups, self.pairs.len() as u64);
    }

    pub(super) fn between(&self, a: usize, b: usize) -> &Pair {
        &self.pairs[place(a, b)]
    }

    #[inline(always)]
    pub(super) fn add_full(&mut self, a: usize, b: usize, carrier: u64) {
        let pair = &mut self.pairs[place(a, b)];
        if !pair.full.has_one_within(carrier) && pair.full.add(carrier) {
            pair.half.drop_those_around(carrier);
            self.waiting.push_back((a as u8, b as u8, carrier));
        }
    }

    /// Builds all that follows from the connections so far.
    pub(super) fn close(&mut self) {
        while let Some((a, b, carrier)) = self.waiting.pop_front() {
            let (a, b) = (usize::from(a), usize::from(b));
            if self.between(a, b).full.all().contains(&carrier) {
                self.extend(a, b, carrier);
                self.extend(b, a, carrier);
                self.pairs[place(a, b)].used.add(carrier);
                self.partners[a].insert(b);
                self.partners[b].insert(a);
            }
        }
    }

    /// Two connections end to end make a full one if they meet at a group, and a half one at an empty cell.
    fn extend(&mut self, start: usize, middle: usize, first: u64) {
        let ends = self.partners[middle] - Wide([first, 0]) - Wide::of(start);
        ends.only_if(middle < FIRST_SIDE).for_each_cell(|end| {
            for at in 0..self.between(middle, end).used.len {
                let second = self.between(middle, end).used.all[at];
                self.work += 2;
                match (first | bit(start)) & second {
                    0 if self.groups & bit(middle) != 0 => self.add_full(start, end, first | second),
                    0 => self.add_half(start, end, first | second | bit(middle)),
                    _ => {}
                }
            }
        });
    }

    /// Half connections that have no cell in common make a full one.
    #[inline(always)]
    fn add_half(&mut self, a: usize, b: usize, carrier: u64) {
        let pair = &mut self.pairs[place(a, b)];
        self.work += 3;
        if pair.full.has_one_within(carrier) || pair.half.has_one_within(carrier) {
            return;
        }
        if pair.half.all().iter().fold(carrier, |common, half| common & half) == 0 {
            let others = pair.half;
            self.join(a, b, others.all(), (carrier, carrier), MOST_JOINED - 1);
        }
        let pair = &mut self.pairs[place(a, b)];
        if !pair.full.has_one_within(carrier) {
            pair.half.add(carrier);
        }
    }

    fn join(&mut self, a: usize, b: usize, others: &[u64], (common, union): (u64, u64), more: u32) {
        self.work += 4 + 2 * others.len() as u64;
        for (at, half) in others.iter().enumerate() {
            let (left, rest) = (common & half, &others[at + 1..]);
            if left == 0 {
                self.add_full(a, b, union | half);
            } else if more > 1
                && left != common
                && rest.iter().fold(left, |left, half| left & half) == 0
                && !self.between(a, b).full.has_one_within(union | half)
            {
                self.join(a, b, rest, (left, union | half), more - 1);
            }
        }
    }
}
