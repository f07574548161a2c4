//! `tittat compare`: are two games one game under other names?

use std::sync::Arc;

use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use super::args::{Common, Settings};
use super::solve::{Limits, watching, why_stopped};
use super::{Exit, Failure, output};
use crate::analysis::compare::{Comparison, Difference, Parting, Proof, compare};
use crate::engine::game::Game;
use crate::front::repl::view::{BOLD, styled};
use crate::front::terminal::{screen, wrapped};
use crate::language::wording::counted;
use crate::model::position::Move;
use crate::model::resolve::Setting;
use crate::model::typed::PlayerId;
use crate::play::notation;
use crate::play::render::board;
use crate::play::render::report::safe;
use crate::play::session::Session;
use crate::search::{Progress, Root, Shortfall};

#[derive(clap::Args)]
#[command(after_help = "\
Exits with 0 if they are the same game, 1 if they differ, and 3 if they are too large to be sure.

Examples:
  tittat compare jam tic-tac-toe
  tittat compare old.tat new.tat --set size=4")]
pub(super) struct Args {
    /// A .tat file, or the name of a shipped game
    #[arg(value_name = "GAME", value_hint = clap::ValueHint::FilePath)]
    first: String,
    /// The game to compare it with
    #[arg(value_name = "GAME", value_hint = clap::ValueHint::FilePath)]
    second: String,
    #[command(flatten)]
    set: Settings,
    #[command(flatten)]
    limits: Limits,
}

/// The two games, and what to call them.
struct Sides {
    games: [Game; 2],
    names: [String; 2],
}

pub(super) fn run(args: Args, common: &Common) -> Result<Exit, Failure> {
    let (budget, progress) = (args.limits.budget(common), Arc::<Progress>::default());
    let games = open([&args.first, &args.second], &args.set.settings)?;
    let comparison = watching(&progress, || compare(games.each_ref(), &budget, &progress))
        .map_err(|(side, faulted)| faulted.diagnostic(&games[side]))?;
    let sides = Sides { games, names: [args.first, args.second] };
    if common.json {
        output::print_json(&sides.as_json(&comparison));
    } else {
        output::println(sides.as_text(&comparison)?);
    }
    Ok(match comparison {
        Comparison::Same { .. } => Exit::Done,
        Comparison::Different(_) => Exit::Fault,
        Comparison::Unsure(shortfall, _) => {
            output::eprintln(match shortfall {
                Shortfall::Work => {
                    "Stopped: the games are too large to be sure. Try `--set` for smaller boards, or `--time`."
                        .to_owned()
                }
                Shortfall::Repetition => "No proof: the games may not agree on what counts as a repetition.".to_owned(),
                _ => why_stopped(shortfall, &budget),
            });
            Exit::Stopped
        }
    })
}

/// Each game gets the settings of its own options. One that neither has goes to the first, which explains.
fn open(names: [&str; 2], settings: &[Setting]) -> Result<[Game; 2], Failure> {
    let plain = [Game::open(names[0], &[])?, Game::open(names[1], &[])?];
    let has =
        |side: usize, setting: &Setting| plain[side].rules.options.iter().any(|option| option.name == setting.name);
    let with_own = |side: usize| {
        let own = settings.iter().filter(|setting| has(side, setting) || !has(1 - side, setting));
        plain[side].with_settings(&own.cloned().collect::<Vec<_>>())
    };
    Ok([with_own(0)?, with_own(1)?])
}

impl Sides {
    fn as_json(&self, comparison: &Comparison) -> Value {
        let (same, cells, parting) = match comparison {
            Comparison::Same { cells, .. } => (Some(true), Some(cells), &None),
            Comparison::Different(parting) => (Some(false), None, parting),
            Comparison::Unsure(_, parting) => (None, None, parting),
        };
        let written = |parting: &Parting| {
            parting.moves().iter().map(|made| made.written(&self.games[0].rules)).collect::<Vec<_>>()
        };
        json!({
            "same": same,
            "cells": cells.map(|cells| cells.iter().map(|(a, b)| (a.clone(), json!(b))).collect::<Map<_, _>>()),
            "moves": parting.as_ref().map(written),
            "reason": parting.as_ref().map(|parting| self.difference(parting)),
        })
    }

    fn as_text(&self, comparison: &Comparison) -> Result<String, Failure> {
        let [first, second] = &self.names;
        let seats = self.games.each_ref().map(|game| game.rules.seats);
        let (verdict, detail) = match comparison {
            Comparison::Same { cells, others, proof } => {
                let proof = match proof {
                    Proof::Rules => "Their rules are alike, term by term.".to_owned(),
                    Proof::Positions(positions) => format!("They agree in all {}.", counted(positions, "position")),
                    Proof::Games(games) => {
                        format!("They agree in all {}, `repeated` included.", counted(games, "game"))
                    }
                };
                (
                    format!("{first} and {second} are the same game."),
                    format!("{proof}\n{}", self.names_in_second(cells, others)),
                )
            }
            Comparison::Different(parting) => {
                let why = if seats[0] == seats[1] {
                    String::new()
                } else {
                    format!(": {} players against {}", seats[0], seats[1])
                };
                let detail = parting.as_ref().map(|parting| self.parting(parting)).transpose()?;
                (format!("{first} and {second} are different games{why}."), detail.unwrap_or_default())
            }
            Comparison::Unsure(_, Some(parting)) => {
                let doubt =
                    "With the cells matched in the likeliest way they part, but another way has not been ruled out.";
                (
                    format!("{first} and {second} seem to differ."),
                    format!("{}\n{}", wrapped(doubt), self.parting(parting)?),
                )
            }
            Comparison::Unsure(_, None) => {
                (format!("No difference was found between {first} and {second}, but that is no proof."), String::new())
            }
        };
        Ok(format!("{}\n{detail}", styled(BOLD, &verdict)))
    }

    fn names_in_second(&self, cells: &[(String, String)], others: &[(String, String)]) -> String {
        let [first, second] = self.games.each_ref().map(|game| &game.rules.players[..game.rules.seats]);
        let players: Vec<_> = first.iter().zip(second).map(|(a, b)| (a.name.clone(), b.name.clone())).collect();
        let mut lines = Vec::new();
        for (heading, pairs) in [("Players", &players[..]), ("Cells", cells), ("Other names", others)] {
            if pairs.iter().any(|(a, b)| a != b) {
                lines.push(format!("{heading}:\n{}", in_columns(pairs)));
            } else if heading == "Cells" {
                lines.push("Each cell keeps its name.".to_owned());
            }
        }
        lines.join("\n")
    }

    fn parting(&self, parting: &Parting) -> Result<String, Failure> {
        let written = [0, 1].map(|side| {
            let moves = parting.lines[side].iter().map(|made| notation::unmistakable(&self.games[side].rules, *made));
            moves.collect::<Vec<_>>().join(" ")
        });
        let mut lines = vec![if written[0].is_empty() {
            "They part at the start.".to_owned()
        } else {
            format!("They part after: {}", written[0])
        }];
        lines.extend((written[0] != written[1]).then(|| format!("In {} that is: {}", self.names[1], written[1])));
        lines.push(self.difference(parting));
        let mut session = Session::new(self.games[0].clone())?;
        parting.lines[0].iter().try_for_each(|made| session.play(*made))?;
        let lines: Vec<_> = lines.iter().map(|line| wrapped(&safe(line))).collect();
        Ok(format!(
            "{}\n\n{}",
            lines.join("\n"),
            board::text(session.game(), session.position(), &board::Marks::of(&session), screen())
        ))
    }

    /// The moves of one game where they part, as they are written there.
    fn legal_after(&self, parting: &Parting, side: usize) -> Vec<String> {
        let (game, mut legal) = (&self.games[side], Vec::new());
        Root { game, moves: &parting.lines[side] }.machine().iter().for_each(|machine| machine.moves(&mut legal));
        legal.iter().map(|legal| legal.written(&game.rules)).collect()
    }

    fn difference(&self, parting: &Parting) -> String {
        let player = |side: usize, player: PlayerId| &self.games[side].rules.players[player].name;
        let contrast = |state: &dyn Fn(usize) -> String| {
            format!("In {} {}, but in {} {}.", self.names[0], state(0), self.names[1], state(1))
        };
        let only_in = |side: usize, made: Move| {
            let (name, other, written) =
                (&self.names[side], &self.names[1 - side], made.written(&self.games[side].rules));
            if self.legal_after(parting, 1 - side).contains(&written) {
                format!(
                    "{name} allows {written}, and {other} has no move left to match it: its own {written} stands for another."
                )
            } else {
                format!("{name} allows {written}, and {other} has no such move.")
            }
        };
        match parting.difference {
            Difference::Results(results) => contrast(&|side| match results[side] {
                None => "the game goes on".to_owned(),
                Some(None) => "it is a draw".to_owned(),
                Some(Some(winner)) => format!("{} has won", player(side, winner)),
            }),
            Difference::Turns(turns) => contrast(&|side| match turns[side] {
                (mover, false) => format!("{} is to move", player(side, mover)),
                (mover, true) => format!("chance moves for {}", player(side, mover)),
            }),
            Difference::Odds => "Chance has the same moves in both, but at other odds.".to_owned(),
            Difference::OnlyInFirst(made) => only_in(0, made),
            Difference::OnlyInSecond(made) => only_in(1, made),
        }
    }
}

fn in_columns(pairs: &[(String, String)]) -> String {
    const WIDEST: usize = 80;
    let entries: Vec<_> = pairs.iter().map(|(a, b)| safe(&format!("{a} = {b}")).into_owned()).collect();
    let width = entries.iter().map(|entry| entry.width()).max().unwrap_or(0) + 3;
    let columns = ((screen().width.min(WIDEST) - 1) / width).clamp(1, entries.len().isqrt().max(3));
    let row = |row: &[String]| {
        let padded: String = row.iter().map(|entry| format!("{entry}{}", " ".repeat(width - entry.width()))).collect();
        format!("  {}", padded.trim_end())
    };
    entries.chunks(columns).map(row).collect::<Vec<_>>().join("\n")
}
