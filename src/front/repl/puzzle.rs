//! `puzzle`: sets a position in which one move wins, and judges the moves that are tried.

use super::view::{BOLD, styled, to_type};
use super::{Complaint, Repl, Reply, Table};
use crate::analysis::lab::Lab;
use crate::analysis::puzzles::{self, Judgement, Wanted};
use crate::front::terminal::{self, println};
use crate::language::wording::{abridged, counted};
use crate::model::position::Move;
use crate::play::notation::Draft;
use crate::play::session::Seating;

/// How many moves' worth of thought the search for a puzzle gets.
const SEARCH_MOVES: u32 = 8;

/// A puzzle that has been set.
pub(super) struct Posed {
    /// The moves to each position in which the solver has had to choose, and the turns that were left there.
    stations: Vec<(Vec<Move>, usize)>,
    /// Who played before, and will again.
    pub(super) seating: Seating,
}

impl Table {
    /// The solver's turns, the present one included, if a puzzle is waiting for a move.
    pub(super) fn puzzle_turns(&self) -> Option<usize> {
        let stations = &self.puzzle.as_ref()?.stations;
        stations.iter().find(|(moves, _)| moves == self.session.moves()).map(|(_, turns)| *turns)
    }

    fn pose(&mut self, turns: usize, advice: &str) {
        let moves = self.session.moves().to_vec();
        self.puzzle.iter_mut().for_each(|posed| posed.stations.push((moves.clone(), turns)));
        let (view, session) = (self.view(), &self.session);
        let task = puzzles::task(self.seating.name(session.status().to_move(), session.rules()), turns);
        println(format!("\n{}\n\n{}.{advice}", view.board(view.marks()), styled(BOLD, &task)));
        view.moves_without_cells().inspect(|moves| println(moves));
    }
}

pub(super) fn puzzle(repl: &mut Repl, argument: &str) -> Reply {
    if argument.eq_ignore_ascii_case("answer") {
        return reveal(repl);
    }
    let refuse = |_| {
        let help = format!(
            "type `puzzle`, `puzzle answer`, or `puzzle 3` for a win in 3 turns (at most {})",
            Wanted::MOST_TURNS
        );
        Complaint::new(format!("there is no puzzle `{}`", abridged(argument)), help)
    };
    let turns = if argument.is_empty() { Wanted::USUAL.turns } else { Wanted::read_turns(argument).map_err(refuse)? };
    let game = repl.table()?.file_game()?;
    let nodes = repl.computer.nodes.map(|nodes| nodes.min(puzzles::USUAL_NODES));
    let lab = Lab { nodes, ..Lab::new(repl.computer.budget(SEARCH_MOVES), repl.rng.next()) };
    let found =
        terminal::while_showing("Looking for a puzzle…", || puzzles::find(&game, &lab, Wanted { turns, count: 1 }));
    let found = found.map_err(|faulted| faulted.diagnostic(&game))?;
    let Some(puzzle) = found.all.first() else {
        let message = format!(
            "no win in {} with just one answer was found in {}",
            counted(turns, "turn"),
            counted(found.games, "game")
        );
        return Err(Complaint::new(message, "try another number of turns, or give more time, as in `level 5`"));
    };
    let table = repl.table_mut()?;
    table.switch_to(table.session.afresh(Draft::of(&game, &puzzle.position))?);
    table.puzzle = Some(Posed { stations: Vec::new(), seating: table.seating.clone() });
    table.seating.is_computer = std::array::from_fn(|player| player != puzzle.player);
    table.pose(turns, &format!(" Type the move, or {}. {} goes back.", to_type("puzzle answer"), to_type("undo")));
    Ok(())
}

fn reveal(repl: &mut Repl) -> Reply {
    let (budget, table) = (repl.computer.budget_of(None), repl.table_mut()?);
    let turns = table
        .puzzle_turns()
        .ok_or_else(|| Complaint::new("no puzzle is waiting for an answer", "`puzzle` sets one"))?;
    let line = terminal::while_showing("Thinking…", || puzzles::winning_line(table.session.root(), turns, &budget));
    let line = line.ok_or_else(|| Complaint::plain("the search for the answer was stopped"))?;
    println(format!("The answer is {}.", table.view().written(line[0])));
    line.into_iter().try_for_each(|made| table.make(made))?;
    table.show()
}

/// Judges the moves of a line, as far as they are the solver's own.
pub(super) fn attempt(repl: &mut Repl, moves: &[Move]) -> Reply {
    let (budget, table) = (repl.computer.budget_of(None), repl.table_mut()?);
    let mut turns = table.puzzle_turns().unwrap_or(1);
    for (index, chosen) in moves.iter().enumerate() {
        let written = table.view().written(*chosen);
        let judgement =
            terminal::while_showing("Thinking…", || puzzles::judge(table.session.root(), turns, *chosen, &budget));
        match judgement {
            Judgement::Unsure => return Err(Complaint::plain("that move could not be judged")),
            Judgement::Wrong { escape } => {
                let escape =
                    escape.map(|reply| format!(": {} spoils it", table.view().written(reply))).unwrap_or_default();
                println(format!("No, {written} does not win in {}{escape}. Try again.", counted(turns, "turn")));
                if index == 0 {
                    return Ok(());
                }
                break;
            }
            Judgement::Solved { replies } => {
                [*chosen].into_iter().chain(replies).try_for_each(|made| table.make(made))?;
                let view = table.view();
                println(format!(
                    "\n{}\n{} Type {} for another.",
                    view.position(),
                    styled(BOLD, "Solved!"),
                    to_type("puzzle")
                ));
                return Ok(());
            }
            Judgement::Right { replies, turns_left } => {
                println(format!("Right: {written} wins."));
                [chosen].into_iter().chain(&replies).try_for_each(|made| table.make(*made))?;
                turns = turns_left;
                if !replies.is_empty() {
                    break;
                }
            }
        }
    }
    table.pose(turns, "");
    Ok(())
}
