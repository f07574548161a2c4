//! What each player must fill to win.

use super::empty_in;
use crate::engine::game::Game;
use crate::model::bits::CellSet;
use crate::model::facts::winning::{self, Chain};
use crate::model::position::Position;
use crate::model::typed::{PlayerId, TermId, Trigger, Verdict};

/// Neither player has reached theirs yet.
pub(in super::super) enum Aims {
    /// For each player, the empty cells of each line that they can still make.
    Lines([Vec<CellSet>; 2]),
    /// For each player, their chain if they have one. Making either rules out the other.
    Chains(Box<[Option<Chain>; 2]>),
}

impl Aims {
    /// Reads the endings that come before the first draw.
    pub(in super::super) fn of(game: &Game, root: &Position) -> Option<Self> {
        lines(game, root).map(Self::Lines).or_else(|| chains(game, root).map(Box::new).map(Self::Chains))
    }
}

/// Each player's ways to win, if all of them win at once. `read` gives those of a condition, a mover and a winner.
fn ways_to_win<Way>(
    game: &Game,
    read: impl Fn(TermId, PlayerId, PlayerId) -> Option<Vec<Way>>,
    is_among: impl Fn(&Way, &[Way]) -> bool,
    tidy: impl Fn(&mut Vec<Way>),
) -> Option<[Vec<Way>; 2]> {
    // Those that win for a player on their own move, and on the other's.
    let mut found: [[Vec<Way>; 2]; 2] = Default::default();
    let after_move = game.rules.endings.iter().filter(|ending| ending.trigger == Trigger::AfterMove);
    for ending in after_move.take_while(|ending| ending.verdict != Verdict::Draw) {
        for me in 0..2 {
            let winner = match ending.verdict {
                Verdict::Wins(player) => winning::player(&game.rules, player, me).filter(|winner| *winner < 2)?,
                Verdict::Lose => 1 - me,
                _ => return None,
            };
            found[winner][usize::from(winner != me)].extend(read(ending.condition, me, winner)?);
        }
    }
    let [first, second] = found.map(|[mut at_once, later]| {
        tidy(&mut at_once);
        later.iter().all(|way| is_among(way, &at_once)).then_some(at_once)
    });
    Some([first?, second?])
}

fn pieces(game: &Game, position: &Position, player: PlayerId) -> CellSet {
    game.layout.set(position, game.layout.player_at(player))
}

fn lines(game: &Game, root: &Position) -> Option<[Vec<CellSet>; 2]> {
    let empty = empty_in(game, root);
    let read = |condition, me, winner| {
        let mut gaps = Vec::new();
        for lines in winning::lines(&game.rules, condition, me)? {
            let area = lines.holder.only_pieces_of(winner)? & (empty | pieces(game, root, winner));
            gaps.extend(lines.family.members().iter().filter(|line| line.is_subset(&area)).map(|line| *line & empty));
        }
        (!gaps.contains(&CellSet::EMPTY)).then_some(gaps)
    };
    let tidy = |lines: &mut Vec<CellSet>| {
        lines.sort_unstable();
        lines.dedup();
    };
    ways_to_win(game, read, |line, lines| lines.binary_search(line).is_ok(), tidy)
}

fn chains(game: &Game, root: &Position) -> Option<[Option<Chain>; 2]> {
    let board = &game.rules.board;
    let read = |condition, me, winner| winning::chains(&game.rules, condition, me, winner);
    let [mut firsts, mut seconds] = ways_to_win(game, read, |chain, chains| chains.contains(chain), Vec::dedup)?;
    let chains = [firsts.pop(), seconds.pop()];
    let is_made = |player: PlayerId| {
        chains[player].as_ref().is_some_and(|chain| {
            let held = pieces(game, root, player) & chain.area;
            chain.groups(board, held).any(|group| chain.touches_all(&group))
        })
    };
    let can_both_be_made = matches!(&chains, [Some(first), Some(second)] if !first.blocks(second, board));
    (firsts.is_empty() && seconds.is_empty() && !can_both_be_made && !is_made(0) && !is_made(1)).then_some(chains)
}
