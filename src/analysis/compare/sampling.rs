//! Looks for a parting in random games, and shortens it.

use super::dictionary::Dictionary;
use super::pair::Pair;
use super::{Parting, Stop};
use crate::analysis::repeats::reversed;
use crate::model::position::Move;
use crate::model::rng::Rng;
use crate::model::typed::PlayerId;

const LONGEST_GAME: usize = 300;
const MOST_GAMES: usize = 5000;
/// After a parting is found, so many more games are tried for a shorter one.
const GAMES_FOR_SHORTER: usize = 50;

/// The best parting in about so many nodes of random play.
pub(super) fn sample(pair: &mut Pair, dictionary: &mut Dictionary, nodes: u64) -> Result<Option<Parting>, Stop> {
    let (until, mut rng, mut best) = (pair.meter.spent() + nodes, Rng::new(0), None);
    let (mut game, mut games) = (0, MOST_GAMES);
    while game < games && pair.meter.spent() < until {
        let found = pair.follow(dictionary, |pair| {
            let random = pair.matched.get(rng.below(pair.matched.len())).copied();
            let shuffling = (game % 4 == 3 && rng.below(16) > 0).then(|| going_back(pair)).flatten();
            shuffling.or(random).filter(|_| pair.line.len() < LONGEST_GAME)
        })?;
        if found.is_some() {
            games = games.min(game + GAMES_FOR_SHORTER);
        }
        (best, game) = (Parting::better(best, found), game + 1);
    }
    Ok(best)
}

/// A move that undoes or repeats a recent one, since only repetition shows what `repeated` does.
fn going_back(pair: &Pair) -> Option<[Move; 2]> {
    pair.line
        .iter()
        .rev()
        .take(8)
        .find_map(|[earlier, _]| pair.matching(Move::new(0, reversed(earlier.choice()).unwrap_or(earlier.choice()))))
}

/// Leaves out one or two moves at a time for as long as the games still part.
pub(super) fn shorten(
    pair: &mut Pair,
    dictionary: &mut Dictionary,
    mut parting: Parting,
    nodes: u64,
) -> Result<Parting, Stop> {
    let until = pair.meter.spent() + nodes;
    let mut turns = with_movers(pair, dictionary, &parting)?;
    for gap in [1, 0, 1, 2, 3].into_iter().chain(1..LONGEST_GAME) {
        let mut at = 0;
        while at + gap < turns.len() && pair.meter.spent() < until {
            // Each player makes the rest of their own moves in order, whenever it is their turn.
            let mut left = turns.clone();
            left.drain(at + gap..=at + gap);
            left.drain(at..at + gap.min(1));
            let shorter = pair.follow(dictionary, |pair| {
                let next = left.iter().position(|(mover, _)| *mover == pair.machines[0].status().to_move())?;
                pair.matching(left.remove(next).1)
            })?;
            match shorter.filter(|shorter| shorter.rank() < parting.rank()) {
                Some(shorter) => (turns, parting) = (with_movers(pair, dictionary, &shorter)?, shorter),
                None => at += 1,
            }
        }
    }
    Ok(parting)
}

fn with_movers(pair: &mut Pair, dictionary: &mut Dictionary, parting: &Parting) -> Result<Vec<(PlayerId, Move)>, Stop> {
    let mut turns = Vec::new();
    pair.follow(dictionary, |pair| {
        let next = *parting.lines[0].get(pair.line.len())?;
        turns.push((pair.machines[0].status().to_move(), next));
        pair.matching(next)
    })?;
    Ok(turns)
}
