//! How a position is laid out in words.

use std::ops::Range;

use super::Piles;
use crate::model::bits::{Cell, CellSet};
use crate::model::typed::{KindId, PlayerId, Rules, Type, Uses, Value};

/// A position: [`Layout::len`] words, equal exactly when the language calls the positions the same.
///
/// First come the sets of cells, `width` words each: the empty cells, each player's pieces, each
/// kind's pieces (if there are several kinds), the vars that hold cells, and `last` if it may be several
/// cells. Then come the numbers: hands, the other vars, the [`Piles`], and `moves` if the rules mention it. The last word is the [`Status`].
pub(crate) type Position = [u64];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outcome {
    Win(PlayerId),
    Draw,
    /// The player to move has no move and no rule says what happens. Searches take it as a draw.
    Stuck,
}

impl Outcome {
    pub(crate) fn winner(self) -> Option<PlayerId> {
        match self {
            Self::Win(player) => Some(player),
            Self::Draw | Self::Stuck => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// `None` for a shared piece.
    pub(crate) owner: Option<PlayerId>,
    pub(crate) kind: KindId,
}

/// From the lowest bit: the player to move (3 bits), the outcome (4), who is out (8), `last` (11), the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Status(pub(crate) u64);

impl Status {
    pub(crate) const TO_MOVE: Range<u32> = 0..3;
    const OUTCOME: Range<u32> = 3..7;
    const OUT: Range<u32> = 7..15;
    pub(crate) const LAST: Range<u32> = 15..26;
    const STAGE: Range<u32> = 26..58;

    #[inline]
    pub(crate) fn of(position: &Position) -> Self {
        Self(position[position.len() - 1])
    }

    #[inline]
    pub(crate) fn store(self, position: &mut Position) {
        position[position.len() - 1] = self.0;
    }

    #[inline]
    fn get(self, bits: Range<u32>) -> usize {
        (self.0 >> bits.start & ((1 << bits.len()) - 1)) as usize
    }

    #[inline]
    fn with(self, bits: Range<u32>, value: usize) -> Self {
        Self(self.0 & !(((1 << bits.len()) - 1) << bits.start) | (value as u64) << bits.start)
    }

    /// In a finished game, the player who would have moved.
    #[inline]
    pub(crate) fn to_move(self) -> PlayerId {
        self.get(Self::TO_MOVE)
    }

    #[inline]
    pub(crate) fn outcome(self) -> Option<Outcome> {
        match self.get(Self::OUTCOME) {
            0 => None,
            1 => Some(Outcome::Draw),
            2 => Some(Outcome::Stuck),
            code => Some(Outcome::Win(code - 3)),
        }
    }

    /// Whether a seated player has dropped out.
    #[inline]
    pub(crate) fn is_out(self, player: PlayerId) -> bool {
        self.get(Self::OUT) >> player & 1 == 1
    }

    /// `None` too in a stage that does not keep it, and in a game with [`Layout::last_at`].
    #[inline]
    pub(crate) fn last(self) -> Option<Cell> {
        self.get(Self::LAST).checked_sub(1).map(Cell::new)
    }

    #[inline]
    pub(crate) fn stage(self) -> usize {
        self.get(Self::STAGE)
    }

    #[inline]
    pub(crate) fn with_turn(self, player: PlayerId, stage: usize) -> Self {
        self.with(Self::TO_MOVE, player).with(Self::STAGE, stage)
    }

    #[inline]
    pub(crate) fn with_outcome(self, outcome: Outcome) -> Self {
        let code = match outcome {
            Outcome::Draw => 1,
            Outcome::Stuck => 2,
            Outcome::Win(player) => 3 + player,
        };
        self.with(Self::OUTCOME, code)
    }

    #[inline]
    pub(crate) fn with_out(self, player: PlayerId) -> Self {
        self.with(Self::OUT, self.get(Self::OUT) | 1 << player)
    }

    #[inline]
    pub(crate) fn with_last(self, last: Option<Cell>) -> Self {
        self.with(Self::LAST, last.map_or(0, |cell| cell.index() + 1))
    }

    /// The players still in the game, in turn order from the one after `player` round to `player`.
    #[inline]
    pub(crate) fn players_after(self, player: PlayerId, seats: usize) -> impl DoubleEndedIterator<Item = PlayerId> {
        (player + 1..seats).chain(0..seats.min(player + 1)).filter(move |other| !self.is_out(*other))
    }

    #[inline]
    pub(crate) fn next(self, player: PlayerId, seats: usize) -> PlayerId {
        self.players_after(player, seats).next().unwrap_or(player)
    }

    #[inline]
    pub(crate) fn previous(self, player: PlayerId, seats: usize) -> PlayerId {
        self.players_after(player, seats).rfind(|other| *other != player).unwrap_or(player)
    }
}

/// Where each part of a [`Position`] is. Methods that end in `_at` give the index of its first word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// Words in a set of cells.
    pub(crate) width: usize,
    /// How many sets a position starts with.
    pub(crate) sets: usize,
    pub(crate) len: usize,
    pub(crate) moves_at: Option<usize>,
    /// Where `last` is if it may be several cells. Otherwise it is in the [`Status`].
    pub(crate) last_at: Option<usize>,
    pub(crate) piles: Option<Piles>,
    players: usize,
    /// Whether each kind is shared.
    shared: Vec<bool>,
    hands: Vec<Option<usize>>,
    vars: Vec<(usize, Type, bool)>,
}

impl Layout {
    /// The engine is built for each of these widths.
    pub(crate) const WIDTHS: [usize; 5] = [1, 2, 4, 6, 16];
    pub(crate) const EMPTY_AT: usize = 0;

    pub(crate) fn new(rules: &Rules) -> Self {
        let width = Self::WIDTHS.into_iter().find(|width| width * 64 >= rules.board.span()).unwrap_or(16);
        let players = rules.players.len();
        let kind_sets = if rules.kinds.len() > 1 { rules.kinds.len() } else { 0 };
        let mut len = (1 + players + kind_sets) * width;
        let mut take = |words: usize| {
            len += words;
            len - words
        };
        let mut vars: Vec<_> = rules.vars.iter().map(|var| (0, var.ty, var.each)).collect();
        let copies = |each: bool| if each { players } else { 1 };
        for (at, _, each) in vars.iter_mut().filter(|(_, ty, _)| *ty == Type::Cells) {
            *at = take(copies(*each) * width);
        }
        let last_at = (rules.set_targets && rules.uses.contains(Uses::LAST)).then(|| take(width));
        let sets = take(0) / width;
        let hands = rules.kinds.iter().map(|kind| kind.hands.as_ref().map(|_| take(players))).collect();
        for (at, _, each) in vars.iter_mut().filter(|(_, ty, _)| *ty != Type::Cells) {
            *at = take(copies(*each));
        }
        let piles = rules.piles.then(|| Piles::new(rules, take(rules.board.span())));
        let moves_at = rules.uses.contains(Uses::MOVES).then(|| take(1));
        let shared = rules.kinds.iter().map(|kind| kind.shared).collect();
        Self { width, sets, len: take(1) + 1, moves_at, last_at, piles, players, shared, hands, vars }
    }

    pub(crate) fn player_at(&self, player: PlayerId) -> usize {
        (1 + player) * self.width
    }

    /// `None` if there is only one kind, whose pieces are then all the filled cells.
    pub(crate) fn kind_at(&self, kind: KindId) -> Option<usize> {
        (self.shared.len() > 1).then_some((1 + self.players + kind) * self.width)
    }

    /// `None` if the kind is unlimited.
    pub(crate) fn hand_at(&self, player: PlayerId, kind: KindId) -> Option<usize> {
        self.hands[kind].map(|at| at + player)
    }

    /// `player` matters only for a var that each has.
    pub(crate) fn var_at(&self, var: usize, player: PlayerId) -> usize {
        let (at, ty, each) = self.vars[var];
        at + usize::from(each) * player * if ty == Type::Cells { self.width } else { 1 }
    }

    /// The words of a var, with every player's copy.
    pub(crate) fn var_words(&self, var: usize) -> Range<usize> {
        let (at, ty, _) = self.vars[var];
        at..self.var_at(var, self.players - 1) + if ty == Type::Cells { self.width } else { 1 }
    }

    /// Empty in a stage that does not keep it.
    pub(crate) fn last(&self, position: &Position) -> CellSet {
        self.last_at.map_or_else(|| Status::of(position).last().into_iter().collect(), |at| self.set(position, at))
    }

    pub(crate) fn write_last(&self, position: &mut Position, last: CellSet) {
        match self.last_at {
            Some(at) => self.write_set(position, at, last),
            None => Status::of(position).with_last(last.single()).store(position),
        }
    }

    /// The set of cells that starts at this word.
    pub(crate) fn set(&self, position: &Position, at: usize) -> CellSet {
        CellSet::from_words(&position[at..at + self.width])
    }

    pub(crate) fn write_set(&self, position: &mut Position, at: usize, set: CellSet) {
        position[at..at + self.width].copy_from_slice(&set.words()[..self.width]);
    }

    pub(crate) fn var(&self, position: &Position, var: usize, player: PlayerId) -> Value {
        let at = self.var_at(var, player);
        match self.vars[var].1 {
            Type::Cells => Value::Cells(self.set(position, at)),
            ty => Value::from_number(ty, position[at] as i64),
        }
    }

    /// The top piece on a cell, which must not be a hole.
    pub(crate) fn piece(&self, position: &Position, cell: Cell) -> Option<Piece> {
        let holds = |at: usize| position[at + cell.index() / 64] >> (cell.index() % 64) & 1 == 1;
        let owner = (0..self.players).find(|player| holds(self.player_at(*player)));
        let kind = (0..self.shared.len()).find(|kind| self.kind_at(*kind).is_none_or(holds))?;
        (!holds(Self::EMPTY_AT)).then_some(Piece { owner, kind })
    }

    /// Makes the sets show the same piece on each of these cells, or none.
    pub(super) fn show(&self, position: &mut Position, cells: &CellSet, piece: Option<Piece>) {
        let mut mark = |at: usize, present: bool| {
            for (word, cells) in position[at..at + self.width].iter_mut().zip(cells.words()) {
                *word = if present { *word | cells } else { *word & !cells };
            }
        };
        mark(Self::EMPTY_AT, piece.is_none());
        for player in 0..self.players {
            mark(self.player_at(player), piece.is_some_and(|piece| piece.owner == Some(player)));
        }
        for kind in 0..self.shared.len() {
            if let Some(at) = self.kind_at(kind) {
                mark(at, piece.is_some_and(|piece| piece.kind == kind));
            }
        }
    }

    /// The piece that `player` puts down when it is of this kind.
    pub(crate) fn new_piece(&self, player: PlayerId, kind: KindId) -> Piece {
        Piece { owner: (!self.shared[kind]).then_some(player), kind }
    }
}
