//! Finds out whether two offerings can hold moves that are written alike, and keeps them apart where it can.

#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::HashSet;

use super::Emitter;
use super::offerings::{FIRST_CELL, Form, Offering, Tier};
use crate::engine::lower::graph::{Kind, NodeId, Over, Sort};
use crate::engine::lower::tables::SetTable;
use crate::engine::plan::{MOST_STEPS_AT_ONCE, Merge};
use crate::model::position::{Choice, Duplicates};
use crate::model::typed::Action;

/// More offerings than this are not compared two by two, but taken to overlap.
const MOST_COMPARED: usize = 256;

/// What an offering's moves may be. `None` is any kind, or any cells.
enum Footprint {
    /// The name of a cell or a set, with the kind if that is written.
    Named(Option<i64>),
    /// A bit for each kind that may move, and the cells that each cell may lead to.
    Movement {
        kinds: u64,
        reach: Option<SetTable>,
    },
    Kind(Option<i64>),
    Other(Choice),
}

impl Footprint {
    fn meets(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(a), Self::Named(b)) | (Self::Kind(a), Self::Kind(b)) => a.zip(*b).is_none_or(|(a, b)| a == b),
            (Self::Movement { kinds, reach }, Self::Movement { kinds: others, reach: theirs }) => {
                let cross = |(a, b): (&SetTable, &SetTable)| a.iter().zip(b).any(|(a, b)| a.meets(b));
                kinds & others != 0 && reach.as_ref().zip(theirs.as_ref()).is_none_or(cross)
            }
            (Self::Other(a), Self::Other(b)) => a == b,
            (Self::Named(_) | Self::Movement { .. } | Self::Kind(_) | Self::Other(_), _) => false,
        }
    }
}

fn steps_of(offering: &mut Offering) -> Option<&mut Option<Vec<(i32, NodeId)>>> {
    if let Form::Movements { steps: steps @ Some(_), .. } = &mut offering.form { Some(steps) } else { None }
}

impl Emitter<'_> {
    /// The offerings of rules whose moves stand side by side.
    pub(super) fn tier(&mut self, rules: &[usize]) -> Option<Tier> {
        let offerings = self.offerings(rules)?;
        Some(self.tier_of(rules, offerings))
    }

    pub(super) fn tier_of(&mut self, rules: &[usize], mut offerings: Vec<Offering>) -> Tier {
        self.move_rare_pieces_singly(&mut offerings);
        if self.duplicates == Duplicates::Keep {
            return Tier { offerings, merge: None };
        }
        let Some(pairs) = self.overlapping(&offerings).filter(|_| self.written_apart(rules)) else {
            let merge = if self.written_apart(rules) { Merge::Moves } else { Merge::Text };
            return Tier { merge: Some((merge, offerings.len())), offerings };
        };
        // Merging by sets needs offers of one form, so steps that overlap with another form give way to it.
        while let Some(&(a, b)) =
            pairs.iter().find(|(a, b)| steps_of(&mut offerings[*a]).is_some() != steps_of(&mut offerings[*b]).is_some())
        {
            [a, b].into_iter().for_each(|at| steps_of(&mut offerings[at]).into_iter().for_each(|steps| *steps = None));
        }
        let left: Vec<_> =
            pairs.into_iter().filter(|(a, b)| self.separate_steps(&mut offerings, *a, *b).is_none()).collect();
        // The offerings after the last that overlaps have no part in the merging.
        let merge = left.last().map(|&(_, last)| {
            let has_sets = offerings[..=last].iter().any(|it| matches!(it.form, Form::Sets(_) | Form::Sowings { .. }));
            (if has_sets { Merge::Moves } else { Merge::Sets }, last + 1)
        });
        Tier { offerings, merge }
    }

    pub(super) fn may_offer_alike(&mut self, rules: &[usize]) -> Option<bool> {
        let offerings = self.offerings(rules)?;
        Some(!self.stand_apart(rules, &offerings, |_| true))
    }

    /// Whether no move of a rule that `matters` can be written like any other move of these offerings.
    pub(super) fn stand_apart(
        &mut self,
        rules: &[usize],
        offerings: &[Offering],
        matters: impl Fn(usize) -> bool,
    ) -> bool {
        let is_harmless = |&(a, b): &(usize, usize)| !matters(offerings[a].rule) && !matters(offerings[b].rule);
        self.written_apart(rules) && self.overlapping(offerings).is_some_and(|pairs| pairs.iter().all(is_harmless))
    }

    /// Among many steps, those of a kind that starts with few pieces give way to a loop over the pieces.
    fn move_rare_pieces_singly(&self, offerings: &mut [Offering]) {
        let counts = offerings.iter_mut().filter_map(|offering| steps_of(offering)?.as_ref().map(Vec::len));
        if counts.sum::<usize>() <= MOST_STEPS_AT_ONCE {
            return;
        }
        let (layout, start) = (self.layout, self.lower.start);
        let mine = layout.set(start, layout.player_at(self.lower.view.me));
        for offering in offerings {
            let Form::Movements { origins, steps, .. } = &mut offering.form else { continue };
            let kinds = self.kinds_in(*origins, 8);
            let pieces =
                mine.iter().filter(|cell| layout.piece(start, *cell).is_some_and(|piece| kinds >> piece.kind & 1 == 1));
            let pieces = pieces.count();
            steps.take_if(|steps| kinds != !0 && 2 * pieces < steps.len());
        }
    }

    /// Each two offerings that may share a move, the earlier first. `None` if there are too many to tell.
    fn overlapping(&mut self, offerings: &[Offering]) -> Option<Vec<(usize, usize)>> {
        if !(2..=MOST_COMPARED).contains(&offerings.len()) {
            return (offerings.len() < 2).then(Vec::new);
        }
        let footprints: Vec<Footprint> = offerings.iter().map(|offering| self.footprint(&offering.form)).collect();
        let pairs = (0..offerings.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        Some(pairs.filter(|(a, b)| footprints[*a].meets(&footprints[*b])).collect())
    }

    /// Takes out of the later steps the moves that the earlier have. `None` if that cannot be done before play.
    fn separate_steps(&mut self, offerings: &mut [Offering], earlier: usize, later: usize) -> Option<()> {
        let (guard, taken) = (offerings[earlier].guard, steps_of(&mut offerings[earlier])?.clone()?);
        let (graph, is_guarded_alike) = (&mut self.lower.graph, offerings[later].guard == guard);
        for (by, targets) in steps_of(&mut offerings[later])?.iter_mut().flatten() {
            if let Some((_, taken)) = taken.iter().find(|(same, _)| same == by) {
                let taken = if is_guarded_alike { *taken } else { graph.only_if(guard, *taken) };
                *targets = graph.and_not(*targets, taken);
            }
        }
        Some(())
    }

    fn footprint(&mut self, form: &Form) -> Footprint {
        let (choice, high) = match *form {
            Form::Choices { choice, kind, .. } => (choice, kind),
            Form::Sets(ref moves) => (moves.choice, moves.high),
            Form::Movements { origins, targets, .. } => {
                return Footprint::Movement {
                    kinds: self.kinds_in(origins, 8),
                    reach: self.lower.graph.reach(targets, self.considered.from),
                };
            }
            Form::Sowings { .. } => return Footprint::Named(Some(-1)),
            Form::Numbers { .. } => return Footprint::Other(Choice::Number(0)),
        };
        match choice {
            Choice::Place { .. } if self.rules.writes_kinds => Footprint::Named(self.lower.graph.as_number(high)),
            Choice::Place { .. } | Choice::Cell(_) | Choice::Sow { .. } => Footprint::Named(Some(-1)),
            Choice::Move { .. } | Choice::Pair { .. } | Choice::Sets { .. } => {
                Footprint::Movement { kinds: !0, reach: None }
            }
            Choice::Kind(_) => Footprint::Kind(self.lower.graph.as_number(high)),
            Choice::Take(_) | Choice::Pass | Choice::Number(_) | Choice::Word(_) => Footprint::Other(choice),
        }
    }

    /// A bit for each kind that may be on a cell of the set, by a look at its first few levels.
    fn kinds_in(&self, set: NodeId, depth: usize) -> u64 {
        let (graph, node) = (&self.lower.graph, &self.lower.graph[set]);
        let of = |arg: usize| if depth == 0 { !0 } else { self.kinds_in(node.args[arg], depth - 1) };
        let is_kind = |kind: &usize| {
            graph.as_number(node.args[0]).is_some_and(|at| self.layout.kind_at(*kind) == Some(at as usize))
        };
        match (&node.kind, &node.args[..]) {
            (Kind::Stored(Sort::Set), _) => (0..self.rules.kinds.len()).find(is_kind).map_or(!0, |kind| 1 << kind),
            (Kind::And, _) => of(0) & of(1),
            (Kind::Or, _) => of(0) | of(1),
            (Kind::AndNot, _) => of(0),
            (Kind::Loop { variable, over: Over::Cells, .. }, [.., value]) if graph.is_single_of(*value, *variable) => {
                of(0)
            }
            (_, _) => !0,
        }
    }

    /// False if moves of two sorts could be written alike, as a word `"pass"` and a pass are.
    fn written_apart(&self, indexes: &[usize]) -> bool {
        let rules = self.rules;
        let mut sorts: HashSet<Choice> = HashSet::new();
        for action in indexes.iter().map(|index| &rules.moves[*index].action) {
            match action {
                Action::Place { .. } | Action::PlaceSet { .. } if rules.writes_kinds => {
                    sorts.extend([Choice::Place { kind: 0, to: FIRST_CELL }])
                }
                Action::Place { .. }
                | Action::PlaceSet { .. }
                | Action::ChooseCell(_)
                | Action::ChooseSet(_)
                | Action::Sow { .. } => sorts.extend([Choice::Cell(FIRST_CELL)]),
                Action::Move { .. } | Action::MoveSet { .. } | Action::ChoosePair { .. } => {
                    sorts.extend([Choice::Move { from: FIRST_CELL, to: FIRST_CELL }])
                }
                Action::Take(_) | Action::TakeSet(_) => sorts.extend([Choice::Take(FIRST_CELL)]),
                Action::Pass => sorts.extend([Choice::Pass]),
                Action::ChooseNumber(_) => sorts.extend([Choice::Number(0)]),
                Action::ChooseKind(_) => sorts.extend((0..rules.kinds.len()).map(Choice::Kind)),
                Action::ChooseWord(words) => sorts.extend(words.iter().copied().map(Choice::Word)),
            }
        }
        let has_numbers = sorts.contains(&Choice::Number(0));
        let has_signs =
            rules.set_targets || sorts.iter().any(|sort| matches!(sort, Choice::Place { .. } | Choice::Move { .. }));
        let choices = sorts.iter().filter(|_| sorts.len() > 1).flat_map(|sort| match sort {
            Choice::Cell(_) => rules.board.all.iter().map(Choice::Cell).collect(),
            Choice::Take(_) => rules.board.all.iter().map(Choice::Take).collect(),
            Choice::Pass | Choice::Kind(_) | Choice::Word(_) => vec![*sort],
            Choice::Place { .. }
            | Choice::Move { .. }
            | Choice::Number(_)
            | Choice::Pair { .. }
            | Choice::Sow { .. }
            | Choice::Sets { .. } => Vec::new(),
        });
        let mut seen = HashSet::new();
        choices.map(|choice| choice.written(rules)).all(|written| {
            let is_other_sort =
                has_numbers && written.parse::<i64>().is_ok() || has_signs && written.contains(['-', '@', '+']);
            !is_other_sort && seen.insert(written)
        })
    }
}
