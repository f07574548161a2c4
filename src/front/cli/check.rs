//! `tittat check`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use super::args::{Common, Settings, Start};
use super::{Exit, Failure, output};
use crate::analysis::check::{self, Options, Report};
use crate::front::terminal;
use crate::language::diagnostic::Diagnostic;
use crate::language::source;
use crate::language::wording::counted;
use crate::play::render::report;
use crate::search::threads;

/// Each file that is being explored holds its positions in memory.
const MOST_AT_ONCE: usize = 8;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Rule files, folders of them, or names of shipped games
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Spend this many times the usual work on exploring and solving
    #[arg(long, value_name = "N", default_value = "1", value_parser = effort)]
    effort: f64,
    #[command(flatten)]
    set: Settings,
    #[command(flatten)]
    start: Start,
}

fn effort(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (0.001..=1e6).contains(number));
    number.ok_or_else(|| "give a number from 0.001 to 1000000, such as 10".to_owned())
}

/// A file to check, or what is wrong with the folder that should have held some.
type Job = (PathBuf, Option<Diagnostic>);

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let options = Options {
        settings: args.set.settings,
        effort: args.effort,
        seed: common.seed.unwrap_or_default(),
        stop: terminal::stop_flag(),
    };
    let jobs: Vec<Job> = args.files.iter().flat_map(|path| jobs_of(path)).collect();
    let (mut exits, mut files) = (Vec::new(), Vec::new());
    let threads = if options.effort > 4.0 { 1 } else { common.threads().min(MOST_AT_ONCE) };
    let job = |index: usize| (jobs[index].0.to_string_lossy(), check_one(&jobs[index], &options, &args.start));
    let _ = threads::in_order(jobs.len(), threads, job, |(path, report)| {
        exits.push(exit(&report, args.strict));
        if common.json {
            files.push(json(&path, &report, args.strict));
        } else {
            print(&path, &report);
        }
        options.stop.fetch_or(output::is_closed(), Ordering::Relaxed);
        if options.stop.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if common.json {
        output::print_json(&json!({ "files": files }));
    } else if exits.len() > 1 {
        let passed = exits.iter().filter(|exit| **exit == Exit::Done).count();
        output::println(format!("\n{passed} of {} passed", counted(jobs.len(), "file")));
    }
    let unchecked = (exits.len() < jobs.len()).then_some(Exit::Stopped);
    // A fault that was found says more than the fact that others may not have been.
    let worst =
        exits.into_iter().chain(unchecked).max_by_key(|exit| (matches!(exit, Exit::Fault | Exit::Usage), *exit));
    Ok(worst.unwrap_or(Exit::Done))
}

/// The rule files of an argument. A folder without any does not hide the shipped game of its name.
fn jobs_of(path: &Path) -> Vec<Job> {
    let mut jobs = source::rule_files(path);
    if let [(only, fault)] = &mut jobs[..] {
        fault.take_if(|_| source::shipped(&only.to_string_lossy()).is_some());
    }
    jobs
}

fn check_one((path, fault): &Job, options: &Options, start: &Start) -> Report {
    let opened = match (fault, path.to_str()) {
        (Some(fault), _) => Err(Box::new(fault.clone())),
        (None, Some(game)) => source::open(game),
        (None, None) => source::open_file(path),
    };
    match opened {
        Ok(source) => {
            check::check_after(&source, options, &|session| start.apply(session).map_err(|failure| failure.0))
        }
        Err(error) => Report { diagnostics: vec![*error], ..Report::default() },
    }
}

fn exit(report: &Report, strict: bool) -> Exit {
    if report.has_fault(strict) {
        Failure(report.diagnostics.clone()).exit()
    } else if report.stopped {
        Exit::Stopped
    } else {
        Exit::Done
    }
}

fn print(path: &str, found: &Report) {
    if !found.diagnostics.is_empty() {
        output::println(report::draw_all(&found.diagnostics, output::has_colour()));
    }
    for (number, line) in found.summary().iter().enumerate() {
        let line = if number == 0 { format!("{path}: {line}") } else { format!("  {line}") };
        output::println(report::safe(&line.replace('\n', " ")));
    }
}

fn json(path: &str, found: &Report, strict: bool) -> Value {
    let explored = found.explored.as_ref().map(|explored| {
        json!({
            "positions": explored.positions,
            "complete": explored.is_complete(),
            "random_games": explored.games,
            "shortest": explored.shortest,
            "longest": explored.longest,
            "lengths_proved": explored.are_lengths_proved(),
        })
    });
    json!({
        "path": path,
        "ok": found.is_ok(strict),
        "diagnostics": found.diagnostics.iter().map(|it| report::json(it, Some(path))).collect::<Vec<_>>(),
        "explored": explored,
        "tests": { "passed": found.tests.passed, "failed": found.tests.failed },
        "notes": found.notes,
    })
}
