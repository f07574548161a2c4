//! What `report`, `sweep` and `puzzles` share: their flags, their progress bar and their way to end.

pub(super) mod picture;

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Common, Learnt, count, seconds};
use super::{Exit, Failure, best, output};
use crate::analysis::lab::{Finding, Lab};
use crate::engine::game::Game;
use crate::front::terminal;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source;
use crate::play::render::board::Tone;
use crate::play::render::report::safe;
use crate::play::session::Session;
use crate::search::learning::Recall;

const USUAL_TIME: Duration = Duration::from_secs(20);
const TICK: Duration = Duration::from_millis(150);
const STEPS: u64 = 1000;

#[derive(clap::Args)]
pub(super) struct Terms {
    /// Take at most so many seconds in all [default: 20]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// Do this much work a move instead, so that the answer repeats under --seed
    #[arg(long, value_name = "N", value_parser = count)]
    nodes: Option<usize>,
    /// Leave a game unfinished after so many moves
    #[arg(long, value_name = "N", default_value_t = Lab::USUAL_LONGEST, value_parser = count)]
    longest: usize,
    #[command(flatten)]
    pub(super) learnt: Learnt,
    /// Also write a page to print to this file
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub(super) html: Option<PathBuf>,
}

impl Terms {
    /// Runs an experiment on these terms. It shows its progress if standard error is a terminal.
    pub(super) fn run<T>(&self, common: &Common, experiment: impl FnOnce(Lab) -> T) -> Result<T, Failure> {
        self.html.as_deref().map(check_page_name).transpose()?;
        let time = self.time.or(self.nodes.is_none().then_some(USUAL_TIME));
        let template = match time.filter(|_| self.nodes.is_none()) {
            Some(time) => {
                format!("{{spinner}} {{bar:20}} {{elapsed:>3}} of at most {}s  {{wide_msg}}", time.as_secs_f64())
            }
            None => "{spinner} {bar:20} {elapsed:>3}  {wide_msg}".to_owned(),
        };
        let bar = ProgressBar::new(STEPS).with_style(ProgressStyle::with_template(&template).expect("it is sound"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        let watch = |doing: &str, done: f64| {
            let passed = time.map_or(0.0, |time| bar.elapsed().div_duration_f64(time));
            bar.set_position((done.max(passed) * STEPS as f64) as u64);
            bar.set_message(doing.to_owned());
        };
        // A seed that is short to type, since it is shown so that it can be given back.
        let seed = common.seed.unwrap_or_else(|| best::seed(common, self.nodes) % 1_000_000);
        let (nodes, longest) = (self.nodes.map(|nodes| nodes as u64), self.longest);
        // Unless it is asked for, a setting that happens to have been learnt must not stand out from the others.
        let recall = if self.learnt.for_all()? == Recall::Always { Recall::Always } else { Recall::Never };
        let found =
            experiment(Lab { nodes, longest, recall, watch: &watch, ..Lab::new(common.budget(time, None), seed) });
        bar.finish_and_clear();
        Ok(found)
    }

    /// Prints the answer, and writes the page if one is wanted. People get the answer even if that fails.
    pub(super) fn deliver(
        &self,
        common: &Common,
        json: impl FnOnce() -> serde_json::Value,
        text: impl FnOnce() -> String,
        page: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        if !common.json {
            output::print(text());
        }
        if let Some(path) = &self.html {
            source::write_text(path, &page())?;
        }
        if common.json {
            output::print_json(&json());
        }
        Ok(())
    }
}

/// Refuses what could only be found out after the work is done, or would cost a rule file.
pub(super) fn check_page_name(path: &Path) -> Result<(), Failure> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tat")) {
        let message = format!("`{}` is the name of a rule file, not of a page", path.display());
        Err(Failure::usage(message, "give `--html` a name that ends in `.html`"))
    } else if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
        let message = format!("cannot write `{}`: there is no folder `{}`", path.display(), folder.display());
        Err(Diagnostic::new(Code::File, message).into())
    } else {
        Ok(())
    }
}

// `[--skip-i]`
#[derive(clap::Args)]
pub(super) struct Naming {
    /// Name the columns without the letter I, as Go players do
    #[arg(long)]
    skip_i: bool,
}

impl Naming {
    /// The game with its cells named as they are to be shown. JSON keeps the true names.
    pub(super) fn apply(&self, game: Game, common: &Common) -> Result<Game, Failure> {
        let mut session = Session::new(game)?;
        if self.skip_i && !common.json {
            session.skip_i()?;
        }
        Ok(session.game().clone())
    }
}

/// Says why there is less than was asked for.
pub(super) fn stopped(otherwise: &str) -> Exit {
    output::eprintln(if terminal::stop_flag().load(Relaxed) { "Stopped by Ctrl-C." } else { otherwise });
    Exit::Stopped
}

/// A line for each, after a sign of whether it is good news.
pub(super) fn findings(findings: &[Finding]) -> String {
    let line = |Finding { tone, text }: &Finding| {
        let (sign, style) = match tone {
            Tone::Good => ('+', AnsiColor::Green.on_default().bold()),
            Tone::Even => ('·', Style::new().dimmed()),
            Tone::Bad => ('-', AnsiColor::Red.on_default().bold()),
        };
        format!("{style}{sign}{style:#} {}\n", terminal::wrapped(&format!("  {}", safe(text))).trim_start())
    };
    findings.iter().map(line).collect()
}
