//! Which move a word spells.

use foldhash::HashMap;

use super::Situation;
use super::words::{fold, splits_number};
use crate::model::bits::Cell;
use crate::model::board::Board;
use crate::model::position::{Choice, Move};

/// What may stand between the two cells of a move.
const LINKS: [&str; 4] = ["-", "->", "x", ""];

/// A board's cells and holes by their folded names.
pub(super) struct CellNames {
    cells: HashMap<String, Cell>,
    /// The distinct lengths of the names, longest first.
    lengths: Vec<usize>,
}

/// A step from one cell to another at the start of a word.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) choice: Choice,
    /// Where the second cell starts, if the word goes on from it.
    pub(super) goes_on_from: Option<usize>,
}

impl CellNames {
    pub(super) fn new(board: &Board) -> Self {
        let cells: HashMap<_, _> =
            (board.all | board.holes).iter().map(|cell| (fold(board.name(cell)), cell)).collect();
        let mut lengths: Vec<usize> = cells.keys().map(String::len).collect();
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        lengths.dedup();
        Self { cells, lengths }
    }

    pub(super) fn find(&self, name: &str) -> Option<Cell> {
        self.cells.get(name).copied()
    }

    /// The cells that a word starts with, and the lengths of their names.
    pub(super) fn at_start<'a>(&'a self, word: &'a str) -> impl Iterator<Item = (Cell, usize)> + 'a {
        self.lengths.iter().filter_map(|&length| Some((self.find(word.get(..length)?)?, length)))
    }

    /// Each way to read the start of a word as `a1-b2`, those that take all of it first.
    pub(super) fn hops(&self, word: &str) -> Vec<Hop> {
        let mut hops = Vec::new();
        for (from, length) in self.at_start(word) {
            for link in LINKS.iter().filter(|link| word[length..].starts_with(**link)) {
                let start = length + link.len();
                for (to, length) in self.at_start(&word[start..]) {
                    let (end, choice) = (start + length, Choice::Move { from, to });
                    let rest = &word[end..];
                    if rest.is_empty() {
                        hops.push(Hop { choice, goes_on_from: None });
                    } else if !splits_number(word, start)
                        && !splits_number(word, end)
                        && (rest.starts_with(['-', 'x']) || self.at_start(rest).next().is_some())
                    {
                        hops.push(Hop { choice, goes_on_from: Some(start) });
                    }
                }
            }
        }
        hops.sort_by_key(|hop| hop.goes_on_from.is_some());
        hops
    }
}

/// The legal moves of a position, each as it is written and as it is folded.
pub(super) struct Spellings(Vec<(Move, String, String)>);

impl Spellings {
    pub(super) fn new(situation: &Situation) -> Self {
        let spell = |legal: &Move| {
            let written = legal.written(&situation.game.rules);
            let folded = fold(&written);
            (*legal, written, folded)
        };
        Self(situation.legal.iter().map(spell).collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Move, &str, &str)> {
        self.0.iter().map(|(legal, written, folded)| (*legal, written.as_str(), folded.as_str()))
    }

    /// The move that is this word. Letter case decides only between moves that differ in nothing else.
    pub(super) fn exact(&self, word: &str, typed: &str) -> Option<Move> {
        let alike = self.iter().filter(|(_, _, folded)| *folded == word);
        alike.min_by_key(|(_, written, _)| *written != typed).map(|(legal, ..)| legal)
    }

    pub(super) fn of_choice(&self, choice: Choice) -> Option<Move> {
        self.iter().map(|(legal, ..)| legal).find(|legal| legal.choice() == choice)
    }

    /// The moves that begin with this word: as they are written, or failing that as `a1b2` or `a1xb2`.
    pub(super) fn beginning_with(&self, word: &str) -> Vec<Move> {
        let begins = |whole: &str| whole.starts_with(word) && !splits_number(whole, word.len());
        let with_link = |link: &str| -> Vec<Move> {
            let fits = |(legal, _, folded): &(Move, &str, &str)| match legal.choice() {
                Choice::Move { .. } => begins(&folded.replacen('-', link, 1)),
                _ => link == "-" && begins(folded),
            };
            self.iter().filter(fits).map(|(legal, ..)| legal).collect()
        };
        LINKS.into_iter().map(with_link).find(|fitting| !fitting.is_empty()).unwrap_or_default()
    }
}
