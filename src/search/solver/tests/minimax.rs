//! Plain minimax over every position: no pruning, no symmetry, no threads.

use std::collections::HashMap;

use crate::engine::game::Game;
use crate::model::position::{Move, Position, Status};
use crate::search::solver::Value;

pub(super) struct Minimax {
    numbers: HashMap<Vec<u64>, usize>,
    pub(super) positions: Vec<Vec<u64>>,
    pub(super) moves: Vec<Vec<(Move, usize)>>,
    /// Empty where a player chooses.
    pub(super) weights: Vec<Vec<u64>>,
    wins: Vec<Option<(usize, u32)>>,
}

impl Minimax {
    /// `None` if there are more than so many positions, or the rules fault.
    pub(super) fn from(game: &Game, root: &Position, most: usize) -> Option<Self> {
        let (numbers, positions) = (HashMap::from([(root.to_vec(), 0)]), vec![root.to_vec()]);
        let mut all = Self { numbers, positions, moves: Vec::new(), weights: Vec::new(), wins: Vec::new() };
        let mut machine = game.machine();
        while let Some(position) = all.positions.get(all.moves.len()).cloned() {
            let (mut legal, mut moves) = (Vec::new(), Vec::new());
            machine.load(&position).ok().filter(|()| all.positions.len() <= most)?;
            machine.moves(&mut legal);
            all.weights.push(machine.weights().to_vec());
            for chosen in legal {
                machine.play_from(&position, chosen).ok()?;
                let number = *all.numbers.entry(machine.position().to_vec()).or_insert(all.positions.len());
                all.positions.extend((number == all.positions.len()).then(|| machine.position().to_vec()));
                moves.push((chosen, number));
            }
            all.moves.push(moves);
        }
        all.wins = all.positions.iter().map(|position| Some((Status::of(position).outcome()?.winner()?, 0))).collect();
        for depth in 1.. {
            let deeper: Vec<_> =
                (0..all.wins.len()).map(|at| all.wins[at].or_else(|| Some((all.forcer(at)?, depth)))).collect();
            if std::mem::replace(&mut all.wins, deeper) == all.wins {
                break;
            }
        }
        Some(all)
    }

    /// Who can force a position that is already known to be theirs, in one move.
    fn forcer(&self, at: usize) -> Option<usize> {
        let mover = Status::of(&self.positions[at]).to_move();
        let winners: Vec<_> = self.moves[at].iter().map(|(_, to)| self.wins[*to].map(|(winner, _)| winner)).collect();
        if winners.contains(&Some(mover)) {
            Some(mover)
        } else {
            winners.first()?.filter(|_| winners.iter().all(|it| *it == winners[0]))
        }
    }

    pub(super) fn number(&self, position: &Position) -> usize {
        self.numbers[position]
    }

    pub(super) fn after(&self, at: usize, chosen: Move) -> usize {
        self.moves[at].iter().find(|(legal, _)| *legal == chosen).expect("a legal move").1
    }

    /// The value of a position, seen from so many moves before it.
    pub(super) fn value(&self, at: usize, before: u32) -> Value {
        self.wins[at].map_or(Value::Draw, |(player, moves)| Value::Win { player, moves: Some(moves + before) })
    }

    pub(super) fn has_chance(&self) -> bool {
        self.weights.iter().any(|weights| !weights.is_empty())
    }
}
