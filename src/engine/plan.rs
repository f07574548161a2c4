//! A game as instructions for the engine.
//!
//! The engine's memory is an array of words that begins with the position. Each player has code of
//! their own, which runs in a circle: offer moves, choose one, make it, try the endings, and on to the
//! next player's offers. The engine leaves the circle at a `Choose` when it is to make no more moves.

use std::sync::Arc;

use crate::model::bits::MOST_CELLS;
use crate::model::position::{Outcome, Site};
use crate::model::typed;

/// The index in memory of a number, or of the first word of a set.
pub(crate) type Register = u16;
/// An index into [`Plan::code`].
pub(crate) type Label = u32;
/// Sets, one after another.
pub(crate) type Rows = Arc<[u64]>;
/// One word of each of four sets.
pub(crate) type Quad = [u64; 4];

pub(crate) struct Plan {
    pub(crate) code: Vec<Op>,
    /// Memory before the first instruction: the position before the stuck rules, then the constants.
    pub(crate) memory: Vec<u64>,
    pub(crate) registers: MoveRegisters,
    /// Where each player's moves are offered, for each stage in turn.
    pub(crate) offering: Vec<Label>,
    /// Where each player makes a move, for each rule in turn and then for a forced pass.
    pub(crate) making: Vec<Label>,
    /// The rule to blame for a fault at or after each instruction.
    pub(crate) sites: Vec<(Label, Site)>,
    /// About how many instructions' worth of work a move takes outside loops.
    pub(crate) move_cost: u64,
}

/// Where the move being made is kept.
#[derive(Clone, Copy)]
pub(crate) struct MoveRegisters {
    /// The move's `to` field.
    pub(crate) to: Register,
    /// Its next field: `from`, or a kind.
    pub(crate) from: Register,
    /// `to` as a set, once a piece has been placed or moved there.
    pub(crate) to_set: Register,
}

/// `(shifted(from ^ flip_from) & mask | plus) & (keep ^ flip_keep)`, where a flip is 0 or -1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) from: Register,
    pub(crate) mask: Register,
    pub(crate) plus: Register,
    pub(crate) keep: Register,
    pub(crate) by: i16,
    pub(crate) flip_from: i8,
    pub(crate) flip_keep: i8,
}

pub(crate) const MOST_STEPS_AT_ONCE: usize = 8;

/// Moves whose `to` is a fixed number of cells from their `from`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepOffer {
    pub(crate) targets: Step,
    pub(crate) by: i16,
    /// The move to a cell is this, plus the cell in both fields.
    pub(crate) base: u64,
    pub(crate) make: Label,
}

/// Up to four directions that each move every cell by one distance, all up or all down the bits.
#[derive(Debug)]
pub(crate) struct Blade {
    pub(crate) is_up: bool,
    pub(crate) by: Quad,
    /// The cells that a step in each direction can reach, word by word.
    pub(crate) reach: Vec<Quad>,
    /// A fill takes this many rounds that each go twice as far as the last, and then up to `repeats` more.
    pub(crate) doublings: u32,
    pub(crate) repeats: u32,
}

/// Directions followed on the whole board at once.
pub(crate) type Fan = Arc<[Blade]>;
/// For each cell, the cells along each direction from it.
pub(crate) type Rays = Arc<[Vec<Ray>]>;

#[derive(Debug)]
pub(crate) struct Ray {
    /// The first two cells, or twice the only one.
    pub(crate) start: [u16; 2],
    pub(crate) cells: Box<[u16]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Walk {
    Slide,
    Hit,
    Jump,
    Flanked,
    /// With the length of the run given.
    FlankedExactly,
}

/// Up to four shapes, each found wherever it stands by a few shifts of the whole board.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Shapes {
    /// The distances to shift by. Those that are not `needed` are 0.
    pub(crate) rounds: [Quad; Self::MOST_ROUNDS],
    /// The lowest cell of each member, word by word.
    pub(crate) anchors: [Quad; MOST_CELLS / 64],
    pub(crate) needed: usize,
}

impl Shapes {
    pub(crate) const MOST_ROUNDS: usize = 5;
}

#[derive(Clone, Debug)]
#[repr(u8, align(64))]
#[rustfmt::skip]
pub(crate) enum Op {
    // Sets.
    CopySet { to: Register, from: Register },
    Union { to: Register, a: Register, b: Register },
    Intersect { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Step { to: Register, step: Step },
    Row { to: Register, index: Register, rows: Rows },
    LoadSet { to: Register, address: Register },
    StoreSet { address: Register, from: Register },
    /// The union of the rows of the cells of `from`.
    ImageByRows { to: Register, from: Register, rows: Rows },
    ImageByFan { to: Register, from: Register, fan: Fan },
    Slide { to: Register, from: Register, hit: bool, fan: Fan },
    /// `from` is one cell or none.
    Flanked { to: Register, from: Register, mine: Register, theirs: Register, fan: Fan },
    /// The cells of `keep` from which a run of `theirs` leads to `mine`. The fan points back along it.
    Flankers { to: Register, mine: Register, theirs: Register, keep: Register, fan: Fan },
    /// Follows rays cell by cell through the cells of `through`. `end` and `length` are for flanking.
    Walk { walk: Walk, to: Register, from: Register, through: Register, end: Register, length: Register, rays: Rays },
    Group { to: Register, seeds: Register, within: Register, rows: Rows },
    /// A group from constant seeds. `to` keeps it, and `halo` its neighbours, to grow on from next time.
    /// It then does what `IfMeets` does with `target`.
    GrowingGroup { when: bool, to: Register, halo: Register, seeds: Register, within: Register, target: Register, goto: Label, rows: Rows },
    /// `ways` says for each pair of cells which of the first's rays is the straight line to the second.
    Between { to: Register, a: Register, b: Register, lines: Arc<(Rays, Vec<u16>)> },
    Beyond { to: Register, line: Register },
    /// The union of the second sets of those pairs whose first lies in `from`. `seen` is the last `from`.
    Gather { to: Register, from: Register, seen: Option<Register>, pairs: Arc<[Quad]> },

    // Numbers.
    Copy { to: Register, from: Register },
    Load { to: Register, address: Register },
    Store { address: Register, from: Register },
    Entry { to: Register, index: Register, entries: Arc<[i64]> },
    Add { to: Register, a: Register, b: Register },
    Calculate { to: Register, a: Register, b: Register, operation: typed::Op },
    Count { to: Register, set: Register },
    /// The sum of each weight times the number of cells that `set` shares with its set.
    Weigh { to: Register, set: Register, weights: Arc<[(Register, i64)]> },
    /// A cell's number is the board's span where there is no cell.
    OnlyCell { to: Register, set: Register },
    CellAt { to: Register, at: [Register; 3] },
    Last { to: Register },
    Neighbour { to: Register, of: u8, next: bool },

    // Each `If` goes to its label if what it tests is equal to `when`.
    Jump { goto: Label },
    IfMeets { a: Register, b: Register, when: bool, goto: Label },
    IfWithin { a: Register, b: Register, when: bool, goto: Label },
    IfSame { a: Register, b: Register, when: bool, goto: Label },
    IfEqual { a: Register, b: Register, when: bool, goto: Label },
    IfLess { a: Register, b: Register, when: bool, goto: Label },
    /// For boards so small that the answer for every set is in a table.
    IfHasByTable { set: Register, when: bool, goto: Label, answers: Arc<[bool]> },
    IfHasByShapes { set: Register, when: bool, goto: Label, shapes: Arc<Shapes> },
    IfHasByScan { set: Register, when: bool, goto: Label, members: Arc<[Quad]> },
    IfConnects { set: Register, when: bool, goto: Label, parts: Arc<(Rows, Vec<Register>)> },
    IfRepeated { times: Register, when: bool, goto: Label },
    IfOut { player: u8, when: bool, goto: Label },
    IfOffers { when: bool, goto: Label },
    /// Tests whether the position was loaded, and so has been through the stuck rules already.
    IfLoaded { goto: Label },

    // Each `Next` goes to its label with the next item if there is one. `cost` is that of one pass.
    NextCell { cell: Register, rest: Register, cost: u32, goto: Label },
    NextMember { index: Register, within: Register, cost: u32, goto: Label, rows: Rows },
    NextNumber { number: Register, last: Register, cost: u32, goto: Label },
    /// Faults unless `choose` can offer these numbers.
    CheckRange { first: Register, last: Register },

    // Moves. The move to a cell is `base + (extra << shift) + cell`.
    Offer { cells: Register, extra: Register, shift: u8, weight: Register, make: Label, base: u64 },
    OfferSteps { offers: Arc<[StepOffer]> },
    /// Makes one move of those that are written alike.
    MergeOffers,
    ClearOffers,
    /// Adds the position to the history.
    Record,
    /// `status` holds the position's status, which is stored only when the engine stops.
    Choose { status: Register },
    /// `Offer`, `IfOffers` and `Choose` in one, for a player whose moves are one set.
    ChooseCell { cells: Register, status: Register, stuck: Label, make: Label, base: u64 },
    /// `ChooseCell` and `Place` in one.
    ChooseAndPlace { cells: Register, status: Register, owner: Register, stuck: Label, make: Label, base: u64 },
    /// `Step` and `ChooseAndPlace` in one.
    StepAndPlace { status: Register, owner: Register, cells: Step, stuck: Label, make: Label, base: u64 },
    /// `OfferSteps`, `IfOffers` and `Choose` in one, for a few steps; with `sides`, `MoveOwnPiece` too.
    ChooseStep { status: Register, sides: Option<[Register; 2]>, stuck: Label, offers: Arc<[StepOffer]> },

    // Changes to the position. A set that does not apply is a spare register.
    /// Puts a piece on `to`, which is empty.
    Place { owner: Register },
    /// Moves the piece on `from` to `to`, in the first `sets` sets after the empty cells.
    MovePiece { sets: u8 },
    /// The same for one of two players who have one kind.
    MoveOwnPiece { mine: Register, theirs: Register },
    Remove { cells: Register, sets: u8 },
    /// Takes cells out of `sets` sets that follow one another.
    Clear { cells: Register, first: Register, sets: u8 },
    /// Moves those of `cells` that are in one set to another.
    Transfer { cells: Register, from: Register, to: Register },

    // Turns and results. `last` holds a cell's number.
    Turn { player: u8, stage: u32, last: Register },
    /// Hands the turn to the next player who is still in.
    PassTurn { from: u8, last: Register },
    /// Goes to the main rules of the player to move.
    Dispatch,
    /// Notes that an ending has forced a pass.
    Applied { ending: u32 },
    /// Puts a player out, or ends the game if that leaves only one.
    Lose { player: u8, last: Register, ending: u32 },
    Finish { ending: Option<u32>, status: Register, outcome: Outcome },
    /// Ends the game in favour of the best of the players' numbers.
    FinishBest { ending: u32, highest: bool, status: Register, numbers: Arc<[Register]> },
}

impl Op {
    /// Calls `visit` on each label in the instruction.
    pub(super) fn each_label(&mut self, mut visit: impl FnMut(&mut Label)) {
        if let Self::OfferSteps { offers } | Self::ChooseStep { offers, .. } = self {
            Arc::make_mut(offers).iter_mut().for_each(|offer| visit(&mut offer.make));
        }
        match self {
            Self::ChooseCell { stuck, make, .. }
            | Self::ChooseAndPlace { stuck, make, .. }
            | Self::StepAndPlace { stuck, make, .. } => {
                visit(stuck);
                visit(make);
            }
            Self::Jump { goto }
            | Self::GrowingGroup { goto, .. }
            | Self::IfMeets { goto, .. }
            | Self::IfWithin { goto, .. }
            | Self::IfSame { goto, .. }
            | Self::IfEqual { goto, .. }
            | Self::IfLess { goto, .. }
            | Self::IfHasByTable { goto, .. }
            | Self::IfHasByShapes { goto, .. }
            | Self::IfHasByScan { goto, .. }
            | Self::IfConnects { goto, .. }
            | Self::IfRepeated { goto, .. }
            | Self::IfOut { goto, .. }
            | Self::IfOffers { goto, .. }
            | Self::IfLoaded { goto }
            | Self::NextCell { goto, .. }
            | Self::NextMember { goto, .. }
            | Self::NextNumber { goto, .. }
            | Self::Offer { make: goto, .. }
            | Self::ChooseStep { stuck: goto, .. } => visit(goto),
            _ => {}
        }
    }

    /// About how many simple instructions this one is worth, on a board of `cells` cells.
    pub(super) fn cost(&self, width: usize, cells: usize) -> usize {
        match self {
            Self::IfHasByScan { members: quads, .. } | Self::Gather { pairs: quads, .. } => 1 + quads.len() / 4,
            Self::NextMember { rows, .. } => 1 + rows.len() / 4,
            Self::IfHasByShapes { shapes, .. } => 1 + width * shapes.needed / 2,
            Self::ImageByFan { fan, .. } => 1 + width * fan.len() / 2,
            Self::Slide { fan, .. } | Self::Flanked { fan, .. } | Self::Flankers { fan, .. } => 2 * width * fan.len(),
            Self::Walk { rays, .. } => 4 * rays.iter().take(16).map(Vec::len).max().unwrap_or(1),
            Self::ImageByRows { .. } | Self::Group { .. } | Self::IfConnects { .. } => 1 + cells * (1 + width / 2) / 4,
            Self::Beyond { .. } => 500,
            Self::Weigh { weights, .. } => 1 + weights.len() * width / 2,
            Self::OfferSteps { offers } | Self::ChooseStep { offers, .. } => 1 + offers.len() * width,
            _ => 1 + width / 4,
        }
    }
}
