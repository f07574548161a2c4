//! Where lines come from: an editor on a terminal, or a pipe.

use std::io::{BufRead, IsTerminal, Read};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::Table;
use super::complete::Completions;
use crate::front::terminal;
use crate::language::source;

/// The rest of a longer line is skipped.
const LONGEST_LINE: u64 = 1 << 20;
const LINES_REMEMBERED: usize = 1000;

pub(super) enum Input {
    Terminal(Box<Editor<Completions, FileHistory>>),
    /// Typed at a terminal while the output goes elsewhere, where an editor's escape codes have no place.
    Typed,
    Pipe,
}

impl Input {
    pub(super) fn new() -> Self {
        if !std::io::stdin().is_terminal() {
            return Self::Pipe;
        }
        let editor = std::io::stdout().is_terminal().then(editor).and_then(Result::ok);
        editor.map_or(Self::Typed, |editor| Self::Terminal(Box::new(editor)))
    }

    /// `None` at the end of the input.
    pub(super) fn line(&mut self, prompt: &str, table: Option<&Table>) -> Option<String> {
        let Self::Terminal(editor) = self else {
            if matches!(self, Self::Typed) {
                terminal::print(prompt);
            }
            return plain_line();
        };
        editor.set_helper(Some(Completions::new(table)));
        loop {
            match editor.readline(prompt) {
                Ok(line) => {
                    // Play goes on without a history file.
                    let _ = history_file().map(|file| editor.append_history(&file));
                    return Some(line);
                }
                Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => {}
                Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {}
                Err(_) => return None,
            }
        }
    }
}

fn editor() -> rustyline::Result<Editor<Completions, FileHistory>> {
    let config = Config::builder().max_history_size(LINES_REMEMBERED)?.auto_add_history(true);
    let mut editor = Editor::with_config(config.completion_type(CompletionType::List).build())?;
    if let Some(file) = history_file() {
        // On a first run there is neither folder nor file.
        let _ = file.parent().map(std::fs::create_dir_all);
        let _ = editor.load_history(&file);
    }
    Ok(editor)
}

fn history_file() -> Option<PathBuf> {
    Some(source::own_folder("XDG_STATE_HOME", ".local/state")?.join("history"))
}

fn plain_line() -> Option<String> {
    let (mut input, mut line) = (std::io::stdin().lock(), Vec::new());
    input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
    if line.last() != Some(&b'\n') {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned())
}
