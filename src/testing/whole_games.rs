//! A plain search of whole games with their history: no pruning, no symmetry and no reading of the
//! rules. It is what every proof is held against.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashMapExt};

use super::small_games::LARGEST_COUNT;
use crate::engine::game::Game;
use crate::model::position::{Fault, Machine, Move, Outcome, Status};
use crate::model::typed::{PlayerId, Uses};

/// A search that meets a game which goes on for longer than this gives up.
const LONGEST_GAME: usize = 100;

/// Shows `visit` the machine after these moves, and after each way to go on for up to `more` moves.
/// It goes no further where `visit` says false, or the rules fail.
pub(crate) fn walk(
    game: &Game,
    moves: &[Move],
    more: usize,
    visit: &mut impl FnMut(&[Move], Result<&dyn Machine, Fault>) -> bool,
) {
    let (mut machine, mut waiting) = (game.machine(), vec![moves.to_vec()]);
    while let Some(way) = waiting.pop() {
        let played = replay(&mut *machine, &way, |_| {});
        if visit(&way, played.map(|()| &*machine)) && played.is_ok() && way.len() < moves.len() + more {
            waiting.extend(legal(&*machine).into_iter().rev().map(|chosen| [&way[..], &[chosen]].concat()));
        }
    }
}

fn replay(machine: &mut dyn Machine, moves: &[Move], mut see: impl FnMut(&[u64])) -> Result<(), Fault> {
    machine.history().begin();
    machine.start()?;
    see(machine.position());
    moves.iter().try_for_each(|chosen| machine.play(*chosen).map(|()| see(machine.position())))
}

fn legal(machine: &dyn Machine) -> Vec<Move> {
    let mut moves = Vec::new();
    machine.moves(&mut moves);
    moves
}

/// The machine's position and, unless the game is over, how often each position has stood.
fn identity(machine: &dyn Machine, past: &[Rc<[u64]>]) -> (Vec<u64>, BTreeMap<Rc<[u64]>, usize>) {
    let mut counts = BTreeMap::new();
    for position in past.iter().filter(|_| machine.move_count() > 0) {
        let count = counts.entry(Rc::clone(position)).or_default();
        *count = LARGEST_COUNT.min(*count + 1);
    }
    (machine.position().to_vec(), counts)
}

/// A position together with how often each position has stood, if the rules ask.
pub(crate) struct State {
    pub(crate) position: Vec<u64>,
    /// A shortest game that leads here, from the very start.
    pub(crate) way: Vec<Move>,
    /// Each legal move, and the state that it leads to.
    pub(crate) moves: Vec<(Move, usize)>,
    /// Empty where a player chooses.
    pub(crate) weights: Vec<u64>,
    /// Who can force a win against all the others and chance, and in how many moves.
    pub(crate) win: Option<(PlayerId, u32)>,
}

/// Every state that can follow some moves. The first is the one that they lead to.
pub(crate) struct WholeGames {
    pub(crate) states: Vec<State>,
    seats: usize,
}

impl WholeGames {
    /// `None` if there are more than so many states, or the rules fail. They must not ask for more
    /// repetitions than [`LARGEST_COUNT`].
    pub(crate) fn after(game: &Game, moves: &[Move], most: usize) -> Option<Self> {
        let minds_history = game.rules.uses.contains(Uses::REPEATED);
        // Positions as `repeated` sees them, without `moves`.
        let bare = |position: &[u64]| {
            let mut position = position.to_vec();
            game.layout.moves_at.into_iter().for_each(|at| position[at] = 0);
            minds_history.then(|| Rc::<[u64]>::from(position))
        };
        let (mut machine, mut first) = (game.machine(), Vec::new());
        replay(&mut *machine, moves, |position| first.extend(bare(position))).ok()?;
        let (mut states, mut pasts, mut numbers) =
            (vec![State::of(&*machine, moves.to_vec())], vec![first], HashMap::new());
        numbers.insert(identity(&*machine, &pasts[0]), 0);
        let mut at = 0;
        while at < states.len() {
            (states.len() <= most && states[at].way.len() < moves.len() + LONGEST_GAME).then_some(())?;
            machine.history().begin();
            pasts[at].iter().for_each(|position| machine.history().push(position));
            for index in 0..states[at].moves.len() {
                let chosen = states[at].moves[index].0;
                machine.history().truncate(pasts[at].len());
                machine.play_from(&states[at].position, chosen).ok()?;
                let past: Vec<_> = pasts[at].iter().cloned().chain(bare(machine.position())).collect();
                let number = *numbers.entry(identity(&*machine, &past)).or_insert(states.len());
                states[at].moves[index].1 = number;
                if number == states.len() {
                    states.push(State::of(&*machine, [&states[at].way[..], &[chosen]].concat()));
                    pasts.push(past);
                }
            }
            at += 1;
        }
        let mut all = Self { states, seats: game.rules.seats };
        for depth in 1.. {
            let open = (0..all.states.len()).filter(|at| all.states[*at].win.is_none());
            let won: Vec<_> = open.filter_map(|at| Some((at, all.forcer(at)?))).collect();
            if won.is_empty() {
                break;
            }
            won.into_iter().for_each(|(at, winner)| all.states[at].win = Some((winner, depth)));
        }
        Some(all)
    }

    /// The player who chooses in a state; `None` for chance.
    pub(crate) fn mover(&self, at: usize) -> Option<PlayerId> {
        self.states[at].weights.is_empty().then(|| Status::of(&self.states[at].position).to_move())
    }

    /// Who can force a state that is already known to be theirs, in one move.
    fn forcer(&self, at: usize) -> Option<PlayerId> {
        let winners: Vec<_> =
            self.states[at].moves.iter().map(|(_, to)| self.states[*to].win.map(|win| win.0)).collect();
        let by_any_move = || winners.first()?.filter(|_| winners.iter().all(|winner| *winner == winners[0]));
        self.mover(at).filter(|mover| winners.contains(&Some(*mover))).or_else(by_any_move)
    }

    /// The state that a legal move leads to.
    pub(crate) fn next(&self, at: usize, chosen: Move) -> usize {
        self.states[at].moves.iter().find(|(legal, _)| *legal == chosen).expect("a legal move").1
    }

    pub(crate) fn has_chance(&self) -> bool {
        self.states.iter().any(|state| !state.weights.is_empty())
    }

    /// A player's odds of winning in each state if they play their best, and each of the others takes
    /// the odds that `choose` picks from those after the moves of a state.
    pub(crate) fn best_odds(&self, player: PlayerId, choose: impl Fn(usize, &[f64]) -> f64) -> Vec<f64> {
        let mut odds: Vec<f64> = self.states.iter().map(|state| f64::from(state.win == Some((player, 0)))).collect();
        loop {
            let before: f64 = odds.iter().sum();
            for (at, state) in self.states.iter().enumerate().rev().filter(|(_, state)| !state.moves.is_empty()) {
                let next: Vec<f64> = state.moves.iter().map(|(_, to)| odds[*to]).collect();
                odds[at] = match self.mover(at) {
                    None => state.mean(&next),
                    Some(mover) if mover == player => next.iter().copied().fold(0.0, f64::max),
                    Some(_) => choose(at, &next),
                };
            }
            if odds.iter().sum::<f64>() - before < 1e-13 {
                return odds;
            }
        }
    }

    /// For each state, the least and the most that a player's odds can be when each makes their own as
    /// high as they can and then prefers a draw. They differ only where play can go round, or a
    /// player who has nothing to gain decides between others.
    pub(crate) fn odds(&self, player: PlayerId) -> Vec<(f64, f64)> {
        let mut exact: Vec<Option<Vec<f64>>> = vec![None; self.states.len()];
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            for at in (0..exact.len()).rev() {
                if exact[at].is_none() {
                    exact[at] = self.exact_odds(at, &exact);
                    is_changing |= exact[at].is_some();
                }
            }
        }
        let least = self.best_odds(player, |_, next| next.iter().copied().fold(1.0, f64::min));
        let most = self.best_odds(player, |_, next| next.iter().copied().fold(0.0, f64::max));
        let range = |at: usize| exact[at].as_ref().map_or((least[at], most[at]), |odds| (odds[player], odds[player]));
        (0..exact.len()).map(range).collect()
    }

    fn exact_odds(&self, at: usize, known: &[Option<Vec<f64>>]) -> Option<Vec<f64>> {
        let state = &self.states[at];
        let next: Vec<&Vec<f64>> = state.moves.iter().map(|(_, to)| known[*to].as_ref()).collect::<Option<_>>()?;
        let for_each = |odds: &dyn Fn(PlayerId) -> f64| Some((0..self.seats).map(odds).collect());
        let rounded = |odds: f64| (odds * 1e10).round() as i64;
        match self.mover(at) {
            _ if next.is_empty() => for_each(&|player| f64::from(state.win == Some((player, 0)))),
            None => for_each(&|player| state.mean(&next.iter().map(|odds| odds[player]).collect::<Vec<_>>())),
            Some(mover) => {
                let worth = |odds: &&Vec<f64>| (rounded(odds[mover]), -rounded(odds.iter().sum()));
                let best = next.iter().copied().max_by_key(worth)?;
                let is_alike = |odds: &&Vec<f64>| odds.iter().zip(best).all(|(a, b)| rounded(*a) == rounded(*b));
                next.iter().filter(|odds| worth(odds) == worth(&best)).all(is_alike).then(|| best.clone())
            }
        }
    }
}

impl State {
    fn of(machine: &dyn Machine, way: Vec<Move>) -> Self {
        let moves = legal(machine).into_iter().map(|chosen| (chosen, 0)).collect();
        let win = machine.status().outcome().and_then(Outcome::winner).map(|winner| (winner, 0));
        Self { position: machine.position().to_vec(), way, moves, weights: machine.weights().to_vec(), win }
    }

    /// Of a number for each of chance's moves.
    fn mean(&self, numbers: &[f64]) -> f64 {
        let weighted = numbers.iter().zip(&self.weights).map(|(number, weight)| number * *weight as f64);
        weighted.sum::<f64>() / self.weights.iter().sum::<u64>() as f64
    }
}
