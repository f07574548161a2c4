//! `tittat puzzles`: positions in which just one move wins.

use super::args::{Common, GameArgs, count};
use super::lab::{self, Naming, Terms};
use super::{Exit, Failure};
use crate::analysis::puzzles::{self, Puzzle, Puzzles, Wanted};
use crate::front::paper;
use crate::front::repl::view::{BOLD, DIM, View, styled};
use crate::language::wording::counted;
use crate::play::render::report::safe;
use crate::play::session::Seating;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat puzzles connect-four --win-in 3
  tittat puzzles mine.tat --count 12 --time 60 --html puzzles.html")]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How many of the solver's own turns the win takes
    #[arg(long, value_name = "N", default_value_t = Wanted::USUAL.turns, value_parser = Wanted::read_turns)]
    win_in: usize,
    /// How many puzzles to find
    #[arg(long, value_name = "K", default_value_t = Wanted::USUAL.count, value_parser = count)]
    count: usize,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    naming: Naming,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let game = args.naming.apply(args.game.open()?, common)?;
    let wanted = Wanted { turns: args.win_in, count: args.count };
    let found = args.terms.run(common, |lab| puzzles::find(&game, &lab, wanted))?;
    let found = found.map_err(|faulted| faulted.diagnostic(&game))?;
    args.terms.deliver(common, || found.to_json(), || as_text(&found), || paper::puzzles(&found))?;
    if found.all.len() == wanted.count {
        return Ok(Exit::Done);
    }
    let (wanted, games) = (counted(wanted.count, "puzzle"), counted(found.games, "game"));
    let advice = if found.has_run_dry { "There may be no more: try another `--win-in`" } else { "`--time` gives more" };
    Ok(lab::stopped(&format!("Found {} of {wanted}, in {games}. {advice}.", found.all.len())))
}

fn as_text(found: &Puzzles) -> String {
    let (game, rules, seating) = (&found.game, &found.game.rules, Seating::default());
    let diagram = |(index, puzzle): (usize, &Puzzle)| {
        let session = puzzle.session(game);
        let view = View::new(&session, &seating);
        let title = if index == 0 { view.title() + "\n\n" } else { String::new() };
        let (task, board) = (styled(BOLD, &puzzle.task(rules)), view.board(Puzzle::marks(&session)));
        format!("{title}{}. {task}\n{board}\n{}\n\n", index + 1, styled(DIM, &session.position_text()))
    };
    let answer = |(index, puzzle): (usize, &Puzzle)| {
        let line =
            if puzzle.line.len() > 1 { format!(", as in {}", puzzle.written_line(rules)) } else { String::new() };
        format!("{}. {}{}\n", index + 1, styled(BOLD, &puzzle.answer.written(rules)), safe(&line))
    };
    let (all, heading) = (|| found.all.iter().enumerate(), if found.all.is_empty() { "" } else { "Answers\n" });
    all().map(diagram).chain([heading.to_owned()]).chain(all().map(answer)).collect()
}
