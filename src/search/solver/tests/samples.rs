//! Random small games, made to come close to each of the solver's short cuts.

use crate::model::rng::Rng;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.below(choices.len())]
}

fn cell(rng: &mut Rng, width: usize, height: usize) -> String {
    format!("{}{}", char::from(b'a' + rng.below(width) as u8), 1 + rng.below(height))
}

/// A game of lines in one of many wordings, or one that is nearly that.
pub(super) fn line_game(rng: &mut Rng) -> String {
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
        ],
    );
    let extra = pick(rng, &["", "", "", "", "hand 18", "hand 7", "start O on other"]);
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
            "lose when mine has line(2, ways)",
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
pub(super) fn dice_game(rng: &mut Rng) -> String {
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
