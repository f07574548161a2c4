//! What a report's figures show, in words. Each finding rests on a proof, or on an interval that rules out luck.

use super::{Opening, Pie, Report, Rung, Seats};
use crate::analysis::lab::{Balance, Finding, Mean, NEARLY_EVEN, percent, point_in_game, unevenness, with_interval};
use crate::analysis::matches::Share;
use crate::language::wording::{counted, grouped, listed};
use crate::model::position::Move;
use crate::model::typed::Priority;
use crate::play::notation::in_order;
use crate::play::render::board::Tone;
use crate::search::solver::Value;

/// With fewer games than this, it means little that something never happened.
const FEWEST_GAMES: u64 = 30;
/// A forced win is easy if the weakest players make at least this score with it.
const EASY_WIN: f64 = 0.8;
/// Games are decided early if the winner leads for good before this much of them, and late if after this much.
const EARLY: f64 = 0.25;
const LATE: f64 = 0.5;
const MOST_NAMED: usize = 6;

/// The two questions that matter most. `None` if the evidence does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub(crate) is_fair: Option<bool>,
    /// Whether more thought wins more games, as far up as the ladder goes.
    pub(crate) rewards_thought: Option<bool>,
}

impl Verdict {
    pub(crate) fn headline(self) -> &'static str {
        match (self.is_fair, self.rewards_thought) {
            (Some(true), Some(true)) => "Fair, and worth thinking about.",
            (Some(true), Some(false)) => "Fair, but there is little to think about.",
            (Some(true), None) => "Fair. Whether it repays hard thought is not clear.",
            (Some(false), Some(true)) => "Worth thinking about, but not fair.",
            (Some(false), Some(false)) => "Not fair, and there is little to think about.",
            (Some(false), None) => "Not fair. Whether it repays hard thought is not clear.",
            (None, Some(true)) => "Worth thinking about. Whether it is fair is not clear.",
            (None, Some(false)) => "There is little to think about. Whether it is fair is not clear.",
            (None, None) => "There are too few games for a verdict.",
        }
    }
}

pub(super) fn of(report: &Report) -> (Verdict, Vec<Finding>) {
    let mut findings = Findings { report, all: Vec::new() };
    let by_proof = report.proved.and_then(|value| findings.best_play(value));
    let by_play = report.strongest().and_then(|strongest| findings.balance(strongest));
    findings.disagreement();
    let rewards_thought = findings.skill();
    report.strongest().inspect(|strongest| findings.course(strongest));
    findings.openings();
    findings.pie();
    findings.unused_rules();
    // A draw with best play is not enough if one side finds it much harder to get.
    let is_fair = if by_proof == Some(false) { by_proof } else { by_play.or(by_proof) };
    (Verdict { is_fair, rewards_thought }, findings.all)
}

struct Findings<'a> {
    report: &'a Report,
    all: Vec<Finding>,
}

fn nodes(count: u64) -> String {
    counted(count, "node")
}

impl Findings<'_> {
    fn say(&mut self, tone: Tone, text: String) {
        self.all.push(Finding { tone, text });
    }

    fn written(&self, made: Move) -> String {
        listed(&in_order(&self.report.game.rules, &[made]), 1)
    }

    /// Gives whether best play is fair, if the proof says.
    fn best_play(&mut self, value: Value) -> Option<bool> {
        let Report { sides, swap, seats, pie, .. } = self.report;
        let (mut text, is_fair) = match value {
            Value::Win { player, moves } => {
                let by = moves.map(|moves| format!(", by move {moves} at the latest")).unwrap_or_default();
                (format!("Proved: {} wins with best play{by}", sides.players[player]), Some(false))
            }
            Value::Draw if sides.players.len() == 2 => ("Proved: best play draws".to_owned(), Some(true)),
            Value::Draw => ("Proved: nobody can force a win".to_owned(), None),
            Value::Odds(odds) => {
                let is_even = unevenness(odds, sides.players.len()) <= NEARLY_EVEN;
                (format!("Proved: with best play the odds of a win are {}", sides.proved(value)), Some(is_even))
            }
        };
        if *swap {
            self.say(Tone::Even, text + ", if nobody changes sides.");
            return is_fair.filter(|is_fair| *is_fair).or(pie.evens());
        }
        text.push('.');
        if let Some((player, weakest)) = value.winner().zip(seats.first()) {
            let score = Mean::of_seat(&weakest.results, player).interval();
            if score.low >= EASY_WIN {
                text += &format!(
                    " It is trivial: {} a move are enough to score {}.",
                    nodes(weakest.nodes),
                    with_interval(&score)
                );
            }
        }
        self.say(is_fair.map_or(Tone::Even, |is_fair| if is_fair { Tone::Good } else { Tone::Bad }), text);
        is_fair
    }

    fn balance(&mut self, Seats { results, nodes: strength }: &Seats) -> Option<bool> {
        let (sides, balance) = (&self.report.sides, Balance::of(results, 1));
        let (tone, claim) = match balance {
            Balance::Even => (Tone::Good, "The seats are even".to_owned()),
            Balance::Edge(seat) => {
                (Tone::Good, format!("The seats are nearly even, with an edge for {}", sides.seats[seat]))
            }
            Balance::Favours(seat) => (Tone::Bad, format!("Play favours {}", sides.seats[seat])),
            Balance::Against(seat) => (Tone::Bad, format!("Play goes against {}", sides.seats[seat])),
            Balance::Unclear if matches!(self.report.proved, Some(Value::Odds(_))) && !self.report.swap => return None,
            Balance::Unclear => (Tone::Even, "No seat is shown to be ahead, but one may be".to_owned()),
        };
        let (scores, games) = (sides.scores(results), counted(results.games, "game"));
        self.say(tone, format!("{claim}: {scores} in {games} at {} a move.", nodes(*strength)));
        balance.is_fair()
    }

    /// Whether one seat's score surely differs between two strengths, or play surely goes against the proof.
    fn disagreement(&mut self) {
        let Report { seats, sides, proved, swap, .. } = self.report;
        let compared = if sides.seats.len() == 2 { 1 } else { sides.seats.len() };
        let score = |row: &Seats, seat| Mean::of_seat(&row.results, seat);
        let pairs =
            seats.iter().enumerate().flat_map(|(at, weak)| seats[at + 1..].iter().rev().map(move |it| (weak, it)));
        let mut cases = pairs.flat_map(|(weak, strong)| (0..compared).map(move |seat| (weak, strong, seat)));
        let differs = |(weak, strong, seat): &(&Seats, &Seats, usize)| {
            let [a, b] = [weak, strong].map(|row| score(row, *seat).interval_among(seats.len() * compared));
            a.high < b.low || b.high < a.low
        };
        if let Some((weak, strong, seat)) = cases.find(differs) {
            let at = |row: &Seats| format!("{} at {}", with_interval(&score(row, seat).interval()), nodes(row.nodes));
            let text = format!("The strengths disagree: {} scores {} but {}.", sides.seats[seat], at(weak), at(strong));
            self.say(Tone::Even, text);
        }
        if let Some((winner, strongest)) = proved.and_then(Value::winner).zip(seats.last()).filter(|_| !swap)
            && score(strongest, winner).interval().high < self.report.even()
        {
            let text = format!("Play disagrees with the proof: {}'s win is hard to find.", sides.players[winner]);
            self.say(Tone::Even, text);
        }
    }

    /// Gives whether thought pays at the top of the ladder.
    fn skill(&mut self) -> Option<bool> {
        let Report { game, ladder, against_random, usage, .. } = self.report;
        let is_all_chance = game.rules.moves.iter().all(|rule| rule.priority == Priority::Chance);
        if is_all_chance || usage.games_with_choice == 0 && usage.all_games >= FEWEST_GAMES {
            let has_chance = game.rules.moves.iter().any(|rule| rule.priority == Priority::Chance);
            let when = if is_all_chance {
                "ever has".to_owned()
            } else {
                format!("in {} games had", grouped(usage.all_games))
            };
            let claim = if has_chance { "It is pure luck" } else { "The game plays itself" };
            self.say(Tone::Bad, format!("{claim}: nobody {when} a choice to make."));
            return Some(false);
        }
        let (even, top) = (self.report.even(), ladder.last()?);
        let told = |rung: &Rung| {
            let against = if rung.against == 0 { "random play".to_owned() } else { grouped(rung.against) };
            format!("{} score {} against {against}", nodes(rung.nodes), with_interval(&rung.score.interval()))
        };
        // That every rung pays needs no allowance for their number, as one fluke cannot show it. That some rung does, does.
        let pays = |rung: &Rung, rungs| rung.score.interval_among(rungs).low > even;
        let is_flat = |rung: &Rung| rung.score.interval().high <= even + NEARLY_EVEN;
        let highest_paying = ladder.iter().rfind(|rung| pays(rung, ladder.len()));
        let (tone, text, rewards) = match (highest_paying, against_random) {
            _ if ladder.iter().all(|rung| pays(rung, 1)) => (
                Tone::Good,
                format!("Thought is rewarded at every step of the ladder: at the top, {}.", told(top)),
                Some(true),
            ),
            (Some(rung), _) if rung.nodes == top.nodes => {
                (Tone::Good, format!("Thought is rewarded at the top of the ladder: {}.", told(top)), Some(true))
            }
            (Some(rung), _) => {
                let (beyond, rewards) =
                    if is_flat(top) { ("and then hardly", Some(false)) } else { ("and perhaps beyond", None) };
                (
                    Tone::Even,
                    format!("Thought is rewarded up to {}, {beyond}: {}.", nodes(rung.nodes), told(top)),
                    rewards,
                )
            }
            (None, Some(random)) if is_flat(random) && is_flat(top) => {
                (Tone::Bad, format!("Skill hardly counts: {}.", told(random)), Some(false))
            }
            (None, _) if is_flat(top) => (Tone::Bad, format!("More thought hardly helps: {}.", told(top)), Some(false)),
            (None, _) => (Tone::Even, format!("No step of the ladder is shown to pay: {}.", told(top)), None),
        };
        self.say(tone, text);
        rewards
    }

    fn course(&mut self, Seats { results, .. }: &Seats) {
        let (course, games) = (&self.report.course, counted(results.games, "game"));
        if results.stuck > 0 {
            let text =
                format!("In {} of {games} a player was stuck, with no rule for it: see `tittat check`.", results.stuck);
            self.say(Tone::Bad, text);
        }
        if let Some(longest) = results.lengths.keys().next_back().filter(|_| results.unfinished > 0) {
            let text = format!("{} of {games} had not ended after {}.", results.unfinished, counted(longest, "move"));
            self.say(Tone::Bad, text);
        }
        let draws = Share::of(results.draws, results.games);
        if draws.low > 0.5 {
            self.say(Tone::Bad, format!("Most games are drawn: {}.", with_interval(&draws)));
        }
        if results.games >= FEWEST_GAMES && course.different as u64 * 2 < results.games {
            self.say(
                Tone::Even,
                format!("Play hardly varies: the {games} went only {}.", counted(course.different, "way")),
            );
        }
        let decided = course.decided.iter().copied().collect::<Mean>().interval();
        let when = format!("on average the winner leads for good from {}", point_in_game(decided.seen));
        if decided.high < EARLY {
            self.say(Tone::Bad, format!("Games are decided early: {when}."));
        } else if decided.low > LATE {
            self.say(Tone::Good, format!("Games stay open: {when}."));
        }
    }

    fn openings(&mut self) {
        let Report { openings, sides, proved, .. } = self.report;
        let (all, name) = (&openings.all, &sides.players[openings.player]);
        if all.len() < 2 || openings.by_chance {
            return;
        }
        let those = |wanted: &dyn Fn(&Opening) -> bool| -> Vec<String> {
            all.iter().filter(|opening| wanted(opening)).map(|opening| self.written(opening.moves[0])).collect()
        };
        let winner = |opening: &Opening| opening.proved.and_then(Value::winner);
        let winning = those(&|opening| winner(opening) == Some(openings.player));
        let losing = those(&|opening| winner(opening).is_some_and(|winner| winner != openings.player));
        let some = |moves: &[String], verb: &str| {
            let (ending, list) = (if moves.len() == 1 { "s" } else { "" }, listed(moves, MOST_NAMED));
            format!("Proved: {} of {name}'s {} openings {verb}{ending}: {list}.", moves.len(), all.len())
        };
        let sampled: Vec<&Opening> = all.iter().filter(|opening| opening.score.count > 0).collect();
        let bounds = |opening: &Opening| opening.score.interval_among(sampled.len());
        let best = sampled.iter().max_by(|a, b| bounds(a).low.total_cmp(&bounds(b).low));
        let worst = sampled.iter().min_by(|a, b| bounds(a).high.total_cmp(&bounds(b).high));
        let text = if winning.len() == all.len() {
            format!("Proved: every opening wins for {name}.")
        } else if !winning.is_empty() {
            some(&winning, "win")
        } else if !losing.is_empty() && proved.and_then(Value::winner).is_none() {
            some(&losing, "lose")
        } else if let Some((best, worst)) =
            best.zip(worst).filter(|(best, worst)| bounds(best).low > bounds(worst).high)
        {
            let after = |it: &Opening| format!("{} after {}", percent(bounds(it).seen), self.written(it.moves[0]));
            format!("The opening matters: {name} scores {}, and {}.", after(best), after(worst))
        } else {
            return;
        };
        self.say(Tone::Even, text);
    }

    fn pie(&mut self) {
        let Report { pie, swap, sides, .. } = self.report;
        let (tone, text) = match pie {
            Pie::DoesNotApply | Pie::Needless | Pie::Unknown => return,
            Pie::ProvedEven(opening) => {
                let verb = if *swap { "evens" } else { "would even" };
                let opening = opening.map_or("some first turn".to_owned(), |opening| self.written(opening));
                (Tone::Good, format!("The pie rule {verb} the game: {opening} is proved to be even."))
            }
            Pie::ProvedUneven => {
                let verb = if *swap { "does" } else { "would" };
                (Tone::Even, format!("With best play the pie rule {verb} not even the game: no opening is even."))
            }
            Pie::Tried { opening, score, is_even } => {
                let gap = |score: &Share| (score.high - 0.5).max(0.5 - score.low);
                let plain = self.report.strongest().map(|seats| Mean::of_seat(&seats.results, 0).interval());
                let helps = plain.is_some_and(|plain| gap(score) < (plain.low - 0.5).max(0.5 - plain.high));
                let (tone, claim) = match (is_even, helps) {
                    (true, _) => (Tone::Good, "would even the game"),
                    (_, true) => (Tone::Good, "would bring the seats closer"),
                    _ => (Tone::Even, "is not shown to help"),
                };
                let (opening, name, score) = (self.written(*opening), &sides.players[0], with_interval(score));
                (
                    tone,
                    format!(
                        "The pie rule {claim}: after {opening}, which looked the most even, {name} scores {score}."
                    ),
                )
            }
        };
        self.say(tone, text);
    }

    fn unused_rules(&mut self) {
        let usage = &self.report.usage;
        let unused = usage.rules.iter().filter(|rule| !rule.is_ever_used);
        let unused: Vec<String> = unused.map(|rule| format!("`{}`", rule.rule)).collect();
        if !unused.is_empty() && usage.all_games >= FEWEST_GAMES {
            let list = listed(&unused, MOST_NAMED);
            self.say(Tone::Even, format!("Never used in {}: {list}.", counted(usage.all_games, "game")));
        }
    }
}
