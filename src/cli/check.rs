//! `tittat check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use serde_json::{Value, json};

use super::args::{Common, Settings};
use super::{Exit, Failure, output};
use crate::analysis::check::{self, Options, Report, counted};
use crate::diagnostic::{Code, Diagnostic};
use crate::render::report;
use crate::repl::terminal;
use crate::source;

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
    /// Explore only what can follow these moves, such as "b2 a1"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Vec<String>,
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
        moves: args.moves.join("\n"),
        effort: args.effort,
        seed: common.seed.unwrap_or_default(),
        stop: terminal::stop_flag(),
    };
    let mut jobs = Vec::new();
    args.files.iter().for_each(|path| add_jobs(path, &mut jobs));
    let (mut exits, mut files) = (Vec::new(), Vec::new());
    let threads = if options.effort > 4.0 { 1 } else { common.threads().min(MOST_AT_ONCE) };
    check_in_order(&jobs, &options, threads, |path, report| {
        exits.push(exit(&report, args.strict));
        if common.json {
            files.push(json(path, &report, args.strict));
        } else {
            print(path, &report);
        }
        options.stop.fetch_or(output::is_closed(), Ordering::Relaxed);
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

fn add_jobs(path: &Path, jobs: &mut Vec<Job>) {
    let before = jobs.len();
    if path.is_dir() {
        add_folder(path, jobs);
    }
    if jobs.len() == before {
        let none = Diagnostic::new(Code::File, format!("the folder `{}` holds no `.tat` files", path.display()));
        let is_shipped = source::shipped(&path.to_string_lossy()).is_some();
        jobs.push((path.to_owned(), (path.is_dir() && !is_shipped).then_some(none)));
    }
}

/// Adds the rule files in a folder and in those within it, but for hidden ones and links to folders.
fn add_folder(folder: &Path, jobs: &mut Vec<Job>) {
    let mut entries = match std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(entries) => entries,
        Err(error) => {
            let message = format!("cannot read the folder `{}`: {error}", folder.display());
            return jobs.push((folder.to_owned(), Some(Diagnostic::new(Code::File, message))));
        }
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_folder(&path, jobs);
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tat")) {
            jobs.push((path, None));
        }
    }
}

/// Checks several files at once, and hands over each report as soon as those before it are done.
fn check_in_order(jobs: &[Job], options: &Options, threads: usize, mut take: impl FnMut(&str, Report)) {
    let (next, (sender, reports)) = (AtomicUsize::new(0), mpsc::channel());
    std::thread::scope(|scope| {
        for sender in vec![sender; threads.min(jobs.len())] {
            let next = &next;
            scope.spawn(move || {
                while !options.stop.load(Ordering::Relaxed) {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(job) = jobs.get(index) else { break };
                    let _ = sender.send((index, check_one(job, options)));
                }
            });
        }
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        for (index, report) in reports {
            waiting.insert(index, report);
            while let Some(report) = waiting.remove(&due) {
                take(&jobs[due].0.to_string_lossy(), report);
                due += 1;
            }
        }
    });
}

fn check_one((path, fault): &Job, options: &Options) -> Report {
    let opened = match (fault, path.to_str()) {
        (Some(fault), _) => Err(Box::new(fault.clone())),
        (None, Some(game)) => source::open(game),
        (None, None) => source::open_file(path),
    };
    match opened {
        Ok(source) => check::check(&source, options),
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
