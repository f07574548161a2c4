//! `tittat completions` and `tittat man`.

use std::collections::BTreeSet;

use clap::ValueHint::{AnyPath, FilePath, Unknown};
use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Exit, Failure, output};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::SHIPPED;
use crate::search::player::Level;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat completions bash > ~/.local/share/bash-completion/completions/tittat
  tittat completions fish > ~/.config/fish/completions/tittat.fish")]
pub(super) struct CompletionArgs {
    /// The shell to write for
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  tittat man > ~/.local/share/man/man1/tittat.1")]
pub(super) struct ManArgs {}

/// The arguments that take a game.
const GAME_ARGUMENTS: [&str; 5] = ["game", "files", "first", "second", "from"];

/// Bash looks for files only when no word fits, so they are added to the words that clap's function finds.
const BASH_FILES: &str = r#"
_tittat() {
    _tittat_words "$@"
    [[ $2 == -* || " FLAGS " == *" $3 "* ]] && return
    local word file
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ " COMMANDS " == *" $word "* ]]; then
            compopt -o filenames 2>/dev/null
            while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$2")
            return
        fi
    done
}
"#;

pub(super) fn completions(args: CompletionArgs) -> Result<Exit, Failure> {
    output::print(if args.shell == Shell::Bash { bash_script() } else { script(args.shell, with_levels()) });
    Ok(Exit::Done)
}

/// `--level` may name a player too, so it has no list of values of its own.
fn with_levels() -> Command {
    let offer_levels = |arg: Arg| {
        if arg.get_long() == Some("level") {
            arg.value_parser(Vec::from_iter(Level::all().map(Level::name)))
        } else {
            arg
        }
    };
    Cli::command().mut_subcommands(|command| command.mut_args(offer_levels))
}

fn script(shell: Shell, mut command: Command) -> String {
    // The generator panics if it cannot write, so it is given memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "tittat", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Offers the shipped games as well as files. With that, the other shells would offer only the games.
fn bash_script() -> String {
    let takes_game = |arg: &Arg| GAME_ARGUMENTS.contains(&arg.get_id().as_str());
    let takes_file = |arg: &Arg| takes_game(arg) || matches!(arg.get_value_hint(), AnyPath | FilePath);
    let games = || PossibleValuesParser::new(SHIPPED.iter().map(|(name, _)| *name));
    let offer_games = |arg: Arg| if takes_game(&arg) { arg.value_parser(games()).value_hint(Unknown) } else { arg };
    let mut command = with_levels().mut_subcommands(|command| command.mut_args(offer_games));
    let words = script(Shell::Bash, command.clone()).replacen("_tittat()", "_tittat_words()", 1);

    command.build();
    let with_files = command.get_subcommands().filter(|command| command.get_positionals().any(takes_file));
    let names: Vec<&str> = with_files.map(Command::get_name).collect();
    let with_other_values = command.get_subcommands().flat_map(Command::get_opts).filter(|arg| !takes_file(arg));
    let flags: BTreeSet<String> = with_other_values.filter_map(Arg::get_long).map(|flag| format!("--{flag}")).collect();
    words + &BASH_FILES.replace("FLAGS", &Vec::from_iter(flags).join(" ")).replace("COMMANDS", &names.join(" "))
}

pub(super) fn man(_: ManArgs) -> Result<Exit, Failure> {
    let page = page().map_err(|error| Diagnostic::new(Code::File, format!("cannot write the page: {error}")))?;
    output::print(page);
    Ok(Exit::Done)
}

/// One page, with a part for each command.
fn page() -> std::io::Result<String> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let (whole, mut page) = (Man::new(command.clone()), Vec::new());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    page.extend(b".SH COMMANDS\n");
    for subcommand in command.get_subcommands() {
        let hide_common = |arg: Arg| if arg.is_global_set() || arg.get_id() == "help" { arg.hide(true) } else { arg };
        let (man, mut part) = (Man::new(subcommand.clone().mut_args(hide_common)), Vec::new());
        man.render_synopsis_section(&mut part)?;
        part.extend(b".PP\n");
        man.render_description_section(&mut part)?;
        man.render_options_section(&mut part)?;
        page.extend(format!(".SS {}\n", subcommand.get_name()).bytes());
        page.extend(without_headings(&part).bytes());
        page.extend(subcommand.get_after_help().map(as_written).unwrap_or_default().bytes());
    }
    page.extend(b".SH NOTES\n");
    page.extend(command.get_after_help().map(as_written).unwrap_or_default().bytes());
    Ok(String::from_utf8_lossy(&page).into_owned())
}

fn without_headings(roff: &[u8]) -> String {
    String::from_utf8_lossy(roff).split_inclusive('\n').filter(|line| !line.starts_with(".SH")).collect()
}

/// Text whose lines are kept apart.
fn as_written(text: &clap::builder::StyledStr) -> String {
    let line = |line: &str| format!("\\&{}\n.br\n", line.replace('\\', "\\e").replace('-', "\\-"));
    format!(".PP\n{}", text.to_string().lines().map(line).collect::<String>())
}
