//! A short, distinct symbol for every piece, so that none needs colour to be told from another.

use std::collections::HashSet;

use super::canvas::{clusters, width};
use super::face::{PLAYABLE, VACANT};
use super::palette::{self, Hue};
use crate::model::position::Piece;
use crate::model::typed::{Kind, KindId, PlayerId, Rules};

/// A kind with this symbol is shown by striking out the name of its cell.
const STRIKE: &str = "~~";
/// Longer symbols are cut to this many characters.
const LONGEST: usize = 4;

pub(super) struct Symbols {
    players: Vec<String>,
    /// A shared kind's whole symbol; what an owned kind adds to its owner's.
    kinds: Vec<String>,
    /// By player, then kind.
    owned: Vec<Vec<String>>,
    hues: Vec<&'static Hue>,
    shared_hues: Vec<&'static Hue>,
}

impl Symbols {
    pub(super) fn new(rules: &Rules) -> Self {
        let mut on_board = Taken(HashSet::from([VACANT.to_owned(), PLAYABLE.to_owned()]));
        let mut endings = Taken::default();
        let first_owned = rules.kinds.iter().position(|kind| !kind.shared);
        let mut kinds = vec![String::new(); rules.kinds.len()];
        // Symbols that the file gives have the first claim.
        let mut order: Vec<KindId> = (0..kinds.len()).collect();
        order.sort_by_key(|kind| given(&rules.kinds[*kind]).is_none());
        for index in order {
            let kind = &rules.kinds[index];
            let is_plain = Some(index) == first_owned && given(kind).is_none() && !is_number(&kind.name);
            if !is_plain {
                kinds[index] = if kind.shared { &mut on_board } else { &mut endings }.claim(kind_choices(kind));
            }
        }

        let names: Vec<&str> = rules.players[..rules.seats].iter().map(|player| player.name.as_str()).collect();
        let mut initials = on_board.clone();
        let players: Vec<String> = names.iter().map(|name| initials.claim(player_choices(name, &names))).collect();
        let mut pieces_of = |player: &String| -> Vec<String> {
            let symbol = |(kind, ending): (&Kind, &String)| {
                if kind.shared { String::new() } else { on_board.claim(vec![format!("{player}{ending}")]) }
            };
            rules.kinds.iter().zip(&kinds).map(symbol).collect()
        };
        let owned = players.iter().map(&mut pieces_of).collect();

        let hues = palette::assign(rules);
        let spare = &hues[rules.players.len()..];
        let is_few = first_owned.is_none() && (2..=spare.len().min(4)).contains(&kinds.len());
        let shared_hues = (0..kinds.len()).map(|kind| if is_few { spare[kind] } else { palette::GREY }).collect();
        Self { players, kinds, owned, hues, shared_hues }
    }

    pub(super) fn player(&self, player: PlayerId) -> &str {
        &self.players[player]
    }

    pub(super) fn kind(&self, kind: KindId) -> &str {
        &self.kinds[kind]
    }

    pub(super) fn piece(&self, piece: Piece) -> &str {
        match piece.owner {
            Some(owner) => self.owned.get(owner).map_or("?", |pieces| &pieces[piece.kind]),
            None => self.kind(piece.kind),
        }
    }

    pub(super) fn player_hue(&self, player: PlayerId) -> &'static Hue {
        self.hues[player]
    }

    pub(super) fn hue(&self, piece: Piece) -> &'static Hue {
        piece.owner.map_or(self.shared_hues[piece.kind], |owner| self.hues[owner])
    }
}

pub(super) fn strikes_out(kind: &Kind) -> bool {
    kind.symbol.as_deref() == Some(STRIKE)
}

#[derive(Clone, Default)]
struct Taken(HashSet<String>);

impl Taken {
    /// The first choice that is free, or else the first with a number after it.
    fn claim(&mut self, choices: Vec<String>) -> String {
        let first = choices[0].clone();
        let numbered = (2..).map(|number| format!("{first}{number}"));
        choices.into_iter().chain(numbered).find(|choice| self.0.insert(choice.clone())).unwrap_or_default()
    }
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

fn given(kind: &Kind) -> Option<String> {
    let symbol = kind.symbol.as_deref().filter(|_| !strikes_out(kind))?;
    Some(clusters(symbol.trim()).into_iter().take(LONGEST).collect::<String>()).filter(|symbol| width(symbol) > 0)
}

fn kind_choices(kind: &Kind) -> Vec<String> {
    if let Some(symbol) = given(kind) {
        return vec![symbol];
    }
    if is_number(&kind.name) || kind.shared && width(&kind.name) <= 2 {
        return vec![kind.name.clone()];
    }
    let letters = clusters(&kind.name);
    let pairs = letters[1..].iter().map(|letter| format!("{}{letter}", letters[0]));
    std::iter::once(letters[0].clone()).chain(pairs).collect()
}

/// The initial if it is nobody else's; otherwise the initial and a letter that sets the name apart.
fn player_choices(name: &str, everyone: &[&str]) -> Vec<String> {
    let letters = clusters(name);
    let rivals: Vec<Vec<String>> = everyone
        .iter()
        .map(|other| clusters(other))
        .filter(|other| other[0] == letters[0] && *other != letters)
        .collect();
    let mut places: Vec<usize> = (1..letters.len()).collect();
    places.sort_by_key(|at| rivals.iter().filter(|rival| rival.get(*at) == letters.get(*at)).count());
    let pairs = places.into_iter().map(|at| format!("{}{}", letters[0], letters[at]));
    let initial = (rivals.is_empty() || letters.len() == 1).then(|| letters[0].clone());
    initial.into_iter().chain(pairs).collect()
}
