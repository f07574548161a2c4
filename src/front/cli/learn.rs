//! `tittat learn`: the computer learns a game by playing itself.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::args::{Common, GameArgs, seconds};
use super::{Exit, Failure, output};
use crate::engine::game::Game;
use crate::front::terminal::wrapped;
use crate::language::wording::counted;
use crate::play::render::report::safe;
use crate::play::session::Session;
use crate::search::learning::{self, Course, Lesson};

const USUAL_TIME: Duration = Duration::from_secs(60);
const TICK: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
#[command(after_help = "\
The computer plays with what it has learnt only once that has beaten what it knew before. It then does so wherever it
thinks against the clock, and with --learnt where its work is fixed. Each run goes on from the last.

Examples:
  tittat learn reversi
  tittat learn hex --set size=9 --time 300
  tittat match reversi --time 0.05 --learnt=Black")]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Learn for at most so many seconds [default: 60]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Remove what was learnt of this game, with these options
    #[arg(long, conflicts_with = "time")]
    forget: bool,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let (began, time) = (Instant::now(), args.time.unwrap_or(USUAL_TIME));
    let (budget, game) = (common.budget(Some(time), None), args.game.open()?);
    if args.forget {
        return forget(&game, common);
    }
    // Rules that fail before the first move are an error, as everywhere.
    Session::new(game.clone())?;
    let template = format!("{{spinner}} learning, {{elapsed}} of at most {}s (Ctrl-C stops)", time.as_secs_f64());
    let bar = ProgressBar::new_spinner().with_style(ProgressStyle::with_template(&template).expect("it is sound"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(TICK);
    }
    let mut course = Course::of(&game);
    let lesson = course.learn(&budget, common.seed());
    let saved = course.save();
    bar.finish_and_clear();
    let (seconds, path) = (began.elapsed().as_secs_f64(), saved.as_deref().ok());
    if common.json {
        let trial = json!({ "games": lesson.trial.games, "points": lesson.trial.points });
        output::print_json(&json!({
            "games": lesson.games,
            "seconds": seconds,
            "path": path.map(Path::to_string_lossy),
            "kept": lesson.trial.is_won() && path.is_some(),
            "trial": trial,
        }));
    } else {
        output::println(told(&game, &lesson, seconds, path));
    }
    if let Err(error) = saved {
        output::eprintln(format!(
            "note: nothing was kept, since {}; `XDG_CACHE_HOME` names the folder",
            safe(&error.message)
        ));
    }
    if budget.stop.load(Relaxed) {
        output::eprintln("Stopped by Ctrl-C.");
        return Ok(Exit::Stopped);
    }
    Ok(Exit::Done)
}

fn told(game: &Game, lesson: &Lesson, seconds: f64, path: Option<&Path>) -> String {
    let Lesson { games, games_in_all, trial } = lesson;
    let in_all =
        if games_in_all > games { format!(", {} in all", counted(*games_in_all, "game")) } else { String::new() };
    let study =
        format!("{}: played itself {} in {seconds:.1} s{in_all}.", safe(&game.rules.title), counted(*games, "time"));
    let holder = if trial.met_knowledge { "what it knew before" } else { "the computer that has learnt nothing" };
    let result = match trial.games {
        0 => format!("There was no time to try what it learnt against {holder}."),
        games => format!(
            "Against {holder} it scored {:.0}% in {}.",
            100.0 * trial.points / games as f64,
            counted(games, "game")
        ),
    };
    let verdict = match path {
        None => "",
        Some(_) if trial.is_won() => " It will play with that from now on.",
        Some(_) => " So it will play as before; learning again goes on from here.",
    };
    let place = path.map(|path| format!("\nKept in {}", safe(&path.to_string_lossy()))).unwrap_or_default();
    format!("{study}\n{}{place}", wrapped(&(result + verdict)))
}

fn forget(game: &Game, common: &Common) -> Result<Exit, Failure> {
    let (path, title) = (learning::forget(game)?, safe(&game.rules.title));
    match path {
        _ if common.json => {
            output::print_json(
                &json!({ "games": 0, "seconds": 0.0, "path": path.as_deref().map(Path::to_string_lossy) }),
            );
        }
        Some(_) => output::println(format!("{title}: what was learnt is forgotten.")),
        None => output::println(format!("{title}: nothing had been learnt.")),
    }
    Ok(Exit::Done)
}
