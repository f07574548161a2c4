use super::*;
use crate::language::diagnostic::Code;
use crate::language::text::Source;
use crate::model::position::{Choice, Machine, Move};
use crate::model::rng::Rng;
use crate::testing::random_rules::{ALL_BOARDS, SMALL_BOARDS, random_rules};
use crate::testing::seeds;
use crate::testing::small_games::{moving_game, small_game};

fn symmetries_of(game: &Game) -> Symmetries {
    Symmetries::of(game, &Budget::default())
}

#[test]
fn shipped_games_have_the_symmetries_of_their_rules() {
    let expected = [
        ("tic-tac-toe", 8),
        ("jam", 8),
        ("magic-square", 8),
        ("connect-four", 2),
        ("breakthrough", 2),
        ("hex", 2),
        ("sim", 720),
        ("qubic", 192),
        ("three-d", 48),
        ("nine-mens-morris", 16),
        ("tit-tat-toe", 1),
    ];
    for (name, count) in expected {
        assert_eq!((name, symmetries_of(&Game::shipped(name, &[])).count()), (name, count));
    }
}

#[test]
fn whatever_the_rules_mention_is_kept() {
    for (rule, count) in [
        ("win when a1 in mine", 2),
        ("value 2 on b1\nwin when value(mine) = 2", 2),
        ("value 2 on b1", 8),
        ("start X on b1", 8),
        ("win when x(to) = count(mine)", 2),
        ("win when some step(mine, up | right) & theirs", 2),
        ("win when some slide(to, if(me = X, up, right))", 1),
        ("win when home(count(theirs)) in mine", 2),
        ("choose \"a1\"", 1),
        ("piles\nmove mine to step(from)\nwin when pile(to) = 3", 8),
        ("must leave no mine & a1", 2),
        ("take line(2, orthogonal) within theirs", 8),
        ("move line(2) within filled to line(2) within empty", 1),
        ("pass then shift all along route(a1-b1-c1-c2-c3-b3-a3-a2-a1)", 4),
    ] {
        let game = Game::of_text(&format!("game \"Variant\" extends \"tic-tac-toe\"\n{rule}"));
        assert_eq!(symmetries_of(&game).count(), count, "{rule}");
    }
}

#[test]
fn owners_are_forgotten_only_where_no_rule_asks() {
    for (rule, are_one) in [("win when filled has line(3)", true), ("win when theirs has line(3)", false)] {
        let game = Game::of_text(&format!("game \"Variant\" extends \"tic-tac-toe\"\nthree: {rule}"));
        let least = |cells: [usize; 2]| {
            let mut machine = game.machine();
            machine.start().unwrap();
            for cell in cells {
                machine.play(Move::new(0, Choice::Place { kind: 0, to: Cell::new(cell) })).unwrap();
            }
            let mut position = machine.position().to_vec();
            symmetries_of(&game).least(&mut position, &mut Scratch::default());
            position
        };
        assert_eq!(least([0, 1]) == least([1, 0]), are_one, "{rule}");
    }
}

#[test]
fn a_group_that_is_too_large_is_cut_down_to_a_subgroup() {
    let game = Game::of_text("game \"Free\"\nplayers X, O\nboard cells(1..16)\nplace on empty\nlose when stuck");
    assert_eq!(symmetries_of(&game).count(), 720);
}

/// Plays random games beside their images.
fn assert_symmetric(game: &Game, rng: &mut Rng, context: &str) {
    let (symmetries, mut scratch) = (symmetries_of(game), Scratch::default());
    for _ in 0..4 {
        let map = &symmetries.maps()[rng.below(symmetries.count())];
        let turn = |cells: CellSet| cells.iter().map(|cell| map[cell.index()]).collect::<CellSet>();
        let is_image = |image: Move, made: Move| {
            let ((from, to), is_named) = (made.choice().cells(&game.rules), made.choice().to().is_none());
            let is_word = is_named && !matches!(made.choice(), Choice::Sets { .. });
            (image.rule(), image.choice().chosen()) == (made.rule(), made.choice().chosen())
                && image.choice().cells(&game.rules) == (turn(from), turn(to))
                && (!is_word || image == made)
        };
        let (mut own, mut image, layout) = (game.machine(), game.machine(), &game.layout);
        if own.start().is_err() {
            return;
        }
        let mut position = own.position().to_vec();
        for at in (0..layout.sets).map(|set| set * layout.width) {
            layout.write_set(&mut position, at, turn(layout.set(own.position(), at)));
        }
        if let Some(piles) = &layout.piles {
            map.iter()
                .enumerate()
                .for_each(|(cell, to)| position[piles.at + to.index()] = own.position()[piles.at + cell]);
        }
        image.load(&position).unwrap();
        for _ in 0..60 {
            let [mut ours, mut theirs] = [own.position().to_vec(), image.position().to_vec()];
            symmetries.least(&mut ours, &mut scratch);
            symmetries.least(&mut theirs, &mut scratch);
            assert_eq!((ours, own.move_count()), (theirs, image.move_count()), "{context}");
            if own.move_count() == 0 {
                break;
            }
            let (chosen, mut legal) = (own.random_move(rng), Vec::new());
            image.moves(&mut legal);
            let played = image.play(legal.into_iter().find(|legal| is_image(*legal, chosen)).expect(context));
            assert_eq!(own.play(chosen).is_ok(), played.is_ok(), "{context}");
            if played.is_err() {
                break;
            }
        }
    }
}

#[test]
fn the_image_of_a_game_is_a_game() {
    for seed in seeds(80) {
        let mut rng = Rng::new(seed);
        for text in [
            small_game(&mut rng),
            moving_game(&mut rng),
            random_rules(&mut rng, SMALL_BOARDS),
            random_rules(&mut rng, ALL_BOARDS),
        ] {
            match Game::compile(&Source::new("sample.tat", None, &text), &[]) {
                Ok(game) => assert_symmetric(&game, &mut rng, &text),
                Err(errors) => assert!(errors.iter().all(|error| error.code == Code::Limit), "{text}"),
            }
        }
    }
    for name in crate::language::source::SHIPPED.iter().map(|(name, _)| name) {
        assert_symmetric(&Game::shipped(name, &[]), &mut Rng::new(0), name);
    }
}

#[test]
fn a_change_of_sides_is_certain_only_where_no_rule_tells_them_apart() {
    for (rule, is_certain) in [
        ("start X on b1\nhand 3\nwin when count(theirs) > hand(next)", true),
        ("X wins when a1 in filled", false),
        ("win when b1 in O", false),
        ("win when to in edge(forward)", false),
        ("win when home(count(theirs)) in mine", false),
        ("var leader = X\nwin when me = leader", false),
        ("pass then again", false),
    ] {
        let game = Game::of_text(&format!("game \"Variant\" extends \"tic-tac-toe\"\n{rule}"));
        assert_eq!(
            Exchange::of(&game, &vec![0; game.layout.len]).is_some_and(|it| it.is_certain),
            is_certain,
            "{rule}"
        );
    }
}

#[test]
fn a_change_of_sides_changes_nothing_else() {
    let mut changed = 0;
    for seed in seeds(150) {
        let mut rng = Rng::new(seed);
        for text in [small_game(&mut rng), moving_game(&mut rng), random_rules(&mut rng, SMALL_BOARDS)] {
            let game = Game::of_text(&text);
            let (mut own, mut image) = (game.machine(), game.machine());
            let exchange = own.start().ok().and_then(|()| Exchange::of(&game, own.position()));
            let Some(exchange) = exchange.filter(|exchange| exchange.is_certain) else { continue };
            let reduced = |machine: &dyn Machine| {
                let mut position = machine.position().to_vec();
                exchange.give_first_the_move(&mut position);
                position
            };
            for _ in 0..40 {
                let mover = own.status().to_move();
                image.load(&reduced(&*own)).unwrap();
                assert_eq!(own.move_count(), image.move_count(), "{text}");
                let Some(chosen) = (own.move_count() > 0).then(|| own.random_move(&mut rng)) else { break };
                let (Ok(()), played) = (own.play(chosen), image.play(chosen)) else { break };
                assert!(played.is_ok() && own.status().to_move() != mover, "{text}");
                assert_eq!(reduced(&*own), reduced(&*image), "{text}");
                changed += mover;
            }
        }
    }
    assert!(changed > 200, "{changed}");
}
