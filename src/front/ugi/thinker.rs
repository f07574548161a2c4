//! Searches on a thread of its own, so that commands are answered meanwhile.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::go::Go;
use super::position::word;
use super::{inform, say};
use crate::engine::game::Game;
use crate::model::position::Move;
use crate::model::typed::Rules;
use crate::search::Budget;
use crate::search::player::{Decision, Level, Player, Prospect, Request};

/// What `bestmove` names when the game is over.
const NO_MOVE: &str = "0000";

pub(super) struct Job {
    pub(super) game: Game,
    pub(super) moves: Vec<Move>,
    /// What to play if the search meets a fault in the rules. `None` if there is nothing to search.
    pub(super) any_move: Option<Move>,
    /// What was learned in one game is forgotten in the next.
    pub(super) game_number: u64,
    pub(super) level: Level,
    pub(super) seed: u64,
    pub(super) go: Go,
    pub(super) budget: Budget,
}

/// Takes jobs in turn, and answers each with one `bestmove`.
pub(super) struct Thinker {
    jobs: mpsc::Sender<(Job, Instant)>,
    thread: JoinHandle<()>,
    /// The stop flags of the jobs that may not be done, and whether each waits for its flag.
    flags: Vec<(Arc<AtomicBool>, bool)>,
}

impl Thinker {
    pub(super) fn new() -> Self {
        let (jobs, waiting) = mpsc::channel::<(Job, Instant)>();
        let thread = thread::spawn(move || {
            let mut latest: Option<(Game, u64, Player)> = None;
            for (mut job, given) in waiting {
                // A job that had to wait for another still gets all its time.
                job.budget.deadline = job.budget.deadline.and_then(|deadline| deadline.checked_add(given.elapsed()));
                latest.take_if(|(game, number, _)| {
                    !Arc::ptr_eq(&game.rules, &job.game.rules) || *number != job.game_number
                });
                answer(
                    &job,
                    &mut latest.get_or_insert_with(|| (job.game.clone(), job.game_number, Player::new(&job.game))).2,
                );
            }
        });
        Self { jobs, thread, flags: Vec::new() }
    }

    pub(super) fn think(&mut self, job: Job) {
        self.stop_if(|is_infinite| is_infinite);
        self.flags.retain(|(flag, _)| Arc::strong_count(flag) > 1);
        self.flags.push((Arc::clone(&job.budget.stop), job.go.infinite));
        // The thread only ends early by a panic, which `finish` passes on.
        let _ = self.jobs.send((job, Instant::now()));
    }

    pub(super) fn stop(&self) {
        self.stop_if(|_| true);
    }

    fn stop_if(&self, test: impl Fn(bool) -> bool) {
        for (flag, _) in self.flags.iter().filter(|(_, is_infinite)| test(*is_infinite)) {
            flag.store(true, Ordering::Relaxed);
        }
        self.thread.thread().unpark();
    }

    /// Waits for the searches that have a limit, and stops the others.
    pub(super) fn finish(self) {
        self.stop_if(|is_infinite| is_infinite);
        drop(self.jobs);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
}

fn answer(job: &Job, player: &mut Player) {
    let (rules, started) = (&job.game.rules, Instant::now());
    let report = |decision: &Decision| say(info(rules, decision, started));
    let request = Request {
        level: job.level,
        seed: job.seed,
        effort: job.go.effort(),
        depth: job.go.depth(),
        progress: Some(&report),
        ..Request::default()
    };
    let decided = job.any_move.map_or(Ok(None), |_| player.choose(&job.moves, &job.budget, &request));
    match &decided {
        Ok(Some(decision)) => report(decision),
        Ok(None) => inform("the game is over, or its position could not be set"),
        Err(faulted) => inform(faulted.diagnostic(&job.game).message),
    }
    while job.go.infinite && !job.budget.stop.load(Ordering::Relaxed) {
        thread::park();
    }
    let chosen = decided.ok().flatten().map(|decision| decision.chosen).or(job.any_move).map(|made| word(rules, made));
    say(format!("bestmove {}", chosen.as_deref().unwrap_or(NO_MOVE)));
}

fn info(rules: &Rules, decision: &Decision, started: Instant) -> String {
    let (Decision { depth, nodes, .. }, time) = (decision, started.elapsed());
    let score = match decision.prospect {
        Prospect::Win(Some(moves)) => format!("mate {}", moves.div_ceil(2)),
        Prospect::Loss(Some(moves)) => format!("mate -{}", moves.div_ceil(2)),
        // As with ratings, 400 points are odds of ten to one.
        other => {
            format!("cp {}", (400.0 * (other.score() / (1.0 - other.score())).log10()).clamp(-2e3, 2e3).round() as i32)
        }
    };
    let (speed, time) = (u128::from(*nodes) * 1_000_000 / time.as_micros().max(1), time.as_millis());
    format!(
        "info depth {depth} score {score} nodes {nodes} time {time} nps {speed} pv {}",
        word(rules, decision.chosen)
    )
}
