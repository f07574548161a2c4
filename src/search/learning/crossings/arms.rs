//! The lines through each cell, gathered into *arms*, with a table of each arm's *grades*.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::game::Game;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::Layout;

/// By how many cells an arm's best line would still lack: its least grade, and its greatest if it has several such lines.
/// An arm in which the player has begun no line has grade 0.
const GRADES_BY_LACK: [(usize, usize); 4] = [(10, 10), (8, 9), (5, 7), (1, 4)];
pub(in super::super) const GRADES: usize = 11;
/// So that four bits can count them.
const MOST_ARMS: usize = 15;
/// The most entries in the table of one arm, and in all of them.
const MOST_ARM_ENTRIES: usize = 1 << 16;
const MOST_ENTRIES: usize = 1 << 20;

/// A cell's part in an arm of the cell `centre`: one more in its digit moves the entry on by `stride`.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) arm: u32,
    pub(super) centre: u16,
    pub(super) stride: u16,
}

pub(in super::super) struct Arms {
    /// For each cell.
    pub(super) parts: Vec<Vec<Part>>,
    /// For each arm, the entry for an empty board. A cell's digit has one bit for each player whose way it bars.
    pub(super) first_entries: Vec<u32>,
    /// For each entry, the two players' grades in four bits each.
    pub(super) grades: Vec<u8>,
    /// Where the empty cells and each player's pieces are in a position.
    pub(super) sets_at: [usize; 3],
    pub(super) all_cells: Vec<u64>,
}

impl Arms {
    /// From the sets of cells that win for each of two players. `None` if there are none, or they are too irregular.
    pub(in super::super) fn of(game: &Game, goals: [&[CellSet]; 2]) -> Option<Self> {
        let (layout, board) = (&game.layout, &game.rules.board);
        let can_bar_both = game.rules.players.len() > 2 || game.rules.kinds.iter().any(|kind| kind.shared);
        let radix: usize = if can_bar_both { 4 } else { 3 };
        let longest = MOST_ARM_ENTRIES.ilog(radix) as usize;
        let mut through = vec![[Vec::new(), Vec::new()]; board.span()];
        for (player, lines) in goals.iter().enumerate() {
            for line in lines.iter().filter(|line| (2..=longest + 1).contains(&line.len())) {
                line.iter().for_each(|cell| through[cell.index()][player].push(line));
            }
        }
        let (mut parts, mut first_entries) = (vec![Vec::new(); board.span()], Vec::new());
        let (mut grades, mut tables) = (Vec::new(), BTreeMap::new());
        for centre in board.all.iter() {
            let without_centre =
                |lines: &Vec<&CellSet>| lines.iter().map(|line| **line - CellSet::of(centre)).collect();
            let rests: [Vec<CellSet>; 2] = through[centre.index()].each_ref().map(without_centre);
            for arm in gather(rests.iter().flatten().collect(), longest)? {
                let cells: Vec<Cell> = arm.iter().collect();
                for (at, cell) in cells.iter().enumerate() {
                    let (arm, stride) = (first_entries.len() as u32, radix.pow(at as u32) as u16);
                    parts[cell.index()].push(Part { arm, centre: centre.index() as u16, stride });
                }
                let as_bits =
                    |rest: &CellSet| cells.iter().rfold(0, |bits, cell| 2 * bits + u16::from(rest.contains(*cell)));
                let within =
                    |rests: &Vec<CellSet>| rests.iter().filter(|rest| rest.is_subset(&arm)).map(as_bits).collect();
                first_entries.push(*tables.entry(rests.each_ref().map(within)).or_insert_with_key(|lines| {
                    let first_entry = grades.len() as u32;
                    grades.extend(table(lines, cells.len(), radix));
                    first_entry
                }));
                (grades.len() <= MOST_ENTRIES).then_some(())?;
            }
        }
        let sets_at = [Layout::EMPTY_AT, layout.player_at(0), layout.player_at(1)];
        let all_cells = board.all.words()[..layout.width].to_vec();
        (!grades.is_empty()).then_some(Self { parts, first_entries, grades, sets_at, all_cells })
    }
}

/// Joins those lines through a cell that have more than that cell in common. They are given without it.
fn gather(rests: BTreeSet<&CellSet>, longest: usize) -> Option<Vec<CellSet>> {
    let mut arms: Vec<CellSet> = Vec::new();
    for rest in rests {
        match arms.iter_mut().find(|arm| arm.meets(rest) && (**arm | *rest).len() <= longest) {
            Some(arm) => *arm |= *rest,
            None => arms.push(*rest),
        }
        (arms.len() <= MOST_ARMS).then_some(())?;
    }
    Some(arms)
}

/// The grades for each entry of an arm. Each player's lines are given as bits, one for each of its cells.
fn table([firsts, seconds]: &[Vec<u16>; 2], length: usize, radix: usize) -> impl Iterator<Item = u8> {
    let barred = (0..length).fold(vec![[0; 2]], |before, at| {
        let with = |digit: u16| {
            before.iter().map(move |[first, second]| [first | (digit & 1) << at, second | (digit >> 1) << at])
        };
        (0..radix as u16).flat_map(with).collect()
    });
    barred.into_iter().map(|[first, second]| grade(firsts, second, first) | grade(seconds, first, second) << 4)
}

/// For a player who holds the cells of `filled` that are not `barred`.
fn grade(lines: &[u16], filled: u16, barred: u16) -> u8 {
    let begun = lines.iter().filter(|line| *line & barred == 0 && *line & filled != 0);
    let lacks = begun.map(|line| (line & !filled).count_ones() as usize);
    let grade = |least: usize| {
        let (lowest, highest) = GRADES_BY_LACK.get(least)?;
        Some((lowest + lacks.clone().filter(|lack| *lack == least).count() - 1).min(*highest) as u8)
    };
    lacks.clone().min().and_then(grade).unwrap_or(0)
}
