//! Runs the tests in a rule file.

mod outlook;
mod position;

use std::sync::Arc;

use super::explore::{Allowance, Exploration};
use super::findings::with_game;
use super::{Options, Report, settings};
use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{Expr, Name, StatementKind, Test, TestStepKind, Text};
use crate::language::text::{Location, Span};
use crate::language::wording::{abridged, nearest};
use crate::model::resolve::{Question, Setting};
use crate::model::typed::{Literal, PlayerId, Type};
use crate::play::notation::Mistake;
use crate::play::session::Session;
use crate::search::Root;

/// A step of a test with its names looked up. A result is its winner, or `None` for a draw.
enum TestStep<'a> {
    Position(&'a Text),
    Play(&'a Text),
    Holds(&'a Expr, Question),
    Legal(&'a Text),
    Illegal(&'a Text),
    Perft(&'a [u64]),
    Solved(Option<PlayerId>),
    Result(Option<PlayerId>),
    Never(Option<PlayerId>),
}

type Checked = Result<(), Box<Diagnostic>>;

/// What the tests of one file share.
struct Runner<'a> {
    report: &'a mut Report,
    allowance: Allowance,
    effort: f64,
    explorations: Vec<(Outset, Game, Exploration)>,
}

/// Where an exploration began: the values of the options, the position that was given, and the moves played.
type Outset = (Vec<Literal>, Option<Arc<[u64]>>, Vec<String>);

fn outset(Root { game, moves }: Root) -> Outset {
    let rules = &*game.rules;
    let written = moves.iter().map(|made| made.written(rules)).collect();
    (rules.options.iter().map(|option| option.value).collect(), rules.opening.clone(), written)
}

/// The exploration has been made from that root already.
pub(super) fn run(game: &Game, (root, exploration): (Root, Exploration), options: &Options, report: &mut Report) {
    // Tests are written for the options' defaults, whatever is being explored.
    let is_default = game.rules.options.iter().all(|option| option.value == option.default);
    let can_serve = is_default && !exploration.ran_out_of_targets();
    let explorations = vec![(outset(root), root.game.clone(), exploration)];
    let mut runner = Runner { report, allowance: options.allowance(), effort: options.effort.max(1.0), explorations };
    for statement in &game.program.files[0].1.statements {
        let StatementKind::Test(test) = &statement.kind else { continue };
        let settings = settings_of(game, test);
        let errors =
            match if can_serve && settings.is_empty() { Ok(game.clone()) } else { game.with_settings(&settings) } {
                Ok(game) => runner.run(&game, test),
                Err(errors) => errors,
            };
        if runner.allowance.is_stopped() {
            return;
        }
        let counts = &mut runner.report.tests;
        *if errors.is_empty() { &mut counts.passed } else { &mut counts.failed } += 1;
        for error in errors {
            let is_in_the_rules =
                |it: &Location| it.source.name != game.source().name || !lies_in(it.span, statement.span);
            runner.report.diagnostics.push(match &error.location {
                Some(at) if is_in_the_rules(at) => {
                    settings::found_with(error, &settings).also(location(game, test.title.span), "in this test")
                }
                Some(_) => error,
                None => error.at(location(game, test.title.span)),
            });
        }
    }
}

fn settings_of(game: &Game, test: &Test) -> Vec<Setting> {
    let setting = |(name, value): &(Name, Literal)| Setting {
        name: name.text.clone(),
        value: *value,
        location: Some(location(game, name.span)),
    };
    test.settings.iter().map(setting).collect()
}

fn location(game: &Game, span: Span) -> Location {
    Location::new(game.source(), span)
}

fn lies_in(part: Span, whole: Span) -> bool {
    whole.start <= part.start && part.end <= whole.end
}

impl Runner<'_> {
    fn run(&mut self, game: &Game, test: &Test) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut session = Session::new(game.clone()).map_err(|error| errors.push(*error)).ok();
        for written in &test.steps {
            // Once a move or a position has failed, the rest is only looked over.
            let (step, session_now) = match (resolve(game, &written.kind), &mut session) {
                (Ok(TestStep::Position(text)), session) => {
                    let at = location(game, text.span);
                    let located = |error: Box<Diagnostic>| if error.location.is_none() { error.at(at) } else { *error };
                    *session = Session::at(game, &text.text).map_err(|error| errors.push(located(error))).ok();
                    continue;
                }
                (Ok(step), Some(session)) if !self.allowance.is_stopped() => (step, session),
                (step, _) => {
                    errors.extend(step.err().map(|error| *error));
                    continue;
                }
            };
            let Err(mut error) = self.take(&step, session_now, test).map_err(|error| *error) else { continue };
            if error.code == Code::TestFailed {
                error.message = format!("test \"{}\": {}", abridged(&test.title.text), error.message);
            }
            error.location.get_or_insert_with(|| location(game, written.span));
            errors.push(if error.board.is_none() { with_its_game(error, session_now) } else { error });
            if matches!(step, TestStep::Play(_)) {
                session = None;
            }
        }
        errors
    }

    fn take(&mut self, step: &TestStep, session: &mut Session, test: &Test) -> Checked {
        match *step {
            TestStep::Position(_) => Ok(()),
            TestStep::Play(text) => {
                session.play_text(&text.text).map_err(|mistake| located(mistake, text, session.game()))
            }
            TestStep::Holds(expr, ref question) => position::holds(session, expr, question),
            TestStep::Legal(text) => position::legal(session, text),
            TestStep::Illegal(text) => position::illegal(session, text),
            TestStep::Result(winner) => position::result(session, winner),
            TestStep::Perft(counts) => self.perft(session, counts),
            TestStep::Solved(winner) => self.solved(session, winner),
            TestStep::Never(winner) => self.never(session, winner, test),
        }
    }
}

/// Adds the present board, and the moves so far unless the error has its own.
fn with_its_game(mut error: Diagnostic, session: &Session) -> Diagnostic {
    let own = error.moves.take();
    let error = with_game(error, session.game(), session.moves());
    Diagnostic { moves: own.or(error.moves), ..error }
}

/// Points at the very move that is at fault, unless a rule is.
fn located(Mistake { span, mut diagnostic, .. }: Mistake, text: &Text, game: &Game) -> Box<Diagnostic> {
    let narrow = Span { start: text.span.start + span.start, end: text.span.start + span.end };
    let is_in_step = game.source().text.get(narrow.start..narrow.end) == text.text.get(span.start..span.end);
    diagnostic.location.get_or_insert_with(|| location(game, if is_in_step { narrow } else { text.span }));
    diagnostic
}

fn resolve<'a>(game: &Game, step: &'a TestStepKind) -> Result<TestStep<'a>, Box<Diagnostic>> {
    let winner = |name: &Option<Name>| name.as_ref().map(|name| player(game, name)).transpose();
    Ok(match step {
        TestStepKind::Play(text) => TestStep::Play(text),
        TestStepKind::Position(text) => TestStep::Position(text),
        TestStepKind::Holds(expr) => TestStep::Holds(expr, game.question(expr, game.source(), Some(Type::Truth))?),
        TestStepKind::Legal(text) => TestStep::Legal(text),
        TestStepKind::Illegal(text) => TestStep::Illegal(text),
        TestStepKind::Perft(counts) => TestStep::Perft(counts),
        TestStepKind::Solved(name) => TestStep::Solved(winner(name)?),
        TestStepKind::Result(name) => TestStep::Result(winner(name)?),
        TestStepKind::Never(name) => TestStep::Never(winner(name)?),
    })
}

fn player(game: &Game, name: &Name) -> Result<PlayerId, Box<Diagnostic>> {
    let names = || game.rules.players.iter().map(|player| player.name.as_str());
    names().position(|known| known == name.text).ok_or_else(|| {
        let (at, message) = (location(game, name.span), format!("there is no player `{}`", abridged(&name.text)));
        let error = Diagnostic::new(Code::UnknownName, message).at(at.clone());
        Box::new(match nearest(&name.text, names()) {
            Some(near) => error.help(format!("did you mean `{near}`?")).fix(at, near),
            None => error.help(format!("the players are {}", names().map(abridged).collect::<Vec<_>>().join(", "))),
        })
    })
}

fn failure(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::TestFailed, message)
}
