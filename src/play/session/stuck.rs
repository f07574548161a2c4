//! The error for a player who has no move when no rule says what happens.

use crate::engine::game::Game;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::text::Location;
use crate::language::wording::abridged;
use crate::model::position::{Layout, Position, Status};
use crate::model::typed::{Action, MAIN_STAGE, Trigger};

/// The caller adds the moves that led to this position.
pub(crate) fn stuck_error(game: &Game, position: &Position) -> Diagnostic {
    let (rules, layout) = (&*game.rules, &*game.layout);
    let me = Status::of(position).to_move();
    let hands: Vec<usize> = (0..rules.kinds.len()).filter_map(|kind| layout.hand_at(me, kind)).collect();
    let only_places = rules.moves.iter().all(|it| matches!(it.action, Action::Place { .. } | Action::PlaceSet { .. }));
    let cures = "say what happens with `lose when stuck`, `draw when stuck` or `pass when stuck`";
    let help = if rules.moves.is_empty() {
        "there is no move rule: add one, such as `place on empty`".to_owned()
    } else if only_places && layout.set(position, Layout::EMPTY_AT).is_empty() {
        format!("the board is full: add `draw when no empty`, or {cures}")
    } else if only_places && !hands.is_empty() && hands.iter().all(|at| position[*at] == 0) {
        format!("their hand is empty: give them more pieces or a `move` rule, or {cures}")
    } else {
        cures.to_owned()
    };
    let message = format!("{} has no move, and no rule says what happens", abridged(&rules.players[me].name));
    let mut origins = rules.stages[MAIN_STAGE].rules.iter().map(|rule| &rules.moves[*rule].origin);
    let location = origins.find(|origin| !origin.inherited).map_or_else(|| game.heading(), |it| it.location.clone());
    let silent = rules.endings.iter().filter(|ending| ending.trigger != Trigger::AfterMove);
    let silent = silent.map(|ending| (&ending.origin, "this does not apply there"));
    let forbidding = rules.leaves.iter().map(|leave| (&leave.origin, "this can rule out every move"));
    let error = Diagnostic::new(Code::Stuck, message).at(location).help(help);
    silent.chain(forbidding).take(3).fold(error, |error, (origin, remark)| error.also(origin.location.clone(), remark))
}

impl Game {
    /// The `game` statement, which stands for the file as a whole.
    pub(crate) fn heading(&self) -> Location {
        let (source, file) = &self.program.files[0];
        Location::new(source, file.statements.first().map(|it| it.span).unwrap_or_default())
    }
}
