//! Asks whether the second game can mirror one line of the first under any names at all.

use super::Stop;
use super::dictionary::{Dictionary, Spelling, spelling};
use super::pair::{Pair, appearance};
use crate::position::Move;
use crate::search::Root;

/// Whether about so many nodes prove that it cannot.
pub(super) fn is_beyond_mirroring(pair: &mut Pair, moves: &[Move], nodes: u64) -> Result<bool, Stop> {
    let Ok(mut machine) = (Root { game: pair.games[0], moves: &[] }).machine() else { return Ok(false) };
    let (first, mut steps) = (appearance(&*machine), Vec::new());
    for made in moves {
        let spelled = spelling(pair.rules()[0], machine.status().to_move(), *made);
        if machine.play(*made).is_err() {
            return Ok(false);
        }
        steps.push((spelled, appearance(&*machine)));
    }
    pair.start()?;
    let until = pair.meter.spent() + nodes;
    Ok(appearance(&*pair.machines[1]) != first || !may_mirror(pair, &mut Dictionary::new([]), &steps, until)?)
}

/// Each step is a move and the appearance of the position after it. In doubt, the answer is yes.
fn may_mirror(
    pair: &mut Pair,
    dictionary: &mut Dictionary,
    steps: &[(Spelling, u64)],
    until: u64,
) -> Result<bool, Stop> {
    let Some((&(own, after), rest)) = steps.split_first().filter(|_| pair.meter.spent() < until) else {
        return Ok(true);
    };
    let (machine, mut legal) = (&mut pair.machines[1], Vec::new());
    let (position, mover, history) = (machine.position().to_vec(), machine.status().to_move(), machine.history().len());
    machine.moves(&mut legal);
    pair.pay(legal.len() as u64)?;
    for chosen in legal {
        let Some(learned) = dictionary.learn_move(own, spelling(pair.rules()[1], mover, chosen)) else { continue };
        let machine = &mut pair.machines[1];
        machine.history().truncate(history);
        if machine.play_from(&position, chosen).is_err()
            || appearance(&**machine) == after && crate::deep(|| may_mirror(pair, dictionary, rest, until))?
        {
            return Ok(true);
        }
        dictionary.forget(&learned);
    }
    Ok(false)
}
