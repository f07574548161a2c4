//! Instructions that try the end rules and the stuck rules.

use foldhash::HashSet;

use super::Emitter;
use crate::model::facts::Writes;

use crate::engine::lower::graph::{EMPTY, Kind, NodeId, Sort};
use crate::engine::plan::{Change, Instruction, Label, Register, Test};
use crate::model::plain::{Context, Evaluator};
use crate::model::position::{Layout, Move, Outcome, Site};
use crate::model::typed::{Action, MAIN_STAGE, PlayerId, TermId, Trigger, Uses, Verdict};

/// End rules that need not be tried after every move.
#[derive(Default)]
pub(super) struct Shortcuts {
    /// A last rule on a full board, in a game where nobody can then move: it is tried when a player is stuck.
    full_board: Option<usize>,
    /// Whether no move changes another player's pieces, so that a rule about those alone stays false.
    leaves_others_alone: bool,
}

impl Emitter<'_> {
    pub(super) fn shortcuts(&mut self) -> Option<Shortcuts> {
        let rules = self.rules;
        if self.lower.has_drop_outs {
            return Some(Shortcuts::default());
        }
        let mut only_fills = true;
        for (rule, me) in rules.moves.iter().flat_map(|rule| (0..rules.seats).map(move |me| (rule, me))) {
            self.lower.view.me = me;
            only_fills &= self.lands_on_empty(rule)?;
        }
        let leaves_others_alone =
            only_fills && rules.moves.iter().all(|rule| !rule.effects_write().contains(Writes::PIECES));
        let last = rules.endings.iter().rposition(|ending| ending.trigger == Trigger::AfterMove);
        let has_room = !self.layout.set(&self.memory, Layout::EMPTY_AT).is_empty();
        // Cells that may fault are worked out even on a full board, which the end of the game has to prevent.
        let full_board =
            last.filter(|last| only_fills && has_room && self.is_full_board_rule(*last) && !self.may_fault_in_offers());
        Some(Shortcuts { full_board, leaves_others_alone })
    }

    fn is_full_board_rule(&mut self, index: usize) -> bool {
        let (ending, terms) = (&self.rules.endings[index], &self.rules.terms);
        let is_for_anyone = match ending.verdict {
            Verdict::Wins(player) => terms[player].uses.is_empty(),
            verdict => verdict == Verdict::Draw,
        };
        let empty = self.lower.graph.holding(EMPTY);
        is_for_anyone
            && terms[ending.condition].uses == Uses::PIECES
            && self.lower.node(ending.condition) == Some(self.lower.graph.none(empty))
    }

    fn may_fault_in_offers(&mut self) -> bool {
        let rules = self.rules;
        rules.moves.iter().flat_map(|rule| (0..rules.seats).map(move |me| (rule, me))).any(|(rule, me)| {
            self.lower.view.me = me;
            let Action::Place { kinds, cells } = &rule.action else { return true };
            kinds
                .iter()
                .chain([cells])
                .any(|term| self.lower.node(*term).is_none_or(|node| self.lower.graph[node].may_fault))
        })
    }

    /// Whether a condition was false at the start, and reads only the pieces of a player other than `me`.
    fn stays_false(&mut self, term: TermId, condition: NodeId) -> bool {
        let (rules, graph) = (self.rules, &self.lower.graph);
        if rules.terms[term].uses != Uses::PIECES || graph[condition].may_fault {
            return false;
        }
        let (mut read, mut seen, mut waiting) = (0_u16, HashSet::default(), vec![condition]);
        while let Some(node) = waiting.pop() {
            match graph[node].kind {
                Kind::Holding(contents) => read |= contents,
                Kind::Stored(_) | Kind::Height(_) | Kind::Higher { .. } => return false,
                _ => waiting.extend(graph[node].args.iter().filter(|arg| seen.insert(**arg))),
            }
        }
        let start = &self.memory[..self.layout.len];
        let is_of_another =
            read.is_power_of_two() && (read.ilog2() as usize) < rules.seats && read != 1 << self.lower.view.me;
        is_of_another
            && Evaluator::new(rules, &rules.terms, self.layout, start, Context::default()).truth(term) == Ok(false)
    }

    /// Tries the end rules after a move that leads to `stage`; `go_on` writes what follows if none holds.
    pub(super) fn end_rules(
        &mut self,
        shortcuts: &Shortcuts,
        stage: usize,
        go_on: impl FnOnce(&mut Self),
    ) -> Option<()> {
        let endings = &self.rules.endings;
        let indexes = || (0..endings.len()).filter(|index| endings[*index].trigger == Trigger::AfterMove);
        let (me, last) = (self.lower.view.me as u8, self.last_for(MAIN_STAGE));
        let mut losses: Vec<(usize, Label)> = Vec::new();
        for index in indexes().filter(|index| stage != MAIN_STAGE || shortcuts.full_board != Some(*index)) {
            let condition = self.lower.node(endings[index].condition)?;
            if !(shortcuts.leaves_others_alone && self.stays_false(endings[index].condition, condition)) {
                self.try_ending(index, |emitter| {
                    losses.push((index, emitter.label()));
                    emitter.push(Change::Lose { player: me, last, ending: index as u32 });
                    emitter.store_last_for(MAIN_STAGE);
                    emitter.push(Instruction::Jump { goto: losses[losses.len() - 1].1 });
                })?;
            }
        }
        go_on(self);
        // After a player drops out, only the later rules that compare or draw are tried.
        for index in indexes().skip_while(|index| losses.first().is_none_or(|(first, _)| index < first)) {
            match (losses.iter().find(|(loss, _)| *loss == index), endings[index].verdict) {
                (Some((_, label)), _) => self.begin_block(*label),
                (_, Verdict::Draw | Verdict::Highest(_) | Verdict::Lowest(_)) => self.try_ending(index, |_| {})?,
                _ => {}
            }
        }
        if !losses.is_empty() {
            self.push(Instruction::Dispatch);
        }
        Some(())
    }

    /// `other` writes what a loss that the game may outlive, or a forced pass, does.
    fn try_ending(&mut self, index: usize, other: impl FnOnce(&mut Self)) -> Option<()> {
        let (ending, me, seats) = (&self.rules.endings[index], self.lower.view.me, self.rules.seats);
        self.blame(Site::Ending(index as u32));
        let condition = self.lower.node(ending.condition)?;
        match ending.verdict {
            Verdict::Draw => self.finish_if(condition, index, Outcome::Draw),
            Verdict::Lose if seats == 2 => self.finish_if(condition, index, Outcome::Win(1 - me)),
            Verdict::Lose | Verdict::Pass => self.provided(condition, other),
            Verdict::Highest(number) | Verdict::Lowest(number) => {
                self.provided(condition, |emitter| {
                    emitter.compare_players(index, number, ending.verdict == Verdict::Highest(number))
                })?;
            }
            Verdict::Wins(named) => {
                let named = self.lower.node(named)?;
                for player in 0..seats {
                    let number = self.lower.graph.number(player as i64);
                    let is_named = self.lower.graph.make(Kind::Equal, &[named, number]);
                    if self.lower.graph.as_number(is_named) != Some(0) {
                        self.provided(is_named, |emitter| {
                            emitter
                                .unless_out(player, |emitter| emitter.finish_if(condition, index, Outcome::Win(player)))
                        });
                    }
                }
            }
        }
        (!self.overflowed).then_some(())
    }

    fn unless_out<T>(&mut self, player: PlayerId, write: impl FnOnce(&mut Self) -> T) -> T {
        if !self.lower.has_drop_outs {
            return write(self);
        }
        let past = self.label();
        self.push(Instruction::If { test: Test::Out { player: player as u8 }, when: true, goto: past });
        let result = self.maybe(write);
        self.place(past);
        result
    }

    fn finish_if(&mut self, condition: NodeId, index: usize, outcome: Outcome) {
        let finish = self.set_aside(Instruction::Finish { ending: Some(index as u32), status: self.status, outcome });
        self.branch(condition, true, finish);
    }

    fn compare_players(&mut self, index: usize, number: TermId, highest: bool) -> Option<()> {
        let me = self.lower.view.me;
        let numbers: Vec<Register> = (0..self.rules.seats).map(|_| self.temporary(Sort::Number)).collect();
        for (player, register) in numbers.iter().enumerate() {
            self.lower.view.me = player;
            let number = self.lower.node(number)?;
            self.unless_out(player, |emitter| emitter.copy(*register, number));
        }
        self.lower.view.me = me;
        self.push(Change::FinishBest { ending: index as u32, highest, status: self.status, numbers: numbers.into() });
        Some(())
    }

    /// What happens when `me` has no move under the main rules.
    pub(super) fn stuck(&mut self, me: PlayerId, shortcuts: &Shortcuts) -> Option<()> {
        let (rules, last) = (self.rules, self.last_in_position());
        let [pass, some_can_move, nobody] = [self.label(), self.label(), self.label()];
        self.status = self.status_of(me, MAIN_STAGE);
        if self.may_force_pass() {
            self.push(Instruction::If { test: Test::Loaded, when: true, goto: pass });
        }
        shortcuts.full_board.map_or(Some(()), |index| self.try_ending(index, |_| {}))?;
        if rules.endings.iter().any(|ending| ending.trigger == Trigger::EveryoneStuck) {
            for other in (me + 1..rules.seats).chain(0..me) {
                let cannot = self.label();
                self.unless_out(other, |emitter| {
                    emitter.offer(other, MAIN_STAGE, last, cannot)?;
                    emitter.push(Change::ClearOffers);
                    emitter.push(Instruction::Jump { goto: some_can_move });
                    Some(())
                })?;
                self.begin_block(cannot);
            }
        }
        for (trigger, label) in [(Trigger::EveryoneStuck, nobody), (Trigger::Stuck, some_can_move)] {
            self.begin_block(label);
            (self.lower.view.me, self.lower.view.last) = (me, last);
            for index in (0..rules.endings.len()).filter(|index| rules.endings[*index].trigger == trigger) {
                self.try_ending(index, |emitter| emitter.go_on_when_stuck(index, pass))?;
            }
        }
        self.push(Instruction::Finish { ending: None, status: self.status, outcome: Outcome::Stuck });
        self.begin_block(pass);
        let (cells, zero) =
            (self.cells(crate::model::bits::CellSet::of(crate::model::bits::Cell::new(0))), self.number(0));
        let make = self.making[rules.moves.len() * rules.seats + me];
        self.push(Instruction::Offer { cells, extra: zero, shift: 0, weight: zero, make, base: Move::FORCED_PASS.0 });
        self.choose();
        Some(())
    }

    fn go_on_when_stuck(&mut self, index: usize, pass: Label) {
        if self.rules.endings[index].verdict == Verdict::Pass {
            self.push(Change::Applied { ending: index as u32 });
            self.push(Instruction::Jump { goto: pass });
        } else {
            let last = self.temporary(Sort::Number);
            self.push(Instruction::Last { to: last });
            self.push(Change::Lose { player: self.lower.view.me as u8, last, ending: index as u32 });
            self.push(Instruction::Dispatch);
        }
    }
}
