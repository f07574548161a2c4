//! The commands that say who plays, and how well.

use super::{Complaint, Computer, Repl, Reply};
use crate::front::terminal::println;
use crate::language::wording::{abridged, grouped, in_a_list};
use crate::play::notation::Draft;
use crate::play::session::{read_seconds, setting_words};
use crate::search::player::Level;

pub(super) fn ai(repl: &mut Repl, players: &str) -> Reply {
    seat(repl, players, true)
}

pub(super) fn human(repl: &mut Repl, players: &str) -> Reply {
    seat(repl, players, false)
}

fn seat(repl: &mut Repl, players: &str, is_computer: bool) -> Reply {
    let table = repl.table_mut()?;
    for player in table.seating.find(players, table.session.rules())? {
        table.seating.is_computer[player] = is_computer;
    }
    println(table.view().who_plays());
    if table.is_computers_turn() { repl.play_on() } else { Ok(()) }
}

pub(super) fn names(repl: &mut Repl, names: &str) -> Reply {
    let table = repl.table_mut()?;
    if !names.is_empty() {
        // With no commas, each word is a name.
        let list =
            if names.contains([',', ';']) { names.to_owned() } else { names.replace(" and ", " ").replace(' ', ",") };
        table.seating.set_names(&list, table.session.rules())?;
    }
    println(table.view().who_plays());
    if (1..table.seating.names.len()).any(|player| table.seating.is_computer.get(player) == Some(&true)) {
        println("Type `human all` to let everyone play for themselves.");
    }
    Ok(())
}

pub(super) fn level(repl: &mut Repl, words: &str) -> Reply {
    let (mut computer, mut seating) = (repl.computer, repl.table.as_ref().map(|table| table.seating.clone()));
    for word in setting_words(words) {
        // A number alone is seconds.
        let for_all = word.strip_prefix("all=").or(read_seconds(&word).is_err().then_some(&word));
        match (for_all.and_then(Level::named), read_seconds(&word), seating.as_mut()) {
            (Some(level), _, seating) => {
                computer.level = level;
                seating.into_iter().for_each(|seating| seating.levels = Default::default());
            }
            (_, Ok(time), seating) => {
                computer = Computer { time, nodes: None, ..computer };
                seating.into_iter().for_each(|seating| seating.nodes = Default::default());
            }
            (_, _, Some(seating)) if word.contains('=') => seating.set_levels(&word, repl.table()?.session.rules())?,
            _ => {
                let help =
                    "type `easy`, `medium`, `hard`, or `all=1` to `all=10`; a number alone is the seconds for a move";
                return Err(Complaint::new(format!("there is no level `{}`", abridged(&word)), help));
            }
        }
    }
    repl.computer = computer;
    let strength = |computer: Computer| {
        let limit = computer
            .nodes
            .map_or(format!("{} s", computer.time.as_secs_f64()), |nodes| format!("{} nodes", grouped(nodes)));
        format!("{}, with up to {limit} a move", computer.level.name())
    };
    let mut each = Vec::new();
    if let Some((table, seating)) = repl.table.as_mut().zip(seating) {
        table.seating = seating;
        let seats = 0..table.session.rules().seats;
        each =
            seats.map(|player| (table.view().player(player), strength(computer.at(&table.seating, player)))).collect();
    }
    if each.iter().all(|(_, told)| *told == each[0].1) {
        println(format!("The computer's level is {}.", each.pop().map_or(strength(computer), |(_, told)| told)));
    } else {
        let each: Vec<String> = each.iter().map(|(player, told)| format!("for {player} it is {told}")).collect();
        println(format!("The computer's level depends on the side: {}.", in_a_list(&each)));
    }
    if Level::named(words.trim()).is_some() && read_seconds(words.trim()).is_ok() {
        println(format!("For level {0} of 10, type `level all={0}`.", words.trim()));
    }
    Ok(())
}

pub(super) fn swap(repl: &mut Repl, _: &str) -> Reply {
    let table = repl.table_mut()?;
    table.require_unfinished()?;
    if !table.session.has_pie_rule() {
        let help = "start it with `--swap` for that; `ai` and `human` hand a player over at any time";
        return Err(Complaint::new("this game is played without the pie rule", help));
    } else if !table.session.may_swap() {
        return Err(Complaint::plain("only the second player can swap, in place of their first move"));
    }
    table.swap();
    repl.play_on()
}

pub(super) fn resign(repl: &mut Repl, named: &str) -> Reply {
    let table = repl.table_mut()?;
    table.require_unfinished()?;
    let (rules, status) = (table.session.rules(), table.session.status());
    let playing: Vec<_> = status.players_after(status.previous(status.to_move(), rules.seats), rules.seats).collect();
    let player = match table.seating.find(named, rules)?[..] {
        [] => playing.iter().copied().find(|player| !table.seating.is_computer[*player]),
        [player] if playing.contains(&player) => Some(player),
        _ => None,
    };
    let player = player.ok_or_else(|| Complaint::new("who resigns?", "name one player who is still in the game"))?;
    if playing.len() == 2 {
        table.seating.resigned = Some(player);
        return table.show();
    }
    // Going out is no move, so the others play on from a new position.
    let mut draft = Draft::of(table.session.game(), table.session.position());
    draft.drop_out(rules, player);
    table.start_from(draft)?;
    println(format!("{} resigns, and the others play on.", table.view().player(player)));
    repl.play_on()
}
