//! Checks the reading and changing of hands.

use super::checker::Checker;
use super::{Checked, Failed};
use crate::language::diagnostic::Code;
use crate::language::syntax::tree::Expr;
use crate::language::text::Span;
use crate::language::wording::abridged;
use crate::model::typed::{KindId, Op, TermId, Type, Value};

impl Checker<'_> {
    /// The player that the arguments of `hand` stand for, and the kind if they name one.
    pub(super) fn hand_of(&mut self, arguments: &[Expr], span: Span) -> Checked<(TermId, Option<TermId>)> {
        let (player, kind) = self.player_and_kind(arguments)?;
        if let Some(Value::Kind(kind)) = kind.and_then(|kind| self.constant(kind))
            && self.rules.kinds[*kind].hands.is_none()
        {
            let name = abridged(&self.rules.kinds[*kind].name);
            return Err(self.no_hand(
                span,
                format!("`{name}` is in no `hand` statement, so it never runs out"),
                &format!("hand 0 of {name}"),
            ));
        }
        Ok((player.map_or_else(|| self.make(Op::Me, &[], Type::Player, span), Ok)?, kind))
    }

    /// The player and the kind of the hand after `set` or `add … to`.
    pub(super) fn changed_hand(&mut self, arguments: &[Expr], span: Span) -> Checked<[TermId; 2]> {
        if let Some(extra) = arguments.get(2) {
            let error = self.error(Code::WrongType, extra.span, "`hand` takes a player and a kind, and no more");
            return Err(error.help("write `hand`, `hand(next)`, `hand(pawn)` or `hand(next, pawn)`").into());
        }
        let (player, kind) = self.hand_of(arguments, span)?;
        let kinds = &self.rules.kinds;
        let limited: Vec<KindId> = (0..kinds.len()).filter(|kind| kinds[*kind].hands.is_some()).collect();
        match (kind, &limited[..]) {
            (Some(kind), _) => Ok([player, kind]),
            (None, [only]) => Ok([player, self.terms.constant(Value::Kind(*only))]),
            (None, []) => {
                Err(self.no_hand(span, "there is no `hand` statement, so no hand to change".to_owned(), "hand 0"))
            }
            (None, [first, ..]) => {
                let name = abridged(&kinds[*first].name);
                let error = self.error(Code::WrongType, span, "several kinds are in hand, so a change has to name one");
                Err(error.help(format!("write `hand({name})`, or `hand(next, {name})` for another player's")).into())
            }
        }
    }

    fn no_hand(&self, span: Span, message: String, statement: &str) -> Failed {
        if self.uncertain || self.program.outline.may_have_lost(&["hand"]) {
            return Failed(None);
        }
        self.error(Code::WrongType, span, message).help(format!("add `{statement}` to start with an empty hand")).into()
    }

    /// A player, a kind, both in that order, or neither.
    pub(super) fn player_and_kind(&mut self, written: &[Expr]) -> Checked<(Option<TermId>, Option<TermId>)> {
        Ok(match written {
            [] => (None, None),
            [only] => match self.expr(only)? {
                player if self.ty(player) == Type::Player => (Some(player), None),
                kind => (None, Some(self.coerce(kind, Type::Kind, only.span)?)),
            },
            [player, kind, ..] => (Some(self.expect(player, Type::Player)?), Some(self.expect(kind, Type::Kind)?)),
        })
    }

    /// `start 4 seed on …`, where the number is read as a player.
    pub(super) fn missing_of(&self, number: Span) -> Failed {
        let (text, location) = (self.quote(number), self.location(number));
        let error = self.error(Code::WrongType, number, format!("`{text}` is a number, but a player is needed here"));
        let mended = format!("{} of", location.text());
        error.help(format!("for so many pieces on a cell, write `{text} of`")).fix(location, mended).into()
    }
}
