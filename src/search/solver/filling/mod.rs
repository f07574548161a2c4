//! Finds out from the rules whether play from a position only fills cells, in a race for lines or for chains.

mod aims;
mod intervals;
mod mirrors;

pub(super) use aims::Aims;
pub(super) use mirrors::Mirrors;

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Layout, Position, Status};
use crate::model::typed::{Action, Effect, MAIN_STAGE, MoveRule, PlayerId, Priority, Rules, Trigger, Value, Verdict};
use crate::search::{Budget, Meter};
use intervals::{Between, Intervals};

/// So that a cell's number is one byte.
const MOST_EMPTY_CELLS: usize = 256;

/// Two players take turns to fill one cell each, and whoever first reaches their aim wins. Nothing else ends the
/// game before the board is full.
pub(super) struct Filling {
    pub(super) game: Game,
    pub(super) root: Vec<u64>,
    /// The empty cells, in piles that fill from their first cell on. A cell that is always open is a pile alone.
    pub(super) piles: Vec<Vec<Cell>>,
    /// The same cells end to end, which gives each its number.
    pub(super) cells: Vec<Cell>,
    pub(super) aims: Aims,
    /// Whether a full board on which neither has reached their aim is known to be a draw.
    pub(super) draws_when_full: bool,
}

impl Filling {
    /// Whether every empty cell is always open. An extra move can then never hurt.
    pub(super) fn is_free(&self) -> bool {
        self.piles.len() == self.cells.len()
    }

    /// Whether a position of the game is the root with more pieces on it.
    pub(super) fn covers(&self, position: &Position) -> bool {
        let layout = &self.game.layout;
        let pieces = layout.width..layout.sets * layout.width;
        let added = (empty_in(&self.game, &self.root) - empty_in(&self.game, position)).len() as u64;
        let is_on_time = layout.moves_at.is_none_or(|at| position[at] == self.root[at] + added);
        is_on_time && pieces.into_iter().all(|at| self.root[at] & !position[at] == 0)
    }

    /// The numbers of those of these cells that are empty at the root.
    pub(super) fn numbers(&self, cells: CellSet) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |at| cells.contains(self.cells[*at]))
    }
}

pub(super) fn empty_in(game: &Game, position: &Position) -> CellSet {
    game.layout.set(position, Layout::EMPTY_AT)
}

pub(super) fn recognise(game: &Game, root: &Position, budget: &Budget) -> Option<Filling> {
    #[rustfmt::skip]
    let Rules {
        seats, piles: has_piles, leaves, stages, moves,
        // Read below, or only through terms and the root, which may be any position.
        endings: _, kinds: _, board: _, terms: _, uses: _, players: _, values: _, vars: _, score: _, starts: _,
        opening: _, options: _, set_targets: _, targets: _, words: _, writes_kinds: _,
        // No part of play.
        title: _, about: _, picture: _, drawing: _, shades: _, numbered: _, may_swap: _,
    } = &*game.rules;
    let placings: Vec<&MoveRule> = stages[MAIN_STAGE].rules.iter().map(|at| &moves[*at]).collect();
    (*seats == 2 && !has_piles && leaves.is_empty() && Status::of(root).stage() == MAIN_STAGE).then_some(())?;
    (empty_in(game, root).len() <= MOST_EMPTY_CELLS).then_some(())?;
    (0..2).try_for_each(|me| only_places(game, root, &placings, me))?;
    let aims = Aims::of(game, root)?;
    let clock = Meter::of_clock(budget);
    let mut intervals = Intervals::new(game, root, &clock);
    let draws_when_full = ends_only_when_full(game, &mut intervals, empty_in(game, root))?;
    let piles = piles(&mut intervals, &placings, empty_in(game, root), game)?;
    Some(Filling { game: game.clone(), root: root.to_vec(), cells: piles.concat(), piles, aims, draws_when_full })
}

/// Whether every move of `me` puts down a piece of their own, of one kind that cannot run out, and no more.
fn only_places(game: &Game, root: &Position, placings: &[&MoveRule], me: PlayerId) -> Option<()> {
    let rules = &game.rules;
    let kind_placed = |rule: &&MoveRule| {
        let is_plain =
            rule.priority == Priority::Ordinary && rule.effects.iter().all(|effect| matches!(effect, Effect::Say(_)));
        match &rule.action {
            Action::Place { kinds, .. } if is_plain && kinds.len() == 1 => rules.terms.value_for(kinds[0], me),
            _ => None,
        }
    };
    let first = kind_placed(placings.first()?)?;
    let Value::Kind(kind) = *first else { return None };
    let turns = (empty_in(game, root).len() + usize::from(Status::of(root).to_move() == me)) / 2;
    let is_plenty = game.layout.hand_at(me, kind).is_none_or(|at| root[at] >= turns as u64);
    (is_plenty && !rules.kinds[kind].shared && placings.iter().all(|rule| kind_placed(rule) == Some(first)))
        .then_some(())
}

/// Proves that the endings from the first draw on do no more than draw a full board, and says whether they or the
/// stuck rules are sure to.
fn ends_only_when_full(game: &Game, intervals: &mut Intervals, empty: CellSet) -> Option<bool> {
    let (after_move, when_stuck): (Vec<_>, Vec<_>) =
        game.rules.endings.iter().partition(|ending| ending.trigger == Trigger::AfterMove);
    let mut draws_when_full = [false; 2];
    for ending in after_move.into_iter().skip_while(|ending| ending.verdict != Verdict::Draw) {
        (ending.verdict == Verdict::Draw).then_some(())?;
        for (me, draws) in draws_when_full.iter_mut().enumerate() {
            intervals.context.me = me;
            for cell in empty.iter() {
                intervals.empty = Between { least: CellSet::of(cell), most: empty };
                (!intervals.truth(ending.condition)?.most).then_some(())?;
            }
            intervals.empty = Between::exactly(CellSet::EMPTY);
            *draws |= intervals.truth(ending.condition)?.least;
        }
    }
    Some(draws_when_full == [true; 2] || when_stuck.iter().all(|ending| ending.verdict == Verdict::Draw))
}

/// Whether each player must and may be offered a cell, if the cells of `empty` are so.
fn offered(
    intervals: &mut Intervals,
    placings: &[&MoveRule],
    cell: Cell,
    empty: Between<CellSet>,
) -> Option<Between<bool>> {
    let mut to_both = Between { least: true, most: false };
    intervals.empty = empty;
    for me in 0..2 {
        let mut to_me = Between::exactly(false);
        for rule in placings {
            let Action::Place { cells, .. } = rule.action else { return None };
            (intervals.context.me, intervals.context.to) = (me, CellSet::EMPTY);
            let cells = intervals.cells(cells)?;
            intervals.context.to = CellSet::of(cell);
            let when = rule.when.as_ref().map_or(Some(Between::exactly(true)), |(when, _)| intervals.truth(*when))?;
            to_me.least |= cells.least.contains(cell) && when.least;
            to_me.most |= cells.most.contains(cell) && when.most;
        }
        to_both = Between { least: to_both.least && to_me.least, most: to_both.most || to_me.most };
    }
    Some(to_both)
}

/// Proves of each empty cell that it is offered either always, or exactly when one other cell is filled.
fn piles(intervals: &mut Intervals, placings: &[&MoveRule], empty: CellSet, game: &Game) -> Option<Vec<Vec<Cell>>> {
    let board = &game.rules.board;
    let (mut piles, mut resting) = (Vec::new(), Vec::new());
    for cell in board.all.iter() {
        let this = CellSet::of(cell);
        let mut offered = |least: CellSet, most: CellSet| offered(intervals, placings, cell, Between { least, most });
        (!offered(CellSet::EMPTY, empty - this)?.most).then_some(())?;
        if !empty.contains(cell) {
            continue;
        }
        if offered(this, empty)?.least {
            piles.push(vec![cell]);
            continue;
        }
        let near = board.step(&this, &board.around()) & (empty - this);
        let mut others = near.iter().chain((empty - this - near).iter());
        let support = others.find(|other| offered(this, empty - CellSet::of(*other)).is_some_and(|it| it.least))?;
        (!offered(this | CellSet::of(support), empty)?.most).then_some(())?;
        resting.push((support, cell));
    }
    for pile in &mut piles {
        while let Some(at) = resting.iter().position(|(support, _)| pile.last() == Some(support)) {
            pile.push(resting.swap_remove(at).1);
        }
    }
    resting.is_empty().then_some(piles)
}
