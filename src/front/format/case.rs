//! Restores the usual letter case of keywords, built-ins and cells.
//!
//! Declared names are exact, and all else is read in any case. So a word keeps its meaning as long as neither its old
//! nor its new spelling is declared, in the file or in a base.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::language::syntax::tree::{BoardShape, File, StatementKind};
use crate::language::syntax::{self, Mention, Role, Sort, TokenKind, Tokens, Usage};
use crate::language::text::Source;
use crate::model::resolve::{DROPPABLE, Program, builtins};

/// The tokens to write differently.
pub(super) fn respellings(source: &Arc<Source>, tokens: &Tokens, roles: &[Role]) -> HashMap<usize, String> {
    let is_keyword = |&index: &usize| matches!(roles[index], Role::Keyword | Role::Clause | Role::Operator);
    let keywords =
        (0..tokens.len()).filter(is_keyword).map(|index| (index, tokens.spelled(index).to_ascii_lowercase()));
    let mut changes: HashMap<usize, String> =
        keywords.filter(|(index, lower)| lower != tokens.spelled(*index)).collect();

    let program = Program::load(source);
    // A base that cannot be read might declare anything.
    let Some(names) = Names::of(&program) else { return changes };
    for mention in syntax::mentions(&program.files[0].1) {
        // A name inside a `say` text is no token, and stays.
        let token = tokens.list.binary_search_by_key(&mention.span, |token| token.span).ok();
        changes.extend(token.zip(names.usual(&mention)));
    }
    for index in (0..tokens.len()).filter(|&index| roles[index] == Role::Move) {
        let cell = |index| names.cell_in_move(tokens.written(index));
        let joins_cells = tokens.is(index, "-") && cell(index - 1).is_some() && cell(index + 1).is_some();
        changes.extend(cell(index).or(joins_cells.then(|| "-".to_owned())).map(|usual| (index, usual)));
    }
    changes
}

#[derive(Default)]
struct Names<'a> {
    declared: HashSet<&'a str>,
    labels: HashSet<&'a str>,
    /// Kinds and texts in lower case, as a move may be one.
    choices: HashSet<String>,
    /// Listed cells, by their names in lower case.
    cells: HashMap<String, &'a str>,
    /// How many letters a cell's name starts with, on a board that names its cells itself.
    letters: Option<usize>,
}

impl<'a> Names<'a> {
    fn of(program: &'a Program) -> Option<Self> {
        let kinds = |file: &'a File| file.statements.iter().map(|statement| &statement.kind);
        let is_broken = |(_, file): &'a (_, File)| kinds(file).any(|kind| matches!(kind, StatementKind::Broken { .. }));
        let lacks_base =
            kinds(&program.files.last()?.1).any(|kind| matches!(kind, StatementKind::Game { base: Some(_), .. }));
        if lacks_base || program.files.iter().any(is_broken) {
            return None;
        }
        let mut names = Self::default();
        let mut has_board = false;
        for (source, file) in &program.files {
            for mention in syntax::mentions(file) {
                names.learn(&mention, has_board);
            }
            let tokens = Tokens::new(&source.text);
            let texts = (0..tokens.len()).filter(|&index| tokens.kind(index) == Some(TokenKind::Text));
            let words =
                texts.flat_map(|index| tokens.written(index).split(|next| !syntax::is_name_character(next)).take(2));
            names.choices.extend(words.map(str::to_lowercase));
            for kind in kinds(file) {
                if let (false, StatementKind::Board { shape, .. }) = (has_board, kind) {
                    has_board = true;
                    names.letters = match shape {
                        BoardShape::Sized { sizes, .. } => Some(if sizes.len() == 3 { 2 } else { 1 }),
                        BoardShape::Tracks(_) | BoardShape::Cells(_) => None,
                    };
                }
            }
        }
        Some(names)
    }

    fn learn(&mut self, mention: &Mention<'a>, board_is_replaced: bool) {
        let name = mention.name;
        match mention.usage {
            Usage::Declares(Sort::Cell) if board_is_replaced => {}
            Usage::Declares(Sort::Cell) => drop(self.cells.entry(name.to_lowercase()).or_insert(name)),
            Usage::Declares(Sort::Label) => drop(self.labels.insert(name)),
            Usage::Declares(Sort::Stage) => {}
            Usage::Declares(sort) => {
                self.declared.insert(name);
                self.choices.extend((sort == Sort::Kind).then(|| name.to_lowercase()));
            }
            _ => {}
        }
    }

    fn usual(&self, mention: &Mention) -> Option<String> {
        let name = mention.name;
        let builtin = || builtins::find(name).map(|builtin| builtin.name.to_owned());
        let usual = match mention.usage {
            Usage::Word => return Some(name.to_ascii_lowercase()),
            Usage::Label => {
                let lower = name.to_ascii_lowercase();
                let is_label = self.labels.contains(name) || self.labels.contains(lower.as_str());
                return (!is_label && DROPPABLE.iter().any(|(word, _)| *word == lower)).then_some(lower);
            }
            Usage::Value => self.cell(name).or_else(builtin),
            Usage::Call => builtin(),
            Usage::Cell => self.cell(name),
            Usage::Declares(_) | Usage::Stage => None,
        };
        usual.filter(|usual| !self.declared.contains(name) && !self.declared.contains(usual.as_str()))
    }

    fn cell(&self, name: &str) -> Option<String> {
        let Some(letters) = self.letters else {
            return self.cells.get(&name.to_lowercase()).map(|&name| name.to_owned());
        };
        let (head, digits) = name.split_at_checked(letters)?;
        let fits = head.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !digits.is_empty()
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        let (level, rest) = name.split_at_checked(letters - 1).filter(|_| fits)?;
        Some(level.to_ascii_uppercase() + &rest.to_ascii_lowercase())
    }

    fn cell_in_move(&self, word: &str) -> Option<String> {
        self.cell(word).filter(|_| !self.choices.contains(&word.to_lowercase()))
    }
}
