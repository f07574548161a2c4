//! The position from which a record starts.

use super::refusal;
use crate::language::diagnostic::Diagnostic;
use crate::language::text::Span;
use crate::model::bits::CellSet;
use crate::model::typed::{PlayerId, Rules};
use crate::play::notation::words::fold;
use crate::play::notation::{Draft, Mistake};
use crate::play::session::Session;

pub(super) enum Setup {
    /// The value of a `FEN` or `Position` tag.
    Tag(Span, String),
    /// What SGF adds for a player, or takes away, before the first move.
    Stones { span: Span, stones: Vec<(Option<PlayerId>, CellSet)>, turn: PlayerId },
}

impl Setup {
    pub(super) fn apply(&self, session: &mut Session) -> Result<(), Mistake> {
        let (Self::Tag(span, _) | Self::Stones { span, .. }) = *self;
        if !session.moves().is_empty() {
            return Err(refusal(span, "the record sets up a position, so no move can come before it", "give it alone"));
        }
        let started = self.draft(session).and_then(|draft| session.afresh(draft));
        *session = started.map_err(|diagnostic| Mistake { span, diagnostic, is_well_formed: true })?;
        Ok(())
    }

    fn draft(&self, session: &Session) -> Result<Draft, Box<Diagnostic>> {
        let rules = session.rules();
        match self {
            Self::Tag(_, text) => Draft::read(rules, &from_pdn(rules, text).unwrap_or_else(|| text.clone())),
            Self::Stones { stones, turn, .. } => {
                let mut draft = session.draft();
                for (owner, cells) in stones.iter().filter(|(_, cells)| !cells.is_empty()) {
                    let label = owner.map_or("clear".to_owned(), |owner| format!("{}:", rules.players[owner].name));
                    let names: Vec<&str> = cells.iter().map(|cell| rules.board.name(cell)).collect();
                    draft.amend(rules, &format!("{label} {}", names.join(" ")))?;
                }
                draft.amend(rules, &format!("turn {}", rules.players[*turn].name))?;
                Ok(draft)
            }
        }
    }
}

/// Position text for PDN's `W:W31,32,K5:B1-12`, in which players and kinds go by their initials.
fn from_pdn(rules: &Rules, text: &str) -> Option<String> {
    fn by_initial<'a>(initial: char, mut names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
        names.find(|name| fold(name).starts_with(initial))
    }
    let player = |initial| by_initial(initial, rules.players.iter().map(|player| &player.name));
    let text = fold(text).replace(' ', "");
    let (turn, sides) = text.trim_end_matches('.').split_once(':').filter(|(turn, _)| turn.len() == 1)?;
    let mut parts = vec![format!("turn {}", player(turn.chars().next()?)?)];
    for side in sides.split(':') {
        let mut letters = side.chars();
        let owner = player(letters.next()?)?;
        for item in letters.as_str().split(',').filter(|item| !item.is_empty()) {
            let mut letters = item.chars();
            let first = letters.next().filter(|first| first.is_alphabetic() && rules.board.find(item).is_none());
            let (kind, cells) = match first {
                Some(initial) => {
                    (by_initial(initial, rules.kinds.iter().map(|kind| &kind.name))?.as_str(), letters.as_str())
                }
                None => ("", item),
            };
            let cells = match cells.split_once('-') {
                Some((first, last)) => {
                    (first.parse::<u8>().ok()?..=last.parse().ok()?).map(|cell| format!("{cell} ")).collect()
                }
                None => cells.to_owned(),
            };
            parts.push(format!("{owner} {kind}: {cells}"));
        }
    }
    (parts.len() > 1).then(|| parts.join("; "))
}
