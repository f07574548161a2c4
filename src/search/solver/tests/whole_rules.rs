//! What the solver and the computer player call proven, in tiny games with repetition and chance.

use super::*;
use crate::model::position::Status;
use crate::search::player::{Player, Prospect, Request};
use crate::testing::small_games::small_game;

pub(super) struct Truth<'a> {
    plain: &'a WholeGames,
    seats: usize,
    /// For each player and state, the least and the most that their odds can be.
    odds: Vec<Vec<(f64, f64)>>,
}

impl<'a> Truth<'a> {
    pub(super) fn of(game: &Game, plain: &'a WholeGames) -> Self {
        let seats = if plain.has_chance() { game.rules.seats } else { 0 };
        Self { plain, seats: game.rules.seats, odds: (0..seats).map(|player| plain.odds(player)).collect() }
    }

    fn can_be(&self, at: usize, player: PlayerId, odds: f64) -> bool {
        let (least, most) = self.odds[player][at];
        least - 1e-8 < odds && odds < most + 1e-8
    }

    /// Whether the value is that of a state, seen from so many moves before it.
    pub(super) fn bears_out(&self, at: usize, before: u32, value: Value) -> bool {
        let win = self.plain.states[at].win;
        match value {
            Value::Win { player, moves } => {
                win.is_some_and(|(winner, after)| winner == player && moves.is_none_or(|moves| moves == before + after))
            }
            Value::Draw => win.is_none() && (self.is_beyond_chance(at) || self.gives_nobody_odds(at)),
            Value::Odds(odds) if self.odds.is_empty() => panic!("{odds:?} without chance"),
            Value::Odds(odds) => (0..self.odds.len()).all(|player| self.can_be(at, player, odds.wins[player])),
        }
    }

    fn gives_nobody_odds(&self, at: usize) -> bool {
        (0..self.odds.len()).all(|player| self.can_be(at, player, 0.0))
    }

    fn is_beyond_chance(&self, at: usize) -> bool {
        let (mut waiting, mut seen) = (vec![at], vec![false; self.plain.states.len()]);
        while let Some(at) = waiting.pop().filter(|_| !self.odds.is_empty()) {
            if self.plain.mover(at).is_none() {
                return false;
            }
            let next = self.plain.states[at].moves.iter().map(|(_, to)| *to);
            waiting.extend(next.filter(|to| !std::mem::replace(&mut seen[*to], true)));
        }
        true
    }

    /// All that it says is true, and without a shortfall it says everything.
    pub(super) fn assert_solution(&self, mut at: usize, solution: &Solution, context: &str) {
        let (plain, is_whole) = (self.plain, solution.shortfall.is_none());
        let fits = |at: usize, before: u32, value: Option<Value>| match value {
            None | Some(Value::Win { moves: None, .. }) if is_whole => false,
            _ => value.is_none_or(|value| self.bears_out(at, before, value)),
        };
        let win = plain.states[at].win;
        assert!(fits(at, 0, solution.value), "the win is {win:?} {context}");
        assert!(win.is_none_or(|(winner, _)| !solution.cannot_win.contains(&winner)), "{context}");
        assert_eq!(solution.moves.len(), plain.states[at].moves.len(), "{context}");
        for (chosen, value) in &solution.moves {
            assert!(fits(plain.next(at, *chosen), 1, *value), "{chosen:?} {context}");
        }
        let Some(value) = solution.value else { return };
        for (chosen, made) in solution.line.iter().zip(1..) {
            let can_keep = plain.states[at].moves.iter().any(|(_, to)| self.bears_out(*to, made, value));
            at = plain.next(at, *chosen);
            assert!(self.bears_out(at, made, value) || !can_keep, "move {made} of the line {context}");
        }
        let length = value.moves_to_end().filter(|_| is_whole);
        assert!(length.is_none_or(|length| solution.line.len() == length as usize), "{context}");
    }

    /// Whether this holds for `me` of a state, seen from so many moves before it.
    fn bears_out_prospect(&self, at: usize, before: u32, me: PlayerId, prospect: Prospect) -> bool {
        let state = &self.plain.states[at];
        let is_duel = Status::of(&self.plain.states[0].position).players_after(0, self.seats).count() == 2;
        let wins = |by_me: bool, most: Option<u32>| {
            state
                .win
                .is_some_and(|(winner, moves)| (winner == me) == by_me && before + moves <= most.unwrap_or(u32::MAX))
        };
        match prospect {
            Prospect::Win(most) => wins(true, most),
            // Among three, a player who drops out has lost before anyone has won.
            Prospect::Loss(most) => wins(false, most) || !is_duel && !wins(true, None),
            Prospect::Draw => self.bears_out(at, before, Value::Draw),
            Prospect::Odds { win, .. } => self.can_be(at, me, win),
            Prospect::Estimate(_) => true,
        }
    }
}

/// A tiny game, from the first point of a random game at which a plain search can settle it.
fn case(seed: u64) -> (String, Game, Option<WholeGames>, Rng) {
    let mut rng = Rng::new(seed);
    let text = small_game(&mut rng);
    let (mut game, mut trail) = (Game::of_text(&text), Vec::new());
    let mut machine = Root { game: &game, moves: &[] }.machine().unwrap();
    machine.playout(&mut rng, 30, Some(&mut trail)).unwrap();
    let mut moves: Vec<Move> = trail.into_iter().map(|(_, made)| made).collect();
    if rng.below(5) == 0 {
        // Play cannot go on from where that game ended, but a position given as text can.
        let mut position = machine.position().to_vec();
        Status::default().with_turn(rng.below(2), 0).store(&mut position);
        let opening = crate::model::plain::arrive(&game.rules, &position, Default::default(), false).unwrap().0;
        (game, moves) = (game.starting_at(&opening), Vec::new());
    }
    let first = [0, 0, rng.below(moves.len() + 1)][rng.below(3)];
    let plain = (first..=moves.len()).step_by(6).find_map(|made| WholeGames::after(&game, &moves[..made], 800));
    (text, game, plain, rng)
}

#[test]
fn the_solver_settles_tiny_games_under_the_whole_rules() {
    let (mut tried, mut settled) = (0, 0);
    for (text, game, plain, mut rng) in seeds(400).map(case) {
        tried += 1;
        let Some(plain) = plain else { continue };
        settled += 1;
        let text = format!("{text}opening {:?}", game.rules.opening);
        assert_agrees(&game, &text, &mut rng, &plain);
        let budget = Budget { nodes: Some(1 << rng.below(12)), ..Budget::default() };
        let stopped = Solver::new(&game).solve(&plain.states[0].way, Goal::EveryDistance, &budget).unwrap();
        Truth::of(&game, &plain).assert_solution(0, &stopped, &format!("{text}\n{stopped:?}"));
    }
    assert!(settled * 10 > tried * 7, "{settled} of {tried}");
}

#[test]
fn what_the_computer_player_calls_proven_is_so() {
    let mut proofs = 0;
    for (text, game, plain, mut rng) in seeds(150).map(|seed| case(1 << 32 | seed)) {
        let Some((plain, me)) = plain.as_ref().and_then(|plain| Some((plain, plain.mover(0)?))) else { continue };
        let (truth, way) = (Truth::of(&game, plain), &plain.states[0].way);
        // A frugal player with little effort leaves the solver out, so that the other searches are tried too.
        for frugal in [false, true] {
            let request = Request { effort: Some(150), frugal, every_move: rng.below(2) == 0, ..Request::default() };
            let Some(decision) = Player::new(&game).choose(way, &Budget::default(), &request).unwrap() else { break };
            let context = format!("after {way:?} in\n{text}{decision:?}");
            for (chosen, prospect) in &decision.moves {
                assert!(truth.bears_out_prospect(plain.next(0, *chosen), 1, me, *prospect), "{chosen:?} {context}");
            }
            assert!(!decision.proven || truth.bears_out_prospect(0, 0, me, decision.prospect), "{context}");
            proofs += usize::from(decision.proven);
        }
    }
    assert!(proofs > 100, "{proofs}");
}
