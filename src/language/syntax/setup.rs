//! Builds the statements that set a game up.

use super::grammar::{Builder, Built, Pair, Parts, Rule};
use super::tree::{BoardShape, KindDeclaration, Let, LetBody, Name, Named, PlayerDeclaration, StatementKind};
use super::words;

impl Builder<'_> {
    pub(super) fn statement(&self, parts: &mut Parts) -> Built<StatementKind> {
        let label = self.label(parts);
        let pair = parts.part();
        match pair.as_rule() {
            Rule::move_rule => self.move_rule(label, pair).map(|rule| StatementKind::Move(rule.into())),
            Rule::ending => self.ending(label, pair).map(StatementKind::Ending),
            Rule::leave => self.leave(label, pair).map(StatementKind::Leave),
            Rule::pieces => self.pieces(Parts::of(pair)),
            rule => self.setting(rule, Parts::after_keyword(pair)),
        }
    }

    fn setting(&self, rule: Rule, mut parts: Parts) -> Built<StatementKind> {
        Ok(match rule {
            Rule::game => StatementKind::Game {
                title: self.text(parts.part()),
                base: parts.after(Rule::kw_extends).map(|base| self.text(base)),
            },
            Rule::about => StatementKind::About(self.text(parts.part())),
            Rule::picture => StatementKind::Picture(self.text(parts.part())),
            Rule::drawing => StatementKind::Drawing(self.text(parts.part())),
            Rule::shade => StatementKind::Shade {
                cells: self.expression(parts.part())?,
                player: parts.after(Rule::kw_for).map(|player| self.name(player)),
            },
            Rule::numbering => StatementKind::Numbering {
                items: self.expression(parts.part())?,
                from_bottom: parts.after(Rule::kw_from).is_some_and(|row| row.as_rule() == Rule::kw_bottom),
                from_right: parts.has(Rule::kw_right),
            },
            Rule::piles => StatementKind::Piles,
            Rule::may_swap => StatementKind::MaySwap,
            Rule::option => StatementKind::Option {
                name: self.name(parts.part()),
                default: self.literal(parts.part())?,
                bounds: match (parts.after(Rule::kw_in), parts.after(Rule::dots)) {
                    (Some(lowest), Some(highest)) => Some((self.number(lowest)?, self.number(highest)?)),
                    _ => None,
                },
            },
            Rule::players => StatementKind::Players {
                seats: parts.optional(Rule::seats).map(|seats| self.atom(Parts::of(seats).part())).transpose()?,
                players: parts.map(|player| self.player(Parts::of(player))).collect(),
            },
            Rule::board => StatementKind::Board {
                shape: self.shape(parts.part())?,
                without: self.optional_expression(parts.after(Rule::kw_without))?,
            },
            Rule::hand => StatementKind::Hand {
                count: self.expression(parts.part())?,
                kinds: if parts.has(Rule::kw_of) { self.named_list(&mut parts)? } else { Vec::new() },
                player: parts.after(Rule::kw_for).map(|player| self.name(player)),
            },
            Rule::start => StatementKind::Start {
                count: self.amount(&mut parts)?,
                words: parts
                    .by_ref()
                    .take_while(|word| word.as_rule() != Rule::kw_on)
                    .map(|word| self.name(word))
                    .collect(),
                cells: self.expression(parts.part())?,
            },
            Rule::value => {
                StatementKind::Value { amount: self.expression(parts.part())?, cells: self.next_clause(&mut parts)? }
            }
            Rule::definition => StatementKind::Let(self.definition(parts)?),
            Rule::var => StatementKind::Var {
                name: self.declared(parts.part(), "var")?,
                initial: self.expression(parts.part())?,
                each: parts.has(Rule::kw_each),
            },
            Rule::drop => StatementKind::Drop(self.name(parts.part())),
            _ => unreachable!("{rule:?} is no statement"),
        })
    }

    fn player(&self, mut parts: Parts) -> PlayerDeclaration {
        PlayerDeclaration {
            name: self.name(parts.part()),
            symbol: parts.optional(Rule::text).map(|symbol| self.text(symbol)),
            facing: parts.after(Rule::kw_facing).map(|way| self.name(way)),
        }
    }

    fn shape(&self, pair: Pair) -> Built<BoardShape> {
        Ok(match pair.as_rule() {
            Rule::tracks => {
                let points = |track| Parts::of(track).map(|point| self.name(point)).collect();
                BoardShape::Tracks(Parts::after_keyword(pair).map(points).collect())
            }
            Rule::cells => BoardShape::Cells(self.named_list(&mut Parts::after_keyword(pair))?),
            _ => {
                let mut parts = Parts::of(pair);
                BoardShape::Sized { name: self.name(parts.part()), sizes: self.items(&mut Parts::of(parts.part()))? }
            }
        })
    }

    fn pieces(&self, mut parts: Parts) -> Built<StatementKind> {
        let shared = parts.has(Rule::kw_shared);
        let kinds = parts.skip(1).map(Parts::of).map(|mut kind| {
            let named = self.named(kind.part(), &mut kind)?;
            Ok(KindDeclaration { named, symbols: kind.map(|symbol| self.text(symbol)).collect() })
        });
        Ok(StatementKind::Pieces { shared, kinds: kinds.collect::<Built<_>>()? })
    }

    fn named(&self, first: Pair, rest: &mut Parts) -> Built<Named> {
        Ok(match rest.after(Rule::dots) {
            Some(last) => Named::Range(self.atom(first)?, self.expression(last)?),
            None => Named::One(self.name(first)),
        })
    }

    fn named_list(&self, parts: &mut Parts) -> Built<Vec<Named>> {
        let mut list = Vec::new();
        while let Some(first) = parts.optional(Rule::name).or_else(|| parts.optional(Rule::number)) {
            list.push(self.named(first, parts)?);
        }
        Ok(list)
    }

    fn definition(&self, mut parts: Parts) -> Built<Let> {
        let name = self.declared(parts.part(), "let")?;
        let parameters =
            parts.optional(Rule::parameters).into_iter().flat_map(Parts::of).map(|name| self.name(name)).collect();
        let body = match parts.optional(Rule::effects) {
            Some(effects) => LetBody::Effects(self.effects(effects)?),
            None => LetBody::Value(self.expression(parts.part())?),
        };
        Ok(Let { name, parameters, body })
    }

    /// The name of a `let` or `var`, which must not read as an effect.
    fn declared(&self, pair: Pair, keyword: &str) -> Built<Name> {
        let name = self.name(pair);
        let Some(effect) = words::find(words::EFFECTS, &name.text).filter(|effect| *effect != words::SHIFT) else {
            return Ok(name);
        };
        let message = format!("a `{keyword}` cannot be called `{}`, because `{effect}` starts an effect", name.text);
        Err(self.error(name.span, message).help(format!("choose another name, such as `my_{effect}`")).into())
    }
}
