//! Which move a word spells.

use foldhash::HashMap;

use super::Situation;
use super::form::Form;
use super::words::{fold, splits_number};
use crate::model::bits::{Cell, CellSet};
use crate::model::position::Move;
use crate::model::typed::Rules;

/// What may stand between the two cells of a move. The last is for records alone.
pub(in crate::play) const LINKS: [&str; 5] = ["-", "->", "x", "", ":"];
const PLAIN_LINKS: &[&str] = LINKS.split_at(4).0;

/// A board's cells and holes by their folded names.
pub(in crate::play) struct CellNames {
    cells: HashMap<String, Cell>,
    /// The distinct lengths of the names, longest first.
    lengths: Vec<usize>,
    pub(super) is_for_records: bool,
}

/// A step from one place to another at the start of a word.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) form: Form,
    pub(super) end: usize,
    /// Where the second cell starts, if the word goes on from it.
    pub(super) goes_on_from: Option<usize>,
}

impl CellNames {
    pub(super) fn new(rules: &Rules) -> Self {
        Self::with(rules, HashMap::default(), false)
    }

    /// With the numbers that are second names of cells.
    pub(in crate::play) fn for_records(rules: &Rules) -> Self {
        let numbered = rules.numbered.iter().zip(1..).filter_map(|(cells, number)| Some((number, cells.single()?)));
        let names = numbered.flat_map(|(number, cell)| [(format!("{number}"), cell), (format!("{number:02}"), cell)]);
        Self::with(rules, names.collect(), true)
    }

    fn with(rules: &Rules, mut cells: HashMap<String, Cell>, is_for_records: bool) -> Self {
        let board = &rules.board;
        cells.extend((board.all | board.holes).iter().map(|cell| (fold(board.name(cell)), cell)));
        let mut lengths: Vec<usize> = cells.keys().map(String::len).collect();
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        lengths.dedup();
        Self { cells, lengths, is_for_records }
    }

    pub(in crate::play) fn find(&self, name: &str) -> Option<Cell> {
        self.cells.get(name).copied()
    }

    /// A cell, or several with `+` between them.
    pub(super) fn find_set(&self, name: &str) -> Option<CellSet> {
        self.at_start(name).first().filter(|(_, length)| *length == name.len()).map(|(cells, _)| *cells)
    }

    /// The cells and sets that a word starts with, and the lengths of their names, the longest first.
    pub(in crate::play) fn at_start(&self, word: &str) -> Vec<(CellSet, usize)> {
        let (mut found, mut so_far, mut start) = (Vec::new(), CellSet::EMPTY, 0);
        loop {
            let named = |length: &usize| Some((self.find(word.get(start..start + length)?)?, start + length));
            let here = self.lengths.iter().rev().filter_map(named).filter(|(cell, _)| !so_far.contains(*cell));
            let here: Vec<_> = here.map(|(cell, end)| (so_far | CellSet::of(cell), end)).collect();
            found.extend(&here);
            match here.into_iter().find(|(_, end)| word[*end..].starts_with('+')) {
                Some((cells, end)) => (so_far, start) = (cells, end + 1),
                None => return found.into_iter().rev().collect(),
            }
        }
    }

    /// Each way to read the start of a word as `a1-b2`, those that take all of it first.
    pub(super) fn hops(&self, word: &str) -> Vec<Hop> {
        let mut hops = Vec::new();
        let links = if self.is_for_records { &LINKS } else { PLAIN_LINKS };
        for (from, length) in self.at_start(word) {
            for link in links.iter().filter(|link| word[length..].starts_with(**link)) {
                let start = length + link.len();
                for (to, length) in self.at_start(&word[start..]) {
                    let (end, form) = (start + length, Form::Step(from, to));
                    let rest = &word[end..];
                    let is_joined = self.is_for_records && rest.starts_with([':', '/', '=']);
                    if rest.is_empty() {
                        hops.push(Hop { form, end, goes_on_from: None });
                    } else if !splits_number(word, start)
                        && !splits_number(word, end)
                        && (is_joined || rest.starts_with(['-', 'x']) || !self.at_start(rest).is_empty())
                    {
                        hops.push(Hop { form, end, goes_on_from: Some(start) });
                    }
                }
            }
        }
        hops.sort_by_key(|hop| hop.goes_on_from.is_some());
        hops
    }

    /// Each way to read a whole word as cells that are placed on, chosen or taken.
    pub(super) fn forms(&self, rules: &Rules, word: &str) -> Vec<Form> {
        let placed = word.split_once('@').and_then(|(kind, cells)| {
            Some(Form::Place(rules.kinds.iter().position(|known| fold(&known.name) == kind)?, self.find_set(cells)?))
        });
        let taken = word.strip_prefix('x').and_then(|cells| self.find_set(cells)).map(Form::Take);
        [self.find_set(word).map(Form::Cells), placed, taken].into_iter().flatten().collect()
    }
}

pub(super) struct Spelling {
    pub(super) legal: Move,
    pub(super) form: Form,
    pub(super) written: String,
    pub(super) folded: String,
}

/// The legal moves of a position.
pub(super) struct Spellings(Vec<Spelling>);

impl Spellings {
    pub(super) fn new(situation: &Situation) -> Self {
        let rules = &*situation.game.rules;
        let spell = |legal: &Move| {
            let written = legal.written(rules);
            Spelling { legal: *legal, form: Form::of(rules, legal.choice()), folded: fold(&written), written }
        };
        Self(situation.legal.iter().map(spell).collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Spelling> {
        self.0.iter()
    }

    /// The move that is this word. Letter case decides only between moves that differ in nothing else.
    pub(super) fn exact(&self, word: &str, typed: &str) -> Option<Move> {
        let alike = self.iter().filter(|spelling| spelling.folded == word);
        alike.min_by_key(|spelling| spelling.written != typed).map(|spelling| spelling.legal)
    }

    pub(super) fn of_form(&self, form: Form) -> Option<Move> {
        self.iter().find(|spelling| spelling.form == form).map(|spelling| spelling.legal)
    }

    pub(super) fn has_steps(&self) -> bool {
        self.iter().any(|spelling| spelling.form.is_step())
    }

    /// The moves that begin with this word: as they are written, or failing that as `a1b2` or `a1xb2`.
    pub(super) fn beginning_with(&self, word: &str) -> Vec<Move> {
        let begins = |whole: &str| whole.starts_with(word) && !splits_number(whole, word.len());
        let with_link = |link: &&str| -> Vec<Move> {
            let fits = |spelling: &&Spelling| match spelling.form {
                Form::Step(..) => begins(&spelling.folded.replacen('-', link, 1)),
                _ => *link == "-" && begins(&spelling.folded),
            };
            self.iter().filter(fits).map(|spelling| spelling.legal).collect()
        };
        PLAIN_LINKS.iter().map(with_link).find(|fitting| !fitting.is_empty()).unwrap_or_default()
    }
}
