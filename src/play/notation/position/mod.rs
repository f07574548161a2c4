//! Positions as text: `X: a1 b2; O: c3; turn O`. `docs/positions.md` describes the parts.

mod diagram;
mod part;
#[cfg(test)]
mod tests;
mod writing;

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::abridged;
use crate::model::bits::{Cell, CellSet};
use crate::model::plain;
use crate::model::position::{Fault, Layout, Outcome, Piece, Pile, Position, Status};
use crate::model::typed::{KindId, MAIN_STAGE, PlayerId, Rules, Value};
use part::{Flaw, Part};

/// What a text says of a position. All that it leaves out is filled in by [`Self::arrive`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    piles: BTreeMap<Cell, Pile>,
    turn: Option<PlayerId>,
    hands: BTreeMap<(PlayerId, KindId), u64>,
    /// By var and player. One that is not for `each` is the first player's.
    vars: BTreeMap<(usize, PlayerId), Value>,
    stage: Option<usize>,
    last: Option<CellSet>,
    moves: Option<i64>,
    out: BTreeSet<PlayerId>,
    /// `Some(None)` is `result none`.
    result: Option<Option<Outcome>>,
}

/// A whole position, and the endings that took effect in it.
pub(crate) struct Arrival {
    pub(crate) position: Vec<u64>,
    pub(crate) endings: Vec<usize>,
}

fn bad(part: &str, Flaw { reason, help }: Flaw) -> Box<Diagnostic> {
    let message = format!("the part `{}` of the position does not fit: {reason}", abridged(part));
    Diagnostic { help, ..Diagnostic::new(Code::BadPosition, message) }.into()
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', '；', '\n', '\r']).map(str::trim).filter(|part| !part.is_empty())
}

impl Draft {
    pub(crate) fn read(rules: &Rules, text: &str) -> Result<Self, Box<Diagnostic>> {
        let mut draft = Self::default();
        for typed in parts(text) {
            let part = Part::read(rules, typed).map_err(|flaw| bad(typed, flaw))?;
            if draft.set(rules, part).map_err(|flaw| bad(typed, flaw))? {
                return Err(bad(typed, Flaw::new("that has been given already").help("leave one of the two out")));
            }
        }
        Ok(draft)
    }

    /// Changes the position by some parts, each of which replaces what was there. It also takes `X b2`, `clear b2`,
    /// and `clear` for an empty board.
    pub(crate) fn amend(&mut self, rules: &Rules, text: &str) -> Result<(), Box<Diagnostic>> {
        self.result = None;
        for typed in parts(text) {
            match Part::read_change(rules, typed).map_err(|flaw| bad(typed, flaw))? {
                None => *self = Self::default(),
                Some(part) => {
                    if let Part::Turn(_) = part {
                        self.stage = None;
                    }
                    if let (Part::Pieces(pieces), false) = (&part, rules.piles) {
                        self.clear(pieces.iter().map(|(cell, ..)| *cell).collect());
                    }
                    self.set(rules, part).map_err(|flaw| bad(typed, flaw))?;
                }
            }
        }
        Ok(())
    }

    /// Takes a player out of the game, and hands their turn on.
    pub(crate) fn drop_out(&mut self, rules: &Rules, player: PlayerId) {
        self.out.insert(player);
        if self.turn == Some(player) {
            (self.turn, self.stage) = (Some(self.status(rules).next(player, rules.seats)), None);
        }
        self.result = Some(None);
    }

    /// `last`, which a position keeps only if the rules use it.
    pub(crate) fn last(&self) -> CellSet {
        self.last.unwrap_or_default()
    }

    /// `moves`, likewise.
    pub(crate) fn moves(&self) -> i64 {
        self.moves.unwrap_or_default()
    }

    fn clear(&mut self, cells: CellSet) {
        self.piles.retain(|cell, _| !cells.contains(*cell));
    }

    /// Says whether the part took the place of another.
    fn set(&mut self, rules: &Rules, part: Part) -> Result<bool, Flaw> {
        Ok(match part {
            Part::Pieces(pieces) => {
                for (cell, piece, count) in pieces {
                    let pile = self.piles.entry(cell).or_default();
                    if !rules.piles && (count > 1 || !pile.is_empty()) {
                        let reason = format!("there would be two pieces on {}", abridged(rules.board.name(cell)));
                        return Err(Flaw::new(reason).help("a cell holds one piece, unless the game has `piles`"));
                    }
                    pile.push((piece, count));
                }
                false
            }
            Part::Clear(cells) => {
                self.clear(cells);
                false
            }
            Part::Out(players) => {
                self.out.extend(players);
                if self.out.len() + 2 > rules.seats {
                    return Err(Flaw::new("fewer than two players would be left").help("a `result` tells who has won"));
                }
                false
            }
            Part::Turn(player) => self.turn.replace(player).is_some(),
            Part::Hand(player, kind, count) => self.hands.insert((player, kind), count).is_some(),
            Part::Var(var, player, value) => self.vars.insert((var, player), value).is_some(),
            Part::Stage(stage) => self.stage.replace(stage).is_some(),
            Part::Last(cells) => self.last.replace(cells).is_some(),
            Part::Moves(moves) => self.moves.replace(moves).is_some(),
            Part::Result(result) => self.result.replace(result).is_some(),
        })
    }

    /// Who is to move, in which stage, and who is out, before any ending is tried.
    pub(crate) fn status(&self, rules: &Rules) -> Status {
        let status = self.out.iter().fold(Status::default(), |status, player| status.with_out(*player));
        let first = status.next(rules.seats - 1, rules.seats);
        status.with_turn(self.turn.unwrap_or(first), self.stage.unwrap_or(MAIN_STAGE))
    }

    /// Fills in what was left out, and tries the endings and the stuck rules.
    pub(crate) fn arrive(&self, game: &Game) -> Result<Arrival, Box<Diagnostic>> {
        let (rules, layout, status) = (&*game.rules, &*game.layout, self.status(&game.rules));
        let refuse = |part: Option<Part>, reason: &str| {
            Err(bad(&part.map(|part| part.written(rules)).unwrap_or_default(), Flaw::new(reason)))
        };
        if status.is_out(status.to_move()) {
            return refuse(self.turn.map(Part::Turn), "that player is out");
        }
        let mut position = self.with_first_values(game)?;
        for ((var, player), value) in &self.vars {
            match (value, layout.var_at(*var, *player)) {
                (Value::Cells(cells), at) => layout.write_set(&mut position, at, *cells),
                (other, at) => position[at] = other.as_number().unwrap_or_default() as u64,
            }
        }
        if let Some(at) = layout.moves_at {
            position[at] = self.moves() as u64;
        }
        if let Some(Some(outcome)) = self.result {
            if outcome.winner().is_some_and(|winner| status.is_out(winner)) {
                return refuse(self.result.map(Part::Result), "that player is out");
            }
            status.with_outcome(outcome).store(&mut position);
            if rules.stages[status.stage()].keeps_last {
                layout.write_last(&mut position, self.last());
            }
            return Ok(Arrival { position, endings: Vec::new() });
        }
        status.store(&mut position);
        let tries_endings = self.stage.is_none() && self.result.is_none();
        let (position, endings) =
            plain::arrive(&game.rules, &position, self.last(), tries_endings).map_err(failed(rules))?;
        if self.stage.is_some() && (!endings.is_empty() || Status::of(&position).outcome().is_some()) {
            let reason = match rules.stages[status.stage()].keeps_last && self.last.is_none() {
                true => "there is no legal move in that stage, which also needs a `last`",
                false => "there is no legal move in that stage",
            };
            return refuse(self.stage.map(Part::Stage), reason);
        }
        Ok(Arrival { position, endings })
    }

    /// The pieces and the hands, with every var at its first value.
    fn with_first_values(&self, game: &Game) -> Result<Vec<u64>, Box<Diagnostic>> {
        let (rules, layout) = (&*game.rules, &*game.layout);
        let mut position = plain::empty_board(rules, layout);
        for (cell, pile) in &self.piles {
            for (piece, count) in pile {
                let part = || Part::Pieces(vec![(*cell, *piece, *count)]).written(rules);
                let too_high = |_| bad(&part(), Flaw::new("that passes the limit on the height of a pile"));
                layout.put(&mut position, *cell, *piece, *count).map_err(too_high)?;
            }
        }
        for ((player, kind), count) in usual_hands(game, &position)?.iter().chain(&self.hands) {
            if let Some(at) = layout.hand_at(*player, *kind) {
                position[at] = *count;
            }
        }
        plain::set_first_values(rules, layout, &mut position).map_err(failed(rules))?;
        Ok(position)
    }
}

fn failed(rules: &Rules) -> impl Fn(Fault) -> Box<Diagnostic> {
    |fault| fault.diagnostic(rules).into()
}

/// What `hand` gave of each limited kind, less the player's pieces on the board beyond those of `start`.
fn usual_hands(game: &Game, position: &Position) -> Result<BTreeMap<(PlayerId, KindId), u64>, Box<Diagnostic>> {
    let (rules, layout) = (&*game.rules, &*game.layout);
    let mut hands = BTreeMap::new();
    if rules.kinds.iter().all(|kind| kind.hands.is_none()) {
        return Ok(hands);
    }
    let start = plain::set_up(&Rules { opening: None, ..rules.clone() }, layout).map_err(failed(rules))?;
    let (at_start, now) = (pieces(rules, layout, &start), pieces(rules, layout, position));
    for (kind, given) in rules.kinds.iter().enumerate().filter_map(|(index, kind)| Some((index, kind.hands.as_ref()?)))
    {
        for (player, given) in given.iter().enumerate().take(rules.seats) {
            let piece = Piece { owner: Some(player), kind };
            let count = |pieces: &Pile| pieces.iter().filter(|run| run.0 == piece).map(|run| run.1).sum::<u64>();
            hands.insert((player, kind), (*given as u64).saturating_sub(count(&now).saturating_sub(count(&at_start))));
        }
    }
    Ok(hands)
}

/// Every piece on the board, covered or not.
fn pieces(rules: &Rules, layout: &Layout, position: &Position) -> Pile {
    rules.board.all.iter().flat_map(|cell| layout.pile(position, cell)).collect()
}
