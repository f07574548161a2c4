//! Holds exploring against a plain walk of every game, on seeded random rules.

use super::Options;
use super::explore::{Coverage, Event, Exploration};
use crate::engine::game::Game;
use crate::language::diagnostic::Code;
use crate::model::position::{Machine, Outcome, Site};
use crate::model::rng::Rng;
use crate::search::Root;

fn random_rules(rng: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[rng.below(choices.len())];
    let conditions = [
        "true",
        "moves < 3",
        "moves % 3 = 1",
        "moves = 6",
        "n = 1",
        "some mine & a1",
        "count(filled) >= 2",
        "hand = 0",
        "6 / (4 - moves) > 1",
        "to = b1",
        "no empty",
        "mine has line(2)",
        "some theirs & mine",
        "count(mine) > 2",
        "next = previous",
        "some last",
    ];
    let mut text = format!(
        "game \"Random\"\nplayers {}\nboard grid(3, 1)\nvar n = 0\n{}\n",
        pick(&["A, B", "A, B", "A, B, C"]),
        pick(&["", "hand 1", "start A on a1", "hand 2"]),
    );
    for _ in 0..2 {
        let action = pick(&["place on empty", "move mine to step(from) & empty", "pass", "take theirs", "chance pass"]);
        let when = if pick(&["", "when"]).is_empty() { "true" } else { pick(&conditions) };
        let effect = pick(&["", "", "then set n = 1 - n", "then again if n = 1", "then add 1 to score"]);
        text += &format!(
            "{action} when {} {effect}\n",
            if action.ends_with("pass") { when.replace("to", "last") } else { when.into() }
        );
    }
    for _ in 0..3 {
        let (verdict, condition) = (pick(&["win", "lose", "draw", "A wins"]), pick(&conditions[1..]));
        text += &match pick(&["plain", "plain", "repeated(2)", "repeated(3)", "both", "stuck", "pass"]) {
            "plain" => format!("{verdict} when {condition}\n"),
            "both" => format!("{verdict} when repeated(2) and {condition}\n"),
            "pass" => "pass when stuck\n".to_owned(),
            other => format!("{verdict} when {other}\n"),
        };
    }
    text
}

/// What the games of up to `most` moves show.
#[derive(Default)]
struct Walk {
    most: usize,
    visited: usize,
    events: Vec<(Event, usize)>,
    rules_used: Vec<Site>,
    is_cut_off: bool,
}

impl Walk {
    /// Goes as deep as is cheap.
    fn of(game: &Game) -> Self {
        let mut walk = Self { is_cut_off: true, ..Self::default() };
        while walk.is_cut_off && walk.visited < 150 && walk.most < 12 {
            walk = Self { most: walk.most + 2, ..Self::default() };
            let mut referee = game.referee();
            referee.history().begin();
            referee.start().unwrap();
            walk.visit(&mut referee, 0);
        }
        walk
    }

    fn visit(&mut self, machine: &mut dyn Machine, depth: usize) {
        self.rules_used.extend(machine.endings_applied().iter().map(|ending| Site::Ending(*ending as u32)));
        self.events.extend(machine.status().outcome().map(|outcome| (Event::Ends(outcome), depth)));
        let (position, history, mut moves) = (machine.position().to_vec(), machine.history().len(), Vec::new());
        machine.moves(&mut moves);
        self.visited += 1;
        let most = self.most;
        self.is_cut_off |= depth == self.most && !moves.is_empty();
        for made in moves.into_iter().filter(|_| depth < most) {
            self.rules_used.extend(made.rule().map(|rule| Site::Move(rule as u32)));
            machine.history().truncate(history);
            match machine.play_from(&position, made) {
                Ok(()) => self.visit(machine, depth + 1),
                Err(fault) => self.events.push((Event::Fault(fault), depth + 1)),
            }
        }
    }

    fn shortest(&self, event: Event) -> Option<usize> {
        self.events.iter().filter(|(seen, _)| *seen == event).map(|(_, depth)| *depth).min()
    }
}

#[test]
fn exploring_agrees_with_playing_every_game() {
    let options = Options { effort: 0.001, ..Options::default() };
    let (mut stuck, mut endless, mut dead) = (0, 0, 0);
    for seed in crate::testing::seeds(300) {
        let text = random_rules(&mut Rng::new(seed));
        let game = Game::of_text(&text);
        let walk = Walk::of(&game);
        let exploration = Exploration::of(Root { game: &game, moves: &[] }, &options.allowance());

        for (event, _) in &walk.events {
            assert!(!exploration.rules_out(*event), "{event:?} was ruled out:\n{text}");
        }
        for (event, moves) in &exploration.events {
            match event {
                Event::Endless => assert!(walk.is_cut_off, "every game ends:\n{text}"),
                Event::Conflict(_) => {}
                _ if exploration.coverage == Coverage::Part => {
                    assert!(moves.len() > walk.most || walk.shortest(*event).is_some(), "{event:?}:\n{text}");
                }
                _ => {
                    assert_eq!(
                        walk.shortest(*event),
                        Some(moves.len()).filter(|it| *it <= walk.most),
                        "{event:?}:\n{text}"
                    )
                }
            }
        }
        let (warnings, _) = super::never_applies::find(&game, &exploration, &options.allowance());
        for warning in warnings.iter().filter(|warning| warning.code == Code::NeverApplies) {
            let span_of = |site: &Site| match *site {
                Site::Move(rule) => Some(game.rules.moves[rule as usize].origin.location.span),
                Site::Ending(rule) => Some(game.rules.endings[rule as usize].origin.location.span),
                Site::Leave(_) | Site::Start(_) | Site::Var(_) => None,
            };
            let span = warning.location.as_ref().map(|location| location.span);
            assert!(walk.rules_used.iter().all(|site| span_of(site) != span), "{}:\n{text}", warning.message);
        }
        stuck += usize::from(exploration.game_showing(Event::Ends(Outcome::Stuck)).is_some());
        endless += usize::from(exploration.game_showing(Event::Endless).is_some());
        dead += warnings.len();
    }
    assert!(stuck > 20 && endless > 10 && dead > 100, "{stuck}, {endless}, {dead}");
}
