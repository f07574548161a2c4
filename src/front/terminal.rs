//! Standard output, standard error and Ctrl-C, for the REPL and for every command.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use unicode_width::UnicodeWidthStr;

use crate::play::render::board::Screen;

/// Why standard output stopped taking text, once it has.
static LOST_OUTPUT: OnceLock<std::io::Error> = OnceLock::new();

/// Writes to standard output. Colours are dropped where they are not wanted, and a closed pipe is no error.
pub(crate) fn print(text: impl Display) {
    let mut out = anstream::stdout().lock();
    if let Err(error) = out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
        LOST_OUTPUT.get_or_init(|| error);
    }
}

/// [`print`], ending in exactly one line break.
pub(crate) fn println(text: impl Display) {
    print(as_line(text));
}

/// [`println`] to standard error.
pub(crate) fn eprintln(text: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = anstream::stderr().write_all(as_line(text).as_bytes());
}

fn as_line(text: impl Display) -> String {
    let text = text.to_string();
    if text.ends_with('\n') { text } else { text + "\n" }
}

/// Whether standard output is a terminal that wants colour.
pub(crate) fn has_colour() -> bool {
    AutoStream::choice(&std::io::stdout()) != ColorChoice::Never
}

pub(crate) fn errors_have_colour() -> bool {
    AutoStream::choice(&std::io::stderr()) != ColorChoice::Never
}

pub(crate) fn screen() -> Screen {
    const NARROWEST: usize = 20;
    let size = terminal_size::terminal_size_of(std::io::stdout());
    let width = size.map_or(Screen::PLAIN.width, |(width, _)| usize::from(width.0).max(NARROWEST));
    Screen { colour: has_colour(), width }
}

/// Text without styles, its lines broken at spaces to fit a terminal. Each keeps its indentation.
pub(crate) fn wrapped(text: &str) -> String {
    const WIDEST_TO_READ: usize = 100;
    let width = if std::io::stdout().is_terminal() { screen().width.min(WIDEST_TO_READ) } else { usize::MAX };
    let mut lines = Vec::new();
    for line in text.lines() {
        let indentation = &line[..line.len() - line.trim_start().len()];
        let (mut current, mut used) = (indentation.to_owned(), indentation.width());
        for word in line.trim_start().split(' ') {
            if current.len() > indentation.len() && used + word.width() > width {
                lines.push(current.trim_end().to_owned());
                (current, used) = (indentation.to_owned(), indentation.width());
            }
            (current, used) = (current + word + " ", used + word.width() + 1);
        }
        lines.push(current.trim_end().to_owned());
    }
    lines.join("\n")
}

/// Shows a note while some work is done, on a terminal that can take it away again.
pub(crate) fn while_showing<T>(note: &str, work: impl FnOnce() -> T) -> T {
    if !std::io::stdout().is_terminal() {
        return work();
    }
    print(note);
    let done = work();
    // The terminal itself may have added `^C`.
    print(format!("\r{}\r", " ".repeat(note.width() + "^C".len())));
    done
}

/// Whether nothing that is printed can be seen any more.
pub(crate) fn is_closed() -> bool {
    LOST_OUTPUT.get().is_some()
}

/// What kept output from being written, unless its reader simply left.
pub(crate) fn write_error() -> Option<&'static std::io::Error> {
    LOST_OUTPUT.get().filter(|error| error.kind() != ErrorKind::BrokenPipe)
}

/// The flag that Ctrl-C sets, from the first call on. If that has had no effect, a later Ctrl-C ends the process.
pub(crate) fn stop_flag() -> Arc<AtomicBool> {
    const KILLED_BY_CTRL_C: i32 = 130;
    /// Two quick presses are one, so that impatience does not lose a game.
    const TIME_TO_STOP: Duration = Duration::from_secs(1);
    static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();
    Arc::clone(STOP.get_or_init(|| {
        let stop = Arc::new(AtomicBool::new(false));
        let (handle, mut asked) = (Arc::clone(&stop), Instant::now());
        // Without a handler Ctrl-C just ends the process, which is the next best thing.
        let _ = ctrlc::set_handler(move || {
            if !handle.swap(true, Ordering::Relaxed) {
                asked = Instant::now();
            } else if asked.elapsed() > TIME_TO_STOP {
                std::process::exit(KILLED_BY_CTRL_C);
            }
        });
        stop
    }))
}

pub(super) fn clear_stop_flag() {
    stop_flag().store(false, Ordering::Relaxed);
}
