use std::collections::BTreeSet;

use insta::assert_snapshot;

use super::*;
use crate::language::source::SHIPPED;
use crate::language::text::Source;
use crate::model::bits::{Cell, CellSet};
use crate::model::drawing::COLOURS;
use crate::model::rng::Rng;
use crate::play::session::Session;
use crate::testing::random_rules::{ALL_BOARDS, random_rules};
use crate::testing::seeds;

/// The position after some moves, marked as it would be in play.
fn after(game: &Game, moves: &str) -> (Vec<u64>, Marks) {
    let mut session = Session::new(game.clone()).unwrap();
    for written in moves.split_whitespace() {
        let chosen = *session.legal().iter().find(|legal| legal.written(&game.rules) == written).expect(written);
        session.play(chosen).unwrap();
    }
    (session.position().to_vec(), Marks::of(&session))
}

fn whole(game: &Game, position: &Position, marks: &Marks, screen: Screen) -> String {
    text(game, position, marks, screen) + &panel(game, position, marks, screen)
}

fn drawn(game: &Game, moves: &str) -> String {
    let (position, marks) = after(game, moves);
    whole(game, &position, &marks, Screen::PLAIN)
}

/// A game of placing pieces, with these lines to set it up.
fn custom(lines: &str) -> Game {
    let players = if lines.contains("players") { "" } else { "players X, O" };
    Game::of_text(&format!("game \"<Sample> & Co\"\n{players}\n{lines}\nplace any on empty\ndraw when stuck"))
}

fn gallery<T: std::fmt::Display>(exhibits: impl IntoIterator<Item = (T, String)>) -> String {
    exhibits.into_iter().map(|(title, drawing)| format!("== {title}\n{drawing}\n")).collect()
}

const ODD_BOARDS: &[(&str, &str)] = &[
    ("board grid(5, 5) without {a1, e1, a5, e5, c3}", "b1 c4"),
    ("board grid(5, 5) without {a1, e1, a5, e5}", "b1 c4"),
    ("board grid(10, 10) without column(4..7) & row(4..7)", "j10"),
    ("board grid(1, 1)", ""),
    ("board grid(26, 26)", "z26 a1 b1"),
    ("board grid(4, 3, 7)", "Gd3"),
    ("board triangle(5)", "a5 b2"),
    ("board hexagon(3) without c3", "c1"),
    ("board hex(26, 26)", "z26 a10"),
    ("board tracks(a1-c1-c3-a3-a1, a1-c3, a3-c1, e2)", "c3"),
    ("board tracks(a1-b1-c1-a1, a1-b3-c1)", "b3"),
    ("board tracks(north-hub-south, west-hub-east, north-east-south-west-north, island)", "hub east"),
    ("board cells(1..30)", "7 30"),
    ("board cells(東, 西, middle)\nplayers 黒, 白", "東 middle"),
    ("board grid(3, 2)\nshared pieces cat \"🐈\", family \"👨‍👩‍👧\", dot \"e\u{301}\"", "cat@a1 family@b1 dot@c1"),
    ("board grid(4, 2)\nplayers Black, Blue, Brown, B, Player1, Player2, Red, Rex", "a1 b1 c1 d1 a2 b2 c2"),
    ("board grid(4, 2)\npieces pawn, knight, king, queen \"♛\"\nhand 2", "pawn@a1 knight@b1 king@c1 queen@d1"),
    ("board grid(2, 1)\nplayers A, B, C\npieces 1..20\nhand 2", "20@a1 1@b1"),
    ("board grid(3, 1)\nplayers White \"○\", Black \"●\"\npieces man, king \"♔\" \"♚\"", "man@a1 king@b1 king@c1"),
    ("board grid(4, 1)\npiles\nstart 3 of X piece on row(1) - d1\nstart 2 of O piece on a1\nstart O on b1", ""),
    (
        "board grid(4, 2)\nshade row(1) for X\nshade column(1) for next\nshade column(4)\nshade cell(1 / count(O), 1)",
        "",
    ),
    ("board cells(a, b, c)\ndrawing \"a: point at (0, 0)\"\nshade a", "b"),
    ("board tracks(a-b-c-a)\ndrawing \"\"\"\ntracks\na, b, c: points round (0, 0) radius 2\n\"\"\"", "a"),
    ("board cells(a, b, c)\npieces long \"long\"\npicture \"\"\"\n  漢{a}|\n  \t{b}| {} { {a}\n  \"\"\"", "b"),
];

#[test]
fn shipped_games_in_play() {
    let games = [
        ("tic-tac-toe", "b2 a2 a1 c3 c1 b1"),
        ("tic-tac-toe", "b2 a2 a1 c2 c3"),
        ("magic-square", "5 2"),
        ("jam", "r5 r2 r1 r4 r9"),
        ("two-part", "a1 a2 b1 c1 c3 b3 c3-c2"),
        ("three-d", "Bb2 Ab1 Aa1 Ac1 Cc3"),
        ("tit-tat-toe", "70 100 pass 20"),
        ("connect-four", "d1 d2 c1"),
        ("pente", "a1 b1 j10 c1 d1"),
        ("qubic", "Aa1 Dd4"),
        ("torus", "b1 a1 c2 a2 d3 a3 a4"),
        ("numerical", "5@b2 2@a1"),
        ("ultimate", "b1 d3 b9 f9 h9 e8 d6 c7 h1 f2 g6 c8 g4 b2 f6 g7 b3 d7 a3 a7 c3 h7"),
        ("vanishing", "a1 a2 b1 b2 c3 a3 c1"),
        ("sim", "ab de ac"),
        ("hex", "f6 g7 a11"),
        ("yavalath", "a5 e1 b5 g1 d5 i1 c5"),
        ("achi", "b2 a1"),
        ("nine-mens-morris", "a1 b2 d1 d2 a7 f2"),
        ("reversi", "d3"),
        ("draughts", "g3-h4 b6-a5 a3-b4 f6-g5 h4-f6 g7-e5 h2-g3 h8-g7 c3-d4 a5-c3 d4-f6 f6-h8"),
        ("amazons", "d1-d6 g9"),
        ("gobblet-gobblers", "small@b2 medium@b2 large@b2 small@a1"),
        ("pentago", "a1 a1-a3 b3 a1-a3"),
        ("quixo", "c1-c5 c1-c5"),
        ("quarto", "TLRF TLRF@a1 SDQH"),
        ("pop-out", "d1 d2 d3 e1 xd1"),
        ("l-game", "c2+c3+b4+c4-c2+d2+c3+c4"),
        ("kalah", "d1 g1"),
        ("backgammon", "3 1 e1-h1 g1-h1"),
        ("go", "a2 a1 b1"),
        ("chess", "e2-e4 a7-a6 g1-f3 a6-a5 f1-e2 a5-a4 e1-g1"),
        ("dobutsu", "b2-b3"),
        ("quoridor", "i1-i3 g4+h4+i4 j3+j4+j5 a2+b2+c2"),
        ("abalone", "e1+e2+e3-e2+e3+e4"),
    ];
    assert_snapshot!(gallery(games.map(|(name, moves)| (name, drawn(&Game::shipped(name, &[]), moves)))));
}

#[test]
fn odd_boards() {
    assert_snapshot!(gallery(ODD_BOARDS.iter().map(|(lines, moves)| (lines, drawn(&custom(lines), moves)))));
}

#[test]
fn labels_highlights_and_names() {
    let annotated = |name: &'static str| {
        let game = Game::shipped(name, &[]);
        let (position, mut marks) = after(&game, "");
        let cells: Vec<Cell> = game.rules.board.all.iter().collect();
        marks.highlighted = cells[..2].iter().copied().collect();
        let labels = [(3, "W11", Tone::Good), (4, "D", Tone::Even), (5, "54%", Tone::Bad)];
        marks.labels = labels.map(|(at, text, tone)| Label { cell: cells[at], text: text.to_owned(), tone }).to_vec();
        marks.names = vec!["Ann".to_owned()];
        (name, whole(&game, &position, &marks, Screen::PLAIN))
    };
    assert_snapshot!(gallery(["tic-tac-toe", "magic-square", "achi", "yavalath"].map(annotated)));
}

#[test]
fn colour_changes_nothing_else_and_shipped_games_fit_a_terminal() {
    for (name, _) in SHIPPED {
        let game = Game::shipped(name, &[]);
        let mut machine = game.machine();
        machine.start().unwrap();
        machine.playout(&mut Rng::new(1), 12, None).unwrap();
        let [plain, coloured] = [false, true]
            .map(|colour| whole(&game, machine.position(), &Marks::default(), Screen { colour, width: 80 }));
        assert!(coloured.contains('\x1b') && !plain.contains('\x1b'), "{name}");
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain, "{name}");
        assert!(plain.lines().all(|line| canvas::width(line) <= 80), "{name} is too wide:\n{plain}");
    }
}

#[test]
fn any_board_can_be_drawn_at_any_width_and_as_svg() {
    for (lines, moves) in ODD_BOARDS {
        let game = custom(lines);
        let (position, marks) = after(&game, moves);
        for width in [0, 7, 30, 500] {
            assert!(!text(&game, &position, &marks, Screen { colour: false, width }).is_empty(), "{lines}");
        }
        let svg = svg(&game, &position, &marks);
        assert!(svg.contains("<title>&lt;Sample&gt; &amp; Co</title>"), "{lines}");
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{lines}");
        assert_names_every_cell(&game, &svg, "data-cell");
        assert_names_every_cell(&game, &bare_svg(&game, &position, &marks), "data-pile");
    }
}

#[test]
fn text_from_a_file_stays_text() {
    let game =
        custom("board cells(a, b)\nshared pieces odd \"\x1b<\"\npicture \"</text>\x1b[2J&\u{202e} {a} {b}\"\nhand 1");
    let (position, mut marks) = after(&game, "a");
    marks.names = vec!["<b>\x07".to_owned()];
    let svg = svg(&game, &position, &marks);
    for drawing in [&whole(&game, &position, &marks, Screen::PLAIN), &svg] {
        assert!(!drawing.contains(['\x1b', '\x07', '\u{202e}']), "{drawing:?}");
    }
    assert!(svg.contains("&lt;/text&gt;") && svg.contains("&lt;b&gt;"), "{svg}");
}

#[test]
fn one_long_name_does_not_widen_every_cell() {
    let game = custom(&format!("board cells(1..100, {})", "n".repeat(50_000)));
    assert!(drawn(&game, "").len() < 20_000);
}

#[test]
fn a_winning_chain_has_no_cell_to_spare() {
    let game = Game::shipped("hex", &[("size", 3)]);
    let (_, marks) = after(&game, "a1 c1 a2 c2 b2 c3 a3");
    assert_eq!(marks.winning.iter().map(|cell| game.rules.board.name(cell)).collect::<Vec<_>>(), ["a1", "a2", "a3"]);
}

#[test]
fn a_game_of_dice_shows_its_vars_and_no_board() {
    let rules = "game \"Dice\"\nplayers A, B, C\nboard cells(table)\nvar pot = 0\n\
                 chance choose 1..6 then add chosen to pot, add 1 to score\nlose when pot = 6";
    assert_eq!(drawn(&Game::of_text(rules), "6"), "        A     B   C\nscore   1     0   0\n        out\npot = 6\n");
}

fn assert_names_every_cell(game: &Game, svg: &str, attribute: &str) {
    let values = svg.split(attribute).skip(1).filter_map(|rest| rest.split('"').nth(1));
    let board = &game.rules.board;
    let cells: BTreeSet<&str> = board.all.iter().map(|cell| board.name(cell)).collect();
    assert_eq!(values.collect::<BTreeSet<_>>(), cells, "{attribute} in {}", game.source().text);
}

#[test]
fn any_position_of_any_game_is_drawn_whole() {
    let mut drawn = 0;
    for seed in seeds(60) {
        let mut rng = Rng::new(seed);
        let source = Source::new("random.tat", None, &random_rules(&mut rng, ALL_BOARDS));
        let Ok(Ok(mut session)) = Game::compile(&source, &[]).map(Session::new) else { continue };
        for _ in 0..rng.below(8) {
            if session.outcome().is_some() || session.play(session.random_move(&mut rng)).is_err() {
                break;
            }
        }
        let (game, position, marks) = (session.game(), session.position(), Marks::of(&session));
        if !text(game, position, &marks, Screen::PLAIN).is_empty() {
            assert_names_every_cell(game, &svg(game, position, &marks), "data-cell");
            drawn += 1;
        }
    }
    assert!(drawn > 30, "{drawn}");
}

#[test]
fn every_cell_of_a_shipped_game_can_be_clicked() {
    for (name, _) in SHIPPED {
        let game = Game::shipped(name, &[]);
        for hides_picture in [false, true] {
            let (position, marks) = after(&game, "");
            let svg = bare_svg(&game, &position, &Marks { hides_picture, ..marks });
            ["data-cell", "data-pile"]
                .into_iter()
                .for_each(|attribute| assert_names_every_cell(&game, &svg, attribute));
        }
    }
}

#[test]
fn a_hidden_picture_leaves_the_cells_in_their_own_order() {
    let game = Game::shipped("magic-square", &[]);
    let (position, marks) = after(&game, "5 2");
    let shown = whole(&game, &position, &Marks { hides_picture: true, ..marks }, Screen::PLAIN);
    assert_eq!(shown, " 1   2   3   4   5   6   7   8   9\n ·  [O]  ·   ·   X   ·   ·   ·   ·\n");
}

#[test]
fn a_wide_name_stays_inside_the_picture() {
    let game = Game::shipped("tic-tac-toe", &[]);
    let (position, marks) = after(&game, "");
    let svg = svg(&game, &position, &Marks { names: vec!["W".repeat(40)], ..marks });
    let number =
        |before: &str| -> f64 { svg.split(before).nth(1).unwrap().split('"').next().unwrap().parse().unwrap() };
    // In DejaVu Sans, a W is 0.989 of the font's size across; the caption's font is 14 pixels.
    assert!(number(" width=\"") > 40.0 * 0.989 * 14.0, "{svg}");
}

#[test]
fn every_colour_of_a_drawing_is_in_the_palette() {
    assert_eq!(COLOURS.map(|name| palette::Hue::called(name).is_some()), COLOURS.map(|_| true));
}

#[test]
fn the_traditional_games_leave_room_for_a_turn_in_24_rows() {
    const MOST_ROWS: usize = 16;
    for (name, _) in &SHIPPED[..9] {
        let (mut session, mut rng) = (Session::new(Game::shipped(name, &[])).unwrap(), Rng::new(1));
        while session.outcome().is_none() && session.moves().len() < 40 {
            session.play(session.random_move(&mut rng)).unwrap();
            let shown = whole(session.game(), session.position(), &Marks::of(&session), Screen::PLAIN);
            // An empty row parts the board from the panel.
            assert!(
                shown.lines().count() < MOST_ROWS && shown.lines().all(|line| canvas::width(line) <= 80),
                "{shown}"
            );
        }
    }
}

#[test]
fn the_sides_that_one_player_must_join_are_found_in_the_rules() {
    let game = custom("board hex(3, 3)\nX wins when connects(X, row(1), row(3))\nwin when connects(mine, a1, c3)");
    let names = |cells: CellSet| cells.iter().map(|cell| game.rules.board.name(cell)).collect::<String>();
    let sides: Vec<_> = landmarks::goals(&game.rules).into_iter().map(|(player, side)| (player, names(side))).collect();
    assert_eq!(sides, [(0, "a1b1c1".to_owned()), (0, "a3b3c3".to_owned())]);
}
