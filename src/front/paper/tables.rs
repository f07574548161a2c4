//! The tables and sentences that the terminal and the printed page both show.

use unicode_width::UnicodeWidthStr;

use super::{element, text};
use crate::analysis::lab::{Mean, percent, point_in_game, with_interval};
use crate::analysis::matches::{Results, Share};
use crate::analysis::report::{Openings, Report, Rung, Seats};
use crate::analysis::sweep::{Row, Sweep, Trial};
use crate::language::wording::{abridged, counted, grouped};
use crate::model::typed::Rules;
use crate::play::render::report::safe;

pub(crate) struct Table {
    pub(crate) head: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
    /// So many columns hold words, and the rest numbers.
    pub(crate) words: usize,
}

impl Table {
    /// With spaces between its columns, and safe to print. Every line ends in a newline.
    pub(crate) fn as_text(&self) -> String {
        let lines = || std::iter::once(&self.head).chain(&self.rows);
        let width = |column: usize| lines().map(|line| safe(&line[column]).width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.head.len()).map(width).collect();
        let cell = |(column, cell): (usize, &String)| {
            let (cell, padding) = (safe(cell), " ".repeat(widths[column] - safe(cell).width()));
            if column < self.words { format!("{cell}{padding}  ") } else { format!("{padding}{cell}  ") }
        };
        lines().map(|line| line.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned() + "\n").collect()
    }

    /// With a last column of pictures, if there is a heading for it.
    pub(super) fn as_html(&self, plots: Option<(&str, &[String])>) -> String {
        let line = |tag: &str, cells: &[String], plot: Option<&str>| {
            let class = |column| if column < self.words { "" } else { r#" class="number""# };
            let cells = cells.iter().enumerate().map(|(column, cell)| text(&format!("{tag}{}", class(column)), cell));
            let plot = plot.map(|plot| element(&format!(r#"{tag} class="plot""#), plot));
            element("tr", &cells.chain(plot).collect::<String>())
        };
        let head = element("thead", &line("th", &self.head, plots.map(|(heading, _)| heading)));
        let rows = self.rows.iter().enumerate().map(|(at, row)| line("td", row, plots.map(|(_, all)| &*all[at])));
        element(r#"div class="scrolls""#, &element("table", &(head + &rows.collect::<String>())))
    }
}

fn strings<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

pub(crate) fn seats(report: &Report) -> Table {
    let has_unfinished = report.seats.iter().any(|seats| seats.results.unfinished > 0);
    let mut head = strings(["Equals", "games"]);
    head.extend(report.sides.seats.iter().map(|name| format!("{name} wins")));
    head.extend(["draws"].into_iter().chain(has_unfinished.then_some("unfinished")).map(str::to_owned));
    let row = |Seats { nodes, results }: &Seats| {
        let counts = results.wins.iter().chain([&results.draws]).chain(has_unfinished.then_some(&results.unfinished));
        let shares = counts.map(|count| with_interval(&Share::of(*count, results.games)));
        [counted(nodes, "node"), grouped(results.games)].into_iter().chain(shares).collect()
    };
    Table { head, rows: report.seats.iter().map(row).collect(), words: 1 }
}

/// The ladder from the bottom, and then the games against random play.
pub(super) fn rungs(report: &Report) -> impl Iterator<Item = &Rung> {
    report.ladder.iter().chain(&report.against_random)
}

pub(crate) fn ladder(report: &Report) -> Table {
    let row = |Rung { nodes, against, games, score }: &Rung| {
        let against = if *against == 0 { "random play".to_owned() } else { grouped(against) };
        vec![format!("{} against {against}", grouped(nodes)), grouped(games), with_interval(&score.interval())]
    };
    let even = format!("score ({} is even)", percent(report.even()));
    Table { head: strings(["Skill, in nodes", "games", &even]), rows: rungs(report).map(row).collect(), words: 1 }
}

/// How the games between the strongest went, in a sentence or two. Empty if there were none.
pub(crate) fn course(report: &Report) -> String {
    let (Some(Seats { results, .. }), course) = (report.strongest(), &report.course) else { return String::new() };
    let (shortest, longest) = (results.lengths.keys().next(), results.lengths.keys().next_back());
    let range = shortest.zip(longest).filter(|(a, b)| a < b).map(|(a, b)| format!(" ({a} to {b})")).unwrap_or_default();
    let [length, choices, changes] =
        [results.mean_length(), course.choices, course.lead_changes].map(Option::unwrap_or_default);
    let decided = course.decided.iter().copied().collect::<Mean>().seen();
    let decided = decided.map(|when| format!(" The winner leads for good from {}.", point_in_game(when)));
    format!(
        "On average a game has {length:.1} moves{range}, {choices:.1} choices a move and {changes:.1} changes of lead.{}",
        decided.unwrap_or_default()
    )
}

/// Says what the openings' values are.
pub(crate) fn openings_heading(openings: &Openings, rules: &Rules) -> String {
    let name = abridged(&rules.players[openings.player].name);
    let what = if openings.by_chance { "each first move of chance" } else { "each opening" };
    let games = || openings.all.iter().map(|opening| opening.score.count).filter(|games| *games > 0);
    let sample = games().min().map(|least| {
        let about = if games().all(|games| games == least) { "" } else { "about " };
        format!(" ({about}{} each at {})", counted(least, "game"), counted(openings.nodes, "node"))
    });
    format!("What {what} gives {name}{}", sample.unwrap_or_default())
}

/// Each seat's share of the wins, as in `X 54%, O 46%`.
fn wins(trial: &Trial) -> String {
    let Results { games, wins, .. } = &trial.results;
    let each = trial
        .sides
        .seats
        .iter()
        .zip(wins)
        .map(|(name, wins)| format!("{name} {}", percent(*wins as f64 / *games as f64)));
    each.collect::<Vec<_>>().join(", ")
}

pub(crate) fn settings(sweep: &Sweep) -> Table {
    let mut head: Vec<String> = sweep.varied.iter().map(|axis| abridged(&axis.name)).collect();
    head.extend(strings(["result", "by", "wins", "draws", "games", "moves"]));
    let row = |row: &Row| {
        let mut cells: Vec<String> = sweep.values_of(row).iter().map(ToString::to_string).collect();
        match &row.trial {
            Ok(trial) => {
                let (results, by) = (&trial.results, if trial.is_settled() { "proof" } else { "play" });
                cells.extend(strings([&trial.summary(), by]));
                cells.extend(results.mean_length().into_iter().flat_map(|length| {
                    let draws = percent((results.draws + results.unfinished) as f64 / results.games as f64);
                    [wins(trial), draws, grouped(results.games), format!("{length:.1}")]
                }));
            }
            Err(_) => cells.push("error".to_owned()),
        }
        cells.resize(head.len(), String::new());
        cells
    };
    Table { rows: sweep.rows.iter().map(row).collect(), words: sweep.varied.len() + 3, head }
}

/// A proved result as it is, and for a sample the first seat's score, with a star if it is surely unfair.
pub(super) fn in_brief(row: &Row) -> String {
    let Ok(trial) = &row.trial else { return "error".to_owned() };
    match Mean::of_seat(&trial.results, 0).seen().filter(|_| !trial.is_settled()) {
        Some(score) => format!("~{}{}", percent(score), if trial.is_fair() == Some(false) { "*" } else { "" }),
        None => trial.summary(),
    }
}

/// What [`in_brief`] means, if any row needs that.
pub(crate) fn grid_key(sweep: &Sweep) -> Option<String> {
    let sampled = sweep.rows.iter().flat_map(|row| &row.trial).find(|it| !it.is_settled() && it.results.games > 0)?;
    let (name, games) = (&sampled.sides.seats[0], counted(sampled.results.games, "game"));
    Some(format!(
        "Words are proved. ~ is {name}'s score in about {games}, and * marks one that is unfair by more than luck."
    ))
}

/// For two options: the first goes down, and the second across.
pub(crate) fn grid(sweep: &Sweep) -> Option<Table> {
    let [down, across] = &sweep.varied[..] else { return None };
    let name = |axis: &str, value| format!("{}={value}", abridged(axis));
    let head = [String::new()].into_iter().chain(across.values.iter().map(|value| name(&across.name, *value)));
    let row = |first| {
        let cells = across.values.iter().map(|second| in_brief(sweep.row_at(&[first, *second])));
        [name(&down.name, first)].into_iter().chain(cells).collect()
    };
    Some(Table { head: head.collect(), rows: down.values.iter().copied().map(row).collect(), words: 1 })
}

/// As in `length=4 · 256 nodes a move · seed 1`.
pub(crate) fn sweep_terms(sweep: &Sweep) -> String {
    let fixed = sweep.fixed.iter().map(|axis| format!("{}={}", abridged(&axis.name), axis.values[0]));
    let terms = [format!("{} a move", counted(sweep.nodes, "node")), format!("seed {}", sweep.seed)];
    fixed.chain(terms).collect::<Vec<_>>().join(" · ")
}
