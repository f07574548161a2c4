//! What a match found, for people and as JSON.

use serde_json::{Map, Value as Json, json};
use unicode_width::UnicodeWidthStr;

use crate::analysis::matches::{BestPlay, Match, Record, Results, Share, Strength, Swaps};
use crate::front::terminal::wrapped;
use crate::language::wording::{counted, grouped, in_a_list};
use crate::model::position::Outcome;
use crate::model::typed::{PlayerId, Rules, Verdict};
use crate::play::notation::quoted_rule;
use crate::play::render::report::safe;
use crate::search::solver::{Seat, Value};

const BARS: usize = 10;
const LONGEST_BAR: u64 = 40;
/// Odds that differ by less are even.
const ROUNDING: f64 = 1e-9;

pub(super) struct Report<'a> {
    pub(super) contest: &'a Match<'a>,
    pub(super) results: Results,
    /// `None` without the pie rule.
    pub(super) swaps: Option<Swaps>,
    pub(super) best_play: BestPlay,
}

pub(super) fn record(contest: &Match, record: &Record, swapped: bool) -> Json {
    let game = contest.root.game;
    json!({
        "moves": record.moves.iter().map(|made| made.written(&game.rules)).collect::<Vec<_>>(),
        "winner": record.outcome.and_then(Outcome::winner).map(|winner| &game.rules.players[winner].name),
        "over": record.outcome.is_some(),
        "swapped": contest.may_swap.then_some(swapped),
    })
}

impl Report<'_> {
    fn rules(&self) -> &Rules {
        &self.contest.root.game.rules
    }

    fn name(&self, player: PlayerId) -> String {
        safe(&self.rules().players[player].name).into_owned()
    }

    /// Under the pie rule, a person does not keep to one side.
    fn seat_name(&self, seat: usize) -> String {
        if self.swaps.is_some() { format!("the {} seat", ["first", "second"][seat]) } else { self.name(seat) }
    }

    pub(super) fn as_json(&self, records: Vec<Json>) -> Json {
        let (rules, results) = (self.rules(), &self.results);
        let by_player = |value: &dyn Fn(PlayerId) -> Json| -> Map<_, _> {
            (0..rules.seats).map(|player| (rules.players[player].name.clone(), value(player))).collect()
        };
        let interval = |player: PlayerId| {
            let share = Share::of(results.wins[player], results.games);
            json!([share.low, share.high])
        };
        let odds = match self.best_play.value {
            Some(Value::Odds(odds)) => {
                let mut shares = by_player(&|player| odds.wins[player].into());
                shares.insert("draw".to_owned(), odds.draw().into());
                Some(shares)
            }
            _ => None,
        };
        let ending = |(rule, games)| json!({ "rule": rule, "games": games });
        json!({
            "games": results.games,
            "wins": by_player(&|player| results.wins[player].into()),
            "draws": results.draws,
            "unfinished": results.unfinished,
            "mean_length": results.mean_length(),
            "intervals": by_player(&interval),
            "lengths": results.lengths,
            "endings": deciding_rules(rules, results).into_iter().map(ending).collect::<Vec<_>>(),
            "solved": self.best_play.value.is_some(),
            "winner": self.best_play.value.and_then(Value::winner).map(|winner| &rules.players[winner].name),
            "odds": odds,
            "swaps": self.swaps.map(|swaps| swaps.games),
            "wins_by_seat": self.swaps.map(|swaps| swaps.seat_wins),
            "learnt": by_player(&|seat| matches!(self.contest.seats[seat], Strength::Computer { learnt: true, .. }).into()),
            "records": records,
        })
    }

    pub(super) fn as_text(&self) -> String {
        let findings = [self.swapping(), self.proof(), self.verdict()].into_iter().flatten();
        let table = findings.fold(self.table(), |text, finding| text + &wrapped(&finding) + "\n");
        [self.heading(), table, lengths(&self.results), endings(self.rules(), &self.results)].join("\n")
    }

    /// The strength of every seat, if it is the same.
    fn common_strength(&self) -> Option<Strength> {
        Some(self.contest.seats[0]).filter(|first| self.contest.seats.iter().all(|other| other == first))
    }

    /// As in `hard at 2,000 nodes a move`.
    fn described(&self, strength: Strength) -> String {
        let Strength::Computer { level, effort, learnt } = strength else { return "random play".to_owned() };
        let time = self.contest.time_per_move.map(|time| format!("{} s", time.as_secs_f64()));
        let limits: Vec<_> = time.into_iter().chain(effort.map(|nodes| counted(nodes, "node"))).collect();
        format!("{level} at {} a move{}", limits.join(" or "), if learnt { ", with what it has learnt" } else { "" })
    }

    fn heading(&self) -> String {
        let (title, games, seed) = (safe(&self.rules().title), counted(self.results.games, "game"), self.contest.seed);
        let line = |(seat, strength): (usize, &Strength)| {
            format!("  {}: {}\n", self.seat_name(seat), self.described(*strength))
        };
        match self.common_strength() {
            Some(strength) => format!("{title}: {games}, {}, seed {seed}\n", self.described(strength)),
            None => {
                format!("{title}: {games}, seed {seed}\n")
                    + &self.contest.seats.iter().enumerate().map(line).collect::<String>()
            }
        }
    }

    fn table(&self) -> String {
        let results = &self.results;
        let wins = results.wins.iter().enumerate();
        let mut rows: Vec<_> = wins.map(|(player, wins)| (format!("{} wins", self.name(player)), *wins)).collect();
        let by_seat = self.swaps.iter().flat_map(|swaps| swaps.seat_wins).enumerate();
        rows.extend(by_seat.map(|(seat, wins)| (format!("{} wins", self.seat_name(seat)), wins)));
        rows.push(("draws".to_owned(), results.draws));
        if results.unfinished > 0 {
            rows.push((format!("unfinished after {}", self.contest.longest), results.unfinished));
        }
        let widest = rows.iter().map(|(label, _)| label.width()).max().unwrap_or(0);
        let mut text = format!("  {:widest$}  {:>7}  share  95% interval\n", "", "games");
        for (label, games) in rows {
            let Share { seen, low, high } = Share::of(games, results.games);
            let [seen, low, high] = [seen, low, high].map(|share| share * 100.0);
            text += &format!("  {label}{:1$}", "", widest - label.width());
            text += &format!("  {games:>7}  {seen:>4.0}%  {low:>3.0}% to {high:.0}%\n");
        }
        text
    }

    fn swapping(&self) -> Option<String> {
        let (swaps, games) = (self.swaps?.games, counted(self.results.games, "game"));
        Some(format!("By the pie rule, the players changed sides in {} of {games}.", grouped(swaps)))
    }

    fn proof(&self) -> Option<String> {
        let result = match self.best_play.value? {
            Value::Win { player, .. } => format!("{} wins", self.name(player)),
            Value::Draw if self.rules().seats == 2 => "the game is a draw".to_owned(),
            Value::Draw => "nobody can force a win".to_owned(),
            Value::Odds(odds) => {
                let each = |player| format!("{} wins {:.1}%", self.name(player), 100.0 * odds.wins[player]);
                format!("{} of games", in_a_list(&(0..self.rules().seats).map(each).collect::<Vec<_>>()))
            }
        };
        let with_the_rule = match self.best_play.seat {
            _ if self.swaps.is_none() => "",
            None => " without the pie rule",
            Some(Seat::First) => " without the pie rule, and with it the first seat wins",
            Some(Seat::Second) => " without the pie rule, and with it the second seat wins",
            Some(Seat::Neither) => " without the pie rule, and with it neither seat can force a win",
        };
        Some(format!("With best play, {result}{with_the_rule}. That is proved."))
    }

    /// Whether best play gives this seat more than an equal share of the wins, if that is known.
    fn is_ahead(&self, seat: usize) -> Option<bool> {
        match (self.best_play.value?, self.swaps) {
            (Value::Odds(_), Some(_)) => None,
            (_, Some(_)) => Some(self.best_play.seat? == [Seat::First, Seat::Second][seat]),
            (Value::Odds(odds), None) => {
                Some(odds.wins[seat] * self.rules().seats as f64 > 1.0 - odds.draw() + ROUNDING)
            }
            (value, None) => Some(value.winner() == Some(seat)),
        }
    }

    /// What the games show about the seats, which is nothing if they differ in strength.
    fn verdict(&self) -> Option<String> {
        let wins = self.swaps.as_ref().map_or(&self.results.wins[..], |swaps| &swaps.seat_wins);
        let seats = wins.len();
        let decided = Some(wins.iter().sum::<u64>()).filter(|decided| *decided > 0)?;
        let strength = match self.common_strength()? {
            Strength::Random => "in random play".to_owned(),
            computer => format!("at this strength ({})", self.described(computer)),
        };
        let is_favoured = |seat: &PlayerId| Share::of(wins[*seat], decided).low > 1.0 / seats as f64;
        let favoured: Vec<PlayerId> = (0..seats).filter(is_favoured).collect();
        let names = in_a_list(&favoured.iter().map(|seat| self.seat_name(*seat)).collect::<Vec<_>>());
        let is_borne_out: Option<Vec<bool>> = favoured.iter().map(|seat| self.is_ahead(*seat)).collect();
        Some(match is_borne_out {
            _ if favoured.is_empty() => format!("No seat is ahead by more than luck could explain, {strength}."),
            Some(each) if each.contains(&false) => {
                format!(
                    "More games went to {names} than luck would explain, {strength}. Best play does not bear that out."
                )
            }
            Some(_) => format!("The game favours {names} {strength} too, by more than luck would explain."),
            None => format!(
                "The game favours {names} {strength}, by more than luck would explain. Stronger play may favour another."
            ),
        })
    }
}

fn lengths(results: &Results) -> String {
    let bars = results.histogram(BARS);
    let tallest = bars.iter().map(|(_, games)| *games).max().unwrap_or(1);
    let mut text = format!("Length: {:.1} moves on average\n", results.mean_length().unwrap_or(0.0));
    for (range, games) in bars {
        let (first, last) = range.into_inner();
        let range = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let bar = "#".repeat((games * LONGEST_BAR).div_ceil(tallest) as usize);
        text += format!("  {range:>9}  {games:>6}  {bar}").trim_end();
        text.push('\n');
    }
    text
}

fn endings(rules: &Rules, results: &Results) -> String {
    let line = |(rule, games): (String, u64)| {
        format!("  {games:>9}  {:>5.0}%  {}\n", Share::of(games, results.games).seen * 100.0, safe(&rule))
    };
    let lines: String = deciding_rules(rules, results).into_iter().map(line).collect();
    format!("Decided by\n{lines}")
}

/// Each rule that can end a game, as it is written, and how many it ended.
fn deciding_rules(rules: &Rules, results: &Results) -> Vec<(String, u64)> {
    let ruled = rules.endings.iter().zip(&results.endings).filter(|(ending, _)| ending.verdict != Verdict::Pass);
    let ruled = ruled.map(|(ending, games)| (quoted_rule(&ending.origin.location), *games));
    let stuck =
        (results.stuck > 0).then(|| ("no rule: a player was stuck (see `tittat check`)".to_owned(), results.stuck));
    ruled.chain(stuck).collect()
}
