//! The questions that take a search.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use web_time::Instant;

use super::desk::Desk;
use super::messages::{Answer, Host, Refusal};
use super::sitting::{SWAP, Sitting};
use super::{Table, editor};
use crate::analysis::lab::Lab;
use crate::analysis::puzzles::{self, Judgement, Puzzle, Wanted};
use crate::analysis::{check, report};
use crate::engine::game::Game;
use crate::front::paper;
use crate::language::wording::counted;
use crate::model::position::Move;
use crate::model::rng::Rng;
use crate::play::notation;
use crate::play::render::board::Tone;
use crate::play::session::Advice;
use crate::play::telling::review::{Judged, Review};
use crate::play::telling::values;
use crate::search::learning::{Course, Knowledge};
use crate::search::player::{Decision, Prospect, Request};
use crate::search::{Budget, Faulted};

const MOST_SECONDS: f64 = 60.0;

#[derive(Deserialize)]
pub(super) struct Search {
    table: Table,
    seconds: f64,
    seed: u64,
    /// For puzzles: the solver's turns, and the move to be judged.
    #[serde(default)]
    turns: usize,
    #[serde(default)]
    step: String,
}

fn game_over() -> Refusal {
    Refusal("The game is over.".to_owned())
}

fn failure_in(game: &Game) -> impl Fn(Faulted) -> Refusal {
    |faulted| Box::new(faulted.diagnostic(game)).into()
}

impl Search {
    fn budget(&self, host: &Host) -> Budget {
        let time = Duration::from_secs_f64(self.seconds.clamp(0.0, MOST_SECONDS));
        Budget { deadline: Some(Instant::now() + time), ..host.budget.clone() }
    }

    fn request<'a>(&self, known: &'a Option<Arc<Knowledge>>) -> Request<'a> {
        Request { knowledge: known.as_deref(), seed: self.seed, ..Request::default() }
    }

    fn turns(&self) -> usize {
        self.turns.clamp(1, Wanted::MOST_TURNS)
    }

    /// The step that the computer takes, or chance.
    pub(super) fn think(&self, desk: &mut Desk, host: &Host) -> Answer {
        let sitting = desk.sitting(&self.table, host)?;
        let to_move = sitting.to_move().ok_or_else(game_over)?;
        let level = sitting.seating.levels[to_move].unwrap_or_default();
        let known = desk.knowledge(&self.table, host, level.is_timed(None))?;
        let (sitting, player) = desk.with_player(&self.table, host)?;
        let session = &sitting.session;
        let may_swap = session.may_swap() && sitting.seating.is_computer[to_move];
        if !may_swap && (session.is_chance() || session.legal().len() == 1) {
            return Ok(sitting.step_of(session.random_move(&mut Rng::new(self.seed))).into());
        }
        let so_far = |decision: &Decision| (host.so_far)(sitting.step_of(decision.chosen).into());
        let request = Request { level, progress: Some(&so_far), ..self.request(&known) };
        Ok(step_of(sitting, &session.advice(player, || self.budget(host), request)?.ok_or_else(game_over)?).into())
    }

    /// Learns for a moment, on one thread, and says whether there is more to learn.
    pub(super) fn learn(&self, desk: &mut Desk, host: &Host) -> Answer {
        let game = desk.start(&self.table, host)?.session.game().clone();
        let learn = |course: &mut Course| course.go_on(&Budget { threads: 1, ..self.budget(host) });
        Ok((host.recall.applies(true) && learn(Course::in_place(&mut desk.course, &game))).into())
    }

    pub(super) fn hint(&self, desk: &mut Desk, host: &Host) -> Answer {
        let known = desk.knowledge(&self.table, host, true)?;
        let (sitting, player) = desk.with_player(&self.table, host)?;
        let hint =
            |advice: &Advice| json!({ "step": step_of(sitting, advice), "words": sitting.narrator().hint(advice) });
        let so_far = |decision: &Decision| (host.so_far)(hint(&Advice::Play(decision.clone())));
        let request = Request { progress: Some(&so_far), ..self.request(&known) };
        Ok(hint(&sitting.session.advice(player, || self.budget(host), request)?.ok_or_else(game_over)?))
    }

    pub(super) fn values(&self, desk: &mut Desk, host: &Host) -> Answer {
        let known = desk.knowledge(&self.table, host, true)?;
        let (sitting, player) = desk.with_player(&self.table, host)?;
        let session = &sitting.session;
        let worth = |&(made, prospect): &(Move, Prospect)| {
            let (label, tone) = values::label(session, prospect);
            let tone = match tone {
                Tone::Good => "good",
                Tone::Even => "even",
                Tone::Bad => "bad",
            };
            let (step, words) = (sitting.step_of(made), values::in_words(session, prospect));
            json!({ "step": step, "label": label, "words": words, "tone": tone, "isProven": prospect.is_proven() })
        };
        let worths = |decision: &Decision| -> Json {
            let mut moves = decision.moves.clone();
            moves.sort_by(|a, b| b.1.score().total_cmp(&a.1.score()));
            moves.iter().map(worth).collect()
        };
        let so_far = |decision: &Decision| (host.so_far)(worths(decision));
        let request = Request { every_move: true, progress: Some(&so_far), ..self.request(&known) };
        let decision =
            player.choose(session.moves(), &self.budget(host), &request).map_err(failure_in(session.game()))?;
        Ok(worths(&decision.ok_or_else(game_over)?))
    }

    /// Of the whole game, wherever the board stands in it.
    pub(super) fn review(&self, desk: &mut Desk, host: &Host) -> Answer {
        let known = desk.knowledge(&self.table, host, true)?;
        let sitting = desk.sitting(&Table { at: usize::MAX, ..self.table.clone() }, host)?;
        let (session, narrator) = (&sitting.session, sitting.narrator());
        if session.moves().is_empty() {
            return Err(Refusal("No move has been made yet.".to_owned()));
        }
        let review = Review::of(session, &self.budget(host), self.request(&known))?;
        let mut mistakes = review.mistakes(&narrator).into_iter();
        let fortune = |judged: &Judged| {
            let (name, made) = (narrator.player(judged.player), narrator.written(session.moves()[judged.at]));
            json!({
                "at": sitting.places[judged.at],
                "player": judged.player,
                "score": judged.played.score(),
                "isProven": judged.played.is_proven(),
                "words": format!("{name}'s {made}: {}", values::in_words(session, judged.played)),
                "mistake": judged.is_mistake().then(|| mistakes.next()).flatten(),
            })
        };
        Ok(json!({
            "fortunes": review.judged.iter().map(fortune).collect::<Json>(),
            "verdict": review.verdict(&narrator),
            "thrownAt": review.decisive(narrator.winner()).map(|judged| sitting.places[judged.at]),
        }))
    }

    /// Its work is bounded as that of `tittat check` is, and not by time.
    pub(super) fn check(&self, host: &Host) -> Json {
        let source = self.table.rules.source(host);
        let options =
            check::Options { settings: self.table.settings(), stop: host.budget.stop.clone(), ..Default::default() };
        let report = check::check(&source, &options);
        json!({ "problems": editor::as_problems(&report.diagnostics, &source), "summary": report.summary() })
    }

    /// The game from its own start, whatever position the table began at.
    fn whole_game(&self, desk: &mut Desk, host: &Host) -> Result<Game, Refusal> {
        Ok(desk.start(&Table { position: None, ..self.table.clone() }, host)?.session.game().clone())
    }

    pub(super) fn report(&self, desk: &mut Desk, host: &Host) -> Answer {
        let game = self.whole_game(desk, host)?;
        let lab = Lab { swap: self.table.pie_rule, recall: host.recall, ..Lab::new(self.budget(host), self.seed) };
        let report = report::report(&game, &lab).map_err(failure_in(&game))?;
        let findings: Json = report.findings.iter().map(|finding| finding.text.as_str()).collect();
        Ok(json!({ "headline": report.verdict.headline(), "findings": findings, "html": paper::report(&report) }))
    }

    pub(super) fn puzzles(&self, desk: &mut Desk, host: &Host) -> Answer {
        let game = self.whole_game(desk, host)?;
        let (lab, wanted) = (Lab::new(self.budget(host), self.seed), Wanted { turns: self.turns(), ..Wanted::USUAL });
        let step = |made: &Move| notation::unmistakable(&game.rules, *made);
        let puzzle = |puzzle: &Puzzle| {
            let steps: Json = puzzle.moves.iter().map(step).collect();
            json!({ "steps": steps, "answer": step(&puzzle.answer), "turns": puzzle.turns, "task": puzzle.task(&game.rules) })
        };
        Ok(puzzles::find(&game, &lab, wanted).map_err(failure_in(&game))?.all.iter().map(puzzle).collect())
    }

    pub(super) fn judge(&self, desk: &mut Desk, host: &Host) -> Answer {
        let sitting = desk.sitting(&self.table, host)?;
        let (chosen, narrator) = (sitting.move_of(&self.step)?, sitting.narrator());
        let (name, mut turns) = (narrator.written(chosen), self.turns());
        let (verdict, replies, words) = match puzzles::judge(sitting.session.root(), turns, chosen, &self.budget(host))
        {
            Judgement::Right { replies, turns_left } => {
                turns = turns_left;
                ("right", replies, format!("Right. Now win in {}.", counted(turns_left, "turn")))
            }
            Judgement::Solved { replies } => ("solved", replies, "Solved!".to_owned()),
            Judgement::Wrong { escape } => {
                let spoiler =
                    escape.map(|escape| format!(": {} spoils it", narrator.written(escape))).unwrap_or_default();
                ("wrong", Vec::new(), format!("{name} does not win in time{spoiler}. Try again."))
            }
            Judgement::Unsure => ("wrong", Vec::new(), format!("There was no time to judge {name}. Try again.")),
        };
        let replies: Json = replies.into_iter().map(|made| sitting.step_of(made)).collect();
        Ok(json!({ "verdict": verdict, "words": words, "replies": replies, "turns": turns }))
    }
}

fn step_of(sitting: &Sitting, advice: &Advice) -> String {
    match advice {
        Advice::Play(decision) => sitting.step_of(decision.chosen),
        Advice::Swap => SWAP.to_owned(),
    }
}
