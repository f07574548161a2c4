//! A short, distinct symbol for every piece, so that none needs colour to be told from another.

use std::collections::HashSet;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::model::position::Piece;
use crate::model::typed::{Kind, KindId, PlayerId, Rules};

pub(crate) const VACANT: &str = "·";
pub(crate) const PLAYABLE: &str = "+";
/// A kind with this symbol is shown by striking out the name of its cell.
const STRIKE: &str = "~~";
/// Longer symbols are cut to this many characters.
const LONGEST: usize = 4;

pub(crate) struct Symbols {
    players: Vec<String>,
    /// A shared kind's whole symbol; what an owned kind adds to its owner's.
    kinds: Vec<String>,
    /// By player, then kind.
    owned: Vec<Vec<String>>,
}

impl Symbols {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut on_board = Taken(HashSet::from([VACANT.to_owned(), PLAYABLE.to_owned()]));
        let seated = &rules.players[..rules.seats];
        // Symbols that the file gives have the first claim.
        let mut own_symbols = |player: PlayerId| -> Vec<Option<String>> {
            let own = rules.kinds.iter().map(|kind| given(kind.own_symbols.get(player)));
            own.map(|symbol| Some(on_board.claim(vec![symbol?]))).collect()
        };
        let own_symbols: Vec<_> = (0..rules.seats).map(&mut own_symbols).collect();
        let kinds = kind_symbols(rules, &mut on_board);

        let names: Vec<&str> = seated.iter().map(|player| player.name.as_str()).collect();
        let mut initials = on_board.clone();
        let chosen: Vec<_> = seated.iter().map(|it| Some(initials.claim(vec![given(it.symbol.as_ref())?]))).collect();
        let or_initial = |(name, chosen): (&&str, Option<String>)| {
            chosen.unwrap_or_else(|| initials.claim(player_choices(name, &names)))
        };
        let players: Vec<String> = names.iter().zip(chosen).map(or_initial).collect();

        let pieces_of = |(player, own): (&String, Vec<Option<String>>)| -> Vec<String> {
            let symbol = |(kind, own): (KindId, Option<String>)| match own {
                Some(symbol) => symbol,
                None if rules.kinds[kind].shared => String::new(),
                None => on_board.claim(vec![format!("{player}{}", kinds[kind])]),
            };
            own.into_iter().enumerate().map(symbol).collect()
        };
        let owned = players.iter().zip(own_symbols).map(pieces_of).collect();
        Self { players, kinds, owned }
    }

    pub(crate) fn player(&self, player: PlayerId) -> &str {
        &self.players[player]
    }

    pub(crate) fn kind(&self, kind: KindId) -> &str {
        &self.kinds[kind]
    }

    pub(crate) fn piece(&self, piece: Piece) -> &str {
        match piece.owner {
            Some(owner) => self.owned.get(owner).map_or("?", |pieces| &pieces[piece.kind]),
            None => self.kind(piece.kind),
        }
    }
}

/// Each piece with the symbol that shows it, and then with another where that one is on no keyboard.
pub(crate) fn piece_symbols(rules: &Rules) -> Vec<(Piece, String)> {
    let symbols = Symbols::new(rules);
    let pieces = rules.kinds.iter().enumerate().flat_map(|(kind, declared)| {
        let owners = 0..if declared.shared { 1 } else { rules.seats };
        owners.map(move |owner| Piece { owner: (!declared.shared).then_some(owner), kind })
    });
    let mut spellings: Vec<(Piece, String)> = pieces.map(|piece| (piece, symbols.piece(piece).to_owned())).collect();
    let typed = |(piece, drawn): &(Piece, String)| {
        let by_initial = || {
            let owner = piece.owner.filter(|owner| drawn.starts_with(symbols.player(*owner)) && !drawn.is_ascii())?;
            Some(format!("{}{}", letters(&rules.players[owner].name)[0], symbols.kind(piece.kind)))
        };
        Some((*piece, chess_letter(drawn).map(String::from).or_else(by_initial)?))
    };
    let others: Vec<(Piece, String)> = spellings.iter().filter_map(typed).collect();
    let uses = |text: &String| spellings.iter().chain(&others).filter(|(_, other)| other == text).count();
    let clear: Vec<_> = others.iter().filter(|(_, text)| uses(text) == 1).cloned().collect();
    spellings.extend(clear);
    spellings
}

/// The usual letter for one of Unicode's chess figures: a capital for a hollow one.
pub(crate) fn chess_letter(symbol: &str) -> Option<char> {
    let mut figures = "♔♕♖♗♘♙♚♛♜♝♞♟".chars().zip("KQRBNPkqrbnp".chars());
    figures.find_map(|(figure, letter)| symbol.chars().eq([figure]).then_some(letter))
}

pub(crate) fn strikes_out(kind: &Kind) -> bool {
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

fn kind_symbols(rules: &Rules, on_board: &mut Taken) -> Vec<String> {
    let mut endings = Taken::default();
    let first_owned = rules.kinds.iter().position(|kind| !kind.shared);
    let mut symbols = vec![String::new(); rules.kinds.len()];
    let mut order: Vec<KindId> = (0..symbols.len()).collect();
    order.sort_by_key(|kind| given(rules.kinds[*kind].symbol.as_ref()).is_none());
    for index in order {
        let kind = &rules.kinds[index];
        let is_plain = Some(index) == first_owned && given(kind.symbol.as_ref()).is_none() && !is_number(&kind.name);
        if !is_plain {
            symbols[index] = if kind.shared { &mut *on_board } else { &mut endings }.claim(kind_choices(kind));
        }
    }
    symbols
}

fn letters(text: &str) -> Vec<&str> {
    text.graphemes(true).collect()
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

fn given(symbol: Option<&String>) -> Option<String> {
    let symbol = symbol.filter(|symbol| *symbol != STRIKE)?.trim();
    Some(symbol.graphemes(true).take(LONGEST).collect::<String>()).filter(|symbol| symbol.width() > 0)
}

fn kind_choices(kind: &Kind) -> Vec<String> {
    if let Some(symbol) = given(kind.symbol.as_ref()) {
        return vec![symbol];
    }
    let is_code = kind.name.len() <= LONGEST && kind.name.bytes().all(|byte| byte.is_ascii_uppercase());
    if is_number(&kind.name) || kind.shared && (kind.name.width() <= 2 || is_code) {
        return vec![kind.name.clone()];
    }
    let letters = letters(&kind.name);
    let pairs = letters[1..].iter().map(|letter| format!("{}{letter}", letters[0]));
    std::iter::once(letters[0].to_owned()).chain(pairs).collect()
}

/// The initial if it is nobody else's; otherwise the initial and a letter that sets the name apart.
fn player_choices(name: &str, everyone: &[&str]) -> Vec<String> {
    let own = letters(name);
    let others = everyone.iter().map(|other| letters(other));
    let rivals: Vec<Vec<&str>> = others.filter(|other| other[0] == own[0] && *other != own).collect();
    let mut places: Vec<usize> = (1..own.len()).collect();
    places.sort_by_key(|at| rivals.iter().filter(|rival| rival.get(*at) == own.get(*at)).count());
    let pairs = places.into_iter().map(|at| format!("{}{}", own[0], own[at]));
    let initial = (rivals.is_empty() || own.len() == 1).then(|| own[0].to_owned());
    initial.into_iter().chain(pairs).collect()
}
