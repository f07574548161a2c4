//! `tittat fmt`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::args::Common;
use super::{Exit, Failure, output};
use crate::front::format::format;
use crate::language::source;
use crate::play::render::report;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Rule files, or folders to search for them
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Change nothing, but name the files that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let (mut exit, mut files) = (Exit::Done, Vec::<Value>::new());
    for (path, fault) in args.paths.iter().flat_map(|path| source::rule_files(path)) {
        let name = path.to_string_lossy();
        let outcome = fault.map_or_else(|| format_file(&path, args.check), |fault| Err(fault.into()));
        exit = exit.max(match &outcome {
            Ok(true) if args.check => Exit::Fault,
            Ok(_) => Exit::Done,
            Err(failure) => failure.exit(),
        });
        match outcome {
            _ if common.json => {
                let errors = outcome.as_ref().err().into_iter().flat_map(|failure| &failure.0);
                let diagnostics: Vec<Value> = errors.map(|error| report::json(error, Some(&name))).collect();
                files.push(json!({ "path": name, "changed": matches!(outcome, Ok(true)), "diagnostics": diagnostics }));
            }
            Ok(false) => {}
            Ok(true) if args.check => output::println(format!("{} is not formatted", report::safe(&name))),
            Ok(true) => output::println(format!("Formatted {}", report::safe(&name))),
            Err(failure) => output::report(&failure, false),
        }
    }
    if common.json {
        output::print_json(&json!({ "files": files }));
    }
    Ok(exit)
}

/// Says whether the file was not in the standard layout.
fn format_file(path: &Path, only_check: bool) -> Result<bool, Failure> {
    let text = format(&source::open_file(path)?)?;
    // Bytes are compared, as the standard layout is also UTF-8 with plain line ends.
    let differs = std::fs::read(path).is_ok_and(|bytes| bytes != text.as_bytes());
    if differs && !only_check {
        source::write_text(path, &text)?;
    }
    Ok(differs)
}
