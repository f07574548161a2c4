//! `tittat completions` and `tittat man`.

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Exit, Failure, output};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::SHIPPED;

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

pub(super) fn completions(args: CompletionArgs) -> Result<Exit, Failure> {
    // Bash falls back on file names when no game fits; the other shells would offer only the games.
    let games = || PossibleValuesParser::new(SHIPPED.iter().map(|(name, _)| *name));
    let offer_games = |arg: clap::Arg| match arg.get_id().as_str() {
        "game" if args.shell == Shell::Bash => arg.value_parser(games()),
        _ => arg,
    };
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(offer_games));
    // The generator panics if it cannot write, so it is given memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "tittat", &mut script);
    output::print(String::from_utf8_lossy(&script));
    Ok(Exit::Done)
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
        let hide_common =
            |arg: clap::Arg| if arg.is_global_set() || arg.get_id() == "help" { arg.hide(true) } else { arg };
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
