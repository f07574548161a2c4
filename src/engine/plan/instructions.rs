//! The instruction set.

#![deny(clippy::wildcard_enum_match_arm)]

use std::sync::Arc;

use super::{
    Along, Fan, Follow, Label, MaskedShift, Merge, Neighbours, Pairs, Quad, Rays, Reach, Register, Rows, Shapes,
    SightLines, SowingPath, Steer, StepOffer, StraightLines,
};
use crate::model::position::Outcome;
use crate::model::typed;

/// Those that most games spend their time in, and those that jump. The rest are a [`Compute`] or a [`Change`].
#[derive(Clone, Debug)]
#[repr(u8, align(64))]
#[rustfmt::skip]
pub(crate) enum Instruction {
    // Sets.
    CopySet { to: Register, from: Register },
    Union { to: Register, a: Register, b: Register },
    Intersect { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Step { to: Register, step: MaskedShift },
    Row { to: Register, index: Register, rows: Rows },
    /// `yes` if `a` meets `b`, and otherwise `no`.
    Select { to: Register, a: Register, b: Register, yes: Register, no: Register },
    ImageByFan { to: Register, from: Register, fan: Fan },
    /// The union of the second sets of those pairs whose first lies in `from`. `seen` is the last `from`.
    Gather { to: Register, from: Register, seen: Option<Register>, pairs: Arc<Pairs> },
    /// The cells of `keep ^ flip` that can be seen from `from` along runs of `through`. A flip is 0 or -1.
    Sight { to: Register, from: Register, through: Register, keep: Register, flip: i8, fan: Fan },
    /// The same from one cell, by its number.
    SightFromCell { to: Register, cell: Register, through: Register, keep: Register, flip: i8, lines: Arc<SightLines> },
    /// `from` is one cell or none.
    Flanked { to: Register, from: Register, mine: Register, theirs: Register, fan: Fan },
    /// The cells of `keep` from which a run of `theirs` leads to `mine`. The fan points back along it.
    Flankers { to: Register, mine: Register, theirs: Register, keep: Register, fan: Fan },
    /// A group from constant seeds. `to` keeps it, and `halo` its neighbours, to grow on from next time.
    /// It then does what `IfMeets` does with `target`.
    GrowingGroup { when: bool, to: Register, halo: Register, seeds: Register, within: Register, target: Register, goto: Label, neighbours: Arc<Neighbours> },

    // Numbers.
    Copy { to: Register, from: Register },
    Entry { to: Register, index: Register, entries: Arc<[i64]> },
    Add { to: Register, a: Register, b: Register },
    Count { to: Register, set: Register },
    Last { to: Register },

    // Each `If` goes to its label if what it tests is equal to `when`.
    Jump { goto: Label },
    IfMeets { a: Register, b: Register, when: bool, goto: Label },
    IfWithin { a: Register, b: Register, when: bool, goto: Label },
    IfEqual { a: Register, b: Register, when: bool, goto: Label },
    IfLess { a: Register, b: Register, when: bool, goto: Label },
    /// For boards so small that the answer for every set is in a table.
    IfHasByTable { set: Register, when: bool, goto: Label, answers: Arc<[bool]> },
    IfHasByShapes { set: Register, when: bool, goto: Label, shapes: Arc<Shapes> },
    IfRepeated { times: Register, when: bool, goto: Label, aside: Arc<[usize]> },
    IfOffers { when: bool, goto: Label },
    /// Tests whether the move is only being tried.
    IfTrying { when: bool, goto: Label },
    If { test: Test, when: bool, goto: Label },

    // Each `Next` goes to its label with the next item if there is one. `cost` is that of one pass.
    NextCell { cell: Register, rest: Register, cost: u32, goto: Label },
    NextMember { index: Register, within: Register, cost: u32, goto: Label, rows: Rows },
    NextNumber { number: Register, last: Register, cost: u32, goto: Label },

    // Moves. The move to a cell is `base + (extra << shift) + cell`.
    Offer { cells: Register, extra: Register, shift: u8, weight: Register, make: Label, base: u64 },
    OfferSteps { offers: Arc<[StepOffer]> },
    /// Offers `base + index` for those of up to 64 members that lie `within` a set.
    OfferMembers { within: Register, count: u8, make: Label, base: u64, members: Arc<[Quad]> },
    Report(Report),
    /// Offers the moves from each of `origins` to the cells of `keep ^ flip` within its reach.
    OfferEach { origins: Register, through: Register, keep: Register, flip: i8, make: Label, base: u64, reach: Reach },
    /// Offers to sow each pile on `cells` that does not run off its path.
    OfferSowings { cells: Register, make: Label, base: u64, paths: Arc<[SowingPath]> },
    /// Puts a random move in its registers and goes to its label, but leaves the offers, as it may yet be refused.
    Draw { cost: u32 },
    /// Counts that move as made, in this status.
    Accept { status: Register },
    /// Adds the position to the history, unless it was loaded.
    Record,
    /// `status` holds the position's status, which is stored only when the engine stops.
    Choose { status: Register },
    /// `Offer`, `IfOffers` and `Choose` in one, for a player whose moves are one set.
    ChooseCell { cells: Register, status: Register, stuck: Label, make: Label, base: u64 },
    /// `OfferSowings`, `IfOffers` and `Choose` in one, for paths that are rings.
    ChooseSowing { cells: Register, status: Register, stuck: Label, make: Label, base: u64, paths: Arc<[SowingPath]> },
    /// `OfferSteps`, `IfOffers` and `Choose` in one, for a few steps.
    ChooseStep { status: Register, stuck: Label, offers: Arc<[StepOffer]> },

    // Changes to the position. A set that does not apply is a spare register.
    /// Puts a piece on `to`, which is empty.
    Place { owner: Register },
    /// Moves the piece on `from` to `to`, in the first `sets` sets after the empty cells.
    MovePiece { sets: u8 },
    /// The same for one of two players who have one kind.
    MoveOwnPiece { mine: Register, theirs: Register },
    Remove { cells: Register, sets: u8 },
    /// Moves those of `cells` that are in one set to another.
    Transfer { cells: Register, from: Register, to: Register },

    // Turns and results.
    /// Goes to the main rules of the player to move.
    Dispatch,
    Finish { ending: Option<u32>, status: Register, outcome: Outcome },

    Compute(Compute),
    Change(Change),
}

/// Works out a set or a number.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Compute {
    LoadSet { to: Register, address: Register },
    StoreSet { address: Register, from: Register },
    /// The union of the rows of the cells of `from`.
    ImageByRows { to: Register, from: Register, rows: Rows },
    /// Follows rays cell by cell through the cells of `through`. `end` and `length` are for flanking.
    Walk { walk: Along, to: Register, from: Register, through: Register, end: Register, length: Register, rays: Rays },
    Group { to: Register, seeds: Register, within: Register, neighbours: Arc<Neighbours> },
    Between { to: Register, a: Register, b: Register, lines: Arc<StraightLines> },
    Beyond { to: Register, line: Register },
    Load { to: Register, address: Register },
    Store { address: Register, from: Register },
    Calculate { to: Register, a: Register, b: Register, operation: typed::Op },
    /// The sum of each weight times the number of cells that `set` shares with its set.
    Weigh { to: Register, set: Register, weights: Arc<[(Register, i64)]> },
    /// A cell's number is the board's span where there is no cell.
    OnlyCell { to: Register, set: Register },
    /// The lowest cell of a set, as a set.
    Lowest { to: Register, set: Register },
    CellAt { to: Register, at: [Register; 3] },
    Neighbour { to: Register, status: Register, of: u8, next: bool },
    /// Faults unless `choose` can offer these numbers.
    CheckRange { first: Register, last: Register },
    /// Faults if a hand cannot hold this many.
    CheckHand { count: Register },
    /// How many numbers `for` goes through.
    Span { to: Register, first: Register, last: Register },

    // Directions that change during play, each known by a number.
    Steer { to: Register, how: Steer, a: Register, b: Register },
    /// The operands are those of `Walk`.
    Follow { how: Follow, to: Register, ways: Register, from: Register, through: Register, end: Register, length: Register },

    // Families that are built during play. Each place in the code that builds one has a list of its own.
    BeginList { list: u32 },
    Append { list: u32, set: Register },
    /// Sorts the members, and drops those that are there twice.
    EndList { list: u32 },
    Length { to: Register, list: Register },
    Member { to: Register, list: Register, index: Register },

    /// The number by which a move names a set.
    Target { to: Register, set: Register },
    TargetCells { to: Register, target: Register },

    // Piles. `piles` is the word of the first cell.
    Height { to: Register, set: Register, piles: Register },
    /// The cells whose piles are higher than `height`.
    Higher { to: Register, height: u32, piles: Register },
    /// Where the last piece falls, or no cell if the pile cannot be sown.
    Landing { to: Register, from: Register, way: Register, over: Register },
}

/// Changes the position or the offers. `last` holds a cell's number.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Change {
    /// Makes one move of those that are written alike.
    MergeOffers(Merge),
    ClearOffers,
    /// Takes the move that was drawn off offer.
    Withdraw,
    /// Takes back a `Record`, for a player who turns out to have no move.
    Unrecord,
    /// Moves the pieces on a set of cells, paired in rising order.
    MovePieces { from: Register, to: Register, sets: u8 },
    Shift { cells: Register, way: Register, sets: u8 },
    Piles(PileChange),
    /// Deals out the pile on the move's `from`, where all pieces are of one sort.
    Sow { paths: Arc<[SowingPath]> },
    /// Copies the position or its first part, as for `before`, or puts it back.
    CopyWords { to: Register, from: Register, words: u16 },
    /// Takes cells out of `sets` sets that follow one another.
    Clear { cells: Register, first: Register, sets: u8 },
    Turn { player: u8, stage: u32, last: Register },
    /// Hands the turn to the next player who is still in.
    PassTurn { from: u8, last: Register },
    /// Notes that an ending has forced a pass.
    Applied { ending: u32 },
    /// Puts a player out, or ends the game if that leaves only one.
    Lose { player: u8, last: Register, ending: u32 },
    /// Ends the game in favour of the best of the players' numbers.
    FinishBest { ending: u32, highest: bool, status: Register, numbers: Arc<[Register]> },
}

/// A sort of piece is its digit in a pile, from 1, or 0 for a piece that cannot be.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum PileChange {
    Put { cells: Register, sort: Register, count: Register },
    /// Takes the top piece off each cell.
    Lift { cells: Register },
    Remove { cells: Register },
    /// Moves the top pieces of a set of cells, paired in rising order.
    Move { from: Register, to: Register },
    /// Gives each top piece a new sort. `into` has rows of one for each sort.
    Replace { cells: Register, row: Register, into: Arc<[u16]> },
    Shift { cells: Register, way: Register },
    /// Deals out the pile on the move's `from`.
    Sow { way: Register, over: Register },
}

/// Why the code has stopped while the engine looks ahead.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Report {
    /// Asks for the legal moves. `chooses` if one is to be made at once.
    Wanted { player: u8, stage: u32, chooses: bool },
    /// The moves of one priority are on offer.
    Listed,
    /// The turn goes on in a stage. It is judged from `stuck` if that has no move, and from `chance` if chance has.
    Continues { stage: u32, stuck: Label, chance: Label },
    /// The turn breaks a condition.
    Breaks,
    /// The turn meets the conditions. Each register has a number, with whether the highest is best.
    Stays { numbers: Arc<[(Register, bool)]> },
}

#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Test {
    Same { a: Register, b: Register },
    HasByScan { set: Register, members: Arc<[Quad]> },
    Connects { set: Register, neighbours: Arc<Neighbours>, targets: Arc<[Register]> },
    SameMembers { a: Register, b: Register },
    Out { player: u8 },
    /// Whether the position was loaded, and so has been through the stuck rules already.
    Loaded,
    /// Whether the run has no moves left to make.
    Stops,
}

impl From<Compute> for Instruction {
    fn from(compute: Compute) -> Self {
        Self::Compute(compute)
    }
}

impl From<Change> for Instruction {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

#[rustfmt::skip]
impl Instruction {
    /// The labels in the instruction.
    pub(crate) fn labels(&mut self) -> Vec<&mut Label> {
        use {Instruction::*, self::Report::*};
        fn makes(offers: &mut Arc<[StepOffer]>) -> impl Iterator<Item = &mut Label> {
            Arc::make_mut(offers).iter_mut().map(|offer| &mut offer.make)
        }
        match self {
            OfferSteps { offers } => makes(offers).collect(),
            ChooseStep { offers, stuck, .. } => makes(offers).chain([stuck]).collect(),
            ChooseCell { stuck, make, .. } | ChooseSowing { stuck, make, .. } => vec![stuck, make],
            Jump { goto } | GrowingGroup { goto, .. } | IfMeets { goto, .. } | IfWithin { goto, .. } | IfEqual { goto, .. }
            | IfLess { goto, .. } | IfHasByTable { goto, .. } | IfHasByShapes { goto, .. } | IfOffers { goto, .. } | If { goto, .. }
            | NextCell { goto, .. } | NextMember { goto, .. } | NextNumber { goto, .. } | Offer { make: goto, .. }
            | OfferMembers { make: goto, .. } | OfferEach { make: goto, .. } | OfferSowings { make: goto, .. }
            | IfTrying { goto, .. } | IfRepeated { goto, .. } => vec![goto],
            Report(Continues { stuck, chance, .. }) => vec![stuck, chance],
            Report(Wanted { .. } | Listed | Breaks | Stays { .. }) => Vec::new(),
            CopySet { .. } | Union { .. } | Intersect { .. } | Subtract { .. } | Step { .. } | Row { .. } | Flanked { .. }
            | Flankers { .. } | Copy { .. } | Entry { .. } | Add { .. } | Count { .. } | Choose { .. } | Place { .. }
            | MoveOwnPiece { .. } | Transfer { .. } | Dispatch | Finish { .. } | Select { .. } | ImageByFan { .. }
            | Gather { .. } | Sight { .. } | SightFromCell { .. } | Last { .. } | Record | MovePiece { .. } | Remove { .. }
            | Draw { .. } | Accept { .. } | Compute(_) | Change(_) => Vec::new(),
        }
    }

    /// About how many simple instructions this one is worth, besides what it counts as it runs.
    pub(crate) fn cost(&self, width: usize) -> usize {
        use {Instruction::*, self::Compute::*};
        match self {
            If { test: Test::HasByScan { members: quads, .. }, .. } | OfferMembers { members: quads, .. } => 2 + quads.len() / 4,
            IfHasByShapes { shapes, .. } => 1 + width * shapes.needed / 2,
            ImageByFan { fan, .. } => 2 + width * fan.len() / 2,
            Sight { fan, .. } | Flanked { fan, .. } | Flankers { fan, .. } => 2 * width * fan.len(),
            SightFromCell { lines, .. } => 1 + width * (lines.ups + lines.downs) / 4,
            Compute(Weigh { weights, .. }) => 2 + weights.len() * width / 2,
            OfferSteps { offers } | ChooseStep { offers, .. } => 1 + offers.len() * width,
            IfRepeated { .. } | Record | ChooseSowing { .. } | Choose { .. } | Draw { .. } | Accept { .. } | Report(_) => 3 + width,
            CopySet { .. } | Union { .. } | Intersect { .. } | Subtract { .. } | Step { .. } | Row { .. } | GrowingGroup { .. }
            | Copy { .. } | Entry { .. } | Add { .. } | Count { .. } | Jump { .. } | IfMeets { .. } | IfWithin { .. } | IfEqual { .. }
            | IfLess { .. } | IfHasByTable { .. } | IfOffers { .. } | IfTrying { .. } | NextCell { .. } | NextMember { .. }
            | NextNumber { .. } | ChooseCell { .. } | Place { .. }
            | MoveOwnPiece { .. } | Transfer { .. } | Dispatch | Finish { .. } | Select { .. } | Gather { .. } | Last { .. } => 1 + width / 4,
            If { .. } | Offer { .. } | OfferEach { .. } | OfferSowings { .. } | MovePiece { .. } | Remove { .. } | Change(_)
            | Compute(LoadSet { .. } | StoreSet { .. } | ImageByRows { .. } | Walk { .. } | Group { .. } | Between { .. } | Load { .. }
                | Store { .. } | Calculate { .. } | OnlyCell { .. } | Lowest { .. } | CellAt { .. }
                | Beyond { .. } | Neighbour { .. } | CheckRange { .. }
                | CheckHand { .. } | Span { .. } | Steer { .. } | Follow { .. } | BeginList { .. } | Append { .. } | EndList { .. }
                | Length { .. } | Member { .. } | Target { .. } | TargetCells { .. } | Height { .. } | Higher { .. } | Landing { .. }) => 2 + width / 2,
        }
    }
}
