//! Moves as words, and the translation of one game's words into another's.

use foldhash::{HashMap, HashSet};

use crate::model::bits::{Cell, CellSet};
use crate::model::position::{Choice, Move, Verb};
use crate::model::typed::{KindId, Rules, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Form {
    /// The move is written as one name, whatever it does.
    Naming,
    Placing(u8),
    Moving,
    Taking,
}

/// A part of a move that a disguise may rename. Sets aside, any word may stand for any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Word {
    /// Fills up the spelling of a short move.
    Blank,
    /// Each player has forms of their own, so that `X@b2` and `O@b2` can both stand for `b2`.
    Form(u8, Form),
    Cell(Cell),
    /// Several cells, which can only stand for the set of their translations.
    Set(Target),
    Number(i64),
    Kind(KindId),
    Quoted(usize),
    Pass,
}

pub(super) type Spelling = [Word; 3];

pub(super) fn spelling(rules: &Rules, mover: usize, made: Move) -> Spelling {
    let placing = |kind: KindId| if rules.writes_kinds { Form::Placing(kind as u8) } else { Form::Naming };
    let (form, first, second) = match made.choice() {
        Choice::Place { kind, to } => (placing(kind), Word::Cell(to), Word::Blank),
        Choice::Cell(cell) | Choice::Sow { from: cell, .. } => (Form::Naming, Word::Cell(cell), Word::Blank),
        Choice::Move { from, to } | Choice::Pair { from, to } => (Form::Moving, Word::Cell(from), Word::Cell(to)),
        Choice::Take(cell) => (Form::Taking, Word::Cell(cell), Word::Blank),
        Choice::Sets { verb, to } => match verb {
            Verb::Place(kind) => (placing(kind), Word::of(to), Word::Blank),
            Verb::Choose => (Form::Naming, Word::of(to), Word::Blank),
            Verb::Move { from } | Verb::Pair { from } => (Form::Moving, Word::of(from), Word::of(to)),
            Verb::Take => (Form::Taking, Word::of(to), Word::Blank),
        },
        Choice::Pass => (Form::Naming, Word::Pass, Word::Blank),
        Choice::Number(number) => (Form::Naming, Word::Number(number), Word::Blank),
        Choice::Kind(kind) => (Form::Naming, Word::Kind(kind), Word::Blank),
        Choice::Word(word) => (Form::Naming, Word::Quoted(word), Word::Blank),
    };
    [Word::Form(mover as u8, form), first, second]
}

impl Word {
    fn of(target: Target) -> Self {
        target.cell().map_or(Self::Set(target), Self::Cell)
    }

    pub(super) fn is_set(self) -> bool {
        matches!(self, Self::Set(_))
    }

    /// For a set, the one that `translate` makes of its cells in the second game.
    fn image(self, [first, second]: [&Rules; 2], translate: impl Fn(Self) -> Option<Self>) -> Option<Self> {
        let Self::Set(target) = self else { return None };
        let cell = |cell: Cell| if let Self::Cell(image) = translate(Self::Cell(cell))? { Some(image) } else { None };
        let cells: CellSet = first.targets.cells(target).iter().map(cell).collect::<Option<_>>()?;
        second.targets.intern(&cells).map(Self::of)
    }

    /// How it is written, if it is a name.
    pub(super) fn name(self, rules: &Rules) -> Option<String> {
        match self {
            Self::Blank | Self::Form(..) | Self::Set(_) => None,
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
            Self::Set(_) => self.image([first, second], |cell| cell.namesake([first, second])),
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
            None if word.is_set() != translation.is_set() => None,
            None => self.taken.insert(translation).then(|| self.translations.insert(word, translation).is_none()),
        }
    }

    /// Translates the sets of a move whose cells all have their translations.
    pub(super) fn learn_sets(&mut self, spelling: Spelling, rules: [&Rules; 2]) {
        for set in spelling.into_iter().filter(|word| word.is_set()) {
            if !self.translations.contains_key(&set)
                && let Some(image) = set.image(rules, |cell| self.translations.get(&cell).copied())
            {
                self.learn(set, image);
            }
        }
    }

    /// Whether every set goes where its cells do. One that was guessed may not.
    pub(super) fn keeps_sets(&self, rules: [&Rules; 2]) -> bool {
        let mut sets = self.translations.iter().filter(|(word, _)| word.is_set());
        sets.all(|(set, translation)| {
            set.image(rules, |cell| self.translations.get(&cell).copied()) == Some(*translation)
        })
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
