//! Finds a way to turn the board under which two players change places, so that what one learns serves the other.
//!
//! It is found by playing games beside their mirror images. That proves nothing, and need not: a handicap such as a few
//! points for the second player passes, and a wrong guess only makes for weaker play.

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Choice, Fault, Machine, Move, Outcome, Piece, Position, Status};
use crate::model::rng::Rng;
use crate::model::typed::Type;
use crate::search::{Budget, Meter};

const GAMES: usize = 16;
const LONGEST_GAME: usize = 400;
const MOST_NODES: u64 = 20_000;

/// Where each cell goes.
pub(super) fn of(game: &Game) -> Option<Vec<Cell>> {
    let board = &game.rules.board;
    let (right, top) = (board.width as i64 - 1, board.height as i64 - 1);
    let turn = |way: usize, cell: Cell| {
        let Some(point) = board.point(cell).filter(|_| board.all.contains(cell) && way > 0) else { return Some(cell) };
        let (x, y) = (point.x as i64, point.y as i64);
        let [x, y] = [[x, top - y], [right - x, y], [right - x, top - y], [y, x], [top - y, right - x]][way - 1];
        board.at(x, y, point.z as i64).filter(|image| board.all.contains(*image))
    };
    let ways = if game.rules.seats == 2 { 6 } else { 0 };
    let mut maps = (0..ways).filter_map(|way| (0..board.span()).map(|cell| turn(way, Cell::new(cell))).collect());
    maps.find(|map: &Vec<Cell>| plays_alike(game, map).unwrap_or(false))
}

fn plays_alike(game: &Game, map: &[Cell]) -> Result<bool, Fault> {
    let (mut machine, mut mirrored, mut rng) = (game.machine(), game.machine(), Rng::new(0));
    let meter = Meter::new(&Budget { nodes: Some(MOST_NODES), ..Budget::default() });
    let (mut moves, mut agreed, mut disagreed) = (Vec::new(), 0, 0);
    for _ in (0..GAMES).take_while(|_| !meter.is_spent()) {
        machine.start()?;
        mirrored.load(&image_of(game, machine.position(), map))?;
        for _ in (0..LONGEST_GAME).take_while(|_| !meter.is_spent()) {
            if machine.move_count() != mirrored.move_count() {
                return Ok(false);
            } else if machine.move_count() == 0 {
                break;
            }
            moves.clear();
            mirrored.moves(&mut moves);
            let chosen = machine.random_move(&mut rng);
            let Some(image) = moves.iter().find(|image| is_image(game, chosen, **image, map)) else { return Ok(false) };
            meter.run(&mut *machine, |machine| machine.play(chosen))?;
            mirrored.play(*image)?;
        }
        let winner = |machine: &dyn Machine| machine.status().outcome().and_then(Outcome::winner);
        let agrees = winner(&*machine).map(|winner| winner ^ 1) == winner(&*mirrored);
        *if agrees { &mut agreed } else { &mut disagreed } += 1;
    }
    Ok(4 * disagreed <= agreed)
}

fn is_image(game: &Game, made: Move, image: Move, map: &[Cell]) -> bool {
    let (made, image) = (made.choice(), image.choice());
    let turned = |cell: Option<Cell>| cell.map(|cell| map[cell.index()]);
    match made {
        Choice::Sets { .. } => {
            let (from, to) = made.cells(&game.rules);
            (set_image(from, map), set_image(to, map)) == image.cells(&game.rules) && made.chosen() == image.chosen()
        }
        _ if made.to().is_none() => made == image,
        _ => (turned(made.from()), turned(made.to()), made.chosen()) == (image.from(), image.to(), image.chosen()),
    }
}

fn set_image(cells: CellSet, map: &[Cell]) -> CellSet {
    cells.iter().map(|cell| map[cell.index()]).collect()
}

fn image_of(game: &Game, position: &Position, map: &[Cell]) -> Vec<u64> {
    let (rules, layout, mut image) = (&game.rules, &game.layout, position.to_vec());
    layout.clear(&mut image, &rules.board.all);
    for cell in rules.board.all.iter() {
        for (piece, count) in layout.pile(position, cell) {
            let piece = Piece { owner: piece.owner.map(|owner| owner ^ 1), ..piece };
            // A pile that is too high in other colours is cut short, and the games then part.
            let _ = layout.put(&mut image, map[cell.index()], piece, count);
        }
    }
    for (player, other) in [(0, 1), (1, 0)] {
        for kind in 0..rules.kinds.len() {
            if let (Some(at), Some(to)) = (layout.hand_at(player, kind), layout.hand_at(other, kind)) {
                image[to] = position[at];
            }
        }
        for (var, declared) in rules.vars.iter().enumerate() {
            let (at, to) = (layout.var_at(var, player), layout.var_at(var, other));
            match declared.ty {
                Type::Cells => layout.write_set(&mut image, to, set_image(layout.set(position, at), map)),
                _ => image[to] = position[at],
            }
        }
    }
    let status = Status::of(position);
    status.with_turn(status.to_move() ^ 1, status.stage()).store(&mut image);
    image
}
