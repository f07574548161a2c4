//! The commands that move the game on, or back.

use std::sync::atomic::Ordering;

use super::{Complaint, Computer, Repl, Reply, Table};
use crate::front::terminal::{self, println};
use crate::language::wording::counted;
use crate::play::session::Advice;
use crate::search::player::Request;

/// After so many moves in a row the computer waits, as its game may never end.
const LONGEST_RUN: usize = 1100;
/// More moves than this are counted, not named, when they are taken back.
const MOST_NAMED: usize = 12;

impl Repl {
    /// How the computer plays for the player to move.
    pub(super) fn computer_to_move(&self) -> Result<Computer, Complaint> {
        let table = self.table()?;
        Ok(self.computer.at(&table.seating, table.session.status().to_move()))
    }

    pub(super) fn think(&mut self, computer: Computer, seed: u64) -> Result<Advice, Complaint> {
        let known = self.knowledge(computer);
        let (request, table) =
            (Request { knowledge: known.as_deref(), ..computer.request(1, seed) }, self.table_mut()?);
        let ask = || table.session.advice(&mut table.player, || computer.budget(1), request);
        terminal::while_showing("Thinking…", ask)?.ok_or_else(Complaint::game_over)
    }

    /// Makes the computer's move, or chance's.
    fn move_for_the_player(&mut self, may_swap: bool) -> Reply {
        let table = self.table.as_ref().ok_or_else(Complaint::no_game)?;
        if table.has_no_say() && !(may_swap && table.session.may_swap()) {
            let chosen = table.session.random_move(&mut self.rng);
            return self.table_mut()?.make(chosen);
        }
        let seed = self.rng.next();
        match self.think(self.computer_to_move()?, seed)? {
            Advice::Play(decision) => self.table_mut()?.make(decision.chosen),
            Advice::Swap => self.table_mut().map(Table::swap),
        }
    }

    /// Lets the computer move until a person is to, and draws the position.
    pub(super) fn play_on(&mut self) -> Reply {
        let stop = terminal::stop_flag();
        for made in 0..LONGEST_RUN {
            let table = self.table()?;
            if !table.is_computers_turn() || stop.load(Ordering::Relaxed) || terminal::is_closed() {
                break;
            }
            if made > 0 && !table.seating.has_person(table.session.rules()) {
                println(format!("\n{}\n\n", table.view().board(table.view().marks())));
            }
            if let Err(complaint) = self.move_for_the_player(true) {
                self.table()?.show()?;
                return Err(complaint);
            }
        }
        self.table()?.show()
    }
}

/// An empty line.
pub(super) fn enter(repl: &mut Repl) -> Reply {
    let Some(table) = repl.table.as_ref().filter(|table| table.is_computers_turn() || table.has_no_say()) else {
        return Ok(());
    };
    repl.move_for_the_player(table.is_computers_turn())?;
    repl.play_on()
}

pub(super) fn go(repl: &mut Repl, _: &str) -> Reply {
    repl.table()?.require_unfinished()?;
    repl.move_for_the_player(true)?;
    repl.play_on()
}

pub(super) fn undo(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table_mut()?;
    if table.seating.resigned.take().is_some() {
        println("Took back the resignation.");
        return table.show();
    }
    let (session, swapped_after) = (&table.session, table.session.swapped_after());
    // When the computer plays everyone, whoever is watching steps through its moves.
    let is_watching = !table.seating.has_person(session.rules());
    let is_person = |side: usize| is_watching || !table.seating.is_computer[side];
    let side_now = |at: usize| match session.turns()[at].player {
        player if swapped_after.is_some_and(|after| at < after) => 1 - player,
        player => player,
    };
    let latest = (0..session.moves().len()).rfind(|at| is_person(side_now(*at)));
    // Whoever swapped now plays the first side. In a position that was set up afterwards, it is too late to go back on that.
    let swap =
        swapped_after.filter(|after| is_person(0) && latest < Some(*after) && (*after > 0 || table.earlier.is_empty()));
    let Some(kept) = swap.or(latest) else {
        let earlier = table.earlier.pop().ok_or_else(|| Complaint::plain("there is no move of yours to take back"))?;
        table.exchange(earlier);
        println("Went back to the position before.");
        table.draw();
        return Ok(());
    };
    let mut undone: Vec<String> = session.moves()[kept..].iter().map(|made| table.view().written(*made)).collect();
    if undone.len() > MOST_NAMED {
        undone = vec![counted(undone.len(), "move")];
    }
    table.session.go_back_to(kept);
    if swap.is_some() {
        table.session.take_back_swap();
    }
    table.seating.follow(&table.session);
    let moves = (!undone.is_empty()).then(|| undone.join(" "));
    let swap = (swapped_after != table.session.swapped_after()).then(|| "the swap".to_owned());
    println(format!("Took back {}.", moves.into_iter().chain(swap).collect::<Vec<_>>().join(" and ")));
    table.show()
}

pub(super) fn redo(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table_mut()?;
    let first = table.session.next_to_redo().filter(|_| table.to_move().is_some());
    table.make(first.ok_or_else(|| Complaint::plain("there is no move to play again"))?)?;
    if !table.seating.has_person(table.session.rules()) {
        return table.show();
    }
    // Whether to swap is not kept, so the computer decides that again.
    while let Some(next) =
        table.session.next_to_redo().filter(|_| table.is_computers_turn() && !table.session.may_swap())
    {
        table.make(next)?;
    }
    repl.play_on()
}
