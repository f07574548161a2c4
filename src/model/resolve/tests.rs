//! What variants inherit, what names mean, and where the limits lie.

use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::mutation::for_each_mutant;
use crate::language::text::Source;
use crate::model::rng::Rng;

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
