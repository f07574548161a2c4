//! Plays every game with its history, by iterative deepening. Only this tells all that `repeated` does.

use foldhash::HashSet;

use super::playthrough::Playthrough;
use super::{Event, PATIENCE, hash};
use crate::search::Meter;

/// How far the search came.
pub(super) enum Reach {
    /// Every game was played to its end, through this many different positions.
    All { positions: usize },
    /// Every game was played for this many moves, counted from the very start.
    Moves(usize),
}

struct Round<'a> {
    meter: &'a Meter,
    most_moves: usize,
    positions: HashSet<u64>,
    is_cut_off: bool,
}

pub(super) fn play(game: &mut Playthrough, meter: &Meter) -> Reach {
    let (root, mut reached, mut step, mut last_cost) = (game.bookmark(), game.line.len(), 1, 0);
    let farthest = reached + PATIENCE;
    while reached < farthest {
        let mut round = Round { meter, most_moves: reached + step, positions: HashSet::default(), is_cut_off: false };
        let before = meter.work_spent();
        if game.go_back(&root, meter).is_err() || round.visit(game).is_none() {
            break;
        } else if !round.is_cut_off {
            return Reach::All { positions: round.positions.len() };
        }
        reached = round.most_moves;
        // Where there is little choice, a move at a time would do the same work too often.
        let cost = meter.work_spent() - before;
        step *= if cost < 2 * std::mem::replace(&mut last_cost, cost) { 2 } else { 1 };
    }
    Reach::Moves(reached)
}

impl Round<'_> {
    /// `None` if the round has to be given up.
    fn visit(&mut self, game: &mut Playthrough) -> Option<()> {
        self.positions.insert(hash(game.machine.position()));
        let legal = game.legal(self.meter);
        if legal.is_empty() || game.line.len() == self.most_moves {
            self.is_cut_off |= !legal.is_empty();
            return Some(());
        }
        game.look(self.meter);
        let here = game.bookmark();
        self.meter.spend(1).ok()?;
        for chosen in legal {
            match game.play_from(&here, chosen, self.meter) {
                _ if self.meter.is_spent() => return None,
                Ok(()) => crate::language::deep(|| self.visit(game))?,
                Err(fault) if Event::Fault(fault).is_dear() => return None,
                Err(_) => {}
            }
        }
        Some(())
    }
}
