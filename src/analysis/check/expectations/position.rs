//! Expectations about the position at hand.

use foldhash::HashSet;

use super::{Checked, failure, location};
use crate::analysis::check::report::{self};
use crate::language::syntax::tree::{Expr, ExprKind, Operator, Prefix, Text};
use crate::language::wording::abridged;
use crate::language::wording::{listed, quoted};
use crate::model::plain::Evaluator;
use crate::model::position::{Cause, Move, Outcome};
use crate::model::resolve::Question;
use crate::model::typed::{Op, PlayerId, Value};
use crate::play::notation::{Mistake, MoveReader};
use crate::play::session::Session;

const MOST_MOVES_NAMED: usize = 12;

fn answer(session: &Session, question: &Question) -> Result<Value, Cause> {
    let game = session.game();
    Evaluator::new(&game.rules, &question.terms, &game.layout, session.position(), session.context())
        .value(question.term)
}

pub(super) fn holds(session: &Session, expr: &Expr, question: &Question) -> Checked {
    let at = |expr: &Expr| location(session.game(), expr.span);
    if answer(session, question).map_err(|cause| cause.diagnostic(&at(expr)))? == Value::Truth(true) {
        return Ok(());
    }
    let false_part = false_part(session, expr);
    let values: Vec<String> =
        operands(false_part).into_iter().filter_map(|it| described(session, it)).take(4).collect();
    let me = abridged(&session.rules().players[session.context().me].name);
    let help = if values.is_empty() { format!("`me` is {me} here") } else { listed(&values, values.len()) };
    Err(failure(format!("{} does not hold", quoted(&at(false_part)))).help(help).into())
}

fn ask(session: &Session, expr: &Expr) -> Option<(Question, Value)> {
    let question = session.game().question(expr, session.game().source(), None).ok()?;
    let value = answer(session, &question).ok()?;
    Some((question, value))
}

/// The first condition that fails among those joined by `and`.
fn false_part<'a>(session: &Session, expr: &'a Expr) -> &'a Expr {
    let is_false = |part: &&Expr| ask(session, part).is_some_and(|(_, value)| value == Value::Truth(false));
    match &expr.kind {
        ExprKind::Brackets(inner) => false_part(session, inner),
        ExprKind::Chain(_, links) if links.iter().all(|link| link.operator == Operator::And) => {
            operands(expr).into_iter().take(16).find(is_false).map_or(expr, |part| false_part(session, part))
        }
        _ => expr,
    }
}

fn operands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Chain(first, links) => {
            [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).take(16).collect()
        }
        ExprKind::Brackets(inner) | ExprKind::Prefix(Prefix::Not, inner) => operands(inner),
        ExprKind::Prefix(_, operand) => vec![operand],
        _ => Vec::new(),
    }
}

/// What a part of a condition is worth here, if that is not plain from reading it.
fn described(session: &Session, expr: &Expr) -> Option<String> {
    let (question, value) = ask(session, expr)?;
    let is_constant = matches!(question.terms[question.term].op, Op::Constant(_));
    let is_plain = match (&expr.kind, &value) {
        (ExprKind::Literal(_) | ExprKind::Cells(_), _) | (_, Value::Truth(_)) => true,
        (_, Value::Family(_) | Value::Player(_) | Value::Kind(_)) => is_constant,
        _ => false,
    };
    let written = quoted(&location(session.game(), expr.span));
    (!is_plain).then(|| format!("{written} is {}", abridged(&value.written(session.rules()))))
}

/// The legal moves in a list, and what is wrong with the others.
fn read(session: &Session, text: &Text) -> (Vec<Move>, Vec<Mistake>) {
    let (mut reader, situation) = (MoveReader::of_whole_moves(&text.text), session.situation());
    let (mut legal, mut mistakes) = (Vec::new(), Vec::new());
    while let Some(read) = reader.next(&situation) {
        match read {
            Ok(chosen) => legal.push(chosen),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    (legal, mistakes)
}

fn named(moves: impl IntoIterator<Item = String>) -> (String, &'static str) {
    let mut moves: Vec<String> = moves.into_iter().map(|written| format!("`{}`", abridged(&written))).collect();
    moves.dedup();
    (listed(&moves, MOST_MOVES_NAMED), if moves.len() == 1 { "is" } else { "are" })
}

pub(super) fn legal(session: &Session, text: &Text) -> Checked {
    let (expected, mistakes) = read(session, text);
    let expected: HashSet<Move> = expected.into_iter().collect();
    let unexpected: Vec<&Move> = session.legal().iter().filter(|legal| !expected.contains(legal)).collect();
    let mut faults = Vec::new();
    if !mistakes.is_empty() {
        let (moves, are) = named(mistakes.iter().map(|it| text.text[it.span.start..it.span.end].to_owned()));
        faults.push(format!("{moves} {are} not legal"));
    }
    if !unexpected.is_empty() {
        let (moves, are) = named(unexpected.iter().map(|legal| legal.written(session.rules())));
        faults.push(format!("{moves} {are} legal but not listed"));
    }
    let help = mistakes.first().map_or("`expect legal` lists every legal move", |first| &first.diagnostic.message);
    if faults.is_empty() { Ok(()) } else { Err(failure(faults.join(", and ")).help(help).into()) }
}

pub(super) fn illegal(session: &Session, text: &Text) -> Checked {
    let (legal, _) = read(session, text);
    let Some(first) = legal.first() else { return Ok(()) };
    let (moves, are) = named(legal.iter().map(|legal| legal.written(session.rules())));
    let error = failure(format!("{moves} {are} legal"));
    Err(Box::new(match first.rule() {
        Some(rule) => error.also(session.rules().moves[rule].origin.location.clone(), "this rule offers it"),
        None => error.help("the player has no other move, and `pass when stuck` applies"),
    }))
}

pub(super) fn result(session: &Session, winner: Option<PlayerId>) -> Checked {
    let rules = session.rules();
    let actual = match session.outcome() {
        None => format!("the game goes on, with {} to move", abridged(&rules.players[session.status().to_move()].name)),
        Some(Outcome::Stuck) => "a player is stuck, and no rule says what happens".to_owned(),
        Some(outcome) if outcome.winner() == winner => return Ok(()),
        Some(outcome) => format!("the result is `{}`", report::result(rules, outcome.winner())),
    };
    let error = failure(format!("expected `{}`, but {actual}", report::result(rules, winner)));
    Err(Box::new(match session.deciding_rule() {
        Some(ending) => error.also(ending.origin.location.clone(), "this rule decided"),
        None => error,
    }))
}
