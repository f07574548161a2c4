//! Reads a word that holds several moves, or leaves some out, by a depth-first search of the legal ones.

use crate::language::deep;
use crate::model::bits::CellSet;
use crate::model::drawing::piece_symbols;
use crate::model::position::{Choice, Move};
use crate::model::typed::{Kind, MOST_PLAYERS, PlayerId, Rules};
use crate::play::notation::form::Form;
use crate::play::notation::spelling::{CellNames, LINKS};
use crate::play::notation::words::{fold, splits_number};
use crate::play::session::Session;

/// How many moves are tried for one word, besides one for each of its bytes.
const MOST_TRIED: usize = 20_000;
/// What may stand between the parts of a turn.
const JOINERS: [&str; 4] = ["", "/", "=", "-"];
const PASSES: [&str; 2] = ["pass", "--"];

pub(super) enum Found {
    One(Vec<Move>),
    /// Two of the ways to read it.
    Several([Vec<Move>; 2]),
    TooManyWays,
    /// The moves of the reading that got furthest, and where the first that fails starts.
    None(Vec<Move>, usize),
}

/// How a word names cells. One word keeps to one way, or `d1` would also be column d and then column 1.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Names,
    Numbers,
    ColumnLetters,
}

pub(super) fn read(session: &mut Session, cells: &CellNames, word: &str) -> Found {
    match WordSearch::new(session, cells, word).run(false) {
        Found::None(..) => WordSearch::new(session, cells, word).run(true),
        found => found,
    }
}

/// The moves of a whole turn that the word gives by its two ends, if just one fits.
pub(super) fn whole_chain(session: &mut Session, cells: &CellNames, word: &str) -> Option<Vec<Move>> {
    let search = WordSearch { wants_whole_turn: true, ..WordSearch::new(session, cells, word) };
    if let Found::One(moves) = search.run(true) { Some(moves) } else { None }
}

struct Reading {
    moves: Vec<Move>,
    position: Vec<u64>,
    ends_turn: bool,
}

/// The step just read, from whose end a chain can go on.
#[derive(Clone, Copy)]
struct Landing {
    cells: CellSet,
    /// Where its name starts in the word.
    start: usize,
}

struct WordSearch<'a> {
    session: &'a mut Session,
    cells: &'a CellNames,
    word: &'a str,
    /// How many moves had been made before the word.
    first: usize,
    naming: Naming,
    skips_landings: bool,
    wants_whole_turn: bool,
    /// Digits are parted only in a longer run than this, so that `13` is never 1 and 3 where cells run to 12.
    longest_number: usize,
    /// For each kind.
    short_names: Vec<Vec<String>>,
    tries_left: usize,
    readings: Vec<Reading>,
    /// How far into the word a reading got, its moves, and where its next move starts.
    furthest: (usize, Vec<Move>, usize),
}

impl<'a> WordSearch<'a> {
    fn new(session: &'a mut Session, cells: &'a CellNames, word: &'a str) -> Self {
        let (rules, first) = (session.rules(), session.moves().len());
        let numeric = rules.board.all.iter().map(|cell| rules.board.name(cell)).filter(|name| is_number(name));
        let longest_number = numeric.map(str::len).fold(rules.numbered.len().to_string().len(), usize::max);
        let (skips_landings, wants_whole_turn, readings, furthest) = Default::default();
        let (naming, short_names, tries_left) = (Naming::Names, short_names(rules), MOST_TRIED + word.len());
        Self {
            session,
            cells,
            word,
            first,
            naming,
            skips_landings,
            wants_whole_turn,
            longest_number,
            short_names,
            tries_left,
            readings,
            furthest,
        }
    }

    fn run(mut self, skips_landings: bool) -> Found {
        let numbered = &self.session.rules().numbered;
        let has_columns = numbered.iter().any(|cells| cells.len() > 1);
        let namings =
            [(Naming::Names, true), (Naming::Numbers, !numbered.is_empty()), (Naming::ColumnLetters, has_columns)];
        for (naming, _) in namings.into_iter().filter(|(_, applies)| *applies) {
            (self.naming, self.skips_landings) = (naming, skips_landings);
            self.explore(0, None, 0);
            if self.readings.iter().any(|reading| reading.ends_turn) || self.wants_whole_turn {
                self.readings.retain(|reading| reading.ends_turn);
            }
            // Chains that differ only in where the piece paused are one game.
            let is_other = |reading: &&Reading| !skips_landings || reading.position != self.readings[0].position;
            match (self.readings.first(), self.readings.iter().skip(1).find(is_other)) {
                (Some(first), Some(second)) => return Found::Several([first.moves.clone(), second.moves.clone()]),
                _ if self.tries_left == 0 => return Found::TooManyWays,
                (Some(only), None) => return Found::One(only.moves.clone()),
                (None, _) => {}
            }
        }
        Found::None(self.furthest.1, self.furthest.2)
    }

    fn made(&self) -> &[Move] {
        &self.session.moves()[self.first..]
    }

    /// Whether the player who made the word's latest move is to move again.
    fn is_mid_turn(&self) -> bool {
        let mover: Option<PlayerId> = self.session.turns()[self.first..].last().map(|turn| turn.player);
        mover.is_some() && mover == self.session.to_move()
    }

    fn after(&mut self, chosen: Move, go_on: impl FnOnce(&mut Self)) {
        if self.tries_left > 0 {
            self.tries_left -= 1;
            if self.session.play(chosen).is_ok() {
                deep(|| go_on(self));
                self.session.undo();
            }
        }
    }

    /// Reads on from a place in the word, after so many passes in a row that were left out.
    fn explore(&mut self, at: usize, landing: Option<Landing>, passes: usize) {
        if at == self.word.len() {
            let (moves, position) = (self.made().to_vec(), self.session.position().to_vec());
            return self.readings.push(Reading { moves, position, ends_turn: !self.is_mid_turn() });
        }
        let rules = self.session.game().rules.clone();
        let legal: Vec<_> =
            self.session.legal().iter().map(|legal| (*legal, Form::of(&rules, legal.choice()))).collect();
        let joiners = if self.is_mid_turn() { &JOINERS[..] } else { &JOINERS[..1] };
        let starts = self.after_any(&[at], joiners);
        // In `a1-b2`, a1 is no move of its own.
        let starts_move = self.word[at..].starts_with(char::is_alphanumeric) || self.word[at..].starts_with("--");
        let is_cut_short = landing.is_none() && starts.len() == 1 && !starts_move && self.session.only_pass().is_none();
        if !is_cut_short && (at, self.made().len()) > (self.furthest.0, self.furthest.1.len()) {
            let is_chain = legal.iter().any(|(_, form)| form.is_step()) && self.after_any(&[at], &LINKS).len() > 1;
            let next = landing.filter(|_| is_chain).map(|landing| landing.start);
            let past_joiner = starts.iter().copied().filter(|start| *start < self.word.len()).max();
            self.furthest = (at, self.made().to_vec(), next.or(past_joiner).unwrap_or(at));
        }
        let (landing, mut is_named) = (landing.filter(|_| self.is_mid_turn()), false);
        for (chosen, form) in legal {
            let ends = match form {
                Form::Step(from, _) => {
                    let mut froms = self.after_name(&rules, &self.after_symbol(&rules, &starts, from), from);
                    froms.extend(landing.filter(|landing| landing.cells == from).map(|_| at));
                    let targets = self.after_any(&froms, &LINKS);
                    if !targets.is_empty() {
                        self.step(&rules, chosen, &targets, &mut Vec::new());
                    }
                    continue;
                }
                Form::Cells(cells) => self.after_name(&rules, &starts, cells),
                Form::Place(kind, cells) => {
                    self.after_name(&rules, &self.after_any(&starts, &[&(fold(&rules.kinds[kind].name) + "@")]), cells)
                }
                Form::Take(cells) => self.after_name(&rules, &self.after_any(&starts, &["x", ":"]), cells),
                Form::Other(choice) => self.after_word(&rules, &starts, choice),
            };
            is_named |= !ends.is_empty();
            ends.into_iter().for_each(|end| self.after(chosen, |search| search.explore(end, None, 0)));
        }
        if let Some(pass) = self.session.only_pass().filter(|_| !is_named && passes < MOST_PLAYERS) {
            self.after(pass, |search| search.explore(at, None, passes + 1));
        }
    }

    /// Makes a step, which ends on the cell named at one of `targets` or else, unnamed, leads on to it.
    fn step(&mut self, rules: &Rules, chosen: Move, targets: &[usize], visited: &mut Vec<Vec<u64>>) {
        let (_, to) = chosen.choice().cells(rules);
        for &start in targets {
            for end in self.after_name(rules, &[start], to) {
                self.after(chosen, |search| search.explore(end, Some(Landing { cells: to, start }), 0));
            }
        }
        if !self.skips_landings || targets.iter().all(|start| self.cells.at_start(&self.word[*start..]).is_empty()) {
            return;
        }
        visited.push(self.session.position().to_vec());
        self.after(chosen, |search| {
            let is_new = visited.iter().all(|earlier| earlier != search.session.position());
            let goes_on = |next: &Move| matches!(Form::of(rules, next.choice()), Form::Step(from, _) if from == to);
            let onward = search.session.legal().iter().copied().filter(|_| is_new && search.is_mid_turn());
            for next in onward.filter(goes_on).collect::<Vec<_>>() {
                search.step(rules, next, targets, visited);
            }
        });
        visited.pop();
    }

    /// The places after any of these texts, from any of these places.
    fn after_any(&self, starts: &[usize], texts: &[&str]) -> Vec<usize> {
        let fitting = |start: usize| texts.iter().filter(move |text| self.word[start..].starts_with(**text));
        let mut ends: Vec<_> =
            starts.iter().flat_map(|start| fitting(*start).map(move |text| start + text.len())).collect();
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// A step may begin with the symbol of its piece, as in `Ng1-f3`.
    fn after_symbol(&self, rules: &Rules, starts: &[usize], from: CellSet) -> Vec<usize> {
        let piece = from.single().and_then(|cell| self.session.game().layout.piece(self.session.position(), cell));
        piece.filter(|_| rules.kinds.len() > 1).map_or(starts.to_vec(), |piece| self.after_kind(starts, piece.kind, ""))
    }

    /// The places after a short name of a kind, or after another text.
    fn after_kind(&self, starts: &[usize], kind: usize, other: &str) -> Vec<usize> {
        self.after_any(starts, &self.short_names[kind].iter().map(String::as_str).chain([other]).collect::<Vec<_>>())
    }

    fn after_name(&self, rules: &Rules, starts: &[usize], cells: CellSet) -> Vec<usize> {
        let names: Vec<String> = match (self.naming, cells.single()) {
            _ if starts.is_empty() => Vec::new(),
            (Naming::Names, Some(cell)) => vec![fold(rules.board.name(cell))],
            (Naming::Names, None) => {
                let named = starts.iter().flat_map(|start| {
                    let sets = self.cells.at_start(&self.word[*start..]).into_iter();
                    sets.filter(|(set, _)| *set == cells).map(move |(_, length)| &self.word[*start..start + length])
                });
                named.map(str::to_owned).collect()
            }
            (Naming::Numbers, Some(cell)) => {
                let numbers = rules.numbered.iter().zip(1..).filter(|(numbered, _)| numbered.contains(cell));
                numbers.flat_map(|(_, number)| [format!("{number}"), format!("{number:02}")]).collect()
            }
            (Naming::ColumnLetters, Some(cell)) => rules
                .board
                .point(cell)
                .map(|point| rules.board.column_letter(point.x).to_string())
                .into_iter()
                .collect(),
            (_, None) => Vec::new(),
        };
        let mut ends = self.after_any(starts, &names.iter().map(String::as_str).collect::<Vec<_>>());
        ends.retain(|end| self.may_end_at(*end, names.iter().all(|name| is_number(name))));
        ends
    }

    fn after_word(&self, rules: &Rules, starts: &[usize], choice: Choice) -> Vec<usize> {
        let mut ends = match choice {
            Choice::Pass => self.after_any(starts, &PASSES),
            Choice::Kind(kind) if self.is_mid_turn() => self.after_kind(starts, kind, &fold(&rules.kinds[kind].name)),
            _ => self.after_any(starts, &[&fold(&choice.written(rules))]),
        };
        ends.retain(|end| !starts.contains(end) && self.may_end_at(*end, false));
        ends
    }

    /// A word that is the name of a cell is never cut up, and digits only where no longer name could be meant.
    fn may_end_at(&self, end: usize, is_numbered_cell: bool) -> bool {
        let (before, after) = (self.word[..end].bytes().rev(), self.word[end..].bytes());
        let digits = || {
            let most = self.longest_number + 1;
            before
                .take_while(u8::is_ascii_digit)
                .take(most)
                .chain(after.take_while(u8::is_ascii_digit).take(most))
                .count()
        };
        end == self.word.len()
            || self.cells.find(self.word).is_none()
                && (!splits_number(self.word, end) || is_numbered_cell && digits() > self.longest_number)
    }
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// A kind's symbol or else its initial, folded. Where each player has a symbol for it, any way to type those.
fn short_names(rules: &Rules) -> Vec<Vec<String>> {
    let drawn =
        if rules.kinds.iter().any(|kind| !kind.own_symbols.is_empty()) { piece_symbols(rules) } else { Vec::new() };
    let names = |(index, kind): (usize, &Kind)| match kind.own_symbols.is_empty() {
        true => vec![fold(&kind.symbol.clone().unwrap_or_else(|| kind.name.chars().take(1).collect()))],
        false => drawn.iter().filter(|(piece, _)| piece.kind == index).map(|(_, symbol)| fold(symbol)).collect(),
    };
    rules.kinds.iter().enumerate().map(names).collect()
}
