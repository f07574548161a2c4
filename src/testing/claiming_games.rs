//! Random rule files in which players fill any empty cell in a race for chains or lines, and near misses of those.

use super::small_games::{cell, pick};
use crate::engine::game::Game;
use crate::model::bits::CellSet;
use crate::model::plain::arrive;
use crate::model::position::{Layout, Status};
use crate::model::rng::Rng;

/// How moves are made, and what else can end the game. Those of the second list are not quite games of claims.
fn rest_of_rules(rng: &mut Rng, win: &str) -> String {
    let plain = [
        "place on empty\nWIN",
        "place on empty\nWIN\ndraw when no empty",
        "place on all - filled\nWIN\ndraw when stuck",
        "start O on other\nplace on empty\nWIN",
        "start X on odd\nplace on empty\nWIN\ndraw when moves = count(all) - 1",
        "place on empty\nWIN\nlose when stuck",
    ];
    let nearly = [
        "place on empty\ndraw when no empty\nWIN",
        "place on empty\nWIN\ndraw when moves = count(all) - 2",
        "place on empty\nWIN\nO wins when no empty",
        "place on empty\nWIN\nlose when to = odd",
        "place on empty\npass when count(filled) = count(all) - 2 and me = X\nWIN\ndraw when stuck",
        "place on empty then again if to = odd\nWIN",
        "place on empty then change step(to, up) & theirs into me\nWIN",
        "place on empty - step(empty, up)\nWIN",
        "place on empty - if(me = X, odd, other)\nWIN\ndraw when stuck",
        "hand 4\nplace on empty\nWIN\ndraw when stuck",
        "place on empty\nWIN\nhighest count(mine & row(1)) wins when stuck",
    ];
    let rules: &[&str] = if rng.below(4) == 0 { &nearly } else { &plain };
    pick(rng, rules).replace("WIN", win)
}

fn file(rng: &mut Rng, (width, height): (usize, usize), board: &str, lets: &str, win: &str) -> String {
    let (odd, other) = (cell(rng, width, height), cell(rng, width, height));
    let holes = if rng.below(6) == 0 { format!("without {}", cell(rng, width, height)) } else { String::new() };
    format!(
        "game \"Claims\"\nplayers X, O\nboard {board}({width}, {height}) {holes}\nlet odd = {odd}\nlet other = {other}\n\
         let bottom = row(1)\nlet top = row({height})\nlet west = column(1)\nlet east = column({width})\n{lets}\n{}\n",
        rest_of_rules(rng, win)
    )
}

/// A connection game in one of many wordings. In some, both players can make their chains, or making one loses.
pub(crate) fn chain_game(rng: &mut Rng) -> String {
    let size = (2 + rng.below(4), 2 + rng.below(4));
    let board = pick(rng, &["hex", "hex", "hex", "hex", "hex", "grid", "grid", "torus"]);
    let ways = pick(rng, &["around", "around", "straight", "straight", "up | right", "around | 2 * straight"]);
    let lets = format!(
        "let straight = up | down | left | right\nlet ways = {ways}\nlet near = if(me = X, bottom, west)\nlet far = if(me = X, top, east)"
    );
    let win = pick(
        rng,
        &[
            "X wins when connects(X, bottom, top)\nO wins when connects(O, west, east)",
            "win when connects(mine, near, far)",
            "win when connects(group(to, mine), far, near)",
            "win when connects(mine - odd, near, far)",
            "win when me = X and connects(X, bottom, top) or me = O and connects(filled - X, west, east)",
            "win when some group(near & mine, mine, ways) & far",
            "let chain = group(to, mine, ways)\nwin when some chain & near and some far & chain",
            "X wins when connects(X, bottom, top)\nO wins when some group(west, O, ways) & east",
            "win when count(group(near, mine) & far) > 0",
            "win when count(group(near, mine) & far) > 1",
            "win when connects(mine, bottom, top, west)",
            "win when connects(mine, bottom, top, west, east)",
            "win when connects(mine, bottom, west, top | east)",
            "X wins when connects(X, bottom, top)",
            "O wins when connects(O, odd, other, top)",
            "win when connects(mine, bottom, top)",
            "X wins when connects(X, bottom, top)\nO wins when connects(O, odd, other)",
            "win when some group(near, mine) & odd and some group(far, mine) & other",
            "win when connects(mine, near, far) or connects(mine, odd, other, top)",
            "win when connects(mine | odd, near, far)",
            "win when connects(theirs, near, far)",
            "lose when connects(mine, near, far)",
        ],
    );
    file(rng, size, board, &lets, win)
}

/// A game of lines with many short ones, so that threats follow one another and are answered by threats.
pub(crate) fn threat_game(rng: &mut Rng) -> String {
    let (width, height) = (3 + rng.below(3), 3 + rng.below(3));
    let scattered = |rng: &mut Rng| {
        let length = 3 + rng.below(2);
        let mut line = || (0..length).map(|_| cell(rng, width, height)).collect::<Vec<_>>().join(" | ");
        format!("[{}]", (0..2 * length * length).map(|_| line()).collect::<Vec<_>>().join(", "))
    };
    let lines = match rng.below(6) {
        0 | 1 => scattered(rng),
        2 => format!("if(me = X, {}, {})", scattered(rng), scattered(rng)),
        _ => {
            pick(rng, &["line(3)", "line(3, up | right)", "line(4) | blocks(2, 2)", "line(3, up) | line(4)"]).to_owned()
        }
    };
    let board = pick(rng, &["grid", "torus", "hex"]);
    let win = pick(rng, &[&["win when mine has lines"; 6][..], &["lose when mine has lines"]].concat());
    file(rng, (width, height), board, &format!("let lines = {lines}"), win)
}

/// The game begun with at most so many empty cells. The other pieces are strewn at random, so their numbers may be
/// unequal and a player may have won already.
pub(crate) fn strewn(game: &Game, empty: usize, rng: &mut Rng) -> Game {
    let (layout, mut machine) = (&game.layout, game.machine());
    machine.start().unwrap();
    let (mut position, mut player) = (machine.position().to_vec(), 0);
    let mut cells: Vec<_> = layout.set(&position, Layout::EMPTY_AT).iter().collect();
    while cells.len() > empty {
        let cell = CellSet::of(cells.swap_remove(rng.below(cells.len())));
        let held = layout.set(&position, layout.player_at(player)) | cell;
        layout.write_set(&mut position, layout.player_at(player), held);
        layout.write_set(&mut position, Layout::EMPTY_AT, cells.iter().copied().collect());
        layout.moves_at.into_iter().for_each(|at| position[at] += 1);
        player ^= usize::from(rng.below(8) > 0);
    }
    Status::default().with_turn(rng.below(2), 0).store(&mut position);
    game.starting_at(&arrive(&game.rules, &position, CellSet::EMPTY, false).unwrap().0)
}
