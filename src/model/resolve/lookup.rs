//! Finds what a name means, or the name that was meant.

use super::builtins::{self, BUILTINS};
use super::checker::Checker;
use super::outline::{Meaning, Sort};
use super::{Checked, Failed};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{BoardShape, Expr, Name, Named, StatementKind};
use crate::language::syntax::{habits, words};
use crate::language::text::Span;
use crate::language::wording::{abridged, nearest};
use crate::model::bits::CellSet;
use crate::model::typed::{TermId, Type, Value};

/// The one kind of a game that declares none.
pub(super) const DEFAULT_KIND: &str = "piece";

impl Checker<'_> {
    /// A name at `at`, with its arguments if it is called; `whole` covers both.
    pub(super) fn name(&mut self, name: &str, at: Span, arguments: Option<&[Expr]>, whole: Span) -> Checked<TermId> {
        let plain = match self.scope.locals.iter().rfind(|(local, _)| local == name) {
            Some((_, term)) => Some(term.ok_or(Failed(None))?),
            None => match self.program.outline.meaning(name, self.scope.level) {
                Some(Meaning::Value(item)) => return self.declared(item, arguments, whole),
                Some(Meaning::Broken) => return Err(Failed(None)),
                Some(Meaning::Member(_)) => Some(self.member(name).ok_or(Failed(None))?),
                None if name == DEFAULT_KIND && self.rules.kinds.iter().any(|kind| kind.name == name) => {
                    self.member(name)
                }
                None => self.cell(name).filter(|_| !self.is_hidden_from_base(name)),
            },
        };
        // A player `X` or a cell `x` cannot be called, so `x(it)` is still the built-in.
        match (plain, builtins::find(name), arguments) {
            (Some(term), _, None) => Ok(term),
            (_, Some(builtin), _) => self.builtin(builtin, at, arguments, whole),
            (Some(term), None, Some(_)) => {
                let message = format!("`{}` is {}, and takes no arguments", abridged(name), self.ty(term).described());
                Err(self
                    .error(Code::WrongType, whole, message)
                    .help("remove the brackets, or put an operator before them")
                    .into())
            }
            (None, None, _) => Err(self.unknown(name, at)),
        }
    }

    /// A name that may be a numeral, where a player or a kind is wanted.
    pub(super) fn player_or_kind(&mut self, name: &Name) -> Checked<TermId> {
        match self.member(&name.text) {
            Some(kind) if name.text.starts_with(|first: char| first.is_ascii_digit()) => Ok(kind),
            _ => self.name(&name.text, name.span, None, name.span),
        }
    }

    pub(super) fn named_player(&mut self, name: &Name) -> Checked<TermId> {
        let player = self.player_or_kind(name)?;
        self.coerce(player, Type::Player, name.span)
    }

    pub(super) fn kind_named(&mut self, name: &str, span: Span) -> Checked<TermId> {
        let kinds: Vec<&str> = self.rules.kinds.iter().map(|kind| kind.name.as_str()).collect();
        match kinds.iter().position(|kind| *kind == name) {
            Some(kind) => Ok(self.terms.constant(Value::Kind(kind))),
            None if self.uncertain => Err(Failed(None)),
            None => {
                let error = self.error(
                    Code::UnknownName,
                    span,
                    format!("there is no kind of piece called `{}`", abridged(name)),
                );
                Err(self.suggest(error, name, &kinds, format!("the kinds are {}", abridged(&kinds.join(", ")))).into())
            }
        }
    }

    /// One name in `{…}`.
    pub(super) fn listed_cell(&mut self, name: &Name) -> Checked<TermId> {
        self.spend(1, 0, name.span)?;
        let term = match self.cell(&name.text) {
            Some(cell) if self.scope.locals.iter().all(|(local, _)| *local != name.text) => cell,
            _ => self.name(&name.text, name.span, None, name.span)?,
        };
        self.coerce(term, Type::Cells, name.span)
    }

    fn member(&mut self, name: &str) -> Option<TermId> {
        let player = self.rules.players.iter().position(|player| player.name == name).map(Value::Player);
        let kind = || self.rules.kinds.iter().position(|kind| kind.name == name).map(Value::Kind);
        let is_kind_here = matches!(
            self.program.outline.meaning(name, self.scope.level),
            Some(Meaning::Member(item)) if Some(item) != self.program.outline.one(Sort::Players)
        );
        let value = if is_kind_here { kind() } else { player.or_else(kind) };
        Some(self.terms.constant(value?))
    }

    fn cell(&mut self, name: &str) -> Option<TermId> {
        let board = &self.rules.board;
        Some(self.terms.constant(Value::Cells(CellSet::of(board.find(name)?) & board.all)))
    }

    /// Whether a cell with a built-in's name is new in a variant of the file being checked.
    fn is_hidden_from_base(&self, name: &str) -> bool {
        let is_named = |cell: &Name| cell.text.eq_ignore_ascii_case(name);
        let declares = |statement: &StatementKind| match statement {
            StatementKind::Board { shape: BoardShape::Tracks(tracks), .. } => tracks.iter().flatten().any(is_named),
            StatementKind::Board { shape: BoardShape::Cells(cells), .. } => {
                cells.iter().any(|cell| matches!(cell, Named::One(cell) if is_named(cell)))
            }
            _ => false,
        };
        let mut statements = self.program.files[self.scope.level..].iter().flat_map(|(_, file)| &file.statements);
        self.scope.level > 0 && builtins::find(name).is_some() && !statements.any(|statement| declares(&statement.kind))
    }

    pub(super) fn knows_here(&self, name: &str) -> bool {
        self.knows(name) || self.scope.locals.iter().any(|(local, _)| local == name)
    }

    /// Whether a name means anything in the file, local names aside.
    pub(super) fn knows(&self, name: &str) -> bool {
        self.program.outline.meaning(name, self.scope.level).is_some()
            || self.rules.kinds.iter().any(|kind| kind.name == name)
            || self.rules.board.find(name).is_some()
            || builtins::find(name).is_some()
    }

    pub(super) fn unknown(&mut self, name: &str, span: Span) -> Failed {
        let board = &self.rules.board;
        let digits = name.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let like_cell =
            name.len() - digits.len() <= 2 && !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
        if like_cell {
            return if self.uncertain { Failed(None) } else { self.off_the_board(name, span).into() };
        }
        if words::find(words::EFFECTS, name).is_some_and(|effect| effect != words::SHIFT) {
            let message = format!("`{name}` starts an effect, but a value is needed here");
            return self.error(Code::UnknownName, span, message).help(habits::NO_ELSE).into();
        }
        // A suggestion looks at every name, so a file with thousands of mistakes gets only the first few.
        self.suggestions += 1;
        let declared = if self.suggestions <= 50 { self.program.outline.names(self.scope.level) } else { Vec::new() };
        let locals = self.scope.locals.iter().map(|(local, _)| local.as_str());
        let cells = board.all.iter().map(|cell| board.name(cell)).filter(|_| self.suggestions <= 50);
        let names: Vec<&str> =
            locals.chain(declared).chain(BUILTINS.iter().map(|builtin| builtin.name)).chain(cells).collect();
        if self.uncertain && nearest(name, names.iter().copied()).is_none() {
            return Failed(None);
        }
        let error = self.error(Code::UnknownName, span, format!("nothing is called `{}`", abridged(name)));
        let help = if self.program.outline.stages.iter().any(|(stage, _)| stage == name) {
            format!("that is a stage: go to it with `continue {}`", abridged(name))
        } else if self.scope.level > 0 {
            "the base uses this name, so a variant that replaces its declaration has to keep it".to_owned()
        } else {
            format!("declare it, as in `let {} = …`, or use a built-in name", abridged(name))
        };
        self.suggest(error, name, &names, help).into()
    }

    pub(super) fn off_the_board(&self, name: &str, span: Span) -> Diagnostic {
        let board = &self.rules.board;
        let error = self.error(Code::UnknownName, span, format!("the board has no cell `{}`", abridged(name)));
        match (board.all.iter().next(), board.all.iter().last()) {
            (Some(first), Some(last)) => {
                error.help(format!("its cells run from `{}` to `{}`", board.name(first), board.name(last)))
            }
            _ => error.help("cells cannot be named before the board is made"),
        }
    }

    /// Adds the nearest of `names` as help and as a fix, or else `help`.
    pub(super) fn suggest(&self, error: Diagnostic, name: &str, names: &[&str], help: String) -> Diagnostic {
        match (nearest(name, names.iter().copied()), error.location.clone()) {
            (Some(meant), Some(location)) => error.help(format!("did you mean `{meant}`?")).fix(location, meant),
            _ => error.help(help),
        }
    }
}
