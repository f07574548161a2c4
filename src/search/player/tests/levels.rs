//! The levels between `easy` and `hard`.

use super::*;

fn level(number: usize) -> Level {
    Level::named(&number.to_string()).unwrap()
}

/// The first level's points in so many games, from each seat in turn.
fn points(game: &Game, levels: [Level; 2], games: u64) -> f64 {
    let first = Player::new(game);
    let play = |seed: u64| {
        let (mut player, mut moves, mut machine) = (first.afresh(), Vec::new(), machine_after(game, &[]));
        let seat = seed as usize % 2;
        while machine.move_count() > 0 {
            let request = Request { level: levels[machine.status().to_move() ^ seat], ..seeded(seed) };
            moves.push(player.choose(&moves, &Budget::default(), &request).unwrap().unwrap().chosen);
            machine.play(moves[moves.len() - 1]).unwrap();
        }
        machine.status().outcome().and_then(Outcome::winner).map_or(0.5, |winner| f64::from(winner == seat))
    };
    (0..games).map(play).sum()
}

#[test]
fn levels_have_numbers_and_three_have_names() {
    assert_eq!([1, 5, 10].map(level), ["easy", "Medium", "HARD"].map(|name| Level::named(name).unwrap()));
    assert!(Level::all().all(|level| Level::named(level.name()) == Some(level)));
    assert_eq!(["0", "11", "", "3.0"].map(Level::named), [None; 4]);
}

#[test]
fn each_of_the_lower_levels_beats_the_one_before() {
    let game = Game::shipped("connect-four", &[]);
    for number in 2..=5 {
        let points = points(&game, [level(number), level(number - 1)], 100);
        assert!(points > 55.0, "level {number} scored {points}");
    }
}

#[test]
fn a_level_that_overlooks_moves_claims_nothing_about_them() {
    // X can force a win here, so nothing less may be called the result of best play.
    let game = Game::shipped("tic-tac-toe", &[]);
    let moves = read(&game, "b2 b1 a1 c3");
    let decisions: Vec<_> = (0..60)
        .map(|seed| decide(&game, &moves, &Budget::default(), Request { level: level(4), ..seeded(seed) }))
        .collect();
    assert!(decisions.iter().all(|decision| !decision.proven || matches!(decision.prospect, Prospect::Win(_))));
    assert!(decisions.iter().any(|decision| decision.chosen != decisions[0].chosen));
}
