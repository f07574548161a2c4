//! `tittat sweep`: which settings of the options make the best game?

use super::args::{Common, Swap, count};
use super::lab::{self, Terms};
use super::{Exit, Failure, output};
use crate::analysis::lab::Lab;
use crate::analysis::report::{self, Openings};
use crate::analysis::sweep::{self, Axis, Sweep};
use crate::engine::game::Game;
use crate::front::paper::{self, tables};
use crate::front::repl::view::{BOLD, DIM, styled};
use crate::front::terminal::wrapped;
use crate::language::diagnostic::Diagnostic;
use crate::play::render::report::safe;

/// The share of the time that the sweep itself gets if its page is to show the openings too.
const BEFORE_OPENINGS: f64 = 0.8;
const MOST_ERRORS: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat sweep mnk --set width=3..6 --set height=3..6 --set length=4
  tittat sweep hex --set size=5,7,9 --swap
  tittat sweep mine.tat --time 60 --html sweep.html")]
pub(super) struct Args {
    /// A .tat file, or the name of a shipped game (see `tittat list`)
    #[arg(value_hint = clap::ValueHint::FilePath)]
    game: String,
    /// The values to try for an option: 3..5, or 3,5, or just one (repeatable) [default: from each option's range]
    #[arg(long = "set", value_name = "NAME=VALUES", value_parser = Axis::read)]
    axes: Vec<Axis>,
    #[command(flatten)]
    terms: Terms,
    /// Play so many games of each setting [default: 100 with --nodes, and 20 where the result is proved]
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<usize>,
    #[command(flatten)]
    swap: Swap,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let game = Game::open(&args.game, &[])?;
    let (games, swap) = (args.games, args.swap.asked(&game.rules)?);
    let has_page = args.terms.html.is_some();
    let (sweep, openings) =
        args.terms.run(common, |lab| sweep_of(&game, &args.axes, Lab { games, swap, ..lab }, has_page))??;
    if let Err(errors) = &sweep.rows[0].trial {
        // Rows with errors come last, so every setting has one.
        return Err(errors.clone().into());
    }
    args.terms.deliver(common, || sweep.to_json(), || as_text(&sweep), || paper::sweep(&sweep, openings.as_ref()))?;
    let errors = sweep.rows.iter().filter_map(|row| Some((row, &row.trial.as_ref().err()?[0])));
    for (row, error) in errors.clone().take(if common.json { 0 } else { MOST_ERRORS }) {
        let moves = error.moves.as_ref().map(|moves| format!(", after: {}", moves.join(" "))).unwrap_or_default();
        output::eprintln(safe(&format!("With {}, {}{moves}", sweep.name_of(row), error.message)));
    }
    Ok(match errors.clone().any(|(_, error)| error.moves.is_some()) {
        true => Exit::Fault,
        false if sweep.is_cut_short => lab::stopped("Stopped: the time ran out. `--time` gives more."),
        false => Exit::Done,
    })
}

/// Also gives the openings of the fairest setting, for a page.
fn sweep_of(
    game: &Game,
    axes: &[Axis],
    mut lab: Lab,
    has_page: bool,
) -> Result<(Sweep, Option<Openings>), Vec<Diagnostic>> {
    let deadline = lab.budget.deadline;
    lab.budget.deadline = lab.after(BEFORE_OPENINGS).filter(|_| has_page).or(deadline);
    let sweep = sweep::sweep(game, axes, &lab)?;
    lab.budget.deadline = deadline;
    let fairest = sweep.rows[0].trial.as_ref().ok().filter(|_| has_page);
    let openings =
        fairest.map(|it| report::openings(it.game(), &lab).map_err(|faulted| vec![faulted.diagnostic(it.game())]));
    let openings = openings.transpose()?;
    Ok((sweep, openings))
}

fn as_text(sweep: &Sweep) -> String {
    let title = format!("{}  {}", styled(BOLD, &sweep.title), styled(DIM, &tables::sweep_terms(sweep)));
    let table = match tables::grid(sweep) {
        Some(grid) => {
            grid.as_text()
                + &wrapped(&safe(&tables::grid_key(sweep).unwrap_or("Every result is proved.".into())))
                + "\n"
        }
        None => tables::settings(sweep).as_text(),
    };
    format!("{title}\n{}\n{table}", lab::findings(&sweep.findings()))
}
