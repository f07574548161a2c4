use super::format;
use crate::language::text::Source;

fn formatted(text: &str) -> String {
    let once = format(&Source::new("sample.tat", None, text)).unwrap_or_else(|errors| panic!("{}", errors[0].message));
    assert_eq!(format(&Source::new("sample.tat", None, &once)).ok().as_ref(), Some(&once), "a second time");
    once
}

#[test]
fn spacing_and_letter_case_are_restored() {
    let messy = "\n\nGAME  “It’s”\nPlayers A Facing UP,B\nBOARD Grid( 3,3 , )without{ B2 }\n\n\n\
        m :MUST Move MINE TO Step (FROM)–A1 WHEN NOT(1+-2)*3>=-X(To) THEN Add -1 TO SCORE( Next )\nchoose - 1 .. 1\nDROP Hand";
    let clean = "game \"It’s\"\nplayers A facing up, B\nboard grid(3, 3) without {b2}\n\n\
        m: must move mine to step(from) - a1 when not (1 + -2) * 3 >= -x(to) then add -1 to score(next)\nchoose -1..1\ndrop hand\n";
    assert_eq!(formatted(messy), clean);
}

#[test]
fn a_word_keeps_its_case_where_another_would_mean_something_else() {
    let text = "players X, Empty\nboard grid(3, 3)\nlet line = row(1)\nlet a1 = b2\n\
        win when Empty has LINE(3) and some A1 | line where X(it) > 0\n";
    assert_eq!(formatted(text), text);
    assert_eq!(
        formatted("game \"V\" extends \"gomoku\"\ntake EMPTY & X\n"),
        "game \"V\" extends \"gomoku\"\ntake empty & X\n"
    );
    assert_eq!(formatted("game \"V\" extends \"lost\"\nTAKE Empty\n"), "game \"V\" extends \"lost\"\ntake Empty\n");
}

#[test]
fn cells_are_spelled_as_the_board_spells_them() {
    assert_eq!(formatted("board grid(3, 3, 3)\ntake aB1\n"), "board grid(3, 3, 3)\ntake Ab1\n");
    assert_eq!(formatted("board cells(Oslo)\ntake {OSLO}\n"), "board cells(Oslo)\ntake {Oslo}\n");
    assert_eq!(
        formatted("board grid(3, 3)\nchoose \"C3\"\ntest \"t\" { PLAY 1.   A1–B2, C3 }"),
        "board grid(3, 3)\nchoose \"C3\"\ntest \"t\" { play 1. a1-b2, C3 }\n"
    );
}

#[test]
fn comments_texts_and_rows_stay() {
    let text = "# Top\n\nabout \"\"\"\n     odd  spacing  \n\"\"\"  # after\nlet f = [  # rows\n  a1, b1,\n\n  # second\n  a2, b2\n  # end\n]\n\
        stage s {  # why\n  # first\n  pass\n\n  take a1  # one\n    | b1\n  # last\n}\n\n# Bottom\n";
    assert_eq!(formatted(text), text);
    assert_eq!(formatted("win when a and # why\n b"), "win when a  # why\n  and b\n");
}

#[test]
fn short_rules_are_joined() {
    assert_eq!(formatted("place on empty\n when a\n and b\n then again"), "place on empty when a and b then again\n");
    assert_eq!(formatted("stage s\n{\n\n\tpass\n\n}\ntest \"t\" {\n}"), "stage s { pass }\ntest \"t\" {}\n");
}

#[test]
fn long_rules_break_at_their_loosest_joints() {
    let wrapped = "\
capture: must move mine & king to jump(from, theirs, diagonal) & empty
  when count(mine) > 3 and count(theirs) > 3 and no step(from, orthogonal) & theirs & king
    and hand = 0
  then remove between(from, to), add count(between(from, to)) to score,
    continue chain if some jump(to, theirs, diagonal) & empty
let long_diagonals = [
  {a1, b2, c3, d4}, {a4, b3, c2, d1}, {b1, c2, d3, e4}, {b4, c3, d2, e1}, {c1, d2, e3, f4},
  {c4, d3, e2, f1}
]
";
    assert_eq!(formatted(&wrapped.replace("\n ", " ").replace("\n]", "]")), wrapped);
}

#[test]
fn a_file_with_syntax_errors_is_refused() {
    assert_eq!(format(&Source::new("sample.tat", None, "place empty\nwin when")).unwrap_err().len(), 2);
}

#[test]
fn sowing_routes_and_looking_ahead_are_laid_out_like_the_rest() {
    let clean = "players X, O\nboard grid(3, 3)\npiles\nmay swap\nstart 2 of piece on a1\nshade a1 for X\nnumber all from top left\n\
        sow mine along route(a1-b1-c1, a2-b2) over all - a1 then add 1 to hand(next) called \"Sow\"\n\
        choose a1 to [c for c in all] for n in -1..1 then shift from along up, put 2 of next on to\n\
        must leave lowest pile(before(mine))\ndrop swap\ntest \"T\" { position \"X: A1\" }\n";
    let shouted = clean.split('"').enumerate().map(|(index, part)| {
        let shout =
            |word: &str| if ["c", "n", "[c", "piece"].contains(&word) { word.into() } else { word.to_uppercase() };
        let loud = part.split(' ').map(shout).collect::<Vec<_>>().join("  ").replace("1-", "1 – ");
        if index % 2 == 0 { loud } else { part.to_owned() }
    });
    assert_eq!(formatted(&shouted.collect::<Vec<_>>().join("\"")), clean);
}

#[test]
fn long_rules_break_before_for_and_called_and_after_along() {
    let wrapped = "\
castle: move mine & king & home(1) & column(5) & unmoved_pieces to step(from, 2 * way) & empty
  for way in sideways
  called \"castling\"
sow home(1) - stores along
  route(b1-c1-d1-e1-f1-g1-h1-i1-j1-k1-l1-l2-k2-j2-i2-h2-g2-f2-e2-d2-c2-b2-a2-b1) over from
";
    assert_eq!(formatted(&wrapped.replace("\n ", " ")), wrapped);
    let unbreakable = format!("sow set along route({}b1)\n", "a1-".repeat(40));
    assert_eq!(formatted(&unbreakable), unbreakable);
}
