//! The commands that show something and change nothing.

use super::view::{DIM, View, styled};
use super::{Complaint, Repl, Reply, files, shelf};
use crate::front::terminal::{self, println};
use crate::language::diagnostic::Diagnostic;
use crate::language::syntax;
use crate::language::text::{Location, Source};
use crate::language::wording::counted;
use crate::model::bits::CellSet;
use crate::model::plain::Evaluator;
use crate::model::typed::{Rules, Value};
use crate::play::notation;
use crate::play::render::board::Marks;
use crate::play::render::report::safe;
use crate::play::session::Session;
use crate::search::Budget;
use crate::search::player::{Level, Prospect};

/// How many moves' worth of thought `analyse` and `review` get.
const ANALYSIS_MOVES: u32 = 3;
const REVIEW_MOVES: u32 = 10;
/// How many members of a family `eval` lists.
const MOST_MEMBERS_SHOWN: usize = 20;

pub(super) fn games(_: &mut Repl, _: &str) -> Reply {
    println(shelf::table(&shelf::shipped_games()?));
    println(styled(DIM, "Type `play GAME`, or with options: `play hex size=7`."));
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
        let mut weighted: Vec<_> = session.legal().iter().map(|legal| legal.choice()).zip(session.weights()).collect();
        weighted.sort_unstable();
        let odds = weighted.iter().map(|(choice, weight)| (choice.written(rules), 100.0 * **weight as f64 / total));
        odds.map(|(written, percent)| format!("{written}:{percent:.1}%")).collect::<Vec<_>>().join(" ")
    } else {
        notation::joined(&notation::in_order(rules, session.legal()))
    };
    println(terminal::wrapped(&safe(&list)));
    Ok(())
}

pub(super) fn history(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table()?;
    let lines = table.session.numbered_moves();
    println(if lines.is_empty() { "No moves yet.".to_owned() } else { terminal::wrapped(&safe(&lines.join("\n"))) });
    if table.session.outcome().is_some() {
        println(table.view().standing());
    }
    Ok(())
}

pub(super) fn hint(repl: &mut Repl, _: &str) -> Reply {
    if repl.table()?.session.is_chance() {
        return Err(Complaint::new("chance is to move, so there is nothing to choose", "`moves` shows the odds"));
    }
    let (decision, _) = repl.think(Level::Hard, repl.aside_seed())?;
    let within = |moves: Option<u32>| moves.map(|moves| format!(" within {moves} moves")).unwrap_or_default();
    let outlook = match decision.prospect {
        Prospect::Win(Some(1)) => ": it wins at once".to_owned(),
        Prospect::Win(moves) => format!(": it wins{}", within(moves)),
        Prospect::Draw => ": it keeps the draw".to_owned(),
        Prospect::Loss(Some(1)) => ", though it loses at once".to_owned(),
        Prospect::Loss(moves) => format!(", though against best play it loses{}", within(moves)),
        Prospect::Odds { win, .. } => format!(": it wins {:.1}% of the time", 100.0 * win),
        Prospect::Estimate(_) => format!(": it should score {}, which is only an estimate", decision.prospect),
    };
    println(format!("Try {}{outlook}.", repl.table()?.view().written(decision.chosen)));
    Ok(())
}

type Study = fn(&Session, &View, &Budget, u64) -> Result<String, Box<Diagnostic>>;

impl Repl {
    /// A seed for a question, which leaves the course of the game as it would have been.
    fn aside_seed(&self) -> u64 {
        self.rng.clone().next()
    }

    fn study(&self, moves: u32, study: Study) -> Reply {
        let (table, budget) = (self.table()?, self.computer.budget(moves));
        let work = || study(&table.session, &table.view(), &budget, self.aside_seed());
        println(terminal::while_showing("Thinking… (Ctrl-C stops)", work)?);
        Ok(())
    }
}

pub(super) fn analyse(repl: &mut Repl, _: &str) -> Reply {
    repl.table()?.require_unfinished()?;
    repl.study(ANALYSIS_MOVES, super::analyse::analysis)
}

pub(super) fn review(repl: &mut Repl, _: &str) -> Reply {
    repl.study(REVIEW_MOVES, super::review::verdicts)
}

pub(super) fn eval(repl: &mut Repl, expression: &str) -> Reply {
    let table = repl.table()?;
    let (session, game) = (&table.session, table.session.game());
    let source = Source::new("eval", None, expression);
    let tree = syntax::parse_expression(&source)?;
    let question = game.question(&tree, &source, None)?;
    let mut evaluator =
        Evaluator::new(&game.rules, &question.terms, &game.layout, session.position(), session.context());
    let value = evaluator.value(question.term).map_err(|cause| cause.diagnostic(&Location::new(&source, tree.span)))?;
    let highlighted = match &value {
        Value::Cells(cells) => *cells,
        Value::Family(family) => family.cover(),
        _ => CellSet::EMPTY,
    };
    if !highlighted.is_empty() {
        println(format!("\n{}\n\n", table.view().board(Marks { highlighted, ..Marks::default() })));
    }
    println(terminal::wrapped(&safe(&described(&value, &game.rules))));
    Ok(())
}

fn described(value: &Value, rules: &Rules) -> String {
    match value {
        Value::Cells(cells) => format!("{}: {}", counted(cells.len(), "cell"), value.written(rules)),
        Value::Family(family) => {
            let members = family.members();
            let shown = members.iter().take(MOST_MEMBERS_SHOWN).map(|cells| Value::Cells(*cells).written(rules));
            let more = if members.len() > MOST_MEMBERS_SHOWN { ", …" } else { "" };
            format!("{}: [{}{more}]", counted(members.len(), "set"), shown.collect::<Vec<_>>().join(", "))
        }
        Value::Directions(directions) => {
            format!("{}: {}", counted(directions.len(), "direction"), value.written(rules))
        }
        _ => value.written(rules),
    }
}
