//! How often each move rule and each ending is used.

use crate::analysis::lab::Played;
use crate::model::typed::{Origin, Rules};
use crate::play::notation::quoted_rule;

pub(crate) struct RuleUse {
    /// The rule as it is written, without its effects.
    pub(crate) rule: String,
    pub(crate) label: Option<String>,
    /// In how many of the games between equals.
    pub(crate) games: u64,
    /// Whether in any game at all, those against random play included.
    pub(crate) is_ever_used: bool,
}

pub(crate) struct Usage {
    /// The move rules and then the endings, each in the order of the rules.
    pub(crate) rules: Vec<RuleUse>,
    /// How many games were between equals, and how many there were in all.
    pub(crate) games: u64,
    pub(crate) all_games: u64,
    /// In how many of all the games some player had a choice.
    pub(crate) games_with_choice: u64,
    /// For each of `Rules::moves`, its index in `rules`. The copies that `for` makes have one between them.
    move_indexes: Vec<usize>,
    first_ending: usize,
}

impl Usage {
    pub(super) fn new(rules: &Rules) -> Self {
        let unused = |origin: &Origin| RuleUse {
            rule: quoted_rule(&origin.location),
            label: origin.label.clone(),
            games: 0,
            is_ever_used: false,
        };
        let (mut uses, mut move_indexes) = (Vec::new(), Vec::new());
        for (index, rule) in rules.moves.iter().enumerate() {
            move_indexes.push(if rule.first_copy == index { uses.len() } else { move_indexes[rule.first_copy] });
            uses.extend((rule.first_copy == index).then(|| unused(&rule.origin)));
        }
        let first_ending = uses.len();
        uses.extend(rules.endings.iter().map(|ending| unused(&ending.origin)));
        Self { rules: uses, games: 0, all_games: 0, games_with_choice: 0, move_indexes, first_ending }
    }

    pub(super) fn add(&mut self, played: &Played, is_between_equals: bool) {
        let moves = played.moves.iter().filter_map(|made| Some(self.move_indexes[made.rule()?]));
        let mut used: Vec<usize> =
            moves.chain(played.endings.iter().map(|ending| self.first_ending + ending)).collect();
        used.sort_unstable();
        used.dedup();
        for index in used {
            self.rules[index].games += u64::from(is_between_equals);
            self.rules[index].is_ever_used = true;
        }
        self.games += u64::from(is_between_equals);
        self.all_games += 1;
        self.games_with_choice += u64::from(played.steps.iter().any(|step| step.choices > 1));
    }
}
