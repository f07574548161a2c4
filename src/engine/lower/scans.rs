//! Picks the quickest way to ask whether a set holds a member of a family.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::tables::{SetTable, side_by_side};
use crate::engine::plan::{Instruction, Label, Pairs, Quad, Register, Shapes, Test};
use crate::model::bits::{Cell, CellSet};

/// Boards up to this size get a table of answers, which then fits the fastest cache.
const MOST_CELLS_FOR_TABLE: usize = 12;
const MOST_WORDS_BY_CELL: usize = 8192;

#[derive(Clone)]
pub(super) enum Scan {
    Table(Arc<[bool]>),
    Shapes(Arc<Shapes>),
    Members(Arc<[Quad]>),
}

impl Scan {
    /// The scans of which one has to find a member. `members` is not empty.
    pub(super) fn best(members: &SetTable, span: usize, width: usize) -> Vec<Self> {
        if span <= MOST_CELLS_FOR_TABLE {
            return vec![Self::Table(answers(members, span))];
        }
        let cost = |shapes: &[Shapes]| shapes.iter().map(|four| 1 + four.needed * width.min(2)).sum::<usize>();
        match shapes(members, width).filter(|shapes| cost(shapes) < 3 + members.len().div_ceil(4)) {
            Some(shapes) => shapes.into_iter().map(|four| Self::Shapes(four.into())).collect(),
            None => {
                vec![Self::Members(members.chunks(4).flat_map(|four| side_by_side(four, four[0], width)).collect())]
            }
        }
    }

    pub(super) fn test(self, set: Register, when: bool, goto: Label) -> Instruction {
        match self {
            Self::Table(answers) => Instruction::IfHasByTable { set, when, goto, answers },
            Self::Shapes(shapes) => Instruction::IfHasByShapes { set, when, goto, shapes },
            Self::Members(members) => Instruction::If { test: Test::HasByScan { set, members }, when, goto },
        }
    }
}

fn answers(members: &SetTable, span: usize) -> Arc<[bool]> {
    let mut answers = vec![false; 1 << span];
    members.iter().for_each(|member| answers[member.words()[0] as usize] = true);
    for set in 1..answers.len() {
        answers[set] |= (0..span).any(|cell| answers[set & !(1 << cell)]);
    }
    answers.into()
}

/// Groups the members that are one shape in different places, however the file came by them.
fn shapes(members: &SetTable, width: usize) -> Option<Vec<Shapes>> {
    let mut anchors: BTreeMap<Vec<usize>, CellSet> = BTreeMap::new();
    for member in members {
        let anchor = member.iter().next().map_or(0, Cell::index);
        let shape = member.iter().map(|cell| cell.index() - anchor).collect();
        anchors.entry(shape).or_default().insert(Cell::new(anchor));
        if anchors.len() > 64 {
            return None;
        }
    }
    let found = anchors.iter().map(|(shape, anchors)| Some((rounds(shape)?, *anchors)));
    let mut found = found.collect::<Option<Vec<_>>>()?;
    found.sort_by_key(|(rounds, _)| rounds.len());
    let four = |shapes: &[(Vec<u64>, CellSet)]| {
        let by = |round: usize| {
            std::array::from_fn(|lane| shapes.get(lane).and_then(|(rounds, _)| rounds.get(round)).map_or(0, |by| *by))
        };
        let anchors: Vec<CellSet> = shapes.iter().map(|(_, anchors)| *anchors).collect();
        let anchors = side_by_side(&anchors, CellSet::EMPTY, width);
        let anchors = std::array::from_fn(|word| anchors.get(word).copied().unwrap_or_default());
        Shapes { rounds: std::array::from_fn(by), anchors, needed: shapes[shapes.len() - 1].0.len() }
    };
    Some(found.chunks(4).map(four).collect())
}

/// Distances such that `set &= set >> distance`, for each in turn, leaves the anchors of this shape.
fn rounds(shape: &[usize]) -> Option<Vec<u64>> {
    let (mut covered, mut rounds) = (vec![0], Vec::new());
    while covered.len() < shape.len() {
        let fits =
            |by: &&usize| **by < 64 && covered.iter().all(|offset| shape.binary_search(&(offset + **by)).is_ok());
        let gain = |by: usize| covered.iter().map(move |offset| offset + by).filter(|offset| !covered.contains(offset));
        let by = *shape[1..].iter().filter(fits).rev().max_by_key(|by| gain(**by).count())?;
        let gained: Vec<usize> = gain(by).collect();
        if gained.is_empty() || rounds.len() == Shapes::MOST_ROUNDS {
            return None;
        }
        covered.extend(gained);
        rounds.push(by as u64);
    }
    Some(rounds)
}

pub(super) fn pairs(needs: &SetTable, gives: &SetTable, span: usize, width: usize) -> Pairs {
    let packed = |pairs: &[usize]| {
        let sets = |four: &[usize], table: &SetTable| four.iter().map(|at| table[*at]).collect::<Vec<_>>();
        let fours = pairs.chunks(4).flat_map(|four| [sets(four, needs), sets(four, gives)]);
        fours.flat_map(|sets| side_by_side(&sets, CellSet::EMPTY, width)).collect()
    };
    let mut through = Vec::new();
    if needs.iter().map(CellSet::len).sum::<usize>() * width <= MOST_WORDS_BY_CELL {
        through.resize(span, Vec::new());
        needs.iter().enumerate().for_each(|(at, need)| need.iter().for_each(|cell| through[cell.index()].push(at)));
    }
    Pairs { all: packed(&Vec::from_iter(0..needs.len())), through: through.iter().map(|pairs| packed(pairs)).collect() }
}
