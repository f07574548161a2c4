//! Pieces written as rows of symbols: `X.O/.X./3`.

use super::part::Flaw;
use crate::language::wording::{abridged, counted, listed};
use crate::model::bits::Cell;
use crate::model::drawing::piece_symbols;
use crate::model::position::Piece;
use crate::model::typed::Rules;
use crate::play::notation::words::{fold, tidied};

/// A row has at most 26 cells, so a longer count is wrong however much longer it is.
const LONGEST_GAP: usize = 1000;
const MOST_LISTED: usize = 16;

pub(super) fn read(rules: &Rules, text: &str) -> Result<Vec<(Cell, Piece, u64)>, Flaw> {
    let board = &rules.board;
    if board.levels != 1 {
        let help = format!("list the pieces of each player, as in `{}: CELLS`", abridged(&rules.players[0].name));
        return Err(Flaw::new("only a flat board with rows and columns has diagrams").help(help));
    }
    let cells_of = |y: usize| (0..board.width).filter_map(|x| board.at(x as i64, y as i64, 0)).collect::<Vec<_>>();
    let rows = (0..board.height).rev().map(|y| (y + 1, cells_of(y))).filter(|(_, cells)| !cells.is_empty());
    let (rows, typed): (Vec<_>, Vec<_>) =
        (rows.collect(), text.split('/').filter(|row| !row.trim().is_empty()).collect());
    if rows.len() != typed.len() {
        let reason = format!("it has {}, and the board has {}", counted(typed.len(), "row"), rows.len());
        return Err(Flaw::new(reason).help("write every row, from the top, with `/` between them"));
    }
    let exact: Vec<(Piece, String)> = piece_symbols(rules).iter().map(|(piece, text)| (*piece, tidied(text))).collect();
    let mut pieces = Vec::new();
    for ((number, cells), typed) in rows.into_iter().zip(typed) {
        let fits = |row: &Vec<Option<Piece>>| row.len() == cells.len();
        let row = read_row(typed, &exact, false).ok().filter(fits).map_or_else(|| read_row(typed, &exact, true), Ok)?;
        if !fits(&row) {
            let reason = format!(
                "`{}` gives {}, and row {number} has {}",
                abridged(typed),
                counted(row.len(), "cell"),
                cells.len()
            );
            return Err(Flaw::new(reason).help("`.` is an empty cell, holes are left out, and spaces may part symbols"));
        }
        pieces.extend(cells.into_iter().zip(row).filter_map(|(cell, piece)| Some((cell, piece?, 1))));
    }
    Ok(pieces)
}

fn read_row(typed: &str, symbols: &[(Piece, String)], in_any_case: bool) -> Result<Vec<Option<Piece>>, Flaw> {
    let has_counts = !symbols.iter().any(|(_, symbol)| symbol.starts_with(|first: char| first.is_ascii_digit()));
    let (mut row, mut rest) = (Vec::new(), typed.trim());
    while let Some(first) = rest.chars().next() {
        let fitting = symbols.iter().rev().filter_map(|(piece, symbol)| {
            let text = rest.get(..symbol.len()).filter(|text| !text.is_empty())?;
            (text == symbol || in_any_case && fold(text) == fold(symbol))
                .then_some(((text.len(), text == symbol), *piece))
        });
        let length = match fitting.max_by_key(|(merit, _)| *merit) {
            Some(((length, _), piece)) => {
                row.push(Some(piece));
                length
            }
            None if ['.', '·'].contains(&first) => {
                row.push(None);
                first.len_utf8()
            }
            None if has_counts && first.is_ascii_digit() => {
                let digits = rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len());
                row.resize(row.len() + rest[..digits].parse().unwrap_or(LONGEST_GAP).min(LONGEST_GAP), None);
                digits
            }
            None => {
                let known: Vec<String> = symbols.iter().map(|(_, symbol)| symbol.clone()).collect();
                let help = format!("the symbols are {}, and `.` is an empty cell", listed(&known, MOST_LISTED));
                return Err(Flaw::new(format!("`{first}` in `{}` is no piece's symbol", abridged(typed))).help(help));
            }
        };
        rest = rest[length..].trim_start();
        if row.len() > LONGEST_GAP {
            break;
        }
    }
    Ok(row)
}
