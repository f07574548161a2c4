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
use crate::search::learning::Knowledge;
use crate::search::player::{Decision, Level, Player, Prospect, Request};

/// What `bestmove` names when the game is over.
const NO_MOVE: &str = "0000";

pub(super) struct Search {
    pub(super) game: Game,
    pub(super) moves: Vec<Move>,
    /// What to play if the search meets a fault in the rules. `None` if there is nothing to search.
    pub(super) any_move: Option<Move>,
    /// What was solved in one game is forgotten in the next.
    pub(super) game_number: u64,
    pub(super) level: Level,
    pub(super) knowledge: Option<Arc<Knowledge>>,
    pub(super) seed: u64,
    pub(super) go: Go,
    pub(super) budget: Budget,
}

/// Takes searches in turn, and answers each with one `bestmove`.
pub(super) struct Thinker {
    searches: mpsc::Sender<(Search, Instant)>,
    thread: JoinHandle<()>,
    /// The stop flags of the searches that may not be done, and whether each waits for its flag.
    flags: Vec<(Arc<AtomicBool>, bool)>,
}

impl Thinker {
    pub(super) fn new() -> Self {
        let (searches, waiting) = mpsc::channel::<(Search, Instant)>();
        let thread = thread::spawn(move || {
            let mut latest: Option<(Game, u64, Player)> = None;
            for (mut search, given) in waiting {
                // A search that had to wait for another still gets all its time.
                search.budget.deadline =
                    search.budget.deadline.and_then(|deadline| deadline.checked_add(given.elapsed()));
                latest.take_if(|(game, ..)| !Arc::ptr_eq(&game.rules, &search.game.rules));
                let (_, number, player) =
                    latest.get_or_insert_with(|| (search.game.clone(), search.game_number, Player::new(&search.game)));
                if std::mem::replace(number, search.game_number) != search.game_number {
                    *player = player.afresh();
                }
                answer(&search, player);
            }
        });
        Self { searches, thread, flags: Vec::new() }
    }

    pub(super) fn think(&mut self, search: Search) {
        self.stop_if(|is_infinite| is_infinite);
        self.flags.retain(|(flag, _)| Arc::strong_count(flag) > 1);
        self.flags.push((Arc::clone(&search.budget.stop), search.go.infinite));
        // The thread only ends early by a panic, which `finish` passes on.
        let _ = self.searches.send((search, Instant::now()));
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
        drop(self.searches);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
}

fn answer(search: &Search, player: &mut Player) {
    let (rules, started) = (&search.game.rules, Instant::now());
    let report = |decision: &Decision| say(info(rules, decision, started));
    let request = Request {
        level: search.level,
        knowledge: search.knowledge.as_deref(),
        seed: search.seed,
        effort: search.go.effort(),
        depth: search.go.depth(),
        progress: Some(&report),
        ..Request::default()
    };
    let decided = search.any_move.map_or(Ok(None), |_| player.choose(&search.moves, &search.budget, &request));
    match &decided {
        Ok(Some(decision)) => report(decision),
        Ok(None) => inform("the game is over, or its position could not be set"),
        Err(faulted) => inform(faulted.diagnostic(&search.game).message),
    }
    while search.go.infinite && !search.budget.stop.load(Ordering::Relaxed) {
        thread::park();
    }
    let chosen =
        decided.ok().flatten().map(|decision| decision.chosen).or(search.any_move).map(|made| word(rules, made));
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
