//! Throws mangled text at the move reader. `TITTAT_FUZZ_SECONDS=600` makes each fuzz test run that long.

use crate::testing::seeds;

use super::{MoveReader, unmistakable};
use crate::engine::game::Game;
use crate::language::source::{self, SHIPPED};
use crate::model::rng::Rng;
use crate::play::session::Session;

/// A game whose moves are as easy to confuse as the language allows.
pub(crate) const AWKWARD_GAME: &str = r#"
game "Awkward"
players A, B, C
board cells(1, 2, 10, 12, x, x1, xx1, É, ΟΔΟΣ, İ, 石, pass_, a_b)
pieces man, X
place any on empty
move mine to all - mine
take theirs when moves % 3 = 0
choose -2..3
choose any
choose "take"
choose "take it" when moves % 2 = 0
choose "it"
choose "Take It"
choose "yes, please!"
choose "no. 1 # first"
choose "1-2x"
choose "don't"
pass
lose when count(mine) > 4
draw when moves > 30
"#;

/// A game with every sort of move that names several cells.
const GAME_OF_SETS: &str = r#"
game "Sets"
players A, B
board grid(3, 3)
piles
pieces man, king
let pairs = line(2, orthogonal)
place any on pairs within empty
move pairs within mine to pairs within empty | mine
take pairs within theirs
choose (pairs within theirs) to empty
sow mine along right
must leave count(mine) < 6
draw when stuck
draw when moves > 20
"#;

/// A game of X and O with these statements.
pub(crate) fn small(rules: &str) -> Game {
    Game::of_text(&format!("game \"Small\"\nplayers X, O\n{rules}\ndraw when stuck"))
}

/// The shipped games and the awkward ones.
pub(crate) fn games() -> Vec<Game> {
    let shipped = SHIPPED.iter().map(|(name, _)| Game::compile(&source::shipped(name).unwrap(), &[]).unwrap());
    let awkward = [AWKWARD_GAME, GAME_OF_SETS].map(Game::of_text);
    shipped.chain(awkward.into_iter().flat_map(|game| std::iter::repeat_n(game, 8))).collect()
}

pub(crate) fn random_game(game: &Game, rng: &mut Rng) -> Session {
    let mut session = Session::new(game.clone()).unwrap();
    for _ in 0..rng.below(30) {
        if session.outcome().is_none() {
            session.play(session.random_move(rng)).unwrap();
        }
    }
    session
}

/// Cuts, repeats and adds pieces of a text.
pub(crate) fn mangled(text: &str, rng: &mut Rng) -> String {
    const SCRAPS: &str = "-|x|@| | - | x |->|.|...|1.|)|,|\"|“|\n|\r|\0|\u{1b}[2J|–|\u{a0}|\u{200b}|İ|ß|Σ|…|ａ|🙂|0|a1|pass|#|:|=|!|٣|\
        99999999999999999999|+|*|/|;|(|{|}|[|]|--|\\|$1|1-0|×";
    let scraps: Vec<&str> = SCRAPS.split('|').collect();
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..=rng.below(4) {
        let start = rng.below(characters.len() + 1);
        let end = (start + rng.below(6)).min(characters.len());
        let (replaced, with): (_, Vec<char>) = match rng.below(4) {
            0 => (start..end, Vec::new()),
            1 => (start..start, characters[start..end].repeat(1 + rng.below(3))),
            2 => (start..end, scraps[rng.below(scraps.len())].chars().collect()),
            _ => (start..start, scraps[rng.below(scraps.len())].chars().collect()),
        };
        characters.splice(replaced, with);
    }
    characters.into_iter().collect()
}

#[test]
fn the_reader_survives_any_text_and_reads_back_what_is_written() {
    let games = games();
    for seed in seeds(120) {
        let mut rng = Rng::new(seed);
        let game = &games[rng.below(games.len())];
        let mut session = random_game(game, &mut rng);
        let mut again = Session::new(game.clone()).unwrap();
        again
            .play_text(&session.numbered_moves(&game.rules).join(" "))
            .unwrap_or_else(|mistake| panic!("{seed}: {mistake:?}"));
        assert_eq!(again.moves(), session.moves(), "seed {seed}");

        let written: Vec<String> = session.moves().iter().map(|made| unmistakable(&game.rules, *made)).collect();
        while let Some(made) = session.undo() {
            let text = mangled(
                &written[session.moves().len()..].iter().take(3).cloned().collect::<Vec<_>>().join(" "),
                &mut rng,
            );
            let mut reader = if rng.below(4) == 0 { MoveReader::of_whole_moves(&text) } else { MoveReader::new(&text) };
            for read_so_far in 0.. {
                assert!(read_so_far <= text.len(), "seed {seed}: no end to {text:?}");
                match reader.next(&session.situation()) {
                    Some(Ok(found)) => assert!(session.legal().contains(&found), "seed {seed}: {text:?} for {made:?}"),
                    Some(Err(mistake)) => {
                        assert!(text.get(mistake.span.start..mistake.span.end).is_some(), "seed {seed}: {text:?}");
                        assert!(mistake.diagnostic.message.len() < 1000 && mistake.diagnostic.help.is_some());
                    }
                    None => break,
                }
            }
        }
    }
}
