//! Holds exploring against a plain walk of every game with its history, on seeded random rules.

use super::explore::{Allowance, Coverage, Event, Exploration, last_lap};
use super::report::Explored;
use super::{Options, never_applies};
use crate::analysis::samples;
use crate::engine::game::Game;
use crate::language::text::Span;
use crate::model::plain::{Referee, breach};
use crate::model::position::{Fault, Machine, Move, Outcome, Status};
use crate::model::rng::Rng;
use crate::model::typed::Rules;
use crate::search::Root;
use crate::testing::small_games::small_game;
use crate::testing::whole_games::WholeGames;
use crate::testing::{seeds, whole_games};

/// What the games of up to `most` moves show.
#[derive(Default)]
struct PlainWalk {
    most: usize,
    visited: usize,
    events: Vec<(Event, usize)>,
    rules_used: Vec<Span>,
    is_cut_off: bool,
}

fn started(game: &Game) -> Referee {
    let mut referee = game.referee();
    referee.history().begin();
    referee.start().unwrap();
    referee
}

fn legal(machine: &dyn Machine) -> Vec<Move> {
    let mut moves = Vec::new();
    machine.moves(&mut moves);
    moves
}

/// What a game that has just come to this position shows.
fn endings(machine: &dyn Machine) -> Vec<Event> {
    match machine.status().outcome() {
        None => Vec::new(),
        Some(Outcome::Stuck) => vec![Event::Ends(Outcome::Stuck)],
        Some(result) => vec![Event::Ends(result), Event::DecidedBy(*machine.endings_applied().last().unwrap())],
    }
}

impl PlainWalk {
    /// Goes as deep as is cheap.
    fn of(game: &Game) -> Self {
        let unchecked = game.with_rules(Rules { leaves: Vec::new(), ..Rules::clone(&game.rules) });
        let mut walk = Self { is_cut_off: true, ..Self::default() };
        while walk.is_cut_off && walk.visited < 150 && walk.most < 16 {
            walk = Self { most: walk.most + 1 + walk.most / 6, ..Self::default() };
            whole_games::walk(game, &[], walk.most, &mut |moves, played| {
                walk.visit(game, moves, played);
                played.inspect(|machine| walk.note_breaches(game, &unchecked, moves, *machine)).is_ok()
            });
        }
        walk
    }

    fn visit(&mut self, game: &Game, moves: &[Move], played: Result<&dyn Machine, Fault>) {
        let rules = &*game.rules;
        self.visited += 1;
        self.rules_used
            .extend(moves.last().and_then(|made| made.rule()).map(|it| rules.moves[it].origin.location.span));
        let events = played.map_or_else(|fault| vec![Event::Fault(fault)], endings);
        self.events.extend(events.into_iter().map(|event| (event, moves.len())));
        if let Ok(machine) = played {
            self.rules_used.extend(machine.endings_applied().iter().map(|it| rules.endings[*it].origin.location.span));
            self.is_cut_off |= moves.len() == self.most && machine.move_count() > 0;
        }
    }

    fn note_breaches(&mut self, game: &Game, unchecked: &Game, moves: &[Move], machine: &dyn Machine) {
        let (rules, position) = (&*game.rules, machine.position());
        if rules.leaves.is_empty() {
            return;
        }
        let (mut offering, mut replayed) = (unchecked.referee(), Root { game, moves }.machine().unwrap());
        let _ = offering.load(position);
        for offered in legal(&offering).into_iter().filter(|it| it.rule().is_some() && !legal(machine).contains(it)) {
            let broken = breach(rules, &game.layout, position, replayed.history(), offered);
            self.rules_used.extend(broken.map(|rule| rules.leaves[rule].origin.location.span));
        }
    }

    fn lengths(&self) -> impl Iterator<Item = usize> {
        self.events.iter().filter(|(event, _)| event.is_result()).map(|(_, depth)| *depth)
    }
}

/// Whether these moves are legal and show the event. A lap must bear being played many times more.
fn shows(game: &Game, event: Event, moves: &[Move]) -> bool {
    let lap = if event == Event::Endless { last_lap(game, moves).unwrap().moves } else { &[] };
    let mut referee = started(game);
    for made in [moves, &lap.repeat(6)].concat() {
        assert!(legal(&referee).contains(&made));
        if let Err(fault) = referee.play(made) {
            return event == Event::Fault(fault);
        }
    }
    match event {
        Event::Endless | Event::Conflict(_) => referee.move_count() > 0,
        _ => endings(&referee).contains(&event),
    }
}

#[derive(Debug, Default)]
struct Seen {
    stuck: usize,
    endless: usize,
    dead_rules: usize,
    complete: usize,
    longest: usize,
}

fn hold_against_every_game(text: &str, seen: &mut Seen) {
    let allowance = Allowance { watches_leaves: true, ..Options { effort: 0.001, ..Options::default() }.allowance() };
    let game = Game::of_text(text);
    let walk = PlainWalk::of(&game);
    let exploration = Exploration::of(Root { game: &game, moves: &[] }, &allowance);
    let explored = Explored::new(&game.rules, &exploration);

    for (event, _) in &walk.events {
        assert!(!exploration.rules_out(*event), "{event:?} was ruled out:\n{text}");
        let is_missed = !event.is_result() && exploration.game_showing(*event).is_none();
        assert!(!(explored.is_complete() && is_missed), "{event:?} was missed:\n{text}");
    }
    for (event, moves) in &exploration.events {
        assert!(shows(&game, *event, moves), "{moves:?} does not show {event:?}:\n{text}");
    }
    let is_endless = exploration.game_showing(Event::Endless).is_some();
    if explored.is_complete() && !is_endless {
        let mut referee = started(&game);
        let made = referee.playout(&mut Rng::new(0), 2000, None).unwrap_or(0);
        assert!(made < 2000, "a game goes on:\n{text}");
    }
    // This reaches further than the walk, as it merges games with the same past.
    for state in WholeGames::after(&game, &[], 200).iter().flat_map(|all| &all.states) {
        let event = Status::of(&state.position).outcome().map(Event::Ends);
        assert!(event.is_none_or(|event| !exploration.rules_out(event)), "{event:?} was ruled out:\n{text}");
    }
    if explored.are_lengths_proved() {
        let in_reach = |moves: &usize| *moves <= walk.most;
        assert_eq!(walk.lengths().min(), explored.shortest.filter(in_reach), "the shortest:\n{text}");
    }
    if let Some(longest) = explored.longest.filter(|_| exploration.coverage != Coverage::Part) {
        let walked = walk.lengths().max();
        assert!(if longest <= walk.most { walked == Some(longest) } else { walk.is_cut_off }, "the longest:\n{text}");
        seen.longest += 1;
    }
    let (warnings, _) = never_applies::find(&game, &exploration, &allowance);
    for warning in &warnings {
        let span = warning.location.as_ref().unwrap().span;
        assert!(!walk.rules_used.contains(&span), "{}:\n{text}", warning.message);
    }
    seen.stuck += usize::from(exploration.game_showing(Event::Ends(Outcome::Stuck)).is_some());
    seen.endless += usize::from(is_endless);
    seen.dead_rules += warnings.len();
    seen.complete += usize::from(explored.is_complete());
}

#[test]
fn exploring_agrees_with_playing_every_game() {
    let mut seen = Seen::default();
    for seed in seeds(250) {
        hold_against_every_game(&samples::lines(&mut Rng::new(seed)).join("\n"), &mut seen);
        hold_against_every_game(&small_game(&mut Rng::new(seed)), &mut seen);
    }
    let Seen { stuck, endless, dead_rules, complete, longest } = seen;
    assert!(stuck > 20 && endless > 10 && dead_rules > 100 && complete > 150 && longest > 40, "{seen:?}");
}
