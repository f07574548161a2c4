//! Draws one diagnostic: what is wrong, where, the game that shows it, and what to do.

use std::fmt;

use anstyle::{AnsiColor, Style};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::{safe, severity};
use crate::language::diagnostic::Diagnostic;
use crate::language::text::Location;

const MOST_RELATED: usize = 6;
const LONGEST_MESSAGE: usize = 2000;

/// The text ends with a line end, and holds no control character of the user's.
pub(crate) fn draw(diagnostic: &Diagnostic, colour: bool) -> String {
    let style = |style: Style| if colour { style } else { Style::new() };
    let hue = if diagnostic.code.is_warning() { AnsiColor::Yellow } else { AnsiColor::Red };
    let (alarm, bold, note) =
        (style(hue.on_default().bold()), style(Style::new().bold()), style(AnsiColor::Cyan.on_default()));
    let (severity, code, message) = (severity(diagnostic), diagnostic.code.name(), readable(&diagnostic.message, 2));
    let mut out = format!("{alarm}{severity}[{code}]{alarm:#}: {bold}{message}{bold:#}\n");

    let own = diagnostic.location.iter().map(|location| (location, None));
    let related =
        diagnostic.related.iter().take(MOST_RELATED).map(|(location, words)| (location, Some(readable(words, 0))));
    for (location, words) in own.chain(related) {
        out += &snippet(location, words, colour);
    }
    match diagnostic.moves.as_deref() {
        Some([]) => out += &format!("  {note}moves:{note:#} none: this is at the start of the game\n"),
        // Never cut or wrapped, as they are there to be pasted.
        Some(moves) => out += &format!("  {note}moves:{note:#} {}\n", safe(&moves.join(" "))),
        None => {}
    }
    if let Some(board) = &diagnostic.board {
        out.push('\n');
        out.extend(safe(board).lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n"));
        out.extend(diagnostic.help.as_ref().map(|_| '\n'));
    }
    if let Some(help) = &diagnostic.help {
        out += &format!("  {note}help:{note:#} {}\n", readable(help, "  help: ".len()));
    }
    out
}

/// Safe, of bounded length, and with its later lines indented.
fn readable(text: &str, indentation: usize) -> String {
    let cut = text.char_indices().nth(LONGEST_MESSAGE).map(|(at, _)| at);
    let text =
        safe(&text[..cut.unwrap_or(text.len())]).replace('\t', " ").replace('\n', &format!("\n{:indentation$}", ""));
    if cut.is_some() { text + "…" } else { text }
}

/// A line of a file with a place underlined.
fn snippet(location: &Location, words: Option<String>, colour: bool) -> String {
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler =
        GraphicalReportHandler::new_themed(theme).with_links(false).with_context_lines(0).without_syntax_highlighting();
    let mut drawn = String::new();
    // Writing to a string cannot fail, and neither can reading an excerpt.
    let _ = handler.render_report(&mut drawn, &Snippet { excerpt: Excerpt::new(location), words });
    // The first line is miette's heading for a message, which stands above all the snippets instead.
    drawn.lines().skip_while(|line| !line.contains('╭')).map(|line| line.trim_end().to_owned() + "\n").collect()
}

#[derive(Debug)]
struct Snippet {
    excerpt: Excerpt,
    words: Option<String>,
}

impl fmt::Display for Snippet {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet {}

impl miette::Diagnostic for Snippet {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(self.excerpt.label(self.words.clone()))))
    }
}
