//! Embeds a game in a program: checks its rules, solves it, and lets the computer play it out.
//!
//! Run it with `cargo run --release --example embed`.

use std::time::Duration;

use tittat::{Error, Game, Limits, Outcome};

const RULES: &str = r#"
game "Three on a Wide Board"

option width = 4 in 3..5

players X, O
board grid(width, 3)

place on empty

win when mine has line(3)
draw when no empty
"#;

fn main() -> Result<(), Error> {
    let game = Game::from_text(RULES)?;
    println!("{}: {}", game.title(), game.check());

    let limits = Limits::time(Duration::from_secs(2));
    for width in [3, 4] {
        let solution = game.with_option("width", width)?.start()?.solve(&limits)?;
        println!("With best play on {width} × 3: {}", describe(&game, solution.and_then(|it| it.outcome())));
    }

    let mut state = game.start()?;
    while let Some(best) = state.best_move(&limits)? {
        state.play(&best)?;
    }
    println!("\n{state}\n\n{}: {}", state.moves().join(" "), describe(&game, state.outcome()));
    Ok(())
}

fn describe(game: &Game, outcome: Option<Outcome>) -> String {
    match outcome {
        Some(Outcome::Win(player)) => format!("{} wins", game.players()[player]),
        Some(_) => "a draw".to_owned(),
        None => "not known".to_owned(),
    }
}
