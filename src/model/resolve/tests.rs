//! What variants inherit, what names mean, and where the limits lie.

use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Source;
use crate::model::position::Machine;
use crate::model::rng::Rng;
use crate::model::typed::Value;
use crate::testing::mutation::for_each_mutant;

const VARIANT: &str = "game \"Variant\" extends \"tic-tac-toe\"\n";

fn errors(text: &str) -> Vec<Diagnostic> {
    Game::compile(&Source::new("sample.tat", None, text), &[]).err().unwrap_or_default()
}

fn codes(statements: &str) -> Vec<Code> {
    errors(&format!("{VARIANT}{statements}")).iter().map(|error| error.code).collect()
}

#[test]
fn new_endings_go_before_the_first_inherited_draw_and_labels_keep_their_place() {
    let game =
        Game::of_text(&format!("{VARIANT}draw when moves = 7\nlose when b2 in mine\nthree: win when a1 in mine"));
    let order: Vec<&str> = game.rules.endings.iter().map(|ending| ending.origin.location.text()).collect();
    assert_eq!(
        order,
        ["three: win when a1 in mine", "lose when b2 in mine", "full: draw when no empty", "draw when moves = 7"]
    );
}

#[test]
fn new_names_hide_nothing_in_the_base() {
    assert_eq!(codes("let line = 3\nplayers mine, empty\nwin when moves = line"), []);
    assert_eq!(codes("let line = 3\nwin when mine has line(3)"), [Code::WrongType]);
}

#[test]
fn each_misuse_gets_its_code() {
    for (statement, code) in [
        ("place on step(to)", Code::WrongType),
        ("place on empty when repeated(2)", Code::WrongType),
        ("win when mine has line(count(mine))", Code::WrongType),
        ("win when some it", Code::WrongType),
        ("var ways = around", Code::WrongType),
        ("board hex(3, 3)\nwin when mine has line(3, diagonal)", Code::WrongType),
        ("place on empty when some before(mine)", Code::WrongType),
        ("lose when stuck and some before(mine)", Code::WrongType),
        ("win when some before(before(mine))", Code::WrongType),
        ("win when before(repeated(2))", Code::WrongType),
        ("shade before(mine)", Code::WrongType),
        ("draw when repeated(2, moves)", Code::WrongType),
        ("pass then shift all along if(moves > 1, up, sideways)", Code::WrongType),
        ("pass then shift all along if(moves > 1, up, down) | if(moves > 2, left, 0 * up)", Code::WrongType),
        ("let push(way) = shift all along way\npass then push(moves * sideways)", Code::WrongType),
        ("board tracks(a-b-c)\ndrop three\npass then shift all along around", Code::WrongType),
        ("take step(mine, up + if(moves > 1, up, route(a1-b1)))", Code::WrongType),
        ("take [step(mine, way + up) for way in up | route(a1-b1)]", Code::WrongType),
        ("take [mine & cover(line(n)) for n in 1..2]", Code::WrongType),
        ("win when mine has line(2, moves * up)", Code::WrongType),
        ("take step(mine, route(a1))", Code::WrongType),
        ("board grid(3, 3) without b1\ntake step(mine, route(a1-b1))", Code::WrongType),
        ("board cells(a, b)\nwin when mine has shapes(a)", Code::WrongType),
        ("pass for n in 1..moves", Code::WrongType),
        ("pass for n in 3", Code::WrongType),
        ("pass then put 2 of piece on a1", Code::WrongType),
        ("piles\nsow rows along up", Code::WrongType),
        ("pass then add 1 to hand", Code::WrongType),
        ("pieces a, b\nhand 1\npass then add 1 to hand", Code::WrongType),
        ("pieces a, b\nhand 1 of a\nwin when hand(b) = 0", Code::WrongType),
        ("pieces a \"1\" \"2\" \"3\"", Code::WrongType),
        ("players A, B, C\nmay swap", Code::WrongType),
        ("take step(mine, route(a1-b1, a1-a2))", Code::Duplicate),
        ("take step(mine, route(a1-b1, c1-b1))", Code::Duplicate),
        ("piles\npiles", Code::Duplicate),
        ("board cells(1..3)\nnumber all", Code::Duplicate),
        ("take step(mine, route(a1-d4))", Code::UnknownName),
        ("let f = step(mine, way)\ntake f for way in around", Code::UnknownName),
        ("drop piles", Code::UnknownName),
        ("pass for n in 1..100001", Code::Limit),
        ("Y wins when no empty", Code::UnknownName),
        ("let idle(cells) = cells | emtpy", Code::UnknownName),
        ("drop nothing", Code::UnknownName),
        ("var a = b\nvar b = a", Code::Cycle),
        ("let twice = 1\nvar twice = 2", Code::Duplicate),
        ("pieces king, King", Code::Duplicate),
        ("option size = 9 in 1..4", Code::BadOption),
        ("board grid(27, 3)", Code::Limit),
        ("board grid(26, 26, 2)", Code::Limit),
        ("pieces 1..65", Code::Limit),
        ("choose 1..100001", Code::Limit),
        ("board grid(9, 9)\nwin when mine has subsets(all, 4)", Code::Limit),
    ] {
        assert_eq!(codes(statement), [code], "{statement}");
    }
}

#[test]
fn help_names_the_cure() {
    for (statement, cure) in [
        ("win when mine in line(3)", "`has`"),
        ("win when X = line(3)", "`has`"),
        ("win when to in line(3)", "cover(line(3))"),
        ("lose when no moves", "`lose when stuck`"),
        ("board cells(1..9)\nwin when to + 1 = 5", "value(to)"),
        ("pass then again if to = b2 else add 1 to score", "its own condition"),
        ("pass then if to = b2 then again", "`then again if"),
        ("pass then again if to = b2 otherwise remove a1", "its own condition"),
        ("pass then again if to = b2 otherwise again", "its own condition"),
        ("place on empty then move a1 to a2", "`shift a1 along up`"),
        ("place on empty then again, take a1", "`remove CELLS`"),
        ("place on empty then pass", "`continue extra`"),
        ("choose 1 to 6", "`choose 1..6`"),
        ("must leave count(mine)", "`highest` or `lowest`"),
        ("piles\nstart 4 piece on all", "`4 of`"),
        ("take step(mine, -up)", "`-1 * up`"),
        ("pass when moves > 1 for n in 1..2", "for way in orthogonal when"),
        ("shared pieces 1..3\nplace moves on empty", "is no kind"),
        ("start X on a1, b1", "{a1, b1}"),
    ] {
        let help = errors(&format!("{VARIANT}{statement}")).remove(0).help.unwrap_or_default();
        assert!(help.contains(cure), "{statement}: {help}");
    }
}

#[test]
fn what_is_just_within_a_limit_compiles() {
    let long_chain = format!("win when some {}", ["step(mine)"; 5_000].join(" | "));
    for statement in
        ["board grid(16, 16, 4)", "pieces 1..64", "choose 1..100000", "win when 1 / 0 = 1 and false", &long_chain]
    {
        assert_eq!(codes(statement), [], "{statement}");
    }
}

#[test]
fn a_replaced_name_of_the_wrong_type_is_pointed_at() {
    let errors = errors("game \"Variant\" extends \"reversi\"\nlet size = true");
    assert!(!errors.is_empty());
    assert!(
        errors.iter().all(|error| error.related.iter().any(|(location, _)| location.text() == "let size = true")),
        "{errors:?}"
    );
}

#[test]
fn parameters_and_as_names_do_not_count_as_uses() {
    let game = Game::of_text(&format!(
        "{VARIANT}let a = 1\nlet b = 2\nlet c = 3\nlet f(a) = a + c\nwin when some mine as b where f(x(b)) > 5"
    ));
    let unused: Vec<String> = game.unused().into_iter().map(|warning| warning.message).collect();
    assert_eq!(unused, ["nothing uses the let `a`", "nothing uses the let `b`"]);
}

#[test]
fn names_made_by_for_are_no_uses_either() {
    let game = Game::of_text(&format!(
        "{VARIANT}let a = 1\nlet b = 2\nlet c = a1\ntake row(a) for a in 1..2\ntake [b for b in c]"
    ));
    let unused: Vec<String> = game.unused().into_iter().map(|warning| warning.message).collect();
    assert_eq!(unused, ["nothing uses the let `a`", "nothing uses the let `b`"]);
}

#[test]
fn shapes_are_turned_in_every_way_that_the_board_has() {
    for (board, cells, copies) in [
        ("grid(4, 4)", "{a1, a2, a3, b1}", 48),
        ("grid(3, 3) without b2", "{a1, a2, b1}", 4),
        ("torus(4, 4)", "{a1, a2, a3, b1}", 8 * 16),
        ("torus(2, 3)", "{a1, a2, a3}", 2),
        ("hexagon(2)", "{b2, c2}", 12),
        ("hexagon(2)", "{b2, c2, b3}", 6),
        ("hexagon(2)", "{a2, b2, c2, a3}", 12),
        ("grid(2, 2, 2)", "{Aa1, Ab1, Ab2, Bb2}", 24),
    ] {
        let game = Game::of_text(&format!("{VARIANT}board {board}\nmark: place on shapes({cells})"));
        let mut referee = game.referee();
        referee.start().unwrap();
        assert_eq!(referee.move_count(), copies, "{cells} on {board}");
    }
}

#[test]
fn what_is_no_part_of_the_rules_adds_nothing_to_a_position() {
    let plain = Game::of_text(VARIANT);
    let shaded = Game::of_text(&format!("{VARIANT}shade last | row(moves + score) for next\nmay swap\nnumber all"));
    assert_eq!((shaded.layout.len, shaded.rules.uses, shaded.rules.score), (plain.layout.len, plain.rules.uses, None));
    assert!(!shaded.rules.stages[0].keeps_last && shaded.rules.shades.len() == 1);
}

#[test]
fn cells_are_numbered_along_rows_from_a_corner() {
    for (statement, first_two) in [
        ("number all", ["{a3}", "{b3}"]),
        ("number all - c1 from bottom right", ["{b1}", "{a1}"]),
        ("number columns", ["{a1, a2, a3}", "{b1, b2, b3}"]),
    ] {
        let rules = Game::of_text(&format!("{VARIANT}{statement}")).rules;
        assert_eq!([0, 1].map(|at| Value::Cells(rules.numbered[at]).written(&rules)), first_two);
    }
}

#[test]
fn a_rule_is_quoted_without_what_it_is_called() {
    let rules = Game::of_text(&format!("{VARIANT}three: win when no empty\n  called \"a  full board\"")).rules;
    let origin = &rules.endings[0].origin;
    assert_eq!((origin.location.text(), origin.called.as_deref()), ("three: win when no empty", Some("a full board")));
}

#[test]
fn fuzzed_files_are_refused_or_can_be_played() {
    let played = std::cell::Cell::new(0);
    for_each_mutant(1500, |source, _| match Game::compile(source, &[]) {
        Err(errors) => assert!(!errors.is_empty() && errors.iter().all(|error| error.location.is_some()), "{errors:?}"),
        Ok(game) => {
            let mut machine = game.machine();
            if machine.start().and_then(|()| machine.playout(&mut Rng::new(1), 30, None)).is_ok() {
                assert_eq!(machine.move_count() == 0, machine.status().outcome().is_some());
                played.set(played.get() + 1);
            }
            assert!(game.unused().iter().all(|warning| warning.location.is_some()));
        }
    });
    assert!(played.get() > 50, "only {} files could be played", played.get());
}
