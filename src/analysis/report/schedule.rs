//! Which games a report plays. They come in rounds that have a little of everything, so that it can stop at any time.

use std::ops::Range;

use web_time::Instant;

use super::{Course, Openings, Pie, Report, Rung, Seats, Usage, Verdict};
use crate::analysis::lab::{Arena, Balance, Bout, FIXED_GAMES, Lab, MOST_GAMES, Mean, Played, STRENGTH_STEP, Sides};
use crate::analysis::matches::Results;
use crate::search::Faulted;
use crate::search::solver::{Seat, Value};

/// Games between the strongest equals in a round.
const STRONG_GAMES_A_ROUND: usize = 2;
/// The players are as strong as allows so many of those games, each of which brings others that cost this many more.
const WANTED_GAMES: usize = 130;
const OTHER_COSTS: usize = 2;
const PIE_GAMES_A_ROUND: usize = 3;
const MOST_OPENING_GAMES_A_ROUND: u64 = 8;
/// Feebler players cannot tell a good opening from a bad.
const LEAST_OPENING_NODES: u64 = 16;
/// How many strengths play against their equals, and how many stand on the ladder.
const SEAT_STRENGTHS: usize = 3;
const MOST_STRENGTHS: usize = 6;
/// The share of the time after which an opening is picked for the pie rule.
const FIRST_HALF: f64 = 0.45;

/// A game of a round. Strengths are counted from the strongest.
#[derive(Clone, Copy)]
enum Task {
    Seats(usize),
    /// Against the next strength down.
    Rung(usize),
    Random,
    /// Which of the round's openings it is.
    Opening(usize),
    /// The opening of this index, at full strength.
    Pie(usize),
}

/// All that is settled before the games.
struct Plan<'a> {
    arena: &'a Arena,
    lab: &'a Lab<'a>,
    /// The strongest first.
    strengths: Vec<u64>,
    round: Vec<Task>,
    openings: Openings,
    /// Those of them that are played.
    unproved: Vec<usize>,
    openings_a_round: usize,
}

pub(super) struct Schedule<'a> {
    plan: Plan<'a>,
    tally: Tally,
}

struct Tally {
    seats: Vec<Results>,
    /// The stronger player's scores on each rung, and against random play.
    rungs: Vec<Vec<f64>>,
    random: Vec<f64>,
    openings: Vec<Mean>,
    pie: Option<(usize, Mean)>,
    usage: Usage,
    /// The games between equals, and the strength of each.
    games: Vec<(usize, Played)>,
}

/// From this one down, in steps. The feeblest is left out if there are enough without it.
fn strengths(strongest: u64) -> Vec<u64> {
    let all = std::iter::successors(Some(strongest), |nodes| Some(nodes / STRENGTH_STEP).filter(|nodes| *nodes > 0));
    let is_wanted = |(rank, nodes): &(usize, u64)| *rank < SEAT_STRENGTHS || *nodes >= STRENGTH_STEP;
    all.take(MOST_STRENGTHS).enumerate().filter(is_wanted).map(|(_, nodes)| nodes).collect()
}

impl<'a> Schedule<'a> {
    pub(super) fn new(arena: &'a Arena, lab: &'a Lab, mut openings: Openings) -> Self {
        let wanted = lab.games.unwrap_or(WANTED_GAMES).saturating_mul(1 + OTHER_COSTS);
        let strengths = strengths(lab.strength(&[arena], wanted, 1.0));
        let (rules, levels) = (&arena.game.rules, strengths.len().min(SEAT_STRENGTHS));
        let unproved = openings.unproved();
        // Many openings get weaker players, and so more games.
        let level = (unproved.len() / 2).checked_ilog(STRENGTH_STEP as usize).map_or(0, |log| log as usize + 1);
        let level = level.min(strengths[..levels].iter().rposition(|nodes| *nodes >= LEAST_OPENING_NODES).unwrap_or(0));
        openings.nodes = strengths[level];
        let openings_a_round =
            (STRENGTH_STEP.pow(level as u32).min(MOST_OPENING_GAMES_A_ROUND) as usize).min(unproved.len());
        let mut round = vec![Task::Seats(0); STRONG_GAMES_A_ROUND];
        round.extend((1..levels).map(Task::Seats).chain((0..strengths.len() - 1).map(Task::Rung)));
        round.extend([Task::Random].into_iter().chain((0..openings_a_round).map(Task::Opening)));
        let tally = Tally {
            seats: (0..levels).map(|_| Results::new(rules)).collect(),
            rungs: vec![Vec::new(); strengths.len() - 1],
            random: Vec::new(),
            openings: vec![Mean::default(); openings.all.len()],
            pie: None,
            usage: Usage::new(rules),
            games: Vec::new(),
        };
        Self { plan: Plan { arena, lab, strengths, round, openings, unproved, openings_a_round }, tally }
    }

    pub(super) fn run(&mut self) -> Result<(), Faulted> {
        let (lab, seats) = (self.plan.lab, self.plan.arena.game.rules.seats);
        let games = lab.games.unwrap_or(if lab.nodes.is_some() { FIXED_GAMES } else { MOST_GAMES });
        let rounds = games.div_ceil(STRONG_GAMES_A_ROUND).next_multiple_of(seats);
        let jobs = |plan: &Plan, rounds: usize| rounds.saturating_mul(plan.round.len());
        // The first half ends on a whole round, so that the ladder's players keep taking the seats in turn.
        let next = self.play(0..jobs(&self.plan, rounds / 2), lab.after(FIRST_HALF), rounds)?;
        let half = next.div_ceil(self.plan.round.len());
        self.play(next..jobs(&self.plan, half), None, rounds)?;
        // The most even of many openings has mostly been lucky, so it is judged by games of its own.
        let is_even = Balance::of(&self.tally.seats[0], 1).is_fair() == Some(true);
        if let Some(opening) = self.plan.openings.pick_for_pie(&self.tally.openings).filter(|_| !is_even)
            && !self.plan.arena.swap
        {
            self.tally.pie = Some((opening, Mean::default()));
            self.plan.round.extend([Task::Pie(opening); PIE_GAMES_A_ROUND]);
        }
        self.play(jobs(&self.plan, half)..jobs(&self.plan, rounds), None, rounds).map(drop)
    }

    fn play(&mut self, jobs: Range<usize>, until: Option<Instant>, rounds: usize) -> Result<usize, Faulted> {
        let (Self { plan, tally }, mut fault) = (self, Ok(()));
        let job = |index| plan.arena.play(&plan.bout(index), &plan.lab.budget).transpose();
        let next = plan.lab.spread(jobs, until, job, |index, played| {
            (plan.lab.watch)("playing", index as f64 / plan.round.len() as f64 / rounds as f64);
            fault = played.map(|played| tally.add(plan, index, played));
            fault.is_ok()
        });
        fault.map(|()| next)
    }

    pub(super) fn into_report(self, proved: Option<Value>, seat: Option<Seat>) -> Report {
        let Self { plan: Plan { arena, lab, strengths, mut openings, .. }, tally } = self;
        let (game, sides) = (arena.game.clone(), Sides::of(arena));
        let rung = |nodes, against, scores: &[f64]| {
            let seats = game.rules.seats;
            let score: Mean = scores.chunks_exact(seats).map(|turn| turn.iter().sum::<f64>() / seats as f64).collect();
            (score.count > 0).then_some(Rung { nodes, against, games: score.count as usize * seats, score })
        };
        let steps = strengths[1..].iter().zip(&tally.rungs).rev();
        let ladder = steps.filter_map(|(against, scores)| rung(against * STRENGTH_STEP, *against, scores)).collect();
        let against_random = rung(strengths[0], 0, &tally.random);
        let seats = strengths.iter().zip(tally.seats).rev().filter(|(_, results)| results.games > 0);
        let seats: Vec<Seats> = seats.map(|(nodes, results)| Seats { nodes: *nodes, results }).collect();
        openings.record(&tally.openings);
        let pie = Pie::of(&openings, proved, seat, tally.pie, seats.last().filter(|_| !arena.swap));
        openings.rank();
        Report {
            course: Course::of(&sides, &tally.games),
            is_cut_short: lab.was_cut_short() || seats.is_empty() && proved.is_none(),
            seed: lab.seed,
            swap: arena.swap,
            learnt: arena.knowledge.is_some(),
            usage: tally.usage,
            verdict: Verdict::default(),
            findings: Vec::new(),
            game,
            sides,
            proved,
            seats,
            ladder,
            against_random,
            openings,
            pie,
        }
    }
}

impl Plan<'_> {
    /// A game's round, and what it is for.
    fn task(&self, index: usize) -> (usize, Task) {
        (index / self.round.len(), self.round[index % self.round.len()])
    }

    /// The index of the opening that has this place in a round.
    fn opening(&self, round: usize, place: usize) -> usize {
        self.unproved[(round * self.openings_a_round + place) % self.unproved.len()]
    }

    fn bout(&self, index: usize) -> Bout {
        let ((round, task), place) = (self.task(index), index % self.round.len());
        let level = |nodes| Bout::level(self.lab, nodes, &[round, place]);
        let opened =
            |nodes, opening: usize| Bout { opening: Some(self.openings.all[opening].moves[0]), ..level(nodes) };
        // The stronger player takes each seat in turn, with the same dice.
        let unequal = |stronger, weaker| {
            let seats = self.arena.game.rules.seats;
            let mut bout = Bout { luck: !self.lab.seed_for(&[round - round % seats, place]), ..level(weaker) };
            bout.nodes[round % seats] = stronger;
            bout
        };
        match task {
            Task::Seats(rank) => Bout { follows_lead: rank == 0, ..level(self.strengths[rank]) },
            Task::Rung(rank) => unequal(self.strengths[rank + 1] * STRENGTH_STEP, self.strengths[rank + 1]),
            Task::Random => unequal(self.strengths[0], 0),
            Task::Opening(place) => opened(self.openings.nodes, self.opening(round, place)),
            Task::Pie(opening) => opened(self.strengths[0], opening),
        }
    }
}

impl Tally {
    fn add(&mut self, plan: &Plan, index: usize, played: Played) {
        let ((round, task), seats) = (plan.task(index), plan.arena.game.rules.seats);
        self.usage.add(&played, matches!(task, Task::Seats(_)));
        match task {
            Task::Seats(rank) => {
                self.seats[rank].add(&played.record());
                self.games.push((rank, played));
            }
            Task::Rung(rank) => self.rungs[rank].push(played.score(round % seats, seats)),
            Task::Random => self.random.push(played.score(round % seats, seats)),
            Task::Opening(place) => {
                self.openings[plan.opening(round, place)].add(played.score(plan.openings.player, seats))
            }
            Task::Pie(_) => self.pie.iter_mut().for_each(|(_, score)| score.add(played.score(0, seats))),
        }
    }
}
