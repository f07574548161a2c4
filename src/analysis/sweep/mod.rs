//! Which settings of the options make the best game? Solves each that it can, and plays the others.

mod row;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::{Value as Json, json};
use web_time::Instant;

use super::lab::{Arena, Bout, FIXED_GAMES, Finding, Lab, MOST_GAMES};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::wording::{abridged, counted, grouped, listed};
use crate::model::typed::Literal;
use crate::play::render::board::Tone;
use crate::search::Budget;
use crate::search::solver::{Solver, guess_positions};
pub(crate) use row::{Row, Trial};
pub(crate) use settings::Axis;

/// The fractions of the time left for a first try at solving every setting, and a second at those that resist.
const SOLVING: [f64; 2] = [0.1, 0.6];
const LEAST_SOLVING_BYTES: usize = 256 << 20;
/// Games for a setting whose result is proved.
const PROVED_GAMES: usize = 20;
/// The players are as strong as allows so many games of each setting.
const WANTED_GAMES: usize = 150;
/// Where all is proved the games add little, and get this fraction of the time left.
const GAMES_AFTER_PROOFS: f64 = 0.1;
const MOST_NAMED: usize = 4;

pub(crate) struct Sweep {
    pub(crate) title: String,
    /// The options that have several values, and those that were given one.
    pub(crate) varied: Vec<Axis>,
    pub(crate) fixed: Vec<Axis>,
    /// The fairest first.
    pub(crate) rows: Vec<Row>,
    /// The players' work for a move.
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
    /// Whether it has less than was asked for: it was interrupted, or there was no time for some setting.
    pub(crate) is_cut_short: bool,
}

/// With no `axes`, it takes them from the options' ranges. It fails if an option cannot have some value.
pub(crate) fn sweep(game: &Game, axes: &[Axis], lab: &Lab) -> Result<Sweep, Vec<Diagnostic>> {
    let axes = if axes.is_empty() { Axis::declared(&game.rules) } else { axes.to_vec() };
    refuse_excess(&axes).map_err(|error| vec![*error])?;
    let mut rows = Vec::new();
    for settings in settings::combinations(&axes) {
        let row = Row::new(game, settings, lab);
        match row.trial {
            Err(errors) if errors.iter().any(|error| error.code == Code::BadOption) => return Err(errors),
            _ => rows.push(row),
        }
    }
    for fraction in &SOLVING[usize::from(lab.nodes.is_some())..] {
        prove(&mut rows, lab, *fraction);
    }
    let nodes = play(&mut rows, lab);
    let sampled = rows.iter().flat_map(|row| &row.trial).filter(|trial| !trial.is_settled()).count();
    rows.iter_mut().flat_map(|row| &mut row.trial).for_each(|trial| trial.weigh(sampled));
    rows.sort_by(|a, b| a.unfairness().partial_cmp(&b.unfairness()).expect("shares are numbers"));
    let is_blank = |trial: &Trial| trial.proved.is_none() && trial.results.games == 0;
    let is_cut_short = lab.was_cut_short() || rows.iter().flat_map(|row| &row.trial).any(is_blank);
    let (varied, fixed) = axes.into_iter().partition(|axis| axis.values.len() > 1);
    Ok(Sweep { title: game.rules.title.clone(), varied, fixed, rows, nodes, seed: lab.seed, is_cut_short })
}

fn refuse_excess(axes: &[Axis]) -> Result<(), Box<Diagnostic>> {
    let is_repeated = |(at, axis): &(usize, &Axis)| axes[..*at].iter().any(|other| other.name == axis.name);
    let (message, help) = if let Some((_, axis)) = axes.iter().enumerate().find(is_repeated) {
        let name = abridged(&axis.name);
        (format!("`{name}` is set twice"), format!("give all its values at once, as in `{name}=3,5` or `{name}=3..5`"))
    } else if settings::count(axes) > settings::MOST_SETTINGS {
        let message = format!("a sweep tries at most {} settings", grouped(settings::MOST_SETTINGS));
        (message, format!("these values make {}: give fewer", grouped(settings::count(axes))))
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Code::Usage, message).help(help).into())
}

/// The rows that are games, and pass a test.
fn arenas(rows: &[Row], is_wanted: impl Fn(&Trial) -> bool) -> Vec<(usize, Arc<Arena>)> {
    let trials = rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.trial.as_ref().ok()?)));
    trials.filter(|(_, trial)| is_wanted(trial)).map(|(index, trial)| (index, trial.arena.clone())).collect()
}

/// Tries to solve each row that is not solved yet. The small go first, and leave the time that they save to the large.
fn prove(rows: &mut [Row], lab: &Lab, fraction: f64) {
    let (until, mut open) = (lab.after(fraction), arenas(rows, |trial| trial.proved.is_none()));
    if until.is_some() {
        open.sort_by_cached_key(
            |(_, arena)| if lab.is_over() { 0 } else { guess_positions(&arena.game).log2() as u64 },
        );
    }
    let (all, at_once) = (open.len(), lab.budget.threads.clamp(1, open.len().max(1)));
    let job = |index: usize| {
        let (arena, now) = (&open[index].1, Instant::now());
        let share = (at_once as f64 / (all - index) as f64).min(1.0);
        let ends = until.map(|until| now + until.saturating_duration_since(now).mul_f64(share));
        // A table's size can change what fixed work proves, so it must not depend on the number of threads.
        let memory_bytes = if until.is_some() { lab.budget.memory_bytes / at_once } else { 0 }.max(LEAST_SOLVING_BYTES);
        let budget = Budget { memory_bytes, ..lab.for_solving(ends, lab.budget.threads / at_once) };
        let mut solver = Solver::new(&arena.game);
        Some(lab.solve(&mut solver, &budget).and_then(|solution| match solution.value {
            Some(value) if arena.swap => Ok((Some(value), solver.seat_that_wins(&[], &budget)?.ok())),
            value => Ok((value, None)),
        }))
    };
    lab.spread(0..all, None, job, |index, proof| {
        (lab.watch)("solving", (index + 1) as f64 / all as f64);
        rows[open[index].0].update(proof, |trial, proof| (trial.proved, trial.seat) = proof);
        true
    });
}

/// Plays a game of each row in turn, and gives the players' strength.
fn play(rows: &mut [Row], lab: &Lab) -> u64 {
    let (all, open) = (arenas(rows, |_| true), arenas(rows, |trial| !trial.is_settled()));
    let games = lab.games.unwrap_or(if lab.nodes.is_some() { FIXED_GAMES } else { MOST_GAMES });
    let (timed, wanted, fraction) = match open.is_empty() {
        true => (&all, PROVED_GAMES, GAMES_AFTER_PROOFS),
        false => (&open, lab.games.unwrap_or(WANTED_GAMES), 1.0),
    };
    let nodes = lab.strength(&timed.iter().map(|(_, arena)| &**arena).collect::<Vec<_>>(), wanted, fraction);
    let few = lab.games.unwrap_or(PROVED_GAMES);
    let (mut done, total) = (0, few.saturating_mul(all.len()).saturating_add((games - few).saturating_mul(open.len())));
    for (arenas, rounds) in [(&all, 0..few), (&open, few..games)] {
        let place = |index: usize| (index / arenas.len(), &arenas[index % arenas.len()]);
        let job = |index| {
            let (round, (row, arena)) = place(index);
            arena.play(&Bout::level(lab, nodes, &[round, *row]), &lab.budget).transpose()
        };
        let jobs = rounds.start.saturating_mul(arenas.len())..rounds.end.saturating_mul(arenas.len());
        lab.spread(jobs, None, job, |index, played| {
            done += 1;
            (lab.watch)("playing", done as f64 / total as f64);
            rows[place(index).1.0].update(played, |trial, played| trial.results.add(&played.record()));
            true
        });
    }
    nodes
}

impl Sweep {
    /// The row that has these values of the varied options.
    pub(crate) fn row_at(&self, values: &[Literal]) -> &Row {
        let row = self.rows.iter().find(|row| self.values_of(row) == values);
        row.expect("there is a row for every setting")
    }

    /// Its values of the varied options.
    pub(crate) fn values_of(&self, row: &Row) -> Vec<Literal> {
        let given = |axis: &Axis| row.settings.iter().find(|setting| setting.name == axis.name).map(|it| it.value);
        self.varied.iter().filter_map(given).collect()
    }

    /// As in `width=4 height=3`.
    pub(crate) fn name_of(&self, row: &Row) -> String {
        let each = self
            .varied
            .iter()
            .zip(self.values_of(row))
            .map(|(axis, value)| format!("{}={value}", abridged(&axis.name)));
        Some(each.collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty()).unwrap_or("this setting".to_owned())
    }

    pub(crate) fn findings(&self) -> Vec<Finding> {
        let those = |is_wanted: &dyn Fn(&Trial) -> bool| -> Vec<String> {
            let rows = self.rows.iter().filter(|row| row.trial.as_ref().is_ok_and(is_wanted));
            rows.map(|row| self.name_of(row)).collect()
        };
        let lively = those(&|trial| trial.is_fair() == Some(true) && !trial.is_drawish());
        let drawn = those(&|trial| trial.is_fair() == Some(true) && trial.is_drawish());
        let (unfair, unclear) = (those(&|it| it.is_fair() == Some(false)), those(&|it| it.is_fair().is_none()));
        let groups = [
            (Tone::Good, "Fair", lively),
            (Tone::Even, "Fair, but drawn with best play or in most games", drawn),
            (Tone::Even, "Too few games to say", unclear),
            (Tone::Bad, "Not fair", unfair),
        ];
        let finding = |(tone, heading, names): (Tone, &str, Vec<String>)| {
            let list = match names.len() {
                0 => return None,
                count if count > 1 && count == self.rows.len() => format!("all {}", counted(count, "setting")),
                _ => listed(&names, MOST_NAMED),
            };
            Some(Finding { tone, text: format!("{heading}: {list}.") })
        };
        groups.into_iter().filter_map(finding).collect()
    }

    pub(crate) fn to_json(&self) -> Json {
        json!({
            "rows": self.rows.iter().map(Row::to_json).collect::<Vec<_>>(),
            "findings": self.findings().into_iter().map(|finding| finding.text).collect::<Vec<_>>(),
            "nodes": self.nodes,
            "seed": self.seed,
            "complete": !self.is_cut_short,
        })
    }
}
