//! One game of the computer against itself, with a note of how it stood at each move.

use std::sync::{Arc, Mutex, PoisonError};

use web_time::Instant;

use super::Lab;
use crate::analysis::matches::Record;
use crate::engine::game::Game;
use crate::model::position::{Machine, Move, Outcome, Position, Status};
use crate::model::rng::Rng;
use crate::model::typed::{MOST_PLAYERS, PlayerId};
use crate::search::learning::Knowledge;
use crate::search::player::{Level, Player, Request};
use crate::search::{Budget, Faulted, Root};

/// For so many moves the players are adventurous, so that their games differ.
const OPENING: usize = 10;
/// For each player. It does not depend on the number of threads, as a table's size can change a move.
const MEMORY_BYTES: usize = 64 << 20;
/// A player leads whose share of the prospects is the largest, and this much more than an equal one.
const CLEAR_LEAD: f64 = 0.1;
/// Where nobody has a choice, so many random games of at most so many moves judge a position.
const JUDGING_GAMES: usize = 64;
const JUDGING_MOVES: usize = 300;

/// Where the games of one set of rules are played.
pub(crate) struct Arena {
    pub(crate) game: Game,
    /// Whether the pie rule is in use.
    pub(crate) swap: bool,
    /// What the players have learnt.
    pub(crate) knowledge: Option<Arc<Knowledge>>,
    /// Holds what has been read from the rules, for each game's players to start from.
    first: Mutex<Player>,
}

/// What is settled before a game.
#[derive(Clone)]
pub(crate) struct Bout {
    /// Each seat's work for a move. With 0, it moves at random.
    pub(crate) nodes: [u64; MOST_PLAYERS],
    /// The first move. If it is given, nobody changes sides.
    pub(crate) opening: Option<Move>,
    /// One move in so many is careless; with 0, none is.
    pub(crate) slips: usize,
    pub(crate) follows_lead: bool,
    pub(crate) longest: usize,
    /// When to give it up, if that is before the budget ends.
    pub(crate) ends: Option<Instant>,
    pub(crate) seed: u64,
    /// The seed of chance alone, so that two games can have the same luck.
    pub(crate) luck: u64,
}

impl Bout {
    /// A game between equals, which these numbers tell from all the others.
    pub(crate) fn level(lab: &Lab, nodes: u64, numbers: &[usize]) -> Self {
        let (nodes, longest, seed) = ([nodes; MOST_PLAYERS], lab.longest, lab.seed_for(numbers));
        Self { nodes, opening: None, slips: 0, follows_lead: false, longest, ends: None, seed, luck: !seed }
    }
}

/// What is known of the position in which a move was made.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) player: PlayerId,
    /// How many moves the player had to choose from: none if chance moved.
    pub(crate) choices: usize,
    /// Who was clearly ahead, if the lead was followed.
    pub(crate) leader: Option<PlayerId>,
}

pub(crate) struct Played {
    pub(crate) moves: Vec<Move>,
    /// One for each move.
    pub(crate) steps: Vec<Step>,
    pub(crate) outcome: Option<Outcome>,
    /// Each of `Rules::endings` that took effect, in order.
    pub(crate) endings: Vec<usize>,
    /// Whether the players changed sides.
    pub(crate) swapped: bool,
}

impl Played {
    pub(crate) fn winner(&self) -> Option<PlayerId> {
        self.outcome?.winner()
    }

    /// The ending that settled it.
    pub(crate) fn ending(&self) -> Option<usize> {
        self.outcome.filter(|outcome| *outcome != Outcome::Stuck).and(self.endings.last().copied())
    }

    /// The seat in which this player's side ended up.
    fn seat_of(&self, player: PlayerId) -> usize {
        player ^ usize::from(self.swapped)
    }

    /// With the winner's seat for the winner.
    pub(crate) fn record(&self) -> Record {
        let outcome = self.winner().map(|winner| Outcome::Win(self.seat_of(winner))).or(self.outcome);
        Record { moves: self.moves.clone(), outcome, ending: self.ending() }
    }

    /// 1 for a win and 0 for a loss. All the seats share a game that nobody won.
    pub(crate) fn score(&self, seat: usize, seats: usize) -> f64 {
        self.winner().map_or(1.0 / seats as f64, |winner| f64::from(self.seat_of(winner) == seat))
    }
}

impl Arena {
    pub(crate) fn new(game: &Game, swap: Option<bool>, lab: &Lab) -> Self {
        let swap = game.rules.seats == 2 && swap.unwrap_or(game.rules.may_swap);
        let knowledge = lab.recall.knowledge(game, lab.nodes.is_none());
        Self { game: game.clone(), swap, knowledge, first: Mutex::new(Player::new(game)) }
    }

    /// What a player remembered from another game would depend on which thread had played it.
    pub(crate) fn fresh_player(&self) -> Player {
        self.first.lock().unwrap_or_else(PoisonError::into_inner).afresh()
    }

    /// Plays on this thread. `None` if it was cut short.
    pub(crate) fn play(&self, bout: &Bout, budget: &Budget) -> Result<Option<Played>, Faulted> {
        let budget = Budget { nodes: None, threads: 1, memory_bytes: MEMORY_BYTES, ..budget.clone() };
        let (mut rng, mut luck, seats) = (Rng::new(bout.seed), Rng::new(bout.luck), self.game.rules.seats);
        let mut players: Vec<Player> = (0..seats).map(|_| self.fresh_player()).collect();
        let mut machine = Root { game: &self.game, moves: &[] }.machine()?;
        let (moves, steps, endings) = (Vec::new(), Vec::new(), machine.endings_applied().to_vec());
        let mut played = Played { moves, steps, outcome: None, endings, swapped: false };
        let mut lead = bout.follows_lead.then(|| Lead::new(&self.game, rng.next()));
        let (seed, mut may_swap) = (rng.next(), self.swap && bout.opening.is_none());
        while machine.move_count() > 0 && played.moves.len() < bout.longest {
            let (player, made) = (machine.status().to_move(), played.moves.len());
            let knowledge = self.knowledge.as_deref();
            let request = |nodes| Request { knowledge, effort: Some(nodes), frugal: true, seed, ..Request::default() };
            if player == 1 && std::mem::take(&mut may_swap) {
                played.swapped = match bout.nodes[1] {
                    0 => rng.below(2) == 0,
                    nodes => players[1].should_swap(&played.moves, &budget, &request(nodes))?,
                };
            }
            let choices = if machine.weights().is_empty() { machine.move_count() } else { 0 };
            let (seat, given) = (played.seat_of(player), bout.opening.filter(|_| made == 0));
            let mut decision = None;
            if choices > 1 && bout.nodes[seat] > 0 && given.is_none() {
                let level = if bout.slips > 0 && rng.below(bout.slips) == 0 { Level::EASY } else { Level::HARD };
                let (adventurous, even_opening) = (made < OPENING, may_swap);
                let request = Request { level, adventurous, even_opening, ..request(bout.nodes[seat]) };
                decision = players[seat].choose(&played.moves, &budget, &request)?;
            }
            let score = decision.as_ref().map(|decision| decision.prospect.score());
            let leader = lead.as_mut().and_then(|lead| lead.follow(machine.position(), score, &budget));
            if budget.is_spent(0) || bout.ends.is_some_and(|ends| Instant::now() >= ends) {
                return Ok(None);
            }
            let chosen = given.or(decision.map(|decision| decision.chosen));
            let chosen = chosen.unwrap_or_else(|| machine.random_move(if choices == 0 { &mut luck } else { &mut rng }));
            played.moves.push(chosen);
            played.steps.push(Step { player, choices, leader });
            machine.play(chosen).map_err(|fault| Faulted { fault, moves: played.moves.clone() })?;
            played.endings.extend(machine.endings_applied());
        }
        Ok(Some(Played { outcome: machine.status().outcome(), ..played }))
    }
}

/// Who is ahead, by each player's latest opinion of their own prospects. Setting those against each other
/// cancels the hopefulness that they share.
struct Lead {
    prospects: Vec<f64>,
    /// Moves since a player last gave an opinion.
    silence: usize,
    machine: Box<dyn Machine>,
    rng: Rng,
}

impl Lead {
    fn new(game: &Game, seed: u64) -> Self {
        let seats = game.rules.seats;
        Self { prospects: vec![1.0 / seats as f64; seats], silence: 0, machine: game.machine(), rng: Rng::new(seed) }
    }

    /// Takes the score that the player to move expects, if they had a choice, and gives the leader.
    fn follow(&mut self, position: &Position, score: Option<f64>, budget: &Budget) -> Option<PlayerId> {
        let (status, seats) = (Status::of(position), self.prospects.len());
        self.silence = if score.is_some() { 0 } else { self.silence + 1 };
        match score {
            Some(score) => self.prospects[status.to_move()] = score,
            None if self.silence > seats => self.simulate(position, budget),
            None => {}
        }
        let players = || status.players_after(0, seats);
        let total: f64 = players().map(|player| self.prospects[player]).sum();
        let best = players().max_by(|a, b| self.prospects[*a].total_cmp(&self.prospects[*b]))?;
        (self.prospects[best] > total * (1.0 / players().count() as f64 + CLEAR_LEAD)).then_some(best)
    }

    fn simulate(&mut self, position: &Position, budget: &Budget) {
        let (seats, weight) = (self.prospects.len(), 1.0 / JUDGING_GAMES as f64);
        self.prospects.fill(0.0);
        for _ in (0..JUDGING_GAMES).take_while(|_| !budget.is_spent(0)) {
            let played = self.machine.playout_from(position, &mut self.rng, JUDGING_MOVES, None);
            match played.ok().and_then(|_| self.machine.status().outcome()?.winner()) {
                Some(winner) => self.prospects[winner] += weight,
                None => self.prospects.iter_mut().for_each(|prospect| *prospect += weight / seats as f64),
            }
        }
    }
}
