//! The computer learns the game while a person thinks.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::input::Input;
use super::{Computer, Repl};
use crate::search::learning::{Course, Knowledge};
use crate::search::{Budget, threads};

impl Repl {
    /// The next line. A pipe leaves no time to think, so nothing is learnt there.
    pub(super) fn wait_for_line(&mut self, input: &mut Input) -> Option<String> {
        let (prompt, budget) = (self.prompt(), Budget::default());
        let table = self.table.as_ref().filter(|table| {
            let learns = |player: usize| {
                let computer = self.computer.at(&table.seating, player);
                table.seating.is_computer[player] && computer.recall.applies(computer.nodes.is_none())
            };
            !matches!(input, Input::Pipe) && table.to_move().is_some() && (0..table.session.rules().seats).any(learns)
        });
        let pupil = table.map(|table| (&mut self.course, table.session.game()));
        let wait = || {
            let line = input.line(&prompt, self.table.as_ref());
            budget.stop.store(true, Relaxed);
            line
        };
        threads::alongside(wait, pupil, |(course, game)| Course::in_place(course, game).go_on(&budget)).0
    }

    /// What the computer is to play with.
    pub(super) fn knowledge(&self, computer: Computer) -> Option<Arc<Knowledge>> {
        let game = self.table.as_ref()?.session.game();
        Course::knowledge(self.course.as_ref(), game, computer.recall, computer.level.is_timed(computer.nodes))
    }
}
