//! A few random games, to choose how to solve. Nothing that they show is ever taken as proof.

use foldhash::HashSet;

use super::first_visits;
use crate::engine::game::Game;
use crate::model::position::{Layout, Position};
use crate::model::rng::Rng;
use crate::search::{Budget, Meter};

const GAMES: usize = 12;
/// A game that lasts longer is taken to go round.
const LONGEST: usize = 400;
/// No more games are begun after this many moves, or this much of the machine's work.
const MOST_MOVES: usize = 600;
const MOST_WORK: u64 = 1_000_000;

#[derive(Default)]
pub(super) struct Scouting {
    pub(super) met_chance: bool,
    pub(super) goes_round: bool,
    /// The positions in which the games ended.
    pub(super) ends: Vec<Vec<u64>>,
    /// Rough natural logarithms: of the number of games, and of the number of ways to set out the pieces.
    games: f64,
    settings: f64,
}

impl Scouting {
    pub(super) fn from(game: &Game, position: &Position, budget: &Budget) -> Self {
        let (mut found, mut machine, mut rng) = (Self::default(), first_visits(game), Rng::new(0));
        let (mut seen, mut made) = (HashSet::default(), 0);
        let clock = Meter::of_clock(budget);
        // A fault is left for the search to find, with the moves that lead to it.
        while found.ends.len() < GAMES && made < MOST_MOVES && machine.load(position).is_ok() {
            seen.clear();
            while machine.move_count() > 0 {
                if machine.work() > MOST_WORK || clock.spend(1).is_err() {
                    (found.games, found.settings) =
                        (found.games.max(seen.len() as f64), found.settings.max(seen.len() as f64));
                    made = MOST_MOVES;
                    break;
                }
                if !seen.insert(machine.position().to_vec()) || seen.len() > LONGEST {
                    found.goes_round = true;
                    break;
                }
                found.met_chance |= !machine.weights().is_empty();
                found.games += (machine.move_count() as f64).ln();
                found.settings = found.settings.max(settings(game, machine.position()));
                made += 1;
                let chosen = machine.random_move(&mut rng);
                if machine.play(chosen).is_err() {
                    return found;
                }
            }
            found.ends.push(machine.position().to_vec());
        }
        found.games /= found.ends.len().max(1) as f64;
        found
    }

    pub(super) fn positions(&self) -> f64 {
        if self.goes_round { self.settings } else { self.games.min(self.settings) }.exp()
    }

    /// A hopeful guess at the nodes that solving takes.
    pub(super) fn cost(&self) -> f64 {
        if self.goes_round || self.met_chance {
            self.positions()
        } else {
            (0.4 * self.games).min(0.8 * self.settings).exp()
        }
    }
}

/// The logarithm of the number of ways to share the cells out among players as this position does.
fn settings(game: &Game, position: &Position) -> f64 {
    let log_factorial =
        |n: u32| if n < 2 { 0.0 } else { (f64::from(n) + 0.5) * f64::from(n).ln() - f64::from(n) + 0.92 };
    let layout = &game.layout;
    let count = |at: usize| position[at..at + layout.width].iter().map(|word| word.count_ones()).sum::<u32>();
    let parts = (0..game.rules.seats).map(|player| layout.player_at(player)).chain([Layout::EMPTY_AT]).map(count);
    let cells = game.rules.board.all.len() as u32;
    let shared = cells - parts.clone().sum::<u32>();
    // Covered pieces can lie under any of the others.
    let covered = layout.piles.as_ref().map_or(0, |_| {
        game.rules.board.all.iter().map(|cell| layout.height(position, cell).saturating_sub(1)).sum::<u64>() as u32
    });
    let in_piles = log_factorial(covered + cells - 1) - log_factorial(covered) - log_factorial(cells - 1);
    in_piles + log_factorial(cells) - parts.chain([shared]).map(log_factorial).sum::<f64>()
}
