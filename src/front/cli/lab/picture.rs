//! What `show --svg` puts on a picture besides the position.

use std::time::Duration;

use crate::front::cli::args::{Common, count, seconds};
use crate::front::cli::{Failure, best};
use crate::front::repl::view::View;
use crate::language::wording::listed;
use crate::model::position::{Choice, Move};
use crate::play::render::board::{Label, Marks};
use crate::play::session::Session;
use crate::play::telling::{Narrator, values};
use crate::search::player::{self, Prospect, Request};

const USUAL_TIME: Duration = Duration::from_secs(3);
/// How many values are written under the board, of moves that have no cell of their own on it.
const MOST_LISTED: usize = 40;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Dress {
    /// Write this under the picture; with no text, whose move it is or how the game ended
    #[arg(long, value_name = "TEXT", requires = "svg", num_args = 0..=1)]
    caption: Option<Option<String>>,
    /// Leave the marks out of the picture: the last move, the playable cells and the winning line
    #[arg(long, requires = "svg")]
    no_marks: bool,
    /// Put each legal move's value on the picture
    #[arg(long, requires = "svg")]
    values: bool,
    /// Think about the values for at most so many seconds [default: 3]
    #[arg(long, value_name = "S", value_parser = seconds, requires = "values")]
    time: Option<Duration>,
    /// Do this much work on them instead, so that they repeat
    #[arg(long, value_name = "N", value_parser = count, requires = "values")]
    nodes: Option<usize>,
}

impl Dress {
    pub(in crate::front::cli) fn marks(&self, view: &View, common: &Common) -> Result<Marks, Failure> {
        let (session, mut marks) = (view.session, view.marks());
        if self.no_marks {
            marks = Marks { hides_picture: marks.hides_picture, ..Marks::default() };
        }
        let standing = || Narrator { has_styles: false, ..**view }.standing();
        let mut lines: Vec<String> = self.caption.iter().map(|given| given.clone().unwrap_or_else(standing)).collect();
        if self.values {
            let budget = common.budget(self.time.or(self.nodes.is_none().then_some(USUAL_TIME)), None);
            let (effort, seed) = (self.nodes.map(|nodes| nodes as u64), best::seed(common, self.nodes));
            let decision = player::choose(
                session.root(),
                &budget,
                &Request { effort, seed, every_move: true, ..Request::default() },
            );
            let decision = decision.map_err(|faulted| faulted.diagnostic(session.game()))?;
            let moves = decision.map(|decision| decision.moves).unwrap_or_default();
            marks.labels = values::labels(session, &moves);
            lines.extend(unlabelled(session, &moves, &marks.labels));
        }
        Ok(Marks { caption: (!lines.is_empty()).then(|| lines.join("\n")), ..marks })
    }
}

/// The values that the board does not show, if there are any.
fn unlabelled(session: &Session, moves: &[(Move, Prospect)], labels: &[Label]) -> Option<String> {
    let item = |(made, prospect): &(Move, Prospect)| {
        let cell = if let Choice::Sow { from, .. } = made.choice() { Some(from) } else { made.choice().to() };
        let (value, _) = values::label(session, *prospect);
        let is_shown = labels.iter().any(|label| Some(label.cell) == cell && label.text == value);
        (!is_shown).then(|| format!("{} {value}", made.written(session.rules())))
    };
    let items: Vec<String> = moves.iter().filter_map(item).collect();
    (!items.is_empty()).then(|| listed(&items, MOST_LISTED))
}
