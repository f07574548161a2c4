//! Turns a term that only one cell or one member decides into a table.

use super::graph::{Kind, NodeId};
use super::translate::{Bound, Translator};
use crate::model::plain::{Context, Evaluator};
use crate::model::position::Layout;
use crate::model::typed::{TermId, Type, Uses, Value};

impl Translator<'_> {
    pub(super) fn tabulate(&mut self, id: TermId) -> Option<NodeId> {
        let (rules, view) = (self.rules, self.view);
        let term = &rules.terms[id];
        if term.args.is_empty() || !(Uses::ME | Uses::FROM | Uses::TO | Uses::LAST).contains(term.uses) {
            return None;
        }
        let slots: Vec<usize> = self.slots_read_by(id).collect();
        let parts = [(Uses::FROM, view.from), (Uses::TO, view.to), (Uses::LAST, view.last)];
        let nothing = self.graph.nothing();
        let mut inputs: Vec<NodeId> =
            parts.iter().map(|(used, node)| if term.uses.contains(*used) { *node } else { nothing }).collect();
        for slot in &slots {
            let Some(Bound::Node(node)) = self.slots[*slot] else { return None };
            inputs.push(node);
        }

        // Each input is a constant set, or a row of a table, and all the tables have one index.
        let (mut index, mut rows, mut columns) = (None, 1, Vec::new());
        for input in inputs {
            columns.push(match self.graph.parts(input) {
                (Kind::Cells(cells), _) => vec![*cells].into(),
                (Kind::Row(table), args) if *index.get_or_insert(args[0]) == args[0] => self.graph.tables.get(table),
                _ => return None,
            });
            rows = rows.max(columns[columns.len() - 1].len());
        }
        let no_layout = Layout::default();
        let mut evaluator = Evaluator::new(rules, &rules.terms, &no_layout, &[], Context::of(view.me));
        let values = (0..rows).map(|row| {
            let sets: Vec<_> = columns
                .iter()
                .map(|column| column.get(row.min(column.len().saturating_sub(1))).copied())
                .collect::<Option<_>>()?;
            (evaluator.context.from, evaluator.context.to, evaluator.context.last) = (sets[0], sets[1], sets[2]);
            slots.iter().zip(&sets[3..]).for_each(|(slot, set)| evaluator.bind(*slot as u8, Value::Cells(*set)));
            (evaluator.work < self.table_work).then(|| evaluator.value(id).ok())?
        });
        let values: Option<Vec<Value>> = values.collect();
        self.table_work = self.table_work.saturating_sub(evaluator.work);
        let values = values?;
        match (index, term.ty) {
            (None, _) => self.constant(&values[0]),
            (Some(index), Type::Cells) => {
                let sets = values.iter().map(|value| if let Value::Cells(cells) = value { Some(*cells) } else { None });
                Some(self.graph.row(sets.collect::<Option<_>>()?, index))
            }
            (Some(index), _) => {
                Some(self.graph.entry(values.iter().map(Value::as_number).collect::<Option<_>>()?, index))
            }
        }
    }
}
