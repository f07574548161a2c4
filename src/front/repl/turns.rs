//! The commands that move the game on, or back.

use std::sync::atomic::Ordering;

use super::view::{DIM, styled};
use super::{Complaint, Computer, Repl, Reply, Table};
use crate::front::terminal::{self, println};
use crate::language::wording::abridged;
use crate::model::position::Move;
use crate::play::session::read_seconds;
use crate::search::player::{Decision, Level, Request};

/// After so many moves in a row the computer waits, as its game may never end.
const LONGEST_RUN: usize = 1100;

impl Table {
    fn is_computers_turn(&self) -> bool {
        self.session.to_move().is_some_and(|player| self.seating.is_computer[player])
    }

    fn make(&mut self, chosen: Move) -> Reply {
        self.session.play(chosen)?;
        self.view().latest_move().inspect(|news| println(news));
        Ok(())
    }

    /// Whether chance decides the move, or there is none but a pass.
    fn has_no_say(&self) -> bool {
        self.session.is_chance() || self.session.legal() == [Move::FORCED_PASS]
    }

    /// Draws the position, and says what can be done in it if that is not plain.
    pub(super) fn show(&self) -> Reply {
        let advice = match self.session.to_move() {
            None if self.session.stuck().is_some() => "",
            None => "Type `new` to play again, `undo` to go back, or `review`.",
            Some(_) if self.is_computers_turn() => "Press Enter to let the computer go on.",
            Some(_) if self.session.is_chance() => "Press Enter to try your luck.",
            Some(_) if self.has_no_say() => "There is no move to make: press Enter to pass.",
            Some(_) => "",
        };
        let view = self.view();
        println(format!("\n{}", view.position()));
        if !advice.is_empty() {
            println(styled(DIM, advice));
        } else if self.session.legal().iter().any(|legal| legal.choice().to().is_none()) {
            println(view.legal_moves_in_brief());
        }
        self.session.stuck().map_or(Ok(()), |stuck| Err(stuck.into()))
    }

    pub(super) fn require_unfinished(&self) -> Reply {
        self.session.to_move().map(|_| ()).ok_or_else(Complaint::game_over)
    }
}

impl Repl {
    /// What the computer would play, and whether Ctrl-C cut its thinking short.
    pub(super) fn think(&mut self, level: Level, seed: u64) -> Result<(Decision, bool), Complaint> {
        let (budget, table) = (self.computer.budget(1), self.table_mut()?);
        let request = Request { level, seed, ..Request::default() };
        let decided =
            terminal::while_showing("Thinking…", || table.player.choose(table.session.moves(), &budget, &request));
        let decision = decided.map_err(|faulted| faulted.diagnostic(table.session.game()))?;
        let decision = decision.ok_or_else(Complaint::game_over)?;
        Ok((decision, budget.stop.load(Ordering::Relaxed)))
    }

    /// Makes the computer's move, or chance's, and says whether Ctrl-C was pressed.
    fn move_for_the_player(&mut self) -> Result<bool, Complaint> {
        let table = self.table.as_ref().ok_or_else(Complaint::no_game)?;
        let (chosen, was_stopped) = if table.has_no_say() {
            (table.session.random_move(&mut self.rng), false)
        } else {
            let seed = self.rng.next();
            self.think(self.computer.level, seed).map(|(decision, was_stopped)| (decision.chosen, was_stopped))?
        };
        self.table_mut()?.make(chosen)?;
        Ok(was_stopped)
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
                println(format!("\n{}\n\n", table.view().board(table.session.marks())));
            }
            if let Err(complaint) = self.move_for_the_player() {
                self.table()?.show()?;
                return Err(complaint);
            }
        }
        self.table()?.show()
    }
}

pub(super) fn play(repl: &mut Repl, moves: &[Move]) -> Reply {
    moves.iter().try_for_each(|chosen| repl.table_mut()?.make(*chosen))?;
    repl.play_on()
}

/// An empty line.
pub(super) fn enter(repl: &mut Repl) -> Reply {
    match &repl.table {
        Some(table) if table.is_computers_turn() || table.has_no_say() => go(repl, ""),
        _ => Ok(()),
    }
}

pub(super) fn go(repl: &mut Repl, _: &str) -> Reply {
    repl.table()?.require_unfinished()?;
    if repl.move_for_the_player()? { repl.table()?.show() } else { repl.play_on() }
}

pub(super) fn undo(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table_mut()?;
    // When the computer plays everyone, whoever is watching steps through its moves.
    let is_watching = !table.seating.has_person(table.session.rules());
    let latest = table.session.turns().iter().rposition(|turn| is_watching || !table.seating.is_computer[turn.player]);
    let kept = latest.ok_or_else(|| Complaint::plain("there is no move of yours to take back"))?;
    let undone: Vec<String> = table.session.moves()[kept..].iter().map(|made| table.view().written(*made)).collect();
    while table.session.moves().len() > kept {
        table.session.undo();
    }
    println(format!("Took back {}.", undone.join(" ")));
    table.show()
}

pub(super) fn redo(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table_mut()?;
    let first = table.session.next_to_redo().ok_or_else(|| Complaint::plain("there is no move to play again"))?;
    table.make(first)?;
    if !table.seating.has_person(table.session.rules()) {
        return table.show();
    }
    while let Some(next) = table.session.next_to_redo().filter(|_| table.is_computers_turn()) {
        table.make(next)?;
    }
    repl.play_on()
}

pub(super) fn ai(repl: &mut Repl, players: &str) -> Reply {
    seat(repl, players, true)
}

pub(super) fn human(repl: &mut Repl, players: &str) -> Reply {
    seat(repl, players, false)
}

fn seat(repl: &mut Repl, players: &str, is_computer: bool) -> Reply {
    let table = repl.table_mut()?;
    for player in table.seating.find(players, table.session.rules())? {
        table.seating.is_computer[player] = is_computer;
    }
    println(table.view().who_plays());
    if table.is_computers_turn() { repl.play_on() } else { Ok(()) }
}

pub(super) fn level(repl: &mut Repl, words: &str) -> Reply {
    let Computer { mut level, mut time, mut nodes, .. } = repl.computer;
    for word in words.split_whitespace() {
        match (Level::named(word), read_seconds(word)) {
            (Some(named), _) => level = named,
            (_, Ok(seconds)) => (time, nodes) = (seconds, None),
            _ => {
                let help = "the levels are `easy`, `medium` and `hard`, and a number is the seconds for a move";
                return Err(Complaint::new(format!("there is no level `{}`", abridged(word)), help));
            }
        }
    }
    repl.computer = Computer { level, time, nodes, ..repl.computer };
    let limit = nodes.map_or(format!("{} s", time.as_secs_f64()), |nodes| format!("{nodes} nodes"));
    println(format!("The computer's level is {}, with up to {limit} a move.", level.name()));
    Ok(())
}
