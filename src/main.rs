//! The `tittat` command.

fn main() -> std::process::ExitCode {
    tittat::run_command_line()
}
