//! Zones, threat sequences and virtual connections, asked directly: in games this small another search is quicker.

use super::super::claims::{Claims, claims};
use super::super::oracle::EVENTUALLY;
use super::super::prover::DEEPEST;
use super::*;
use crate::testing::claiming_games::{chain_game, strewn, threat_game};

fn claims_from(game: &Game, position: &[u64]) -> Option<Box<dyn Claims>> {
    let filling = Arc::new(filling::recognise(game, position, &Budget::default())?);
    claims(&filling, &Symmetries::of(game, &Budget::default()))
}

/// Whether the attacker wins, and in how many moves at most. `None` if the search gives up.
fn ask(claims: &mut dyn Claims, reached: &Reached, attacker: PlayerId) -> Option<(bool, u32)> {
    let (question, meter) = (Question { reached, attacker, limit: EVENTUALLY }, Meter::new(&Budget::default()));
    let bounds = claims.search(question, (u64::MAX, usize::MAX), &meter).unwrap()?;
    Some((bounds.within(EVENTUALLY).expect("an answer"), bounds.most))
}

/// A random game, begun with at most so many empty cells.
fn case(seed: u64, empty: usize) -> (String, Game, Rng) {
    let mut rng = Rng::new(seed);
    let text = if seed.is_multiple_of(2) { chain_game(&mut rng) } else { threat_game(&mut rng) };
    let game = strewn(&Game::of_text(&text), empty, &mut rng);
    (format!("{text}from {:?}", game.rules.opening), game, rng)
}

#[test]
fn games_of_claims_and_near_misses_agree_with_minimax() {
    // Of chains and of lines: how many are declined, and how many recognised.
    let mut counts = [[0; 2]; 2];
    for seed in seeds(240) {
        let (text, game, mut rng) = case(seed, 6 + seed as usize % 3);
        let plain = WholeGames::after(&game, &[], 100_000).expect("a small game");
        let mut claims = claims_from(&game, &plain.states[0].position);
        counts[seed as usize % 2][usize::from(claims.is_some())] += 1;
        for state in plain.states.iter().filter(|state| !state.moves.is_empty()).take(200) {
            let (reached, attacker) = (Reached { position: state.position.clone(), moves: Vec::new() }, rng.below(2));
            let Some((wins, most)) = claims.as_deref_mut().and_then(|it| ask(it, &reached, attacker)) else { break };
            let truth = state.win.filter(|(winner, _)| *winner == attacker).map_or(NEVER, |(_, moves)| moves);
            assert!(wins == (truth != NEVER) && truth <= most, "for {attacker} after {:?} in\n{text}", state.way);
        }
        assert_agrees(&game, &text, &mut rng, &plain);
    }
    assert!(counts.as_flattened().iter().all(|count| *count > 20), "{counts:?}");
}

/// Long sequences and wide connections need more cells than the plain search can take.
#[test]
fn larger_games_of_claims_agree_with_the_general_search() {
    let mut asked = 0;
    for seed in seeds(120) {
        let (text, game, _) = case(1 << 32 | seed, 11 + seed as usize % 3);
        let reached = Solver::new(&game).reached(&[]).unwrap();
        let Some(mut claims) = claims_from(&game, &reached.position).filter(|_| reached.result().is_none()) else {
            continue;
        };
        // It is not prepared, and so reads nothing in the rules.
        let mut general = Pruning::new(&game, Arc::new(Symmetries::none(&game)));
        for attacker in [seed as usize / 2 % 2, 1 - seed as usize / 2 % 2] {
            let Some((wins, _)) = ask(&mut *claims, &reached, attacker) else { break };
            let question = Question { reached: &reached, attacker, limit: DEEPEST };
            let truth = general.search(question, u64::MAX, 1 << 28, &Meter::new(&Budget::default())).unwrap();
            assert_eq!(Some(wins), truth.within(DEEPEST), "for {attacker} in\n{text}");
            asked += 1;
        }
    }
    assert!(asked > 80, "{asked}");
}

#[test]
fn hex_and_y_are_games_of_claims_in_any_wording() {
    let sides = "let near = if(me = X, row(1), column(1))\nlet far = if(me = X, edge(up), edge(right))";
    for (board, win) in [
        ("hex(6, 6)", "win when connects(mine, near, far)\nlose when stuck"),
        ("hex(6, 6)", "win when some group(near & mine, mine) & far\ndraw when no empty"),
        ("hex(6, 6)", "let chain = group(to, mine)\nwin when some chain & near and some chain & far"),
        ("triangle(7)", "win when connects(mine, edge(down), edge(left), edge(right))"),
    ] {
        let game =
            Game::of_text(&format!("game \"Join\"\nplayers X, O\nboard {board}\n{sides}\nplace on empty\n{win}"));
        let budget = Budget { nodes: Some(2_000_000), ..Budget::default() };
        let solution = Solver::new(&game).solve(&[], Goal::Winner, &budget).unwrap();
        assert_eq!(solution.value.and_then(Value::winner), Some(0), "{win}");
    }
}
