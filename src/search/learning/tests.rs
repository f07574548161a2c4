//! Tests of learning. All are limited by work, so they repeat.

use std::sync::Arc;
use std::time::Duration;

use super::record::Record;
use super::student::Student;
use super::trial::{Pace, Tally, Trial};
use super::*;
use crate::engine::game::Game;
use crate::model::bits::Cell;
use crate::model::position::Machine;
use crate::model::rng::Rng;
use crate::search::player::tests::read;
use crate::search::player::{Request, choose};
use crate::search::{Budget, Root};
use crate::testing::random_rules::{SMALL_BOARDS, random_rules};

/// Piles, dice, vars, `last`, many kinds, tracks and three players.
const VARIED: [&str; 7] =
    ["backgammon", "kalah", "ultimate", "quarto", "gobblet-gobblers", "nine-mens-morris", "three-player"];

fn student(game: &Game, nodes: u64) -> Student {
    let mut student = Student::new(Arc::new(Features::of(game)));
    student.study(&Budget { nodes: Some(nodes), ..Budget::default() });
    student
}

/// What so much work teaches.
fn learnt(game: &Game, nodes: u64) -> Knowledge {
    let mut student = student(game, nodes);
    // What is played in one round is learnt in the next.
    student.study(&Budget { nodes: Some(1), ..Budget::default() });
    student.knowledge().clone()
}

/// Random weights, of which every one counts.
pub(crate) fn nonsense(game: &Game, rng: &mut Rng) -> Knowledge {
    let (features, mut weight) = (Arc::new(Features::of(game)), || rng.below(201) as f32 / 1000.0 - 0.1);
    let weights = (0..features.patterns.weights).map(|_| Lanes(std::array::from_fn(|_| weight()))).collect();
    let policy = (0..policy::weight_count(&features)).map(|_| 20.0 * weight()).collect();
    Knowledge::new(features, 0, weights, policy)
}

/// A trial that runs until one side is clearly ahead.
fn trial(challenger: Knowledge, holder: Option<Knowledge>, effort: u64) -> Tally {
    let mut trial = Trial::new(Arc::new(challenger), holder.map(Arc::new), Pace::Effort(effort), Duration::MAX);
    assert!(trial.go_on(&Budget::default()));
    trial.tally
}

fn after(game: &Game, written: &str) -> Box<dyn Machine> {
    Root { game, moves: &read(game, written) }.machine().unwrap()
}

/// Shows `visit` each position of a random game that is not over.
fn wander(machine: &mut dyn Machine, moves: usize, rng: &mut Rng, mut visit: impl FnMut(&dyn Machine)) {
    let mut is_sound = machine.start().is_ok();
    for _ in 0..moves {
        if !is_sound || machine.move_count() == 0 {
            break;
        }
        visit(machine);
        is_sound = machine.playout(rng, 1, None).is_ok();
    }
}

#[test]
fn a_little_learning_beats_the_search_that_has_none() {
    let game = Game::shipped("reversi", &[("size", 6)]);
    let tally = trial(learnt(&game, 300_000), None, 20);
    assert!(tally.is_won() && tally.points > 0.7 * tally.games as f64, "{tally:?}");
}

/// With hundreds of moves, most are so unlikely that each alone is hardly worth learning from.
#[test]
fn moves_become_as_likely_as_they_are_best_however_many_there_are() {
    let game = Game::shipped("mnk", &[("width", 19), ("height", 19), ("length", 5)]);
    let (mut known, machine, mut moves) = (learnt(&game, 0), after(&game, "j10 a1"), Vec::new());
    machine.moves(&mut moves);
    let (position, classes) = (machine.position(), known.adviser().judge.classes_in(machine.position()).to_vec());
    let is_near = |at: &usize| classes[moves[*at].choice().to().unwrap().index()][0] != Default::default();
    let (near, far): (Vec<_>, Vec<_>) = (0..moves.len()).partition(is_near);
    let mut trainer = policy::PolicyTrainer { weights: known.policy.clone(), visits: vec![0.0; known.policy.len()] };
    let (mut ranker, mut rng) = (policy::Ranker::new(&known.features), Rng::new(0));
    for best in [&near, &far].repeat(300) {
        let mut shares = vec![0.0; moves.len()];
        shares[best[rng.below(best.len())]] = 1.0;
        let lesson = self_play::Ranked { position: position.to_vec(), previous: None, moves: moves.clone(), shares };
        trainer.train(&mut ranker, &classes, &lesson);
    }
    known.policy = trainer.weights;
    let mut priors = Vec::new();
    known.adviser().priors(position, None, &moves, &mut priors);
    let share: f32 = near.iter().map(|at| priors[*at].exp()).sum();
    assert!((0.42..0.58).contains(&share), "{share} for {} of {} moves", near.len(), moves.len());
}

#[test]
fn among_many_moves_it_learns_to_win_to_block_and_to_fork() {
    let game = Game::shipped("gomoku", &[]);
    let known = learnt(&game, 400_000);
    for (moves, best) in
        [("h8 g8 i8 a1 j8 a15 k8 o1", "l8"), ("h8 g8 i8 a1 j8 a15 k8", "l8"), ("h8 a1 i8 a15 k8 o1", "j8")]
    {
        let (machine, mut legal, mut priors) = (after(&game, moves), Vec::new(), Vec::new());
        machine.moves(&mut legal);
        let top = known.adviser().priors(machine.position(), None, &legal, &mut priors);
        let likeliest = legal[priors.iter().position(|prior| *prior == top).unwrap()];
        assert_eq!(likeliest.written(&game.rules), best, "after {moves}");
    }
}

#[test]
fn crossings_show_what_a_piece_on_a_cell_would_make() {
    let game = Game::shipped("gomoku", &[]);
    let features = Features::of(&game);
    let mut crossings = crossings::Crossings::new(features.arms.as_ref().unwrap());
    for (moves, cell, menace) in [
        ("h8 a1 i8 a15", "j8", Some(0)),
        ("h8 g8 i8 a15", "j8", None),
        ("h8 a1 i8 a15 j6 o1 j7", "j8", Some(1)),
        ("h8 g8 i8 a1 j8", "k8", Some(2)),
        ("h8 g8 i8 a1 j8 a15 k6 o1 k7", "k8", Some(3)),
        ("h8 a1 i8 a15 j8", "k8", Some(4)),
        ("a8 o15 b8 a15 c8", "d8", Some(2)),
        ("h8 a1 i8 a15 k8 o1 l8", "j8", Some(5)),
        ("h8 a1 i8 a15 k8 o1 l8 j8", "j8", None),
    ] {
        crossings.follow(after(&game, moves).position(), |_, _| {});
        let [first, second] = crossings.classes[game.rules.board.find(cell).unwrap().index()];
        assert_eq!((first.menace(), second.menace()), (menace, None), "{cell} after {moves}");
        assert_eq!(crossings.has_threats(), menace == Some(5), "{moves}");
    }
}

#[test]
fn crossings_serve_where_most_cells_are_open_and_alone_only_in_a_plain_race() {
    for (name, wanted) in
        [("gomoku", (true, true)), ("pente", (true, false)), ("connect-four", (false, false)), ("hex", (false, false))]
    {
        let features = Features::of(&Game::shipped(name, &[]));
        assert_eq!((features.arms.is_some(), features.is_open_race), wanted, "{name}");
    }
}

#[test]
fn what_is_worse_than_before_loses_its_trial() {
    let game = Game::shipped("kalah", &[]);
    let tally = trial(learnt(&game, 1), Some(learnt(&game, 200_000)), 10);
    assert!(tally.games > 0 && !tally.is_won(), "{tally:?}");
}

#[test]
fn it_learns_with_dice_and_with_three_players() {
    let race = "game \"Race\"\nplayers A, B, C\nboard grid(1, 1)\nvar die = 0\n\
        chance choose 1..3 then set die = chosen, continue pick\n\
        stage pick { choose 0..3 then add die + chosen to score }\n\
        win when score >= 60\n";
    let game = Game::of_text(race);
    let (blank, known) = (learnt(&game, 1), learnt(&game, 100_000));
    let tally = trial(known, Some(blank), 2);
    assert!(tally.points > 0.7 * tally.games as f64, "{tally:?}");
}

/// Following positions one after another must give what reading each afresh does, whatever the rules hold.
#[test]
fn judgements_do_not_depend_on_the_way_to_a_position() {
    let mut rng = Rng::new(5);
    let mut games: Vec<Game> =
        VARIED.iter().chain(&["gomoku", "qubic", "teeko"]).map(|name| Game::shipped(name, &[])).collect();
    games.extend((0..40).map(|_| Game::of_text(&random_rules(&mut rng, SMALL_BOARDS))));
    let mut differing = 0;
    for game in games {
        let known = nonsense(&game, &mut rng);
        let (mut judge, mut adviser, mut seen) = (known.adviser(), known.adviser(), Vec::new());
        for _ in 0..2 {
            wander(&mut *game.machine(), 20, &mut rng, |machine| {
                let (position, mut moves, mut priors) = (machine.position(), Vec::new(), [Vec::new(), Vec::new()]);
                let log_odds = judge.log_odds(machine, 0);
                assert_eq!(log_odds, known.adviser().log_odds(machine, 0), "{}", game.source().text);
                machine.moves(&mut moves);
                adviser.priors(position, moves.first().copied(), &moves, &mut priors[0]);
                known.adviser().priors(position, moves.first().copied(), &moves, &mut priors[1]);
                assert_eq!(priors[0], priors[1], "{}", game.source().text);
                let total: f32 = priors[0].iter().map(|prior| prior.exp()).sum();
                assert!((total - 1.0).abs() < 0.01, "{total} in {}", game.source().text);
                seen.push(log_odds);
            });
        }
        differing += usize::from(seen.windows(2).any(|pair| pair[0] != pair[1]));
    }
    assert!(differing > 25, "only {differing} games were judged at all");
}

#[test]
fn images_of_a_position_are_judged_alike() {
    let game = Game::shipped("reversi", &[("size", 6)]);
    let (known, mut rng, mut turned) = (learnt(&game, 30_000), Rng::new(1), game.machine());
    let symmetries = crate::search::symmetry::Symmetries::of(&game, &Budget::default());
    assert_eq!(symmetries.count(), 8);
    wander(&mut *game.machine(), 30, &mut rng, |machine| {
        for map in symmetries.maps() {
            let mut image = machine.position().to_vec();
            for at in (0..game.layout.sets).map(|set| set * game.layout.width) {
                let cells = game.layout.set(&image, at).iter().map(|cell| map[cell.index()]).collect();
                game.layout.write_set(&mut image, at, cells);
            }
            turned.load(&image).unwrap();
            assert_eq!(known.adviser().log_odds(&*turned, 0), known.adviser().log_odds(machine, 0));
        }
    });
}

#[test]
fn players_change_places_only_where_the_rules_treat_them_alike() {
    let image_of_b1 = |game: &Game| {
        let b1: Cell = game.rules.board.find("b1").unwrap();
        mirror::of(game).map(|map| game.rules.board.name(map[b1.index()]).to_owned())
    };
    let cases = [("reversi", Some("b1")), ("breakthrough", Some("b8")), ("hex", Some("a2")), ("order-and-chaos", None)];
    for (name, image) in cases {
        assert_eq!(image_of_b1(&Game::shipped(name, &[])).as_deref(), image, "{name}");
    }
}

#[test]
fn a_record_comes_back_whole_or_not_at_all() {
    let game = Game::shipped("connect-four", &[("width", 5), ("height", 4)]);
    let student = student(&game, 30_000);
    let (features, champion) = (Arc::clone(&student.knowledge().features), Some(Arc::new(learnt(&game, 5000))));
    let bytes =
        Record { student, champion, studied: Duration::from_secs(3), tried_at: Duration::from_secs(2) }.to_bytes();
    let read = |bytes: &[u8]| Record::from_bytes(bytes, || Arc::clone(&features)).map(|record| record.to_bytes());
    assert!(read(&bytes) == Some(bytes.clone()));
    let mut rng = Rng::new(2);
    for at in (0..64).chain((0..40).map(|_| rng.below(bytes.len()))) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        assert!(read(&damaged).is_none() && read(&bytes[..at]).is_none(), "at {at}");
    }
    let other = || Arc::new(Features::of(&Game::shipped("connect-four", &[("width", 4), ("height", 5)])));
    assert!(Record::from_bytes(&bytes, other).is_none());
}

#[test]
fn only_a_change_of_meaning_changes_where_knowledge_is_kept() {
    let of = |rules: &str| {
        meaning::of(&Game::of_text(&format!("game \"G\"\nplayers X, O\nboard grid(4, 4)\n{rules}")).rules)
    };
    let plain = of("place on empty\nwin when mine has line(3)\ndraw when no empty");
    let reworded = "about \"Mine.\"\nlet unused = count(filled)\nlet three = line(1 + 2) # so\n\
        put: place on empty called \"a mark\"\nwin when mine has three\ndraw when no empty";
    assert_eq!(of(reworded), plain);
    for changed in [
        "place on empty\nwin when mine has line(4)\ndraw when no empty",
        "place on empty\nlose when mine has line(3)\ndraw when no empty",
        "place on empty then again\nwin when mine has line(3)\ndraw when no empty",
        "start O on a1\nplace on empty\nwin when mine has line(3)\ndraw when no empty",
    ] {
        assert_ne!(of(changed), plain, "{changed}");
    }
}

#[test]
fn games_of_every_sort_can_be_learnt_and_then_played() {
    for name in VARIED.iter().chain(&["jam", "qubic", "torus", "quoridor", "pentago"]) {
        let game = Game::shipped(name, &[]);
        let (known, mut machine, mut moves) = (learnt(&game, 500), game.machine(), Vec::new());
        let request = Request { knowledge: Some(&known), effort: Some(20), frugal: true, ..Request::default() };
        let decision = choose(Root { game: &game, moves: &[] }, &Budget::default(), &request).unwrap().unwrap();
        machine.start().unwrap();
        machine.moves(&mut moves);
        assert!(moves.contains(&decision.chosen) && decision.prospect.score().is_finite(), "{name}");
    }
}
