//! The commands that show something and change nothing.

use std::num::NonZeroU64;

use super::view::{BOLD, DIM, View, styled};
use super::{Complaint, Computer, Repl, Reply, files, shelf};
use crate::front::cli;
use crate::front::terminal::{self, println};
use crate::language::diagnostic::Diagnostic;
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::bits::CellSet;
use crate::model::typed::Value;
use crate::play::notation;
use crate::play::render::board::Marks;
use crate::play::render::report::safe;
use crate::play::session::read_seconds;
use crate::play::telling::Narrator;
use crate::play::telling::about::{self, Section};
use crate::play::telling::review::Review;
use crate::play::telling::values::described;
use crate::search::Budget;
use crate::search::player::{Level, Request};

/// How many moves' worth of thought `analyse` gets, and `review` and `solve`.
const ANALYSIS_MOVES: u32 = 3;
const REVIEW_MOVES: u32 = 10;

pub(super) fn games(_: &mut Repl, _: &str) -> Reply {
    println(shelf::table(&shelf::shipped_games()?));
    println(styled(DIM, "Type `play GAME`, or with options: `play hex size=7`."));
    Ok(())
}

pub(super) fn about(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table()?;
    println(table.view().title());
    for Section { heading, paragraphs } in about::sections(table.session.game(), table.session.has_pie_rule()) {
        let indent = if heading.is_empty() { "" } else { "  " };
        if !heading.is_empty() {
            println(format!("\n{}", styled(BOLD, &heading)));
        }
        paragraphs.iter().for_each(|paragraph| println(terminal::wrapped(&format!("{indent}{paragraph}"))));
    }
    Ok(())
}

pub(super) fn rules(repl: &mut Repl, game: &str) -> Reply {
    let sources = match game {
        "" => repl.table()?.session.game().program.files.iter().map(|(source, _)| source.clone()).collect(),
        _ => vec![files::open(game)?],
    };
    for (index, source) in sources.iter().enumerate() {
        let heading = if index == 0 { format!("# {}", source.name) } else { format!("\n# It extends {}", source.name) };
        println(format!("{}\n{}", styled(DIM, &heading), safe(&source.text)));
    }
    Ok(())
}

pub(super) fn board(repl: &mut Repl, _: &str) -> Reply {
    repl.table()?.show()
}

pub(super) fn moves(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table()?;
    table.require_unfinished()?;
    let (session, rules) = (&table.session, table.session.rules());
    let total: f64 = session.weights().iter().map(|weight| *weight as f64).sum();
    let list = if session.is_chance() {
        let weighted = session.legal().iter().zip(session.weights());
        let odds = weighted.map(|(legal, weight)| (legal.written(rules), 100.0 * *weight as f64 / total));
        odds.map(|(written, percent)| format!("{written}:{percent:.1}%")).collect::<Vec<_>>().join(" ")
    } else {
        notation::joined(&notation::in_order(rules, session.legal()))
    };
    println(terminal::wrapped(&safe(&list)));
    Ok(())
}

pub(super) fn history(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table()?;
    if let Some(opening) = table.session.opening() {
        println(safe(&format!("From the position: {}", opening.written(table.session.rules()))));
    }
    let lines = table.session.numbered_moves(table.session.rules());
    println(if lines.is_empty() { "No moves yet.".to_owned() } else { terminal::wrapped(&safe(&lines.join("\n"))) });
    if table.session.swapped_after().is_some() {
        println("The players swapped sides after the first turn.");
    }
    if table.to_move().is_none() {
        println(table.view().standing());
    }
    Ok(())
}

pub(super) fn picture(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table_mut()?;
    if table.session.rules().picture.is_none() {
        return Err(Complaint::new("this game has no picture of its own to hide", "`board` draws the position"));
    }
    table.hides_picture = !table.hides_picture;
    table.show()
}

/// The source of the rule that refused the latest move, ended the game, put a player out or binds the player to move.
pub(super) fn why(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table()?;
    let (session, rules) = (&table.session, table.session.rules());
    let endings = session.drop_outs().into_iter().map(|(_, ending)| ending).chain(session.deciding_ending());
    let binding = table.view().binding_rule().map(|rule| &rules.moves[rule].origin);
    let in_force = endings.map(|ending| &rules.endings[ending].origin).chain(binding).map(|origin| &origin.location);
    let locations: Vec<&Location> =
        if repl.obstacles.is_empty() { in_force.collect() } else { repl.obstacles.iter().collect() };
    if locations.is_empty() {
        return Err(Complaint::new(
            "no one rule is behind that",
            "`about` tells the game in words, and `rules` shows its file",
        ));
    }
    for Location { source, span } in locations {
        let (first, last) = (source.line_of(span.start), source.line_of(span.end));
        let lines = &source.text[source.line(first).start..source.line(last).end];
        println(format!("{}\n{}", styled(DIM, &format!("# {}, line {}", source.name, first + 1)), safe(lines)));
    }
    Ok(())
}

pub(super) fn hint(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table()?;
    table.require_unfinished()?;
    if table.session.is_chance() && !table.session.may_swap() {
        return Err(Complaint::new("chance is to move, so there is nothing to choose", "`moves` shows the odds"));
    }
    let advice = repl.think(Computer { level: Level::HARD, ..repl.computer }, repl.aside_seed())?;
    println(terminal::wrapped(&Narrator { has_styles: false, ..*repl.table()?.view() }.hint(&advice)));
    Ok(())
}

type Study = fn(&View, &Budget, Request) -> Result<String, Box<Diagnostic>>;

impl Repl {
    /// A seed for a question, which leaves the course of the game as it would have been.
    pub(super) fn aside_seed(&self) -> u64 {
        self.rng.clone().next()
    }

    fn study(&self, moves: u32, study: Study) -> Reply {
        let computer = Computer { level: Level::HARD, ..self.computer };
        let (table, known, budget) = (self.table()?, self.knowledge(computer), computer.budget(moves));
        let request = Request { knowledge: known.as_deref(), ..computer.request(moves, self.aside_seed()) };
        let work = || study(&table.view(), &budget, request);
        println(terminal::while_showing("Thinking… (Ctrl-C stops)", work)?);
        Ok(())
    }
}

pub(super) fn analyse(repl: &mut Repl, _: &str) -> Reply {
    repl.table()?.require_unfinished()?;
    repl.study(ANALYSIS_MOVES, super::analyse::analysis)
}

pub(super) fn review(repl: &mut Repl, _: &str) -> Reply {
    if repl.table()?.session.moves().is_empty() {
        return Err(Complaint::plain("no move has been made yet"));
    }
    repl.study(REVIEW_MOVES, |view, budget, request| {
        let review = Review::of(view.session, budget, request)?;
        let mut lines = review.mistakes(view);
        if lines.iter().any(|line| line.contains(" turn)") || line.contains(" turns)")) {
            lines.push(styled(DIM, "The turns counted are that player's own."));
        }
        lines.push(review.verdict(view));
        Ok(lines.join("\n"))
    })
}

pub(super) fn solve(repl: &mut Repl, seconds: &str) -> Reply {
    let unreadable = |help| Complaint::new(format!("`{}` is not a time", abridged(seconds)), help);
    let usual = repl.computer.time.saturating_mul(REVIEW_MOVES);
    let time = if seconds.is_empty() { usual } else { read_seconds(seconds).map_err(unreadable)? };
    let (session, budget) = (&repl.table()?.session, repl.computer.budget_of(Some(time)));
    println(cli::solve::at_prompt(session, &budget, session.has_pie_rule())?);
    Ok(())
}

pub(super) fn play_match(repl: &mut Repl, games: &str) -> Reply {
    const USUAL_GAMES: u64 = 100;
    let unreadable = || Complaint::new(format!("`{}` is not a number of games", abridged(games)), "type `match 50`");
    let games =
        if games.is_empty() { USUAL_GAMES } else { games.parse::<NonZeroU64>().map_err(|_| unreadable())?.get() };
    let (table, budget) = (repl.table()?, repl.computer.budget_of(None));
    table.require_unfinished()?;
    let (session, level) = (&table.session, repl.computer.level);
    println(cli::matches::at_prompt(session, games, level, &budget, repl.aside_seed(), session.can_still_swap())?);
    Ok(())
}

pub(super) fn eval(repl: &mut Repl, expression: &str) -> Reply {
    let table = repl.table()?;
    let value = table.session.evaluate(expression)?;
    let highlighted = match &value {
        Value::Cells(cells) => *cells,
        Value::Family(family) => family.cover(),
        _ => CellSet::EMPTY,
    };
    if !highlighted.is_empty() {
        println(format!("\n{}\n\n", table.view().board(Marks { highlighted, ..Marks::default() })));
    }
    println(terminal::wrapped(&safe(&described(&value, table.session.rules()))));
    Ok(())
}
