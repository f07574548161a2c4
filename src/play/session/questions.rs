//! What can be asked in a position: the value of an expression, and what the computer would do.

use web_time::Instant;

use super::Session;
use crate::language::diagnostic::Diagnostic;
use crate::language::syntax;
use crate::language::text::{Location, Source};
use crate::model::plain::Evaluator;
use crate::model::typed::Value;
use crate::search::player::{Decision, Player, Request};
use crate::search::{Budget, Faulted};

/// What the computer does with a turn.
pub(crate) enum Advice {
    Play(Decision),
    Swap,
}

impl Session {
    /// The value of an expression, with `me` as the player to move.
    pub(crate) fn evaluate(&self, expression: &str) -> Result<Value, Box<Diagnostic>> {
        let (game, source) = (&self.game, Source::new("eval", None, expression));
        let tree = syntax::parse_expression(&source)?;
        let question = game.question(&tree, &source, None)?;
        let mut evaluator = Evaluator::new(&game.rules, &question.terms, &game.layout, self.position(), self.context());
        Ok(evaluator.value(question.term).map_err(|cause| cause.diagnostic(&Location::new(&source, tree.span)))?)
    }

    /// What `player` would do, under the pie rule too; `None` if the game is over.
    pub(crate) fn advice(
        &self,
        player: &mut Player,
        budget: impl FnOnce() -> Budget,
        request: Request,
    ) -> Result<Option<Advice>, Box<Diagnostic>> {
        let (budget, request) = (budget(), Request { even_opening: self.may_be_swapped(), ..request });
        // Whether to swap takes half the time, and the move the rest.
        let half = Budget { deadline: budget.time_left().map(|left| Instant::now() + left / 2), ..budget.clone() };
        let failed = |faulted: Faulted| Box::new(faulted.diagnostic(&self.game));
        if self.may_swap() && player.should_swap(&self.moves, &half, &request).map_err(failed)? {
            return Ok(Some(Advice::Swap));
        }
        Ok(player.choose(&self.moves, &budget, &request).map_err(failed)?.map(Advice::Play))
    }
}
