//! Can a player force a win within so many of their own turns? The search obeys the whole rules, repetition
//! included. Everyone else defends, and so does chance.

use foldhash::HashMap;

use crate::language::deep;
use crate::model::position::{Machine, Move, Position, Status};
use crate::model::typed::{MAIN_STAGE, PlayerId, Uses};
use crate::search::{Budget, Meter, Root};

/// A line of play is followed for at most so many moves. Only turns that can go on for ever come near it.
const LONGEST_LINE: usize = 400;
const MOST_REMEMBERED_WORDS: usize = 2 << 20;

/// There is no answer: the budget ran out, a turn has no end, or the rules failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unsure;

/// A position, and how much of the machine's history leads to it.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) position: Vec<u64>,
    history: usize,
}

impl Place {
    pub(super) fn status(&self) -> Status {
        Status::of(&self.position)
    }
}

/// In all its questions, `turns` is how many more turns the attacker may begin.
pub(super) struct Prover {
    machine: Box<dyn Machine>,
    pub(super) attacker: PlayerId,
    pub(super) meter: Meter,
    charged: u64,
    /// Answers by position and turns. `None` if they depend on the way to the position.
    known: Option<HashMap<(Vec<u64>, usize), bool>>,
    /// For each length of line, the move that settled the last position there. It often settles the next.
    killers: Vec<Option<Move>>,
}

impl Prover {
    /// For the player to move at the root, which it also gives.
    pub(super) fn new(root: Root, budget: &Budget) -> Result<(Self, Place), Unsure> {
        let machine = root.machine().map_err(|_| Unsure)?;
        let (attacker, charged) = (machine.status().to_move(), machine.work());
        let known = (!root.game.rules.uses.contains(Uses::REPEATED)).then(HashMap::default);
        let killers = vec![None; LONGEST_LINE + 2];
        let mut prover = Self { machine, attacker, meter: Meter::new(budget), charged, known, killers };
        let place = prover.here();
        Ok((prover, place))
    }

    /// Where the last move led.
    pub(super) fn here(&mut self) -> Place {
        Place { position: self.machine.position().to_vec(), history: self.machine.history().len() }
    }

    /// The legal moves, and whether chance picks among them. The place must be on the way to the latest move.
    pub(super) fn moves(&mut self, place: &Place) -> Result<(Vec<Move>, bool), Unsure> {
        self.machine.history().truncate(place.history);
        self.machine.load(&place.position).map_err(|_| Unsure)?;
        let mut moves = Vec::new();
        self.machine.moves(&mut moves);
        Ok((moves, !self.machine.weights().is_empty()))
    }

    pub(super) fn play(&mut self, from: &Place, chosen: Move) -> Result<(), Unsure> {
        self.machine.history().truncate(from.history);
        self.machine.play_from(&from.position, chosen).map_err(|_| Unsure)?;
        self.meter.spend_on_move(&*self.machine, &mut self.charged).map_err(|_| Unsure)
    }

    /// Whether a turn of the attacker's begins in this position. The rest of it is in stages.
    pub(super) fn begins_turn(&self, position: &Position) -> bool {
        let status = Status::of(position);
        status.outcome().is_none() && status.to_move() == self.attacker && status.stage() == MAIN_STAGE
    }

    pub(super) fn wins_after(&mut self, from: &Place, chosen: Move, turns: usize) -> Result<bool, Unsure> {
        self.play(from, chosen)?;
        self.wins(turns, 0)
    }

    /// The first of these moves after which the attacker wins, or does not.
    pub(super) fn find(
        &mut self,
        from: &Place,
        moves: &[Move],
        turns: usize,
        wins: bool,
    ) -> Result<Option<Move>, Unsure> {
        for chosen in moves {
            if self.wins_after(from, *chosen, turns)? == wins {
                return Ok(Some(*chosen));
            }
        }
        Ok(None)
    }

    /// Of the machine's position, which is `depth` moves along the line.
    fn wins(&mut self, turns: usize, depth: usize) -> Result<bool, Unsure> {
        let status = self.machine.status();
        if let Some(outcome) = status.outcome() {
            return Ok(outcome.winner() == Some(self.attacker));
        }
        let begins_turn = usize::from(self.begins_turn(self.machine.position()));
        let Some(turns) = turns.checked_sub(begins_turn).filter(|_| !status.is_out(self.attacker)) else {
            return Ok(false);
        };
        if depth > LONGEST_LINE {
            return Err(Unsure);
        }
        let place = self.here();
        // Near the end, searching is mostly quicker than remembering.
        let is_kept = self.known.is_some() && (turns > 0 || status.stage() != MAIN_STAGE);
        let key = is_kept.then(|| (place.position.clone(), turns));
        if let Some(answer) = self.known.as_ref().zip(key.as_ref()).and_then(|(known, key)| known.get(key)) {
            return Ok(*answer);
        }
        let answer = deep(|| self.search(&place, turns, depth))?;
        if let Some((known, key)) = self.known.as_mut().zip(key)
            && known.len() * key.0.len() < MOST_REMEMBERED_WORDS
        {
            known.insert(key, answer);
        }
        Ok(answer)
    }

    fn search(&mut self, place: &Place, turns: usize, depth: usize) -> Result<bool, Unsure> {
        let wanted = place.status().to_move() == self.attacker && self.machine.weights().is_empty();
        let mut moves = Vec::with_capacity(self.machine.move_count());
        self.machine.moves(&mut moves);
        self.promote(&mut moves, 0, |legal, killers| Some(legal) == killers[depth]);
        for at in 0..moves.len() {
            self.play(place, moves[at])?;
            if self.wins(turns, depth + 1)? == wanted {
                self.killers[depth] = Some(moves[at]);
                return Ok(wanted);
            }
            // The cell on which this move was refuted is mostly the one to take.
            if let Some(cell) = self.killers[depth + 1].and_then(|reply| reply.choice().to()).filter(|_| at == 0) {
                self.promote(&mut moves, 1, |legal, _| legal.choice().to() == Some(cell));
            }
        }
        Ok(!wanted)
    }

    /// Brings the first move that passes a test forward to this index.
    fn promote(&self, moves: &mut [Move], index: usize, test: impl Fn(Move, &[Option<Move>]) -> bool) {
        if let Some(at) = (index..moves.len()).find(|at| test(moves[*at], &self.killers)) {
            moves.swap(index, at);
        }
    }
}
