//! Two games played side by side.

use super::dictionary::{Dictionary, Spelling, spelling};
use super::{Difference, Parting, Stop};
use crate::analysis::repeats::Repeats;
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Outcome};
use crate::model::typed::Rules;
use crate::search::Faulted;
use crate::search::Meter;
use crate::search::symmetry::mix;

pub(super) struct Pair<'a> {
    pub(super) games: [&'a Game; 2],
    pub(super) repeats: [Repeats; 2],
    pub(super) machines: [Box<dyn Machine>; 2],
    /// The moves that both games have now, as [`Self::inspect`] found them.
    pub(super) matched: Vec<[Move; 2]>,
    /// The moves made since [`Self::start`].
    pub(super) line: Vec<[Move; 2]>,
    pub(super) meter: &'a Meter,
    legal: [Vec<Move>; 2],
    /// The second game's moves in order of spelling, each with its index until it is matched.
    offers: Vec<(Spelling, Option<usize>)>,
}

/// The weights of chance's moves in their lowest terms.
pub(super) fn lowest_terms(weights: &[u64]) -> impl Iterator<Item = u64> {
    fn divisor(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { divisor(b, a % b) }
    }
    let common = weights.iter().copied().fold(0, divisor);
    weights.iter().map(move |weight| weight / common)
}

/// A hash of what shows of a position under any names: its result, or who is to move and how many ways.
pub(super) fn appearance(machine: &dyn Machine) -> u64 {
    match machine.status().outcome() {
        Some(outcome) => outcome.winner().map_or(0, |winner| 1 + winner as u64),
        None => {
            let choice = mix(machine.status().to_move() as u64, machine.move_count() as u64);
            lowest_terms(machine.weights()).fold(choice, |sum, weight| sum.wrapping_add(mix(weight, 0)))
        }
    }
}

impl<'a> Pair<'a> {
    pub(super) fn new(games: [&'a Game; 2], meter: &'a Meter) -> Self {
        let (matched, line, legal, offers) = Default::default();
        Self {
            games,
            repeats: games.map(Repeats::of),
            machines: games.map(Game::machine),
            matched,
            line,
            meter,
            legal,
            offers,
        }
    }

    pub(super) fn rules(&self) -> [&'a Rules; 2] {
        self.games.map(|game| &*game.rules)
    }

    pub(super) fn pay(&self, nodes: u64) -> Result<(), Stop> {
        Ok(self.meter.spend(nodes)?)
    }

    /// Does a step in both games, and blames a fault on the moves of `line`.
    pub(super) fn step(&mut self, step: impl Fn(usize, &mut dyn Machine) -> Result<(), Fault>) -> Result<(), Stop> {
        for (game, machine) in self.machines.iter_mut().enumerate() {
            let moves = || self.line.iter().map(|both| both[game]).collect();
            self.meter
                .run(&mut **machine, |machine| step(game, machine))
                .map_err(|fault| Stop::Fault(game, Box::new(Faulted { fault, moves: moves() })))?;
        }
        self.pay(1)
    }

    /// Begins two games that obey `repeated`.
    pub(super) fn start(&mut self) -> Result<(), Stop> {
        self.line.clear();
        self.step(|_, machine| {
            machine.history().begin();
            machine.start()
        })
    }

    pub(super) fn play(&mut self, both: [Move; 2]) -> Result<(), Stop> {
        self.line.push(both);
        self.step(|game, machine| machine.play(both[game]))
    }

    pub(super) fn parting(&self, difference: Difference) -> Parting {
        Parting { lines: [0, 1].map(|game| self.line.iter().map(|both| both[game]).collect()), difference }
    }

    /// How the two positions differ, if they do. A word that the dictionary lacks gets a translation that fits.
    pub(super) fn inspect(&mut self, dictionary: &mut Dictionary) -> Option<Difference> {
        self.matched.clear();
        let statuses = [self.machines[0].status(), self.machines[1].status()];
        let results = statuses.map(|status| status.outcome().map(Outcome::winner));
        let turns = [0, 1].map(|game| (statuses[game].to_move(), !self.machines[game].weights().is_empty()));
        if results != [None; 2] {
            return (results[0] != results[1]).then_some(Difference::Results(results));
        } else if turns[0] != turns[1] {
            return Some(Difference::Turns(turns));
        }
        for (machine, legal) in self.machines.iter().zip(&mut self.legal) {
            legal.clear();
            machine.moves(legal);
        }
        let (rules, mover) = (self.rules(), turns[0].0);
        self.offers.clear();
        self.offers
            .extend(self.legal[1].iter().enumerate().map(|(at, legal)| (spelling(rules[1], mover, *legal), Some(at))));
        self.offers.sort_unstable();
        let weights = [0, 1].map(|game| lowest_terms(self.machines[game].weights()).collect::<Vec<_>>());
        let (mut only_in_first, mut other_odds) = (None, None);
        for at in 0..self.legal[0].len() {
            let own = self.legal[0][at];
            match self.claim(spelling(rules[0], mover, own), dictionary) {
                None => only_in_first = only_in_first.or(Some(Difference::OnlyInFirst(own))),
                Some(other) => {
                    self.matched.push([own, self.legal[1][other]]);
                    other_odds =
                        other_odds.or((weights[0].get(at) != weights[1].get(other)).then_some(Difference::Odds));
                }
            }
        }
        let only_in_second =
            self.offers.iter().find_map(|(_, at)| Some(Difference::OnlyInSecond(self.legal[1][(*at)?])));
        only_in_first.or(only_in_second).or(other_odds)
    }

    /// Takes the second game's move that stands for this one, and gives its index.
    fn claim(&mut self, spelling: Spelling, dictionary: &mut Dictionary) -> Option<usize> {
        let find = |wanted: Spelling| self.offers.binary_search_by_key(&wanted, |(offer, _)| *offer).ok();
        dictionary.learn_sets(spelling, self.rules());
        let found = match dictionary.translated(spelling) {
            Some(translation) => find(translation)?,
            None => {
                let namesake = find(spelling.map(|word| word.namesake(self.rules()).unwrap_or(word)));
                let mut free =
                    namesake.into_iter().chain(0..self.offers.len()).filter(|at| self.offers[*at].1.is_some());
                free.find(|at| dictionary.learn_move(spelling, self.offers[*at].0).is_some())?
            }
        };
        self.offers[found].1.take()
    }

    /// Plays the moves that `choose` picks from `matched` until the games part, or it picks none.
    pub(super) fn follow(
        &mut self,
        dictionary: &mut Dictionary,
        mut choose: impl FnMut(&Self) -> Option<[Move; 2]>,
    ) -> Result<Option<Parting>, Stop> {
        self.start()?;
        let mut found = None;
        loop {
            match self.inspect(dictionary).map(|difference| self.parting(difference)) {
                Some(parting) if parting.is_mirrored() => found = found.or(Some(parting)),
                Some(parting) => return Ok(Some(parting)),
                None => {}
            }
            self.pay(self.matched.len() as u64 / 2)?;
            match choose(self) {
                Some(both) => self.play(both)?,
                None => return Ok(found),
            }
        }
    }

    /// Follows these moves of the first game as far as they go.
    pub(super) fn replay(&mut self, dictionary: &mut Dictionary, moves: &[Move]) -> Result<Option<Parting>, Stop> {
        self.follow(dictionary, |pair| pair.matching(*moves.get(pair.line.len())?))
    }

    pub(super) fn matching(&self, own: Move) -> Option<[Move; 2]> {
        self.matched.iter().copied().find(|both| both[0].choice() == own.choice())
    }
}
