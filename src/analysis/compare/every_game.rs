//! The proof where `repeated` has a say: plays every game in both, with its history, by iterative deepening.

use super::dictionary::Dictionary;
use super::pair::Pair;
use super::{Finding, Parting, Proof, Stop};

/// No game is followed further.
const MOST_MOVES: usize = 2048;

struct Round<'a, 'b> {
    pair: &'a mut Pair<'b>,
    dictionary: &'a mut Dictionary,
    most_moves: usize,
    until: u64,
    games: usize,
    is_cut_off: bool,
}

/// Gives up after about so many nodes.
pub(super) fn play(pair: &mut Pair, dictionary: &mut Dictionary, nodes: u64) -> Result<Finding, Stop> {
    let until = pair.meter.spent().saturating_add(nodes);
    let mut round = Round { pair, dictionary, most_moves: 1, until, games: 0, is_cut_off: false };
    while round.most_moves <= MOST_MOVES && round.pair.meter.spent() < until {
        round.pair.start()?;
        if let Some(parting) = round.visit()? {
            return Ok(Finding::Parted(parting));
        } else if !round.is_cut_off {
            return Ok(Finding::Alike(Proof::Games(round.games)));
        }
        round =
            Round { most_moves: round.most_moves + round.most_moves.div_ceil(4), games: 0, is_cut_off: false, ..round };
    }
    Ok(Finding::Repetition)
}

impl Round<'_, '_> {
    fn visit(&mut self) -> Result<Option<Parting>, Stop> {
        if let Some(difference) = self.pair.inspect(self.dictionary) {
            return Ok(Some(self.pair.parting(difference)));
        }
        let (matched, made) = (self.pair.matched.clone(), self.pair.line.len());
        self.games += usize::from(matched.is_empty());
        let here = self.pair.machines.each_mut().map(|machine| (machine.position().to_vec(), machine.history().len()));
        for both in matched {
            if made == self.most_moves || self.pair.meter.spent() >= self.until {
                self.is_cut_off = true;
                break;
            }
            self.pair.line.truncate(made);
            self.pair.line.push(both);
            self.pair.step(|game, machine| {
                let (position, history) = &here[game];
                machine.history().truncate(*history);
                machine.play_from(position, both[game])
            })?;
            if let found @ Some(_) = crate::language::deep(|| self.visit())? {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
