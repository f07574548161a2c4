//! Moves and records at the prompt. A record may arrive a line at a time, and is then gathered before it is played.

use super::{Complaint, Repl, Reply, commands};
use crate::front::terminal::println;
use crate::language::diagnostic::Diagnostic;
use crate::language::wording::counted;
use crate::model::position::Move;
use crate::play::notation::{Mistake, MoveReader};
use crate::play::record;
use crate::play::session::Session;

/// Of a longer run of moves, only the last is told.
const MOST_TOLD: usize = 8;
const LONGEST_RECORD: usize = 1 << 20;

/// The lines of a record so far.
pub(super) struct Gathered {
    text: String,
    is_whole_game: bool,
}

/// What a line would do, all of it being legal.
pub(super) struct TriedLine {
    pub(super) moves: Vec<Move>,
    swapped_after: Option<usize>,
    note: Option<String>,
}

pub(super) fn try_line(session: &mut Session, line: &str) -> Result<TriedLine, Mistake> {
    let made = session.moves().len();
    // Neither someone who has to pass and types a move, nor one who types `15` where cells run to 9, means two moves.
    let is_one_word = !line.contains(char::is_whitespace) && line != "--";
    let is_number = line.len() == 2 && line.parse::<u8>().is_ok() && session.rules().numbered.is_empty();
    let is_plain = is_one_word && (session.only_pass().is_some() || is_number);
    let spoken = spoken_move(session, line).filter(|_| session.trying(|session| session.play_text(line)).is_err());
    if let Some(spoken) = spoken {
        return Ok(TriedLine { moves: vec![spoken], swapped_after: session.swapped_after(), note: None });
    }
    session.trying(|session| {
        let note = if is_plain { session.play_text(line).map(|()| None) } else { record::play(session, line) }?;
        Ok(TriedLine { moves: session.moves()[made..].to_vec(), swapped_after: session.swapped_after(), note })
    })
}

/// The one move that a line gives as it might be said aloud: `b 2`, `X on b2`, `move a1 to b2`.
pub(super) fn spoken_move(session: &Session, line: &str) -> Option<Move> {
    const FILLERS: [&str; 8] = ["play", "move", "put", "place", "from", "to", "on", "at"];
    let mover = &session.rules().players[session.to_move()?].name;
    let is_said = |word: &&str| !word.is_empty() && !FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word));
    let words: Vec<&str> = line.split([' ', ',']).filter(is_said).collect();
    let read = |words: &[&str]| {
        let joins_numbers =
            words.windows(2).any(|pair| pair[0].ends_with(char::is_numeric) && pair[1].starts_with(char::is_numeric));
        let closed_up = words.join(if joins_numbers { "-" } else { "" });
        let mut reader = MoveReader::of_whole_moves(&closed_up);
        let found = reader.next(&session.situation())?.ok()?;
        reader.next(&session.situation()).is_none().then_some(found)
    };
    read(&words).or_else(|| read(words.split_first().filter(|(first, _)| first.eq_ignore_ascii_case(mover))?.1))
}

pub(super) fn play(repl: &mut Repl, tried: TriedLine) -> Reply {
    let table = repl.table_mut()?;
    table.require_unfinished()?;
    if table.puzzle_turns().is_some() {
        return super::puzzle::attempt(repl, &tried.moves);
    }
    let untold = if tried.moves.len() > MOST_TOLD { tried.moves.len() - 1 } else { 0 };
    if untold > 0 {
        println(format!("Played {}. The last:", counted(tried.moves.len(), "move")));
    }
    for index in 0..=tried.moves.len() {
        if tried.swapped_after == Some(table.session.moves().len()) && table.session.may_swap() {
            table.swap();
        }
        match tried.moves.get(index) {
            Some(chosen) if index < untold => table.session.play(*chosen)?,
            Some(chosen) => table.make(*chosen)?,
            None => {}
        }
    }
    tell(tried.note);
    repl.play_on()
}

fn tell(note: Option<String>) {
    note.inspect(|note| println(format!("Note: {note}.")));
}

/// Puts a game from its beginning in place of the present one, which is kept if the record does not fit.
pub(super) fn replace_game(
    repl: &mut Repl,
    read: impl FnOnce(&mut Session) -> Result<Option<String>, Box<Diagnostic>>,
) -> Reply {
    let table = repl.table_mut()?;
    let is_set_up = table.session.moves().is_empty();
    let mut session = if is_set_up { table.session.clone() } else { table.session.restarted(table.file_game()?)? };
    let note = read(&mut session)?;
    println(format!("Read a game of {}.", counted(session.moves().len(), "move")));
    table.switch_to(session);
    table.view().latest_move().inspect(|news| println(news));
    tell(note);
    table.show()
}

/// Takes a line that belongs to a record which is not a plain list on one line. `None` for any other.
pub(super) fn gather(repl: &mut Repl, line: &str) -> Option<Reply> {
    let rules = repl.table.as_ref()?.session.game().rules.clone();
    let is_command = commands::find(commands::split(line.trim_start_matches(':')).0).is_some();
    let Some(mut gathered) = repl.gathered.take() else {
        let may_be_record = !is_command && !line.starts_with('#');
        let is_whole_game = may_be_record && record::is_whole_game(line, &rules);
        let is_open = may_be_record && record::is_left_open(line, &rules);
        repl.gathered = (is_whole_game || is_open).then(|| Gathered { text: line.to_owned(), is_whole_game });
        let waits = is_open || line.ends_with(']') && !line.starts_with(';');
        return repl.gathered.is_some().then(|| if waits { Ok(()) } else { finish(repl) });
    };
    let is_open = |text: &str| record::is_left_open(text, &rules);
    // In a whole game, a blank line may follow the tags, and a comment may hold anything.
    let breaks_off = (is_command || line.is_empty() && !gathered.text.trim_end().ends_with(']'))
        && !(gathered.is_whole_game && is_open(&gathered.text) && !line.starts_with(':'));
    if !breaks_off {
        gathered.text = gathered.text + "\n" + line;
    }
    let is_done = match gathered.is_whole_game {
        true => record::is_finished(&gathered.text, &rules),
        false => line.contains([')', '}']) && !is_open(&gathered.text),
    };
    let goes_on = !breaks_off && !is_done && gathered.text.len() < LONGEST_RECORD;
    repl.gathered = Some(gathered);
    let reply = if goes_on { Ok(()) } else { finish(repl) };
    if breaks_off && is_command {
        reply.unwrap_or_else(|complaint| complaint.print());
        return None;
    }
    Some(reply)
}

/// Plays what has been gathered.
pub(super) fn finish(repl: &mut Repl) -> Reply {
    match repl.gathered.take() {
        Some(Gathered { text, is_whole_game: true }) => {
            replace_game(repl, |session| record::play(session, &text).map_err(|mistake| mistake.diagnostic))
        }
        Some(Gathered { text, .. }) => {
            let tried = try_line(&mut repl.table_mut()?.session, &text);
            play(repl, tried.map_err(|mistake| Complaint::from(mistake.diagnostic))?)
        }
        None => Ok(()),
    }
}
