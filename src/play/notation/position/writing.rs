//! Writes a position as one line that reads back as exactly that position.

use super::part::Part;
use super::{Draft, usual_hands};
use crate::engine::game::Game;
use crate::language::wording::abridged;
use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Outcome, Piece, Position, Status};
use crate::model::typed::{MAIN_STAGE, Rules};

impl Draft {
    /// The least that has to be said to give this position, and whose turn it is.
    pub(crate) fn of(game: &Game, position: &Position) -> Self {
        let (rules, layout, status) = (&*game.rules, &*game.layout, Status::of(position));
        let piles = rules.board.all.iter().map(|cell| (cell, layout.pile(position, cell)));
        let mut draft = Self {
            piles: piles.filter(|(_, pile)| !pile.is_empty()).collect(),
            turn: Some(status.to_move()),
            stage: Some(status.stage()).filter(|stage| *stage != MAIN_STAGE),
            last: Some(layout.last(position)).filter(|last| !last.is_empty()),
            moves: layout.moves_at.map(|at| position[at] as i64).filter(|moves| *moves > 0),
            out: (0..rules.seats).filter(|player| status.is_out(*player)).collect(),
            ..Self::default()
        };
        for ((player, kind), usual) in usual_hands(game, position).unwrap_or_default() {
            let held = layout.hand_at(player, kind).map(|at| position[at]).filter(|held| *held != usual);
            draft.hands.extend(held.map(|held| ((player, kind), held)));
        }
        let first = draft.with_first_values(game).ok();
        for (index, var) in rules.vars.iter().enumerate() {
            for player in 0..if var.each { rules.seats } else { 1 } {
                let value = layout.var(position, index, player);
                if first.as_ref().is_none_or(|first| layout.var(first, index, player) != value) {
                    draft.vars.insert((index, player), value);
                }
            }
        }
        if !draft.arrive(game).is_ok_and(|arrival| arrival.position == position) {
            draft.result = Some(status.outcome().filter(|outcome| *outcome != Outcome::Stuck));
        }
        draft
    }

    pub(crate) fn written(&self, rules: &Rules) -> String {
        let mut parts = self.layers();
        parts.extend(self.turn.map(Part::Turn));
        parts.extend(self.hands.iter().map(|((player, kind), count)| Part::Hand(*player, *kind, *count)));
        parts.extend(self.vars.iter().map(|((var, player), value)| Part::Var(*var, *player, value.clone())));
        parts.extend(self.stage.map(Part::Stage));
        parts.extend(self.last.map(Part::Last));
        parts.extend(self.moves.map(Part::Moves));
        parts.extend(self.out.iter().map(|player| Part::Out(vec![*player])));
        parts.extend(self.result.map(Part::Result));
        parts.iter().map(|part| part.written(rules)).collect::<Vec<_>>().join("; ")
    }

    /// A part for each sort of piece at the bottom of the piles, then for each that covers those, and so on.
    fn layers(&self) -> Vec<Part> {
        let sort = |(_, piece, _): &(Cell, Piece, u64)| (piece.owner.is_none(), piece.owner, piece.kind);
        let mut parts = Vec::new();
        for height in 0..self.piles.values().map(Vec::len).max().unwrap_or(0) {
            let runs = self.piles.iter().filter_map(|(cell, pile)| pile.get(height).map(|run| (*cell, run.0, run.1)));
            let mut runs: Vec<_> = runs.collect();
            runs.sort_by_key(sort);
            parts.extend(runs.chunk_by(|a, b| sort(a) == sort(b)).map(|alike| Part::Pieces(alike.to_vec())));
        }
        parts
    }
}

impl Part {
    /// Pieces are taken to be all alike.
    pub(super) fn written(&self, rules: &Rules) -> String {
        let player = |player: usize| rules.players[player].name.as_str();
        let cells = |cells: &CellSet| cells.iter().map(|cell| rules.board.name(cell)).collect::<Vec<_>>().join("+");
        match self {
            Self::Pieces(runs) => {
                let label = runs.first().map(|(_, piece, _)| label(rules, *piece)).unwrap_or_default();
                let run = |(cell, _, count): &(Cell, Piece, u64)| match count {
                    1 => format!(" {}", rules.board.name(*cell)),
                    _ => format!(" {count}*{}", rules.board.name(*cell)),
                };
                format!("{label}:{}", runs.iter().map(run).collect::<String>())
            }
            Self::Clear(cleared) => format!("clear {}", abridged(&cells(cleared))),
            Self::Turn(mover) => format!("turn {}", player(*mover)),
            Self::Hand(holder, _, count) if rules.kinds.iter().filter(|kind| kind.hands.is_some()).count() == 1 => {
                format!("hand {} = {count}", player(*holder))
            }
            Self::Hand(holder, kind, count) => {
                format!("hand {} {} = {count}", player(*holder), rules.kinds[*kind].name)
            }
            Self::Var(var, owner, value) if rules.vars[*var].each => {
                format!("{}({}) = {}", rules.vars[*var].name, player(*owner), value.written(rules))
            }
            Self::Var(var, _, value) => format!("{} = {}", rules.vars[*var].name, value.written(rules)),
            Self::Stage(stage) => format!("stage {}", rules.stages[*stage].name),
            Self::Last(last) => format!("last {}", cells(last)),
            Self::Moves(moves) => format!("moves {moves}"),
            Self::Out(players) => {
                format!("out {}", players.iter().map(|out| player(*out)).collect::<Vec<_>>().join(" "))
            }
            Self::Result(Some(Outcome::Win(winner))) => format!("result {} wins", player(*winner)),
            Self::Result(Some(Outcome::Draw)) => "result draw".to_owned(),
            Self::Result(None | Some(Outcome::Stuck)) => "result none".to_owned(),
        }
    }
}

fn label(rules: &Rules, piece: Piece) -> String {
    let kind = &rules.kinds[piece.kind].name;
    match piece.owner.map(|owner| &rules.players[owner].name) {
        Some(owner) if rules.kinds.iter().filter(|kind| !kind.shared).count() == 1 => owner.clone(),
        Some(owner) => format!("{owner} {kind}"),
        None => kind.clone(),
    }
}
