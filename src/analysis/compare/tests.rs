use super::*;
use crate::analysis::samples;
use crate::model::position::{Machine, Outcome};
use crate::model::rng::Rng;
use crate::search::Root;
use crate::testing::seeds;
use crate::testing::small_games::small_game;

const CELLS: usize = 6;

fn compared(first: &Game, second: &Game) -> Comparison {
    compare([first, second], &Budget::default(), &Arc::default()).unwrap()
}

fn variant(base: &str, rules: &str) -> Game {
    Game::of_text(&format!("game \"Variant\" extends \"{base}\"\n{rules}"))
}

/// A game in which whoever holds one of these sets wins, in one of several wordings.
fn claiming_game(sets: &[u32], wording: usize) -> Game {
    let list = |set: &u32| (0..CELLS).filter(|at| set >> at & 1 == 1).map(|at| format!("p{at}")).collect::<Vec<_>>();
    let sets: Vec<_> = sets.iter().map(|set| format!("{{{}}}", list(set).join(", "))).collect();
    let rules = [
        "place on empty\nwin when mine has sets\ndraw when no empty",
        "var held = {} each\nshared pieces chip\nstart chip on all\ntake filled then set held = held | to\n\
         win when some sets within held\ndraw when stuck",
        "pieces x, o\nplace x on empty when me = A\nplace o on empty when me = B\n\
         win when some sets where it in mine\ndraw when moves = 6 and some to - last",
    ];
    let board = format!("board cells({})", list(&u32::MAX).join(", "));
    Game::of_text(&format!(
        "game \"Claim\"\nplayers A, B\n{board}\nlet sets = [{}]\n{}",
        sets.join(", "),
        rules[wording]
    ))
}

fn renamed(set: u32, map: &[usize]) -> u32 {
    (0..CELLS).map(|at| (set >> at & 1) << map[at]).sum()
}

/// Whether the two games end alike whatever is played, the mover holding `own`.
fn play_alike(sets: [&[u32]; 2], map: &[usize], own: u32, other: u32) -> bool {
    let wins = |sets: &[u32], held: u32| sets.iter().any(|set| set & !held == 0);
    (0..CELLS).map(|at| 1 << at).filter(|cell| (own | other) & cell == 0).all(|cell| {
        let won = wins(sets[0], own | cell);
        won == wins(sets[1], renamed(own | cell, map)) && (won || play_alike(sets, map, other, own | cell))
    })
}

fn every_map() -> Vec<Vec<usize>> {
    (0..CELLS).fold(vec![Vec::new()], |maps, cell| {
        maps.iter().flat_map(|map| (0..=cell).map(move |at| [&map[..at], &[cell], &map[at..]].concat())).collect()
    })
}

#[test]
fn agrees_with_trying_every_map() {
    let (maps, mut same) = (every_map(), 0);
    for seed in seeds(24) {
        let mut rng = Rng::new(seed);
        let random_set = |rng: &mut Rng| (0..4).fold(0, |set, _| set | 1 << rng.below(CELLS));
        let first: Vec<u32> = (0..2 + rng.below(4)).map(|_| random_set(&mut rng)).collect();
        let disguise = &maps[rng.below(maps.len())];
        let mut second: Vec<u32> = first.iter().map(|set| renamed(*set, disguise)).collect();
        if seed % 2 == 0 {
            second[0] = random_set(&mut rng);
        }
        let fits = |map: &[usize]| play_alike([&first, &second], map, 0, 0);
        match compared(&claiming_game(&first, rng.below(3)), &claiming_game(&second, rng.below(3))) {
            Comparison::Same { cells, .. } => {
                assert!(fits(&cells.iter().map(|(_, to)| to[1..].parse().unwrap()).collect::<Vec<_>>()), "seed {seed}");
                same += 1;
            }
            Comparison::Different(Some(_)) => assert!(!maps.iter().any(|map| fits(map)), "seed {seed}"),
            other => panic!("seed {seed}: {other:?}"),
        }
    }
    assert!(same >= 12);
}

#[test]
fn numbers_may_stand_for_cells() {
    let fifteen = Game::of_text(
        "game \"Fifteen\"\nplayers A, B\nboard cells(1..9)\nlet card = all where value(it) = chosen\n\
         choose 1..9 when card in empty then put on card\n\
         win when some (subsets(all, 3) within mine) where value(it) = 15\ndraw when stuck",
    );
    let Comparison::Same { cells, proof, .. } = compared(&Game::shipped("tic-tac-toe", &[]), &fifteen) else {
        panic!()
    };
    assert_eq!((&cells[4], proof), (&("b2".to_owned(), "5".to_owned()), Proof::Positions(5478)));
}

#[test]
fn repetition_counts() {
    let thrice = Game::shipped("two-part", &[]);
    for rule in ["stalemate: draw when repeated(2)", "stalemate: lose when repeated(3)", "drop stalemate"] {
        assert!(matches!(compared(&thrice, &variant("two-part", rule)), Comparison::Different(Some(_))), "{rule}");
    }
    let reworded = variant("two-part", "slide: move mine to step(from) - filled when hand < 1");
    assert!(matches!(compared(&thrice, &reworded), Comparison::Same { proof: Proof::Positions(5390), .. }));
    let never_met = variant("tic-tac-toe", "lose when repeated(2)");
    assert!(matches!(compared(&Game::shipped("jam", &[]), &never_met), Comparison::Same { .. }));
}

#[test]
fn odds_count_but_not_the_size_of_weights() {
    let coin = |heads: u32, tails: u32| {
        Game::of_text(&format!(
            "game \"Coin\"\nplayers A, B\nboard cells(table)\nchance choose \"heads\" weight {heads} then add 1 to score\n\
             chance choose \"tails\" weight {tails}\nwin when score = 2"
        ))
    };
    assert!(matches!(compared(&coin(1, 2), &coin(3, 6)), Comparison::Same { .. }));
    let Comparison::Different(Some(parting)) = compared(&coin(1, 2), &coin(2, 1)) else { panic!() };
    assert_eq!(parting.difference, Difference::Odds);
}

#[test]
fn a_parting_between_other_names_is_one_that_no_map_mirrors() {
    // Every game of Jam that is not yet won is also a game of misère, under some map.
    let Comparison::Different(Some(parting)) = compared(&Game::shipped("jam", &[]), &Game::shipped("misere", &[]))
    else {
        panic!()
    };
    assert_eq!((parting.moves().len(), parting.difference), (5, Difference::Results([Some(Some(0)), Some(Some(1))])));
}

#[test]
fn a_repetition_can_be_the_same_as_a_limit_on_moves() {
    let passing = |rule: &str| Game::of_text(&format!("game \"Pass\"\nplayers A, B\nboard cells(c)\npass\n{rule}"));
    let thrice = passing("draw when repeated(3)");
    assert!(matches!(compared(&thrice, &passing("draw when moves = 4")), Comparison::Same { .. }));
    assert!(matches!(compared(&thrice, &passing("draw when moves = 5")), Comparison::Different(Some(_))));
}

#[test]
fn a_set_stands_for_the_set_of_its_cells() {
    let cram = |board: &str, dominoes: &str| {
        Game::of_text(&format!(
            "game \"Cram\"\nplayers A, B\nboard {board}\nplace on ({dominoes}) within empty\nlose when stuck"
        ))
    };
    let in_a_row = cram("grid(4, 1)", "line(2)");
    let listed = cram("cells(p, q, r, s)", "[{p, r}, {r, s}, {s, q}] where some empty");
    let Comparison::Same { cells, .. } = compared(&in_a_row, &listed) else { panic!() };
    let images: String = cells.iter().map(|(_, image)| &image[..]).collect();
    assert!(images == "prsq" || images == "qsrp", "{images}");
    // The three moves block each other in the same way, but no map of cells carries them over.
    let larger = cram("cells(p, q, r, s, t)", "[{p, r, t}, {r, s}, {s, q}]");
    assert!(matches!(compared(&in_a_row, &larger), Comparison::Different(_)));
}

/// Every game of up to so many moves, as a tree whose moves are called by `name`. The flag says if one was longer.
fn tree(machine: &mut dyn Machine, name: &dyn Fn(Move) -> String, depth: usize) -> (String, bool) {
    let (position, history, mut legal) = (machine.position().to_vec(), machine.history().len(), Vec::new());
    machine.moves(&mut legal);
    let weights: Vec<u64> = pair::lowest_terms(machine.weights()).collect();
    let (status, mut is_cut_off, mut branches) = (machine.status(), depth == 0 && !legal.is_empty(), Vec::new());
    for (at, made) in legal.into_iter().enumerate().filter(|_| depth > 0) {
        machine.history().truncate(history);
        let played = machine.play_from(&position, made).is_ok();
        let (branch, goes_on) = if played { tree(machine, name, depth - 1) } else { ("fault".to_owned(), true) };
        branches.push(format!("{} {:?} {branch}", name(made), weights.get(at)));
        is_cut_off |= goes_on;
    }
    branches.sort_unstable();
    let state = status.outcome().map(Outcome::winner).ok_or(status.to_move());
    (format!("({state:?} {})", branches.join(" ")), is_cut_off)
}

/// A small game, and the same with one ending or `must leave` left out.
fn without_a_rule(rng: &mut Rng) -> [String; 2] {
    let text = small_game(rng);
    let rules: Vec<&str> = text.lines().skip_while(|line| !line.starts_with("stage")).skip(1).collect();
    let rule = rules[rng.below(rules.len())];
    [text.lines().filter(|line| *line != rule).collect::<Vec<_>>().join("\n"), text]
}

#[test]
fn agrees_with_playing_every_game() {
    let (mut same, mut different) = (0, 0);
    for seed in seeds(160) {
        let mut rng = Rng::new(seed);
        let texts = if seed % 2 == 0 { samples::before_and_after_an_edit(&mut rng) } else { without_a_rule(&mut rng) };
        let games = texts.each_ref().map(|text| Game::of_text(text));
        let trees = |by_name: bool, depth: usize| {
            games.each_ref().map(|game| {
                let mut referee = game.referee();
                referee.history().begin();
                referee.start().unwrap();
                tree(&mut referee, &|made| if by_name { made.written(&game.rules) } else { String::new() }, depth)
            })
        };
        let depth = (2..14).find(|depth| trees(false, *depth).iter().any(|(tree, _)| tree.len() > 1500)).unwrap_or(14);
        let budget = Budget { nodes: Some(50_000), ..Budget::default() };
        match compare(games.each_ref(), &budget, &Arc::default()) {
            Ok(Comparison::Same { .. }) => {
                let [first, second] = trees(false, depth);
                assert!(first == second, "called the same:\n{}", texts.join("\n\n"));
                same += 1;
            }
            Ok(Comparison::Different(_)) => {
                let [first, second] = trees(true, depth);
                assert!(first != second || first.1, "called different:\n{}", texts.join("\n\n"));
                different += 1;
            }
            Ok(Comparison::Unsure(..)) => {}
            Err((side, faulted)) => {
                let met = Root { game: &games[side], moves: &faulted.moves }.machine().err();
                assert_eq!(met.map(|it| it.fault), Some(faulted.fault), "{}", texts[side]);
            }
        }
    }
    assert!(same > 30 && different > 20, "{same}, {different}");
}
