//! `tittat report`: is it a good game?

use super::args::{Common, GameArgs, Swap, count, recalled};
use super::lab::{self, Naming, Terms};
use super::{Exit, Failure};
use crate::analysis::lab::{Lab, percent};
use crate::analysis::report::{self, Opening, Report};
use crate::front::paper::{self, tables};
use crate::front::repl::view::{BOLD, DIM, styled};
use crate::front::terminal::wrapped;
use crate::language::wording::{abridged, counted, grouped};
use crate::play::render::report::safe;
use crate::play::session::written_options;
use crate::search::learning::Recall;
use crate::search::player::Prospect;

/// Of more openings than twice this, only so many of the best and of the worst are shown.
const FEW_OPENINGS: usize = 6;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tittat report hex --set size=7
  tittat report mine.tat --time 60 --html report.html
  tittat report mine.tat --nodes 200 --seed 1")]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    terms: Terms,
    /// Play so many games between the strongest players, and others in proportion [default: 100 with --nodes]
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<usize>,
    #[command(flatten)]
    swap: Swap,
    #[command(flatten)]
    naming: Naming,
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let game = args.naming.apply(args.game.open()?, common)?;
    let (games, swap) = (args.games, args.swap.asked(&game.rules)?);
    let recall = args.terms.learnt.for_all()?;
    if recall == Recall::Always {
        recalled(recall, &game, true);
    }
    let report = args.terms.run(common, |lab| report::report(&game, &Lab { games, swap, recall, ..lab }))?;
    let report = report.map_err(|faulted| faulted.diagnostic(&game))?;
    args.terms.deliver(common, || report.to_json(), || as_text(&report), || paper::report(&report))?;
    Ok(if report.is_cut_short { lab::stopped("Stopped: the time ran out. `--time` gives more.") } else { Exit::Done })
}

fn as_text(report: &Report) -> String {
    let (rules, swap) = (&report.game.rules, if report.swap { "with the pie rule" } else { "" });
    let learnt = if report.learnt { "with what the computer has learnt" } else { "" };
    let terms = [written_options(rules), swap.to_owned(), learnt.to_owned(), format!("seed {}", report.seed)];
    let terms: Vec<String> = terms.into_iter().filter(|term| !term.is_empty()).collect();
    let title = format!("{}  {}\n", styled(BOLD, &rules.title), styled(DIM, &terms.join(" · ")));
    let mut parts = vec![title + &styled(BOLD, report.verdict.headline()) + "\n" + &lab::findings(&report.findings)];
    let tables = [tables::seats(report), tables::ladder(report)];
    parts.extend(tables.iter().filter(|table| !table.rows.is_empty()).map(tables::Table::as_text));
    let lines = [tables::course(report), openings(report), usage(report)];
    let lines = lines.iter().filter(|line| !line.is_empty()).map(|line| wrapped(&safe(line)) + "\n");
    parts.push(lines.collect());
    // The moves are not wrapped, so that they can be copied whole.
    let specimens = [("Typical", &report.course.typical), ("Odd", &report.course.odd)].into_iter();
    let specimens = specimens.filter_map(|(name, specimen)| Some((name, specimen.as_ref()?)));
    parts.push(
        specimens
            .map(|(name, it)| format!("{name}: {}.\n  {}\n", safe(&it.summary), safe(&it.written(rules))))
            .collect(),
    );
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn openings(report: &Report) -> String {
    let (openings, rules) = (&report.openings, &report.game.rules);
    let item = |opening: &Opening| {
        let value = match openings.prospect(opening)? {
            Prospect::Win(_) => "wins".to_owned(),
            Prospect::Draw => "draws".to_owned(),
            Prospect::Loss(_) => "loses".to_owned(),
            Prospect::Odds { win, .. } => format!("{:.1}%", win * 100.0),
            Prospect::Estimate(score) => format!("~{}", percent(score)),
        };
        Some(format!("{} {value}", abridged(&opening.moves[0].written(rules))))
    };
    let mut items: Vec<String> = openings.all.iter().filter_map(item).collect();
    if items.is_empty() {
        return String::new();
    } else if items.len() > 2 * FEW_OPENINGS + 1 {
        let between = FEW_OPENINGS..items.len() - FEW_OPENINGS;
        items.splice(between.clone(), [format!("… {} more …", grouped(between.len()))]);
    }
    let merged = if openings.all.iter().any(|opening| opening.moves.len() > 1) { ", mirror images aside" } else { "" };
    format!("{}{merged}:\n  {}", tables::openings_heading(openings, rules), items.join(", "))
}

fn usage(report: &Report) -> String {
    let usage = &report.usage;
    let items = usage.rules.iter().map(|rule| {
        let name = rule.label.as_deref().map_or_else(|| format!("`{}`", abridged(&rule.rule)), abridged);
        format!(
            "{name} {}",
            if rule.is_ever_used { percent(rule.games as f64 / usage.games as f64) } else { "never".into() }
        )
    });
    match usage.games {
        0 => String::new(),
        games => format!(
            "How many of {} used each rule:\n  {}",
            counted(games, "game"),
            items.collect::<Vec<_>>().join(", ")
        ),
    }
}
