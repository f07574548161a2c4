//! Finds out from the rules whether play from a position is a game of lines.

use super::intervals::{Between, Intervals};
use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::facts::winning;
use crate::model::position::{Layout, Position, Status};
use crate::model::typed::{Action, Effect, MAIN_STAGE, MoveRule, PlayerId, Priority, Rules, Trigger, Value, Verdict};
use crate::search::{Budget, Meter};

/// Two players take turns to fill one cell each. Whoever first holds one of their lines wins, and a
/// full board is a draw.
pub(super) struct Recognised {
    /// The empty cells, in piles that fill from their first cell on. A cell that is always open is a pile alone.
    pub(super) piles: Vec<Vec<Cell>>,
    /// For each player, the empty cells of each line that they can still make.
    pub(super) lines: [Vec<CellSet>; 2],
}

pub(super) fn empty_in(game: &Game, position: &Position) -> CellSet {
    game.layout.set(position, Layout::EMPTY_AT)
}

pub(super) fn recognise(game: &Game, root: &Position, budget: &Budget) -> Option<Recognised> {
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
    (0..2).try_for_each(|me| only_places(game, root, &placings, me))?;
    let lines = winning_lines(game, root)?;
    let clock = Meter::of_clock(budget);
    let mut intervals = Intervals::new(game, root, &clock);
    ends_in_no_other_way(game, &mut intervals, empty_in(game, root))?;
    Some(Recognised { piles: piles(&mut intervals, &placings, empty_in(game, root), game)?, lines })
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

fn winning_lines(game: &Game, root: &Position) -> Option<[Vec<CellSet>; 2]> {
    let (rules, empty) = (&game.rules, empty_in(game, root));
    // The lines that win for a player on their own move, and on the other's.
    let mut found: [[Vec<CellSet>; 2]; 2] = Default::default();
    let after_move = rules.endings.iter().filter(|ending| ending.trigger == Trigger::AfterMove);
    for ending in after_move.take_while(|ending| ending.verdict != Verdict::Draw) {
        for me in 0..2 {
            let winner = match ending.verdict {
                Verdict::Wins(player) => winning::player(rules, player, me).filter(|winner| *winner < 2)?,
                Verdict::Lose => 1 - me,
                _ => return None,
            };
            let open = empty | game.layout.set(root, game.layout.player_at(winner));
            for lines in winning::lines(rules, ending.condition, me)? {
                let area = lines.holder.only_pieces_of(winner)? & open;
                let possible = lines.family.members().iter().filter(|line| line.is_subset(&area));
                found[winner][usize::from(winner != me)].extend(possible.map(|line| *line & empty));
            }
        }
    }
    let [first, second] = found.map(|[mut at_once, later]| {
        at_once.sort_unstable();
        at_once.dedup();
        let is_sound =
            !at_once.contains(&CellSet::EMPTY) && later.iter().all(|line| at_once.binary_search(line).is_ok());
        is_sound.then_some(at_once)
    });
    Some([first?, second?])
}

/// Whether the endings from the first draw on, and the stuck rules, do no more than draw a full board.
fn ends_in_no_other_way(game: &Game, intervals: &mut Intervals, empty: CellSet) -> Option<()> {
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
    (draws_when_full == [true; 2] || when_stuck.iter().all(|ending| ending.verdict == Verdict::Draw)).then_some(())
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
