//! The engine against the plain evaluator, and its machine code against its interpreter.

use super::Runnable;
use crate::engine::game::Game;
use crate::engine::lower;
use crate::language::diagnostic::Code;
use crate::language::source::SHIPPED;
use crate::language::text::Source;
use crate::model::bits::Modern;
use crate::model::plain::{Referee, set_up};
use crate::model::position::{Cause, Duplicates, Fault, Machine, Move};
use crate::model::rng::Rng;
use crate::testing::random_rules::{ALL_BOARDS, SMALL_BOARDS, random_opening, random_rules};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Portable,
    Interpreted,
    /// Where machine code can run, and otherwise the same as `Interpreted`.
    Compiled,
}

/// Cranelift is slow in a build for tests, so just one case in so many is compiled.
fn sometimes_compiled(case: u64, among: u64) -> Way {
    if case.is_multiple_of(among) { Way::Compiled } else { Way::Interpreted }
}

fn runnable(game: &Game, duplicates: Duplicates, way: Way) -> Option<Runnable> {
    let runnable = Runnable::new(lower::plan(&game.rules, &game.layout, duplicates)?);
    #[cfg(all(feature = "system", target_arch = "x86_64"))]
    if way == Way::Compiled {
        return Some(Runnable { compilation: crate::engine::native::Compilation::eager().into(), ..runnable });
    }
    Some(runnable)
}

/// Asserts that two machines draw the same moves, list them in the same order, and count the same work.
fn assert_indistinguishable(game: &Game, mut machines: [Box<dyn Machine>; 2], seed: u64, most_work: u64) {
    let mut rngs = [Rng::new(seed), Rng::new(seed)];
    for round in 0..300 {
        let [a, b] = [0, 1].map(|at| {
            let (machine, rng, mut trail, mut moves) = (&mut machines[at], &mut rngs[at], Vec::new(), Vec::new());
            let result = match rng.below(4) {
                _ if round == 0 || machine.move_count() == 0 => {
                    if rng.below(4) == 0 {
                        machine.history().pretend(rng.below(4) as i64)
                    } else {
                        machine.history().begin()
                    }
                    machine.start().map(|()| 0)
                }
                0 => machine.play(machine.random_move(rng)).map(|()| 1),
                limit => machine.playout(rng, limit * limit, (round % 2 == 0).then_some(&mut trail)),
            };
            machine.moves(&mut moves);
            (result, trail, result.is_ok().then(|| (moves, machine.work(), view(&mut **machine))))
        });
        assert_eq!(a, b, "{}", game.source().text);
        if a.0.is_err() || machines[0].work() > most_work {
            break;
        }
    }
}

/// All that a caller can see of a machine.
fn view(machine: &mut dyn Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut moves = Vec::new();
    machine.moves(&mut moves);
    assert_eq!(moves.len(), machine.move_count());
    let mut weighted: Vec<(Move, Option<u64>)> =
        moves.iter().enumerate().map(|(at, made)| (*made, machine.weights().get(at).copied())).collect();
    weighted.sort_unstable();
    (machine.position().to_vec(), machine.endings_applied().to_vec(), machine.history().len(), weighted)
}

/// Whether play can go on. The two may reach a limit on work at different points, and look ahead in different orders.
fn agree(game: &Game, plain: Result<(), Fault>, fast: Result<(), Fault>, context: &dyn Fn() -> String) -> bool {
    let is_limit = |result: Result<(), Fault>| {
        result.is_err_and(|fault| matches!(fault.cause, Cause::TooMuchWork | Cause::TooManyMoves))
    };
    let site = |fault: Fault| game.rules.leaves.is_empty().then_some(fault.site);
    if !is_limit(plain) && !is_limit(fast) {
        assert_eq!(plain.map_err(site), fast.map_err(site), "{plain:?} and {fast:?} in {}", context());
    }
    plain.is_ok() && fast.is_ok()
}

/// Plays random games on both, by each way into the engine.
fn compare(game: &Game, duplicates: Duplicates, way: Way, rng: &mut Rng, most_work: u64) {
    let Some(engine) = runnable(game, duplicates, way) else {
        return assert!(set_up(&game.rules, &game.layout).is_err(), "no plan for {}", game.source().text);
    };
    let machine = |modern| engine.machine(&game.rules, &game.layout, modern);
    if way == Way::Compiled {
        assert_indistinguishable(game, [machine(Modern::detect()), machine(None)], rng.next(), most_work);
    }
    let mut fast = machine(Modern::detect().filter(|_| way != Way::Portable));
    let mut plain = Referee::new(&game.rules, duplicates);
    for _ in 0..6 {
        let mut made: Vec<Move> = Vec::new();
        let describe = |made: &[Move]| {
            format!(
                "{}\nfrom {:?}\nafter {:?}",
                game.source().text,
                game.rules.opening,
                made.iter().map(|made| made.written(&game.rules)).collect::<Vec<_>>()
            )
        };
        plain.history().begin();
        fast.history().begin();
        let mut goes_on = agree(game, plain.start(), fast.start(), &|| describe(&made));
        while goes_on {
            assert_eq!(view(&mut plain), view(&mut *fast), "{}", describe(&made));
            if plain.move_count() == 0 || made.len() > 400 || plain.work() > most_work {
                break;
            }
            let (position, mut trail) = (plain.position().to_vec(), Vec::new());
            let (limit, way) = (1 + rng.below(4), rng.below(4));
            let result = match way {
                0 => fast.playout(rng, limit, Some(&mut trail)).map(drop),
                1 => fast.playout_from(&position, rng, limit, Some(&mut trail)).map(drop),
                _ => {
                    trail.push((plain.status().to_move(), plain.random_move(rng)));
                    if way == 2 {
                        fast.play_from(&position, trail[0].1)
                    } else {
                        fast.load(&position).and_then(|()| fast.play(trail[0].1))
                    }
                }
            };
            let expected = trail.iter().try_for_each(|(player, chosen)| {
                let mut legal = Vec::new();
                plain.moves(&mut legal);
                assert!(
                    legal.contains(chosen) && *player == plain.status().to_move(),
                    "{chosen:?} in {}",
                    describe(&made)
                );
                made.push(*chosen);
                plain.play(*chosen)
            });
            // A playout does not try the moves that it does not draw.
            let is_passed_over = way < 2 && expected.is_err() && !game.rules.leaves.is_empty();
            goes_on = !is_passed_over && agree(game, expected, result, &|| describe(&made));
        }
        if plain.work() > most_work {
            break;
        }
    }
}

#[test]
fn every_shipped_game_has_a_plan_that_agrees() {
    for (name, _) in SHIPPED {
        for (duplicates, way) in [(Duplicates::Merge, Way::Compiled), (Duplicates::Keep, Way::Portable)] {
            compare(&Game::shipped(name, &[]), duplicates, way, &mut Rng::new(1), 2_000_000);
        }
    }
}

#[test]
fn every_feature_file_has_a_plan_that_agrees() {
    let files: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/features")).unwrap().collect();
    assert!(files.len() > 20);
    for file in files {
        let game = Game::open(&file.unwrap().path().to_string_lossy(), &[]).unwrap();
        compare(&game, Duplicates::Merge, Way::Compiled, &mut Rng::new(1), 500_000);
    }
}

#[test]
fn shipped_games_agree_from_any_position() {
    let mut rng = Rng::new(4);
    for (name, _) in SHIPPED {
        let game = Game::shipped(name, &[]);
        for game in [(); 2].map(|()| random_opening(&mut rng, &game)).into_iter().flatten() {
            compare(&game, Duplicates::Merge, Way::Interpreted, &mut rng, 300_000);
        }
    }
}

#[test]
fn shipped_games_agree_on_boards_of_every_width() {
    for size in [5, 8, 9, 12, 17, 20] {
        let (square, oblong) = ([("size", size)], [("width", size), ("height", size - 1)]);
        for (name, options) in [
            ("hex", &square[..]),
            ("reversi", &square),
            ("pente", &square),
            ("breakthrough", &oblong),
            ("connect-four", &oblong),
        ] {
            compare(&Game::shipped(name, options), Duplicates::Merge, Way::Compiled, &mut Rng::new(2), 500_000);
        }
    }
}

fn random_files_agree(boards: &[&'static str], files: u64) {
    for seed in crate::testing::seeds(files) {
        let mut rng = Rng::new(seed);
        let text = random_rules(&mut rng, boards);
        let game = match Game::compile(&Source::new("random.tat", None, &text), &[]) {
            Err(errors) if errors[0].code == Code::Limit => continue,
            compiled => compiled.unwrap_or_else(|errors| panic!("{text}\n{}", errors[0].message)),
        };
        let way = if seed % 3 == 0 { Way::Portable } else { sometimes_compiled(seed, 8) };
        let duplicates = if seed % 5 == 0 { Duplicates::Keep } else { Duplicates::Merge };
        compare(&game, duplicates, way, &mut rng, 150_000);
        if let Some(game) = random_opening(&mut rng, &game) {
            compare(&game, duplicates, way, &mut rng, 100_000);
        }
    }
}

#[test]
fn random_rule_files_agree_on_every_board() {
    random_files_agree(ALL_BOARDS, 200);
}

#[test]
fn random_rule_files_agree_through_whole_games() {
    random_files_agree(SMALL_BOARDS, 400);
}

/// Asserts that a playout's first move is any of so many, each about as often as the others.
fn assert_uniform(game: &Game, moves: usize) {
    let (mut machine, mut rng, mut trail) = (game.machine(), Rng::new(3), Vec::new());
    machine.start().unwrap();
    let start = machine.position().to_vec();
    for _ in 0..400 * moves {
        machine.playout_from(&start, &mut rng, 1, Some(&mut trail)).unwrap();
    }
    trail.sort_unstable();
    let counts: Vec<usize> = trail.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    assert_eq!(counts.len(), moves, "{}", game.rules.title);
    assert!(counts.iter().all(|count| (310..490).contains(count)), "{}: {counts:?}", game.rules.title);
}

#[test]
fn random_moves_are_uniform() {
    for (name, moves) in [("gomoku", 225), ("breakthrough", 22), ("amazons", 80), ("numerical", 45), ("kalah", 6)] {
        assert_uniform(&Game::shipped(name, &[]), moves);
    }
}

/// Half the moves break the condition, and a third of the rest fall short of the best number.
#[test]
fn playouts_draw_evenly_among_the_moves_that_stay() {
    for (rule, moves) in [("", 6), ("must leave highest min(y(to), 2)", 4)] {
        let text =
            format!("game \"Even\"\nplayers X, O\nboard grid(4, 3)\nplace on empty\nmust leave x(to) < 3\n{rule}");
        assert_uniform(&Game::of_text(&text), moves);
    }
}

/// Of the nine moves that stay, three go on to a stage, and so are judged by the search.
#[test]
fn playouts_draw_evenly_where_some_moves_go_on() {
    let rules = "place on empty & row(1..2)\nplace on empty & row(3) then continue more
        stage more { take last }\nmust leave no mine & column(4) and not (no mine and x(to) = 1)";
    assert_uniform(&Game::of_text(&format!("game \"Even\"\nplayers X, O\nboard grid(4, 3)\n{rules}")), 9);
}

const COSTLY_WHENS: [&str; 5] = [
    "place on empty when count(group(to, empty, orthogonal)) > 2",
    "place any on empty when chosen = king or count(group(to, empty, orthogonal)) < 9",
    "move mine to step(from) & empty when x(to) > 1 and count(group(to, (mine | to) - from)) > 1",
    "place king on line(2) within empty when some group(a2, empty - to, orthogonal) & column(5)",
    "must take theirs when count(group(to, theirs, orthogonal)) = 3\nplace man on empty\nchoose \"wait\"",
];

#[test]
fn a_costly_when_is_asked_only_of_the_drawn_move() {
    for (rules, board) in COSTLY_WHENS.into_iter().zip(["grid(5, 4)", "grid(9, 8)"].into_iter().cycle()) {
        let head = format!("game \"Costly\"\nplayers X, O\nboard {board}\npieces man, king\nstart on home(1)");
        let game = Game::of_text(&format!("{head}\n{rules}\npass when stuck"));
        assert!(game.plan_text().unwrap().contains("Draw {"), "{rules}");
        for way in [Way::Portable, Way::Compiled] {
            compare(&game, Duplicates::Merge, way, &mut Rng::new(7), 3_000_000);
        }
    }
    let uneven = "place on empty when x(to) + count(group(to, empty - column(2))) < 10\nchoose \"wait\"";
    assert_uniform(&Game::of_text(&format!("game \"Even\"\nplayers X, O\nboard grid(4, 3)\n{uneven}")), 10);
}

#[test]
fn work_counts_every_round_of_a_flood_in_a_when_or_a_must_leave() {
    let head = "game \"Walls\"\nplayers X, O\nboard grid(17, 17)\n";
    for rules in [
        "place on empty when some group(a1, empty - to, orthogonal) & q17",
        "place on empty\nmust leave some group(a1, empty, orthogonal) & q17",
    ] {
        let mut machine = Game::of_text(&format!("{head}{rules}")).machine();
        machine.start().unwrap();
        let (floods, rounds, words) = (17 * 17 - 2, 2 * 16, 6);
        assert!(machine.work() > floods * rounds * words / 2, "{rules}: {}", machine.work());
    }
}

/// Idioms that have rewrites of their own, which random files seldom hit on.
#[test]
fn distances_single_groups_and_counted_lines_agree() {
    for board in ["grid(6, 5) without c3", "hexagon(4)", "grid(3, 3, 3)", "torus(5, 4)", "grid(13, 11)"] {
        let game = Game::of_text(&format!(
            "game \"Idioms\"
            players X, O
            board {board}
            pieces man, king
            start on home(1)
            move mine to all where count(between(from, it)) + 1 = count(step(from) & filled) and no between(from, it) & theirs
            take filled where count(between(it, last)) < count(mine) - 3 or some between(it, last) & king
            place any on empty & cover(line(3) where count(it & man) = 1 and count(it & king) = 1 and count(it & empty) = 1)
            place king on empty & home(2)
            choose \"one\" when some theirs where group(it, theirs) = theirs
            choose \"up\" when some mine where group(it, mine, up | left | right) = mine
            choose \"both\" when some line(2) where (count(it & mine) = 1 and count(it & man) = 1)
            pass when stuck"
        ));
        let mut rng = Rng::new(6);
        for game in [random_opening(&mut rng, &game).unwrap(), game] {
            compare(&game, Duplicates::Merge, Way::Interpreted, &mut rng, 10_000_000);
        }
    }
}

#[cfg(all(feature = "system", target_arch = "x86_64"))]
#[test]
fn machine_code_comes_by_itself_and_seldom_declines() {
    if Modern::detect().is_none() {
        return;
    }
    let game = Game::of_text(
        "game \"Steps\"\nplayers X, O\nboard grid(3, 3)\nstart on home(1)\nmove mine to step(from) & empty\ndraw when repeated(2)",
    );
    let engine = runnable(&game, Duplicates::Merge, Way::Interpreted).unwrap();
    let (mut machine, mut rng, mut trail) =
        (engine.machine(&game.rules, &game.layout, Modern::detect()), Rng::new(1), Vec::new());
    let mut play = || {
        machine.history().begin();
        machine.start().unwrap();
        trail.clear();
        machine.playout(&mut rng, 100, Some(&mut trail)).unwrap();
    };
    let started = web_time::Instant::now();
    while engine.compilation.code().is_none() {
        assert!(started.elapsed().as_secs() < 600, "the plan was never compiled");
        play();
    }
    (0..2000).for_each(|_| play());
    assert!(engine.compilation.declined.load(std::sync::atomic::Ordering::Relaxed) < 5);
}
