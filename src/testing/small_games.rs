//! Random rule files for games so small that a plain search can settle them, made to come close to
//! each short cut that a proof might take.

use crate::model::rng::Rng;

pub(super) fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.below(choices.len())]
}

pub(super) fn cell(rng: &mut Rng, width: usize, height: usize) -> String {
    format!("{}{}", char::from(b'a' + rng.below(width) as u8), 1 + rng.below(height))
}

/// The set-up and the moves of a tiny game. Every board has a1, b1, a2 and b2.
const BODIES: &[&str] = &[
    "board grid(2, 2)\nstart X on a1\nstart O on a2\nmove mine to step(from, left | right) & empty THEN",
    "board grid(3, 2)\nstart X on a1\nstart O on b2\nmove mine to step(from, left | right) & empty THEN",
    "board grid(2, 2)\nstart X on a1\nstart O on b2\nmove mine to step(from, orthogonal) - mine THEN",
    "board grid(2, 2)\nshared pieces coin\nstart coin on a1\nmove coin to step(from, orthogonal) THEN",
    "board grid(2, 2)\nshared pieces coin\nstart coin on b1\nmove coin to step(from, ring) THEN\npass when n = 0",
    "board grid(2, 2)\nplace on empty THEN",
    "board grid(3, 2)\nplace on empty - step(empty, up) THEN",
    "board grid(2, 2)\nhand 1\nplace on empty & row(1)\nmove mine to step(from, up | down) & empty THEN",
    "board grid(2, 2)\nchoose {a1, a2} THEN",
    "board grid(2, 2)\nchoose {a2} THEN\nchoose 1..9 when n = 0 then set n = if(chosen = 7, 1, 3)\ndraw when n = 3",
    "board grid(2, 2)\nshared pieces seed\npiles\nstart 2 of seed on a1\nsow all along ring THEN",
    "board grid(2, 2)\npiles\nstart X on a1\nstart O on b1\nmove mine to row(1) THEN\npass when no mine",
    "board grid(2, 2)\nstart X on a1\nstart O on b1\nchoose a1 to b1 then shift all along ring\ntake theirs & b2 THEN",
    "board grid(2, 2)\nplace on rows within empty THEN\ntake columns within filled",
    "board grid(2, 2)\nstart X on row(1)\nmove [filled] to line(2, orthogonal) when some to & from THEN",
    "board grid(2, 2)\nhand 1\nplace on empty & column(1) THEN\ntake mine then add 1 to hand",
    "board grid(2, 2)\nstart X on a1\nstart O on b2\nmove mine to step(from, k * ring) & empty for k in 1..2 THEN",
];

const EFFECTS: &[&str] = &[
    "",
    "",
    "",
    "then again if to = b1",
    "then set n = (n + 1) % 3",
    "then set n = 1 if to = a2",
    "then continue extra if to = a2",
    "then set n = if(to = a1, 1 - min(n, 1), n)",
];

const CHANCE: &[&str] = &[
    "chance choose 1..2 when n = 1 then set n = 2 * chosen - 2",
    "chance choose \"hit\" when n = 1 then set n = 2\nchance choose \"miss\" when n = 1 weight 2",
    "chance choose 0..2 when n = 1 or moves = 1 then set n = chosen, again",
];

const CONDITIONS: &[&str] = &[
    "to = a2",
    "to = b2",
    "from = b1",
    "some to & step(last, up)",
    "b2 in mine",
    "a1 in filled",
    "mine has line(2)",
    "n = 2",
    "n = 2",
    "to in before(filled)",
    "moves = 3",
    "moves = 7",
];

/// No `repeated` in a [`small_game`] asks for more.
pub(crate) const LARGEST_COUNT: usize = 4;

fn repetition(rng: &mut Rng) -> String {
    let count = pick(rng, &["2", "2", "2", "2", "3", "3", "1", "4 - moves / 2", "min(4, 2 + n)", "if(me = X, 2, 3)"]);
    format!("repeated({count}{})", pick(rng, &["", "", "", "", ", n"]))
}

/// A tiny game that mixes repetition with any count and result, limits on moves, chance, drop-outs,
/// endings that depend on the move, piles, sets as targets and looking ahead. Its rules never fail.
pub(crate) fn small_game(rng: &mut Rng) -> String {
    let verdicts = ["win", "win", "lose", "lose", "draw", "X wins", "O wins", "highest count(mine & row(2)) wins"];
    let mut endings = Vec::new();
    for _ in 0..1 + rng.below(2) {
        endings.push(format!("{} when {}", pick(rng, &verdicts), pick(rng, CONDITIONS)));
    }
    for _ in 0..[0, 1, 1, 1, 1, 2][rng.below(6)] {
        let (repeated, other) = (repetition(rng), pick(rng, CONDITIONS));
        let verdict = if rng.below(2) == 0 { "draw" } else { pick(rng, &verdicts) };
        let ending = match rng.below(12) {
            0 => format!("{verdict} when {repeated} and {other}"),
            1 => format!("{verdict} when {other} and not {repeated}"),
            2 => format!("must leave not {repeated}"),
            3 => format!("must leave lowest if({repeated}, 1, 0)"),
            _ => format!("{verdict} when {repeated}"),
        };
        endings.insert(rng.below(endings.len() + 1), ending);
    }
    let limits = ["draw when moves = 8", "draw when moves >= 6", "X wins when moves = 9", "must leave no mine & b2"];
    endings.insert(rng.below(endings.len() + 1), pick(rng, &[&limits[..], &[""; 5]].concat()).to_owned());
    let chance = if rng.below(4) == 0 { pick(rng, CHANCE) } else { "" };
    format!(
        "game \"Small\"\nplayers {}\n{}\nvar n = 0\nlet ring = route(a1-b1-b2-a2-a1)\n{chance}\n\
         stage extra {{ choose 0..1 then set n = chosen }}\n{}\n{}\n",
        pick(rng, &["X, O", "X, O", "X, O, Z"]),
        pick(rng, BODIES).replace("THEN", pick(rng, EFFECTS)),
        endings.join("\n"),
        pick(rng, &["lose when stuck", "draw when stuck", "pass when stuck\ndraw when everyone stuck"]),
    )
}

/// A game of lines in one of many wordings, or one that is nearly that.
pub(crate) fn line_game(rng: &mut Rng) -> String {
    let (width, height) = (2 + rng.below(5), 2 + rng.below(5));
    let (odd, other) = (cell(rng, width, height), cell(rng, width, height));
    let board = pick(rng, &["grid", "grid", "grid", "grid", "torus", "hex"]);
    let holes = if rng.below(6) == 0 { format!("without {odd}") } else { String::new() };
    let place = pick(
        rng,
        &[
            "empty",
            "all - filled",
            "empty & (row(1) | step(filled, up))",
            "empty & (row(1) | step(mine | theirs, up))",
            "empty - step(empty, up)",
            "empty where no step(it, down) & empty",
            "empty when no slide(to, left)",
            "empty & (row(1..2) | step(filled, up))",
            "empty & (row(1) | step(filled, up) | column(1))",
            "empty & (row(1) | step(mine, up))",
            "empty & (row(1) | step(filled, up) | step(filled, right))",
        ],
    );
    let lines = pick(
        rng,
        &[
            "line(3)",
            "line(4)",
            "line(4)",
            "line(3, up) | line(4)",
            "line(4) | blocks(2, 2)",
            "if(me = X, line(4), line(3, right))",
            "rows | columns",
            "line(3) - (line(3) through odd)",
        ],
    );
    let win = pick(
        rng,
        &[
            "win when mine has lines",
            "win when mine has lines",
            "win when some lines through to within mine",
            "win when count(lines within filled - theirs) > 0",
            "X wins when X has lines\nO wins when O has lines",
            "win when mine has lines or odd | other in mine",
            "X wins when X has lines",
            "win when mine | odd has lines",
            "draw when no empty\nwin when mine has lines",
        ],
    );
    let end = pick(
        rng,
        &[
            "draw when no empty",
            "draw when no empty",
            "draw when stuck",
            "draw when count(filled) = count(all)",
            "draw when moves = count(all)",
            "draw when count(empty) = 1",
            "draw when odd in filled",
            "lose when stuck",
            "draw when repeated(5 - moves)\ndraw when stuck",
            "must leave no mine & odd\ndraw when stuck",
        ],
    );
    let extra = pick(rng, &["", "", "", "", "hand 18", "hand 7", "start O on other", "start X on row(1)", "piles"]);
    format!(
        "game \"Lines\"\nplayers X, O\nboard {board}({width}, {height}) {holes}\nlet odd = {odd}\nlet other = {other}\n\
         let lines = {lines}\n{extra}\nplace on {place}\n{win}\n{end}"
    )
}

/// Pieces that move, capture and come round again, for two or three, on boards that look more symmetric than they are.
pub(crate) fn moving_game(rng: &mut Rng) -> String {
    let players = pick(rng, &["X, O", "X, O", "X, O, Z"]);
    let board = pick(
        rng,
        &[
            "grid(3, 3)",
            "grid(3, 2)",
            "torus(3, 3)",
            "hex(3, 3)",
            "grid(4, 2)",
            "tracks(a1-b1-c1, a2-b2-c2, a1-a2, b1-b2, c1-c2)",
            "tracks(a1-b1-c1-c2-b2-a2-a1)",
        ],
    );
    let ways = if board.starts_with("tracks") {
        "around"
    } else {
        pick(
            rng,
            &["around", "around", "forward | left | right", "up | right", "if(count(mine) = 1, around, left | right)"],
        )
    };
    let reach = pick(
        rng,
        &[
            "step(from, ways) & empty",
            "slide(from, ways)",
            "step(from, ways) - mine",
            "(step(from, ways) | jump(from, filled, ways)) & empty",
            "empty - step(last)",
        ],
    );
    let effect = pick(
        rng,
        &[
            "",
            "",
            "then remove between(from, to)",
            "then change flanked(to) into me",
            "then again if to = odd",
            "then remove step(to, ways) & theirs if x(to) = 1",
            "then set seen = to",
        ],
    );
    let ending = pick(
        rng,
        &[
            "win when mine has line(3)",
            "lose when some mine & step(mine, ways)",
            "win when count(mine) > 1 and connects(mine, {a1, a2}, {c1, c2})",
            "win when hand = 0 and odd in step(mine, ways) - filled",
            "win when value(mine) > 2",
            "lose when some seen & step(mine) and hand = 0",
            "win when some beyond(mine) & theirs",
        ],
    );
    let stuck = pick(
        rng,
        &["lose when stuck", "draw when stuck", "pass when stuck\nhighest count(mine) wins when everyone stuck"],
    );
    format!(
        "game \"Moving\"\nplayers {players}\nboard {board}\nhand {}\nvar seen = {{}}\nvalue 1 on all\nvalue 2 on odd\nlet odd = {}\n\
         let ways = {ways}\nplace on empty\nmove mine to {reach} when hand = 0 {effect}\n{ending}\n{stuck}",
        if players.len() > 4 { 1 + rng.below(2) } else { 2 },
        cell(rng, 3, 2),
    )
}

/// A race with dice, in which turns come round again and a player may wait for ever.
pub(crate) fn dice_game(rng: &mut Rng) -> String {
    let players = pick(rng, &["X, O", "X, O", "X, O, Z"]);
    let quiet = pick(rng, &["", "pass", "choose \"creep\" when score < 2 then add 1 to score"]);
    let setback =
        pick(rng, &["", "then set score = 0", "then again", "then set score(next) = max(0, score(next) - 1)"]);
    let ending = pick(rng, &["", "draw when score = 3 and score(next) = 2", "lose when score = 3 and score(next) = 0"]);
    format!(
        "game \"Dice\"\nplayers {players}\nboard cells(table)\n{quiet}\nchoose \"bold\" then continue bold\n\
         choose \"safe\" then continue safe\n\
         stage bold {{\nchance choose \"hit\" weight {} then add 2 to score\nchance choose \"miss\" weight {} {setback}\n}}\n\
         stage safe {{\nchance choose \"hit\" weight 3 then add 1 to score\nchance choose \"miss\" weight {}\n}}\n\
         win when score >= {}\n{ending}",
        1 + rng.below(4),
        1 + rng.below(4),
        rng.below(4),
        3 + rng.below(3),
    )
}
