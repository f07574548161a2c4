//! Grids on which every other row and column is a groove for walls, and is drawn narrow.

use super::canvas::{Canvas, Ink, junction};
use super::face::Vacancy;
use super::landmarks::constants;
use super::lattice::margin;
use super::palette::GREY;
use super::scene::Scene;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::Shape;
use crate::model::drawing::VACANT;
use crate::model::typed::{Action, Rules, TermId, Value};

/// A wall by the ways in which it goes on, in the order of [`junction`]. One that was just laid is drawn double.
const WALLS: [&str; 2] = ["╋━━━┃┛┗━┃┓┏━┃┃┃╋", "╬═══║╝╚═║╗╔═║║║╬"];

#[derive(Clone, Copy)]
pub(super) struct Grooves {
    /// Whether the outermost rows and columns are grooves.
    pub(super) at_the_rim: bool,
}

impl Grooves {
    /// `None` too where a groove has more to show than a wall.
    pub(super) fn of(scene: &Scene) -> Option<Self> {
        let (rules, board) = (&scene.game.rules, scene.board());
        let is_odd = |side: usize| side > 1 && side % 2 == 1;
        if board.shape != Shape::Grid || !is_odd(board.width) || !is_odd(board.height) || rules.piles {
            return None;
        }
        let grooves =
            [false, true].map(|at_the_rim| Self { at_the_rim }).into_iter().find(|it| it.take_walls(rules))?;
        let is_plain = |cell: Cell| {
            let is_marked = scene.label(cell).is_some() || scene.marks.highlighted.contains(cell);
            !is_marked && scene.piece(cell).is_none_or(|piece| piece.owner.is_none())
        };
        (board.all - grooves.squares(rules)).iter().all(is_plain).then_some(grooves)
    }

    pub(super) fn is_narrow(self, row_or_column: usize) -> bool {
        (row_or_column % 2 == 1) != self.at_the_rim
    }

    fn squares(self, rules: &Rules) -> CellSet {
        rules.board.cells_where(|point| !self.is_narrow(point.x) && !self.is_narrow(point.y))
    }

    /// Whether some rule places shared pieces on just the cells between the squares.
    fn take_walls(self, rules: &Rules) -> bool {
        let (squares, board) = (self.squares(rules), &rules.board);
        let between = board.all - squares;
        let has_posts = !board.cells_where(|point| self.is_narrow(point.x) && self.is_narrow(point.y)).is_empty();
        let is_shared =
            |kind: &TermId| matches!(rules.terms.value_for(*kind, 0), Some(Value::Kind(it)) if rules.kinds[*it].shared);
        let targets = rules.moves.iter().filter_map(|rule| match &rule.action {
            Action::Place { kinds, cells: target } | Action::PlaceSet { kinds, family: target } => {
                kinds.iter().all(is_shared).then_some(*target)
            }
            _ => None,
        });
        constants(rules, targets).any(|value| match value {
            Value::Family(family) => family.cover() == between,
            Value::Cells(cells) => !has_posts && (*cells == between || *cells == squares),
            _ => false,
        })
    }

    pub(super) fn draw(self, scene: &Scene) -> Canvas {
        let board = scene.board();
        let room = scene.widest(self.squares(&scene.game.rules)) + 2;
        let columns = |x: usize| if self.is_narrow(x) { 1 } else { room };
        let frame = usize::from(!self.at_the_rim);
        let left_of = |x: usize| margin(board) + frame + (0..x).map(columns).sum::<usize>();
        let mut canvas = Canvas::default();
        if !self.at_the_rim {
            canvas.frame((margin(board), 0), (left_of(board.width), board.height + 1));
        }
        for y in 0..board.height {
            let row = frame + board.height - 1 - y;
            canvas.write_before(margin(board) - 1, row, &(y + 1).to_string(), Ink::Faint);
            for x in 0..board.width {
                match (board.at(x as i64, y as i64, 0), self.is_narrow(x), self.is_narrow(y)) {
                    (Some(cell), false, false) => {
                        let vacancy = if self.at_the_rim { Vacancy::Blank } else { Vacancy::Dot };
                        scene.face(cell, vacancy).draw(&mut canvas, left_of(x), room, row);
                    }
                    (Some(cell), ..) if scene.piece(cell).is_some() => {
                        let wall = self.wall(scene, cell, x, y).repeat(columns(x));
                        canvas.write(left_of(x), row, &wall, Ink::Strong(GREY));
                    }
                    (None, true, true) => _ = canvas.write(left_of(x), row, VACANT, Ink::Plain),
                    _ => {}
                }
            }
        }
        for x in 0..board.width {
            let letter = board.column_letter(x).to_string();
            canvas.centre(left_of(x), columns(x), board.height + 2 * frame, &letter, Ink::Faint);
        }
        canvas
    }

    fn wall(self, scene: &Scene, cell: Cell, x: usize, y: usize) -> String {
        let is_new = |cell: Cell| scene.changes.to.contains(cell);
        let joins = |(dx, dy): (i64, i64)| match (self.is_narrow(x), self.is_narrow(y)) {
            (true, true) => {
                let beside = scene.board().at(x as i64 + dx, y as i64 + dy, 0);
                beside.is_some_and(|other| scene.piece(other).is_some() && is_new(other) == is_new(cell))
            }
            (is_upright, _) => is_upright == (dx == 0),
        };
        let shape = junction([(-1, 0), (1, 0), (0, 1), (0, -1)].map(joins));
        WALLS[usize::from(is_new(cell))].chars().skip(shape).take(1).collect()
    }
}
