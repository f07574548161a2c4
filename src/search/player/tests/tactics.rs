//! What is seen in games too large to solve.

use super::*;
use crate::language::source;

/// The outcome of each legal move after these.
fn outcomes(game: &Game, moves: &[Move]) -> Vec<(Move, Option<Outcome>)> {
    let mut machine = machine_after(game, moves);
    let (position, history) = (machine.position().to_vec(), machine.history().len());
    let choices = legal(&*machine);
    let outcome = |choice| {
        machine.history().truncate(history);
        machine.play_from(&position, choice).unwrap();
        (choice, machine.status().outcome())
    };
    choices.into_iter().map(outcome).collect()
}

#[test]
fn with_no_budget_it_still_sees_wins_and_losses_in_one() {
    let (mut rng, mut wins, mut escapes) = (Rng::new(3), 0, 0);
    for name in ["connect-four", "qubic", "sim", "yavalath", "breakthrough", "order-and-chaos", "teeko", "three-d"] {
        let game = Game::shipped(name, &[]);
        let mut player = Player::new(&game);
        for round in 0..6 {
            let mut moves = random_game(&game, 400, &mut rng);
            moves.truncate(moves.len() - 1 - round % 2);
            let me = machine_after(&game, &moves).status().to_move();
            let request = Request { level: Level::MEDIUM, ..seeded(0) };
            let chosen = player.choose(&moves, &nodes(0), &request).unwrap().unwrap().chosen;
            let (win, loss) = (Some(Outcome::Win(me)), Some(Outcome::Win(1 - me)));
            let is_fatal = |(choice, outcome): &(Move, Option<Outcome>)| {
                *outcome == loss
                    || outcomes(&game, &[&moves[..], &[*choice]].concat()).iter().any(|next| next.1 == loss)
            };
            let all = outcomes(&game, &moves);
            let taken = all.iter().find(|(choice, _)| *choice == chosen).unwrap();
            if all.iter().any(|(_, outcome)| *outcome == win) {
                wins += 1;
                assert_eq!(taken.1, win, "{name} {moves:?}");
            } else if all.iter().any(is_fatal) && !all.iter().all(is_fatal) {
                escapes += 1;
                assert!(!is_fatal(taken), "{name} {moves:?}");
            }
        }
    }
    assert!(wins >= 10 && escapes >= 5, "{wins} wins, {escapes} escapes");
}

#[test]
fn blocks_even_when_stopped_before_it_starts() {
    let budget = Budget { stop: Arc::new(true.into()), ..Budget::default() };
    assert_eq!(best(&Game::shipped("gomoku", &[]), "a1 o15 a2 o13 a3 m15 a4", &budget, 1), "a5");
}

#[test]
fn answers_an_open_three_and_proves_a_win_from_one() {
    let game = Game::shipped("gomoku", &[]);
    let reply = best(&game, "g8 a1 h8 a15 i8", &nodes(1000), 1);
    assert!(["f8", "j8"].contains(&reply.as_str()), "{reply}");
    let decision = decide(&game, &read(&game, "g8 a1 h8 a15 i8 o1"), &nodes(1000), seeded(1));
    assert_eq!((decision.prospect, decision.proven), (Prospect::Win(Some(3)), true));
}

#[test]
fn sees_a_win_by_a_turn_of_two_moves() {
    let game = Game::shipped("connect6", &[]);
    let moves = read(&game, "j10 a1 a19 j11 j12 s1 s19 j13 c5 a10 s10");
    assert_eq!(decide(&game, &moves, &nodes(1), seeded(1)).prospect, Prospect::Win(Some(2)));
}

#[test]
fn among_three_it_blocks_the_next_player() {
    assert_eq!(best(&Game::shipped("three-player", &[]), "e5 a1 e1 c4 a2 c2", &nodes(1), 1), "a3");
}

#[test]
fn the_endings_show_how_to_judge_lines_and_material_but_not_other_games() {
    let insight = |name: &str| Insight::of(&Game::shipped(name, &[]), &Budget::default());
    for name in ["gomoku", "pente", "teeko"] {
        assert!(matches!(insight(name), Some(Insight::Lines(_))), "{name}");
    }
    for name in ["draughts", "breakthrough", "amazons"] {
        assert!(matches!(insight(name), Some(Insight::Material(_))), "{name}");
    }
    let side_issue = "game \"Most\"\nplayers X, O\nboard grid(7, 7)\nplace on empty\n\
        win when mine has rows\nhighest count(mine & edge(around)) wins when no empty";
    assert!(Insight::of(&Game::of_text(side_issue), &Budget::default()).is_none());
    for name in ["hex", "sim", "reversi", "three-player", "tit-tat-toe"] {
        assert!(insight(name).is_none(), "{name}");
    }
}

#[test]
fn every_shipped_game_gets_a_legal_move() {
    let mut rng = Rng::new(5);
    for (name, _) in source::SHIPPED {
        let game = Game::shipped(name, &[]);
        let moves = random_game(&game, 2, &mut rng);
        let request = Request { level: Level::MEDIUM, ..seeded(1) };
        let decision = decide(&game, &moves, &nodes(10), request);
        assert!(legal(&*machine_after(&game, &moves)).contains(&decision.chosen), "{name}");
    }
}

#[test]
fn under_the_pie_rule_it_opens_evenly_and_swaps_when_that_pays() {
    // The first player wins with b2 alone, and the rest draw.
    let game = Game::shipped("wild", &[]);
    let opening = decide(&game, &[], &Budget::default(), Request { even_opening: true, ..seeded(1) });
    assert_eq!(opening.prospect, Prospect::Draw);
    for (moves, pays) in [("X@b2", true), ("X@a1", false)] {
        let swaps = Player::new(&game).should_swap(&read(&game, moves), &Budget::default(), &seeded(1));
        assert_eq!(swaps.unwrap(), pays, "{moves}");
    }
}
