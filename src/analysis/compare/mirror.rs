//! Asks whether the second game can mirror a line of the first under any names at all.

use super::dictionary::{Dictionary, Spelling, spelling};
use super::pair::{Pair, appearance};
use super::{Parting, Stop};
use crate::model::position::Move;
use crate::model::rng::Rng;
use crate::search::Root;

const RANDOM_GAMES: usize = 100;
const LONGEST_GAME: usize = 60;

struct Mirror<'a, 'b> {
    pair: &'a mut Pair<'b>,
    /// Each move of the line, and the appearance of the position after it.
    steps: Vec<(Spelling, u64)>,
    until: u64,
    dictionary: Dictionary,
    /// The furthest that any attempt came, by moves made and then by whether the game ended there too.
    furthest: ((usize, bool), Dictionary),
}

/// If about so many nodes prove that no dictionary mirrors these moves, the one that comes nearest.
pub(super) fn beyond_mirroring(pair: &mut Pair, moves: &[Move], nodes: u64) -> Result<Option<Dictionary>, Stop> {
    let Ok(mut machine) = (Root { game: pair.games[0], moves: &[] }).machine() else { return Ok(None) };
    let (first, mut steps) = (appearance(&*machine), Vec::new());
    for made in moves {
        let spelled = spelling(pair.rules()[0], machine.status().to_move(), *made);
        if machine.play(*made).is_err() {
            return Ok(None);
        }
        steps.push((spelled, appearance(&*machine)));
    }
    pair.start()?;
    let (until, starts_alike) = (pair.meter.spent() + nodes, appearance(&*pair.machines[1]) == first);
    let mut mirror =
        Mirror { pair, steps, until, dictionary: Dictionary::new([]), furthest: ((0, false), Dictionary::new([])) };
    Ok((!starts_alike || !mirror.may_go_on(0)?).then_some(mirror.furthest.1))
}

impl Mirror<'_, '_> {
    /// In doubt, the answer is yes.
    fn may_go_on(&mut self, made: usize) -> Result<bool, Stop> {
        let Some(&(own, after)) = self.steps.get(made).filter(|_| self.pair.meter.spent() < self.until) else {
            return Ok(true);
        };
        let (machine, mut legal) = (&mut self.pair.machines[1], Vec::new());
        let (position, mover, history) =
            (machine.position().to_vec(), machine.status().to_move(), machine.history().len());
        machine.moves(&mut legal);
        self.pair.pay(legal.len() as u64)?;
        for chosen in legal {
            let Some(learned) = self.dictionary.learn_move(own, spelling(self.pair.rules()[1], mover, chosen)) else {
                continue;
            };
            let machine = &mut *self.pair.machines[1];
            machine.history().truncate(history);
            if self.pair.meter.run(machine, |machine| machine.play_from(&position, chosen)).is_err() {
                return Ok(true);
            }
            let (reach, looks_alike) = ((made + 1, machine.move_count() == 0), appearance(machine) == after);
            if reach > self.furthest.0 {
                self.furthest = (reach, self.dictionary.clone());
            }
            if looks_alike && crate::language::deep(|| self.may_go_on(made + 1))? {
                return Ok(true);
            }
            self.dictionary.forget(&learned);
        }
        Ok(false)
    }
}

/// Looks among these moves and random games for a parting that is not just down to the choice of dictionary.
pub(super) fn plain_parting(pair: &mut Pair, mut moves: Vec<Move>, nodes: u64) -> Result<Option<Parting>, Stop> {
    let (mut rng, mut machine, mut best) = (Rng::new(0), pair.games[0].machine(), None::<Parting>);
    for _ in 0..RANDOM_GAMES {
        if let Some(mut nearest) = beyond_mirroring(pair, &moves, nodes)?
            && let Some(parting) = pair.replay(&mut nearest, &moves)?
            && beyond_mirroring(pair, &parting.moves(), nodes)?.is_some()
        {
            best = Parting::better(best, Some(parting));
        }
        let (mut trail, longest) = (Vec::new(), best.as_ref().map_or(LONGEST_GAME, |best| best.lines[0].len()));
        machine.history().begin();
        // A game that faults proves nothing, and is passed over.
        let _ = machine.start().and_then(|()| machine.playout(&mut rng, longest, Some(&mut trail)));
        moves = trail.into_iter().map(|(_, made)| made).collect();
    }
    Ok(best)
}
