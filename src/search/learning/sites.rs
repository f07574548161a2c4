//! Reads a position as small numbers, or *digits*, one for each *site*: what is on a cell, in a hand or in a var.

use crate::engine::game::Game;
use crate::model::bits::Cell;
use crate::model::position::{Layout, Piece, Position, Status};

/// A number is read exactly from -64 to 191.
const NUMBER_DIGITS: usize = 256;
const LEAST_NUMBER: i64 = -64;
/// Cells with more states than this are also read roughly, so that patterns can span several.
const MOST_ROUGH_DIGITS: usize = 5;
/// The most states of a cell that are told apart.
const MOST_EXACT_DIGITS: usize = 256;
/// Games with more numbers than this have the others left unread.
const MOST_NUMBERS: usize = 128;
const MOST_VAR_SETS: usize = 8;

/// A measure of how many moves there are, and of how many more the first player has than the second.
pub(super) type Freedom = [i64; 2];

/// One way of reading every cell. Digit 0 is an empty cell, or one that is not in the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Plane(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Site {
    Cell(Plane, Cell),
    Number(usize),
}

pub(super) struct Sites {
    layout: Layout,
    seats: usize,
    kinds: usize,
    span: usize,
    /// How many digits each plane has.
    radices: Vec<usize>,
    /// The exact digit for each owner (0 for none) and kind.
    digit_of_piece: Vec<u8>,
    /// Piles are told apart up to this height.
    tallest: usize,
    /// The rough digit for each exact one. Empty if the exact plane serves for both.
    rough: Vec<u8>,
    /// In a game for two, each exact digit with the owners changed.
    swapped: Vec<u8>,
    /// The planes for sets of cells other than pieces, each with its first word. `last` may come after them.
    var_sets: Vec<(Plane, usize)>,
    last: Option<Plane>,
    /// The words that hold numbers. After them come the turn and the [`Freedom`].
    numbers: Vec<usize>,
    blank: Vec<u64>,
}

impl Sites {
    /// What is on each cell, with its owner, kind and height.
    pub(super) const EXACT: Plane = Plane(0);

    pub(super) fn of(game: &Game) -> Self {
        let (rules, layout) = (&*game.rules, Layout::clone(&game.layout));
        let (seats, kinds, span) = (rules.seats, rules.kinds.len(), rules.board.span());
        let mut sorts: Vec<Piece> = (0..kinds)
            .flat_map(|kind| (0..seats).map(move |player| (kind, player)))
            .map(|(kind, player)| layout.new_piece(player, kind))
            .collect();
        sorts.dedup();
        let tallest = if rules.piles { (64 / sorts.len()).clamp(1, if sorts.len() == 1 { 63 } else { 15 }) } else { 1 };
        let exact = (1 + sorts.len() * tallest).min(MOST_EXACT_DIGITS);
        let owner = |piece: &Piece| piece.owner.map_or(0, |player| player + 1);
        let mut digit_of_piece = vec![0; (seats + 1) * kinds];
        for (sort, piece) in sorts.iter().enumerate() {
            digit_of_piece[owner(piece) * kinds + piece.kind] = (1 + sort * tallest % (exact - 1)) as u8;
        }
        let swap = |above_empty: usize| {
            let piece = sorts[above_empty / tallest];
            let other = piece.owner.map_or(0, |player| seats - player);
            digit_of_piece[other * kinds + piece.kind] + (above_empty % tallest) as u8
        };
        let swapped = [0].into_iter().chain((0..exact - 1).map(swap)).collect();
        let mut radices = vec![exact];
        let mut rough = Vec::new();
        if exact > MOST_ROUGH_DIGITS {
            let mut owners: Vec<usize> = sorts.iter().map(owner).collect();
            owners.sort_unstable();
            owners.dedup();
            let heights = if rules.piles { ((MOST_ROUGH_DIGITS - 1) / owners.len()).clamp(1, tallest) } else { 1 };
            let roughly = |above_empty: usize| {
                let rank = owners.partition_point(|other| *other < owner(&sorts[above_empty / tallest]));
                (1 + rank * heights + (above_empty % tallest).min(heights - 1)) as u8
            };
            rough = [0].into_iter().chain((0..exact - 1).map(roughly)).collect();
            radices.push(1 + owners.len() * heights);
        }
        let mut add_plane = || {
            radices.push(2);
            Plane(radices.len() - 1)
        };
        let first_var_set = 1 + rules.players.len() + if kinds > 1 { kinds } else { 0 };
        let var_sets = (first_var_set..layout.sets).take(MOST_VAR_SETS).map(|set| (add_plane(), set * layout.width));
        let var_sets = var_sets.collect();
        let last = rules.stages.iter().any(|stage| stage.keeps_last).then(add_plane);
        let is_pile = |at: &usize| layout.piles.as_ref().is_some_and(|piles| (piles.at..piles.at + span).contains(at));
        let numbers =
            (layout.sets * layout.width..layout.len - 1).filter(|at| !is_pile(at)).take(MOST_NUMBERS).collect();
        let mut blank = vec![0; layout.len];
        blank[..layout.width].copy_from_slice(&rules.board.all.words()[..layout.width]);
        Self {
            layout,
            seats,
            kinds,
            span,
            radices,
            digit_of_piece,
            tallest,
            rough,
            swapped,
            var_sets,
            last,
            numbers,
            blank,
        }
    }

    /// Whose the piece on each cell is, with little else if there is much else.
    pub(super) fn rough(&self) -> Plane {
        Plane(usize::from(!self.rough.is_empty()))
    }

    /// The planes that patterns of one cell should read.
    pub(super) fn planes(&self) -> impl Iterator<Item = Plane> {
        [Self::EXACT].into_iter().chain(self.var_sets.iter().map(|(plane, _)| *plane)).chain(self.last)
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = Site> {
        (0..self.numbers.len() + 3).map(Site::Number)
    }

    pub(super) fn count(&self) -> usize {
        self.index(Site::Number(self.numbers.len() + 3))
    }

    #[inline(always)]
    pub(super) fn index(&self, site: Site) -> usize {
        match site {
            Site::Cell(Plane(plane), cell) => plane * self.span + cell.index(),
            Site::Number(number) => self.radices.len() * self.span + number,
        }
    }

    pub(super) fn digits_in(&self, Plane(plane): Plane) -> usize {
        self.radices[plane]
    }

    pub(super) fn radix(&self, site: Site) -> usize {
        match site {
            Site::Cell(plane, _) => self.digits_in(plane),
            Site::Number(_) => NUMBER_DIGITS,
        }
    }

    /// What each digit of a site becomes if two players change places. `None` unless it reads pieces.
    pub(super) fn swapped(&self, site: Site) -> Option<Vec<u8>> {
        match site {
            Site::Cell(Self::EXACT, _) => Some(self.swapped.clone()),
            Site::Cell(plane, _) if plane == self.rough() => {
                let mut swapped = vec![0; self.digits_in(plane)];
                for (digit, image) in self.rough.iter().zip(&self.swapped) {
                    swapped[usize::from(*digit)] = self.rough[usize::from(*image)];
                }
                Some(swapped)
            }
            Site::Cell(..) | Site::Number(_) => None,
        }
    }

    /// If a digit above 0 stands for so many of something: the digit for one of that, and how many.
    pub(super) fn amount(&self, site: Site, digit: usize) -> Option<(usize, f32)> {
        match site {
            Site::Cell(Self::EXACT, _) if self.tallest > 1 => {
                let height = (digit - 1) % self.tallest + 1;
                Some((digit - height + 1, height as f32))
            }
            Site::Number(number) if number != self.numbers.len() => {
                Some((1, (((digit as i64 - LEAST_NUMBER) as u8) as i64 + LEAST_NUMBER) as f32))
            }
            Site::Cell(..) | Site::Number(_) => None,
        }
    }

    /// The position in which every digit is 0.
    pub(super) fn blank(&self) -> Vec<u64> {
        self.blank.clone()
    }

    /// Gives `read` the index and digit of every site that may differ from what it is in `seen`, and updates `seen`.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        seen: &mut Position,
        position: &Position,
        freedom: Freedom,
        mut read: impl FnMut(usize, u8),
    ) {
        let width = self.layout.width;
        let piece_sets = self.var_sets.first().map_or(self.layout.sets * width, |(_, at)| *at);
        for word in 0..width {
            let mut changed = 0;
            let mut at = word;
            while at < piece_sets {
                changed |= position[at] ^ std::mem::replace(&mut seen[at], position[at]);
                at += width;
            }
            if let Some(piles) = &self.layout.piles {
                for cell in word * 64..self.span.min(word * 64 + 64) {
                    let pile = position[piles.at + cell];
                    changed |= u64::from(pile != std::mem::replace(&mut seen[piles.at + cell], pile)) << (cell % 64);
                }
            }
            while changed != 0 {
                let cell = word * 64 + changed.trailing_zeros() as usize;
                changed &= changed - 1;
                let digit = self.exact_digit(position, cell);
                for plane in 0..=self.rough().0 {
                    read(plane * self.span + cell, if plane == 0 { digit } else { self.rough[usize::from(digit)] });
                }
            }
        }
        self.follow_the_rest(seen, position, freedom, &mut read);
    }

    #[inline(always)]
    fn follow_the_rest(
        &self,
        seen: &mut Position,
        position: &Position,
        freedom: Freedom,
        read: &mut impl FnMut(usize, u8),
    ) {
        for &(Plane(plane), at) in &self.var_sets {
            for word in 0..self.layout.width {
                let mut changed = position[at + word] ^ std::mem::replace(&mut seen[at + word], position[at + word]);
                while changed != 0 {
                    let bit = changed.trailing_zeros() as usize;
                    changed &= changed - 1;
                    read(plane * self.span + word * 64 + bit, (position[at + word] >> bit & 1) as u8);
                }
            }
        }
        let status = Status::of(position);
        if let Some(plane) = self.last {
            for (cell, digit) in [(Status::of(seen).last(), 0), (status.last(), 1)] {
                if let Some(cell) = cell {
                    read(self.index(Site::Cell(plane, cell)), digit);
                }
            }
            status.store(seen);
        }
        let first = self.index(Site::Number(0));
        let digit = |number: i64| number.clamp(LEAST_NUMBER, LEAST_NUMBER + NUMBER_DIGITS as i64 - 1) as u8;
        for (number, at) in self.numbers.iter().enumerate() {
            read(first + number, digit(position[*at] as i64));
        }
        read(first + self.numbers.len(), digit((1 + status.to_move() + self.seats * status.stage()) as i64));
        for (at, number) in freedom.into_iter().enumerate() {
            read(first + self.numbers.len() + 1 + at, digit(number));
        }
    }

    #[inline(always)]
    fn exact_digit(&self, position: &Position, cell: usize) -> u8 {
        let holds = |at: usize| (position[at + cell / 64] >> (cell % 64) & 1) as usize;
        let (mut owner, mut kind) = (0, 0);
        for player in 0..self.seats {
            owner += (player + 1) * holds(self.layout.player_at(player));
        }
        for other in 1..self.kinds {
            kind += other * self.layout.kind_at(other).map_or(0, holds);
        }
        if holds(Layout::EMPTY_AT) == 1 {
            return 0;
        }
        let above = self.layout.piles.as_ref().map_or(0, |piles| {
            let (pile, base) = (position[piles.at + cell], piles.sorts.len() as u64);
            if base == 1 {
                return (pile as usize).clamp(1, self.tallest) - 1;
            }
            let below =
                std::iter::successors(Some(pile), |pile| Some(pile.checked_sub(1)? / base).filter(|rest| *rest > 0));
            below.take(self.tallest).count() - 1
        });
        self.digit_of_piece.get(owner * self.kinds + kind).map_or(0, |digit| digit + above as u8)
    }
}
