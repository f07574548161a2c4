//! Packs positions into as few words as the positions seen so far need.

use crate::engine::game::Game;
use crate::model::position::{Layout, Position};

/// What a word of a position holds.
#[derive(Clone, Debug)]
enum Role {
    /// Once one bit is seen, all of `likely` get room.
    Bits {
        likely: u64,
    },
    Number,
    /// The cells of `all` that are in none of these other words. It needs no room.
    Rest {
        all: u64,
        others: Vec<usize>,
    },
}

/// A word less `least` may have the bits of `room` set.
#[derive(Clone, Copy, Debug, Default)]
struct Range {
    least: u64,
    room: u64,
}

/// A run of bits of a word, and its place in a key.
#[derive(Clone, Copy, Debug)]
struct Field {
    word: usize,
    least: u64,
    mask: u64,
    key_word: usize,
    rotation: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Packing {
    roles: Vec<Role>,
    ranges: Vec<Range>,
    fields: Vec<Field>,
    /// Words in a key.
    pub(super) words: usize,
}

impl Packing {
    /// For one position of each of these games, end to end, such as `example`.
    pub(super) fn new(games: &[&Game], example: &Position) -> Self {
        let mut roles = Vec::new();
        for game in games {
            let (layout, all, first) = (&game.layout, game.rules.board.all.words(), roles.len());
            let kinds = (0..game.rules.kinds.len()).filter_map(|kind| layout.kind_at(kind));
            let pieces: Vec<usize> =
                (0..game.rules.players.len()).map(|player| layout.player_at(player)).chain(kinds).collect();
            let pieces_are_listed = layout.kind_at(0).is_some() || game.rules.kinds.iter().all(|kind| !kind.shared);
            roles.extend((0..layout.len).map(|at| match all[at % layout.width] {
                all if at / layout.width == Layout::EMPTY_AT && pieces_are_listed => {
                    Role::Rest { all, others: pieces.iter().map(|set| first + set + at).collect() }
                }
                likely if at < layout.sets * layout.width => Role::Bits { likely },
                _ if at + 1 == layout.len => Role::Bits { likely: 0 },
                _ => Role::Number,
            }));
        }
        let range = |(role, word): (&Role, &u64)| match role {
            Role::Bits { .. } => Range::default(),
            Role::Number => Range { least: *word, room: 0 },
            Role::Rest { .. } => Range { least: 0, room: u64::MAX },
        };
        let ranges = roles.iter().zip(example).map(range).collect();
        Self { roles, ranges, fields: Vec::new(), words: 1 }.widened(example)
    }

    /// Words in a position.
    pub(super) fn len(&self) -> usize {
        self.roles.len()
    }

    #[inline(always)]
    pub(super) fn fits(&self, position: &Position) -> bool {
        let excess = |(range, word): (&Range, &u64)| word.wrapping_sub(range.least) & !range.room;
        self.ranges.iter().zip(position).map(excess).fold(0, |all, bits| all | bits) == 0
    }

    /// A packing with room for this position too.
    pub(super) fn widened(&self, position: &Position) -> Self {
        let mut wider = Self { fields: Vec::new(), ..self.clone() };
        for ((role, range), word) in self.roles.iter().zip(&mut wider.ranges).zip(position) {
            while word.wrapping_sub(range.least) & !range.room != 0 {
                if let Role::Bits { likely } = role {
                    range.room |= word | likely;
                    continue;
                }
                if (word.wrapping_sub(range.least) as i64) < 0 {
                    range.least = range.least.wrapping_sub(range.room + 1);
                }
                range.room = range.room << 1 | 1;
            }
        }
        let mut used = 0;
        for (word, range) in wider.ranges.iter().enumerate() {
            let mut left = if matches!(self.roles[word], Role::Rest { .. }) { 0 } else { range.room };
            while left != 0 {
                let shift = left.trailing_zeros();
                let bits = (left >> shift).trailing_ones().min(64 - used % 64);
                let mask = u64::MAX >> (64 - bits) << shift;
                let rotation = used.wrapping_sub(shift) % 64;
                wider.fields.push(Field { word, least: range.least, mask, key_word: used as usize / 64, rotation });
                (left, used) = (left & !mask, used + bits);
            }
        }
        wider.words = (used as usize).div_ceil(64).max(1);
        wider
    }

    /// Appends the key of a position that fits.
    #[inline(always)]
    pub(super) fn pack(&self, position: &Position, keys: &mut Vec<u64>) {
        let (mut word, mut at) = (0, 0);
        for field in &self.fields {
            if field.key_word != at {
                keys.push(std::mem::take(&mut word));
                at = field.key_word;
            }
            word |= (position[field.word].wrapping_sub(field.least) & field.mask).rotate_left(field.rotation);
        }
        keys.push(word);
    }

    #[inline(always)]
    pub(super) fn unpack(&self, key: &[u64], position: &mut Position) {
        position.iter_mut().zip(&self.ranges).for_each(|(word, range)| *word = range.least);
        for field in &self.fields {
            let bits = key[field.key_word].rotate_right(field.rotation) & field.mask;
            position[field.word] = position[field.word].wrapping_add(bits);
        }
        for (at, role) in self.roles.iter().enumerate() {
            if let Role::Rest { all, others } = role {
                position[at] = others.iter().fold(*all, |rest, other| rest & !position[*other]);
            }
        }
    }
}
