//! Reads from the endings what a player is trying to do. The reading is loose: it looks past
//! further conditions, such as that a line be no longer than five.

use crate::model::bits::{CellSet, Family};
use crate::model::typed::{Op, PlayerId, Rules, TermId, Trigger, Value, Verdict};

#[derive(Default)]
pub(crate) struct Goals {
    /// Sets of cells to fill with the player's own pieces.
    pub(crate) lines: Vec<CellSet>,
    /// Cells to get any one piece to.
    pub(crate) targets: CellSet,
    /// Vars of the player's to raise, each with the number that wins.
    pub(crate) counters: Vec<(usize, i64)>,
    /// Sets of cells to join with one group.
    pub(crate) sides: Vec<CellSet>,
    /// The indexes of the endings that the lines and counters come from.
    pub(crate) endings: Vec<usize>,
}

impl Goals {
    pub(crate) fn of(rules: &Rules, me: PlayerId) -> Self {
        let mut reader = GoalReader { rules, me, goals: Self::default(), steps: 0 };
        for (index, ending) in rules.endings.iter().enumerate() {
            if ending.trigger == Trigger::AfterMove
                && matches!(ending.verdict, Verdict::Wins(winner) if reader.is_me(winner))
            {
                let found = |goals: &Goals| goals.lines.len() + goals.counters.len();
                let before = found(&reader.goals);
                reader.read(ending.condition);
                reader.goals.endings.extend((found(&reader.goals) > before).then_some(index));
            }
        }
        reader.goals
    }
}

struct GoalReader<'a> {
    rules: &'a Rules,
    me: PlayerId,
    goals: Goals,
    steps: usize,
}

impl GoalReader<'_> {
    /// Terms are shared, so a condition can be far larger than its text.
    const MOST_STEPS: usize = 200;

    fn read(&mut self, condition: TermId) {
        self.steps += 1;
        if self.steps > Self::MOST_STEPS {
            return;
        }
        if let Some(exact) = super::lines(self.rules, condition, self.me) {
            for lines in exact {
                if let Some(cells) = lines.holder.only_pieces_of(self.me) {
                    self.add(&lines.family.filter(|line| line.is_subset(&cells)));
                }
            }
            return;
        }
        let terms = &self.rules.terms;
        match (&terms[condition].op, &*terms[condition].args) {
            (Op::And | Op::Or, parts) => parts.iter().for_each(|part| self.read(*part)),
            (Op::If, [_, parts @ ..]) => parts.iter().for_each(|part| self.read(*part)),
            (Op::Bind(_), &[value, body]) => [value, body].into_iter().for_each(|part| self.read(part)),
            (Op::Some | Op::Where(_) | Op::Through | Op::Difference, &[set, ..]) => self.read(set),
            (Op::Has, &[cells, family]) | (Op::Within, &[family, cells]) if self.is_mine(cells) => {
                if let Some(family) = self.widest(family) {
                    self.add(&family);
                }
            }
            (Op::Connects, [_, sides @ ..]) => {
                let fixed = sides.iter().filter_map(|side| match terms.value_for(*side, self.me) {
                    Some(Value::Cells(cells)) => Some(*cells),
                    _ => None,
                });
                self.goals.sides.extend(fixed);
            }
            (Op::In, &[piece, cells]) if terms[piece].op == Op::To || self.is_mine(piece) => self.add_targets(cells),
            (Op::Intersection, &[a, b]) if terms[a].op == Op::To || self.is_mine(a) => self.add_targets(b),
            (Op::Intersection, &[a, b]) if terms[b].op == Op::To || self.is_mine(b) => self.add_targets(a),
            (Op::Equal, &[counter, goal]) | (Op::Less, &[goal, counter]) => self.add_counter(counter, goal),
            (Op::Not, &[less]) if terms[less].op == Op::Less => {
                self.add_counter(terms[less].args[0], terms[less].args[1])
            }
            _ => {}
        }
    }

    fn constant(&self, term: TermId) -> Option<&Value> {
        self.rules.terms.value_for(term, self.me)
    }

    fn is_me(&self, player: TermId) -> bool {
        super::player(self.rules, player, self.me) == Some(self.me)
    }

    fn is_mine(&self, cells: TermId) -> bool {
        let term = &self.rules.terms[cells];
        term.op == Op::Pieces && self.is_me(term.args[0])
    }

    /// The constant family that this one is picked from.
    fn widest(&self, mut family: TermId) -> Option<Family> {
        while let Op::Where(_) | Op::Through | Op::Within | Op::Difference = self.rules.terms[family].op {
            family = self.rules.terms[family].args[0];
        }
        match self.constant(family)? {
            Value::Family(family) => Some(family.clone()),
            _ => None,
        }
    }

    fn add(&mut self, family: &Family) {
        for member in family.members() {
            match member.single() {
                Some(cell) => self.goals.targets.insert(cell),
                None => self.goals.lines.push(*member),
            }
        }
    }

    fn add_targets(&mut self, cells: TermId) {
        if let Some(&Value::Cells(cells)) = self.constant(cells) {
            self.goals.targets |= cells;
        }
    }

    fn add_counter(&mut self, counter: TermId, goal: TermId) {
        let counter = &self.rules.terms[counter];
        if let (Op::Var(var), [owner], Some(&Value::Number(goal @ 1..))) =
            (&counter.op, &*counter.args, self.constant(goal))
            && self.is_me(*owner)
        {
            self.goals.counters.push((*var, goal));
        }
    }
}
