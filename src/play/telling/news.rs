//! What a move did, in words.

use super::Narrator;
use crate::language::wording::{abridged, counted, grouped, in_a_list};
use crate::model::bits::CellSet;
use crate::model::position::{Choice, Move, Piece};
use crate::model::typed::PlayerId;
use crate::play::notation::in_words::{self, plural, with_article};
use crate::play::render::report::safe;
use crate::play::session::Change;

/// More cells than this are counted and not named.
const MOST_NAMED: usize = 6;

impl Narrator<'_> {
    /// The move just made, what it did and said, and who went out after it.
    pub(crate) fn latest_move(&self) -> Option<String> {
        let mut lines = Vec::new();
        if let Some((made, turn)) = self.session.moves().last().zip(self.session.turns().last()) {
            let sayings = self.session.sayings();
            let mut sayings = sayings.iter().flat_map(|saying| saying.lines()).map(|line| safe(line).into_owned());
            let (player, deeds) = (self.player(turn.player), self.deeds(turn.player));
            let with_deeds = |first: String| format!("{}.", in_a_list(&[vec![first], deeds.clone()].concat()));
            // What the rules say of a chance move tells it better than its name does.
            lines.push(match turn.by_chance.then(|| sayings.next()) {
                None => with_deeds(format!("{player} plays {}", self.written(*made))),
                Some(Some(saying)) if deeds.is_empty() => format!("{player}: {saying}"),
                Some(Some(saying)) => format!("{player}: {saying} {player} {}.", in_a_list(&deeds)),
                Some(None) => with_deeds(format!("{player} {}", self.luck(*made, deeds.is_empty()))),
            });
            lines.extend(sayings.map(|line| format!("  {line}")));
        }
        for (player, ending) in self.session.drop_outs() {
            lines.push(format!("{}{}.", self.player_then(player, " is out"), self.because(ending, player)));
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// What happens to the player for whom chance makes a move.
    fn luck(&self, made: Move, does_nothing: bool) -> String {
        let (rules, written) = (self.session.rules(), self.written(made));
        let called = made.rule().and_then(|rule| in_words::called(&rules.moves[rule].origin));
        let what = match (made.choice(), &called) {
            (Choice::Pass, Some(called)) => return format!("gets {}", safe(called)),
            (Choice::Pass, None) if does_nothing => "gets nothing this time".to_owned(),
            (Choice::Pass, None) => "leaves it to chance".to_owned(),
            (Choice::Number(_) | Choice::Kind(_) | Choice::Word(_), _) => format!("gets {written} by chance"),
            (Choice::Place { .. } | Choice::Cell(_), _) => format!("lands on {written} by chance"),
            _ => format!("gets the move {written} by chance"),
        };
        called.map_or(what.clone(), |called| format!("{what} ({})", safe(&called)))
    }

    /// Each is what follows the mover's name: `captures e5`.
    fn deeds(&self, mover: PlayerId) -> Vec<String> {
        let rules = self.session.rules();
        let kind = |kind: usize| abridged(&rules.kinds[kind].name);
        let cells = |cells: CellSet| match cells.len() {
            ..=MOST_NAMED => cells.iter().map(|cell| abridged(rules.board.name(cell))).collect::<Vec<_>>().join(", "),
            many => counted(many, "piece"),
        };
        let several = |count: u64, piece: Piece| match count {
            1 => with_article(&kind(piece.kind)),
            _ => format!("{} {}", grouped(count), plural(&kind(piece.kind))),
        };
        let deed = |change: &Change| match *change {
            Change::Sowed { piece, count, last } => {
                format!("sows {} as far as {}", several(count, piece), cells(CellSet::of(last)))
            }
            Change::Captured(ref pieces) => match (&pieces[..], pieces.iter().map(|(cell, _)| *cell).collect()) {
                ([(_, piece)], cell) if rules.kinds.len() > 1 && !rules.piles => {
                    format!("captures the {} on {}", kind(piece.kind), cells(cell))
                }
                (_, from) if rules.piles && pieces.len() <= MOST_NAMED => format!("captures from {}", cells(from)),
                (_, captured) => format!("captures {}", cells(captured)),
            },
            Change::Lost(lost) => format!("loses {}", cells(lost)),
            Change::Turned(turned) => format!("turns over {}", cells(turned)),
            Change::Became(cell, new) => format!("makes {} on {}", with_article(&kind(new)), cells(CellSet::of(cell))),
            Change::Shifted => "pushes pieces along".to_owned(),
            Change::PushedOff(count) => format!("pushes {} off the board", counted(count, "piece")),
            Change::Scored(player, gain) if player == mover && gain > 0 => format!("scores {}", grouped(gain)),
            Change::Scored(player, loss) if player == mover => format!("loses {}", counted(-loss, "point")),
            Change::Scored(player, gain) => {
                let verb = if gain > 0 { "gives" } else { "costs" };
                format!("{verb} {} {}", self.seating.name(player, rules), counted(gain.abs(), "point"))
            }
        };
        let changes = self.session.changes();
        let is_crowning = |change: &&Change| matches!(change, Change::Became(..));
        let crowned = changes.iter().filter(is_crowning).count();
        let told = changes.iter().filter(|change| crowned <= 2 || !is_crowning(change)).map(deed);
        let in_bulk = (crowned > 2).then(|| format!("changes {}", counted(crowned, "piece")));
        told.chain(in_bulk).map(|deed| safe(&deed).into_owned()).collect()
    }

    /// That the players have just changed sides.
    pub(crate) fn swap(&self) -> String {
        let side = |player: PlayerId| self.bold(&self.session.rules().players[player].name);
        let who = |player: PlayerId, first: bool| match self.seating.names.get(player).filter(|name| !name.is_empty()) {
            Some(name) => format!("{} {}", safe(name), if first { "swaps sides, and now plays" } else { "plays" }),
            None => match (self.seating.is_computer[player], self.seating.is_computer[1 - player], first) {
                (true, false, true) => "The computer swaps sides, and now plays",
                (true, false, false) => "the computer plays",
                (false, true, true) => "You swap sides, and now play",
                (false, true, false) => "you play",
                (_, _, true) => "The second player swaps sides, and now plays",
                (_, _, false) => "the first plays",
            }
            .to_owned(),
        };
        format!("{} {}; {} {}.", who(0, true), side(0), who(1, false), side(1))
    }
}
