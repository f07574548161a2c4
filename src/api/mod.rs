//! The public interface of the library.

/// Runs the `tittat` command with the arguments of this process.
pub fn run_command_line() -> std::process::ExitCode {
    crate::cli::run()
}
