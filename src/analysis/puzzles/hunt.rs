//! Plays one game as people might, and looks through it for puzzles.

use super::answer::{only_answer, play_on};
use super::prover::{Place, Prover, Unsure};
use super::{Puzzle, USUAL_NODES};
use crate::analysis::lab::{Arena, Bout, Lab, Played};
use crate::model::position::Move;
use crate::model::typed::{MAIN_STAGE, Uses};
use crate::search::player::Request;
use crate::search::{Budget, Faulted, Root};

/// One move in so many is careless, and in every few games one in two, so that small games vary enough.
const SLIPS: [usize; 4] = [8, 8, 4, 2];
/// The most nodes for one position, and the sum after which no more are tried but the likeliest.
const POSITION_NODES: u64 = 40_000_000;
const GAME_NODES: u64 = 300_000;
/// The work of each of the quick looks by which an answer is judged obvious.
const GLANCES: [u64; 8] = [2, 2, 4, 4, 8, 16, 32, 64];
/// How much it adds to a puzzle's difficulty if every glance misses the answer, and takes off if a turn is under way.
const UNSEEN: f64 = 4.0;
const MID_TURN: f64 = 3.0;

/// The puzzles of the game that has this number, the least obvious first. `None` if it was cut short with none.
pub(super) fn in_one_game(
    arena: &Arena,
    lab: &Lab,
    number: usize,
    turns: usize,
) -> Result<Option<Vec<Puzzle>>, Faulted> {
    let bout =
        Bout { slips: SLIPS[number % SLIPS.len()], ..Bout::level(lab, lab.nodes.unwrap_or(USUAL_NODES), &[number]) };
    let Some(played) = arena.play(&bout, &lab.budget)? else { return Ok(None) };
    let budget = Budget { nodes: Some(POSITION_NODES), threads: 1, ..lab.budget.clone() };
    let hunt = Hunt { arena, played: &played, turns, budget, seed: bout.seed };
    let (likeliest, mut puzzles, mut spent) = (hunt.likeliest(), Vec::new(), 0);
    let others = (0..played.moves.len()).rev().filter(|made| !likeliest.contains(made));
    for (tried, made) in likeliest.iter().copied().chain(others).enumerate() {
        if tried >= likeliest.len() && spent > GAME_NODES || lab.is_over() {
            break;
        } else if played.steps[made].choices > 1
            && let Ok((mut prover, root)) =
                Prover::new(Root { game: &arena.game, moves: &played.moves[..made] }, &hunt.budget)
        {
            puzzles.extend(hunt.puzzle(made, &mut prover, &root).ok().flatten());
            spent += prover.meter.spent() + made as u64;
        }
    }
    puzzles.sort_by(|a, b| b.difficulty.total_cmp(&a.difficulty));
    Ok(Some(puzzles).filter(|puzzles| !puzzles.is_empty() || !lab.is_over()))
}

struct Hunt<'a> {
    arena: &'a Arena,
    played: &'a Played,
    turns: usize,
    budget: Budget,
    seed: u64,
}

impl Hunt<'_> {
    /// After how many moves the winner was to choose, so many turns from the end.
    fn likeliest(&self) -> Vec<usize> {
        let (steps, winner) = (&self.played.steps, self.played.winner());
        let is_winners = |made: usize| Some(steps[made].player) == winner;
        let begins = (0..steps.len()).rev().filter(|made| is_winners(*made) && (*made == 0 || !is_winners(made - 1)));
        let turn = begins.skip(self.turns - 1).take(1);
        turn.flat_map(|first| (first..steps.len()).take_while(move |made| is_winners(*made))).collect()
    }

    /// The puzzle after so many moves, if there is one.
    fn puzzle(&self, made: usize, prover: &mut Prover, root: &Place) -> Result<Option<Puzzle>, Unsure> {
        let (game, moves, turns) = (&self.arena.game, &self.played.moves[..made], self.turns);
        let Some(answer) = only_answer(prover, root, turns, self.played.moves[made])? else { return Ok(None) };
        prover.play(root, answer)?;
        let line = [vec![answer], play_on(prover, turns - 1, true)?.0].concat();
        // A diagram does not show the game so far, so the puzzle has to hold without it too.
        if game.rules.uses.contains(Uses::REPEATED) {
            let game = &game.starting_at(&root.position);
            let (mut afresh, root) = Prover::new(Root { game, moves: &[] }, &self.budget)?;
            if only_answer(&mut afresh, &root, turns, answer)? != Some(answer) {
                return Ok(None);
            }
        }
        let is_after_choice = made > 0 && self.played.steps[made - 1].choices > 0;
        let is_mid_turn = is_after_choice && root.status().stage() != MAIN_STAGE;
        let difficulty = (safe_moves(prover, root)? as f64).log2() + UNSEEN * self.missed(moves, answer)
            - if is_mid_turn { MID_TURN } else { 0.0 };
        let (moves, position, player) = (moves.to_vec(), root.position.clone(), prover.attacker);
        Ok(Some(Puzzle { moves, position, player, turns, answer, line, difficulty }))
    }

    /// The share of some quick looks at the position that pick another move.
    fn missed(&self, moves: &[Move], answer: Move) -> f64 {
        let budget = Budget { nodes: None, ..self.budget.clone() };
        let misses = |(number, nodes): &(u64, u64)| {
            let request =
                Request { effort: Some(*nodes), frugal: true, seed: self.seed ^ number, ..Request::default() };
            matches!(self.arena.fresh_player().choose(moves, &budget, &request), Ok(Some(it)) if it.chosen != answer)
        };
        (0..).zip(GLANCES).filter(misses).count() as f64 / GLANCES.len() as f64
    }
}

/// How many moves do not lose at once, or to the very next move. An answer that is the only one finds itself.
fn safe_moves(prover: &mut Prover, root: &Place) -> Result<usize, Unsure> {
    let attacker = prover.attacker;
    let is_lost = |place: &Place| place.status().outcome().and_then(|it| it.winner()).is_some_and(|it| it != attacker);
    let mut safe = 0;
    'moves: for chosen in prover.moves(root)?.0 {
        prover.play(root, chosen)?;
        let after = prover.here();
        if after.status().to_move() != attacker {
            for reply in prover.moves(&after)?.0 {
                prover.play(&after, reply)?;
                if is_lost(&prover.here()) {
                    continue 'moves;
                }
            }
        }
        safe += usize::from(!is_lost(&after));
    }
    Ok(safe.max(1))
}
