//! A direction that bends.

use std::collections::{BTreeMap, BTreeSet};

use super::{Board, Track};
use crate::model::bits::Cell;

/// Two routes that lead from the same cells to the same cells are equal, however they were written.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Route {
    /// No two share a cell.
    tracks: Vec<Track>,
    /// For each cell, its track and its index there.
    stops: Vec<Option<(usize, usize)>>,
}

impl Route {
    /// The route that leads from each of these cells to its successor. No cell may be the successor of two.
    pub(crate) fn new(mut successors: BTreeMap<Cell, Cell>) -> Self {
        let entered: BTreeSet<Cell> = successors.values().copied().collect();
        let (on_the_way, starts): (Vec<Cell>, Vec<Cell>) = successors.keys().partition(|cell| entered.contains(cell));
        let mut tracks = Vec::new();
        // Once the open tracks are followed, only rings are left.
        for start in starts.into_iter().chain(on_the_way) {
            let mut points: Vec<Cell> = std::iter::successors(Some(start), |cell| successors.remove(cell)).collect();
            if points.len() > 1 {
                let is_ring = points.pop_if(|last| *last == start).is_some();
                tracks.push(Track { points, is_ring });
            }
        }
        let span = tracks.iter().flat_map(|track| &track.points).map(|cell| cell.index() + 1).max().unwrap_or(0);
        let mut stops = vec![None; span];
        for (track, Track { points, .. }) in tracks.iter().enumerate() {
            points.iter().enumerate().for_each(|(at, cell)| stops[cell.index()] = Some((track, at)));
        }
        Self { tracks, stops }
    }

    /// The cell so many steps on, backwards if negative.
    pub(super) fn cell_after(&self, cell: Cell, steps: i64) -> Option<Cell> {
        let (track, here) = (*self.stops.get(cell.index())?)?;
        self.tracks[track].point_after(here, steps)
    }

    /// As a rule file would write it.
    pub(crate) fn written(&self, board: &Board) -> String {
        let tracks = self.tracks.iter().map(|Track { points, is_ring }| {
            let names = points.iter().chain(points.first().filter(|_| *is_ring)).map(|cell| board.name(*cell));
            names.collect::<Vec<_>>().join("-")
        });
        format!("route({})", tracks.collect::<Vec<_>>().join(", "))
    }
}
