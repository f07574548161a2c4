//! A rule sheet: the game in words, and a board to play on.

use super::{document, element, inline, kind_and_options, prose, size_of, text};
use crate::model::plain::empty_board;
use crate::play::render::board::{self, Marks};
use crate::play::session::Session;
use crate::play::telling::about::{self, Section};

/// The pixels of a picture that one cell takes.
const CELL_PIXELS: f64 = 44.0;
/// In millimetres: the room for a board on a page, and the least and the most for a cell. Counters are 15 or 16 across.
const ROOM: (f64, f64) = (180.0, 236.0);
const SMALLEST_CELL: f64 = 17.0;
const LARGEST_CELL: f64 = 45.0;
const MOST_PAGES_A_SIDE: usize = 4;

/// `session` is at the start of the game.
pub(crate) fn page(session: &Session) -> String {
    let (game, rules) = (session.game(), session.rules());
    let blank = inline(&board::bare_svg(game, &empty_board(rules, &game.layout), &Marks::default()));
    let has_board = size_of(&blank).0 >= CELL_PIXELS / 2.0;
    let start = inline(&board::svg(game, session.position(), &Marks::default())) + &text("figcaption", "At the start");
    let start = if has_board { element(r#"figure class="board""#, &start) } else { String::new() };
    let words: String = about::sections(game, rules.may_swap && rules.seats == 2).iter().map(section).collect();
    let body =
        element(r#"div class="rules""#, &(start + &words)) + &if has_board { sheets(&blank) } else { String::new() };
    document(&rules.title, &kind_and_options("Rules", rules), &body)
}

fn section(Section { heading, paragraphs }: &Section) -> String {
    if heading.is_empty() {
        return paragraphs.iter().map(|paragraph| text(r#"p class="about""#, paragraph)).collect();
    }
    super::section(heading, &element("ul", &paragraphs.iter().map(|line| prose("li", line)).collect::<String>()))
}

/// How a board is spread over pages.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Spread {
    across: usize,
    down: usize,
    is_turned: bool,
    /// In millimetres.
    cell: f64,
}

impl Spread {
    /// The fewest pages that leave room for counters. A board lies on its side only if that saves a page.
    fn of((width, height): (f64, f64)) -> Self {
        let counts = || 1..=MOST_PAGES_A_SIDE;
        let ways =
            counts().flat_map(|across| counts().flat_map(move |down| [false, true].map(|it| (across, down, it))));
        let spreads = ways.map(|(across, down, is_turned)| {
            let (width, height) = if is_turned { (height, width) } else { (width, height) };
            let cell = CELL_PIXELS * f64::min(ROOM.0 * across as f64 / width, ROOM.1 * down as f64 / height);
            Self { across, down, is_turned, cell: cell.min(LARGEST_CELL) }
        });
        let rank = |it: &Self| ((SMALLEST_CELL - it.cell).max(0.0), it.across * it.down, it.is_turned, -it.cell);
        spreads.min_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("sizes are numbers")).expect("there are ways")
    }
}

fn sheets(board: &str) -> String {
    let (size, Spread { across, down, is_turned, cell }) = (size_of(board), Spread::of(size_of(board)));
    let (width, height) = if is_turned { (size.1, size.0) } else { size };
    let board = if is_turned {
        element(&format!(r#"g transform="translate({width} 0) rotate(90)""#), board)
    } else {
        board.to_owned()
    };
    let (width, height, pages) = (width / across as f64, height / down as f64, across * down);
    let sheet = |page: usize| {
        let (column, row, [wide, high]) =
            (page % across, page / across, [width, height].map(|it| it * cell / CELL_PIXELS));
        let view = format!("{:.2} {:.2} {width:.2} {height:.2}", width * column as f64, height * row as f64);
        let picture = element(&format!(r#"svg width="{wide:.1}mm" height="{high:.1}mm" viewBox="{view}""#), &board);
        if pages == 1 {
            return element(r#"div class="sheet own-page""#, &picture);
        }
        let note = format!(
            "Part {} of {pages}: row {}, column {}. Cut along the dashes, and join the parts.",
            page + 1,
            row + 1,
            column + 1
        );
        element(r#"div class="sheet part own-page""#, &(picture + &text(r#"p class="note""#, &note)))
    };
    (0..pages).map(sheet).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_takes_the_fewest_pages_that_leave_room_for_counters() {
        let spread = |columns: f64, rows: f64| Spread::of((columns * CELL_PIXELS, rows * CELL_PIXELS));
        assert_eq!(spread(3.5, 3.5), Spread { across: 1, down: 1, is_turned: false, cell: LARGEST_CELL });
        assert_eq!(spread(9.0, 9.0), Spread { across: 1, down: 1, is_turned: false, cell: 20.0 });
        assert!(matches!(spread(13.0, 4.0), Spread { across: 1, down: 1, is_turned: true, .. }));
        assert_eq!(spread(20.0, 20.0), Spread { across: 2, down: 2, is_turned: false, cell: 18.0 });
    }
}
