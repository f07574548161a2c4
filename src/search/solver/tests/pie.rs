use super::*;

#[test]
fn the_second_seat_takes_any_win_that_the_first_turn_leaves() {
    let variant = |rules: &str| Game::of_text(&format!("game \"Variant\" extends \"tic-tac-toe\"\n{rules}"));
    for (game, seat) in [
        (Game::shipped("tic-tac-toe", &[]), Seat::Neither),
        (Game::shipped("hex", &[("size", 3)]), Seat::Second),
        // The first player wins, and also has a move that draws.
        (Game::shipped("wild", &[]), Seat::Neither),
        (
            variant(
                "pass when no filled and moves = 0 then again\nwin when to = b2 and moves = 2 and count(filled) = 1",
            ),
            Seat::First,
        ),
    ] {
        let found = Solver::new(&game).seat_that_wins(&[], &Budget::default()).unwrap();
        assert_eq!(found, Ok(seat), "{}", game.rules.title);
    }
}
