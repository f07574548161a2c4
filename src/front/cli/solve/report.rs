//! What `solve` found, for people and as JSON.

use serde_json::{Map, json};
use unicode_width::UnicodeWidthStr;

use super::Findings;
use crate::front::repl::view::{BOLD, DIM, styled};
use crate::front::terminal::wrapped;
use crate::language::wording::{counted, grouped, in_a_list};
use crate::model::position::Move;
use crate::model::typed::{MAIN_STAGE, PlayerId, Rules, Uses};
use crate::play::notation;
use crate::play::render::report::safe;
use crate::play::session::{Session, written_options};
use crate::search::solver::{Goal, Odds, Seat, Value};

/// What a move does for the player who makes it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Worth {
    Wins,
    Draws,
    Loses,
    Unknown,
}

fn name(rules: &Rules, player: PlayerId) -> &str {
    &rules.players[player].name
}

/// The legal moves in their usual order, with their values if those were asked for.
fn valued_moves(findings: &Findings) -> impl Iterator<Item = (Move, Option<Value>)> {
    findings.solution.moves.iter().copied().filter(|_| findings.goal > Goal::Winner)
}

fn moves_that(wanted: Worth, session: &Session, findings: &Findings) -> Vec<String> {
    let worth = |value: Option<Value>| match value {
        Some(Value::Win { player, .. }) if Some(player) == session.to_move() => Worth::Wins,
        Some(Value::Win { .. }) => Worth::Loses,
        Some(Value::Draw) => Worth::Draws,
        Some(Value::Odds(_)) | None => Worth::Unknown,
    };
    let moves = valued_moves(findings).filter(|(_, value)| worth(*value) == wanted);
    moves.map(|(legal, _)| legal.written(session.rules())).collect()
}

/// Each seated player's odds by name, and then those of a draw.
fn shares<'a>(rules: &'a Rules, odds: &Odds) -> Vec<(&'a str, f64)> {
    // Past this many places there is only rounding.
    let rounded = |share: f64| (share * 1e12).round() / 1e12;
    let wins = (0..rules.seats).map(|player| (name(rules, player), odds.wins[player]));
    wins.chain([("draw", odds.draw())]).map(|(name, share)| (name, rounded(share))).collect()
}

pub(super) fn as_json(session: &Session, findings: &Findings) -> serde_json::Value {
    let (rules, solution, is_full) = (session.rules(), &findings.solution, findings.goal > Goal::Winner);
    let winner = |value: Option<Value>| Some(name(rules, value?.winner()?));
    let odds = |value: Option<Value>| match value {
        Some(Value::Odds(odds)) => {
            Some(shares(rules, &odds).into_iter().map(|(who, p)| (who.to_owned(), json!(p))).collect::<Map<_, _>>())
        }
        _ => None,
    };
    // A list that lacks some of its moves would mislead.
    let is_sorted =
        is_full && odds(solution.value).is_none() && moves_that(Worth::Unknown, session, findings).is_empty();
    let list = |worth| is_sorted.then(|| moves_that(worth, session, findings));
    let each = |(legal, value): (Move, Option<Value>)| json!({ "move": legal.written(rules), "solved": value.is_some(), "winner": winner(value), "odds": odds(value) });
    json!({
        "solved": solution.value.is_some(),
        "winner": winner(solution.value),
        "seat_wins": match findings.seat {
            Some(Ok(Seat::First)) => Some(1),
            Some(Ok(Seat::Second)) => Some(2),
            _ => None,
        },
        "moves_to_end": solution.value.and_then(Value::moves_to_end).filter(|_| is_full),
        "winning_moves": list(Worth::Wins),
        "drawing_moves": list(Worth::Draws),
        "losing_moves": list(Worth::Loses),
        "positions": findings.count.filter(|count| count.shortfall.is_none()).map(|count| count.positions),
        "odds": odds(solution.value),
        "line": (is_full && solution.value.is_some()).then(|| solution.line.iter().map(|made| made.written(rules)).collect::<Vec<_>>()),
        "legal": is_full.then(|| valued_moves(findings).map(each).collect::<Vec<_>>()),
        "complete": findings.shortfall().is_none(),
    })
}

pub(super) fn as_text(session: &Session, findings: &Findings) -> String {
    let (rules, solution) = (session.rules(), &findings.solution);
    let mut lines = vec![heading(session), styled(BOLD, &verdict(session, findings))];
    lines.extend(own_turns(session, findings));
    match solution.value {
        Some(Value::Odds(odds)) => lines.extend(table_of_odds(session, findings, &odds)),
        _ => lines.extend(lists_of_moves(session, findings)),
    }
    lines.extend(findings.seat.map(|seat| {
        let outlook = match seat {
            Ok(Seat::First) => "whoever sits first wins",
            Ok(Seat::Second) => "whoever sits second wins",
            Ok(Seat::Neither) => "neither seat can force a win",
            Err(_) => "it is not known which seat wins",
        };
        styled(BOLD, &format!("With the pie rule, {outlook}."))
    }));
    if !solution.line.is_empty() {
        let line: Vec<_> = solution.line.iter().map(|made| notation::unmistakable(rules, *made)).collect();
        lines.push(wrapped(&format!("Best play: {}", safe(&line.join(" ")))));
    }
    lines.extend(findings.count.map(|count| {
        let at_least = if count.shortfall.is_some() { "at least " } else { "" };
        let aside = if rules.uses.contains(Uses::REPEATED) { ", repetitions aside" } else { "" };
        format!("Positions that can be reached{aside}: {at_least}{}", grouped(count.positions))
    }));
    let symmetries =
        if findings.symmetries > 1 { format!(", with {} symmetries", findings.symmetries) } else { String::new() };
    lines.push(styled(
        DIM,
        &format!("{} moves tried in {:.2} s{symmetries}", grouped(solution.nodes), findings.seconds),
    ));
    lines.join("\n")
}

fn heading(session: &Session) -> String {
    let rules = session.rules();
    let options = if rules.options.is_empty() { String::new() } else { format!(" ({})", written_options(rules)) };
    let after = match session.moves().len() {
        0 => String::new(),
        made => format!(", after {}", counted(made, "move")),
    };
    safe(&format!("{}{options}{after}", rules.title)).into_owned()
}

fn verdict(session: &Session, findings: &Findings) -> String {
    let (rules, is_over) = (session.rules(), session.outcome().is_some());
    let against = if rules.seats > 2 { ", even against all the others together" } else { "" };
    match findings.solution.value {
        Some(Value::Win { player, .. }) if is_over => format!("{} has won.", name(rules, player)),
        Some(Value::Win { player, moves }) => {
            let moves = moves.filter(|_| findings.goal > Goal::Winner);
            let length = moves.map_or(String::new(), |moves| format!(" in {}", counted(moves as usize, "move")));
            format!("{} wins{length}{against}.", name(rules, player))
        }
        Some(Value::Draw) if is_over => "The game is drawn.".to_owned(),
        Some(Value::Draw) if rules.seats > 2 => "Nobody can force a win against all the others together.".to_owned(),
        Some(Value::Draw) => "Best play draws.".to_owned(),
        Some(Value::Odds(_)) => "Chance has a say. With best play, the odds are:".to_owned(),
        None if findings.solution.cannot_win.is_empty() => "Not solved.".to_owned(),
        None => {
            let players: Vec<_> =
                findings.solution.cannot_win.iter().map(|player| name(rules, *player).to_owned()).collect();
            format!("Not solved, but {} cannot force a win.", in_a_list(&players))
        }
    }
}

/// How many turns the winner takes in the line of best play, if that is whole and of several moves.
fn own_turns(session: &Session, findings: &Findings) -> Option<String> {
    let (line, Value::Win { player, moves }) = (&findings.solution.line, findings.solution.value?) else { return None };
    (moves == Some(line.len() as u32) && line.len() > 1).then_some(())?;
    let (mut machine, mut turns) = (session.root().machine().ok()?, 0);
    for (made, chosen) in line.iter().enumerate() {
        let status = machine.status();
        turns += usize::from(status.to_move() == player && (made == 0 || status.stage() == MAIN_STAGE));
        machine.play(*chosen).ok()?;
    }
    let winner = safe(name(session.rules(), player));
    Some(format!("That counts every player's moves: {winner} has {} among them.", counted(turns, "turn")))
}

fn lists_of_moves(session: &Session, findings: &Findings) -> Vec<String> {
    let (rules, mover) = (session.rules(), name(session.rules(), session.status().to_move()));
    let is_all_unknown = findings.solution.moves.iter().all(|(_, value)| value.is_none());
    let headings = [
        (Worth::Wins, format!("{mover} wins with")),
        (
            Worth::Draws,
            if rules.seats > 2 { "Nobody can force a win after".to_owned() } else { format!("{mover} draws with") },
        ),
        (Worth::Loses, format!("{mover} loses with")),
        (Worth::Unknown, "Not yet known".to_owned()),
    ];
    let line = |(worth, heading): (Worth, String)| {
        let moves = moves_that(worth, session, findings);
        (!moves.is_empty()).then(|| wrapped(&safe(&format!("  {heading}: {}", notation::joined(&moves)))))
    };
    headings.into_iter().filter(|_| !is_all_unknown).filter_map(line).collect()
}

/// The odds now and, where a player is to choose, after each move.
fn table_of_odds(session: &Session, findings: &Findings, now: &Odds) -> Vec<String> {
    let rules = session.rules();
    let row = |label: String, odds: &Odds| {
        let shares = shares(rules, odds).into_iter().map(|(_, share)| format!("{:.4}%", 100.0 * share));
        [label].into_iter().chain(shares).collect::<Vec<_>>()
    };
    let names = shares(rules, now).into_iter().map(|(name, _)| safe(name).into_owned());
    let mut rows = vec![[String::new()].into_iter().chain(names).collect(), row("now".to_owned(), now)];
    for (legal, value) in valued_moves(findings).filter(|_| !session.is_chance()) {
        if let Some(Value::Odds(odds)) = value {
            rows.push(row(format!("after {}", safe(&legal.written(rules))), &odds));
        }
    }
    let widths: Vec<_> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0)).collect();
    let padded = |(at, text): (usize, &String)| {
        let padding = " ".repeat(widths[at] - text.width());
        if at == 0 { format!("  {text}{padding}") } else { format!("  {padding}{text}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(padded).collect()).collect()
}
