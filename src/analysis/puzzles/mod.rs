//! Puzzles: positions from plausible play in which just one move wins in so many turns.

mod answer;
mod hunt;
mod likeness;
mod prover;
#[cfg(test)]
mod tests;

use serde_json::{Value as Json, json};
use web_time::Instant;

use super::lab::{Arena, Lab};
use crate::engine::game::Game;
use crate::language::wording::{abridged, counted};
use crate::model::position::Move;
use crate::model::typed::{PlayerId, Rules};
use crate::play::notation::{Draft, unmistakable};
use crate::play::render::board::Marks;
use crate::play::session::Session;
use crate::search::Faulted;
pub(crate) use answer::{Judgement, judge, winning_line};
use likeness::Seen;

/// The players' work for a move, unless it is given. Strong players would leave each other few chances.
pub(crate) const USUAL_NODES: u64 = 32;
/// It looks for so many times as many as are wanted, and keeps the least obvious.
const SURPLUS: usize = 5;
/// Once it has enough, it goes on looking until this fraction of the time has passed.
const CHOOSY_TIME: f64 = 0.6;
/// It gives up after so many games in a row with nothing new: when the work is fixed, and when time decides.
const FIXED_PATIENCE: usize = 400;
const PATIENCE: usize = 5000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    /// The solver's own turns, at least 1.
    pub(crate) turns: usize,
    pub(crate) count: usize,
}

impl Wanted {
    pub(crate) const USUAL: Self = Self { turns: 2, count: 6 };
    pub(crate) const MOST_TURNS: usize = 50;

    pub(crate) fn read_turns(text: &str) -> Result<usize, String> {
        let turns = text.trim().parse().ok().filter(|turns| (1..=Self::MOST_TURNS).contains(turns));
        turns.ok_or_else(|| format!("give a number of turns from 1 to {}", Self::MOST_TURNS))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Puzzle {
    /// From the start of the game.
    pub(crate) moves: Vec<Move>,
    pub(crate) position: Vec<u64>,
    /// Who is to move and win, and in how many turns.
    pub(crate) player: PlayerId,
    pub(crate) turns: usize,
    pub(crate) answer: Move,
    /// From the answer to the end of the game, against the longest defence.
    pub(crate) line: Vec<Move>,
    /// How well the answer is hidden. It only serves to rank puzzles of one game.
    pub(crate) difficulty: f64,
}

pub(crate) struct Puzzles {
    pub(crate) game: Game,
    /// The least obvious first.
    pub(crate) all: Vec<Puzzle>,
    /// Whether it gave up as the games had stopped bringing new puzzles.
    pub(crate) has_run_dry: bool,
    /// How many games were searched.
    pub(crate) games: usize,
    pub(crate) seed: u64,
}

/// It fails only if the rules do. It may find fewer than are wanted.
pub(crate) fn find(game: &Game, lab: &Lab, wanted: Wanted) -> Result<Puzzles, Faulted> {
    let (arena, mut seen, choosy_until) = (Arena::new(game, Some(false), lab), Seen::new(game), lab.after(CHOOSY_TIME));
    let patience = if lab.nodes.is_some() { FIXED_PATIENCE } else { PATIENCE };
    // Each is kept with its rank among those of its own game, which have much in common.
    let (mut found, mut latest, mut fault) = (Vec::<(usize, Puzzle)>::new(), 0, Ok(()));
    let job = |index| hunt::in_one_game(&arena, lab, index, wanted.turns).transpose();
    let games = lab.spread(0..usize::MAX, None, job, |index, puzzles| {
        let before = found.len();
        fault =
            puzzles.map(|puzzles| found.extend(puzzles.into_iter().filter(|it| seen.insert(&it.position)).enumerate()));
        latest = if found.len() > before { index + 1 } else { latest };
        let pool = wanted.count.saturating_mul(SURPLUS);
        (lab.watch)(&format!("{} found", counted(found.len(), "puzzle")), found.len() as f64 / pool as f64);
        let is_late = choosy_until.is_some_and(|until| Instant::now() >= until);
        fault.is_ok() && index + 1 - latest < patience && found.len() < if is_late { wanted.count } else { pool }
    });
    fault?;
    found.sort_by(|(a_rank, a), (b_rank, b)| a_rank.cmp(b_rank).then(b.difficulty.total_cmp(&a.difficulty)));
    let mut all: Vec<Puzzle> = found.into_iter().take(wanted.count).map(|(_, puzzle)| puzzle).collect();
    all.sort_by(|a, b| b.difficulty.total_cmp(&a.difficulty));
    Ok(Puzzles { game: game.clone(), all, has_run_dry: games - latest >= patience, games, seed: lab.seed })
}

impl Puzzle {
    /// The game up to the puzzle's position.
    pub(crate) fn session(&self, game: &Game) -> Session {
        let mut session = Session::new(game.clone()).expect("this game has started once");
        self.moves.iter().try_for_each(|made| session.play(*made)).expect("these moves have been made once");
        session
    }

    /// For the diagram of such a session: just the last move, which may decide what can be played.
    pub(crate) fn marks(session: &Session) -> Marks {
        let Marks { last, before, .. } = Marks::of(session);
        Marks { last, before, ..Marks::default() }
    }

    /// As in `X to move and win in 2 turns`.
    pub(crate) fn task(&self, rules: &Rules) -> String {
        task(&abridged(&rules.players[self.player].name), self.turns)
    }

    /// The line, as moves that can be pasted.
    pub(crate) fn written_line(&self, rules: &Rules) -> String {
        self.line.iter().map(|made| unmistakable(rules, *made)).collect::<Vec<_>>().join(" ")
    }
}

pub(crate) fn task(name: &str, turns: usize) -> String {
    format!("{name} to move and win in {}", counted(turns, "turn"))
}

impl Puzzles {
    pub(crate) fn to_json(&self) -> Json {
        let rules = &*self.game.rules;
        let written = |moves: &[Move]| moves.iter().map(|made| made.written(rules)).collect::<Vec<_>>();
        let puzzle = |puzzle: &Puzzle| {
            json!({
                "position": Draft::of(&self.game, &puzzle.position).written(rules),
                "moves": written(&puzzle.moves),
                "to_move": rules.players[puzzle.player].name,
                "win_in": puzzle.turns,
                "answer": puzzle.answer.written(rules),
                "line": written(&puzzle.line),
                "difficulty": puzzle.difficulty,
            })
        };
        json!({ "puzzles": self.all.iter().map(puzzle).collect::<Vec<_>>(), "games": self.games, "seed": self.seed })
    }
}
