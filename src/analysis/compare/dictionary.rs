//! Moves as words, and the translation of one game's words into another's.

use foldhash::{HashMap, HashSet};

use crate::model::bits::Cell;
use crate::model::position::{Choice, Move};
use crate::model::typed::{KindId, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Form {
    /// The move is written as one name, whatever it does.
    Naming,
    Placing(u8),
    Moving,
    Taking,
}

/// A part of a move that a disguise may rename. Any word may stand for any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Word {
    /// Fills up the spelling of a short move.
    Blank,
    /// Each player has verbs of their own, so that `X@b2` and `O@b2` can both stand for `b2`.
    Form(u8, Form),
    Cell(Cell),
    Number(i64),
    Kind(KindId),
    Quoted(usize),
    Pass,
}

pub(super) type Spelling = [Word; 3];

pub(super) fn spelling(rules: &Rules, mover: usize, made: Move) -> Spelling {
    let (verb, first, second) = match made.choice() {
        Choice::Place { kind, to } if rules.writes_kinds => (Form::Placing(kind as u8), Word::Cell(to), Word::Blank),
        Choice::Place { to, .. } | Choice::Cell(to) => (Form::Naming, Word::Cell(to), Word::Blank),
        Choice::Sow { from, .. } => (Form::Naming, Word::Cell(from), Word::Blank),
        Choice::Sets { to, .. } => (Form::Naming, Word::Number(to.index() as i64), Word::Blank),
        Choice::Move { from, to } | Choice::Pair { from, to } => (Form::Moving, Word::Cell(from), Word::Cell(to)),
        Choice::Take(cell) => (Form::Taking, Word::Cell(cell), Word::Blank),
        Choice::Pass => (Form::Naming, Word::Pass, Word::Blank),
        Choice::Number(number) => (Form::Naming, Word::Number(number), Word::Blank),
        Choice::Kind(kind) => (Form::Naming, Word::Kind(kind), Word::Blank),
        Choice::Word(word) => (Form::Naming, Word::Quoted(word), Word::Blank),
    };
    [Word::Form(mover as u8, verb), first, second]
}

impl Word {
    /// How it is written, if it is a name.
    pub(super) fn name(self, rules: &Rules) -> Option<String> {
        match self {
            Self::Blank | Self::Form(..) => None,
            Self::Cell(cell) => Some(rules.board.name(cell).to_owned()),
            Self::Number(number) => Some(number.to_string()),
            Self::Kind(kind) => Some(rules.kinds[kind].name.clone()),
            Self::Quoted(word) => Some(rules.words[word].clone()),
            Self::Pass => Some("pass".to_owned()),
        }
    }

    /// The word of the second game that is written as this one is in the first.
    pub(super) fn namesake(self, [first, second]: [&Rules; 2]) -> Option<Self> {
        let kind = |kind: KindId| second.kinds.iter().position(|other| other.name == first.kinds[kind].name);
        match self {
            Self::Cell(cell) => {
                second.board.find(first.board.name(cell)).filter(|at| second.board.all.contains(*at)).map(Self::Cell)
            }
            Self::Kind(own) => kind(own).map(Self::Kind),
            Self::Form(mover, Form::Placing(own)) => {
                kind(own.into()).map(|kind| Self::Form(mover, Form::Placing(kind as u8)))
            }
            Self::Quoted(word) => second.words.iter().position(|other| *other == first.words[word]).map(Self::Quoted),
            Self::Blank | Self::Form(..) | Self::Number(_) | Self::Pass => Some(self),
        }
    }
}

/// No two words have the same translation.
#[derive(Clone, Debug)]
pub(super) struct Dictionary {
    translations: HashMap<Word, Word>,
    taken: HashSet<Word>,
    /// Whether a word was ever looked for and not found.
    pub(super) was_lacking: bool,
}

impl Dictionary {
    pub(super) fn new(pairs: impl IntoIterator<Item = (Word, Word)>) -> Self {
        let translations: HashMap<_, _> = pairs.into_iter().chain([(Word::Blank, Word::Blank)]).collect();
        Self { taken: translations.values().copied().collect(), translations, was_lacking: false }
    }

    /// With each cell that is still free translated by its name.
    pub(super) fn with_namesakes(mut self, rules: [&Rules; 2]) -> Self {
        for cell in rules[0].board.all.iter().map(Word::Cell) {
            cell.namesake(rules).map(|namesake| self.learn(cell, namesake));
        }
        self
    }

    pub(super) fn translated(&mut self, spelling: Spelling) -> Option<Spelling> {
        let translated = spelling.map(|word| self.translations.get(&word).copied());
        self.was_lacking |= translated.contains(&None);
        Some([translated[0]?, translated[1]?, translated[2]?])
    }

    /// Says whether the word is new, or `None` if the translation goes against what is known.
    fn learn(&mut self, word: Word, translation: Word) -> Option<bool> {
        match self.translations.get(&word) {
            Some(known) => (*known == translation).then_some(false),
            None => self.taken.insert(translation).then(|| self.translations.insert(word, translation).is_none()),
        }
    }

    /// Makes one move the translation of another if nothing forbids that, and gives the words that were new.
    pub(super) fn learn_move(&mut self, spelling: Spelling, translation: Spelling) -> Option<Vec<Word>> {
        let mut new = Vec::new();
        for (word, translation) in spelling.into_iter().zip(translation) {
            let Some(is_new) = self.learn(word, translation) else {
                self.forget(&new);
                return None;
            };
            new.extend(is_new.then_some(word));
        }
        Some(new)
    }

    pub(super) fn forget(&mut self, words: &[Word]) {
        for word in words {
            self.translations.remove(word).map(|translation| self.taken.remove(&translation));
        }
    }

    /// What the second game calls each cell of the first. Cells that no move names are paired off in order.
    pub(super) fn cells(&self, rules: [&Rules; 2]) -> Vec<(String, String)> {
        let whole = self.clone().with_namesakes(rules);
        let mut spare = rules[1].board.all.iter().map(Word::Cell).filter(|cell| !whole.taken.contains(cell));
        let entry = |cell: Word| {
            let translation = whole.translations.get(&cell).copied().or_else(|| spare.next())?;
            Some((cell.name(rules[0])?, translation.name(rules[1])?))
        };
        rules[0].board.all.iter().map(Word::Cell).filter_map(entry).collect()
    }

    /// The kinds, numbers and words that have other names in the second game.
    pub(super) fn other_renamings(&self, rules: [&Rules; 2]) -> Vec<(String, String)> {
        let name = |word: Word, rules| match word {
            Word::Form(_, Form::Placing(kind)) => Word::Kind(kind.into()).name(rules),
            _ => word.name(rules),
        };
        let others = self.translations.iter().filter(|(word, _)| !matches!(word, Word::Cell(_)));
        let mut names: Vec<_> = others.filter_map(|(a, b)| Some((name(*a, rules[0])?, name(*b, rules[1])?))).collect();
        names.retain(|(a, b)| a != b);
        names.sort_unstable();
        names.dedup();
        names
    }
}
