//! The colours of pieces.

use anstyle::{Ansi256Color, AnsiColor, Color};

use super::Tone;
use crate::model::position::Piece;
use crate::model::typed::{PlayerId, Rules};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hue {
    name: &'static str,
    /// `None` is the terminal's own colour for text, which shows on any background.
    pub(super) terminal: Option<Color>,
    pub(super) fill: &'static str,
    /// Whether writing on it must be dark.
    pub(super) is_light: bool,
}

const fn hue(name: &'static str, terminal: AnsiColor, fill: &'static str, is_light: bool) -> Hue {
    Hue { name, terminal: Some(Color::Ansi(terminal)), fill, is_light }
}

pub(super) const RED: &Hue = &hue("red", AnsiColor::Red, "#c0392b", false);
pub(super) const GREEN: &Hue = &hue("green", AnsiColor::Green, "#24803f", false);
pub(super) const YELLOW: &Hue = &hue("yellow", AnsiColor::Yellow, "#e8b923", true);
pub(super) const GREY: &Hue = &Hue { name: "grey", terminal: None, fill: "#6b6f76", is_light: false };

const BROWN: &Hue = &hue("brown", AnsiColor::Yellow, "#7a5230", false);

const PLAYERS: [&Hue; 9] = [
    RED,
    &hue("blue", AnsiColor::BrightBlue, "#1f5fad", false),
    GREEN,
    YELLOW,
    &hue("purple", AnsiColor::Magenta, "#7d3c98", false),
    &Hue { name: "orange", terminal: Some(Color::Ansi256(Ansi256Color(208))), fill: "#f08c2e", is_light: true },
    &Hue { name: "pink", terminal: Some(Color::Ansi256(Ansi256Color(211))), fill: "#f2a0bd", is_light: true },
    &hue("black", AnsiColor::Cyan, "#22252a", false),
    &Hue { name: "white", terminal: None, fill: "#ffffff", is_light: true },
];

impl Hue {
    pub(super) fn called(name: &str) -> Option<&'static Self> {
        PLAYERS.into_iter().chain([GREY, BROWN]).find(|hue| hue.is_called(name))
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Its fill, thinned with white.
    pub(super) fn pale(&self) -> String {
        let channel = |at: usize| 255 - (255 - u32::from_str_radix(&self.fill[at..at + 2], 16).unwrap_or(0)) * 3 / 10;
        format!("#{:02x}{:02x}{:02x}", channel(1), channel(3), channel(5))
    }
}

impl Tone {
    pub(super) fn hue(self) -> &'static Hue {
        match self {
            Self::Good => GREEN,
            Self::Even => YELLOW,
            Self::Bad => RED,
        }
    }
}

pub(super) struct Palette {
    players: Vec<&'static Hue>,
    /// By kind. Empty unless the shared kinds are few, and are all that there is on the board.
    shared: Vec<&'static Hue>,
}

impl Palette {
    /// A player named after a colour has that colour.
    pub(super) fn new(rules: &Rules) -> Self {
        let mut free = PLAYERS.to_vec();
        let mut take = |name: &str| free.iter().position(|hue| hue.is_called(name)).map(|at| free.remove(at));
        let named: Vec<_> = rules.players.iter().map(|player| take(&player.name)).collect();
        let players = named.into_iter().map(|hue| hue.unwrap_or_else(|| free.remove(0))).collect();
        let is_few = rules.kinds.iter().all(|kind| kind.shared) && (2..=free.len().min(4)).contains(&rules.kinds.len());
        Self { players, shared: if is_few { free } else { Vec::new() } }
    }

    pub(super) fn player(&self, player: PlayerId) -> &'static Hue {
        self.players[player]
    }

    pub(super) fn piece(&self, piece: Piece) -> &'static Hue {
        piece.owner.map_or_else(|| self.shared.get(piece.kind).map_or(GREY, |hue| hue), |owner| self.players[owner])
    }
}
