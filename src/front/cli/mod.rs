//! The `tittat` command. Each subcommand has a file with its `Args` and its `run`.

mod args;
mod bench;
mod best;
mod check;
mod compare;
mod engine;
mod failure;
mod fmt;
mod lab;
mod learn;
mod list;
mod lsp;
mod manual;
pub(super) mod matches;
mod new;
mod output;
mod perft;
mod plan;
mod play;
mod puzzles;
mod report;
mod rules;
mod share;
mod show;
pub(super) mod solve;
mod sweep;
mod web;

use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Styles};
use clap::error::{ContextKind, ErrorKind};
use clap::{Parser, Subcommand};

use crate::front::terminal;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use args::Common;
use failure::{Exit, Failure};

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

const EXAMPLES: &str = "\
Examples:
  tittat play tic-tac-toe             play against the computer
  tittat new mine --from tic-tac-toe  start a variant in mine.tat
  tittat check mine.tat               find its mistakes
  tittat solve mine.tat               find out who wins

With no command, tittat opens its prompt. `tittat help COMMAND` tells more.

Exit codes: 0 done; 1 the rules, a move or a test is at fault; 2 wrong usage or a file that cannot be read; \
3 stopped by a limit of time or memory.";

/// A small language for board games: write a variant, check it, play it and find out who wins
#[derive(Parser)]
#[command(name = "tittat", bin_name = "tittat", version, styles = STYLES, after_help = EXAMPLES)]
#[command(max_term_width = 110, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game against the computer, or with friends
    Play(play::Args),
    /// Play and invent in a browser
    Web(web::Args),
    /// Write one HTML file that plays a game, to send to a friend
    Share(share::Args),
    /// List the shipped games
    List(list::Args),
    /// Print a game's rule file
    Rules(rules::Args),
    /// Write a new rule file to start from
    New(new::Args),
    /// Find the mistakes in rule files, and run their tests
    Check(check::Args),
    /// Draw a position
    Show(show::Args),
    /// Find out who wins with best play
    Solve(solve::Args),
    /// Ask the computer for its move
    Best(best::Args),
    /// Let the computer learn a game, by playing itself
    Learn(learn::Args),
    /// Let the computer play itself: is the game fair, how long, how drawish?
    Match(matches::Args),
    /// Find out whether a game is fair and worth thinking about
    Report(report::Args),
    /// Try many settings of a game's options, and rank them by fairness
    Sweep(sweep::Args),
    /// Find positions in which just one move wins
    Puzzles(puzzles::Args),
    /// Find out whether two games are the same under other names
    Compare(compare::Args),
    /// Count the move sequences of each length
    Perft(perft::Args),
    /// Measure the speed of random games
    Bench(bench::Args),
    /// Print the instructions that the engine runs for a game
    Plan(args::GameArgs),
    /// Lay out rule files in the standard way
    Fmt(fmt::Args),
    /// Serve an editor, over standard input and output
    Lsp(lsp::Args),
    /// Speak the Universal Game Interface, for match runners
    Engine(engine::Args),
    /// Print a script that completes commands in a shell
    Completions(manual::CompletionArgs),
    /// Print the manual page
    Man(manual::ManArgs),
}

/// Runs the command with the arguments of this process.
pub(crate) fn run() -> ExitCode {
    let exit = match Cli::try_parse() {
        Ok(Cli { command, common }) => dispatch(command, &common).unwrap_or_else(|failure| {
            output::report(&failure, common.json);
            failure.exit()
        }),
        Err(error) => explain_usage(&error),
    };
    if let Some(error) = terminal::write_error() {
        output::report(&Diagnostic::new(Code::File, format!("cannot write the output: {error}")).into(), false);
        return ExitCode::from(Exit::Usage as u8);
    }
    ExitCode::from(exit as u8)
}

fn dispatch(command: Option<Command>, common: &Common) -> Result<Exit, Failure> {
    let Some(command) = command else {
        return play::prompt(common);
    };
    match command {
        Command::Play(args) => play::run(args, common),
        Command::Web(args) => web::run(args, common),
        Command::Share(args) => share::run(args, common),
        Command::List(args) => list::run(args, common),
        Command::Rules(args) => rules::run(args, common),
        Command::New(args) => new::run(args, common),
        Command::Check(args) => check::run(args, common),
        Command::Show(args) => show::run(args, common),
        Command::Solve(args) => solve::run(args, common),
        Command::Best(args) => best::run(args, common),
        Command::Learn(args) => learn::run(args, common),
        Command::Match(args) => matches::run(args, common),
        Command::Report(args) => report::run(args, common),
        Command::Sweep(args) => sweep::run(args, common),
        Command::Puzzles(args) => puzzles::run(args, common),
        Command::Compare(args) => compare::run(args, common),
        Command::Perft(args) => perft::run(args, common),
        Command::Bench(args) => bench::run(args, common),
        Command::Plan(args) => plan::run(args, common),
        Command::Fmt(args) => fmt::run(args, common),
        Command::Lsp(args) => lsp::run(args, common),
        Command::Engine(args) => engine::run(args, common),
        Command::Completions(args) => manual::completions(args),
        Command::Man(args) => manual::man(args),
    }
}

/// Prints the help or version that was asked for, or what is wrong with the arguments.
fn explain_usage(error: &clap::Error) -> Exit {
    let explanation = error.render();
    if !error.use_stderr() {
        output::print(explanation.ansi());
        return Exit::Done;
    }
    let arguments: Vec<String> = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let as_json = arguments.iter().take_while(|argument| *argument != "--").any(|argument| argument == "--json");
    let word = error.get(ContextKind::InvalidSubcommand).filter(|_| error.kind() == ErrorKind::InvalidSubcommand);
    let is_game = |word: &String| word.ends_with(".tat") || source::shipped(word).is_some();
    if let Some(game) = word.map(ToString::to_string).filter(is_game) {
        let failure = Failure::usage(format!("`{game}` is not a command"), format!("to play it: `tittat play {game}`"));
        output::report(&failure, as_json);
    } else if as_json || arguments.iter().any(|argument| argument.contains(char::is_control)) {
        // clap would repeat a control character as it is.
        let text = explanation.to_string();
        let mut paragraphs = text.split("\n\n").map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
        let (message, help) = (paragraphs.next().unwrap_or_default(), paragraphs.next().unwrap_or_default());
        output::report(&Failure::usage(message.trim_start_matches("error: "), help), as_json);
    } else {
        output::eprintln(explanation.ansi());
    }
    Exit::Usage
}
