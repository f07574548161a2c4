//! The shipped games, with a picture of each in play.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::messages::{Answer, Refusal};
use crate::engine::game::Game;
use crate::language::source::{self, FAMILIES, GameFamily};
use crate::language::syntax::{self, tree::StatementKind};
use crate::language::text::Source;
use crate::language::wording::abridged;
use crate::model::rng::Rng;
use crate::play::render::board::{self, Marks};
use crate::play::session::Session;

/// A picture has a move for every so many cells, and no more moves than this.
const CELLS_A_MOVE: usize = 2;
const MOST_MOVES: usize = 20;

pub(super) fn shipped(name: &str) -> Result<Arc<Source>, Refusal> {
    source::shipped(name).ok_or_else(|| Refusal(format!("There is no game `{}`.", abridged(name))))
}

pub(super) fn shelves() -> Answer {
    let game = |(name, summary): &(&str, &str)| -> Answer {
        let title =
            syntax::parse(&shipped(name)?).0.statements.into_iter().find_map(|statement| match statement.kind {
                StatementKind::Game { title, .. } => Some(title.text),
                _ => None,
            });
        Ok(json!({ "name": name, "title": title, "summary": summary }))
    };
    let shelf = |family: &GameFamily| {
        Ok(json!({ "family": family.title, "games": family.games.iter().map(game).collect::<Result<Json, _>>()? }))
    };
    FAMILIES.iter().map(shelf).collect()
}

pub(super) fn picture(name: &str) -> Answer {
    let mut session = Session::new(Game::compile(&shipped(name)?, &[])?)?;
    // Each game has its own seed, so that those on the same board do not look alike.
    let mut rng = Rng::new(name.bytes().fold(0, |seed, byte| Rng::new(seed).next() ^ u64::from(byte)));
    for _ in 0..(session.rules().board.all.len() / CELLS_A_MOVE).min(MOST_MOVES) {
        if session.outcome().is_none() {
            session.play(session.random_move(&mut rng))?;
        }
    }
    Ok(board::bare_svg(session.game(), session.position(), &Marks::default()).into())
}
