//! The main line of a record in the Smart Game Format.

use super::setup::Setup;
use super::{Replay, refusal};
use crate::language::text::Span;
use crate::language::wording::abridged;
use crate::model::bits::{Cell, CellSet};
use crate::model::board::{Board, Shape};
use crate::model::position::Choice;
use crate::model::typed::{PlayerId, Rules};
use crate::play::notation::Mistake;
use crate::play::notation::words::{Folded, fold};
use crate::play::session::Session;

/// On a board up to this size, `tt` is a pass.
const WIDEST_WITH_TT: usize = 19;

/// One value of a property.
struct Property<'a> {
    name: String,
    value: &'a str,
    /// Of the value.
    span: Span,
}

pub(super) fn is_sgf(text: &str) -> bool {
    let text = text.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
    match text.strip_prefix('(') {
        Some(tree) => tree.trim_start().starts_with(';'),
        None => [";B[", ";W["].iter().any(|node| text.starts_with(node)),
    }
}

pub(super) fn is_left_open(text: &str) -> bool {
    main_line(text).is_err_and(|mistake| mistake.span.end == text.len())
}

/// The properties of the first branch at every fork, in order.
fn main_line(text: &str) -> Result<Vec<Property<'_>>, Mistake> {
    let cut_short = |start| {
        refusal(Span { start, end: text.len() }, "the SGF record is cut short", "a `]` or a `)` is missing at its end")
    };
    let (mut properties, mut name, mut has_value) = (Vec::new(), String::new(), false);
    let (mut depth, mut is_main) = (0_usize, true);
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '(' if depth == 0 && !is_main && is_sgf(&text[at..]) => {
                return Err(super::second_game(Span { start: at, end: at + 1 }));
            }
            '(' => depth += 1,
            ')' => (depth, is_main) = (depth.saturating_sub(1), false),
            '[' => {
                let mut is_escaped = false;
                let closes = |(_, inner): &(usize, char)| {
                    let closes = *inner == ']' && !is_escaped;
                    is_escaped = *inner == '\\' && !is_escaped;
                    closes
                };
                let (end, _) = characters.find(closes).ok_or_else(|| cut_short(at))?;
                let span = Span { start: at + 1, end };
                properties.extend(is_main.then(|| Property { name: name.clone(), value: &text[at + 1..end], span }));
                has_value = true;
            }
            // Old files spell names out, and only the capitals count: `AddBlack`.
            'A'..='Z' => {
                if std::mem::take(&mut has_value) || name.len() > 2 {
                    name.clear();
                }
                name.push(character);
            }
            ';' => name.clear(),
            _ => {}
        }
    }
    if depth > 0 { Err(cut_short(text.len())) } else { Ok(properties) }
}

pub(super) fn play(replay: &mut Replay) -> Result<(), Mistake> {
    let properties = main_line(replay.typed)?;
    let rules = replay.session.game().rules.clone();
    let is_move = |property: &Property| ["B", "W"].contains(&property.name.as_str());
    let (opening, rest) = properties.split_at(properties.iter().position(is_move).unwrap_or(properties.len()));
    if let Some(size) = opening.iter().find(|property| property.name == "SZ") {
        check_size(size, &rules)?;
    }
    let first_colour = opening.iter().find(|property| property.name == "PL").map(|turn| turn.value.trim());
    let first_colour = first_colour.or(rest.first().map(|first| first.name.as_str())).unwrap_or("B");
    let seats = seats(&rules, opening, first_colour);
    let seat = |colour: &str| seats[usize::from(colour.ends_with(['W', 'w', '2']))];
    if let Some(setup) = setup(opening, &rules, &seat, seat(first_colour))? {
        setup.apply(replay.session)?;
    }
    for property in rest {
        if is_move(property) {
            make(replay, property, seat(&property.name))?;
        } else if adds_pieces(property) {
            let message = format!("the record changes the board with `{}` after its first move", property.name);
            return Err(refusal(property.span, message, "only moves can follow the first"));
        }
    }
    Ok(())
}

fn adds_pieces(property: &Property) -> bool {
    ["AB", "AW", "AE"].contains(&property.name.as_str())
}

/// Who `B` and `W` are: the players of those colours, or else the first to move and the second.
fn seats(rules: &Rules, opening: &[Property], first_colour: &str) -> [PlayerId; 2] {
    let called = |colour: &str| (0..rules.seats).find(|player| fold(&rules.players[*player].name) == colour);
    match (called("black"), called("white")) {
        (Some(black), Some(white)) => [black, white],
        _ if first_colour == "W" && !opening.iter().any(adds_pieces) => [1, 0],
        _ => [0, 1],
    }
}

fn check_size(size: &Property, rules: &Rules) -> Result<(), Mistake> {
    let Board { width, height, shape, .. } = rules.board;
    let (across, down) = size.value.split_once(':').unwrap_or((size.value, size.value));
    let given = across.trim().parse::<usize>().ok().zip(down.trim().parse::<usize>().ok());
    // A board that is a hexagon is measured along one side.
    let is_hexagon = shape == Shape::Hexagons && (rules.board.all | rules.board.holes).len() < width * height;
    if given == Some((width, height)) || is_hexagon && given == Some((width.div_ceil(2), height.div_ceil(2))) {
        return Ok(());
    }
    let (across, down) = (abridged(across), abridged(down));
    let options: Vec<&str> = rules.options.iter().map(|option| option.name.as_str()).collect();
    let help = match (options.contains(&"size"), options.contains(&"width") && options.contains(&"height")) {
        (true, _) => format!("give the game the option `size={across}`"),
        (_, true) => format!("give the game the options `width={across}` and `height={down}`"),
        _ => "open it with a game whose board has that size".to_owned(),
    };
    let message = format!("the record is for a board of {across} × {down}, and this one is {width} × {height}");
    Err(refusal(size.span, message, help))
}

/// The column and row of a pair of letters, which count from the top left corner.
fn coordinates(value: &str, board: &Board) -> Option<(i64, i64)> {
    match *value.as_bytes() {
        [x @ b'a'..=b'z', y @ b'a'..=b'z'] if board.width > 0 && board.find(value).is_none() => {
            Some((i64::from(x - b'a'), board.height as i64 - 1 - i64::from(y - b'a')))
        }
        _ => None,
    }
}

fn off_the_board(property: &Property) -> Mistake {
    let message = format!("`{}[{}]` is not on this board", property.name, abridged(property.value));
    refusal(property.span, message, "a pair of letters is a column and a row, from `aa` at the top left")
}

/// A point, or the rectangle between two.
fn points(property: &Property, board: &Board) -> Result<CellSet, Mistake> {
    let cell = |name: &str| match coordinates(name, board) {
        Some((x, y)) => board.at(x, y, 0),
        None => board.find(name).filter(|cell| board.all.contains(*cell)),
    };
    let cell = |name: &str| cell(name.trim()).ok_or_else(|| off_the_board(property));
    let Some((first, last)) = property.value.split_once(':') else {
        return Ok(CellSet::of(cell(property.value)?));
    };
    let point = |cell: Cell| board.point(cell).ok_or_else(|| off_the_board(property));
    let (top, bottom) = (point(cell(first)?)?, point(cell(last)?)?);
    Ok(board.cells_where(|point| (top.x..=bottom.x).contains(&point.x) && (bottom.y..=top.y).contains(&point.y)))
}

fn setup(
    opening: &[Property],
    rules: &Rules,
    seat: &dyn Fn(&str) -> PlayerId,
    turn: PlayerId,
) -> Result<Option<Setup>, Mistake> {
    let mut stones = Vec::new();
    for property in opening.iter().filter(|property| adds_pieces(property)) {
        stones.push(((property.name != "AE").then(|| seat(&property.name)), points(property, &rules.board)?));
    }
    let first = opening.iter().find(|property| adds_pieces(property) || property.name == "PL" && turn != 0);
    Ok(first.map(|first| Setup::Stones { span: first.span, stones, turn }))
}

fn make(replay: &mut Replay, node: &Property, mover: PlayerId) -> Result<(), Mistake> {
    let (rules, value) = (replay.session.game().rules.clone(), fold(node.value.trim()));
    let quote = format!("{}[{}]", node.name, abridged(node.value));
    if ["resign", "forfeit"].contains(&value.as_str()) {
        return Ok(());
    }
    if let Some(pass) = replay.session.only_pass().filter(|_| replay.session.to_move() != Some(mover)) {
        replay.make(&[pass], node.span)?;
    }
    if let Some(other) = replay.session.to_move().filter(|other| *other != mover) {
        let message = format!("`{quote}` is out of turn: {} is to move", abridged(&rules.players[other].name));
        return Err(refusal(node.span, message, "if a player passed, write that as `B[]` or `W[]`"));
    }
    let is_small = rules.board.width.max(rules.board.height) <= WIDEST_WITH_TT;
    let written = match (value.as_str(), coordinates(&value, &rules.board)) {
        ("swap-sides", _) if replay.session.is_time_to_swap() => {
            replay.session.swap();
            return Ok(());
        }
        ("swap" | "swap-pieces", _) if !offers_word(replay.session, &value) => {
            let message = format!("`{quote}` may mirror the first piece, which this game does not do");
            return Err(refusal(node.span, message, "if the players only changed sides, write `swap-sides`"));
        }
        ("", _) => "pass",
        ("tt", _) if is_small => "pass",
        (_, Some((x, y))) => rules.board.name(rules.board.at(x, y, 0).ok_or_else(|| off_the_board(node))?),
        (_, None) => &value,
    };
    replay.read(Folded::standing_for(written, node.span), &[]).map_err(|mut mistake| {
        if let Some((_, reason)) = mistake.diagnostic.message.split_once(" is not legal") {
            mistake.diagnostic.message = format!("`{quote}` is not legal{reason}");
        }
        Mistake { span: node.span, ..mistake }
    })
}

fn offers_word(session: &Session, word: &str) -> bool {
    let is_it = |choice| matches!(choice, Choice::Word(offered) if fold(&session.rules().words[offered]) == word);
    session.legal().iter().any(|legal| is_it(legal.choice()))
}
