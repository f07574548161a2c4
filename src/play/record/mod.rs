//! Games as people write them down. `docs/records.md` lists the forms.
//!
//! Each word is first read as a plain move. Only one that fails is searched for moves that are joined or left out.

mod main_line;
mod setup;
mod sgf;
#[cfg(test)]
mod tests;
mod word;

use std::sync::Arc;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::{Location, Source, Span};
use crate::language::wording::abridged;
use crate::model::bits::CellSet;
use crate::model::position::Move;
use crate::model::typed::{MAIN_STAGE, Rules};
use crate::play::notation::meaning::refuse;
use crate::play::notation::spelling::CellNames;
use crate::play::notation::words::Folded;
use crate::play::notation::{Mistake, MoveReader};
use crate::play::session::Session;
use main_line::MainLine;
use word::Found;

/// Makes the moves of a record, up to the first that fails. Its error has the moves before it.
/// The answer is a note for the reader, if the record may have been misunderstood.
pub(crate) fn play(session: &mut Session, text: &str) -> Result<Option<String>, Mistake> {
    let (cells, first) = (CellNames::for_records(session.rules()), session.moves().len());
    let mut replay = Replay { session, typed: text, cells, has_result: false };
    let played = if sgf::is_sgf(text) { sgf::play(&mut replay) } else { replay.text() };
    session.forget_undone();
    if let Err(mut mistake) = played {
        mistake.diagnostic.moves.get_or_insert_with(|| session.written_moves());
        return Err(mistake);
    }
    let may_skip_i =
        !session.skips_i() && !sgf::is_sgf(text) && seems_to_skip_i(session.rules(), &session.moves()[first..]);
    Ok(may_skip_i.then(|| "no move is in column I: if the record's columns skip I, give `--skip-i`".to_owned()))
}

/// As [`play`], with an error that points into the file.
pub(crate) fn play_file(session: &mut Session, file: &Arc<Source>) -> Result<Option<String>, Box<Diagnostic>> {
    let whole = Location::new(file, Span { start: 0, end: file.text.len() });
    play(session, &file.text).map_err(|mistake| mistake.placed_in(&whole).into())
}

/// Whether a text is a game from its beginning, with tags or in SGF, and no mere list of moves.
pub(crate) fn is_whole_game(text: &str, rules: &Rules) -> bool {
    sgf::is_sgf(text) || main_line::has_tags(text, rules)
}

/// Whether a bracket or a comment of the text is still open.
pub(crate) fn is_left_open(text: &str, rules: &Rules) -> bool {
    if sgf::is_sgf(text) { sgf::is_left_open(text) } else { main_line::is_left_open(text, rules) }
}

/// Whether nothing more can belong to a whole game.
pub(crate) fn is_finished(text: &str, rules: &Rules) -> bool {
    let has_result = text.split_whitespace().next_back().is_some_and(main_line::is_result);
    (has_result || sgf::is_sgf(text)) && !is_left_open(text, rules)
}

/// Whether many moves fall on both sides of column I, and none in it.
fn seems_to_skip_i(rules: &Rules, moves: &[Move]) -> bool {
    const COLUMN_I: usize = 8;
    const FEWEST_CELLS: usize = 16;
    let cells =
        moves.iter().map(|made| made.choice().cells(rules)).fold(CellSet::EMPTY, |all, (from, to)| all | from | to);
    let columns: Vec<usize> = cells.iter().filter_map(|cell| Some(rules.board.point(cell)?.x)).collect();
    let is_split = columns.iter().any(|x| *x < COLUMN_I) && columns.iter().any(|x| *x > COLUMN_I);
    columns.len() >= FEWEST_CELLS && is_split && !columns.contains(&COLUMN_I) && rules.board.skipping_i().is_some()
}

fn refusal(span: Span, message: impl Into<String>, help: impl Into<String>) -> Mistake {
    Mistake { span, diagnostic: Diagnostic::new(Code::IllegalMove, message).help(help).into(), is_well_formed: true }
}

fn second_game(span: Span) -> Mistake {
    refusal(span, "the record holds more than one game", "give one game at a time")
}

struct Replay<'a> {
    session: &'a mut Session,
    typed: &'a str,
    cells: CellNames,
    /// Whether the record has given its result, after which no move can come.
    has_result: bool,
}

impl Replay<'_> {
    fn text(&mut self) -> Result<(), Mistake> {
        let line = MainLine::read(self.typed, self.session.rules());
        // What can be read as a plain list of moves is one, whatever else it might be.
        if line.as_ref().is_ok_and(|line| !line.has_tags && !line.has_comments) {
            let first = self.session.moves().len();
            if self.session.play_text(self.typed).is_ok() {
                return Ok(());
            }
            self.session.go_back_to(first);
        }
        let line = line?;
        line.setup.iter().try_for_each(|setup| setup.apply(self.session))?;
        self.read(line.folded, &line.asides)
    }

    /// `asides` are the places of the words that stood alone in round brackets.
    fn read(&mut self, folded: Folded, asides: &[usize]) -> Result<(), Mistake> {
        let mut reader = MoveReader::over(self.typed, folded);
        let mut previous: Option<(usize, String)> = None;
        loop {
            let (first, is_mid_turn) = (self.session.moves().len(), self.session.status().stage() != MAIN_STAGE);
            let Some(plainly) = self.plain_word(&mut reader) else { return Ok(()) };
            let (mut word, span) = (reader.word().clone(), reader.span());
            let is_aside = asides.binary_search(&span.start).is_ok();
            if is_aside && !is_mid_turn || plainly.is_err() && self.passes_over(&word.text) {
                self.session.go_back_to(first);
                continue;
            } else if self.has_result {
                self.session.go_back_to(first);
                return Err(second_game(span));
            }
            word.trim_end(&['+', '#', '!', '?', '.']);
            let read = match plainly {
                Err(mistake) if mistake.diagnostic.code == Code::IllegalMove => {
                    self.session.go_back_to(first);
                    self.search(&word, previous.as_ref())
                }
                other => other,
            };
            let is_attached = self.typed[..span.start]
                .trim_end()
                .strip_suffix('(')
                .is_some_and(|before| !before.ends_with(char::is_whitespace));
            match read {
                Err(_) if is_aside && !is_attached => self.session.go_back_to(first),
                read => read?,
            }
            previous = Some((first, word.text));
        }
    }

    /// Makes the moves of the next word as a plain list would give them.
    fn plain_word(&mut self, reader: &mut MoveReader) -> Option<Result<(), Mistake>> {
        loop {
            let made = reader.next(&self.session.situation())?.and_then(|chosen| self.make(&[chosen], reader.span()));
            if made.is_err() {
                reader.leave_word();
            }
            if !reader.is_within_word() {
                return Some(made);
            }
        }
    }

    fn make(&mut self, moves: &[Move], span: Span) -> Result<(), Mistake> {
        let made = moves.iter().try_for_each(|chosen| self.session.play(*chosen));
        made.map_err(|diagnostic| Mistake { span, diagnostic, is_well_formed: true })
    }

    /// Takes note of a mark, a result or a change of sides, and says whether the word was one.
    fn passes_over(&mut self, word: &str) -> bool {
        let is_number = |part: &str| part.parse::<u32>().is_ok();
        let is_score = word.split_once('-').is_some_and(|(first, second)| is_number(first) && is_number(second));
        let is_final_score = is_score && self.session.outcome().is_some() && self.cells.at_start(word).is_empty();
        if main_line::is_result(word) || is_final_score {
            self.has_result = true;
        } else if word == "swap" && self.session.may_swap() {
            self.session.swap();
        } else {
            return main_line::is_mark(word);
        }
        true
    }

    /// `previous` is the word before, and how many moves had been made before that.
    fn search(&mut self, word: &Folded, previous: Option<&(usize, String)>) -> Result<(), Mistake> {
        let span = word.span(0, word.text.len());
        let quote = abridged(&self.typed[span.start..span.end]);
        match word::read(self.session, &self.cells, &word.text) {
            Found::One(moves) => self.make(&moves, span),
            Found::Several(readings) => {
                let rules = self.session.rules();
                let alike = readings[0].iter().zip(&readings[1]).take_while(|(a, b)| a == b).count().saturating_sub(1);
                let written =
                    |moves: &[Move]| moves.iter().map(|made| made.written(rules)).collect::<Vec<_>>().join(" ");
                let [one, other] = readings.map(|moves| abridged(&written(&moves[alike..])));
                let message = format!("`{quote}` is ambiguous: it can be read in more than one way");
                Err(refusal(span, message, format!("write out each move, as in {one}, or as in {other}")))
            }
            Found::TooManyWays => {
                Err(refusal(span, format!("`{quote}` leaves too many ways open to try"), "write out each move"))
            }
            Found::None(..) if previous.is_some_and(|previous| self.finishes_chain(previous)) => {
                self.search(word, None)
            }
            Found::None(moves, start) => {
                self.make(&moves, span)?;
                Err(refuse(&self.session.situation(), &self.cells, self.typed, word, start))
            }
        }
    }

    /// A chain may end where its first step does. If the word before was taken for that step alone, reads it again.
    fn finishes_chain(&mut self, (first, word): &(usize, String)) -> bool {
        let (&[step], false) = (&self.session.moves()[*first..], self.session.status().stage() == MAIN_STAGE) else {
            return false;
        };
        self.session.go_back_to(*first);
        let chain = word::whole_chain(self.session, &self.cells, word);
        self.make(chain.as_deref().unwrap_or(&[step]), Span::default()).is_ok() && chain.is_some()
    }
}
