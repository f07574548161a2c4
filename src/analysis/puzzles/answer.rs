//! A position's one winning move, the play that follows it, and what to say to someone who tries a move.

use super::prover::{Place, Prover, Unsure};
use crate::model::position::Move;
use crate::search::{Budget, Root};

/// A line of best play that is longer than this goes round.
const LONGEST_LINE: usize = 400;

/// The only move that wins in so many turns, the present one included, if there is just one and none wins sooner.
/// `likely` is tried first.
pub(super) fn only_answer(
    prover: &mut Prover,
    root: &Place,
    turns: usize,
    likely: Move,
) -> Result<Option<Move>, Unsure> {
    let (mut moves, is_chance) = prover.moves(root)?;
    moves.sort_by_key(|legal| *legal != likely);
    if is_chance || moves.len() < 2 {
        return Ok(None);
    }
    // The short searches cost next to nothing beside the last.
    for later in 0..turns - 1 {
        if prover.find(root, &moves, later, true)?.is_some() {
            return Ok(None);
        }
    }
    let Some(answer) = prover.find(root, &moves, turns - 1, true)? else { return Ok(None) };
    let untried: Vec<Move> = moves.into_iter().skip_while(|legal| *legal != answer).skip(1).collect();
    Ok(prover.find(root, &untried, turns - 1, true)?.is_none().then_some(answer))
}

/// Plays on from the prover's position, which is a win if `turns` more may be begun. The attacker hurries and the
/// others delay. It goes to the end of the game or, unless `to_the_end`, until the attacker has a choice to make.
/// Gives the moves, and the turns that may still be begun.
pub(super) fn play_on(prover: &mut Prover, mut turns: usize, to_the_end: bool) -> Result<(Vec<Move>, usize), Unsure> {
    let mut line = Vec::new();
    while line.len() < LONGEST_LINE {
        let place = prover.here();
        turns = turns.checked_sub(prover.begins_turn(&place.position).into()).ok_or(Unsure)?;
        let (moves, is_chance) = prover.moves(&place)?;
        let is_attack = place.status().to_move() == prover.attacker && !is_chance;
        if moves.is_empty() || is_attack && !to_the_end && moves != [Move::FORCED_PASS] {
            return Ok((line, turns));
        }
        let mut best = None;
        for step in 0..turns + usize::from(is_attack) {
            if best.is_none() {
                best = prover.find(&place, &moves, if is_attack { step } else { turns - 1 - step }, is_attack)?;
            }
        }
        let chosen = best.map_or_else(|| longest_loss(prover, &place, &moves), Ok)?;
        prover.play(&place, chosen)?;
        line.push(chosen);
    }
    Err(Unsure)
}

/// Of moves that all lose before the attacker's next turn, one that at least does not end the game.
fn longest_loss(prover: &mut Prover, place: &Place, moves: &[Move]) -> Result<Move, Unsure> {
    for chosen in moves {
        prover.play(place, *chosen)?;
        if prover.here().status().outcome().is_none() {
            return Ok(*chosen);
        }
    }
    Ok(moves[0])
}

/// What comes of a move that is tried in a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    /// It keeps the win. After the best defence the solver is to move, with so many turns, that one included.
    Right { replies: Vec<Move>, turns_left: usize },
    /// It wins, at once or after these moves.
    Solved { replies: Vec<Move> },
    /// It does not win in time. The escape is the next move of another player or of chance, if that is what spoils it.
    Wrong { escape: Option<Move> },
    /// The budget ran out.
    Unsure,
}

/// Judges a legal move by a player who has to win in so many turns, the present one included.
pub(crate) fn judge(root: Root, turns_left: usize, chosen: Move, budget: &Budget) -> Judgement {
    let judged = || -> Result<Judgement, Unsure> {
        let ((mut prover, place), later) = (Prover::new(root, budget)?, turns_left.saturating_sub(1));
        let wins = prover.wins_after(&place, chosen, later)?;
        prover.play(&place, chosen)?;
        if wins {
            let (replies, later) = play_on(&mut prover, later, false)?;
            return Ok(match prover.here().status().outcome() {
                Some(_) => Judgement::Solved { replies },
                None => Judgement::Right { replies, turns_left: later + 1 },
            });
        }
        let after = prover.here();
        let (replies, _) = prover.moves(&after)?;
        let is_escaped = later > 0 && after.status().to_move() != prover.attacker;
        Ok(Judgement::Wrong {
            escape: if is_escaped { best_escape(&mut prover, &after, &replies, later)? } else { None },
        })
    };
    judged().unwrap_or(Judgement::Unsure)
}

/// A reply that wins on the spot is the most telling.
fn best_escape(prover: &mut Prover, place: &Place, replies: &[Move], turns: usize) -> Result<Option<Move>, Unsure> {
    for reply in replies {
        prover.play(place, *reply)?;
        if prover.here().status().outcome().and_then(|outcome| outcome.winner()) == Some(place.status().to_move()) {
            return Ok(Some(*reply));
        }
    }
    prover.find(place, replies, turns, false)
}

/// The quickest win for the player to move within so many turns, against the longest defence.
pub(crate) fn winning_line(root: Root, turns_left: usize, budget: &Budget) -> Option<Vec<Move>> {
    let (mut prover, place) = Prover::new(root, budget).ok()?;
    let turns = turns_left.checked_sub(usize::from(!prover.begins_turn(&place.position)))?;
    let (line, _) = play_on(&mut prover, turns, true).ok()?;
    (prover.here().status().outcome()?.winner() == Some(prover.attacker)).then_some(line)
}
