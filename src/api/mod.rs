//! The public interface of the library. Nothing outside this module is public.

mod diagnostic;
mod game;
mod report;
mod search;
mod state;

pub use diagnostic::{Diagnostic, Error};
pub use game::Game;
pub use report::Report;
pub use search::{Limits, Solution};
pub use state::{Outcome, State};

/// Runs the `tittat` command with the arguments of this process.
#[cfg(feature = "system")]
pub fn run_command_line() -> std::process::ExitCode {
    crate::front::cli::run()
}

/// The way into the module that `tittat share` builds. Its messages are the page's own, and may change.
#[cfg(feature = "page")]
#[doc(hidden)]
pub fn answer_the_page(message: &str, post: &dyn Fn(&str)) {
    crate::front::web::answer_the_page(message, post);
}
